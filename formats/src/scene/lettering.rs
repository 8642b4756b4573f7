//! Bodies in the shape of letters, and the letters that no font has.

use kurbo::{Affine, BezPath};

use super::rules::{Action, Circumstances, Constant};
use super::value::Value;
use super::{BodyRow, Column, Edit, Input, Scene};
use crate::curves::{self, MOST_ELEMENTS, Refusal};
use crate::{Diagnostic, Font, Report};

/// The way from one baseline to the next, as a share of the font's size.
const LEADING: f64 = 1.2;
/// For a letter that no font has.
const REMEDY: &str = "set the room's `font` to a file that has every letter";

impl BodyRow {
    /// The outline of its `text`, with y down on screen and the font's size as the unit.
    pub fn letters(&self) -> Option<&BezPath> {
        if let Some(Value::Path(outline)) = self.get(Column::Text) { Some(outline) } else { None }
    }

    /// The width and height of the box around those letters, whose proportions its bodies keep unless it gives both.
    pub fn size_of_letters(&self) -> Option<[f64; 2]> {
        let size = curves::bounds(self.letters()?, None).size();
        Some([size.width, size.height])
    }
}

/// Replaces the `text` of each row with the outline of its letters.
pub(super) fn outline_texts(scene: &mut Scene, report: &mut Report) {
    for index in 0..scene.rows.len() {
        let row = &scene.rows[index];
        let Some(text) = row.text(Column::Text).filter(|_| !report.is_full()) else { continue };
        check(scene, row.line, text, report);
        match outline(scene.room.font.as_ref(), text) {
            Ok(outline) => {
                let values = &mut scene.rows[index].values;
                values.retain(|(column, _)| *column != Column::Text);
                values.push((Column::Text, Value::Path(outline.into())));
            }
            Err((cause, remedy)) => {
                report.push(scene.locate(row, Diagnostic::error(cause, remedy)))
            }
        }
    }
}

/// The lines of a text, centred one below the other.
fn outline(font: Option<&Font>, text: &str) -> Result<BezPath, Refusal> {
    let refusal = |cause: &str, remedy: &str| (cause.to_owned(), remedy.to_owned());
    let mut path = BezPath::new();
    for (number, line) in text.lines().enumerate() {
        let glyphs = Font::glyphs(font, line.trim());
        let mut x = -glyphs.iter().map(|glyph| glyph.advance).sum::<f64>() / 2.0;
        for glyph in glyphs {
            let Some(outline) = glyph.outline() else {
                return Err(refusal(
                    "the font is damaged at a letter of this text",
                    "name another `font`",
                ));
            };
            path.extend(Affine::translate((x, LEADING * number as f64)) * outline);
            x += glyph.advance;
            if path.elements().len() > MOST_ELEMENTS {
                let cause = format!("the letters have more than {MOST_ELEMENTS} lines and curves");
                return Err(refusal(&cause, "split the text into several bodies"));
            }
        }
    }
    let outline = curves::without_overlaps(&path);
    if outline.is_empty() {
        return Err(refusal(
            "the text has no letter that can be seen",
            "write one, or empty the cell",
        ));
    }
    Ok(outline)
}

/// Circumstances in which a rule's value tells what text it gives: its own, or an empty one for the name of a body.
struct Unnamed;

impl Circumstances for Unnamed {
    fn number(&self, _: Input) -> Option<f64> {
        None
    }

    fn name(&self, _: usize) -> Option<String> {
        Some(String::new())
    }

    fn text(&self, _: usize) -> Option<String> {
        None
    }

    fn share(&self) -> f64 {
        0.0
    }
}

/// Warns of the letters that no font has in the names that the film may show, and in the texts that rules give to
/// variables.
pub(super) fn check_letters(scene: &Scene, report: &mut Report) {
    let (mut room, mut has_labels, mut tells_names) =
        (scene.room.clone(), scene.room.view.names, false);
    for change in &scene.view_changes {
        if let Edit::Room(edit) = &change.edit {
            edit.apply(&mut room);
            has_labels |= room.view.names;
        }
    }
    for rule in &scene.rules.rows {
        has_labels |= matches!(rule.action, Action::View("names", _));
        if let Action::Variable(_, value) = &rule.action
            && let Ok(Some(Constant::Text(text))) = value.compute(&Unnamed)
        {
            tells_names |= text.is_empty();
            if let Some(cause) = missing_letters(scene, &text) {
                report.push(rule.error(cause, REMEDY).lenient());
            }
        }
    }
    for row in &scene.rows {
        let has_label = || {
            row.flag(Column::Names).unwrap_or(has_labels && row.flag(Column::Fixed) != Some(true))
        };
        let may_lack = |name: &&str| !name.is_ascii() && (tells_names || has_label());
        if let Some(name) = row.text(Column::Name).filter(may_lack) {
            check(scene, row.line, name, report);
        }
    }
}

/// Warns of the letters that no font has in a text from this line of the scene.
pub(super) fn check(scene: &Scene, line: usize, text: &str, report: &mut Report) {
    if !report.is_full()
        && let Some(cause) = missing_letters(scene, text)
    {
        report.push(scene.at_line(line, Diagnostic::warning(cause, REMEDY)));
    }
}

/// The cause of such a warning.
fn missing_letters(scene: &Scene, text: &str) -> Option<String> {
    /// The letters that it names.
    const MOST: usize = 5;
    let missing = Font::missing_letters(scene.room.font.as_ref(), text);
    let name = |letter: &char| format!("`{letter}` (U+{:04X})", u32::from(*letter));
    let named: Vec<String> = missing.iter().take(MOST).map(name).collect();
    let more = if missing.len() > MOST { " and more" } else { "" };
    (!missing.is_empty())
        .then(|| format!("no font has {}{more}, so an empty box stands there", named.join(", ")))
}
