use std::f64::consts::PI;

use super::*;

#[test]
fn a_head_on_hit_follows_the_restitution_formula_in_every_pairing() {
    for (a, b) in [("10,,", "10,,"), ("10,,", ",20,50"), (",20,8", "10,,"), (",20,8", ",20,50")] {
        for e in [0.0, 0.4, 1.0] {
            let bodies = format!("x,y,vx,mass,radius,width,height\n0,0,90,2,{a}\n110,0,-10,3,{b}");
            let film = film(&format!("walls=open duration=2 restitution={e}"), &bodies);
            let common = (2.0 * 90.0 - 3.0 * 10.0) / 5.0;
            assert_at(velocity(film.last(), 0), [common - e * 100.0 * 3.0 / 5.0, 0.0], 1e-12);
            assert_at(velocity(film.last(), 1), [common + e * 100.0 * 2.0 / 5.0, 0.0], 1e-12);
        }
    }
}

#[test]
fn a_disc_reflects_about_the_line_to_the_corner_that_it_hits() {
    let film = film(
        "walls=open duration=1",
        "x,y,vx,radius,width,height,fixed\n0,23,200,5\n100,0,,,40,40,yes",
    );
    let normal = DVec2::new(-4.0, 3.0) / 5.0;
    assert_at(velocity(film.last(), 0), (DVec2::X * 200.0).reflect(normal), 1e-10);
}

#[test]
fn a_falling_disc_hits_a_peg_where_its_parabola_does() {
    let film = film("walls=open gravity=100 duration=2", "x,y,radius,fixed\n6,0,4\n0,108,6,yes");
    let event = film.frames.iter().flat_map(|frame| &frame.events).next().unwrap();
    assert_near(event.time, (2.0 * 100.0 / 100.0_f64).sqrt(), 1e-12);
    assert_at(DVec2::new(event.x, event.y), [3.6, 103.2], 1e-10);
    assert!(film.drift(Totals::energy) < 1e-8);
}

#[test]
fn an_elastic_ball_returns_to_its_drop_height() {
    let film = film("gravity=800 height=505 duration=50 fps=7", "x,y,radius\n50,100,5");
    assert_at(position(film.last(), 0), [50.0, 100.0], 1e-8);
    assert_eq!(totals(film.last()).collisions, 25);
}

#[test]
fn a_cradle_passes_on_as_many_balls_as_strike_it() {
    let film = film(
        "walls=open duration=2",
        "x,y,vx,radius,count,layout,columns,spacing\n0,0,70,5,2,grid,2,10\n100,0,0,5,4,grid,4,10",
    );
    assert_eq!(film.last().motion.vx, [0.0, 0.0, 0.0, 0.0, 70.0, 70.0]);
}

#[test]
fn two_blocks_and_a_wall_count_pi() {
    for ratio in [1.0, 64.0, 1e4, 1e8] {
        let bodies = format!(
            "x,y,vx,width,height,mass,fixed\n0,0,0,2,90,1,yes\n30,0,0,9,9,1\n70,0,-90,20,20,{ratio}"
        );
        let expected = (PI / libm::atan(1.0 / f64::sqrt(ratio)) - 1e-9).ceil() - 1.0;
        assert_eq!(
            totals(film("walls=open duration=20", &bodies).last()).collisions,
            expected as u64
        );
    }
}

#[test]
fn no_speed_tunnels_through_a_thin_wall() {
    for speed in [1e3, 1e7, 1e13] {
        let bodies =
            format!("x,y,vx,radius,width,height,fixed\n0,0,{speed},0.01\n300,0,,,0.001,5,yes");
        assert_eq!(velocity(film("walls=open duration=1", &bodies).last(), 0).x, -speed);
    }
}

#[test]
fn boxes_that_meet_corner_to_corner_do_not_pass_through_each_other() {
    let film = film(
        "walls=open duration=3 turns=no",
        "x,y,vx,vy,width,height\n0,0,60,60,10,10\n100,100,-60,-60,10,10",
    );
    assert!(film.frames.iter().all(|frame| worst_overlap(frame, None) < 1e-9));
    assert_eq!(totals(film.last()).collisions, 1);
}

#[test]
fn contacts_reach_across_an_edge_that_wraps() {
    let film = film("walls=wrap width=200 duration=1", "x,y,vx,radius\n150,50,100,10\n5,50,0,10");
    assert_at(position(film.last(), 0), [185.0, 50.0], 1e-9);
    assert_at(position(film.last(), 1), [70.0, 50.0], 1e-9);
}

#[test]
fn a_body_is_removed_when_it_is_wholly_outside_and_not_while_it_comes_in() {
    let film =
        film("walls=remove width=200 duration=2", "x,y,vx,radius\n100,50,100,10\n-50,90,50,10");
    let events: Vec<_> = film.frames.iter().flat_map(|frame| &frame.events).collect();
    assert_eq!(
        events.iter().map(|event| (event.kind, event.a)).collect::<Vec<_>>(),
        [(EventKind::Remove, 0)]
    );
    assert_near(events[0].time, 1.1, 1e-12);
    assert_eq!(film.last().bodies.iter().map(|body| body.id).collect::<Vec<_>>(), [1]);
}

#[test]
fn an_own_restitution_beats_the_rooms_and_the_smaller_of_two_counts() {
    for (ball, wall, e) in [("", "", 0.5), ("0.9", "", 0.9), ("", "0.8", 0.8), ("0.9", "0.2", 0.2)]
    {
        let bodies =
            format!("x,y,vx,radius,fixed,restitution\n0,0,100,5,no,{ball}\n50,0,0,5,yes,{wall}");
        let film = film("walls=open restitution=0.5 duration=1", &bodies);
        assert_near(velocity(film.last(), 0).x, -100.0 * e, 1e-12);
    }
}

/// The two are hooked by points whose normals are all but opposite.
#[test]
fn polygons_that_start_hooked_into_each_other_end_with_a_warning_and_their_balance() {
    let film = film(
        "walls=open frames=2",
        "x,y,vx,mass,angle,points\n0,0,90,1,0,-15 -15 15 0 -15 15 -3 0\n\
         1.062133905886089,-8.293014218905213,-90,1,283.30334484910134,\
         -15 -15 15 -15 15 15 7 15 7 -6 -7 -6 -7 15 -15 15",
    );
    assert!(film.warnings.contains("jammed"), "{}", film.warnings);
    assert!(film.drift(balance) < 0.005 * 90.0 * 90.0);
    assert!(film.drift(|totals| totals.px) < 1e-8);
}

#[test]
fn a_row_jammed_between_walls_ends_with_a_warning() {
    let film = film("width=60 frames=5", "x,y,vx,radius\n10,50,100,10\n30,50,0,10\n50,50,0,10");
    assert!(film.warnings.contains("jammed"), "{}", film.warnings);
    assert!(worst_overlap(film.last(), None) < 0.1);
}
