//! The text of a caption, with formulas in braces.

use super::Formula;
use crate::animation::Variable;
use crate::{Diagnostic, UnitSystem};

/// A caption, cut into its parts.
#[derive(Clone, Debug, Default)]
pub struct Template {
    parts: Vec<Part>,
    doubts: Vec<Diagnostic>,
}

/// A piece of a [`Template`].
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// Text to show as it is.
    Text(String),
    /// A value to show.
    Value {
        /// What gives the value.
        formula: Formula,
        /// How it is written.
        format: Format,
        /// The part as the caption has it, with its braces.
        source: String,
    },
}

/// What follows the colon in `{t:.1}`: an optional `+`, a point and a number of digits, and a style.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Format {
    has_sign: bool,
    digits: Option<usize>,
    /// `f` for decimals, `e` for a power of ten, `g` for significant digits or `%`.
    style: Option<char>,
}

impl Template {
    /// Reads a caption of a film that has no variables and no units.
    pub fn parse(text: &str) -> Self {
        Self::parse_for(text, &[], None)
    }

    /// Reads a caption. Braces that hold no formula are text, and `{{` and `}}` are one brace.
    pub fn parse_for(text: &str, variables: &[Variable], units: Option<UnitSystem>) -> Self {
        let (mut template, mut rest) = (Self::default(), text);
        while let Some(start) = rest.find(['{', '}']) {
            template.push_text(&rest[..start]);
            let (brace, after) = rest[start..].split_at(1);
            let end = after.find(['{', '}']).filter(|&end| after[end..].starts_with('}'));
            let value = end.filter(|_| brace == "{").and_then(|end| {
                Some((template.value(&after[..end], variables, units)?, &after[end + 1..]))
            });
            rest = match value {
                Some((part, after)) => {
                    template.parts.push(part);
                    after
                }
                None => {
                    template.push_text(brace);
                    after.strip_prefix(brace).unwrap_or(after)
                }
            };
        }
        template.push_text(rest);
        template
    }

    /// Its parts, in order.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Its formulas, in order.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.parts.iter().filter_map(|part| match part {
            Part::Text(_) => None,
            Part::Value { formula, .. } => Some(formula),
        })
    }

    /// Why some braces with letters in them are text.
    pub(crate) fn doubts(&self) -> &[Diagnostic] {
        &self.doubts
    }

    fn push_text(&mut self, text: &str) {
        match self.parts.last_mut() {
            Some(Part::Text(before)) => before.push_str(text),
            _ if text.is_empty() => {}
            _ => self.parts.push(Part::Text(text.to_owned())),
        }
    }

    fn value(
        &mut self,
        inside: &str,
        variables: &[Variable],
        units: Option<UnitSystem>,
    ) -> Option<Part> {
        let (text, format) = inside.split_once(':').unwrap_or((inside, ""));
        if !text.contains(char::is_alphabetic) && format.is_empty() {
            return None;
        }
        let source = format!("{{{inside}}}");
        let part = Formula::parse_for(text, variables, units)
            .and_then(|formula| Ok(Part::Value { formula, format: Format::of(format)?, source }));
        part.map_err(|doubt| self.doubts.push(doubt)).ok()
    }
}

impl Format {
    const MOST_DIGITS: usize = 17;

    fn of(text: &str) -> Result<Self, Diagnostic> {
        let text = text.trim();
        let unsigned = text.strip_prefix('+').unwrap_or(text);
        let digits = unsigned.strip_suffix(['f', 'e', 'g', '%']).unwrap_or(unsigned);
        let count = digits.strip_prefix('.').and_then(|count| count.parse().ok());
        let count = count.filter(|&count| count <= Self::MOST_DIGITS);
        if count.is_none() && !digits.is_empty() {
            let remedy = "write `.2` for two decimals, `.3g` for three digits, or `.2e`";
            return Err(Diagnostic::error("the format after `:` is unknown", remedy));
        }
        let style = unsigned[digits.len()..].chars().next();
        Ok(Self { has_sign: unsigned.len() < text.len(), digits: count, style })
    }

    /// A value as text. With no format it has three significant digits, or all of its whole part.
    pub fn show(self, value: f64) -> String {
        if !value.is_finite() {
            return "–".to_owned();
        }
        let size = value.abs();
        let text = match (self.style, self.digits) {
            (Some('%'), digits) => format!("{:.*}%", digits.unwrap_or(0), 100.0 * size),
            (Some('e'), digits) => format!("{size:.*e}", digits.unwrap_or(2)),
            (None, None) if size.fract() == 0.0 && size < 1e9 => size.to_string(),
            (Some('g'), digits) | (None, digits @ None) => significant(size, digits.unwrap_or(3)),
            (_, digits) => format!("{size:.*}", digits.unwrap_or(2)),
        };
        let is_zero = !text.contains(|digit| ('1'..='9').contains(&digit));
        match (value < 0.0 && !is_zero, self.has_sign) {
            (true, _) => format!("-{text}"),
            (false, true) => format!("+{text}"),
            (false, false) => text,
        }
    }
}

fn significant(size: f64, digits: usize) -> String {
    let scientific = format!("{size:.*e}", digits.saturating_sub(1));
    match scientific.rsplit('e').next().and_then(|power| power.parse::<isize>().ok()) {
        Some(power @ -4..6) => format!("{size:.*}", (digits as isize - 1 - power).max(0) as usize),
        _ => scientific,
    }
}
