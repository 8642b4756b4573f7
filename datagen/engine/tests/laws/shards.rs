//! Sprites, polygons, paths and letters that break into shards, and rings that break into arcs.

use std::f64::consts::PI;

use flipbook_formats::animation::Shard;
use flipbook_formats::curves::connected_parts;

use super::*;

const ROOM: &str = "walls=open shatter_cooldown=99 restitution=0.4 friction=0.2";
const COLUMNS: &str =
    "name,x,y,vx,spin,collide,points,path,text,sprite,radius,width,height,thickness";
const SPRITES: &str =
    "[sprite ell]\nred,.,.\nred,.,.\nred,blue,lime\n[sprite full]\nred,blue\nlime,white";

/// The cells from `points` on of some bodies around their place, and the area of each.
const BODIES: [(&str, f64); 7] = [
    ("-40 -30 40 -30 40 30 -40 30", 4800.0),
    ("-40 -40 40 -40 40 40 -40 40 -40 20 20 20 20 -20 -40 -20", 4000.0),
    (
        ",M -40 0 A 40 40 0 0 0 40 0 A 40 40 0 0 0 -40 0 M -20 0 A 20 20 0 0 0 20 0 A 20 20 0 0 0 -20 0",
        1200.0 * PI,
    ),
    (",M 0 -40 L 0 40,,,,,,20", 1600.0 + 100.0 * PI),
    (",,,ell,,90", 4500.0),
    (",,,full,,80,60", 4800.0),
    (",,,full,40", 1600.0 * PI),
];

/// A ball hits a body with these cells from the left.
fn shot(room: &str, cells: &str, spin: f64) -> Film {
    let rest = format!(
        "{COLUMNS}\nglass,200,100,0,{spin},shatter,{cells}\nball,120,104,900,,,,,,,6\n{SPRITES}"
    );
    film(&format!("{ROOM} {room}"), &rest)
}

fn index_of(frame: &Frame, shard: &Shard) -> usize {
    frame.bodies.iter().position(|body| body.id == shard.id).unwrap()
}

/// The corners of a shard in a room whose y runs down.
fn corners(frame: &Frame, shard: &Shard) -> Vec<DVec2> {
    let index = index_of(frame, shard);
    let size = DVec2::from(frame.bodies[index].shape.size());
    let (sin, cos) = libm::sincos(-frame.motion.angle.get(index).unwrap_or(&0.0).to_radians());
    let turn = DVec2::new(cos, sin);
    let arm = |&point: &[f64; 2]| (DVec2::from(point) - DVec2::from(shard.centre)) * size;
    shard.points.iter().map(|point| position(frame, index) + turn.rotate(arm(point))).collect()
}

fn sum_over_sides(corners: &[DVec2], term: impl Fn(DVec2, DVec2) -> f64) -> f64 {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&a, &b)| term(a, b)).sum()
}

fn area(corners: &[DVec2]) -> f64 {
    sum_over_sides(corners, |a, b| a.perp_dot(b) / 2.0).abs()
}

fn areas(frame: &Frame) -> Vec<f64> {
    frame.shards.iter().map(|shard| area(&corners(frame, shard))).collect()
}

/// The area that the shards cover twice.
fn shared_area(frame: &Frame) -> f64 {
    let contour = |shard: &Shard| {
        let mut corners = corners(frame, shard);
        if sum_over_sides(&corners, DVec2::perp_dot) < 0.0 {
            corners.reverse();
        }
        corners.iter().map(DVec2::to_array).collect()
    };
    let union = connected_parts(&frame.shards.iter().map(contour).collect::<Vec<_>>(), None);
    let signed = |contour: &Vec<[f64; 2]>| {
        let corners: Vec<DVec2> = contour.iter().map(|&point| point.into()).collect();
        sum_over_sides(&corners, DVec2::perp_dot) / 2.0
    };
    areas(frame).iter().sum::<f64>() - union.iter().flatten().map(signed).sum::<f64>()
}

