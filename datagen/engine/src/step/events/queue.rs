//! The predicted events of one step, in order of time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::collision::Other;

/// What a body will meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Trigger {
    Impact(Other),
    /// The end of the stretch for which its neighbours were looked up.
    SweepEnd,
}

impl Trigger {
    /// A search that has found no impact yet goes on in a new sweep.
    pub fn of(other: Other, is_impact: bool) -> Self {
        if is_impact { Self::Impact(other) } else { Self::SweepEnd }
    }
}

/// A prediction. It holds while both bodies keep the versions that they had when it was made.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prediction {
    pub time: f64,
    pub body: usize,
    pub trigger: Trigger,
    pub versions: [u32; 2],
    /// The parts of the body and of the other that touch.
    pub parts: [u32; 2],
}

/// Time, body, what it meets, the versions and the parts. Ties in time go by index, so the order is total.
type Entry = Reverse<(u128, [[u32; 2]; 2])>;

#[derive(Default)]
pub(super) struct Queue(BinaryHeap<Entry>);

const SWEEP_END: u32 = u32::MAX;

impl Queue {
    pub fn push(&mut self, Prediction { time, body, trigger, versions, parts }: Prediction) {
        let other = match trigger {
            Trigger::Impact(other) => other.code(),
            Trigger::SweepEnd => SWEEP_END,
        };
        // The bits of numbers that are not negative sort as the numbers do.
        let key = u128::from(time.abs().to_bits()) << 64 | (body as u128) << 32 | u128::from(other);
        self.0.push(Reverse((key, [versions, parts])));
    }

    pub fn pop(&mut self) -> Option<Prediction> {
        let Reverse((key, [versions, parts])) = self.0.pop()?;
        let trigger = match key as u32 {
            SWEEP_END => Trigger::SweepEnd,
            code => Trigger::Impact(Other::from_code(code)),
        };
        let (time, body) = (f64::from_bits((key >> 64) as u64), (key >> 32) as u32 as usize);
        Some(Prediction { time, body, trigger, versions, parts })
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
