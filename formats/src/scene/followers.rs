//! The cells that follow a variable when `[changes]` or a rule sets it.

use std::fmt;
use std::sync::Arc;

use super::changes::{self, Change, Edit, RoomEdit, Target};
use super::live::Evaluated;
use super::settings::Setting;
use super::value::Value;
use super::{BodyRow, Column, Input};
use crate::{Diagnostic, Report};

/// What a formula gives the value of.
#[derive(Clone, Copy)]
enum Owner {
    Setting(&'static Setting),
    /// A column in the row with this index.
    Cell(u32, Column),
}

/// The settings and lasting columns whose formulas read a variable that changes.
#[derive(Clone, Default)]
pub(super) struct Followers(Vec<(Owner, Arc<Evaluated>)>);

/// It shows the formulas alone, for the fingerprint of a scene.
impl fmt::Debug for Followers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|(_, formula)| &formula.cell)).finish()
    }
}

impl Owner {
    fn is_set_by(self, edit: &Edit) -> bool {
        match (self, edit) {
            (Self::Setting(own), Edit::Room(edit)) => own.field.name() == edit.0.field.name(),
            (Self::Cell(row, own), Edit::Bodies(Target::Rows(rows, None), column, _)) => {
                own == *column && rows.contains(&row)
            }
            _ => false,
        }
    }

    /// The edit that gives it the value of a formula. `line` is the one that it is blamed on.
    fn edit(self, formula: Arc<Evaluated>, line: usize) -> Edit {
        match self {
            Self::Setting(setting) => Edit::Room(RoomEdit(setting, Value::Computed(formula))),
            Self::Cell(row, column) => {
                let cell = BodyRow::of_one(line, column, Value::Computed(formula));
                Edit::Bodies(Target::Rows(vec![row], None), column, cell)
            }
        }
    }
}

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
        self.0.retain(|(owner, _)| !owner.is_set_by(edit));
    }

    /// The numbers of the cells that an edit sets.
    pub fn set_by(&self, edit: &Edit) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&number| self.0[number].0.is_set_by(edit))
    }

    /// All that the cells read.
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.0.iter().flat_map(|(_, formula)| &formula.cell.inputs)
    }

    /// The edits for the cells that still `follow`, by their numbers, once the variables have gone from `before` to `now`.
    pub fn edits(
        &self,
        [before, now]: [&[f64]; 2],
        follows: impl Fn(usize) -> bool,
    ) -> Result<Vec<Edit>, Diagnostic> {
        let mut edits = Vec::new();
        for (number, (owner, formula)) in self.0.iter().enumerate() {
            if follows(number) && formula.cell.reads(|index| before[index] != now[index]) {
                edits.push(owner.edit(Arc::new(formula.cell.clone().evaluated(now)?), 1));
            }
        }
        Ok(edits)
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
                Owner::Cell(row, _) => owner.edit(now, rows[row as usize].line),
                Owner::Setting(_) => owner.edit(now, 1),
            });
        }
        Ok(edits)
    }
}

/// A value with the variables as they are now, if it reads any that change.
fn updated(value: &Value, variables: &[f64]) -> Result<Option<Value>, Diagnostic> {
    let now = reading_a_variable(value).map(|formula| formula.cell.clone().evaluated(variables));
    Ok(now.transpose()?.map(|now| Value::Computed(Arc::new(now))))
}

impl BodyRow {
    /// The row with the values that its cells have for these variables. `None` if none of them reads any.
    pub fn with_variables(&self, variables: &[f64]) -> Result<Option<Self>, Diagnostic> {
        let mut row = None;
        for (place, (column, value)) in self.values.iter().enumerate() {
            if is_computed_on_entry(self, *column)
                && let Some(now) = updated(value, variables)?
            {
                row.get_or_insert_with(|| self.clone()).values[place].1 = now;
            }
        }
        Ok(row)
    }

    /// Whether a column tells how its bodies start, rather than how they are all along.
    pub fn is_initial(&self, column: Column) -> bool {
        use Column::*;
        matches!(column, X | Y | Angle | Vx | Vy | Speed | Direction | Spin)
            && !is_lasting(self, column)
    }

    /// Whether a column may change for its bodies.
    pub fn may_change(&self, column: Column) -> bool {
        changes::obstacle(self, column).is_none()
    }
}

impl Edit {
    /// The edit with the value that it has for these variables.
    pub fn with_variables(&self, variables: &[f64]) -> Result<Self, Diagnostic> {
        let now = match self {
            Self::Room(RoomEdit(setting, value)) => {
                updated(value, variables)?.map(|now| Self::Room(RoomEdit(setting, now)))
            }
            Self::Bodies(target, column, row) => {
                row.with_variables(variables)?.map(|now| Self::Bodies(target.clone(), *column, now))
            }
            Self::Variable(..) => None,
        };
        Ok(now.unwrap_or_else(|| self.clone()))
    }
}

/// The time of entry itself is not, nor are the colours, which may have been scaled, nor the outline of a track.
fn is_computed_on_entry(row: &BodyRow, column: Column) -> bool {
    use Column::*;
    !(matches!(column, Start | Red | Green | Blue) || (column == Thickness && row.has(Path)))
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
    let settings = changes.iter().filter_map(|change| match &change.edit {
        Edit::Variable(index, value) if !change.is_live => {
            Some((change.time, *index, value.constant()?.number()))
        }
        _ => None,
    });
    let settings: Vec<(f64, usize, f64)> = settings.collect();
    for row in rows.iter_mut().filter(|row| !settings.is_empty() && row.is_late()) {
        let Some(start) = row.span(Column::Start) else { continue };
        let first = row.clone();
        let mut values = start_values.to_vec();
        let earlier = settings.iter().take_while(|(time, ..)| *time <= start.low);
        earlier.for_each(|&(_, index, value)| values[index] = value);
        for (column, value) in
            row.values.iter_mut().filter(|own| is_computed_on_entry(&first, own.0))
        {
            let Some(formula) = reading_a_variable(value) else { continue };
            let cell = formula.cell.clone();
            let comes_between = |&(time, index, _): &(f64, usize, f64)| {
                (start.low < time && time <= start.high)
                    && cell.inputs.contains(&Input::Variable(index))
            };
            let follows = is_lasting(&first, *column) && first.may_change(*column);
            if !follows && settings.iter().any(comes_between) {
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
