//! From the names that browsers give keys to commands.

use flipbook_viewer::{Command, Key};

/// `name` is a `KeyboardEvent.key`, and `code` its `code`. A letter that is not Latin counts by its place.
pub fn command(name: &str, code: &str) -> Option<Command> {
    let single = |text: &str| text.parse::<char>().ok();
    Command::of_key(match name {
        "ArrowLeft" => Key::Left,
        "ArrowRight" => Key::Right,
        "PageUp" => Key::PageUp,
        "PageDown" => Key::PageDown,
        "Home" => Key::Home,
        "End" => Key::End,
        _ => {
            let by_place = || single(code.strip_prefix("Key")?);
            Key::Char(
                Some(single(name)?).filter(char::is_ascii).or_else(by_place)?.to_ascii_lowercase(),
            )
        }
    })
}
