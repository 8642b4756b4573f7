//! Areas that are added up before they are laid on the canvas.
//!
//! So no seam shows between them, and an outline can follow the edge of them all.

use std::sync::Arc;

use flipbook_formats::Color;
use glam::{DVec2, Vec4};

use super::Painter;
use super::curves::winding_spans;
use super::outlines::{Outline, interior};
use super::pictures::{blended, premultiplied};
use super::polygons::{edges_of, scan};
use super::shapes::middle;
use crate::Rect;

/// Square cells on the canvas, each of which is painted in one colour.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct PixelGrid {
    /// The corner of one of them.
    pub origin: DVec2,
    /// Their side in pixels, which is at least 1.
    pub pitch: f64,
}

impl PixelGrid {
    /// The pixels of the canvas themselves.
    pub const CANVAS: Self = Self { origin: DVec2::ZERO, pitch: 1.0 };
    /// A share of a cell that decides ties, so that rounding errors do not.
    const BIAS: DVec2 = DVec2::new(1e-4, 1.3e-4);

    /// The column and the row of the cell that holds a point.
    fn cell(self, point: DVec2) -> DVec2 {
        ((point - self.origin) / self.pitch + Self::BIAS).floor()
    }

    /// The corner of a cell that is nearest to a point.
    pub fn nearest_corner(self, point: DVec2) -> DVec2 {
        self.origin + self.cell(point + self.pitch / 2.0) * self.pitch
    }

    /// The point that decides the colour of the cell in which `point` lies.
    pub fn sample_point(self, point: DVec2) -> DVec2 {
        self.origin + (self.cell(point) + 0.5 + Self::BIAS) * self.pitch
    }
}

/// How a layer is painted, apart from its colours.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Finish {
    pub outline: Option<Outline>,
    /// With a grid nothing is anti-aliased.
    pub grid: Option<PixelGrid>,
}

impl Finish {
    /// The distance in pixels within which the colour of a pixel depends on what is painted.
    pub fn reach(&self) -> f64 {
        let pitch = self.grid.unwrap_or(PixelGrid::CANVAS).pitch;
        self.outline.map_or(0.0, |outline| outline.width + 2.0 * pitch) + pitch
    }
}

/// One of the quadrilaterals of a mosaic.
#[derive(Clone)]
pub(crate) struct Tile {
    pub corners: [DVec2; 4],
    pub color: Color,
    /// Shared by the tiles of one object, unless that is plain.
    pub finish: Option<Arc<Finish>>,
}

pub(super) struct Layer {
    finish: Finish,
    /// It has the layer's top-left corner as its origin.
    cells: PixelGrid,
    /// The numbers of columns and rows.
    size: [usize; 2],
    /// Premultiplied.
    colors: Vec<Vec4>,
    /// The share of each cell that is covered, with any opacity. Empty without an outline.
    coverage: Vec<f32>,
    /// Memory for the edges of one area, and for the shares of one row.
    edges: Vec<[DVec2; 2]>,
    shares: Vec<f32>,
}

impl Layer {
    /// An empty layer for what `painter` may paint within `bounds`.
    pub fn new(painter: &Painter, bounds: Rect, finish: Finish) -> Option<Self> {
        let grid = finish.grid.unwrap_or(PixelGrid::CANVAS);
        let (bounds, area) = (bounds.grown(grid.pitch), painter.area().grown(finish.reach()));
        if !bounds.overlaps(painter.area()) {
            return None;
        }
        let first = ((bounds.min.max(area.min) - grid.origin) / grid.pitch).floor();
        let end = ((bounds.max.min(area.max) - grid.origin) / grid.pitch).ceil();
        let size = (end - first).to_array().map(|count| (count as usize).max(1));
        Some(Self {
            finish,
            cells: PixelGrid { origin: grid.origin + first * grid.pitch, ..grid },
            size,
            colors: vec![Vec4::ZERO; size[0] * size[1]],
            coverage: vec![0.0; finish.outline.map_or(0, |_| size[0] * size[1])],
            edges: Vec::new(),
            shares: Vec::new(),
        })
    }