fn centre_of_mass(frame: &Frame) -> DVec2 {
    let moment = |index: usize| position(frame, index) * frame.bodies[index].mass.unwrap();
    (0..frame.bodies.len()).map(moment).sum::<DVec2>() / totals(frame).mass
}

#[test]
fn shards_fill_their_parent_and_have_its_mass_by_area() {
    for (cells, whole) in BODIES {
        for pieces in [2, 5, 40] {
            let film = shot(&format!("frames=9 shatter_pieces={pieces}"), cells, 0.0);
            let (frame, areas) = (film.last(), areas(film.last()));
            assert_eq!((frame.shards.len(), frame.bodies.len()), (pieces, pieces + 1), "{cells}");
            let sum: f64 = areas.iter().sum();
            assert!(sum <= whole && sum > 0.97 * whole, "{cells} {pieces}: {sum}");
            for (shard, area) in frame.shards.iter().zip(areas) {
                assert!(shard.is_sound());
                assert_near(frame.bodies[index_of(frame, shard)].mass.unwrap() / area, 1.0, 0.05);
            }
            assert!(film.frames.iter().all(|frame| shared_area(frame) < 1e-3 * whole), "{cells}");
        }
    }
}

#[test]
fn shards_keep_the_centre_of_mass_both_momenta_and_the_ledger() {
    for (cells, _) in BODIES.into_iter().chain([(",,Bi%,,,,50", 0.0), (",,,,50,,,6", 0.0)]) {
        for (origin, pieces) in [("top-left", 3), ("bottom-left", 12)] {
            let film =
                shot(&format!("frames=15 origin={origin} shatter_pieces={pieces}"), cells, 70.0);
            let (first, last) = (totals(&film.frames[0]), film.last());
            assert!(last.bodies.len() > pieces && film.warnings.is_empty(), "{cells}");
            for total in [|t: &Totals| t.mass, |t: &Totals| t.px, |t: &Totals| t.py] {
                assert!(film.drift(total) < 1e-9 * first.px, "{cells}");
            }
            let way = DVec2::new(first.px, first.py) / first.mass * last.time;
            assert_at(centre_of_mass(last), centre_of_mass(&film.frames[0]) + way, 1e-6);
            // A ten thousandth of a pixel on the arm of the ball's momentum.
            assert!(film.drift(|totals| totals.angular_momentum) < 1e-4 * first.px, "{cells}");
            assert!(film.drift(balance) < 1e-5 * first.kinetic, "{cells}: {}", film.drift(balance));
            assert!(totals(last).kinetic < first.kinetic, "{cells}");
        }
    }
}

/// Light balls break a heavy sprite with no scatter, so that its shards stay where they are.
#[test]
fn a_shard_lies_where_its_part_of_the_picture_lay() {
    for (origin, down) in [("top-left", 1.0), ("bottom-left", -1.0)] {
        let room = format!(
            "walls=open origin={origin} shatter_pieces=3 shatter_cooldown=0 shatter_min_radius=7 shatter_scatter=0 restitution=0 duration=1"
        );
        let rest = format!(
            "x,y,vx,sprite,width,radius,mass,collide,count,layout,spacing\n200,100,,ell,90,,1e9,shatter\n134,100,90,,,2,1,,3,line,9\n{SPRITES}"
        );
        let film = film(&room, &rest);
        assert!(film.events(EventKind::Shatter).len() > 1, "a shard breaks again");
        let frame = film.last();
        for shard in frame.shards.iter() {
            let (index, [left, top, right, bottom]) = (index_of(frame, shard), shard.window);
            let size = DVec2::from(frame.bodies[index].shape.size());
            assert_at(size, [90.0 * (right - left), 90.0 * (bottom - top)], 1e-6);
            let middle = DVec2::new(left + right - 1.0, top + bottom - 1.0) * 45.0;
            let centre = (middle + DVec2::from(shard.centre) * size) * DVec2::new(1.0, down);
            assert_at(position(frame, index), centre + DVec2::new(200.0, 100.0), 0.05);
        }
    }
}

