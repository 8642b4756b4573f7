//! The `[text]` section.

use super::names::Names;
use super::small_table::SmallTable;
use super::value::{Bounds, color};
use crate::sheet::{Cell, Row};
use crate::{Caption, Diagnostic};

pub(super) type CaptionTable = SmallTable<8>;

pub(super) fn heading(row: &Row) -> Result<CaptionTable, Diagnostic> {
    SmallTable::read(row, ["text", "x", "y", "size", "color", "start", "end", "body"], &["text"])
}

pub(super) fn read(table: CaptionTable, row: &Row, names: &Names) -> Result<Caption, Diagnostic> {
    /// The size in pixels of a caption that gives none.
    const USUAL_SIZE: f64 = 24.0;
    let [text, x, y, size, ink, start, end, body] = table.cells(row)?;
    let number = |cell: Cell, what, bounds: Bounds| {
        (!cell.is_empty()).then(|| bounds.check(cell, what)).transpose()
    };
    if !body.is_empty() && !body.is_number() {
        names.find(body.text).map_err(|(cause, remedy)| body.error(cause, remedy))?;
    }
    Ok(Caption {
        size: number(size, "`size`", Bounds::Between(1.0, 2000.0))?.unwrap_or(USUAL_SIZE),
        x: number(x, "`x`", Bounds::Any)?,
        y: number(y, "`y`", Bounds::Any)?,
        color: (!ink.is_empty()).then(|| color(ink)).transpose()?,
        start: number(start, "`start`", Bounds::NotNegative)?.unwrap_or(0.0),
        end: number(end, "`end`", Bounds::Positive)?,
        body: body.text.to_owned(),
        text: text.text.to_owned(),
    })
}
