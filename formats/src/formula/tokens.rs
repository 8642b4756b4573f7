//! Cuts the text of a formula into numbers, names, units and signs.

use super::{Problem, Unit, functions, problem};
use crate::diagnostic::quoted;
use crate::limits;
use crate::sheet::{Decimals, NotANumber};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Number(f64),
    Name(String),
    /// The unit of the value before it.
    Unit(Unit),
    /// The name of a function, with its opening parenthesis.
    Call(String),
    Open,
    Close,
    /// An operator or the `;` between arguments, in its usual spelling.
    Sign(&'static str),
}

/// The spellings of each sign, with the usual one first. No sign stands after one that it starts with.
const SIGNS: &[&[&str]] = &[
    &["^", "**"],
    &["<=", "≤"],
    &[">=", "≥"],
    &["<>", "!=", "≠"],
    &["==", "="],
    &["<"],
    &[">"],
    &["+"],
    &["-", "−", "–"],
    &["*", "×", "·", "⋅"],
    &["/", "÷"],
    &[";", ","],
];

struct Lexer<'a> {
    rest: &'a str,
    tokens: Vec<Token>,
    /// For each open parenthesis, whether its function takes several arguments.
    open: Vec<bool>,
    decimals: Decimals,
    /// Whether a comma between two digits is a decimal mark even among arguments.
    has_decimal_commas: bool,
    is_variable: &'a dyn Fn(&str) -> bool,
    /// The text of each number, with the length of what follows it.
    numbers: Vec<(&'a str, usize)>,
}

/// The tokens of a text in which values and operators take turns, and the parentheses match.
pub(super) fn read(
    text: &str,
    decimals: Decimals,
    is_variable: &dyn Fn(&str) -> bool,
) -> Result<Vec<Token>, Problem> {
    let mut lexer = Lexer::new(text, decimals, is_variable);
    lexer.read().map(|()| lexer.tokens)
}

/// A formula with its numbers and arguments as a file with the decimal mark of `to` would write
/// them. `None` if it is no formula.
pub(crate) fn respelled(text: &str, from: Decimals, to: Decimals) -> Option<String> {
    let mut lexer = Lexer::new(text.trim_start_matches(['\'', '=']), from, &|_| false);
    lexer.read().ok()?;
    let separator = if to.prefers_commas() { ";" } else { "," };
    let (mut respelled, mut start) = (String::new(), 0);
    for (number, after) in lexer.numbers {
        let end = text.len() - after;
        respelled += &text[start..end - number.len()].replace([',', ';'], separator);
        match from.in_formulas().parse(number) {
            Ok(value) if number.contains([',', '.']) => respelled += &to.in_formulas().spell(value),
            _ => respelled += number,
        }
        start = end;
    }
    Some(respelled + &text[start..].replace([',', ';'], separator))
}

impl<'a> Lexer<'a> {
    fn new(text: &'a str, decimals: Decimals, is_variable: &'a dyn Fn(&str) -> bool) -> Self {
        let has_decimal_commas = decimals.prefers_commas() || text.contains(';');
        let (tokens, open, numbers) = Default::default();
        Self { rest: text, tokens, open, decimals, has_decimal_commas, is_variable, numbers }
    }

    fn read(&mut self) -> Result<(), Problem> {
        loop {
            self.rest = self.rest.trim_start();
            match (self.rest.is_empty(), self.follows_a_value()) {
                (true, true) if self.open.is_empty() => return Ok(()),
                (true, true) => {
                    return Err(problem(
                        "a parenthesis is never closed",
                        "add its `)`; put `;` between arguments, since a `,` may end the cell",
                    ));
                }
                (_, true) => self.operator()?,
                (_, false) => self.value()?,
            }
            let excess = if self.tokens.len() > limits::FORMULA_PARTS {
                format!("has more than {} parts", limits::FORMULA_PARTS)
            } else if self.open.len() > limits::FORMULA_DEPTH {
                format!("is more than {} parentheses deep", limits::FORMULA_DEPTH)
            } else {
                continue;
            };
            return Err(problem(
                format!("the formula {excess}"),
                "move parts of it into `[variables]`",
            ));
        }
    }

    fn follows_a_value(&self) -> bool {
        use Token::{Close, Name, Number, Unit};
        matches!(self.tokens.last(), Some(Number(_) | Name(_) | Unit(_) | Close))
    }

    fn take(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn sign(&mut self) -> Option<&'static str> {
        SIGNS.iter().find(|sign| sign.iter().any(|one| self.take(one))).map(|sign| sign[0])
    }

