//! The units of a film's numbers, as the picture and the window print them.

use flipbook_formats::animation::Header;
use flipbook_formats::formula;

use crate::brief;
use crate::measure::{typeset, with_unit};

/// The title of an axis or a legend, with the unit of `column` if the film has units: `speed (m/s)`.
pub fn title(header: &Header, name: &str, column: &str) -> String {
    with_unit(name, &formula::unit_of(column, header.units))
}

/// A value of `column` in about `digits` digits, with its unit if the film has units: `2.5 m/s`.
pub fn amount(header: &Header, value: f64, digits: usize, column: &str) -> String {
    let unit = typeset(&formula::unit_of(column, header.units));
    let space = if unit.is_empty() || unit.starts_with('°') { "" } else { " " };
    format!("{}{space}{unit}", brief(value, digits))
}
