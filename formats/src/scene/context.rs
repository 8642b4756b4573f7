//! Reads the numbers of a scene: plain ones, those with units, and formulas.

use std::sync::Arc;

use super::live::{Computed, Input, Live, Place, Quantity, RoomQuantity};
use super::value::{Bounds, Field, Span, Value};
use super::variables::Variables;
use super::{Column, Member, settings};
use crate::diagnostic::quoted;
use crate::formula::{
    self, Dimension, Expression, Kind, Parsed, Problem, Scope, Term, Unit, index_in, problem,
};
use crate::sheet::{Cell, Decimals};
use crate::words::{Word, closest, fold};
use crate::{Diagnostic, UnitSystem};

/// What a cell may read as the film runs.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Liveness {
    Never,
    /// `t`.
    Time,
    /// `t`, `x` and `y`.
    Field,
    /// `t`, and the quantities of any body.
    Body,
    /// Those, some settings, and the `impulse` and the `with` of a cause.
    Rule,
}

/// What the formulas of a cell may read.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub variables: &'a Variables,
    /// `n`, in a cell that has a value for each body.
    pub count: Option<u32>,
    pub liveness: Liveness,
}

impl<'a> Context<'a> {
    /// That of a cell which reads variables alone.
    pub fn of(variables: &'a Variables) -> Self {
        Self { variables, count: None, liveness: Liveness::Never }
    }

    /// Whether a cell is meant as a number or a formula, rather than as a word.
    pub fn is_numeric(self, cell: Cell) -> bool {
        let text = cell.unwrapped().text;
        let is_known = |word| self.knows(word) || formula::is_reserved(word);
        !text.chars().all(|c| c.is_alphabetic() || " -_".contains(c))
            || text.split('-').any(is_known)
    }

    /// Whether a word is a variable, or a name that a rule reads.
    pub fn knows(self, word: &str) -> bool {
        self.variables.find(word).is_some()
            || (self.reads_a_cause() && Reader::new(self).find(word).is_ok())
    }

    pub fn reads_a_cause(self) -> bool {
        self.liveness == Liveness::Rule
    }

    /// A cell's formula, as `fit` makes it from its term. `name` is that of its column.
    pub fn live(
        self,
        cell: Cell,
        name: &'static str,
        wanted: Option<Dimension>,
        fit: impl FnOnce(Term) -> Result<Expression, Problem>,
    ) -> Result<Live, Diagnostic> {
        let mut reader = Reader::new(self);
        let expression =
            fit(reader.term(cell, wanted)?).map_err(|problem| cell.refusal(problem))?;
        let place = Place { name, pointer: cell.error("", "") };
        Ok(live(expression, reader.inputs, reader.others, place))
    }

    /// The value of a cell that holds one number, with the variables as they are now.
    pub fn number(self, cell: Cell, field: &Field, bounds: Bounds) -> Result<f64, Diagnostic> {
        let value = Self::of(self.variables).value(cell, field, bounds)?;
        Ok(value.as_number().unwrap_or_default())
    }

