//! The choice of contact solver, and the settings that cannot go with what a scene has.

use super::{BodyRow, Column, Edit, Integrator, Room, Scene, Solver, Target};
use crate::Diagnostic;
use crate::animation::BondKind;

/// Something that only the `rigid` solver can do, and its line unless it is a setting.
type Need = (&'static str, Option<usize>);

impl Scene {
    /// What `solver` comes to, which is never `Auto`, and why.
    pub fn solver(&self) -> (Solver, String) {
        match (self.room.solver, self.need_of_rigid()) {
            (Solver::Auto, None) => {
                (Solver::Exact, "no moving body turns, and there is no friction".into())
            }
            (Solver::Auto, Some((what, None))) => (Solver::Rigid, format!("the room has {what}")),
            (Solver::Auto, Some((what, Some(line)))) => {
                (Solver::Rigid, format!("line {line} has {what}"))
            }
            (solver, _) => (solver, "`solver` is set so".into()),
        }
    }

    /// Refuses a `solver` or an `integrator` that could not do all that the scene asks.
    pub(super) fn check_methods(&self) -> Result<(), Diagnostic> {
        if let (Solver::Exact, Some((what, line))) = (self.room.solver, self.need_of_rigid()) {
            let cause = format!("the `exact` solver cannot have {what}");
            let error =
                Diagnostic::error(cause, "set `solver` to `auto` or `rigid`, or take that out");
            return Err(line.into_iter().fold(error, |error, line| self.at_line(line, error)));
        }
        if !self.rooms().any(|room| room.integrator == Integrator::Adaptive) {
            return Ok(());
        }
        let obstacle = match () {
            _ if self.solver().0 == Solver::Rigid => "the `rigid` solver",
            _ if !self.bonds.is_empty() || self.rows.iter().any(BodyRow::is_object) => {
                "bonds or objects"
            }
            _ => return Ok(()),
        };
        Err(Diagnostic::error(
            format!("the `adaptive` integrator cannot be used with {obstacle}"),
            "leave `integrator` on `auto`, and lower `dt` for more precision",
        ))
    }

    /// The room at the start, and after each change to it.
    fn rooms(&self) -> impl Iterator<Item = Room> {
        let mut room = self.room.clone();
        let later = self.changes.iter().filter_map(move |change| {
            let Edit::Room(edit) = &change.edit else { return None };
            edit.apply(&mut room);
            Some(room.clone())
        });
        std::iter::once(self.room.clone()).chain(later)
    }

    fn need_of_rigid(&self) -> Option<Need> {
        let in_room = self.rooms().any(|room| room.friction > 0.0).then_some(("`friction`", None));
        let hinge = self.bonds.iter().find(|bond| bond.kind == BondKind::Hinge);
        let changed = self.changes.iter().find_map(|change| match &change.edit {
            Edit::Bodies(target, _, row) if row.flag(Column::Fixed) == Some(false) => {
                let is_meant = |(number, _): &(u32, _)| !matches!(target, Target::Rows(rows, _) if !rows.contains(number));
                (0..).zip(&self.rows).filter(is_meant).find_map(|(_, row)| need_of_row(row, true))
            }
            Edit::Bodies(_, _, row) => need_of_row(row, true),
            Edit::Room(_) => None,
        });
        let moves = |row: &BodyRow| row.flag(Column::Fixed) != Some(true);
        in_room
            .or_else(|| self.rows.iter().find_map(|row| need_of_row(row, moves(row))))
            .or(hinge.map(|bond| ("a `hinge`", Some(bond.line))))
            .or(changed)
    }
}

/// An object turns by the motion of its particles, under any solver.
fn need_of_row(row: &BodyRow, moves: bool) -> Option<Need> {
    let what = match moves && !row.is_object() {
        _ if row.has_some(Column::Friction) => "`friction`",
        true if row.has_some(Column::Spin) => "a `spin`",
        true if row.has_some(Column::Angle) => "a moving body with an `angle`",
        true if row.has(Column::Points) => "a moving body with `points`",
        _ => return None,
    };
    Some((what, Some(row.line)))
}
