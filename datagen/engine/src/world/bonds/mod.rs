//! The bonds between bodies, as bodies come, go and merge.
//!
//! A bond that stretches is a force. One that does not is a *joint*, and is solved as a constraint.

mod changes;
mod joint;
mod law;
mod report;
mod route;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

pub(crate) use changes::{drop_all, follow, follow_pulleys, snap, stick};
use flipbook_formats::Color;
use flipbook_formats::animation::{Bond, BondGeometry, BondKind, Weave};
use glam::{DVec2, DVec3};
pub(crate) use joint::{Joint, Motor, Role};
pub(crate) use law::{Law, limited};
pub(crate) use report::Stretch;
pub(crate) use route::{Route, Sheave, Tangent};
use serde::{Deserialize, Serialize};

use crate::math::{rearrange, retain};
use crate::world::World;

/// The lists that frames share.
type Filmed = (Arc<Vec<Bond>>, Arc<Vec<BondGeometry>>);

const NO_LINK: u32 = u32::MAX;
/// The law of a link that is broken. It stays in its place until the bonds are tidied.
const BROKEN: u32 = 0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Link {
    pub id: u32,
    /// Indices into the world.
    pub ends: [u32; 2],
    /// The next link of each end.
    next: [u32; 2],
    pub law: u32,
    pub kind: BondKind,
    pub weave: Weave,
    /// A rope over pulleys is a link that holds nothing, followed by its strands under the same id. Each strand
    /// runs from an end or a pulley that turns to the next, and is a joint.
    pub is_strand: bool,
    pub length: f64,
}

impl Link {
    pub fn is_whole(&self) -> bool {
        self.law != BROKEN
    }

    pub fn indices(&self) -> [usize; 2] {
        self.ends.map(|end| end as usize)
    }
}

/// The bounds of the springs' ω² and of their rate of damping, and the highest ω² of one spring that is
/// no part of an object.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Rates(pub [f64; 2], pub f64);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Bonds {
    /// All bonds, in order of id.
    pub links: Vec<Link>,
    pub laws: Vec<Law>,
    /// While any is damped: the length of each link, and its dashpot's force, at the last evaluation.
    /// A length that has jumped since then is forgotten.
    pub dashpots: Vec<Option<[f64; 2]>>,
    /// The bonds that are constraints, in order of their links.
    pub joints: Vec<Joint>,
    /// By id, where the springs, rods and ropes are attached that do not go from centre to centre. Each place is
    /// from the centre of mass at the angle 0.
    pub attachments: BTreeMap<u32, [DVec2; 2]>,
    /// By id, the ropes over pulleys.
    pub routes: BTreeMap<u32, Route>,
    /// By id, the colour and the width of the bonds that have either.
    pub styles: BTreeMap<u32, (Option<Color>, Option<f64>)>,
    /// The first link of each body. This and the next two end where the bonded bodies do.
    first: Vec<u32>,
    /// How many of its neighbours in an object each body still holds.
    woven: Vec<u8>,
    /// The acceleration that springs give each body.
    pub pulls: Vec<DVec2>,
    /// The angular acceleration that they give it, in radians. Empty unless one is attached.
    pub angular_pulls: Vec<f64>,
    /// The power that fixed bodies put into springs by moving.
    pub driving_power: f64,
    /// How many times the accelerations hold those at present.
    pub applied_weight: f64,
    next_id: u32,
    /// The ids of the ends of those that have broken in this step.
    pub snapped: Vec<[u32; 2]>,
    /// Whether a merge has moved an end in this step, or bodies that take soft steps have stuck.
    pub has_followed: bool,
    /// What the springs ask of the step.
    pub rates: Rates,
    /// Counts the changes to all links.
    #[serde(skip)]
    pub revision: u64,
    #[serde(skip)]
    as_filmed: OnceLock<Filmed>,
}

impl Default for Bonds {
    fn default() -> Self {
        Self {
            links: Vec::new(),
            laws: vec![Law::new(0.0, 0.0, f64::INFINITY)],
            joints: Vec::new(),
            attachments: BTreeMap::new(),
            routes: BTreeMap::new(),
            styles: BTreeMap::new(),
            angular_pulls: Vec::new(),
            driving_power: 0.0,
            first: Vec::new(),
            woven: Vec::new(),
            pulls: Vec::new(),
            applied_weight: 0.0,
            next_id: 0,
            snapped: Vec::new(),
            has_followed: false,
            dashpots: Vec::new(),
            rates: Default::default(),
            revision: 0,
            as_filmed: OnceLock::new(),
        }
    }
}

