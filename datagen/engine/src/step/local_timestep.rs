//! The step that follows formulas, drag, fields and buoyancy.
//!
//! Nothing is known of a formula but its values. So a few bodies take three trial steps alone, and the step is halved
//! until the second differences of their forces are small. For an oscillation those are (ω·h)² of the force. A jump
//! is approached in ever shorter steps, and passed in the shortest.

use glam::DVec3;

use super::prescribed::Speeds;
use super::timestep::{MOST_STEPS, SLOWING, is_few};
use crate::forces::local::{BodyForces, LocalForces};
use crate::tolerances::{FORMULA_ANGLES, FORMULA_BUDGET, ISLAND_STEP, LEAST_TURN};
use crate::world::{Fault, World};

const TRIAL_STEPS: usize = 3;

/// The step that is at most `longest`. `work` is that of one step, in pairs of the direct sum.
pub(super) fn longest_step(world: &World, longest: f64, work: f64) -> f64 {
    let (room, frame_time) = (&world.room, world.room.frame_time());
    let (angle, mut step) = match is_few(world) {
        true => (FORMULA_ANGLES[0], longest.min(ISLAND_STEP * room.time_scale)),
        false => (FORMULA_ANGLES[1], longest),
    };
    let affordable = (FORMULA_BUDGET / room.stage.fps / work).clamp(16.0, MOST_STEPS);
    let rate = steps_in_unit_time(world, angle);
    while step * affordable >= 2.0 * frame_time
        && (step * rate > 1.0 || !bend(world, step).is_ok_and(|bend| bend <= angle * angle))
    {
        step /= 2.0;
    }
    step
}

/// The longest adaptive step whose nodes do not pass over a narrow region in which a formula acts.
pub(super) fn longest_stride(world: &World) -> f64 {
    /// Pixels, of which a fifth lie between two nodes at most.
    const WAY: f64 = 8.0;
    const MOST_IN_A_FRAME: f64 = 16.0;
    if !world.cache.local.has_live_forces {
        return f64::INFINITY;
    }
    let speed = world.velocity.iter().map(|velocity| velocity.length()).fold(0.0, f64::max);
    (WAY * world.room.stage.scale / speed).max(world.room.frame_time() / MOST_IN_A_FRAME)
}

/// What drag, the magnetic field and the bobbing of floating bodies need.
fn steps_in_unit_time(world: &World, angle: f64) -> f64 {
    let densest =
        world.cache.local.fluids.iter().map(|&fluid| world.properties[fluid as usize].fluid);
    let weight = densest.fold(0.0, f64::max) * world.gravity().length();
    let of_body = |index: usize| {
        let resistance = world.resistance.get(index).copied().unwrap_or_default();
        let waterline = 2.0 * world.upright(index).mean_radius();
        let bobbing = (weight * waterline / world.mass(index)).sqrt();
        (resistance.rate(world.velocity[index]) / SLOWING)
            .max(resistance.gyrofrequency.abs().max(bobbing) / angle)
    };
    world.cache.local.sample.iter().map(|&index| of_body(index as usize)).fold(0.0, f64::max)
}

/// The largest second difference over steps of `h`, as a share of the values.
fn bend(world: &World, h: f64) -> Result<f64, Fault> {
    let (local, room) = (&world.cache.local, &world.room);
    // Changes below a pixel, or a small turn, in a second of film do not show.
    let least_speed = DVec3::splat(room.stage.scale).with_z(LEAST_TURN) / room.time_scale;
    let mut worst = 0.0f64;
    if local.has_live_forces {
        let least =
            least_speed / room.time_scale + DVec3::splat(world.gravity().length()).with_z(0.0);
        for values in trial_accelerations(world, h)? {
            worst = worst.max(relative_bend(values, least));
        }
    }
    if local.has_prescribed {
        let speeds = (0..=TRIAL_STEPS).map(|step| Speeds::after(world, step as f64 * h));
        let speeds: Vec<Speeds> = speeds.collect::<Result<_, _>>()?;
        for body in 0..speeds[0].bodies.len() {
            worst = worst.max(relative_bend(
                std::array::from_fn(|step| speeds[step].bodies[body]),
                least_speed,
            ));
        }
        for motor in 0..speeds[0].motors.len() {
            let values = std::array::from_fn(|step| DVec3::splat(speeds[step].motors[motor].1));
            worst = worst.max(relative_bend(values, least_speed));
        }
    }
    Ok(worst)
}

/// For each body of the sample, its accelerations at the start and after each trial step. Buoyancy is left out.
fn trial_accelerations(world: &World, h: f64) -> Result<Vec<[DVec3; TRIAL_STEPS + 1]>, Fault> {
    let sample = &world.cache.local.sample;
    let mut states: Vec<_> = sample.iter().map(|&index| world.state().of(index as usize)).collect();
    let mut all = vec![[DVec3::ZERO; TRIAL_STEPS + 1]; sample.len()];
    for step in 0..=TRIAL_STEPS {
        let time = step as f64 * h;
        let mut local =
            LocalForces::new(world, world.time + time, |index| world.state_after(index, time));
        if step > 0 {
            local.leave_out_fluids();
        }
        for ((&index, state), values) in sample.iter().zip(&mut states).zip(&mut all) {
            let index = index as usize;
            let forces = local.on(index, *state)?;
            let driving = match world.driving.get(index) {
                // A step starts with the force that the last has left, which may be from just before a jump.
                Some(left) if step == 0 => {
                    left - BodyForces { buoyancy: forces.buoyancy, ..BodyForces::default() }
                        .driving(world, index)
                }
                _ => forces.driving(world, index),
            };
            values[step] = driving + forces.resistance.magnetic(state.velocity.extend(0.0));
            let change = values[step] - values[step.saturating_sub(1)];
            let acceleration = world.acceleration[index].extend(world.angular_acceleration(index));
            *state =
                state.kicked(change * (h / 2.0)).after(h, acceleration + values[step] - values[0]);
        }
    }
    Ok(all)
}

/// The linear and the angular part are each judged against their own size, and `least`.
fn relative_bend(values: [DVec3; TRIAL_STEPS + 1], least: DVec3) -> f64 {
    let sizes = |vector: DVec3| DVec3::splat(vector.truncate().length()).with_z(vector.z.abs());
    let largest = values.into_iter().map(sizes).fold(least, DVec3::max);
    let bends = values.windows(3).map(|three| sizes(three[0] - 2.0 * three[1] + three[2]));
    (bends.fold(DVec3::ZERO, DVec3::max) / largest).max_element()
}
