//! The picture of `play diff --image`: one frame of two films, and where they differ.

use std::path::Path;

use anyhow::Result;
use flipbook_formats::Color;
use flipbook_render::{Align, Canvas, FrameSource, Renderer, ShotBuilder};
use glam::DVec2;

use crate::film::FilmSource;

/// Pixels of the lines of text above and below, and between the panels.
const MARGIN: usize = 28;
const GAP: usize = 4;
const INK: Color = Color::rgb(226, 234, 250);

/// Draws frame `index` of each film, or the last of one that is shorter, and beside them the
/// pixels that differ. `body` is the id of the one to mark.
pub fn draw(films: [&Path; 2], index: u64, body: Option<u32>, caption: &str) -> Result<Canvas> {
    let sources = [FilmSource::open(films[0])?, FilmSource::open(films[1])?];
    let header = sources[0].header();
    let picture = DVec2::from(header.view.picture(&header.stage).map(f64::from));
    let [width, height] =
        (picture * (720.0 / picture.max_element())).to_array().map(|side| (side as usize).max(240));
    let [first, second] =
        sources.map(|source| panel(source, index, body, Canvas::new(width, height)));
    let (first, second) = (first?, second?);
    let mut third = first.0.clone();
    for (pixel, other) in third.pixels_mut().iter_mut().zip(second.0.pixels()) {
        *pixel =
            if pixel == other { (*pixel >> 2 & 0x003f_3f3f) | 0xff00_0000 } else { 0xffff_30c0 };
    }

    let stride = 3 * width + 2 * GAP;
    let mut sheet = Canvas::new(stride, height + 2 * MARGIN);
    sheet.painter().clear(Color::rgb(34, 38, 50));
    let [a, b] = films.map(|path| path.display().to_string());
    let mark = first.1.or(second.1);
    for (number, ((mut canvas, mark), title)) in
        [(first, &*a), (second, &*b), ((third, mark), "what differs")].into_iter().enumerate()
    {
        if let Some(outline) = mark {
            canvas.painter().frame(outline.grown(5.0), 2.0, Color::rgb(255, 210, 60));
        }
        let left = number * (width + GAP);
        for (row, pixels) in
            sheet.pixels_mut().chunks_mut(stride).skip(MARGIN).zip(canvas.pixels().chunks(width))
        {
            row[left..left + width].copy_from_slice(pixels);
        }
        sheet.painter().text(
            title,
            DVec2::new((left + width / 2) as f64, MARGIN as f64 / 2.0),
            15.0,
            Align::Centre,
            INK,
        );
    }
    sheet.painter().text(
        caption,
        DVec2::new(8.0, height as f64 + 1.5 * MARGIN as f64),
        15.0,
        Align::Left,
        INK,
    );
    Ok(sheet)
}

fn panel(
    mut source: FilmSource,
    index: u64,
    body: Option<u32>,
    mut canvas: Canvas,
) -> Result<(Canvas, Option<flipbook_render::Rect>)> {
    let (header, last) = (source.header().clone(), source.wait_for(index)?.saturating_sub(1));
    let take = ShotBuilder::new(source).build_bare(index.min(last) as f64, &header.view)?;
    let shot = take.shot(&header);
    let camera = Renderer::default().draw(&shot, &mut canvas);
    let place = body.and_then(|id| take.frame.index_of(id));
    Ok((canvas, place.map(|place| shot.outline(&camera, place))))
}
