//! The pairs that may touch soon, kept from substep to substep.
//!
//! Each body has a *berth*: a box around it and the way ahead of it. The pairs are just those whose
//! berths overlap, so they change only when a body outgrows its berth. A body of several parts has a
//! pair for each part, by that part's share of the berth.

use flipbook_formats::Walls;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::block::{Block, LANES, lanes};
use super::pairs::{Pairs, Turn};
use super::resting::Side;
use super::support::{Bearing, Support};
use super::touch::Other;
use crate::columns::{rearrange, retain};
use crate::geometry::{Arena, Bounds, Grid, quantile};
use crate::threads::select;
use crate::world::World;

/// Grains of margin around a berth.
const MARGIN: f64 = 0.5;
/// Substeps of way that a berth holds, and the most sizes of its body that they may come to.
const FORESIGHT: f64 = 12.0;
const LONGEST_WAY: f64 = 1.5;

#[derive(Serialize, Deserialize)]
pub(super) struct Near {
    pub pairs: Pairs,
    berths: Vec<Bounds>,
    /// The berths of the solid bodies.
    #[serde(skip)]
    grid: Grid,
}

impl Near {
    pub fn new(world: &World) -> Self {
        let mut near =
            Self { pairs: Pairs::new(world.len()), berths: Vec::new(), grid: Grid::default() };
        near.file(world);
        near
    }

