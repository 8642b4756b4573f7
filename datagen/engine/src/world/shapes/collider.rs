//! The true shape of a body, at its size and angle, as convex pieces about its centre of mass.

use glam::DVec2;

use super::outline::{Outline, Part};
use super::{Convex, RoundedBox};
use crate::math::{Aabb, Path, heading};

#[derive(Clone, Copy)]
pub(crate) struct Collider<'a> {
    /// The disc, or the rectangle before it is turned.
    shape: RoundedBox,
    outline: Option<&'a Outline>,
    /// Where its x axis points.
    turn: DVec2,
}

#[derive(Clone, Copy)]
#[allow(clippy::large_enum_variant, reason = "it is made on the fly, and never stored")]
pub(crate) enum Piece {
    /// About a centre.
    Upright(DVec2, RoundedBox),
    Slanted(Convex),
}

impl From<RoundedBox> for Collider<'_> {
    fn from(shape: RoundedBox) -> Self {
        Self { shape, outline: None, turn: DVec2::X }
    }
}

impl<'a> Collider<'a> {
    /// A disc ignores `outline` and `angle`.
    #[inline]
    pub(super) fn new(shape: RoundedBox, outline: Option<&'a Outline>, angle: f64) -> Self {
        match shape.is_disc() {
            true => shape.into(),
            false => {
                Self { shape, outline, turn: if angle == 0.0 { DVec2::X } else { heading(angle) } }
            }
        }
    }

    /// The collider at another angle, in degrees.
    pub fn at_angle(&self, angle: f64) -> Self {
        Self::new(self.shape, self.outline, angle)
    }

    /// The collider with its x axis along a unit vector.
    #[inline]
    pub fn with_rotor(&self, turn: DVec2) -> Self {
        Self { turn, ..*self }
    }

    pub fn rotor(&self) -> DVec2 {
        self.turn
    }

    /// Whether it has no polygon among its parts.
    pub fn is_of_boxes(&self) -> bool {
        self.outline.is_none_or(|outline| matches!(outline.parts[0], Part::Box(_)))
    }

    pub fn is_upright(&self) -> bool {
        self.turn.x == 0.0 || self.turn.y == 0.0
    }

