//! The header row of a table of bodies.

use super::Column;
use super::columns::COLUMNS;
use super::context::Context;
use super::settings::Setting;
use crate::formula::Unit;
use crate::sheet::{Cell, Row, split_unit};
use crate::words::{closest, fold};
use crate::{Diagnostic, Report};

/// What each cell of a table's rows means.
pub(super) struct Heading {
    slots: Vec<Slot>,
    /// The unit that each heading gives its column.
    units: Vec<Option<Unit>>,
    row: Row,
}

#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Known(Column),
    /// One with a name that means nothing here.
    Unknown,
    /// An index, a column of remarks, or one that is already reported as wrong.
    Ignored,
    Unnamed,
}

impl Heading {
    pub fn read(row: &Row, report: &mut Report) -> Self {
        let listed: Vec<Column> = row
            .cells()
            .filter_map(|cell| Column::listed_as(&fold(split_unit(cell.text).0)))
            .collect();
        // Beside `x`, a column such as `x0` is something else.
        let meaning = |name: &str| {
            Column::listed_as(&fold(split_unit(name).0))
                .or(Column::named(name).filter(|column| !listed.contains(column)))
        };
        let mut heading = Self { slots: Vec::new(), units: Vec::new(), row: row.clone() };
        for (index, cell) in row.cells().enumerate() {
            let slot = match meaning(cell.text) {
                Some(column) if heading.position(column).is_some() => {
                    let cause = format!("there are two `{}` columns", column.field().name());
                    report.push(cell.error(cause, "keep one of them"));
                    Slot::Ignored
                }
                Some(column) => Slot::Known(column),
                None if cell.is_empty() && index > 0 => Slot::Unnamed,
                None if cell.is_empty() || cell.text.starts_with('#') => Slot::Ignored,
                None if Column::is_name(cell.text) => {
                    report.push(ignored(cell));
                    Slot::Unknown
                }
                None => {
                    report.push(unknown(cell));
                    Slot::Unknown
                }
            };
            let unit = split_unit(cell.text).1;
            let is_sound = match (slot, unit) {
                (Slot::Known(column), Some(unit)) => {
                    let field = column.field();
                    let fitted = unit.check(field.dimension, &field.label());
                    report.keep(fitted.map_err(|problem| cell.refusal(problem))).is_some()
                }
                _ => true,
            };
            heading.slots.push(slot);
            heading.units.push(unit.filter(|_| is_sound));
        }
        report.keep(heading.check_channels(row));
        heading
    }

    /// Whether a row is a rule, or a marker such as `END DATA`, rather than a body.
    pub fn passes_over(&self, row: &Row, context: Context) -> bool {
        let is_rule = |cell: Cell| cell.text.chars().all(|mark| "-=_*~+|: ".contains(mark));
        let is_label = || match self.slots[0] {
            Slot::Known(column) if column != Column::Name => {
                row.cell(0).text.starts_with(char::is_alphabetic)
                    && column.field().read(row.cell(0), context).is_err()
            }
            _ => true,
        };
        let is_alone = row.len() == 1 && row.width < self.slots.len();
        let has_places = self.position(Column::X).is_some() && self.position(Column::Y).is_some();
        (row.cells().all(is_rule) && row.cell(0).text.len() > 2)
            || (is_alone && has_places && is_label())
    }

    /// Refuses a table that lacks `x` or `y`, if `row` has numbers under unknown names that could be
    /// them. It does so once.
    pub fn check_unknown_numbers(&mut self, row: &Row) -> Result<(), Diagnostic> {
        if self.position(Column::X).is_some() && self.position(Column::Y).is_some() {
            return Ok(());
        }
        let holds_number =
            |&index: &usize| self.slots[index] == Slot::Unknown && row.cell(index).is_number();
        let places: Vec<usize> = (0..self.slots.len()).filter(holds_number).collect();
        let Some(&first) = places.first() else { return Ok(()) };
        places.iter().for_each(|&index| self.slots[index] = Slot::Ignored);
        let names: Vec<String> =
            places.iter().take(20).map(|&index| self.row.cell(index).quoted()).collect();
        Err(self.row.cell(first).error(
            format!(
                "the numbers under {} would be ignored, and the bodies placed at random",
                names.join(", ")
            ),
            "name the positions `x` and `y`, or start the name of a column of remarks with `#`",
        ))
    }

