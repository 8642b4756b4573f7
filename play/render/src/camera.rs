//! From the scene's units to the canvas's pixels.

use flipbook_formats::{FollowAxis, Walls};
use glam::{BVec2, DAffine2, DVec2};

use crate::Shot;
use crate::reference_frame::{followed_point, inverse};
use crate::view_timeline::Aim;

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

    /// Whether a straight line between two points passes through it.
    pub(crate) fn is_crossed_by(self, ends @ [from, to]: [DVec2; 2]) -> bool {
        let across = (to - from).perp();
        self.overlaps(Self::holding(&ends))
            && (self.centre() - from).dot(across).abs() <= self.size().dot(across.abs()) / 2.0
    }

    /// The part of the pixel `index` along `axis` that it covers, as its two ends.
    pub(crate) fn within(self, axis: usize, index: usize) -> [f64; 2] {
        [self.min[axis].max(index as f64), self.max[axis].min(index as f64 + 1.0)]
    }
}

/// How the scene lies on the canvas.
#[derive(Clone, Copy, Debug, Default)]
pub struct Camera {
    /// The picture, in which captions and graphs stand: as large as fits with its proportions, on whole pixels.
    pub picture: Rect,
    /// Where the scene shows. That is the picture or, in a zoomed view, the whole canvas.
    pub window: Rect,
    /// Pixels of the canvas in one of the picture.
    pub fit: f64,
    /// Pixels in a unit of the scene's length, with y's sign.
    pub(crate) gain: DVec2,
    /// The point of the scene that is in the middle of the window.
    pub middle: DVec2,
    /// The same point in the coordinates of the grid and of `look_at`. In a turning frame those turn
    /// with the picture, and are the scene's as the film starts.
    pub looked_at: DVec2,
    /// Where the room's right points on the canvas, if the picture turns.
    pub(crate) turn: Option<DVec2>,
    /// Where the room shows, before it is turned about its middle.
    pub(crate) room: Rect,
    pub(crate) wraps: bool,
}

impl Camera {
    /// The camera of a shot, for a canvas of this size.
    pub fn new(shot: &Shot, width: usize, height: usize) -> Self {
        let (stage, view) = (&shot.header.stage, shot.view);
        let canvas = Rect::new(DVec2::ZERO, DVec2::new(width as f64, height as f64));
        let [own, room] = [view.picture(stage), [stage.width, stage.height]]
            .map(|size| DVec2::from(size.map(f64::from)));
        let fit = (canvas.size() / own).min_element();
        let size = (own * fit).round().max(DVec2::ONE);
        let picture = Rect::new(((canvas.size() - size) / 2.0).floor(), size);
        let window = if view.zoom == 1.0 { picture } else { canvas };
        // Pixels of the picture in one of the room.
        let enlargement = (own / room).min_element() * view.zoom;
        let gain = DVec2::new(1.0, stage.down()) * (fit * enlargement / stage.scale);
        let room_middle = DVec2::from(stage.to_scene((room / 2.0).into()));
        let leeway = (room - own / enlargement).max(DVec2::ZERO) * stage.scale;
        let leeway = shot.keeps_to_room().then(|| Rect::around(room_middle, leeway));
        let orbits = shot.orbit(shot.frame).map(|now| (now, shot.shown_orbit(now)));
        let upright = orbits.map_or(DAffine2::IDENTITY, |(now, shown)| now.transform_to(shown));
        let place = |aim: &Aim| aim.weight * shot.place_of(aim, room_middle, upright, leeway);
        let looked_at = shot.aims().iter().map(place).sum();
        let camera = Self {
            picture,
            window,
            fit,
            gain,
            middle: upright.inverse().transform_point2(looked_at),
            looked_at,
            turn: orbits.map(|(now, shown)| now.turn_to(shown) * gain.signum()),
            room: window,
            wraps: stage.walls == Walls::Wrap,
        };
        // A room that fills the picture is rounded with it.
        let exact = room * (fit * enlargement);
        let size = DVec2::select((exact - size).abs().cmple(DVec2::splat(0.501)), size, exact);
        Self { room: Rect::around(camera.to_canvas(room_middle), size), ..camera }
    }

    /// Zooms about its middle, as a change of the view's `zoom` will.
    pub fn magnify(&mut self, factor: f64) {
        self.gain *= factor;
    }

    /// Moves its middle by so many pixels, as a change of the view's `look_at` will.
    pub fn pan(&mut self, pixels: DVec2) {
        self.middle += self.unturned(pixels) / self.gain;
        self.looked_at += pixels / self.gain;
    }

