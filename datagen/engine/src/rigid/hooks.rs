//! Two rules that Rapier lacks: bonded bodies do not collide, and a body's own friction beats the
//! room's. A collider with a hook is slower, so as few as possible get one.

use rapier2d_f64::prelude::*;

use crate::world::World;

/// What a wall's collider has in place of the id of its body.
pub(super) const WALL: u32 = u32::MAX;

pub(super) struct Hooks<'a>(pub &'a World);

impl Hooks<'_> {
    fn index(&self, collider: &Collider) -> Option<usize> {
        self.0.bodies.binary_search_by_key(&(collider.user_data as u32), |body| body.id).ok()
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
        let change = |(handle, collider): (ColliderHandle, &Collider)| {
            let (own, mut hooks) = (own(collider), collider.active_hooks());
            hooks.set(
                ActiveHooks::MODIFY_SOLVER_CONTACTS,
                if rough <= plain { own > Some(room) } else { own.is_none() },
            );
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
        if let (Some(body), Some(contact)) = (a.or(b), context.rigid_mut()) {
            *contact.friction = self.0.friction(body, a.and(b));
        }
    }
}
