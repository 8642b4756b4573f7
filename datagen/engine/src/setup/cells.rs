//! One body from the cells of its row: everything but its place.

use std::f64::consts::PI;

use flipbook_formats::animation::{Body, Shape};
use flipbook_formats::scene::Column::{self, *};
use flipbook_formats::scene::{BodyRow, Span};
use flipbook_formats::{Color, Picture};
use glam::DVec2;

use super::group::drawn_bounds;
use super::{Group, SoftMaterial};
use crate::math::{Purpose, Rng, heading};
use crate::world::{BodyDef, Material, Rotation};

/// The radius in pixels of a body with neither size nor mass.
const USUAL_RADIUS: f64 = 5.0;

/// Distinct from each other, and clear on both black and white.
const PALETTE: [Color; 10] = [
    Color::rgb(0x4c, 0xb3, 0xf5),
    Color::rgb(0xff, 0x7a, 0x59),
    Color::rgb(0x5f, 0xd0, 0x8a),
    Color::rgb(0xf7, 0xc5, 0x48),
    Color::rgb(0xb1, 0x8c, 0xf2),
    Color::rgb(0xf2, 0x6f, 0xa7),
    Color::rgb(0x3f, 0xd1, 0xc7),
    Color::rgb(0xff, 0xa4, 0x4f),
    Color::rgb(0x7b, 0x93, 0xf7),
    Color::rgb(0xb5, 0xd9, 0x5a),
];
const SCENERY: Color = Color::rgb(0x8a, 0x93, 0xa3);
const FLUID: Color = Color::rgb(0x40, 0x9c, 0xff);

/// The body numbered `member` of the row numbered `number`. `ordinal` picks its usual colour.
pub(super) fn def(group: &Group, number: u32, member: u32, ordinal: u32) -> BodyDef {
    let (scene, row, mut cells) = (group.scene, group.row, Cells::of(group, member));
    let picture =
        scene.looks[row.look() as usize].picture.map(|index| &scene.pictures[index as usize]);
    let fixed = row.flag(Fixed) == Some(true);
    let (shape, mass) = cells.shape_and_mass(picture, scene.room.stage.scale);
    let [angle, spin] = [Angle, Spin]
        .map(|column| cells.number(column).unwrap_or(0.0) * -scene.room.stage.down() + 0.0);
    let color = cells.color().unwrap_or(if row.has(Fluid) {
        FLUID
    } else if fixed {
        SCENERY
    } else {
        PALETTE[ordinal as usize % PALETTE.len()]
    });
    let mut body = Body { id: 0, look: row.look(), member, shape, color, mass: Some(mass), fixed };
    if [Points, Path, Thickness, Text].into_iter().any(|column| row.has(column)) && !row.has(Mass) {
        body.mass =
            Some(cells.number(Density).unwrap_or(1.0) * group.outlines.collider(&body, 0.0).area());
    }
    BodyDef {
        body,
        rotation: Rotation { angle, spin },
        material: Material {
            row: number,
            collide: row.collide(),
            restitution: cells.number(Restitution).into(),
            friction: cells.number(Friction).into(),
            turns: row.flag(Turns),
            is_particle: false,
            is_gone: false,
            pulls: row.flag(Pulls) != Some(false),
            end: cells.number(End).unwrap_or(f64::INFINITY),
            whole_until: 0.0,
        },
        position: DVec2::ZERO,
        velocity: cells.velocity(scene.room.stage.down()),
    }
}

/// A ring that is no thicker than its radius, and no more than whole.
pub(super) fn ring(radius: f64, thickness: f64, arc: f64) -> Shape {
    Shape::Ring { radius, thickness: thickness.min(radius), arc: arc.min(360.0) }
}

/// When a body is due to enter.
pub(super) fn start(group: &Group, member: u32) -> f64 {
    Cells::of(group, member).number(Start).unwrap_or(0.0)
}

/// What a body is made of, if it is an object.
pub(super) fn soft_material(group: &Group, member: u32) -> Option<SoftMaterial> {
    let mut cells = group.row.is_object().then(|| Cells::of(group, member))?;
    SoftMaterial::of(|column| cells.number(column))
}

struct Cells<'a> {
    row: &'a BodyRow,
    member: u32,
    rng: Rng,
}

impl<'a> Cells<'a> {
    fn of(group: &Group<'a>, member: u32) -> Self {
        Self { row: group.row, member, rng: group.rng(Purpose::Cells, member) }
    }

    fn number(&mut self, column: Column) -> Option<f64> {
        self.row.span_of(column, self.member).map(|span| self.draw(column, span))
    }

    /// Each column has its own random number, so that changing one cell leaves the others alone.
    fn draw(&mut self, column: Column, span: Span) -> f64 {
        if span.is_single() { span.low } else { span.at(self.rng.share_for(column as u32)) }
    }

    fn shape_and_mass(&mut self, picture: Option<&Picture>, pixel: f64) -> (Shape, f64) {
        let [radius, width, height, mass, density] =
            [Radius, Width, Height, Mass, Density].map(|column| self.number(column));
        let natural =
            picture.map(|picture| DVec2::new(picture.width().into(), picture.height().into()));
        let natural = natural.or_else(|| self.row.size_of_letters().map(DVec2::from));
        let rectangle = |size: DVec2| Shape::Rectangle { width: size.x, height: size.y };
        let drawn = drawn_bounds(self.row);
        let shape = match (radius, width, height, natural) {
            _ if drawn.is_some() => rectangle(drawn.unwrap_or_default().size()),
            (Some(radius), ..) => match self.number(Thickness) {
                Some(thickness) => ring(radius, thickness, self.number(Arc).unwrap_or(360.0)),
                None => Shape::Disc { radius },
            },
            (_, Some(width), Some(height), _) => Shape::Rectangle { width, height },
            (_, Some(width), _, Some(natural)) => rectangle(natural * width / natural.x),
            (_, _, Some(height), Some(natural)) => rectangle(natural * height / natural.y),
            (.., Some(natural)) => rectangle(natural * pixel),
            _ => Shape::Disc {
                radius: match (mass, density) {
                    (Some(mass), Some(density)) => (mass / (PI * density)).sqrt(),
                    (Some(mass), None) => mass.sqrt(),
                    (None, _) => USUAL_RADIUS * pixel,
                },
            },
        };
        let area = || match shape {
            Shape::Disc { radius } | Shape::Ring { radius, .. } => PI * radius * radius,
            Shape::Rectangle { width, height } => {
                width * height * picture.map_or(1.0, Picture::coverage)
            }
        };
        (shape, mass.unwrap_or_else(|| density.unwrap_or(1.0) * area()))
    }

    fn color(&mut self) -> Option<Color> {
        if let [Some(red), Some(green), Some(blue)] =
            [Red, Green, Blue].map(|column| self.number(column))
        {
            return Some(Color::rgb(red.round() as u8, green.round() as u8, blue.round() as u8));
        }
        let (row, any) = (self.row, Span { low: 0.0, high: 1.0 });
        row.color(self.member, row.count(), || self.draw(Column::Color, any))
    }

    /// `down` is the sign of y on screen.
    fn velocity(&mut self, down: f64) -> DVec2 {
        let Some(speed) = self.number(Speed) else {
            return [Vx, Vy].map(|column| self.number(column).unwrap_or(0.0)).into();
        };
        let any_way = Span { low: 0.0, high: if self.row.count() > 1 { 360.0 } else { 0.0 } };
        let direction =
            self.draw(Direction, self.row.span_of(Direction, self.member).unwrap_or(any_way));
        heading(direction) * DVec2::new(speed, -down * speed) + 0.0
    }
}
