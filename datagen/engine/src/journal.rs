//! What happens between two frames: events, the count of impacts, and things to warn of.

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::{Event, EventKind};

/// A way in which the run has stopped being exact. Each is reported once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Concern {
    Jammed,
    TooManyEvents,
}

#[derive(Default)]
pub(crate) struct Journal {
    pub events: Vec<Event>,
    pub keeps_bounces: bool,
    /// Impacts since the start.
    pub collisions: u64,
    pub warnings: Vec<Diagnostic>,
    raised: Vec<Concern>,
}

impl Journal {
    /// Bounces that one frame stores.
    const MOST_EVENTS: usize = 1_000_000;

    pub fn record(&mut self, event: Event) {
        let is_bounce = matches!(event.kind, EventKind::Bounce | EventKind::Wall);
        self.collisions += u64::from(is_bounce);
        if !is_bounce || (self.keeps_bounces && self.events.len() < Self::MOST_EVENTS) {
            self.events.push(event);
        } else if self.keeps_bounces {
            self.raise(Concern::TooManyEvents, event.time);
        }
    }

    pub fn has_raised(&self, concern: Concern) -> bool {
        self.raised.contains(&concern)
    }

    pub fn raise(&mut self, concern: Concern, time: f64) {
        if self.has_raised(concern) {
            return;
        }
        self.raised.push(concern);
        let (cause, remedy) = match concern {
            Concern::Jammed => (
                "elastic bodies are jammed with no room to move, so their impacts are taken as \
                 inelastic and energy is lost",
                "leave a gap between them, or set `restitution` below 1",
            ),
            Concern::TooManyEvents => (
                "a frame has over a million bounces: all are counted, and the rest not stored",
                "set `events` to `structural`",
            ),
        };
        self.warnings.push(Diagnostic::warning(format!("at time {time:.6} {cause}"), remedy));
    }
}
