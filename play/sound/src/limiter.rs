//! A look-ahead limiter. It turns the level down smoothly around a peak, so that nothing clips and nothing is delayed.

/// The highest sample, as a share of full scale. It leaves room for the overshoot of AAC and Opus.
const CEILING: f32 = 0.8;
/// The samples over which the gain changes linearly.
pub(crate) const BLOCK: usize = 64;
/// The blocks on either side over which the gain is held, and then smoothed.
const REACH: usize = 24;
/// The samples on either side that bear on a sample's gain.
pub(crate) const MARGIN: usize = (2 * REACH + 1) * BLOCK;

/// Limits whole blocks of samples, and gives all but the `MARGIN` at either end.
pub(crate) fn limited(samples: &[[f32; 2]]) -> impl Iterator<Item = [f32; 2]> {
    let allowed = |block: &[[f32; 2]]| {
        CEILING / block.as_flattened().iter().fold(CEILING, |peak, sample| peak.max(sample.abs()))
    };
    let allowed: Vec<f32> = samples.chunks(BLOCK).map(allowed).collect();
    let held: Vec<f32> =
        allowed.windows(2 * REACH + 2).map(|own| own.iter().copied().fold(1.0, f32::min)).collect();
    // Each term of such a mean is at most what the two blocks that meet there allow.
    let gains: Vec<f32> =
        held.windows(2 * REACH + 1).map(|own| own.iter().sum::<f32>() / own.len() as f32).collect();
    samples[MARGIN..samples.len() - MARGIN].iter().enumerate().map(move |(index, sample)| {
        let (from, to) = (gains[index / BLOCK], gains[index / BLOCK + 1]);
        let gain = from + (to - from) * ((index % BLOCK) as f32 / BLOCK as f32);
        sample.map(|level| level * gain)
    })
}
