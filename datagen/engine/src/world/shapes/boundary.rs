//! The edge of the room: where it is, when a body meets it, and what lies across it.

use flipbook_formats::{RoomShape, Stage, Walls};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::rounded_box::CORNERS;
use super::{Bend, Collider, Edge, RoundedBox};
use crate::math::{Aabb, Path};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Boundary {
    pub bounds: Aabb,
    pub walls: Walls,
    /// The radius of a round room.
    pub radius: Option<f64>,
    /// The length of a pixel.
    pub pixel: f64,
}

/// One of the four sides of the room. A round room has a wall for each corner of a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Wall(pub u8);

impl Wall {
    const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    fn inward(self) -> DVec2 {
        static INWARD: [DVec2; 4] = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y];
        INWARD[usize::from(self.0)]
    }

    fn corner(self, outer_box: RoundedBox) -> DVec2 {
        CORNERS[usize::from(self.0)] * outer_box.half
    }
}

impl Boundary {
    pub fn new(stage: &Stage) -> Self {
        let corners = [[0.0; 2], [stage.width, stage.height].map(f64::from)];
        let [a, b] = corners.map(|corner| DVec2::from(stage.to_scene(corner)));
        let bounds = Aabb { min: a.min(b), max: a.max(b) };
        let radius =
            (stage.room_shape == RoomShape::Circle).then(|| bounds.size().min_element() / 2.0);
        Self { bounds, walls: stage.walls, radius, pixel: stage.scale }
    }

    /// The value of `inward · centre` at which an outer box that reaches `reach` touches the wall.
    fn level(&self, wall: Wall, reach: DVec2) -> f64 {
        let inward = wall.inward();
        inward.dot(self.bounds.min).min(inward.dot(self.bounds.max)) + inward.abs().dot(reach)
    }

    pub fn bounces(&self) -> bool {
        self.walls == Walls::Bounce
    }