    /// The same, if the cell is filled. `name` is that of its column.
    pub fn optional(
        self,
        cell: Cell,
        name: &'static [&'static str],
        bounds: Bounds,
        dimension: Dimension,
    ) -> Result<Option<f64>, Diagnostic> {
        let field = Field::of_numbers(name, bounds, dimension);
        (!cell.is_empty()).then(|| self.number(cell, &field, bounds)).transpose()
    }

    /// The value of a cell that holds one number or formula.
    pub fn value(self, cell: Cell, field: &Field, bounds: Bounds) -> Result<Value, Diagnostic> {
        match self.plain(cell, field, bounds) {
            Some(value) => value.map(Value::number),
            None => self.formulas(cell, &[cell], field, bounds),
        }
    }

    /// The value of a cell that holds a range. A unit after it counts for both ends.
    pub fn range(
        self,
        cell: Cell,
        [low, high]: [Cell; 2],
        field: &Field,
        bounds: Bounds,
    ) -> Result<Value, Diagnostic> {
        if let [Some(a), Some(b)] = [low, high].map(|end| self.plain(end, field, bounds)) {
            let (a, b) = (a?, b?);
            return Ok(Value::Span(Span { low: a.min(b), high: a.max(b) }));
        }
        let unit = self.sole_unit(high);
        self.formulas(cell, &[low.in_unit(unit.as_ref()), high], field, bounds)
    }

    /// The unit of a cell that is one number with a unit.
    pub fn sole_unit(self, cell: Cell) -> Option<Unit> {
        self.parse(cell).ok()?.sole_unit()
    }

    fn plain(self, cell: Cell, field: &Field, bounds: Bounds) -> Option<Result<f64, Diagnostic>> {
        let value = cell.unit.is_none().then(|| cell.plain_number())??;
        Some(value.and_then(|value| bounds.admit(value, cell, || field.label())))
    }

    pub fn parse(self, cell: Cell) -> Result<Parsed, Diagnostic> {
        if let Some(value) = cell.plain_number() {
            return value.map(Parsed::number);
        }
        if cell.is_no_formula() {
            return cell.number().map(Parsed::number);
        }
        let is_variable = |name: &str| self.variables.find(name).is_some();
        Parsed::of(cell.text, cell.decimals(), &is_variable).map_err(|(cause, remedy)| {
            cell.error(format!("{} is not a number: {cause}", cell.quoted()), remedy)
        })
    }

    /// A cell's formula with its kind, and the inputs that it reads after the index.
    pub fn term(
        self,
        cell: Cell,
        wanted: Option<Dimension>,
    ) -> Result<(Term, Vec<Input>), Diagnostic> {
        let mut reader = Reader::new(self);
        Ok((reader.term(cell, wanted)?, reader.inputs))
    }

    /// The value of the one formula of a cell, or of the two ends of its range.
    fn formulas(
        self,
        cell: Cell,
        ends: &[Cell],
        field: &Field,
        bounds: Bounds,
    ) -> Result<Value, Diagnostic> {
        let mut reader = Reader::new(self);
        let mut read = |end: Cell| {
            let term = reader.term(end, Some(field.dimension))?;
            let (term, dimension) = settings::in_film_time(field, term, self.variables.system);
            term.fitted(dimension, &field.label()).map_err(|problem| cell.refusal(problem))
        };
        let (low, high) = (read(ends[0])?, ends.get(1).map(|&end| read(end)).transpose()?);
        if let [Some(a), Some(b)] = [&low, high.as_ref().unwrap_or(&low)].map(Expression::constant)
        {
            let refusal = |value| {
                let cause = || format!("{} cannot be {}", field.label(), cell.quoted());
                let remedy = bounds.remedy_for(value)?;
                Some(cell.error(format!("{}, which is {}", cause(), shown(value)), remedy))
            };
            let span = Span { low: a.min(b) + 0.0, high: a.max(b) + 0.0 };
            return refusal(a).or(refusal(b)).map_or(Ok(Value::Span(span)), Err);
        }
        let Reader { inputs, others, .. } = reader;
        let place = Place { name: field.name(), pointer: cell.error("", "") };
        let varies = |input: &Input| !matches!(input, Input::Index | Input::Variable(_));
        let is_live = self.reads_a_cause() || (self.liveness > Liveness::Never && inputs.len() > 1);
        if high.is_none() && is_live {
            return Ok(Value::Live(Arc::new(live(low, inputs, others, place))));
        }
        if inputs.iter().any(varies) {
            let remedy = "write one formula; `i` makes it differ from body to body";
            return Err(cell.error("a range cannot read the time or a body", remedy));
        }
        let (ends, count) = ([low.clone(), high.unwrap_or(low)], self.count.unwrap_or(1));
        let computed = Computed { ends, inputs, count, bounds, place };
        Ok(Value::Computed(Arc::new(computed.evaluated(&self.variables.values)?)))
    }
}

/// A live formula with those inputs alone that it still reads.
fn live(mut expression: Expression, all: Vec<Input>, others: Vec<String>, place: Place) -> Live {
    let mut inputs = Vec::new();
    expression.renumber(&mut |old| index_in(&mut inputs, all[old]));
    Live { expression, inputs, others, place }
}

/// A computed number as a message shows it.
pub(super) fn shown(value: f64) -> String {
    match format!("{value:.11e}").parse() {
        Ok(rounded) if value.is_finite() => Decimals::default().spell(rounded),
        _ => "not finite".to_owned(),
    }
}

/// Looks up the names of a cell's formulas, and collects their inputs.
struct Reader<'a> {
    context: Context<'a>,
    /// The first is always the index.
    inputs: Vec<Input>,
    others: Vec<String>,
}

impl<'a> Reader<'a> {
    fn new(context: Context<'a>) -> Self {
        Self { context, inputs: vec![Input::Index], others: Vec::new() }
    }

    fn term(&mut self, cell: Cell, wanted: Option<Dimension>) -> Result<Term, Diagnostic> {
        let term = self.context.parse(cell)?.term(self, wanted);
        let term = term.map_err(|problem| cell.refusal(problem))?;
        Ok(match cell.unit {
            Some(unit) if !term.kind.has_unit => term.with_unit(*unit, self.system()),
            _ => term,
        })
    }

    fn input(&mut self, input: Input, kind: Kind) -> Term {
        Term { expression: Expression::Input(index_in(&mut self.inputs, input)), kind }
    }

