//! Draws bonds. Under the bodies, a rod is a bar, a rope a line that sags when slack, a spring a
//! coil, and a slider a rail with its stops. Over them are the pins that hold these.

mod lines;
mod pins;

use std::ops::Range;

use flipbook_formats::Color;
use flipbook_formats::animation::{Bond, BondGeometry, BondKind, Shape, Weave};
use glam::DVec2;
use lines::Wheel;
pub(crate) use pins::paint_pins;

use crate::shot::position;
use crate::{Camera, Painter, Rect, Shot, bands_of, ink};

/// A bond as it lies on the canvas.
struct Link<'a> {
    shot: &'a Shot<'a>,
    camera: &'a Camera,
    bond: &'a Bond,
    geometry: Option<&'a BondGeometry>,
    /// The places of its two bodies in the frame.
    ends: [usize; 2],
    force: f64,
}

/// Each bond that is no part of an object.
fn links<'a>(shot: &'a Shot<'a>, camera: &'a Camera) -> impl Iterator<Item = Link<'a>> {
    let (frame, geometries) = (shot.frame, &shot.frame.bond_geometry);
    let bonds = frame.bonds.iter().zip(&frame.loads.force);
    bonds.filter(|(bond, _)| bond.weave == Weave::None).filter_map(move |(bond, &force)| {
        let ends = [frame.index_of(bond.a)?, frame.index_of(bond.b)?];
        let place = geometries.binary_search_by_key(&bond.id, |geometry| geometry.id);
        let geometry = place.ok().map(|place| &geometries[place]);
        Some(Link { shot, camera, bond, geometry, ends, force })
    })
}

/// The kind of the bond between two bodies that is attached nearest to a pixel.
pub(crate) fn kind_between(
    shot: &Shot,
    camera: &Camera,
    [a, b]: [u32; 2],
    pixel: DVec2,
) -> Option<BondKind> {
    let joins = |link: &Link| [[a, b], [b, a]].contains(&[link.bond.a, link.bond.b]);
    let distance = |link: &Link| link.pin(0).distance(pixel).min(link.pin(1).distance(pixel));
    let nearest =
        links(shot, camera).filter(joins).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.map(|link| link.bond.kind)
}

/// What shows of the bonds under the bodies.
pub(crate) struct Strokes {
    /// The straight pieces of all lines.
    pieces: Vec<[DVec2; 2]>,
    /// The lines that reach into each band.
    bands: Vec<Vec<Line>>,
}

#[derive(Clone)]
struct Line {
    /// Its places among the pieces.
    pieces: Range<usize>,
    width: f64,
    color: Color,
    /// Whether it has round ends and bends. They show only if a bond is wide or has a colour.
    is_round: bool,
}

impl Strokes {
    pub fn new(shot: &Shot, camera: &Camera, bands: usize) -> Self {
        let mut strokes = Self { pieces: Vec::new(), bands: vec![Vec::new(); bands] };
        let mut points = Vec::new();
        for link in links(shot, camera).filter(Link::shows) {
            let mut add = |ends: [DVec2; 2], width| strokes.add(&link, DVec2::ZERO, &ends, width);
            match link.bond.kind {
                BondKind::Hinge => {}
                BondKind::Weld => link.brackets(&mut add),
                BondKind::Slider => link.rail(&mut add),
                BondKind::Spring | BondKind::Rod | BondKind::Rope => {
                    points.clear();
                    let width = link.line(&mut points);
                    strokes.add(&link, link.pin(0), &points, width);
                }
            }
        }
        strokes
    }

    /// Adds the line through `points`, which count from `start`, wherever it shows.
    fn add(&mut self, link: &Link, start: DVec2, points: &[DVec2], width: f64) {
        let (around, color) = (Rect::holding(points).grown(width.max(1.0)), link.color(170));
        let is_round = link.geometry.is_some_and(|own| own.color.is_some() || own.width.is_some());
        for place in link.camera.places(start + around.centre(), around.size()) {
            let (shift, first) = (place - around.centre(), self.pieces.len());
            self.pieces.extend(points.windows(2).map(|ends| [ends[0] + shift, ends[1] + shift]));
            let line = Line { pieces: first..self.pieces.len(), width, color, is_round };
            for band in bands_of(Rect::around(place, around.size()), self.bands.len()) {
                self.bands[band].push(line.clone());
            }
        }
    }

    pub fn paint(&self, painter: &mut Painter, band: usize) {
        for &Line { ref pieces, width, color, is_round } in &self.bands[band] {
            let pieces = &self.pieces[pieces.clone()];
            if is_round {
                painter.track(pieces, width, color);
            } else {
                pieces.iter().for_each(|&ends| painter.segment(ends, width, color));
            }
        }
    }
}

