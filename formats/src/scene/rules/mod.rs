//! The `[rules]` section: what is done when something happens.

mod action;
mod assignment;
mod cause;
mod value;

use action::ActionReader;
pub use action::{Action, Subject};
pub use assignment::VariableState;
pub use cause::{Cause, When};
pub use value::{Circumstances, Constant, RuleValue};

use super::changes::{self, Timeline};
use super::context::Context;
use super::followers::Followers;
use super::live::Place;
pub use super::live::RoomQuantity;
use super::small_table::SmallTable;
use super::value::{Field, Kind};
use super::variables::Variables;
use crate::sheet::Row;
use crate::{Diagnostic, Report, ViewChange, Walls};

/// One row of `[rules]`.
#[derive(Clone, Debug)]
pub struct Rule {
    /// What sets it off.
    pub cause: Cause,
    /// What it does.
    pub action: Action,
    /// How often it acts at most.
    pub times: u64,
    /// The seconds of film over which the view glides to its new value.
    pub ease: f64,
    place: Place,
}

/// The rules of a scene, and what has to follow the variables that they set.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// The rows, in order.
    pub rows: Vec<Rule>,
    /// The variables at the start, if they [are live](Variables::are_live).
    variables: Option<Variables>,
    followers: Followers,
}

impl Rule {
    /// An error that points at its row.
    pub fn error(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Diagnostic {
        self.place.error(cause, remedy)
    }
}

pub(super) type RuleTable = SmallTable<7>;

pub(super) fn heading(row: &Row) -> Result<RuleTable, Diagnostic> {
    SmallTable::read(row, &super::section_columns::RULES, &["when", "set"])
}

pub(super) fn read(rows: &[(RuleTable, Row)], timeline: &Timeline, report: &mut Report) -> Rules {
    let rows = rows.iter().filter_map(|(table, row)| report.keep(read_row(table, row, timeline)));
    let mut rules = Rules { rows: rows.collect(), ..Rules::default() };
    let sets_walls =
        rules.rows.iter().any(|rule| matches!(rule.action, Action::Setting("walls", _)));
    if let Some(rule) = rules.rows.iter().find(|rule| rule.cause.when == When::Wall)
        && timeline.room.stage.walls != Walls::Bounce
        && !sets_walls
    {
        let remedy = "set `walls` to `bounce`, or write a formula such as `y<0` under `when`";
        report.push(rule.error("nothing hits walls that do not bounce", remedy).lenient());
    }
    if timeline.variables.are_live() {
        rules.variables = Some(timeline.variables.clone());
        rules.followers = timeline.followers.clone();
    }
    rules
}

fn read_row(table: &RuleTable, row: &Row, timeline: &Timeline) -> Result<Rule, Diagnostic> {
    const TIMES: Field = Field::of(&["times"], Kind::Whole(0, u64::MAX));
    let [when, body, with, set, value, times, ease] = table.cells(row)?;
    let context = Context::of(&timeline.variables);
    let cause = Cause::read([when, body, with], timeline.names, context)?;
    let action = ActionReader { cause: &cause, with, set, value, timeline }.read()?;
    let times = (!times.is_empty()).then(|| TIMES.read(times, context)).transpose()?;
    let setting = if let Action::View(name, _) = action { name } else { "" };
    Ok(Rule {
        ease: changes::ease(ease, context, ViewChange::can_glide(setting))?,
        cause,
        action,
        times: times.and_then(|times| times.as_whole()).unwrap_or(u64::MAX),
        place: Place { name: "rule", pointer: row.error("", "") },
    })
}
