//! Gives an object its restitution, by damping all of its motion that is not that of a rigid body.
//!
//! Dashpots between neighbours would barely touch the long waves in which a bounce is stored. So
//! each piece's velocities relax towards its rigid motion, at a rate in step with the frequency at
//! which the object rings (after Müller and others, "Position Based Dynamics", 2007). That keeps
//! momentum and angular momentum.

use flipbook_formats::animation::Weave;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::math::DisjointSets;
use crate::world::{Boundary, Ledger, Link, World};

/// The rate in units of that frequency, fitted to the rebound of a square block from a wall.
fn loss(restitution: f64) -> f64 {
    (0.3 * (1.0 - restitution) / (restitution * restitution)).min(6.0)
}

/// The damping is applied whenever so much of it is due.
const DOSE: f64 = 0.1;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct DeformationDamping {
    /// The time since the last dose.
    since: f64,
    /// The particles that are damped, each with the number of its piece.
    #[serde(skip)]
    members: Vec<(u32, u32)>,
    #[serde(skip)]
    pieces: Vec<Piece>,
    /// The generations of the world and of its links when the pieces were found.
    #[serde(skip)]
    generations: [u64; 2],
    /// The highest rate, as of the last [`review`](Self::review).
    fastest: f64,
}

/// Sums over a piece, about its `root` particle.
#[derive(Clone, Copy, Default)]
struct Piece {
    root: usize,
    rate: f64,
    mass: f64,
    moment: DVec2,
    momentum: DVec2,
    inertia: f64,
    turning: f64,
}

fn rate(world: &World, link: &Link) -> f64 {
    let (ringing, restitution) = (
        world.bonds.laws[link.law as usize].ringing,
        world.restitution(link.ends[0] as usize, None),
    );
    if ringing == 0.0 || restitution == 1.0 || link.weave == Weave::None {
        0.0
    } else {
        ringing * loss(restitution)
    }
}

impl DeformationDamping {
    /// Takes in a change to the objects or their restitution.
    pub fn review(&mut self, world: &World) {
        let laws = world.bonds.links.chunk_by(|a, b| {
            a.law == b.law
                && world.material[a.ends[0] as usize].row == world.material[b.ends[0] as usize].row
        });
        self.fastest = laws.map(|links| rate(world, &links[0])).fold(0.0, f64::max);
    }

    /// Whether no object is damped.
    pub fn is_idle(&self) -> bool {
        self.fastest == 0.0
    }

    pub fn pass(&mut self, world: &mut World, ledger: &mut Ledger, time: f64) {
        self.since = if self.fastest > 0.0 { self.since + time } else { 0.0 };
        if self.since * self.fastest < DOSE {
            return;
        }
        let generations = [world.generation, world.bonds.revision];
        if std::mem::replace(&mut self.generations, generations) != generations {
            self.find_pieces(world);
        }
        let (boundary, time) = (Boundary::new(&world.room.stage), std::mem::take(&mut self.since));
        let mut pieces = self.pieces.clone();
        for &(index, piece) in &self.members {
            let (index, piece) = (index as usize, &mut pieces[piece as usize]);
            let (mass, arm) = (
                world.cache.masses[index],
                boundary.nearest(world.position[index] - world.position[piece.root]),
            );
            piece.mass += mass;
            piece.moment += arm * mass;
            piece.momentum += world.velocity[index] * mass;
            piece.inertia += arm.length_squared() * mass;
            piece.turning += arm.perp_dot(world.velocity[index]) * mass;
        }
        // The velocity at the root, the spin, and the share of all else that goes.
        let motion = |piece: &Piece| {
            let (centre, velocity) = (piece.moment / piece.mass, piece.momentum / piece.mass);
            let spin = (piece.turning - centre.perp_dot(piece.momentum))
                / (piece.inertia - centre.dot(piece.moment));
            let spin = if spin.is_finite() { spin } else { 0.0 };
            (velocity - centre.perp() * spin, spin, -libm::expm1(-piece.rate * time))
        };
        let motions: Vec<_> = pieces.iter().map(motion).collect();
        let mut heat = 0.0;
        for &(index, piece) in &self.members {
            let (index, (velocity, spin, share)) = (index as usize, motions[piece as usize]);
            let arm = boundary
                .nearest(world.position[index] - world.position[pieces[piece as usize].root]);
            let stray = world.velocity[index] - (velocity + arm.perp() * spin);
            world.velocity[index] -= stray * share;
            heat +=
                world.cache.masses[index] * stray.length_squared() * share * (1.0 - share / 2.0);
        }
        ledger.add_heat(heat);
    }

    fn find_pieces(&mut self, world: &World) {
        let count = world.bonds.pulls.len();
        let (mut sets, mut links) = (DisjointSets::new(count), vec![None; count]);
        let moves = |link: &&Link| link.indices().iter().all(|&end| !world.cache.is_fixed[end]);
        for link in world
            .bonds
            .links
            .iter()
            .filter(|link| link.weave != Weave::None && link.is_whole())
            .filter(moves)
        {
            sets.join(link.ends);
            link.indices().into_iter().for_each(|end| links[end] = Some(link));
        }
        self.members.clear();
        self.pieces.clear();
        let mut numbers = vec![0; count];
        for (index, link) in
            links.into_iter().enumerate().filter_map(|(index, link)| Some((index, link?)))
        {
            let root = sets.find(index as u32) as usize;
            if root == index {
                numbers[root] = self.pieces.len() as u32;
                self.pieces.push(Piece { root, rate: rate(world, link), ..Piece::default() });
            }
            if self.pieces[numbers[root] as usize].rate > 0.0 {
                self.members.push((index as u32, numbers[root]));
            }
        }
    }
}
