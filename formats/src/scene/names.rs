//! Finds the bodies that a cell names.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::{BodyRow, Column, Member, Scene, Target};
use crate::diagnostic::quoted;
use crate::sheet::Cell;
use crate::words::{closest, fold};
use crate::{Diagnostic, Report, View};

pub(super) struct Names<'a> {
    rows: &'a [BodyRow],
    /// The rows of each folded name. Most scenes never ask.
    index: OnceCell<BTreeMap<String, Vec<u32>>>,
}

/// A cause and its remedy.
type Problem = (String, String);

impl<'a> Names<'a> {
    pub fn of(rows: &'a [BodyRow]) -> Self {
        Self { rows, index: OnceCell::new() }
    }

    fn rows_named(&self, name: &str) -> Option<&Vec<u32>> {
        let build = || {
            let mut index = BTreeMap::<String, Vec<u32>>::new();
            for (number, row) in (0..).zip(self.rows) {
                if let Some(name) = row.text(Column::Name) {
                    index.entry(fold(name)).or_default().push(number);
                }
            }
            index
        };
        self.index.get_or_init(build).get(&fold(name))
    }

    /// The rows that `ball` or `ball[2]` refers to, and which of their bodies if not all.
    pub fn find(&self, text: &str) -> Result<(Vec<u32>, Option<u32>), Problem> {
        let indexed = text.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
        let (name, member) = match indexed.map(|(name, member)| (name, member.trim().parse().ok()))
        {
            Some((name, Some(member))) if self.rows_named(text).is_none() => (name, Some(member)),
            _ => (text, None),
        };
        let Some(rows) = self.rows_named(name) else {
            let known = self.rows.iter().take(10_000).filter_map(|row| row.text(Column::Name));
            let remedy = match closest(name, known) {
                Some(known) => format!("did you mean {}?", quoted(known)),
                None => "write what a row has in its `name` column".to_owned(),
            };
            return Err((format!("there is no body named {}", quoted(name)), remedy));
        };
        let count = rows.iter().map(|&row| self.rows[row as usize].count()).max().unwrap_or(0);
        if member.is_some_and(|member| member >= count) {
            let remedy = format!("there are {count} of them, counted from 0");
            return Err((format!("there is no {}", quoted(text)), remedy));
        }
        Ok((rows.clone(), member))
    }

    /// The bodies that a cell means by a name or an id.
    pub fn target(&self, cell: Cell) -> Result<Target, Diagnostic> {
        if cell.is_number() && self.rows_named(cell.text).is_none() {
            return Ok(Target::Id(cell.whole("an id", 0..=u32::MAX.into())? as u32));
        }
        let (rows, member) =
            self.find(cell.text).map_err(|(cause, remedy)| cell.error(cause, remedy))?;
        Ok(Target::Rows(rows, member))
    }

    /// How many bodies or objects that is.
    pub fn count(&self, target: &Target) -> u64 {
        let Target::Rows(rows, member) = target else { return 1 };
        let counts = rows.iter().map(|&row| self.rows[row as usize].count());
        counts.map(|count| u64::from(member.map_or(count, |member| (member < count).into()))).sum()
    }

    pub fn means_an_object(&self, target: &Target) -> bool {
        matches!(target, Target::Rows(rows, _) if rows.iter().any(|&row| self.rows[row as usize].is_object()))
    }

    pub fn check_followed(&self, View { follow, .. }: &View) -> Result<(), Diagnostic> {
        if follow.is_empty() || follow == View::CENTER_OF_MASS || follow.parse::<u32>().is_ok() {
            return Ok(());
        }
        let found = self.find_one(follow).map(|_| ());
        found.map_err(|(cause, remedy)| Diagnostic::error(format!("`follow`: {cause}"), remedy))
    }

    fn find_one(&self, text: &str) -> Result<Member, Problem> {
        let (rows, member) = self.find(text)?;
        match (&rows[..], member) {
            (&[row], Some(member)) => Ok(Member { row, member }),
            (&[row], None) if self.rows[row as usize].count() == 1 => Ok(Member { row, member: 0 }),
            _ => Err((
                format!("{} is not one body", quoted(text)),
                "give that body a name of its own, or pick one as in `name[0]`".to_owned(),
            )),
        }
    }
}

/// The body that each row orbits.
pub(super) fn hosts(scene: &Scene, names: &Names, report: &mut Report) -> Vec<Option<Member>> {
    /// Moons of moons, and so on.
    const DEEPEST: usize = 100;
    let mut complain = |row: &BodyRow, (cause, remedy): Problem| {
        if !report.is_full() {
            report.push(scene.locate(row, Diagnostic::error(cause, remedy)));
        }
    };
    let host = |row| {
        names.find_one(BodyRow::text(row, Column::Orbit)?).map_err(|why| complain(row, why)).ok()
    };
    let hosts: Vec<Option<Member>> = scene.rows.iter().map(host).collect();
    for (row, &host) in scene.rows.iter().zip(&hosts) {
        if std::iter::successors(host, |host| hosts[host.row as usize]).nth(DEEPEST).is_some() {
            let remedy = "empty the `orbit` of the heaviest: it swings around the others by itself";
            complain(row, ("these orbits lead in a circle".to_owned(), remedy.to_owned()));
        }
    }
    hosts
}
