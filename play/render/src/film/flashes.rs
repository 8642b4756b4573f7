//! The states of a film at the flashes of a strobe, which need not fall on its frames.

use std::collections::BTreeMap;
use std::sync::Arc;

use flipbook_formats::animation::Frame;

use super::{FrameCache, FrameSource};
use crate::shot::between;

/// The most flashes in a picture, and the most bodies in all of them. The earliest go first.
const MOST_FLASHES: usize = 2000;
const MOST_BODIES: usize = 200_000;
/// A flash that is this close to a frame, as a share of its time, falls on it.
const SLACK: f64 = 1e-9;

/// Keeps the states that it has found, so that playing looks for each only once.
#[derive(Default)]
pub(super) struct Flashes {
    interval: f64,
    /// By the number of the flash, which is at that many intervals.
    states: BTreeMap<u64, Arc<Frame>>,
    /// The frame of the latest request. In play, the next flash comes after it.
    previous: Option<Arc<Frame>>,
}

impl Flashes {
    /// The states at each multiple of `interval` up to `time`, the earliest first. `latest` is a
    /// frame of the film at or after that time.
    pub fn up_to<S: FrameSource>(
        &mut self,
        cache: &mut FrameCache<S>,
        interval: f64,
        time: f64,
        latest: &Arc<Frame>,
    ) -> Result<Vec<Arc<Frame>>, S::Error> {
        if interval != self.interval {
            *self = Self { interval, ..Self::default() };
        }
        if interval <= 0.0 {
            return Ok(Vec::new());
        }
        let most = (MOST_BODIES / latest.bodies.len().max(1)).clamp(4, MOST_FLASHES) as u64;
        let last = (time * (1.0 + SLACK) / interval) as u64;
        let numbers = last.saturating_sub(most - 1)..=last;
        self.states.retain(|number, _| numbers.contains(number));
        let mut start = self.previous.replace(latest.clone());
        for number in numbers {
            if self.states.contains_key(&number) {
                continue;
            }
            let time = number as f64 * interval;
            let before = match start.filter(|frame| is_due(frame, time)) {
                Some(frame) => frame,
                None => cache.peek(0)?,
            };
            let [before, after] = frames_around(cache, time, [before, latest.clone()])?;
            let share = (time - before.time) / (after.time - before.time);
            let state = if after.index > before.index && time > before.time * (1.0 + SLACK) {
                Arc::new(between(&cache.source.header().stage, &before, &after, share))
            } else {
                before.clone()
            };
            self.states.insert(number, state);
            start = Some(before);
        }
        Ok(self.states.values().cloned().collect())
    }
}

fn is_due(frame: &Frame, time: f64) -> bool {
    frame.time <= time * (1.0 + SLACK)
}

/// Narrows two frames down to the last that is due at `time`, and the next.
///
/// It interpolates, which finds them at once where time runs evenly. After a guess that is too late
/// it bisects, since going back in a film is slow.
fn frames_around<S: FrameSource>(
    cache: &mut FrameCache<S>,
    time: f64,
    [mut before, mut after]: [Arc<Frame>; 2],
) -> Result<[Arc<Frame>; 2], S::Error> {
    if is_due(&after, time) {
        return Ok([after.clone(), after]);
    }
    let mut overshoots = 0;
    while after.index > before.index + 1 {
        let share = (time - before.time) / (after.time - before.time);
        let share = if overshoots > 1 { share.min(0.5) } else { share };
        let gap = after.index - before.index;
        let guess = cache.peek(before.index + ((share * gap as f64) as u64).clamp(1, gap - 1))?;
        if is_due(&guess, time) {
            (before, overshoots) = (guess, 0);
        } else {
            (after, overshoots) = (guess, overshoots + 1);
        }
    }
    Ok([before, after])
}
