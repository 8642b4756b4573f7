//! Finds the pairs of the shortlists that touch, laid out for the sweeps over them.

use glam::DVec2;

use super::shortlist::Pair;
use crate::contact::Other;
use crate::geometry::{Arena, Hull};
use crate::world::World;

/// The lists of the pairs among particles, of those with others, and of the cores.
pub(super) type Lists<'a> = [&'a mut [Pair]; 3];

/// The 1 of the share in the key of a core.
pub(super) const WHOLE: f64 = 65_536.0;

/// In radii: a push from a third body may close so much more than a pair's own speed.
const MARGIN: f64 = 0.05;

/// Vectors of two numbers are along its normal and across it.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub particle: u32,
    /// The particle again if the other is a wall.
    pub other: u32,
    /// Its place in its list.
    pair: u32,
    kind: Kind,
    pub is_loaded: bool,
    pub normal: DVec2,
    pub gap: f64,
    /// The acceleration that closes the gap.
    pub pressing: f64,
    /// What resists an impulse along the normal.
    mass: f64,
    pub friction: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Particle,
    /// A particle that it is bonded to.
    Core,
    Wall,
    Body,
    /// It has a [`Lever`].
    Turning,
}

/// How the other of a touch turns.
#[derive(Clone, Copy, Default)]
struct Lever {
    arms: DVec2,
    inverse_inertia: f64,
    /// What resists an impulse across the normal.
    mass: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Side {
    pub radius: f64,
    inverse_mass: f64,
}

#[derive(Default)]
pub(super) struct Gauge {
    pub touches: Vec<Touch>,
    /// For each pair of the second list.
    levers: Vec<Lever>,
    /// For each body, as of the world's `edition`.
    pub sides: Vec<Side>,
    edition: u64,
}

impl Touch {
    pub fn is_core(&self) -> bool {
        self.kind == Kind::Core
    }

    pub fn other(&self) -> Option<usize> {
        (self.kind != Kind::Wall).then_some(self.other as usize)
    }

    #[inline(always)]
    pub fn pair<'a>(&self, lists: &'a mut Lists) -> &'a mut Pair {
        let list = match self.kind {
            Kind::Particle => 0,
            Kind::Core => 2,
            _ => 1,
        };
        &mut lists[list][self.pair as usize]
    }

    /// What the particle's one of `vectors` has beyond the other's.
    #[inline(always)]
    pub fn closing(&self, vectors: &[DVec2]) -> DVec2 {
        let other =
            if self.kind == Kind::Wall { DVec2::ZERO } else { vectors[self.other as usize] };
        let relative = vectors[self.particle as usize] - other;
        DVec2::new(relative.dot(self.normal), self.normal.perp_dot(relative))
    }
}

impl Gauge {
    /// Finds the touches of the pairs that bear a load, or else may close within `h`.
    pub fn measure(&mut self, world: &World, lists: &Lists, h: Option<f64>) {
        if std::mem::replace(&mut self.edition, world.edition) != world.edition {
            let side = |index: usize| Side {
                radius: world.hull(index).radius,
                inverse_mass: world.inverse_mass(index),
            };
            self.sides = (0..world.len()).map(side).collect();
        }
        self.touches.clear();
        self.measure_particles(world, lists[0], Kind::Particle, h);
        self.measure_particles(world, lists[2], Kind::Core, h);
        self.measure_others(world, lists[1], h);
    }

    #[inline(always)]
    fn touch(
        &self,
        world: &World,
        (number, pair): (usize, &Pair),
        kind: Kind,
        gap: f64,
        normal: DVec2,
    ) -> Touch {
        let (a, b) = (pair.key[0] as usize, (kind != Kind::Wall).then_some(pair.key[1] as usize));
        let mut touch = Touch {
            particle: a as u32,
            other: b.unwrap_or(a) as u32,
            pair: number as u32,
            kind,
            is_loaded: pair.is_loaded(),
            normal,
            gap,
            pressing: 0.0,
            mass: 1.0
                / (self.sides[a].inverse_mass + b.map_or(0.0, |b| self.sides[b].inverse_mass)),
            friction: if world.is_rigid && kind != Kind::Core { world.friction(a, b) } else { 0.0 },
        };
        touch.pressing = touch.closing(&world.acceleration).x;
        touch
    }

    /// It takes them from four quarters of the list in turn, so that in a sweep none has to wait for
    /// the one before.
    fn measure_particles(&mut self, world: &World, pairs: &[Pair], kind: Kind, h: Option<f64>) {
        /// Pairs that are sifted first, with no branch that is hard to foresee.
        const BATCH: usize = 256;
        let (arena, quarter, mut close) =
            (Arena::new(&world.room.stage), pairs.len().div_ceil(4), [0; BATCH]);
        let mut touches = std::mem::take(&mut self.touches);
        let span = |pair: &Pair| {
            let [a, b] = [pair.key[0] as usize, pair.key[1] as usize];
            (
                arena.nearest(world.position[b] - world.position[a]),
                if kind == Kind::Core {
                    self.sides[a].radius * f64::from(pair.key[2]) * (2.0 / WHOLE)
                } else {
                    self.sides[a].radius + self.sides[b].radius
                },
            )
        };
        for start in (0..4 * quarter).step_by(BATCH) {
            let mut count = 0;
            for number in
                (start..(4 * quarter).min(start + BATCH)).map(|turn| turn % 4 * quarter + turn / 4)
            {
                let Some(pair) = pairs.get(number) else { continue };
                let is_near = h.is_some_and(|h| {
                    let ((offset, reach), [a, b, _]) = (span(pair), pair.key);
                    let way = (world.velocity[b as usize] - world.velocity[a as usize])
                        .abs()
                        .element_sum()
                        * h;
                    let near = reach * (1.0 + MARGIN / 2.0) + way;
                    offset.length_squared() < near * near
                });
                close[count % BATCH] = number;
                count += usize::from(is_near | pair.is_loaded());
            }
            for &number in &close[..count] {
                let (offset, reach) = span(&pairs[number]);
                let distance = offset.length();
                let normal = if distance > 0.0 { offset * (1.0 / distance) } else { DVec2::X };
                let touch =
                    self.touch(world, (number, &pairs[number]), kind, distance - reach, normal);
                if touch.mass.is_finite() {
                    touches.push(touch);
                }
            }
        }
        self.touches = touches;
    }

