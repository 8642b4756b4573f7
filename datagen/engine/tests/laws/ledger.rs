//! `heat` and `work`, against formulas.

use super::*;

#[test]
fn a_box_that_slides_to_a_stop_turns_its_energy_into_heat() {
    let film = film(
        "height=100 gravity=500 friction=0.5 duration=1",
        "x,y,vx,width,height,mass\n50,95,200,40,10,3",
    );
    assert_near(totals(film.last()).heat.unwrap(), 3.0 * 200.0 * 200.0 / 2.0, 1.0);
    assert_near(position(film.last(), 0).x, 50.0 + 200.0 * 200.0 / (2.0 * 0.5 * 500.0), 1e-3);
}

#[test]
fn a_change_of_speed_is_work() {
    let film = film(
        "walls=open frames=6",
        "x,y,vx,mass\n50,50,10,2\n[changes]\ntime,body,setting,value\n0.05,0,vx,30",
    );
    assert_near(totals(film.last()).work.unwrap(), 30.0 * 30.0 - 10.0 * 10.0, 1e-9);
}

#[test]
fn a_pull_that_goes_one_way_does_work() {
    // A star flies past dust that does not slow it, so all the dust's gain is work.
    for (count, integrator, share) in
        [(3, "adaptive", 1e-9), (3, "leapfrog", 1e-4), (2000, "auto", 1e-3)]
    {
        let film = film(
            &format!(
                "walls=open collide=pass attraction=1 softening=10 frames=60 integrator={integrator}"
            ),
            &format!(
                "x,y,vx,radius,mass,pulls,count\n400,400,200,2,1e6\n450..550,350..450,,1,1,no,{count}"
            ),
        );
        let gain = totals(film.last()).energy() - totals(&film.frames[0]).energy();
        assert_near(totals(film.last()).work.unwrap(), gain, share * film.drift(|all| all.kinetic));
        assert!(gain.abs() > 0.01 * film.drift(|all| all.kinetic));
    }
}

#[test]
fn an_elastic_object_keeps_its_energy_through_its_bounces() {
    let film = film(
        "width=60 height=60 gravity=400 duration=3",
        "x,y,width,height,mass,stiffness\n30,10,12,12,144,1e6",
    );
    assert!(film.drift(Totals::energy) < 0.005 * 144.0 * 400.0 * 44.0);
    assert_eq!(totals(film.last()).heat, Some(0.0));
}

#[test]
fn rounding_in_an_object_at_rest_is_no_error_of_the_energy() {
    let film = film("duration=0.5", "x,y,width,height,stiffness\n200,200,10.3,5.7,1e5");
    assert!(film.drift(Totals::energy) < 1e-12);
    assert_eq!(film.warnings, "");
}

#[test]
fn a_body_that_merges_into_a_moving_fixed_one_leaves_the_heat_of_their_relative_motion() {
    let film = film(
        "duration=1 collide=merge",
        "x,y,vx,radius,mass,spin,fixed\n100,100,50,20,7,90,yes\n200,100,-150,10,2",
    );
    let last = totals(film.last());
    assert_eq!((film.last().bodies.len(), last.kinetic), (1, 0.0));
    assert_near(last.heat.unwrap(), 200.0 * 200.0, 1e-6);
    assert_near(last.work.unwrap(), 200.0 * 200.0 - 150.0 * 150.0, 1e-6);
}
