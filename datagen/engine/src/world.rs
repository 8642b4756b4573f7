//! The state of every body, as parallel arrays. They are in order of id, until contacts at scale
//! have them [`rearranged`](World::rearrange).

use std::sync::{Arc, OnceLock};

use fearless_simd::Level;
use flipbook_formats::animation::{Body, Event, EventKind, Totals};
use flipbook_formats::scene::{Collide, Column, Room, Scene, Solver};
use glam::{DVec2, DVec3};

use crate::bonds::Bonds;
use crate::census::Census;
use crate::columns::{picked, rearrange, retain};
use crate::entrant::{Entrant, Matter, Turn};
use crate::fault::Fault;
use crate::geometry::{Figure, Hull, Outlines, Path};
use crate::threads::{over_parts, select};

pub(crate) struct World {
    pub room: Room,
    /// The vector instructions to work with.
    pub level: Level,
    /// Whether moving bodies turn.
    pub is_rigid: bool,
    /// Whether any body may have an angle.
    has_turns: bool,
    pub outlines: Outlines,
    pub time: f64,
    /// As of the last [`sweep`](Self::sweep).
    pub census: Census,
    is_census_stale: bool,
    /// Counts the censuses, so that others can tell when the bodies have changed.
    pub edition: u64,
    /// Shared with the frames that have been taken, until it changes.
    pub bodies: Arc<Vec<Body>>,
    pub matter: Vec<Matter>,
    pub position: Vec<DVec2>,
    pub velocity: Vec<DVec2>,
    /// From gravity of both kinds, and during a step from springs too. Zero for a fixed body.
    pub acceleration: Vec<DVec2>,
    /// Empty unless it `has_turns`.
    pub turns: Vec<Turn>,
    pub bonds: Bonds,
    /// The bodies that have left during this step, and are still in the arrays.
    departed: Vec<usize>,
    pub next_id: u32,
    /// `None` while the arrays are in order of id.
    roll: Option<Roll>,
}

/// The bodies in order of id, found when a frame asks for them.
#[derive(Default)]
struct Roll {
    indices: OnceLock<Vec<u32>>,
    bodies: OnceLock<Arc<Vec<Body>>>,
}

impl World {
    /// With no body yet.
    pub fn new(scene: &Scene, level: Level) -> Self {
        let is_rigid = scene.solver().0 == Solver::Rigid;
        let has_turns =
            is_rigid || scene.rows.iter().any(|row| row.has(Column::Angle) && !row.is_object());
        Self {
            is_rigid,
            has_turns,
            outlines: Outlines::of(scene),
            ..Self::bare(scene.room.clone(), level)
        }
    }

    fn bare(room: Room, level: Level) -> Self {
        Self {
            room,
            level,
            is_rigid: false,
            has_turns: false,
            outlines: Outlines::default(),
            turns: Vec::new(),
            bonds: Bonds::default(),
            census: Census::default(),
            is_census_stale: true,
            time: 0.0,
            bodies: Arc::default(),
            matter: Vec::new(),
            position: Vec::new(),
            velocity: Vec::new(),
            acceleration: Vec::new(),
            departed: Vec::new(),
            next_id: 0,
            edition: 0,
            roll: None,
        }
    }

    pub fn len(&self) -> usize {
        self.position.len()
    }

    /// Adds a body under the next id, and gives its index.
    pub fn add(&mut self, Entrant { body, matter, position, velocity, turn }: Entrant) -> usize {
        Arc::make_mut(&mut self.bodies).push(Body { id: self.next_id, ..body });
        self.next_id += 1;
        self.is_census_stale = true;
        self.matter.push(matter);
        self.position.push(position);
        self.velocity.push(velocity);
        self.acceleration.push(DVec2::ZERO);
        self.turns.extend(self.has_turns.then_some(turn));
        self.len() - 1
    }

    /// Marks a body as gone. Indices hold until [`sweep`](Self::sweep).
    pub fn remove(&mut self, index: usize) {
        self.departed.push(index);
    }

    /// Takes the bodies that are gone out of the arrays, and tells which stayed, if any went.
    pub fn sweep(&mut self) -> Option<Vec<bool>> {
        let stays = (!self.departed.is_empty()).then(|| {
            let mut stays = vec![true; self.len()];
            self.departed.drain(..).for_each(|index| stays[index] = false);
            retain(Arc::make_mut(&mut self.bodies), &stays);
            retain(&mut self.matter, &stays);
            retain(&mut self.turns, &stays);
            self.bonds.retain(&stays);
            for vectors in [&mut self.position, &mut self.velocity, &mut self.acceleration] {
                retain(vectors, &stays);
            }
            stays
        });
        if std::mem::take(&mut self.is_census_stale) || stays.is_some() {
            self.roll = (!self.bodies.is_sorted_by_key(|body| body.id)).then(Roll::default);
            self.take_census();
        }
        stays
    }

