//! The `[sound]` section.

use super::context::Context;
use super::names::Names;
use super::pictures::Pictures;
use super::small_table::SmallTable;
use super::{Cause, Room};
use crate::sheet::Row;
use crate::sound::Soundtrack;
use crate::{Diagnostic, Report};

pub(super) type SoundTable = SmallTable<6>;

pub(super) fn heading(row: &Row) -> Result<SoundTable, Diagnostic> {
    SmallTable::read(row, ["when", "body", "with", "sound", "notes", "volume"], &["when"])
}

/// The cause of each row, and what it plays.
pub(super) fn read(
    rows: &[(SoundTable, Row)],
    room: &Room,
    names: &Names,
    context: Context,
    _files: &mut Pictures,
    report: &mut Report,
) -> (Vec<Cause>, Soundtrack) {
    let cause = |(table, row): &(SoundTable, Row)| {
        let [when, body, with, ..] = table.cells(row)?;
        Cause::read([when, body, with], names, context)
    };
    let causes: Vec<Cause> = rows.iter().filter_map(|row| report.keep(cause(row))).collect();
    let sounds = vec![(); causes.len()];
    (causes, Soundtrack { has_impacts: room.sound, sounds })
}