#[test]
fn shards_are_finer_near_the_impact_and_none_is_a_sliver() {
    for seed in 0..5 {
        let film = shot(
            &format!("frames=3 shatter_scatter=0 shatter_pieces=60 seed={seed}"),
            BODIES[0].0,
            0.0,
        );
        let (frame, hit) = (film.last(), film.events(EventKind::Shatter)[0]);
        let mut shards: Vec<Vec<DVec2>> =
            frame.shards.iter().map(|shard| corners(frame, shard)).collect();
        let distance = |corners: &Vec<DVec2>| corners[0].distance(DVec2::new(hit.x, hit.y));
        shards.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let [near, far] = [&shards[..15], &shards[45..]]
            .map(|some| some.iter().map(|own| area(own)).sum::<f64>());
        assert!(3.0 * near < far, "{near} {far}");
        for corners in &shards {
            let perimeter = sum_over_sides(corners, DVec2::distance);
            assert!(area(corners) > PI && perimeter * perimeter < 80.0 * area(corners));
        }
    }
}

#[test]
fn the_moment_of_inertia_of_a_shard_is_that_of_its_polygon() {
    let film = shot("frames=6 shatter_pieces=7", BODIES[2].0, 0.0);
    let frame = film.last();
    assert_eq!(frame.inertias.len(), 7);
    for (shard, inertia) in frame.shards.iter().zip(frame.inertias.iter()) {
        let index = index_of(frame, shard);
        let arms: Vec<DVec2> =
            corners(frame, shard).iter().map(|at| at - position(frame, index)).collect();
        let squares =
            sum_over_sides(&arms, |a, b| a.perp_dot(b) * (a.dot(a) + a.dot(b) + b.dot(b)) / 12.0);
        let moment = frame.bodies[index].mass.unwrap() * squares.abs() / area(&arms);
        assert_eq!(inertia.id, shard.id);
        assert_near(inertia.moment / moment, 1.0, 1e-9);
    }
}

#[test]
fn no_crack_leaves_a_shard_below_the_least_radius() {
    let count = |radius: f64| {
        let film = shot(
            &format!("frames=6 shatter_pieces=30 shatter_min_radius={radius}"),
            BODIES[0].0,
            0.0,
        );
        assert!(areas(film.last()).iter().all(|&area| area > 0.99 * PI * radius * radius));
        film.last().shards.len()
    };
    // Thirty equal shards would have a radius of 7.1.
    assert_eq!([count(4.5), count(7.2)], [30, 0]);
}

#[test]
fn letters_and_holes_make_more_shards_than_are_asked_for() {
    let film = shot("frames=9 shatter_pieces=2", ",,HiO,,,,50", 0.0);
    // The H, the i and its dot, and the two halves of the O.
    assert_eq!(film.last().shards.len(), 5);
}

#[test]
fn a_ring_breaks_into_arcs_of_itself() {
    let film = shot("frames=4 shatter_pieces=9", ",,,,50,,,4", 0.0);
    let arc = |shape| match shape {
        Shape::Ring { radius: 50.0, thickness: 4.0, arc } => Some(arc),
        _ => None,
    };
    let arcs: Vec<f64> = film.last().bodies.iter().filter_map(|body| arc(body.shape)).collect();
    // The two round ends of each take the angle of the thickness.
    assert_eq!(arcs.len(), 9);
    assert_near(arcs.iter().sum(), 360.0 - 9.0 * (4.0f64 / 48.0).to_degrees(), 1.0);
}

#[test]
fn shards_come_to_rest_in_a_pile() {
    let room = "width=260 height=200 gravity=900 restitution=0.1 friction=0.6 shatter_pieces=50 shatter_cooldown=99 duration=3";
    let film =
        film(room, "x,y,text,height,collide,radius,fixed\n130,60,Bog,70,shatter\n120,170,,,,8,yes");
    let frame = film.last();
    assert_eq!((frame.shards.len(), film.warnings.as_str()), (50, ""));
    assert!((0..frame.bodies.len()).all(|index| velocity(frame, index).length() < 1.0));
    assert!(shared_area(frame) < 0.01 * areas(frame).iter().sum::<f64>());
}

