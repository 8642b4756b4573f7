//! The laws hold on the paths that only many bodies take.

use super::*;

/// The deepest overlap of two discs, by a sweep along x.
fn deepest(frame: &Frame) -> f64 {
    let disc = |index: usize| (position(frame, index), frame.bodies[index].shape.size()[0] / 2.0);
    let mut discs: Vec<(DVec2, f64)> = (0..frame.bodies.len()).map(disc).collect();
    discs.sort_by(|a, b| (a.0.x - a.1).total_cmp(&(b.0.x - b.1)));
    let mut worst = f64::NEG_INFINITY;
    for (index, &(centre, radius)) in discs.iter().enumerate() {
        let later = discs[index + 1..].iter().take_while(|(c, r)| c.x - r < centre.x + radius);
        worst = later.map(|&(c, r)| r + radius - c.distance(centre)).fold(worst, f64::max);
    }
    worst
}

#[test]
fn a_gas_in_tiles_keeps_its_energy_and_tells_every_impact_once_and_in_order() {
    let film = film(
        "width=1900 height=1900 frames=8 gravity=100 events=all",
        "radius,speed,count,fixed\n40,,9,yes\n2,0..200,36000",
    );
    assert!(film.drift(Totals::energy) < 1e-11 * totals(film.last()).kinetic);
    assert!(deepest(film.last()) < 1e-9);
    let events: Vec<&Event> = film.frames.iter().flat_map(|frame| &frame.events).collect();
    assert_eq!(events.len() as u64, totals(film.last()).collisions);
    assert!(events.windows(2).all(|pair| pair[0].time <= pair[1].time && pair[0] != pair[1]));
    assert!(film.last().bodies.iter().zip(0..).all(|(body, id)| body.id == id));
}

#[test]
fn sizes_a_thousandfold_apart_collide_exactly_in_open_space() {
    let film = film(
        "walls=open frames=30",
        "x,y,vx,radius,speed,count,layout,spread\n0,0,300,200\n9e8,0,0,1\n300,0,,0.2,0..90,3000,disc,90",
    );
    let first = totals(&film.frames[0]);
    assert!(totals(film.last()).collisions > 2000);
    assert!(film.drift(Totals::energy) < 1e-12 * first.kinetic);
    assert!(film.drift(|totals| totals.px) < 1e-12 * first.px);
    assert!(film.frames.iter().all(|frame| deepest(frame) < 1e-9));
}

#[test]
fn a_pile_of_several_regions_comes_to_rest_with_little_overlap() {
    let film = film(
        "width=700 height=300 gravity=500 restitution=0.3 fps=20 duration=4",
        "radius,count\n2..2.6,4000",
    );
    let fall = totals(&film.frames[0]).potential - totals(film.last()).potential;
    assert!(totals(film.last()).kinetic < 1e-4 * fall);
    assert!(deepest(film.last()) < 0.25);
    assert_eq!(film.warnings, "");
}

#[test]
fn many_bodies_that_merge_keep_their_order_and_the_lower_id_wins_a_tie() {
    let film = film("collide=merge frames=1 walls=open", "radius,speed,count\n2,200,6000");
    let merges = film.events(EventKind::Merge);
    assert!(film.last().bodies.is_sorted_by_key(|body| body.id));
    assert_eq!(film.last().bodies.len(), 6000 - merges.len());
    let mut grown = Vec::new();
    for merge in merges {
        assert!(grown.contains(&merge.a) || Some(merge.a) < merge.b);
        grown.push(merge.a);
    }
    assert!(grown.len() > 100);
}

#[test]
fn stars_that_pass_through_each_other_still_bounce_off_the_walls() {
    let film = film(
        "width=200 height=100 collide=pass frames=60 gravity=300",
        "radius,speed,count\n1..4,0..900,5000",
    );
    assert!(film.drift(Totals::energy) < 1e-12 * totals(film.last()).kinetic);
    let is_inside = |frame: &Frame| {
        (0..5000).all(|index| {
            (position(frame, index) - DVec2::new(100.0, 50.0))
                .abs()
                .cmplt(DVec2::new(100.0, 50.0))
                .all()
        })
    };
    assert!(film.frames.iter().all(is_inside));
}

#[test]
fn a_gas_around_a_spinning_box_and_a_fixed_one_misses_no_impact() {
    let film = film(
        "width=500 height=400 frames=40 gravity=200",
        "x,y,radius,width,height,spin,speed,count,fixed\n150,200,,60,10,400\n350,200,,10,90,,,,yes\n,,1..3,,,,0..300,1500",
    );
    assert!(film.drift(Totals::energy) < 1e-9 * totals(film.last()).kinetic);
    for frame in &film.frames {
        let boxes = [(0, DVec2::new(30.0, 5.0)), (1, DVec2::new(5.0, 45.0))];
        for index in 2..frame.bodies.len() {
            let radius = |index: usize| frame.bodies[index].shape.size()[0] / 2.0;
            for (other, half) in boxes {
                let (sin, cos) = libm::sincos(frame.motion.angle[other].to_radians());
                let place =
                    DVec2::new(cos, sin).rotate(position(frame, index) - position(frame, other));
                assert!((place.abs() - half).max(DVec2::ZERO).length() > radius(index) - 1e-3);
            }
            let is_apart = |other: usize| {
                position(frame, index).distance(position(frame, other))
                    > radius(index) + radius(other) - 1e-6
            };
            assert!((2..index).all(is_apart));
        }
    }
}

