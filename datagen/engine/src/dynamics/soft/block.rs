//! Eight contacts that share no body, laid out for vector instructions.
//!
//! A contact is a pair of convex parts with one normal, one or two points, and one row of friction. Blocks
//! of discs leave out what they do not need, and keep the same laws.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::motions::{Indices, LANES, Lanes};
use crate::collision::{Other, PairKey, Surface};
use crate::dynamics::CachedContact;

/// The gap of a point that is not there.
pub(super) const FAR: f64 = 1e100;

/// It does nothing but mark a contact as known: an overlap that it has is to be pushed out, and is no slack.
pub(super) const LEAST_LOAD: f64 = 1e-150;

/// Data that a kind of block has, or `()` if it has none.
pub(super) trait Optional<T>: Copy + Default + Send + Sync {
    const EXISTS: bool;
    fn get(&self) -> Option<&T>;
    fn get_mut(&mut self) -> Option<&mut T>;
}

macro_rules! optional {
    ($data:ty) => {
        impl Optional<$data> for $data {
            const EXISTS: bool = true;
            #[inline(always)]
            fn get(&self) -> Option<&Self> {
                Some(self)
            }
            #[inline(always)]
            fn get_mut(&mut self) -> Option<&mut Self> {
                Some(self)
            }
        }
    };
}
optional!(Friction);
optional!(Outlines);

impl<T> Optional<T> for () {
    const EXISTS: bool = false;
    #[inline(always)]
    fn get(&self) -> Option<&T> {
        None
    }
    #[inline(always)]
    fn get_mut(&mut self) -> Option<&mut T> {
        None
    }
}

