//! What a rule does: its `set` and its `value`.

use super::{Cause, RuleValue, When, cause};
use crate::Diagnostic;
use crate::diagnostic::quoted;
use crate::formula::Dimension;
use crate::scene::changes::{self, Timeline};
use crate::scene::context::{Context, Liveness};
use crate::scene::settings::{SETTINGS, Setting};
use crate::scene::value::{Bounds, Field};
use crate::scene::{Column, Input, Target, room_reader};
use crate::sheet::{Cell, split_unit};
use crate::words::{closest, fold};

/// What a rule does.
#[derive(Clone, Debug)]
pub enum Action {
    /// A column of some bodies takes a value.
    Column(Subject, Column, RuleValue),
    /// The setting with this name takes a value.
    Setting(&'static str, RuleValue),
    /// The same for a setting of the view.
    View(&'static str, RuleValue),
    /// The variable with this index takes a value.
    Variable(usize, RuleValue),
    /// Bodies leave the room.
    Remove(Subject),
    /// Bodies break.
    Shatter(Subject),
    /// One more body enters from the row of a body.
    Copy(Subject),
    /// The film ends after so many more of its seconds.
    Stop(RuleValue),
}

/// The bodies that an [`Action`] is for.
#[derive(Clone, Debug)]
pub enum Subject {
    /// The one that the cause has happened to at 0, or the one that it has met at 1.
    Side(usize),
    /// All of these. `None` is all that are not fixed.
    All(Option<Target>),
}

const VERBS: [&str; 4] = ["remove", "shatter", "copy", "stop"];

impl Action {
    /// What it computes.
    pub fn value(&self) -> Option<&RuleValue> {
        match self {
            Self::Column(.., value)
            | Self::Setting(_, value)
            | Self::View(_, value)
            | Self::Variable(_, value)
            | Self::Stop(value) => Some(value),
            Self::Remove(_) | Self::Shatter(_) | Self::Copy(_) => None,
        }
    }

    /// The bodies that it is for.
    pub fn subject(&self) -> Option<&Subject> {
        match self {
            Self::Column(subject, ..)
            | Self::Remove(subject)
            | Self::Shatter(subject)
            | Self::Copy(subject) => Some(subject),
            _ => None,
        }
    }
}

/// Reads the action of one row.
pub(super) struct ActionReader<'a> {
    pub cause: &'a Cause,
    pub with: Cell<'a>,
    pub set: Cell<'a>,
    pub value: Cell<'a>,
    pub timeline: &'a Timeline<'a>,
}

impl ActionReader<'_> {
    pub fn read(&self) -> Result<Action, Diagnostic> {
        let Self { cause, set, timeline, .. } = *self;
        if set.is_empty() {
            let remedy = "name a column, a setting or a variable, or write `remove`, `shatter`, `copy` or `stop`";
            return Err(set.error("`set` is missing", remedy));
        }
        let (text, unit) = split_unit(set.text);
        let value = self.value.in_unit(unit.as_ref());
        let (owner, name) = text.rsplit_once('.').unwrap_or(("", text));
        let (column, setting) = (Column::named(name), Setting::named(name));
        let is_room = fold(owner) == "room" && timeline.names.find(owner).is_err();
        let names_a_body = cause.body.is_some() || cause.with.is_some();
        let is_column = column.is_some_and(|column| {
            setting.is_none() || (names_a_body && changes::may_change_column(column))
        });
        match (fold(name).as_str(), timeline.variables.find(text), setting) {
            (_, Some(index), _) => {
                let value = RuleValue::for_variable(index, value, self.context());
                Ok(Action::Variable(index, self.bound(value?)?))
            }
            ("stop", ..) if owner.is_empty() => self.stop(value),
            ("remove", ..) => Ok(Action::Remove(self.subject_of_verb(owner)?)),
            ("shatter", ..) => self.shatter(self.subject_of_verb(owner)?),
            ("copy", ..) => self.copy(self.subject_of_verb(owner)?),
            (.., Some(setting)) if is_room || (owner.is_empty() && !is_column) => {
                self.setting(setting, self.filled(value)?)
            }
            _ => match column {
                Some(column) => self.column(self.subject(owner)?, column, self.filled(value)?),
                None => Err(self.unknown(name)),
            },
        }
    }