#[test]
fn a_braced_grid_of_hinges_hangs_still_and_its_supports_bear_its_weight() {
    const SIDE: usize = 30;
    let (mut bodies, mut hinges) = (String::new(), String::new());
    for (row, column) in (0..SIDE * SIDE).map(|number| (number / SIDE, number % SIDE)) {
        let (number, x, y) = (row * SIDE + column, 10 * column, 10 * row);
        bodies += &format!("{x},{y},4,1,{}\n", if number < 2 { "yes" } else { "no" });
        hinges += &if row > 0 {
            format!("{},{number},hinge,{x},{}\n", number - SIDE, y - 5)
        } else {
            String::new()
        };
        hinges += &if column > 0 && number > 1 {
            format!("{},{number},hinge,{},{y}\n", number - 1, x - 5)
        } else {
            String::new()
        };
    }
    let film = film(
        "walls=open collide=pass gravity=100 frames=5",
        &format!("x,y,radius,mass,fixed\n{bodies}[bonds]\na,b,kind,x,y\n{hinges}"),
    );
    (0..SIDE * SIDE).for_each(|index| {
        assert_at(position(film.last(), index), position(&film.frames[0], index), 1e-8)
    });
    let loads = film.last().bonds.iter().zip(&film.last().loads.force);
    assert!(
        loads.filter(|(bond, _)| bond.a < 2).map(|(_, force)| force).sum::<f64>()
            >= 100.0 * (SIDE * SIDE - 2) as f64
    );
}

#[test]
fn a_wide_net_of_rods_swings_with_its_lengths_and_its_energy() {
    let film = film(
        "walls=open collide=pass gravity=300 frames=12",
        "name,x,y,radius,count,layout,columns,spacing,vx\nknot,300,300,1,1600,grid,40,10,0..20\n\
         [bonds]\na\nknot\n[changes]\ntime,body,setting,value\n0,knot[0],fixed,yes",
    );
    assert!(film.drift(balance) < 0.005 * totals(film.last()).kinetic);
    film.last().loads.length.iter().for_each(|&length| assert_near(length, 10.0, 1e-3));
}

#[test]
fn a_ram_into_a_block_of_boxes_keeps_momentum_and_gains_no_energy() {
    let film = film(
        "walls=open friction=0.6 restitution=0 frames=20",
        "x,y,vx,width,height,density,count,layout,columns,spacing\n200,300,400,40,40,8\n300,300,,4,4,1,900,grid,30,4",
    );
    let first = totals(&film.frames[0]);
    assert!(film.drift(|totals| totals.px) < 1e-9 * first.px);
    assert!(film.drift(balance) < 0.005 * first.kinetic);
    // No energy is left below that of all moving as one.
    assert!(
        (first.px * first.px / (2.0 * first.mass)..0.9 * first.kinetic)
            .contains(&totals(film.last()).kinetic)
    );
    assert_eq!(film.warnings, "");
}

#[test]
fn a_heavy_box_does_not_bounce_off_an_inelastic_pile() {
    for (mass, layers) in [(10, 1), (10, 4), (30, 2), (60, 1), (99, 4)] {
        let pile: String = (0..39 * layers)
            .map(|each| format!("{},{},8,8,0,1\n", each % 39 * 8 - 152, each / 39 * 8 - 116))
            .collect();
        let film = film(
            "width=320 height=240 origin=center fps=240 frames=30 gravity=500 restitution=0 friction=0.5",
            &format!("x,y,width,height,vy,mass\n0,{},7,8,-400,{mass}\n{pile}", 8 * layers - 96),
        );
        let rise = film.frames.iter().map(|frame| velocity(frame, 0).y).fold(0.0, f64::max);
        assert!(rise * rise < 0.02 * 400.0 * 400.0, "{rise} px/s for {mass} on {layers} layers");
        assert!(velocity(film.last(), 0).length() < 50.0);
    }
}

#[test]
fn a_rough_pile_comes_to_rest_with_little_overlap() {
    let film = film(
        "width=300 height=500 gravity=500 restitution=0.3 friction=0.3 fps=20 duration=5",
        "radius,count\n3,1800",
    );
    let fall = totals(&film.frames[0]).potential - totals(film.last()).potential;
    assert!(totals(film.last()).kinetic < 1e-6 * fall);
    assert!(deepest(film.last()) < 0.25);
    assert_eq!(film.warnings, "");
}

#[test]
fn rounding_moves_no_point_of_a_spinning_body_by_more_than_a_step() {
    let bodies = "x,y,width,height,spin,count\n0,0,1..200,3,-900..900,50";
    let [exact, rounded] = ["exact", "0.1"]
        .map(|step| film(&format!("walls=open collide=pass frames=3 precision={step}"), bodies));
    let (exact, rounded) = (exact.last(), rounded.last());
    for (index, body) in exact.bodies.iter().enumerate() {
        let radius = body.shape.size()[0] / 2.0 + 1.5;
        assert!(
            (rounded.motion.angle[index] - exact.motion.angle[index]).abs().to_radians() * radius
                <= 0.05
        );
        assert!(
            (rounded.motion.spin[index] - exact.motion.spin[index]).abs().to_radians() * radius
                <= 0.05 * 60.0
        );
        assert_eq!((rounded.motion.angle[index] * 1024.0).fract(), 0.0);
    }
}
