//! From a film to its shots. Nothing here opens a file or starts a thread: a [`FrameSource`] supplies the frames.

mod flashes;
mod frame_cache;
mod scales;
mod shot_builder;
#[cfg(test)]
mod tests;
mod tracker;

use flipbook_formats::animation::{Frame, Header};
pub use frame_cache::FrameCache;
pub use shot_builder::{ShotBuilder, ShotData};

/// How much there is of the film.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Length {
    /// How many frames can be read now.
    pub frames: u64,
    /// Whether more frames are on their way.
    pub is_growing: bool,
    /// How many frames the film will have in the end, as far as is known.
    pub expected: u64,
}

/// A film whose frames can be read in any order. Reading them in rising order should be the fastest.
pub trait FrameSource {
    /// Why a frame cannot be had.
    type Error;

    /// What holds for the whole film.
    fn header(&self) -> &Header;

    /// How much there is of the film by now.
    fn length(&mut self) -> Result<Length, Self::Error>;

    /// Gives the number of frames, once frame `index` has come or never will. A source that cannot wait
    /// gives the number that it has.
    fn wait_for(&mut self, _index: u64) -> Result<u64, Self::Error> {
        Ok(self.length()?.frames)
    }

    /// Decodes the frame with this number into `frame`, whose memory is used again.
    fn read(&mut self, index: u64, frame: &mut Frame) -> Result<(), Self::Error>;
}
