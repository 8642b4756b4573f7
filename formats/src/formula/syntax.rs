//! Builds the tree of a formula from its tokens. `exmex` sorts the operators by precedence.

use std::str::FromStr;

use exmex::{BinOp, Express, FlatEx, MakeOperators, Operator};

use super::expression::Binary;
use super::tokens::Token;
use super::{Problem, Unit, problem};

/// A formula as it is written.
#[derive(Clone, Debug, Default)]
pub(super) enum Syntax {
    #[default]
    Empty,
    Number(f64),
    Name(String),
    /// The right side of [`Measured`](Self::Measured), until that is built.
    Unit(Unit),
    /// A value with a unit.
    Measured(Box<Self>, Unit),
    Negative(Box<Self>),
    Binary(Binary, Box<[Self; 2]>),
    /// A value in parentheses.
    Group(Box<Self>),
    /// The name of a function and its arguments, until [`Call`](Self::Call) is built.
    List(Vec<Self>),
    /// The name of a function, until [`Call`](Self::Call) is built.
    Function(String),
    Call(String, Vec<Self>),
}

/// `exmex` needs this for literals, but is given every value as a variable.
impl FromStr for Syntax {
    type Err = ();

    fn from_str(_: &str) -> Result<Self, ()> {
        Err(())
    }
}

impl Syntax {
    pub fn of(tokens: &[Token]) -> Result<Self, Problem> {
        // A table may hold a million cells such as `10 cm`.
        match *tokens {
            [Token::Number(value), Token::Unit(unit)] => {
                return Ok(Self::Measured(Box::new(Self::Number(value)), unit));
            }
            [Token::Number(value)] => return Ok(Self::Number(value)),
            [Token::Name(ref name)] => return Ok(Self::Name(name.clone())),
            _ => {}
        }
        let (mut text, mut values) = (String::new(), Vec::new());
        for token in tokens {
            let (before, value, after) = match token {
                Token::Number(value) => ("", Some(Self::Number(*value)), ""),
                Token::Name(name) => ("", Some(Self::Name(name.clone())), ""),
                Token::Unit(unit) => ("'", Some(Self::Unit(*unit)), ""),
                Token::Call(name) => ("#(", Some(Self::Function(name.clone())), ";"),
                Token::Open => ("#(", None, ""),
                Token::Close => (")", None, ""),
                Token::Sign(sign) => (*sign, None, ""),
            };
            text += before;
            // `exmex` takes its variables in alphabetical order.
            text.extend(value.is_some().then(|| format!("{{{:04}}}", values.len())));
            text += after;
            values.extend(value);
        }
        let tree = FlatEx::<Self, Operators>::parse(&text).and_then(|flat| flat.eval_vec(values));
        tree.map_err(|_| problem("this is not a formula", "write one such as `2*pi/(1+k)`"))
    }

    fn binary(operation: Binary, a: Self, b: Self) -> Self {
        Self::Binary(operation, Box::new([a, b]))
    }

    /// `exmex` applies signs first and powers from the left, but -2^2 is -4 and 2^3^2 is 512.
    fn power(base: Self, exponent: Self) -> Self {
        match base {
            Self::Negative(base) => Self::Negative(Box::new(Self::power(*base, exponent))),
            Self::Binary(Binary::Power, pair) => {
                let [base, inner] = *pair;
                Self::binary(Binary::Power, base, Self::power(inner, exponent))
            }
            base => Self::binary(Binary::Power, base, exponent),
        }
    }

    /// `1/60 s` is a sixtieth of a second, but `6 m/2 s` is a speed.
    fn quotient(above: Self, below: Self) -> Self {
        match below {
            Self::Measured(below, unit) if above.is_numeral() && !unit.is_percent() => {
                Self::Measured(Box::new(Self::binary(Binary::Divide, above, *below)), unit)
            }
            below => Self::binary(Binary::Divide, above, below),
        }
    }

    /// `0 < t < 2` holds if both of its comparisons do.
    fn comparison(operation: Binary, a: Self, b: Self) -> Self {
        match a.last_compared().cloned() {
            Some(middle) => Self::binary(Binary::And, a, Self::binary(operation, middle, b)),
            None => Self::binary(operation, a, b),
        }
    }

    fn last_compared(&self) -> Option<&Self> {
        match self {
            Self::Binary(Binary::And, pair) => pair[1].last_compared(),
            Self::Binary(operation, pair) if operation.is_comparison() => Some(&pair[1]),
            _ => None,
        }
    }

    fn measured(value: Self, unit: Self) -> Self {
        match unit {
            Self::Unit(unit) => Self::Measured(Box::new(value), unit),
            _ => Self::Empty,
        }
    }

    fn list(first: Self, next: Self) -> Self {
        let mut items = if let Self::List(items) = first { items } else { vec![first] };
        items.push(next);
        Self::List(items)
    }

    fn parenthesized(self) -> Self {
        if let Self::List(items) = &self
            && let [Self::Function(name), arguments @ ..] = &items[..]
        {
            return Self::Call(name.clone(), arguments.to_vec());
        }
        Self::Group(Box::new(self))
    }

    /// Whether it is made of plain numbers and π alone.
    pub fn is_numeral(&self) -> bool {
        match self {
            Self::Number(_) => true,
            Self::Name(name) => super::functions::is_pi(name),
            Self::Negative(inner) | Self::Group(inner) => inner.is_numeral(),
            Self::Binary(_, pair) => pair.iter().all(Self::is_numeral),
            _ => false,
        }
    }
}

impl Binary {
    pub(super) fn is_comparison(self) -> bool {
        use Binary::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
        matches!(self, Less | AtMost | Greater | AtLeast | Equal | Unequal)
    }
}

/// `#` marks a parenthesis, and `'` joins a value with its unit.
#[derive(Clone, Debug)]
struct Operators;

impl MakeOperators<Syntax> for Operators {
    fn make<'a>() -> Vec<Operator<'a, Syntax>> {
        let level = |prio, apply| BinOp { apply, prio, is_commutative: false };
        let binary = |sign, prio, apply| Operator::make_bin(sign, level(prio, apply));
        let (sum, difference) = (
            level(2, |a, b| Syntax::binary(Binary::Add, a, b)),
            level(2, |a, b| Syntax::binary(Binary::Subtract, a, b)),
        );
        vec![
            binary(";", 0, Syntax::list),
            binary("<", 1, |a, b| Syntax::comparison(Binary::Less, a, b)),
            binary("<=", 1, |a, b| Syntax::comparison(Binary::AtMost, a, b)),
            binary(">", 1, |a, b| Syntax::comparison(Binary::Greater, a, b)),
            binary(">=", 1, |a, b| Syntax::comparison(Binary::AtLeast, a, b)),
            binary("==", 1, |a, b| Syntax::comparison(Binary::Equal, a, b)),
            binary("<>", 1, |a, b| Syntax::comparison(Binary::Unequal, a, b)),
            Operator::make_bin_unary("+", sum, |a| a),
            Operator::make_bin_unary("-", difference, |a| Syntax::Negative(Box::new(a))),
            binary("*", 3, |a, b| Syntax::binary(Binary::Multiply, a, b)),
            binary("/", 3, Syntax::quotient),
            binary("'", 4, Syntax::measured),
            binary("^", 5, Syntax::power),
            Operator::make_unary("#", Syntax::parenthesized),
        ]
    }
}
