//! The `[bonds]` section.

use super::Target;
use super::names::Names;
use super::small_table::SmallTable;
use super::value::Bounds::{self, Any, NotNegative, Positive};
use super::value::{Field, Kind};
use crate::animation::BondKind::{self, Hinge, Rod, Rope, Spring};
use crate::sheet::{Cell, Row};
use crate::words::Word;
use crate::{Diagnostic, Report};

/// One row of `[bonds]`, which makes one bond or many alike.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BondRow {
    pub(super) line: usize,
    /// The bodies that the row joins.
    pub ends: Ends,
    /// How it holds.
    pub kind: BondKind,
    /// `None` is the distance at the start.
    pub length: Option<f64>,
    /// The stiffness of a spring, or of a rope that stretches.
    pub stiffness: Option<f64>,
    /// The force per speed of stretching. It needs a `stiffness`.
    pub damping: f64,
    /// May be infinite.
    pub strength: f64,
    /// Where a hinge is at the start.
    pub place: Option<[f64; 2]>,
    /// The spin at which a hinge turns `b` against `a`.
    pub motor: Option<f64>,
    /// The most that the motor exerts. May be infinite.
    pub torque: f64,
    /// The time before which it is not made.
    pub start: f64,
}

/// The bodies that a [`BondRow`] joins.
#[derive(Clone, Debug)]
pub enum Ends {
    /// Each body of these rows with the next, or with its neighbours in a lattice or a ring.
    Chain(Vec<u32>),
    /// One with one, one with each of many, or as many with as many in order.
    Between([Target; 2]),
}

const COLUMNS: [&str; 12] = [
    "a",
    "b",
    "kind",
    "length",
    "stiffness",
    "damping",
    "strength",
    "x",
    "y",
    "motor",
    "torque",
    "start",
];

const KIND: Field =
    Field { names: &["kind"], kind: Kind::Word(BondKind::SPELLINGS), default: "", help: "" };

pub(super) type BondTable = SmallTable<12>;

pub(super) fn heading(row: &Row) -> Result<BondTable, Diagnostic> {
    SmallTable::read(row, COLUMNS, &["a"])
}

/// Warnings go to `report`.
pub(super) fn read(
    table: BondTable,
    row: &Row,
    names: &Names,
    report: &mut Report,
) -> Result<BondRow, Diagnostic> {
    let [a, b, kind_cell, length, stiffness, damping, strength, x, y, motor, torque, start] =
        table.cells(row)?;
    let ends = ends(a, b, names)?;
    let kind = match kind_cell.is_empty() {
        true if stiffness.is_empty() => Rod,
        true => Spring,
        false => KIND.read(kind_cell)?.as_word().unwrap_or_default(),
    };
    let mut number = |cell: Cell, name: &str, bounds: Bounds, applies: bool| {
        if cell.is_empty() || (!applies && cell.number().is_ok_and(|value| value == 0.0)) {
            return Ok(None);
        }
        let value = bounds.check(cell, &format!("`{name}`"))?;
        if !applies {
            let cause = format!("`{name}` does nothing for this {kind}");
            report.push(cell.error(cause, "empty this cell, or choose another `kind`").lenient());
        }
        Ok::<_, Diagnostic>(applies.then_some(value))
    };
    let stiffness = number(stiffness, "stiffness", Positive, matches!(kind, Spring | Rope))?;
    let motor = number(motor, "motor", Any, kind == Hinge)?;
    let place = [number(x, "x", Any, kind == Hinge)?, number(y, "y", Any, kind == Hinge)?];
    let bond = BondRow {
        line: row.line,
        kind,
        length: number(
            length,
            "length",
            if kind == Spring { NotNegative } else { Positive },
            kind != Hinge,
        )?,
        stiffness,
        damping: number(damping, "damping", NotNegative, stiffness.is_some())?.unwrap_or(0.0),
        strength: number(strength, "strength", Positive, true)?.unwrap_or(f64::INFINITY),
        place: place[0].zip(place[1]).map(Into::into),
        motor,
        torque: number(torque, "torque", Positive, motor.is_some())?.unwrap_or(f64::INFINITY),
        start: number(start, "start", NotNegative, true)?.unwrap_or(0.0),
        ends,
    };
    if kind == Spring && stiffness.is_none() {
        return Err(
            kind_cell.error("the spring has no `stiffness`", "give it one, or make it a `rod`")
        );
    }
    if place[0].is_some() != place[1].is_some() {
        return Err(row.error("the hinge has only one of `x` and `y`", "give both, or neither"));
    }
    if kind == Hinge {
        check_hinge(&bond, row, names)?;
    }
    Ok(bond)
}

fn ends(a: Cell, b: Cell, names: &Names) -> Result<Ends, Diagnostic> {
    if a.is_empty() {
        return Err(a.error("`a` is missing", "name a body"));
    }
    let one = names.target(a)?;
    let other = if b.is_empty() { one.clone() } else { names.target(b)? };
    match (names.count(&one), names.count(&other), one) {
        (2.., _, Target::Rows(rows, None)) if other == Target::Rows(rows.clone(), None) => {
            Ok(Ends::Chain(rows))
        }
        (_, _, one) if one == other => Err(b.error(
            format!("{} would be bonded to itself", a.quoted()),
            "name another body under `b`; to make a chain, give this one a `count`",
        )),
        (left @ 2.., right @ 2.., _) if left != right => Err(b.error(
            format!("{} is {left} bodies and {} is {right}", a.quoted(), b.quoted()),
            "pick one as in `name[0]`, or give both the same `count`",
        )),
        (.., one) => Ok(Ends::Between([one, other])),
    }
}

fn check_hinge(bond: &BondRow, row: &Row, names: &Names) -> Result<(), Diagnostic> {
    let is_on_object = match &bond.ends {
        Ends::Chain(_) if bond.place.is_some() => {
            let remedy = "empty `x` and `y`: each hinge then lies midway between its two bodies";
            return Err(row.error("the hinges of a chain cannot all be in one place", remedy));
        }
        Ends::Chain(rows) => names.means_an_object(&Target::Rows(rows.clone(), None)),
        Ends::Between(ends) => ends.iter().any(|end| names.means_an_object(end)),
    };
    match is_on_object && bond.motor.is_some() {
        true => Err(row.error(
            "a `motor` cannot grip an object, which a hinge holds by one particle",
            "let the motor turn a solid body, and pin the object to that with two hinges",
        )),
        false => Ok(()),
    }
}
