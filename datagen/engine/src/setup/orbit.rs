//! Circular orbits around a host.

use flipbook_formats::scene::{Column, Room, Sense};
use glam::DVec2;

use super::Group;
use crate::forces::strength;
use crate::world::BodyDef;

/// Adds the velocity of its orbit to each body of a row that has a host.
pub(super) fn launch(group: &mut Group) {
    let Some(host) = group.host else { return };
    for member in &mut group.members {
        member.velocity += velocity(&group.scene.room, &host, member, group.row.sense());
    }
}

/// The velocity at which `body` keeps its distance from `host`, if the two are alone.
pub(super) fn velocity(room: &Room, host: &BodyDef, body: &BodyDef, sense: Sense) -> DVec2 {
    let offset = body.position - host.position;
    let own_mass = if body.material.pulls && !host.body.fixed { body.mass() } else { 0.0 };
    let mass = own_mass + if host.material.pulls { host.mass() } else { 0.0 };
    let turning = (mass * strength(room, offset.length_squared())).max(0.0).sqrt();
    host.velocity + along(room, offset, sense) * turning
}

/// `offset` turned by a right angle, into the direction of the orbit.
pub(super) fn along(room: &Room, offset: DVec2, sense: Sense) -> DVec2 {
    offset.perp() * room.stage.down() * if sense == Sense::Clockwise { 1.0 } else { -1.0 }
}

/// The least and the greatest distance at which a row is scattered around its host. Without a
/// `spread`, that is well clear of the host, and within the room and the host's own sphere.
pub(super) fn belt(group: &Group) -> [f64; 2] {
    let Some(host) = group.host else { return [0.0, group.spread()] };
    let outer_box = group.collider(&host).outer_box();
    let touching = outer_box.half.length() + outer_box.radius + group.widest() / 2.0;
    if group.row.has(Column::Spread) {
        return [touching.min(group.spread()), group.spread()];
    }
    let bounds = group.boundary().bounds;
    let to_wall = (host.position - bounds.min).min(bounds.max - host.position).min_element();
    let is_planet = group.scene.rows[host.material.row as usize].host().is_some();
    let outer = if is_planet { 2.5 * touching } else { (0.9 * to_wall).max(3.0 * touching) };
    [(1.5 * touching).max(0.15 * outer), outer]
}
