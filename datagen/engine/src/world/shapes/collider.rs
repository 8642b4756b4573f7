//! The true shape of a body, at its size and angle, about its centre of mass: convex pieces, or
//! the [edges](super::curved) of a ring or a path.

use glam::DVec2;

use super::outline::{Outline, Part};
use super::path::PathOutline;
use super::ring::Ring;
use super::{Convex, RoundedBox};
use crate::math::{Aabb, Path, heading};

#[derive(Clone, Copy)]
pub(crate) struct Collider<'a> {
    /// The disc, or the rectangle before it is turned.
    pub(super) shape: RoundedBox,
    pub(super) form: Form<'a>,
    /// Where its x axis points.
    pub(super) turn: DVec2,
}

/// What a body has of its disc or rectangle.
#[derive(Clone, Copy)]
pub(super) enum Form<'a> {
    Whole,
    Parts(&'a Outline),
    Path(&'a PathOutline),
    Ring(Ring),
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
        Self { shape, form: Form::Whole, turn: DVec2::X }
    }
}

impl<'a> Collider<'a> {
    /// A disc ignores `form` and `angle`.
    #[inline]
    pub(super) fn new(shape: RoundedBox, form: Form<'a>, angle: f64) -> Self {
        match shape.is_disc() {
            true => shape.into(),
            false => {
                Self { shape, form, turn: if angle == 0.0 { DVec2::X } else { heading(angle) } }
            }
        }
    }

    /// The collider at another angle, in degrees.
    pub fn at_angle(&self, angle: f64) -> Self {
        Self::new(self.shape, self.form, angle)
    }

    #[inline(always)]
    fn outline(&self) -> Option<&'a Outline> {
        if let Form::Parts(outline) = self.form { Some(outline) } else { None }
    }

    /// The collider with its x axis along a unit vector.
    #[inline]
    pub fn with_rotor(&self, turn: DVec2) -> Self {
        Self { turn, ..*self }
    }

    pub fn rotor(&self) -> DVec2 {
        self.turn
    }

    /// The length against which its overlaps are judged.
    pub fn tolerance(&self, pixel: f64) -> f64 {
        self.shape.tolerance(pixel)
    }

    /// The longer side of its rectangle, or its diameter.
    pub fn longer_side(&self) -> f64 {
        self.shape.size()
    }

    /// Whether it has no polygon or curve among its parts.
    pub fn is_of_boxes(&self) -> bool {
        !self.is_curved()
            && self.outline().is_none_or(|outline| matches!(outline.parts[0], Part::Box(_)))
    }

    pub fn is_upright(&self) -> bool {
        self.turn.x == 0.0 || self.turn.y == 0.0
    }

    /// Whether it is just its [`outer_box`](Self::outer_box).
    #[inline]
    pub fn is_plain(&self) -> bool {
        matches!(self.form, Form::Whole) && self.is_upright()
    }

    pub fn is_disc(&self) -> bool {
        self.shape.is_disc()
    }

    pub(super) fn size(&self) -> DVec2 {
        2.0 * self.shape.half
    }

    /// The box around a box that is turned with it.
    fn turned(turn: DVec2, half: DVec2) -> DVec2 {
        half.x * turn.abs() + half.y * turn.perp().abs()
    }

    /// The middle of the upright box around it, and that box. For a disc, the disc.
    #[inline]
    pub fn boxed(&self) -> (DVec2, RoundedBox) {
        let (centre, half) = match self.form {
            Form::Whole if self.turn == DVec2::X => return (DVec2::ZERO, self.shape),
            Form::Whole => (DVec2::ZERO, self.shape.half),
            Form::Parts(Outline { bounds, .. }) => {
                (bounds.centre() * self.size(), bounds.size() * self.shape.half)
            }
            Form::Path(PathOutline { bounds, .. }) => {
                (bounds.centre() * self.size().x, bounds.size() * self.shape.half.x)
            }
            Form::Ring(ring) => {
                let bounds = ring.bounds(self.shape.half.x, self.turn);
                return (bounds.centre(), RoundedBox::around(bounds));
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
        match self.form {
            Form::Path(path) => path.reach * self.size().x,
            Form::Ring(ring) => ring.reach(self.shape.half.x),
            _ => Self { turn: DVec2::X, ..*self }.outer_box().half.length(),
        }
    }

    /// Its centre of mass, from the middle of its rectangle or the centre of its ring.
    pub fn centre(&self) -> DVec2 {
        match self.form {
            Form::Whole => DVec2::ZERO,
            Form::Parts(Outline { centre, .. }) | Form::Path(PathOutline { centre, .. }) => {
                self.turn.rotate(centre * self.size())
            }
            Form::Ring(ring) => self.turn.rotate(ring.centre()),
        }
    }

    pub fn area(&self) -> f64 {
        match self.form {
            Form::Whole => self.shape.area(),
            Form::Parts(outline) => self.shape.area() * outline.area,
            Form::Path(path) => path.area * self.size().x * self.size().x,
            Form::Ring(ring) => ring.area(self.shape.half.x),
        }
    }

    /// The radius of a disc of the same area.
    pub fn mean_radius(&self) -> f64 {
        match self.form {
            Form::Whole => self.shape.mean_radius(),
            Form::Parts(outline) => self.shape.mean_radius() * outline.area.sqrt(),
            Form::Path(_) | Form::Ring(_) => (self.area() / std::f64::consts::PI).sqrt(),
        }
    }

    /// The radius of a disc or a ring, and otherwise that of a disc of the same area.
    pub fn rim_radius(&self) -> f64 {
        if let Form::Ring(_) = self.form { self.shape.half.x } else { self.mean_radius() }
    }

    /// Its moment of inertia for each unit of mass.
    pub fn gyration(&self) -> f64 {
        let spread = match self.form {
            Form::Whole => DVec2::splat(1.0 / 12.0),
            Form::Parts(outline) => outline.spread,
            Form::Path(path) => return path.gyration * self.size().x * self.size().x,
            Form::Ring(ring) => return ring.gyration(self.shape.half.x),
        };
        spread.dot(self.size() * self.size()) + self.shape.radius * self.shape.radius / 2.0
    }

    /// Whether it is one convex part.
    pub fn is_convex(&self) -> bool {
        self.parts().len() == 1 && !self.is_curved()
    }

    /// The numbers of its convex parts. A curved body has edges instead.
    pub fn parts(&self) -> std::ops::Range<u32> {
        0..self.outline().map_or(1, |outline| outline.parts.len() as u32)
    }

    #[inline(always)]
    pub fn piece(&self, part: u32) -> Piece {
        debug_assert!(!self.is_curved());
        let place = |share: DVec2| self.turn.rotate(share * self.size());
        match self.outline().map(|outline| &outline.parts[part as usize]) {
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
        let Some(outline) = self.outline() else { return visit(0) };
        let back = self.turn * DVec2::new(1.0, -1.0);
        let (centre, half) =
            (back.rotate(bounds.centre()), Self::turned(back, bounds.size() / 2.0));
        outline.search(Aabb::around(centre / self.size(), half / self.size() + 1e-9), visit);
    }

    /// Calls `visit` with each part of its own and of `other` that may meet while the other's
    /// centre stays within `offsets` of its own. If either is curved, those are edges.
    pub fn pairs_near(&self, other: &Collider, offsets: Aabb, mut visit: impl FnMut([u32; 2])) {
        if self.is_curved() {
            return self.edge_pairs_near(other, offsets, &mut visit);
        } else if other.is_curved() {
            return other.edge_pairs_near(self, -offsets, &mut |[part, own]| visit([own, part]));
        }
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
