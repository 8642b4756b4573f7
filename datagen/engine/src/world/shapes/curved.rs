//! The edges of a collider, by which it meets a curved body or is one.
//!
//! Wherever one of two bodies is curved, the numbers of their pairs are those of edges and not of parts.

use glam::DVec2;

use super::collider::Form;
use super::{Bend, Collider, Convex, Edge};
use crate::math::Aabb;

/// The numbers that the edges of each convex part have to themselves.
const EDGES_OF_PART: u32 = 2 * Convex::MOST_CORNERS as u32;

impl Collider<'_> {
    /// Whether it is a ring or a path.
    #[inline]
    pub fn is_curved(&self) -> bool {
        matches!(self.form, Form::Ring(_) | Form::Path(_))
    }

    /// Whether its outline is the same at every angle.
    #[inline]
    pub fn is_circular(&self) -> bool {
        self.is_disc() || matches!(self.form, Form::Ring(ring) if ring.is_whole())
    }

    #[inline]
    pub fn edge(&self, number: u32) -> Edge {
        match self.form {
            Form::Ring(ring) if ring.is_whole() => ring.edge(self.shape.half.x, number),
            Form::Ring(ring) => ring.edge(self.shape.half.x, number).placed(self.turn, 1.0),
            Form::Path(path) => path.edges[number as usize].placed(self.turn, self.size().x),
            Form::Whole | Form::Parts(_) => {
                Edge::of_part(&self.piece(number / EDGES_OF_PART).convex(), number % EDGES_OF_PART)
            }
        }
    }

    /// The edges of a curved collider. Any other has none here.
    pub fn curved_edges(&self) -> impl Iterator<Item = (u32, Edge)> {
        let count = match self.form {
            Form::Ring(ring) => ring.edge_count(),
            Form::Path(path) => path.edges.len() as u32,
            Form::Whole | Form::Parts(_) => 0,
        };
        (0..count).map(|number| (number, self.edge(number)))
    }

    /// Calls `visit` with each edge of a curved collider that may meet something else, while that is
    /// shifted by any of `offsets`. That lies within `bounds`, and has this `distance` from a point.
    fn edges_near(
        &self,
        bounds: Aabb,
        distance: impl Fn(DVec2) -> f64,
        offsets: Aabb,
        mut visit: impl FnMut(u32, &Edge),
    ) {
        let bounds = bounds + offsets;
        let Form::Path(path) = self.form else {
            let near = self.curved_edges().filter(|(_, edge)| edge.bounds().overlaps(bounds));
            return near.for_each(|(number, edge)| visit(number, &edge));
        };
        let (width, margin) = (self.size().x, offsets.size().length() / 2.0);
        let is_near = |centre: DVec2, radius: f64| {
            let (centre, radius) = (self.turn.rotate(centre) * width, (radius + 1e-9) * width);
            bounds.overlaps(Aabb::around(centre, DVec2::splat(radius)))
                && distance(centre - offsets.centre()) <= radius + margin
        };
        path.tree.search(is_near, |number| visit(number, &self.edge(number)));
    }

    /// [`pairs_near`](Self::pairs_near) for a curved collider.
    pub(super) fn edge_pairs_near(
        &self,
        other: &Collider,
        offsets: Aabb,
        visit: &mut dyn FnMut([u32; 2]),
    ) {
        if matches!((self.form, other.form), (Form::Path(_), Form::Ring(_))) {
            return other
                .edge_pairs_near(self, -offsets, &mut |[number, own]| visit([own, number]));
        } else if other.is_curved() {
            let reach = other.turning_radius();
            let distance = |point: DVec2| point.length() - reach;
            return self.edges_near(other.bounds(), distance, offsets, |own, edge| {
                let distance = |point: DVec2| edge.distance_to(point);
                other.edges_near(edge.bounds(), distance, -offsets, |number, facing| {
                    if edge.can_meet(facing) {
                        visit([own, number]);
                    }
                });
            });
        }
        other.parts_near(self.bounds() + -offsets, |part| {
            let piece = other.piece(part);
            let convex = piece.convex();
            let is_disc = convex.corners().len() == 1;
            self.edges_near(
                convex.bounds(),
                |point| piece.gap(point).0,
                offsets,
                |own, edge| {
                    let is_convex = edge.bend == Bend::Convex;
                    if is_disc && !edge.can_meet(&Edge::of_part(&convex, 0)) {
                        return;
                    }
                    // Only a convex edge can meet a face, and those have the odd numbers.
                    for number in
                        (0..Edge::count_of(&convex)).filter(|number| is_convex || number % 2 == 0)
                    {
                        visit([own, part * EDGES_OF_PART + number]);
                    }
                },
            );
        });
    }

    /// Whether `point` is inside the body, on the same side of it as an edge. `foot` is the nearest place on that edge.
    pub fn has_behind(&self, edge: u32, foot: DVec2, point: DVec2) -> bool {
        let depth = foot.distance(point);
        match self.form {
            Form::Path(path) if path.is_filled => {
                let (within, mut is_nearest) = (0.99 * depth, true);
                let around = Aabb::around(point, DVec2::splat(within));
                self.edges_near(
                    around,
                    |_| 0.0,
                    Aabb::default(),
                    |_, edge| {
                        is_nearest &= edge.distance_to(point) >= within;
                    },
                );
                is_nearest
            }
            Form::Whole | Form::Parts(_) if !self.is_disc() => {
                let convex = self.piece(edge / EDGES_OF_PART).convex();
                let middle = convex.corners().iter().sum::<DVec2>() / convex.corners().len() as f64;
                convex.gap(point).0 <= 1e-6 * depth && (point - middle).dot(foot - point) > 0.0
            }
            // The depth of the edge says all about a disc, a ring or a track.
            _ => false,
        }
    }
}
