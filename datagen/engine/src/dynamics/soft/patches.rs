//! The patch of a contact that takes soft steps, and for how long it holds.

use glam::DVec2;

use super::SoftSolver;
use super::block::Pairing;
use crate::collision::{Other, Patch, Posed, RelativeMotion};
use crate::tolerances::{MANIFOLD_DRIFT, SOFT_SEAM};
use crate::world::{Boundary, World};

pub(super) struct Found {
    pub patch: Patch,
    /// From the body of the key to the other, or to the origin of the room.
    pub offset: DVec2,
    /// It is found anew when its first corner has gone `range`, and a turn counts at `turning_radius`.
    pub range: f64,
    pub turning_radius: f64,
}

impl SoftSolver {
    /// `own` is the body of the key.
    #[inline]
    pub(super) fn find_patch(
        &self,
        world: &World,
        pairing: &Pairing,
        own: &Posed,
        h: f64,
    ) -> Found {
        let (key, boundary) = (pairing.key, Boundary::new(&world.room.stage));
        let other = key.other.index().map(|index| self.pose(world, index));
        if own.meets_by_edges(other.as_ref()) {
            return of_edges(pairing, own, other.as_ref(), &boundary);
        }
        let part = own.collider.piece(key.parts[0]).convex();
        let (body, index, other) = match (key.other, other) {
            (Other::Wall(wall), _) => {
                let corner = part.corners()[key.parts[1] as usize];
                let patch = Patch::against_wall(corner, part.radius, &boundary, wall);
                let (offset, range) = (-own.position, f64::INFINITY);
                return Found { patch, offset, range, turning_radius: 0.0 };
            }
            (Other::Body(index), other) => {
                (key.body as usize, index as usize, other.unwrap_or(*own))
            }
        };
        let others = other.collider.piece(key.parts[1]).convex();
        let outlook = RelativeMotion {
            shift: (world.velocity[index] - world.velocity[body]) * h,
            seam: SOFT_SEAM * pairing.tolerance,
        };
        let offset = own.offset_to(&other, [&part, &others], &boundary);
        let patch = Patch::between(&part, &others, offset, outlook);
        let range = (MANIFOLD_DRIFT * pairing.tolerance).max(patch.separation / 2.0);
        let (range, turning_radius) = match [&part, &others].map(|part| part.corners().len() == 1) {
            [true, true] => (f64::INFINITY, 0.0),
            [false, false] => {
                (range, self.sides[body].half.length().min(self.sides[index].half.length()))
            }
            _ => (range, 0.0),
        };
        Found { patch, offset, range, turning_radius }
    }
}

fn of_edges(pairing: &Pairing, own: &Posed, other: Option<&Posed>, boundary: &Boundary) -> Found {
    let pair = own.edge_pair(other, pairing.key, boundary);
    let (mut patch, range) = pair.patch(own.with_edges(other, pairing.key));
    let radius = |body: &Posed| {
        if body.collider.is_circular() { 0.0 } else { body.collider.turning_radius() }
    };
    let radii = [radius(own), other.map_or(f64::INFINITY, radius)];
    let turning_radius = if patch.corners[0].is_some() {
        radii[0].min(radii[1])
    } else if patch.is_reversed || radii[1] > 0.0 {
        // With no corner, the centre of the second side is watched.
        patch.is_reversed = true;
        radii[0]
    } else if pairing.mobilities[1].x == 0.0 {
        // The centre of what is fixed is the origin of the room.
        (own.position + pair.offset).length()
    } else {
        0.0
    };
    Found { patch, offset: pair.offset, range, turning_radius }
}
