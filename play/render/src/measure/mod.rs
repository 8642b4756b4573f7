//! Measurements of a film: formulas of its quantities, and the graphs and captions that show them.
//!
//! A [`Meter`] gathers the [`Readings`] of a shot from the film, and the renderer draws from those.

mod captions;
mod distribution;
mod gauge;
mod graph;
mod histogram;
mod lines;
mod meter;
mod panels;
mod probe;
mod quantity;
mod scan;
#[cfg(test)]
mod tests;

pub(crate) use captions::caption_text;
pub use distribution::{Bins, Distribution};
pub use gauge::Gauge;
pub use histogram::Histogram;
pub use lines::Lines;
pub use meter::{Meter, Readings};
pub(crate) use panels::{graph_areas, paint_graphs};
pub use probe::Moment;
pub use quantity::{Quantity, split_list};

/// A unit as it is printed, from the way that it is typed: `m/s²` for `m/s2`.
pub fn typeset(unit: &str) -> String {
    let signs =
        [("Msun", "M☉"), ("deg", "°"), ("^", ""), ("2", "²"), ("3", "³"), ("*", "·"), (" ", "·")];
    signs.iter().fold(unit.to_owned(), |unit, (typed, printed)| unit.replace(typed, printed))
}

/// A name with its unit, if it has one: `speed (m/s)`.
pub fn with_unit(name: &str, unit: &str) -> String {
    match (name, typeset(unit)) {
        (_, unit) if unit.is_empty() => name.to_owned(),
        ("", unit) => format!("({unit})"),
        (_, unit) => format!("{name} ({unit})"),
    }
}
