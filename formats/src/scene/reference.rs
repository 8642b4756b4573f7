//! The tables of settings and columns as users read them, made from those that the parser reads.

use super::settings::SETTINGS;
use super::value::{Field, Kind};

/// Every room setting that this version acts on, as `name=default`, for a help text.
pub fn settings_summary() -> String {
    let summary = built(SETTINGS.iter().map(|setting| &setting.field))
        .map(|field| format!("  {}={}\n      {}", field.name(), field.default, meaning(field)));
    summary.collect::<Vec<_>>().join("\n")
}

fn built<'a>(fields: impl Iterator<Item = &'a Field>) -> impl Iterator<Item = &'a Field> {
    fields.filter(|field| !matches!(field.kind, Kind::Unbuilt))
}

fn meaning(field: &Field) -> String {
    let words =
        |words: crate::words::Spellings| crate::words::one_of(words.iter().map(|word| word[0]));
    match field.kind {
        Kind::Word(all) => format!("{}. {}", words(all), field.help),
        Kind::WordOrNumber(all, _) => format!("A number, or {}. {}", words(all), field.help),
        _ => field.help.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table<'a>(fields: impl Iterator<Item = &'a Field>) -> String {
        let code = |text: &str| if text.is_empty() { String::new() } else { format!("`{text}`") };
        let row = |field: &Field| {
            let names: Vec<String> = field.names.iter().map(|name| code(name)).collect();
            let meaning = meaning(field).replace('|', "\\|");
            format!("| {} | {} | {meaning} |\n", names.join(", "), code(field.default))
        };
        built(fields).map(row).collect()
    }

    #[test]
    fn the_reference_holds_the_tables_that_the_parser_uses() {
        let settings = table(SETTINGS.iter().map(|setting| &setting.field));
        let columns = table(super::super::columns::COLUMNS.iter().map(|(_, field)| field));
        for rows in [settings, columns] {
            let reference = include_str!("../../scene.md");
            assert!(reference.contains(&format!("|\n{rows}\n")), "scene.md should hold:\n{rows}");
        }
    }
}
