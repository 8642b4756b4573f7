//! An impact between bodies that may turn and rub, at one or more spots at once.
//!
//! By Poisson's rule: the impulses that just stop the approach are found first, and the share e of
//! them is then given again. In both phases friction is within μ times the normal impulse.

use flipbook_formats::animation::{Event, EventKind};
use flipbook_formats::scene::Collide;
use glam::{DVec2, DVec3};

use super::{Shattering, fuse, fuses};
use crate::bonds::Reaction;
use crate::journal::Journal;
use crate::world::World;

/// A place at which a body touches another or a wall.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    /// From the centre of each.
    pub arms: [DVec2; 2],
    /// From the body to the other.
    pub normal: DVec2,
}

/// What a blow has done.
#[derive(Default)]
pub(crate) struct Aftermath {
    /// Those that move otherwise now, or are new.
    pub changed: Vec<usize>,
    pub gone: Vec<usize>,
}

/// What a unit of impulse along the normal of a spot, or across it, puts on each body.
type Line = Vec<(usize, DVec3)>;

/// Lets `body` hit another, or a wall, with whatever outcome they have.
pub(crate) fn strike(
    world: &mut World,
    journal: &mut Journal,
    body: usize,
    other: Option<usize>,
    spots: &[Spot],
) -> Aftermath {
    let place = world.position[body]
        + spots.iter().map(|spot| spot.arms[0]).sum::<DVec2>() / spots.len() as f64;
    let pair = other.map(|other| [body, other]);
    let collide = pair.map_or(Collide::Bounce, |[a, b]| world.collide(a).max(world.collide(b)));
    if let Some(pair) = pair.filter(|_| fuses(collide)) {
        let [kept, gone] = fuse(world, journal, pair, place);
        return Aftermath { changed: vec![kept], gone: vec![gone] };
    }

    let line = |spot: &Spot, direction: DVec2| {
        let parties = [Some(body), other].into_iter().flatten().zip(spot.arms).zip([-1.0, 1.0]);
        parties
            .map(|((index, arm), sign)| (index, direction.extend(arm.perp_dot(direction)) * sign))
            .collect()
    };
    let lines: Vec<Line> = spots
        .iter()
        .flat_map(|spot| [line(spot, spot.normal), line(spot, spot.normal.perp())])
        .collect();
    let approach = lines
        .iter()
        .step_by(2)
        .map(|line| Reaction::alone(world, line).approach(world))
        .fold(0.0, f64::max);
    let fragile = pair.filter(|_| collide == Collide::Shatter);
    let shattering = fragile
        .and_then(|pair| Shattering::of(world, journal, pair, approach, mobility(world, &lines)));
    let restitution = world
        .restitution(body, other)
        .min(shattering.as_ref().map_or(1.0, Shattering::restitution));
    let friction = world.friction(body, other);

    let solve = |reaction: &dyn Fn(&Line) -> Reaction| {
        let reactions: Vec<Reaction> = lines.iter().map(reaction).collect();
        let impulses = impulses(world, &lines, &reactions, restitution, friction);
        reactions.into_iter().zip(impulses).collect::<Vec<_>>()
    };
    let alone = |line: &Line| Reaction::alone(world, line);
    let mut blows =
        solve(&|line| Reaction::through_ties(world, line, 0.0).unwrap_or_else(|| alone(line)));
    if !blows.iter().all(|(reaction, impulse)| reaction.is_borne(world, *impulse)) {
        blows = solve(&alone);
    }
    let mut aftermath = Aftermath::default();
    for (reaction, impulse) in &blows {
        reaction.gains.iter().for_each(|&(index, gain)| world.speed_up(index, gain * *impulse));
        aftermath.changed.extend(reaction.gains.iter().map(|(index, _)| index));
    }
    aftermath.changed.sort_unstable();
    aftermath.changed.dedup();

    let impulse = blows.iter().step_by(2).map(|(_, impulse)| impulse).sum();
    let event = bounce_event(world, body, other, place, impulse);
    journal.record(event);
    journal.energy_changed |= restitution < 1.0 || friction > 0.0;
    if let Some(shattering) = shattering {
        let first_fragment = world.len();
        shattering.apply(world, journal, event);
        aftermath.gone.extend(shattering.broken());
        aftermath.changed.retain(|index| !aftermath.gone.contains(index));
        aftermath.changed.extend(first_fragment..world.len());
    }
    aftermath
}

/// Of two bodies, the lower id comes first.
pub(crate) fn bounce_event(
    world: &World,
    body: usize,
    other: Option<usize>,
    place: DVec2,
    impulse: f64,
) -> Event {
    let kind = if other.is_some() { EventKind::Bounce } else { EventKind::Wall };
    let event @ Event { a, b, .. } = world.event(kind, body, other);
    Event {
        a: a.min(b.unwrap_or(a)),
        b: b.map(|b| b.max(a)),
        x: place.x,
        y: place.y,
        impulse,
        ..event
    }
}

/// The most that any spot gives way to a unit of impulse along its normal.
fn mobility(world: &World, lines: &[Line]) -> f64 {
    lines.iter().step_by(2).map(|line| Reaction::alone(world, line).along(line)).fold(0.0, f64::max)
}

/// The impulse along each line, by projected Gauss–Seidel.
fn impulses(
    world: &World,
    lines: &[Line],
    reactions: &[Reaction],
    restitution: f64,
    friction: f64,
) -> Vec<f64> {
    const MOST_SWEEPS: usize = 200;
    let approaches: Vec<f64> = reactions.iter().map(|reaction| reaction.approach(world)).collect();
    let matrix: Vec<Vec<f64>> = lines
        .iter()
        .map(|line| reactions.iter().map(|reaction| reaction.along(line)).collect())
        .collect();
    let taken = |row: usize, impulses: &[f64]| {
        matrix[row].iter().zip(impulses).map(|(a, b)| a * b).sum::<f64>()
    };
    // Friction counts from the impulses `before`, and no normal impulse goes below the `least`.
    let phase = |before: &[f64], least: &[f64]| {
        let mut impulses = least.to_vec();
        for _ in 0..MOST_SWEEPS {
            let (mut change, mut size) = (0.0, 0.0);
            for row in 0..lines.len() {
                let wanted =
                    impulses[row] + (approaches[row] - taken(row, &impulses)) / matrix[row][row];
                let grip = if row % 2 == 1 {
                    friction * (impulses[row - 1] - before[row - 1])
                } else {
                    0.0
                };
                let allowed = if row % 2 == 0 {
                    wanted.max(least[row])
                } else {
                    wanted.max(before[row] - grip).min(before[row] + grip)
                };
                change += (allowed - std::mem::replace(&mut impulses[row], allowed)).abs();
                size += allowed.abs();
            }
            if change <= 1e-14 * size {
                break;
            }
        }
        impulses
    };
    let none = vec![0.0; lines.len()];
    let stopping = phase(&none, &none);
    let again = stopping.iter().zip([1.0 + restitution, 1.0].into_iter().cycle());
    let impulses =
        phase(&stopping, &again.map(|(impulse, factor)| impulse * factor).collect::<Vec<_>>());

    // With friction that rule can gain energy, in rare cases. Those are scaled back to a gain of none.
    let lost: f64 =
        approaches.iter().zip(&impulses).map(|(approach, impulse)| approach * impulse).sum();
    let gained: f64 = impulses
        .iter()
        .enumerate()
        .map(|(row, impulse)| impulse * taken(row, &impulses) / 2.0)
        .sum();
    let share = if gained > lost { (lost / gained).max(0.0) } else { 1.0 };
    impulses.into_iter().map(|impulse| impulse * share).collect()
}
