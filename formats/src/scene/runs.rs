//! The variations of one scene that a sweep runs through: every way to take one row from each of
//! some tables.

use std::path::Path;

use super::context::{Context, Liveness};
use super::names::Names;
use super::settings::Setting;
use super::source::Source;
use super::value::Field;
use super::variables::Variables;
use super::{Column, Scene, Target, heading, room_reader};
use crate::sheet::{Cell, Decimals, Row, Sheet, split_unit};
use crate::workbook::CellNames;
use crate::{Diagnostic, Report, limits};

/// What a column of runs sets.
#[derive(Clone, PartialEq)]
enum Parameter {
    Setting(&'static str),
    Variable(String),
    /// A cell in these rows of bodies.
    Cell(Vec<u32>, Column),
    /// One body among others of its row, by a change at time 0.
    Body(String, Column),
    /// A column that only goes to the manifest.
    Remark,
}

struct Factor {
    /// What each column sets, with their headings.
    parameters: Vec<(Parameter, String)>,
    rows: Vec<Row>,
    /// The name of the file or flag, for messages.
    source: String,
    cell_names: Option<CellNames>,
}

/// How one run differs from the scene.
#[derive(Default)]
pub struct Variation {
    /// Room settings and variables with their values, as `--set` takes them.
    pub settings: Vec<(String, String)>,
    /// Cells of `[bodies]`: the number of the row, the column and the text.
    pub cells: Vec<(usize, &'static str, String)>,
    /// Changes at time 0 to single bodies: the body, the column and the text.
    pub changes: Vec<(String, &'static str, String)>,
}

/// The runs of a sweep, which are numbered from 0.
pub struct Runs<'a> {
    scene: &'a Scene,
    factors: Vec<Factor>,
}

impl<'a> Runs<'a> {
    /// One run, which is the scene as it stands.
    pub fn of(scene: &'a Scene) -> Self {
        Self { scene, factors: Vec::new() }
    }

    /// Multiplies the runs by the rows of a CSV file or a workbook, and gives the warnings about it.
    pub fn add_file(&mut self, path: &Path) -> Result<Report, Report> {
        let source = path.display().to_string();
        let bytes = super::source::read(path).map_err(|error| {
            Diagnostic::error(
                format!("cannot read the table of runs: {error}"),
                "name a CSV file or a workbook with a row for each run",
            )
        });
        let Source { text, cell_names, notes: mut report } = bytes
            .and_then(|bytes| Source::of_bytes(&bytes))
            .map_err(|error| error.in_file(&source))?;
        let added = self.read_table(&text, &mut report).and_then(|(heading, rows)| {
            let parameters = self.parameters(&heading, &mut report)?;
            self.add(
                &heading,
                Factor { parameters, rows, source: source.clone(), cell_names: cell_names.clone() },
            )
        });
        added.map_err(|error| error.in_workbook(cell_names.as_ref()).in_file(&source))?;
        Ok(report.in_workbook(cell_names.as_ref()).in_file(&source))
    }

    /// The header of a table, and its rows.
    fn read_table(&self, text: &str, report: &mut Report) -> Result<(Row, Vec<Row>), Diagnostic> {
        let read = |text: &str| -> Result<(Vec<Row>, Report), Diagnostic> {
            let mut report = Report::default();
            let rows = Sheet::thorough(text.as_bytes(), is_name_of_parameter, &mut report)?;
            let rows = rows
                .filter(|row| !row.as_ref().is_ok_and(|row| row.is_comment() || row.is_fence()));
            let mut rows: Vec<Row> = rows.collect::<Result<_, _>>()?;
            // A title may mention a setting, as long as it does not begin with one.
            let names_parameter = |row: &Row| row.cells().any(|cell| self.parameter(cell).is_ok());
            let titles =
                rows.iter().take_while(|row| row.is_title() || names_parameter(row)).count();
            let starts_with_parameter = |row: &Row| self.parameter(row.cell(0)).is_ok();
            let heading = rows[..titles].iter().position(starts_with_parameter);
            let heading = heading.or(rows[..titles].iter().rposition(names_parameter)).unwrap_or(0);
            rows.drain(..heading).for_each(|title| report.push(title.skipped_as_title()));
            Ok((rows, report))
        };
        let (mut rows, mut warnings) = read(text)?;
        // Under a header of one cell, a comma can only be a decimal mark, and a space is no separator.
        if rows.first().is_some_and(|heading| heading.width == 1)
            && rows.iter().any(|row| row.len() > 1)
        {
            (rows, warnings) = read(&format!("sep=;\n{text}"))?;
            rows.iter_mut().for_each(|row| row.line -= 1);
        }
        if rows.len() < 2 {
            return Err(Diagnostic::error(
                "there is no run in this file",
                "write a header such as `gravity,ball.vx`, and a row for each run",
            ));
        }
        report.absorb(warnings);
        Ok((rows.remove(0), rows))
    }

