//! The edge of the room: where it is, when a body meets it, and what lies across it.

use flipbook_formats::{Stage, Walls};
use glam::DVec2;

use super::{Bounds, Hull, Path};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Arena {
    pub bounds: Bounds,
    pub walls: Walls,
}

/// One of the four sides of the room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wall(pub u8);

impl Wall {
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    fn inward(self) -> DVec2 {
        [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y][usize::from(self.0)]
    }
}

impl Arena {
    pub fn new(stage: &Stage) -> Self {
        let corners = [[0.0; 2], [stage.width, stage.height].map(f64::from)];
        let [a, b] = corners.map(|corner| DVec2::from(stage.to_scene(corner)));
        Self { bounds: Bounds { min: a.min(b), max: a.max(b) }, walls: stage.walls }
    }

    /// The value of `inward · centre` at which a hull that reaches `reach` touches the wall.
    fn level(&self, wall: Wall, reach: DVec2) -> f64 {
        let inward = wall.inward();
        inward.dot(self.bounds.min).min(inward.dot(self.bounds.max)) + inward.abs().dot(reach)
    }

    /// The distance of a body from a wall, negative past it, and the normal towards the wall.
    pub fn gap(&self, wall: Wall, hull: Hull, position: DVec2) -> (f64, DVec2) {
        (wall.inward().dot(position) - self.level(wall, hull.reach()), -wall.inward())
    }

    /// The time within `horizon` at which a body hits a wall, or has wholly passed one that removes.
    pub fn entry(&self, wall: Wall, hull: Hull, path: Path, horizon: f64) -> Option<f64> {
        let reach = if self.walls == Walls::Remove { -hull.reach() } else { hull.reach() };
        path.enters_half_plane(wall.inward(), self.level(wall, reach), horizon)
    }

    /// The walls that may act on a body that stays within `swept`.
    pub fn walls_near(&self, swept: Bounds) -> &'static [Wall] {
        let acts = matches!(self.walls, Walls::Bounce | Walls::Remove);
        if acts && !self.bounds.contains(swept) { &Wall::ALL } else { &[] }
    }

    pub fn wraps(&self) -> bool {
        self.walls == Walls::Wrap
    }

    /// The position inside the room that is the same as `position`.
    pub fn wrapped(&self, position: DVec2) -> DVec2 {
        let Bounds { min, max } = self.bounds;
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

    /// Calls `visit` with each shift under which `bounds` may meet something within `others`: only
    /// zero, unless the room wraps.
    #[inline]
    pub fn for_each_image(&self, bounds: Bounds, others: Bounds, mut visit: impl FnMut(DVec2)) {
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
