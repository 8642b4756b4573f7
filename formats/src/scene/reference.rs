//! The tables of settings and columns as users read them, made from those that the parser reads.

use std::collections::BTreeMap;

use super::settings::{SETTINGS, Setting};
use super::value::{Field, Kind};

/// The groups in which settings and columns are listed, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(test), allow(dead_code, reason = "only the reference page lists the columns"))]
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
    use crate::scene::columns::{COLUMNS, TOPICS};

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
        let columns = by_topic(TOPICS.iter().copied().zip(COLUMNS.iter().map(|(_, field)| field)));
        let mut wanted = present.clone();
        for (title, groups) in [("Setting", settings()), ("Column", columns)] {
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
