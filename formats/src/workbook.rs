//! The first sheet of an `.xlsx` or `.ods` workbook, as CSV text.

use std::io::Cursor;

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Xlsx};

use crate::sheet::Decimals;
use crate::{Diagnostic, limits};

/// Both formats are ZIP archives.
pub(crate) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// The text has a row for each row of the sheet, and the stored value of each formula.
pub(crate) fn to_csv(bytes: &[u8]) -> Result<(String, CellNames), Diagnostic> {
    let mut table = Table::default();
    if let Ok(mut book) = Ods::new(Cursor::new(bytes)) {
        let sheet = book.worksheet_range(&first_sheet(&book)?).map_err(unreadable)?;
        let (top, left) = sheet.start().unwrap_or_default();
        for (row, column, value) in sheet.used_cells() {
            table.add((top + row as u32, left + column as u32), &spell(value))?;
        }
    } else {
        let mut book = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
        let name = first_sheet(&book)?;
        let mut cells = book.worksheet_cells_reader(&name).map_err(unreadable)?;
        while let Some(cell) = cells.next_cell_with_formula().map_err(unreadable)? {
            let text = match (Data::from(cell.value), cell.formula) {
                // Read as an empty cell, a formula that was never computed would give the default.
                (Data::Empty, Some(formula)) => {
                    let cause = format!(
                        "the formula `={formula}` in cell {} has no stored value",
                        name_of(cell.pos)
                    );
                    let remedy = "open the workbook in a spreadsheet and save it again";
                    return Err(Diagnostic::error(cause, remedy));
                }
                (value, _) => spell(&value),
            };
            table.add(cell.pos, &text)?;
        }
    }
    Ok(table.finish())
}

fn first_sheet<'a>(book: &impl Reader<Cursor<&'a [u8]>>) -> Result<String, Diagnostic> {
    let mut sheets = book.sheets_metadata().iter();
    let first = sheets
        .find(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    first.map(|sheet| sheet.name.clone()).ok_or_else(|| unreadable("it has no sheet"))
}

fn unreadable(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(
        format!("cannot read the workbook: {cause}"),
        "save it as `.xlsx`, `.ods` or CSV",
    )
}

fn spell(value: &Data) -> String {
    match value {
        Data::Float(number) => Decimals::default().spell(*number),
        // As its serial number, a date that was made of `1.5` or `1-5` would pass for a value.
        Data::DateTime(date) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        other => other.to_string().replace("\r\n", "\n").replace('\r', "\n"),
    }
}

/// The text so far. Cells come row by row.
#[derive(Default)]
struct Table {
    text: String,
    /// The row and column at which the text ends.
    end: (u32, u32),
    /// The most columns of any row, less one.
    widest: u32,
    /// Each finished row's end in the text, and its last column.
    rows: Vec<(usize, u32)>,
    names: CellNames,
}

impl Table {
    fn add(&mut self, (row, column): (u32, u32), text: &str) -> Result<(), Diagnostic> {
        if text.is_empty() {
            return Ok(());
        }
        self.widest = self.widest.max(column);
        let size = (u64::from(row) + 1) * (u64::from(self.widest) + 1)
            + (self.text.len() + text.len()) as u64;
        if size > limits::SCENE {
            let cause = format!("as text the sheet is larger than {} MiB", limits::SCENE >> 20);
            return Err(Diagnostic::error(
                cause,
                format!("clear the cells around {}", name_of((row, column))),
            ));
        }
        if (row, column) < self.end {
            return Err(unreadable("its cells are out of order"));
        }
        while self.end.0 < row {
            self.rows.push((self.text.len(), self.end.1));
            self.end = (self.end.0 + 1, 0);
        }
        self.text.extend(std::iter::repeat_n(',', (column - self.end.1) as usize));
        self.end.1 = column;
        match text.contains([',', ';', '\t', '"', '\n']) {
            true => self.text.push_str(&format!("\"{}\"", text.replace('"', "\"\""))),
            false => self.text.push_str(text),
        }
        for _ in text.matches('\n') {
            self.names.continued.push(row as usize + self.names.continued.len() + 2);
        }
        Ok(())
    }

    /// Pads the rows to one length, as a spreadsheet does when it saves CSV.
    fn finish(mut self) -> (String, CellNames) {
        self.rows.push((self.text.len(), self.end.1));
        let (mut text, mut start) = (String::new(), 0);
        for (end, last_column) in self.rows {
            text.push_str(&self.text[std::mem::replace(&mut start, end)..end]);
            text.extend(std::iter::repeat_n(',', (self.widest.max(1) - last_column) as usize));
            text.push('\n');
        }
        (text, self.names)
    }
}

/// Finds the cell of the workbook that a place in its text stands for.
#[derive(Clone, Debug, Default)]
pub(crate) struct CellNames {
    /// The lines that go on with a cell of the line before.
    continued: Vec<usize>,
}

impl CellNames {
    /// The name of the cell that follows the text `before` in the row that starts on `line`.
    pub fn at(&self, line: usize, before: &str) -> String {
        let row = line - 1 - self.continued.partition_point(|&continued| continued <= line);
        let column: usize =
            before.split('"').step_by(2).map(|text| text.matches(',').count()).sum();
        name_of((row as u32, column as u32))
    }
}

/// `A1` for row 0 and column 0.
fn name_of((row, column): (u32, u32)) -> String {
    let places = std::iter::successors(Some(column), |column| (column / 26).checked_sub(1));
    let letters: Vec<char> = places.map(|place| char::from(b'A' + (place % 26) as u8)).collect();
    format!("{}{}", letters.iter().rev().collect::<String>(), u64::from(row) + 1)
}
