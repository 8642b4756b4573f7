//! What shows of bonds over their bodies: a round pin for a hinge, a square for a weld, an oblong for
//! a slider, and a dot where a spring, a rod or a rope is attached off the centre of mass.

use flipbook_formats::Color;
use flipbook_formats::animation::BondKind;
use glam::DVec2;

use super::{Link, links};
use crate::{Camera, Painter, Rect, Shot};

/// The size of the rim around a pin, which has the colour of the background, as a factor on the pin's.
const RIM: f64 = 1.35;

pub(crate) fn paint_pins(painter: &mut Painter, shot: &Shot, camera: &Camera) {
    for link in links(shot, camera).filter(Link::shows) {
        let radius = |size: f64, most: f64| (0.3 * size).min(most * link.pixel()).max(1.0);
        let own = link.own_width().map(|width| width / 2.0);
        let joint_radius = || own.unwrap_or(radius(link.sizes().min_element(), 4.0));
        let end_radius = |end: usize, most| radius(link.sizes()[end], most).max(own.unwrap_or(0.0));
        match (link.bond.kind, link.geometry) {
            (BondKind::Hinge, _) => link.round_pin(painter, 0, joint_radius()),
            (BondKind::Weld, _) => {
                let half = DVec2::splat(0.85 * joint_radius());
                link.square_pin(painter, 0, half, shot.turn(camera, link.ends[0]));
            }
            (BondKind::Slider, Some(geometry)) => {
                let along = shot.arm(camera, link.ends[0], geometry.axis).normalize_or(DVec2::X);
                link.square_pin(painter, 1, DVec2::new(1.2, 0.6) * end_radius(1, 5.0), along);
            }
            _ => {
                for end in (0..2).filter(|&end| link.arm(end) != DVec2::ZERO) {
                    link.round_pin(painter, end, end_radius(end, 3.0));
                }
            }
        }
    }
}

impl Link<'_> {
    /// The rim is as faint as the pin.
    fn rim_color(&self) -> Color {
        let Color([red, green, blue, opacity]) = self.shot.header.stage.background;
        Color([red, green, blue, opacity.min(self.color(255).0[3])])
    }

    fn round_pin(&self, painter: &mut Painter, end: usize, radius: f64) {
        let size = DVec2::splat(3.0 * radius);
        for place in self.camera.places(self.pin(end), size) {
            if !painter.reaches(Rect::around(place, size + 2.0)) {
                continue;
            }
            painter.disc(place, RIM * radius, self.rim_color());
            painter.disc(place, radius, self.color(255));
        }
    }

    /// `half` is half its length, which lies `along`, and half its width.
    fn square_pin(&self, painter: &mut Painter, end: usize, half: DVec2, along: DVec2) {
        let rim = half + (RIM - 1.0) * half.max_element();
        let size = DVec2::splat(2.0 * rim.length());
        for place in self.camera.places(self.pin(end), size) {
            if !painter.reaches(Rect::around(place, size)) {
                continue;
            }
            for (half, color) in [(rim, self.rim_color()), (half, self.color(255))] {
                let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
                painter.polygon(
                    &corners.map(|signs| place + along.rotate(half * DVec2::from(signs))),
                    color,
                );
            }
        }
    }
}
