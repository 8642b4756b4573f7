//! What soft steps note for the rules.

use glam::DVec3;

use super::SoftSolver;
use crate::collision::PairKey;
use crate::dynamics::sides;
use crate::world::{BodyState, EventLog, Leg, LegKind, Meeting, World};

impl SoftSolver {
    /// Notes an impact at the start of a substep.
    #[inline]
    pub(super) fn note_impact(
        &self,
        world: &World,
        log: &mut EventLog,
        key: PairKey,
        meeting: Meeting,
    ) {
        if log.trace.wants(world, key.body as usize, key.other.index()) {
            let state_of = |index: usize| {
                let mut state = world.state().of(index);
                if self.has(index) {
                    state.rotation.spin = self.spins[index].to_degrees();
                }
                state
            };
            let time = world.time - log.trace.start;
            log.trace.note_impact(world, (time, LegKind::Soft), sides(key), meeting, state_of);
        }
    }

    /// The members whose paths are noted, as they are at the start of a substep.
    pub(super) fn begin_legs(&self, world: &World, log: &EventLog) -> Vec<(usize, BodyState)> {
        if log.trace.interest.followed.is_empty() {
            return Vec::new();
        }
        let members = self.members.iter().map(|&index| index as usize);
        let followed = members.filter(|&index| log.trace.follows(world, index));
        followed.map(|index| (index, world.state().of(index))).collect()
    }
}

/// Notes their straight paths through a substep of `h`, at whose start the world's time still stands.
pub(super) fn end_legs(world: &World, log: &mut EventLog, starts: Vec<(usize, BodyState)>, h: f64) {
    let since = world.time - log.trace.start;
    log.trace.legs.extend(starts.into_iter().map(|(index, mut state)| {
        state.velocity = (world.position[index] - state.position) / h;
        state.rotation.spin = (world.rotation(index).angle - state.rotation.angle) / h;
        let id = world.bodies[index].id;
        Leg { id, since, state, acceleration: DVec3::ZERO, kind: LegKind::Soft }
    }));
}
