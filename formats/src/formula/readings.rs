//! The names that captions and graphs may read.

use super::{Dimension, Formula};
use crate::UnitSystem;
use crate::animation::{BODY_COLUMNS, BodyColumn, TOTAL_COLUMNS, TotalColumn, Variable};
use crate::words::fold;

/// What a name in a caption or a graph stands for. A column is spelled as its table has it.
#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    /// `t` or `time`.
    Time,
    /// The number of the frame.
    Frame,
    /// The variable with this index.
    Variable(usize),
    /// A column of the `totals` table.
    Total(&'static str),
    /// A column of the `bodies` table, or `pressure`, for the bodies of the caption or the graph.
    Own(&'static str),
    /// The same for the body with this name, such as `ball` or `bead[2]`.
    Body(String, &'static str),
}

/// The columns that are neither a body's nor a total, for their units.
const OTHERS: &[(&str, Dimension)] = &[
    (Reading::PRESSURE, Dimension::STIFFNESS),
    ("force", Dimension::FORCE),
    ("length", Dimension::LENGTH),
    ("impulse", Dimension::MOMENTUM),
];

fn body_column(name: &str) -> Option<&'static str> {
    let name = fold(name);
    Reading::body_columns().find(|column| fold(column) == name)
}

impl Reading {
    /// The force on a body for each unit of its length.
    pub const PRESSURE: &str = "pressure";

    /// What a name means. A column that both tables have is a body's if the row `has_body`.
    pub fn of(name: &str, variables: &[Variable], has_body: bool) -> Option<Self> {
        if let Some((body, column)) = name.rsplit_once('.') {
            return body_column(column).map(|column| Self::Body(body.to_owned(), column));
        }
        let own = body_column(name).map(Self::Own);
        let total = TotalColumn::named(name).map(|column| Self::Total(column.name));
        let column = if has_body { own.or(total) } else { total.or(own) };
        match (super::variable_named(variables, name), fold(name).as_str()) {
            (Some(index), _) => Some(Self::Variable(index)),
            (None, "t" | "time") => Some(Self::Time),
            (None, "frame") => Some(Self::Frame),
            _ => column,
        }
    }

    /// The columns that a body has.
    pub fn body_columns() -> impl Iterator<Item = &'static str> {
        BODY_COLUMNS.iter().map(|column| column.name).chain([Self::PRESSURE])
    }

    /// The columns of the whole scene.
    pub fn total_columns() -> impl Iterator<Item = &'static str> {
        TOTAL_COLUMNS.iter().map(|column| column.name)
    }
}

/// The dimension of a column of any table, with or without a body before it.
pub(super) fn dimension_of(name: &str) -> Option<Dimension> {
    let column = name.rsplit('.').next()?;
    (BodyColumn::named(column).map(|column| column.dimension))
        .or_else(|| TotalColumn::named(column).map(|column| column.dimension))
        .or_else(|| OTHERS.iter().find(|(other, _)| *other == fold(column)).map(|other| other.1))
}

/// The unit of a column of any table, as a formula would write it. Empty if it has none.
pub fn unit_of(column: &str, units: Option<UnitSystem>) -> String {
    units.and_then(|system| Some(Formula::parse(column).ok()?.unit(system))).unwrap_or_default()
}