    /// `r` and `g` are colours only beside each other and `b`.
    fn check_channels(&mut self, row: &Row) -> Result<(), Diagnostic> {
        let found = [Column::Red, Column::Green, Column::Blue].map(|column| self.position(column));
        let present: Vec<usize> = found.into_iter().flatten().collect();
        let Some(&first) = present.first().filter(|_| present.len() < 3) else { return Ok(()) };
        present.iter().for_each(|&index| self.slots[index] = Slot::Ignored);
        let cell = row.cell(first);
        Err(match (present.len(), fold(cell.text).as_str()) {
            (1, "r") => {
                cell.error("`r` is ambiguous", "write `radius`, or add `g` and `b` for a colour")
            }
            (1, "g") => ambiguous_g(cell),
            _ => cell.error("a colour lacks a channel", "give all of `r`, `g` and `b`, or `color`"),
        })
    }

    pub fn position(&self, column: Column) -> Option<usize> {
        self.slots.iter().position(|slot| *slot == Slot::Known(column))
    }

    /// The filled cells of a row, by column.
    pub fn cells<'a>(
        &'a self,
        row: &'a Row,
    ) -> impl Iterator<Item = Result<(Column, Cell<'a>), Diagnostic>> {
        let filled = row.cells().enumerate().filter(|(_, cell)| !cell.is_empty());
        filled.filter_map(|(index, cell)| match self.slots.get(index) {
            Some(Slot::Known(column)) => {
                Some(Ok((*column, cell.in_unit(self.units[index].as_ref()))))
            }
            Some(Slot::Unknown | Slot::Ignored) => None,
            Some(Slot::Unnamed) | None => Some(Err(cell.error(
                format!("{} stands under no column", cell.quoted()),
                "name the column in the header, or look for a stray separator or decimal comma",
            ))),
        })
    }
}

pub(super) fn ambiguous_g(cell: Cell) -> Diagnostic {
    cell.error(
        format!("{} is ambiguous", cell.quoted()),
        "in `[room]`, `gravity` is a uniform pull downward and `attraction` is Newton's G",
    )
}

/// An error if the name is close to a known one, or one with a unit; else a warning.
pub(super) fn unknown(cell: Cell) -> Diagnostic {
    let cause = format!("unknown column {}", cell.quoted());
    if Setting::named(cell.text).is_some() {
        return cell.error(cause, "this is a setting: put it in `[room]`");
    }
    let without_unit = cell
        .text
        .split_once(['(', '[', '/', '_', ' '])
        .and_then(|(name, unit)| (unit.len() <= 2 || unit.ends_with([')', ']'])).then_some(name));
    let known = COLUMNS.iter().flat_map(|(_, field)| field.names).copied();
    let meant = without_unit.and_then(Column::named);
    if let Some(column) = meant.filter(|_| cell.text.ends_with([')', ']'])) {
        let remedy = "with a unit such as `cm` or `kg` in parentheses, or none";
        return cell
            .error(cause, format!("did you mean `{}`? Write it {remedy}", column.field().name()));
    }
    match meant.or_else(|| closest(cell.text, known).and_then(Column::named)) {
        Some(column) => cell.error(cause, format!("did you mean `{}`?", column.field().name())),
        None => ignored(cell),
    }
}

fn ignored(cell: Cell) -> Diagnostic {
    cell.error(format!("unknown column {}", cell.quoted()), "it is ignored").lenient()
}
