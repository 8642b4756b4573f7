//! The changes of the view during a film, and the short list of them that each frame holds.

use serde::{Deserialize, Serialize};

use super::View;

/// A setting of the view that takes a new value during the film.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ViewChange {
    /// When, in frames of the film.
    pub position: f64,
    /// The seconds of film over which the view glides there.
    pub ease: f64,
    /// The usual name of the setting.
    pub setting: String,
    /// The value as [`View::set`] takes it, in the scene's units.
    pub value: String,
}

impl ViewChange {
    /// A value with a smaller share than this in the view no longer bears on it.
    pub const NEGLIGIBLE: f64 = 1e-9;

    /// Whether the setting with this usual name can glide to a value.
    pub fn can_glide(setting: &str) -> bool {
        Self::is_of_aim(setting)
            || ["zoom", "follow_lag", "trails", "vectors", "grid", "strobe", "motion_blur"]
                .contains(&setting)
    }

    /// Whether the setting with this usual name is one of those that choose the middle of the picture.
    pub fn is_of_aim(setting: &str) -> bool {
        matches!(setting, "look_at" | "follow" | "follow_axis")
    }

    /// How far the view has come at a `position` in frames, from 0 to 1. It starts and ends at rest.
    ///
    /// A setting is this share of the way from what the earlier changes make it at that position, so
    /// a glide that is interrupted keeps both its value and its speed.
    pub fn progress(&self, position: f64, fps: f64) -> f64 {
        let (elapsed, frames) = (position - self.position, self.ease * fps);
        if elapsed >= frames {
            return 1.0;
        }
        let share = (elapsed / frames).max(0.0);
        share * share * (3.0 - 2.0 * share)
    }

    /// The position from which on a list that ends with this change gives the right view.
    pub fn horizon(&self) -> f64 {
        self.position.ceil() - 1.0
    }

    /// Whether it would leave the view as `changes` have made it from the `start`.
    pub fn repeats(&self, start: &View, changes: &[Self], fps: f64) -> bool {
        let end = |change: &Self| change.position + change.ease * fps;
        match changes.iter().rfind(|other| other.setting == self.setting) {
            Some(last) => last.value == self.value && end(last) <= end(self),
            None => {
                let mut view = start.clone();
                self.apply(&mut view) && view == *start
            }
        }
    }

    /// Adds it to earlier `changes`, and drops those of its setting that no longer bear on the view.
    pub fn append_to(self, changes: &mut Vec<Self>, fps: f64) {
        let horizon = self.horizon();
        // The share that the changes after the one in hand leave to it.
        let mut remaining = 1.0;
        changes.reverse();
        changes.retain(|other| {
            if other.setting != self.setting {
                return true;
            }
            let was_never_shown = other.position > horizon && other.ease == self.ease;
            let bears = remaining >= Self::NEGLIGIBLE && !was_never_shown;
            remaining *= 1.0 - other.progress(horizon, fps);
            bears
        });
        changes.reverse();
        changes.push(self);
    }

    /// Gives its setting the new value at once. `false` if it is no change of a view.
    pub fn apply(&self, view: &mut View) -> bool {
        View::SETTINGS.contains(&self.setting.as_str())
            && view.set(&self.setting, &self.value).is_ok()
    }

    /// Whether a reader can take it on trust.
    pub fn is_sound(&self) -> bool {
        [self.position, self.ease].iter().all(|number| number.is_finite() && *number >= 0.0)
            && self.apply(&mut View::default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn zoom(position: f64, ease: f64, value: f64) -> ViewChange {
        ViewChange { position, ease, setting: "zoom".into(), value: value.to_string() }
    }

    fn value(changes: &[ViewChange], position: f64) -> f64 {
        changes.iter().fold(1.0, |value, change| {
            let target: f64 = change.value.parse().unwrap();
            value + (target - value) * change.progress(position, 60.0)
        })
    }

    #[test]
    fn a_change_in_every_frame_keeps_the_list_short_and_the_view_as_it_was() {
        for (ease, most) in [(0.0, 2), (0.5, 31), (20.0, 330)] {
            let (mut all, mut kept) = (Vec::new(), Vec::new());
            for frame in 1..1500 {
                let change = zoom(f64::from(frame) - 0.25, ease, f64::from(frame % 7 + 1));
                all.push(change.clone());
                change.append_to(&mut kept, 60.0);
                assert!(kept.len() <= most, "{}", kept.len());
                for position in [f64::from(frame) - 0.9, frame.into()] {
                    assert!((value(&kept, position) - value(&all, position)).abs() < 1e-7);
                }
            }
        }
    }

    #[test]
    fn of_many_changes_within_a_frame_the_last_is_kept() {
        let mut kept = Vec::new();
        (1..1000).for_each(|n| zoom(f64::from(n) / 1e3, 1.0, n.into()).append_to(&mut kept, 60.0));
        assert_eq!(kept, [zoom(0.999, 1.0, 999.0)]);
    }

    #[test]
    fn a_change_of_anything_but_the_view_is_not_sound() {
        assert!(zoom(3.0, 1.0, 2.0).is_sound());
        let font = ViewChange { setting: "font".into(), ..zoom(0.0, 0.0, 1.0) };
        for change in [font, zoom(0.0, 0.0, -1.0), zoom(f64::NAN, 0.0, 1.0), zoom(0.0, -1.0, 1.0)] {
            assert!(!change.is_sound());
        }
    }
}
