//! The header of a section that has a few set columns, in any order.

use crate::Diagnostic;
use crate::sheet::{Cell, Row};
use crate::words::fold;

/// Where each column stands in a row. One that is absent stands past its end.
#[derive(Clone, Copy)]
pub(super) struct SmallTable<const N: usize>([usize; N]);

impl<const N: usize> SmallTable<N> {
    pub fn read(row: &Row, names: [&str; N], needed: &[&str]) -> Result<Self, Diagnostic> {
        let remedy = format!("the header of this section is `{}`", names.join(","));
        let mut places = [usize::MAX; N];
        for (index, cell) in row.cells().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            let column = names.iter().position(|&name| name == fold(cell.text));
            let column = column.filter(|&column| places[column] == usize::MAX);
            places[column.ok_or_else(|| {
                cell.error(format!("unknown column {}", cell.quoted()), &remedy)
            })?] = index;
        }
        match names
            .iter()
            .zip(places)
            .find(|(name, place)| needed.contains(name) && *place == usize::MAX)
        {
            Some((name, _)) => Err(row.error(format!("the column `{name}` is missing"), remedy)),
            None => Ok(Self(places)),
        }
    }

    /// A row's cells in the order of the names.
    pub fn cells(self, row: &Row) -> Result<[Cell<'_>; N], Diagnostic> {
        match row
            .cells()
            .enumerate()
            .find(|(index, cell)| !cell.is_empty() && !self.0.contains(index))
        {
            Some((_, cell)) => {
                let remedy = "take it out, or put quotes around a text that holds the separator";
                Err(cell.error(format!("{} stands under no column", cell.quoted()), remedy))
            }
            None => Ok(self.0.map(|index| row.cell(index))),
        }
    }
}