impl Bonds {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    /// Adds a bond under the next id.
    pub fn add(&mut self, ends: [usize; 2], kind: BondKind, weave: Weave, length: f64, law: Law) {
        if self.laws.len() == 1 || self.laws.last() != Some(&law) {
            self.laws.push(law);
        }
        let (ends, law) = (ends.map(|end| end as u32), self.laws.len() as u32 - 1);
        self.links.push(Link {
            id: self.next_id,
            ends,
            next: [NO_LINK; 2],
            law,
            kind,
            weave,
            is_strand: false,
            length,
        });
        self.next_id += 1;
        self.add_member(self.links.len() - 1);
        self.mark_dirty();
    }

    /// Adds a strand to the rope that was added last.
    pub fn add_strand(&mut self, ends: [usize; 2], length: f64, pieces: [u32; 2]) {
        let (ends, rope) = (ends.map(|end| end as u32), self.links[self.links.len() - 1]);
        self.links.push(Link { ends, is_strand: true, length, ..rope });
        self.add_member(self.links.len() - 1);
        self.join_last(Joint { pieces, ..Joint::default() });
    }

    /// The id of the bond that was added last.
    pub fn last_id(&self) -> u32 {
        self.next_id - 1
    }

    /// Where a link is attached to each end, from its centre of mass at the angle 0.
    #[inline]
    pub fn attachments_of(&self, link: &Link) -> [DVec2; 2] {
        self.attachments.get(&link.id).copied().unwrap_or_default()
    }

    /// Whether a spring is attached where the turning of a body changes its length.
    pub fn has_turning_springs(&self, world: &World) -> bool {
        let turns = |(end, pin): (usize, DVec2)| {
            pin != DVec2::ZERO && (world.turns(end) || world.rotation(end).spin != 0.0)
        };
        let is_turning = |link: &Link| {
            self.law_of(link).asked[0] > 0.0
                && link.indices().into_iter().zip(self.attachments_of(link)).any(turns)
        };
        !self.attachments.is_empty() && self.links.iter().any(is_turning)
    }

    /// Whether any joint holds a body away from its centre.
    pub fn has_levers(&self) -> bool {
        !(self.attachments.is_empty() && self.routes.is_empty())
            || self.joints.iter().any(|joint| is_pinned(self.links[joint.link].kind))
    }

    /// Makes a joint of the bond that was added last.
    pub fn join_last(&mut self, joint: Joint) {
        self.joints.push(Joint { link: self.links.len() - 1, ..joint });
    }

    pub fn mark_dirty(&mut self) {
        (self.revision, self.as_filmed) = (self.revision + 1, OnceLock::new());
    }

    fn cover(&mut self, count: usize) {
        if self.first.len() < count {
            self.first.resize(count, NO_LINK);
            self.woven.resize(count, 0);
            self.pulls.resize(count, DVec2::ZERO);
        }
    }

    /// Puts a link in the lists of both its ends.
    fn add_member(&mut self, number: usize) {
        for (side, end) in self.links[number].indices().into_iter().enumerate() {
            self.cover(end + 1);
            self.links[number].next[side] = std::mem::replace(&mut self.first[end], number as u32);
            self.woven[end] += u8::from(self.links[number].weave != Weave::None);
        }
    }

    /// The number of each whole link of a body, with the body at its other end.
    pub fn partners(&self, index: usize) -> impl Iterator<Item = (usize, usize)> {
        let mut next = self.first.get(index).copied().unwrap_or(NO_LINK);
        let all = std::iter::from_fn(move || {
            let (number, link) = (next as usize, self.links.get(next as usize)?);
            let side = usize::from(link.ends[1] as usize == index);
            next = link.next[side];
            Some((number, link.ends[1 - side] as usize))
        });
        all.filter(|&(number, _)| self.links[number].is_whole())
    }

    /// The acceleration that springs give a body, with the angular one in z.
    pub fn pull(&self, index: usize) -> DVec3 {
        let angular = self.angular_pulls.get(index).copied().unwrap_or_default();
        self.pulls.get(index).copied().unwrap_or_default().extend(angular)
    }

    /// What springs have added to a body's acceleration at present.
    pub fn applied_pull(&self, index: usize) -> DVec2 {
        self.pulls.get(index).map_or(DVec2::ZERO, |pull| pull * self.applied_weight)
    }

    /// The same for its angular acceleration.
    #[inline]
    pub fn applied_angular_pull(&self, index: usize) -> f64 {
        self.angular_pulls.get(index).map_or(0.0, |pull| pull * self.applied_weight)
    }

    /// Whether a bond joins the two, so that they do not collide.
    #[inline]
    pub fn joins(&self, [a, b]: [usize; 2]) -> bool {
        !self.is_empty()
            && self.partners(a).any(|(link, other)| other == b && !self.links[link].is_strand)
    }

