//! The ways in which a run can fail.

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::Body;

use super::{FormulaId, World};

/// Why a run cannot go on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault {
    NotFinite(Body),
    TooFast(Body),
    /// So many bodies overlap it that their pairs cannot be listed.
    Crowded(Body),
    /// It is falling into a point mass, or circling one too fast to follow.
    Singular(Body),
    /// Shattering has passed its limit, which is this many bodies at the end of the frame.
    TooManyFragments(Body, u64),
    /// A live formula has given a value that is not finite.
    Formula(FormulaId),
}

impl Fault {
    /// `name` tells how a message refers to a body.
    pub fn explain(&self, world: &World, name: impl Fn(&Body) -> String) -> Diagnostic {
        let time = world.time;
        let who = match self {
            Self::NotFinite(body)
            | Self::TooFast(body)
            | Self::Crowded(body)
            | Self::Singular(body)
            | Self::TooManyFragments(body, _) => name(body),
            Self::Formula(_) => String::new(),
        };
        match self {
            Self::Formula(id) => {
                world.formula(*id).expect("only a formula that exists can fail").not_finite(time)
            }
            Self::NotFinite(_) => Diagnostic::error(
                format!("at time {time} the state of {who} is no longer finite"),
                "set `softening` or a smaller `dt`, or choose units that keep the numbers moderate",
            ),
            Self::Singular(_) => Diagnostic::error(
                format!(
                    "at time {time} {who} comes so close to another body that the force is no longer finite, or too fast to follow"
                ),
                "set `softening`, or let the bodies collide",
            ),
            Self::TooManyFragments(_, most) => Diagnostic::error(
                format!("at time {time} the fragments of {who} would make more than {most} bodies"),
                "raise `shatter_min_radius`, `shatter_cooldown` or `shatter_speed`, or lower `shatter_pieces`",
            ),
            Self::Crowded(_) => Diagnostic::error(
                format!("at time {time} {who} and thousands of other bodies overlap on one spot"),
                "give their `x` and `y` a range, spread out their `start`, or set `collide` to `pass`",
            ),
            Self::TooFast(_) => Diagnostic::error(
                format!("at time {time} {who} has too many impacts in one step to follow"),
                "check its speed against the room's `scale`, or lower `time_scale`",
            ),
        }
    }
}
