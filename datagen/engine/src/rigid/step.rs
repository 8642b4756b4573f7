//! One step of Rapier: what is written to it before, and read from it after.

use glam::DVec2;
use rapier2d_f64::prelude::{IntegrationParameters, SpringCoefficients};

use super::hooks::Hooks;
use super::mirror::{Mirror, Twin};
use super::shapes::vector;
use crate::geometry::Path;
use crate::world::World;

impl Mirror {
    /// Its substep is a kick and a drift, so it flies a parabola if it starts half a kick short.
    fn start_velocity(world: &World, index: usize, twin: &Twin, h: f64) -> DVec2 {
        world.velocity[index] - world.acceleration[index] * if twin.is_held { 0.0 } else { h / 2.0 }
    }

    /// Takes so many `substeps` of length `h` with the bodies that are `leaning`. All are then to be
    /// [`read`](Self::read).
    pub fn step(&mut self, world: &mut World, leaning: &[bool], h: f64, substeps: u32) {
        let is_needed = leaning
            .iter()
            .zip(&world.census.is_fixed)
            .any(|(&leans, &is_fixed)| leans && !is_fixed);
        // A sliver of time between two entries would wipe out the stored impulses.
        self.was_brief = is_needed && h < self.h / 16.0 && !self.was_brief;
        self.has_stepped = is_needed && !self.was_brief;
        if !self.has_stepped {
            return;
        }
        let (units, gravity) = (self.units, world.gravity());
        let per_acceleration = units.time / units.speed();
        for (index, &leans) in leaning.iter().enumerate() {
            let Some(twin) = self.twins[index].filter(|twin| twin.build.fixed.is_none()) else {
                continue;
            };
            if self.physics.bodies[twin.handle].is_enabled() != leans {
                self.physics.bodies[twin.handle].set_enabled(leans);
            }
            if !leans {
                continue;
            }
            let (body, turn) = (&self.physics.bodies[twin.handle], world.turns[index]);
            let velocity = vector(Self::start_velocity(world, index, &twin, h) / units.speed());
            let force = vector(
                (world.acceleration[index] - gravity)
                    * (per_acceleration * twin.build.mass / units.mass),
            );
            let has_moved = twin.angle != turn.angle
                || body.translation() != vector(world.position[index] / units.length);
            let has_spun = (body.angvel() / units.time).to_degrees() != turn.spin;
            if has_moved || has_spun || body.linvel() != velocity || body.user_force() != force {
                let pose = has_moved.then(|| self.pose(world, index));
                let body = &mut self.physics.bodies[twin.handle];
                pose.into_iter().for_each(|pose| body.set_position(pose, false));
                body.set_linvel(velocity, false);
                body.set_angvel(turn.spin.to_radians() * units.time, false);
                body.reset_forces(false);
                body.add_force(force, false);
                self.twins[index] = Some(Twin { angle: turn.angle, ..twin });
            }
        }
        let own = h / units.time;
        self.tune_joints(own);
        // Joints converge slowly, and a few can afford more.
        let sweeps = if !self.joints.is_empty() && world.census.solids < 200 { 3 } else { 1 };
        self.physics.gravity = vector(gravity * per_acceleration);
        self.physics.integration_parameters = IntegrationParameters {
            dt: own * f64::from(substeps),
            num_solver_iterations: substeps as usize,
            num_internal_pgs_iterations: sweeps,
            num_internal_stabilization_iterations: sweeps,
            warmstart_coefficient: if self.is_used_to(h) { 1.0 } else { (h / self.h).min(2.0) },
            contact_softness: SpringCoefficients::new(0.125 / own, 10.0),
            static_contact_softness: SpringCoefficients::new(0.25 / own, 10.0),
            ..self.physics.integration_parameters
        };
        self.h = h;
        self.physics.step_with_events(&Hooks(world, self.units.length), &());
        self.weigh_joints(world, h);
    }

    /// Gives a body the outcome of a step of `dt` if anything has acted on it, and tells so.
    #[inline]
    pub fn read(&mut self, world: &mut World, index: usize, dt: f64) -> bool {
        let Some(twin) = self.twins[index].as_mut().filter(|twin| twin.build.fixed.is_none())
        else {
            return false;
        };
        if !self.has_stepped || !self.physics.bodies[twin.handle].is_enabled() {
            twin.is_held &= self.was_brief;
            if twin.is_held {
                world.position[index] += world.velocity[index] * dt;
                world.turns[index] = world.turns[index].after(dt);
            }
            return twin.is_held;
        }
        let (body, units, turn) =
            (&self.physics.bodies[twin.handle], self.units, world.turns[index]);
        let position = DVec2::from(body.translation().to_array()) * units.length;
        let velocity = DVec2::from(body.linvel().to_array()) * units.speed();
        let spin = (body.angvel() / units.time).to_degrees();

        let (start, pull) =
            (Self::start_velocity(world, index, twin, self.h), world.acceleration[index]);
        let free = Path {
            position: world.position[index],
            velocity: start + pull * (self.h / 2.0),
            acceleration: pull,
        };
        let near = |a: DVec2, b: DVec2, size: f64| {
            (a - b).abs().max_element() <= 1e-12 * (b.abs().max_element() + size)
        };
        twin.is_held = !(near(
            velocity,
            start + pull * dt,
            (pull.abs() + world.gravity().abs()).max_element() * dt,
        ) && near(position, free.at(dt), units.length + free.travel(dt))
            && (spin - turn.spin).abs() <= 1e-12 * turn.spin.abs());
        twin.angle = f64::NAN;
        if twin.is_held {
            let (rotation, expected) = (body.rotation(), turn.angle + spin * dt);
            let angle = libm::atan2(rotation.sin(), rotation.cos()).to_degrees();
            twin.angle = angle + 360.0 * ((expected - angle) / 360.0).round();
            (world.position[index], world.velocity[index]) = (position, velocity);
            (world.turns[index].angle, world.turns[index].spin) = (twin.angle, spin);
        }
        twin.is_held
    }
}