impl Link<'_> {
    fn shows(&self) -> bool {
        self.own_width() != Some(0.0)
    }

    /// `opacity` is for a bond that has no colour of its own.
    fn color(&self, opacity: u8) -> Color {
        let own = self.shot.scale.of_load(self.force).or(self.geometry.and_then(|own| own.color));
        own.unwrap_or(ink(self.shot.header.stage.background, opacity))
    }

    /// The width that the scene gives it, in pixels of the canvas.
    fn own_width(&self) -> Option<f64> {
        Some(self.geometry?.width? * self.pixel())
    }

    /// From the centre of mass of `a` or `b` to where it is attached to that, in pixels.
    fn arm(&self, end: usize) -> DVec2 {
        let pins = [self.bond.pin, self.geometry.map_or([0.0; 2], |geometry| geometry.pin_b)];
        self.shot.arm(self.camera, self.ends[end], pins[end])
    }

    /// Where it is attached to `a` or `b`.
    fn pin(&self, end: usize) -> DVec2 {
        self.camera.to_canvas(position(self.shot.frame, self.ends[end])) + self.arm(end)
    }

    /// The least width or height of each of its bodies, in pixels.
    fn sizes(&self) -> DVec2 {
        let size = |end: usize| self.shot.size(self.camera, &self.shot.frame.bodies[end]);
        self.ends.map(|end| size(end).min_element()).into()
    }

    /// The length on the canvas of one of the room's pixels.
    fn pixel(&self) -> f64 {
        self.camera.gain.x * self.shot.header.stage.scale
    }

    /// The width of a line that is so many of the room's pixels wide. It grows a little with the zoom.
    fn width(&self, pixels: f64) -> f64 {
        pixels * self.pixel().clamp(self.camera.fit, 3.0 * self.camera.fit)
    }

    /// Makes the line of a spring, a rod or a rope from its pin on `a`, and gives its width.
    fn line(&self, points: &mut Vec<DVec2>) -> f64 {
        let Self { shot, camera, bond, ends: [a, b], .. } = *self;
        let way_to = |index: usize| camera.offset(shot.way(a, index)) - self.arm(0);
        let (way, rest, pixel) = (way_to(b) + self.arm(1), bond.rest * camera.gain.x, self.pixel());
        let pulleys = self.geometry.map_or(&[][..], |geometry| &geometry.over);
        let span = if pulleys.is_empty() { way.length() } else { rest };
        let widest = self.width(if bond.kind == BondKind::Rod { 3.0 } else { 2.0 });
        let width =
            (0.4 * self.sizes().min_element().min(span)).min(widest).max(camera.fit.min(1.0));
        let width = self.own_width().unwrap_or(width);
        match bond.kind {
            BondKind::Spring if rest.max(way.length()) > 30.0 * pixel => {
                lines::coil(way, rest / pixel, pixel, points)
            }
            BondKind::Rope if !pulleys.is_empty() || rest > way.length() + 0.1 => {
                let mut wheels = vec![Wheel::end(DVec2::ZERO)];
                for pulley in pulleys {
                    let Some(index) = shot.frame.index_of(pulley.id) else { continue };
                    let radius = shot.frame.bodies[index].shape.size()[0] / 2.0 * camera.gain.x;
                    let radius = if pulley.is_anticlockwise { radius } else { -radius };
                    wheels.push(Wheel { centre: way_to(index), radius });
                }
                wheels.push(Wheel::end(way));
                lines::rope(&wheels, rest, width / 2.0, points);
            }
            _ => points.extend([DVec2::ZERO, way]),
        }
        width
    }

    /// The bars from a weld to those of its bodies that do not reach it.
    fn brackets(&self, mut add: impl FnMut([DVec2; 2], f64)) {
        let pin = self.pin(0);
        let width = (0.4 * self.sizes().min_element()).min(self.width(4.0)).max(1.0);
        let width = self.own_width().unwrap_or(width);
        for end in self.ends {
            let (rect, centre) = (self.shot.rect(self.camera, end), position(self.shot.frame, end));
            // In a room that wraps, `b` may show on the far side from the weld.
            let beside_a =
                position(self.shot.frame, self.ends[0]) + self.shot.way(self.ends[0], end);
            let pin = pin + self.camera.offset(centre - beside_a);
            let root = match self.shot.frame.bodies[end].shape {
                Shape::Disc { .. } => rect.centre(),
                _ => self.shot.nearest(self.camera, end, pin),
            };
            add([root, pin], width);
        }
    }

    /// The rail of a slider, which has a stop at each limit and else runs out of the picture.
    fn rail(&self, mut add: impl FnMut([DVec2; 2], f64)) {
        let Some(geometry) = self.geometry else { return };
        let (pin, window) = (self.pin(0), self.camera.window);
        let along = self.shot.arm(self.camera, self.ends[0], geometry.axis).normalize_or_zero();
        let (middle, reach) = ((window.centre() - pin).dot(along), window.size().length());
        let limits = geometry.travel.map(|travel| travel * self.camera.gain.x);
        let shown = limits.map(|limit| limit.max(middle - reach).min(middle + reach));
        let width = self.own_width().unwrap_or(self.width(1.5));
        add(shown.map(|travel| pin + along * travel), width);
        let across = along.perp() * self.width(8.0).max(2.0 * width);
        for stop in limits.into_iter().filter(|limit| limit.is_finite()) {
            add(
                [pin + along * stop - across, pin + along * stop + across],
                self.width(3.0).max(width),
            );
        }
    }
}
