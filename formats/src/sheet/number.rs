//! Numbers as spreadsheets of any language write them.

/// What the cells of a file reveal about its decimal mark.
#[derive(Clone, Copy, Debug, Default)]
pub struct Decimals {
    /// The separator is `;`, so a comma is always decimal.
    semicolons: bool,
    comma_seen: bool,
    point_seen: bool,
    /// Whether a number with a unit has shown a decimal comma, and whether one has shown a point.
    seen_with_units: [bool; 2],
}

/// Why a cell is not a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NotANumber {
    /// `1,234` or `1.234`, in a file that does not tell which mark is decimal.
    Ambiguous,
    Malformed,
}

impl NotANumber {
    /// The cause and the remedy for a number that is [`Ambiguous`](Self::Ambiguous).
    pub fn ambiguity(number: &str) -> (String, String) {
        let whole = number.replace([',', '.'], "");
        let remedy =
            format!("the mark may be decimal or group thousands: write `{number}0` or `{whole}`");
        (format!("{} is ambiguous", crate::diagnostic::quoted(number)), remedy)
    }
}

/// A number, a range or a formula with a comma for each point that stands between two digits.
pub fn with_decimal_comma(cell: &str) -> String {
    let is_digit = |place: usize| cell.as_bytes().get(place).is_some_and(u8::is_ascii_digit);
    let is_decimal = |place: usize| place > 0 && is_digit(place - 1) && is_digit(place + 1);
    cell.char_indices()
        .map(|(place, mark)| if mark == '.' && is_decimal(place) { ',' } else { mark })
        .collect()
}

const SPACES: [char; 4] = ['\u{a0}', '\u{202f}', '\u{2009}', '\''];

impl Decimals {
    pub(super) fn new(separator: u8) -> Self {
        Self { semicolons: separator == b';', ..Self::default() }
    }

    /// Whether a text is a number under either decimal mark.
    pub(super) fn is_number(text: &str) -> bool {
        text.ends_with(|last: char| last.is_ascii_digit() || last == '.')
            && (read(text, '.').is_some() || read(text, ',').is_some())
    }

    /// Learns from a cell, which may hold a number, a range or neither.
    pub(super) fn observe(&mut self, cell: &str) {
        if !cell.contains([',', '.']) {
            return;
        }
        for part in cell.trim_matches(['(', ')']).split("..") {
            match (read(part, '.'), read(part, ',')) {
                (Some(_), None) => self.point_seen = true,
                (None, Some(_)) => self.comma_seen = true,
                (Some(_), Some(_)) if self.semicolons && part.contains(',') => {
                    self.comma_seen = true;
                }
                (None, None) => self.observe_before_unit(part),
                _ => {}
            }
        }
    }

    fn observe_before_unit(&mut self, cell: &str) {
        if let Some((number, unit)) = cell.split_once(' ')
            && Self::is_number(number)
            && crate::formula::Unit::of(unit).is_some()
        {
            let mut own = Self { semicolons: self.semicolons, ..Self::default() };
            own.observe(number);
            self.seen_with_units[0] |= own.comma_seen;
            self.seen_with_units[1] |= own.point_seen;
        }
    }

    /// How the numbers inside formulas are read. Numbers with units are evidence for these alone,
    /// since a caption may look like one.
    pub(crate) fn in_formulas(self) -> Self {
        let [comma_seen, point_seen] = self.seen_with_units;
        Self {
            comma_seen: self.comma_seen || comma_seen,
            point_seen: self.point_seen || point_seen,
            ..self
        }
    }

    /// A formula of this file as a file with the decimal mark of `to` would write it. Any other
    /// text stays as it is.
    pub(crate) fn respell_formula(self, text: &str, to: Self) -> String {
        crate::formula::respelled(text, self, to).unwrap_or_else(|| text.to_owned())
    }

    /// Whether the file's decimal mark is a comma.
    pub(crate) fn prefers_commas(self) -> bool {
        let own = self.in_formulas();
        own.semicolons || (own.comma_seen && !own.point_seen)
    }

    /// Whether `1.234` passes for a decimal only for want of any other evidence, in a file whose
    /// separator suggests decimal commas.
    pub(super) fn is_undecided(self) -> bool {
        self.semicolons && !self.comma_seen && !self.point_seen
    }

    /// This way of writing numbers, as if a decimal comma had been seen.
    pub(super) fn with_comma_seen(self) -> Self {
        Self { comma_seen: true, ..self }
    }

    /// The value of a text that is one number, in no doubt about its decimal mark.
    pub fn number(self, text: &str) -> Option<f64> {
        self.parse(text).ok()
    }

