//! The kinds of value that a setting or column takes, and how a cell becomes one.

use super::polygon;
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
    Word(Spellings),
    WordOrNumber(Spellings, Bounds),
    Flag,
    /// `yes`, `no`, or a number in place of `yes`.
    FlagOrNumber(Bounds),
    /// `x y`, or `off`.
    Point,
    /// One colour, or several between `|`.
    Colors,
    Text,
    /// The corners of a polygon: `x y x y …`.
    Corners,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Bounds {
    Any,
    Positive,
    NotNegative,
    Between(f64, f64),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Span(Span),
    Whole(u64),
    Point([f64; 2]),
    Corners(Box<[[f64; 2]]>),
    /// An index into the field's spellings.
    Word(usize),
    Flag(bool),
    Colors(Box<[Color]>),
    Text(Box<str>),
}

impl Field {
    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    pub fn is_named(&self, folded: &str) -> bool {
        // The names in the tables need only lose their separators.
        self.names.iter().any(|name| name.bytes().filter(|&byte| byte != b'_').eq(folded.bytes()))
    }

    /// The value of a filled cell.
    pub fn read(&self, cell: Cell) -> Result<Value, Diagnostic> {
        let bare = cell.unwrapped();
        Ok(match self.kind {
            Kind::Number(bounds) => Value::number(self.bounded(cell, bounds)?),
            Kind::Range(bounds) => Value::Span(self.range(cell, bounds)?),
            Kind::Whole(least, most) => Value::Whole(cell.whole(&self.label(), least..=most)?),
            Kind::Word(words) => Value::Word(self.word(bare, words, "")?),
            Kind::WordOrNumber(_, bounds) if cell.is_number() => {
                Value::number(self.bounded(cell, bounds)?)
            }
            Kind::WordOrNumber(words, _) => Value::Word(self.word(bare, words, "a number, ")?),
            Kind::FlagOrNumber(bounds) if cell.is_number() => {
                Value::number(self.bounded(cell, bounds)?)
            }
            Kind::Point if fold(cell.text) != "off" => Value::Point(self.point(bare)?),
            Kind::Flag | Kind::FlagOrNumber(_) | Kind::Point => Value::Flag(self.flag(bare)?),
            Kind::Colors => Value::Colors(
                bare.text.split('|').map(|one| color(cell.part(one))).collect::<Result<_, _>>()?,
            ),
            Kind::Text => Value::Text(cell.text.into()),
            Kind::Corners => Value::Corners(polygon::read(bare)?.into()),
        })
    }

    fn label(&self) -> String {
        format!("`{}`", self.name())
    }

    fn bounded(&self, cell: Cell, bounds: Bounds) -> Result<f64, Diagnostic> {
        bounds.check(cell, &self.label())
    }

    fn range(&self, cell: Cell, bounds: Bounds) -> Result<Span, Diagnostic> {
        let bare = cell.unwrapped().text;
        let Some((low, high)) = bare.split_once("..").or_else(|| bare.split_once('…')) else {
            return self.bounded(cell, bounds).map(Span::of);
        };
        if high.starts_with('.') || low.trim().is_empty() || high.trim().is_empty() {
            let cause = format!("{} is not a range", cell.quoted());
            return Err(cell.error(cause, "write two numbers around two points, as in `0.5..2`"));
        }
        let (a, b) =
            (self.bounded(cell.part(low), bounds)?, self.bounded(cell.part(high), bounds)?);
        Ok(Span { low: a.min(b), high: a.max(b) })
    }

    fn point(&self, cell: Cell) -> Result<[f64; 2], Diagnostic> {
        let parts: Vec<&str> = match cell.text.contains(' ') {
            true => cell.text.split_whitespace().map(|part| part.trim_end_matches(',')).collect(),
            false => cell.text.split(',').collect(),
        };
        match parts[..] {
            [x, y] => Ok([
                self.bounded(cell.part(x), Bounds::Any)?,
                self.bounded(cell.part(y), Bounds::Any)?,
            ]),
            _ => Err(cell.error(format!("{} is not a point", cell.quoted()), "write `x y`")),
        }
    }

