//! The pictures from which bodies take their colours, with `photo.png@end`.

use super::heading::Heading;
use super::pictures::Pictures;
use super::{BodyRow, Column, Scene};
use crate::sheet::Row;
use crate::{Color, Picture, Report};

/// A picture that is stretched over the room, and gives bodies its colour where they come to lie.
#[derive(Clone, Debug, PartialEq)]
pub struct Photo {
    /// The indices of the rows of those bodies. Each has a look of its own.
    pub rows: Vec<u32>,
    /// The picture.
    pub picture: Picture,
}

impl Photo {
    /// The colour of such a body until its place is known, and where the picture is clear.
    pub const BLANK: Color = Color::rgb(0x3a, 0x3e, 0x47);
}

/// The rows that name a photo: the index of each, the row as it is written, and the place of its `color`.
#[derive(Default)]
pub(super) struct PhotoCells(Vec<(u32, Row, usize)>);

impl PhotoCells {
    /// Keeps what is needed later of the `row` from which the `body` with this `index` was read.
    pub fn keep(&mut self, index: usize, body: &BodyRow, row: &Row, heading: &Heading) {
        let place = heading.position(Column::Color).filter(|_| body.photo().is_some());
        self.0.extend(place.map(|place| (index as u32, row.clone(), place)));
    }

    /// Reads the photos, after all other `pictures`. The film has no need of them, so they are not left among those.
    pub fn read(&self, scene: &mut Scene, pictures: &mut Pictures, report: &mut Report) {
        let (shown, noted, mut indices) = (pictures.all.len(), pictures.contents.len(), Vec::new());
        for (index, cells, place) in &self.0 {
            let row = &mut scene.rows[*index as usize];
            let cell = cells.cell(*place);
            let name =
                cell.part(super::colors::photo_name(cell.unwrapped().text).unwrap_or_default());
            let Some(picture) = report.keep(pictures.find(name)) else { continue };
            scene.looks.push(scene.looks[row.look as usize].clone());
            row.look = scene.looks.len() as u32 - 1;
            let known = indices.iter().position(|&own| own == picture);
            if known.is_none() {
                indices.push(picture);
                scene.photos.push(Photo {
                    rows: Vec::new(),
                    picture: pictures.all[picture as usize].clone(),
                });
            }
            scene.photos[known.unwrap_or(indices.len() - 1)].rows.push(*index);
        }
        pictures.all.truncate(shown);
        pictures.contents.truncate(noted);
    }
}
