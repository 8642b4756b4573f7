//! The bonds between bodies, as bodies come, go and merge.
//!
//! A bond that stretches is a force. One that does not is a *joint*, and is solved as a constraint.

mod law;
mod report;

use std::sync::{Arc, OnceLock};

use flipbook_formats::animation::{Bond, BondKind, Event, EventKind, Weave};
use glam::{DVec2, DVec3};
pub(crate) use law::{Law, limited};
use serde::{Deserialize, Serialize};

use crate::math::{heading, rearrange, retain};
use crate::world::{Boundary, EventLog, World};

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

/// What a bond that is a constraint has beyond its link.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Joint {
    pub link: usize,
    /// Where a hinge is on each end, from its centre of mass at the angle 0.
    pub pins: [DVec2; 2],
    /// The spin of the second end against the first, and the most torque that keeps it up.
    pub motor: Option<[f64; 2]>,
    /// Above 0 for a spring's dashpot that is too stiff to be a force.
    pub damping: f64,
    /// The mean force of its two rows in the last step, and the motor's torque.
    pub force: DVec3,
    /// The running mean of that force, by which it breaks.
    pub strain: DVec2,
    /// For the first joint of an island: for how many seconds of film one has borne a force with no bound.
    pub unbounded_for: f64,
    /// Whether it has been given its first force.
    pub has_first_force: bool,
}

/// The bounds of the springs' ω² and of their rate of damping, and the highest ω² of one spring that is
/// no part of an object.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Rates(pub [f64; 2], pub f64);

#[derive(Serialize, Deserialize)]
pub(crate) struct Bonds {
    /// All bonds, in order of id.
    pub links: Vec<Link>,
    pub laws: Vec<Law>,
    /// While any is damped: the length of each link, and its dashpot's force, at the last evaluation.
    /// A length that has jumped since then is forgotten.
    pub dashpots: Vec<Option<[f64; 2]>>,
    /// The rods, ropes and hinges, in order of their links.
    pub joints: Vec<Joint>,
    /// The first link of each body. This and the next two end where the bonded bodies do.
    first: Vec<u32>,
    /// How many of its neighbours in an object each body still holds.
    woven: Vec<u8>,
    /// The acceleration that springs give each body.
    pub pulls: Vec<DVec2>,
    /// How many times the accelerations hold those at present.
    pub applied_weight: f64,
    next_id: u32,
    /// The ids of the ends of those that have broken in this step.
    pub snapped: Vec<[u32; 2]>,
    /// Whether a merge has moved an end in this step.
    pub has_followed: bool,
    /// What the springs ask of the step.
    pub rates: Rates,
    /// Counts the changes to all links.
    #[serde(skip)]
    pub revision: u64,
    #[serde(skip)]
    as_filmed: OnceLock<Arc<Vec<Bond>>>,
}

impl Default for Bonds {
    fn default() -> Self {
        Self {
            links: Vec::new(),
            laws: vec![Law::new(0.0, 0.0, f64::INFINITY)],
            joints: Vec::new(),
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
            length,
        });
        self.next_id += 1;
        self.add_member(self.links.len() - 1);
        self.mark_dirty();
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

    /// What springs have added to a body's acceleration at present.
    pub fn applied_pull(&self, index: usize) -> DVec2 {
        self.pulls.get(index).map_or(DVec2::ZERO, |pull| pull * self.applied_weight)
    }