/// A field of the type `u8` has a bit for each lane. A lane that is not `live` holds zeros.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[repr(C, align(64))]
pub(super) struct Block<F, O> {
    /// The two bodies of each lane, counted from `start`. A side that is a wall or a fixed body has
    /// no inverse mass, and names the other side's body.
    pub bodies: [Indices; 2],
    pub inverse_masses: [Lanes; 2],
    /// The unit normal, from the first side to the second.
    pub normal: [Lanes; 2],
    pub first: Row,
    pub gap: Lanes,
    pub tolerance: Lanes,
    pub restitution: Lanes,
    /// The radius of both sides together.
    pub radius: Lanes,
    pub friction: F,
    pub outlines: O,
    /// The overlap that they were found with and still have. They are moved out of it by position alone, and
    /// the contact takes it for their outline.
    pub slack: Lanes,
    /// The first body of its region.
    pub start: u32,
    pub live: u8,
    /// The points that are constraints in this substep. The others only bounce.
    pub resting: [u8; 2],
    /// The lanes whose bodies merge or absorb.
    pub fusing: u8,
    /// For each side, the bodies so much heavier than the other that lanes may share them.
    heavy: [u8; 2],
    pub has_slack: bool,
    /// Whether a lane has been set since the block was measured.
    pub is_changed: bool,
    /// Whether the static friction of any lane is above its sliding friction.
    pub has_static_friction: bool,
    /// In single precision it fits in what the alignment leaves over.
    pub static_friction: [f32; LANES],
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[repr(C)]
pub(super) struct Row {
    /// What resists an impulse.
    pub mass: Lanes,
    /// The force in the last substep.
    pub load: Lanes,
    /// The half kick that it owes at the end of this substep.
    pub kick: Lanes,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[repr(C)]
pub(super) struct Friction {
    pub inverse_inertias: [Lanes; 2],
    /// The torque on each side of a unit force across the normal.
    pub levers: [Lanes; 2],
    pub row: Row,
    pub coefficient: Lanes,
    /// The radius of the second side.
    pub radius: Lanes,
}

/// The first side has a face or a corner, and the second up to two corners against it. Each is in the frame of
/// its body, or of the room if that is fixed.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[repr(C)]
pub(super) struct Outlines {
    /// For each point, the torque on each side of a unit force along the normal.
    pub levers: [[Lanes; 2]; 2],
    pub second: Row,
    pub gap: Lanes,
    /// The speed that a unit of impulse at one point gives the other.
    pub coupling: Lanes,
    /// What resists an impulse at the second point while the first is held.
    pub held_mass: Lanes,
    pub curvature: Lanes,
    pub origin: [Lanes; 2],
    /// The normal of a face. For a corner, x is 1, or −1 for the centre of a round wall.
    pub normal: [Lanes; 2],
    pub corners: [[Lanes; 2]; 2],
    /// The first corner and the rotor of the second side as the first saw them when the points were found.
    pub found_at: [[Lanes; 2]; 2],
    /// The points are found anew when that corner has gone `range`, and a turn counts at the radius `turning_radius`.
    pub range: Lanes,
    pub turning_radius: Lanes,
    /// Where the room wraps, what takes the second side to its image by the first.
    pub image: [Lanes; 2],
    pub others: Indices,
    pub parts: [[u32; 2]; LANES],
    pub present: [u8; 2],
    pub round: u8,
    /// The lanes whose first side is the `other` of their key.
    pub reversed: u8,
    pub is_grounded: bool,
}

/// What stays the same in a contact. Each pair of values is in the order of the key.
#[derive(Clone, Copy)]
pub(super) struct Pairing {
    pub key: PairKey,
    /// The inverse mass and the inverse inertia.
    pub mobilities: [DVec2; 2],
    pub tolerance: f64,
    pub restitution: f64,
    pub friction: f64,
    pub static_friction: f64,
    pub fuses: bool,
}

/// The fields of [`Outlines`] for one lane.
pub(super) struct Geometry {
    pub is_reversed: bool,
    /// Whether it is unlikely to be a constraint soon.
    pub is_apart: bool,
    pub surface: Surface,
    pub origin: DVec2,
    pub corners: [Option<DVec2>; 2],
    pub radii: [f64; 2],
    pub found_at: [DVec2; 2],
    pub range: f64,
    pub turning_radius: f64,
    pub image: DVec2,
}

/// One lane at present, in the order of its key.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub pairing: Pairing,
    pub normal: DVec2,
    pub gaps: [f64; 2],
    pub loads: [f64; 2],
    pub friction_load: f64,
    /// For each point, from the centre of each body. They are zero in a block of frictionless discs.
    pub arms: [[DVec2; 2]; 2],
    pub slack: f64,
}

impl Contact {
    /// What it hands on. One with slack hands on no load, and so gets slack again.
    pub fn add_to(&self, resting: &mut CachedContact) {
        let sum = self.loads[0] + self.loads[1];
        for point in (0..2).filter(|&point| self.loads[point] > 0.0 && self.slack == 0.0) {
            resting.add(
                self.arms[point][0],
                DVec2::new(1.0, self.friction_load / sum) * self.loads[point],
            );
        }
    }
}

fn set_bit(bits: &mut u8, lane: usize, is_set: bool) {
    *bits = *bits & !(1 << lane) | u8::from(is_set) << lane;
}

fn set_vector([x, y]: &mut [Lanes; 2], lane: usize, vector: DVec2) {
    (x[lane], y[lane]) = vector.into();
}

impl<F: Optional<Friction>, O: Optional<Outlines>> Block<F, O> {
    pub const POINTS: usize = if O::EXISTS { 2 } else { 1 };

    #[inline(always)]
    pub fn row(&self, point: usize) -> &Row {
        match self.outlines.get() {
            Some(outlines) if point == 1 => &outlines.second,
            _ => &self.first,
        }
    }

    #[inline(always)]
    pub fn row_mut(&mut self, point: usize) -> &mut Row {
        match self.outlines.get_mut() {
            Some(outlines) if point == 1 => &mut outlines.second,
            _ => &mut self.first,
        }
    }

    #[inline(always)]
    pub fn gaps(&self, point: usize) -> &Lanes {
        match self.outlines.get() {
            Some(outlines) if point == 1 => &outlines.gap,
            _ => &self.gap,
        }
    }

    #[inline(always)]
    pub fn is_grounded(&self) -> bool {
        self.outlines.get().is_some_and(|outlines| outlines.is_grounded)
    }