    /// Adds all that closed `loops` of edges wind round, which lies within `bounds`. For the middle of a cell,
    /// `shade` gives the premultiplied colour and the share of the cell that is not a gap.
    pub fn add(
        &mut self,
        loops: impl Iterator<Item = [DVec2; 2]>,
        bounds: Rect,
        shade: impl Fn(DVec2) -> (Vec4, f32),
    ) {
        let Self {
            finish,
            cells: PixelGrid { origin, pitch },
            size,
            colors,
            coverage,
            edges,
            shares,
        } = self;
        let origin = *origin + finish.grid.map_or(DVec2::ZERO, |_| PixelGrid::BIAS * *pitch);
        let per_pixel = pitch.recip();
        let to_cells = |point: DVec2| (point - origin) * per_pixel;
        let (min, max) = (to_cells(bounds.min), to_cells(bounds.max) + 0.999_999);
        let window = [0, 1]
            .map(|axis| (min[axis] as usize).min(size[axis])..(max[axis] as usize).min(size[axis]));
        let mut put = |x: usize, y: usize, share: f32| {
            let (color, solid) = shade(origin + middle(x, y) * *pitch);
            colors[y * size[0] + x] += color * share;
            if let Some(covered) = coverage.get_mut(y * size[0] + x) {
                *covered += solid * share;
            }
        };
        edges.clear();
        edges.extend(loops.map(|[from, to]| [to_cells(from), to_cells(to)]));
        let edges = edges.iter().copied();
        if finish.grid.is_some() {
            for y in window[1].clone() {
                let spans = winding_spans(edges.clone(), y, &window[0]);
                spans.into_iter().flatten().for_each(|x| put(x, y, 1.0));
            }
        } else {
            scan(edges, &window, shares, |y, shares| {
                let cells = window[0].clone().zip(shares).filter(|(_, share)| **share > 1e-6);
                cells.for_each(|(x, share)| put(x, y, share.min(1.0)));
            });
        }
    }

    /// Lays it on the canvas, with its outline.
    pub fn lay(mut self, painter: &mut Painter) {
        if let Some(outline) = self.finish.outline {
            self.trace(outline);
        }
        let (PixelGrid { origin, pitch }, [width, height]) = (self.cells, self.size);
        let size = DVec2::new(width as f64, height as f64) * pitch;
        let ([columns, rows], opacity) =
            (painter.touched(Rect::new(origin, size)), painter.opacity);
        let cell = |axis: usize, pixel: usize| {
            let place = (pixel as f64 + 0.5 - origin[axis]) / pitch + PixelGrid::BIAS[axis];
            (place as usize).min(self.size[axis] - 1)
        };
        // Only cells that are larger than pixels can begin or end within one.
        let shows = |axis: usize, pixel: usize| {
            let offset = pixel as f64 + 0.5 - origin[axis] + PixelGrid::BIAS[axis] * pitch;
            (0.0..size[axis]).contains(&offset)
        };
        let places: Vec<usize> =
            columns.clone().map(|x| if shows(0, x) { cell(0, x) } else { width }).collect();
        for y in rows.filter(|&y| shows(1, y)) {
            let colors = &self.colors[cell(1, y) * width..][..width];
            for (pixel, &place) in painter.row(y, &columns).iter_mut().zip(&places) {
                if let Some(&color) = colors.get(place).filter(|color| color.w > 0.0) {
                    let color = if color.w > 1.0 { color / color.w } else { color };
                    *pixel = blended(*pixel, color, opacity.into());
                }
            }
        }
    }

    /// Paints the outline into the colours.
    fn trace(&mut self, outline: Outline) {
        let is_hard = self.finish.grid.is_some();
        let width = outline.width / self.cells.pitch;
        let width = if is_hard { width.round().max(1.0) } else { width };
        let inner = interior(&self.coverage, self.size[0], width as f32);
        let line = premultiplied(outline.color);
        for ((color, &covered), inner) in self.colors.iter_mut().zip(&self.coverage).zip(inner) {
            let (outer, inner) = (covered.min(1.0), if is_hard { inner.ceil() } else { inner });
            if inner < outer {
                *color = Outline::mix(line, *color / covered, [outer, inner]);
            }
        }
    }
}

impl Painter<'_> {
    /// Paints all that closed loops of `edges` wind round. `shade` is as for [`Layer::add`].
    pub(crate) fn shaded(
        &mut self,
        edges: &[[DVec2; 2]],
        finish: Finish,
        shade: impl Fn(DVec2) -> (Vec4, f32),
    ) {
        let bounds = Rect::holding(edges.as_flattened());
        if let Some(mut layer) = Layer::new(self, bounds, finish) {
            layer.add(edges.iter().copied(), bounds, shade);
            layer.lay(self);
        }
    }

    /// Paints tiles with no seam between them.
    pub(crate) fn mosaic(&mut self, tiles: &[Tile]) {
        let object = |tile: &Tile| tile.finish.as_ref().map(Arc::as_ptr);
        for tiles in tiles.chunk_by(|a, b| object(a) == object(b)) {
            let bounds = Rect::holding(tiles.iter().flat_map(|tile| &tile.corners));
            let finish = tiles[0].finish.as_deref().copied().unwrap_or_default();
            let Some(mut layer) = Layer::new(self, bounds, finish) else { continue };
            for Tile { corners, color, .. } in tiles {
                let color = premultiplied(*color);
                layer.add(edges_of(corners), Rect::holding(corners), |_| (color, 1.0));
            }
            layer.lay(self);
        }
    }
}
