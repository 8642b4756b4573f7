//! The variations of one scene that a sweep runs through: every way to take one row from each of
//! some tables.
//!
//! It serves `datagen sweep`, and may change in any release.
#![allow(missing_docs, reason = "it is no interface for other crates")]

use std::path::Path;

use super::draft::{Draft, Table};
use super::names::Names;
use super::settings::Setting;
use super::{Column, Scene, Target, columns, room_reader};
use crate::sheet::{Cell, Decimals, Row, Sheet};
use crate::{Diagnostic, Report, limits};

/// What a column of runs sets.
#[derive(Clone, PartialEq)]
enum Knob {
    Setting(&'static str),
    /// A cell in these rows of bodies.
    Cell(Vec<u32>, Column),
    /// One body among others of its row, by a change at time 0.
    Body(String, Column),
    /// A column whose heading starts with `#`, which only goes to the manifest.
    Remark,
}

struct Factor {
    /// With their headings.
    knobs: Vec<(Knob, String)>,
    rows: Vec<Row>,
    /// For messages.
    source: String,
}

pub struct Runs<'a> {
    scene: &'a Scene,
    path: &'a Path,
    overrides: &'a [(String, String)],
    draft: Draft,
    factors: Vec<Factor>,
}

impl<'a> Runs<'a> {
    /// One run: the `scene` that has been read from `path` with these overrides.
    pub fn of(
        scene: &'a Scene,
        path: &'a Path,
        overrides: &'a [(String, String)],
    ) -> Result<Self, Diagnostic> {
        Ok(Self { scene, path, overrides, draft: Draft::of(scene)?, factors: Vec::new() })
    }

    pub fn add_file(&mut self, path: &Path) -> Result<Report, Report> {
        let (mut report, source) = (Report::default(), path.display().to_string());
        let bytes = super::source::read(path).map_err(|error| {
            Diagnostic::error(
                format!("cannot read the table of runs: {error}"),
                "name a CSV file with a row for each run",
            )
        });
        let text = bytes
            .and_then(|bytes| super::source::text(&bytes))
            .map_err(|error| error.in_file(&source))?;
        let mut add = || {
            let mut read = |text: &str| -> Result<Vec<Row>, Diagnostic> {
                report = Report::default();
                let rows = Sheet::thorough(text.as_bytes(), &mut report)?;
                let rows = rows.filter(|row| {
                    !row.as_ref().is_ok_and(|row| row.is_comment() || row.is_fence())
                });
                let mut rows: Vec<Row> = rows.collect::<Result<_, _>>()?;
                let is_title =
                    |row: &&Row| row.is_title() && row.cells().all(|cell| self.knob(cell).is_err());
                let titles = rows.iter().take_while(is_title).count();
                if rows.get(titles).is_some_and(|heading| self.knob(heading.cell(0)).is_ok()) {
                    rows.drain(..titles).for_each(|title| report.push(title.skipped_as_title()));
                }
                Ok(rows)
            };
            let mut rows = read(&text)?;
            // Under a heading of one cell, a comma can only be a decimal mark.
            if rows.first().is_some_and(|heading| heading.len() == 1)
                && rows.iter().any(|row| row.len() == 2)
            {
                rows = read(&format!("sep=;\n{text}"))?;
                rows.iter_mut().for_each(|row| row.line -= 1);
            }
            if rows.len() < 2 {
                return Err(Diagnostic::error(
                    "there is no run in this file",
                    "write a header such as `gravity,ball.vx`, and a row for each run",
                ));
            }
            self.add(&rows.remove(0), rows, &source)
        };
        add().map_err(|error| error.in_file(&source))?;
        Ok(report.in_file(&source))
    }

    /// A table of one column. `flag` is where it comes from.
    pub fn add_values(
        &mut self,
        flag: &str,
        name: &str,
        values: impl Iterator<Item = String>,
    ) -> Result<(), Diagnostic> {
        let rows = values
            .take(limits::RUNS as usize + 1)
            .map(|value| Row::from_argument(&value))
            .collect();
        self.add(&Row::from_argument(name), rows, flag).map_err(|error| error.in_file(flag))
    }

    fn add(&mut self, heading: &Row, rows: Vec<Row>, source: &str) -> Result<(), Diagnostic> {
        let mut knobs: Vec<(Knob, String)> = Vec::new();
        for cell in heading.cells() {
            let knob = self.knob(cell)?;
            let mut earlier = self.factors.iter().flat_map(|factor| &factor.knobs).chain(&knobs);
            if knob != Knob::Remark && earlier.any(|(other, _)| *other == knob) {
                return Err(
                    cell.error(format!("{} is varied twice", cell.quoted()), "keep one of them")
                );
            }
            knobs.push((knob, cell.text.to_owned()));
        }
        self.factors.push(Factor { knobs, rows, source: source.to_owned() });
        if self.count() > limits::RUNS {
            return Err(Diagnostic::error(
                format!("the sweep has more than {} runs", limits::RUNS),
                "split it over several folders",
            ));
        }
        Ok(())
    }

