//! The course of the whole film, for the timeline's marks and the graphs, in bounded memory.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use flipbook_formats::animation::{EventKind, Frame, Reader, Totals};

/// A run of frames.
#[derive(Clone, Copy)]
pub struct Bin {
    /// The first frame that has been seen of it, which the time and totals are from.
    pub frame: u64,
    pub time: f64,
    pub totals: Option<Totals>,
    pub has_impact: bool,
    /// Whether a body or a bond came or went.
    pub has_change: bool,
}

#[derive(Default)]
pub struct Bins {
    /// The bins, by their frames' numbers, shifted right by `shift`.
    pub by_frame: BTreeMap<u64, Bin>,
    shift: u32,
}

impl Bins {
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

#[derive(Clone, Default)]
pub struct Overview(Arc<Mutex<Bins>>);

impl Overview {
    /// Reads through the film in the background, for about a second of work. What a larger film
    /// has beyond that is noted as it is shown.
    pub fn start(mut film: Reader) -> Self {
        const BODIES: usize = 40_000_000;
        let overview = Self::default();
        let own = overview.clone();
        thread::spawn(move || {
            let (mut frame, mut work) = (Frame::default(), 0);
            while work < BODIES && Arc::strong_count(&own.0) > 1 {
                match film.read(&mut frame) {
                    Ok(true) => own.note(&frame),
                    Ok(false) if film.is_cut_short() => thread::sleep(Duration::from_millis(100)),
                    _ => break,
                }
                work += frame.bodies.len();
            }
        });
        overview
    }

    pub fn note(&self, frame: &Frame) {
        let has = |impact: bool| {
            frame
                .events
                .iter()
                .any(|event| matches!(event.kind, EventKind::Bounce | EventKind::Wall) == impact)
        };
        let (time, totals) = (frame.time, frame.totals);
        self.bins().add(Bin {
            frame: frame.index,
            time,
            totals,
            has_impact: has(true),
            has_change: has(false),
        });
    }

    pub fn bins(&self) -> MutexGuard<'_, Bins> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
