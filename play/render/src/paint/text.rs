//! One line of text, in the DejaVu Sans that is built in.

use std::cell::RefCell;
use std::sync::LazyLock;

use flipbook_formats::Color;
use glam::DVec2;
use swash::FontRef;
use swash::scale::{Render, ScaleContext, Source};
use swash::zeno::{Fill, Join, Stroke, Style, Vector};

use super::Painter;
use crate::Rect;

static FONT: LazyLock<Option<FontRef>> =
    LazyLock::new(|| FontRef::from_index(dejavu::sans::regular(), 0));

static MONO: LazyLock<Option<FontRef>> =
    LazyLock::new(|| FontRef::from_index(dejavu::sans_mono::regular(), 0));

thread_local! {
    static SCALER: RefCell<ScaleContext> = RefCell::default();
}

/// Larger letters than this, in pixels, are drawn at this size.
const LARGEST: f64 = 4000.0;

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

/// Each letter's glyph and width.
fn glyphs(
    font: Option<FontRef<'static>>,
    text: &str,
    size: f64,
) -> impl Iterator<Item = (u16, f64)> {
    font.into_iter().flat_map(move |font| {
        let (map, metrics) = (font.charmap(), font.glyph_metrics(&[]).scale(size as f32));
        text.chars()
            .map(move |letter| map.map(letter))
            .map(move |glyph| (glyph, metrics.advance_width(glyph).into()))
    })
}

/// The width of a line in pixels, for letters `size` high.
pub fn text_width(text: &str, size: f64) -> f64 {
    glyphs(*FONT, text, size).map(|(_, width)| width).sum()
}

impl Painter<'_> {
    /// Writes a line whose middle is at the height of `at`.
    pub fn text(&mut self, text: &str, at: DVec2, size: f64, align: Align, color: Color) {
        let size = size.min(LARGEST);
        let start = at - DVec2::X * (text_width(text, size) * align as u8 as f64 / 2.0);
        self.write(*FONT, Fill::NonZero.into(), text, start, size, color);
    }

    /// Writes a line around `at`, with an edge of another colour that sets it off from what is behind.
    pub(crate) fn edged_text(
        &mut self,
        text: &str,
        at: DVec2,
        size: f64,
        color: Color,
        edge: Color,
    ) {
        let size = size.min(LARGEST);
        let start = at - DVec2::X * (text_width(text, size) / 2.0);
        let stroke = *Stroke::new(0.3 * size as f32).join(Join::Round);
        self.write(*FONT, stroke.into(), text, start, size, edge);
        self.text(text, at, size, Align::Centre, color);
    }

    /// Writes a line from `at` in letters that are all 0.6 of their `size` wide.
    pub fn code(&mut self, text: &str, at: DVec2, size: f64, color: Color) {
        self.write(*MONO, Fill::NonZero.into(), text, at, size.min(LARGEST), color);
    }

    fn write(
        &mut self,
        font: Option<FontRef<'static>>,
        style: Style,
        text: &str,
        at: DVec2,
        size: f64,
        color: Color,
    ) {
        let (Some(font), true) = (font, size >= 1.0) else { return };
        let mut pen = at + DVec2::Y * (0.36 * size);
        SCALER.with_borrow_mut(|context| {
            let mut scaler = context.builder(font).size(size as f32).build();
            for (glyph, width) in glyphs(Some(font), text, size) {
                let (whole, fraction) = (pen.floor(), pen - pen.floor());
                let shows =
                    !self.touched(Rect::around(pen, DVec2::splat(3.0 * size)))[1].is_empty();
                pen.x += width;
                let offset = Vector::new(fraction.x as f32, -fraction.y as f32);
                let render = || {
                    Render::new(&[Source::Outline])
                        .style(style)
                        .offset(offset)
                        .render(&mut scaler, glyph)
                };
                let Some(image) = shows.then(render).flatten() else { continue };
                let place = image.placement;
                let corner = whole + DVec2::new(place.left.into(), (-place.top).into());
                self.cover(
                    Rect::new(corner, DVec2::new(place.width.into(), place.height.into())),
                    color,
                    |x, y| {
                        let (column, row) =
                            ((x as f64 - corner.x) as usize, (y as f64 - corner.y) as usize);
                        f64::from(image.data[row * place.width as usize + column]) / 255.0
                    },
                );
            }
        });
    }
}
