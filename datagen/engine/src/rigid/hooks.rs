//! Rules that Rapier lacks: bonded bodies do not collide, a body's own friction beats the room's, a
//! round wall is round, and a box slides over seams. A collider with a hook is slower, so as few as
//! possible get one.

use glam::DVec2;
use rapier2d_f64::prelude::*;

use super::shapes::vector;
use super::spots::grazes;
use crate::geometry::Arena;
use crate::world::World;

/// What a wall's collider has in place of the id of its body.
pub(super) const WALL: u32 = u32::MAX;

/// The world, and Rapier's unit of length.
pub(super) struct Hooks<'a>(pub &'a World, pub f64);

impl Hooks<'_> {
    fn index(&self, collider: &Collider) -> Option<usize> {
        self.0.bodies.binary_search_by_key(&(collider.user_data as u32), |body| body.id).ok()
    }

    /// Whether one is a disc that [`grazes`] a corner of the other.
    fn grazes(&self, pair: [usize; 2], contact: &ModifiableManifold, velocity: Vector) -> bool {
        let (discs, [point]) =
            (pair.map(|index| self.0.upright(index).is_disc()), &contact.manifold.points[..])
        else {
            return false;
        };
        let (disc, feature) = if discs[0] { (pair[0], point.fid2) } else { (pair[1], point.fid1) };
        let [velocity, normal] =
            [velocity, *contact.normal].map(|vector| DVec2::from(vector.to_array()));
        discs[0] != discs[1]
            && feature.is_vertex()
            && grazes(point.dist, self.0.hull(disc).radius / self.1, velocity, normal, 1.0)
    }

    /// Gives each collider its friction and its hooks. Rapier takes the smaller of two frictions,
    /// which is wrong only between a body that has more than the room and one that has the room's.
    pub fn arm(&self, colliders: &mut ColliderSet) {
        let (world, room) = (self.0, self.0.room.friction);
        let own = |collider: &Collider| {
            self.index(collider).and_then(|index| world.matter[index].friction.get())
        };
        let rough = colliders.iter().filter(|(_, collider)| own(collider) > Some(room)).count();
        let plain = colliders.iter().filter(|(_, collider)| own(collider).is_none()).count();
        let is_round = Arena::new(&world.room.stage).radius.is_some();
        let change = |(handle, collider): (ColliderHandle, &Collider)| {
            let (own, mut hooks) = (own(collider), collider.active_hooks());
            hooks.set(
                ActiveHooks::MODIFY_SOLVER_CONTACTS,
                if rough <= plain { own > Some(room) } else { own.is_none() },
            );
            let has_seams =
                |index: usize| world.bodies[index].fixed && !world.upright(index).is_disc();
            if self.index(collider).map_or(is_round, has_seams) {
                hooks.insert(ActiveHooks::MODIFY_SOLVER_CONTACTS);
            }
            if self
                .index(collider)
                .is_some_and(|index| world.bonds.partners(index).next().is_some())
            {
                hooks.insert(ActiveHooks::FILTER_CONTACT_PAIRS);
            }
            let wanted = (own.unwrap_or(room), hooks);
            (wanted != (collider.friction(), collider.active_hooks())).then_some((handle, wanted))
        };
        for (handle, (friction, hooks)) in colliders.iter().filter_map(change).collect::<Vec<_>>() {
            colliders[handle].set_friction(friction);
            colliders[handle].set_active_hooks(hooks);
        }
    }
}

impl PhysicsHooks for Hooks<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [context.collider1, context.collider2]
            .map(|handle| self.index(&context.colliders[handle]));
        (!a.zip(b).is_some_and(|pair| self.0.bonds.joins(pair.into()))).then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let [a, b] = [context.collider1, context.collider2]
            .map(|handle| self.index(&context.colliders[handle]));
        let (Some(body), world) = (a.or(b), self.0) else { return };
        let handle = if a.is_some() { context.collider1 } else { context.collider2 };
        let centre = context.colliders[handle].translation();
        let velocity = |body: Option<RigidBodyHandle>| {
            body.map_or(Vector::ZERO, |body| context.bodies[body].linvel())
        };
        let drift = velocity(context.rigid_body2) - velocity(context.rigid_body1);
        let Some(contact) = context.rigid_mut() else { return };
        *contact.friction = world.friction(body, a.and(b));
        match (a.and(b), Arena::new(&world.room.stage)) {
            (None, Arena { radius: Some(radius), bounds, .. }) => {
                let disc = world
                    .upright(body)
                    .is_disc()
                    .then(|| (centre, world.hull(body).radius / self.1));
                put_on_circle(
                    contact,
                    a.is_some(),
                    disc,
                    (bounds.centre() / self.1, radius / self.1),
                );
            }
            (Some(other), _) if is_seam(contact) || self.grazes([body, other], contact, drift) => {
                contact.solver_contacts.clear()
            }
            _ => {}
        }
    }
}

/// Two faces that have next to nothing in common: the side of a box against that of the next tile.
fn is_seam(contact: &ModifiableManifold) -> bool {
    /// In grains.
    const HIGHEST: f64 = 0.1;
    let across = contact.manifold.local_n1.perp();
    matches!(&contact.manifold.points[..], [one, other] if (one.local_p1 - other.local_p1).dot(across).abs() < HIGHEST)
}

/// `is_first` tells which side the body is. `disc` and `circle` are a centre and a radius.
fn put_on_circle(
    contact: &mut ModifiableManifold,
    is_first: bool,
    disc: Option<(Vector, f64)>,
    circle: (DVec2, f64),
) {
    let (middle, mut deepest) = (vector(circle.0), f64::INFINITY);
    for point in contact.solver_contacts.iter_mut() {
        let (on_body, radius) =
            disc.unwrap_or((if is_first { point.anchor1 } else { point.anchor2 }, 0.0));
        let outward = (on_body - middle).normalize_or_zero();
        let anchors = [on_body + outward * radius, middle + outward * circle.1];
        point.dist = (anchors[1] - anchors[0]).dot(outward);
        [point.anchor1, point.anchor2] = if is_first { anchors } else { [anchors[1], anchors[0]] };
        if point.dist < deepest {
            (deepest, *contact.normal) = (point.dist, if is_first { outward } else { -outward });
        }
    }
}