#[test]
fn shards_merge_stick_are_resized_and_leave() {
    let changed = |change: &str| {
        let rest = format!(
            "{COLUMNS}\nglass,100,100,0,0,shatter,,,,full,40\nball,30,104,900,,,,,,,6\n{SPRITES}\n\
             [changes]\ntime,body,setting,value\n0.3,glass,{change}"
        );
        let room = "width=200 height=200 gravity=900 restitution=0.2 shatter_pieces=6 shatter_cooldown=99 duration=1";
        film(room, &rest)
    };
    let merged = changed("collide,merge");
    assert!(merged.last().shards.len() < 6 && merged.drift(|totals| totals.mass) < 1e-9);
    assert!(merged.last().shards.iter().all(|shard| index_of(merged.last(), shard) < 6));
    assert!(!changed("collide,stick\n0.3,ball,collide,stick").last().bonds.is_empty());
    let narrow = changed("width,9");
    assert!(narrow.last().shards.len() == 6 && narrow.last().bodies[1].shape.size()[0] == 9.0);
    assert!(
        changed("radius,5").last().shards.is_empty() && changed("end,0.5").last().shards.is_empty()
    );
}

#[test]
fn a_run_with_shards_goes_on_from_its_state_with_the_same_bits() {
    let room = "width=300 height=200 origin=center gravity=900 restitution=0.3 shatter_pieces=5 shatter_min_radius=3 frames=50";
    let rest = format!(
        "x,y,vx,text,sprite,height,collide\n-60,0,90,o,,60,shatter\n60,0,-200,,ell,50,shatter\n{SPRITES}"
    );
    let (frames, scene) = (film(room, &rest).frames, scene(room, &rest).unwrap());
    assert!(!frames[25].shards.is_empty() && frames[50].shards.len() > frames[25].shards.len());
    let [mut before, mut after] =
        [0; 2].map(|_| Simulation::new(&scene, InstructionSet::Best).unwrap());
    let (mut state, mut frame) = (Vec::new(), Frame::default());
    (0..25).for_each(|_| before.advance().unwrap());
    before.save(&mut state);
    after.restore(&state).unwrap();
    (25..50).for_each(|_| after.advance().unwrap());
    after.capture(&mut frame);
    assert!(frame == frames[50]);
}

#[test]
fn the_fragments_of_a_fixed_body_that_a_rule_breaks_go_on_with_its_motion() {
    for cells in [",,,,100,,,4", ",,HO,,,,60"] {
        let rest = format!(
            "{COLUMNS},fixed\nglass,300,200,40,90,,{cells}{},yes\n[rules]\nwhen,body,set\nt>0.09,glass,shatter",
            if cells.contains("HO") { "," } else { "" }
        );
        let film = film("walls=open shatter_pieces=12 shatter_scatter=0 frames=6", &rest);
        let (frame, centre) = (film.last(), position(&film.frames[0], 0) + DVec2::X * 4.0);
        assert_eq!(frame.bodies.iter().filter(|body| !body.fixed).count(), 12, "{cells}");
        for index in 0..12 {
            // Anticlockwise on screen. In a hundredth of a second their straight paths leave the circles by 1.6 %.
            let carried = -(position(frame, index) - centre).perp() * PI / 2.0;
            assert_at(velocity(frame, index) - DVec2::X * 40.0, carried, 0.02 * carried.length());
        }
        assert!(film.drift(balance) < 1e-9 * totals(frame).kinetic);
    }
}

#[test]
fn a_wall_breaks_a_body_only_if_it_is_told_to() {
    let shards = |walls: &str| {
        let room = format!(
            "height=200 shatter_walls={walls} shatter_pieces=9 shatter_cooldown=99 frames=12"
        );
        film(&room, "x,y,vy,text,height,collide\n300,150,400,X,40,shatter").last().shards.len()
    };
    assert_eq!([shards("no"), shards("yes")], [0, 9]);
}
