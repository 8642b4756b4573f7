//! The functions that a formula may call.

use super::expression::{Binary, Unary};
use super::{Problem, problem};
use crate::diagnostic::quoted;
use crate::words::closest;

/// A function, by what it does to the kinds of its arguments.
#[derive(Clone, Copy)]
pub(super) enum Function {
    /// Its result is of its argument's kind.
    SameKind(Unary),
    /// It takes any kind, and gives a plain number.
    Test(Unary),
    /// It takes a plain number, with an angle in radians, and gives one.
    Plain(Unary),
    /// It gives an angle.
    Inverse(Unary),
    /// The root of this degree.
    Root(Unary, f64),
    /// It takes two or more of one kind, and gives that kind.
    Fold(Binary),
    /// It takes two or more conditions.
    Logic(Binary),
    Mod,
    Atan2,
    Power,
    Clamp,
    If,
    Radians,
    Degrees,
}

const FUNCTIONS: &[(&[&str], Function)] = &[
    (&["abs"], Function::SameKind(Unary::Abs)),
    (&["floor"], Function::SameKind(Unary::Floor)),
    (&["ceil"], Function::SameKind(Unary::Ceil)),
    (&["round"], Function::SameKind(Unary::Round)),
    (&["sign"], Function::Test(Unary::Sign)),
    (&["not"], Function::Test(Unary::Not)),
    (&["sin"], Function::Plain(Unary::Sin)),
    (&["cos"], Function::Plain(Unary::Cos)),
    (&["tan"], Function::Plain(Unary::Tan)),
    (&["sinh"], Function::Plain(Unary::Sinh)),
    (&["cosh"], Function::Plain(Unary::Cosh)),
    (&["tanh"], Function::Plain(Unary::Tanh)),
    (&["exp"], Function::Plain(Unary::Exp)),
    (&["ln"], Function::Plain(Unary::Ln)),
    (&["log10"], Function::Plain(Unary::Log10)),
    (&["log2"], Function::Plain(Unary::Log2)),
    (&["asin", "arcsin"], Function::Inverse(Unary::Asin)),
    (&["acos", "arccos"], Function::Inverse(Unary::Acos)),
    (&["atan", "arctan"], Function::Inverse(Unary::Atan)),
    (&["sqrt"], Function::Root(Unary::Sqrt, 2.0)),
    (&["cbrt"], Function::Root(Unary::Cbrt, 3.0)),
    (&["min"], Function::Fold(Binary::Min)),
    (&["max"], Function::Fold(Binary::Max)),
    (&["hypot"], Function::Fold(Binary::Hypot)),
    (&["and"], Function::Logic(Binary::And)),
    (&["or"], Function::Logic(Binary::Or)),
    (&["mod"], Function::Mod),
    (&["atan2"], Function::Atan2),
    (&["pow"], Function::Power),
    (&["clamp"], Function::Clamp),
    (&["if"], Function::If),
    (&["radians"], Function::Radians),
    (&["degrees"], Function::Degrees),
];

impl Function {
    fn named(name: &str) -> Option<Self> {
        let is_it = |own: &&str| own.eq_ignore_ascii_case(name);
        FUNCTIONS.iter().find(|(names, _)| names.iter().any(is_it)).map(|entry| entry.1)
    }

    /// The function with this name, if it takes that many arguments.
    pub fn called(name: &str, count: usize) -> Result<Self, Problem> {
        let function = Self::named(name).ok_or_else(|| unknown(name))?;
        let wanted = match function.arguments() {
            (least, false) if count != least => least.to_string(),
            (least, true) if count < least => format!("{least} or more"),
            _ => return Ok(function),
        };
        let noun = if wanted == "1" { "argument" } else { "arguments" };
        let remedy = "put `;` between arguments, and quotes around a cell that holds the separator";
        Err(problem(format!("`{name}` takes {wanted} {noun}, and has {count}"), remedy))
    }

    /// How many arguments it takes, and whether it takes more too.
    fn arguments(self) -> (usize, bool) {
        match self {
            Self::Fold(_) | Self::Logic(_) => (2, true),
            Self::Mod | Self::Atan2 | Self::Power => (2, false),
            Self::Clamp | Self::If => (3, false),
            _ => (1, false),
        }
    }
}

fn unknown(name: &str) -> Problem {
    let known = FUNCTIONS.iter().map(|(names, _)| names[0]);
    let remedy = match closest(name, known) {
        _ if name.eq_ignore_ascii_case("log") => "write `ln` or `log10`".to_owned(),
        Some(known) => format!("did you mean `{known}`?"),
        None => "call one such as `sqrt`, `sin`, `min` or `if`, or write a product with `*`".into(),
    };
    problem(format!("there is no function {}", quoted(name)), remedy)
}

pub(super) fn takes_several(name: &str) -> bool {
    Function::named(name).is_some_and(|function| function.arguments().0 > 1)
}

pub(super) fn is_pi(name: &str) -> bool {
    name.eq_ignore_ascii_case("pi") || name == "π"
}

/// Whether a name is that of a function, or π.
pub(crate) fn is_reserved(name: &str) -> bool {
    is_pi(name) || Function::named(name).is_some()
}
