//! The bonds between bodies, above both contact solvers.
//!
//! A bond that stretches is a force ([`springs`]). One that does not is a *tie*, and all ties are
//! solved together around each step ([`ties`]). This file keeps the bonds themselves, as bodies
//! come, go and merge.

mod calm;
mod reaction;
mod report;
mod rows;
pub(crate) mod springs;
mod system;
mod ties;
mod upkeep;

use std::sync::{Arc, OnceLock};

pub(crate) use calm::Calm;
use flipbook_formats::animation::{Bond, BondKind, Event, EventKind, Weave};
use glam::DVec2;
pub(crate) use reaction::{Reaction, tied_with};
use serde::{Deserialize, Serialize};
pub(crate) use springs::Law;
pub(crate) use ties::{Tie, Ties};

use crate::columns::{rearrange, retain};
use crate::geometry::{Arena, heading};
use crate::journal::Journal;
use crate::world::World;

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
    law: u32,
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

#[derive(Serialize, Deserialize)]
pub(crate) struct Bonds {
    /// In order of id.
    pub links: Vec<Link>,
    laws: Vec<Law>,
    /// In order of their links.
    pub ties: Vec<Tie>,
    /// The first link of each body. This and the next two end where the bonded bodies do.
    first: Vec<u32>,
    /// How many of its neighbours in an object each body still holds.
    woven: Vec<u8>,
    /// The acceleration that springs give each body.
    pub pulls: Vec<DVec2>,
    next_id: u32,
    /// The ids of the ends of those that have broken in this step.
    pub snapped: Vec<[u32; 2]>,
    /// Whether a merge has moved an end in this step.
    pub has_followed: bool,
    /// The time since the ties' sums of impulse were started.
    window: f64,
    /// What the springs ask of the step.
    rates: springs::Rates,
    /// Counts the changes to the ties, so that others can tell.
    #[serde(skip)]
    pub edition: u64,
    /// Counts the changes to all links.
    #[serde(skip)]
    revision: u64,
    #[serde(skip)]
    cast: OnceLock<Arc<Vec<Bond>>>,
}

impl Default for Bonds {
    fn default() -> Self {
        Self {
            links: Vec::new(),
            laws: vec![Law::new(0.0, 0.0, f64::INFINITY)],
            ties: Vec::new(),
            first: Vec::new(),
            woven: Vec::new(),
            pulls: Vec::new(),
            next_id: 0,
            snapped: Vec::new(),
            has_followed: false,
            window: 0.0,
            rates: Default::default(),
            edition: 0,
            revision: 0,
            cast: OnceLock::new(),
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
        self.enlist(self.links.len() - 1);
        self.touch();
    }

    /// Makes a tie of the bond that was added last.
    pub fn tie_last(&mut self, tie: Tie) {
        self.ties.push(tie.of_link(self.links.len() - 1));
    }

    fn touch(&mut self) {
        (self.edition, self.revision, self.cast) =
            (self.edition + 1, self.revision + 1, OnceLock::new());
    }

    fn cover(&mut self, count: usize) {
        if self.first.len() < count {
            self.first.resize(count, NO_LINK);
            self.woven.resize(count, 0);
            self.pulls.resize(count, DVec2::ZERO);
        }
    }

    /// Puts a link in the lists of both its ends.
    fn enlist(&mut self, number: usize) {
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

    /// Whether a bond joins the two, so that they do not collide.
    #[inline]
    pub fn joins(&self, [a, b]: [usize; 2]) -> bool {
        !self.is_empty() && self.partners(a).any(|(_, other)| other == b)
    }

    /// Whether a particle has all eight of its neighbours, so that no other can reach it.
    #[inline]
    pub fn is_buried(&self, index: usize) -> bool {
        self.woven.get(index) == Some(&8)
    }

    /// Whether it has any.
    #[inline]
    pub fn is_woven(&self, index: usize) -> bool {
        self.woven.get(index).is_some_and(|&count| count > 0)
    }

    fn tie_of(&self, link: usize) -> Option<usize> {
        self.ties.binary_search_by_key(&link, |tie| tie.link).ok()
    }

    fn sever(&mut self, number: usize) {
        let link = &mut self.links[number];
        link.law = BROKEN;
        if link.weave != Weave::None {
            link.indices().into_iter().for_each(|end| self.woven[end] -= 1);
        }
        self.revision += 1;
        self.edition += u64::from(self.tie_of(number).is_some());
    }

    /// Takes out the links that are broken, between two steps.
    pub fn tidy(&mut self) {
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
        let (mut kept, mut ties) = (0, std::mem::take(&mut self.ties).into_iter().peekable());
        self.first = vec![NO_LINK; self.pulls.len()];
        self.woven = vec![0; self.pulls.len()];
        for number in 0..self.links.len() {
            let (link, tie) = (self.links[number], ties.next_if(|tie| tie.link == number));
            if link.is_whole() {
                self.links[kept] = Link { ends: link.ends.map(&place), ..link };
                self.ties.extend(tie.map(|tie| tie.of_link(kept)));
                self.enlist(kept);
                kept += 1;
            }
        }
        self.links.truncate(kept);
        self.touch();
    }
}

/// Breaks a bond under its load.
pub(crate) fn snap(world: &mut World, journal: &mut Journal, number: usize) {
    let [a, b] = world.bonds.links[number].indices();
    let arena = Arena::new(&world.room.stage);
    let DVec2 { x, y } = match world
        .bonds
        .tie_of(number)
        .filter(|_| world.bonds.links[number].kind == BondKind::Hinge)
    {
        Some(tie) => {
            world.position[a] + heading(world.turn(a).angle).rotate(world.bonds.ties[tie].pins[0])
        }
        None => world.position[a] + arena.nearest(world.position[b] - world.position[a]) / 2.0,
    };
    journal.record(Event { x, y, ..world.event(EventKind::Break, a, Some(b)) });
    world.bonds.snapped.push([a, b].map(|end| world.bodies[end].id));
    world.bonds.sever(number);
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
    let turns = pair.map(|index| heading(world.turn(index).angle));
    let bonds = &mut world.bonds;
    bonds.cover(kept.max(gone) + 1);
    bonds.pulls[kept] = bonds.pulls[kept].lerp(bonds.pulls[gone], share);
    for (which, index) in pair.into_iter().enumerate() {
        for (number, other) in bonds.partners(index).collect::<Vec<_>>() {
            let (side, tie) =
                (usize::from(bonds.links[number].ends[1] as usize == index), bonds.tie_of(number));
            // Two ties between the same bodies would contradict each other.
            let is_second =
                |(own, partner): (usize, usize)| partner == other && bonds.tie_of(own).is_some();
            if pair.contains(&other)
                || (index == gone && bonds.links[number].weave != Weave::None)
                || (index == gone && tie.is_some() && bonds.partners(kept).any(is_second))
            {
                bonds.sever(number);
                continue;
            }
            if let Some(tie) = tie.filter(|_| bonds.links[number].kind == BondKind::Hinge) {
                let pin = &mut bonds.ties[tie].pins[side];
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
    bonds.touch();
}
