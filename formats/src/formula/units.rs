//! Units: their names, their sizes, and how a compound one is written.

use std::f64::consts::PI;

use super::{Dimension, Expression, Problem, Term};
use crate::UnitSystem;

const AU: f64 = 149_597_870_700.0;
const SOLAR_MASS: f64 = 1.988_41e30;
pub(super) const YEAR: f64 = 365.25 * 86_400.0;
const ELEMENTARY_CHARGE: f64 = 1.602_176_634e-19;

/// A unit, whose size in SI and degrees is `times / per`. A fraction keeps `35 cm` at 0.35 exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Unit {
    times: f64,
    per: f64,
    pub dimension: Dimension,
    /// Whether it is the hertz, which as a spin counts turns.
    pub is_frequency: bool,
}

const fn unit(times: f64, per: f64, dimension: Dimension) -> Unit {
    Unit { times, per, dimension, is_frequency: false }
}

/// After a unit these are the time and Euler's number, and not the tonne and the elementary charge.
const NOT_IN_COMPOUNDS: [&str; 2] = ["t", "e"];

const PERCENT: Unit = unit(1.0, 100.0, Dimension::NONE);
const HERTZ: Unit = Unit { is_frequency: true, ..unit(1.0, 1.0, Dimension::RATE) };

/// The units that take prefixes: their symbols, and then their names.
const METRIC: &[(&[&str], &[&str], Unit)] = &[
    (&["m"], &["metre", "meter"], unit(1.0, 1.0, Dimension::LENGTH)),
    (&["g"], &["gram"], unit(1.0, 1e3, Dimension::MASS)),
    (&["s"], &["second", "sec"], unit(1.0, 1.0, Dimension::TIME)),
    (&["N"], &["newton"], unit(1.0, 1.0, Dimension::FORCE)),
    (&["J", "Nm"], &["joule"], unit(1.0, 1.0, Dimension::ENERGY)),
    (&["Ns"], &[], unit(1.0, 1.0, Dimension::MOMENTUM)),
    (&["W"], &["watt"], unit(1.0, 1.0, Dimension::POWER)),
    (&["Pa"], &["pascal"], unit(1.0, 1.0, Dimension::PRESSURE)),
    (&["bar"], &[], unit(1e5, 1.0, Dimension::PRESSURE)),
    (&["C"], &["coulomb"], unit(1.0, 1.0, Dimension::CHARGE)),
    (&["A"], &["ampere"], unit(1.0, 1.0, Dimension::CURRENT)),
    (&["V"], &["volt"], unit(1.0, 1.0, Dimension::VOLTAGE)),
    (&["T"], &["tesla"], unit(1.0, 1.0, Dimension::MAGNETIC_FIELD)),
    (&["eV"], &["electronvolt"], unit(ELEMENTARY_CHARGE, 1.0, Dimension::ENERGY)),
    (&["Hz"], &["hertz"], HERTZ),
    (&["rad"], &["radian"], unit(180.0, PI, Dimension::ANGLE)),
    (&["L", "l"], &["litre", "liter"], unit(1.0, 1e3, Dimension::VOLUME)),
    (&["yr"], &["year"], unit(YEAR, 1.0, Dimension::TIME)),
    (&["pc"], &["parsec"], unit(AU * 648_000.0, PI, Dimension::LENGTH)),
];

