//! The tables of settings and columns as users read them, made from those that the parser reads.

use std::collections::BTreeMap;

use super::columns::{COLUMNS, TOPICS};
use super::settings::{SETTINGS, Setting};
use super::syntax::Table;
use super::value::{Field, Kind};
use super::{Column, changes, section_columns};
use crate::UnitSystem;
use crate::formula::Dimension;

/// The groups in which settings and columns are listed, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    Picture,
    Motion,
    Shape,
    Look,
    Groups,
    Time,
    Forces,
    Contacts,
    Outcomes,
    Objects,
    View,
    Sound,
    Method,
    Storage,
}

impl Topic {
    fn title(self) -> &'static str {
        match self {
            Self::Picture => "The picture and its axes",
            Self::Motion => "Place and motion",
            Self::Shape => "Shape and mass",
            Self::Look => "Name and look",
            Self::Groups => "Many bodies from one row",
            Self::Time => "Time",
            Self::Forces => "Forces",
            Self::Contacts => "How bodies interact",
            Self::Outcomes => "Merging and shattering",
            Self::Objects => "Bending and breaking",
            Self::View => "The view",
            Self::Sound => "Sound",
            Self::Method => "The method of calculation",
            Self::Storage => "What the film stores",
        }
    }
}

fn by_topic<'a>(
    fields: impl Iterator<Item = (Topic, &'a Field)>,
) -> BTreeMap<Topic, Vec<&'a Field>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    fields.for_each(|(topic, field)| groups.entry(topic).or_default().push(field));
    groups
}

fn settings() -> BTreeMap<Topic, Vec<&'static Field>> {
    by_topic(SETTINGS.iter().map(|Setting { topic, field, .. }| (*topic, field)))
}

fn columns() -> BTreeMap<Topic, Vec<&'static Field>> {
    by_topic(TOPICS.iter().copied().zip(COLUMNS.iter().map(|(_, field)| field)))
}

/// A setting, or a column of a section, as a program tells its user of it.
#[derive(Clone, Copy, Debug)]
pub struct Description(Table, &'static Field);

/// All that a table can hold, in groups with their titles. A small table is one group, with no title.
pub fn descriptions(table: Table) -> Vec<(&'static str, Vec<Description>)> {
    let described = |fields: Vec<&'static Field>| {
        fields.into_iter().map(|field| Description(table, field)).collect()
    };
    let fields: &[Field] = match table {
        Table::Room | Table::Bodies => {
            let groups = if table == Table::Room { settings() } else { columns() };
            return groups
                .into_iter()
                .map(|(topic, fields)| (topic.title(), described(fields)))
                .collect();
        }
        Table::Bonds => &section_columns::BONDS,
        Table::Changes => &section_columns::CHANGES,
        Table::Text => &section_columns::TEXT,
        Table::Variables => &section_columns::VARIABLES,
        Table::Graphs => &section_columns::GRAPHS,
        Table::Rules => &section_columns::RULES,
        Table::Sound => &section_columns::SOUND,
    };
    vec![("", described(fields.iter().collect()))]
}

impl Description {
    /// That of the setting or the column which has this as its usual name.
    pub fn of(table: Table, name: &str) -> Option<Self> {
        descriptions(table).into_iter().flat_map(|(_, group)| group).find(|own| own.name() == name)
    }