    /// What the columns of a file set. One whose name is like no setting or column holds remarks.
    fn parameters(
        &self,
        heading: &Row,
        report: &mut Report,
    ) -> Result<Vec<(Parameter, String)>, Diagnostic> {
        let varies = heading
            .cells()
            .any(|cell| self.parameter(cell).is_ok_and(|parameter| parameter != Parameter::Remark));
        let parameter = |cell: Cell| {
            let parameter = match self.parameter(cell) {
                Err(_) if varies && self.is_heading_of_remarks(cell) => {
                    let cause =
                        format!("{} is no setting, so it is taken as a remark", cell.quoted());
                    let remedy = "it only goes to the manifest; start it with `#` to say so";
                    report.push(cell.error(cause, remedy).lenient());
                    Parameter::Remark
                }
                parameter => parameter?,
            };
            Ok((parameter, cell.text.to_owned()))
        };
        heading.cells().map(parameter).collect()
    }

    fn is_heading_of_remarks(&self, cell: Cell) -> bool {
        let settings = super::settings::SETTINGS
            .iter()
            .flat_map(|setting| setting.field.names)
            .map(|name| &**name);
        let settings = settings.chain(self.scene.variables.iter().map(|own| own.name.as_str()));
        match cell.text.rsplit_once('.') {
            _ if cell.is_empty() || cell.is_number() => false,
            Some((body, column)) => {
                !Column::is_name(column)
                    && Names::of(&self.scene.rows).target(cell.part(body)).is_err()
            }
            None => {
                let without_unit = cell.text.split(['(', '[', '/']).next().unwrap_or(cell.text);
                Column::named(cell.text).is_none_or(|column| column == Column::Name)
                    && Setting::named(without_unit).is_none()
                    && crate::words::closest(cell.text, settings).is_none()
            }
        }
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
        let heading = Row::from_argument(name);
        let added = self.parameter(heading.cell(0)).and_then(|parameter| {
            let parameters = vec![(parameter, heading.cell(0).text.to_owned())];
            self.add(
                &heading,
                Factor { parameters, rows, source: flag.to_owned(), cell_names: None },
            )
        });
        added.map_err(|error| error.in_file(flag))
    }

    fn add(&mut self, heading: &Row, factor: Factor) -> Result<(), Diagnostic> {
        for (index, ((parameter, _), cell)) in
            factor.parameters.iter().zip(heading.cells()).enumerate()
        {
            let mut earlier = self
                .factors
                .iter()
                .flat_map(|factor| &factor.parameters)
                .chain(&factor.parameters[..index]);
            if *parameter != Parameter::Remark && earlier.any(|(other, _)| other == parameter) {
                return Err(
                    cell.error(format!("{} is varied twice", cell.quoted()), "keep one of them")
                );
            }
        }
        self.factors.push(factor);
        if self.count() > limits::RUNS {
            return Err(Diagnostic::error(
                format!("the sweep has more than {} runs", limits::RUNS),
                "split it over several folders",
            ));
        }
        Ok(())
    }

    fn parameter(&self, cell: Cell) -> Result<Parameter, Diagnostic> {
        const FORM: &str =
            "write a setting, a variable or `body.column`, or start a remark's heading with `#`";
        if let Some(index) = self.scene.scope.find(split_unit(cell.text).0) {
            return Ok(Parameter::Variable(self.scene.variables[index].name.clone()));
        }
        let Some((body, column)) =
            cell.text.rsplit_once('.').filter(|_| !cell.text.starts_with('#'))
        else {
            return match Setting::named(cell.text) {
                Some(setting) => Ok(Parameter::Setting(setting.field.name())),
                None if cell.text.starts_with('#') => Ok(Parameter::Remark),
                None if cell.is_empty()
                    || cell.is_number()
                    || Column::named(cell.text).is_some() =>
                {
                    Err(cell.error(format!("{} is no heading for runs", cell.quoted()), FORM))
                }
                None => Err(room_reader::unknown(cell, &self.scene.scope)),
            };
        };
        let column = Column::named(column)
            .ok_or_else(|| heading::unknown(cell.part(column)).or_strict(FORM))?;
        Ok(match Names::of(&self.scene.rows).target(cell.part(body))? {
            Target::Rows(rows, None) => Parameter::Cell(rows, column),
            _ => Parameter::Body(body.trim().to_owned(), column),
        })
    }

    /// How many runs there are.
    pub fn count(&self) -> u64 {
        self.factors.iter().fold(1, |count, factor| count.saturating_mul(factor.rows.len() as u64))
    }

