//! Makes the bond that a row of `[bonds]` describes, between two bodies as they are now.

use flipbook_formats::animation::{BondKind, Weave};
use flipbook_formats::scene::{BondRow, Ends};
use glam::DVec2;

use crate::math::heading;
use crate::tolerances::STIFF_DAMPING;
use crate::world::bonds::{Route, Sheave, is_pinned};
use crate::world::{Boundary, Joint, Law, Motor, World};

/// Why a bond cannot be made, and the remedy.
pub(super) type Refusal = [&'static str; 2];

const NO_LENGTH: Refusal =
    ["the two ends of this bond are in one place", "give it a `length`, or make it a `hinge`"];
const SLIPPING_PULLEY: Refusal = [
    "this rope runs over a disc that moves and does not turn with it",
    "let the disc turn, with a small `inertia` if it is to be ideal, or make it fixed and still",
];
const INSIDE_PULLEY: Refusal = [
    "this rope finds no way round its discs",
    "move its ends out of the discs that it runs `over`, and those apart",
];

/// `number` is that of the row, and `over` has the discs that a rope runs over.
pub(super) fn make(
    world: &mut World,
    (number, row): (u32, &BondRow),
    pair @ [a, b]: [usize; 2],
    over: &[usize],
) -> Result<(), Refusal> {
    if a == b {
        return Err(NO_LENGTH);
    } else if is_pinned(row.kind) {
        add_pinned(world, (number, row), pair);
        return Ok(());
    }
    // A particle does not turn, so it is held at its centre.
    let pins = [0, 1].map(|side| {
        let place = row.attachments[side].filter(|_| !world.material[pair[side]].is_particle);
        place.map_or(DVec2::ZERO, |place| world.to_body(pair[side], place.into()))
    });
    let ends = [0, 1].map(|side| {
        world.position[pair[side]] + heading(world.rotation(pair[side]).angle).rotate(pins[side])
    });
    if over.is_empty() {
        add_straight(
            world,
            row,
            pair,
            Boundary::new(&world.room.stage).nearest(ends[1] - ends[0]).length(),
        )?;
    } else {
        add_over_pulleys(world, row, pair, ends, over)?;
    }
    if pins != [DVec2::ZERO; 2] {
        world.bonds.attachments.insert(world.bonds.last_id(), pins);
    }
    Ok(())
}

/// A spring, a rod or a rope between ends that are this `distance` apart.
fn add_straight(
    world: &mut World,
    row: &BondRow,
    pair @ [a, b]: [usize; 2],
    distance: f64,
) -> Result<(), Refusal> {
    let length = row.length.unwrap_or(distance);
    if length == 0.0 && row.kind != BondKind::Spring {
        return Err(NO_LENGTH);
    }
    let damping_rate =
        row.damping * (world.inverse_mass(a) + world.inverse_mass(b)) * world.room.time_scale;
    let is_stiff = row.kind == BondKind::Spring && damping_rate > STIFF_DAMPING;
    let damping = if is_stiff { row.damping } else { 0.0 };
    let law = Law::new(row.stiffness.unwrap_or(0.0), row.damping - damping, row.strength);
    let law = if row.kind == BondKind::Rope { law.pulling_only() } else { law };
    world.bonds.add(pair, row.kind, Weave::None, length, law);
    if row.stiffness.is_none() || is_stiff {
        world.bonds.join_last(Joint { damping, ..Joint::default() });
    }
    Ok(())
}

/// A hinge, a weld or a slider.
fn add_pinned(world: &mut World, (number, row): (u32, &BondRow), pair @ [a, _]: [usize; 2]) {
    let (mut joint, sense) =
        (Joint::at(world, pair, pin_place(world, row, pair)), world.anticlockwise());
    let (mut limits, mut speed) = (row.limits, row.motor);
    if row.kind == BondKind::Slider {
        joint.axis = heading(sense * row.direction.unwrap_or(0.0) - world.rotation(a).angle);
    } else {
        limits = if sense > 0.0 { limits } else { [-limits[1], -limits[0]] };
        speed = speed.map(|spin| (spin * sense).to_radians());
    }
    joint.limits = limits.iter().any(|limit| limit.is_finite()).then_some(limits);
    joint.motor = speed.map(|speed| Motor {
        speed,
        acceleration: 0.0,
        since: world.time,
        strength: row.torque,
        formula: row.live_motor.as_ref().map(|_| number),
    });
    world.bonds.add(pair, row.kind, Weave::None, 0.0, Law::new(0.0, 0.0, row.strength));
    world.bonds.join_last(joint);
}

fn pin_place(world: &World, row: &BondRow, pair @ [a, b]: [usize; 2]) -> DVec2 {
    let offset = Boundary::new(&world.room.stage).nearest(world.position[b] - world.position[a]);
    let particle = pair.into_iter().find(|&end| world.material[end].is_particle);
    let is_smaller = world.upright(a).area() < world.upright(b).area();
    match (particle, row.place, &row.ends) {
        (Some(end), ..) => world.position[end],
        (_, Some(place), _) => place.into(),
        _ if row.kind == BondKind::Slider => world.position[b],
        (.., Ends::Chain(_)) => world.position[a] + offset / 2.0,
        _ => world.position[if is_smaller { a } else { b }],
    }
}

/// A rope whose `ends` are at these places. Its strands share any slack evenly.
fn add_over_pulleys(
    world: &mut World,
    row: &BondRow,
    pair: [usize; 2],
    ends: [DVec2; 2],
    over: &[usize],
) -> Result<(), Refusal> {
    let sheave = |&index: &usize| {
        let is_ideal = world.bodies[index].fixed && world.velocity[index] == DVec2::ZERO;
        let (id, radius) = (world.bodies[index].id, world.upright(index).rim_radius());
        let sheave = Sheave { id, radius, fixed_at: is_ideal.then_some(world.position[index]) };
        if is_ideal || world.turns(index) { Ok(sheave) } else { Err(SLIPPING_PULLEY) }
    };
    let sheaves = over.iter().map(sheave).collect::<Result<_, _>>()?;
    let bodies = [&pair[..1], over, &pair[1..]].concat();
    let centres: Vec<DVec2> = [ends[0]]
        .into_iter()
        .chain(over.iter().map(|&index| world.position[index]))
        .chain([ends[1]])
        .collect();
    let route = Route::lay(sheaves, &centres, DVec2::Y * world.anticlockwise());
    let has_way =
        |piece: usize| route.tangent(piece, centres[piece + 1] - centres[piece]).length() > 0.0;

    // The places in `bodies` at which a strand ends.
    let is_end = |&place: &usize| {
        place == 0 || route.sheaves.get(place - 1).is_none_or(|own| own.fixed_at.is_none())
    };
    let stops: Vec<usize> = (0..bodies.len()).filter(is_end).collect();
    let strands = || stops.windows(2).map(|two| [two[0], two[1]]);
    if !(0..=over.len()).all(has_way) || strands().any(|[from, to]| bodies[from] == bodies[to]) {
        return Err(INSIDE_PULLEY);
    }
    let pieces = |[from, to]: [usize; 2]| [from as u32, to as u32 - 1];
    let length = |strand: [usize; 2], angles| {
        route.length(pieces(strand), strand.map(|place| centres[place]), angles)
    };
    let taut: f64 = strands().map(|strand| length(strand, [0.0; 2])).sum();
    let whole = row.length.unwrap_or(taut);
    world.bonds.add(
        pair,
        BondKind::Rope,
        Weave::None,
        whole,
        Law::new(0.0, 0.0, row.strength).pulling_only(),
    );
    for strand in strands() {
        let ends = strand.map(|place| bodies[place]);
        let own = length(strand, ends.map(|end| world.rotation(end).angle));
        world.bonds.add_strand(
            ends,
            own + (whole - taut) / (stops.len() - 1) as f64,
            pieces(strand),
        );
    }
    world.bonds.routes.insert(world.bonds.last_id(), route);
    Ok(())
}
