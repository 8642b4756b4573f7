//! A tie as one or two equations between the motions of its ends.

use std::collections::BTreeSet;

use flipbook_formats::animation::BondKind;
use glam::{DVec2, DVec3};

use crate::geometry::{Arena, heading};
use crate::world::World;

/// A length that must not change: that of a rod or a rope, or one coordinate of the gap in a hinge.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Row {
    pub tie: usize,
    /// 0, or 1 for the y of a hinge.
    pub axis: usize,
    pub kind: BondKind,
    pub ends: [usize; 2],
    /// The force and the torque that a unit of tension puts on each end.
    pub pulls: [DVec3; 2],
    pub mobility: [DVec3; 2],
    /// How much too long it is.
    pub error: f64,
    /// A slack rope and a broken tie take no part.
    pub is_active: bool,
}

impl Row {
    /// Those of a tie, yet to be [measured](Self::measure).
    pub fn of(world: &World, tie: usize) -> impl Iterator<Item = Self> + use<> {
        let link = &world.bonds.links[world.bonds.ties[tie].link];
        let (kind, ends) = (link.kind, link.indices());
        let mobility = ends.map(|end| world.mobility(end));
        let count =
            if mobility == [DVec3::ZERO; 2] { 0 } else { 1 + usize::from(kind == BondKind::Hinge) };
        (0..count).map(move |axis| Self {
            tie,
            axis,
            kind,
            ends,
            mobility,
            is_active: true,
            ..Self::default()
        })
    }

    /// As it will be after `time`.
    pub fn measure(&mut self, world: &World, arena: &Arena, time: f64) {
        let (gap, arms) = self.span(world, arena, time, |_| DVec2::ZERO);
        let normal = if self.kind == BondKind::Hinge {
            DVec2::AXES[self.axis]
        } else {
            gap.normalize_or(DVec2::X)
        };
        self.pulls =
            [normal.extend(arms[0].perp_dot(normal)), -normal.extend(arms[1].perp_dot(normal))];
        self.error = self.error_of(world, gap);
    }

    /// The way from its first end to its second after `time`, and their arms. `drift` is what a
    /// body's mean velocity has beyond its present one.
    #[inline]
    pub fn span(
        &self,
        world: &World,
        arena: &Arena,
        time: f64,
        drift: impl Fn(usize) -> DVec2,
    ) -> (DVec2, [DVec2; 2]) {
        let [a, b] = self.ends;
        let velocity = world.velocity[b] + drift(b) - (world.velocity[a] + drift(a));
        let arms = match self.kind {
            BondKind::Hinge => [0, 1].map(|side| {
                heading(world.turn(self.ends[side]).after(time).angle)
                    .rotate(world.bonds.ties[self.tie].pins[side])
            }),
            _ => [DVec2::ZERO; 2],
        };
        (
            arena.nearest(world.position[b] - world.position[a] + (arms[1] - arms[0]))
                + velocity * time,
            arms,
        )
    }

    pub fn error_of(&self, world: &World, gap: DVec2) -> f64 {
        match self.kind {
            BondKind::Hinge => gap[self.axis],
            _ => gap.length() - world.bonds.links[world.bonds.ties[self.tie].link].length,
        }
    }

    /// How far it is from any length that it may have.
    pub fn strain(&self) -> f64 {
        if self.kind == BondKind::Rope { self.error } else { self.error.abs() }
    }

    /// How fast it grows, if its ends move as `motion` says.
    pub fn rate(&self, motion: impl Fn(usize) -> DVec3) -> f64 {
        -(self.pulls[0].dot(motion(self.ends[0])) + self.pulls[1].dot(motion(self.ends[1])))
    }

    /// What a unit of impulse does to the motion of one end.
    pub fn gain(&self, side: usize) -> DVec3 {
        self.pulls[side] * self.mobility[side]
    }

    /// What it takes off its own rate.
    pub fn give(&self) -> f64 {
        self.pulls[0].dot(self.gain(0)) + self.pulls[1].dot(self.gain(1))
    }

    pub fn grain(&self, world: &World) -> f64 {
        world.grain(self.ends[0]).min(world.grain(self.ends[1]))
    }
}

/// The ties that `count` and can be reached from `seeds` through moving bodies, the nearest first.
/// `None` if they are more than `most`.
pub(super) fn reach(
    world: &World,
    seeds: &[usize],
    counts: impl Fn(BondKind) -> bool,
    most: usize,
) -> Option<Vec<usize>> {
    let bonds = &world.bonds;
    let (mut bodies, mut ties) = (seeds.to_vec(), Vec::new());
    let (mut seen, mut next) = (BTreeSet::new(), 0);
    while let Some(&body) = bodies.get(next) {
        next += 1;
        if world.bodies[body].fixed || !seen.insert(body) {
            continue;
        }
        for (link, other) in bonds.partners(body).filter(|(_, other)| !seen.contains(other)) {
            if let Some(tie) = bonds.tie_of(link).filter(|_| counts(bonds.links[link].kind)) {
                ties.push(tie);
                bodies.push(other);
            }
        }
        if ties.len() > most {
            return None;
        }
    }
    Some(ties)
}
