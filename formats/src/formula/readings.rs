//! The names that captions and graphs may read.

use super::Dimension;
use crate::animation::Variable;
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

const TOTALS: &[(&str, Dimension)] = &[
    ("bodies", Dimension::NONE),
    ("bonds", Dimension::NONE),
    ("mass", Dimension::MASS),
    ("px", Dimension::MOMENTUM),
    ("py", Dimension::MOMENTUM),
    ("angular_momentum", Dimension::ANGULAR_MOMENTUM),
    ("kinetic", Dimension::ENERGY),
    ("potential", Dimension::ENERGY),
    ("energy", Dimension::ENERGY),
    ("collisions", Dimension::NONE),
    ("heat", Dimension::ENERGY),
    ("work", Dimension::ENERGY),
];

const BODIES: &[(&str, Dimension)] = &[
    ("id", Dimension::NONE),
    ("x", Dimension::LENGTH),
    ("y", Dimension::LENGTH),
    ("vx", Dimension::SPEED),
    ("vy", Dimension::SPEED),
    ("speed", Dimension::SPEED),
    ("angle", Dimension::ANGLE),
    ("spin", Dimension::SPIN),
    ("mass", Dimension::MASS),
    ("radius", Dimension::LENGTH),
    ("width", Dimension::LENGTH),
    ("height", Dimension::LENGTH),
    ("ax", Dimension::ACCELERATION),
    ("ay", Dimension::ACCELERATION),
    ("px", Dimension::MOMENTUM),
    ("py", Dimension::MOMENTUM),
    ("kinetic", Dimension::ENERGY),
    (Reading::PRESSURE, Dimension::STIFFNESS),
];

/// The columns of the tables that only `play plot` draws.
const OTHERS: &[(&str, Dimension)] = &[
    ("t", Dimension::TIME),
    ("time", Dimension::TIME),
    ("fx", Dimension::FORCE),
    ("fy", Dimension::FORCE),
    ("force", Dimension::FORCE),
    ("torque", Dimension::ENERGY),
    ("length", Dimension::LENGTH),
    ("impulse", Dimension::MOMENTUM),
];

fn find(table: &[(&'static str, Dimension)], name: &str) -> Option<(&'static str, Dimension)> {
    let name = fold(name);
    table.iter().find(|(own, _)| fold(own) == name).copied()
}

impl Reading {
    /// The force on a body for each unit of its length.
    pub const PRESSURE: &str = "pressure";

    /// What a name means. A column that both tables have is a body's if the row `has_body`.
    pub fn of(name: &str, variables: &[Variable], has_body: bool) -> Option<Self> {
        if let Some((body, column)) = name.rsplit_once('.') {
            return find(BODIES, column).map(|(column, _)| Self::Body(body.to_owned(), column));
        }
        let own = find(BODIES, name).map(|(column, _)| Self::Own(column));
        let total = find(TOTALS, name).map(|(column, _)| Self::Total(column));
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
        BODIES.iter().map(|(name, _)| *name)
    }

    /// The columns of the whole scene.
    pub fn total_columns() -> impl Iterator<Item = &'static str> {
        TOTALS.iter().map(|(name, _)| *name)
    }
}

/// The dimension of a column of any table, with or without a body before it.
pub(super) fn dimension_of(name: &str) -> Option<Dimension> {
    let column = name.rsplit('.').next()?;
    [BODIES, TOTALS, OTHERS].iter().find_map(|table| find(table, column)).map(|found| found.1)
}
