//! Rings, arcs and paths are smooth, and collide as they are drawn, under each solver.

use std::f64::consts::{PI, TAU};

use flipbook_formats::animation::ForceKind;

use super::*;

const G: f64 = 500.0;
const ROOM: &str = "origin=center gravity=500";
/// The parabola y = x² / 666⅔ − 240, from x = −400 to 400.
const PARABOLA: &str = "M -400 0 Q 0 -480 400 0";

fn bounces(film: &Film) -> usize {
    film.events(EventKind::Bounce).len()
}

fn most_kinetic(film: &Film) -> f64 {
    film.frames.iter().map(|frame| totals(frame).kinetic).fold(0.0, f64::max)
}

/// The times at which a body passes x = 0, between the frames.
fn crossings(film: &Film, body: usize) -> Vec<f64> {
    let crossing = |pair: &[Frame]| {
        let [from, to] = [0, 1].map(|end| position(&pair[end], body).x);
        (from * to < 0.0).then(|| pair[0].time + (pair[1].time - pair[0].time) * from / (from - to))
    };
    film.frames.windows(2).filter_map(crossing).collect()
}

#[test]
fn a_ball_loops_the_loop_from_two_and_a_half_radii_up() {
    // The ball's centre goes down a slope of 45°, and round a circle of radius 100 about the origin.
    let side = 112.0 * 0.5f64.sqrt();
    let track = format!(
        "M -350 {} L -{side} -{side} A 112 112 0 0 1 112 0 A 112 112 0 0 1 -38.306 105.246",
        350.0 - 2.0 * side
    );
    for (height, stays_on) in [(251.0, true), (249.0, false)] {
        let x = -(height - 100.0 + 100.0 * 2f64.sqrt());
        let bodies =
            format!("name,x,y,radius,path,thickness,fixed,on\nt,0,0,,{track},4,yes\n,{x},,10,,,,t");
        let film = film(&format!("{ROOM} restitution=0 duration=3 fps=240"), &bodies);
        assert_near(position(&film.frames[0], 1).y, height - 100.0, 1e-6);
        let over_the_top = film.frames.iter().map(|frame| position(frame, 1));
        let in_loop =
            over_the_top.skip_while(|place| place.x < 0.0).take_while(|place| place.x > -20.0);
        let inside = in_loop.map(|place| 100.0 - place.length()).fold(0.0, f64::max);
        assert_eq!(inside < 1e-3, stays_on, "it is {inside} off the track");
    }
}

#[test]
fn a_ball_swings_in_a_bowl_like_a_pendulum() {
    for (friction, inertia) in [(0.0, 1.0), (1.0, 1.5)] {
        let bodies = "name,x,y,radius,thickness,arc,angle,fixed,on\nbowl,0,0,215,5,180,180,yes\n,20,,10,,,,,bowl";
        let film = film(&format!("{ROOM} friction={friction} duration=7"), bodies);
        let (times, amplitude) = (crossings(&film, 1), libm::asin(0.1));
        let period = TAU * (inertia * 200.0 / G).sqrt() * (1.0 + amplitude * amplitude / 16.0);
        assert_near(times[2] - times[0], period, 1e-5 * period);
        assert_eq!(bounces(&film), 0);
    }
}

#[test]
fn balls_on_a_cycloid_reach_the_bottom_together() {
    const RADIUS: f64 = 80.0;
    // The track lies 6 outside the cycloid on which the centres run, as cubic Hermite curves.
    let point = |t: f64| {
        let outward = DVec2::new(libm::sin(t / 2.0), -libm::cos(t / 2.0));
        DVec2::new(t + libm::sin(t), -libm::cos(t)) * RADIUS + outward * 6.0
    };
    let step = 0.25;
    let handle = |t: f64| (point(t + 1e-6) - point(t - 1e-6)) / 2e-6 * (step / 3.0);
    let mut path = format!("M {} {}", point(-2.75).x, point(-2.75).y);
    for t in (-11..11).map(|index| f64::from(index) * step) {
        let end = point(t + step);
        let [a, b] = [point(t) + handle(t), end - handle(t + step)];
        path += &format!(" C {} {} {} {} {} {}", a.x, a.y, b.x, b.y, end.x, end.y);
    }
    for x in [-30, -120, -230] {
        let bodies =
            format!("name,x,y,radius,path,thickness,fixed,on\nt,0,0,,{path},2,yes\n,{x},,5,,,,t");
        let film = film(&format!("{ROOM} duration=2"), &bodies);
        assert_near(crossings(&film, 1)[0], PI * (RADIUS / G).sqrt(), 1e-4);
    }
}

