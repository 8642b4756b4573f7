//! From the scene's units to the canvas's pixels.

use flipbook_formats::Stage;

/// An upright rectangle on the canvas, in pixels from its top-left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub min: [f64; 2],
    pub max: [f64; 2],
}

impl Rect {
    pub fn around([x, y]: [f64; 2], [width, height]: [f64; 2]) -> Self {
        Self { min: [x - width / 2.0, y - height / 2.0], max: [x + width / 2.0, y + height / 2.0] }
    }

    pub fn size(self) -> [f64; 2] {
        [0, 1].map(|axis| self.max[axis] - self.min[axis])
    }

    pub fn centre(self) -> [f64; 2] {
        [0, 1].map(|axis| (self.min[axis] + self.max[axis]) / 2.0)
    }

    /// The part of the pixel `index` along `axis` that it covers, as its two ends.
    pub fn within(self, axis: usize, index: usize) -> [f64; 2] {
        [self.min[axis].max(index as f64), self.max[axis].min(index as f64 + 1.0)]
    }

    /// Itself, and what shows of it on the far sides of a room that wraps.
    pub fn images_in(self, room: Self) -> impl Iterator<Item = Self> {
        let shifts = move |axis: usize| {
            let length = room.size()[axis];
            let across = [
                (self.min[axis] < room.min[axis], length),
                (self.max[axis] > room.max[axis], -length),
            ];
            [(true, 0.0)]
                .into_iter()
                .chain(across)
                .filter_map(|(shows, shift)| shows.then_some(shift))
        };
        let [x, y] = self.centre();
        shifts(0).flat_map(move |dx| {
            shifts(1).map(move |dy| Self::around([x + dx, y + dy], self.size()))
        })
    }
}

pub(crate) struct Camera {
    stage: Stage,
    /// Pixels of the canvas in one of the room.
    zoom: f64,
    /// Where the room lies, on whole pixels.
    pub room: Rect,
}

impl Camera {
    /// Shows all of the room, as large as fits.
    pub fn fitting(stage: &Stage, width: usize, height: usize) -> Self {
        let (canvas, room) =
            ([width as f64, height as f64], [stage.width, stage.height].map(f64::from));
        let zoom = (canvas[0] / room[0]).min(canvas[1] / room[1]);
        let size = room.map(|side| (side * zoom).round().max(1.0));
        let min = [0, 1].map(|axis| ((canvas[axis] - size[axis]) / 2.0).floor());
        Self { stage: *stage, zoom, room: Rect { min, max: [min[0] + size[0], min[1] + size[1]] } }
    }

    /// Where a box of the scene shows.
    pub fn place(&self, centre: [f64; 2], size: [f64; 2]) -> Rect {
        let in_room = self.stage.to_pixels(centre);
        let centre = [0, 1].map(|axis| self.room.min[axis] + in_room[axis] * self.zoom);
        Rect::around(centre, size.map(|side| side / self.stage.scale * self.zoom))
    }
}
