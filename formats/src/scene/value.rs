//! The kinds of value that a setting or column takes, and how a cell becomes one.

use std::sync::Arc;

use super::colors::{color, colors};
use super::context::Context;
use super::live::{Evaluated, Live, NOT_FINITE};
use super::{lists, polygon};
use crate::formula::Dimension;
use crate::sheet::Cell;
use crate::words::{Spellings, Word, closest, fold, one_of};
use crate::{Color, Diagnostic};

/// A number, or a range from which each body draws its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// The least value.
    pub low: f64,
    /// The greatest value.
    pub high: f64,
}

impl Span {
    /// One number.
    pub fn of(value: f64) -> Self {
        Self { low: value, high: value }
    }

    /// The value `share` of the way from `low` to `high`.
    pub fn at(self, share: f64) -> f64 {
        if self.is_single() { self.low } else { self.low + share * (self.high - self.low) }
    }

    /// Whether this is one number rather than a range.
    pub fn is_single(self) -> bool {
        self.low == self.high
    }
}

/// The name, meaning and kind of one setting or column.
#[derive(Debug)]
pub(super) struct Field {
    /// The name, then its synonyms.
    pub names: &'static [&'static str],
    pub kind: Kind,
    /// The kind of quantity that its numbers are.
    pub dimension: Dimension,
    /// What an empty cell stands for, spelled as in a file. May be empty itself.
    pub default: &'static str,
    pub help: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Number(Bounds),
    /// A number or a range `a..b`.
    Range(Bounds),
    Whole(u64, u64),
    /// A whole number of pixels, or a length with a unit.
    Side,
    Word(Spellings),
    WordOrNumber(Spellings, Bounds),
    WordOrRange(Spellings, Bounds),
    Flag,
    /// `yes`, `no`, or one of the words or a number in place of `yes`.
    FlagOrNumber(Spellings, Bounds),
    /// `x y`, or `off`.
    Point,
    /// `WxH` in pixels, or `off`.
    Size,
    Color,
    /// One colour, several between `|`, `rainbow`, or an image file and `@end`.
    Colors,
    Text,
    /// The corners of a polygon: `x y x y …`.
    Corners,
    /// SVG path data.
    Path,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bounds {
    Any,
    Positive,
    NotNegative,
    Between(f64, f64),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Span(Span),
    Computed(Arc<Evaluated>),
    Live(Arc<Live>),
    Path(Arc<kurbo::BezPath>),
    Whole(u64),
    Point([f64; 2]),
    Corners(Box<[[f64; 2]]>),
    /// An index into the field's spellings.
    Word(usize),
    Flag(bool),
    Colors(Box<[Color]>),
    Rainbow,
    /// The name of an image file, without its `@end`.
    Photo(Box<str>),
    Text(Box<str>),
}

