//! The state of every body, as parallel arrays. They are in order of id, until contacts at scale
//! have them [`rearranged`](World::rearrange).

mod body;
pub(crate) mod bonds;
mod cache;
mod contact_rules;
mod fault;
mod formulas;
mod ledger;
mod local_cache;
mod log;
mod motion;
mod properties;
mod shapes;

use std::sync::{Arc, OnceLock};

pub(crate) use body::{BodyDef, Material, Rotation};
pub(crate) use bonds::{Bonds, Joint, Law, Link, Motor, Role};
pub(crate) use cache::BodyCache;
pub(crate) use fault::Fault;
use fearless_simd::Level;
use flipbook_formats::Color;
use flipbook_formats::animation::{Body, Event, EventKind, Totals};
use flipbook_formats::scene::{Member, Room, Scene};
pub(crate) use formulas::{Evaluator, FormulaId, FormulaSource, LiveColumn};
use glam::{DVec2, DVec3};
pub(crate) use ledger::Ledger;
pub(crate) use log::*;
pub(crate) use motion::BodyState;
pub(crate) use properties::{InertiaRule, Properties, Resistance};
pub(crate) use shapes::{
    Bend, Boundary, Collider, Convex, Edge, End, Face, Outlines, Piece, RoundedBox, ShardOutline,
    Wall,
};

use crate::math::{
    Path, Renumbering, extend_optional, over_parts, picked, rearrange, retain, select,
};

#[derive(Clone)]
pub(crate) struct World {
    pub room: Room,
    /// The vector instructions to work with.
    pub level: Level,
    pub outlines: Outlines,
    formulas: formulas::Formulas,
    pub time: f64,
    /// The present values of the scene's variables.
    pub variables: Vec<f64>,
    /// What is derived from the bodies, as of the last [`compact`](Self::compact).
    pub cache: BodyCache,
    is_cache_stale: bool,
    /// Counts the caches, so that others can tell when the bodies have changed.
    pub generation: u64,
    /// Shared with the frames that have been taken, until it changes.
    pub bodies: Arc<Vec<Body>>,
    pub material: Vec<Material>,
    pub position: Vec<DVec2>,
    pub velocity: Vec<DVec2>,
    /// Each body's acceleration from gravity, charges and `driving`, and during a step from springs too.
    pub acceleration: Vec<DVec2>,
    /// Empty until a body has an angle or a spin.
    pub rotations: Vec<Rotation>,
    /// Empty until a body has any.
    pub properties: Vec<Properties>,
    /// The acceleration from applied forces, the electric field and buoyancy, with the angular one in z. For a fixed
    /// body it is the one that its formulas ask for. This and the next are empty while nothing needs them.
    pub driving: Vec<DVec3>,
    pub resistance: Vec<Resistance>,
    pub bonds: Bonds,
    /// Whether a body has left during this step, and is still in the arrays.
    has_gone: bool,
    pub next_id: u32,
    /// `None` while the arrays are in order of id.
    id_order: Option<IdOrder>,
}

/// The bodies in order of id, found when a frame asks for them.
#[derive(Clone, Default)]
struct IdOrder {
    indices: OnceLock<Vec<u32>>,
    bodies: OnceLock<Arc<Vec<Body>>>,
}

impl World {
    /// A world with no body yet.
    pub fn new(scene: &Scene, level: Level) -> Self {
        Self {
            outlines: Outlines::of(scene),
            formulas: formulas::Formulas::of(scene),
            variables: scene.values.clone(),
            ..Self::bare(scene.room.clone(), level)
        }
    }

    /// A world with the room and the time of another, and no body.
    pub fn like(other: &Self) -> Self {
        Self {
            time: other.time,
            outlines: other.outlines.clone(),
            formulas: other.formulas.clone(),
            variables: other.variables.clone(),
            ..Self::bare(other.room.clone(), other.level)
        }
    }

