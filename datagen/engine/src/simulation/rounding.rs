//! The steps to which a frame's motion is stored.
//!
//! A `.flip` predicts each position from its velocity, which works when a step of velocity is a step
//! of position in each frame. So where velocities need a finer step, positions get one too.

use flipbook_formats::animation::{Frame, Motion, Rounding};
use flipbook_formats::scene::{Precision, Room};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::FEW_BODIES;

/// The coarsest step of `auto`, in pixels.
const COARSEST: f64 = 1.0 / 64.0;
/// The finest step of positions, in pixels. The widest room still has room for it in 48 bits.
const FINEST: f64 = 1.0 / (1u64 << 30) as f64;
/// The largest step of velocity, as a share of the median speed.
const SHARE_OF_SPEED: f64 = 1e-3;
/// A change of step spoils one frame's predictions, so a step is doubled only with this to spare.
const HYSTERESIS: f64 = 1.25;

/// The step of velocity under `auto`, in pixels per frame. It is a power of two.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct AutoStep(f64);

impl Default for AutoStep {
    fn default() -> Self {
        Self(COARSEST)
    }
}

impl AutoStep {
    /// Fits the step to the velocities of a new frame.
    pub fn follow(&mut self, room: &Room, velocities: &[DVec2]) {
        if room.precision != Precision::Auto || velocities.len() <= FEW_BODIES {
            return;
        }
        let pixels_per_frame = room.frame_time() / room.stage.scale;
        let most = median_speed(velocities)
            .map_or(COARSEST, |speed| SHARE_OF_SPEED * speed * pixels_per_frame);

        self.0 = self
            .0
            .clamp(power_below(most / HYSTERESIS), power_below(most))
            .clamp(f64::MIN_POSITIVE, COARSEST);
    }

    /// `None` keeps every bit.
    pub fn rounding(self, room: &Room, bodies: usize) -> Option<Rounding> {
        let [position, velocity] = match room.precision {
            Precision::Auto if bodies > FEW_BODIES => [self.0.max(FINEST), self.0],
            Precision::Step(pixels) => [pixels; 2],
            Precision::Auto | Precision::Exact => return None,
        }
        .map(|pixels| pixels * room.stage.scale);
        Some(Rounding { position, velocity: velocity / room.frame_time() })
    }
}

/// Rounds angles and spins, so that no point of a body is off by more than the steps of its centre. Each body has
/// steps of its own, which are powers of two: the bits that this clears take no room in a `.flip`.
pub(super) fn round_rotations(frame: &mut Frame, pixel: f64) {
    /// Added to a number, it leaves no fraction.
    const SHIFT: f64 = (3u64 << 51) as f64;
    /// The least size, in pixels, by which angles are rounded. A smaller body is rounded like one
    /// of this size.
    const LEAST_SIZE: f64 = 8.0;
    let Some(Rounding { position, velocity }) = frame.rounding else { return };
    let Motion { angle, spin, .. } = &mut frame.motion;
    for ((angle, spin), body) in angle.iter_mut().zip(spin).zip(frame.bodies.iter()) {
        let [width, height] = body.shape.size();
        let degrees_per_length =
            (1.0 / (width + height).max(2.0 * LEAST_SIZE * pixel)).to_degrees();
        for (value, step) in [(angle, position), (spin, velocity)] {
            let step = power_below(step * degrees_per_length);
            let rounded = (*value / step + SHIFT - SHIFT) * step;
            *value = if (rounded - *value).abs() <= step { rounded } else { *value };
        }
    }
}

fn power_below(value: f64) -> f64 {
    f64::from_bits(value.to_bits() & f64::INFINITY.to_bits())
}

/// The median speed of the bodies that move, from a histogram, and up to 12 % low. `None` if none
/// moves.
fn median_speed(velocities: &[DVec2]) -> Option<f64> {
    /// A bin holds the squares that share their exponent and two more bits.
    const SHIFT: u32 = 50;
    let mut bins = vec![0u32; 1 << (64 - SHIFT)];
    for velocity in velocities {
        bins[(velocity.length_squared().to_bits() >> SHIFT) as usize] += 1;
    }
    let half = (velocities.len() as u32 - bins[0]).div_ceil(2);
    let mut slower = 0;
    let median = (1..bins.len()).find(|&bin| {
        slower += bins[bin];
        slower >= half.max(1)
    });
    median.map(|bin| f64::from_bits((bin as u64) << SHIFT).sqrt()).filter(|speed| speed.is_finite())
}
