//! The speeds that formulas prescribe: those of fixed bodies, and those of motors.
//!
//! Over a step each has the constant acceleration that takes it to its formula's value at the end. So no
//! speed ever jumps, but where the world is changed from outside.

use flipbook_formats::animation::BondKind;
use glam::DVec3;

use crate::forces::LocalForces;
use crate::world::{BodyState, Fault, FormulaId, LiveColumn, World};

/// The speeds at one time.
#[derive(Default)]
pub(super) struct Speeds {
    /// For each fixed body that moves: its velocity, with its spin in radians in z.
    pub bodies: Vec<DVec3>,
    /// For each joint whose motor has a formula: its number, and the speed.
    pub motors: Vec<(usize, f64)>,
}

impl Speeds {
    /// As the formulas have them, once all bodies have flown on for `time`.
    pub fn after(world: &World, time: f64) -> Result<Self, Fault> {
        let mut local =
            LocalForces::new(world, world.time + time, |index| world.state_after(index, time));
        let mut speeds = Self::default();
        for index in world.cache.driven.iter().map(|&index| index as usize) {
            let plain = world.velocity[index].extend(world.rotation(index).spin);
            let told =
                local.cells(LiveColumn::MOTION, index, world.state_after(index, time), plain)?;
            speeds.bodies.push(told.with_z(told.z.to_radians()));
        }
        for (number, joint) in world.bonds.joints.iter().enumerate() {
            let Some(row) = joint.motor.and_then(|motor| motor.formula) else { continue };
            let link = &world.bonds.links[joint.link];
            let speed =
                local.value(FormulaId::Motor(row), link.indices()[1], BodyState::default())?;
            let is_hinge = link.kind == BondKind::Hinge;
            speeds.motors.push((
                number,
                if is_hinge { (speed * world.anticlockwise()).to_radians() } else { speed },
            ));
        }
        Ok(speeds)
    }

    /// As they are.
    fn present(world: &World) -> Self {
        let of_body = |&index: &u32| {
            world.velocity[index as usize].extend(world.rotation(index as usize).spin.to_radians())
        };
        let motors = world.bonds.joints.iter().enumerate().filter_map(|(number, joint)| {
            Some((
                number,
                joint.motor.filter(|motor| motor.formula.is_some())?.speed_at(world.time),
            ))
        });
        Self { bodies: world.cache.driven.iter().map(of_body).collect(), motors: motors.collect() }
    }
}

/// Gives all the speeds of their formulas at once.
pub(super) fn start(world: &mut World) -> Result<(), Fault> {
    for index in (0..world.driving.len()).filter(|&index| world.cache.is_fixed[index]) {
        world.driving[index] = DVec3::ZERO;
    }
    if !world.cache.local.has_prescribed {
        return Ok(());
    }
    let speeds = Speeds::after(world, 0.0)?;
    for (index, speed) in world.cache.driven.clone().into_iter().zip(speeds.bodies) {
        let index = index as usize;
        world.add_velocity(
            index,
            speed - world.velocity[index].extend(world.rotation(index).spin.to_radians()),
        );
    }
    for (joint, speed) in speeds.motors {
        if let Some(motor) = &mut world.bonds.joints[joint].motor {
            (motor.speed, motor.since) = (speed, world.time);
        }
    }
    show_accelerations(world);
    Ok(())
}

/// Sets the accelerations for a step of `dt`.
pub(super) fn plan_step(world: &mut World, dt: f64) -> Result<(), Fault> {
    if world.cache.local.has_prescribed {
        accelerate(world, &Speeds::present(world), &Speeds::after(world, dt)?, dt);
    }
    Ok(())
}

/// Sets the accelerations of this instant, for the forces that a frame shows. A formula that is about to
/// fail is left to the next step.
pub(super) fn show_accelerations(world: &mut World) {
    /// Seconds of film, over which the formulas are differenced.
    const BRIEF: f64 = 1e-6;
    if world.cache.local.has_prescribed {
        let brief = BRIEF * world.room.time_scale;
        if let (Ok(before), Ok(now)) = (Speeds::after(world, -brief), Speeds::after(world, 0.0)) {
            accelerate(world, &before, &now, brief);
        }
    }
}

fn accelerate(world: &mut World, from: &Speeds, to: &Speeds, time: f64) {
    for (number, (from, to)) in from.bodies.iter().zip(&to.bodies).enumerate() {
        let (index, acceleration) = (world.cache.driven[number] as usize, (to - from) / time);
        world.acceleration[index] = acceleration.truncate();
        if let Some(driving) = world.driving.get_mut(index) {
            *driving = acceleration;
        }
    }
    for (&(joint, from), &(_, to)) in from.motors.iter().zip(&to.motors) {
        if let Some(motor) = &mut world.bonds.joints[joint].motor {
            (motor.speed, motor.since) = (motor.speed_at(world.time), world.time);
            motor.acceleration = (to - from) / time;
        }
    }
}
