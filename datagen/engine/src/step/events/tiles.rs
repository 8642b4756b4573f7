//! The free flight of many bodies, in tiles that run side by side.
//!
//! A tile owns a run of bodies that lie close together, and flies them with a margin of copies of
//! those around. The outermost copies miss neighbours and may go wrong. If every copy that came
//! near the tile's own bodies ends with the same bits as its original, then so do all impacts
//! between tiles, and the result stands. If not, nothing is changed.
//!
//! The tiles depend on the bodies alone, so one thread takes the same way as many.

use std::ops::Range;

use glam::DVec2;
use rayon::prelude::*;

use super::mover::usual_sweep;
use super::{EventLoop, Scope};
use crate::dynamics::ContactCache;
use crate::math::{Aabb, over_parts, quantile};
use crate::world::{Boundary, EventLog, World};

/// The most bodies that a tile owns.
const TILE: usize = 32_000;
/// Bodies in a row that are passed over together in the search for copies.
const RUN: usize = 128;

/// How a body's path has ended.
#[derive(Clone, Copy)]
struct End {
    position: DVec2,
    velocity: DVec2,
    way: f32,
}

struct TileResult {
    owned: Vec<End>,
    copies: Vec<(usize, End)>,
    /// Holds its own moving bodies, all along.
    trails: Aabb,
    log: EventLog,
}

pub(in crate::step) fn suit(world: &World) -> bool {
    world.cache.solids > TILE
        && world.bonds.is_empty()
        && world.cache.driven.is_empty()
        && !world.cache.has_torques
        && world.cache.particles.is_empty()
        && !Boundary::new(&world.room.stage).wraps()
}

/// Flies all bodies for `dt`, or does nothing and tells so: a tile meets anything but plain bounces,
/// or the tiles disagree.
pub(in crate::step) fn fly(world: &mut World, log: &mut EventLog, dt: f64) -> bool {
    let count = world.len();
    let farthest =
        |range: Range<usize>| range.map(|i| world.path(i).travel(dt)).fold(0.0, f64::max);
    let size = quantile(count, 0.95, |index| world.outer_box(index).size());
    let margin = 4.0 * (over_parts(0..count, &farthest, &f64::max) + size);
    let sweep = usual_sweep(world, count, |index| index, dt);
    let runs = (0..count).into_par_iter().step_by(RUN);
    let runs: Vec<Aabb> = runs.map(|start| around(world, start..count.min(start + RUN))).collect();

    let tiles = halved(0..count);
    let fly_tile = |events: &mut EventLoop, owned: &Range<usize>| {
        let members = members(world, &runs, owned.clone(), margin)?;
        let first = members.partition_point(|&index| (index as usize) < owned.start);
        let owns = first..first + owned.len();
        let (mut part, mut own_log) = (world.part(&members), EventLog::default());
        own_log.keeps_bounces = log.needs_bounces();
        own_log.trace.interest = log.trace.interest.clone();
        let scope = Scope::Tile { sweep, population: count, owns: owns.clone() };
        let (flown, _) =
            events.run(&mut part, &mut own_log, &mut ContactCache::new(), dt, scope).ok()?;
        let is_plain = flown == dt && part.is_cache_fresh() && own_log.warnings.is_empty();
        let mut tile = TileResult {
            owned: Vec::with_capacity(owned.len()),
            copies: Vec::new(),
            trails: Aabb::NOWHERE,
            log: own_log,
        };
        for (local, &index) in members.iter().enumerate() {
            let (index, mover) = (index as usize, events.movers.get(local));
            let way = mover.map_or_else(|| world.path(index).travel(dt) as f32, |mover| mover.way);
            let way = if world.cache.is_solid[index] { 1.001 * way } else { 0.0 };
            let end = End { position: part.position[local], velocity: part.velocity[local], way };
            if !(is_plain && f64::from(way) <= margin / 2.0) {
                return None;
            } else if !owns.contains(&local) {
                tile.copies.push((index, end));
            } else {
                tile.owned.push(end);
                if !world.cache.is_fixed[index] {
                    tile.trails = tile.trails.union(trail(world, index, way));
                }
            }
        }
        Some(tile)
    };
    let flown: Option<Vec<TileResult>> =
        tiles.par_iter().map_init(EventLoop::default, fly_tile).collect();
    let Some(flown) = flown.filter(|flown| agree(world, &tiles, flown)) else { return false };

    let mut events = Vec::new();
    for (owned, tile) in tiles.into_iter().zip(flown) {
        for (index, end) in owned.zip(tile.owned) {
            (world.position[index], world.velocity[index]) = (end.position, end.velocity);
        }
        log.collisions += tile.log.collisions - tile.log.events.len() as u64;
        log.ledger.absorb(tile.log.ledger);
        events.extend(tile.log.events);
        log.trace.impacts.extend(tile.log.trace.impacts);
    }
    // Plain bounces change no spin.
    let rotations =
        world.rotations.iter_mut().zip(&world.cache.is_fixed).filter(|(_, is_fixed)| !**is_fixed);
    rotations.for_each(|(rotation, _)| *rotation = rotation.after(dt, 0.0));
    events.sort_by(|a, b| a.time.total_cmp(&b.time));
    events.into_iter().for_each(|event| log.record(event));
    true
}

