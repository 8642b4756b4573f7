//! Reads ahead for what every formula depends on: the variables, and the system of units.

use super::changes::{self, ChangeTable};
use super::dialect::section_title;
use super::room::NamedConstant;
use super::rules::{self, RuleTable};
use super::settings::Setting;
use super::syntax::Table;
use super::variables::{self, VariableTable, Variables};
use crate::sheet::{Row, split_unit};
use crate::words::fold;
use crate::{Report, UnitSystem};

#[derive(Default)]
struct Prelude {
    system: UnitSystem,
    variables: Vec<(VariableTable, Row)>,
    /// The names that `[changes]` sets without a body.
    changed: Vec<String>,
    /// The names that `[rules]` sets.
    ruled: Vec<String>,
}

enum Section {
    Room,
    Variables(Option<VariableTable>),
    Changes(Option<ChangeTable>),
    Rules(Option<RuleTable>),
    Other,
}

/// `rows` are those of `text`. They are read no further than a section may follow that counts.
pub(super) fn read(
    rows: impl Iterator<Item = Row>,
    text: &str,
    overrides: &[Row],
    report: &mut Report,
) -> Variables {
    let titles: Vec<Table> = memchr::memchr_iter(b'[', text.as_bytes())
        .filter_map(|start| {
            let length = text.as_bytes()[start..].iter().take(40).position(|&byte| byte == b']')?;
            Table::titled(&text[start + 1..start + length])
        })
        .collect();
    let has_variables = titles.contains(&Table::Variables);
    let counts = |table: &Table| {
        matches!(table, Table::Room | Table::Variables)
            || (has_variables && matches!(table, Table::Changes | Table::Rules))
    };
    let mut left = titles.iter().filter(|table| counts(table)).count();
    let (mut prelude, mut section) = (Prelude::default(), Section::Other);
    for row in rows.filter(|row| !row.is_comment()) {
        if let Some(title) = section_title(&row) {
            let table = Table::titled(title).filter(counts);
            left = left.saturating_sub(table.is_some().into());
            section = match table {
                Some(Table::Room) => Section::Room,
                Some(Table::Variables) => Section::Variables(None),
                Some(Table::Rules) => Section::Rules(None),
                Some(_) => Section::Changes(None),
                None => Section::Other,
            };
        } else if left == 0 && matches!(section, Section::Other) {
            break;
        } else {
            section = prelude.read(section, row, report);
        }
    }
    overrides.iter().for_each(|row| prelude.read_setting(row));
    Variables::read(
        &prelude.variables,
        overrides,
        [&prelude.changed, &prelude.ruled],
        prelude.system,
        report,
    )
}

impl Prelude {
    /// Gives the section in which the next row stands. Faults outside `[variables]` are reported later.
    fn read(&mut self, section: Section, row: Row, report: &mut Report) -> Section {
        match &section {
            Section::Room => self.read_setting(&row),
            Section::Variables(None) => {
                let table = report.keep(variables::heading(&row));
                return table.map_or(Section::Other, |table| Section::Variables(Some(table)));
            }
            Section::Variables(Some(table)) => self.variables.push((table.clone(), row)),
            Section::Changes(None) => return Section::Changes(changes::heading(&row).ok()),
            Section::Changes(Some(table)) => {
                if let Ok([_, body, name, ..]) = table.cells(&row)
                    && body.is_empty()
                {
                    self.changed.push(split_unit(name.text).0.to_owned());
                }
            }
            Section::Rules(None) => return Section::Rules(rules::heading(&row).ok()),
            Section::Rules(Some(table)) => {
                if let Ok([_, _, _, name, ..]) = table.cells(&row) {
                    self.ruled.push(split_unit(name.text).0.to_owned());
                }
            }
            Section::Other => {}
        }
        section
    }

    fn read_setting(&mut self, row: &Row) {
        let value = row.cell(1).unwrapped();
        if Setting::named(row.cell(0).text).is_some_and(|own| own.field.name() == "attraction")
            && !value.is_empty()
        {
            let is_astronomical = fold(value.text) == fold(&NamedConstant::AuYearSun.to_string());
            self.system = if is_astronomical { UnitSystem::AuYearSun } else { UnitSystem::Si };
        }
    }
}