#[test]
fn a_ball_or_a_box_slides_along_a_curve_and_loses_nothing() {
    let hill = "M -400 0 C -300 -100 -200 -60 0 -60 S 300 -100 400 0";
    let pipe = "M -400 100 L -300 0 Q -200 -100 -100 -100 H 50 A 250 250 0 0 1 300 150";
    let filled = format!("{PARABOLA} V -300 H -400 Z");
    for (path, thickness, x) in
        [(PARABOLA, "6", -300), (&filled, "", -300), (hill, "2", -340), (pipe, "2", -350)]
    {
        for (shape, restitution) in [("10,,", 0), ("10,,", 1), (",30,10", 0), (",30,10", 1)] {
            let bodies = format!(
                "name,x,y,path,thickness,fixed,on,radius,width,height\nt,0,0,{path},{thickness},yes\n,{x},,,,,t,{shape}"
            );
            let film = film(&format!("{ROOM} restitution={restitution} duration=4.5"), &bodies);
            let loss = film.drift(Totals::energy) / most_kinetic(&film);
            // A box rocks on a hilltop, and one of its ends then comes down on the next hollow.
            let rocks = path == hill && shape.starts_with(',');
            assert!(
                loss < 1e-5 && (rocks || bounces(&film) == 0),
                "{loss}, {} bounces\n{bodies}",
                bounces(&film)
            );
            assert!(!crossings(&film, 1).is_empty() && film.warnings.is_empty());
        }
    }
}

#[test]
fn an_elastic_ball_comes_from_a_straight_into_a_bend_with_no_bounce() {
    let stadium = "M -100 -100 H 100 A 100 100 0 0 1 100 100 H -100 A 100 100 0 0 1 -100 -100 Z";
    let bodies = format!("x,y,vx,radius,path,thickness,fixed\n0,0,,,{stadium},4,yes\n0,-88,400,10");
    let lap = (400.0 + TAU * 88.0) / 400.0;
    let film = film("origin=center duration=8", &bodies);
    assert_near(crossings(&film, 1)[5], 3.0 * lap, 1e-4);
    assert_eq!(bounces(&film), 0);
}

#[test]
fn bodies_that_start_sunk_into_a_curve_come_to_lie_on_it() {
    let oval = "M -30 0 A 30 20 0 0 0 30 0 A 30 20 0 0 0 -30 0";
    let bodies = format!(
        "x,y,fixed,radius,thickness,width,height,path\n0,0,yes,,2,,,M -400 0 H 400\n\
         -300,2,,,,20,10\n-200,15,,20,2\n-100,4,,10\n100,19,,,,,,{oval}"
    );
    let film = film(&format!("{ROOM} restitution=0 duration=1"), &bodies);
    for (body, height) in [(1, 6.0), (2, 21.0), (3, 11.0), (4, 21.0)] {
        assert_near(position(film.last(), body).y, height, 1e-3);
    }
}

#[test]
fn a_hoop_rolls_down_a_ramp() {
    for ramp in ["800,10,,", ",,M -400 0 H 400,10"] {
        let bodies = format!(
            "name,x,y,angle,fixed,on,radius,width,height,path,thickness\nramp,0,0,20,yes,,,{ramp}\n,300,,,,ramp,40,,,,10"
        );
        let film = film(&format!("{ROOM} friction=1 duration=1"), &bodies);
        let inertia = (1.0 + 0.75 * 0.75) / 2.0;
        let speed = G * libm::sin(20f64.to_radians()) / (1.0 + inertia);
        assert_near(velocity(film.last(), 1).length(), speed, 1e-8 * speed);
    }
}

