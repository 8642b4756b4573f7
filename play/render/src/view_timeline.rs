//! The view at a moment of a film: the scene's own, as the changes so far have moved it.

use flipbook_formats::{View, ViewChange};
use glam::{DVec2, FloatExt};

/// The view after one change, once its glide is over.
struct Step {
    change: ViewChange,
    view: View,
    /// The frame from which `view.follow` has been followed.
    since: u64,
}

/// A place for the middle of the picture. During a glide the middle is a mean of several.
#[derive(Clone, Copy)]
pub(crate) struct Aim<'a> {
    /// Its share in that mean.
    pub weight: f64,
    /// The view whose `look_at`, `follow` and `follow_axis` it stands for.
    pub view: &'a View,
    /// The frame from which `view.follow` has been followed.
    pub since: u64,
}

/// The views that bear on one picture.
pub(crate) struct ViewTimeline {
    fps: f64,
    start: View,
    steps: Vec<Step>,
    /// The position before which changes are missing from the list.
    horizon: f64,
    /// Where the followed points have lately been.
    pub tracks: Vec<Track>,
}

impl ViewTimeline {
    /// Applies those of a frame's `changes` that have begun by `position`, unless `start` overrides them.
    pub fn new(start: &View, changes: &[ViewChange], position: f64, fps: f64) -> Self {
        let (mut view, mut since, mut steps) = (start.clone(), 0, Vec::<Step>::new());
        for change in changes.iter().filter(|change| change.position <= position) {
            if start.is_held(&change.setting) || !change.apply(&mut view) {
                continue;
            }
            if change.setting == "follow" {
                since = change.position.ceil() as u64;
            }
            steps.push(Step { change: change.clone(), view: view.clone(), since });
        }
        let horizon = changes.last().map_or(0.0, ViewChange::horizon).min(position);
        Self { fps, start: start.clone(), steps, horizon, tracks: Vec::new() }
    }

    /// A cut counts from before the shutter opens, so that no picture shows both of its sides.
    fn progress(&self, change: &ViewChange, position: f64) -> f64 {
        if change.ease == 0.0 { 1.0 } else { change.progress(position.max(self.horizon), self.fps) }
    }

    /// The view at a position. Its aim is the latest, of which [`aims`](Self::aims) tells more.
    pub fn view_at(&self, position: f64) -> View {
        let latest = self.steps.last().map_or(&self.start, |step| &step.view);
        let glide = |setting: &str, of: fn(&View) -> f64, mean: fn(f64, f64, f64) -> f64| {
            let steps = self.steps.iter().filter(|step| step.change.setting == setting);
            steps.fold(of(&self.start), |value, Step { change, view, .. }| {
                match self.progress(change, position) {
                    0.0 => value,
                    1.0 => of(view),
                    share => mean(value, of(view), share),
                }
            })
        };
        let mut view = latest.clone();
        view.zoom = glide("zoom", |view| view.zoom, in_ratio);
        view.strobe = glide("strobe", |view| view.strobe, in_ratio);
        view.grid = view.grid.map(|_| glide("grid", |view| view.grid.unwrap_or(0.0), in_ratio));
        view.trails = glide("trails", |view| view.trails, evenly);
        view.vectors = glide("vectors", |view| view.vectors, evenly);
        view.follow_lag = glide("follow_lag", |view| view.follow_lag, evenly);
        view.motion_blur = glide("motion_blur", |view| view.motion_blur, evenly);
        view
    }

    /// The aims that have a share at a position, or are about to. Changes that start and end together are one glide.
    pub fn aims(&self, position: f64) -> Vec<Aim<'_>> {
        let steps = self.steps.iter().filter(|step| ViewChange::is_of_aim(&step.change.setting));
        let (mut aims, mut remaining, mut later) = (Vec::new(), 1.0, None);
        for Step { change, view, since } in steps.rev() {
            let timing = Some((change.position, change.ease));
            if std::mem::replace(&mut later, timing) != timing
                && remaining >= ViewChange::NEGLIGIBLE
            {
                let weight = remaining * self.progress(change, position);
                aims.push(Aim { weight, view, since: *since });
                remaining -= weight;
            }
        }
        if remaining >= ViewChange::NEGLIGIBLE {
            aims.push(Aim { weight: remaining, view: &self.start, since: 0 });
        }
        aims
    }

    /// The track of what an aim follows.
    pub fn track(&self, aim: &Aim) -> Option<&Track> {
        self.tracks.iter().find(|track| track.since == aim.since && track.follow == aim.view.follow)
    }
}

/// There is no way between a number and `all`, so that change is made at once.
fn evenly(from: f64, to: f64, share: f64) -> f64 {
    if (from + to).is_finite() { from.lerp(to, share) } else { to }
}

/// There is no ratio to 0, which stands for `off` or `on`, so that change is made at once.
fn in_ratio(from: f64, to: f64, share: f64) -> f64 {
    if from.min(to) > 0.0 { from * libm::pow(to / from, share) } else { to }
}

/// Where a followed point is, or was last seen, in some frames on end.
pub(crate) struct Track {
    pub follow: String,
    /// The frame from which it has been followed.
    pub since: u64,
    /// The frame of the first of `points`.
    pub first: u64,
    /// `None` until it has first been seen. There is at least one.
    pub points: Vec<Option<DVec2>>,
}

impl Track {
    /// The point in a frame, or in the nearest that it holds.
    pub fn point(&self, frame: f64) -> Option<DVec2> {
        self.points[((frame - self.first as f64) as usize).min(self.points.len() - 1)]
    }

    /// The mean of `place` over the `2·lag` frames up to `position`, with weights on a parabola.
    /// That is `lag` behind a steady motion, and turns a jump into a glide.
    ///
    /// The points are joined by straight lines. A frame's weight is then the second difference of the
    /// parabola's second integral, which is exact at any position and for any lag.
    pub fn lagged(&self, position: f64, lag: f64, place: impl Fn(Option<DVec2>) -> DVec2) -> DVec2 {
        let span = 2.0 * lag;
        let integral = |age: f64| match age / span {
            ..0.0 => 0.0,
            share @ ..1.0 => span * (share * share * share) * (1.0 - share / 2.0),
            _ => age - lag,
        };
        let latest = place(self.point(position));
        let frames = (position - span).floor() as i64..=position.ceil() as i64;
        let term = |frame: i64| {
            let age = position - frame as f64;
            let weight = integral(age + 1.0) - 2.0 * integral(age) + integral(age - 1.0);
            (place(self.point(frame as f64)) - latest) * weight
        };
        latest + frames.map(term).sum::<DVec2>()
    }
}
