//! What the editor draws over the picture: the selected body's outline, arrow and coming path.

use flipbook_formats::Color;
use flipbook_formats::animation::Shape;
use flipbook_render::angles;
use flipbook_render::{Painter, Rect};
use glam::DVec2;

use super::gestures::{Drag, Gesture, Projection};
use super::selection::Selection;
use flipbook_viewer::theme::{ACCENT, AMBER};

pub fn paint(
    painter: &mut Painter,
    unit: f64,
    projection: Projection,
    selection: Option<Selection>,
    path: &[DVec2],
    gesture: Option<&Gesture>,
) {
    let [red, green, blue, _] = ACCENT.0;
    // Dots at equal times show the speed, and need no care where a body wraps.
    let dots: Vec<&DVec2> = path.iter().step_by(path.len().div_ceil(90).max(2)).collect();
    for (number, &&point) in dots.iter().enumerate().skip(1) {
        let opacity = 240 - 190 * number / dots.len();
        painter.disc(
            projection.camera.to_canvas(point),
            1.7 * unit,
            Color([red, green, blue, opacity as u8]),
        );
    }
    if let Some(Gesture { kind: Drag::Join(_, first), to, .. }) = gesture {
        painter.segment([projection.camera.to_canvas(first.centre), *to], 2.0 * unit, AMBER);
    }
    let selected =
        selection.map(|selection| (selection.body.shape, selection.centre, selection.velocity));
    let Some((shape, centre, velocity)) = gesture.and_then(Gesture::preview).or(selected) else {
        return;
    };
    let (middle, tip) = (projection.camera.to_canvas(centre), projection.tip(centre, velocity));
    let size = (projection.camera.to_canvas(centre + DVec2::from(shape.size())) - middle).abs();
    match shape {
        Shape::Disc { .. } => {
            let rim = |step: u32| {
                middle
                    + angles::direction(f64::from(step) * std::f64::consts::TAU / 64.0)
                        * (size.x / 2.0 + 3.5 * unit)
            };
            (0..64)
                .for_each(|step| painter.segment([rim(step), rim(step + 1)], 1.5 * unit, ACCENT));
        }
        _ => painter.frame(Rect::around(middle, size).grown(3.0 * unit), 1.5 * unit, ACCENT),
    }
    if middle.distance(tip) > 2.0 {
        painter.arrow(middle, tip - middle, 2.0 * unit, AMBER);
        painter.disc(tip, 4.0 * unit, AMBER);
    }
}
