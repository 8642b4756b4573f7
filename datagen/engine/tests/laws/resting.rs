use super::*;

fn top_speed(frame: &Frame) -> f64 {
    (0..frame.bodies.len()).map(|index| velocity(frame, index).length()).fold(0.0, f64::max)
}

#[test]
fn an_inelastic_ball_rebounds_to_e_squared_of_its_height_and_then_lies_still() {
    // In pixels and in metres.
    for scale in [1.0, 0.01] {
        let room = format!(
            "origin=bottom-left scale={scale} gravity={} restitution=0.5 duration=5",
            800.0 * scale
        );
        let film = film(
            &room,
            &format!("x,y,radius\n{},{},{}", 50.0 * scale, 410.0 * scale, 10.0 * scale),
        );
        assert_near(position(&film.frames[90], 0).y / scale, 10.0 + 400.0 / 4.0, 1e-9);
        assert_near(position(film.last(), 0).y / scale, 10.0, 1e-3);
        assert!(top_speed(film.last()) < 1e-9);
    }
}

#[test]
fn carts_on_a_floor_hit_with_their_restitution_however_slowly() {
    for (speed, e) in [(200.0, 1.0), (200.0, 0.5), (2.0, 1.0), (2.0, 0.5)] {
        let bodies = format!("x,y,vx,width,height\n100,10,{speed},40,20\n141,10,0,40,20");
        let film =
            film(&format!("origin=bottom-left gravity=900 restitution={e} duration=1"), &bodies);
        assert_at(velocity(film.last(), 0), [speed * (1.0 - e) / 2.0, 0.0], 1e-9);
        assert_at(velocity(film.last(), 1), [speed * (1.0 + e) / 2.0, 0.0], 1e-9);
        assert_eq!(totals(film.last()).collisions, 1);
    }
}

#[test]
fn boxes_and_discs_slide_over_tiles_as_over_one_floor() {
    for (shape, tolerance) in [("10,,", 0.2), (",20,20", 1e-6)] {
        let bodies = format!(
            "x,y,vx,radius,width,height,fixed,count,layout,spacing\n30,480,70,{shape}\n500,500,,,25,20,yes,40,line,25"
        );
        let film = film("walls=open gravity=500 gravity_x=20 restitution=0 duration=5", &bodies);
        assert_at(position(film.last(), 0), [30.0 + 350.0 + 250.0, 480.0], tolerance);
    }
}

#[test]
fn a_bead_slides_in_a_round_bowl_like_a_pendulum() {
    // From the height of the centre, a quarter swing takes K(1/√2)·√(R/g).
    let quarter = 1.854_074_677_301_372 * (200.0f64 / 500.0).sqrt();
    let room = format!(
        "width=420 height=420 origin=center room_shape=circle gravity=500 restitution=0 duration=1 time_scale={quarter}"
    );
    let film = film(&room, "x,y,radius\n200,0,10");
    assert_at(position(film.last(), 0), [0.0, -200.0], 0.5);
    assert_near(velocity(film.last(), 0).x, -(2.0 * 500.0 * 200.0f64).sqrt(), 0.5);
}

#[test]
fn a_stack_stands_still_even_if_it_is_elastic() {
    for e in [0.0, 1.0] {
        let film = film(
            &format!("origin=bottom-left gravity=500 restitution={e} duration=3"),
            "x,y,width,height,count,layout,columns,spacing\n100,100,30,20,10,grid,1,20",
        );
        assert!(film.frames.iter().all(|frame| (position(frame, 0).y - 190.0).abs() < 0.3));
        assert!(top_speed(film.last()) < 1e-3, "{}", top_speed(film.last()));
    }
}

#[test]
fn a_poured_pile_comes_to_rest_with_little_overlap() {
    let film = film(
        "width=160 height=400 gravity=500 restitution=0.3 duration=8 fps=10",
        "radius,count\n3..5,400",
    );
    assert!(worst_overlap(film.last(), None) < 0.3);
    assert!(top_speed(film.last()) < 0.1, "{}", top_speed(film.last()));
    assert_eq!(totals(film.last()).collisions, totals(&film.frames[70]).collisions);
}

#[test]
fn a_heavy_ball_does_not_push_a_light_one_through_the_floor() {
    let film = film(
        "origin=bottom-left gravity=500 restitution=0.2 duration=4",
        "x,y,radius,mass\n100,10,10,1\n100,300,20,400",
    );
    assert!(
        film.frames
            .iter()
            .all(|frame| position(frame, 0).y > 9.0 && worst_overlap(frame, None) < 1.0)
    );
    assert_at(position(film.last(), 1), [100.0, 40.0], 0.5);
}

#[test]
fn a_totally_inelastic_row_goes_on_as_one() {
    let film = film(
        "walls=open restitution=0 duration=2",
        "x,y,vx,radius,count,layout,spacing\n0,0,100,5\n100,0,0,5,4,line,10",
    );
    (0..5).for_each(|index| assert_at(velocity(film.last(), index), [20.0, 0.0], 1e-9));
}

#[test]
fn rubble_holds_together_by_its_own_attraction() {
    let film = film(
        "origin=center walls=open attraction=300 restitution=0.3 duration=8 fps=20",
        "radius,count,layout,spread\n5,100,disc,120",
    );
    let reach = (0..100).map(|index| position(film.last(), index).length()).fold(0.0, f64::max);
    assert!(reach < 1.5 * 5.0 * 100f64.sqrt() && worst_overlap(film.last(), None) < 0.3, "{reach}");
    assert!(top_speed(film.last()) < 2.0, "{}", top_speed(film.last()));
}

#[test]
fn bodies_that_start_overlapping_part_with_a_warning_and_no_speed() {
    let film = film(
        "duration=4 turns=no",
        "x,y,radius,width,height\n5,100,20\n30,110,20\n30,110,8\n50,90,,30,30",
    );
    assert!(film.warnings.contains("overlapping"));
    assert_eq!(film.drift(|totals| totals.kinetic), 0.0);
    assert!(worst_overlap(film.last(), None) < 0.02 && position(film.last(), 0).x > 19.98);
}

#[test]
fn discs_with_no_friction_never_start_to_spin() {
    let film = film(
        "width=540 height=960 gravity=900 restitution=0.4 duration=7",
        "x,y,vy,radius,count,start,fixed,layout,columns,spacing\n\
         170..370,130,200,8..16,300,0..5\n270,430,,12,12,,yes,hex,4,110",
    );
    assert!(film.frames.iter().flat_map(|frame| &frame.motion.spin).all(|&spin| spin == 0.0));
}
