//! A film's values as CSV, in numbers that read back to the same bits.

mod gaps;
mod rows;

pub use gaps::{Gaps, STORE_FORCES};
pub use rows::TableWriter;

/// What a row stands for, in each frame.
#[derive(Clone, Copy, PartialEq)]
#[allow(missing_docs, reason = "each is named for its table")]
pub enum Table {
    Bodies,
    Totals,
    Events,
    Bonds,
    Forces,
    Variables,
}

impl Table {
    /// The names of the tables.
    pub const NAMES: [&str; 6] = ["bodies", "totals", "events", "bonds", "forces", "variables"];

    /// The table with this name.
    pub fn named(name: &str) -> Option<Self> {
        let all =
            [Self::Bodies, Self::Totals, Self::Events, Self::Bonds, Self::Forces, Self::Variables];
        Some(all[Self::NAMES.iter().position(|own| *own == name)?])
    }
}
