//! Reads from a film where the points that the camera follows have been.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use flipbook_formats::View;
use glam::DVec2;

use super::{FrameCache, FrameSource};
use crate::reference_frame::followed_point;
use crate::view_timeline::{Track, ViewTimeline};

/// The latest frame that has a point, and its place there.
type Sighting = Option<(u64, DVec2)>;

/// What is known of one value of `follow`, from the frame at which it was set.
struct History {
    follow: String,
    since: u64,
    sightings: BTreeMap<u64, Sighting>,
}

/// Keeps the points that it has found. Asked for each frame in turn, it reads no other.
#[derive(Default)]
pub(super) struct Tracker {
    histories: Vec<History>,
    /// The last frame of the latest picture, if its camera lagged.
    lagged_at: Option<u64>,
}

impl Tracker {
    /// Looks at the few frames that fast play has passed over before `index`, while the film is still
    /// to be read forwards.
    pub fn catch_up<S: FrameSource>(
        &mut self,
        cache: &mut FrameCache<S>,
        index: u64,
    ) -> Result<(), S::Error> {
        const MOST: u64 = 16;
        let Some(latest) = self.lagged_at.take().filter(|latest| latest + MOST >= index) else {
            return Ok(());
        };
        for frame in latest + 1..index {
            cache.prefetch(frame)?;
            self.histories.iter_mut().try_for_each(|own| own.sighting(cache, frame).map(drop))?;
        }
        Ok(())
    }

    /// Gives a timeline the tracks that its aims need at these `positions`.
    pub fn fill<S: FrameSource>(
        &mut self,
        cache: &mut FrameCache<S>,
        timeline: &mut ViewTimeline,
        positions: RangeInclusive<f64>,
    ) -> Result<(), S::Error> {
        let (fps, ends) = (cache.source.header().stage.fps, [*positions.start(), *positions.end()]);
        let aims = ends.iter().flat_map(|&end| timeline.aims(end));
        let following = aims.filter(|aim| !aim.view.follow.is_empty());
        let followed: BTreeSet<_> =
            following.map(|aim| (aim.since, aim.view.follow.clone())).collect();
        self.histories.retain(|old| followed.contains(&(old.since, old.follow.clone())));
        if followed.is_empty() {
            return Ok(());
        }
        let lag = ends.map(|end| timeline.view_at(end).follow_lag).into_iter().fold(0.0, f64::max);
        let (oldest, last) = ((ends[0] - 2.0 * lag * fps) as u64, ends[1].ceil() as u64);
        self.lagged_at = (lag > 0.0).then_some(last);
        for (since, follow) in followed {
            let is_same = |history: &History| history.since == since && history.follow == follow;
            let place = self.histories.iter().position(is_same).unwrap_or_else(|| {
                let (follow, sightings) = (follow.clone(), BTreeMap::new());
                self.histories.push(History { follow, since, sightings });
                self.histories.len() - 1
            });
            let (history, first) = (&mut self.histories[place], oldest.max(since).min(last));
            let point = |frame| Ok(history.sighting(cache, frame)?.map(|(_, point)| point));
            let points = (first..=last).map(point).collect::<Result<_, _>>()?;
            let kept = first.saturating_sub((2.0 * View::LONGEST_LAG * fps) as u64);
            while history.sightings.first_key_value().is_some_and(|(&frame, _)| frame < kept) {
                history.sightings.pop_first();
            }
            timeline.tracks.push(Track { follow, since, first, points });
        }
        Ok(())
    }
}

impl History {
    fn sighting<S: FrameSource>(
        &mut self,
        cache: &mut FrameCache<S>,
        frame: u64,
    ) -> Result<Sighting, S::Error> {
        let later = self.sightings.range(frame..).next().map(|(_, &sighting)| sighting);
        let sighting = match later.filter(|later| later.is_none_or(|(seen, _)| seen <= frame)) {
            Some(sighting) => sighting,
            None => self.search(cache, frame)?,
        };
        self.sightings.insert(frame, sighting);
        Ok(sighting)
    }

    /// Goes back from `frame` in ever longer runs, since a film is fast to read only forwards.
    fn search<S: FrameSource>(
        &self,
        cache: &mut FrameCache<S>,
        frame: u64,
    ) -> Result<Sighting, S::Error> {
        let known = self.sightings.range(..frame).next_back();
        let unknown = known.map_or(self.since, |(&known, _)| known + 1);
        let (mut end, mut run) = (frame + 1, 1);
        while end > unknown {
            let (start, mut sighting) = (end.saturating_sub(run).max(unknown), None);
            for index in start..end {
                let frame = cache.peek(index)?;
                let point = followed_point(cache.source.header(), &frame, &self.follow);
                sighting = point.map(|point| (index, point)).or(sighting);
            }
            if sighting.is_some() {
                return Ok(sighting);
            }
            (end, run) = (start, (2 * run).max(64));
        }
        Ok(known.and_then(|(_, &sighting)| sighting))
    }
}
