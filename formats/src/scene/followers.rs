//! The cells that follow a variable when `[changes]` sets it.

use std::sync::Arc;

use super::changes::{self, Change, Edit, RoomEdit, Target};
use super::live::Evaluated;
use super::settings::Setting;
use super::value::Value;
use super::{BodyRow, Column};
use crate::{Diagnostic, Report};

/// What a formula gives the value of.
#[derive(Clone, Copy)]
enum Owner {
    Setting(&'static Setting),
    /// A column in the row with this index.
    Cell(u32, Column),
}

/// The settings and lasting columns whose formulas read a variable that changes.
pub(super) struct Followers(Vec<(Owner, Arc<Evaluated>)>);

fn reading_a_variable(value: &Value) -> Option<&Arc<Evaluated>> {
    match value {
        Value::Computed(formula) if formula.cell.reads_a_variable() => Some(formula),
        _ => None,
    }
}

/// The warning for a cell that reads a variable that changes, and cannot follow it.
pub(super) fn stays(value: &Value) -> Option<Diagnostic> {
    let place = &reading_a_variable(value)?.cell.place;
    let cause = format!("this `{}` keeps its first value when its variable changes", place.name);
    Some(
        place
            .error(cause, "it cannot change during a film: give it a variable of its own")
            .lenient(),
    )
}

impl Followers {
    pub fn of(settings: &[RoomEdit], rows: &[BodyRow], report: &mut Report) -> Self {
        let settings = settings.iter().filter(|edit| changes::may_change(edit.0));
        let mut all: Vec<_> = settings
            .filter_map(|edit| Some((Owner::Setting(edit.0), reading_a_variable(&edit.1)?.clone())))
            .collect();
        for (index, row) in (0..).zip(rows) {
            for (column, value) in &row.values {
                let Some(formula) = reading_a_variable(value).filter(|_| is_lasting(row, *column))
                else {
                    continue;
                };
                match changes::obstacle(row, *column) {
                    None => all.push((Owner::Cell(index, *column), formula.clone())),
                    Some(_) => stays(value).into_iter().for_each(|warning| report.push(warning)),
                }
            }
        }
        Self(all)
    }

    /// A cell that a row of `[changes]` has set follows its formula no longer.
    pub fn release(&mut self, edit: &Edit) {
        self.0.retain(|(owner, _)| match (owner, edit) {
            (Owner::Setting(own), Edit::Room(edit)) => own.field.name() != edit.0.field.name(),
            (Owner::Cell(row, own), Edit::Bodies(Target::Rows(rows, None), column, _)) => {
                own != column || !rows.contains(row)
            }
            _ => true,
        });
    }

    /// The edits that bring the cells up to date with the variables at this time.
    pub fn follow(
        &mut self,
        time: f64,
        variables: &[f64],
        rows: &[BodyRow],
    ) -> Result<Vec<Edit>, Diagnostic> {
        let mut edits = Vec::new();
        for (owner, formula) in &mut self.0 {
            let now = Arc::new(formula.cell.clone().evaluated(variables)?);
            if std::mem::replace(formula, now.clone()) == now {
                continue;
            }
            edits.push(match *owner {
                Owner::Cell(row, _) if !may_be_present(&rows[row as usize], time) => continue,
                Owner::Setting(setting) => Edit::Room(RoomEdit(setting, Value::Computed(now))),
                Owner::Cell(row, column) => {
                    let cell =
                        BodyRow::of_one(rows[row as usize].line, column, Value::Computed(now));
                    Edit::Bodies(Target::Rows(vec![row], None), column, cell)
                }
            });
        }
        Ok(edits)
    }
}

fn may_be_present(row: &BodyRow, time: f64) -> bool {
    row.span(Column::Start).is_none_or(|start| start.low <= time)
        && row.span(Column::End).is_none_or(|end| time < end.high)
}

/// Whether a cell tells how a body is all along, rather than how it starts.
fn is_lasting(row: &BodyRow, column: Column) -> bool {
    use Column::*;
    let is_fixed = row.flag(Fixed) == Some(true);
    let has_own_places = row.count() == 1 || row.is_indexed(X) || row.is_indexed(Y);
    match column {
        X | Y => is_fixed && has_own_places && ![Vx, Vy, Speed, On].iter().any(|&c| row.has(c)),
        Angle => is_fixed && !row.has(Spin) && !row.has(On),
        Vx | Vy | Speed | Direction | Spin => is_fixed,
        Start | End | Spread | Spacing | DrawRadius | Red | Green | Blue => false,
        _ => true,
    }
}

/// Gives the rows that enter late the values that their variables have by then.
pub(super) fn update_late_rows(
    rows: &mut [BodyRow],
    start_values: &[f64],
    changes: &[Change],
    report: &mut Report,
) {
    /// The time of entry itself, and the colours, which may have been scaled.
    const KEPT: [Column; 4] = [Column::Start, Column::Red, Column::Green, Column::Blue];
    let settings = changes.iter().filter_map(|change| match change.edit {
        Edit::Variable(index, value) => Some((change.time, index, value)),
        _ => None,
    });
    let settings: Vec<(f64, usize, f64)> = settings.collect();
    for row in rows.iter_mut().filter(|row| !settings.is_empty() && row.is_late()) {
        let Some(start) = row.span(Column::Start) else { continue };
        let is_track = row.has(Column::Path);
        let is_kept =
            |column: &Column| KEPT.contains(column) || (is_track && *column == Column::Thickness);
        let mut values = start_values.to_vec();
        let earlier = settings.iter().take_while(|(time, ..)| *time <= start.low);
        earlier.for_each(|&(_, index, value)| values[index] = value);
        for (_, value) in row.values.iter_mut().filter(|(column, _)| !is_kept(column)) {
            let Some(formula) = reading_a_variable(value) else { continue };
            let cell = formula.cell.clone();
            let comes_between = |&(time, index, _): &(f64, usize, f64)| {
                (start.low < time && time <= start.high)
                    && cell.inputs.contains(&super::Input::Variable(index))
            };
            if settings.iter().any(comes_between) {
                let cause = "all bodies of this row enter with the values that the first one has";
                let remedy = "split the row at the time at which the variable changes";
                report.push(cell.place.error(cause, remedy).lenient());
            }
            if let Some(now) = report.keep(cell.evaluated(&values)) {
                *value = Value::Computed(Arc::new(now));
            }
        }
    }
}
