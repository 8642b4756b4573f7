//! Finds the bodies that a cell names.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::{BodyRow, Column, Member, Scene, Target};
use crate::diagnostic::quoted;
use crate::formula::{Problem, problem};
use crate::sheet::Cell;
use crate::words::{closest, fold};
use crate::{Diagnostic, Report, View};

pub(super) struct Names<'a> {
    rows: &'a [BodyRow],
    /// The rows of each folded name. Most scenes never ask.
    index: OnceCell<BTreeMap<String, Vec<u32>>>,
}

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

    /// The rows that a target means. Those of an id are not known.
    pub fn rows_of(&self, target: &Target) -> Vec<&'a BodyRow> {
        let Target::Rows(rows, _) = target else { return Vec::new() };
        rows.iter().map(|&row| &self.rows[row as usize]).collect()
    }

    pub fn row(&self, body: Member) -> &BodyRow {
        &self.rows[body.row as usize]
    }

    /// The bodies that a target means by their name.
    pub fn members(&self, target: &Target) -> Vec<Member> {
        let Target::Rows(rows, _) = target else { return Vec::new() };
        let all = rows.iter().flat_map(|&row| {
            (0..self.rows[row as usize].count()).map(move |member| Member { row, member })
        });
        all.filter(|&body| self.includes(target, body)).collect()
    }

    pub fn includes(&self, target: &Target, body: Member) -> bool {
        matches!(target, Target::Rows(rows, member)
            if rows.contains(&body.row) && member.is_none_or(|member| member == body.member))
    }

    /// Checks the bodies that a view names.
    pub fn check_view(&self, view: &View) -> Result<(), Diagnostic> {
        let is_id = |body: &str| body.parse::<u32>().is_ok();
        let one = |body: &str| match body.is_empty() || is_id(body) {
            true => Ok(()),
            false => self.find_one(body).map(drop),
        };
        let followed = match View::leader(&view.follow) {
            _ if view.follow == View::CENTER_OF_MASS => Ok(()),
            Some((_, name)) if self.find(&view.follow).is_err() => match name {
                "" => Ok(()),
                name => self.find(name).map(drop),
            },
            _ => one(&view.follow).map_err(|(cause, remedy)| match self.find(&view.follow) {
                Ok(_) => (cause, format!("{remedy} or `lowest {}`", view.follow)),
                Err(_) => (cause, remedy),
            }),
        };
        for (setting, outcome) in [("follow", followed), ("turn_with", one(&view.turn_with))] {
            outcome.map_err(|(cause, remedy)| {
                Diagnostic::error(format!("`{setting}`: {cause}"), remedy)
            })?;
        }
        Ok(())
    }

    pub fn find_one(&self, text: &str) -> Result<Member, Problem> {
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

/// The body that each row names under `orbit` or `on`.
pub(super) fn bases(
    scene: &Scene,
    column: Column,
    names: &Names,
    report: &mut Report,
) -> Vec<Option<Member>> {
    /// Moons of moons, or blocks on blocks, and so on.
    const DEEPEST: usize = 1000;
    let mut complain = |row: &BodyRow, (cause, remedy): Problem| {
        if !report.is_full() {
            report.push(scene.locate(row, Diagnostic::error(cause, remedy)));
        }
    };
    let base = |row: &BodyRow| {
        let base = names.find_one(row.text(column)?).and_then(|base| match column {
            Column::On => check_support(names.row(base)).map(|()| base),
            _ => Ok(base),
        });
        base.map_err(|why| complain(row, why)).ok()
    };
    let bases: Vec<Option<Member>> = scene.rows.iter().map(base).collect();
    let (cause, remedy) = match column {
        Column::On => {
            ("these bodies lie `on` each other in a circle", "empty the `on` of the lowest")
        }
        _ => (
            "these orbits lead in a circle",
            "empty the `orbit` of the heaviest: it swings around the others by itself",
        ),
    };
    for (row, &base) in scene.rows.iter().zip(&bases) {
        if std::iter::successors(base, |base| bases[base.row as usize]).nth(DEEPEST).is_some() {
            complain(row, problem(cause, remedy));
        }
    }
    bases
}

fn check_support(support: &BodyRow) -> Result<(), Problem> {
    let name = quoted(support.text(Column::Name).unwrap_or_default());
    match support.is_late() {
        true => Err(problem(
            format!("{name} is not there at the start, so nothing can lie `on` it"),
            "empty its `start`, or give this body a `y` in place of `on`",
        )),
        false => Ok(()),
    }
}