    fn context(&self) -> Context<'_> {
        let Timeline { names, variables, .. } = self.timeline;
        let rows = self.cause.body.as_ref().map(|body| names.rows_of(body)).unwrap_or_default();
        let count = rows.first().map(|row| row.count());
        let count = count.filter(|&count| rows.iter().all(|row| row.count() == count));
        Context { variables, count, liveness: Liveness::Rule }
    }

    fn filled<'c>(&self, value: Cell<'c>) -> Result<Cell<'c>, Diagnostic> {
        match value.is_empty() {
            true => Err(value.error("the value is missing", "fill in this cell")),
            false => Ok(value),
        }
    }

    /// The bodies that the part of `set` before its dot means.
    fn subject(&self, owner: &str) -> Result<Subject, Diagnostic> {
        let Cause { when, body, with } = self.cause;
        Ok(match (fold(owner).as_str(), when, with) {
            ("", ..) if self.cause.has_body() => Subject::Side(0),
            ("", ..) => Subject::All(body.clone()),
            ("with", When::Wall, _) | ("with", When::Condition(_), None) => {
                return Err(self.no_with(self.set));
            }
            ("with", When::Condition(_), _) => Subject::All(with.clone()),
            ("with", ..) => Subject::Side(1),
            _ => Subject::All(Some(self.timeline.names.target(self.set.part(owner))?)),
        })
    }

    fn no_with(&self, cell: Cell) -> Diagnostic {
        cell.error("this cause has no `with`", "write the name of a body in its place")
    }

    fn subject_of_verb(&self, owner: &str) -> Result<Subject, Diagnostic> {
        if !self.value.is_empty() {
            let cause = format!("{} takes no value", self.set.quoted());
            return Err(self
                .value
                .error(cause, "empty this cell: `times` limits how often it acts"));
        }
        self.subject(owner)
    }

    /// The target that holds a subject, if the row names one.
    fn target<'s>(&'s self, subject: &'s Subject) -> Option<&'s Target> {
        match subject {
            Subject::Side(side) => [&self.cause.body, &self.cause.with][*side].as_ref(),
            Subject::All(target) => target.as_ref(),
        }
    }

    fn shatter(&self, subject: Subject) -> Result<Action, Diagnostic> {
        if self.target(&subject).is_some_and(|target| self.timeline.names.means_an_object(target)) {
            let remedy = "it breaks by its `strength` or `breaks_at`: give it one of those";
            return Err(self.set.error("a rule cannot shatter an object", remedy));
        }
        Ok(Action::Shatter(subject))
    }

    fn copy(&self, subject: Subject) -> Result<Action, Diagnostic> {
        match subject {
            Subject::All(None) => {
                Err(self.set.error("there is no body to copy", "name one under `body`"))
            }
            subject => Ok(Action::Copy(subject)),
        }
    }

    fn stop(&self, value: Cell) -> Result<Action, Diagnostic> {
        if value.is_empty() {
            return Ok(Action::Stop(RuleValue::of_number(0.0, value)));
        }
        let field = Field::of_numbers(&["duration"], Bounds::NotNegative, Dimension::TIME);
        Ok(Action::Stop(self.bound(RuleValue::read(value, &field, self.context())?)?))
    }

    fn setting(&self, setting: &'static Setting, cell: Cell) -> Result<Action, Diagnostic> {
        if !changes::may_change(setting) {
            return Err(changes::cannot_change(self.set));
        }
        let value = self.bound(RuleValue::read(cell, &setting.field, self.context())?)?;
        let name = setting.field.name();
        if let Some(edit) = value.constant().and_then(|constant| constant.edit_of(name)) {
            let mut room = self.timeline.room.clone();
            edit.apply(&mut room);
            room_reader::check(&room)
                .and_then(|()| self.timeline.names.check_view(&room.view))
                .map_err(|error| cell.locate(error))?;
        }
        Ok(if setting.is_of_view() {
            Action::View(name, value)
        } else {
            Action::Setting(name, value)
        })
    }

    fn column(&self, subject: Subject, column: Column, cell: Cell) -> Result<Action, Diagnostic> {
        let rows = self.target(&subject).map(|target| self.timeline.names.rows_of(target));
        let rows = rows.unwrap_or_default();
        changes::check_column(self.set, column, &rows)?;
        let value = self.bound(RuleValue::read(cell, column.field(), self.context())?)?;
        if let Some(constant) = value.constant() {
            changes::check_cell(cell, &constant.cell(column), &rows)?;
        }
        Ok(Action::Column(subject, column, value))
    }

    /// Looks up the bodies that a value names, and checks that the cause has those that it reads.
    fn bound(&self, mut value: RuleValue) -> Result<RuleValue, Diagnostic> {
        let (names, when) = (self.timeline.names, &self.cause.when);
        for live in value.formulas_mut() {
            live.find_others(names)?;
            if matches!(when, When::Condition(_)) {
                cause::bind_with(live, self.with, names)?;
            }
        }
        let has_no_pair = matches!(when, When::Wall | When::Condition(_));
        let reads_with = value.inputs().any(|input| matches!(input, Input::With(_)));
        if has_no_pair && (reads_with || value.name_side() == Some(1)) {
            return Err(self.no_with(self.value));
        }
        let reads_own = value.inputs().any(|input| input.is_own()) || value.name_side() == Some(0);
        let is_for_each = !self.set.text.contains('.')
            && Column::is_name(split_unit(self.set.text).0)
            && Setting::named(self.set.text).is_none();
        if reads_own && !is_for_each && !self.cause.has_body() && self.cause.body.is_none() {
            let remedy = "name one under `body`, or write it as in `ball.x`";
            return Err(self.value.error("this value reads a body, and the rule has none", remedy));
        }
        Ok(value)
    }

    fn unknown(&self, name: &str) -> Diagnostic {
        let variables = self.timeline.variables.list.iter().map(|own| own.name.as_str());
        let columns = changes::CHANGING_COLUMNS.iter().map(|column| column.field().name());
        let settings = SETTINGS.iter().map(|setting| setting.field.name());
        let known: Vec<&str> = columns.chain(settings).chain(VERBS).collect();
        let remedy = match closest(name, variables.chain(known)) {
            Some(known) => format!("did you mean {}?", quoted(known)),
            None => "name a column or a setting, or give a counter its row in `[variables]`".into(),
        };
        self.set.error(format!("there is no {} to set", quoted(name)), remedy)
    }
}
