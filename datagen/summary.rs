//! The line that closes a run.

use std::path::Path;
use std::time::Instant;

use flipbook_formats::animation::{Frame, Totals};
use indicatif::{DecimalBytes, HumanCount};

pub struct Summary {
    started: Instant,
    frames: u64,
    /// The number of bodies and the totals, in the first frame and the latest.
    ends: [(usize, Totals); 2],
    /// The most energy that has been in play: the total alone may be zero by chance.
    energy_scale: f64,
}

impl Summary {
    pub fn start() -> Self {
        Self { started: Instant::now(), frames: 0, ends: Default::default(), energy_scale: 0.0 }
    }

    pub fn observe(&mut self, frame: &Frame) {
        let totals = frame.totals.unwrap_or_default();
        self.ends[usize::from(self.frames > 0)..].fill((frame.bodies.len(), totals));
        self.frames += 1;
        self.energy_scale = self.energy_scale.max(totals.kinetic).max(totals.energy().abs());
    }

    pub fn finish(&self, film: &Path, size: u64) -> String {
        let [(first_count, first), (last_count, last)] = self.ends;
        let mut bodies = counted(last_count as u64, "body", "bodies");
        if first_count != last_count {
            bodies = format!("{} → {bodies}", HumanCount(first_count as u64));
        }
        let drift = match (last.energy() - first.energy()) / self.energy_scale {
            drift if drift.abs() >= 1e-3 => format!("{:+.1} %", 100.0 * drift),
            drift if drift.abs() > 0.0 => format!("{drift:.1e}"),
            _ => "0".to_owned(),
        };
        format!(
            "{}: {}, {bodies}, {}, energy drift {drift}, {}, in {:.2} s",
            film.display(),
            counted(self.frames, "frame", "frames"),
            counted(last.collisions, "impact", "impacts"),
            DecimalBytes(size),
            self.started.elapsed().as_secs_f64(),
        )
    }
}

fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", HumanCount(count), if count == 1 { one } else { many })
}
