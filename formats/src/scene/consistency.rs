//! What must hold between the cells of one row of `[bodies]`.

use super::BodyRow;
use super::columns::Column::{self, *};
use super::columns::Layout;
use crate::Diagnostic;
use crate::sheet::Cell;

/// The cell to point at, the cause and the remedy.
type Breach = (Column, String, String);

fn breach(
    column: Column,
    cause: impl Into<String>,
    remedy: impl Into<String>,
) -> Result<(), Breach> {
    Err((column, cause.into(), remedy.into()))
}

fn name(column: Column) -> &'static str {
    column.field().name()
}

impl BodyRow {
    pub(super) fn check<'a>(&self, cell: impl Fn(Column) -> Cell<'a>) -> Result<(), Diagnostic> {
        let filled = self.values.iter().fold(0, |set, (column, _)| set | 1 << *column as u128);
        let checks = Checks { row: self, filled };
        let outcome = checks.pairs().and_then(|()| checks.motion());
        let outcome = outcome.and_then(|()| checks.shape()).and_then(|()| checks.group());
        outcome.map_err(|(column, cause, remedy)| cell(column).error(cause, remedy))
    }
}

struct Checks<'a> {
    row: &'a BodyRow,
    /// A bit for each column that has a value, since a million rows may be checked.
    filled: u128,
}

impl Checks<'_> {
    fn has(&self, column: Column) -> bool {
        self.filled & (1 << column as u128) != 0
    }

    fn first_of(&self, columns: &[Column]) -> Option<Column> {
        columns.iter().copied().find(|&column| self.has(column))
    }

    fn pairs(&self) -> Result<(), Breach> {
        let overdetermined = self.first_of(&SIZES).map(|_| (Density, Mass));
        for (one, other) in EXCLUSIVE.iter().copied().chain(overdetermined) {
            if self.has(one) && self.has(other) {
                let cause = format!("`{}` and `{}` are both given", name(one), name(other));
                return breach(one, cause, "empty one of the two cells");
            }
        }
        for &(one, other) in NEEDS {
            let follows = match (one, other) {
                (Width, Height) | (Height, Width) => self.has(Sprite) || self.has(Text),
                (Text, Height) => self.has(Width),
                _ => false,
            };
            if self.has(one) && !self.has(other) && !follows {
                let cause = format!("`{}` is given without `{}`", name(one), name(other));
                return breach(one, cause, format!("give `{}` too", name(other)));
            }
        }
        Ok(())
    }

    fn motion(&self) -> Result<(), Breach> {
        let row = self.row;
        let is_plain_disc =
            self.first_of(&[Width, Height, Sprite, Points, Path, Thickness, Stiffness]).is_none();
        let is_fixed = self.has(Fixed) && row.flag(Fixed) == Some(true);
        let pushed = || [Fx, Fy, Torque].into_iter().find(|&column| row.has_some(column));
        if is_plain_disc && self.has(Speed) && row.has_some(Angle) && !self.has(Direction) {
            let cause =
                "`angle` beside `speed` is ambiguous: it turns the disc, and does not aim it";
            let remedy = "name this column `direction` to aim the disc, or give `direction` too";
            breach(Angle, cause, remedy)
        } else if is_fixed && self.has(Stiffness) {
            let remedy = "stand it on the floor, or bond it to a fixed body";
            breach(Fixed, "a fixed object could neither bend nor break", remedy)
        } else if is_fixed && (self.has(Orbit) || row.layout() == Layout::Galaxy) {
            breach(Fixed, "a fixed body cannot orbit", "empty this cell")
        } else if self.has(Fluid) && !is_fixed {
            breach(Fluid, "a `fluid` is not `fixed`", "write `yes` under `fixed`")
        } else if self.has(Fluid)
            && let Some(column) = pushed()
        {
            breach(column, "no force moves a `fluid`", "empty this cell")
        } else {
            Ok(())
        }
    }

    fn shape(&self) -> Result<(), Breach> {
        let row = self.row;
        if self.has(Stiffness)
            && let Some(column) = self.first_of(&[Torque, Inertia, Fluid, Thickness, Path])
            && (column != Torque || row.has_some(Torque))
        {
            let cause = format!("an object is made of particles, and takes no `{}`", name(column));
            return breach(column, cause, "empty this cell, or its `stiffness`");
        }
        if self.has(Inertia) && row.inertia_factor().is_some() && !row.is_round() {
            let remedy = "give it a `radius`, or write its moment of inertia as a number";
            return breach(Inertia, "this `inertia` is that of a round body", remedy);
        }
        if !self.has(Thickness) {
            return Ok(());
        }
        let is_too_thick =
            |member| match (row.span_of(Thickness, member), row.span_of(Radius, member)) {
                (Some(thickness), Some(radius)) => thickness.high > radius.low,
                _ => false,
            };
        let differ = row.is_indexed(Thickness) || row.is_indexed(Radius);
        if !self.has(Radius) && !self.has(Path) {
            let remedy = "give `radius` for a ring, or `path` for a track";
            breach(Thickness, "`thickness` is given without `radius` or `path`", remedy)
        } else if self.has(Path) && row.span(Thickness).is_some_and(|span| !span.is_single()) {
            breach(Thickness, "the tracks of one row differ in `thickness`", "write one number")
        } else if (0..if differ { row.count() } else { 1 }).any(is_too_thick) {
            let remedy = "make it at most the `radius`, which is the outer one";
            breach(Thickness, "the ring is thicker than its radius", remedy)
        } else {
            Ok(())
        }
    }

    fn group(&self) -> Result<(), Breach> {
        let row = self.row;
        if self.has(End) {
            let start = row.span(Start).map_or(0.0, |start| start.low);
            if row.span(End).is_some_and(|end| end.high <= start) {
                return breach(End, "it ends before it starts", "make `end` later than `start`");
            }
        }
        let layout = row.layout();
        match self.first_of(if layout.is_lattice() { &[Spread] } else { &[Columns, Spacing] }) {
            Some(column) => breach(
                column,
                format!("`{}` means nothing to the layout `{layout}`", name(column)),
                "empty this cell, or choose another `layout`",
            ),
            None => Ok(()),
        }
    }
}

pub(super) const SIZES: [Column; 6] = [Radius, Width, Height, Sprite, Points, Path];

/// Pairs of columns that say the same thing in two ways, or contradict each other.
const EXCLUSIVE: &[(Column, Column)] = &[
    (Speed, Vx),
    (Speed, Vy),
    (Width, Radius),
    (Height, Radius),
    (Red, Color),
    (Points, Radius),
    (Points, Width),
    (Points, Height),
    (Points, Sprite),
    (Path, Radius),
    (Path, Width),
    (Path, Height),
    (Path, Points),
    (Path, Sprite),
    (Thickness, Sprite),
    (Text, Radius),
    (Text, Sprite),
    (Text, Points),
    (Text, Path),
    (Text, Thickness),
    (BreaksAt, Strength),
    (On, Orbit),
    (DrawRadius, Stiffness),
];

/// Columns that mean nothing without another.
const NEEDS: &[(Column, Column)] = &[
    (Direction, Speed),
    (Width, Height),
    (Height, Width),
    (Red, Green),
    (Green, Blue),
    (Blue, Red),
    (Strength, Stiffness),
    (BreaksAt, Stiffness),
    (Damping, Stiffness),
    (Text, Height),
    (SpriteFrames, Sprite),
    (SpriteFps, Sprite),
    (Arc, Radius),
    (Arc, Thickness),
];
