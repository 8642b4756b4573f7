//! Cuts a body into pieces that lie within it, so that they overlap nothing.

mod arcs;
mod cracks;
pub(super) mod equal;

use flipbook_formats::animation::Shape;
use glam::DVec2;

use self::cracks::Cracking;
use crate::math::Rng;
use crate::world::{Collider, ShardOutline, World};

/// Discs, tiles and arcs are this much smaller than their places, so that they do not touch.
const CLEARANCE: f64 = 0.99;

/// An arc or a shard, as it lies in a body that is not turned.
pub(super) struct Fragment {
    /// Its centre of mass, from the body's place.
    pub offset: DVec2,
    /// In degrees from x towards y.
    pub angle: f64,
    pub shape: Shape,
    pub area: f64,
    /// Its moment of inertia for each unit of mass.
    pub gyration: f64,
    pub outline: Option<ShardOutline>,
}

impl Fragment {
    fn new(offset: DVec2, angle: f64, shape: Shape, collider: Collider) -> Self {
        let (area, gyration) = (collider.area(), collider.gyration());
        Self { offset, angle, shape, area, gyration, outline: None }
    }
}

/// The radius below which a body's fragments would be too small.
pub(super) fn least_radius(world: &World) -> f64 {
    world.room.shatter_min_radius.unwrap_or(world.room.stage.scale)
}

/// The radius of a disc with the mean area of a body's fragments.
pub(super) fn mean_radius(world: &World, index: usize) -> f64 {
    let count = world.room.shatter_pieces;
    match world.bodies[index].shape {
        Shape::Ring { radius, thickness, arc } => {
            arcs::mean_radius([radius, thickness, arc], count)
        }
        _ if world.has_silhouette(index) => {
            world.upright(index).mean_radius() / f64::from(count).sqrt()
        }
        shape => equal::mean_radius(shape, count),
    }
}

/// The arcs or the shards of a body, which are finer near an `impact` at this offset in it. `None` for a
/// plain disc or rectangle, whose pieces are [`equal`], and for an outline of mere specks.
pub(super) fn cut(
    world: &World,
    index: usize,
    impact: DVec2,
    rng: &mut Rng,
) -> Option<Vec<Fragment>> {
    if let Shape::Ring { radius, thickness, arc } = world.bodies[index].shape {
        return Some(arcs::cut(world, index, [radius, thickness, arc], impact, rng));
    } else if !world.has_silhouette(index) {
        return None;
    }
    let cracking = Cracking {
        impact,
        count: world.room.shatter_pieces as usize,
        least_radius: least_radius(world),
        pixel: world.room.stage.scale,
        texel: world.texel(index),
    };
    let shard = |corners: &Vec<DVec2>| {
        let (offset, shape, outline) = world.cut_out(index, corners)?;
        let fragment = Fragment::new(offset, 0.0, shape, outline.collider(shape));
        Some(Fragment { outline: Some(outline), ..fragment })
    };
    let shards: Vec<Fragment> =
        cracking.cut(&world.silhouette(index), rng).iter().filter_map(shard).collect();
    Some(shards).filter(|shards| shards.len() > 1)
}