    /// Whether no body has come, gone or changed since the census.
    pub fn is_as_counted(&self) -> bool {
        !self.is_census_stale && self.departed.is_empty()
    }

    fn take_census(&mut self) {
        self.census = Census::of(self);
        self.edition += 1;
    }

    /// Puts the body at `order[index]` at each index.
    pub fn rearrange(&mut self, order: &[u32]) {
        let bodies = self.in_order_of_id().0.into();
        self.roll = Some(Roll { indices: OnceLock::new(), bodies });
        rearrange(Arc::make_mut(&mut self.bodies).as_mut_slice(), order);
        rearrange(&mut self.matter, order);
        if self.has_turns {
            rearrange(&mut self.turns, order);
        }
        self.bonds.rearrange(order);
        for vectors in [&mut self.position, &mut self.velocity, &mut self.acceleration] {
            rearrange(vectors, order);
        }
        self.take_census();
    }

    /// The bodies in order of id, and their indices if those are not in order.
    pub fn in_order_of_id(&self) -> (Arc<Vec<Body>>, Option<&[u32]>) {
        let Some(roll) = &self.roll else { return (self.bodies.clone(), None) };
        let indices = roll.indices.get_or_init(|| {
            let key = |(index, body): (u64, &Body)| u64::from(body.id) << 32 | index;
            let mut keys: Vec<u64> = (0..).zip(self.bodies.iter()).map(key).collect();
            keys.sort_unstable();
            keys.into_iter().map(|key| key as u32).collect()
        });
        let bodies = || Arc::new(picked(&self.bodies, indices));
        (roll.bodies.get_or_init(bodies).clone(), Some(indices))
    }

    /// As of the last [`sweep`](Self::sweep).
    pub fn index_of(&self, id: u32) -> Option<usize> {
        let (bodies, indices) = self.in_order_of_id();
        let rank = bodies.binary_search_by_key(&id, |body| body.id).ok()?;
        Some(indices.map_or(rank, |indices| indices[rank] as usize))
    }

    /// A world of just these bodies, without bonds.
    pub fn part(&self, indices: &[u32]) -> Self {
        let mut part = Self {
            time: self.time,
            bodies: Arc::new(picked(&self.bodies, indices)),
            matter: picked(&self.matter, indices),
            position: picked(&self.position, indices),
            velocity: picked(&self.velocity, indices),
            acceleration: picked(&self.acceleration, indices),
            turns: if self.has_turns { picked(&self.turns, indices) } else { Vec::new() },
            has_turns: self.has_turns,
            outlines: self.outlines.clone(),
            is_census_stale: false,
            ..Self::bare(self.room.clone(), self.level)
        };
        part.take_census();
        part
    }

    /// Notes that the room, or the matter of a body, has been changed.
    pub fn touch(&mut self) {
        self.is_census_stale = true;
    }

    pub fn body_mut(&mut self, index: usize) -> &mut Body {
        self.touch();
        &mut Arc::make_mut(&mut self.bodies)[index]
    }

    pub fn entrant(&self, index: usize) -> Entrant {
        let (position, velocity) = (self.position[index], self.velocity[index]);
        Entrant {
            body: self.bodies[index],
            matter: self.matter[index],
            position,
            velocity,
            turn: self.turn(index),
        }
    }

    #[inline]
    pub fn turn(&self, index: usize) -> Turn {
        self.turns.get(index).copied().unwrap_or_default()
    }

    /// Changes a body's velocity by x and y, and its spin by z in radians.
    #[inline]
    pub fn speed_up(&mut self, index: usize, change: DVec3) {
        self.velocity[index] += change.truncate();
        if change.z != 0.0 {
            self.turns[index].spin += change.z.to_degrees();
        }
    }

    /// What a unit of impulse, and of angular impulse in z, does to those.
    pub fn mobility(&self, index: usize) -> DVec3 {
        let inverse_mass = self.inverse_mass(index);
        let turns = self.is_rigid && !self.matter[index].is_particle;
        DVec2::splat(inverse_mass).extend(if turns {
            inverse_mass / self.upright(index).gyration()
        } else {
            0.0
        })
    }

    /// The moment of inertia.
    pub fn inertia(&self, index: usize) -> f64 {
        self.mass(index) * self.upright(index).gyration()
    }

    pub fn path(&self, index: usize) -> Path {
        let (position, velocity) = (self.position[index], self.velocity[index]);
        Path { position, velocity, acceleration: self.acceleration[index] }
    }

