//! The straight arrow of a force and the curved one of a torque.

use flipbook_formats::Color;
use glam::DVec2;

use crate::Painter;
use crate::angles;

/// The length and the half width of a head, in widths of its shaft.
const HEAD: DVec2 = DVec2::new(4.6, 1.9);

/// An arrow on the canvas.
pub(super) struct Arrow {
    /// The line along its middle, from its tail to its tip.
    pub points: Vec<DVec2>,
    /// The width of its shaft.
    pub width: f64,
    /// How much of it is left out at the tail, where it would hide a small body.
    pub clearance: f64,
    /// Whether a dot marks its tail, as the point where it acts.
    has_dot: bool,
    /// Whether it is too long to be drawn to scale, which a gap in it shows.
    is_cut: bool,
}

impl Arrow {
    pub fn straight(tail: DVec2, way: DVec2, width: f64, longest: f64) -> Self {
        let points = vec![tail, tail + way.clamp_length_max(longest)];
        Self { points, width, clearance: 0.0, has_dot: true, is_cut: way.length() > longest }
    }

    /// An arc over the top of `centre`. `sweep` is in radians, anticlockwise.
    pub fn curved(centre: DVec2, radius: f64, sweep: f64, width: f64) -> Self {
        const PIECES: u32 = 48;
        let point = |piece: u32| {
            let angle = sweep * (0.5 - f64::from(piece) / f64::from(PIECES));
            centre + angles::direction(angle).rotate(DVec2::NEG_Y) * radius
        };
        Self {
            points: (0..=PIECES).map(point).collect(),
            width,
            clearance: 0.0,
            has_dot: false,
            is_cut: false,
        }
    }

    pub fn tail(&self) -> DVec2 {
        self.points[0]
    }

    pub fn tip(&self) -> DVec2 {
        self.points[self.points.len() - 1]
    }

    pub fn length(&self) -> f64 {
        self.pieces().map(|[from, to]| from.distance(to)).sum()
    }

    pub fn pieces(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.points.windows(2).map(|ends| [ends[0], ends[1]])
    }

    /// The part of its line between two distances from the tail.
    fn part(&self, start: f64, end: f64) -> Vec<[DVec2; 2]> {
        let (mut pieces, mut passed) = (Vec::new(), 0.0);
        for [from, to] in self.pieces() {
            let length = from.distance(to);
            if passed < end && passed + length > start {
                pieces.push([start, end].map(|at| from.move_towards(to, (at - passed).max(0.0))));
            }
            passed += length;
        }
        pieces
    }

    /// Paints it, larger all round by `margin`. A short arrow has a smaller head, so its length is true.
    pub fn paint(&self, painter: &mut Painter, margin: f64, color: Color) {
        let length = self.length();
        let head = HEAD * self.width * (0.6 * length / (HEAD.x * self.width)).min(1.0);
        let (width, neck) = (self.width.min(head.y), length - head.x);
        let Some(&[_, base]) = self.part(0.0, neck).last() else { return };
        let shaft = if self.is_cut {
            let gaps = [
                self.clearance,
                neck - 9.0 * width,
                neck - 7.0 * width,
                neck - 6.0 * width,
                neck - 4.0 * width,
                neck,
            ];
            gaps.chunks(2).flat_map(|ends| self.part(ends[0], ends[1])).collect()
        } else {
            self.part(self.clearance.min(neck), neck)
        };
        painter.track(&shaft, width + 2.0 * margin, color);
        if self.has_dot && self.clearance == 0.0 {
            painter.disc(self.tail(), 1.15 * width + margin, color);
        }
        let side = (self.tip() - base).perp().normalize_or_zero() * head.y;
        let [tip, left, right] = [self.tip(), base + side, base - side];
        painter.polygon(&[tip, left, right], color);
        if margin > 0.0 {
            painter.track(&[[tip, left], [left, right], [right, tip]], 2.0 * margin, color);
        }
    }
}