/// The units that take none.
const OTHERS: &[(&[&str], &[&str], Unit)] = &[
    (&["°", "º"], &["deg", "degree"], unit(1.0, 1.0, Dimension::ANGLE)),
    (&[], &["rev", "turn", "revolution"], unit(360.0, 1.0, Dimension::ANGLE)),
    (&[], &["rpm"], unit(6.0, 1.0, Dimension::SPIN)),
    (&["%"], &["percent"], PERCENT),
    (&[], &["min", "minute"], unit(60.0, 1.0, Dimension::TIME)),
    (&["h"], &["hr", "hour"], unit(3600.0, 1.0, Dimension::TIME)),
    (&["d"], &["day"], unit(86_400.0, 1.0, Dimension::TIME)),
    (&[], &["week"], unit(604_800.0, 1.0, Dimension::TIME)),
    (&["in"], &["inch", "inches"], unit(254.0, 1e4, Dimension::LENGTH)),
    (&["ft"], &["foot", "feet"], unit(3048.0, 1e4, Dimension::LENGTH)),
    (&["yd"], &["yard"], unit(9144.0, 1e4, Dimension::LENGTH)),
    (&["mi"], &["mile"], unit(1_609_344.0, 1e3, Dimension::LENGTH)),
    (&["Å", "\u{212b}"], &["angstrom"], unit(1.0, 1e10, Dimension::LENGTH)),
    (&[], &["au"], unit(AU, 1.0, Dimension::LENGTH)),
    (&["ly"], &["lightyear"], unit(299_792_458.0 * YEAR, 1.0, Dimension::LENGTH)),
    (&[], &["rsun"], unit(6.957e8, 1.0, Dimension::LENGTH)),
    (&[], &["rearth"], unit(6.3781e6, 1.0, Dimension::LENGTH)),
    (&[], &["mph"], unit(44_704.0, 1e5, Dimension::SPEED)),
    (&[], &["kph", "kmh"], unit(1e3, 3600.0, Dimension::SPEED)),
    (&["kn"], &["knot"], unit(1852.0, 3600.0, Dimension::SPEED)),
    (&["t"], &["tonne"], unit(1e3, 1.0, Dimension::MASS)),
    (&["Kg", "KG"], &[], unit(1.0, 1.0, Dimension::MASS)),
    (&[], &["lb", "pound"], unit(45_359_237.0, 1e8, Dimension::MASS)),
    (&["oz"], &["ounce"], unit(45_359_237.0, 16e8, Dimension::MASS)),
    (&["u", "Da"], &["amu"], unit(1.660_539_068_92e-27, 1.0, Dimension::MASS)),
    (&[], &["msun"], unit(SOLAR_MASS, 1.0, Dimension::MASS)),
    (&[], &["mearth"], unit(5.9722e24, 1.0, Dimension::MASS)),
    (&[], &["mjup"], unit(1.898_13e27, 1.0, Dimension::MASS)),
    (&["lbf"], &[], unit(4.448_221_615_260_5, 1.0, Dimension::FORCE)),
    (&["dyn"], &["dyne"], unit(1.0, 1e5, Dimension::FORCE)),
    (&[], &["erg"], unit(1.0, 1e7, Dimension::ENERGY)),
    (&["atm"], &[], unit(101_325.0, 1.0, Dimension::PRESSURE)),
    (&["e"], &[], unit(ELEMENTARY_CHARGE, 1.0, Dimension::CHARGE)),
    (&[], &["gauss"], unit(1.0, 1e4, Dimension::MAGNETIC_FIELD)),
];

/// The symbols and the name of each prefix, and the fraction that it stands for.
const PREFIXES: &[(&[&str], &str, f64, f64)] = &[
    (&["a"], "atto", 1.0, 1e18),
    (&["f"], "femto", 1.0, 1e15),
    (&["p"], "pico", 1.0, 1e12),
    (&["n"], "nano", 1.0, 1e9),
    (&["µ", "μ", "u"], "micro", 1.0, 1e6),
    (&["m"], "milli", 1.0, 1e3),
    (&["c"], "centi", 1.0, 1e2),
    (&["d"], "deci", 1.0, 1e1),
    (&["h"], "hecto", 1e2, 1.0),
    (&["k"], "kilo", 1e3, 1.0),
    (&["M"], "mega", 1e6, 1.0),
    (&["G"], "giga", 1e9, 1.0),
    (&["T"], "tera", 1e12, 1.0),
];

impl Unit {
    const ONE: Self = unit(1.0, 1.0, Dimension::NONE);

    /// The unit with this symbol, whose case counts, or with this name, which may be a plural.
    pub fn named(word: &str) -> Option<Self> {
        let by_symbol = |table: &[(&[&str], _, Self)], symbol: &str| {
            table.iter().find(|(symbols, ..)| symbols.contains(&symbol)).map(|entry| entry.2)
        };
        let by_name = |table: &[(_, &[&str], Self)], word: &str| {
            let is_it = |name: &&str| {
                [word, word.strip_suffix('s').unwrap_or(word)]
                    .iter()
                    .any(|form| form.eq_ignore_ascii_case(name))
            };
            table.iter().find(|(_, names, _)| names.iter().any(is_it)).map(|entry| entry.2)
        };
        let prefixed = |&(symbols, name, times, per): &(&[&str], &str, f64, f64)| {
            let short = |symbol: &&str| by_symbol(METRIC, word.strip_prefix(symbol)?);
            let long = || by_name(METRIC, word.strip_prefix(name)?);
            let base = symbols.iter().find_map(short).or_else(long)?;
            Some(Self { times: base.times * times, per: base.per * per, ..base }.reduced())
        };
        by_symbol(METRIC, word)
            .or_else(|| by_symbol(OTHERS, word))
            .or_else(|| PREFIXES.iter().find_map(prefixed))
            .or_else(|| by_name(METRIC, word))
            .or_else(|| by_name(OTHERS, word))
    }

    /// A text that is one unit and nothing else, such as `kg m2` or `1/s`.
    pub fn of(text: &str) -> Option<Self> {
        Self::leading(text.trim(), &|_| false)
            .filter(|(_, rest)| rest.is_empty())
            .map(|(unit, _)| unit)
    }

