//! Any frames of a film on demand, with memory that does not grow with its length.

use std::collections::BTreeMap;
use std::sync::Arc;

use flipbook_formats::animation::Frame;

use super::FrameSource;

/// Keeps the decoded frames that the next request is likely to need.
pub struct FrameCache<S> {
    /// Where the frames come from.
    pub source: S,
    held: BTreeMap<u64, Arc<Frame>>,
    /// Frames whose memory can be used again once nobody looks at them.
    spare: Vec<Arc<Frame>>,
    /// The last frame of the latest request.
    latest: u64,
}

impl<S: FrameSource> FrameCache<S> {
    /// A cache that holds no frame yet.
    pub fn new(source: S) -> Self {
        Self { source, held: BTreeMap::new(), spare: Vec::new(), latest: 0 }
    }

    /// The frames with these numbers, which are in rising order. It lets go of most others.
    pub fn frames(&mut self, wanted: &[u64]) -> Result<Vec<Arc<Frame>>, S::Error> {
        /// Bodies, summed over the frames that are kept for going backwards.
        const LOOK_BACK: usize = 2_000_000;
        let (Some(&first), Some(&last)) = (wanted.first(), wanted.last()) else {
            return Ok(Vec::new());
        };
        // A chunk only decodes forwards, so going back it pays to keep the frames on the way.
        let bodies = self
            .held
            .values()
            .next()
            .map_or(1, |frame| (frame.bodies.len() + frame.bonds.len() / 2).max(1));
        let is_reversing = (1..=32).contains(&self.latest.saturating_sub(last));
        let reach = if is_reversing { (LOOK_BACK / bodies).min(64) as u64 } else { 0 };
        if std::mem::replace(&mut self.latest, last) != last {
            let is_near = |index: u64| {
                [first, last]
                    .iter()
                    .any(|&end| (end.saturating_sub(reach)..=end + 1).contains(&index))
            };
            let (kept, done) = std::mem::take(&mut self.held)
                .into_iter()
                .partition(|(index, _)| is_near(*index) || wanted.binary_search(index).is_ok());
            self.held = kept;
            self.spare.extend(BTreeMap::into_values(done));
            self.spare.truncate(2);
        }
        for &index in
            wanted.iter().filter(|index| !self.held.contains_key(index)).collect::<Vec<_>>()
        {
            let before = if index == first || index == last { reach } else { 0 };
            (index.saturating_sub(before)..=index).try_for_each(|index| self.prefetch(index))?;
        }
        Ok(wanted.iter().map(|index| self.held[index].clone()).collect())
    }

    /// The frame with this number.
    pub fn frame(&mut self, index: u64) -> Result<Arc<Frame>, S::Error> {
        Ok(self.frames(&[index])?.remove(0))
    }

    /// The frame with this number, with no change to what the cache holds.
    pub fn peek(&mut self, index: u64) -> Result<Arc<Frame>, S::Error> {
        if let Some(frame) = self.held.get(&index) {
            return Ok(frame.clone());
        }
        let mut frame = Frame::default();
        self.source.read(index, &mut frame)?;
        Ok(Arc::new(frame))
    }

    /// Decodes a frame, which may be ahead of its request.
    pub fn prefetch(&mut self, index: u64) -> Result<(), S::Error> {
        if self.held.contains_key(&index) {
            return Ok(());
        }
        let unused = self.spare.iter().position(|frame| Arc::strong_count(frame) == 1);
        let mut frame =
            unused.map(|place| Arc::unwrap_or_clone(self.spare.remove(place))).unwrap_or_default();
        self.source.read(index, &mut frame)?;
        self.held.insert(index, Arc::new(frame));
        Ok(())
    }
}
