//! Draws bonds: a rod as a bar, a rope as a line that sags when slack, a spring as a coil, and a
//! hinge as a pin over its bodies.

use flipbook_formats::animation::{Bond, BondKind, Weave};
use glam::DVec2;

use crate::shot::{index_of, position};
use crate::trails::Stroke;
use crate::{Camera, Painter, Rect, Shot, bands_of, ink};

/// Each bond that shows, with the places of its bodies in the frame, and its load.
fn shown<'a>(shot: &'a Shot) -> impl Iterator<Item = (&'a Bond, [usize; 2], f64)> {
    let bonds = shot
        .frame
        .bonds
        .iter()
        .zip(&shot.frame.loads.force)
        .filter(|(bond, _)| bond.weave == Weave::None);
    bonds.filter_map(|(bond, &force)| {
        Some((bond, [index_of(shot.frame, bond.a)?, index_of(shot.frame, bond.b)?], force))
    })
}

/// The strokes of each band, which go under the bodies.
pub(crate) fn strokes(shot: &Shot, camera: &Camera, bands: usize) -> Vec<Vec<Stroke>> {
    let (mut sorted, mut points) = (vec![Vec::new(); bands], Vec::new());
    let pixel = camera.gain.x * shot.header.stage.scale;
    for (bond, [a, b], force) in shown(shot).filter(|(bond, ..)| bond.kind != BondKind::Hinge) {
        let (way, rest) = (shot.way(a, b) * camera.gain, bond.rest * camera.gain.x);
        let thinner = [a, b]
            .map(|end| shot.size(camera, &shot.frame.bodies[end]).min_element())
            .into_iter()
            .fold(way.length(), f64::min);
        let widest = if bond.kind == BondKind::Rod { 3.0 } else { 2.0 }
            * pixel.clamp(camera.fit, 3.0 * camera.fit);
        let width = (0.4 * thinner).min(widest).max(camera.fit.min(1.0));
        let color = shot.scale.of_load(force).unwrap_or(ink(shot.header.stage.background, 170));
        points.clear();
        match bond.kind {
            BondKind::Spring if rest.max(way.length()) > 30.0 * pixel => {
                coil(way, rest / pixel, pixel, &mut points)
            }
            BondKind::Rope if rest > way.length() + 0.1 => sag(way, rest, &mut points),
            _ => points.extend([DVec2::ZERO, way]),
        }
        let (start, around) =
            (camera.to_canvas(position(shot.frame, a)), Rect::holding(&points).grown(width));
        for shift in camera
            .places(start + around.centre(), around.size())
            .map(|place| place - around.centre())
        {
            for ends in points.windows(2).map(|ends| [ends[0] + shift, ends[1] + shift]) {
                let stroke = Stroke { ends, width, color };
                bands_of(Rect::holding(&ends).grown(width), bands)
                    .for_each(|band| sorted[band].push(stroke));
            }
        }
    }
    sorted
}

/// A zigzag between two straight ends. `rest` is in the room's pixels, which are `pixel` long.
fn coil(way: DVec2, rest: f64, pixel: f64, points: &mut Vec<DVec2>) {
    const STRAIGHT: f64 = 0.15;
    let (bends, side) = (
        2 * (rest / 16.0).clamp(4.0, 16.0) as usize,
        way.perp().normalize_or_zero() * (6.0 * pixel),
    );
    let along = |share: f64| way * (STRAIGHT + (1.0 - 2.0 * STRAIGHT) * share);
    points.extend([DVec2::ZERO, along(0.0)]);
    points.extend(
        (0..bends)
            .map(|bend| along((bend as f64 + 0.5) / bends as f64) + side * [1.0, -1.0][bend % 2]),
    );
    points.extend([along(1.0), way]);
}

/// A parabola of this `length`, that hangs down the screen and a little to one side.
fn sag(way: DVec2, length: f64, points: &mut Vec<DVec2>) {
    const PIECES: u32 = 20;
    let down = DVec2::Y + DVec2::X * (0.5 * way.normalize_or_zero().y.abs());
    let point = |depth: f64, piece: u32| {
        let share = f64::from(piece) / f64::from(PIECES);
        way * share + down * (4.0 * depth * share * (1.0 - share))
    };
    let (mut short, mut long) = (0.0, length);
    for _ in 0..14 {
        let depth = (short + long) / 2.0;
        let reached: f64 =
            (0..PIECES).map(|piece| point(depth, piece).distance(point(depth, piece + 1))).sum();
        *if reached < length { &mut short } else { &mut long } = depth;
    }
    points.extend((0..=PIECES).map(|piece| point(short, piece)));
}

pub(crate) fn paint_hinges(painter: &mut Painter, shot: &Shot, camera: &Camera) {
    let background = shot.header.stage.background;
    for (bond, ends @ [a, _], force) in
        shown(shot).filter(|(bond, ..)| bond.kind == BondKind::Hinge)
    {
        let thinner = ends
            .map(|end| shot.size(camera, &shot.frame.bodies[end]).min_element())
            .into_iter()
            .fold(f64::INFINITY, f64::min);
        let radius = (0.3 * thinner).min(4.0 * camera.fit * shot.view.zoom).max(1.0);
        let centre = camera.to_canvas(position(shot.frame, a))
            + shot.turn(a).rotate(DVec2::from(bond.pin) * camera.gain);
        for place in camera.places(centre, DVec2::splat(3.0 * radius)) {
            painter.disc(place, 1.35 * radius, background);
            painter.disc(place, radius, shot.scale.of_load(force).unwrap_or(ink(background, 255)));
        }
    }
}