    /// Whether a particle has all eight of its neighbours, so that no other can reach it.
    #[inline]
    pub fn is_interior(&self, index: usize) -> bool {
        self.woven.get(index) == Some(&8)
    }

    /// The number of each whole joint of a body, with the body at its other end.
    pub fn joints_of(&self, index: usize) -> impl Iterator<Item = (usize, usize)> {
        self.partners(index).filter_map(|(link, other)| Some((self.joint_of(link)?, other)))
    }

    #[inline]
    pub fn is_jointed(&self, index: usize) -> bool {
        !self.joints.is_empty() && self.joints_of(index).next().is_some()
    }

    pub fn law_of(&self, link: &Link) -> &Law {
        &self.laws[link.law as usize]
    }

    pub fn strength_of(&self, joint: usize) -> f64 {
        self.law_of(&self.links[self.joints[joint].link]).strength
    }

    pub fn joint_of(&self, link: usize) -> Option<usize> {
        self.joints.binary_search_by_key(&link, |joint| joint.link).ok()
    }

    fn break_link(&mut self, number: usize) {
        let link = &mut self.links[number];
        link.law = BROKEN;
        if link.weave != Weave::None {
            link.indices().into_iter().for_each(|end| self.woven[end] -= 1);
        }
        self.revision += 1;
        let id = link.id;
        if self.routes.contains_key(&id) {
            let first = self.links.partition_point(|link| link.id < id);
            let parts = self.links[first..].iter_mut().take_while(|link| link.id == id);
            parts.for_each(|link| link.law = BROKEN);
        }
    }

    /// Takes out the links that are broken, between two steps.
    pub fn compact(&mut self) {
        if self.links.iter().any(|link| !link.is_whole()) {
            self.renumber(|index| index);
        }
        if self.is_empty() {
            (self.first, self.woven, self.pulls, self.angular_pulls) = Default::default();
        }
    }

    /// Follows the world in dropping bodies that do not stay, and their bonds with them.
    pub fn retain(&mut self, stays: &[bool]) {
        if self.first.is_empty() {
            return;
        }
        for number in 0..self.links.len() {
            let link = &self.links[number];
            if link.is_whole() && link.ends.iter().any(|&end| !stays[end as usize]) {
                self.break_link(number);
            }
        }
        let count =
            |kept: &mut u32, &stays: &bool| Some(std::mem::replace(kept, *kept + u32::from(stays)));
        let places: Vec<u32> = stays.iter().scan(0, count).collect();
        retain(&mut self.pulls, stays);
        retain(&mut self.angular_pulls, stays);
        self.renumber(|index| places[index as usize]);
    }

    /// Follows a world that has been rearranged.
    pub fn rearrange(&mut self, order: &[u32]) {
        if self.first.is_empty() {
            return;
        }
        let mut places = vec![0; order.len()];
        (0..).zip(order).for_each(|(place, &index)| places[index as usize] = place);
        self.cover(order.len());
        rearrange(&mut self.pulls, order);
        if !self.angular_pulls.is_empty() {
            self.angular_pulls.resize(order.len(), 0.0);
            rearrange(&mut self.angular_pulls, order);
        }
        self.renumber(|index| places[index as usize]);
    }

    /// Keeps the whole links, gives their ends new indices, and lists them anew.
    fn renumber(&mut self, place: impl Fn(u32) -> u32) {
        let (mut kept, mut joints) = (0, std::mem::take(&mut self.joints).into_iter().peekable());
        self.first = vec![NO_LINK; self.pulls.len()];
        self.woven = vec![0; self.pulls.len()];
        for number in 0..self.links.len() {
            let (link, joint) = (self.links[number], joints.next_if(|joint| joint.link == number));
            if link.is_whole() {
                self.links[kept] = Link { ends: link.ends.map(&place), ..link };
                self.joints.extend(joint.map(|joint| Joint { link: kept, ..joint }));
                if number < self.dashpots.len() {
                    self.dashpots[kept] = self.dashpots[number];
                }
                self.add_member(kept);
                kept += 1;
            } else {
                self.attachments.remove(&link.id);
                self.routes.remove(&link.id);
                self.styles.remove(&link.id);
            }
        }
        self.links.truncate(kept);
        self.dashpots.truncate(kept);
        self.mark_dirty();
    }
}

/// Whether a bond of this kind is made at one point of both bodies, and has no length.
pub(crate) fn is_pinned(kind: BondKind) -> bool {
    matches!(kind, BondKind::Hinge | BondKind::Weld | BondKind::Slider)
}
