//! Gives the rows of `[bodies]` their looks, once the room and all sprites are known.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::heading::Heading;
use super::pictures::{Animation, Pictures};
use super::value::Value;
use super::{BodyRow, Column, Scene, polygon};
use crate::animation::Look;
use crate::sheet::{Cell, Row};
use crate::{Diagnostic, Report, View, curves};

/// The pictures of a strip in a second of film, unless the row says.
const USUAL_FPS: f64 = 10.0;
const SPRITE_COLUMNS: [Column; 3] = [Column::Sprite, Column::SpriteFrames, Column::SpriteFps];

/// The cells that name pictures. A sprite may be drawn below the rows that use it.
#[derive(Default)]
pub(super) struct LookCells {
    /// By the index of a row of bodies: that row as it is written, and the places of its `SPRITE_COLUMNS`.
    sprites: BTreeMap<usize, (Row, [usize; 3])>,
}

impl LookCells {
    /// Keeps what is needed later of the `row` from which the `body` with this `index` was read.
    pub fn keep(&mut self, index: usize, body: &BodyRow, row: &Row, heading: &Heading) {
        let sprite = heading.position(Column::Sprite).filter(|_| body.has(Column::Sprite));
        let places =
            |sprite| SPRITE_COLUMNS.map(|column| heading.position(column).unwrap_or(sprite));
        self.sprites.extend(sprite.map(|sprite| (index, (row.clone(), places(sprite)))));
    }

    pub fn make_looks(&self, scene: &mut Scene, pictures: &mut Pictures, report: &mut Report) {
        let (down, mut sprites) = (scene.room.stage.down(), Sprites::default());
        for index in 0..scene.rows.len() {
            let row = &scene.rows[index];
            let mut look = plain_look(row);
            if let Some((cells, places)) = self.sprites.get(&index) {
                let cells = places.map(|place| cells.cell(place));
                report.keep(sprites.apply(&mut look, row, cells, pictures));
            }
            if let Err((cause, remedy)) = shape(&mut look, row, down) {
                report.push(scene.locate(row, Diagnostic::error(cause, remedy)));
            }
            scene.rows[index].look = scene.add_look(look);
            if report.is_full() {
                return;
            }
        }
    }
}

/// What the rows with one sprite share.
#[derive(Default)]
struct Sprites {
    /// The centre of mass of each picture.
    centres: BTreeMap<u32, [f64; 2]>,
    /// The ends of so many pictures, at the rate with these bits.
    even_ends: BTreeMap<(u32, u64), Arc<[f64]>>,
}

impl Sprites {
    /// Gives a look the picture or the animation that the cells of a row's `SPRITE_COLUMNS` ask for.
    fn apply(
        &mut self,
        look: &mut Look,
        row: &BodyRow,
        [sprite, frames, rate]: [Cell; 3],
        pictures: &mut Pictures,
    ) -> Result<(), Diagnostic> {
        let parts = row.whole(Column::SpriteFrames).unwrap_or(1);
        let fps = row.span(Column::SpriteFps).map(|fps| fps.low);
        if row.is_object() && fps.is_some() {
            let cause = "the particles of an object keep the colours of its first picture";
            return Err(rate.error(cause, "empty this cell, or its `stiffness`"));
        }
        let Animation { first, count, ends } = if row.is_object() && parts == 1 {
            Animation { first: pictures.find(sprite)?, count: 1, ends: None }
        } else {
            pictures.find_animation(sprite, parts, frames)?
        };
        look.picture = Some(first);
        look.centre =
            *self.centres.entry(first).or_insert_with(|| pictures.all[first as usize].centre());
        if count == 1 && fps.is_some() {
            let cause = format!("{} has only one picture", sprite.quoted());
            let remedy = "give `sprite_frames` for a strip, or name an animated GIF or PNG file";
            return Err(rate.error(cause, remedy));
        } else if count > 1 && !row.is_object() {
            let even = || self.even_ends(count, fps.unwrap_or(USUAL_FPS));
            look.picture_ends = ends.filter(|_| fps.is_none()).unwrap_or_else(even);
        }
        Ok(())
    }

    fn even_ends(&mut self, count: u32, fps: f64) -> Arc<[f64]> {
        let ends = || (1..=count).map(|number| f64::from(number) / fps).collect();
        self.even_ends.entry((count, fps.to_bits())).or_insert_with(ends).clone()
    }
}

/// Gives a look the shape of a row's letters, path or polygon. `down` is the sign of y on screen.
fn shape(look: &mut Look, row: &BodyRow, down: f64) -> Result<(), curves::Refusal> {
    if let Some(letters) = row.letters() {
        curves::shape_letters(look, letters)?;
    } else if let Some(path) = row.path() {
        let thickness = row.span(Column::Thickness).map(|thickness| thickness.low);
        curves::shape(look, path, thickness, down)?;
    } else if row.has(Column::Points) {
        polygon::shape(look, row.points(), down);
    }
    Ok(())
}

/// The look of a row, without its picture and its shape.
fn plain_look(row: &BodyRow) -> Look {
    let name = row.text(Column::Name).unwrap_or_default().to_owned();
    Look {
        numbered: row.count() > 1 && !name.is_empty(),
        name,
        draw_radius: row.span(Column::DrawRadius).map(|radius| radius.low),
        particles: row.is_object(),
        fluid: row.has(Column::Fluid),
        trails: row.get(Column::Trails).map(Value::as_trails),
        names: row.flag(Column::Names),
        vectors: row.get(Column::Vectors).and_then(|value| value.as_amount(View::USUAL_VECTORS)),
        glow: row.get(Column::Glow).and_then(|value| value.as_amount(1.0)).unwrap_or(0.0),
        outline: match row.get(Column::Outline) {
            Some(Value::Colors(colors)) => colors.first().copied().filter(|own| !own.is_clear()),
            _ => None,
        },
        ..Look::default()
    }
}