    fn value(&mut self) -> Result<(), Problem> {
        let before = self.rest;
        let token = if self.take("(") {
            self.open.push(false);
            Token::Open
        } else if starts_with_digit(before.strip_prefix('.').unwrap_or(before)) {
            Token::Number(self.number()?)
        } else if before.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            self.name()?
        } else if let Some(sign @ ("+" | "-")) = self.sign() {
            Token::Sign(sign)
        } else {
            let place = match before {
                "" => "at the end".to_owned(),
                _ => format!("before {}", quoted(before)),
            };
            let remedy =
                "write a number such as `-0.5`, `1.2e6` or `10 cm`, or a formula such as `2*pi`";
            return Err(problem(format!("a number is missing {place}"), remedy));
        };
        self.tokens.push(token);
        Ok(())
    }

    fn operator(&mut self) -> Result<(), Problem> {
        let (before, last) = (self.rest, self.tokens.last());
        let takes_a_unit = match last {
            Some(Token::Unit(_)) => false,
            Some(Token::Number(_)) => true,
            _ => !before.starts_with('/'),
        };
        if takes_a_unit && let Some((unit, rest)) = Unit::leading(before, self.is_variable) {
            // `1/g` with no such variable is a mistake, and `2/s` is a rate.
            if !before.starts_with('/') || unit.dimension.mechanical()[2] < 0 {
                self.rest = rest;
                self.tokens.push(Token::Unit(unit));
                return Ok(());
            }
        }
        if let Some(power) = ["²", "³"].iter().position(|power| self.take(power)) {
            self.tokens.extend([Token::Sign("^"), Token::Number(power as f64 + 2.0)]);
        } else if self.take(")") {
            self.open.pop().ok_or(problem("a parenthesis is never opened", "add its `(`"))?;
            self.tokens.push(Token::Close);
        } else {
            let sign = self.sign().ok_or_else(|| self.no_operator())?;
            if sign == ";" && self.open.is_empty() {
                return Err(several_values());
            }
            self.tokens.push(Token::Sign(sign));
        }
        Ok(())
    }

    fn no_operator(&self) -> Problem {
        let word = &self.rest[..word_length(self.rest)];
        let is_name = (self.is_variable)(word)
            || functions::is_reserved(word)
            || ["t", "i", "n", "x", "y"].contains(&word);
        if self.rest.starts_with("..") {
            problem("a range does not work here", "write one number")
        } else if word.starts_with(char::is_alphabetic) && !is_name {
            let remedy =
                "write one such as `cm`, `kg`, `m/s2`, `N/m` or `deg`, or a product with `*`";
            problem(format!("{} is no unit", quoted(word)), remedy)
        } else {
            let remedy = "write a product with `*`, as in `2*pi`, and a remainder as `mod(a; b)`";
            problem(format!("an operator is missing before {}", quoted(self.rest)), remedy)
        }
    }

    fn number(&mut self) -> Result<f64, Problem> {
        let commas_are_marks = self.has_decimal_commas || self.open.last() != Some(&true);
        let text = self.rest;
        let mut end = digits_end(text, 0);
        while text[end..].strip_prefix(['.', ',']).is_some_and(starts_with_digit)
            && (commas_are_marks || text[end..].starts_with('.'))
        {
            end = digits_end(text, end + 1);
        }
        end += usize::from(text[end..].starts_with('.') && !text[end..].starts_with(".."));
        if let Some(exponent) = text[end..].strip_prefix(['e', 'E']) {
            let digits = exponent.strip_prefix(['+', '-', '−']).unwrap_or(exponent);
            if starts_with_digit(digits) {
                end = digits_end(text, text.len() - digits.len());
            }
        }
        let number;
        (number, self.rest) = text.split_at(end);
        self.numbers.push((number, self.rest.len()));
        self.decimals.in_formulas().parse(number).map_err(|why| match why {
            NotANumber::Ambiguous => NotANumber::ambiguity(number),
            NotANumber::Malformed => problem(
                format!("{} is not a number", quoted(number)),
                "write a finite number such as `-0.5` or `1.2e6`, and `;` between arguments",
            ),
        })
    }

    /// Reads `k`, `sun.x`, `bead[2].x` or `sqrt(`.
    fn name(&mut self) -> Result<Token, Problem> {
        let text = self.rest;
        let mut end = word_length(text);
        if text[end..].starts_with('[') {
            let close = digits_end(text, end + 1);
            if close == end + 1 || !text[close..].starts_with(']') {
                let cause =
                    format!("{} is followed by no number in brackets", quoted(&text[..end]));
                return Err(problem(cause, "pick one body as in `bead[2].x`"));
            }
            end = close + 1;
        }
        if let Some(part) = text[end..].strip_prefix('.')
            && part.starts_with(char::is_alphabetic)
        {
            end += 1 + word_length(part);
        }
        let name = text[..end].to_owned();
        self.rest = text[end..].trim_start();
        if (name.eq_ignore_ascii_case("pi") && self.take("()")) || !self.take("(") {
            return Ok(Token::Name(name));
        }
        self.open.push(functions::takes_several(&name));
        Ok(Token::Call(name))
    }
}

pub(super) fn several_values() -> Problem {
    let remedy = "write one value; `;` and `,` go between the arguments of a function";
    problem("several values stand where one is wanted", remedy)
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// Where the digits end that start at byte `start`.
fn digits_end(text: &str, start: usize) -> usize {
    start + text[start..].bytes().take_while(u8::is_ascii_digit).count()
}

/// The bytes of the letters, digits and underscores at the start of a text.
pub(super) fn word_length(text: &str) -> usize {
    let is_inside = |c: char| c.is_alphabetic() || c.is_ascii_digit() || ('₀'..='₉').contains(&c);
    text.find(|c| !is_inside(c) && c != '_').unwrap_or(text.len())
}
