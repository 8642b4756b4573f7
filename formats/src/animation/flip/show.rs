//! The tables of a supplement that hold shards, changes of the view, texts of variables and cues.

use std::io::{self, Read, Write};

use super::columns::Column;
use super::frames::{bits, float, id};
use super::invalid;
use crate::animation::cast::CastChange;
use crate::animation::{Cue, Shard, VariableText};
use crate::{ViewChange, limits};

pub(super) fn write_shards(
    output: &mut impl Write,
    column: &mut Column,
    change: &CastChange<Shard>,
) -> io::Result<()> {
    column.write_table(output, &change.gone, |&id| [id.into()])?;
    column.write_table(output, &change.fresh, |shard| {
        let ([x, y], [left, top, right, bottom]) = (shard.centre.map(bits), shard.window.map(bits));
        [shard.id.into(), x, y, left, top, right, bottom, shard.points.len() as i64]
    })?;
    let corners: Vec<_> = change.fresh.iter().flat_map(|shard| shard.points.iter()).collect();
    column.write_table(output, &corners, |corner| corner.map(bits))
}

pub(super) fn read_shards(
    input: &mut impl Read,
    column: &mut Column,
) -> io::Result<CastChange<Shard>> {
    let gone = column.read_table(input, |[own]| id(own))?;
    let rows = column.read_table(input, |[own, x, y, left, top, right, bottom, corners]| {
        let (centre, window) = ([x, y].map(float), [left, top, right, bottom].map(float));
        Some((id(own)?, centre, window, usize::try_from(corners).ok()?))
    })?;
    let corners = column.read_table(input, |corner: [i64; 2]| Some(corner.map(float)))?;
    let mut rest = &corners[..];
    let shard = |(id, centre, window, count)| {
        let points = rest.split_off(..count).ok_or_else(|| invalid("a shard lacks its corners"))?;
        Ok(Shard { id, points: points.into(), centre, window })
    };
    Ok(CastChange { gone, fresh: rows.into_iter().map(shard).collect::<io::Result<_>>()? })
}

pub(super) fn write_view_changes(
    output: &mut impl Write,
    column: &mut Column,
    changes: &[ViewChange],
) -> io::Result<()> {
    column.write_table(output, changes, |change| {
        [
            bits(change.position),
            bits(change.ease),
            change.setting.len() as i64,
            change.value.len() as i64,
        ]
    })?;
    let mut texts = changes.iter().flat_map(|change| [&change.setting, &change.value]);
    texts.try_for_each(|text| output.write_all(text.as_bytes()))
}

pub(super) fn read_view_changes(
    input: &mut impl Read,
    column: &mut Column,
) -> io::Result<Vec<ViewChange>> {
    let (rows, mut allowance) = (column.read_table(input, Some)?, limits::LINE);
    let change = |[position, ease, setting, value]: [i64; 4]| {
        let [setting, value] =
            [setting, value].map(|length| read_text(input, length, &mut allowance));
        Ok(ViewChange {
            position: float(position),
            ease: float(ease),
            setting: setting?,
            value: value?,
        })
    };
    rows.into_iter().map(change).collect()
}

pub(super) fn write_texts(
    output: &mut impl Write,
    column: &mut Column,
    texts: &[VariableText],
) -> io::Result<()> {
    column.write_table(output, texts, |own| [own.variable.into(), own.text.len() as i64])?;
    texts.iter().try_for_each(|own| output.write_all(own.text.as_bytes()))
}

pub(super) fn read_texts(
    input: &mut impl Read,
    column: &mut Column,
) -> io::Result<Vec<VariableText>> {
    let rows = column.read_table(input, |[variable, length]| Some((id(variable)?, length)))?;
    let mut allowance = limits::LINE;
    let text = |(variable, length)| {
        Ok(VariableText { variable, text: read_text(input, length, &mut allowance)? })
    };
    rows.into_iter().map(text).collect()
}

/// Reads so many bytes of UTF-8, out of an `allowance` for all texts of a table.
fn read_text(input: &mut impl Read, length: i64, allowance: &mut usize) -> io::Result<String> {
    let length = usize::try_from(length).ok().filter(|length| length <= allowance);
    let mut bytes = vec![0; length.ok_or_else(|| invalid("a frame has too long a text"))?];
    *allowance -= bytes.len();
    input.read_exact(&mut bytes)?;
    String::from_utf8(bytes).map_err(|_| invalid("a text is not in UTF-8"))
}

pub(super) fn cue_cells(cue: &Cue) -> [i64; 6] {
    let [time, x, y, speed] = [cue.time, cue.x, cue.y, cue.speed].map(bits);
    [time, cue.sound.into(), cue.number as i64, x, y, speed]
}

pub(super) fn cue_from([time, sound, number, x, y, speed]: [i64; 6]) -> Option<Cue> {
    let [time, x, y, speed] = [time, x, y, speed].map(float);
    Some(Cue { time, sound: id(sound)?, number: number as u64, x, y, speed })
}
