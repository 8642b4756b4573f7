//! The panel beside the picture: the tools, and a field for every setting and column of the scene's tables.

mod form;
mod layout;
mod paint;
mod readout;
mod slider;
mod text_field;

pub use form::{Entry, Form, Item};
pub use layout::{Control, Panel, SIZE};
pub use paint::{State, paint};
pub use readout::Readout;
pub use slider::Slider;
pub use text_field::TextField;
