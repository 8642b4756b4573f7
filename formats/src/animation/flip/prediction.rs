//! Stores each body's motion as its difference from what the earlier frames of the chunk foretell.

use std::io::{self, Read, Write};

use super::columns::Column;
use crate::animation::{Body, Motion, Rounding};

/// The columns of [`Motion`] in the order they are stored: velocities first, since they foretell
/// the positions.
const ORDER: [usize; 6] = [2, 3, 0, 1, 4, 5];

/// What writer and reader both remember of the chunk so far.
#[derive(Default)]
pub(super) struct Predictor {
    tracks: [Track; 6],
    /// The bodies for which this frame is the first of the chunk.
    entrants: Vec<u32>,
}

/// One column, as integers: each body's last value, and how much that had changed.
#[derive(Default)]
struct Track {
    last: Vec<i64>,
    change: Vec<i64>,
}

impl Predictor {
    /// Follows the bodies to their places in a new list.
    pub fn recast(&mut self, before: &[Body], after: &[Body]) {
        let mut old = before.iter().map(|body| body.id).zip(0usize..).peekable();
        let mut place = |body: &Body| {
            while old.next_if(|&(id, _)| id < body.id).is_some() {}
            old.next_if(|&(id, _)| id == body.id).map(|(_, index)| index)
        };
        let places: Vec<Option<usize>> = after.iter().map(&mut place).collect();
        self.entrants = (0..)
            .zip(&places)
            .filter(|(_, place)| place.is_none())
            .map(|(index, _)| index)
            .collect();
        for Track { last, change } in self.tracks.iter_mut().filter(|track| !track.last.is_empty())
        {
            for values in [last, change] {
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
            let values = motion.columns()[index];
            column.values.clear();
            match Rounding::steps(rounding)[index] {
                Some(step) => {
                    column.values.extend(values.iter().map(|&value| Rounding::count(value, step)))
                }
                None => column.values.extend(values.iter().map(|value| value.to_bits() as i64)),
            }
            self.advance(index, rounding, &mut column.values, |cell, guess| {
                std::mem::replace(cell, cell.wrapping_sub(guess))
            });
            if !values.is_empty() {
                column.write(output)?;
            }
        }
        self.entrants.clear();
        Ok(())
    }

    /// `counts` is the length of each column of `motion`.
    pub fn read(
        &mut self,
        input: &mut impl Read,
        column: &mut Column,
        counts: [usize; 6],
        motion: &mut Motion,
        rounding: Option<Rounding>,
    ) -> io::Result<()> {
        for index in ORDER {
            column.values.clear();
            if counts[index] > 0 {
                column.read(input, counts[index])?;
            }
            self.advance(index, rounding, &mut column.values, |cell, guess| {
                cell.wrapping_add(guess)
            });
            let (values, last) =
                (&mut *motion.columns_mut()[index], self.tracks[index].last.iter());
            values.clear();
            match Rounding::steps(rounding)[index] {
                Some(step) => values.extend(last.map(|&count| count as f64 * step)),
                None => values.extend(last.map(|&bits| f64::from_bits(bits as u64))),
            }
        }
        self.entrants.clear();
        Ok(())
    }

    /// Moves one track on by a frame. Given a body's cell and the guess for it, `resolve` yields
    /// the true value.
    fn advance(
        &mut self,
        index: usize,
        rounding: Option<Rounding>,
        cells: &mut [i64],
        resolve: impl Fn(&mut i64, i64) -> i64,
    ) {
        let (tracks, later) = self.tracks.split_at_mut(index + 1);
        let Track { last, change } = &mut tracks[index];
        last.resize(cells.len(), 0);
        change.resize(cells.len(), 0);
        if index < 2 && rounding.is_some() && later[1].last.len() == cells.len() {
            // A step of velocity is a step of position per frame: take the mean of both frames.
            let velocities = later[1].last.iter().zip(&later[1].change);
            for (change, (&now, &gain)) in change.iter_mut().zip(velocities) {
                *change = now.wrapping_sub(gain >> 1);
            }
        }
        for ((cell, last), change) in cells.iter_mut().zip(last).zip(change.iter_mut()) {
            let value = resolve(cell, last.wrapping_add(*change));
            (*last, *change) = (value, value.wrapping_sub(*last));
        }
        for &entrant in self.entrants.iter().filter(|_| !cells.is_empty()) {
            change[entrant as usize] = 0;
        }
    }
}
