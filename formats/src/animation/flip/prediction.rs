//! Stores each body's motion as its difference from what the earlier frames of the chunk foretell.

use std::io::{self, Read, Write};

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::columns::{Column, Planes};
use crate::animation::{Body, Motion, Rounding};

/// The columns of [`Motion`] in the order they are stored.
const ORDER: [usize; 6] = [2, 3, 0, 1, 4, 5];
/// Bodies that go through all stages together, within the cache.
const BLOCK: usize = 512;

/// What writer and reader both remember of the chunk so far.
#[derive(Default)]
pub(super) struct Predictor {
    /// One track for each column, in the order of [`Motion`].
    tracks: [Track; 6],
    /// The bodies for which this frame is the first of the chunk.
    added: Vec<u32>,
}

/// One column, as integers: each body's last value, and how much that had changed.
#[derive(Default)]
struct Track {
    last: Vec<i64>,
    change: Vec<i64>,
    /// This frame's errors, as they were read.
    planes: Planes,
}

impl Predictor {
    /// Follows the bodies to their places in a new list.
    pub fn recast(&mut self, before: &[Body], after: &[Body]) {
        if before.is_empty() {
            // Only the first frame needs the changes of positions, if the later ones are rounded.
            self.tracks[..2].iter_mut().for_each(|track| track.change = Vec::new());
            self.tracks.iter_mut().for_each(|track| track.resize(0, true));
            self.added = (0..after.len() as u32).collect();
            return;
        }
        let mut old = before.iter().map(|body| body.id).zip(0usize..).peekable();
        let mut place = |body: &Body| {
            while old.next_if(|&(id, _)| id < body.id).is_some() {}
            old.next_if(|&(id, _)| id == body.id).map(|(_, index)| index)
        };
        let places: Vec<Option<usize>> = after.iter().map(&mut place).collect();
        self.added = (0..)
            .zip(&places)
            .filter(|(_, place)| place.is_none())
            .map(|(index, _)| index)
            .collect();
        for Track { last, change, .. } in
            self.tracks.iter_mut().filter(|track| !track.last.is_empty())
        {
            for values in [last, change].into_iter().filter(|values| !values.is_empty()) {
                *values =
                    places.iter().map(|place| place.map_or(0, |index| values[index])).collect();
            }
        }
    }

    pub fn write(
        &mut self,
        output: &mut impl Write,
        column: &mut Column,
        motion: &Motion,
        rounding: Option<Rounding>,
    ) -> io::Result<()> {
        for index in ORDER {
            let (values, step) = (motion.columns()[index], Rounding::steps(rounding)[index]);
            let (tracks, later) = self.tracks.split_at_mut(index + 1);
            let (track, rate) =
                (&mut tracks[index], later.get(1).filter(|_| index < 2 && rounding.is_some()));
            track.resize(values.len(), rate.is_none_or(|rate| rate.last.is_empty()));
            if values.is_empty() {
                continue;
            }
            column.values.resize(values.len(), 0);
            dispatch!(Level::new(), _simd => {
                for (start, (cells, values)) in (0..).step_by(BLOCK).zip(column.values.chunks_mut(BLOCK).zip(values.chunks(BLOCK))) {
                    let pairs = cells.iter_mut().zip(values);
                    match step {
                        Some(step) => pairs.for_each(|(cell, &value)| *cell = Rounding::count(value, step)),
                        None => pairs.for_each(|(cell, value)| *cell = value.to_bits() as i64),
                    }
                    track.advance(start, cells, rate, |cell, guess| std::mem::replace(cell, cell.wrapping_sub(guess)));
                }
            });
            column.write(output)?;
            track.admit(&self.added);
        }
        self.added = Vec::new();
        Ok(())
    }

