//! Two things that touch or nearly do, and the rules by which they count as resting.

use glam::DVec2;

use crate::geometry::{Arena, Hull, Path, Piece, Wall};
use crate::world::World;

/// What a body touches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Other {
    Body(u32),
    Wall(Wall),
}

impl Other {
    const FIRST_WALL: u32 = u32::MAX - 256;

    /// A body's index, or a number above all of those.
    #[inline]
    pub fn code(self) -> u32 {
        match self {
            Self::Body(index) => index,
            Self::Wall(Wall(side)) => Self::FIRST_WALL + u32::from(side),
        }
    }

    #[inline]
    pub fn from_code(code: u32) -> Self {
        match code.checked_sub(Self::FIRST_WALL) {
            Some(side) => Self::Wall(Wall(side as u8)),
            None => Self::Body(code),
        }
    }

    pub fn index(self) -> Option<usize> {
        if let Self::Body(index) = self { Some(index as usize) } else { None }
    }
}

/// The geometry of a contact at one instant.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Touch {
    /// Negative if they overlap.
    pub gap: f64,
    /// From the body to the other.
    pub normal: DVec2,
    /// Of the way on which they would slide along each other: negative in a hollow.
    pub curvature: f64,
}

/// Hops lower than this many grains are not worth following. Elastic ones are followed much
/// further, since ending them loses energy.
pub(crate) const INELASTIC_HOP: f64 = 0.05;
const ELASTIC_HOP: f64 = 1e-6;

/// Bodies this many grains apart touch, and by as many they may overlap without being pushed out.
pub(super) const TOUCH: f64 = 1e-6;

/// Between resting bodies, an approach of fewer grains than this in a substep is no impact.
pub(super) const REST_SPEED: f64 = 0.04;

/// A box that rests slides over a step of this many grains.
pub(crate) const SEAM: f64 = 0.3;

impl Touch {
    /// `hull` is the sum of both, `relative` the other's flight as the body sees it.
    #[inline]
    pub fn of_bodies(arena: &Arena, hull: Hull, relative: Path, skin: f64) -> Self {
        let (gap, normal) = hull.contact(arena.nearest(relative.position), relative.velocity, skin);
        Self { gap, normal, curvature: hull.curvature(normal) }
    }

    /// The same for any two parts. `sum` is their [`overlap_of`].
    pub fn of_parts(arena: &Arena, sum: &Piece, relative: Path, skin: f64) -> Self {
        match sum {
            Piece::Upright(centre, hull) => {
                Self::of_bodies(arena, *hull, relative.shifted(-centre), skin)
            }
            Piece::Slanted(convex) => {
                let (gap, normal, is_on_corner) =
                    convex.gap(arena.nearest_to(sum.boxed().0, relative.position));
                let is_round = is_on_corner && convex.radius > 0.0;
                Self { gap, normal, curvature: if is_round { 1.0 / convex.radius } else { 0.0 } }
            }
        }
    }

    pub fn of_wall(arena: &Arena, wall: Wall, hull: Hull, position: DVec2) -> Self {
        let (gap, normal) = arena.gap(wall, hull, position);
        Self { gap, normal, curvature: arena.curvature(hull) }
    }

    /// The speed at which the gap closes.
    pub fn approach(&self, relative_velocity: DVec2) -> f64 {
        -relative_velocity.dot(self.normal)
    }

    /// The acceleration at which sliding alone opens the gap.
    pub fn lift(&self, relative_velocity: DVec2) -> f64 {
        let sliding = relative_velocity.perp_dot(self.normal);
        sliding * sliding * self.curvature
    }

    /// Whether they are pressed together and all but at rest: left alone, they would go on with
    /// hops too low to follow.
    pub fn settles(&self, relative: Path, restitution: impl FnOnce() -> f64, grain: f64) -> bool {
        let pressing = -relative.acceleration.dot(self.normal) - self.lift(relative.velocity);
        let approach = self.approach(relative.velocity);
        let is_below =
            |hop: f64| approach * approach < 2.0 * pressing * (hop * grain - self.gap.max(0.0));
        pressing > 0.0 && is_below(INELASTIC_HOP) && (is_below(ELASTIC_HOP) || restitution() < 1.0)
    }
}

/// The offsets of the second body from the first at which these parts of them overlap.
pub(super) fn overlap_of(world: &World, [a, b]: [usize; 2], parts: [u32; 2]) -> Piece {
    world.figure(a).piece(parts[0]).against(&world.figure(b).piece(parts[1]))
}