    /// An event of the present time, that befalls body `a` where it is.
    pub fn event(&self, kind: EventKind, a: usize, b: Option<usize>) -> Event {
        let (id, DVec2 { x, y }) = (|index: usize| self.bodies[index].id, self.position[a]);
        Event { time: self.time, kind, a: id(a), b: b.map(id), x, y, impulse: 0.0 }
    }

    pub fn grain(&self, index: usize) -> f64 {
        Hull::from(self.bodies[index].shape).grain(self.room.stage.scale)
    }

    /// Whether it takes part in contacts with other bodies.
    pub fn is_tangible(&self, index: usize) -> bool {
        self.collide(index) != Collide::Pass
    }

    /// Whether it is tangible, and left to the solver.
    pub fn is_solid(&self, index: usize) -> bool {
        self.is_tangible(index) && !self.matter[index].is_particle
    }

    pub fn mass(&self, index: usize) -> f64 {
        self.bodies[index].mass.unwrap_or_default()
    }

    /// Zero for a fixed body.
    pub fn inverse_mass(&self, index: usize) -> f64 {
        if self.bodies[index].fixed { 0.0 } else { 1.0 / self.mass(index) }
    }

    /// Whether every body is a disc or an upright rectangle.
    #[inline]
    pub fn is_plain(&self) -> bool {
        !self.has_turns && self.outlines.is_empty()
    }

    #[inline]
    pub fn figure(&self, index: usize) -> Figure<'_> {
        self.outlines.figure(&self.bodies[index], self.turn(index).angle)
    }

    /// Its figure at the angle 0.
    #[inline]
    pub fn upright(&self, index: usize) -> Figure<'_> {
        self.outlines.figure(&self.bodies[index], 0.0)
    }

    /// The shape of a body that is plain, and one that holds any other.
    #[inline]
    pub fn hull(&self, index: usize) -> Hull {
        if self.is_plain() { self.bodies[index].shape.into() } else { self.figure(index).hull() }
    }

    pub fn collide(&self, index: usize) -> Collide {
        self.matter[index].collide.unwrap_or(self.room.collide)
    }

    /// Of a contact between two bodies, or of one with a wall.
    pub fn restitution(&self, a: usize, b: Option<usize>) -> f64 {
        self.matter[a]
            .restitution
            .against(b.map(|b| self.matter[b].restitution), self.room.restitution)
    }

    /// Likewise.
    pub fn friction(&self, a: usize, b: Option<usize>) -> f64 {
        self.matter[a].friction.against(b.map(|b| self.matter[b].friction), self.room.friction)
    }

    /// The uniform acceleration, in the scene's axes.
    pub fn gravity(&self) -> DVec2 {
        DVec2::new(self.room.gravity_x, self.room.gravity * self.room.stage.down())
    }

    /// The sums over the moving bodies, with the potential of uniform gravity from the origin.
    pub fn totals(&self) -> Totals {
        let (Census { masses, is_fixed, .. }, gravity) = (&self.census, self.gravity());
        let add = |one: [f64; 6], other: [f64; 6]| std::array::from_fn(|k| one[k] + other[k]);
        let terms = |index: usize| {
            let (position, velocity) = (self.position[index], self.velocity[index]);
            let (turning, kinetic) = (position.perp_dot(velocity), 0.5 * velocity.length_squared());
            let spin = self.turn(index).spin.to_radians();
            let own = if spin == 0.0 { 0.0 } else { self.upright(index).gyration() * spin };
            [
                1.0,
                velocity.x,
                velocity.y,
                turning + own,
                kinetic + own * spin / 2.0,
                -gravity.dot(position),
            ]
            .map(|term| masses[index] * term)
        };
        let part = |range: std::ops::Range<usize>| {
            range.filter(|&index| !is_fixed[index]).map(terms).fold([0.0; 6], add)
        };
        let mut sums = Totals::default();
        [sums.mass, sums.px, sums.py, sums.angular_momentum, sums.kinetic, sums.potential] =
            over_parts(0..self.len(), &part, &add);
        sums
    }

    pub fn check_finite(&self) -> Result<(), Fault> {
        /// Squares of anything smaller are finite too.
        const LARGEST: f64 = 1e120;
        let is_sound = |i: usize| {
            (self.position[i].abs() + self.velocity[i].abs()).element_sum()
                + self.turn(i).spin.abs()
                < LARGEST
        };
        match select(self.len(), |index| !is_sound(index)).first() {
            Some(&index) => Err(Fault::NotFinite(self.bodies[index as usize])),
            None => Ok(()),
        }
    }
}