    /// A number as this file would write it, in a way that needs no other cell to settle it.
    pub fn spell(self, value: f64) -> String {
        let is_plain = value == 0.0 || (1e-5..1e15).contains(&value.abs());
        let mut text = if is_plain { (value + 0.0).to_string() } else { format!("{value:e}") };
        let may_be_thousands =
            is_plain && text.split_once('.').is_some_and(|(_, rest)| rest.len() == 3);
        if may_be_thousands && (self.comma_seen || self.semicolons) {
            text.push('0');
        }
        if (self.comma_seen || self.semicolons) && !self.point_seen {
            text.replace('.', ",")
        } else {
            text
        }
    }

    pub(crate) fn parse(self, text: &str) -> Result<f64, NotANumber> {
        let has_comma = text.contains(',');
        let with_point = read(text, '.').filter(|_| !(self.semicolons && has_comma));
        if !has_comma
            && !self.comma_seen
            && let Some(value) = with_point
        {
            return Ok(value);
        }
        match (with_point, read(text, ',')) {
            (None, None) => Err(NotANumber::Malformed),
            (Some(value), None) | (None, Some(value)) => Ok(value),
            (Some(a), Some(b)) if a == b => Ok(a),
            (Some(thousands), Some(fraction)) => match (self.point_seen, self.comma_seen) {
                (true, false) if has_comma => Ok(thousands),
                (false, true) if has_comma => Ok(fraction),
                _ => Err(NotANumber::Ambiguous),
            },
        }
    }
}

/// The value of `text` if `mark` is the decimal mark, and the other mark may group thousands.
fn read(text: &str, mark: char) -> Option<f64> {
    let text = text.trim();
    let plain = if mark == '.' { text.parse::<f64>().ok() } else { None };
    plain.or_else(|| respell(text, mark)?.parse().ok()).filter(|value| value.is_finite())
}

/// The number as Rust spells it. `None` if its thousands are not in groups of three.
fn respell(text: &str, mark: char) -> Option<String> {
    let text = text.replace(['\u{2212}', '\u{2013}'], "-");
    let digits = text.trim_start_matches(['-', '+']);
    let sign = &text[..text.len() - digits.len()];
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let groups: Vec<&str> =
        whole.split(|c| matches!(c, ',' | '.') || SPACES.contains(&c)).collect();
    if let [first, rest @ ..] = &groups[..]
        && !rest.is_empty()
    {
        let grouped = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && rest.iter().all(|group| group.len() == 3)
            && groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()));
        if !grouped {
            return None;
        }
    }
    let point = if digits.contains(mark) { "." } else { "" };
    Some(format!("{sign}{}{point}{fraction}", groups.concat()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(separator: u8, other_cell: &str, text: &str) -> Result<f64, NotANumber> {
        let mut decimals = Decimals::new(separator);
        decimals.observe(other_cell);
        decimals.observe(text);
        decimals.parse(text)
    }

    #[test]
    fn every_spelling_of_a_number_has_its_value() {
        for text in ["-1234.5", "−1234.5", "-1.2345E+03", "-1234,5", "-1,234.5", "-1.234,5"] {
            assert_eq!(parse(b'\t', "", text), Ok(-1234.5), "{text}");
        }
        assert_eq!(parse(b';', "", "1\u{a0}234,5"), Ok(1234.5));
        assert_eq!(parse(b';', "", "1,2E+01"), Ok(12.0));
    }

    #[test]
    fn three_digits_after_a_mark_need_another_cell_to_settle_them() {
        assert_eq!(parse(b'\t', "7", "1,234"), Err(NotANumber::Ambiguous));
        assert_eq!(parse(b'\t', "0,5..2", "1,234"), Ok(1.234));
        assert_eq!(parse(b'\t', "0.5", "1,234"), Ok(1234.0));
        assert_eq!(parse(b';', "7", "1,234"), Ok(1.234));
        assert_eq!(parse(b';', "7", "1.234"), Ok(1.234));
        assert_eq!(parse(b';', "0,5", "1.234"), Err(NotANumber::Ambiguous));
        assert_eq!(parse(b';', "1.000.000", "1.000"), Err(NotANumber::Ambiguous));
    }

    #[test]
    fn what_is_no_finite_number_is_refused() {
        for text in ["", "NaN", "inf", "1e999", "#REF!", "1.2.2024", "1/2", "5-", "--5", "1,23,4"] {
            assert_eq!(parse(b',', "", text), Err(NotANumber::Malformed), "{text}");
        }
    }
}