    fn live(
        &mut self,
        name: &str,
        needed: Liveness,
        input: Input,
        dimension: Dimension,
    ) -> Result<Term, Problem> {
        let remedy = match self.context.liveness {
            liveness if liveness >= needed => return Ok(self.input(input, Kind::of(dimension))),
            Liveness::Time => "a `motor` reads only `t` and variables",
            Liveness::Field => "a field reads only `x`, `y`, `t` and variables",
            _ => {
                "use a variable; only `fx`, `fy`, `torque`, the fields, a `motor`, and `vx`, `vy` \
                 and `spin` of a fixed body are computed as the film runs"
            }
        };
        Err(problem(format!("this cell cannot read {}", quoted(name)), remedy))
    }

    /// What only a rule reads.
    fn of_rule(&mut self, name: &str) -> Option<Term> {
        let (owner, bare) = name.rsplit_once('.').unwrap_or(("", name));
        let setting = settings::Setting::named(bare).map(|setting| &setting.field);
        let of_room = RoomQuantity::ALL.iter().find_map(|&own| {
            setting.filter(|field| field.name() == own.to_string()).map(|field| (own, field))
        });
        let (input, dimension) = match (fold(owner).as_str(), quantity(bare), of_room) {
            ("", ..) if bare == "i" => (Input::Index, Dimension::NONE),
            ("", ..) if fold(bare) == "impulse" => (Input::Impulse, Dimension::MOMENTUM),
            ("with", Some(quantity), _) => (Input::With(quantity), quantity.dimension()),
            ("room", _, Some((own, field))) | ("", None, Some((own, field))) => {
                (Input::Room(own), field.dimension)
            }
            _ => return None,
        };
        Some(self.input(input, Kind::of(dimension)))
    }

    fn unknown(&self, name: &str) -> Problem {
        let known = self.context.variables.list.iter().map(|variable| variable.name.as_str());
        let alike = known.clone().find(|known| fold(known) == fold(name));
        let remedy = match alike.or_else(|| closest(name, known)) {
            Some(known) => format!("did you mean {}?", quoted(known)),
            None if settings::Setting::named(name).is_some() || Column::is_name(name) => {
                "a formula reads no other cell: put the value into `[variables]`, and use it in both"
                    .to_owned()
            }
            None => "write a finite number, or give it a value in `[variables]`".to_owned(),
        };
        problem(format!("{} is not a number or a variable", quoted(name)), remedy)
    }
}

fn quantity(name: &str) -> Option<Quantity> {
    Quantity::ALL.iter().copied().find(|quantity| quantity.to_string().eq_ignore_ascii_case(name))
}

impl Scope for Reader<'_> {
    fn system(&self) -> UnitSystem {
        self.context.variables.system
    }

    fn is_variable(&self, name: &str) -> bool {
        self.context.variables.find(name).is_some()
    }

    fn find(&mut self, name: &str) -> Result<Term, Problem> {
        let variables = self.context.variables;
        if let Some(index) = variables.find(name) {
            let kind = variables.kind(index);
            return Ok(match variables.may_change(index) {
                true => self.input(Input::Variable(index), kind),
                false if variables.text(index).is_some() => {
                    let cause = format!("the variable {} holds no number", quoted(name));
                    return Err(problem(cause, "give it one in `[variables]`"));
                }
                false => Term { expression: Expression::Number(variables.values[index]), kind },
            });
        }
        if let Some(term) = self.context.reads_a_cause().then(|| self.of_rule(name)).flatten() {
            return Ok(term);
        }
        if let Some((body, column)) = name.rsplit_once('.') {
            let quantity = quantity(column).ok_or_else(|| {
                let known = crate::words::one_of(Quantity::SPELLINGS.iter().map(|words| words[0]));
                problem(format!("a formula cannot read {}", quoted(name)), format!("read {known}"))
            })?;
            let row = index_in(&mut self.others, body.to_owned()) as u32;
            let input = Input::Other(Member { row, member: 0 }, quantity);
            return self.live(name, Liveness::Body, input, quantity.dimension());
        }
        let counted = Kind::of(Dimension::NONE);
        match (name, self.context.count, quantity(name)) {
            ("i", Some(_), _) => Ok(self.input(Input::Index, counted)),
            ("n", Some(count), _) => {
                Ok(Term { expression: Expression::Number(count.into()), kind: counted })
            }
            ("i" | "n", None, _) => Err(problem(
                format!("this cell cannot read `{name}`"),
                "`i` and `n` work in the cells of bodies that also take a range",
            )),
            ("t" | "time", ..) => self.live(name, Liveness::Time, Input::Time, Dimension::TIME),
            (.., Some(own @ (Quantity::X | Quantity::Y))) => {
                self.live(name, Liveness::Field, Input::Own(own), own.dimension())
            }
            (.., Some(own)) => self.live(name, Liveness::Body, Input::Own(own), own.dimension()),
            _ => Err(self.unknown(name)),
        }
    }
}