    /// The longest unit at the start of `text`, and what follows it. After `*`, or a `/` with a
    /// space beside it, a word that `is_variable` ends the unit.
    pub fn leading<'a>(
        text: &'a str,
        is_variable: &dyn Fn(&str) -> bool,
    ) -> Option<(Self, &'a str)> {
        let (mut unit, mut rest) = match text.strip_prefix('/').or(text.strip_prefix("1/")) {
            Some(below) => {
                factor(below).filter(|(_, word, _)| !is_variable(word) && *word != "t")?;
                (Self::ONE, text.trim_start_matches('1'))
            }
            None => factor(text).map(|(unit, _, rest)| (unit, rest))?,
        };
        // A space binds more tightly than `/`, so `kg/m s` has both below the line.
        let mut side = 1;
        loop {
            let trimmed = rest.trim_start();
            let after_sign = trimmed.strip_prefix(['/', '*', '·', '⋅']);
            let next = after_sign.unwrap_or(trimmed).trim_start();
            let is_operator = trimmed.starts_with('*')
                || (trimmed.starts_with('/') && rest.len() > next.len() + 1);
            let found = match after_sign.and(next.strip_prefix('(')) {
                Some(inner) => group(inner, is_variable),
                None => factor(next)
                    .filter(|(_, word, _)| {
                        !(NOT_IN_COMPOUNDS.contains(word) || (is_operator && is_variable(word)))
                    })
                    .map(|(unit, _, after)| (unit, after)),
            };
            let Some((other, after)) = found else { return Some((unit, rest)) };
            if after_sign.is_some() {
                side = if trimmed.starts_with('/') { -1 } else { 1 };
            }
            (unit, rest) = (unit.with(other, side), after);
        }
    }

    /// Refuses it for a column of another kind. `what` names that in the error.
    pub fn check(self, wanted: Dimension, what: &str) -> Result<(), Problem> {
        let one = Term::plain(Expression::Number(1.0)).with_unit(self, UnitSystem::Si);
        one.fitted(wanted, what).map(drop)
    }

    /// The product with `other` to the given power.
    fn with(self, other: Self, power: i16) -> Self {
        let [above, below] = [other.times, other.per].map(|part| raised(part, power.abs()));
        let (above, below) = if power < 0 { (below, above) } else { (above, below) };
        let dimension = self.dimension.times(other.dimension, power);
        unit(self.times * above, self.per * below, dimension).reduced()
    }

    /// Whether it is `%`, which leaves a plain number plain.
    pub fn is_percent(self) -> bool {
        self == PERCENT
    }

    fn reduced(self) -> Self {
        if self.times == self.per { Self { times: 1.0, per: 1.0, ..self } } else { self }
    }

    /// What to multiply a number of this unit by, and then divide it by, to have it in a system.
    pub fn fraction(self, system: UnitSystem) -> [f64; 2] {
        let mut own = self;
        if system == UnitSystem::AuYearSun {
            for (size, power) in [AU, SOLAR_MASS, YEAR].into_iter().zip(self.dimension.mechanical())
            {
                own = own.with(unit(size, 1.0, Dimension::NONE), -power.clamp(-99, 99));
            }
        }
        [own.times, own.per]
    }
}

fn raised(base: f64, power: i16) -> f64 {
    (0..power).fold(1.0, |product, _| product * base)
}

/// The unit between two parentheses, from behind the first, and what follows the second.
fn group<'a>(inner: &'a str, is_variable: &dyn Fn(&str) -> bool) -> Option<(Unit, &'a str)> {
    let (inside, after) = inner.split_once(')')?;
    let holds_a_name = inside
        .split(|c| !is_letter(c))
        .any(|word| NOT_IN_COMPOUNDS.contains(&word) || is_variable(word));
    Unit::of(inside).filter(|_| !holds_a_name).map(|unit| (unit, after))
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() && c != 'º'
}

/// One unit with its power, as in `s2`, `s^-2` or `s⁻²`: that unit, its whole word, and what follows.
fn factor(text: &str) -> Option<(Unit, &str, &str)> {
    let length = match text.chars().next()? {
        sign @ ('°' | 'º' | '%') => sign.len_utf8(),
        _ => text.find(|c| !is_letter(c)).unwrap_or(text.len()),
    };
    let (name, rest) = text.split_at(length);
    let base = Unit::named(name)?;
    let (power, after) = power(rest).unwrap_or((1, rest));
    if after.starts_with(|c: char| c.is_alphanumeric() || "_([".contains(c))
        || (after.starts_with('.') && !after.starts_with(".."))
    {
        return None;
    }
    let word = &text[..length + usize::from(rest.starts_with(|c: char| c.is_ascii_digit()))];
    Some((if power == 1 { base } else { Unit::ONE.with(base, power) }, word, after))
}

/// The power of one digit at the start of `text`, and what follows it.
fn power(text: &str) -> Option<(i16, &str)> {
    let digits = text.strip_prefix('^').unwrap_or(text);
    // `2 m-1` is a difference, but `m^-1` and `m⁻¹` are powers.
    let minus: &[char] = if digits.len() < text.len() { &['-', '−'] } else { &['⁻'] };
    let mut rest = digits.strip_prefix(minus).unwrap_or(digits).chars();
    let size = match rest.next()? {
        '¹' => 1,
        '²' => 2,
        '³' => 3,
        '⁴' => 4,
        digit => digit.to_digit(10).filter(|&size| size > 0)? as i16,
    };
    Some((if digits.starts_with(minus) { -size } else { size }, rest.as_str()))
}
