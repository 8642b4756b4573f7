//! The copies that a strobe leaves of each moving body.

use flipbook_formats::animation::Frame;
use glam::DVec2;
use rayon::prelude::*;

use crate::bodies::paint_body;
use crate::objects::{self, Tile};
use crate::shot::velocity;
use crate::{Camera, Painter, Rect, Shot, bands_of};

const OPACITY: f64 = 0.42;
/// A copy of a smaller body than this, in pixels, is a dot of this size.
const SMALLEST: f64 = 1.5;

/// The bodies at one flash.
pub(crate) struct Flash<'a> {
    shot: Shot<'a>,
    camera: Camera,
    /// For each band, the places among the frame's bodies of those that reach into it.
    bodies: Vec<Vec<usize>>,
    tiles: Vec<Vec<Tile>>,
}

/// The flashes so far, the earliest first.
pub(crate) fn flashes<'a>(shot: &Shot<'a>, camera: &Camera, bands: usize) -> Vec<Flash<'a>> {
    if shot.copies.is_empty() {
        return Vec::new();
    }
    let transforms = shot.transforms_from(shot.copies.iter().map(|frame| &**frame));
    let copies = shot.copies.par_iter().zip(transforms);
    copies
        .filter_map(|(frame, transform)| {
            Some(Flash::new(Shot { frame, ..*shot }, camera.through(transform?), bands))
        })
        .collect()
}

/// Scenery leaves copies only while it is made to move.
fn leaves_copy(frame: &Frame, index: usize) -> bool {
    !frame.bodies[index].fixed
        || velocity(frame, index) != DVec2::ZERO
        || frame.motion.spin.get(index).is_some_and(|&spin| spin != 0.0)
}

impl<'a> Flash<'a> {
    fn new(shot: Shot<'a>, camera: Camera, bands: usize) -> Self {
        let mut bodies = vec![Vec::new(); bands];
        for (index, body) in shot.frame.bodies.iter().enumerate() {
            if !leaves_copy(shot.frame, index) || shot.is_particle(body) || shot.is_fluid(body) {
                continue;
            }
            let outline = shot.outline(&camera, index).grown(SMALLEST);
            for place in camera.places(outline.centre(), outline.size()) {
                for band in bands_of(Rect::around(place, outline.size()), bands) {
                    if bodies[band].last() != Some(&index) {
                        bodies[band].push(index);
                    }
                }
            }
        }
        Self { tiles: objects::tiles(&shot, &camera, bands), shot, camera, bodies }
    }

    pub fn paint(&self, painter: &mut Painter, band: usize) {
        let Self { shot, camera, .. } = self;
        painter.with_opacity(OPACITY, |painter| {
            for &index in &self.bodies[band] {
                let rect = shot.rect(camera, index);
                if rect.size().max_element() < SMALLEST {
                    painter.disc(
                        rect.centre(),
                        SMALLEST / 2.0,
                        shot.scale.color(shot.frame, index),
                    );
                } else {
                    paint_body(painter, shot, camera, index);
                }
            }
            painter.mosaic(&self.tiles[band]);
        });
    }
}
