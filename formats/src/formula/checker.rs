//! Turns the tree of a formula into a [`Term`]: looks up its names, and checks its units.

use std::f64::consts::{E, PI};

use super::expression::{Binary, Expression, Unary};
use super::functions::{self, Function};
use super::syntax::Syntax;
use super::term::{Angles, Kind, Term};
use super::{Dimension, Problem, Scope, problem};

pub(super) struct Checker<'a>(pub &'a mut dyn Scope);

impl Checker<'_> {
    pub fn term(&mut self, syntax: &Syntax, angles: Angles) -> Result<Term, Problem> {
        match syntax {
            Syntax::Number(value) => Ok(Term::number(*value)),
            Syntax::Name(name) => self.name(name),
            Syntax::Group(inner) => self.term(inner, angles),
            Syntax::Negative(inner) => Ok(self.term(inner, angles)?.map(Unary::Negate)),
            Syntax::Measured(inner, unit) => {
                let value = self.term(inner, Angles::Unwanted)?.without_angle();
                if value.kind.is_checked() && value.kind.dimension != Dimension::NONE {
                    return Err(problem("a value has two units", "take one of them out"));
                }
                Ok(value.with_unit(*unit, self.0.system()))
            }
            Syntax::Binary(operation, pair) => self.binary(*operation, pair, angles),
            Syntax::Call(name, arguments) => {
                self.call(Function::called(name, arguments.len())?, name, arguments, angles)
            }
            Syntax::List(_) => Err(super::tokens::several_values()),
            Syntax::Empty | Syntax::Unit(_) | Syntax::Function(_) => Err(problem(
                "a unit has a power that is no digit",
                "write it as in `m2` or `s^-2`, or put the value and its unit in parentheses",
            )),
        }
    }

    fn name(&mut self, name: &str) -> Result<Term, Problem> {
        if functions::is_pi(name) {
            Ok(Term::number(PI))
        } else if name == "e" && !self.0.is_variable(name) {
            Ok(Term::number(E))
        } else if functions::is_reserved(name) {
            Err(problem(format!("`{name}` has no argument"), format!("write `{name}(…)`")))
        } else {
            self.0.find(name)
        }
    }

    fn binary(
        &mut self,
        operation: Binary,
        [a, b]: &[Syntax; 2],
        angles: Angles,
    ) -> Result<Term, Problem> {
        match operation {
            Binary::Multiply | Binary::Divide => {
                let power = if operation == Binary::Divide { -1 } else { 1 };
                let (first, second) = (self.term(a, angles)?, self.term(b, angles)?);
                let is_certain = match (a, b) {
                    // The 2 of `2*25 cm` counts, but the 9.81 of `9.81*2 kg` may hide a unit.
                    (Syntax::Number(count), Syntax::Measured(..)) if count.fract() == 0.0 => {
                        second.kind.is_certain
                    }
                    _ => first.kind.is_certain && second.kind.is_certain,
                };
                let mut product = first.times(second, power);
                product.kind.is_certain = is_certain;
                Ok(product)
            }
            Binary::Power => self.power(a, b, angles),
            Binary::And => Ok(pure(self.conditions(operation, a, std::slice::from_ref(b))?)),
            _ if operation.is_comparison() => {
                Ok(pure(self.combined(operation, a, b, Angles::Degrees)?.expression))
            }
            _ => self.combined(operation, a, b, angles),
        }
    }

    fn combined(
        &mut self,
        operation: Binary,
        a: &Syntax,
        b: &Syntax,
        angles: Angles,
    ) -> Result<Term, Problem> {
        let first = self.term(a, angles)?;
        self.joined(operation, first, b, angles)
    }

    /// Applies an operation that takes two values of one kind, and gives that kind.
    fn joined(
        &mut self,
        operation: Binary,
        a: Term,
        b: &Syntax,
        angles: Angles,
    ) -> Result<Term, Problem> {
        let ([a, b], kind) = Term::aligned([a, self.term(b, angles)?], angles)?;
        Ok(Term { expression: Expression::binary(operation, a, b), kind })
    }

    fn conditions(
        &mut self,
        operation: Binary,
        first: &Syntax,
        others: &[Syntax],
    ) -> Result<Expression, Problem> {
        let first = self.term(first, Angles::Degrees)?.expression;
        others.iter().try_fold(first, |all, next| {
            Ok(Expression::binary(operation, all, self.term(next, Angles::Degrees)?.expression))
        })
    }

    fn power(&mut self, base: &Syntax, exponent: &Syntax, angles: Angles) -> Result<Term, Problem> {
        let (base, exponent) = (self.term(base, angles)?, self.plain(exponent, "an exponent")?);
        let raise = |base| Expression::binary(Binary::Power, base, exponent.clone());
        Ok(match exponent.constant() {
            Some(power) => base.raised(power, raise),
            None => Term::plain(raise(base.without_angle().expression)),
        })
    }

    /// A value that may have no unit but that of an angle, which comes in radians.
    fn plain(&mut self, syntax: &Syntax, what: &str) -> Result<Expression, Problem> {
        self.term(syntax, Angles::Radians)?.with_angle(0).fitted(Dimension::NONE, what)
    }

    fn call(
        &mut self,
        function: Function,
        name: &str,
        arguments: &[Syntax],
        angles: Angles,
    ) -> Result<Term, Problem> {
        let (first, others, what) = (&arguments[0], &arguments[1..], &format!("`{name}`"));
        Ok(match function {
            Function::SameKind(operation) => self.term(first, angles)?.map(operation),
            Function::Test(operation) => {
                pure(self.term(first, Angles::Degrees)?.map(operation).expression)
            }
            Function::Plain(operation) => {
                pure(Expression::unary(operation, self.plain(first, what)?))
            }
            Function::Inverse(operation) => {
                Term::angle(Expression::unary(operation, self.plain(first, what)?))
            }
            Function::Root(operation, degree) => self
                .term(first, angles)?
                .raised(1.0 / degree, |value| Expression::unary(operation, value)),
            Function::Fold(operation) => {
                let first = self.term(first, angles)?;
                others
                    .iter()
                    .try_fold(first, |all, next| self.joined(operation, all, next, angles))?
            }
            Function::Logic(operation) => pure(self.conditions(operation, first, others)?),
            Function::Mod => self.combined(Binary::Mod, first, &others[0], angles)?,
            Function::Atan2 => {
                Term::angle(self.combined(Binary::Atan2, first, &others[0], angles)?.expression)
            }
            Function::Power => self.power(first, &others[0], angles)?,
            Function::Clamp => {
                let raised = self.combined(Binary::Max, first, &others[0], angles)?;
                self.joined(Binary::Min, raised, &others[1], angles)?
            }
            Function::If => {
                let condition = self.term(first, Angles::Degrees)?.expression;
                let values = [self.term(&others[0], angles)?, self.term(&others[1], angles)?];
                let ([yes, no], kind) = Term::aligned(values, angles)?;
                Term { expression: Expression::choice(condition, yes, no), kind }
            }
            Function::Radians => {
                let degrees = self.term(first, Angles::Degrees)?.fitted(Dimension::ANGLE, what)?;
                Term::plain(degrees.scaled([PI, 180.0]))
            }
            Function::Degrees => Term::plain(self.plain(first, what)?.scaled([180.0, PI])),
        })
    }
}

/// A number that is sure to have no dimension.
fn pure(expression: Expression) -> Term {
    Term { expression, kind: Kind::of(Dimension::NONE) }
}
