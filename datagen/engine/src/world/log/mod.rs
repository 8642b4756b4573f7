//! What happens between two frames: events, the count of impacts, and things to warn of.

mod trace;

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::{ContactImpulse, Event, EventKind};
use serde::{Deserialize, Serialize};
pub(crate) use trace::{Impact, Interest, Leg, LegKind, Meeting, Party, Trace, Wanted, Whole};

use super::{Fault, Ledger};

/// A way in which the run has stopped being exact. Each is reported once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Warning {
    Jammed,
    TooManyEvents,
    Crushed,
    TooManySteps,
    EnergyError,
    Blocked,
    TooStiff,
    Misfit,
    Strained,
    Yielded,
    Unbounded,
    TooManyCopies,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct EventLog {
    pub events: Vec<Event>,
    pub keeps_bounces: bool,
    /// Impacts since the start.
    pub collisions: u64,
    pub ledger: Ledger,
    /// What has pressed in this frame on each body whose pressure is shown, in order of id.
    pub contact_impulses: Vec<ContactImpulse>,
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
    raised: Vec<Warning>,
    /// The bodies at the start of the frame.
    #[serde(skip)]
    pub population: usize,
    /// What ends the run, from a place that cannot return it.
    #[serde(skip)]
    pub fault: Option<Fault>,
    #[serde(skip)]
    pub trace: Trace,
}

/// How far a log has got.
pub(crate) struct Mark {
    lengths: [usize; 3],
    collisions: u64,
    ledger: Ledger,
    contact_impulses: Vec<ContactImpulse>,
}

impl EventLog {
    /// Bounces that one frame stores.
    const MOST_EVENTS: usize = 1_000_000;

    pub fn record(&mut self, event: Event) {
        let is_bounce = matches!(event.kind, EventKind::Bounce | EventKind::Wall);
        let is_fusion = matches!(event.kind, EventKind::Merge | EventKind::Absorb);
        self.collisions += u64::from(is_bounce || is_fusion);
        if is_bounce || is_fusion {
            [event.a].into_iter().chain(event.b).for_each(|id| self.press(id, event.impulse));
        }
        if !is_bounce || (self.keeps_bounces && self.events.len() < Self::MOST_EVENTS) {
            self.events.push(event);
        } else if self.keeps_bounces {
            self.raise(Warning::TooManyEvents, event.time);
        }
    }

    /// Records a bounce, and makes no event of one that is only counted.
    #[inline]
    pub fn record_bounce(&mut self, bounce: impl FnOnce() -> Event) {
        if self.needs_bounces() { self.record(bounce()) } else { self.collisions += 1 }
    }

    #[inline]
    pub fn needs_bounces(&self) -> bool {
        self.keeps_bounces || !self.contact_impulses.is_empty()
    }

    /// Counts a normal impulse on the body with this id, if its pressure is shown.
    pub fn press(&mut self, id: u32, impulse: f64) {
        if let Ok(place) = self.contact_impulses.binary_search_by_key(&id, |own| own.id) {
            self.contact_impulses[place].impulse += impulse;
        }
    }

    pub fn mark(&self) -> Mark {
        let Self { collisions, ledger, .. } = *self;
        let lengths = [self.events.len(), self.warnings.len(), self.raised.len()];
        Mark { lengths, collisions, ledger, contact_impulses: self.contact_impulses.clone() }
    }

    /// Forgets all that has happened since a mark.
    pub fn rewind(&mut self, Mark { lengths, collisions, ledger, contact_impulses }: Mark) {
        self.events.truncate(lengths[0]);
        self.warnings.truncate(lengths[1]);
        self.raised.truncate(lengths[2]);
        (self.collisions, self.ledger, self.contact_impulses) =
            (collisions, ledger, contact_impulses);
    }

    pub fn has_raised(&self, warning: Warning) -> bool {
        self.raised.contains(&warning)
    }

    pub fn raise(&mut self, warning: Warning, time: f64) {
        if self.has_raised(warning) {
            return;
        }
        self.raised.push(warning);
        let (cause, remedy) = match warning {
            Warning::Jammed => (
                "elastic bodies are jammed with no room to move, so their impacts are taken as \
                 inelastic and energy is lost",
                "leave a gap between them, or set `restitution` below 1",
            ),
            Warning::Crushed => (
                "bodies are pressed into each other by more than a pixel, or half the radius of a tiny one",
                "make the masses that rest on each other more alike, or give them more room",
            ),
            Warning::TooManySteps => (
                "a close encounter needs more steps than `auto` takes, so it is followed only roughly",
                "set `softening`, let the bodies collide, or set `dt`",
            ),
            Warning::EnergyError => (
                "energy + heat − work has moved by over 1 % of the energy in play",
                "set a smaller `dt` or a `softening`, and leave `integrator` on `auto`",
            ),
            Warning::Blocked => (
                "a body has waited 3 s of film to enter, for a free place or for its `orbit` body",
                "give its `x` or `y` a range, spread out its `start`, or give it more speed",
            ),
            Warning::TooStiff => (
                "springs are too stiff or too damped to follow, so they are made as stiff as can be followed",
                "lower `stiffness` or `damping`, raise the masses, use a `rod`, or set a smaller `dt`",
            ),
            Warning::Misfit => (
                "bodies are moved to fit the `length` of a rod or a rope",
                "empty `length` to take their distance, or place them that far apart",
            ),
            Warning::Strained => (
                "joints cannot all keep their lengths, and one is off by more than a pixel",
                "check that their lengths fit together, or set a smaller `dt`",
            ),
            Warning::Yielded => (
                "no place in the room is found that fits all joints of a body, so they take other lengths",
                "check that they can reach, or make one a `spring`",
            ),
            Warning::Unbounded => (
                "a joint would need an infinite force, since a chain is pulled straight, a body is wedged or a motor is blocked, so the force that it shows depends on the step",
                "give the chain some slack or a `stiffness`, or the motor a `torque` or a `force`",
            ),
            Warning::TooManyCopies => (
                "1000 copies of one row wait for a free place, so no more are made until some have entered",
                "give the rule a number under `times`, or the row a range for `x` or `y`",
            ),
            Warning::TooManyEvents => (
                "a frame has over a million bounces: all are counted, and the rest not stored",
                "set `events` to `structural`",
            ),
        };
        self.warnings.push(Diagnostic::warning(format!("at time {} {cause}", time as f32), remedy));
    }
}
