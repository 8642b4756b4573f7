//! Variables whose values are known only as the film runs, and all that follows them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Constant, RuleValue, Rules};
use crate::Diagnostic;
use crate::scene::{Edit, Input, Live, Scene};

/// What a run knows of the variables, beside their numbers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct VariableState {
    /// The texts of the variables that hold one.
    pub texts: BTreeMap<usize, String>,
    /// The variables and the cells that have been set, and follow their formulas no longer.
    set_variables: BTreeSet<usize>,
    set_cells: BTreeSet<usize>,
}

impl Rules {
    /// Whether cells follow the variables as the film runs. If not, the scene's changes hold all that follows from them.
    pub fn has_live_variables(&self) -> bool {
        self.variables.is_some()
    }

    /// The state at the start.
    pub fn variable_state(&self) -> VariableState {
        let texts = self.variables.iter().flat_map(|variables| {
            (0..variables.list.len())
                .filter_map(|index| Some((index, variables.text(index)?.into())))
        });
        VariableState { texts: texts.collect(), ..VariableState::default() }
    }

    /// Gives a variable the value that `source` has come to at a time. The variables that read it follow.
    pub fn assign(
        &self,
        (values, state): (&mut [f64], &mut VariableState),
        (index, value): (usize, Constant),
        (source, time): (&RuleValue, f64),
    ) -> Result<(), Diagnostic> {
        values[index] = value.number();
        match value {
            Constant::Text(text) => state.texts.insert(index, text),
            _ => state.texts.remove(&index),
        };
        let Some(variables) = &self.variables else { return Ok(()) };
        state.set_variables.insert(index);
        let at_time = |error: Diagnostic| error.because(&format!("at time {}", time as f32));
        let follows = |other| !state.set_variables.contains(&other);
        let changed = variables.update(index, values, follows).map_err(at_time)?;
        match changed.into_iter().find_map(|index| variables.excess(index, values[index])) {
            Some((cause, remedy)) => Err(at_time(source.place.error(cause, remedy))),
            None => Ok(()),
        }
    }

    /// The edits that bring the cells up to date, once the variables have gone from `before` to `now`.
    pub fn follow(
        &self,
        state: &VariableState,
        [before, now]: [&[f64]; 2],
    ) -> Result<Vec<Edit>, Diagnostic> {
        self.followers.edits([before, now], |cell| !state.set_cells.contains(&cell))
    }

    /// A cell that an edit has set follows its formula no longer.
    pub fn release(&self, state: &mut VariableState, edit: &Edit) {
        state.set_cells.extend(self.followers.set_by(edit));
    }
}

impl Scene {
    /// For each variable, whether it decides a cell, or a live formula of a body, a bond or a field, or one of `others`.
    pub fn deciding_variables<'a>(&'a self, others: impl Iterator<Item = &'a Live>) -> Vec<bool> {
        let rooms = self.changes.iter().filter_map(|change| match &change.edit {
            Edit::Room(edit) => Some(&edit.1),
            Edit::Bodies(_, column, row) => row.get(*column),
            Edit::Variable(..) => None,
        });
        let cells = self.rows.iter().flat_map(|row| &row.values).map(|(_, value)| value);
        let fields = self.room.electric_field.iter().chain([&self.room.magnetic_field]).flatten();
        let motors = self.bonds.iter().filter_map(|bond| bond.live_motor.as_ref());
        let formulas = cells.chain(rooms).filter_map(|value| value.as_live());
        let inputs = formulas.chain(fields).chain(motors).chain(others).flat_map(Live::inputs);
        let mut decides = vec![false; self.variables.len()];
        for input in inputs.chain(self.rules.followers.inputs()) {
            if let Input::Variable(index) = *input {
                decides[index] = true;
            }
        }
        self.scope.mark_sources(&mut decides);
        decides
    }
}
