//! What a table lacks, because the film does not store it.

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::{EventKind, Frame};

use super::Table;

/// The remedy for a film that lacks its forces.
pub const STORE_FORCES: &str = "make it again as a `.flip` with `--set record_forces=yes`; \
    without that, forces are stored only for up to 200 moving bodies";

/// Looks at the frames of one table, in their order.
pub struct Gaps {
    table: Table,
    /// The count of impacts up to the latest frame.
    impacts: u64,
    warning: Option<Diagnostic>,
    has_rows: bool,
}

impl Gaps {
    /// Starts at frame 0.
    pub fn of(table: Table) -> Self {
        Self { table, impacts: 0, warning: None, has_rows: false }
    }

    /// Takes note of a frame that comes before those of the table.
    pub fn pass(&mut self, frame: &Frame) {
        self.impacts = frame.totals.map_or(0, |totals| totals.collisions);
    }

    /// Whether a frame of the table has rows to write.
    pub fn admits(&mut self, frame: &Frame) -> bool {
        let lacks_forces = self.table == Table::Forces && frame.forces.is_none();
        if self.warning.is_none() && lacks_forces {
            let cause =
                format!("some frames hold no forces, of which the first is {}", frame.index);
            self.warning = Some(Diagnostic::warning(cause, STORE_FORCES));
        } else if self.warning.is_none() && self.table == Table::Events {
            self.warning = missing_events(frame, self.impacts);
        }
        self.pass(frame);
        self.has_rows |= !lacks_forces;
        !lacks_forces
    }

    /// The warning for a table that lacks some rows, or the error for one that lacks all.
    pub fn finish(self) -> Result<Option<Diagnostic>, Diagnostic> {
        match self.warning {
            Some(_) if !self.has_rows => {
                Err(Diagnostic::error("the film holds no forces", STORE_FORCES))
            }
            warning => Ok(warning),
        }
    }
}

/// Why a frame lacks some of its events, if it does. `impacts` is the count up to the frame before.
fn missing_events(frame: &Frame, impacts: u64) -> Option<Diagnostic> {
    use EventKind::{Absorb, Bounce, Merge, Wall};
    let Some(totals) = frame.totals else {
        return Some(Diagnostic::warning(
            "a classic film holds no events",
            "write the film as `.flip`",
        ));
    };
    let counted = totals.collisions.saturating_sub(impacts);
    let stored =
        frame.events.iter().filter(|event| matches!(event.kind, Bounce | Wall | Merge | Absorb));
    (counted > stored.count() as u64).then(|| {
        Diagnostic::warning(
            "bounces are counted in `totals` but missing here: they are not stored above 1,000 bodies, \
             with `events` on `structural`, or beyond a million in a frame",
            "make the film again with `--set events=all`",
        )
    })
}
