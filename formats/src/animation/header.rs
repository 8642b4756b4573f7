//! What holds for a whole film, whatever its encoding.

use std::borrow::Cow;

use super::{Body, Frame, Look, SceneInputs, Shape, Shard};
use crate::sound::Soundtrack;
use crate::words::fold;
use crate::{Caption, Font, Graph, Picture, Stage, UnitSystem, View, ViewChange, limits};

/// What holds for the whole film.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Header {
    /// The room.
    pub stage: Stage,
    /// What the film was made from.
    pub source: Source,
    /// The text of the scene file. Only `.flip` keeps it.
    pub scene: String,
    /// What else the scene was read with.
    pub inputs: SceneInputs,
    /// How it is first shown.
    pub view: View,
    /// Text over the picture.
    pub captions: Vec<Caption>,
    /// What [`Body::look`] refers to.
    pub looks: Vec<Look>,
    /// What [`Look::picture`] and [`Stage::backdrop`] refer to.
    pub pictures: Vec<Picture>,
    /// The units of all its numbers, if the scene tells them.
    pub units: Option<UnitSystem>,
    /// The scene's variables.
    pub variables: Vec<Variable>,
    /// Plots over the picture.
    pub graphs: Vec<Graph>,
    /// The font of its captions and labels, if that is not the built-in one.
    pub font: Option<Font>,
    /// What its [`Cue`](super::Cue)s and impacts sound like.
    pub soundtrack: Soundtrack,
}

/// A row of `[variables]`. Its values are in [`Frame::variables`](super::Frame::variables).
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Variable {
    /// The name by which formulas read it.
    pub name: String,
    /// The least value that it may take.
    pub min: Option<f64>,
    /// The greatest value that it may take.
    pub max: Option<f64>,
    /// The unit of its values as a formula would write it, such as `deg` or `m/s2`, or empty.
    pub unit: String,
}

words! {
    /// What a film was made from, which tells whether the classic encoding can hold it.
    Source {
        /// Any scene.
        NamedScene = "named-scene",
        /// A classic scene whose rectangles stay as they are.
        ClassicScene = "classic-scene",
        /// A classic `input.csv`, which has no velocities, masses or totals.
        ClassicFilm = "classic-film",
    }
}

/// The bodies that a name or an id means, ready to be found in any frame.
#[derive(Clone, Debug)]
pub struct Selection {
    /// For each look, whether it is meant, and then which member if only one. Empty if none is.
    looks: Vec<Option<Option<u32>>>,
    /// What counts if no look is meant.
    id: Option<u32>,
}

impl Selection {
    /// Their places among `bodies`.
    pub fn among(&self, bodies: &[Body]) -> impl Iterator<Item = usize> {
        let id = self.id.filter(|_| self.looks.is_empty());
        let by_id = id.and_then(|id| bodies.binary_search_by_key(&id, |body| body.id).ok());
        let candidates = if self.looks.is_empty() { 0 } else { bodies.len() };
        let by_name = (0..candidates).filter(|&index| {
            let Body { look, member, .. } = bodies[index];
            self.looks[look as usize].is_some_and(|meant| meant.is_none_or(|only| only == member))
        });
        by_id.into_iter().chain(by_name)
    }
}

