//! What an exported page calls: the player, the tables, the sound and the lab. It only joins the other crates.

mod downloads;
mod film;
mod keys;
#[cfg(feature = "lab")]
mod lab;
mod player;
#[cfg(feature = "lab")]
mod sliders;
mod status;

use std::fmt::Display;

use wasm_bindgen::JsError;

/// An error as the terminal would have it.
fn thrown(error: impl Display) -> JsError {
    JsError::new(&error.to_string())
}
