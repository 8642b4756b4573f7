//! The `value` of a rule, which is computed each time that the rule acts.

use serde::{Deserialize, Serialize};

use crate::scene::context::{Context, shown};
use crate::scene::live::Place;
use crate::scene::settings::Setting;
use crate::scene::value::{Bounds, Field, Kind, Value};
use crate::scene::{BodyRow, Column, Input, Live, RoomEdit};
use crate::sheet::Cell;
use crate::words::fold;
use crate::{Color, Diagnostic};

/// A value that needs no more computing, in a form that can be stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the variants are the kinds of cell")]
pub enum Constant {
    Number(f64),
    Whole(u64),
    Point([f64; 2]),
    Word(usize),
    Flag(bool),
    Colors(Vec<Color>),
    Rainbow,
    Text(String),
}

/// What a rule gives to a column, a setting or a variable.
#[derive(Clone, Debug)]
pub struct RuleValue {
    source: Source,
    pub(in crate::scene) place: Place,
}

#[derive(Clone, Debug)]
enum Source {
    Constant(Constant),
    /// One formula, or the two ends of a range, for a field of this kind.
    Number(Vec<Live>, Kind),
    Point(Vec<Live>),
    /// The name of the rule's `body` at 0, or of its `with` at 1.
    Name(usize),
    /// All that the variable with this index holds, be it a text.
    Variable(usize),
}

/// What a [`RuleValue`] reads at the instant of its cause.
pub trait Circumstances {
    /// `None` if it is of a body that is not in the room.
    fn number(&self, input: Input) -> Option<f64>;
    /// The name of the rule's `body` at 0, or of its `with` at 1.
    fn name(&self, side: usize) -> Option<String>;
    /// The text that a variable holds, if it does.
    fn text(&self, variable: usize) -> Option<String>;
    /// A random number from 0 up to 1.
    fn share(&self) -> f64;
}

impl Constant {
    fn of(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Whole(whole) => Self::Whole(*whole),
            Value::Point(point) => Self::Point(*point),
            Value::Word(word) => Self::Word(*word),
            Value::Flag(flag) => Self::Flag(*flag),
            Value::Colors(colors) => Self::Colors(colors.to_vec()),
            Value::Rainbow => Self::Rainbow,
            Value::Text(text) => Self::Text(text.to_string()),
            other => Self::Number(other.as_number()?),
        })
    }

    fn value(&self) -> Value {
        match self {
            Self::Number(number) => Value::number(*number),
            Self::Whole(whole) => Value::Whole(*whole),
            Self::Point(point) => Value::Point(*point),
            Self::Word(word) => Value::Word(*word),
            Self::Flag(flag) => Value::Flag(*flag),
            Self::Colors(colors) => Value::Colors(colors[..].into()),
            Self::Rainbow => Value::Rainbow,
            Self::Text(text) => Value::Text(text[..].into()),
        }
    }

    /// As a number, a text is 1, and an empty one 0.
    pub fn number(&self) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Text(text) => f64::from(!text.is_empty()),
            _ => 0.0,
        }
    }

    /// A row that has this value in one column, as that of a change does.
    pub fn cell(&self, column: Column) -> BodyRow {
        BodyRow::of_one(1, column, self.value())
    }

    /// The edit that gives this value to the setting with this name.
    pub fn edit_of(&self, setting: &str) -> Option<RoomEdit> {
        Some(RoomEdit(Setting::named(setting)?, self.value()))
    }
}

impl RoomEdit {
    /// The name of its setting.
    pub fn name(&self) -> &'static str {
        self.0.field.name()
    }

    /// Its value, unless that is a live formula.
    pub fn constant(&self) -> Option<Constant> {
        Constant::of(&self.1)
    }
}

impl RuleValue {
    fn new(source: Source, cell: Cell, name: &'static str) -> Self {
        Self { source, place: Place { name, pointer: cell.error("", "") } }
    }

    pub(in crate::scene) fn of_number(number: f64, cell: Cell) -> Self {
        Self::new(Source::Constant(Constant::Number(number)), cell, "value")
    }

    /// The value of a cell, for a column or a setting.
    pub(super) fn read(cell: Cell, field: &Field, context: Context) -> Result<Self, Diagnostic> {
        let (bare, plain) = (cell.unwrapped(), Context::of(context.variables));
        let number = |cell: Cell, bounds: Bounds| {
            Ok::<_, Diagnostic>(match context.value(cell, field, bounds)? {
                Value::Live(live) => Live::clone(&live),
                value => Live::constant(value.as_number().unwrap_or_default()),
            })
        };
        let ends = bare.text.split_once("..").or_else(|| bare.text.split_once('…'));
        let words: Vec<&str> = bare.text.split_whitespace().collect();
        let is_word = !plain.is_numeric(cell) && field.read(cell, plain).is_ok();
        let is_formula = !is_word && !cell.is_number() && context.is_numeric(cell);
        let source = match (field.kind, ends, name_side(cell)) {
            (Kind::Text, _, Some(side)) => Source::Name(side),
            (Kind::Range(bounds) | Kind::WordOrRange(_, bounds), Some((low, high)), _)
                if !(low.is_empty() || high.is_empty() || high.starts_with('.')) =>
            {
                let unit = context.sole_unit(cell.part(high));
                let ends = [cell.part(low).in_unit(unit.as_ref()), cell.part(high)];
                Source::Number(vec![number(ends[0], bounds)?, number(ends[1], bounds)?], field.kind)
            }
            (Kind::Flag | Kind::Whole(..), ..) if is_formula => {
                Source::Number(vec![number(cell, Bounds::Any)?], field.kind)
            }
            (Kind::Point, ..)
                if words.len() == 2 && words.iter().all(|&w| context.is_numeric(cell.part(w))) =>
            {
                let axes = words.iter().map(|&word| number(cell.part(word), Bounds::Any));
                Source::Point(axes.collect::<Result<_, _>>()?)
            }
            _ => match field.read(cell, context)? {
                Value::Live(live) => Source::Number(vec![Live::clone(&live)], field.kind),
                value => Source::Constant(Constant::of(&value).ok_or_else(|| {
                    cell.error(
                        format!("a rule cannot set {}", cell.quoted()),
                        "give it in `[bodies]`",
                    )
                })?),
            },
        };
        Ok(Self::new(source, cell, field.name()))
    }

