//! Draws bonds. Under the bodies, a rod is a bar, a rope a line that sags when slack, a spring a
//! coil, and a slider a rail with its stops. Over them are the pins that hold these.

mod lines;
mod pins;

use flipbook_formats::Color;
use flipbook_formats::animation::{Bond, BondGeometry, BondKind, Shape, Weave};
use glam::DVec2;
use lines::Wheel;
pub(crate) use pins::paint_pins;

use crate::shot::position;
use crate::trails::Stroke;
use crate::{Camera, Rect, Shot, bands_of, ink};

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

/// Each bond that shows.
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

/// The strokes of each band, which go under the bodies.
pub(crate) fn strokes(shot: &Shot, camera: &Camera, bands: usize) -> Vec<Vec<Stroke>> {
    let (mut sorted, mut points) = (vec![Vec::new(); bands], Vec::new());
    for link in links(shot, camera) {
        let color = link.color(170);
        let mut add = |start: DVec2, points: &[DVec2], width: f64| {
            let around = Rect::holding(points).grown(width);
            for place in camera.places(start + around.centre(), around.size()) {
                let shift = place - around.centre();
                for ends in points.windows(2).map(|ends| [ends[0] + shift, ends[1] + shift]) {
                    let stroke = Stroke { ends, width, color };
                    bands_of(Rect::holding(&ends).grown(width), bands)
                        .for_each(|band| sorted[band].push(stroke));
                }
            }
        };
        match link.bond.kind {
            BondKind::Hinge => {}
            BondKind::Weld => link.brackets(|ends, width| add(DVec2::ZERO, &ends, width)),
            BondKind::Slider => link.rail(|ends, width| add(DVec2::ZERO, &ends, width)),
            BondKind::Spring | BondKind::Rod | BondKind::Rope => {
                points.clear();
                let width = link.line(&mut points);
                add(link.pin(0), &points, width);
            }
        }
    }
    sorted
}

impl Link<'_> {
    fn color(&self, opacity: u8) -> Color {
        self.shot
            .scale
            .of_load(self.force)
            .unwrap_or(ink(self.shot.header.stage.background, opacity))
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
        add(shown.map(|travel| pin + along * travel), self.width(1.5));
        let across = along.perp() * self.width(8.0);
        for stop in limits.into_iter().filter(|limit| limit.is_finite()) {
            add([pin + along * stop - across, pin + along * stop + across], self.width(3.0));
        }
    }
}