/// Halves a range again and again, as the bodies are halved when they are sorted.
fn halved(range: Range<usize>) -> Vec<Range<usize>> {
    if range.len() <= TILE {
        return vec![range];
    }
    let middle = range.start + range.len() / 2;
    [halved(range.start..middle), halved(middle..range.end)].concat()
}

/// A box that holds a body, wherever it gets to by going so far.
fn trail(world: &World, index: usize, way: f32) -> Aabb {
    Aabb::around(
        world.position[index],
        DVec2::splat(world.cache.solid_radii[index] + f64::from(way)),
    )
}

fn around(world: &World, bodies: impl Iterator<Item = usize>) -> Aabb {
    bodies.map(|index| trail(world, index, 0.0)).fold(Aabb::NOWHERE, Aabb::union)
}

/// A tile's own bodies and the solid ones within `margin`, in order. `None` if they are too many.
fn members(world: &World, runs: &[Aabb], owned: Range<usize>, margin: f64) -> Option<Vec<u32>> {
    let has_fixed = world.cache.is_fixed[owned.clone()].contains(&true);
    let (first, end) = (owned.start.div_ceil(RUN), owned.end / RUN);
    let region = if has_fixed {
        around(world, owned.clone().filter(|&index| !world.cache.is_fixed[index]))
    } else {
        let ends = around(world, (owned.start..first * RUN).chain(end * RUN..owned.end));
        runs[first..end].iter().copied().fold(ends, Aabb::union)
    };
    let region = region.grown(DVec2::splat(margin));
    let near =
        (0..runs.len()).filter(|run| !(first..end).contains(run) && runs[*run].overlaps(region));
    let is_copied = |&index: &usize| {
        !owned.contains(&index)
            && world.cache.is_solid[index]
            && trail(world, index, 0.0).overlaps(region)
    };
    let copies = near.flat_map(|run| run * RUN..world.len().min((run + 1) * RUN)).filter(is_copied);
    let mut members: Vec<u32> = copies.map(|index| index as u32).collect();
    let is_worth_it = members.len() < owned.len() * 2 / 3;
    let place = members.partition_point(|&index| (index as usize) < owned.start);
    members.splice(place..place, owned.start as u32..owned.end as u32);
    is_worth_it.then_some(members)
}

fn agree(world: &World, tiles: &[Range<usize>], flown: &[TileResult]) -> bool {
    flown.par_iter().all(|tile| {
        tile.copies.iter().all(|&(index, copy)| {
            let owner = tiles.partition_point(|owned| owned.end <= index);
            let original = flown[owner].owned[index - tiles[owner].start];
            (copy.position, copy.velocity) == (original.position, original.velocity)
                || !trail(world, index, copy.way.max(original.way)).overlaps(tile.trails)
        })
    })
}

#[cfg(test)]
mod tests {
    use flipbook_formats::scene::Scene;

    use super::*;
    use crate::InstructionSet;
    use crate::math::bisected;

    #[test]
    fn tiles_give_the_bits_of_one_flight_through_all() {
        let text =
            "[room]\nwidth,2600\nheight,2600\n[bodies]\nradius,speed,count\n1..3,0..300,70000";
        let scene = Scene::parse(text.as_bytes(), std::path::Path::new(""), &[]).unwrap();
        let mut tiled =
            crate::setup::populate(&scene, InstructionSet::Best.level(), &|_| {}).unwrap().world;
        tiled.rearrange(&bisected(&tiled.position));
        let mut whole = tiled.part(&(0..70_000).collect::<Vec<_>>());
        let mut logs = [EventLog::default(), EventLog::default()];
        for _ in 0..3 {
            assert!(fly(&mut tiled, &mut logs[0], 0.02));
            let scope = Scope::Whole { is_soft: &[], seeds: &[], is_disturbed: false };
            EventLoop::default()
                .run(&mut whole, &mut logs[1], &mut ContactCache::new(), 0.02, scope)
                .unwrap();
            assert!(tiled.position == whole.position && tiled.velocity == whole.velocity);
            assert_eq!(logs[0].collisions, logs[1].collisions);
        }
    }
}
