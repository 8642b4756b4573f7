//! One line of text.

use fearless_simd::{Level, dispatch};
use flipbook_formats::Color;
use flipbook_formats::kurbo::{self, BezPath, PathEl};
use glam::DVec2;
use swash::zeno::{Command, Fill, Join, Mask, Point, Stroke, Style};

use super::Painter;
use crate::typeface::Line;
use crate::{Rect, Typeface};

/// Which part of a line is at the place given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    /// The start of the line.
    Left,
    /// The middle of the line.
    Centre,
    /// The end of the line.
    Right,
}

/// The width in pixels of a line in the built-in font, for letters `size` high.
pub fn text_width(text: &str, size: f64) -> f64 {
    Typeface::default().width(text, size)
}

impl Painter<'_> {
    /// Writes a line in the built-in font, with its middle at the height of `at`.
    pub fn text(&mut self, text: &str, at: DVec2, size: f64, align: Align, color: Color) {
        self.line(&Typeface::default().line(text, size), at, align, color);
    }

    /// Writes a line from `at` in letters that are all 0.6 of their `size` wide.
    pub fn code(&mut self, text: &str, at: DVec2, size: f64, color: Color) {
        self.line(&Typeface::monospaced().line(text, size), at, Align::Left, color);
    }

    /// Writes a line with its middle at the height of `at`.
    pub(crate) fn line(&mut self, line: &Line, at: DVec2, align: Align, color: Color) {
        self.letters(&line.outline(at, align, self.area()), 0.0, color);
    }

    /// Paints the edge that sets a line around `at` off from what is behind it. The line goes over that.
    pub(crate) fn line_edge(&mut self, line: &Line, at: DVec2, color: Color) {
        // Small letters need a wider share of their size than large ones.
        let reach = (0.15 * line.size).min(1.5 + 0.045 * line.size);
        self.letters(&line.outline(at, Align::Centre, self.area()), reach, color);
    }

    /// Fills an outline or, with a `reach`, covers all that is so near to it. Overlaps are laid once.
    fn letters(&mut self, path: &BezPath, reach: f64, color: Color) {
        let kurbo::Rect { x0, y0, x1, y1 } = path.control_box();
        let bounds = Rect { min: DVec2::new(x0, y0), max: DVec2::new(x1, y1) }.grown(reach);
        let [columns, rows] = self.touched(bounds);
        if rows.is_empty() || path.is_empty() {
            return;
        }
        // The rasterizer rounds places, which must not depend on where the painter is clipped.
        let corner = DVec2::new(columns.start as f64, rows.start as f64);
        let point = |at: kurbo::Point| {
            let at = (DVec2::new(at.x, at.y) * 256.0).round() / 256.0 - corner;
            Point::new(at.x as f32, at.y as f32)
        };
        let command = |element| match element {
            PathEl::MoveTo(to) => Command::MoveTo(point(to)),
            PathEl::LineTo(to) => Command::LineTo(point(to)),
            PathEl::QuadTo(a, to) => Command::QuadTo(point(a), point(to)),
            PathEl::CurveTo(a, b, to) => Command::CurveTo(point(a), point(b), point(to)),
            PathEl::ClosePath => Command::Close,
        };
        let commands: Vec<Command> = path.iter().map(command).collect();
        let style: Style = match reach > 0.0 {
            true => (*Stroke::new(2.0 * reach as f32).join(Join::Round)).into(),
            false => Fill::NonZero.into(),
        };
        let (mask, _) = Mask::new(&commands)
            .style(style)
            .size(columns.len() as u32, rows.len() as u32)
            .render();
        let paint = self.paint(color);
        dispatch!(Level::new(), _simd => for (y, shares) in rows.zip(mask.chunks(columns.len())) {
            for (pixel, &share) in self.row(y, &columns).iter_mut().zip(shares) {
                *pixel = paint.over(*pixel, f32::from(share) * (1.0 / 255.0));
            }
        });
    }
}
