//! Paints one body of any shape, with its picture, its outline and the mark of its angle.

use flipbook_formats::Color;
use flipbook_formats::animation::Shape;
use glam::{DAffine2, DVec2};

use crate::angles;
use crate::curve::Curve;
use crate::paint::{Finish, Outline, Texture, edges_of, premultiplied};
use crate::placement::BOX;
use crate::{Camera, Painter, Rect, Shot, ink};

/// The size from which a disc shows its angle.
pub(super) const MARKED: f64 = 8.0;

/// Paints a body wherever it shows.
#[inline(never)]
pub(crate) fn paint_body(painter: &mut Painter, shot: &Shot, camera: &Camera, index: usize) {
    let color = shot.scale.color(shot.frame, index);
    paint_figure(painter, shot, camera, index, color, shot.edge_line(camera, index));
    if shot.view.spin_marks && shot.turns(index) {
        paint_spin_mark(painter, shot, camera, index, color);
    }
}

/// Paints it in these colours, and with no mark.
pub(super) fn paint_figure(
    painter: &mut Painter,
    shot: &Shot,
    camera: &Camera,
    index: usize,
    color: Color,
    outline: Option<Outline>,
) {
    if let Some(curve) = shot.curve(camera, index) {
        return curve.images(camera).for_each(|curve| painter.curve(&curve, color, outline));
    }
    let body = &shot.frame.bodies[index];
    let (own, angle) = (shot.rect(camera, index), shot.angle(camera, index));
    let (size, is_disc, is_turned) =
        (own.size(), matches!(body.shape, Shape::Disc { .. }), angle % 360.0 != 0.0);
    let (points, finish) =
        (shot.corners(body), Finish { outline, grid: shot.pixel_grid(camera, body) });
    let (picture, tint) = (shot.picture(body), (color != body.color).then_some(color));
    let is_plain = finish == Finish::default();
    let margin = 2.0 + finish.grid.map_or(0.0, |grid| grid.pitch);
    for centre in camera.places(own.centre(), DVec2::splat(size.length() + margin)) {
        let rect = if centre == own.centre() { own } else { Rect::around(centre, size) };
        let corners = || -> Vec<DVec2> {
            let turn = shot.turn(camera, index);
            let shares = if points.is_empty() { &BOX[..] } else { points };
            shares.iter().map(|&share| centre + turn.rotate(DVec2::from(share) * size)).collect()
        };
        let edges = || edges_of(&corners()).collect::<Vec<_>>();
        match (picture, outline) {
            (Some(picture), _) if !is_plain || shot.shard(body).is_some() => {
                let turn = shot.turn(camera, index);
                let to_canvas = DAffine2::from_cols(turn * size.x, turn.perp() * size.y, centre);
                let to_picture = shot.box_to_picture(body) * to_canvas.inverse();
                let texture = Texture::new(picture, to_picture, is_disc, tint);
                match finish.grid {
                    Some(_) => painter.shaded(&edges(), finish, |point| texture.at(point)),
                    None => painter.shaded(&edges(), finish, |point| texture.around(point)),
                }
            }
            (Some(picture), _) if is_turned => painter.turned(rect, angle, is_disc, picture, tint),
            (Some(picture), _) => painter.picture(rect, picture, is_disc, tint),
            (None, None) if is_disc => painter.disc(centre, size.x / 2.0, color),
            (None, Some(outline)) if is_disc => {
                painter.outlined_disc(centre, size.x / 2.0, color, outline)
            }
            (None, Some(_)) => {
                let color = premultiplied(color);
                painter.shaded(&edges(), finish, |_| (color, 1.0));
            }
            (None, None) if is_turned || !points.is_empty() => painter.polygon(&corners(), color),
            (None, None) => painter.rectangle(rect, color),
        }
    }
}

/// The mark by which a disc or a whole ring shows its angle. It is a dot, and on a thin ring a dash.
fn paint_spin_mark(
    painter: &mut Painter,
    shot: &Shot,
    camera: &Camera,
    index: usize,
    color: Color,
) {
    let body = &shot.frame.bodies[index];
    let is_round = matches!(body.shape, Shape::Disc { .. } | Shape::Ring { arc: 360.0.., .. });
    if !is_round || shot.size(camera, body).x < MARKED {
        return;
    }
    let (rect, turn) = (shot.rect(camera, index), shot.turn(camera, index));
    let size = rect.size().x;
    if let Shape::Ring { radius, thickness, .. } = body.shape {
        let width = thickness / radius * size / 2.0;
        let (radius, dot, angle) = ((size - width) / 2.0, 0.18 * size, angles::angle_of(turn));
        let width = (0.65 * width).max(width.min(3.0)).min(dot);
        let half = ((dot - width) / 2.0 / radius).max(1e-3);
        for mark in
            Curve::arc(rect.centre(), radius, angle - half..angle + half, width).images(camera)
        {
            painter.curve(&mark, ink(color, color.0[3] / 3 * 2), None);
        }
    } else if shot.picture(body).is_none() {
        for centre in camera.places(rect.centre(), rect.size()) {
            painter.disc(centre + turn * (0.28 * size), 0.09 * size, ink(color, color.0[3] / 2));
        }
    }
}
