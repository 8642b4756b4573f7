//! What sets off a rule or a sound.

use crate::Diagnostic;
use crate::scene::context::{Context, Liveness};
use crate::scene::names::Names;
use crate::scene::{Column, Input, Live, Target};
use crate::sheet::Cell;
use crate::words::{closest, fold};

/// The `when`, `body` and `with` of a row of `[rules]` or `[sound]`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cause {
    /// What happens.
    pub when: When,
    /// The bodies that it happens to. `None` is any.
    pub body: Option<Target>,
    /// The bodies that they meet. `None` is any.
    pub with: Option<Target>,
}

/// The kind of a [`Cause`].
#[derive(Clone, Debug, PartialEq)]
pub enum When {
    /// An impact, or the start of an overlap in which one body passes.
    Touch,
    /// The end of such an overlap.
    Leave,
    /// A body gets wholly outside the outer radius of a ring.
    Escape,
    /// An impact on the room's edge.
    Wall,
    /// A formula turns true.
    Condition(Live),
}

const WORDS: [(&str, When); 4] = [
    ("touch", When::Touch),
    ("leave", When::Leave),
    ("escape", When::Escape),
    ("wall", When::Wall),
];

const WHEN_REMEDY: &str = "write `touch`, `leave`, `escape`, `wall`, or a formula such as `y<0`";

impl Cause {
    pub(in crate::scene) fn read(
        [when, body, with]: [Cell; 3],
        names: &Names,
        context: Context,
    ) -> Result<Self, Diagnostic> {
        let target = |cell: Cell| (!cell.is_empty()).then(|| names.target(cell)).transpose();
        let word = WORDS.into_iter().find(|(word, _)| *word == fold(when.text));
        let mut cause = Self { when: When::Touch, body: target(body)?, with: target(with)? };
        cause.when = match word {
            Some((_, word)) => word,
            None => When::Condition(condition(when, with, names, context)?),
        };
        let others = cause.with.iter().flat_map(|target| names.rows_of(target));
        let mut others = others.map(|row| row.has(Column::Thickness) && row.has(Column::Radius));
        match cause.when {
            When::Wall if !with.is_empty() => {
                Err(with.error("`wall` takes no `with`", "empty this cell, or write `touch`"))
            }
            When::Escape if others.any(|is_ring| !is_ring) => Err(with.error(
                format!("{} is no ring, so nothing can escape from it", with.quoted()),
                "name a body with a `radius` and a `thickness`, or write `leave` for a sensor",
            )),
            _ => Ok(cause),
        }
    }

    /// Whether it happens to one body, or to one pair. A formula that reads no column of its `body` does not.
    pub fn has_body(&self) -> bool {
        !matches!(&self.when, When::Condition(live) if !live.inputs().iter().any(Input::is_own))
    }
}

fn condition(when: Cell, with: Cell, names: &Names, context: Context) -> Result<Live, Diagnostic> {
    let context = Context { liveness: Liveness::Rule, ..context };
    if when.is_empty() {
        return Err(when.error("`when` is missing", WHEN_REMEDY));
    } else if !context.is_numeric(when) {
        let remedy = match closest(when.text, WORDS.iter().map(|(word, _)| *word)) {
            Some(word) => format!("did you mean `{word}`?"),
            None => WHEN_REMEDY.to_owned(),
        };
        return Err(when.error(format!("`when` cannot be {}", when.quoted()), remedy));
    }
    let mut live = context.live(when, "when", None, |term| Ok(term.expression))?;
    // A variable that nothing sets is a number by now, and may still differ from run to run.
    if live.inputs().is_empty() && context.parse(when)?.names().next().is_none() {
        return Err(when.error("this formula never changes, so it never turns true", WHEN_REMEDY));
    } else if live.inputs().contains(&Input::Impulse) {
        let remedy = "write `touch` or `wall`, and read `impulse` under `value`";
        return Err(when.error("`when` cannot read `impulse`", remedy));
    }
    live.find_others(names)?;
    bind_with(&mut live, with, names)?;
    Ok(live)
}

/// Beside a formula under `when`, `with` is one body, which its own formulas read as any other.
pub(super) fn bind_with(live: &mut Live, with: Cell, names: &Names) -> Result<(), Diagnostic> {
    for input in &mut live.inputs {
        if let Input::With(quantity) = *input {
            if with.is_empty() {
                let remedy = "name one body under `with`";
                return Err(live.place.error("this formula reads `with`, which is empty", remedy));
            }
            let member = names.find_one(with.text).map_err(|problem| with.refusal(problem))?;
            *input = Input::Other(member, quantity);
        }
    }
    Ok(())
}
