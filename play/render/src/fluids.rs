//! Regions of a fluid. Each is painted under the other bodies and, more faintly, over them, so that
//! they stay clear and the waterline shows on them.

use flipbook_formats::Color;

use crate::bodies::paint_body;
use crate::{Camera, Painter, Shot};

/// The opacities of the two layers.
pub(crate) const UNDER: f64 = 0.26;
pub(crate) const OVER: f64 = 0.18;

/// The places of the regions among a frame's bodies.
pub(crate) fn regions(shot: &Shot) -> Vec<usize> {
    if !shot.header.looks.iter().any(|look| look.fluid) {
        return Vec::new();
    }
    (0..shot.frame.bodies.len()).filter(|&index| shot.is_fluid(&shot.frame.bodies[index])).collect()
}

/// Paints one layer of `regions`.
pub(crate) fn paint(
    painter: &mut Painter,
    shot: &Shot,
    camera: &Camera,
    regions: &[usize],
    layer: f64,
) {
    for &index in regions {
        // A colour that is translucent by itself says how dense the two layers are together.
        let opacity = match shot.frame.bodies[index].color {
            Color([.., 255]) => layer,
            _ => layer / (UNDER + OVER),
        };
        painter.with_opacity(opacity, |painter| paint_body(painter, shot, camera, index));
    }
}
