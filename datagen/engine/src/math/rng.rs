//! Random numbers that depend only on the seed and on what they are for.

use glam::DVec2;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng as _, SeedableRng};

use crate::math::heading;

/// What a stream of random numbers decides.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    /// The ranges in a row's cells.
    Cells,
    /// Where a body goes.
    Place,
    /// The stray motion of a galaxy's stars.
    Stir,
    /// The ranges in a row of `[changes]`.
    Change,
    /// How a body breaks.
    Shatter,
}

pub(crate) struct Rng(ChaCha8Rng);

impl Rng {
    /// The stream of one `member` of whatever `owner` stands for, such as a row.
    pub fn new(seed: u64, purpose: Purpose, owner: u64, member: u32) -> Self {
        let mut key = [0; 32];
        let words = [seed, purpose as u64, owner, member.into()];
        for (bytes, word) in key.chunks_exact_mut(8).zip(words) {
            bytes.copy_from_slice(&word.to_le_bytes());
        }
        Self(ChaCha8Rng::from_seed(key))
    }

    /// The stream's share number `slot`, whatever was drawn before.
    pub fn share_for(&mut self, slot: u32) -> f64 {
        self.0.set_word_pos(2 * u128::from(slot));
        self.share()
    }

    /// Uniform over the disc of radius 1.
    pub fn in_disc(&mut self) -> DVec2 {
        heading(360.0 * self.share()) * self.share().sqrt()
    }

    /// Uniform from 0 up to, but without, 1.
    pub fn share(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }
}