impl Field {
    /// One for a section whose columns have no table of their own.
    pub const fn of(names: &'static [&'static str], kind: Kind) -> Self {
        Self { names, kind, dimension: Dimension::NONE, default: "", help: "" }
    }

    pub fn of_numbers(
        names: &'static [&'static str],
        bounds: Bounds,
        dimension: Dimension,
    ) -> Self {
        Self { dimension, ..Self::of(names, Kind::Number(bounds)) }
    }

    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    pub fn is_named(&self, folded: &str) -> bool {
        // The names in the tables need only lose their separators.
        self.names.iter().any(|name| name.bytes().filter(|&byte| byte != b'_').eq(folded.bytes()))
    }

    /// The value of a filled cell.
    pub fn read(&self, cell: Cell, context: Context) -> Result<Value, Diagnostic> {
        let (bare, single) = (cell.unwrapped(), Context { count: None, ..context });
        let is_numeric = |words| self.find_word(bare, words).is_none() && context.is_numeric(cell);
        Ok(match self.kind {
            Kind::Number(bounds) => single.value(cell, self, bounds)?,
            Kind::Range(bounds) => self.range(cell, bounds, context)?,
            Kind::Whole(least, most) => Value::Whole(self.whole(cell, least..=most, context)?),
            Kind::Side => self.side(cell, context)?,
            Kind::Word(words) => Value::Word(self.word(bare, words, "")?),
            Kind::WordOrRange(words, bounds) if is_numeric(words) => {
                self.range(cell, bounds, context)?
            }
            Kind::WordOrNumber(words, bounds) | Kind::FlagOrNumber(words, bounds)
                if is_numeric(words) =>
            {
                single.value(cell, self, bounds)?
            }
            Kind::WordOrNumber(words, _) | Kind::WordOrRange(words, _) => {
                Value::Word(self.word(bare, words, "a number, ")?)
            }
            Kind::FlagOrNumber(words, _) => match self.find_word(bare, words) {
                Some(word) => Value::Word(word),
                None => Value::Flag(self.flag(bare, context)?),
            },
            Kind::Point if fold(cell.text) != "off" => {
                Value::Point(lists::point(bare, self, context)?)
            }
            Kind::Size if fold(cell.text) != "off" => Value::Point(self.size(bare)?),
            Kind::Flag | Kind::Point | Kind::Size => Value::Flag(self.flag(bare, context)?),
            Kind::Color => Value::Colors([color(cell)?].into()),
            Kind::Colors => colors(bare)?,
            Kind::Text => Value::Text(cell.text.into()),
            Kind::Corners => {
                Value::Corners(polygon::read(bare, &lists::numbers(bare, self, context)?)?.into())
            }
            Kind::Path => Value::Path(Arc::new(lists::path(bare, self, context)?)),
        })
    }

    pub fn label(&self) -> String {
        format!("`{}`", self.name())
    }

    fn range(&self, cell: Cell, bounds: Bounds, context: Context) -> Result<Value, Diagnostic> {
        let bare = cell.unwrapped().text;
        let Some((low, high)) = bare.split_once("..").or_else(|| bare.split_once('…')) else {
            return context.value(cell, self, bounds);
        };
        if high.starts_with('.') || low.trim().is_empty() || high.trim().is_empty() {
            let cause = format!("{} is not a range", cell.quoted());
            return Err(cell.error(cause, "write two numbers around two points, as in `0.5..2`"));
        }
        context.range(cell, [low, high].map(|end| cell.part(end)), self, bounds)
    }

    fn whole(
        &self,
        cell: Cell,
        range: std::ops::RangeInclusive<u64>,
        context: Context,
    ) -> Result<u64, Diagnostic> {
        if cell.is_number() {
            return cell.whole(&self.label(), range);
        }
        let value = context.number(cell, self, Bounds::Any)?;
        // `0.3/0.1` is meant to be 3.
        let is_whole =
            (value - value.round()).abs() <= 1e-9 && (0.0..1e19).contains(&value.round());
        Some(value.round() as u64).filter(|whole| is_whole && range.contains(whole)).ok_or_else(
            || {
                let (label, value) = (self.label(), super::context::shown(value));
                cell.error(
                    format!("{label} cannot be {}, which is {value}", cell.quoted()),
                    format!("write a whole number from {} to {}", range.start(), range.end()),
                )
            },
        )
    }

    fn side(&self, cell: Cell, context: Context) -> Result<Value, Diagnostic> {
        let kind = Context::of(context.variables).term(cell, None)?.0.kind;
        if kind.has_unit && kind.dimension != Dimension::NONE {
            return context.number(cell, self, Bounds::Positive).map(Value::number);
        }
        let pixels = Self { dimension: Dimension::NONE, ..*self };
        pixels.whole(cell, 1..=crate::limits::SIDE.into(), context).map(Value::Whole)
    }

    fn size(&self, cell: Cell) -> Result<[f64; 2], Diagnostic> {
        let Some((width, height)) = cell.text.split_once(['x', 'X', '×']) else {
            let cause = format!("{} cannot be {}", self.label(), cell.quoted());
            return Err(
                cell.error(cause, "write its width and height in pixels, as in `1080x1920`")
            );
        };
        let side = |text| cell.part(text).whole(&self.label(), 1..=crate::limits::SIDE.into());
        Ok([side(width)? as f64, side(height)? as f64])
    }

    fn find_word(&self, cell: Cell, words: Spellings) -> Option<usize> {
        let folded = fold(cell.text);
        words.iter().position(|word| word.iter().any(|one| fold(one) == folded))
    }

    fn word(&self, cell: Cell, words: Spellings, others: &str) -> Result<usize, Diagnostic> {
        self.find_word(cell, words).ok_or_else(|| {
            let names = words.iter().map(|word| word[0]);
            let remedy = match closest(cell.text, names.clone()) {
                Some(word) => format!("did you mean `{word}`?"),
                None => format!("write {others}{}", one_of(names)),
            };
            cell.error(format!("{} cannot be {}", self.label(), cell.quoted()), remedy)
        })
    }

    fn flag(&self, cell: Cell, context: Context) -> Result<bool, Diagnostic> {
        const WORDS: Spellings = &[
            &["yes", "y", "true", "on", "wahr", "vrai", "verdadero"],
            &["no", "n", "false", "off", "falsch", "faux", "falso"],
        ];
        let number = context.is_numeric(cell).then(|| context.number(cell, self, Bounds::Any));
        match number {
            Some(Ok(value)) if value == 0.0 || value == 1.0 => Ok(value == 1.0),
            _ => Ok(self.word(cell, WORDS, "")? == 0),
        }
    }
}

