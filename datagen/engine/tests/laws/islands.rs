//! The method goes by the island, and no result depends on `fps`.

use std::f64::consts::TAU;

use super::*;

#[test]
fn a_comet_returns_to_its_place_beside_a_pendulum() {
    let (semi_axis, aphelion) = (200.0f64, 380.0);
    let period = TAU * (libm::pow(semi_axis, 3.0) / 1e6).sqrt();
    let speed = (1e6 * (2.0 / aphelion - 1.0 / semi_axis)).sqrt();
    let film = film(
        &format!("origin=center walls=open attraction=1 duration=2 time_scale={period}"),
        &format!(
            "name,x,y,vy,radius,mass,fixed,pulls\nsun,0,0,,2,1e6,yes\ncomet,{aphelion},0,{speed},2,1\n\
             hook,600,0,,2,1,yes,no\nbob,600,50,,2,1,,no\n[bonds]\na,b,kind\nhook,bob,rod"
        ),
    );
    assert_at(position(film.last(), 1), [aphelion, 0.0], 1e-7);
    assert_eq!(film.warnings, "");
}

#[test]
fn a_spring_keeps_its_period_beside_a_box_at_rest() {
    let film = film(
        "gravity=500 height=400 duration=2",
        "name,x,y,radius,width,height,mass,fixed\nhook,50,50,2,,,,yes\nbob,50,100,2,,,1\nbox,200,390,,20,20\n\
         [bonds]\na,b,stiffness\nhook,bob,100",
    );
    assert_near(position(film.last(), 1).y, 105.0 - 5.0 * libm::cos(20.0), 1e-9);
}

#[test]
fn bonded_bodies_that_fall_through_each_other_are_a_close_encounter() {
    let room = "origin=center walls=open attraction=1000 duration=2";
    let bodies = |speed: f64| {
        format!("name,x,y,vy,radius,mass\na,-50,0,{speed},5,1000\nb,50,0,-{speed},5,1000")
    };
    let unbonded = film(&format!("{room} collide=pass"), &bodies(0.5));
    for bond in ["rope,101", "rope,101,1", "spring,,1e-9,1e9"] {
        let bonds = format!("\n[bonds]\na,b,kind,length,stiffness,strength\na,b,{bond}");
        let bonded = film(room, &(bodies(0.5) + &bonds));
        assert_at(position(bonded.last(), 0), position(unbonded.last(), 0), 1e-6);
        let error = try_film(room, &(bodies(0.0) + &bonds)).err().unwrap();
        assert!(error.contains("comes so close"), "{error}");
    }
}

#[test]
fn what_breaks_and_where_boxes_come_to_lie_does_not_depend_on_fps() {
    let [slow, fast] = [24, 240].map(|fps| {
        film(
            &format!("fps={fps} duration=3 gravity=500 restitution=0.2 friction=0.5 height=300"),
            "name,x,y,radius,width,height,angle,mass,fixed\n\
             a,150,250,,40,20,20\nb,160,200,,30,20,-10\nc,140,100,,20,20,30\n\
             hook,700,20,2,,,,,yes\nd,720,20,4,,,,1\ne,740,20,4,,,,1\nf,760,20,4,,,,5\n\
             [bonds]\na,b,kind,strength\nhook,d,rope,9000\nd,e,rod,8000\ne,f,rod,1e9",
        )
    });
    (0..3)
        .for_each(|body| assert_at(position(slow.last(), body), position(fast.last(), body), 0.01));
    let [[slow], [fast]]: [[Event; 1]; 2] =
        [slow, fast].map(|film| film.events(EventKind::Break).try_into().unwrap());
    assert_eq!((slow.a, slow.b), (fast.a, fast.b));
    assert_near(slow.time, fast.time, 1e-4);
}

#[test]
fn an_elastic_blow_on_a_rod_is_elastic_under_soft_steps() {
    // The object is near enough to make all take soft steps.
    let film = film(
        "walls=open frames=30",
        "name,x,y,vx,radius,mass,fixed,width,height,stiffness\n\
         hook,100,50,,2,1,yes\nbob,100,100,,5,3\nball,70,80,100,5,1\nblock,100,107,,,9,,3,3,1e4\n\
         [changes]\ntime,body,setting,value\n0,ball,vy,75\n[bonds]\na,b,kind\nhook,bob,rod",
    );
    assert!(!film.events(EventKind::Bounce).is_empty());
    assert!(film.drift(Totals::energy) < 1e-3 * totals(&film.frames[0]).kinetic);
    assert_eq!(totals(film.last()).heat, Some(0.0));
}

#[test]
fn an_object_on_a_hinge_swings_as_a_compound_pendulum() {
    // Eleven particles by three hang from the middle one of the top row.
    let (arm, gyration) = (5.0, (11.0 * 11.0 - 1.0 + 3.0 * 3.0 - 1.0) / 12.0);
    let period = TAU * ((gyration + arm * arm) / (500.0f64 * arm)).sqrt();
    let film = film(
        &format!("gravity=500 frames=30 time_scale={period}"),
        "name,x,y,vx,radius,width,height,stiffness,mass,fixed\nnail,500,100,,2,,,,,yes\n\
         plank,500,105,2,,3,11,1e6,33\n[bonds]\na,b,kind\nnail,plank,hinge",
    );
    let sway = |frame: usize| {
        (1..34).map(|index| position(&film.frames[frame], index).x - 500.0).sum::<f64>() / 33.0
    };
    let amplitude = 2.0 * arm * arm / (gyration + arm * arm) * period / TAU;
    assert_near(sway(15), amplitude, 0.03 * amplitude);
    assert_near(sway(30), 0.0, 0.05 * amplitude);
    assert_eq!(film.warnings, "");
}

#[test]
fn a_joint_with_no_finite_force_gets_a_warning() {
    let taut = "name,x,y,radius,fixed\na,400,100,2,yes\nm,450,100,4\nb,500,100,2,yes\n[bonds]\na,b\na,m\nm,b";
    let blocked = "name,x,y,radius,width,height,fixed\npin,400,170,2,,,yes\narm,440,170,,100,6\n\
                   [bonds]\na,b,kind,motor\npin,arm,hinge,-90";
    for bodies in [taut, blocked] {
        let warnings = film("gravity=500 restitution=0 height=200 frames=30", bodies).warnings;
        assert!(warnings.contains("infinite force"), "{warnings}");
    }
}

#[test]
fn thousands_of_bodies_on_one_spot_are_refused() {
    for collide in ["bounce", "merge"] {
        let bodies = "x,y,radius,count,layout,spacing\n500,400,3,20000,grid,0.0001";
        let error = try_film(&format!("frames=1 collide={collide}"), bodies).err().unwrap();
        assert!(error.contains("on one spot"), "{error}");
    }
}
