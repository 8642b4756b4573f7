//! How a cell spells a colour, or the colours of a row.

use super::pictures::Pictures;
use super::value::Value;
use crate::sheet::Cell;
use crate::words::{closest, fold};
use crate::{Color, Diagnostic};

/// The name in `photo.png@end`.
pub(super) fn photo_name(text: &str) -> Option<&str> {
    text.rsplit_once('@').filter(|(_, time)| fold(time) == "end").map(|(name, _)| name.trim())
}

/// One colour, several between `|`, `rainbow`, or a photo.
pub(super) fn colors(cell: Cell) -> Result<Value, Diagnostic> {
    if fold(cell.text) == "rainbow" {
        return Ok(Value::Rainbow);
    }
    if let Some(name) = photo_name(cell.text) {
        return Ok(Value::Photo(name.into()));
    }
    let each = cell.text.split('|').map(|one| color(cell.part(one)));
    each.collect::<Result<_, _>>().map(Value::Colors).map_err(|error| {
        let name = cell.text.split('@').next().unwrap_or_default();
        if !Pictures::is_file_name(name) {
            return error;
        }
        let remedy = format!("write `{name}@end` for its colour where the body comes to lie, or put it under `sprite`");
        cell.error(format!("{} is not a colour", cell.quoted()), remedy)
    })
}

/// A CSS colour, `r g b`, or one gray value.
pub(super) fn color(cell: Cell) -> Result<Color, Diagnostic> {
    let text = cell.unwrapped().text;
    let level = |part| cell.part(part).whole("a colour value", 0..=255).map(|level| level as u8);
    let parts: Vec<&str> = text.split([' ', ',', ';']).filter(|part| !part.is_empty()).collect();
    let share = |part| cell.part(part).number().ok().filter(|share| (0.0..=1.0).contains(share));
    if let Some(shares @ [_, _, _]) =
        parts.iter().map(|part| share(part)).collect::<Option<Vec<_>>>().as_deref()
        && shares.iter().any(|share| share.fract() != 0.0)
    {
        let [red, green, blue] = [0, 1, 2].map(|index| (255.0 * shares[index]).round() as u8);
        return Ok(Color::rgb(red, green, blue));
    }
    match parts[..] {
        [red, green, blue] if cell.part(red).is_number() => {
            Ok(Color::rgb(level(red)?, level(green)?, level(blue)?))
        }
        _ if cell.is_number() => level(cell.text).map(|gray| Color::rgb(gray, gray, gray)),
        _ => Color::from_css(text).or_else(|| Color::from_css(&fold(text))).ok_or_else(|| {
            let names = csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str());
            let remedy = match closest(text, names) {
                Some(name) => format!("did you mean `{name}`?"),
                None => {
                    "write a CSS name, `#rrggbb`, `r g b`, or a gray value from 0 to 255".into()
                }
            };
            cell.error(format!("{} is not a colour", cell.quoted()), remedy)
        }),
    }
}
