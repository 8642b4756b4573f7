//! The tables of settings and columns as users read them, made from those that the parser reads.

use super::settings::{SETTINGS, Setting};
use super::value::{Field, Kind};

/// Every room setting, as `name=default`, for a help text.
pub fn settings_summary() -> String {
    let summary = SETTINGS.iter().map(|Setting { field, .. }| {
        format!("  {}={}\n      {}", field.name(), field.default, meaning(field))
    });
    summary.collect::<Vec<_>>().join("\n")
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
        fields.map(row).collect()
    }

    /// `FLIPBOOK_BLESS=1 cargo test reference` rewrites the tables.
    #[test]
    fn the_reference_holds_the_tables_that_the_parser_uses() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/scene.md");
        let present = std::fs::read_to_string(path).unwrap();
        let settings = table(SETTINGS.iter().map(|setting| &setting.field));
        let columns = table(super::super::columns::COLUMNS.iter().map(|(_, field)| field));
        let mut wanted = present.clone();
        for (title, rows) in [("Setting", settings), ("Column", columns)] {
            let head = format!("| {title} | Default | Meaning |\n|---|---|---|\n");
            let start = wanted.find(&head).unwrap() + head.len();
            wanted.replace_range(start..=start + wanted[start..].find("\n\n").unwrap(), &rows);
        }
        if std::env::var_os("FLIPBOOK_BLESS").is_some() {
            std::fs::write(path, wanted).unwrap();
        } else {
            assert_eq!(present, wanted);
        }
    }
}
