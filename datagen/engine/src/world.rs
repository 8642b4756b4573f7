//! The state of every body, as parallel arrays. They are in order of id, until contacts at scale
//! have them [`rearranged`](World::rearrange).

use std::sync::{Arc, OnceLock};

use fearless_simd::Level;
use flipbook_formats::animation::{Body, Event, EventKind, Totals};
use flipbook_formats::scene::{Collide, Room};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::census::Census;
use crate::columns::{picked, rearrange, retain};
use crate::fault::Fault;
use crate::geometry::{Hull, Path};
use crate::threads::{over_parts, select};

/// What the engine knows of a body beyond what a film stores.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Matter {
    /// The row of the scene that it, or the body that it broke from, came from.
    pub row: u32,
    pub collide: Option<Collide>,
    pub restitution: Option<f64>,
    pub pulls: bool,
    /// The time at which it leaves. May be infinite.
    pub end: f64,
    /// The time before which it does not shatter.
    pub whole_until: f64,
}

/// One body, outside the arrays.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub body: Body,
    pub matter: Matter,
    pub position: DVec2,
    pub velocity: DVec2,
}

impl Entrant {
    pub fn hull(&self) -> Hull {
        self.body.shape.into()
    }

    pub fn mass(&self) -> f64 {
        self.body.mass.unwrap_or_default()
    }
}

pub(crate) struct World {
    pub room: Room,
    /// The vector instructions to work with.
    pub level: Level,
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
    /// From gravity of both kinds, at the present positions. Zero for a fixed body.
    pub acceleration: Vec<DVec2>,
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
    pub fn new(room: Room, level: Level) -> Self {
        Self {
            room,
            level,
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
    pub fn add(&mut self, Entrant { body, matter, position, velocity }: Entrant) -> usize {
        Arc::make_mut(&mut self.bodies).push(Body { id: self.next_id, ..body });
        self.next_id += 1;
        self.is_census_stale = true;
        self.matter.push(matter);
        self.position.push(position);
        self.velocity.push(velocity);
        self.acceleration.push(DVec2::ZERO);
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
        self.census = Census::of(&self.room, &self.bodies, &self.matter);
        self.edition += 1;
    }

    /// Puts the body at `order[index]` at each index.
    pub fn rearrange(&mut self, order: &[u32]) {
        let bodies = self.in_order_of_id().0.into();
        self.roll = Some(Roll { indices: OnceLock::new(), bodies });
        rearrange(Arc::make_mut(&mut self.bodies).as_mut_slice(), order);
        rearrange(&mut self.matter, order);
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

    /// A world of just these bodies.
    pub fn part(&self, indices: &[u32]) -> Self {
        let mut part = Self {
            time: self.time,
            bodies: Arc::new(picked(&self.bodies, indices)),
            matter: picked(&self.matter, indices),
            position: picked(&self.position, indices),
            velocity: picked(&self.velocity, indices),
            acceleration: picked(&self.acceleration, indices),
            is_census_stale: false,
            ..Self::new(self.room.clone(), self.level)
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
        Entrant { body: self.bodies[index], matter: self.matter[index], position, velocity }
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
        self.hull(index).grain(self.room.stage.scale)
    }

    /// Whether it takes part in contacts with other bodies.
    pub fn is_solid(&self, index: usize) -> bool {
        self.collide(index) != Collide::Pass
    }

    pub fn mass(&self, index: usize) -> f64 {
        self.bodies[index].mass.unwrap_or_default()
    }

    /// Zero for a fixed body.
    pub fn inverse_mass(&self, index: usize) -> f64 {
        if self.bodies[index].fixed { 0.0 } else { 1.0 / self.mass(index) }
    }

    pub fn hull(&self, index: usize) -> Hull {
        self.bodies[index].shape.into()
    }

    pub fn collide(&self, index: usize) -> Collide {
        self.matter[index].collide.unwrap_or(self.room.collide)
    }

    /// Of a contact between two bodies, or of one with a wall. A body's own number beats the
    /// room's, and of two own numbers the smaller counts.
    pub fn restitution(&self, a: usize, b: Option<usize>) -> f64 {
        let own = |index: usize| self.matter[index].restitution;
        own(a).into_iter().chain(b.and_then(own)).reduce(f64::min).unwrap_or(self.room.restitution)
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
            [1.0, velocity.x, velocity.y, turning, kinetic, -gravity.dot(position)]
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
        let is_sound =
            |i: usize| (self.position[i].abs() + self.velocity[i].abs()).element_sum() < LARGEST;
        match select(self.len(), |index| !is_sound(index)).first() {
            Some(&index) => Err(Fault::NotFinite(self.bodies[index as usize])),
            None => Ok(()),
        }
    }
}
