//! A disc of stars that thins out exponentially, and turns fast enough to bear its own attraction.

use flipbook_formats::scene::{BodyRow, Column, Layout};
use glam::DVec2;
use rayon::prelude::*;

use super::{Group, orbit};
use crate::forces::strength;
use crate::math::{Purpose, Rng, heading};
use crate::world::BodyDef;

/// Scale lengths from the centre to the rim.
const RIM: f64 = 4.0;
/// The stray speed, in shares of the speed that the disc's own mass calls for. A colder disc clumps.
const WARMTH: f64 = 0.35;
/// The rotation curve is measured on so many rings, at so many points of each.
const RINGS: usize = 48;
const SPOKES: usize = 12;

/// A star's distance from the centre, as a share of the rim's. Its density is r·exp(−r).
pub(super) fn radius(rng: &mut Rng) -> f64 {
    let mut draws =
        std::iter::repeat_with(|| -libm::log((1.0 - rng.share()) * (1.0 - rng.share())) / RIM);
    draws.find(|&radius| radius <= 1.0).unwrap_or(1.0)
}

/// Whether the row gives the whole galaxy a velocity, and its host has none of its own.
pub(super) fn carries_its_host(group: &Group) -> bool {
    let is_idle = |host: &BodyRow| {
        !has_velocity(host) && host.host().is_none() && host.flag(Column::Fixed) != Some(true)
    };
    group.row.layout() == Layout::Galaxy
        && has_velocity(group.row)
        && group.row.host().is_some_and(|host| is_idle(&group.scene.rows[host.row as usize]))
}

fn has_velocity(row: &BodyRow) -> bool {
    [Column::Vx, Column::Vy, Column::Speed].into_iter().any(|column| row.has(column))
}

/// The mean of the velocities that the row's cells give.
pub(super) fn drift(group: &Group) -> DVec2 {
    group.members.iter().map(|star| star.velocity).sum::<DVec2>() / group.members.len() as f64
}

/// Gives each star the mean square speed of a circular orbit, partly as stray motion. The whole
/// moves as the row says, or else with its host.
pub(super) fn spin(group: &mut Group) {
    let (room, centre, rim) = (&group.scene.room, group.centre(), group.spread());
    let curve = rotation_curve(group);
    let carried =
        group.host.filter(|_| !has_velocity(group.row)).map_or(DVec2::ZERO, |host| host.velocity);
    let (mut rng, mut momentum, mut mass) = (group.rng(Purpose::Stir, 0), DVec2::ZERO, 0.0);
    for star in &mut group.members {
        let offset = star.position - centre;
        let place = (offset.length() / rim * RINGS as f64).min(RINGS as f64);
        let ring = (place as usize).min(RINGS - 1);
        let own = (curve[ring] + (curve[ring + 1] - curve[ring]) * (place - ring as f64)).max(0.0);
        let host = group.host.filter(|host| host.material.pulls).map_or(0.0, |host| {
            host.mass()
                * strength(room, star.position.distance_squared(host.position))
                * offset.length_squared()
        });
        // A point drawn from a disc has half its radius squared as its mean square.
        let stray = rng.in_disc() * (WARMTH * (2.0 * own).sqrt());
        let speed = (host + own * (1.0 - WARMTH * WARMTH)).max(0.0).sqrt();
        let motion =
            orbit::along(room, offset.normalize_or_zero(), group.row.sense()) * speed + stray;
        star.velocity += carried + motion;
        (momentum, mass) = (momentum + motion * star.mass(), mass + star.mass());
    }
    // The chance momentum of many stars would set the whole adrift.
    if group.members.len() > 100 && group.members[0].material.pulls {
        group.members.iter_mut().for_each(|star| star.velocity -= momentum / mass);
    }
}

/// The squared speed of a circular orbit under the stars' own attraction, from the centre to the rim.
fn rotation_curve(group: &Group) -> Vec<f64> {
    let (room, centre, rim) = (&group.scene.room, group.centre(), group.spread());
    /// So many stars stand for all.
    const SAMPLE: usize = 50_000;
    let sample = &group.members[..group.members.len().min(SAMPLE)];
    let pulling = |stars: &[BodyDef]| {
        stars.iter().filter(|star| star.material.pulls).map(BodyDef::mass).sum::<f64>()
    };
    let weight = pulling(&group.members) / pulling(sample);
    let stars = sample.iter().filter(|star| star.material.pulls);
    let stars: Vec<(DVec2, f64)> =
        stars.map(|star| (star.position - centre, star.mass() * weight)).collect();
    // Blurs a star over the distance to its neighbours, so that a probe beside one is not misled.
    let blur = (0.25 * rim * rim / sample.len() as f64 - room.softening * room.softening).max(0.0);
    let inward_pull = |offset: DVec2| -> f64 {
        let pull = |&(position, mass): &(DVec2, f64)| {
            let towards = position - offset;
            -towards.dot(offset) * mass * strength(room, towards.length_squared() + blur)
        };
        stars.iter().map(pull).sum()
    };
    let on_ring = |ring: usize| {
        let probe = |spoke: usize| {
            heading(360.0 * spoke as f64 / SPOKES as f64 + 13.0 * ring as f64)
                * (rim * ring as f64 / RINGS as f64)
        };
        (0..SPOKES).map(probe).map(inward_pull).sum::<f64>() / SPOKES as f64
    };
    (0..RINGS + 1).into_par_iter().map(on_ring).collect()
}
