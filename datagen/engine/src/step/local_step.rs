//! What a leapfrog step does about the forces that act on each body by itself.
//!
//! Driving forces are held over the step like gravity, and corrected by a kick at its end. On a free body
//! resistance acts exactly, for half the step before and half after. On a body that a contact or a joint holds it
//! is a part of the acceleration, so that the constraint bears it.

use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;

use crate::forces::local::acceleration;
use crate::forces::{self, LocalForces};
use crate::math::{PART, over_parts};
use crate::world::{Fault, Ledger, Resistance, World};

/// The start of such a step.
pub(super) struct LocalStep {
    /// The potential that the driving forces would have if they stayed as they are.
    potential: f64,
}

impl LocalStep {
    /// Takes the first half of the resistance, for a step of `dt`. `held` tells which bodies a constraint holds.
    pub fn begin(
        world: &mut World,
        ledger: &mut Ledger,
        dt: f64,
        held: impl FnOnce(&World) -> Vec<bool>,
    ) -> Self {
        if !world.resistance.is_empty() {
            let is_held = held(world);
            resist(world, ledger, |index, resistance, velocity, masses| {
                let is_held = std::mem::take(&mut resistance.has_touched) || is_held[index];
                resistance.held = is_held.then(|| resistance.acceleration(velocity));
                match resistance.held {
                    Some(_) => {
                        (velocity, resistance.power(velocity, masses).map(|power| power * dt / 2.0))
                    }
                    None => {
                        slowed(resistance, resistance.turned(velocity, dt / 2.0), masses, dt / 2.0)
                    }
                }
            });
            for (own, resistance) in world.acceleration.iter_mut().zip(&world.resistance) {
                *own += resistance.held.unwrap_or_default().truncate();
            }
        }
        Self { potential: potential(world) }
    }

    /// Books the work of the drift, and finds the forces at its end. Their change acts for `time`. The resistance
    /// of held bodies is taken back for `half` of the step.
    pub fn kick(
        self,
        world: &mut World,
        ledger: &mut Ledger,
        [time, half]: [f64; 2],
    ) -> Result<(), Fault> {
        ledger.work += self.potential - potential(world);
        for index in 0..world.resistance.len() {
            if let Some(held) = world.resistance[index].held {
                world.acceleration[index] -= held.truncate();
                world.add_velocity(index, held * -half);
            }
        }
        ledger.work += update(world, time)?;
        Ok(())
    }

    /// Takes the rest of the resistance, for a step of `dt` of which the time `taken` has passed.
    pub fn finish(world: &mut World, ledger: &mut Ledger, dt: f64, taken: f64) {
        let rest = taken - dt / 2.0;
        resist(world, ledger, |_, resistance, velocity, masses| match resistance.held.take() {
            Some(_) => {
                let velocity = resistance.implicit_step(velocity, taken / 2.0);
                (velocity, resistance.power(velocity, masses).map(|power| power * rest))
            }
            None => {
                let (velocity, energies) = slowed(resistance, velocity, masses, rest);
                (resistance.turned(velocity, rest), energies)
            }
        });
    }
}

/// The velocity after `time` under drag, with the heat and the work of the flow.
fn slowed(resistance: &Resistance, velocity: DVec3, masses: DVec3, time: f64) -> (DVec3, [f64; 2]) {
    if resistance.damping == 0.0 && resistance.quadratic == 0.0 {
        return (velocity, [0.0; 2]);
    }
    let (after, flow) = (resistance.slowed(velocity, time), resistance.flow.extend(0.0));
    let impulse = (after - velocity) * masses;
    (after, [impulse.dot(flow - velocity.midpoint(after)), impulse.dot(flow)])
}

