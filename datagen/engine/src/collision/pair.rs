//! Which two things touch, and the narrow phase for a pair of whole bodies.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{EdgePair, Manifold, RelativeMotion};
use crate::math::{Aabb, Renumbering};
use crate::tolerances::DEEPEST_CURVES;
use crate::world::{Bend, Boundary, Collider, Convex, RoundedBox, Wall, World};

/// What a body touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
        code.checked_sub(Self::FIRST_WALL)
            .map_or(Self::Body(code), |side| Self::Wall(Wall(side as u8)))
    }

    pub fn index(self) -> Option<usize> {
        if let Self::Body(index) = self { Some(index as usize) } else { None }
    }
}

/// Two convex parts, or two edges if a body is curved. `body` moves, and if the other does too, `body` has the lower id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct PairKey {
    pub body: u32,
    pub other: Other,
    pub parts: [u32; 2],
}

impl PairKey {
    /// Puts two bodies in order. One of them moves.
    #[inline]
    pub fn of(world: &World, body: usize, other: Other, parts @ [own, others]: [u32; 2]) -> Self {
        let rank = |index: usize| (world.bodies[index].fixed, world.bodies[index].id);
        match other {
            Other::Body(index) if rank(index as usize) < rank(body) => {
                Self { body: index, other: Other::Body(body as u32), parts: [others, own] }
            }
            _ => Self { body: body as u32, other, parts },
        }
    }

    pub fn bodies(self) -> impl Iterator<Item = usize> {
        std::iter::once(self.body as usize).chain(self.other.index())
    }

    /// `None` if one of its bodies is gone.
    pub fn renumbered(self, places: &Renumbering) -> Option<Self> {
        let other = match self.other {
            Other::Body(index) => Other::Body(places.of(index)?),
            wall => wall,
        };
        Some(Self { body: places.of(self.body)?, other, ..self })
    }
}

/// A body's shape at its angle, and its place.
#[derive(Clone, Copy)]
pub(crate) struct Posed<'a> {
    pub collider: Collider<'a>,
    pub position: DVec2,
}