    /// Fills the grid anew.
    pub fn file(&mut self, world: &World) {
        let size = |index: usize| {
            2.0 * (world.hull(index).reach().max_element() + MARGIN * world.grain(index))
        };
        self.grid.reset(2.0 * quantile(world.len(), 0.5, size), world.len());
        for (index, &berth) in self.berths.iter().enumerate() {
            if world.is_solid(index) && berth != Bounds::NOWHERE {
                self.grid.insert(index, berth);
            }
        }
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Whether a body that stays within `swept` can meet only those that it is paired with.
    #[inline]
    pub fn covers(&self, index: usize, swept: Bounds) -> bool {
        self.berths[index].contains(swept)
    }

    /// Brings berths and pairs up to date, for substeps of length `h`.
    pub fn update(&mut self, world: &World, sides: &[Side], support: &mut Support, h: f64) {
        let arena = Arena::new(&world.room.stage);
        self.berths.resize(world.len(), Bounds::NOWHERE);
        let around = |index: usize, way: DVec2, margin: f64| {
            let reach = sides[index].hull.reach() + margin * sides[index].grain;
            Bounds::around(world.position[index] + way / 2.0, way.abs() / 2.0 + reach)
        };
        let moved = select(world.len(), |index| {
            let (side, berth, step) =
                (&sides[index], self.berths[index], world.velocity[index] * h);
            let widest = side.hull.reach() + 2.0 * MARGIN * side.grain + FORESIGHT * step.abs();
            !(side.is_particle
                | berth.size().cmple(2.0 * widest).all()
                    & berth.contains(around(index, step, MARGIN / 4.0)))
        });
        if moved.is_empty() {
            return;
        }
        let mut old_berths = Vec::with_capacity(moved.len());
        // For each body that has moved, its place among those plus 1.
        let mut turns = vec![0u32; world.len() + 1];
        for (turn, index) in (1..).zip(moved.iter().map(|&index| index as usize)) {
            let longest = LONGEST_WAY * sides[index].hull.size();
            let way = (world.velocity[index] * (h * FORESIGHT)).clamp_length_max(longest);
            old_berths.push(std::mem::replace(&mut self.berths[index], around(index, way, MARGIN)));
            turns[index] = turn;
            self.grid.remove(index);
        }
        self.drop_pairs(
            support,
            |index| turns[index.min(turns.len() - 1)] > 0,
            |berths, pair| {
                let own = share(
                    world,
                    sides,
                    pair.body as usize,
                    pair.parts[0],
                    berths[pair.body as usize],
                );
                match pair.other.index() {
                    Some(other) => !overlap(
                        &arena,
                        own,
                        share(world, sides, other, pair.parts[1], berths[other]),
                    ),
                    None => !is_walled(&arena, own),
                }
            },
        );

        // Adds the pairs that those bodies did not have in their old berths.
        let Self { pairs, berths, grid } = self;
        let before = |index: usize| match turns[index] {
            0 => berths[index],
            turn => old_berths[turn as usize - 1],
        };
        let mut found = Vec::new();
        for index in moved.into_iter().map(|index| index as usize) {
            let (berth, old, side) = (berths[index], before(index), &sides[index]);
            let share =
                |index: usize, part: u32, berth: Bounds| share(world, sides, index, part, berth);
            let walled =
                (side.moves() && is_walled(&arena, berth)).then(|| world.figure(index).parts());
            for part in walled.into_iter().flatten() {
                if is_walled(&arena, share(index, part, berth))
                    && !is_walled(&arena, share(index, part, old))
                {
                    for &wall in arena.walls_of(side.hull) {
                        pairs.add(
                            &Block::of(index, Other::Wall(wall), [side, &Side::WALL], [part, 0]),
                            0,
                        );
                    }
                }
            }
            if !world.census.is_solid[index] {
                continue;
            }
            arena.for_each_image(berth, grid.extent(), |shift| {
                grid.search(berth.shifted(shift), |other| {
                    if side.is_plain && sides[other].is_plain {
                        found.extend(
                            (!overlap(&arena, old, before(other))).then_some((other, [0; 2])),
                        );
                    } else if side.moves() || sides[other].moves() {
                        let meet = |[own, part]: [u32; 2], berths: [Bounds; 2]| {
                            overlap(
                                &arena,
                                share(index, own, berths[0]),
                                share(other, part, berths[1]),
                            )
                        };
                        let offsets = centres(&sides[other], berths[other])
                            + -centres(side, berth.shifted(shift));
                        world.figure(index).pairs_near(&world.figure(other), offsets, |parts| {
                            let is_new = meet(parts, [berth, berths[other]])
                                && !meet(parts, [old, before(other)]);
                            found.extend(is_new.then_some((other, parts)));
                        });
                    }
                });
            });
            grid.insert(index, berth);
            found.sort_unstable();
            found.dedup();
            for (other, [own, part]) in found.drain(..) {
                if (side.moves() || sides[other].moves()) && !world.bonds.joins([index, other]) {
                    let ([a, b], parts) = if side.moves() {
                        ([index, other], [own, part])
                    } else {
                        ([other, index], [part, own])
                    };
                    pairs.add(
                        &Block::of(a, Other::Body(b as u32), [&sides[a], &sides[b]], parts),
                        0,
                    );
                }
            }
        }
    }

    /// Takes out the pairs that are `over`, among those with a side that is `suspect`.
    fn drop_pairs(
        &mut self,
        support: &mut Support,
        is_suspect: impl Fn(usize) -> bool + Sync,
        is_over: impl Fn(&[Bounds], Bearing) -> bool + Sync,
    ) {
        let berths = &self.berths;
        let over = self.pairs.survey(|Turn { region, blocks, .. }, over| {
            for (number, block) in blocks.iter().enumerate() {
                let suspects = (0..LANES).fold(0, |mask, lane| {
                    let [a, b] = block.sides(lane);
                    mask | u8::from(is_suspect(a) | is_suspect(b)) << lane
                });
                for lane in lanes(suspects & block.live) {
                    if is_over(berths, block.bearing(lane)) {
                        over.push(([region, number], lane));
                    }
                }
            }
        });
        for (address, lane) in over {
            if self.pairs[address].holding >> lane & 1 == 1 {
                support.change(self.pairs[address].bearing(lane), false);
            }
            self.pairs.remove(address, lane);
        }
    }

    /// Drops the berths and pairs of the bodies that do not stay as they are.
    pub fn forget(&mut self, support: &mut Support, stays: &[bool]) {
        for index in (0..self.berths.len()).filter(|&index| !stays[index]) {
            self.grid.remove(index);
            self.berths[index] = Bounds::NOWHERE;
        }
        self.drop_pairs(support, |index| stays.get(index) == Some(&false), |_, _| true);
    }

    /// Follows the world in dropping bodies that do not stay.
    pub fn retain(&mut self, support: &mut Support, stays: &[bool]) {
        self.forget(support, stays);
        let mut places = vec![0];
        for &stays in stays {
            places.push(places[places.len() - 1] + usize::from(stays));
        }
        self.pairs.renumber(|index| places[index]);
        retain(&mut self.berths, stays);
        self.grid.rekey(|key| places[key]);
    }

    /// Follows a world that has been rearranged.
    pub fn rearrange(&mut self, world: &World, order: &[u32]) {
        let mut places = vec![0; order.len()];
        (0..).zip(order).for_each(|(place, &index)| places[index as usize] = place);
        let pairs = std::mem::replace(&mut self.pairs, Pairs::new(0));
        self.pairs = pairs.rearranged(world.len(), |index| places[index]);
        rearrange(&mut self.berths, order);
        self.file(world);
    }
}

#[inline]
fn overlap(arena: &Arena, a: Bounds, b: Bounds) -> bool {
    let mut overlaps = false;
    arena.for_each_image(a, b, |shift| overlaps |= a.shifted(shift).overlaps(b));
    overlaps
}

fn is_walled(arena: &Arena, berth: Bounds) -> bool {
    arena.walls == Walls::Bounce && berth != Bounds::NOWHERE && arena.is_near_wall(berth)
}

/// Where the centre of a body can be while it stays in `berth`.
fn centres(side: &Side, berth: Bounds) -> Bounds {
    berth.grown(-side.hull.reach())
}

/// Where one of its parts can be meanwhile.
#[inline]
fn share(world: &World, sides: &[Side], index: usize, part: u32, berth: Bounds) -> Bounds {
    match sides[index].is_plain {
        true => berth,
        false => centres(&sides[index], berth) + world.figure(index).piece(part).bounds(),
    }
}