    /// The walls that a point has.
    pub fn walls(&self) -> &'static [Wall] {
        self.walls_of(RoundedBox::default())
    }

    /// The walls that a body of this shape has.
    pub fn walls_of(&self, outer_box: RoundedBox) -> &'static [Wall] {
        if self.radius.is_some() && outer_box.is_disc() { &Wall::ALL[..1] } else { &Wall::ALL }
    }

    /// The distance of a body from a wall, negative past it, and the normal towards the wall.
    #[inline]
    pub fn gap(&self, wall: Wall, outer_box: RoundedBox, position: DVec2) -> (f64, DVec2) {
        let Some(radius) = self.radius else {
            return (
                wall.inward().dot(position) - self.level(wall, outer_box.reach()),
                -wall.inward(),
            );
        };
        let corner = position + wall.corner(outer_box) - self.bounds.centre();
        (radius - outer_box.radius - corner.length(), corner.normalize_or(DVec2::X))
    }

    /// How sharply a body's way along the wall bends: negative, as it is a hollow.
    pub fn curvature(&self, outer_box: RoundedBox) -> f64 {
        self.radius.map_or(0.0, |radius| -1.0 / (radius - outer_box.radius).max(1e-3 * radius))
    }

    /// A wall as curved bodies meet it, from the origin of the room.
    pub fn edge(&self, wall: Wall) -> Edge {
        match self.radius {
            Some(radius) => {
                Edge::circle(Bend::Concave, self.bounds.centre(), radius, f64::INFINITY)
            }
            None => {
                let point = wall.inward() * self.level(wall, DVec2::ZERO);
                Edge::circle(Bend::Flat(wall.inward()), point, 0.0, f64::INFINITY)
            }
        }
    }

    /// Whether a body is wholly inside the room, or at most `slack` past a wall.
    pub fn holds(&self, collider: Collider, position: DVec2, slack: f64) -> bool {
        let holds = |(centre, outer_box): (DVec2, RoundedBox)| {
            self.walls_of(outer_box)
                .iter()
                .all(|&wall| self.gap(wall, outer_box, position + centre).0 >= -slack)
        };
        let holds_corners = |part: u32| {
            collider
                .piece(part)
                .convex()
                .corners()
                .iter()
                .all(|&corner| holds((corner, RoundedBox::default())))
        };
        let holds_edge = |(_, edge): (u32, Edge)| match self.radius {
            Some(radius) => edge.farthest_from(self.bounds.centre() - position) <= radius + slack,
            None => holds((edge.bounds().centre(), RoundedBox::around(edge.bounds()))),
        };
        let is_clear =
            self.radius.is_none() && self.bounds.contains(collider.bounds().shifted(position));
        is_clear
            || holds(collider.boxed())
            || match collider.is_curved() {
                true => collider.curved_edges().all(holds_edge),
                false => !collider.is_plain() && collider.parts().all(holds_corners),
            }
    }

    /// A position near `position` at which a body is inside walls that bounce.
    pub fn confined(&self, collider: Collider, mut position: DVec2) -> DVec2 {
        let (centre, outer_box) = collider.boxed();
        if self.walls == Walls::Bounce && !self.holds(collider, position, 0.0) {
            for &wall in self.walls_of(outer_box) {
                let (gap, normal) = self.gap(wall, outer_box, position + centre);
                position += normal * gap.min(0.0);
            }
        }
        position
    }

    /// Whether a body is wholly past walls that remove, and moving off.
    pub fn has_lost(&self, outer_box: RoundedBox, path: Path) -> bool {
        let trigger = self.trigger(outer_box);
        self.walls == Walls::Remove
            && self.walls_of(trigger).iter().any(|&wall| {
                let (gap, normal) = self.gap(wall, trigger, path.position);
                gap <= 0.0 && path.velocity.dot(normal) > 0.0
            })
    }

    /// The shape whose touch makes the walls act on a body: its own if they bounce, its centre if
    /// they wrap, and one turned inside out if they remove it only when it has wholly passed.
    pub fn trigger(&self, outer_box: RoundedBox) -> RoundedBox {
        match (self.walls, self.radius) {
            (Walls::Remove, None) => {
                RoundedBox { half: -outer_box.half, radius: -outer_box.radius }
            }
            (Walls::Remove, Some(_)) => RoundedBox {
                half: DVec2::ZERO,
                radius: -outer_box.radius - outer_box.half.length(),
            },
            (Walls::Wrap, _) => RoundedBox::default(),
            (Walls::Bounce | Walls::Open, _) => outer_box,
        }
    }

    /// The time within `horizon` at which `outer_box` reaches a wall.
    pub fn entry(
        &self,
        wall: Wall,
        outer_box: RoundedBox,
        path: Path,
        horizon: f64,
    ) -> Option<f64> {
        match self.radius {
            None => {
                path.enters_half_plane(wall.inward(), self.level(wall, outer_box.reach()), horizon)
            }
            Some(radius) => {
                let corner = path.shifted(wall.corner(outer_box) - self.bounds.centre());
                corner.leaves_disc((radius - outer_box.radius).max(0.0), horizon)
            }
        }
    }

    /// Whether a wall may bounce or remove a body that stays within `swept`.
    #[inline]
    pub fn is_near_wall(&self, swept: Aabb) -> bool {
        let is_clear = match self.radius {
            None => self.bounds.contains(swept),
            Some(radius) => {
                let farthest = (swept.centre() - self.bounds.centre()).abs() + swept.size() / 2.0;
                farthest.length_squared() < radius * radius
            }
        };
        !is_clear && matches!(self.walls, Walls::Bounce | Walls::Remove)
    }

    pub fn wraps(&self) -> bool {
        self.walls == Walls::Wrap
    }

    /// The position inside the room that is the same as `position`.
    pub fn wrapped(&self, position: DVec2) -> DVec2 {
        let Aabb { min, max } = self.bounds;
        if !self.wraps() || (min.cmple(position) & position.cmplt(max)).all() {
            return position;
        }
        let inside =
            position - self.bounds.size() * ((position - min) / self.bounds.size()).floor();
        DVec2::select(min.cmple(inside) & inside.cmplt(max), inside, min)
    }

    /// The shortest of the offsets that are the same as `offset`.
    #[inline]
    pub fn nearest(&self, offset: DVec2) -> DVec2 {
        if !self.wraps() {
            return offset;
        }
        offset - self.bounds.size() * (offset / self.bounds.size()).round()
    }

    /// The one of them that is nearest to `centre`.
    pub fn nearest_to(&self, centre: DVec2, offset: DVec2) -> DVec2 {
        if self.wraps() { centre + self.nearest(offset - centre) } else { offset }
    }

    /// Calls `visit` with each shift under which `bounds` may meet something within `others`: only
    /// zero, unless the room wraps.
    #[inline]
    pub fn for_each_image(&self, bounds: Aabb, others: Aabb, mut visit: impl FnMut(DVec2)) {
        if !self.wraps() {
            return visit(DVec2::ZERO);
        }
        for y in [0.0, -1.0, 1.0] {
            for x in [0.0, -1.0, 1.0] {
                let shift = DVec2::new(x, y) * self.bounds.size();
                if bounds.shifted(shift).overlaps(others) {
                    visit(shift);
                }
            }
        }
    }
}
