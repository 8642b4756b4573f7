//! The record of a scene's overrides and files: rows of CSV with a kind, a name and a value.

use std::io::{self, Read};

use super::invalid;
use crate::animation::{FileContent, SceneInputs};
use crate::limits;

pub(super) fn to_bytes(inputs: &SceneInputs) -> io::Result<Vec<u8>> {
    let mut rows = csv::Writer::from_writer(Vec::new());
    for (name, value) in &inputs.overrides {
        rows.write_record(["set", name, value])?;
    }
    for (name, content) in &inputs.files {
        let (kind, index, ends) = match content {
            FileContent::Picture(index) => ("picture", *index, &[][..]),
            FileContent::Animation(first, ends) => ("animation", *first, &ends[..]),
            FileContent::Font => ("font", 0, &[][..]),
            FileContent::Recording(index) => ("recording", *index, &[][..]),
            FileContent::Notes(index) => ("notes", *index, &[][..]),
        };
        let numbers = ends.iter().fold(index.to_string(), |all, end| all + " " + &end.to_string());
        rows.write_record([kind, name, &numbers])?;
    }
    rows.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// Rows of an unknown kind are skipped.
pub(super) fn from_bytes(input: impl Read) -> io::Result<SceneInputs> {
    let mut inputs = SceneInputs::default();
    let mut rows =
        csv::ReaderBuilder::new().has_headers(false).from_reader(input.take(limits::LINE as u64));
    for row in rows.deserialize() {
        let (kind, name, value): (String, String, String) = row?;
        let wrong = || invalid("a file of its scene is out of place");
        let mut numbers = value.split(' ');
        let mut index = || numbers.next().and_then(|index| index.parse().ok()).ok_or_else(wrong);
        let content = match kind.as_str() {
            "set" => {
                inputs.overrides.push((name, value));
                continue;
            }
            "picture" => FileContent::Picture(index()?),
            "animation" => {
                let (first, ends) = (index()?, numbers.map(|end| end.parse().map_err(|_| wrong())));
                FileContent::Animation(first, ends.collect::<io::Result<_>>()?)
            }
            "font" => FileContent::Font,
            "recording" => FileContent::Recording(index()?),
            "notes" => FileContent::Notes(index()?),
            _ => continue,
        };
        inputs.files.push((name, content));
    }
    Ok(inputs)
}