    /// `counts` is the length of each column of `motion`.
    pub fn read(
        &mut self,
        input: &mut impl Read,
        counts: [usize; 6],
        motion: &mut Motion,
        rounding: Option<Rounding>,
    ) -> io::Result<()> {
        /// Fewer bodies are decoded faster than a thread wakes.
        const FEWEST_FOR_THREADS: usize = 200_000;
        for index in ORDER.into_iter().filter(|&index| counts[index] > 0) {
            self.tracks[index].planes.read(input, counts[index])?;
        }
        for (index, (track, values)) in self.tracks.iter_mut().zip(motion.columns_mut()).enumerate()
        {
            track.resize(counts[index], index >= 2 || rounding.is_none() || counts[2] == 0);
            values.resize(counts[index], 0.0);
        }
        let ([x, y, vx, vy, angle, spin], steps) = (&mut self.tracks, Rounding::steps(rounding));
        let Motion { x: xs, y: ys, vx: vxs, vy: vys, angle: angles, spin: spins } = motion;
        let pairs = [
            ([x, vx], [xs, vxs], [steps[0], steps[2]]),
            ([y, vy], [ys, vys], [steps[1], steps[3]]),
            ([angle, spin], [angles, spins], [None; 2]),
        ];
        let decode = |([place, rate], [places, rates], [step, rate_step]): (
            [&mut Track; 2],
            [&mut Vec<f64>; 2],
            [Option<f64>; 2],
        )| {
            dispatch!(Level::new(), _simd => {
                for start in (0..places.len()).step_by(BLOCK) {
                    rate.decode(start, None, rate_step, rates);
                    let is_block_new = |&&index: &&u32| (index as usize) < start + BLOCK;
                    let first = self.added.partition_point(|&index| (index as usize) < start);
                    let added = &self.added[first..][..self.added[first..].iter().take_while(is_block_new).count()];
                    rate.admit(added);
                    place.decode(start, step.map(|_| &*rate), step, places);
                    place.admit(added);
                }
            });
        };
        if counts[0] < FEWEST_FOR_THREADS {
            pairs.into_iter().for_each(decode);
        } else {
            pairs.into_par_iter().for_each(decode);
        }
        self.added = Vec::new();
        Ok(())
    }
}

impl Track {
    /// Makes room for so many bodies. Until a track needs its changes they are all 0, and take no
    /// memory.
    fn resize(&mut self, count: usize, needs_change: bool) {
        self.last.resize(count, 0);
        if needs_change || !self.change.is_empty() {
            self.change.resize(count, 0);
        }
    }

    /// A first value is no change.
    fn admit(&mut self, added: &[u32]) {
        if !self.change.is_empty() {
            added.iter().for_each(|&index| self.change[index as usize] = 0);
        }
    }

    /// Fills the block of `values` from `start` on.
    #[inline(always)]
    fn decode(&mut self, start: usize, rate: Option<&Self>, step: Option<f64>, values: &mut [f64]) {
        let Some(values) = values.chunks_mut(BLOCK).nth(start / BLOCK) else { return };
        // Clearing a whole block would take longer than decoding a few bodies.
        const FEW: usize = 16;
        let room: &mut [i64] = if values.len() <= FEW { &mut [0; FEW] } else { &mut [0; BLOCK] };
        let cells = &mut room[..values.len()];
        self.planes.unpack(start, cells);
        self.advance(start, cells, rate, |cell, guess| cell.wrapping_add(guess));
        let pairs = values.iter_mut().zip(&self.last[start..]);
        match step {
            Some(step) => pairs.for_each(|(value, &count)| *value = Rounding::value(count, step)),
            None => pairs.for_each(|(value, &bits)| *value = f64::from_bits(bits as u64)),
        }
    }

    /// Moves the bodies from `start` on to the next frame. Given a body's cell and the guess for
    /// it, `resolve` yields the true value. `rate` is the track of a velocity in the same steps.
    #[inline(always)]
    fn advance(
        &mut self,
        start: usize,
        cells: &mut [i64],
        rate: Option<&Self>,
        resolve: impl Fn(&mut i64, i64) -> i64,
    ) {
        let bodies = cells.iter_mut().zip(&mut self.last[start..]);
        if let Some(rate) = rate.filter(|rate| !rate.last.is_empty()) {
            // A step of velocity is a step of position per frame: take the mean of both frames.
            for ((cell, last), (&now, &gain)) in
                bodies.zip(rate.last[start..].iter().zip(&rate.change[start..]))
            {
                *last = resolve(cell, last.wrapping_add(now.wrapping_sub(gain >> 1)));
            }
        } else {
            for ((cell, last), change) in bodies.zip(&mut self.change[start..]) {
                let value = resolve(cell, last.wrapping_add(*change));
                (*last, *change) = (value, value.wrapping_sub(*last));
            }
        }
    }
}
