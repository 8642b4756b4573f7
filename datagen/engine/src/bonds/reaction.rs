//! How bodies take a blow when rods and hinges pass it on.

use flipbook_formats::animation::BondKind;
use glam::DVec3;

use super::rows::{Row, reach};
use super::system::System;
use super::ties::window;
use crate::geometry::Arena;
use crate::world::World;

/// More are too many to solve for every blow.
const MOST_TIES: usize = 64;

/// These bodies and the moving ones that are tied to them. `None` if those are too many.
pub(crate) fn tied_with(world: &World, bodies: &[usize]) -> Option<Vec<usize>> {
    let ties = if world.bonds.ties.is_empty() {
        Vec::new()
    } else {
        reach(world, bodies, |_| true, MOST_TIES)?
    };
    let ends =
        ties.into_iter().flat_map(|tie| world.bonds.links[world.bonds.ties[tie].link].indices());
    let mut all: Vec<usize> =
        ends.chain(bodies.iter().copied()).filter(|&index| !world.bodies[index].fixed).collect();
    all.sort_unstable();
    all.dedup();
    Some(all)
}

/// A body, and an impulse on it with its angular impulse in z.
type Push = (usize, DVec3);

/// The answer to some pushes.
pub(crate) struct Reaction {
    /// What each moving body gains in velocity, and in spin.
    pub gains: Vec<(usize, DVec3)>,
    /// The impulse in each row of a tie.
    impulses: Vec<(usize, f64)>,
}

impl Reaction {
    /// As if nothing were tied.
    pub fn alone(world: &World, pushes: &[Push]) -> Self {
        let moving = pushes.iter().filter(|(index, _)| !world.bodies[*index].fixed);
        let gains = moving.map(|&(index, push)| (index, push * world.mobility(index))).collect();
        Self { gains, impulses: Vec::new() }
    }

    /// `None` if there is no rod or hinge at the bodies, if there are too many, or if they let nothing move. The blow is then passed on at the end of the step.
    /// It comes `time` after the state that the world has.
    pub fn through_ties(world: &World, pushes: &[Push], time: f64) -> Option<Self> {
        if world.bonds.ties.is_empty() {
            return None;
        }
        let bodies: Vec<usize> = pushes.iter().map(|push| push.0).collect();
        let ties = reach(world, &bodies, |kind| kind != BondKind::Rope, MOST_TIES)
            .filter(|ties| !ties.is_empty())?;
        let (arena, mut reaction) = (Arena::new(&world.room.stage), Self::alone(world, pushes));
        let free = reaction.along(pushes);
        let mut system =
            System::new(ties.into_iter().flat_map(|tie| Row::of(world, tie)).collect());
        system.rows.iter_mut().for_each(|row| row.measure(world, &arena, time));
        let mut impulses: Vec<f64> =
            system.rows.iter().map(|row| row.rate(|index| reaction.gain(index))).collect();
        system.solve(&mut impulses);
        for (row, impulse) in system.rows.iter().zip(impulses) {
            reaction.impulses.push((row.tie, impulse));
            for side in (0..2).filter(|&side| row.mobility[side].x > 0.0) {
                match reaction.gains.iter_mut().find(|(index, _)| *index == row.ends[side]) {
                    Some((_, gain)) => *gain += row.gain(side) * impulse,
                    None => reaction.gains.push((row.ends[side], row.gain(side) * impulse)),
                }
            }
        }
        (reaction.along(pushes) > 1e-4 * free).then_some(reaction)
    }

    fn gain(&self, body: usize) -> DVec3 {
        self.gains.iter().find(|(index, _)| *index == body).map_or(DVec3::ZERO, |(_, gain)| *gain)
    }

    /// The speed that it gives in the direction of some pushes.
    pub fn along(&self, pushes: &[Push]) -> f64 {
        pushes.iter().map(|&(index, push)| self.gain(index).dot(push)).sum()
    }

    /// The speed against its own pushes, of the motion that the ties allow.
    pub fn approach(&self, world: &World) -> f64 {
        let along = |&(index, gain): &(usize, DVec3)| {
            world.mass(index) * gain.truncate().dot(world.velocity[index])
                + world.inertia(index) * gain.z * world.turn(index).spin.to_radians()
        };
        -self.gains.iter().map(along).sum::<f64>()
    }

    /// Whether every tie would hold under so many times the pushes.
    pub fn is_borne(&self, world: &World, times: f64) -> bool {
        self.impulses.iter().all(|&(tie, impulse)| {
            (impulse * times).abs() <= world.bonds.strength_of(tie) * window(world)
        })
    }
}
