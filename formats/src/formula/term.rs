//! A part of a formula with its kind of quantity, and the rules by which kinds combine.
//!
//! An angle is held in degrees, as scenes and tables have it. It becomes radians in a trigonometric
//! function, and where a formula with units gives something that is no angle, as in `omega*r`.

use std::f64::consts::PI;

use super::expression::{Binary, Expression, Unary};
use super::units::YEAR;
use super::{Dimension, Problem, Unit, problem};
use crate::UnitSystem;

/// What is known of a value's kind. The default is that of a plain number, which fits any kind.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Kind {
    /// The dimension, if the plain numbers in it have none.
    pub dimension: Dimension,
    /// Whether no plain number in it leaves the dimension open.
    pub is_certain: bool,
    /// Whether a unit is written in it, or in a variable that it reads. Nothing else is checked.
    pub has_unit: bool,
    is_frequency: bool,
    /// How often π is a factor, which tells that a plain angle is in radians.
    pi_factors: i16,
    /// How often 180 or 360 is a factor, which tells that it is in degrees.
    turn_factors: i16,
}

impl Kind {
    /// That of a quantity that the film supplies, such as the time.
    pub fn of(dimension: Dimension) -> Self {
        Self { dimension, is_certain: true, ..Self::default() }
    }

    /// That of a number with this unit.
    pub fn measured(unit: Unit) -> Self {
        match unit.is_percent() {
            true => Self::default(),
            false => {
                Self { has_unit: true, is_frequency: unit.is_frequency, ..Self::of(unit.dimension) }
            }
        }
    }

    pub fn is_checked(self) -> bool {
        self.is_certain && self.has_unit
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub expression: Expression,
    pub kind: Kind,
}

/// What a plain number means beside an angle.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Angles {
    /// Degrees.
    Degrees,
    /// Radians, as in the argument of `sin`.
    Radians,
    /// Degrees beside an angle and nothing else, in a cell that takes no angle.
    Unwanted,
}

impl Term {
    pub fn plain(expression: Expression) -> Self {
        Self { expression, kind: Kind::default() }
    }

    pub(super) fn number(value: f64) -> Self {
        let turn_factors = i16::from(value == 180.0 || value == 360.0);
        let kind = Kind { turn_factors, pi_factors: i16::from(value == PI), ..Kind::default() };
        Self { expression: Expression::Number(value), kind }
    }

    /// The result of an inverse trigonometric function, given in radians.
    pub(super) fn angle(radians: Expression) -> Self {
        let kind = Kind { dimension: Dimension::ANGLE, has_unit: true, ..Kind::default() };
        Self { expression: radians.scaled([180.0, PI]), kind }
    }

    pub(super) fn map(self, operation: Unary) -> Self {
        Self { expression: Expression::unary(operation, self.expression), ..self }
    }

    /// This many of a unit.
    pub fn with_unit(self, unit: Unit, system: UnitSystem) -> Self {
        let kind = if unit.is_percent() { self.kind } else { Kind::measured(unit) };
        Self { expression: self.expression.scaled(unit.fraction(system)), kind }
    }

    /// The same quantity with the angle to another power, which counts the difference as radians.
    pub(super) fn with_angle(mut self, power: i16) -> Self {
        let dimension = self.kind.dimension;
        let excess = dimension.angle().saturating_sub(power);
        let factor = libm::pow(PI / 180.0, excess.into());
        self.expression = self.expression.scaled(match excess {
            1 => [PI, 180.0],
            -1 => [180.0, PI],
            _ => [factor, 1.0],
        });
        self.kind.dimension = dimension.without_angle().times(Dimension::ANGLE, power);
        self
    }

    /// Without its angle: in radians if it has a unit, and else as the tables show it.
    pub(super) fn without_angle(mut self) -> Self {
        if !self.kind.has_unit {
            self.kind.dimension = self.kind.dimension.without_angle();
        }
        self.with_angle(0)
    }

    /// The product with `other`, or the quotient if `power` is -1.
    pub(super) fn times(self, other: Self, power: i16) -> Self {
        let (a, b) = (self.kind, other.kind);
        let operation = if power < 0 { Binary::Divide } else { Binary::Multiply };
        let kind = Kind {
            dimension: a.dimension.times(b.dimension, power),
            is_certain: a.is_certain && b.is_certain,
            has_unit: a.has_unit || b.has_unit,
            is_frequency: false,
            pi_factors: a.pi_factors.saturating_add(b.pi_factors.saturating_mul(power)),
            turn_factors: a.turn_factors.saturating_add(b.turn_factors.saturating_mul(power)),
        };
        let expression = Expression::binary(operation, self.expression, other.expression);
        let product = Self { expression, kind };
        // `angle*pi/180` and `atan(1)*180/pi` convert by hand, so they must not be converted again.
        match (kind.dimension.angle(), kind.pi_factors, kind.turn_factors) {
            (1, 1, -1) => Self::plain(product.expression),
            (1, -1, 1) => Self::plain(product.with_angle(0).expression),
            _ => product,
        }
    }

