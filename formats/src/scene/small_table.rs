//! The header of a section that has a few set columns, in any order.

use std::rc::Rc;

use super::value::Field;
use crate::Diagnostic;
use crate::formula::Unit;
use crate::sheet::{Cell, Row, split_unit};
use crate::words::fold;

/// Where each column stands in a row, and its unit. One that is absent stands past the row's end.
#[derive(Clone)]
pub(super) struct SmallTable<const N: usize>(Rc<[(usize, Option<Unit>); N]>);

impl<const N: usize> SmallTable<N> {
    pub fn read(row: &Row, columns: &[Field; N], needed: &[&str]) -> Result<Self, Diagnostic> {
        let names = columns.each_ref().map(Field::name);
        let remedy = format!("the header of this section is `{}`", names.join(","));
        let mut places = [(usize::MAX, None); N];
        for (index, cell) in row.cells().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            let (name, unit) = split_unit(cell.text);
            let column = names.iter().position(|&known| known == fold(name));
            let column = column.filter(|&column| places[column].0 == usize::MAX);
            places[column.ok_or_else(|| {
                cell.error(format!("unknown column {}", cell.quoted()), &remedy)
            })?] = (index, unit);
        }
        match names
            .iter()
            .zip(places)
            .find(|(name, (place, _))| needed.contains(name) && *place == usize::MAX)
        {
            Some((name, _)) => Err(row.error(format!("the column `{name}` is missing"), remedy)),
            None => Ok(Self(Rc::new(places))),
        }
    }

    /// A row's cells in the order of the names.
    pub fn cells<'a>(&'a self, row: &'a Row) -> Result<[Cell<'a>; N], Diagnostic> {
        let is_named = |index: usize| self.0.iter().any(|(place, _)| *place == index);
        match row.cells().enumerate().find(|(index, cell)| !cell.is_empty() && !is_named(*index)) {
            Some((_, cell)) => {
                let remedy = "take it out, or put quotes around a text that holds the separator";
                Err(cell.error(format!("{} stands under no column", cell.quoted()), remedy))
            }
            None => {
                Ok(self.0.each_ref().map(|(index, unit)| row.cell(*index).in_unit(unit.as_ref())))
            }
        }
    }
}

/// The rows of such a section, kept until all that they may name is known.
pub(super) struct Deferred<T> {
    /// The header of the section that is open. `None` if that is wrong.
    heading: Option<T>,
    pub rows: Vec<(T, Row)>,
}

impl<T> Default for Deferred<T> {
    fn default() -> Self {
        Self { heading: None, rows: Vec::new() }
    }
}

impl<T: Clone> Deferred<T> {
    /// Keeps a row, or reads it as the `heading` if it `is_first` in its section.
    pub fn take(
        &mut self,
        row: &Row,
        is_first: bool,
        heading: fn(&Row) -> Result<T, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        if is_first {
            self.heading = None;
            self.heading = Some(heading(row)?);
        } else if let Some(table) = &self.heading {
            self.rows.push((table.clone(), row.clone()));
        }
        Ok(())
    }
}
