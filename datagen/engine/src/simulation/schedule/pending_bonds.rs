//! The bonds of a scene, each made as soon as its time has come and both its bodies are in the room.

use std::collections::{BTreeMap, BTreeSet};

use flipbook_formats::scene::{BondRow, Ends, Scene, Target};
use flipbook_formats::{Color, Diagnostic, limits};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::bonding::{self, Refusal};
use super::delay::Delays;
use crate::setup::neighbours;
use crate::world::{BodyDef, World};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum End {
    /// A row, and the number of one of its bodies or objects.
    Member(u32, u32),
    Id(u32),
}

impl End {
    pub fn of(def: &BodyDef) -> Self {
        Self::Member(def.material.row, def.body.member)
    }
}

/// The bonds that are yet to be made, each as its row, its ends and its colour.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct PendingBonds(Vec<(usize, [End; 2], Option<Color>)>);

impl PendingBonds {
    /// It needs no bodies, so that too many bonds are refused before any is made.
    pub fn of(scene: &Scene) -> Result<Self, Diagnostic> {
        let mut all = Vec::new();
        for (number, row) in scene.bonds.iter().enumerate() {
            let pairs = pairs(scene, &row.ends);
            if (all.len() + pairs.len()) as u64 > limits::BONDS {
                return Err(scene.locate_bond(row, too_many()));
            }
            let count = pairs.len() as u32;
            let bonds = (0..).zip(pairs).filter(|(_, [a, b])| a != b);
            all.extend(bonds.map(|(place, ends)| (number, ends, row.color(place, count))));
        }
        Ok(Self(all))
    }

    /// `world` is that of the start.
    pub(super) fn check(&self, scene: &Scene, world: &World) -> Result<(), Diagnostic> {
        let has_pending_bodies = scene.rows.iter().any(|row| row.is_late());
        let is_missing =
            |end: &End| matches!(*end, End::Id(id) if id >= world.next_id && !has_pending_bodies);
        for (earlier, (row, ends, _)) in (world.bonds.links.len() as u64..).zip(&self.0) {
            let row = &scene.bonds[*row];
            if row.start == 0.0 && ends.iter().any(is_missing) {
                let remedy = format!("there are {} bodies, counted from 0", world.next_id);
                return Err(
                    scene.locate_bond(row, Diagnostic::error("no body has this id", remedy))
                );
            }
            if earlier >= limits::BONDS {
                return Err(scene.locate_bond(row, too_many()));
            }
        }
        Ok(())
    }

    /// The ends of those that are `due`, in both orders.
    pub(super) fn due(&self, scene: &Scene, due: f64) -> BTreeSet<[End; 2]> {
        let bonds = self.0.iter().filter(|(row, ..)| scene.bonds[*row].start <= due);
        bonds.flat_map(|&(_, [a, b], _)| [[a, b], [b, a]]).collect()
    }

    /// Takes over what another has yet to make of the bonds that are `due`.
    pub fn skip_to(&mut self, scene: &Scene, due: f64, other: Self) {
        let is_due = |row: usize| scene.bonds.get(row).is_some_and(|bond| bond.start <= due);
        self.0.retain(|&(row, ..)| !is_due(row));
        self.0.extend(other.0.into_iter().filter(|&(row, ..)| is_due(row)));
        self.0.sort_by_key(|&(row, ..)| row);
    }

    /// The first `start` after `time`.
    pub fn next_start(&self, scene: &Scene, time: f64) -> f64 {
        let starts = self.0.iter().map(|&(row, ..)| scene.bonds[row].start);
        starts.filter(|&start| start > time).fold(f64::INFINITY, f64::min)
    }

