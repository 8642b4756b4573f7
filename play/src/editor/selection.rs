//! The moment that is being edited, and a body in it as the scene knows it.

use flipbook_formats::animation::{Body, Frame, Shape};
use flipbook_formats::curves;
use flipbook_formats::scene::{BodyRow, Column, Edit, Room, Scene, Span};
use flipbook_render::angles;
use glam::DVec2;

/// A frame of the film of `scene`, in which the look of each body is its row.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub scene: &'a Scene,
    pub frame: &'a Frame,
}

/// What finds a body again in another film.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyKey {
    pub row: u32,
    pub member: u32,
    pub id: Option<u32>,
}

/// A body, or all particles of an object.
#[derive(Clone, Copy)]
pub struct Selection {
    /// The body, with the mass and the size of the whole.
    pub body: Body,
    /// What its `x` and `y` would be.
    pub place: DVec2,
    /// Its centre of mass.
    pub centre: DVec2,
    /// The middle of the box around it, which turns with it.
    pub middle: DVec2,
    pub velocity: DVec2,
    /// In degrees anticlockwise on screen, and those in a unit of time.
    pub angle: f64,
    pub spin: f64,
    /// Whether it is one of several fragments that have the same name.
    pub has_namesakes: bool,
}

impl Selection {
    /// The present value of a column, if the film tells it.
    pub fn value(&self, column: &str) -> Option<f64> {
        let ([radius, width, height], [thickness, arc]) =
            (self.body.shape.measures(), self.body.shape.ring_measures());
        match column {
            "x" => Some(self.place.x),
            "y" => Some(self.place.y),
            "vx" => Some(self.velocity.x),
            "vy" => Some(self.velocity.y),
            "angle" => Some(self.angle),
            "spin" => Some(self.spin),
            "radius" => radius,
            "width" => width,
            "height" => height,
            "thickness" => thickness,
            "arc" => arc,
            "mass" => self.body.mass,
            _ => None,
        }
    }
}

impl BodyKey {
    pub fn of(body: &Body) -> Self {
        Self { row: body.look, member: body.member, id: Some(body.id) }
    }

    pub fn index_in(self, frame: &Frame) -> Option<usize> {
        let is_same_object = |body: &Body| (body.look, body.member) == (self.row, self.member);
        let same =
            self.id.and_then(|id| frame.bodies.binary_search_by_key(&id, |body| body.id).ok());
        same.filter(|&index| is_same_object(&frame.bodies[index]))
            .or_else(|| frame.bodies.iter().position(is_same_object))
    }
}

impl<'a> Moment<'a> {
    /// Whether a time is the present one, but for rounding.
    pub fn is_now(self, time: f64) -> bool {
        (time - self.frame.time).abs() <= 1e-12 * self.frame.time
    }

    /// The room with the changes so far.
    pub fn room(self) -> Room {
        let mut room = self.scene.room.clone();
        for change in self
            .scene
            .changes
            .iter()
            .filter(|change| change.time < self.frame.time || self.is_now(change.time))
        {
            if let Edit::Room(edit) = &change.edit {
                edit.apply(&mut room);
            }
        }
        room
    }

    /// Whether a row's bodies are yet to have a past, so that an edit to the row leaves the frames before alone.
    pub fn is_ahead(self, row: &BodyRow) -> bool {
        let start = row.span(Column::Start).map_or(0.0, |start| start.low);
        start > self.frame.time || self.is_now(start)
    }

    /// Whether a body's row describes it alone, and as it is now.
    pub fn is_entering(self, selection: &Selection) -> bool {
        let row = self.row(selection);
        row.count() == 1
            && row.span(Column::Start).is_none_or(Span::is_single)
            && self.is_ahead(row)
    }

    pub fn row(self, selection: &Selection) -> &'a BodyRow {
        &self.scene.rows[selection.body.look as usize]
    }

    pub fn find(self, key: BodyKey) -> Option<Selection> {
        let (frame, row) = (self.frame, self.scene.rows.get(key.row as usize)?);
        let index = key.index_in(frame)?;
        let pair =
            |[x, y]: [&Vec<f64>; 2], index: usize| Some(DVec2::new(*x.get(index)?, *y.get(index)?));
        let position = |index| pair([&frame.motion.x, &frame.motion.y], index).unwrap_or_default();
        let velocity =
            |index| pair([&frame.motion.vx, &frame.motion.vy], index).unwrap_or_default();
        let mut body = frame.bodies[index];
        let is_same_object = |other: &usize| {
            (frame.bodies[*other].look, frame.bodies[*other].member) == (body.look, body.member)
        };
        let same_object: Vec<usize> = (0..frame.bodies.len()).filter(is_same_object).collect();
        if !row.is_object() {
            let [angle, spin] = [&frame.motion.angle, &frame.motion.spin]
                .map(|column| column.get(index).copied().unwrap_or(0.0));
            let turn = angles::direction(-self.scene.room.stage.down() * angle.to_radians());
            let place = position(index) - turn.rotate(self.offset(row, &body));
            return Some(Selection {
                body,
                place,
                centre: position(index),
                middle: place + turn.rotate(middle_of_outline(row)),
                velocity: velocity(index),
                angle,
                spin,
                has_namesakes: same_object.len() > 1,
            });
        }
        let mean = |of: &dyn Fn(usize) -> DVec2| {
            same_object.iter().map(|&index| of(index)).sum::<DVec2>() / same_object.len() as f64
        };
        let [low, high] = corners(same_object.iter().map(|&index| position(index)));
        let size = high - low + DVec2::from(body.shape.size());
        body.shape = Shape::Rectangle { width: size.x, height: size.y };
        body.mass = body.mass.map(|mass| mass * same_object.len() as f64);
        Some(Selection {
            body,
            place: (low + high) / 2.0,
            centre: mean(&position),
            middle: (low + high) / 2.0,
            velocity: mean(&velocity),
            angle: 0.0,
            spin: 0.0,
            has_namesakes: false,
        })
    }

    /// The way from a body's `x`, `y` to its centre of mass, at the angle 0.
    fn offset(self, row: &BodyRow, body: &Body) -> DVec2 {
        let down = self.scene.room.stage.down();
        match body.shape {
            Shape::Disc { .. } => DVec2::ZERO,
            Shape::Ring { arc, .. } => {
                body.ring_eccentricity() * angles::direction(-down * arc.to_radians() / 2.0)
            }
            Shape::Rectangle { width, height } => {
                let centre = DVec2::from(self.scene.looks[row.look() as usize].centre);
                middle_of_outline(row) + centre * DVec2::new(width, height * down)
            }
        }
    }
}

/// The way from a row's `x`, `y` to the middle of the box around its polygon or path.
fn middle_of_outline(row: &BodyRow) -> DVec2 {
    if let Some(path) = row.path() {
        let middle = curves::bounds(path, None).center();
        return DVec2::new(middle.x, middle.y);
    }
    let [low, high] = corners(row.points().iter().map(|&point| point.into()));
    if row.points().is_empty() { DVec2::ZERO } else { (low + high) / 2.0 }
}

fn corners(points: impl Iterator<Item = DVec2>) -> [DVec2; 2] {
    points.fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[low, high], point| {
        [low.min(point), high.max(point)]
    })
}