    /// Its usual name.
    pub fn name(self) -> &'static str {
        self.1.name()
    }

    /// What an empty cell stands for. May be empty itself.
    pub fn default(self) -> &'static str {
        self.1.default
    }

    /// What it means, with names and values between backticks.
    pub fn help(self) -> &'static str {
        self.1.help
    }

    /// The words that it takes, beside any number or text.
    pub fn words(self) -> Vec<&'static str> {
        let (switch, words): (&[&str], _) = match self.1.kind {
            Kind::Word(all) | Kind::WordOrNumber(all, _) | Kind::WordOrRange(all, _) => (&[], all),
            Kind::Flag if matches!(self.1.default, "on" | "off") => (&["on", "off"], &[][..]),
            Kind::Flag => (&["yes", "no"], &[][..]),
            Kind::FlagOrNumber(all, _) => (&["on", "off"], all),
            _ => (&[], &[][..]),
        };
        switch.iter().copied().chain(words.iter().map(|word| word[0])).collect()
    }

    /// Whether a cell that looks like a number is one.
    pub fn takes_numbers(self) -> bool {
        !matches!(self.1.kind, Kind::Text) || self.name() == "value"
    }

    /// The unit of a plain number in a scene that has these `units`, as a formula would write it. May be empty.
    pub fn unit(self, units: Option<UnitSystem>) -> String {
        match (self.1.kind, self.1.dimension, units) {
            (Kind::Side | Kind::Size, ..) => "px".into(),
            (_, dimension, Some(system)) => dimension.symbol(system),
            (_, Dimension::ANGLE, None) => Dimension::ANGLE.symbol(UnitSystem::Si),
            _ => String::new(),
        }
    }

    /// Whether a row of `[changes]` can give it another value during a film.
    pub fn may_change(self) -> bool {
        match self.0 {
            Table::Room => Setting::named(self.name()).is_some_and(changes::may_change),
            Table::Bodies => Column::named(self.name()).is_some_and(changes::may_change_column),
            _ => false,
        }
    }
}

/// Every room setting, as `name=default`, for a help text.
pub fn settings_summary() -> String {
    let entry = |field: &Field| {
        format!("\n    {}={}\n        {}", field.name(), field.default, meaning(field))
    };
    let group = |(topic, fields): (Topic, Vec<&Field>)| {
        format!("\n  {}{}", topic.title(), String::from_iter(fields.into_iter().map(entry)))
    };
    settings().into_iter().map(group).collect::<Vec<_>>().join("\n")
}

fn meaning(field: &Field) -> String {
    let words =
        |words: crate::words::Spellings| crate::words::one_of(words.iter().map(|word| word[0]));
    match field.kind {
        Kind::Word(all) => format!("{}. {}", words(all), field.help),
        Kind::WordOrNumber(all, _) | Kind::WordOrRange(all, _) => {
            format!("A number, or {}. {}", words(all), field.help)
        }
        _ => field.help.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tables(title: &str, groups: BTreeMap<Topic, Vec<&Field>>) -> String {
        let code = |text: &str| if text.is_empty() { String::new() } else { format!("`{text}`") };
        let row = |field: &Field| {
            let names: Vec<String> = field.names.iter().map(|name| code(name)).collect();
            let meaning = meaning(field).replace('|', "\\|");
            format!("| {} | {} | {meaning} |\n", names.join(", "), code(field.default))
        };
        let table = |(topic, fields): (Topic, Vec<&Field>)| {
            let head = format!(
                "\n### {}\n\n| {title} | Default | Meaning |\n|---|---|---|\n",
                topic.title()
            );
            head + &String::from_iter(fields.into_iter().map(row))
        };
        groups.into_iter().map(table).collect()
    }

    /// `FLIPBOOK_BLESS=1 cargo test --release reference` rewrites the tables.
    #[test]
    fn the_reference_holds_the_tables_that_the_parser_uses() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/scene.md");
        let present = std::fs::read_to_string(path).unwrap();
        let mut wanted = present.clone();
        for (title, groups) in [("Setting", settings()), ("Column", columns())] {
            let mark = format!("<!-- {title} tables -->\n");
            let start = wanted.find(&mark).unwrap() + mark.len();
            let end = start + wanted[start..].find("\n<!-- end of the tables -->").unwrap();
            wanted.replace_range(start..end, &tables(title, groups));
        }
        if std::env::var_os("FLIPBOOK_BLESS").is_some() {
            std::fs::write(path, wanted).unwrap();
        } else {
            assert_eq!(present, wanted);
        }
    }
}