impl Posed<'_> {
    /// The manifold of the parts in `key`. `other` is `None` for a wall.
    pub fn manifold(
        &self,
        other: Option<&Self>,
        key: PairKey,
        boundary: &Boundary,
        outlook: RelativeMotion,
    ) -> Manifold {
        if self.meets_by_edges(other) {
            let pair = self.edge_pair(other, key, boundary);
            return Manifold::of_edges(pair.contact(0.0, self.with_edges(other, key)));
        }
        let own = self.collider.piece(key.parts[0]).convex();
        match (other, key.other) {
            (Some(other), _) => {
                let part = other.collider.piece(key.parts[1]).convex();
                Manifold::between(
                    &own,
                    &part,
                    self.offset_to(other, [&own, &part], boundary),
                    outlook,
                )
            }
            (None, Other::Wall(wall)) => {
                Manifold::against_wall(&own, self.position, boundary, wall)
            }
            (None, Other::Body(_)) => Manifold::default(),
        }
    }

    /// The normal from one of its parts to one of the other's, if they have a point.
    pub fn normal_to(&self, other: &Self, parts: [u32; 2], boundary: &Boundary) -> Option<DVec2> {
        let key = PairKey { body: 0, other: Other::Body(0), parts };
        let outlook = RelativeMotion { shift: DVec2::ZERO, seam: 0.0 };
        self.manifold(Some(other), key, boundary, outlook)
            .points()
            .first()
            .map(|point| point.normal)
    }

    /// Whether it or the other body is curved. `other` is `None` for a wall.
    #[inline]
    pub fn meets_by_edges(&self, other: Option<&Self>) -> bool {
        self.collider.is_curved() || other.is_some_and(|other| other.collider.is_curved())
    }

    /// The edges in `key`. Where the room wraps, they are the nearest images.
    pub fn edge_pair(&self, other: Option<&Self>, key: PairKey, boundary: &Boundary) -> EdgePair {
        let Some(other) = other else {
            let wall = if let Other::Wall(wall) = key.other { wall } else { Wall(0) };
            return EdgePair::at_wall(&self.collider, key.parts[0], self.position, boundary, wall);
        };
        let colliders = [&self.collider, &other.collider];
        let [own, others] = colliders.map(|collider| collider.tolerance(boundary.pixel));
        let mut pair =
            EdgePair::of(colliders, key.parts, other.position - self.position, own.min(others));
        if boundary.wraps() {
            let [own, others] = pair.edges.map(|edge| edge.bounds().centre());
            pair.offset = boundary.nearest_to(own - others, pair.offset);
        }
        pair
    }

    /// Each collider with the number of its edge in `key`. `None` at a wall.
    pub fn with_edges<'a>(
        &'a self,
        other: Option<&'a Self>,
        key: PairKey,
    ) -> Option<[(&'a Collider<'a>, u32); 2]> {
        other.map(|other| [(&self.collider, key.parts[0]), (&other.collider, key.parts[1])])
    }

    /// To the other's centre. Where the room wraps, it is to the image in which their two `parts` are nearest.
    #[inline]
    pub fn offset_to(&self, other: &Self, parts: [&Convex; 2], boundary: &Boundary) -> DVec2 {
        let offset = other.position - self.position;
        match boundary.wraps() {
            true => {
                boundary.nearest_to(parts[0].bounds().centre() - parts[1].bounds().centre(), offset)
            }
            false => offset,
        }
    }

    /// Calls `visit` with each wall and part that may come within `margin` of each other.
    pub fn for_each_wall(
        &self,
        boundary: &Boundary,
        margin: Aabb,
        mut visit: impl FnMut(Wall, u32),
    ) {
        let is_near = |bounds: Aabb| {
            boundary.bounces() && boundary.is_near_wall(bounds.shifted(self.position) + margin)
        };
        if !is_near(self.collider.bounds()) {
            return;
        }
        let mut visit_part = |part: u32, bounds: Aabb| {
            let swept = bounds.shifted(self.position) + margin;
            let reaches =
                |wall: Wall| boundary.gap(wall, RoundedBox::around(swept), swept.centre()).0 <= 0.0;
            for &wall in boundary.walls().iter().filter(|_| is_near(bounds)) {
                if boundary.radius.is_some() || reaches(wall) {
                    visit(wall, part);
                }
            }
        };
        if self.collider.is_curved() {
            let convex = self.collider.curved_edges().filter(|(_, edge)| edge.bend == Bend::Convex);
            convex.for_each(|(number, edge)| visit_part(number, edge.bounds()));
        } else {
            self.collider
                .parts()
                .for_each(|part| visit_part(part, self.collider.piece(part).bounds()));
        }
    }
}

/// Calls `visit` with each pair of parts that may meet while the offset of the second body from the
/// first stays within `margin` of what it is.
pub(crate) fn for_each_part(
    [a, b]: [&Posed; 2],
    boundary: &Boundary,
    margin: Aabb,
    mut visit: impl FnMut([u32; 2]),
) {
    if a.collider.is_convex() && b.collider.is_convex() {
        return visit([0; 2]);
    }
    // Edges that overlap deeply are not near each other.
    let has_parts = !(a.collider.is_curved() && b.collider.is_curved());
    let size = a.collider.longer_side().min(b.collider.longer_side());
    let margin = if has_parts { margin } else { margin.grown(DVec2::splat(DEEPEST_CURVES * size)) };
    let offsets = margin.shifted(b.position - a.position);
    let mut found = Vec::new();
    boundary.for_each_image(offsets, a.collider.bounds() + -b.collider.bounds(), |shift| {
        a.collider.pairs_near(&b.collider, offsets.shifted(shift), |parts| found.push(parts));
    });
    found.sort_unstable();
    found.dedup();
    found.into_iter().for_each(visit);
}