    /// The value of a cell, for the variable with this index.
    pub(in crate::scene) fn for_variable(
        index: usize,
        cell: Cell,
        context: Context,
    ) -> Result<Self, Diagnostic> {
        let variables = context.variables;
        let formula = |cell: Cell| variables.live_formula(index, cell, context);
        let number = |ends| Source::Number(ends, Kind::Number(Bounds::Any));
        let side = name_side(cell).filter(|_| context.reads_a_cause());
        let source = if let Some(side) = side {
            Source::Name(side)
        } else if let Some(other) = variables.find(cell.text) {
            if variables.text(other).is_none() {
                formula(cell)?;
            }
            Source::Variable(other)
        } else if let Some(text) = variables.text_for(index, cell, context) {
            Source::Constant(Constant::Text(text))
        } else if let Some((low, high)) = cell.unwrapped().text.split_once("..") {
            number(vec![formula(cell.part(low))?, formula(cell.part(high))?])
        } else {
            number(vec![formula(cell)?])
        };
        Ok(Self::new(source, cell, "value"))
    }

    /// Its value, if it reads nothing.
    pub fn constant(&self) -> Option<&Constant> {
        if let Source::Constant(constant) = &self.source { Some(constant) } else { None }
    }

    /// The side whose name it is: 0 for `body`, and 1 for `with`.
    pub fn name_side(&self) -> Option<usize> {
        if let Source::Name(side) = self.source { Some(side) } else { None }
    }

    /// What its formulas read.
    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        let formulas = match &self.source {
            Source::Number(formulas, _) | Source::Point(formulas) => &formulas[..],
            _ => &[],
        };
        formulas.iter().flat_map(|live| live.inputs()).copied()
    }

    pub(super) fn formulas_mut(&mut self) -> &mut [Live] {
        match &mut self.source {
            Source::Number(formulas, _) | Source::Point(formulas) => formulas,
            _ => &mut [],
        }
    }

    /// `None` if it reads a body that is not in the room. A number that its place does not take is an error.
    pub fn compute(&self, now: &dyn Circumstances) -> Result<Option<Constant>, Diagnostic> {
        let eval = |formulas: &[Live]| {
            let one = |live: &Live| {
                let values = live.inputs().iter().map(|&input| now.number(input));
                Some(live.eval(&values.collect::<Option<Vec<f64>>>()?) + 0.0)
            };
            Some([one(formulas.first()?)?, one(formulas.last()?)?])
        };
        let admit = |value: f64, bounds: Bounds| match bounds.remedy_for(value) {
            None => Ok(value),
            Some(remedy) => {
                let (name, time) = (self.place.name, now.number(Input::Time).unwrap_or(0.0) as f32);
                let cause = format!("at time {time} `{name}` would be {}", shown(value));
                let hint = if value.is_finite() { ": `min` and `max` keep it there" } else { "" };
                Err(self.place.error(cause, format!("{remedy}{hint}")))
            }
        };
        Ok(match &self.source {
            Source::Constant(constant) => Some(constant.clone()),
            Source::Name(side) => now.name(*side).map(Constant::Text),
            Source::Variable(index) => (now.text(*index).map(Constant::Text))
                .or_else(|| now.number(Input::Variable(*index)).map(Constant::Number)),
            Source::Point(axes) => match eval(axes) {
                Some([x, y]) => {
                    Some(Constant::Point([admit(x, Bounds::Any)?, admit(y, Bounds::Any)?]))
                }
                None => None,
            },
            Source::Number(ends, kind) => {
                let Some([low, high]) = eval(ends) else { return Ok(None) };
                let value = if ends.len() == 1 { low } else { low + now.share() * (high - low) };
                Some(match *kind {
                    Kind::Number(bounds)
                    | Kind::Range(bounds)
                    | Kind::WordOrNumber(_, bounds)
                    | Kind::WordOrRange(_, bounds)
                    | Kind::FlagOrNumber(_, bounds) => Constant::Number(admit(value, bounds)?),
                    Kind::Whole(least, most) => {
                        let bounds = Bounds::Between(least as f64, most as f64);
                        Constant::Whole(admit(value.round(), bounds)? as u64)
                    }
                    _ => Constant::Flag(admit(value, Bounds::Any)? != 0.0),
                })
            }
        })
    }
}

fn name_side(cell: Cell) -> Option<usize> {
    ["name", "with.name"].iter().position(|name| *name == fold(cell.text))
}
