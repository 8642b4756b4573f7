//! Reads through a film in the background, for the timeline's marks and the graphs.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use flipbook_formats::animation::{Frame, Reader};
use flipbook_viewer::Bins;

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
        self.bins().note(frame);
    }

    pub fn bins(&self) -> MutexGuard<'_, Bins> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
