//! The course of a whole film, for the timeline's marks and the graphs, in bounded memory.

use std::collections::BTreeMap;

use flipbook_formats::animation::{EventKind, Frame, Totals};

/// A run of frames.
#[derive(Clone, Copy)]
pub struct Bin {
    /// The first frame that has been seen of it, which the time and totals are from.
    pub frame: u64,
    /// The simulated time.
    pub time: f64,
    /// The sums over all bodies.
    pub totals: Option<Totals>,
    /// Whether a body bounced.
    pub has_impact: bool,
    /// Whether a body or a bond came or went.
    pub has_change: bool,
}

/// The frames that have been seen, in at most a few thousand runs.
#[derive(Default)]
pub struct Bins {
    /// The bins, by their frames' numbers, shifted right by `shift`.
    pub by_frame: BTreeMap<u64, Bin>,
    shift: u32,
}

impl Bins {
    /// Takes in a frame, in any order.
    pub fn note(&mut self, frame: &Frame) {
        let has = |impact: bool| {
            let is_impact = |kind| matches!(kind, EventKind::Bounce | EventKind::Wall);
            frame.events.iter().any(|event| is_impact(event.kind) == impact)
        };
        let (time, totals) = (frame.time, frame.totals);
        self.add(Bin {
            frame: frame.index,
            time,
            totals,
            has_impact: has(true),
            has_change: has(false),
        });
    }

    fn add(&mut self, new: Bin) {
        const MOST: usize = 2048;
        let old = self.by_frame.entry(new.frame >> self.shift).or_insert(new);
        let (has_impact, has_change) =
            (old.has_impact | new.has_impact, old.has_change | new.has_change);
        *old = Bin { has_impact, has_change, ..if new.frame < old.frame { new } else { *old } };
        if self.by_frame.len() > MOST {
            self.shift += 1;
            std::mem::take(&mut self.by_frame).into_values().for_each(|bin| self.add(bin));
        }
    }
}