    /// Whether it has no point at all, and has been measured so.
    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        !self.is_changed
            && !self.is_resting()
            && self.outlines.get().is_some_and(|outlines| outlines.present[0] == 0)
    }

    /// Whether it has a body of a pairing, on which its impulses would tell.
    pub fn conflicts(&self, pairing: &Pairing) -> bool {
        let (bodies, is_heavy) = (pairing.bodies(), pairing.heavy_sides());
        let has = |side: usize| {
            let lanes = |own: usize| {
                let is_same = |bits, lane: usize| {
                    bits | u8::from(self.bodies[own][lane] == bodies[side] - self.start) << lane
                };
                (0..LANES).fold(0, is_same) & !self.heavy[own]
            };
            !is_heavy[side] && (lanes(0) | lanes(1)) & self.live != 0
        };
        has(0) || has(1)
    }

    pub fn new(start: usize) -> Self {
        Self { start: start as u32, ..Self::default() }
    }

    /// Takes a free lane, and gives it. It has no gap until the block is measured.
    pub fn push(&mut self, pairing: &Pairing) -> usize {
        let lane = self.live.trailing_ones() as usize;
        self.live |= 1 << lane;
        set_bit(&mut self.fusing, lane, pairing.fuses);
        (self.tolerance[lane], self.restitution[lane]) = (pairing.tolerance, pairing.restitution);
        self.gap[lane] = FAR;
        if let Some(friction) = self.friction.get_mut() {
            friction.coefficient[lane] = pairing.friction;
            self.has_static_friction |= pairing.static_friction > pairing.friction;
            self.static_friction[lane] = pairing.static_friction as f32;
        }
        if let Some(outlines) = self.outlines.get_mut() {
            (outlines.others[lane], outlines.parts[lane]) =
                (pairing.key.other.code(), pairing.key.parts);
            (outlines.gap[lane], outlines.is_grounded) = (FAR, pairing.mobilities[1].x == 0.0);
        }
        self.first.mass[lane] = 1.0 / (pairing.mobilities[0].x + pairing.mobilities[1].x);
        self.set_sides(lane, pairing, false);
        lane
    }

    fn set_sides(&mut self, lane: usize, pairing: &Pairing, is_reversed: bool) {
        for own in 0..2 {
            let side = own ^ usize::from(is_reversed);
            self.bodies[side][lane] = pairing.bodies()[own] - self.start;
            self.inverse_masses[side][lane] = pairing.mobilities[own].x;
            set_bit(&mut self.heavy[side], lane, pairing.heavy_sides()[own]);
            if let Some(friction) = self.friction.get_mut() {
                friction.inverse_inertias[side][lane] = pairing.mobilities[own].y;
            }
        }
    }

    pub fn set_radii(&mut self, lane: usize, radii: [f64; 2]) {
        (self.radius[lane], self.is_changed) = (radii[0] + radii[1], true);
        if let Some(friction) = self.friction.get_mut() {
            friction.radius[lane] = radii[1];
        }
    }

    /// Each point's force is along the normal and across it.
    pub fn set_loads(&mut self, lane: usize, forces: [DVec2; 2]) {
        (0..Self::POINTS).for_each(|point| self.row_mut(point).load[lane] = forces[point].x);
        if let Some(friction) = self.friction.get_mut() {
            friction.row.load[lane] = forces[0].y + forces[1].y;
        }
    }

    /// Keeps only this share of what a substep of the length `h` has changed of the loads.
    pub fn keep_share(&mut self, share: f64, h: f64) {
        self.for_each_row(|row| {
            for (load, kick) in row.load.iter_mut().zip(row.kick) {
                *load = *load * share + kick * (2.0 * (1.0 - share) / h);
            }
        });
    }

    /// Keeps only this share of the loads.
    pub fn unload(&mut self, share: f64) {
        self.for_each_row(|row| {
            row.load.iter_mut().chain(&mut row.kick).for_each(|each| *each *= share)
        });
    }

    fn for_each_row(&mut self, change: impl Fn(&mut Row)) {
        (0..Self::POINTS).for_each(|point| change(self.row_mut(point)));
        self.friction.get_mut().into_iter().for_each(|friction| change(&mut friction.row));
    }