#[test]
fn a_ball_leaves_a_dome_where_the_cosine_is_two_thirds() {
    for dome in ["190,10,180,", ",,,M -190 0 A 190 190 0 0 0 190 0"] {
        let bodies = format!(
            "name,x,y,fixed,on,radius,thickness,arc,path\ndome,0,0,yes,,{dome}\n,2,,,dome,10"
        );
        let film = film(&format!("{ROOM} walls=open duration=4"), &bodies);
        // In flight it keeps the horizontal speed with which it has left.
        let height = 2.0 / 3.0 * position(&film.frames[0], 1).y;
        assert_near(velocity(film.last(), 1).x, (G * height).sqrt() * height / 200.0, 1e-3);
        assert_eq!(bounces(&film), 0);
    }
}

#[test]
fn the_normal_force_of_a_curve_bends_the_path() {
    let bodies = format!(
        "name,x,y,radius,mass,path,thickness,fixed,on\nt,0,0,,,{PARABOLA},6,yes\n,-300,,10,1,,,,t"
    );
    for frame in &film(&format!("{ROOM} duration=3"), &bodies).frames[1..] {
        let forces = frame.forces.as_ref().unwrap().iter();
        let normals: Vec<_> = forces.filter(|force| force.kind == ForceKind::Normal).collect();
        let [normal] = normals[..] else { panic!("{normals:?}") };
        let heading = velocity(frame, 1).normalize();
        let cos = heading.x.abs();
        let radius = 1000.0 / 3.0 / (cos * cos * cos) - 13.0;
        let turning = velocity(frame, 1).length_squared() / radius;
        assert_near(
            DVec2::new(normal.fx, normal.fy).length(),
            G * cos + turning,
            0.012 * turning + 0.01,
        );
    }
}

#[test]
fn a_ring_that_is_turned_carries_its_gap_round() {
    for (start, escapes) in [(0.0, false), (90.0, true)] {
        // The ball gets to the ring after a second, when the middle of the gap is at `start` + 60°.
        let bodies = format!(
            "x,y,radius,thickness,arc,angle,spin,fixed,speed,direction\n0,0,100,8,300,{start},90,yes\n0,0,5,,,,,,96,150"
        );
        let film = film("origin=center duration=1.5", &bodies);
        assert_eq!(position(film.last(), 1).length() > 140.0 && bounces(&film) == 0, escapes);
    }
}

#[test]
fn a_ring_and_a_round_path_float_as_deep_as_their_weight_asks() {
    let round = ",,M -30 0 A 30 30 0 0 0 30 0 A 30 30 0 0 0 -30 0";
    for (shape, area) in [("30,10,", PI * 500.0), ("30,,", PI * 900.0), (round, PI * 900.0)] {
        // The water's surface is at y = 0, and half of the radius is above it when the body is at −15.
        let cap = |radius: f64| {
            radius * radius * libm::acos(15.0 / radius) - 15.0 * (radius * radius - 225.0).sqrt()
        };
        let dry = cap(30.0) - if shape == "30,10," { cap(20.0) } else { 0.0 };
        let bodies = format!(
            "x,y,width,height,fluid,drag,fixed,mass,radius,thickness,path\n0,-100,400,200,1,5,yes\n0,0,,,,,,{},{shape}",
            area - dry
        );
        assert_near(
            position(film(&format!("{ROOM} duration=8"), &bodies).last(), 1).y,
            -15.0,
            0.01,
        );
    }
}