    fn bare(room: Room, level: Level) -> Self {
        Self {
            room,
            level,
            outlines: Outlines::default(),
            formulas: Default::default(),
            rotations: Vec::new(),
            properties: Vec::new(),
            driving: Vec::new(),
            resistance: Vec::new(),
            bonds: Bonds::default(),
            cache: BodyCache::default(),
            is_cache_stale: true,
            time: 0.0,
            variables: Vec::new(),
            bodies: Arc::default(),
            material: Vec::new(),
            position: Vec::new(),
            velocity: Vec::new(),
            acceleration: Vec::new(),
            has_gone: false,
            next_id: 0,
            generation: 0,
            id_order: None,
        }
    }

    pub fn len(&self) -> usize {
        self.position.len()
    }

    /// Makes room for so many more bodies, and no more.
    pub fn reserve(&mut self, count: usize) {
        Arc::make_mut(&mut self.bodies).reserve_exact(count);
        self.material.reserve_exact(count);
        for vectors in [&mut self.position, &mut self.velocity, &mut self.acceleration] {
            vectors.reserve_exact(count);
        }
    }

    /// Adds a body under the next id, and gives its index.
    pub fn add(
        &mut self,
        BodyDef { body, material, position, velocity, rotation }: BodyDef,
    ) -> usize {
        Arc::make_mut(&mut self.bodies).push(Body { id: self.next_id, ..body });
        self.next_id += 1;
        self.is_cache_stale = true;
        self.material.push(material);
        self.position.push(position);
        self.velocity.push(velocity);
        self.acceleration.push(DVec2::ZERO);
        extend_optional(&mut self.rotations, rotation);
        extend_optional(&mut self.properties, Properties::NONE);
        extend_optional(&mut self.driving, DVec3::ZERO);
        extend_optional(&mut self.resistance, Resistance::default());
        self.set_rotation(self.len() - 1, rotation);
        self.len() - 1
    }

    /// Marks a body as gone. Indices hold until [`compact`](Self::compact).
    pub fn remove(&mut self, index: usize) {
        (self.material[index].is_gone, self.has_gone) = (true, true);
    }

    /// Takes the bodies that are gone out of the arrays, and tells the new indices, if any went.
    pub fn compact(&mut self) -> Option<Renumbering> {
        let stays = std::mem::take(&mut self.has_gone).then(|| {
            let stays: Vec<bool> = self.material.iter().map(|material| !material.is_gone).collect();
            let gone = self.bodies.iter().zip(&stays).filter(|(_, stays)| !**stays);
            self.outlines.shards.remove(gone.map(|(body, _)| body.id));
            retain(Arc::make_mut(&mut self.bodies), &stays);
            retain(&mut self.material, &stays);
            retain(&mut self.rotations, &stays);
            retain(&mut self.properties, &stays);
            retain(&mut self.driving, &stays);
            retain(&mut self.resistance, &stays);
            self.bonds.retain(&stays);
            for vectors in [&mut self.position, &mut self.velocity, &mut self.acceleration] {
                retain(vectors, &stays);
            }
            Renumbering::retaining(&stays)
        });
        if std::mem::take(&mut self.is_cache_stale) || stays.is_some() {
            self.id_order = (!self.bodies.is_sorted_by_key(|body| body.id)).then(IdOrder::default);
            self.refresh_cache();
        }
        stays
    }

    /// Whether no body has come, gone or changed since the cache.
    pub fn is_cache_fresh(&self) -> bool {
        !self.is_cache_stale && !self.has_gone
    }

    fn refresh_cache(&mut self) {
        self.cache = BodyCache::of(self);
        if self.cache.has_torques {
            self.rotations.resize(self.len(), Rotation::default());
        }
        self.generation += 1;
    }

    /// Puts the body at `order[index]` at each index.
    pub fn rearrange(&mut self, order: &[u32]) {
        let bodies = self.in_order_of_id().0.into();
        self.id_order = Some(IdOrder { indices: OnceLock::new(), bodies });
        rearrange(Arc::make_mut(&mut self.bodies).as_mut_slice(), order);
        rearrange(&mut self.material, order);
        rearrange(&mut self.rotations, order);
        rearrange(&mut self.properties, order);
        rearrange(&mut self.driving, order);
        rearrange(&mut self.resistance, order);
        self.bonds.rearrange(order);
        for vectors in [&mut self.position, &mut self.velocity, &mut self.acceleration] {
            rearrange(vectors, order);
        }
        self.refresh_cache();
    }

