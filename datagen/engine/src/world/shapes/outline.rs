//! Sprites and polygons, cut into convex parts.
//!
//! Lengths are shares of the body's width and height, from its centre of mass, in the scene's axes.

use std::collections::BTreeMap;
use std::sync::Arc;

use flipbook_formats::animation::{Body, Look, Shape};
use flipbook_formats::kurbo::PathEl;
use flipbook_formats::scene::{Column, Scene};
use flipbook_formats::{Picture, limits};
use glam::DVec2;
use parry2d_f64::bounding_volume;
use parry2d_f64::partitioning::{Bvh, BvhBuildStrategy};
use parry2d_f64::shape::TriMesh;
use parry2d_f64::transformation::hertel_mehlhorn;

use super::collider::Form;
use super::path::Stretches;
use super::ring::Ring;

use super::{Collider, Convex, RoundedBox, Shards};
use crate::math::Aabb;
use crate::math::polygon::{self, Polygon};

pub(super) enum Part {
    Box(Aabb),
    Polygon(Box<Convex>),
}

pub(crate) struct Outline {
    pub(super) parts: Vec<Part>,
    /// The corners of a polygon, which go round from x towards y. A sprite has none.
    corners: Polygon,
    tree: Bvh,
    pub(super) bounds: Aabb,
    /// The centre of mass, from the middle of the box.
    pub(super) centre: DVec2,
    pub(super) area: f64,
    /// The means of x² and of y².
    pub(super) spread: DVec2,
}

/// What a look makes of a rectangle.
#[derive(Clone)]
enum Cutout {
    Parts(Arc<Outline>),
    Path(Arc<Stretches>),
}

/// The outline of each look that has one.
#[derive(Clone, Default)]
pub(crate) struct Outlines {
    /// Empty if all bodies are discs and rectangles.
    looks: Arc<[Option<Cutout>]>,
    /// The sign of y on screen.
    down: f64,
    /// The columns and rows of the picture of each look whose shards would show their parts of it.
    picture_sizes: Arc<[Option<DVec2>]>,
    /// They take the place of the outlines of their looks.
    pub shards: Shards,
}

impl Outlines {
    /// The objects of a classic scene collide as whole boxes.
    pub fn of(scene: &Scene) -> Self {
        let down = scene.room.stage.down();
        let (axes, mut of_pictures) = (DVec2::new(1.0, down), BTreeMap::new());
        let cutout = |look: &Look| {
            let outline = |parts| Outline::new(parts, Vec::new(), DVec2::from(look.centre) * axes);
            let place = |share: DVec2| (share - DVec2::from(look.centre)) * axes;
            let parts = match look.picture.filter(|_| !scene.is_classic()) {
                _ if is_curved(look) => {
                    return Some(Cutout::Path(Stretches::new(look, &scene.room.stage).into()));
                }
                Some(index) => of_pictures
                    .entry(index)
                    .or_insert_with(|| outline(rectangles(&scene.pictures[index as usize], place)))
                    .clone(),
                None => Outline::of_polygon(&look.points, look.centre, down),
            };
            parts.map(Cutout::Parts)
        };
        let all: Vec<_> = scene.looks.iter().map(cutout).collect();
        let has_rings =
            scene.rows.iter().any(|row| row.has(Column::Thickness) || row.has(Column::Arc));
        let is_needed = has_rings || all.iter().any(Option::is_some);
        let picture_size = |look: &Look| {
            let is_to_scale = !scene.is_classic() && !look.particles && look.draw_radius.is_none();
            let picture = &scene.pictures[look.picture.filter(|_| is_to_scale)? as usize];
            Some(DVec2::new(picture.width().into(), picture.height().into()))
        };
        let looks_with_pictures = if scene.pictures.is_empty() { &[] } else { &scene.looks[..] };
        Self {
            picture_sizes: looks_with_pictures.iter().map(picture_size).collect(),
            looks: if is_needed { all.into() } else { Arc::default() },
            down,
            shards: Default::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.looks.is_empty() && self.shards.is_empty()
    }

    pub(super) fn picture_size(&self, body: &Body) -> Option<DVec2> {
        *self.picture_sizes.get(body.look as usize)?
    }

    /// `angle` is in degrees from x towards y.
    #[inline]
    pub fn collider(&self, body: &Body, angle: f64) -> Collider<'_> {
        let form = if self.is_empty() { Form::Whole } else { self.form(body) };
        Collider::new(body.shape.into(), form, angle)
    }

    fn form(&self, body: &Body) -> Form<'_> {
        if let (Shape::Rectangle { .. }, Some(shard)) = (body.shape, self.shards.outline(body.id)) {
            return Form::Parts(shard);
        }
        match (body.shape, self.looks.get(body.look as usize).and_then(Option::as_ref)) {
            (Shape::Ring { thickness, arc, .. }, _) => {
                Form::Ring(Ring::new(body, thickness, arc, self.down))
            }
            (Shape::Disc { .. }, _) | (_, None) => Form::Whole,
            (_, Some(Cutout::Parts(outline))) => Form::Parts(outline),
            (Shape::Rectangle { width, height }, Some(Cutout::Path(path))) => {
                Form::Path(path.at(width, height))
            }
        }
    }
}

/// Whether a look has a path that is no plain polygon. Such a polygon is in its `points`.
fn is_curved(look: &Look) -> bool {
    let is_polygon = |rest: &[PathEl]| {
        let is_side = |element: &PathEl| matches!(element, PathEl::LineTo(_) | PathEl::ClosePath);
        look.thickness == 0.0 && rest.len() < limits::CORNERS / 2 && rest.iter().all(is_side)
    };
    look.path.elements().split_first().is_some_and(|(_, rest)| !is_polygon(rest))
}

