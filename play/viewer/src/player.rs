//! Which moment is on screen. It goes by the clock, so that a slow machine skips frames rather
//! than falls behind.

use std::ops::RangeInclusive;
use std::time::Duration;

use flipbook_render::Length;

/// The clock of a film.
pub struct Player {
    /// The film's frames in a second.
    pub fps: f64,
    /// The position in frames, with the fraction that has passed of the present one.
    position: f64,
    speed: f64,
    /// Whether it plays backwards.
    pub is_reversed: bool,
    /// Whether the clock runs.
    pub is_playing: bool,
    /// How much there is of the film.
    pub length: Length,
    /// The start of the timeline. Earlier frames only give trails and graphs their past.
    first: u64,
}

impl Player {
    /// One that plays from frame 0.
    pub fn new(fps: f64) -> Self {
        Self {
            fps,
            position: 0.0,
            speed: 1.0,
            is_reversed: false,
            is_playing: true,
            length: Length::default(),
            first: 0,
        }
    }

    /// Has the timeline start at this frame.
    pub fn start_at(&mut self, frame: u64) {
        (self.first, self.position) = (frame, self.position.max(frame as f64));
    }

    /// The start of the timeline.
    pub fn first(&self) -> u64 {
        self.first.min(self.last())
    }

    /// The frame on screen.
    pub fn frame(&self) -> u64 {
        self.shown() as u64
    }

    /// The frame that is asked for, which may be yet to come.
    pub fn wanted(&self) -> u64 {
        self.position as u64
    }

    /// The end of the timeline.
    pub fn last(&self) -> u64 {
        self.length.expected.saturating_sub(1)
    }

    /// The position to draw: between two frames only in slow motion.
    pub fn shown(&self) -> f64 {
        let position = self.position.min(self.length.frames.saturating_sub(1) as f64);
        if self.is_playing && self.speed < 1.0 { position } else { position.floor() }
    }

    /// How many times as fast as the film it plays.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Sets that, within [`SPEEDS`](Self::SPEEDS).
    pub fn set_speed(&mut self, speed: f64) {
        self.speed = speed.clamp(*Self::SPEEDS.start(), *Self::SPEEDS.end());
    }

    /// The speeds at which it can play.
    pub const SPEEDS: RangeInclusive<f64> = 1.0 / 16.0..=16.0;

    /// At an end it loops, or waits for the rest of a film that is growing.
    pub fn tick(&mut self, elapsed: Duration) {
        self.run(elapsed.as_secs_f64() * self.fps * self.speed);
    }

    /// The same for a clock that ticks once for each picture of a display. A way that is nearly whole frames
    /// is taken as whole, or the jitter of that clock would show some frames twice and others not at all.
    pub fn tick_with_display(&mut self, elapsed: Duration) {
        const JITTER: f64 = 0.07;
        let way = elapsed.as_secs_f64() * self.fps * self.speed;
        self.run(if way > 0.5 && (way - way.round()).abs() < JITTER { way.round() } else { way });
    }

    fn run(&mut self, way: f64) {
        if self.is_playing {
            let position = self.position + if self.is_reversed { -way } else { way };
            let (first, frames) = (self.first() as f64, self.length.frames.max(1) as f64);
            self.position = if self.length.is_growing {
                position.min(self.position.max(frames - 0.5)).max(first)
            } else {
                first + (position - first).rem_euclid(frames - first)
            };
        }
    }

    /// Goes to a frame of the timeline.
    pub fn go_to(&mut self, frame: u64) {
        self.position = frame.clamp(self.first(), self.last()) as f64;
    }

    /// Pauses, and moves by so many frames, around the ends.
    pub fn step(&mut self, by: i64) {
        let (first, last) = (self.first() as i64, self.last() as i64);
        let place = (self.wanted() as i64).min(last) - first + by;
        self.go_to((first + place.rem_euclid(last - first + 1)) as u64);
        self.is_playing = false;
    }

    /// Moves by so many seconds of film.
    pub fn skip(&mut self, seconds: f64) {
        self.go_to((self.wanted().min(self.last()) as f64 + seconds * self.fps).round() as u64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn player(fps: f64, is_growing: bool) -> Player {
        Player { length: Length { frames: 100, is_growing, expected: 100 }, ..Player::new(fps) }
    }

    #[test]
    fn the_clock_decides_the_frame_however_it_is_cut_up() {
        let (mut smooth, mut choppy) = (player(24.0, false), player(24.0, false));
        (0..101).for_each(|_| smooth.tick(Duration::from_millis(10)));
        choppy.tick(Duration::from_millis(1010));
        assert_eq!((smooth.shown(), choppy.shown()), (24.0, 24.0));
    }

    #[test]
    fn a_whole_film_loops_and_a_growing_one_waits() {
        for (is_growing, frame) in [(false, 20), (true, 99)] {
            let mut player = player(60.0, is_growing);
            player.tick(Duration::from_secs(2));
            assert_eq!(player.frame(), frame);
        }
    }

    #[test]
    fn a_step_pauses_and_wraps_around() {
        let mut player = player(60.0, false);
        player.step(-1);
        player.tick(Duration::from_secs(1));
        assert_eq!(player.frame(), 99);
        player.step(1);
        assert_eq!(player.frame(), 0);
    }

    #[test]
    fn a_timeline_that_starts_late_loops_and_steps_within_itself() {
        let mut player = player(60.0, false);
        player.start_at(70);
        player.tick(Duration::from_secs_f64(0.75));
        assert_eq!(player.frame(), 70 + 45 % 30);
        player.go_to(0);
        player.step(-1);
        assert_eq!(player.frame(), 99);
    }

    #[test]
    fn a_display_of_the_films_rate_shows_each_frame_once_despite_jitter() {
        let mut player = player(60.0, false);
        for (frame, milliseconds) in (1..90).zip([16, 17, 17].into_iter().cycle()) {
            player.tick_with_display(Duration::from_millis(milliseconds));
            assert_eq!(player.frame(), frame);
        }
    }

    #[test]
    fn slow_motion_backwards_lies_between_frames() {
        let mut player = player(60.0, false);
        player.set_speed(0.002);
        player.is_reversed = true;
        player.tick(Duration::from_secs(1));
        assert_eq!(player.shown(), 100.0 - 60.0 / 16.0);
    }
}