impl Header {
    /// The name of a body: empty, `ball`, or `ball[2]`.
    pub fn name(&self, body: &Body) -> Cow<'_, str> {
        self.looks.get(body.look as usize).map_or("".into(), |look| look.name_of(body))
    }

    /// For each look, whether the name `who` means it, and then which member if only one.
    fn looks_meant(&self, who: &str) -> Vec<Option<Option<u32>>> {
        let indexed = who.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
        let (name, member) =
            indexed.map_or((who, None), |(name, member)| (name, member.parse().ok()));
        let (whole, name) = (fold(who), fold(name));
        let meant = |look: &Look| match fold(&look.name) {
            own if own.is_empty() => None,
            own if own == whole => Some(None),
            own => (own == name && member.is_some()).then_some(member),
        };
        self.looks.iter().map(meant).collect()
    }

    /// Whether `who` is a name that the film has, or could be an id.
    pub fn knows(&self, who: &str) -> bool {
        who.parse::<u32>().is_ok() || self.looks_meant(who).iter().any(Option::is_some)
    }

    /// The place among `bodies` of the first that `who` means: `ball`, `ball[2]` or an id.
    pub fn find(&self, bodies: &[Body], who: &str) -> Option<usize> {
        self.selection(who).among(bodies).next()
    }

    /// The bodies that `who` means: all of the row `ball`, `ball[2]` or an id.
    pub fn selection(&self, who: &str) -> Selection {
        let looks = self.looks_meant(who);
        let is_name = looks.iter().any(Option::is_some);
        Selection { id: who.parse().ok(), looks: if is_name { looks } else { Vec::new() } }
    }

    /// The picture of a body, if it has one.
    pub fn picture(&self, body: &Body) -> Option<&Picture> {
        let look = self.looks.get(body.look as usize).filter(|look| !look.particles)?;
        self.pictures.get(look.picture? as usize)
    }

    /// The picture behind the room, if it has one.
    pub fn backdrop(&self) -> Option<&Picture> {
        self.pictures.get(self.stage.backdrop? as usize)
    }

    /// What a reader must not take on trust in a header.
    pub(super) fn check(&self) -> Result<(), &'static str> {
        let Stage { width, height, scale, fps, backdrop, .. } = self.stage;
        let mut pictures = self.looks.iter().filter_map(Look::last_picture).chain(backdrop);
        if ![width, height].iter().all(|side| (1..=limits::SIDE).contains(side)) {
            Err("the room's size is out of range")
        } else if !(is_positive(scale) && is_positive(fps)) {
            Err("`scale` and `fps` must be above 0")
        } else if fps > limits::FPS {
            Err("its `fps` is out of range")
        } else if !self.view.is_sound() {
            Err("its view is out of range")
        } else if !self.looks.iter().all(Look::is_sound) {
            Err("an outline is out of range")
        } else if !self.graphs.iter().all(Graph::is_sound) {
            Err("the place of a graph is out of range")
        } else if !self.soundtrack.is_valid() {
            Err("a sound is out of range")
        } else if pictures.any(|index| index as usize >= self.pictures.len()) {
            Err("it refers to a picture that it lacks")
        } else {
            Ok(())
        }
    }

    /// What a reader must not take on trust in a list of bodies.
    pub(super) fn check_bodies(&self, bodies: &[Body]) -> Result<(), &'static str> {
        if bodies.len() as u64 > limits::BODIES {
            return Err("it has too many bodies");
        }
        let mut last = None;
        bodies.iter().try_for_each(|body| {
            if last.replace(body.id) >= Some(body.id) {
                Err("the ids of its bodies are out of order")
            } else if body.look as usize >= self.looks.len() {
                Err("a body refers to a look that it lacks")
            } else if !body.shape.is_sound() {
                Err("a body has no size")
            } else {
                Ok(())
            }
        })
    }

    /// What a reader must not take on trust in a list of shards or of changes of the view that is new.
    pub(super) fn check_show(frame: &Frame) -> Result<(), &'static str> {
        let is_sound = |shard: &Shard| {
            let body = frame.index_of(shard.id).map(|index| frame.bodies[index]);
            shard.is_sound()
                && body.is_some_and(|body| matches!(body.shape, Shape::Rectangle { .. }))
        };
        if !(frame.shards.is_sorted_by(|a, b| a.id < b.id) && frame.shards.iter().all(is_sound)) {
            Err("a shard is out of order or out of range")
        } else if !frame.view_changes.iter().all(ViewChange::is_sound) {
            Err("a change of the view is out of range")
        } else {
            Ok(())
        }
    }

    /// What a reader must not take on trust in a frame's forces, impulses, variables and cues.
    pub(super) fn check_measurements(&self, frame: &Frame) -> Result<(), &'static str> {
        if !frame.forces.iter().flatten().is_sorted_by_key(|force| force.id) {
            Err("its forces are out of order")
        } else if !frame.contact_impulses.is_sorted_by(|a, b| a.id < b.id) {
            Err("its contact impulses are out of order")
        } else if ![0, self.variables.len()].contains(&frame.variables.len()) {
            Err("a frame has the wrong number of variables")
        } else if frame.texts.iter().any(|own| own.variable as usize >= self.variables.len()) {
            Err("a text is of a variable that the film lacks")
        } else if frame.cues.iter().any(|cue| cue.sound as usize >= self.soundtrack.sounds.len()) {
            Err("a cue is of a sound that the film lacks")
        } else {
            Ok(())
        }
    }
}

fn is_positive(value: f64) -> bool {
    value > 0.0 && value.is_finite()
}