#[test]
fn a_ball_escapes_through_the_gap_of_an_arc_and_nowhere_else() {
    for attraction in [0.0, 1e-12] {
        // The gap is from 300° to 360°, and the ball passes the ends if it is 9 clear of their centres.
        let end = 300.0 + libm::asin(9.0 / 96.0).to_degrees();
        for (direction, escapes) in
            [(330.0, true), (end + 0.01, true), (end - 0.01, false), (90.0, false)]
        {
            let bodies = format!(
                "x,y,radius,thickness,arc,fixed,speed,direction\n0,0,100,8,300,yes\n\
                 cos({direction} deg),sin({direction} deg),5,,,,100,{direction}"
            );
            let film =
                film(&format!("origin=center duration=1.5 attraction={attraction}"), &bodies);
            assert_eq!(bounces(&film) == 0, escapes, "{direction}");
            assert_near(velocity(film.last(), 1).length(), 100.0, 1e-6);
        }
    }
}

#[test]
fn nothing_passes_through_a_thin_curve_at_any_speed() {
    let oval = "M -150 0 A 150 100 0 0 0 150 0 A 150 100 0 0 0 -150 0";
    for (cage, half) in
        [("150,0.2,".to_owned(), [150.0; 2]), (format!(",0.2,{oval}"), [150.0, 100.0])]
    {
        for shape in ["2,,,", ",8,3,", "6,,,1"] {
            let bodies = format!(
                "x,y,fixed,radius,thickness,path\n0,0,yes,{cage}\n[bodies]\nx,y,speed,direction,radius,width,height,thickness\n30,10,1e5,70,{shape}"
            );
            let film = film("origin=center frames=10", &bodies);
            for frame in &film.frames {
                assert!((position(frame, 1) / DVec2::from(half)).length() < 1.0, "{bodies}");
            }
            assert!(bounces(&film) > 30 && film.drift(Totals::energy) < 1e-9 * most_kinetic(&film));
        }
    }
}

#[test]
fn a_ball_in_a_free_hoop_keeps_the_momentum_and_the_energy() {
    let bodies = "x,y,vx,radius,thickness,mass\n0,0,,100,5,3\n0,-85,200,10,,1";
    let film = film("origin=center walls=open restitution=0 duration=3", bodies);
    // The two centres go round their centre of mass.
    let angle = 200.0 / 85.0 * 3.0;
    let arm = DVec2::new(libm::sin(angle), -libm::cos(angle)) * 85.0;
    assert_at(position(film.last(), 1), DVec2::new(150.0, -85.0 / 4.0) + 0.75 * arm, 0.01);
    assert!(film.drift(Totals::energy) < 1e-6 * most_kinetic(&film));
}

#[test]
fn a_half_disc_rocks_with_the_period_that_its_inertia_gives() {
    let bodies = "name,x,y,width,height,fixed,on,path,angle\nfloor,0,0,600,10,yes\n,0,,,,,floor,M -60 0 A 60 60 0 0 1 60 0,0.5";
    let film = film(&format!("{ROOM} friction=2 duration=6"), bodies);
    let below = 4.0 * 60.0 / (3.0 * PI);
    let about_contact = 1.5 * 3600.0 - 2.0 * 60.0 * below;
    let angles = film.frames.windows(2).filter_map(|pair| {
        let [from, to] = [0, 1].map(|end| pair[end].motion.angle[1]);
        (from * to < 0.0).then(|| pair[0].time + (pair[1].time - pair[0].time) * from / (from - to))
    });
    let times: Vec<f64> = angles.collect();
    assert_near(times[2] - times[0], TAU * (about_contact / (G * below)).sqrt(), 2e-4);
}