/// Gives each moving body the velocity that `change` finds from its index, resistance, velocity and masses, and
/// books the heat and the work that come with that.
fn resist(
    world: &mut World,
    ledger: &mut Ledger,
    change: impl Fn(usize, &mut Resistance, DVec3, DVec3) -> (DVec3, [f64; 2]),
) {
    let (mut heat, mut work) = (0.0, 0.0);
    for index in 0..world.resistance.len() {
        if world.cache.is_fixed[index] {
            continue;
        }
        let turns = world.resistance[index].spin_damping > 0.0 && world.turns(index);
        let (spin, inertia) = if turns {
            (world.rotation(index).spin.to_radians(), world.inertia(index))
        } else {
            (0.0, 0.0)
        };
        let masses = DVec3::splat(world.cache.masses[index]).with_z(inertia);
        let (after, energies) =
            change(index, &mut world.resistance[index], world.velocity[index].extend(spin), masses);
        world.velocity[index] = after.truncate();
        if turns {
            world.rotations[index].spin = after.z.to_degrees();
        }
        (heat, work) = (heat + energies[0], work + energies[1]);
    }
    ledger.add_heat(heat);
    ledger.work += work;
}

fn potential(world: &World) -> f64 {
    let of_body =
        |index: usize| world.cache.masses[index] * forces::driving_potential(world, index);
    let part = |bodies: Range<usize>| {
        bodies.filter(|&index| !world.cache.is_fixed[index]).map(of_body).sum()
    };
    over_parts(0..world.driving.len(), &part, &|one: f64, other| one + other)
}

/// Brings the bodies' driving accelerations and resistances up to date. Each velocity gains the change of the first
/// for `time`, and it gives the work of that.
pub(super) fn update(world: &mut World, time: f64) -> Result<f64, Fault> {
    let length = |is_needed: bool| if is_needed { world.len() } else { 0 };
    let lengths = [world.cache.local.has_driving, world.cache.local.has_resistance].map(length);
    world.driving.resize(lengths[0], DVec3::ZERO);
    world.resistance.resize(lengths[1], Resistance::default());
    if lengths == [0; 2] {
        return Ok(0.0);
    }
    let parts: Vec<Result<Fresh, Fault>> = (0..world.len())
        .into_par_iter()
        .step_by(PART)
        .map(|start| Fresh::of(world, start))
        .collect();
    let mut work = 0.0;
    for (start, fresh) in (0..).step_by(PART).zip(parts) {
        let Fresh { driving, resistance } = fresh?;
        if !resistance.is_empty() {
            world.resistance[start..][..resistance.len()].copy_from_slice(&resistance);
        }
        for (index, driving) in (start..).zip(driving) {
            let change = driving - std::mem::replace(&mut world.driving[index], driving);
            let (kick, velocity) = (change * time, world.velocity[index]);
            world.acceleration[index] += change.truncate();
            work +=
                world.cache.masses[index] * kick.truncate().dot(velocity + kick.truncate() / 2.0);
            if kick.z != 0.0 {
                work += world.inertia(index)
                    * kick.z
                    * (world.rotation(index).spin.to_radians() + kick.z / 2.0);
            }
            world.add_velocity(index, kick);
        }
    }
    Ok(work)
}

/// The new values of the two columns for a part of the bodies.
struct Fresh {
    driving: Vec<DVec3>,
    resistance: Vec<Resistance>,
}

impl Fresh {
    fn of(world: &World, start: usize) -> Result<Self, Fault> {
        let (state, bodies) = (world.state(), start..world.len().min(start + PART));
        let mut local = LocalForces::new(world, world.time, |index| state.of(index));
        let (mut driving, mut resistance) = (local.applied(bodies.clone())?, Vec::new());
        let has_only_applied = world.cache.local.charged.is_empty() && world.resistance.is_empty();
        for (index, own) in bodies.zip(&mut driving) {
            if world.cache.is_fixed[index] {
                *own = world.driving.get(index).copied().unwrap_or_default();
                resistance.extend(world.resistance.get(index));
            } else if has_only_applied {
                *own = acceleration(world, index, *own);
            } else {
                let forces = local.with_applied(index, state.of(index), *own)?;
                *own = forces.driving(world, index);
                if let Some(&Resistance { held, has_touched, .. }) = world.resistance.get(index) {
                    resistance.push(Resistance { held, has_touched, ..forces.resistance });
                }
            }
        }
        driving.truncate(world.driving.len());
        Ok(Self { driving, resistance })
    }
}
