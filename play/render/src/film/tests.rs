//! Shots of a film that is made in memory.

use std::convert::Infallible;

use flipbook_formats::View;

use super::*;

/// A film with no bodies at 60 frames a second, in which half a unit of time passes in each frame.
struct Clock {
    header: Header,
    reads: u64,
}

impl FrameSource for Clock {
    type Error = Infallible;

    fn header(&self) -> &Header {
        &self.header
    }

    fn length(&mut self) -> Result<Length, Infallible> {
        Ok(Length { frames: 1000, is_growing: false, expected: 1000 })
    }

    fn read(&mut self, index: u64, frame: &mut Frame) -> Result<(), Infallible> {
        (frame.index, frame.time, self.reads) = (index, index as f64 / 2.0, self.reads + 1);
        Ok(())
    }
}

fn builder() -> ShotBuilder<Clock> {
    let mut header = Header::default();
    header.stage.fps = 60.0;
    ShotBuilder::new(Clock { header, reads: 0 })
}

fn with_trails(seconds: f64) -> View {
    let mut view = View::default();
    view.trails = seconds;
    view
}

#[test]
fn a_shot_is_the_same_however_it_was_reached() {
    let (header, view) = (Header::default(), with_trails(0.1));
    for route in [&[][..], &[900.0, 3.5], &[502.0, 501.0], &[499.0, 500.0]] {
        let mut shots = builder();
        route.iter().for_each(|&position| _ = shots.build(position, &view));
        let Ok(data) = shots.build(500.25, &view);
        let shot = data.shot(&header);
        let past: Vec<u64> = shot.past.iter().map(|frame| frame.index).collect();
        assert_eq!((shot.frame.time, past), (250.125, (494..=500).rev().collect()));
    }
}

#[test]
fn playing_with_trails_decodes_each_frame_once() {
    let mut shots = builder();
    (0..200).for_each(|position| _ = shots.build(position.into(), &with_trails(1.0)));
    assert_eq!(shots.cache.source.reads, 200);
}
