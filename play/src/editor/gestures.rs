//! What the mouse does between a press and a release, as an action.

use std::rc::Rc;

use flipbook_formats::animation::{BondKind, Frame, Header, Shape};
use flipbook_formats::scene::Column;
use flipbook_formats::scene::draft::Table;
use flipbook_render::{Rect, Shot};
use glam::DVec2;

use super::actions::{Action, Cells, End, Subject, Value, pair, rounded};
use super::commands::Tool;
use super::document::Version;
use super::panel::Slider;
use super::projection::{Figure, Projection, SLACK};
use super::selection::Selection;
use super::{shapes, surfaces};

#[derive(Clone, Copy)]
pub enum Drag {
    Add(Tool),
    Move(Selection),
    Aim(Selection),
    Turn(Selection),
    Resize(Selection),
    Point(PointHandle),
    Join(BondKind, End),
    Slide(Slider, Rect),
}

/// A point that two cells of a caption or a bond give.
#[derive(Clone, Copy)]
pub struct PointHandle {
    table: Table,
    row: usize,
    columns: [&'static str; 2],
    pub pixel: DVec2,
}

impl PointHandle {
    /// Those of the row that the panel shows.
    pub fn of(subject: Subject, version: &Version, projection: Projection) -> Vec<Self> {
        let Subject::Row(table @ (Table::Bonds | Table::Text), row) = subject else {
            return Vec::new();
        };
        let (draft, camera) = (&version.draft, projection.camera);
        let Some(&id) = draft.rows(table).get(row).filter(|&&id| draft.get(id, "body").is_empty())
        else {
            return Vec::new();
        };
        let handle = |columns: [&'static str; 2]| {
            let point = DVec2::new(draft.value(id, columns[0])?, draft.value(id, columns[1])?);
            let pixel = if table == Table::Text {
                camera.picture.min + point * camera.fit
            } else {
                camera.to_canvas(point)
            };
            Some(Self { table, row, columns, pixel })
        };
        [["x", "y"], ["ax", "ay"], ["bx", "by"]].into_iter().filter_map(handle).collect()
    }
}

/// The `x` and `y` of a caption at a pixel.
pub fn caption_place(projection: Projection, pixel: DVec2) -> DVec2 {
    ((pixel - projection.camera.picture.min) / projection.camera.fit).round()
}

pub struct Gesture {
    pub kind: Drag,
    /// The scene and its film as it began. Each step of it starts from there.
    pub base: Rc<Version>,
    pub header: Header,
    pub frame: Frame,
    pub projection: Projection,
    pub from: DVec2,
    pub to: DVec2,
    pub is_drag: bool,
    /// Whether it has made a version yet.
    pub has_acted: bool,
    pub was_playing: bool,
}

impl Gesture {
    pub fn go_to(&mut self, pixel: DVec2) {
        self.is_drag |= self.from.distance(pixel) >= SLACK * self.projection.unit;
        self.to = pixel;
    }

    /// The body as the mouse has it.
    pub fn preview(&self) -> Option<Figure> {
        let projection = self.projection;
        let [from, to] = [self.from, self.to].map(|pixel| projection.camera.to_scene(pixel));
        Some(match self.kind {
            Drag::Add(tool) => {
                shapes::figure(tool, projection, self.from, self.is_drag.then_some(self.to))
            }
            _ if !self.is_drag => return None,
            Drag::Move(own) => {
                let shift = projection.snapped(own.place + to - from) - own.place;
                Figure {
                    middle: own.middle + shift,
                    centre: own.centre + shift,
                    ..Figure::of(&own)
                }
            }
            Drag::Aim(own) => {
                Figure { velocity: projection.velocity(own.centre, self.to), ..Figure::of(&own) }
            }
            Drag::Turn(own) => {
                let angle = projection.angle(
                    own.angle + projection.heading(to - own.place)
                        - projection.heading(from - own.place),
                );
                let about = |point: DVec2| {
                    own.place
                        + projection.turned(
                            angle - own.angle,
                            (point - own.place) * DVec2::new(1.0, projection.down),
                        )
                };
                Figure {
                    angle,
                    middle: about(own.middle),
                    centre: about(own.centre),
                    ..Figure::of(&own)
                }
            }
            Drag::Resize(own) => {
                Figure { shape: self.resized(&own, to - from), ..Figure::of(&own) }
            }
            Drag::Point(_) | Drag::Join(..) | Drag::Slide(..) => return None,
        })
    }

