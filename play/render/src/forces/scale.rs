//! The one scale on which all forces of a film are drawn.

use flipbook_formats::Stage;
use flipbook_formats::animation::Frame;

use super::resultants::resultants;

/// The force and the torque whose arrows have the usual full length. Either is 0 if there is none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ForceScale {
    pub(super) force: f64,
    pub(super) torque: f64,
    /// The most bodies that feel forces at one time.
    pub(super) bodies: usize,
    is_stored: bool,
}

impl ForceScale {
    /// Whether any of the frames that it was made from stores its forces.
    pub fn is_stored(&self) -> bool {
        self.is_stored
    }

    /// The scale of one frame, if that stores its forces. It holds all but the largest twentieth.
    pub(crate) fn of_frame(stage: &Stage, frame: &Frame) -> Option<Self> {
        frame.forces.as_ref()?;
        let all = resultants(stage, frame);
        Some(Self {
            force: quantile(all.iter().map(|resultant| resultant.force.length()), 0.95),
            torque: quantile(all.iter().map(|resultant| resultant.couple.abs()), 0.95),
            bodies: frame.bodies.iter().filter(|body| !body.fixed).count(),
            is_stored: true,
        })
    }

    /// The scale that holds those of some frames, but for the largest tenth. So a brief peak does
    /// not shrink all other arrows.
    pub(crate) fn of_film(samples: &[Self]) -> Self {
        Self {
            force: quantile(samples.iter().map(|sample| sample.force), 0.9),
            torque: quantile(samples.iter().map(|sample| sample.torque), 0.9),
            bodies: samples.iter().map(|sample| sample.bodies).max().unwrap_or(0),
            is_stored: !samples.is_empty(),
        }
    }
}

/// The least of the values above 0 that this share of them does not exceed, or 0.
fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.filter(|&value| value > 0.0).collect();
    match ((share * values.len() as f64).ceil() as usize).checked_sub(1) {
        Some(rank) => *values.select_nth_unstable_by(rank, f64::total_cmp).1,
        None => 0.0,
    }
}
