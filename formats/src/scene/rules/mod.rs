//! The `[rules]` section: what is done when something happens.

mod cause;

pub use cause::Cause;

use super::changes::Timeline;
use super::small_table::SmallTable;
use crate::sheet::Row;
use crate::{Diagnostic, Report};

/// One row of `[rules]`.
#[derive(Clone, Debug)]
pub struct Rule;

/// The rules of a scene.
pub type Rules = Vec<Rule>;

pub(super) type RuleTable = SmallTable<6>;

pub(super) fn heading(row: &Row) -> Result<RuleTable, Diagnostic> {
    SmallTable::read(row, ["when", "body", "with", "set", "value", "times"], &["when", "set"])
}

pub(super) fn read(rows: &[(RuleTable, Row)], _timeline: &Timeline, report: &mut Report) -> Rules {
    if let Some((_, row)) = rows.first() {
        report.push(row.error("rules are not built yet", "take this section out"));
    }
    Vec::new()
}