    /// Whether it is just its [`outer_box`](Self::outer_box).
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.outline.is_none() && self.is_upright()
    }

    pub fn is_disc(&self) -> bool {
        self.shape.is_disc()
    }

    fn size(&self) -> DVec2 {
        2.0 * self.shape.half
    }

    /// The box around a box that is turned with it.
    fn turned(turn: DVec2, half: DVec2) -> DVec2 {
        half.x * turn.abs() + half.y * turn.perp().abs()
    }

    /// The middle of the upright box around it, and that box. For a disc, the disc.
    #[inline]
    pub fn boxed(&self) -> (DVec2, RoundedBox) {
        let (centre, half) = match self.outline {
            None if self.turn == DVec2::X => return (DVec2::ZERO, self.shape),
            None => (DVec2::ZERO, self.shape.half),
            Some(Outline { bounds, .. }) => {
                (bounds.centre() * self.size(), bounds.size() * self.shape.half)
            }
        };
        (self.turn.rotate(centre), RoundedBox { half: Self::turned(self.turn, half), radius: 0.0 })
    }

    /// The least outer box about its centre of mass that holds that box.
    #[inline]
    pub fn outer_box(&self) -> RoundedBox {
        let (centre, outer_box) = self.boxed();
        RoundedBox { half: outer_box.half + centre.abs(), ..outer_box }
    }

    pub fn bounds(&self) -> Aabb {
        let (centre, outer_box) = self.boxed();
        Aabb::around(centre, outer_box.reach())
    }

    /// An upper bound on the radius at which a point of the outline moves when it spins. 0 for a
    /// disc.
    pub fn turning_radius(&self) -> f64 {
        Self { turn: DVec2::X, ..*self }.outer_box().half.length()
    }

    /// Its centre of mass, from the middle of its rectangle.
    pub fn centre(&self) -> DVec2 {
        self.outline.map_or(DVec2::ZERO, |outline| self.turn.rotate(outline.centre * self.size()))
    }

    pub fn area(&self) -> f64 {
        self.shape.area() * self.outline.map_or(1.0, |outline| outline.area)
    }

    /// The radius of a disc of the same area.
    pub fn mean_radius(&self) -> f64 {
        self.shape.mean_radius() * self.outline.map_or(1.0, |outline| outline.area.sqrt())
    }

    /// Its moment of inertia for each unit of mass.
    pub fn gyration(&self) -> f64 {
        let spread = self.outline.map_or(DVec2::splat(1.0 / 12.0), |outline| outline.spread);
        spread.dot(self.size() * self.size()) + self.shape.radius * self.shape.radius / 2.0
    }

    pub fn parts(&self) -> std::ops::Range<u32> {
        0..self.outline.map_or(1, |outline| outline.parts.len() as u32)
    }

    #[inline(always)]
    pub fn piece(&self, part: u32) -> Piece {
        let place = |share: DVec2| self.turn.rotate(share * self.size());
        match self.outline.map(|outline| &outline.parts[part as usize]) {
            None if self.is_upright() => Piece::Upright(DVec2::ZERO, self.boxed().1),
            None => Piece::Slanted(
                Convex::of_outer_box(DVec2::ZERO, self.shape)
                    .mapped(|corner| self.turn.rotate(corner)),
            ),
            Some(Part::Box(bounds)) if self.is_upright() => {
                let half = Self::turned(self.turn, bounds.size() * self.shape.half);
                Piece::Upright(place(bounds.centre()), RoundedBox { half, radius: 0.0 })
            }
            Some(part) => Piece::Slanted(part.convex().mapped(place)),
        }
    }

    /// Calls `visit` with each part that may reach into `bounds`, and a few more.
    pub fn parts_near(&self, bounds: Aabb, mut visit: impl FnMut(u32)) {
        let Some(outline) = self.outline else { return visit(0) };
        let back = self.turn * DVec2::new(1.0, -1.0);
        let (centre, half) =
            (back.rotate(bounds.centre()), Self::turned(back, bounds.size() / 2.0));
        outline.search(Aabb::around(centre / self.size(), half / self.size() + 1e-9), visit);
    }

    /// Calls `visit` with each part of its own and of `other` that may meet while the other's
    /// centre stays within `offsets` of its own.
    pub fn pairs_near(&self, other: &Collider, offsets: Aabb, mut visit: impl FnMut([u32; 2])) {
        self.parts_near(other.bounds() + offsets, |own| {
            other.parts_near(self.piece(own).bounds() + -offsets, |part| visit([own, part]));
        });
    }
}

impl Piece {
    #[inline(always)]
    pub fn convex(&self) -> Convex {
        match *self {
            Self::Upright(centre, outer_box) => Convex::of_outer_box(centre, outer_box),
            Self::Slanted(convex) => convex,
        }
    }

    pub fn bounds(&self) -> Aabb {
        match self {
            Self::Upright(centre, outer_box) => Aabb::around(*centre, outer_box.reach()),
            Self::Slanted(convex) => convex.bounds(),
        }
    }

    /// The centre and the rounded box that hold the piece.
    pub fn boxed(&self) -> (DVec2, RoundedBox) {
        match *self {
            Self::Upright(centre, outer_box) => (centre, outer_box),
            Self::Slanted(convex) => {
                (convex.bounds().centre(), RoundedBox::around(convex.bounds()))
            }
        }
    }

    /// The offsets of the other's body from its own at which the two overlap.
    pub fn against(&self, other: &Self) -> Self {
        match (*self, *other) {
            (Self::Upright(own, outer_box), Self::Upright(centre, other)) => {
                Self::Upright(own - centre, outer_box + other)
            }
            _ => Self::Slanted(self.convex().plus(&other.convex().mapped(|corner| -corner))),
        }
    }

    /// See [`RoundedBox::gap`].
    pub fn gap(&self, point: DVec2) -> (f64, DVec2) {
        match self {
            Self::Upright(centre, outer_box) => outer_box.gap(point - centre),
            Self::Slanted(convex) => convex.gap(point),
        }
    }

    /// See [`RoundedBox::entry`].
    pub fn entry(&self, path: Path, horizon: f64) -> Option<f64> {
        match self {
            Self::Upright(centre, outer_box) => outer_box.entry(path.shifted(-centre), horizon),
            Self::Slanted(convex) => convex.entry(path, horizon),
        }
    }
}
