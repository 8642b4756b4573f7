//! Gives the rows of `[bodies]` their looks, once the room and all sprites are known.

use std::collections::BTreeMap;

use super::heading::Heading;
use super::pictures::Pictures;
use super::value::Value;
use super::{BodyRow, Column, Scene, polygon};
use crate::animation::Look;
use crate::sheet::Row;
use crate::{Diagnostic, Report, View, curves};

/// The cells that name pictures. A sprite may be drawn below the rows that use it.
#[derive(Default)]
pub(super) struct LookCells {
    /// By the index of a row of bodies: that row as it is written, and the place of its `sprite`.
    sprites: BTreeMap<usize, (Row, usize)>,
}

impl LookCells {
    /// Keeps what is needed later of the `row` from which the `body` with this `index` was read.
    pub fn keep(&mut self, index: usize, body: &BodyRow, row: &Row, heading: &Heading) {
        let sprite = heading.position(Column::Sprite).filter(|_| body.has(Column::Sprite));
        self.sprites.extend(sprite.map(|place| (index, (row.clone(), place))));
    }

    pub fn make_looks(&self, scene: &mut Scene, pictures: &mut Pictures, report: &mut Report) {
        let (down, mut centres) = (scene.room.stage.down(), BTreeMap::new());
        for index in 0..scene.rows.len() {
            let row = &scene.rows[index];
            let mut look = plain_look(row);
            if let Some((cells, place)) = self.sprites.get(&index) {
                look.picture = report.keep(pictures.find(cells.cell(*place)));
                look.centre = look.picture.map_or([0.0; 2], |index| {
                    *centres.entry(index).or_insert_with(|| pictures.all[index as usize].centre())
                });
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
        trails: row
            .get(Column::Trails)
            .map(|value| value.as_amount(View::USUAL_TRAILS).unwrap_or(f64::INFINITY)),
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
