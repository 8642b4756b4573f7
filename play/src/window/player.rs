//! Which moment is on screen. It goes by the clock, so that a slow machine skips frames rather
//! than falls behind.

use std::time::Duration;

use flipbook_render::Length;

pub struct Player {
    pub fps: f64,
    /// The position in frames, with the fraction that has passed of the present one.
    position: f64,
    /// The speed is two to this power.
    speed_exponent: i32,
    pub is_reversed: bool,
    pub is_playing: bool,
    pub length: Length,
}

impl Player {
    pub fn new(fps: f64) -> Self {
        Self {
            fps,
            position: 0.0,
            speed_exponent: 0,
            is_reversed: false,
            is_playing: true,
            length: Length::default(),
        }
    }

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
        if self.is_playing && self.speed_exponent < 0 { position } else { position.floor() }
    }

    pub fn speed(&self) -> f64 {
        2f64.powi(self.speed_exponent)
    }

    /// Doubles the speed so many times, between 1/16 and 16. `None` is back to 1.
    pub fn shift(&mut self, by: Option<i32>) {
        self.speed_exponent = by.map_or(0, |by| (self.speed_exponent + by).clamp(-4, 4));
    }

    /// At an end it loops, or waits for the rest of a film that is growing.
    pub fn tick(&mut self, elapsed: Duration) {
        if self.is_playing {
            let way = elapsed.as_secs_f64() * self.fps * self.speed();
            let (position, frames) = (
                self.position + if self.is_reversed { -way } else { way },
                self.length.frames.max(1) as f64,
            );
            self.position = if self.length.is_growing {
                position.clamp(0.0, self.position.max(frames - 0.5))
            } else {
                position.rem_euclid(frames)
            };
        }
    }

    pub fn go_to(&mut self, frame: u64) {
        self.position = frame.min(self.last()) as f64;
    }

    /// Pauses, and moves by so many frames, around the ends.
    pub fn step(&mut self, by: i64) {
        self.go_to(
            (self.wanted().min(self.last()) as i64 + by).rem_euclid(self.last() as i64 + 1) as u64
        );
        self.is_playing = false;
    }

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
    fn slow_motion_backwards_lies_between_frames() {
        let mut player = player(60.0, false);
        player.shift(Some(-9));
        player.is_reversed = true;
        player.tick(Duration::from_secs(1));
        assert_eq!(player.shown(), 100.0 - 60.0 / 16.0);
    }
}
