//! What scene and film agree on: the room's size, axes and pace.

use serde::{Deserialize, Serialize};

use crate::Color;

words! {
    /// Where (0, 0) lies, and with it which way y runs.
    Origin {
        /// The top-left corner, with y down.
        TopLeft = "top-left",
        /// The middle of the room, with y up.
        Center = "center" | "middle",
        /// The bottom-left corner, with y up.
        BottomLeft = "bottom-left",
    }
}

words! {
    /// What the edge of the room does to a body.
    Walls {
        /// Turns it back.
        Bounce = "bounce",
        /// Brings it in again on the far side.
        Wrap = "wrap" | "periodic",
        /// Nothing.
        Open = "open" | "none",
        /// Removes it once it is wholly outside.
        Remove = "remove",
    }
}

words! {
    /// The outline of the walls.
    RoomShape {
        /// The edges of the picture.
        Rectangle = "rectangle" | "box",
        /// The largest circle that fits in the picture.
        Circle = "circle" | "round",
    }
}

words! {
    /// The units in which a scene's numbers are.
    UnitSystem {
        /// Metres, kilograms and seconds.
        Si = "si",
        /// Astronomical units, solar masses and years.
        AuYearSun = "au-year-sun",
    }
}

/// The room as a viewer sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stage {
    /// The room's width, in pixels.
    pub width: u32,
    /// The room's height, in pixels.
    pub height: u32,
    /// The length of one pixel in the scene's units.
    pub scale: f64,
    /// The axes.
    pub origin: Origin,
    /// Frames in one second of film.
    pub fps: f64,
    /// The colour behind everything.
    pub background: Color,
    /// The index of a picture that covers the background.
    pub backdrop: Option<u32>,
    /// What the edge does.
    pub walls: Walls,
    /// Where the edge is.
    pub room_shape: RoomShape,
}

impl Stage {
    /// 1 if y grows down the screen, −1 if up.
    pub fn down(&self) -> f64 {
        if self.origin == Origin::TopLeft { 1.0 } else { -1.0 }
    }

    /// A point of the scene in pixels from the top-left corner.
    pub fn to_pixels(self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [left, top] = self.origin_in_pixels();
        [left + x / self.scale, top + self.down() * y / self.scale]
    }

    /// The point of the scene at a place in the picture, in pixels from its top-left corner.
    pub fn to_scene(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [left, top] = self.origin_in_pixels();
        [(x - left) * self.scale, (y - top) * self.scale * self.down() + 0.0]
    }

    fn origin_in_pixels(&self) -> [f64; 2] {
        let (width, height) = (f64::from(self.width), f64::from(self.height));
        match self.origin {
            Origin::TopLeft => [0.0, 0.0],
            Origin::Center => [width / 2.0, height / 2.0],
            Origin::BottomLeft => [0.0, height],
        }
    }
}
