//! Soft steps, for islands too large to be solved to convergence and for the particles of objects.
//!
//! Its members are those bodies and all that may reach them in the next step, so that no body of the event
//! loop can touch one. Each has a fat box, and two whose boxes overlap are a pair.

mod balance;
mod block;
mod boxes;
mod colouring;
mod contacts;
mod depenetration;
mod driven;
mod far_pairs;
mod impacts;
mod integration;
mod joints;
mod law;
mod measure;
mod members;
mod motions;
mod pairs;
mod partners;
mod patches;
mod reactions;
mod substep;
mod timestep;
mod tracing;
mod warm_start;

use std::collections::BTreeMap;

use balance::Rebound;
use contacts::{Address, Contacts};
use far_pairs::FarPair;
use glam::DVec2;
use pairs::Compound;
use partners::Partners;
use serde::{Deserialize, Serialize};

use super::Island;
use crate::collision::Grid;
use crate::math::Aabb;
use crate::world::World;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SoftSolver {
    /// The moving bodies, in rising order.
    members: Vec<u32>,
    /// For each body of the world, as are the next five. Empty while there is no member.
    pub is_member: Vec<bool>,
    sides: Vec<Side>,
    /// [`Aabb::NOWHERE`] for one that has no pairs with other bodies.
    boxes: Vec<Aabb>,
    /// Zero for one that does not turn.
    inertias: Vec<f64>,
    /// The spin of each body, in radians.
    spins: Vec<f64>,
    /// Where its x axis points. That of a disc does not turn.
    rotors: Vec<DVec2>,
    contacts: Contacts,
    compounds: Vec<Compound>,
    partners: Partners,
    far_pairs: Vec<FarPair>,
    /// Their number when those whose boxes had parted were last dropped.
    far_count: usize,
    /// The contacts whose points are to be found anew.
    stale: Vec<Address>,
    /// Whether any contact is yet to be measured, and whether any has slack.
    is_changed: bool,
    has_slack: bool,
    /// Seconds of film since the overlaps were last reviewed.
    unreviewed: f64,
    /// The deepest overlap that a load has made in the substep before a review, in length tolerances.
    depth: f64,
    rebound: Rebound,
    /// For the id of each bond, whether its particles have been given cores.
    has_core: Vec<bool>,
    /// The number of contacts now, and when they were last listed anew.
    counts: [usize; 2],
    /// Whether a contact or a dashpot takes energy.
    is_dissipative: bool,
    /// The length tolerance and the size of a small member.
    smallest: [f64; 2],
    /// The mass of all members together.
    mass: f64,
    /// The acceleration of a usual member from all but springs, and the highest speed of any.
    acceleration: f64,
    top_speed: f64,
    /// The length of the recent substeps.
    usual_substep: Option<f64>,
    /// How many times shorter than usual the substep is, beyond once.
    tightness: f64,
    /// Seconds of film: since the pairs were listed, for which all have been still, and for which all stay.
    age: f64,
    stillness: f64,
    spell: f64,
    /// The fixed bodies that move and are filed.
    driven: Vec<u32>,
    /// Whether any fixed body is filed.
    has_fixed: bool,
    /// Whether a member has been moved across the room.
    has_wrapped: bool,
    /// For how many substeps the next one takes the elastic impacts, if not for one.
    #[serde(skip)]
    pub impact_span: Option<u8>,
    /// The cell size of the grid.
    cell: f64,
    #[serde(skip)]
    grid: Grid,
    /// For each body, its number from 1 among those that are being filed, or 0.
    #[serde(skip)]
    batch_places: Vec<u16>,
    /// The blocks that have a constraint in this substep.
    #[serde(skip)]
    resting_blocks: usize,
    /// What each body's velocity and spin gain in half of this substep. They are zero between two.
    #[serde(skip)]
    half_kicks: (Vec<DVec2>, Vec<f64>),
    #[serde(skip)]
    joints: Island,
    /// The place of each jointed member in that island.
    #[serde(skip)]
    joint_places: BTreeMap<usize, usize>,
}

/// What the contacts need to know of a body.
///
/// What every substep reads comes first, and fills one line of the cache.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[repr(C, align(64))]
struct Side {
    /// The box within which its pairs are listed.
    fat: Aabb,
    /// How far it reaches along each axis at present.
    reach: DVec2,
    /// The radius at which its outline swings, or 0 if that does not turn.
    turning_radius: f64,
    /// An upper bound on how far any point of the body has gone.
    distance_moved: f64,
    /// Its reach at the angle 0.
    half: DVec2,
    /// The inverse mass and the inverse inertia.
    mobility: DVec2,
    /// The way by which it is due to leave overlaps.
    separation: DVec2,
    tolerance: f64,
    /// The radius of a circle that holds it, rounded up.
    radius: f32,
    /// The others that it overlaps deeply.
    overlaps: u8,
}

impl Side {
    const WALL: Self = Self {
        mobility: DVec2::ZERO,
        separation: DVec2::ZERO,
        distance_moved: 0.0,
        reach: DVec2::ZERO,
        half: DVec2::ZERO,
        turning_radius: 0.0,
        tolerance: f64::INFINITY,
        fat: Aabb::NOWHERE,
        radius: 0.0,
        overlaps: 0,
    };

    /// An upper bound on the speed of the body's fastest point.
    #[inline]
    fn speed(&self, velocity: DVec2, spin: f64) -> f64 {
        velocity.abs().element_sum() + spin.abs() * self.turning_radius
    }
}

/// Two bodies that are to become one, or that have bounced hard enough to shatter.
pub(crate) struct DueOutcome {
    /// A body, and another unless it has hit a wall.
    pub sides: (usize, Option<usize>),
    pub place: DVec2,
    pub approach: f64,
    /// The inverse of the reduced mass at that place.
    pub mobility: f64,
    pub impulse: f64,
    /// The heat of the bounce. It is not in the ledger yet.
    pub heat: f64,
}

/// The most restitution of two bodies that shatter at an approach speed. It is infinite if they do not.
pub(crate) type MostRestitution = fn(&World, (usize, Option<usize>), f64) -> f64;