    pub fn contact(&self, lane: usize) -> Contact {
        let (friction, outlines) = (self.friction.get(), self.outlines.get());
        let is_reversed = outlines.is_some_and(|outlines| outlines.reversed >> lane & 1 == 1);
        let sides = if is_reversed { [1, 0] } else { [0, 1] };
        let normal = DVec2::new(self.normal[0][lane], self.normal[1][lane]);
        let arm = |point: usize, side: usize| {
            normal * friction.map_or(0.0, |friction| friction.levers[side][lane])
                - normal.perp()
                    * outlines.map_or(0.0, |outlines| outlines.levers[point][side][lane])
        };
        let mobility = |side: usize| {
            let turning = friction.map_or(0.0, |friction| friction.inverse_inertias[side][lane]);
            DVec2::new(self.inverse_masses[side][lane], turning)
        };
        let (other, parts) = match outlines {
            Some(outlines) => (Other::from_code(outlines.others[lane]), outlines.parts[lane]),
            None => (Other::Body(self.start + self.bodies[1][lane]), [0; 2]),
        };
        Contact {
            pairing: Pairing {
                key: PairKey { body: self.start + self.bodies[sides[0]][lane], other, parts },
                mobilities: [mobility(sides[0]), mobility(sides[1])],
                tolerance: self.tolerance[lane],
                restitution: self.restitution[lane],
                friction: friction.map_or(0.0, |friction| friction.coefficient[lane]),
                static_friction: self.static_friction[lane].into(),
                fuses: self.fusing >> lane & 1 == 1,
            },
            normal: if is_reversed { -normal } else { normal },
            gaps: [self.gap[lane], outlines.map_or(FAR, |outlines| outlines.gap[lane])],
            loads: [
                self.first.load[lane],
                outlines.map_or(0.0, |outlines| outlines.second.load[lane]),
            ],
            friction_load: friction.map_or(0.0, |friction| friction.row.load[lane]),
            arms: [[arm(0, sides[0]), arm(0, sides[1])], [arm(1, sides[0]), arm(1, sides[1])]],
            slack: self.slack[lane],
        }
    }
}

impl Block<Friction, Outlines> {
    pub fn set_geometry(&mut self, lane: usize, pairing: &Pairing, geometry: &Geometry) {
        self.set_sides(lane, pairing, geometry.is_reversed);
        self.set_radii(lane, geometry.radii);
        let outlines = &mut self.outlines;
        let normal = match geometry.surface {
            Surface::Face(normal) => normal,
            Surface::Corner => DVec2::X,
            Surface::Hollow => DVec2::NEG_X,
        };
        set_bit(&mut outlines.reversed, lane, geometry.is_reversed);
        set_bit(&mut outlines.round, lane, !matches!(geometry.surface, Surface::Face(_)));
        set_vector(&mut outlines.normal, lane, normal);
        set_vector(&mut outlines.origin, lane, geometry.origin);
        set_vector(&mut outlines.image, lane, geometry.image);
        for point in 0..2 {
            set_bit(&mut outlines.present[point], lane, geometry.corners[point].is_some());
            set_vector(
                &mut outlines.corners[point],
                lane,
                geometry.corners[point].unwrap_or_default(),
            );
            set_vector(&mut outlines.found_at[point], lane, geometry.found_at[point]);
        }
        (outlines.range[lane], outlines.turning_radius[lane]) =
            (geometry.range, geometry.turning_radius);
    }
}

impl Pairing {
    /// The ground names the body that moves.
    pub fn bodies(&self) -> [u32; 2] {
        [
            self.key.body,
            if self.mobilities[1].x > 0.0 { self.key.other.code() } else { self.key.body },
        ]
    }

    /// Eight impulses at once hardly move a body that is so much heavier than what they come from.
    fn heavy_sides(&self) -> [bool; 2] {
        const RATIO: f64 = 100.0;
        let [own, other] = [self.mobilities[0].x, self.mobilities[1].x];
        [RATIO * own < other, RATIO * other < own]
    }
}
