//! What the first lines of a file tell about all of it: the separator and an index column.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use super::lines::{Line, Lines};
use super::{Row, is_comment};

const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// The first lines, with enough cells among them to judge by.
pub(super) fn sample(lines: &mut Lines<impl BufRead>) -> io::Result<VecDeque<Line>> {
    let (mut sample, mut votes, mut bytes) = (VecDeque::new(), 0, 0);
    while votes < 100 && bytes < 1 << 20 {
        let Some(line) = lines.next()? else { break };
        votes += usize::from(vote(&line.text).is_some());
        bytes += line.text.len() + 1;
        sample.push_back(line);
    }
    Ok(sample)
}

/// The separator that a `sep=` line declares, which is then dropped, or else that of most lines.
pub(super) fn take_separator(sample: &mut VecDeque<Line>) -> u8 {
    let declared = sample.front().and_then(|line| {
        let rest = line.text.trim_start_matches([' ', '"']).to_lowercase();
        rest.strip_prefix("sep=")?.bytes().next().filter(|byte| b",;\t|".contains(byte))
    });
    if let Some(separator) = declared {
        sample.pop_front();
        return separator;
    }
    // Titles come first, so a tie goes to the later line.
    let votes: Vec<char> = sample.iter().filter_map(|line| vote(&line.text)).collect();
    let tally = |separator: &&char| votes.iter().filter(|vote| vote == separator).count();
    votes.iter().max_by_key(tally).map_or(b',', |&separator| separator as u8)
}

/// The separator that one line seems to use. Beside `;` or a tab, commas are decimal marks.
fn vote(line: &str) -> Option<char> {
    let first_cell = line.split(SEPARATORS).next()?.trim_matches([' ', '"']);
    if is_comment(first_cell) {
        return None;
    }
    let unquoted = line.split('"').step_by(2).collect::<Vec<_>>().join("_");
    let bare = unquoted.trim();
    let tabs_pad_commas = bare.contains(",\t") || bare.contains("\t,");
    if bare.contains(';') {
        Some(';')
    } else if bare.contains('\t') && !tabs_pad_commas {
        Some('\t')
    } else {
        bare.contains(',').then_some(',')
    }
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