#[test]
fn rings_and_paths_have_their_area_centre_and_inertia() {
    let first = |shape: &str| {
        let bodies =
            format!("x,y,spin,radius,thickness,arc,path\n0,0,{},{shape}", 1f64.to_degrees());
        film("origin=center frames=0", &bodies).frames.remove(0)
    };
    let circle = |r: f64| format!("M {r} 0 A {r} {r} 0 0 1 -{r} 0 A {r} {r} 0 0 1 {r} 0 Z");
    let (area, squares) = (PI * (2500.0 - 1600.0), (2500.0 + 1600.0) / 2.0);
    let (track, washer) =
        (format!(",10,,{}", circle(45.0)), format!(",,,{} {}", circle(50.0), circle(40.0)));
    for shape in ["50,10", &track, &washer] {
        let totals = totals(&first(shape));
        assert_near(totals.mass, area, 1e-6 * area);
        assert_near(totals.kinetic, area * squares / 2.0, 1e-6 * area * squares);
    }
    // A quarter of a ring with its round ends, by counting the points of a fine grid.
    let grid = (0..1400 * 1400)
        .map(|cell| DVec2::new((cell % 1400).into(), (cell / 1400).into()) * 0.05 - 9.987);
    let covered: Vec<DVec2> = grid
        .filter(|point| point.distance(point.max(DVec2::ZERO).normalize_or(DVec2::X) * 45.0) <= 5.0)
        .collect();
    let centre = covered.iter().sum::<DVec2>() / covered.len() as f64;
    let inertia = covered.iter().map(|point| point.distance_squared(centre) * 0.0025).sum::<f64>();
    for shape in ["50,10,90", ",10,,M 45 0 A 45 45 0 0 1 0 45"] {
        let frame = first(shape);
        assert_near(totals(&frame).mass, covered.len() as f64 * 0.0025, 0.2);
        assert_at(position(&frame, 0), centre, 0.005);
        assert_near(totals(&frame).kinetic, inertia / 2.0, 5e-4 * inertia);
    }
}

#[test]
fn a_pile_comes_to_rest_in_a_bowl() {
    let round = "M -202 0 A 202 202 0 0 1 202 0";
    for (bowl, count) in [("204,4,180,180,".to_owned(), 500), (format!(",4,,,{round}"), 300)] {
        let bodies = format!(
            "x,y,fixed,count,radius,thickness,arc,angle,path\n0,0,yes,,{bowl}\n-150..150,-100..150,,{count},4"
        );
        let film = film(&format!("{ROOM} restitution=0.2 friction=0.3 duration=6"), &bodies);
        let (last, mut outer) = (film.last(), 0.0f64);
        (1..=count).for_each(|ball| outer = outer.max(position(last, ball).length()));
        assert!((196.0..196.2).contains(&outer), "{outer}");
        assert!(totals(last).kinetic < 1e-3 * most_kinetic(&film));
        assert!(film.drift(balance) < 1e-2 * most_kinetic(&film) && film.warnings.is_empty());
    }
}

/// Bodies of all shapes in a ring of inner radius 200, around a fixed curve.
fn medley(seed: u64) -> String {
    let obstacle = [
        "M -80 0 C -30 90 30 -90 80 0,3",
        "M -50 0 Q 0 80 50 0 L 0 -30 Z,",
        "M -60 40 L 0 -20 L 60 40,8",
    ];
    format!(
        "x,y,fixed,radius,path,thickness\n0,0,yes,204,,4\n0,-60,yes,,{}\n[bodies]\n\
         x,y,speed,angle,count,radius,thickness,arc,width,height,path,points\n\
         -110..110,-110..110,0..300,,3,4..12\n-110..110,-110..110,0..300,,2,12..20,3\n\
         -110..110,-110..110,0..300,0..360,2,15..25,4,60..300\n-110..110,-110..110,0..300,0..360,2,,,,8..30,8..20\n\
         -110..110,-110..110,200,0..360,1,,,,,,M -15 0 A 15 10 0 0 0 15 0 A 15 10 0 0 0 -15 0\n\
         -110..110,-110..110,200,0..360,1,,4,,,,M -20 0 Q 0 -20 20 0 h 10\n\
         -110..110,-110..110,200,0..360,1,,,,,,,0 0 25 0 5 15",
        obstacle[seed as usize % 3]
    )
}

