//! What the bodies of one row have in common on screen.

use std::borrow::Cow;
use std::sync::Arc;

use super::Body;
use crate::{Color, limits};

/// The name, picture and outline that one or more bodies share.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// May be empty.
    pub name: String,
    /// Whether a body's [`member`](Body::member) number follows the name.
    pub numbered: bool,
    /// The picture that is stretched over the body, in place of its colour.
    pub picture: Option<u32>,
    /// For an animation, which is `picture` and those after it: the second of film at which each of
    /// them ends for the first time. Empty for a still picture.
    pub picture_ends: Arc<[f64]>,
    /// The strength of a halo around its bodies.
    pub glow: f64,
    /// The colour of a line just inside their edge.
    pub outline: Option<Color>,
    /// The radius in pixels at which a body is drawn, whatever its size.
    pub draw_radius: Option<f64>,
    /// The corners of a polygon that takes the place of a body's rectangle: from its middle, right
    /// and down on screen, as shares of its width and height.
    pub points: Vec<[f64; 2]>,
    /// Where the centre of mass lies in a body's rectangle, in the same terms.
    pub centre: [f64; 2],
    /// A smooth outline in the same terms, or empty. `points` is a polygon that comes close to what it covers.
    pub path: kurbo::BezPath,
    /// The width of the track along `path`, with round ends, as a share of the body's width. With 0 the path is filled.
    pub thickness: f64,
    /// Whether its bodies are regions of a fluid, in which others are seen.
    pub fluid: bool,
    /// Whether its bodies are the particles of objects, each with a colour and no picture.
    pub particles: bool,
    /// The view's `trails` for its bodies alone.
    pub trails: Option<f64>,
    /// The view's `names` for its bodies alone.
    pub names: Option<bool>,
    /// The view's `vectors` for its bodies alone.
    pub vectors: Option<f64>,
    /// Which pixels the classic encoding writes as one gray value. It repeats; empty is none.
    pub(crate) gray: Vec<bool>,
}

impl Look {
    /// The most that [`glow`](Self::glow) can be.
    pub const STRONGEST_GLOW: f64 = 10.0;

    /// The name of a body that has this look.
    pub fn name_of(&self, body: &Body) -> Cow<'_, str> {
        if self.numbered {
            format!("{}[{}]", self.name, body.member).into()
        } else {
            (&self.name).into()
        }
    }

    /// The picture that shows after so many seconds of film. An animation repeats for ever.
    pub fn picture_at(&self, seconds: f64) -> Option<u32> {
        /// Keeps rounding errors from holding a picture past its end.
        const SLACK: f64 = 1e-7;
        let shown = self.picture_ends.last().map_or(0, |length| {
            let time = (seconds.max(0.0) + SLACK) % length;
            self.picture_ends.partition_point(|&end| end <= time)
        });
        Some(self.picture?.saturating_add(shown as u32))
    }

    /// The highest number among its pictures.
    pub fn last_picture(&self) -> Option<u32> {
        Some(self.picture?.saturating_add(self.picture_ends.len().saturating_sub(1) as u32))
    }

    pub(super) fn is_sound(&self) -> bool {
        is_outline(&self.points, &self.centre)
            && self.has_sound_path()
            && (0.0..=Self::STRONGEST_GLOW).contains(&self.glow)
            && self.picture_ends.iter().all(|end| end.is_finite() && *end > 0.0)
            && self.picture_ends.is_sorted()
    }

    fn has_sound_path(&self) -> bool {
        /// Control points may lie outside the body's rectangle, but not by this many times its size.
        const REACH: f64 = 1000.0;
        let bounds = self.path.control_box();
        self.path.is_finite()
            && [bounds.x0, bounds.y0, bounds.x1, bounds.y1].iter().all(|share| share.abs() < REACH)
            && (0.0..2.0).contains(&self.thickness)
    }
}

/// Whether a polygon has no more corners than the limit, and lies in its rectangle like its centre of mass.
pub(super) fn is_outline(points: &[[f64; 2]], centre: &[f64; 2]) -> bool {
    let mut shares = points.iter().chain([centre]).flatten();
    points.len() <= limits::CORNERS && shares.all(|share| share.abs() <= 0.5)
}
