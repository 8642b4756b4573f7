//! Lays out lines of text in a film's font, with the built-in one for the letters that it lacks.

use std::sync::LazyLock;

use flipbook_formats::animation::Header;
use flipbook_formats::kurbo::{Affine, BezPath};
use flipbook_formats::{Font, Glyph};
use glam::DVec2;

use crate::{Align, Rect};

/// Larger letters than this, in pixels, are drawn at this size.
const LARGEST: f64 = 4000.0;

/// The font that is tried first. By default there is only the built-in one.
#[derive(Clone, Copy, Default)]
pub struct Typeface<'a>(Option<&'a Font>);

impl<'a> Typeface<'a> {
    /// That of a film's captions and labels.
    pub fn of(header: &'a Header) -> Self {
        Self(header.font.as_ref())
    }

    /// One whose letters are all 0.6 of their size wide.
    pub(crate) fn monospaced() -> Self {
        static MONO: LazyLock<Option<Font>> =
            LazyLock::new(|| Font::new(dejavu::sans_mono::regular().to_vec()).ok());
        Self(MONO.as_ref())
    }

    /// Lays out a line in letters `size` pixels high.
    pub(crate) fn line(self, text: &str, size: f64) -> Line<'a> {
        Line { glyphs: Font::glyphs(self.0, text), size: size.min(LARGEST) }
    }

    /// The width of such a line in pixels.
    pub(crate) fn width(self, text: &str, size: f64) -> f64 {
        self.line(text, size).width()
    }
}

/// A line of text that is laid out.
pub(crate) struct Line<'a> {
    glyphs: Vec<Glyph<'a>>,
    pub size: f64,
}

impl Line<'_> {
    /// Its width in pixels.
    pub fn width(&self) -> f64 {
        self.glyphs.iter().map(|glyph| glyph.advance).sum::<f64>() * self.size
    }

    /// The area that it takes with its middle at the height of `at`.
    pub fn area(&self, at: DVec2, align: Align) -> Rect {
        let size = DVec2::new(self.width(), 1.2 * self.size);
        Rect::new(at - size * DVec2::new(f64::from(align as u8) / 2.0, 0.5), size)
    }

    /// The outlines on the canvas of those letters that may reach into `clip`.
    pub fn outlines(&self, at: DVec2, align: Align, clip: Rect) -> Vec<BezPath> {
        /// The baseline below the middle, and the farthest that a sound glyph reaches, in sizes.
        const BASELINE: f64 = 0.36;
        const REACH: f64 = 4.0;
        let mut pen = DVec2::new(self.area(at, align).min.x, at.y + BASELINE * self.size);
        let mut paths = Vec::new();
        for glyph in &self.glyphs {
            let shows = self.size >= 1.0 && clip.grown(REACH * self.size).contains(pen);
            if let Some(own) =
                shows.then(|| glyph.outline()).flatten().filter(|own| !own.is_empty())
            {
                let bounds = own.control_box();
                if [bounds.x0, bounds.y0, bounds.x1, bounds.y1].iter().all(|x| x.abs() < REACH) {
                    paths.push(Affine::new([self.size, 0.0, 0.0, self.size, pen.x, pen.y]) * own);
                }
            }
            pen.x += glyph.advance * self.size;
        }
        paths
    }
}