    /// The bodies in order of id, and their indices if those are not in order.
    pub fn in_order_of_id(&self) -> (Arc<Vec<Body>>, Option<&[u32]>) {
        let Some(id_order) = &self.id_order else { return (self.bodies.clone(), None) };
        let indices = id_order.indices.get_or_init(|| {
            let key = |(index, body): (u64, &Body)| u64::from(body.id) << 32 | index;
            let mut keys: Vec<u64> = (0..).zip(self.bodies.iter()).map(key).collect();
            keys.sort_unstable();
            keys.into_iter().map(|key| key as u32).collect()
        });
        let bodies = || Arc::new(picked(&self.bodies, indices));
        (id_order.bodies.get_or_init(bodies).clone(), Some(indices))
    }

    /// The index of the body with this id, as of the last [`compact`](Self::compact).
    pub fn index_of(&self, id: u32) -> Option<usize> {
        let (bodies, indices) = self.in_order_of_id();
        let rank = bodies.binary_search_by_key(&id, |body| body.id).ok()?;
        Some(indices.map_or(rank, |indices| indices[rank] as usize))
    }

    /// A world of just these bodies, without bonds.
    pub fn part(&self, indices: &[u32]) -> Self {
        Self {
            bodies: Arc::new(picked(&self.bodies, indices)),
            material: picked(&self.material, indices),
            position: picked(&self.position, indices),
            velocity: picked(&self.velocity, indices),
            acceleration: picked(&self.acceleration, indices),
            rotations: picked(&self.rotations, indices),
            properties: picked(&self.properties, indices),
            is_cache_stale: false,
            cache: self.cache.part(indices),
            ..Self::like(self)
        }
    }

    /// Notes that the room, or the material of a body, has been changed.
    pub fn mark_dirty(&mut self) {
        self.is_cache_stale = true;
    }

    pub fn body_mut(&mut self, index: usize) -> &mut Body {
        self.mark_dirty();
        &mut Arc::make_mut(&mut self.bodies)[index]
    }

    /// Sets a body's colour, on which nothing in the cache depends.
    pub fn recolor(&mut self, index: usize, color: Color) {
        Arc::make_mut(&mut self.bodies)[index].color = color;
        if let Some(id_order) = &mut self.id_order {
            id_order.bodies = OnceLock::new();
        }
    }

    pub fn def(&self, index: usize) -> BodyDef {
        let (position, velocity) = (self.position[index], self.velocity[index]);
        BodyDef {
            body: self.bodies[index],
            material: self.material[index],
            position,
            velocity,
            rotation: self.rotation(index),
        }
    }

    #[inline]
    pub fn rotation(&self, index: usize) -> Rotation {
        self.rotations.get(index).copied().unwrap_or_default()
    }

    #[inline]
    pub fn set_rotation(&mut self, index: usize, rotation: Rotation) {
        if self.rotations.is_empty() && rotation != Rotation::default() {
            self.rotations.resize(self.len(), Rotation::default());
        }
        self.rotations.get_mut(index).into_iter().for_each(|own| *own = rotation);
    }

    /// A body that does not turn has an infinite inertia.
    #[inline]
    pub fn turns(&self, index: usize) -> bool {
        self.material[index].turns.unwrap_or(self.room.turns) && !self.bodies[index].fixed
    }

    /// The inverse mass twice, and the inverse inertia.
    pub fn mobility(&self, index: usize) -> DVec3 {
        let inverse_mass = self.inverse_mass(index);
        let turning = if self.turns(index) { inverse_mass / self.gyration(index) } else { 0.0 };
        DVec2::splat(inverse_mass).extend(turning)
    }

    /// The kinetic energy of a body, with that of its spin.
    pub fn kinetic_energy(&self, index: usize) -> f64 {
        let spin = self.rotation(index).spin.to_radians();
        (self.mass(index) * self.velocity[index].length_squared()
            + self.inertia(index) * spin * spin)
            / 2.0
    }

    /// The moment of inertia.
    pub fn inertia(&self, index: usize) -> f64 {
        self.mass(index) * self.gyration(index)
    }