    /// Whether a bond joins the two, so that they do not collide.
    #[inline]
    pub fn joins(&self, [a, b]: [usize; 2]) -> bool {
        !self.is_empty() && self.partners(a).any(|(_, other)| other == b)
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

    fn joint_of(&self, link: usize) -> Option<usize> {
        self.joints.binary_search_by_key(&link, |joint| joint.link).ok()
    }

    fn break_link(&mut self, number: usize) {
        let link = &mut self.links[number];
        link.law = BROKEN;
        if link.weave != Weave::None {
            link.indices().into_iter().for_each(|end| self.woven[end] -= 1);
        }
        self.revision += 1;
    }

    /// Takes out the links that are broken, between two steps.
    pub fn compact(&mut self) {
        if self.links.iter().any(|link| !link.is_whole()) {
            self.renumber(|index| index);
        }
        if self.is_empty() {
            (self.first, self.woven, self.pulls) = Default::default();
        }
    }

    /// Follows the world in dropping bodies that do not stay, and their bonds with them.
    pub fn retain(&mut self, stays: &[bool]) {
        if self.first.is_empty() {
            return;
        }
        for link in
            self.links.iter_mut().filter(|link| link.ends.iter().any(|&end| !stays[end as usize]))
        {
            link.law = BROKEN;
        }
        let count =
            |kept: &mut u32, &stays: &bool| Some(std::mem::replace(kept, *kept + u32::from(stays)));
        let places: Vec<u32> = stays.iter().scan(0, count).collect();
        retain(&mut self.pulls, stays);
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
            }
        }
        self.links.truncate(kept);
        self.dashpots.truncate(kept);
        self.mark_dirty();
    }
}

/// Breaks a bond under its load.
pub(crate) fn snap(world: &mut World, log: &mut EventLog, number: usize) {
    let [a, b] = world.bonds.links[number].indices();
    let boundary = Boundary::new(&world.room.stage);
    let DVec2 { x, y } = match world
        .bonds
        .joint_of(number)
        .filter(|_| world.bonds.links[number].kind == BondKind::Hinge)
    {
        Some(joint) => {
            world.position[a]
                + heading(world.rotation(a).angle).rotate(world.bonds.joints[joint].pins[0])
        }
        None => world.position[a] + boundary.nearest(world.position[b] - world.position[a]) / 2.0,
    };
    log.record(Event { x, y, ..world.event(EventKind::Break, a, Some(b)) });
    world.bonds.snapped.push([a, b].map(|end| world.bodies[end].id));
    world.bonds.break_link(number);
}

/// Cuts the bonds of a body that is gone.
pub(crate) fn drop_all(world: &mut World, index: usize) {
    let links: Vec<usize> = world.bonds.partners(index).map(|(link, _)| link).collect();
    links.into_iter().for_each(|link| world.bonds.break_link(link));
}

/// Hands the bonds of a body that is `gone` to the one that it has merged into, but for those
/// that made it part of an object. `shifts` lead from
/// the centres of the two, `kept` first, to that of the merged body: a hinge stays where it is.
pub(crate) fn follow(
    world: &mut World,
    pair @ [kept, gone]: [usize; 2],
    shifts: [DVec2; 2],
    share: f64,
) {
    if pair.iter().all(|&index| world.bonds.partners(index).next().is_none()) {
        return;
    }
    let turns = pair.map(|index| heading(world.rotation(index).angle));
    let bonds = &mut world.bonds;
    bonds.cover(kept.max(gone) + 1);
    bonds.pulls[kept] = bonds.pulls[kept].lerp(bonds.pulls[gone], share);
    for (which, index) in pair.into_iter().enumerate() {
        for (number, other) in bonds.partners(index).collect::<Vec<_>>() {
            let (side, joint) = (
                usize::from(bonds.links[number].ends[1] as usize == index),
                bonds.joint_of(number),
            );
            // Two joints between the same bodies would contradict each other.
            let is_second =
                |(own, partner): (usize, usize)| partner == other && bonds.joint_of(own).is_some();
            if pair.contains(&other)
                || (index == gone && bonds.links[number].weave != Weave::None)
                || (index == gone && joint.is_some() && bonds.partners(kept).any(is_second))
            {
                bonds.break_link(number);
                continue;
            }
            if let Some(joint) = joint.filter(|_| bonds.links[number].kind == BondKind::Hinge) {
                let pin = &mut bonds.joints[joint].pins[side];
                *pin = (turns[0] * DVec2::new(1.0, -1.0))
                    .rotate(turns[which].rotate(*pin) - shifts[which]);
            }
            if index == gone {
                let link = &mut bonds.links[number];
                link.ends[side] = kept as u32;
                link.next[side] = std::mem::replace(&mut bonds.first[kept], number as u32);
            }
        }
    }
    (bonds.first[gone], bonds.has_followed) = (NO_LINK, true);
    bonds.mark_dirty();
}
