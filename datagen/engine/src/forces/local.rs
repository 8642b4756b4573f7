//! The forces that act on each body by itself: applied ones, those of the fields, buoyancy and drag.
//!
//! Those that can do work are *driving*. The others are a body's [`Resistance`], which acts on its velocity.

use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::ops::Range;

use glam::{DVec2, DVec3};

use crate::math::Aabb;
use crate::world::{
    BodyState, Collider, Evaluator, Fault, FormulaId, LiveColumn, Resistance, World,
};

/// What acts on one moving body. A vector of three has the torque about its centre of mass in z.
#[derive(Default)]
pub(crate) struct BodyForces {
    pub applied: DVec3,
    pub electric: DVec2,
    pub buoyancy: Option<Buoyancy>,
    pub resistance: Resistance,
}

#[derive(Clone, Copy)]
pub(crate) struct Buoyancy {
    /// The mass of fluid that the body displaces.
    pub displaced: f64,
    /// The centre of that, from the body's centre of mass.
    pub arm: DVec2,
    /// The densest of the fluids.
    pub fluid: usize,
}

impl Buoyancy {
    pub fn force(&self, world: &World) -> DVec3 {
        let force = world.gravity() * -self.displaced;
        force.extend(self.arm.perp_dot(force))
    }
}

impl BodyForces {
    /// The acceleration that the driving forces give the body at `index`.
    #[inline]
    pub fn driving(&self, world: &World, index: usize) -> DVec3 {
        let buoyancy = self.buoyancy.map_or(DVec3::ZERO, |buoyancy| buoyancy.force(world));
        acceleration(world, index, self.applied + self.electric.extend(0.0) + buoyancy)
    }
}

/// What a force and a torque give a moving body.
#[inline]
pub(crate) fn acceleration(world: &World, index: usize, force: DVec3) -> DVec3 {
    let turning = if force.z == 0.0 { 0.0 } else { force.z * world.mobility(index).z };
    (force.truncate() / world.cache.masses[index]).extend(turning)
}

struct Fluid<'a> {
    index: usize,
    collider: Collider<'a>,
    state: BodyState,
    bounds: Aabb,
}

/// Finds those forces, and the values of formulas, at one time.
pub(crate) struct LocalForces<'a, S> {
    world: &'a World,
    time: f64,
    /// The motion of any body at that time.
    state_of: S,
    evaluators: BTreeMap<FormulaId, Evaluator<'a>>,
    fluids: Vec<Fluid<'a>>,
}

impl<'a, S: Fn(usize) -> BodyState> LocalForces<'a, S> {
    pub fn new(world: &'a World, time: f64, state_of: S) -> Self {
        let fluid = |&index: &u32| {
            let (index, state) = (index as usize, state_of(index as usize));
            let collider = world.upright(index).at_angle(state.rotation.angle);
            Fluid { index, collider, state, bounds: collider.bounds().shifted(state.position) }
        };
        let fluids = world.cache.local.fluids.iter().map(fluid).collect();
        Self { world, time, state_of, evaluators: BTreeMap::new(), fluids }
    }

    pub fn leave_out_fluids(&mut self) {
        self.fluids.clear();
    }

    /// The value of a formula for a body in this `state`.
    #[inline]
    pub fn value(&mut self, id: FormulaId, index: usize, state: BodyState) -> Result<f64, Fault> {
        let make = || Evaluator::new(self.world, id, self.time, &self.state_of);
        self.evaluators.entry(id).or_insert_with(make).for_body(index, state)
    }

    /// The three `columns` of a body, from x towards y. Those that have no formula are as in `plain`.
    #[inline]
    pub fn cells(
        &mut self,
        columns: [LiveColumn; 3],
        index: usize,
        state: BodyState,
        mut plain: DVec3,
    ) -> Result<DVec3, Fault> {
        let formulas = &self.world.properties(index).formulas;
        for column in columns {
            if let Some(source) = formulas[column as usize] {
                let value = self.value(FormulaId::Cell(source, column), index, state)?;
                plain[column.axis()] = value * column.sense(self.world);
            }
        }
        Ok(plain)
    }

