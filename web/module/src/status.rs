//! What the page's controls show of the player.

use flipbook_formats::View;
use flipbook_formats::animation::{self, Header};
use flipbook_render::units;
use flipbook_viewer::{BodyValues, Playback, Switch};
use wasm_bindgen::prelude::*;

use crate::film::MemoryFilm;

/// The state of the clock and the view. Frames count from 0.
#[wasm_bindgen(getter_with_clone)]
#[allow(missing_docs, reason = "each is named for its control")]
pub struct Status {
    /// The position on screen, which in slow motion lies between two frames.
    pub position: f64,
    pub first: f64,
    pub last: f64,
    /// How many frames there are by now.
    pub frames: f64,
    pub fps: f64,
    pub speed: f64,
    /// The simulated time, with its unit.
    pub time: String,
    /// The width of the picture over its height.
    pub aspect: f64,
    pub zoom: f64,
    pub color: usize,
    /// The names of all that is switched on, with spaces between them.
    pub on: String,
}

impl Status {
    pub(crate) fn of(playback: &Playback<MemoryFilm>) -> Self {
        let (viewer, header, shot) = (&playback.viewer, playback.header(), playback.shot());
        let (player, view) = (&viewer.player, shot.map_or(&viewer.view, |shot| shot.view));
        let [width, height] = view.picture(&header.stage).map(f64::from);
        let follows_centre = view.follow == View::CENTER_OF_MASS;
        let states = [
            ("playing", player.is_playing),
            ("reversed", player.is_reversed),
            ("growing", player.length.is_growing),
            ("graphs", viewer.shows_graphs),
            ("audible", !header.soundtrack.is_silent()),
            ("centre", follows_centre),
            ("follow", !view.follow.is_empty() && !follows_centre),
            ("turn", !view.turn_with.is_empty()),
        ];
        let layers = Switch::ALL.map(|switch| (switch.setting(), switch.is_on(view)));
        let on: Vec<&str> =
            states.iter().chain(&layers).filter(|own| own.1).map(|own| own.0).collect();
        Self {
            position: player.shown(),
            first: player.first() as f64,
            last: player.last() as f64,
            frames: player.length.frames as f64,
            fps: player.fps,
            speed: player.speed(),
            time: units::amount(header, shot.map_or(0.0, |shot| shot.frame.time), 4, "time"),
            aspect: width / height,
            zoom: view.zoom,
            color: view.color_by as usize,
            on: on.join(" "),
        }
    }
}

/// The selected body.
#[wasm_bindgen(getter_with_clone)]
pub struct Selected {
    /// Its id.
    pub id: u32,
    /// Its name and id, or that it is absent.
    pub title: String,
    /// The names of its quantities and their values, in turn.
    pub values: Vec<String>,
    /// Its left, top, width and height on the canvas. Empty if it is absent.
    pub outline: Vec<f64>,
}

impl Selected {
    pub(crate) fn of(playback: &Playback<MemoryFilm>) -> Option<Self> {
        let id = playback.viewer.selected?;
        let BodyValues { title, rows, outline } =
            BodyValues::of(&playback.shot()?, &playback.camera(), id);
        Some(Self {
            id,
            title,
            values: rows.into_iter().flat_map(|(name, value)| [name.to_owned(), value]).collect(),
            outline: outline
                .iter()
                .flat_map(|rect| [rect.min, rect.size()])
                .flat_map(|pair| pair.to_array())
                .collect(),
        })
    }
}

/// A body to choose from a list.
#[wasm_bindgen(getter_with_clone)]
pub struct Body {
    /// Its id.
    pub id: u32,
    /// Its name, which may be empty.
    pub name: String,
}

impl Body {
    pub(crate) fn of(header: &Header, body: &animation::Body) -> Self {
        Self { id: body.id, name: header.name(body).into_owned() }
    }
}