impl Outline {
    /// From the `points` and the `centre` of a look or a shard. `down` is the sign of y on screen.
    pub(super) fn of_polygon(
        points: &[[f64; 2]],
        centre: [f64; 2],
        down: f64,
    ) -> Option<Arc<Self>> {
        let (centre, axes) = (DVec2::from(centre), DVec2::new(1.0, down));
        let mut corners: Polygon =
            points.iter().map(|&point| (DVec2::from(point) - centre) * axes).collect();
        let parts = convex_parts(corners.clone());
        if polygon::area(&corners) < 0.0 {
            corners.reverse();
        }
        Self::new(parts, corners, centre * axes)
    }

    fn new(parts: Vec<Part>, corners: Polygon, centre: DVec2) -> Option<Arc<Self>> {
        if parts.is_empty() {
            return None;
        }
        let (mut area, mut squares) = (0.0, DVec2::ZERO);
        for convex in parts.iter().map(Part::convex) {
            let corners = convex.corners();
            for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                area += a.perp_dot(b) / 2.0;
                squares += (a * a + a * b + b * b) * (a.perp_dot(b) / 12.0);
            }
        }
        let boxes = || parts.iter().map(|part| part.convex().bounds());
        let bounds = boxes().fold(Aabb::NOWHERE, Aabb::union);
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, boxes().map(aabb).enumerate());
        Some(Arc::new(Self { parts, corners, tree, bounds, centre, area, spread: squares / area }))
    }

    /// Polygons that cover it together.
    pub(super) fn polygons(&self) -> Vec<Polygon> {
        let of_box = |part: &Part| match part {
            Part::Box(bounds) => Some(bounds.corners().into()),
            Part::Polygon(_) => None,
        };
        self.parts
            .iter()
            .map(of_box)
            .collect::<Option<_>>()
            .unwrap_or_else(|| vec![self.corners.clone()])
    }

    /// Calls `visit` with each part whose box overlaps `bounds`.
    pub(super) fn search(&self, bounds: Aabb, visit: impl FnMut(u32)) {
        self.tree.intersect_aabb(&aabb(bounds)).for_each(visit);
    }
}

impl Part {
    pub(super) fn convex(&self) -> Convex {
        match self {
            Self::Box(bounds) => Convex::of_outer_box(bounds.centre(), RoundedBox::around(*bounds)),
            Self::Polygon(convex) => **convex,
        }
    }
}

fn aabb(Aabb { min, max }: Aabb) -> bounding_volume::Aabb {
    bounding_volume::Aabb::new(min.to_array().into(), max.to_array().into())
}

/// The runs of opaque pixels in each row, joined with those just like them below. So a level
/// surface has no seam. None for a picture that is opaque all over.
fn rectangles(picture: &Picture, place: impl Fn(DVec2) -> DVec2) -> Vec<Part> {
    if picture.coverage() == 1.0 {
        return Vec::new();
    }
    let size = DVec2::new(picture.width().into(), picture.height().into());
    let corner = |x: usize, y: usize| place(DVec2::new(x as f64, y as f64) / size - 0.5);
    // For each run of the row above, its ends and the row in which it began.
    let (mut parts, mut open) = (Vec::new(), BTreeMap::new());
    for (y, row) in picture.pixels().chunks(picture.width() as usize).chain([&[][..]]).enumerate() {
        let (mut above, mut x) = (std::mem::take(&mut open), 0);
        for run in row.chunk_by(|a, b| a.is_clear() == b.is_clear()) {
            let ends = (x, x + run.len());
            if !run[0].is_clear() {
                open.insert(ends, above.remove(&ends).unwrap_or(y));
            }
            x = ends.1;
        }
        for ((left, right), top) in above {
            parts.push(Part::Box(Aabb::of([corner(left, top), corner(right, y)].into_iter())));
        }
    }
    parts
}

/// Triangles by ear clipping, joined again wherever the result stays convex.
fn convex_parts(mut corners: Vec<DVec2>) -> Vec<Part> {
    let turn = |corners: &[DVec2], index: usize| {
        let [a, b, c] =
            [corners.len() - 1, 0, 1].map(|step| corners[(index + step) % corners.len()]);
        (b - a).perp_dot(c - b)
    };
    let drop_straight = |corners: &mut Vec<DVec2>| {
        while let Some(index) = (0..corners.len()).find(|&index| turn(corners, index).abs() < 1e-15)
        {
            corners.remove(index);
        }
    };
    drop_straight(&mut corners);
    if corners.iter().zip(corners.iter().cycle().skip(1)).map(|(a, b)| a.perp_dot(*b)).sum::<f64>()
        < 0.0
    {
        corners.reverse();
    }
    let points = corners.iter().map(|corner| corner.to_array().into()).collect();
    let Some(mesh) = (corners.len() >= 3).then(|| TriMesh::from_polygon(points)).flatten() else {
        return Vec::new();
    };
    let mut parts = Vec::new();
    for polygon in hertel_mehlhorn(mesh.vertices(), mesh.indices()) {
        let mut corners: Vec<DVec2> =
            polygon.iter().map(|corner| corner.to_array().into()).collect();
        drop_straight(&mut corners);
        for start in (1..corners.len().saturating_sub(1)).step_by(Convex::MOST_CORNERS - 2) {
            let fan = corners[start..].iter().take(Convex::MOST_CORNERS - 1);
            parts.push(Part::Polygon(
                Convex::new([corners[0]].into_iter().chain(fan.copied()), 0.0).into(),
            ));
        }
    }
    parts
}