    /// Where a point of the scene shows.
    #[inline]
    pub fn to_canvas(&self, point: DVec2) -> DVec2 {
        self.window.centre() + self.offset(point - self.middle)
    }

    /// A vector of the scene, in pixels.
    #[inline]
    pub(crate) fn offset(&self, vector: DVec2) -> DVec2 {
        self.turned(vector * self.gain)
    }

    /// A vector on the canvas, turned as the picture is.
    #[inline]
    pub(crate) fn turned(&self, pixels: DVec2) -> DVec2 {
        self.turn.map_or(pixels, |turn| turn.rotate(pixels))
    }

    /// The inverse of [`turned`](Self::turned).
    #[inline]
    pub(crate) fn unturned(&self, pixels: DVec2) -> DVec2 {
        self.turn.map_or(pixels, |turn| inverse(turn).rotate(pixels))
    }

    /// The camera that sees the grid, which stays upright in a turning frame.
    pub(crate) fn upright(&self) -> Self {
        Self { middle: self.looked_at, turn: None, ..*self }
    }

    /// The camera that shows each point where this one shows its image under a rigid `transform`.
    pub(crate) fn through(&self, transform: DAffine2) -> Self {
        let turn = self.offset(transform.matrix2.x_axis) / self.gain.x;
        let middle = transform.inverse().transform_point2(self.middle);
        let camera = Self { middle, turn: self.turn.and(Some(turn)), ..*self };
        let room_middle = camera.to_canvas(self.to_scene(self.room.centre()));
        Self { room: Rect::around(room_middle, self.room.size()), ..camera }
    }

    /// The point of the scene that shows at a pixel.
    pub fn to_scene(&self, pixel: DVec2) -> DVec2 {
        self.middle + self.unturned(pixel - self.window.centre()) / self.gain
    }

    /// The part of the window in which nothing shows twice.
    pub(crate) fn plain_part(&self) -> Rect {
        let Self { window, room, .. } = *self;
        match (self.wraps, self.turn) {
            (false, _) => window,
            (true, None) => Rect { min: window.min.max(room.min), max: window.max.min(room.max) },
            (true, Some(_)) => Rect::default(),
        }
    }

    /// Each place in the window at which something of this size shows: its own, and those across
    /// the edges of a room that wraps.
    pub(crate) fn places(&self, centre: DVec2, size: DVec2) -> impl Iterator<Item = DVec2> {
        let shows = move |&place: &DVec2| Rect::around(place, size).overlaps(self.window);
        let own = self.unturned(centre - self.room.centre());
        let across = -own.signum() * self.room.size();
        let reach = if self.turn.is_some() { DVec2::splat(size.length()) } else { size };
        let is_in_room = move |&step: &DVec2| {
            self.wraps && Rect::around(self.room.centre() + own + step, reach).overlaps(self.room)
        };
        let steps = [DVec2::X, DVec2::Y, DVec2::ONE].into_iter().map(move |axes| across * axes);
        let images = steps.filter(is_in_room).map(move |step| centre + self.turned(step));
        std::iter::once(centre).chain(images).filter(shows)
    }
}

impl Shot<'_> {
    /// Whether a camera that follows stops at the room's edge.
    pub(crate) fn keeps_to_room(&self) -> bool {
        self.view.picture_width.is_some()
            && self.header.stage.walls != Walls::Open
            && self.view.turn_with.is_empty()
    }

    /// The point that one aim puts in the middle, in the coordinates of `look_at`. `upright` leads to
    /// those from the scene's, and following stays within `leeway`.
    fn place_of(
        &self,
        aim: &Aim,
        room_middle: DVec2,
        upright: DAffine2,
        leeway: Option<Rect>,
    ) -> DVec2 {
        let view = aim.view;
        let rest =
            DVec2::new(view.look_x.unwrap_or(room_middle.x), view.look_y.unwrap_or(room_middle.y));
        let axes = BVec2::new(view.follow_axis != FollowAxis::Y, view.follow_axis != FollowAxis::X);
        let place = |point: Option<DVec2>| {
            let Some(point) = point.map(|point| upright.transform_point2(point)) else {
                return rest;
            };
            DVec2::select(
                axes,
                leeway.map_or(point, |rect| point.max(rect.min).min(rect.max)),
                rest,
            )
        };
        let lag = self.view.follow_lag * self.header.stage.fps;
        match self.timeline.and_then(|timeline| timeline.track(aim)) {
            Some(track) if lag > 0.0 => track.lagged(self.position, lag, place),
            track => {
                let now = followed_point(self.header, self.frame, &view.follow);
                place(now.or_else(|| track?.point(self.position)))
            }
        }
    }
}
