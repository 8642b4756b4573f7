//! Formulas and units, as `formulas.md` specifies them.
//!
//! A text is cut into tokens, built into a tree, and then checked: its names are looked up, its
//! units are converted, and what is constant is computed.

mod checker;
mod dimension;
mod expression;
mod functions;
mod interval;
mod readings;
mod syntax;
mod template;
mod term;
mod tokens;
mod units;

pub(crate) use dimension::Dimension;
pub(crate) use expression::Expression;
pub use expression::Operand;
pub(crate) use functions::is_reserved;
pub use readings::{Reading, unit_of};
pub use template::{Format, Part, Template};
pub(crate) use term::{Kind, Term};
pub(crate) use tokens::respelled;
pub(crate) use units::Unit;

use crate::animation::Variable;
use crate::sheet::{Decimals, from_text_cell};
use crate::{Diagnostic, UnitSystem, limits};
use term::Angles;
use tokens::Token;

/// A cause and its remedy.
pub(crate) type Problem = (String, String);

pub(crate) fn problem(cause: impl Into<String>, remedy: impl Into<String>) -> Problem {
    (cause.into(), remedy.into())
}

/// What the names in a formula mean.
pub(crate) trait Scope {
    /// The units that values are converted to.
    fn system(&self) -> UnitSystem;
    fn is_variable(&self, name: &str) -> bool;
    fn find(&mut self, name: &str) -> Result<Term, Problem>;
}

/// A formula whose names have not been looked up.
pub(crate) struct Parsed(Vec<Token>);

impl Parsed {
    pub fn of(
        text: &str,
        decimals: Decimals,
        is_variable: &dyn Fn(&str) -> bool,
    ) -> Result<Self, Problem> {
        if text.len() > limits::FORMULA {
            let cause = format!("the formula is longer than {} bytes", limits::FORMULA);
            return Err(problem(cause, "move parts of it into `[variables]`"));
        }
        let text = from_text_cell(text.trim());
        tokens::read(text.strip_prefix('=').unwrap_or(text), decimals, is_variable).map(Self)
    }

    pub fn number(value: f64) -> Self {
        Self(vec![Token::Number(value)])
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|token| match token {
            Token::Name(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// The unit, if the formula is one number with a unit.
    pub fn sole_unit(&self) -> Option<Unit> {
        match self.0[..] {
            [Token::Number(_), Token::Unit(unit)]
            | [Token::Sign(_), Token::Number(_), Token::Unit(unit)] => Some(unit),
            _ => None,
        }
    }

    /// Checks it, for a cell that takes the `wanted` kind or else any.
    pub fn term(&self, scope: &mut dyn Scope, wanted: Option<Dimension>) -> Result<Term, Problem> {
        let takes_angles = wanted.is_none_or(|wanted| wanted.angle() != 0);
        let angles = if takes_angles { Angles::Degrees } else { Angles::Unwanted };
        checker::Checker(scope).term(&syntax::Syntax::of(&self.0)?, angles)
    }
}

/// Whether a text can be the name of a variable, as far as its letters go.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && tokens::word_length(text) == text.len()
}

/// The index of the variable that a name means. Case counts in a name of one letter, and between
/// two variables that differ in nothing else.
pub fn variable_named(variables: &[Variable], name: &str) -> Option<usize> {
    variables.iter().position(|variable| variable.name == name).or_else(|| {
        let folded = crate::fold(name);
        let is_alike = |&index: &usize| crate::fold(&variables[index].name) == folded;
        let mut alike = (0..variables.len()).filter(is_alike);
        alike.next().filter(|_| name.chars().count() > 1 && alike.next().is_none())
    })
}

/// A formula of the columns of a film's tables.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    names: Vec<String>,
    expression: Expression,
    kind: Kind,
}

impl Formula {
    /// Reads a formula for a film that has no variables and no units.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        Self::parse_for(text, &[], None)
    }

    /// Reads a formula for a film with these variables and units. It knows which columns and
    /// variables are angles, so that `sin(angle)` is right. Any name passes.
    pub fn parse_for(
        text: &str,
        variables: &[Variable],
        units: Option<UnitSystem>,
    ) -> Result<Self, Diagnostic> {
        let mut scope = Columns { variables, system: units.unwrap_or_default(), names: Vec::new() };
        let term = Parsed::of(text, Decimals::default(), &|name| scope.is_variable(name))
            .and_then(|parsed| parsed.term(&mut scope, None))
            .map_err(|(cause, remedy)| Diagnostic::error(cause, remedy))?;
        let Term { expression, kind } = if term.kind.has_unit { term.settled() } else { term };
        Ok(Self { names: scope.names, expression, kind })
    }

    /// The names that it reads, each once, such as `vx`, `ball.speed` or `bead[2].x`.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether it is a name and nothing more.
    pub fn is_one_name(&self) -> bool {
        matches!(self.expression, Expression::Input(_))
    }

    /// Its value, with one number for each of its [`names`](Self::names).
    pub fn eval(&self, values: &[f64]) -> f64 {
        self.expression.eval(values)
    }

    /// The unit of its value in a system, such as `m/s`. It is empty if there is none, or if a
    /// plain factor leaves it open.
    pub fn unit(&self, system: UnitSystem) -> String {
        let is_torque = self.names.iter().any(|name| name.ends_with("torque"));
        match self.kind.dimension {
            _ if !self.kind.is_certain => String::new(),
            Dimension::ENERGY if system == UnitSystem::Si && !is_torque => "J".to_owned(),
            dimension => dimension.symbol(system),
        }
    }
}

/// The scope of a [`Formula`], which collects the names that it is asked for.
struct Columns<'a> {
    variables: &'a [Variable],
    system: UnitSystem,
    names: Vec<String>,
}

impl Scope for Columns<'_> {
    fn system(&self) -> UnitSystem {
        self.system
    }

    fn is_variable(&self, name: &str) -> bool {
        variable_named(self.variables, name).is_some()
    }

    fn find(&mut self, name: &str) -> Result<Term, Problem> {
        let kind = match variable_named(self.variables, name) {
            Some(index) => Unit::of(&self.variables[index].unit).map(Kind::measured),
            None => readings::dimension_of(name).map(Kind::of),
        };
        let expression = Expression::Input(index_in(&mut self.names, name.to_owned()));
        Ok(Term { expression, kind: kind.unwrap_or_default() })
    }
}

/// The index of an item in a list, to which it is added if it is not there.
pub(crate) fn index_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|own| *own == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
