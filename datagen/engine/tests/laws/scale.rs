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
