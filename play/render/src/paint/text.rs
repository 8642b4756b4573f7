//! One line of text.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use flipbook_formats::Color;
use flipbook_formats::kurbo::{self, BezPath, PathEl};
use glam::DVec2;
use zeno::{Command, Fill, Join, Mask, Point, Scratch, Stroke, Style};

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
        self.letters(&line.outlines(at, align, self.area()), 0.0, color);
    }

    /// Paints the edge that sets a line around `at` off from what is behind it. The line goes over that.
    pub(crate) fn line_edge(&mut self, line: &Line, at: DVec2, color: Color) {
        // Small letters need a wider share of their size than large ones.
        let reach = (0.15 * line.size).min(1.5 + 0.045 * line.size);
        self.letters(&line.outlines(at, Align::Centre, self.area()), reach, color);
    }

    /// Fills outlines or, with a `reach`, covers all that is so near to them. Overlaps are laid once.
    fn letters(&mut self, paths: &[BezPath], reach: f64, color: Color) {
        let bounds = |path: &BezPath| {
            let kurbo::Rect { x0, y0, x1, y1 } = path.control_box();
            [DVec2::new(x0, y0) - reach, DVec2::new(x1, y1) + reach]
        };
        let bounds: Vec<[DVec2; 2]> = paths.iter().map(bounds).collect();
        let [columns, rows] = self.touched(Rect::holding(bounds.as_flattened()));
        if rows.is_empty() {
            return;
        }
        // The rasterizer's time grows with the square of a row's edges, so it gets one letter at a time.
        let (mut line, mut scratch) = (vec![0u8; columns.len() * rows.len()], Scratch::new());
        for (path, [min, max]) in paths.iter().zip(bounds) {
            let area @ [across, down] = &self.touched(Rect { min, max });
            if down.is_empty() {
                continue;
            }
            for (y, own) in
                down.clone().zip(mask(path, reach, area, &mut scratch).chunks(across.len()))
            {
                let start = (y - rows.start) * columns.len() + across.start - columns.start;
                for (share, &own) in line[start..].iter_mut().zip(own) {
                    *share = share.saturating_add(own);
                }
            }
        }
        let paint = self.paint(color);
        dispatch!(Level::new(), _simd => for (y, shares) in rows.zip(line.chunks(columns.len())) {
            for (pixel, &share) in self.row(y, &columns).iter_mut().zip(shares) {
                *pixel = paint.over(*pixel, f32::from(share) * (1.0 / 255.0));
            }
        });
    }
}

/// How much of each pixel in these columns and rows an outline covers or, with a `reach`, comes so near to.
fn mask(
    path: &BezPath,
    reach: f64,
    [columns, rows]: &[Range<usize>; 2],
    scratch: &mut Scratch,
) -> Vec<u8> {
    let corner = DVec2::new(columns.start as f64, rows.start as f64);
    let point = |at: kurbo::Point| {
        let at = (DVec2::new(at.x, at.y) - corner).as_vec2();
        Point::new(at.x, at.y)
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
    let mut mask = Mask::with_scratch(&commands, scratch);
    mask.style(style).size(columns.len() as u32, rows.len() as u32).render().0
}
