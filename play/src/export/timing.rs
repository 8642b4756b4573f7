//! Which moment of the film each picture of an export shows.

use anyhow::Result;
use flipbook_render::FrameSource;

use crate::film::FilmSource;
use crate::film::{Frames, no_such_frame};

#[derive(Clone, Copy)]
pub struct Timing {
    pub first: u64,
    pub last: u64,
    /// Frames of the film from one picture to the next.
    pub step: f64,
    /// Pictures in a second.
    pub fps: f64,
    /// Whether a picture of the last frame is left out, as it repeats the first.
    pub is_loop: bool,
}

impl Timing {
    pub fn new(
        source: &mut FilmSource,
        frames: Frames,
        fps: Option<f64>,
        speed: f64,
        is_loop: bool,
    ) -> Result<Self> {
        let (first, last) = match frames {
            Frames::Between(first, last) => (first, last),
            Frames::Last => [source.wait_for(u64::MAX)?.saturating_sub(1); 2].into(),
        };
        let count = source.wait_for(first)?;
        if first >= count {
            return Err(no_such_frame(source.name(), first, count).into());
        }
        let own = source.header().stage.fps;
        let fps = fps.unwrap_or(own);
        Ok(Self { first, last, step: speed * own / fps, fps, is_loop })
    }

    /// The moment of a picture, in frames of the film.
    pub fn position(&self, picture: u64) -> f64 {
        self.first as f64 + whole_if_nearly(picture as f64 * self.step)
    }

    /// How many pictures a film of so many frames gives.
    pub fn count(&self, frames: u64) -> u64 {
        let span = self.last.min(frames.saturating_sub(1)).saturating_sub(self.first);
        let count = (span as f64 / self.step) as u64 + 1;
        let end = (self.first + span) as f64;
        let count = count + u64::from(self.position(count) <= end);
        count - u64::from(self.is_loop && count > 1 && self.position(count - 1) == end)
    }

    /// The frame that a film must have come to before its length tells whether it has this picture.
    pub fn deciding_frame(&self, picture: u64) -> u64 {
        let position = self.position(picture);
        (if self.is_loop { position.floor() + 1.0 } else { position.ceil() } as u64).min(self.last)
    }

    /// When a picture starts, in ticks of which a second has `rate`. Delays taken as the
    /// differences of these never add up to an error.
    fn start(&self, picture: u64, rate: f64) -> u64 {
        (picture as f64 * rate / self.fps).round() as u64
    }

    /// Keeps every second picture, or third, if they come faster than one in `shortest` ticks, of
    /// which a second has `rate`. `count` is their number before that.
    pub fn thin_out(&mut self, count: u64, rate: f64, shortest: u64) -> Delays {
        let duration = self.start(count, rate);
        let thinning = (self.fps * shortest as f64 / rate).ceil();
        (self.fps, self.step) = (self.fps / thinning, self.step * thinning);
        Delays { timing: *self, rate, shortest, duration }
    }
}

/// How long each picture of a GIF or an APNG shows, in ticks.
pub struct Delays {
    timing: Timing,
    pub rate: f64,
    shortest: u64,
    duration: u64,
}

impl Delays {
    pub fn of(&self, picture: u64) -> u16 {
        let end = self.timing.start(picture + 1, self.rate).min(self.duration);
        end.saturating_sub(self.timing.start(picture, self.rate))
            .clamp(self.shortest, u16::MAX.into()) as u16
    }
}

fn whole_if_nearly(value: f64) -> f64 {
    if (value - value.round()).abs() < 1e-6 { value.round() } else { value }
}