    /// The names of all that is varied, as the user wrote them.
    pub fn headings(&self) -> impl Iterator<Item = &str> {
        self.factors
            .iter()
            .flat_map(|factor| &factor.parameters)
            .map(|(_, heading)| heading.as_str())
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
            .flat_map(|(factor, row)| (0..factor.parameters.len()).map(|index| row.cell(index)));
        cells
            .map(|cell| {
                respelled(cell, Decimals::default()).unwrap_or_else(|_| cell.text.to_owned())
            })
            .collect()
    }

    /// How a run differs from the scene. The numbers of cells and changes are written with `decimals`.
    pub fn variation(&self, run: u64, decimals: Decimals) -> Result<Variation, Diagnostic> {
        let mut variation = Variation::default();
        for (factor, row) in self.rows(run) {
            let in_source = |error: Diagnostic| {
                error.in_workbook(factor.cell_names.as_ref()).in_file(&factor.source)
            };
            if let Some(extra) = row.filled_from(factor.parameters.len()) {
                let cause = format!("{} stands under no column", extra.quoted());
                return Err(in_source(
                    extra.error(cause, "look for a stray separator or decimal comma"),
                ));
            }
            for ((parameter, heading), cell) in
                factor.parameters.iter().zip(row.cells()).filter(|(_, cell)| !cell.is_empty())
            {
                variation
                    .add(parameter, heading, cell, decimals, &self.scene.scope)
                    .map_err(in_source)?;
            }
        }
        Ok(variation)
    }
}

impl Variation {
    fn add(
        &mut self,
        parameter: &Parameter,
        heading: &str,
        cell: Cell,
        decimals: Decimals,
        variables: &Variables,
    ) -> Result<(), Diagnostic> {
        let unit = split_unit(heading).1;
        let cell = cell.in_unit(unit.as_ref());
        // A value with a unit or a formula depends on the run, so the run's scene checks it.
        let check =
            |field: &Field| match cell.is_number() || !Context::of(variables).is_numeric(cell) {
                true => {
                    let context = Context { variables, count: Some(1), liveness: Liveness::Body };
                    field.read(cell, context).map(drop)
                }
                false => Ok(()),
            };
        let text = |decimals| -> Result<String, Diagnostic> {
            let text = respelled(cell, decimals)?;
            let is_plain = text.split("..").all(|end| decimals.number(end).is_some());
            Ok(match heading.split_once(['(', '[']).filter(|_| unit.is_some() && is_plain) {
                Some((_, unit)) => {
                    format!("{text} {}", unit[..unit.len() - 1].trim_start_matches('1'))
                }
                None => text,
            })
        };
        match parameter {
            Parameter::Remark => {}
            Parameter::Variable(name) => {
                Context::of(variables).parse(cell)?;
                self.settings.push((name.clone(), text(Decimals::default())?));
            }
            Parameter::Setting(name) => {
                Setting::named(name).map_or(Ok(()), |setting| check(&setting.field))?;
                self.settings.push((name.to_string(), text(Decimals::default())?));
            }
            Parameter::Cell(rows, column) => {
                check(column.field())?;
                let (name, text) = (column.field().name(), text(decimals)?);
                self.cells.extend(rows.iter().map(|&row| (row as usize, name, text.clone())));
            }
            Parameter::Body(body, column) => {
                check(column.field())?;
                self.changes.push((body.clone(), column.field().name(), text(decimals)?));
            }
        }
        Ok(())
    }
}

fn is_name_of_parameter(name: &str) -> bool {
    Setting::named(name).is_some()
        || name.rsplit_once('.').is_some_and(|(_, column)| Column::is_name(column))
}

/// A cell with each of its numbers written with `decimals`. Whole numbers stay, however long they are.
fn respelled(cell: Cell, decimals: Decimals) -> Result<String, Diagnostic> {
    let word = |word: &str| {
        let ends = word.split("..").map(|end| match cell.part(end) {
            end if end.is_number() && end.text.parse::<u64>().is_err() => {
                end.number().map(|value| decimals.spell(value))
            }
            end => Ok(cell.decimals().respell_formula(end.text, decimals)),
        });
        Ok(ends.collect::<Result<Vec<_>, Diagnostic>>()?.join(".."))
    };
    let is_formula = |end| crate::formula::respelled(end, cell.decimals(), decimals).is_some();
    let words = match cell.unwrapped().text {
        _ if cell.is_number() => vec![cell.text],
        text if text.split("..").all(is_formula) => vec![text],
        text => text.split(' ').collect(),
    };
    Ok(words.into_iter().map(word).collect::<Result<Vec<_>, Diagnostic>>()?.join(" "))
}
