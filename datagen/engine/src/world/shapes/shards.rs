//! The outlines of the bodies that were cut out of others, and of those that can be cut.

use std::sync::Arc;

use flipbook_formats::animation::{Body, Shape, Shard};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Collider;
use super::collider::Form;
use super::outline::Outline;
use crate::math::polygon::{self, Polygon};
use crate::math::{Aabb, heading};
use crate::world::World;

/// The outlines of the shards that are in the room.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) struct Shards {
    /// In order of id. It is shared with the frames that have been taken, until it changes.
    list: Arc<Vec<Shard>>,
    /// For each id from the first shard's to the last one's.
    outlines: Arc<Vec<Option<Arc<Outline>>>>,
    /// The sign of y on screen.
    down: f64,
}

type Stored = (Arc<Vec<Shard>>, f64);

impl From<Shards> for Stored {
    fn from(shards: Shards) -> Self {
        (shards.list, shards.down)
    }
}

impl From<Stored> for Shards {
    fn from((list, down): Stored) -> Self {
        let mut shards = Self::default();
        for own in list.iter().filter_map(|shard| ShardOutline::new(shard.clone(), down)) {
            shards.add(own.shard.id, own);
        }
        shards
    }
}

impl Shards {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    #[inline]
    pub(super) fn outline(&self, id: u32) -> Option<&Outline> {
        self.outlines.get(id.checked_sub(self.list.first()?.id)? as usize)?.as_deref()
    }

    fn get(&self, id: u32) -> Option<&Shard> {
        Some(&self.list[self.list.binary_search_by_key(&id, |shard| shard.id).ok()?])
    }

    /// Gives its outline to the body with this id, which is higher than that of any other shard.
    pub fn add(&mut self, id: u32, ShardOutline { shard, outline, down }: ShardOutline) {
        Arc::make_mut(&mut self.list).push(Shard { id, ..shard });
        let outlines = Arc::make_mut(&mut self.outlines);
        outlines.resize((id - self.list[0].id) as usize, None);
        outlines.push(Some(outline));
        self.down = down;
    }

    /// Forgets the shards among these ids.
    pub fn remove(&mut self, ids: impl Iterator<Item = u32>) {
        let Some(first) = self.list.first().map(|shard| shard.id) else { return };
        let ids: Vec<u32> = ids.filter(|&id| self.outline(id).is_some()).collect();
        if ids.is_empty() {
            return;
        }
        let (list, outlines) = (Arc::make_mut(&mut self.list), Arc::make_mut(&mut self.outlines));
        ids.into_iter().for_each(|id| outlines[(id - first) as usize] = None);
        list.retain(|shard| outlines[(shard.id - first) as usize].is_some());
        outlines.drain(..list.first().map_or(outlines.len(), |shard| (shard.id - first) as usize));
    }
}

/// The outline of a shard that has no body yet, as a film has it and as it collides.
pub(crate) struct ShardOutline {
    shard: Shard,
    outline: Arc<Outline>,
    down: f64,
}

impl ShardOutline {
    /// `None` if its corners make no polygon.
    fn new(shard: Shard, down: f64) -> Option<Self> {
        let outline = Outline::of_polygon(&shard.points, shard.centre, down)?;
        Some(Self { shard, outline, down })
    }

    /// Its collider in a body of this shape, at the angle 0.
    pub fn collider(&self, shape: Shape) -> Collider<'_> {
        Collider::new(shape.into(), Form::Parts(&self.outline), 0.0)
    }
}

impl World {
    /// The outlines of its shards, in order of id.
    pub fn shards(&self) -> Arc<Vec<Shard>> {
        self.outlines.shards.list.clone()
    }

    /// Whether a body breaks into shards. A ring does not, nor a disc or a rectangle with no picture.
    pub fn has_silhouette(&self, index: usize) -> bool {
        match self.upright(index).form {
            Form::Whole => self.outlines.picture_size(&self.bodies[index]).is_some(),
            Form::Parts(_) | Form::Path(_) => true,
            Form::Ring(_) => false,
        }
    }

    /// Polygons that cover such a body, from its centre of mass and at the angle 0. They may touch and overlap.
    pub fn silhouette(&self, index: usize) -> Vec<Polygon> {
        /// The corners of a disc.
        const CORNERS: u32 = 256;
        let collider = self.upright(index);
        let scaled = |corners: &[DVec2], by: DVec2| corners.iter().map(|at| at * by).collect();
        match collider.form {
            Form::Parts(outline) => {
                outline.polygons().iter().map(|own| scaled(own, collider.size())).collect()
            }
            Form::Path(path) => {
                let width = DVec2::splat(collider.size().x);
                path.polygons.iter().map(|own| scaled(own, width)).collect()
            }
            _ if collider.is_disc() => {
                let corner = |step| heading(360.0 * f64::from(step) / f64::from(CORNERS));
                vec![(0..CORNERS).map(|step| corner(step) * collider.shape.radius).collect()]
            }
            _ => vec![collider.bounds().corners().into()],
        }
    }

    /// The longer side of one pixel of a body's picture, if it has one.
    pub fn texel(&self, index: usize) -> Option<f64> {
        let body = &self.bodies[index];
        let [left, top, right, bottom] = self.window(body);
        let pixels = self.outlines.picture_size(body)? * DVec2::new(right - left, bottom - top);
        Some((DVec2::from(body.shape.size()) / pixels).max_element())
    }

    /// See [`Shard::window`].
    fn window(&self, body: &Body) -> [f64; 4] {
        self.outlines.shards.get(body.id).map_or([0.0, 0.0, 1.0, 1.0], |shard| shard.window)
    }

    /// The part of a body within these corners of its [`silhouette`](Self::silhouette): its centre of mass, its
    /// rectangle and its outline.
    pub fn cut_out(&self, index: usize, corners: &[DVec2]) -> Option<(DVec2, Shape, ShardOutline)> {
        let (parent, down) = (&self.bodies[index], self.room.stage.down());
        let (bounds, axes) = (Aabb::of(corners.iter().copied()), DVec2::new(1.0, down));
        let share = |corner: &DVec2| {
            ((corner - bounds.centre()) / bounds.size() * axes).map(|own| own.clamp(-0.5, 0.5))
        };
        let points: Polygon = corners.iter().map(share).collect();
        let moments = polygon::moments(&points);
        let centre = moments.truncate() / moments.z;

        let ([left, top, right, bottom], to_middle) =
            (self.window(parent), self.upright(index).centre());
        let in_picture = |place: DVec2| {
            let share = (place + to_middle) / DVec2::from(parent.shape.size()) * axes + 0.5;
            (DVec2::new(left, top) + DVec2::new(right - left, bottom - top) * share)
                .clamp(DVec2::ZERO, DVec2::ONE)
        };
        let Aabb { min, max } = Aabb::of([bounds.min, bounds.max].into_iter().map(in_picture));
        let shard = Shard {
            id: 0,
            points: points.iter().map(DVec2::to_array).collect(),
            centre: centre.into(),
            window: [min.x, min.y, max.x, max.y],
        };
        let DVec2 { x: width, y: height } = bounds.size();
        let outline = ShardOutline::new(Some(shard).filter(Shard::is_sound)?, down)?;
        let offset = bounds.centre() + centre * axes * bounds.size();
        Some((offset, Shape::Rectangle { width, height }, outline))
    }
}