#[test]
fn random_curved_bodies_keep_the_ledger_and_stay_apart() {
    for seed in seeds().step_by(5) {
        let (restitution, friction) = [(1.0, 0.0), (0.5, 0.4), (0.0, 0.0)][seed as usize / 3 % 3];
        let room =
            format!("{ROOM} seed={seed} restitution={restitution} friction={friction} duration=2");
        let film = film(&room, &medley(seed));
        let error = film.drift(balance) / most_kinetic(&film);
        let moved_apart = film.drift(|totals| totals.work.unwrap()) / most_kinetic(&film);

        assert!(error < 1e-3 && moved_apart < 1e-3, "seed {seed}: {error}, {moved_apart}");
        for frame in &film.frames {
            for (index, body) in frame.bodies.iter().enumerate().skip(2) {
                let radius = match body.shape {
                    Shape::Disc { radius } | Shape::Ring { radius, arc: 360.0, .. } => radius,
                    _ => 0.0,
                };
                assert!(position(frame, index).length() + radius < 200.05, "seed {seed}: {body:?}");
            }
        }
    }
}

#[test]
fn a_ring_that_merges_gets_thicker() {
    let bodies = "x,y,vx,radius,thickness\n0,0,,50,10\n-100,0,200,20";
    let merged = film("origin=center collide=merge duration=1", bodies);
    let Shape::Ring { radius: 50.0, thickness, .. } = merged.last().bodies[0].shape else {
        panic!()
    };
    assert_near(thickness, 50.0 - (1600.0f64 - 400.0).sqrt(), 1e-9);
}

#[test]
fn a_ring_that_shatters_keeps_its_momentum_and_the_ledger() {
    let bodies = "x,y,vx,radius,thickness,collide\n0,0,,50,6,shatter\n-100,0,400,20";
    let broken =
        film("origin=center walls=open shatter_speed=100 shatter_pieces=5 duration=0.2", bodies);
    let is_arc = |shape| matches!(shape, Shape::Ring { radius: 50.0, .. });
    assert_eq!(broken.last().bodies.iter().filter(|body| is_arc(body.shape)).count(), 5);
    assert!(
        broken.drift(|totals| totals.px) < 1e-6
            && broken.drift(balance) < 1e-9 * most_kinetic(&broken)
    );
}

#[test]
fn a_path_that_makes_no_shape_is_refused() {
    for (path, cause) in [
        ("L 1 1", "does not start with `M`"),
        ("M 0 0 L 5", "too few numbers"),
        ("M 0 0 L 5 5 X 3", "cannot be read from `X 3`"),
        ("M 3 3 L 3 3", "has no length"),
        ("M 0 0 L 1e200 0 L 0 1", "too large"),
        ("M 0 0 L 9 9", "has no area"),
        ("M 0 0 L 9 9 L 9 0 L 0 7", "crosses itself"),
    ] {
        let error = scene("", &format!("x,y,path\n9,9,{path}")).err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn any_path_is_refused_or_falls_to_the_floor_and_keeps_the_ledger() {
    let mut fallen = 0;
    for seed in seeds() {
        // Few numbers make the cusps, the repeated points and the touching edges that are hard.
        let mut state = seed;
        let mut pick = |count: u64| {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) % count
        };
        let mut path = "M 0 0".to_owned();
        for _ in 0..=pick(4) {
            let commands = [
                ("L", 2),
                ("L", 2),
                ("Q", 4),
                ("C", 6),
                ("T", 2),
                ("A 20 30 0 1 1", 2),
                ("Z m", 2),
            ];
            let (command, numbers) = commands[pick(7) as usize];
            path += &format!(" {command}");
            (0..numbers).for_each(|_| path += &format!(" {}", 20 * pick(3)));
        }
        let bodies =
            format!("x,y,path,thickness\n0,-280,{path},{}", ["", "1", "30"][seed as usize % 3]);
        let room = format!("{ROOM} restitution=0.5 friction=0.3 duration=1");
        if scene(&room, &bodies).is_ok() {
            let film = film(&room, &bodies);
            assert!(
                position(film.last(), 0).y > -384.0 && !film.events(EventKind::Wall).is_empty(),
                "{bodies}"
            );
            assert!(film.drift(balance) < 1e-3 * most_kinetic(&film), "{bodies}");
            fallen += 1;
        }
    }
    assert!(fallen > 0);
}
