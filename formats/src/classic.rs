//! What PyxDyn's scene and animation files share: the first row, sizes and pixel rows.

use crate::animation::Look;
use crate::sheet::{Cell, Row};
use crate::{Color, Diagnostic, Picture, limits};

/// The colour that stands for no pixel.
pub(crate) const TRANSPARENT: [u8; 3] = [255, 254, 253];

/// `width,height,count`
pub(crate) struct FirstRow {
    pub width: u32,
    pub height: u32,
    pub count: usize,
}

impl FirstRow {
    pub fn read(row: &Row) -> Result<Self, Diagnostic> {
        if row.len() < 3 {
            let remedy = "a classic file starts with `width,height,count`";
            return Err(row.error("the first row is too short", remedy));
        }
        let [width, height] = size(row.cell(0), row.cell(1))?;
        let count = row.cell(2).whole("the number of objects", 0..=limits::BODIES)?;
        Ok(Self { width, height, count: count as usize })
    }

    /// The error for a file that ends after `found` objects.
    pub fn too_few(row: &Row, found: usize) -> Diagnostic {
        let count = row.cell(2);
        let cause = format!("the file announces {} objects and holds {found}", count.text);
        count.error(cause, "add the missing objects, or correct this count")
    }
}

pub(crate) fn size(width: Cell, height: Cell) -> Result<[u32; 2], Diagnostic> {
    let side =
        |cell: Cell, what| cell.whole(what, 1..=u64::from(limits::SIDE)).map(|side| side as u32);
    Ok([side(width, "a width")?, side(height, "a height")?])
}

/// The pixels of an object, or one for all of them, and which were written as one gray value.
pub(crate) struct Paint {
    width: u32,
    colors: Vec<Color>,
    gray: Vec<bool>,
}

impl Paint {
    /// One colour, in the three cells from `first` on.
    pub fn from_cells(row: &Row, first: usize) -> Result<Self, Diagnostic> {
        let (color, gray) = pixel(row, first)?;
        Ok(Self { width: 1, colors: vec![color], gray: vec![gray] })
    }

    /// The pixel rows that follow the row `object`.
    pub fn from_rows(
        object: &Row,
        [width, height]: [u32; 2],
        mut rows: impl Iterator<Item = Result<Row, Diagnostic>>,
    ) -> Result<Self, Diagnostic> {
        let wanted = width as usize * height as usize;
        let mut paint = Self { width, colors: Vec::new(), gray: Vec::new() };
        for found in 0..wanted {
            let Some(row) = rows.next().transpose()?.filter(|row| row.len() <= 3) else {
                return Err(object.error(
                    format!("this {width}x{height} object has {found} of its {wanted} pixel rows"),
                    "each pixel needs a row below it: `r,g,b`, or one gray value",
                ));
            };
            let (color, gray) = pixel(&row, 0)?;
            paint.colors.push(color);
            paint.gray.push(gray);
        }
        Ok(paint)
    }

    /// The body's colour and look. Pixels that are all alike need no picture.
    pub fn into_look(mut self, pictures: &mut Vec<Picture>) -> (Color, Look) {
        if self.gray.iter().all(|&gray| gray == self.gray[0]) {
            self.gray.truncate(usize::from(self.gray[0]));
        }
        let mut look = Look { gray: self.gray, ..Look::default() };
        if self.colors.iter().all(|&color| color == self.colors[0]) {
            return (self.colors[0], look);
        }
        look.picture = Some(pictures.len() as u32);
        pictures.extend(Picture::new(self.width, self.colors));
        (Color::WHITE, look)
    }
}

fn pixel(row: &Row, first: usize) -> Result<(Color, bool), Diagnostic> {
    let level = |offset| row.cell(first + offset).whole("a colour value", 0..=255).map(|v| v as u8);
    let is_gray = row.cell(first + 1).is_empty() && row.cell(first + 2).is_empty();
    let [red, green, blue] =
        if is_gray { [level(0)?; 3] } else { [level(0)?, level(1)?, level(2)?] };
    let opacity = if [red, green, blue] == TRANSPARENT { 0 } else { 255 };
    Ok((Color([red, green, blue, opacity]), is_gray))
}