    fn word(&self, cell: Cell, words: Spellings, others: &str) -> Result<usize, Diagnostic> {
        let folded = fold(cell.text);
        let found = words.iter().position(|word| word.iter().any(|one| fold(one) == folded));
        found.ok_or_else(|| {
            let names = words.iter().map(|word| word[0]);
            let remedy = match closest(cell.text, names.clone()) {
                Some(word) => format!("did you mean `{word}`?"),
                None => format!("write {others}{}", one_of(names)),
            };
            cell.error(format!("{} cannot be {}", self.label(), cell.quoted()), remedy)
        })
    }

    fn flag(&self, cell: Cell) -> Result<bool, Diagnostic> {
        const WORDS: Spellings = &[
            &["yes", "y", "true", "on", "wahr", "vrai", "verdadero"],
            &["no", "n", "false", "off", "falsch", "faux", "falso"],
        ];
        match cell.number() {
            Ok(value) if value == 0.0 || value == 1.0 => Ok(value == 1.0),
            _ => Ok(self.word(cell, WORDS, "")? == 0),
        }
    }
}

impl Bounds {
    /// Far beyond any physical quantity, and small enough that products of a few stay finite.
    const LARGEST: f64 = 1e60;

    /// The number in `cell`. `what` names it in the error.
    pub fn check(self, cell: Cell, what: &str) -> Result<f64, Diagnostic> {
        let value = cell.number()?;
        let wanted = match self {
            Self::Positive if value <= 0.0 => "above 0".to_owned(),
            Self::NotNegative if value < 0.0 => "of 0 or more".to_owned(),
            Self::Between(low, high) if !(low..=high).contains(&value) => {
                format!("from {low} to {high}")
            }
            Self::Positive if value < 1.0 / Self::LARGEST => "of at least 1e-60".to_owned(),
            _ if value.abs() > Self::LARGEST => "of at most 1e60, in larger units".to_owned(),
            _ => return Ok(value),
        };
        let cause = format!("{what} cannot be {}", cell.quoted());
        Err(cell.error(cause, format!("write a number {wanted}")))
    }
}

/// A CSS colour, `r g b`, or one gray value.
pub(super) fn color(cell: Cell) -> Result<Color, Diagnostic> {
    let text = cell.unwrapped().text;
    let level = |part| cell.part(part).whole("a colour value", 0..=255).map(|level| level as u8);
    let parts: Vec<&str> = text.split([' ', ',', ';']).filter(|part| !part.is_empty()).collect();
    let share = |part| cell.part(part).number().ok().filter(|share| (0.0..=1.0).contains(share));
    if let Some(shares @ [_, _, _]) =
        parts.iter().map(|part| share(part)).collect::<Option<Vec<_>>>().as_deref()
        && shares.iter().any(|share| share.fract() != 0.0)
    {
        let [red, green, blue] = [0, 1, 2].map(|index| (255.0 * shares[index]).round() as u8);
        return Ok(Color::rgb(red, green, blue));
    }
    match parts[..] {
        [red, green, blue] if cell.part(red).is_number() => {
            Ok(Color::rgb(level(red)?, level(green)?, level(blue)?))
        }
        _ if cell.is_number() => level(cell.text).map(|gray| Color::rgb(gray, gray, gray)),
        _ => Color::from_css(text).or_else(|| Color::from_css(&fold(text))).ok_or_else(|| {
            let names = csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str());
            let remedy = match closest(text, names) {
                Some(name) => format!("did you mean `{name}`?"),
                None => {
                    "write a CSS name, `#rrggbb`, `r g b`, or a gray value from 0 to 255".into()
                }
            };
            cell.error(format!("{} is not a colour", cell.quoted()), remedy)
        }),
    }
}

impl Value {
    pub fn number(value: f64) -> Self {
        Self::Span(Span::of(value))
    }

    pub fn as_span(&self) -> Option<Span> {
        if let Self::Span(span) = self { Some(*span) } else { None }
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

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}
