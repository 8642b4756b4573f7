//! The colours of the controls.

use flipbook_formats::Color;

/// What lies over the picture.
pub const PANEL: Color = Color([24, 28, 39, 238]);
/// What lies beside the picture.
pub const GROUND: Color = Color::rgb(24, 28, 39);
/// Warnings.
pub const AMBER: Color = Color::rgb(255, 176, 74);
/// Errors.
pub const RED: Color = Color::rgb(255, 112, 112);
/// Values.
pub const TEXT: Color = Color::rgb(222, 229, 243);
/// Labels.
pub const FAINT: Color = Color::rgb(138, 149, 173);
/// What is chosen.
pub const ACCENT: Color = Color::rgb(92, 176, 255);
/// A button.
pub const BUTTON: Color = Color::rgb(44, 51, 70);
/// A field of text.
pub const FIELD: Color = Color::rgb(14, 17, 25);
/// Edges, and what cannot be used just now.
pub const DIM: Color = Color::rgb(88, 97, 120);