    /// The applied force on each of a run of bodies that moves.
    pub fn applied(&self, bodies: Range<usize>) -> Result<Vec<DVec3>, Fault> {
        let (world, mut users) = (self.world, BTreeMap::<_, Vec<usize>>::new());
        let Some(properties) = world.properties.get(bodies.clone()) else {
            return Ok(vec![DVec3::ZERO; bodies.len()]);
        };
        let mut forces = Vec::with_capacity(bodies.len());
        for run in properties.chunk_by(|one, other| one.formulas == other.formulas) {
            let first = bodies.start + forces.len();
            let moving = (first..first + run.len()).filter(|&index| !world.cache.is_fixed[index]);
            users.entry(run[0].formulas).or_default().extend(moving);
            forces.extend(run.iter().map(|own| own.applied));
        }
        for (formulas, indices) in users.into_iter().filter(|(_, indices)| !indices.is_empty()) {
            for column in LiveColumn::APPLIED {
                let Some(source) = formulas[column as usize] else { continue };
                let (id, sense) = (FormulaId::Cell(source, column), column.sense(world));
                let evaluator = Evaluator::new(world, id, self.time, &self.state_of);
                for (index, value) in
                    indices.iter().zip(evaluator.for_bodies(&indices, &self.state_of)?)
                {
                    forces[index - bodies.start][column.axis()] = value * sense;
                }
            }
        }
        forces.iter_mut().zip(properties).for_each(|(force, own)| *force *= own.share);
        Ok(forces)
    }

    /// The forces on a moving body in this `state`.
    pub fn on(&mut self, index: usize, state: BodyState) -> Result<BodyForces, Fault> {
        let own = self.world.properties(index);
        let cells = self.cells(LiveColumn::APPLIED, index, state, own.applied)?;
        self.with_applied(index, state, cells * own.share)
    }

    /// The same, if the `applied` force is known.
    #[inline(always)]
    pub fn with_applied(
        &mut self,
        index: usize,
        state: BodyState,
        applied: DVec3,
    ) -> Result<BodyForces, Fault> {
        let (world, own) = (self.world, self.world.properties(index));
        let mut forces = BodyForces { applied, ..BodyForces::default() };
        if own.charge != 0.0 {
            for axis in (0..2).filter(|&axis| world.room.electric_field[axis].is_some()) {
                forces.electric[axis] =
                    own.charge * self.value(FormulaId::Electric(axis), index, state)?;
            }
        }
        if world.cache.local.has_resistance {
            let (mass, resistance) = (world.mass(index), &mut forces.resistance);
            resistance.damping = own.drag.get().unwrap_or(world.room.drag);
            resistance.quadratic =
                own.quadratic_drag.get().unwrap_or(world.room.quadratic_drag) * own.share / mass;
            if own.charge != 0.0 && world.room.magnetic_field.is_some() {
                let field = self.value(FormulaId::Magnetic, index, state)?;
                resistance.gyrofrequency = -world.anticlockwise() * own.charge * field / mass;
            }
            if !self.fluids.is_empty() {
                self.immerse(index, state, &mut forces);
            }
        }
        Ok(forces)
    }

    /// Adds the buoyancy and the drag of the fluids that a body is in.
    fn immerse(&self, index: usize, state: BodyState, forces: &mut BodyForces) {
        let (world, resistance) = (self.world, &mut forces.resistance);
        let collider = world.upright(index).at_angle(state.rotation.angle);
        let (bounds, mut current) = (collider.bounds().shifted(state.position), DVec2::ZERO);
        for fluid in self.fluids.iter().filter(|fluid| fluid.bounds.overlaps(bounds)) {
            let offset = fluid.state.position - state.position;
            let (area, arm) = collider.overlap(&fluid.collider, offset);
            if area <= 0.0 {
                continue;
            }
            let (its, share) = (world.properties(fluid.index), area / collider.area());
            // A particle stands for the square around it.
            let displaced =
                its.fluid * area * if world.material[index].is_particle { 4.0 / PI } else { 1.0 };
            let whole =
                forces.buoyancy.get_or_insert(Buoyancy { displaced: 0.0, arm, fluid: fluid.index });
            whole.displaced += displaced;
            whole.arm += (arm - whole.arm) * (displaced / whole.displaced);
            if its.fluid > world.properties(whole.fluid).fluid {
                whole.fluid = fluid.index;
            }

            let damping = its.drag.get().unwrap_or(0.0) * share;
            let quadratic =
                its.quadratic_drag.get().unwrap_or(0.0) * share * world.properties(index).share;
            resistance.damping += damping;
            resistance.spin_damping += damping;
            resistance.quadratic += quadratic / world.mass(index);
            current +=
                (fluid.state.velocity + fluid.state.rotation.carries(arm - offset)) * damping;
        }
        if current != DVec2::ZERO {
            resistance.flow = current / resistance.damping;
        }
    }
}

/// Whether any of these forces acts.
pub(crate) fn exist(world: &World) -> bool {
    world.cache.local.has_driving || world.cache.local.has_resistance
}

/// The drag that is the same for all bodies, unless it is a part of each one's resistance.
pub(crate) fn uniform_drag(world: &World) -> f64 {
    if world.cache.local.has_resistance { 0.0 } else { world.room.drag }
}
