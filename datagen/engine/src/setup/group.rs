//! One row of a scene with its bodies, while they are being placed.

use flipbook_formats::curves;
use flipbook_formats::scene::{BodyRow, Collide, Column, Layout, Scene, Span};
use glam::DVec2;

use crate::math::{Aabb, Purpose, Rng, heading};
use crate::world::{BodyDef, Boundary, Collider, Outlines, RoundedBox};

pub(super) struct Group<'a> {
    pub scene: &'a Scene,
    pub outlines: &'a Outlines,
    pub row: &'a BodyRow,
    /// Keys its random numbers.
    pub key: u64,
    /// The body that it orbits.
    pub host: Option<BodyDef>,
    /// The body that it is set down on.
    pub support: Option<BodyDef>,
    pub members: Vec<BodyDef>,
}

/// The way from a body's `x`, `y` to its centre of mass, when it has this collider and angle.
pub(crate) fn offset_from_place(row: &BodyRow, collider: Collider, angle: f64) -> DVec2 {
    if collider.is_plain() {
        return DVec2::ZERO;
    }
    let to_middle = drawn_bounds(row).map(|bounds| heading(angle).rotate(bounds.centre()));
    to_middle.map_or(collider.centre(), |to_middle| collider.centre() + to_middle)
}

/// The box around a row's polygon or path, from its `x`, `y`.
pub(super) fn drawn_bounds(row: &BodyRow) -> Option<Aabb> {
    if let Some(path) = row.path() {
        let bounds = curves::bounds(path, row.span(Column::Thickness).map(|span| span.low));
        return Some(Aabb {
            min: DVec2::new(bounds.x0, bounds.y0),
            max: DVec2::new(bounds.x1, bounds.y1),
        });
    }
    row.has(Column::Points).then(|| Aabb::of(row.points().iter().map(|&point| point.into())))
}

impl<'a> Group<'a> {
    pub fn collider(&self, member: &BodyDef) -> Collider<'a> {
        self.outlines.collider(&member.body, member.rotation.angle)
    }

    pub fn outer_boxes(&self) -> impl Iterator<Item = RoundedBox> {
        self.members.iter().map(|member| self.collider(member).outer_box())
    }

    /// See [`offset_from_place`].
    pub fn offset(&self, member: &BodyDef) -> DVec2 {
        offset_from_place(self.row, self.collider(member), member.rotation.angle)
    }

    pub fn rng(&self, purpose: Purpose, member: u32) -> Rng {
        Rng::new(self.scene.room.seed, purpose, self.key, member)
    }

    pub fn boundary(&self) -> Boundary {
        Boundary::new(&self.scene.room.stage)
    }

    pub fn collide(&self) -> Collide {
        if self.row.has(Column::Fluid) {
            return Collide::Pass;
        }
        self.row.collide().unwrap_or(self.scene.room.collide)
    }

    /// Whether each of its bodies has an `x` or a `y` of its own, so that no layout applies.
    pub fn is_indexed(&self) -> bool {
        self.row.is_indexed(Column::X) || self.row.is_indexed(Column::Y)
    }

    /// Whether it has a host and no `x` or `y`, so that it goes around the host.
    pub fn surrounds_host(&self) -> bool {
        self.row.host().is_some() && !self.row.has(Column::X) && !self.row.has(Column::Y)
    }

    /// Whether its places depend on no other body.
    pub fn is_set(&self) -> bool {
        !self.is_scattered() && !self.surrounds_host()
    }

    /// Whether its places are random. One body with a number for `x` or `y` has a set place, and so
    /// have many at one point that pass through each other, enter one after another, or are rings of different sizes.
    pub fn is_scattered(&self) -> bool {
        if self.row.support().is_some() {
            return false;
        } else if self.is_indexed() {
            let is_range =
                |column| self.row.span_of(column, 0).is_some_and(|span| !span.is_single());
            return is_range(Column::X) || is_range(Column::Y);
        }
        let spans = [Column::X, Column::Y].map(|column| self.row.span(column));
        let has_extent =
            spans.iter().flatten().any(|span| !span.is_single()) || self.row.has(Column::Spread);
        let given = spans.iter().flatten().count();
        let is_nested = self.row.has(Column::Thickness) && self.row.is_indexed(Column::Radius);
        let is_point = match self.members.len() {
            1 => given > 0,
            _ => given == 2 && (self.collide() == Collide::Pass || self.row.is_late() || is_nested),
        };
        match self.row.layout() {
            Layout::Random => has_extent || !is_point,
            Layout::Ring => !self.fits_on_ring(),
            layout => !layout.is_lattice(),
        }
    }

    /// Whether it is set down at random places along its support.
    pub fn is_spread_over_support(&self) -> bool {
        let has_range = self.row.span_of(Column::X, 0).is_some_and(|span| !span.is_single());
        self.row.support().is_some() && has_range && !self.row.layout().is_lattice()
    }

    fn fits_on_ring(&self) -> bool {
        let half_angle = std::f64::consts::PI / self.members.len().max(2) as f64;
        self.collide() == Collide::Pass
            || 2.0 * self.spread() * libm::sin(half_angle) >= self.widest()
    }

    /// The point that `x` and `y` give. Without them, the host, the support or the middle of the room.
    pub fn centre(&self) -> DVec2 {
        self.point([Column::X, Column::Y].map(|column| self.row.span(column)))
    }

    /// The `x` and `y` of one body of a row that [is indexed](Self::is_indexed).
    pub fn spans_of(&self, member: usize) -> [Option<Span>; 2] {
        [Column::X, Column::Y].map(|column| self.row.span_of(column, member as u32))
    }

    /// A point within `spans`, which has the usual value on an axis with none.
    pub fn point(&self, spans: [Option<Span>; 2]) -> DVec2 {
        let on_support = self
            .support
            .map(|support| support.position + self.collider(&support).bounds().centre());
        let middle = self.host.map(|host| host.position).or(on_support);
        let middle = middle.unwrap_or_else(|| self.boundary().bounds.centre());
        let draw = |axis: usize| match spans[axis] {
            Some(span) if span.is_single() => span.low,
            Some(span) => span.at(self.rng(Purpose::Place, 1 + axis as u32).share()),
            None => middle[axis],
        };
        DVec2::new(draw(0), draw(1))
    }

    /// The radius of a round layout: `spread`, or most of the room.
    pub fn spread(&self) -> f64 {
        self.row
            .span(Column::Spread)
            .map_or(0.45 * self.boundary().bounds.size().min_element(), |spread| spread.low)
    }

    /// The width and height that hold any of its bodies.
    pub fn largest(&self) -> DVec2 {
        self.outer_boxes().fold(DVec2::ZERO, |size, outer_box| size.max(2.0 * outer_box.reach()))
    }

    /// The most that any of its bodies measures in any direction.
    pub fn widest(&self) -> f64 {
        self.outer_boxes()
            .map(|outer_box| 2.0 * (outer_box.half.length() + outer_box.radius))
            .fold(0.0, f64::max)
    }
}