    /// Applies an operation that raises it to a known power.
    pub(super) fn raised(self, exponent: f64, apply: impl Fn(Expression) -> Expression) -> Self {
        let keeps_angle = (f64::from(self.kind.dimension.angle()) * exponent).fract() == 0.0;
        let Self { expression, kind } = if keeps_angle { self } else { self.without_angle() };
        let angle = Dimension::NONE.times(Dimension::ANGLE, kind.dimension.angle());
        let dimension = kind.dimension.raised_to(exponent);
        let kind = Kind {
            dimension: dimension.or(angle.raised_to(exponent)).unwrap_or_default(),
            is_certain: kind.is_certain && dimension.is_some(),
            has_unit: kind.has_unit,
            ..Kind::default()
        };
        Self { expression: apply(expression), kind }
    }

    /// Brings two terms to one kind, so that they can be added or compared.
    pub(super) fn aligned(
        pair: [Self; 2],
        angles: Angles,
    ) -> Result<([Expression; 2], Kind), Problem> {
        let [a, b] = [pair[0].kind, pair[1].kind];
        let differ = a.dimension.without_angle() != b.dimension.without_angle();
        if differ && a.is_certain && b.is_certain && (a.has_unit || b.has_unit) {
            let cause = format!("{} does not go with {}", a.dimension.name(), b.dimension.name());
            return Err(problem(cause, "give both the same kind of unit"));
        }
        let angular = if a.dimension.angle() != 0 { a } else { b };
        let is_angle = angular.is_certain && angular.dimension.is_angular();
        let in_radians = |kind: Kind| kind.is_checked() || kind.pi_factors == 1;
        let pair = match angles {
            _ if a.dimension.angle() == b.dimension.angle() => pair,
            Angles::Radians => pair.map(|term| term.with_angle(0)),
            Angles::Unwanted if !is_angle => pair.map(Self::without_angle),
            _ if a.dimension.angle() != 0 && b.dimension.angle() != 0 => {
                pair.map(|term| term.with_angle(0))
            }
            _ => pair.map(|mut term| {
                let power = angular.dimension.angle();
                if term.kind.dimension.angle() == 0 && !in_radians(term.kind) {
                    term.kind.dimension = term.kind.dimension.times(Dimension::ANGLE, power);
                }
                term.with_angle(power)
            }),
        };
        let [a, b] = [pair[0].kind, pair[1].kind];
        let rank = |kind: Kind| (kind.is_checked(), kind.is_certain, kind.has_unit);
        let leading = if rank(b) > rank(a) { b } else { a };
        let has_unit = a.has_unit || b.has_unit;
        let kind = Kind {
            dimension: leading.dimension,
            is_certain: if has_unit { leading.is_checked() } else { leading.is_certain && !differ },
            has_unit,
            is_frequency: leading.is_frequency,
            ..Kind::default()
        };
        Ok((pair.map(|term| term.expression), kind))
    }

    /// The same quantity with this power of its time counted in seconds, whatever the system.
    pub fn in_seconds(self, power: i16, system: UnitSystem) -> Self {
        let fraction = match (self.kind.has_unit && system == UnitSystem::AuYearSun, power) {
            (true, 1) => [YEAR, 1.0],
            (true, -1) => [1.0, YEAR],
            _ => [1.0; 2],
        };
        Self { expression: self.expression.scaled(fraction), ..self }
    }

    /// As a variable holds it: with an angle only if it is one, or the rate of one.
    pub fn settled(self) -> Self {
        match self.kind.dimension.is_angular() {
            true => self,
            false => self.with_angle(0),
        }
    }

    /// Its value as a quantity of the `wanted` kind. `what` names the cell in an error.
    pub fn fitted(self, wanted: Dimension, what: &str) -> Result<Expression, Problem> {
        let Kind { dimension, is_certain, .. } = self.kind;
        // A ratio such as `h0/(1 cm)` is a plain number, unless it is an angle in radians.
        if !self.kind.has_unit || (dimension == Dimension::NONE && wanted != Dimension::ANGLE) {
            return Ok(self.expression);
        }
        let matches = dimension.without_angle() == wanted.without_angle();
        if is_certain && (!matches || (dimension, wanted) == (Dimension::ANGLE, Dimension::NONE)) {
            return Err(wrong_kind(dimension, wanted, what));
        }
        if wanted.angle() == 0 || dimension.angle() != 0 {
            return Ok(self.with_angle(wanted.angle()).expression);
        }
        if self.kind.is_frequency {
            Ok(self.expression.scaled([360.0, 1.0]))
        } else if is_certain || self.kind.pi_factors == 1 {
            Ok(self.with_angle(wanted.angle()).expression)
        } else if matches && wanted != Dimension::ANGLE && self.kind.turn_factors != 1 {
            let remedy = "give the plain factor its unit, as in `2 rad*v0/r` or `90 deg/period`";
            Err(problem(format!("{what} could be in degrees or in radians"), remedy))
        } else {
            Ok(self.expression)
        }
    }
}

fn wrong_kind(given: Dimension, wanted: Dimension, what: &str) -> Problem {
    let remedy = match (given, wanted) {
        (Dimension::MASS_PER_VOLUME, Dimension::MASS_PER_AREA) => {
            "bodies are flat: multiply it by their depth, as in `1000 kg/m3 * 1 cm`, or write `kg/m2`"
                .to_owned()
        }
        (_, Dimension::NONE) => "write it without a unit".to_owned(),
        _ => format!("write it in a unit such as `{}`", wanted.symbol(UnitSystem::Si)),
    };
    problem(format!("{what} takes {}, and this is {}", wanted.name(), given.name()), remedy)
}
