//! The state of every body, as parallel arrays in order of id.

use std::sync::Arc;

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::{Body, Event, EventKind, Totals};
use flipbook_formats::scene::{Collide, Room};
use glam::DVec2;

use crate::geometry::{Hull, Path};

/// What the engine knows of a body beyond what a film stores.
#[derive(Clone, Copy, Debug)]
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
#[derive(Clone, Copy, Debug)]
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
    pub time: f64,
    /// Shared with the frames that have been taken, until it changes.
    pub bodies: Arc<Vec<Body>>,
    pub matter: Vec<Matter>,
    pub position: Vec<DVec2>,
    pub velocity: Vec<DVec2>,
    /// From gravity of both kinds, at the present positions. Zero for a fixed body.
    pub acceleration: Vec<DVec2>,
    /// The bodies that have left during this step, and are still in the arrays.
    departed: Vec<usize>,
    next_id: u32,
}

impl World {
    pub fn new(room: Room) -> Self {
        Self {
            room,
            time: 0.0,
            bodies: Arc::default(),
            matter: Vec::new(),
            position: Vec::new(),
            velocity: Vec::new(),
            acceleration: Vec::new(),
            departed: Vec::new(),
            next_id: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.position.len()
    }

    /// Adds a body under the next id, and gives its index.
    pub fn add(&mut self, Entrant { body, matter, position, velocity }: Entrant) -> usize {
        Arc::make_mut(&mut self.bodies).push(Body { id: self.next_id, ..body });
        self.next_id += 1;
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
        if self.departed.is_empty() {
            return None;
        }
        let mut stays = vec![true; self.len()];
        self.departed.drain(..).for_each(|index| stays[index] = false);
        retain(Arc::make_mut(&mut self.bodies), &stays);
        retain(&mut self.matter, &stays);
        for vectors in [&mut self.position, &mut self.velocity, &mut self.acceleration] {
            retain(vectors, &stays);
        }
        Some(stays)
    }

    pub fn body_mut(&mut self, index: usize) -> &mut Body {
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
        let (mut totals, gravity) = (Totals::default(), self.gravity());
        for index in (0..self.len()).filter(|&index| !self.bodies[index].fixed) {
            let (mass, position, velocity) =
                (self.mass(index), self.position[index], self.velocity[index]);
            totals.mass += mass;
            totals.px += mass * velocity.x;
            totals.py += mass * velocity.y;
            totals.angular_momentum += mass * position.perp_dot(velocity);
            totals.kinetic += 0.5 * mass * velocity.length_squared();
            totals.potential -= mass * gravity.dot(position);
        }
        totals
    }

    pub fn check_finite(&self) -> Result<(), Fault> {
        /// Squares of anything smaller are finite too.
        const LARGEST: f64 = 1e120;
        let is_sound = |vector: DVec2| vector.abs().cmplt(DVec2::splat(LARGEST)).all();
        match (0..self.len()).find(|&i| !(is_sound(self.position[i]) && is_sound(self.velocity[i])))
        {
            Some(index) => Err(Fault::NotFinite(self.bodies[index])),
            None => Ok(()),
        }
    }
}

pub(crate) fn retain<T>(values: &mut Vec<T>, stays: &[bool]) {
    let mut stays = stays.iter();
    values.retain(|_| stays.next() == Some(&true));
}

/// Why a run cannot go on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault {
    NotFinite(Body),
    TooFast(Body),
    /// It is falling into a point mass, or circling one too fast to follow.
    Singular(Body),
}

impl Fault {
    pub fn body(&self) -> &Body {
        let (Self::NotFinite(body) | Self::TooFast(body) | Self::Singular(body)) = self;
        body
    }

    /// `who` names the body.
    pub fn explain(&self, who: &str, time: f64) -> Diagnostic {
        match self {
            Self::NotFinite(_) => Diagnostic::error(
                format!("at time {time} the state of {who} is no longer finite"),
                "set `softening` or a smaller `dt`, or choose units that keep the numbers moderate",
            ),
            Self::Singular(_) => Diagnostic::error(
                format!(
                    "at time {time} {who} comes so close to another body that the force is no longer finite, or too fast to follow"
                ),
                "set `softening`, or let the bodies collide",
            ),
            Self::TooFast(_) => Diagnostic::error(
                format!("at time {time} {who} has too many impacts in one step to follow"),
                "check its speed against the room's `scale`, or lower `time_scale`",
            ),
        }
    }
}