    /// Whether it has broken from another body.
    pub fn is_fragment(&self, index: usize) -> bool {
        self.material[index].whole_until > 0.0
    }

    /// The body of the scene that it is, or is a part of.
    pub fn member(&self, index: usize) -> Member {
        Member { row: self.material[index].row, member: self.bodies[index].member }
    }

    /// 1 if a turn from x towards y is anticlockwise on screen, and otherwise −1.
    #[inline]
    pub fn anticlockwise(&self) -> f64 {
        -self.room.stage.down()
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

    /// A bounce off another body or a wall. Of two bodies, the lower id comes first.
    pub fn bounce_event(
        &self,
        body: usize,
        other: Option<usize>,
        place: DVec2,
        impulse: f64,
    ) -> Event {
        let kind = if other.is_some() { EventKind::Bounce } else { EventKind::Wall };
        let event @ Event { a, b, .. } = self.event(kind, body, other);
        let DVec2 { x, y } = Boundary::new(&self.room.stage).wrapped(place);
        Event { a: a.min(b.unwrap_or(a)), b: b.map(|b| b.max(a)), x, y, impulse, ..event }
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
        self.rotations.is_empty() && self.outlines.is_empty()
    }

    #[inline]
    pub fn collider(&self, index: usize) -> Collider<'_> {
        self.outlines.collider(&self.bodies[index], self.rotation(index).angle)
    }

    /// Its collider at the angle 0.
    #[inline]
    pub fn upright(&self, index: usize) -> Collider<'_> {
        self.outlines.collider(&self.bodies[index], 0.0)
    }

    /// The shape of a body that is plain, and one that holds any other.
    #[inline]
    pub fn outer_box(&self, index: usize) -> RoundedBox {
        if self.is_plain() {
            self.bodies[index].shape.into()
        } else {
            self.collider(index).outer_box()
        }
    }

    /// The uniform acceleration, in the scene's axes.
    pub fn gravity(&self) -> DVec2 {
        DVec2::new(self.room.gravity_x, self.room.gravity * self.room.stage.down())
    }

    /// The sums over the moving bodies, with the potential of uniform gravity from the origin.
    pub fn totals(&self) -> Totals {
        let (BodyCache { masses, is_fixed, .. }, gravity) = (&self.cache, self.gravity());
        let add = |one: [f64; 6], other: [f64; 6]| std::array::from_fn(|k| one[k] + other[k]);
        let part = |range: std::ops::Range<usize>| {
            let motions = self.position[range.clone()].iter().zip(&self.velocity[range.clone()]);
            let bodies = motions.zip(masses[range.clone()].iter().zip(&is_fixed[range.clone()]));
            let (mut mass, mut angular, [mut moment, mut momentum, mut twice_kinetic]) =
                (0.0, 0.0, [DVec2::ZERO; 3]);
            for ((&position, &velocity), (&own, _)) in
                bodies.filter(|(_, (_, is_fixed))| !**is_fixed)
            {
                let linear = velocity * own;
                (mass, moment, momentum) = (mass + own, moment + position * own, momentum + linear);
                (angular, twice_kinetic) =
                    (angular + position.perp_dot(linear), twice_kinetic + linear * velocity);
            }
            let rotations = self.rotations.get(range.clone()).unwrap_or_default();
            for (index, rotation) in
                range.zip(rotations).filter(|(index, own)| own.spin != 0.0 && !is_fixed[*index])
            {
                let own = self.inertia(index) * rotation.spin.to_radians();
                (angular, twice_kinetic.x) =
                    (angular + own, twice_kinetic.x + own * rotation.spin.to_radians());
            }
            [
                mass,
                momentum.x,
                momentum.y,
                angular,
                twice_kinetic.element_sum() / 2.0,
                0.0 - gravity.dot(moment),
            ]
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
                + self.rotation(i).spin.abs()
                < LARGEST
        };
        match select(self.len(), |index| !is_sound(index)).first() {
            Some(&index) => Err(Fault::NotFinite(self.bodies[index as usize])),
            None => Ok(()),
        }
    }
}
