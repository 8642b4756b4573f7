use std::f64::consts::PI;

use super::*;

const PAIR: &str = "x,y,vx,radius,mass\n0,0,60,3,1\n100,2,-20,4,3";

fn ids(frame: &Frame) -> Vec<u32> {
    frame.bodies.iter().map(|body| body.id).collect()
}

#[test]
fn a_merge_keeps_the_centre_of_mass_and_the_heaviers_id_under_each_radius_rule() {
    for (rule, radius) in [("area", 5.0), ("sqrt-mass", 2.0), ("volume", libm::cbrt(91.0))] {
        let film = film(&format!("walls=open collide=merge merge_radius={rule} duration=2"), PAIR);
        assert_eq!((ids(film.last()), film.last().bodies[0].mass), (vec![1], Some(4.0)));
        assert_near(film.last().bodies[0].shape.size()[0], 2.0 * radius, 1e-12);
        assert_at(position(film.last(), 0), [75.0, 1.5], 1e-10);
        let [merge] = film.events(EventKind::Merge)[..] else { panic!() };
        assert_eq!((merge.a, merge.b), (1, Some(0)));
        assert_near(merge.time, (100.0 - 45f64.sqrt()) / 80.0, 1e-12);
    }
}

#[test]
fn a_merged_rectangle_keeps_its_proportions_and_has_the_area_of_both() {
    let film = film(
        "walls=open duration=2",
        "x,y,vx,radius,width,height,collide\n0,0,0,,40,10\n60,0,-50,5,,,merge",
    );
    let [width, height] = film.last().bodies[0].shape.size();
    assert_near(width * height, 400.0 + 25.0 * PI, 1e-9);
    assert_near(width / height, 4.0, 1e-12);
}

#[test]
fn growth_sets_off_the_next_merge_at_once() {
    let film = film(
        "walls=open collide=merge duration=1",
        "x,y,vx,radius,mass\n0,0,0,10,1000\n-40,0,100,10,1\n0,14,0,1,1",
    );
    let [first, second] = film.events(EventKind::Merge)[..] else { panic!() };
    assert_eq!((first.time, second.b), (second.time, Some(2)));
}

#[test]
fn an_absorber_keeps_its_size_and_a_fixed_body_its_place() {
    let light = film(
        "walls=open collide=merge duration=2",
        "x,y,vx,radius,mass,collide\n0,0,60,3,1,absorb\n100,0,0,9,3",
    );
    assert_eq!(
        (ids(light.last()), light.last().bodies[0].shape),
        (vec![0], Shape::Disc { radius: 3.0 })
    );
    assert_at(velocity(light.last(), 0), [15.0, 0.0], 1e-12);

    let post = film(
        "walls=open collide=merge duration=2",
        "x,y,vx,radius,mass,fixed\n0,0,60,3,9\n100,0,0,4,1,yes",
    );
    assert_eq!((ids(post.last()), post.last().bodies[0].mass), (vec![0], Some(10.0)));
    assert_eq!(
        (position(post.last(), 0), velocity(post.last(), 0)),
        (DVec2::X * 100.0, DVec2::ZERO)
    );
}

#[test]
fn pass_beats_every_other_outcome() {
    let film = film("walls=open collide=absorb duration=3", "x,y,vx,collide\n0,0,60,pass\n100,0,0");
    assert_eq!(film.last().motion.vx, [60.0, 0.0]);
}

#[test]
fn shattering_keeps_mass_and_both_momenta_and_scatters_its_share_of_the_energy() {
    for pieces in [2, 3, 7, 30] {
        for shape in ["20,,", ",40,30"] {
            let room = format!(
                "walls=open collide=shatter shatter_pieces={pieces} shatter_cooldown=99 restitution=0 duration=1 turns=no"
            );
            let film = film(
                &room,
                &format!(
                    "x,y,vx,mass,radius,width,height\n0,50,100,2,{shape}\n100,50,-50,6,{shape}"
                ),
            );
            assert_eq!(film.last().bodies.len(), 2 * pieces);
            for total in [|t: &Totals| t.mass, |t: &Totals| t.px, |t: &Totals| t.py] {
                assert!(film.drift(total) < 1e-10);
            }
            let lineage = film.events(EventKind::Fragment);
            assert!(lineage.iter().zip(0..).all(
                |(event, index)| event.a == 2 + index && event.b == Some(index / pieces as u32)
            ));
            let worst =
                film.frames.iter().map(|frame| worst_overlap(frame, None)).fold(0.0, f64::max);
            assert!(worst < 0.05, "{worst}");
            assert!(shape.starts_with(',') || film.drift(|totals| totals.angular_momentum) < 1e-8);
        }
    }
    let elastic = film(
        "walls=open collide=shatter duration=2 shatter_min_radius=0.5 shatter_cooldown=99",
        PAIR,
    );
    assert!(elastic.last().bodies.len() == 8 && elastic.drift(Totals::energy) < 1e-9);

    let bodies = "x,y,vx,mass,radius,fixed\n0,0,100,2,20\n100,0,0,1,1,yes";
    let dead = film(
        "walls=open collide=shatter restitution=0 shatter_scatter=0.25 frames=1 fps=1.265",
        bodies,
    );
    assert_near(totals(dead.last()).kinetic, 0.25 * 10_000.0, 1e-8);
}

/// Each of the two breaks while the other sits in its notch.
#[test]
fn concave_polygons_that_shatter_keep_their_angular_momentum() {
    let hook = "-15 -15 15 -15 15 -6 -6 -6 -6 15 -15 15";
    for offset in [9, 11, 13, 15, 17] {
        let film = film(
            "walls=open collide=shatter shatter_min_radius=3 duration=2",
            &format!("x,y,vx,mass,points\n0,0,90,1,{hook}\n70,{offset},-90,1,{hook}"),
        );
        assert!(film.last().bodies.len() >= 8);
        // Only the last 0.01 px of an overlap is moved apart, which shifts the arm of a momentum of 90.
        let drift = film.drift(|totals| totals.angular_momentum);
        assert!(drift < 0.01 * 90.0 && film.warnings.is_empty(), "{offset}: {drift}");
    }
}

#[test]
fn a_body_stays_whole_if_it_is_slow_small_or_fresh() {
    let count = |more: &str| {
        film(&format!("walls=open collide=shatter duration=2 {more}"), PAIR).last().bodies.len()
    };
    assert_eq!(
        [count("shatter_speed=80"), count("shatter_min_radius=2"), count("shatter_min_radius=1.5")],
        [2, 2, 5]
    );
    let film = film(
        "width=200 height=200 collide=shatter shatter_cooldown=0.5 duration=3",
        "radius,speed,count\n30,300,2",
    );
    let born = |id| {
        film.events(EventKind::Fragment).iter().find(|event| event.a == id).map(|event| event.time)
    };
    let ages: Vec<f64> = film
        .events(EventKind::Shatter)
        .iter()
        .filter_map(|event| Some(event.time - born(event.a)?))
        .collect();
    assert!(!ages.is_empty() && ages.iter().all(|&age| age >= 0.5), "{ages:?}");
}