impl Bounds {
    /// What to do about a value that is out of bounds.
    pub fn remedy_for(self, value: f64) -> Option<String> {
        /// Far beyond any physical quantity, and small enough that products of a few stay finite.
        const LARGEST: f64 = 1e60;
        let wanted = match self {
            _ if !value.is_finite() => return Some(NOT_FINITE.to_owned()),
            Self::Positive if value <= 0.0 => "above 0".to_owned(),
            Self::NotNegative if value < 0.0 => "of 0 or more".to_owned(),
            Self::Between(low, high) if !(low..=high).contains(&value) => {
                format!("from {low} to {high}")
            }
            Self::Positive if value < 1.0 / LARGEST => "of at least 1e-60".to_owned(),
            _ if value.abs() > LARGEST => "of at most 1e60, in larger units".to_owned(),
            _ => return None,
        };
        Some(format!("write a number {wanted}"))
    }

    /// The plain number in `cell`. `what` names it in the error.
    pub fn check(self, cell: Cell, what: &str) -> Result<f64, Diagnostic> {
        self.admit(cell.number()?, cell, || what.to_owned())
    }

    /// The value of `cell`, if it is within bounds.
    pub fn admit(
        self,
        value: f64,
        cell: Cell,
        what: impl Fn() -> String,
    ) -> Result<f64, Diagnostic> {
        match self.remedy_for(value) {
            Some(remedy) => {
                Err(cell.error(format!("{} cannot be {}", what(), cell.quoted()), remedy))
            }
            None => Ok(value),
        }
    }
}

impl Value {
    pub fn number(value: f64) -> Self {
        Self::Span(Span::of(value))
    }

    pub fn as_span(&self) -> Option<Span> {
        match self {
            Self::Span(span) => Some(*span),
            Self::Computed(formula) => Some(formula.hull),
            _ => None,
        }
    }

    pub fn as_live(&self) -> Option<&Live> {
        if let Self::Live(live) = self { Some(live) } else { None }
    }

    /// The formula of a field, which may be constant. `None` if that is 0.
    pub fn as_field(&self) -> Option<Live> {
        let constant = self.as_number().filter(|&value| value != 0.0).map(Live::constant);
        constant.or_else(|| self.as_live().cloned())
    }

    pub fn as_number(&self) -> Option<f64> {
        self.as_span().map(|span| span.low)
    }

    pub fn as_whole(&self) -> Option<u64> {
        if let Self::Whole(value) = self { Some(*value) } else { None }
    }

    pub fn as_word<W: Word>(&self) -> Option<W> {
        if let Self::Word(index) = self { W::ALL.get(*index).copied() } else { None }
    }

    pub fn as_flag(&self) -> Option<bool> {
        if let Self::Flag(value) = self { Some(*value) } else { None }
    }

    /// A number, or for a flag `usual` or 0.
    pub fn as_amount(&self, usual: f64) -> Option<f64> {
        self.as_flag().map(|is_on| if is_on { usual } else { 0.0 }).or(self.as_number())
    }

    /// The seconds that a trail lasts. The word `all` is infinite.
    pub fn as_trails(&self) -> f64 {
        self.as_amount(crate::View::USUAL_TRAILS).unwrap_or(f64::INFINITY)
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}