    /// A body's shape once its handle has gone this way. It grows about its middle.
    fn resized(&self, own: &Selection, way: DVec2) -> Shape {
        let projection = self.projection;
        let along = DVec2::from(
            [DVec2::X, DVec2::Y].map(|axis| way.dot(projection.turned(own.angle, axis))),
        );
        let grown = |radius: f64| {
            projection.size(radius + along.element_sum() * std::f64::consts::FRAC_1_SQRT_2)
        };
        match own.body.shape {
            Shape::Disc { radius } => Shape::Disc { radius: grown(radius) },
            Shape::Ring { radius, thickness, arc } => {
                Shape::Ring { radius: grown(radius).max(thickness), thickness, arc }
            }
            Shape::Rectangle { width, height } if self.keeps_proportions(own) => {
                let size = DVec2::new(width, height);
                let factor =
                    rounded((1.0 + 2.0 * along.dot(size) / size.length_squared()).max(0.05), 2);
                Shape::Rectangle { width: width * factor, height: height * factor }
            }
            Shape::Rectangle { width, height } => {
                let side = |length: f64, change: f64| match change.abs()
                    < SLACK * projection.unit * projection.pixel()
                {
                    true => length,
                    false => projection.size(length + 2.0 * change),
                };
                Shape::Rectangle { width: side(width, along.x), height: side(height, along.y) }
            }
        }
    }

    fn keeps_proportions(&self, own: &Selection) -> bool {
        [Column::Points, Column::Path, Column::Text]
            .into_iter()
            .any(|column| self.base.scene.rows[own.body.look as usize].has(column))
    }

    fn resizing(&self, own: Selection, shape: Shape) -> Action {
        let (row, factor) = (
            &self.base.scene.rows[own.body.look as usize],
            shape.size()[1] / own.body.shape.size()[1],
        );
        if let Some(height) = row.span(Column::Height).filter(|_| row.has(Column::Text)) {
            return Action::Set(
                own,
                vec![("height", Value::Number(rounded(height.low * factor, 6)))],
            );
        } else if self.keeps_proportions(&own) {
            return Action::Scale(own, factor);
        }
        let sizes = ["radius", "width", "height"].into_iter().zip(shape.measures());
        Action::Set(
            own,
            sizes.filter_map(|(column, size)| Some((column, Value::Number(size?)))).collect(),
        )
    }

    fn places(
        &self,
        figure: Figure,
        place: DVec2,
        own_row: Option<u32>,
        is_fixed: bool,
    ) -> Vec<Cells> {
        let shot = Shot::new(&self.header, &self.header.view, &self.frame);
        let projection =
            Projection { grid: self.projection.grid.filter(|_| !is_fixed), ..self.projection };
        surfaces::places(&self.base, &shot, projection, figure, place, own_row)
    }

    /// What it has come to so far: the first of these that the scene takes. A bond is made only at its end.
    pub fn actions(&self) -> Vec<Action> {
        match (self.kind, self.preview()) {
            (Drag::Slide(slider, track), _) => vec![Action::Room(
                slider.name,
                slider.value((self.to.x - track.min.x) / track.size().x),
            )],
            (Drag::Point(PointHandle { table, row, columns, .. }), _) if self.is_drag => {
                let point = if table == Table::Text {
                    caption_place(self.projection, self.to)
                } else {
                    self.projection.place(self.to)
                };
                vec![Action::Row(table, row, pair(columns, point))]
            }
            (Drag::Add(tool), Some(figure)) => {
                let places = self.places(figure, figure.middle, None, shapes::is_fixed(tool));
                places.into_iter().map(|place| shapes::addition(tool, figure, place)).collect()
            }
            (Drag::Move(own), Some(figure)) => {
                let place = self.projection.snapped(own.place + figure.middle - own.middle);
                let places = self.places(figure, place, Some(own.body.look), own.body.fixed);
                places.into_iter().map(|place| Action::Set(own, place)).collect()
            }
            (Drag::Aim(own), Some(figure)) => {
                vec![Action::Set(own, pair(["vx", "vy"], figure.velocity))]
            }
            (Drag::Turn(own), Some(figure)) => {
                vec![Action::Set(own, vec![("angle", Value::Number(figure.angle))])]
            }
            (Drag::Resize(own), Some(figure)) => vec![self.resizing(own, figure.shape)],
            _ => Vec::new(),
        }
    }
}
