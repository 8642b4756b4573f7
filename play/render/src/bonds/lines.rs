//! The lines of springs and ropes, as points on the canvas from the end at `a`.

use std::f64::consts::{FRAC_PI_2, TAU};

use crate::angles;
use glam::DVec2;

/// A disc that a rope runs over, or with no radius one of its ends.
#[derive(Clone, Copy)]
pub(super) struct Wheel {
    pub centre: DVec2,
    /// Positive if the rope goes round it anticlockwise on the canvas.
    pub radius: f64,
}

impl Wheel {
    pub fn end(centre: DVec2) -> Self {
        Self { centre, radius: 0.0 }
    }

    /// Where a rope that runs in this direction touches it.
    fn touch(self, direction: DVec2) -> DVec2 {
        self.centre + direction.perp() * self.radius
    }

    /// The direction of the tangent along which a rope runs on to `next`.
    fn direction_to(self, next: Self) -> DVec2 {
        let (way, offset) = (next.centre - self.centre, next.radius - self.radius);
        let length = (way.length_squared() - offset * offset).max(0.0).sqrt();
        way.rotate(DVec2::new(length, offset)).normalize_or(DVec2::X)
    }

    /// The angle by which a rope is wrapped round it between two directions. A rope that has just
    /// lifted off has a negative one, and not nearly a whole turn.
    fn wrap(self, [arriving, leaving]: [DVec2; 2]) -> f64 {
        (-self.radius.signum()
            * angles::angle_of(DVec2::new(arriving.dot(leaving), arriving.perp_dot(leaving)))
            + FRAC_PI_2)
            .rem_euclid(TAU)
            - FRAC_PI_2
    }
}

/// A rope of this `length` from the first of `wheels` to the last: tangents, and arcs between them.
/// The tangents share what is slack, by their lengths. `lift` is its distance from the rims.
pub(super) fn rope(wheels: &[Wheel], length: f64, lift: f64, points: &mut Vec<DVec2>) {
    let directions: Vec<DVec2> =
        wheels.windows(2).map(|pair| pair[0].direction_to(pair[1])).collect();
    let tangent = |span: usize| {
        wheels[span].touch(directions[span]).distance(wheels[span + 1].touch(directions[span]))
    };
    let wrap = |wheel: usize| wheels[wheel].wrap([directions[wheel - 1], directions[wheel]]);
    let straight: f64 = (0..directions.len()).map(tangent).sum();
    let wrapped: f64 =
        (1..directions.len()).map(|wheel| wrap(wheel) * wheels[wheel].radius.abs()).sum();
    let slack = length - straight - wrapped;
    let lifted = |wheel: Wheel| match wheel.radius {
        0.0 => wheel,
        radius => Wheel { radius: radius + lift.copysign(radius), ..wheel },
    };
    for (span, &direction) in directions.iter().enumerate() {
        let [from, to] = [span, span + 1].map(|wheel| lifted(wheels[wheel]).touch(direction));
        if span > 0 {
            arc(lifted(wheels[span]), directions[span - 1], wrap(span), points);
        }
        if slack > 0.1 {
            let share = if straight > 0.0 { tangent(span) / straight } else { 1.0 };
            sag(from, to - from, from.distance(to) + share * slack, points);
        } else {
            points.extend([from, to]);
        }
    }
}

/// The points between the ends of an arc, which starts in the direction `arriving`.
fn arc(wheel: Wheel, arriving: DVec2, angle: f64, points: &mut Vec<DVec2>) {
    // So many pieces stray from the circle by a twentieth of a pixel.
    let pieces = (angle.abs() * (wheel.radius.abs() / 0.4).sqrt()).ceil().min(1000.0) as u32;
    let step = -wheel.radius.signum() * angle / f64::from(pieces);
    let direction = |piece: u32| angles::direction(step * f64::from(piece)).rotate(arriving);
    points.extend((1..pieces).map(|piece| wheel.touch(direction(piece))));
}

/// A zigzag between two straight ends. `rest` is in the room's pixels, which are `pixel` long.
pub(super) fn coil(way: DVec2, rest: f64, pixel: f64, points: &mut Vec<DVec2>) {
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
fn sag(from: DVec2, way: DVec2, length: f64, points: &mut Vec<DVec2>) {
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
    points.extend((0..=PIECES).map(|piece| from + point(short, piece)));
}
