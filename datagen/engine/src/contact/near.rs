//! The pairs that may touch soon, kept from substep to substep.
//!
//! Each body has a *berth*: a box around it and the way ahead of it. The list holds just the pairs
//! whose berths overlap, so it changes only when a body outgrows its berth.

use flipbook_formats::Walls;
use glam::DVec2;

use super::touch::{Other, Touch};
use crate::geometry::{Arena, Bounds, Grid, quantile};
use crate::world::{World, retain};

/// Grains of margin around a berth.
const MARGIN: f64 = 0.5;
/// Substeps of way that a berth holds, and the most sizes of its body that they may come to.
const FORESIGHT: f64 = 12.0;
const LONGEST_WAY: f64 = 1.5;

/// A berth that overlaps nothing.
const NOWHERE: Bounds = Bounds { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub body: u32,
    pub other: Other,
    pub touch: Touch,
    /// The force between them in the last substep.
    pub load: f64,
    /// The half kick that it gives at the end of this flight, along the normal of the start.
    pub kick: f64,
    /// Whether the soft contacts see to it in this substep.
    pub is_resting: bool,
    /// The overlap that they were found with and still have. They are eased out of it by position
    /// alone, and the contact takes it for their outline. Infinite until they are first measured.
    pub slack: f64,
}

impl Pair {
    /// The gap, beyond the slack.
    pub fn clearance(&self) -> f64 {
        self.touch.gap + self.slack
    }

    /// The indices of both sides, with `wall` for a wall.
    pub fn sides(&self, wall: usize) -> [usize; 2] {
        [self.body as usize, self.other.index().unwrap_or(wall)]
    }
}

pub(super) struct Near {
    pub pairs: Vec<Pair>,
    berths: Vec<Bounds>,
    grid: Grid,
}

impl Near {
    pub fn new(world: &World) -> Self {
        let size = |index: usize| {
            2.0 * (world.hull(index).reach().max_element() + MARGIN * world.grain(index))
        };
        let mut grid = Grid::default();
        grid.reset((1.6 * quantile(world.len(), 0.5, size)).max(f64::MIN_POSITIVE), world.len());
        Self { pairs: Vec::new(), berths: Vec::new(), grid }
    }

    /// Whether a body that stays within `swept` can meet only those that it is paired with.
    pub fn covers(&self, index: usize, swept: Bounds) -> bool {
        self.berths[index].contains(swept)
    }

    /// Brings berths and pairs up to date, for substeps of length `h`. `reach` is each body's reach
    /// and grain.
    pub fn update(&mut self, world: &World, h: f64, reach: impl Fn(usize) -> (DVec2, f64)) {
        let arena = Arena::new(&world.room.stage);
        self.berths.resize(world.len(), NOWHERE);
        let mut moved = Vec::new();
        for index in 0..world.len() {
            let ((reach, grain), old) = (reach(index), self.berths[index]);
            let (position, step) = (world.position[index], world.velocity[index] * h);
            let around = |way: DVec2, margin: f64| {
                Bounds::around(position + way / 2.0, way.abs() / 2.0 + reach + margin)
            };
            let is_snug = old
                .size()
                .cmple(2.0 * (reach + 2.0 * MARGIN * grain + FORESIGHT * step.abs()))
                .all();
            if !(is_snug && old.contains(around(step, MARGIN * grain / 4.0))) {
                let way =
                    (step * FORESIGHT).clamp_length_max(2.0 * LONGEST_WAY * reach.max_element());
                self.berths[index] = around(way, MARGIN * grain);
                moved.push((index, old));
            }
        }
        if moved.is_empty() {
            return;
        }
        let berths = &self.berths;
        self.pairs.retain(|pair| match pair.other {
            Other::Body(other) => {
                overlap(&arena, berths[pair.body as usize], berths[other as usize])
            }
            Other::Wall(_) => is_walled(&arena, berths[pair.body as usize]),
        });
        self.pair_up(world, &arena, &moved);
    }

    /// Adds the pairs that the bodies which `moved` from their old berths did not have there.
    fn pair_up(&mut self, world: &World, arena: &Arena, moved: &[(usize, Bounds)]) {
        let Self { pairs, berths, grid } = self;
        let mut before = berths.clone();
        for &(index, old) in moved {
            before[index] = old;
            grid.remove(index);
        }
        for &(index, old) in moved {
            let (berth, is_fixed) = (berths[index], world.bodies[index].fixed);
            let pair = |other| Pair {
                body: index as u32,
                other,
                touch: Touch::default(),
                load: 0.0,
                kick: 0.0,
                is_resting: false,
                slack: f64::INFINITY,
            };
            if !is_fixed && is_walled(arena, berth) && !is_walled(arena, old) {
                pairs.extend(
                    arena.walls_of(world.hull(index)).iter().map(|&wall| pair(Other::Wall(wall))),
                );
            }
            if !world.is_solid(index) {
                continue;
            }
            let first = pairs.len();
            arena.for_each_image(berth, grid.extent(), |shift| {
                grid.search(berth.shifted(shift), |other| {
                    let is_known = overlap(arena, old, before[other])
                        || (arena.wraps()
                            && pairs[first..].iter().any(|pair| pair.other.index() == Some(other)));
                    if !(is_known || is_fixed && world.bodies[other].fixed) {
                        pairs.push(pair(Other::Body(other as u32)));
                    }
                });
            });
            grid.insert(index, berth);
        }
    }

    /// Drops the berths and pairs of some bodies, so that they are taken as new.
    pub fn forget(&mut self, bodies: &[usize]) {
        if bodies.is_empty() {
            return;
        }
        for &index in bodies {
            self.grid.remove(index);
            self.berths.get_mut(index).into_iter().for_each(|berth| *berth = NOWHERE);
        }
        let berths = &self.berths;
        self.pairs.retain(|pair| {
            pair.sides(pair.body as usize).iter().all(|&side| berths[side] != NOWHERE)
        });
    }

    /// Follows the world in dropping the bodies that do not stay.
    pub fn retain(&mut self, stays: &[bool]) {
        self.forget(&(0..stays.len()).filter(|&index| !stays[index]).collect::<Vec<_>>());
        let places: Vec<u32> = stays
            .iter()
            .scan(0, |next, &stays| Some(std::mem::replace(next, *next + u32::from(stays))))
            .collect();
        for Pair { body, other, .. } in &mut self.pairs {
            *body = places[*body as usize];
            if let Other::Body(other) = other {
                *other = places[*other as usize];
            }
        }
        retain(&mut self.berths, stays);
        self.grid.rekey(|key| places[key] as usize);
    }
}

#[inline]
fn overlap(arena: &Arena, a: Bounds, b: Bounds) -> bool {
    let mut overlaps = false;
    arena.for_each_image(a, b, |shift| overlaps |= a.shifted(shift).overlaps(b));
    overlaps
}

fn is_walled(arena: &Arena, berth: Bounds) -> bool {
    arena.walls == Walls::Bounce && berth != NOWHERE && arena.is_near_wall(berth)
}
