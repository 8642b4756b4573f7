//! Which two things touch, and the narrow phase for a pair of whole bodies.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Manifold, RelativeMotion};
use crate::math::{Aabb, Renumbering};
use crate::world::{Boundary, Collider, Convex, RoundedBox, Wall, World};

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

/// Two convex parts. `body` moves, and if the other does too, `body` has the lower id.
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
        for part in self.collider.parts() {
            let bounds = self.collider.piece(part).bounds();
            let swept = bounds.shifted(self.position) + margin;
            let reaches =
                |wall: Wall| boundary.gap(wall, RoundedBox::around(swept), swept.centre()).0 <= 0.0;
            for &wall in boundary.walls().iter().filter(|_| is_near(bounds)) {
                if boundary.radius.is_some() || reaches(wall) {
                    visit(wall, part);
                }
            }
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
    if a.collider.parts().len() + b.collider.parts().len() == 2 {
        return visit([0; 2]);
    }
    let offsets = margin.shifted(b.position - a.position);
    let mut found = Vec::new();
    boundary.for_each_image(offsets, a.collider.bounds() + -b.collider.bounds(), |shift| {
        a.collider.pairs_near(&b.collider, offsets.shifted(shift), |parts| found.push(parts));
    });
    found.sort_unstable();
    found.dedup();
    found.into_iter().for_each(visit);
}