    /// Makes those that are due by `due` and whose bodies are there. Gives the row of one that cannot
    /// be made. Those that start before the time beside `delays` have waited for their bodies.
    pub(super) fn bind<'a>(
        &mut self,
        scene: &'a Scene,
        world: &mut World,
        due: f64,
        (delays, first_start): (&mut Delays, f64),
    ) -> Option<(&'a BondRow, Refusal)> {
        let due_ones = self.0.iter().filter(|(row, ..)| scene.bonds[*row].start <= due);
        let pulleys = |row: usize| {
            scene.bonds[row].over.iter().map(|disc| End::Member(disc.row, disc.member))
        };
        let wanted = due_ones.flat_map(|&(row, ends, _)| ends.into_iter().chain(pulleys(row)));
        let mut found: BTreeMap<End, Vec<usize>> = wanted.map(|end| (end, Vec::new())).collect();
        if !found.is_empty() {
            for index in 0..world.len() {
                for end in [
                    End::Member(world.material[index].row, world.bodies[index].member),
                    End::Id(world.bodies[index].id),
                ] {
                    if let Some(indices) = found.get_mut(&end) {
                        indices.push(index);
                    }
                }
            }
        }
        let mut failed = None;
        self.0.retain(|&(number, ends, color)| {
            let row = &scene.bonds[number];
            if row.start > due {
                return true;
            }
            let places = row.attachments.map(|own| own.or(row.place));
            let pair = nearest(world, ends.map(|end| &found[&end][..]), places);
            let over: Option<Vec<usize>> =
                pulleys(number).map(|disc| found[&disc].first().copied()).collect();
            let Some((pair, over)) = pair.zip(over) else { return true };
            // A delay is made up for by the two bodies alone, so a rope over others takes none.
            let time =
                if row.start >= first_start && over.is_empty() { row.start } else { world.time };
            let make =
                |world: &mut World, pair| bonding::make(world, (number as u32, row), pair, &over);
            if let Err(refusal) = delays.bond(world, pair, time, make) {
                failed = failed.or(Some((row, refusal)));
            } else if color.is_some() || row.width.is_some() {
                world.bonds.styles.insert(world.bonds.last_id(), (color, row.width));
            }
            false
        });
        failed
    }
}

fn too_many() -> Diagnostic {
    Diagnostic::error(format!("the scene has more than {} bonds", limits::BONDS), "lower `count`")
}

fn pairs(scene: &Scene, ends: &Ends) -> Vec<[End; 2]> {
    let members = |target: &Target| -> Vec<End> {
        let (rows, only) = match target {
            Target::Id(id) => return vec![End::Id(*id)],
            Target::Rows(rows, only) => (rows, *only),
        };
        let of_row = |&row: &u32| {
            let count = scene.rows[row as usize].count();
            only.map_or(0..count, |member| member..count.min(member + 1))
                .map(move |member| End::Member(row, member))
        };
        rows.iter().flat_map(of_row).collect()
    };
    match ends {
        Ends::Chain(rows) if rows.len() == 1 => {
            let pairs = neighbours(&scene.rows[rows[0] as usize]).into_iter();
            pairs.map(|pair| pair.map(|member| End::Member(rows[0], member))).collect()
        }
        Ends::Chain(rows) => members(&Target::Rows(rows.clone(), None))
            .windows(2)
            .map(|pair| [pair[0], pair[1]])
            .collect(),
        Ends::Between(targets) => {
            let [a, b] = targets.each_ref().map(members);
            a.iter()
                .cycle()
                .zip(b.iter().cycle())
                .take(a.len().max(b.len()))
                .map(|(&a, &b)| [a, b])
                .collect()
        }
    }
}

/// An object is held by its particle that is nearest to the place where the bond is attached, or else to the other end.
fn nearest(
    world: &World,
    [these, those]: [&[usize]; 2],
    places: [Option<[f64; 2]>; 2],
) -> Option<[usize; 2]> {
    let closest = |indices: &[usize], point: DVec2| {
        let distance =
            |index: usize| (world.position[index].distance_squared(point), world.bodies[index].id);
        indices.iter().copied().reduce(|a, b| if distance(b) < distance(a) { b } else { a })
    };
    let middle =
        those.iter().map(|&index| world.position[index]).sum::<DVec2>() / those.len() as f64;
    let a = closest(these, places[0].map_or(middle, DVec2::from))?;
    Some([a, closest(those, places[1].map_or(world.position[a], DVec2::from))?])
}
