//! Which frame is on screen. It needs no window, and goes by the clock so that a slow machine
//! skips frames rather than falls behind.

use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Pauses, or plays on.
    Toggle,
    /// Pauses and moves by that many frames.
    Step(i64),
    Restart,
    /// Pauses on the last frame.
    Finish,
    Quit,
}

/// How much there is of the film.
#[derive(Clone, Copy, Debug)]
pub struct Length {
    pub frames: u64,
    /// Whether more frames are on their way.
    pub is_growing: bool,
}

pub struct Player {
    fps: f64,
    /// In frames, with the fraction that has passed of the present one.
    position: f64,
    is_playing: bool,
    is_done: bool,
}

impl Player {
    pub fn new(fps: f64) -> Self {
        Self { fps, position: 0.0, is_playing: true, is_done: false }
    }

    pub fn frame(&self) -> u64 {
        self.position as u64
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// At the end it loops, or waits for the rest of a film that is growing.
    pub fn tick(&mut self, elapsed: Duration, length: Length) {
        if self.is_playing {
            let (position, frames) =
                (self.position + elapsed.as_secs_f64() * self.fps, length.frames.max(1) as f64);
            self.position =
                if length.is_growing { position.min(frames - 0.5) } else { position % frames };
        }
    }

    pub fn act(&mut self, action: Action, length: Length) {
        let frames = length.frames.max(1) as i64;
        match action {
            Action::Toggle => self.is_playing = !self.is_playing,
            Action::Step(by) => self.pause_at((self.frame() as i64 + by).rem_euclid(frames)),
            Action::Restart => self.position = 0.0,
            Action::Finish => self.pause_at(frames - 1),
            Action::Quit => self.is_done = true,
        }
    }

    fn pause_at(&mut self, frame: i64) {
        (self.position, self.is_playing) = (frame as f64, false);
    }

    /// For the title bar. It holds still while the film plays.
    pub fn status(&self, length: Length) -> String {
        match self.is_playing {
            true => "playing".to_owned(),
            false => {
                format!("paused at frame {} of {}", self.frame(), length.frames.saturating_sub(1))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WHOLE: Length = Length { frames: 100, is_growing: false };

    #[test]
    fn the_clock_decides_the_frame_however_it_is_cut_up() {
        let (mut smooth, mut choppy) = (Player::new(24.0), Player::new(24.0));
        (0..101).for_each(|_| smooth.tick(Duration::from_millis(10), WHOLE));
        choppy.tick(Duration::from_millis(1010), WHOLE);
        assert_eq!((smooth.frame(), choppy.frame()), (24, 24));
    }

    #[test]
    fn a_whole_film_loops_and_a_growing_one_waits() {
        for (is_growing, frame) in [(false, 20), (true, 99)] {
            let mut player = Player::new(60.0);
            player.tick(Duration::from_secs(2), Length { is_growing, ..WHOLE });
            assert_eq!(player.frame(), frame);
        }
    }

    #[test]
    fn a_step_pauses_and_wraps_around() {
        let mut player = Player::new(60.0);
        player.act(Action::Step(-1), WHOLE);
        player.tick(Duration::from_secs(1), WHOLE);
        assert_eq!(player.frame(), 99);
        player.act(Action::Step(1), WHOLE);
        player.act(Action::Toggle, WHOLE);
        player.tick(Duration::from_millis(500), WHOLE);
        assert_eq!(player.frame(), 30);
    }
}
