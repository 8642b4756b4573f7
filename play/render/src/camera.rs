//! From the scene's units to the canvas's pixels.

use flipbook_formats::Walls;
use glam::DVec2;

use crate::Shot;

/// An upright rectangle on the canvas, in pixels from its top-left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top-left corner.
    pub min: DVec2,
    /// The bottom-right corner.
    pub max: DVec2,
}

impl Rect {
    /// The rectangle with this top-left corner and size.
    pub fn new(min: DVec2, size: DVec2) -> Self {
        Self { min, max: min + size }
    }

    /// The rectangle with this middle and size.
    pub fn around(centre: DVec2, size: DVec2) -> Self {
        Self { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    /// The least that holds all of `points`.
    pub(crate) fn holding<'a>(points: impl IntoIterator<Item = &'a DVec2>) -> Self {
        let nowhere = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };
        points.into_iter().fold(nowhere, |rect, &point| Self {
            min: rect.min.min(point),
            max: rect.max.max(point),
        })
    }

    /// Its width and height.
    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    /// The middle of the rectangle.
    pub fn centre(self) -> DVec2 {
        (self.min + self.max) / 2.0
    }

    /// Larger by `margin` on every side.
    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Whether a point is in it.
    pub fn contains(self, point: DVec2) -> bool {
        (self.min.cmple(point) & point.cmplt(self.max)).all()
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        (self.min.cmplt(other.max) & other.min.cmplt(self.max)).all()
    }

    /// The part of the pixel `index` along `axis` that it covers, as its two ends.
    pub(crate) fn within(self, axis: usize, index: usize) -> [f64; 2] {
        [self.min[axis].max(index as f64), self.max[axis].min(index as f64 + 1.0)]
    }
}

/// How the scene lies on the canvas.
#[derive(Clone, Copy, Debug, Default)]
pub struct Camera {
    /// Where the picture is: as large as fits with the room's proportions, on whole pixels.
    pub window: Rect,
    /// Pixels of the canvas in one of the room, before any zoom.
    pub fit: f64,
    /// Pixels in a unit of the scene's length, with y's sign.
    pub(crate) gain: DVec2,
    /// The point of the scene that is in the middle of the window.
    pub middle: DVec2,
    /// Where the room shows.
    pub(crate) room: Rect,
    pub(crate) wraps: bool,
}

impl Camera {
    pub(crate) fn new(shot: &Shot, width: usize, height: usize) -> Self {
        let (stage, view) = (&shot.header.stage, shot.view);
        let (canvas, room) = (
            DVec2::new(width as f64, height as f64),
            DVec2::new(stage.width.into(), stage.height.into()),
        );
        let fit = (canvas / room).min_element();
        let size = (room * fit).round().max(DVec2::ONE);
        let window = Rect::new(((canvas - size) / 2.0).floor(), size);
        let room_middle = DVec2::from(stage.to_scene((room / 2.0).into()));
        let looked_at =
            DVec2::new(view.look_x.unwrap_or(room_middle.x), view.look_y.unwrap_or(room_middle.y));
        let middle = shot.anchor(shot.frame).unwrap_or(looked_at);
        let gain = DVec2::new(1.0, stage.down()) * (fit * view.zoom / stage.scale);
        let camera =
            Self { window, fit, gain, middle, room: window, wraps: stage.walls == Walls::Wrap };
        Self { room: Rect::around(camera.to_canvas(room_middle), size * view.zoom), ..camera }
    }

    /// Zooms about its middle, as a change of the view's `zoom` will.
    pub fn magnify(&mut self, factor: f64) {
        self.gain *= factor;
    }

    /// Where a point of the scene shows.
    #[inline]
    pub fn to_canvas(&self, point: DVec2) -> DVec2 {
        self.window.centre() + (point - self.middle) * self.gain
    }

    /// The point of the scene that shows at a pixel.
    pub fn to_scene(&self, pixel: DVec2) -> DVec2 {
        self.middle + (pixel - self.window.centre()) / self.gain
    }

    /// The part of the window in which nothing shows twice.
    pub(crate) fn plain_part(&self) -> Rect {
        let Self { window, room, .. } = *self;
        if self.wraps {
            Rect { min: window.min.max(room.min), max: window.max.min(room.max) }
        } else {
            window
        }
    }

    /// Each place in the window at which something of this size shows: its own, and those across
    /// the edges of a room that wraps.
    pub(crate) fn places(&self, centre: DVec2, size: DVec2) -> impl Iterator<Item = DVec2> {
        let shows = move |centre, within: Rect| Rect::around(centre, size).overlaps(within);
        let across = (self.room.centre() - centre).signum() * self.room.size();
        let images = [DVec2::X, DVec2::Y, DVec2::ONE].map(|axes| centre + across * axes);
        let images = images.into_iter().filter(move |&image| self.wraps && shows(image, self.room));
        std::iter::once(centre).chain(images).filter(move |&place| shows(place, self.window))
    }
}