    fn measure_others(&mut self, world: &World, pairs: &[Pair], h: Option<f64>) {
        let arena = Arena::new(&world.room.stage);
        self.levers.resize(pairs.len(), Lever::default());
        for entry @ (number, pair) in
            pairs.iter().enumerate().filter(|(_, pair)| h.is_some() || pair.is_loaded())
        {
            let (position, radius) =
                (world.position[pair.key[0] as usize], self.sides[pair.key[0] as usize].radius);
            let touch = match Other::from_code(pair.key[1]) {
                Other::Wall(wall) => {
                    let (gap, normal) =
                        arena.gap(wall, Hull { half: DVec2::ZERO, radius }, position);
                    self.touch(world, entry, Kind::Wall, gap, normal)
                }
                Other::Body(other) => {
                    let (other, figure) = (other as usize, world.figure(other as usize));
                    // A change may have made a disc of it since the pair was found.
                    let piece = figure.piece(pair.key[2].min(figure.parts().end - 1));
                    let offset =
                        arena.nearest_to(piece.boxed().0, position - world.position[other]);
                    let (gap, outward) = piece.gap(offset);
                    let (arm, inverse_inertia) = (offset - outward * gap, world.mobility(other).z);
                    let kind = if inverse_inertia > 0.0 { Kind::Turning } else { Kind::Body };
                    let touch = self.touch(world, entry, kind, gap - radius, -outward);
                    let arms = DVec2::new(outward.perp_dot(arm), -outward.dot(arm));
                    let masses = (1.0 / touch.mass + arms * arms * inverse_inertia).recip();
                    self.levers[number] = Lever { arms, inverse_inertia, mass: masses.y };
                    Touch { mass: masses.x, ..touch }
                }
            };
            let way = 2.0 * self.approach(&touch, world).x.max(0.0) * h.unwrap_or(0.0);
            if touch.mass.is_finite() && (touch.is_loaded || touch.gap < MARGIN * radius + way) {
                self.touches.push(touch);
            }
        }
    }

    #[inline(always)]
    pub fn approach(&self, touch: &Touch, world: &World) -> DVec2 {
        let closing = touch.closing(&world.velocity);
        match touch.kind {
            Kind::Turning => {
                closing
                    - self.levers[touch.pair as usize].arms
                        * world.turns[touch.other as usize].spin.to_radians()
            }
            _ => closing,
        }
    }

    #[inline(always)]
    pub fn push(&self, touch: &Touch, world: &mut World, impulse: DVec2) {
        let (vector, [a, b]) =
            (touch.normal.rotate(impulse), [touch.particle as usize, touch.other as usize]);
        world.velocity[a] -= vector * self.sides[a].inverse_mass;
        if touch.kind != Kind::Wall {
            world.velocity[b] += vector * self.sides[b].inverse_mass;
        }
        if touch.kind == Kind::Turning {
            let lever = &self.levers[touch.pair as usize];
            world.turns[b].spin += (lever.arms.dot(impulse) * lever.inverse_inertia).to_degrees();
        }
    }

    /// The impulse, within the cone of friction, that takes out an `excess` of approach beyond what
    /// the impulse `so_far` has done.
    #[inline(always)]
    pub fn impulse(&self, touch: &Touch, so_far: DVec2, excess: DVec2, softness: f64) -> DVec2 {
        let normal = (so_far.x + excess.x * touch.mass) * softness;
        let normal = if normal > 0.0 { normal } else { 0.0 };
        if touch.friction == 0.0 {
            return DVec2::new(normal, 0.0);
        }
        let mass = if touch.kind == Kind::Turning {
            self.levers[touch.pair as usize].mass
        } else {
            touch.mass
        };
        let (across, grip) = (so_far.y + excess.y * mass, touch.friction * normal);
        DVec2::new(normal, if across.abs() > grip { grip.copysign(across) } else { across })
    }

    /// Sets a pair's load to that impulse over a step of length `h`, and applies the change.
    #[inline(always)]
    pub fn correct(
        &self,
        touch: &Touch,
        world: &mut World,
        pair: &mut Pair,
        excess: DVec2,
        softness: f64,
        [h, per_time]: [f64; 2],
    ) {
        let impulse = self.impulse(touch, pair.load * h, excess, softness);
        self.push(touch, world, impulse - pair.load * h);
        pair.load = impulse * per_time;
    }
}
