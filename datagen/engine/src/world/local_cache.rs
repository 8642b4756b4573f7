//! Which bodies have charges, formulas and other forces of their own.

use std::collections::BTreeMap;

use flipbook_formats::scene::Member;
use glam::DVec3;

use super::{Joint, LiveColumn, Properties, World};

/// The size of the sample, unless there are more kinds.
const SAMPLE: usize = 32;

/// The part of the [`BodyCache`](super::BodyCache) that follows from the bodies' properties.
#[derive(Clone, Default)]
pub(crate) struct LocalCache {
    pub charged: Vec<u32>,
    /// How many of those exert a force.
    pub charged_sources: usize,
    pub fluids: Vec<u32>,
    /// A few moving bodies of each kind that has forces of its own, by which the step is chosen.
    pub sample: Vec<u32>,
    /// The parts of each body that a formula names.
    pub named: BTreeMap<Member, Vec<u32>>,
    /// Whether an applied force, an electric field or a fluid acts, or a fixed body follows a formula.
    pub has_driving: bool,
    /// Whether anything acts on a velocity, but for a drag that is the same for all.
    pub has_resistance: bool,
    pub has_torques: bool,
    /// Whether a formula gives a force or a field, and whether one gives the speed of a fixed body or a motor.
    pub has_live_forces: bool,
    pub has_prescribed: bool,
    /// Whether any of these forces changes with time, place or velocity.
    pub varies: bool,
}

impl LocalCache {
    pub fn of(world: &World, has_driven: bool) -> Self {
        let (room, mut cache) = (&world.room, Self::default());
        cache.named = named_bodies(world);
        // The moving bodies, by the formulas that they have and whether they have a charge or a drag.
        let mut kinds = BTreeMap::<_, Vec<u32>>::new();
        for (index, own) in (0..).zip(&world.properties) {
            cache.add(world, index as usize, own);
            if !world.bodies[index as usize].fixed {
                let drags = [own.drag, own.quadratic_drag].map(|drag| drag.get().is_some());
                kinds.entry((own.formulas, own.charge != 0.0, drags)).or_default().push(index);
            }
        }

        let (has_fluids, has_charges) = (!cache.fluids.is_empty(), !cache.charged.is_empty());
        let has_electric = has_charges && room.electric_field.iter().any(Option::is_some);
        let mut fields = room.electric_field.iter().chain([&room.magnetic_field]).flatten();
        cache.has_live_forces |= has_charges && fields.any(|field| !field.inputs().is_empty());
        cache.has_driving |=
            cache.has_live_forces || cache.has_prescribed || has_fluids || has_electric;
        let is_live = |joint: &Joint| {
            joint.motor.is_some_and(|motor| motor.formula.is_some())
                && world.bonds.links[joint.link].is_whole()
        };
        cache.has_prescribed |= world.bonds.joints.iter().any(is_live);
        cache.has_torques |= has_fluids;
        // Drag would part a body from a fixed one that carries it, unless their contact knew of it.
        cache.has_resistance |= has_fluids
            || room.quadratic_drag > 0.0
            || (has_charges && room.magnetic_field.is_some())
            || (has_driven && room.drag > 0.0);
        cache.varies = cache.has_live_forces || cache.has_prescribed || cache.has_resistance;

        if cache.varies && kinds.is_empty() {
            let moving = (0..).zip(world.bodies.iter()).filter(|(_, body)| !body.fixed);
            kinds.insert(Default::default(), moving.map(|(index, _)| index).collect());
        }
        let share = (SAMPLE / kinds.len().max(1)).max(1);
        let some = |bodies: Vec<u32>| {
            let stride = bodies.len().div_ceil(share).max(1);
            bodies.into_iter().step_by(stride)
        };
        cache.sample = kinds.into_values().flat_map(some).collect();
        cache
    }

    fn add(&mut self, world: &World, index: usize, own: &Properties) {
        let is_fixed = world.bodies[index].fixed;
        if own.charge != 0.0 {
            self.charged.push(index as u32);
            self.charged_sources += usize::from(world.material[index].pulls);
        }
        for (column, _) in LiveColumn::ALL {
            if own.formulas[column as usize].is_some() && column.is_motion() == is_fixed {
                self.has_live_forces |= !is_fixed;
                self.has_prescribed |= is_fixed;
                self.has_torques |= column.axis() == 2;
            }
        }
        if !is_fixed {
            self.has_driving |= own.applied != DVec3::ZERO;
            self.has_torques |= own.applied.z != 0.0;
            self.has_resistance |= own.drag.get().is_some() || own.quadratic_drag.get().is_some();
        } else if own.fluid > 0.0 {
            self.fluids.push(index as u32);
        }
    }
}

fn named_bodies(world: &World) -> BTreeMap<Member, Vec<u32>> {
    let mut named: BTreeMap<_, _> =
        world.members_in_formulas().map(|member| (member, Vec::new())).collect();
    if !named.is_empty() {
        for index in 0..world.len() {
            if let Some(parts) = named.get_mut(&world.member(index)) {
                parts.push(index as u32);
            }
        }
    }
    named
}
