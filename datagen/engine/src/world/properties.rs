//! What few scenes give their bodies: charge, drag, inertia, applied forces and formulas.

use std::sync::Arc;

use flipbook_formats::animation::{Inertia, Shape};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::World;
use super::body::Own;
use super::formulas::{FormulaSource, LiveColumn};

/// The columns of a body beyond its [`Material`](super::Material).
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Properties {
    pub charge: f64,
    pub drag: Own,
    pub quadratic_drag: Own,
    pub static_friction: Own,
    pub inertia: InertiaRule,
    /// Its density if it is a region of a fluid, and otherwise 0.
    pub fluid: f64,
    /// The `fx`, `fy` and `torque` that are plain numbers.
    pub applied: DVec3,
    /// Where the formula of each [`LiveColumn`](super::LiveColumn) stands, if it has one.
    pub formulas: [Option<FormulaSource>; 6],
    /// Below 1 for a fragment or a particle: the share that it is of the body in the scene. It has
    /// that share of the applied force and of the quadratic drag.
    pub share: f64,
}

impl Properties {
    pub const NONE: Self = Self {
        charge: 0.0,
        drag: Own::NONE,
        quadratic_drag: Own::NONE,
        static_friction: Own::NONE,
        inertia: InertiaRule::OfShape,
        fluid: 0.0,
        applied: DVec3::ZERO,
        formulas: [None; 6],
        share: 1.0,
    };

    /// Those of each of `count` equal parts.
    pub fn divided(&self, count: usize) -> Self {
        self.part(count as f64)
    }

    /// Those of a part that goes `count` times into the whole.
    fn part(&self, count: f64) -> Self {
        let inertia = match self.inertia {
            InertiaRule::Moment(_) => InertiaRule::OfShape,
            rule => rule,
        };
        Self { charge: self.charge / count, share: self.share / count, inertia, ..*self }
    }
}

/// What decides a body's moment of inertia.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum InertiaRule {
    OfShape,
    /// So many times m·r².
    Factor(f64),
    Moment(f64),
}

/// What acts on one body by itself, as of the last update.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Resistance {
    /// The rate at which linear drag slows it, and that at which a fluid slows its spin.
    pub damping: f64,
    pub spin_damping: f64,
    /// The deceleration of quadratic drag for each unit of squared speed.
    pub quadratic: f64,
    /// The velocity of the medium.
    pub flow: DVec2,
    /// The rate at which the magnetic field turns its velocity from x towards y.
    pub gyrofrequency: f64,
    /// What all this adds to its acceleration during a step in which contacts or joints hold it.
    pub held: Option<DVec3>,
    /// Whether it has been in an island's step or an inelastic impact since its last step began. It then counts as
    /// held even with no load, since resistance alone may press it on a contact.
    pub has_touched: bool,
}

impl World {
    #[inline]
    pub fn properties(&self, index: usize) -> &Properties {
        self.properties.get(index).unwrap_or(&Properties::NONE)
    }

    pub fn properties_mut(&mut self, index: usize) -> &mut Properties {
        self.mark_dirty();
        self.properties.resize(self.len(), Properties::NONE);
        &mut self.properties[index]
    }

    /// Hands a `fragment` its share of what its parent has, whose mass is that of so many `parts` like it.
    pub fn share_properties(&mut self, parent: usize, fragment: usize, parts: f64) {
        let was_fixed = self.bodies[parent].fixed;
        if !self.properties.is_empty() {
            let mut own = self.properties[parent].part(parts);
            // What tells a fixed body how to move says nothing to its fragments.
            if was_fixed {
                LiveColumn::MOTION.iter().for_each(|&column| own.formulas[column as usize] = None);
            }
            if !matches!(self.bodies[fragment].shape, Shape::Disc { .. })
                || matches!(self.bodies[parent].shape, Shape::Ring { .. })
            {
                own.inertia = InertiaRule::OfShape;
            }
            self.properties[fragment] = own;
        }
        if !self.driving.is_empty() && !was_fixed {
            self.driving[fragment] = self.driving[parent].with_z(0.0);
        }
        if !self.resistance.is_empty() {
            self.resistance[fragment] = self.resistance[parent];
        }
    }

    /// Adds the charge of a body that is `gone` to the one that it merges into, of whose mass it
    /// will have this `share`.
    pub fn merge_properties(&mut self, [kept, gone]: [usize; 2], share: f64) {
        if !self.properties.is_empty() {
            let Properties { charge, share: part, .. } = self.properties[gone];
            let is_of_same_body = self.material[kept].row == self.material[gone].row
                && self.bodies[kept].member == self.bodies[gone].member;
            let own = self.properties_mut(kept);
            own.charge += charge;
            own.share += if is_of_same_body { part } else { 0.0 };
        }
        if !self.driving.is_empty() {
            let linear = self.driving[kept].lerp(self.driving[gone], share);
            self.driving[kept] = linear.with_z(self.driving[kept].z);
        }
    }

    /// See [`Resistance::has_touched`].
    #[inline]
    pub fn note_touch(&mut self, index: usize) {
        if let Some(resistance) = self.resistance.get_mut(index) {
            resistance.has_touched = true;
        }
    }

    /// Its moment of inertia for each unit of mass.
    pub fn gyration(&self, index: usize) -> f64 {
        match self.properties(index).inertia {
            InertiaRule::OfShape => self.upright(index).gyration(),
            InertiaRule::Factor(factor) => {
                let radius = self.upright(index).rim_radius();
                factor * radius * radius
            }
            InertiaRule::Moment(moment) => moment / self.mass(index),
        }
    }

    /// The moments of inertia of the moving bodies that are no uniform disc or rectangle, in order of id.
    pub fn inertias(&self) -> Arc<Vec<Inertia>> {
        let is_uniform = |index: usize| {
            self.upright(index).is_plain() && self.properties(index).inertia == InertiaRule::OfShape
        };
        let list = || {
            let listed =
                (0..self.len()).filter(|&index| !self.bodies[index].fixed && !is_uniform(index));
            let inertia =
                |index: usize| Inertia { id: self.bodies[index].id, moment: self.inertia(index) };
            let mut inertias: Vec<Inertia> = listed.map(inertia).collect();
            inertias.sort_by_key(|inertia| inertia.id);
            Arc::new(inertias)
        };
        self.cache.inertias.get_or_init(list).clone()
    }

    /// The angular acceleration in radians that torques give a body during a step, or that a fixed one is told.
    #[inline]
    pub fn angular_acceleration(&self, index: usize) -> f64 {
        if !self.cache.has_torques {
            return 0.0;
        }
        let held = self.resistance.get(index).and_then(|resistance| resistance.held);
        self.driving.get(index).map_or(0.0, |driving| driving.z)
            + held.map_or(0.0, |held| held.z)
            + self.bonds.applied_angular_pull(index)
    }

    /// Whether it is fixed, and moves as it is told.
    #[inline]
    pub fn is_driven(&self, index: usize) -> bool {
        self.cache.driven.binary_search(&(index as u32)).is_ok()
    }
}
