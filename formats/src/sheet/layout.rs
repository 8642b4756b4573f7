//! What the first lines of a file tell about all of it: the separator and an index column.

use std::io::{self, BufRead, Read};

use super::{Decimals, Row, Vocabulary, is_comment};

/// The separators, in order of preference: beside `;` or a tab, a comma is most likely a decimal
/// mark.
const SEPARATORS: [char; 3] = [';', '\t', ','];

/// The first lines, with enough cells among them to judge by.
pub(super) fn sample(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    const LINES: usize = 100;
    const BYTES: u64 = 1 << 20;
    let (mut input, mut sample, mut lines) = (input.take(BYTES), Vec::new(), 0);
    while lines < LINES
        && let length @ 1.. = input.read_until(b'\n', &mut sample)?
    {
        let line = sample[sample.len() - length..].trim_ascii();
        lines +=
            usize::from(!line.starts_with(b"#") && line.iter().any(|byte| b",;\t ".contains(byte)));
    }
    Ok(sample)
}

/// The separator that a first line such as `sep=;` declares.
pub(super) fn declared_separator(sample: &str) -> Option<u8> {
    let (start, rest) = sample.trim_start_matches([' ', '"']).split_at_checked("sep=".len())?;
    let is_declared = |byte: &u8| start.eq_ignore_ascii_case("sep=") && b",;\t|".contains(byte);
    rest.bytes().next().filter(is_declared)
}

/// The separator of the table's header or, if no line is one, of most lines. A space stands for any
/// run of spaces.
pub(super) fn separator(sample: &str, vocabulary: Vocabulary) -> u8 {
    let lines: Vec<String> = sample.split(['\r', '\n']).filter_map(unquoted).collect();
    let present: Vec<char> = SEPARATORS
        .into_iter()
        .filter(|&mark| lines.iter().any(|line| line.contains(mark)))
        .collect();
    let votes: Vec<Split> = lines.iter().filter_map(|line| best_split(line, vocabulary)).collect();
    let header = votes.iter().filter(|vote| vote.names >= 2).max_by_key(|vote| vote.names);
    // Titles come first, so a tie goes to the later line.
    let tally = |one: &&Split| votes.iter().filter(|vote| vote.separator == one.separator).count();
    let chosen = header.or_else(|| votes.iter().max_by_key(tally)).map(|vote| vote.separator);
    chosen.or(present.first().copied()).unwrap_or(',') as u8
}

/// How much sense a line makes when it is cut at one separator.
struct Split {
    separator: char,
    cells: usize,
    names: usize,
    numbers: usize,
}

impl Split {
    fn of(line: &str, separator: char, vocabulary: Vocabulary) -> Self {
        let cells = || line.split(separator).map(str::trim).filter(|cell| !cell.is_empty());
        Self {
            separator,
            cells: cells().count(),
            names: cells()
                .filter(|cell| cell.starts_with(char::is_alphabetic) && vocabulary(cell))
                .count(),
            numbers: cells().filter(|cell| Decimals::is_number(cell)).count(),
        }
    }

    fn sense(&self) -> usize {
        self.names + self.numbers
    }
}

/// The split that makes more sense of a line than any other. Spaces separate only a line that has
/// no other separator and is no sentence.
fn best_split(line: &str, vocabulary: Vocabulary) -> Option<Split> {
    let marks = SEPARATORS.into_iter().filter(|&mark| line.contains(mark));
    let mut splits: Vec<Split> = marks.map(|mark| Split::of(line, mark, vocabulary)).collect();
    splits.sort_by_key(Split::sense);
    match splits.pop() {
        Some(best) => splits.last().is_none_or(|next| next.sense() < best.sense()).then_some(best),
        None => Some(Split::of(line, ' ', vocabulary))
            .filter(|split| split.numbers >= 2 && 2 * split.numbers >= split.cells)
            .map(|split| Split { names: 0, ..split }),
    }
}

/// A line without its quotes and the separators inside them. `None` for a comment.
fn unquoted(line: &str) -> Option<String> {
    let first_cell = line.split(SEPARATORS).next()?.trim_matches([' ', '"']);
    let piece = |(index, text): (usize, &str)| match index % 2 {
        0 => text.to_owned(),
        _ => text.replace(SEPARATORS, "_").replace(' ', "_"),
    };
    (!is_comment(first_cell)).then(|| line.trim().split('"').enumerate().map(piece).collect())
}

/// Whether the first column has no heading and counts the rows, as pandas and R write it, or is
/// empty throughout.
pub(super) fn has_index_column(rows: &[Row]) -> bool {
    let [heading, rest @ ..] = rows else { return false };
    let counts_from = |first: usize| {
        rest.iter().zip(first..).all(|(row, index)| row.cell(0).text.parse() == Ok(index))
    };
    heading.cell(0).is_empty()
        && (counts_from(0) || counts_from(1) || rest.iter().all(|row| row.cell(0).is_empty()))
}

/// Whether a row is `,0,1,2,…`: the heading that pandas gives to columns without names.
pub(super) fn numbers_the_columns(row: &Row) -> bool {
    row.cells().skip(1).enumerate().all(|(index, cell)| cell.text.parse() == Ok(index))
}
