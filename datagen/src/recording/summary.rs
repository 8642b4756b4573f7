//! The line that closes a run.

use std::path::Path;
use std::time::Instant;

use flipbook_formats::animation::Frame;
use indicatif::{DecimalBytes, HumanCount};

pub struct Summary {
    started: Instant,
    frames: u64,
    /// The number of bodies in the first frame and in the latest.
    bodies: [usize; 2],
    impacts: u64,
}

impl Summary {
    pub fn start() -> Self {
        Self { started: Instant::now(), frames: 0, bodies: [0; 2], impacts: 0 }
    }

    pub fn observe(&mut self, frame: &Frame) {
        self.bodies[usize::from(self.frames > 0)..].fill(frame.bodies.len());
        self.impacts = frame.totals.unwrap_or_default().collisions;
        self.frames += 1;
    }

    /// `error` is that of the energy, as a share of the energy in play.
    pub fn finish(&self, film: &Path, size: u64, error: f64) -> String {
        let [first_count, last_count] = self.bodies;
        let mut bodies = counted(last_count as u64, "body", "bodies");
        if first_count != last_count {
            bodies = format!("{} → {bodies}", HumanCount(first_count as u64));
        }
        let error = match error.abs() {
            1e-3.. => format!("{:+.1} %", 100.0 * error),
            0.0 => "0".to_owned(),
            _ => format!("{error:.1e}"),
        };
        format!(
            "{}: {}, {bodies}, {}, energy error {error}, {}, in {:.2} s",
            film.display(),
            counted(self.frames, "frame", "frames"),
            counted(self.impacts, "impact", "impacts"),
            DecimalBytes(size),
            self.started.elapsed().as_secs_f64(),
        )
    }
}

fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", HumanCount(count), if count == 1 { one } else { many })
}