    fn knob(&self, cell: Cell) -> Result<Knob, Diagnostic> {
        const FORM: &str =
            "write a room setting or `body.column`, or start a remark's heading with `#`";
        let Some((body, column)) =
            cell.text.rsplit_once('.').filter(|_| !cell.text.starts_with('#'))
        else {
            return match Setting::named(cell.text) {
                Some(setting) => Ok(Knob::Setting(setting.field.name())),
                None if cell.text.starts_with('#') => Ok(Knob::Remark),
                None if cell.is_empty()
                    || cell.is_number()
                    || Column::named(cell.text).is_some() =>
                {
                    Err(cell.error(format!("{} is no heading for runs", cell.quoted()), FORM))
                }
                None => Err(room_reader::unknown(cell)),
            };
        };
        let column = Column::named(column)
            .ok_or_else(|| columns::unknown(cell.part(column)).or_strict(FORM))?;
        Ok(match Names::of(&self.scene.rows).target(cell.part(body))? {
            Target::Rows(rows, None) => Knob::Cell(rows, column),
            _ => Knob::Body(body.trim().to_owned(), column),
        })
    }

    pub fn count(&self) -> u64 {
        self.factors.iter().fold(1, |count, factor| count.saturating_mul(factor.rows.len() as u64))
    }

    pub fn headings(&self) -> impl Iterator<Item = &str> {
        self.factors.iter().flat_map(|factor| &factor.knobs).map(|(_, heading)| heading.as_str())
    }

    /// The row that a run has in each table. The last table turns fastest.
    fn rows(&self, run: u64) -> impl Iterator<Item = (&Factor, &Row)> {
        let mut stride = self.count();
        self.factors.iter().map(move |factor| {
            stride /= factor.rows.len() as u64;
            (factor, &factor.rows[(run / stride) as usize % factor.rows.len()])
        })
    }

    /// The cells of a run under the [`headings`](Self::headings), with decimal points.
    pub fn values(&self, run: u64) -> Vec<String> {
        let cells = self
            .rows(run)
            .flat_map(|(factor, row)| (0..factor.knobs.len()).map(|index| row.cell(index)));
        cells
            .map(|cell| {
                respelled(cell, |value| Decimals::default().spell(value))
                    .unwrap_or_else(|_| cell.text.to_owned())
            })
            .collect()
    }

    pub fn scene(&self, run: u64) -> Result<Scene, Report> {
        let (mut overrides, mut draft) = (self.overrides.to_vec(), None::<Draft>);
        for (factor, row) in self.rows(run) {
            let in_source = |error: Diagnostic| error.in_file(&factor.source);
            if let Some(extra) = row.filled_from(factor.knobs.len()) {
                let cause = format!("{} stands under no column", extra.quoted());
                return Err(in_source(
                    extra.error(cause, "look for a stray separator or decimal comma"),
                )
                .into());
            }
            for ((knob, _), cell) in
                factor.knobs.iter().zip(row.cells()).filter(|(_, cell)| !cell.is_empty())
            {
                self.turn(knob, cell, &mut overrides, &mut draft).map_err(in_source)?;
            }
        }
        let text = draft.map_or_else(|| self.scene.text.clone(), |draft| draft.to_string());
        Scene::from_text(&text, self.path, &overrides)
    }

    fn turn(
        &self,
        knob: &Knob,
        cell: Cell,
        overrides: &mut Vec<(String, String)>,
        draft: &mut Option<Draft>,
    ) -> Result<(), Diagnostic> {
        match knob {
            Knob::Remark => {}
            Knob::Setting(name) => {
                Setting::named(name)
                    .map_or(Ok(()), |setting| setting.field.read(cell).map(drop))?;
                overrides.push((
                    name.to_string(),
                    respelled(cell, |value| Decimals::default().spell(value))?,
                ));
            }
            Knob::Cell(_, column) | Knob::Body(_, column) => {
                column.field().read(cell)?;
                let (draft, name) =
                    (draft.get_or_insert_with(|| self.draft.clone()), column.field().name());
                let (text, all) =
                    (respelled(cell, |value| draft.spell(value))?, draft.rows(Table::Bodies));
                match knob {
                    Knob::Cell(rows, _) => {
                        rows.iter().for_each(|&row| draft.set(all[row as usize], name, &text))
                    }
                    Knob::Body(body, _) => draft.add(
                        Table::Changes,
                        &[("time", "0"), ("body", body), ("setting", name), ("value", &text)],
                    ),
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

/// A cell with each of its numbers as `spell` writes it. Whole numbers stay, however long they are.
fn respelled(cell: Cell, spell: impl Fn(f64) -> String) -> Result<String, Diagnostic> {
    let word = |word: &str| {
        let ends = word.split("..").map(|end| match cell.part(end) {
            end if end.is_number() && end.text.parse::<u64>().is_err() => end.number().map(&spell),
            end => Ok(end.text.to_owned()),
        });
        Ok(ends.collect::<Result<Vec<_>, Diagnostic>>()?.join(".."))
    };
    let words =
        if cell.is_number() { vec![cell.text] } else { cell.unwrapped().text.split(' ').collect() };
    Ok(words.into_iter().map(word).collect::<Result<Vec<_>, Diagnostic>>()?.join(" "))
}
