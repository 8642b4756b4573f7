//! Rods, ropes and hinges, by RATTLE (Andersen 1983), which keeps both their lengths and the energy.
//!
//! Before a step an impulse along each tie is chosen so that the step ends at the right length, and
//! after it another so that the length is not changing. Each half starts from the load of the last
//! step, so that contacts which are solved in between bear that load too:
//! [`bear`](Ties::bear), [`aim`](Ties::aim), the step, [`bear_again`](Ties::bear_again),
//! [`settle`](Ties::settle).

use flipbook_formats::animation::BondKind::{Hinge, Rope};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::rows::{Row, reach};
use super::system::{GIVE, System};
use super::{Bonds, Reaction, snap};
use crate::contact::{BIAS, INELASTIC_HOP, PUSH_OUT};
use crate::geometry::Arena;
use crate::journal::{Concern, Journal};
use crate::world::World;

/// What a bond that does not stretch has beyond its link. The vectors have an entry for each row.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Tie {
    pub link: usize,
    /// Where a hinge is on each end, from its centre of mass at the angle 0.
    pub pins: [DVec2; 2],
    /// The spin of the second end against the first, and the most torque that keeps it up.
    pub motor: Option<[f64; 2]>,
    /// The mean tension in the last step.
    pub load: DVec2,
    /// The impulse of this half of a step, and that of the first half.
    impulse: DVec2,
    first_half: DVec2,
    /// The impulse since the window began.
    borne: DVec2,
    /// The `rigid` solver holds it as a joint of its own.
    pub is_jointed: bool,
    pub(super) is_weighed: bool,
}

impl Tie {
    pub(super) fn of_link(self, link: usize) -> Self {
        Self { link, ..self }
    }

    pub fn hinge(pins: [DVec2; 2], motor: Option<[f64; 2]>) -> Self {
        Self { pins, motor, ..Self::default() }
    }
}

/// A blow on something rigid has no finite force. So a tie breaks by its mean load over this time.
pub(super) fn window(world: &World) -> f64 {
    world.room.frame_time() / 8.0
}

impl Bonds {
    pub(super) fn strength_of(&self, tie: usize) -> f64 {
        self.laws[self.links[self.ties[tie].link].law as usize].strength
    }

    pub fn is_tied(&self, index: usize) -> bool {
        !self.ties.is_empty() && self.partners(index).any(|(link, _)| self.tie_of(link).is_some())
    }

    fn is_whole(&self, tie: usize) -> bool {
        self.links[self.ties[tie].link].is_whole()
    }
}

/// What the present ties come to. It holds nothing that the world does not.
#[derive(Default)]
pub(crate) struct Ties {
    /// Those of the world and of its bonds.
    editions: [u64; 2],
    /// The ties that hang together through moving bodies.
    pub(super) assemblies: Vec<Vec<usize>>,
    pub(super) system: System,
    pub(super) values: Vec<f64>,
    /// Whether it holds the joints in place of all other ties.
    pub(super) is_for_joints: bool,
}

impl Ties {
    /// Tells whether there is anything to do.
    #[inline]
    pub(super) fn update(&mut self, world: &World) -> bool {
        let editions = [world.edition, world.bonds.edition];
        if std::mem::replace(&mut self.editions, editions) != editions {
            self.lay_out(world);
        }
        !self.assemblies.is_empty()
    }

    fn lay_out(&mut self, world: &World) {
        let (bonds, mut is_placed) = (&world.bonds, vec![false; world.bonds.ties.len()]);
        let from = |tie: usize| {
            reach(world, &bonds.links[bonds.ties[tie].link].indices(), |_| true, usize::MAX)
                .unwrap_or_default()
        };
        self.assemblies.clear();
        for tie in (0..bonds.ties.len()).filter(|&tie| bonds.is_whole(tie)) {
            // A search from the far end of another keeps the envelope narrow.
            if let Some(assembly) = (!is_placed[tie]).then(|| from(tie).pop().map(from)).flatten() {
                assembly.iter().for_each(|&tie| is_placed[tie] = true);
                self.assemblies.push(assembly);
            }
        }
        let own = self
            .assemblies
            .iter()
            .flatten()
            .filter(|&&tie| bonds.ties[tie].is_jointed == self.is_for_joints);
        self.system = System::new(own.flat_map(|&tie| Row::of(world, tie)).collect());
    }

    pub fn assemblies(&mut self, world: &World) -> &[Vec<usize>] {
        self.update(world);
        &self.assemblies
    }

    pub(super) fn measure(&mut self, world: &World) -> bool {
        let has_any = self.update(world);
        if has_any {
            let arena = Arena::new(&world.room.stage);
            self.system.rows.iter_mut().for_each(|row| row.measure(world, &arena, 0.0));
        }
        has_any
    }

    /// Starts a step of length `h` with half of what the loads give in it.
    #[inline]
    pub fn bear(&mut self, world: &mut World, journal: &mut Journal, h: f64) {
        if self.measure(world) {
            self.system
                .rows
                .iter()
                .filter(|row| row.kind == Rope)
                .for_each(|row| jerk(world, journal, row, h));
            world.bonds.ties.iter_mut().for_each(|tie| tie.impulse = DVec2::ZERO);
            // A velocity that was set along a rod is lost in a jolt.
            let speed =
                |row: &Row| row.ends.map(|end| world.velocity[end].length()).iter().sum::<f64>();
            let jolts = |row: &Row| {
                row.kind != Rope && row.rate(|index| motion(world, index)).abs() > 0.01 * speed(row)
            };
            journal.energy_changed = journal.energy_changed || self.system.rows.iter().any(jolts);
            for row in &self.system.rows {
                tug(world, row, world.bonds.ties[row.tie].load[row.axis] * h / 2.0);
            }
        }
    }

    /// Corrects that, for bodies that fly parabolas unless they are held. An error that a tie has
    /// already is eased out over several steps, like an overlap.
    #[inline]
    pub fn aim(
        &mut self,
        world: &mut World,
        journal: &mut Journal,
        h: f64,
        is_held: impl Fn(usize) -> bool,
    ) {
        if !self.update(world) {
            return;
        }
        let arena = Arena::new(&world.room.stage);
        for row in &mut self.system.rows {
            row.is_active = row.kind != Rope || world.bonds.ties[row.tie].impulse.x > 0.0;
        }
        self.converge(world, journal, h, true, &|world, row| {
            let drift = |index: usize| {
                world.acceleration[index] * if is_held(index) { 0.0 } else { h / 2.0 }
            };
            let error = if row.kind == Rope { row.error.max(0.0) } else { row.error };
            let most = PUSH_OUT * row.grain(world);
            let wanted = error - (BIAS * error).clamp(-most, most);
            (row.error_of(world, row.span(world, &arena, h, drift).0) - wanted) / h
        });
    }

    /// After the step: the other half of the loads, along the new directions.
    #[inline]
    pub fn bear_again(&mut self, world: &mut World, h: f64) {
        if self.measure(world) {
            world
                .bonds
                .ties
                .iter_mut()
                .for_each(|tie| tie.first_half = std::mem::take(&mut tie.impulse));
            for row in &mut self.system.rows {
                let tie = &world.bonds.ties[row.tie];
                row.is_active = row.kind != Rope || tie.first_half.x > 0.0;
                tug(world, row, if row.is_active { tie.load[row.axis] * h / 2.0 } else { 0.0 });
            }
        }
    }

    /// Corrects that, and ends a step that has taken `time`.
    #[inline]
    pub fn settle(&mut self, world: &mut World, journal: &mut Journal, time: f64) {
        if !self.update(world) {
            return;
        }
        self.converge(world, journal, time, false, &|world, row| {
            row.rate(|index| motion(world, index))
        });
        world.bonds.window += time;
        let (span, is_over) =
            (world.bonds.window.max(window(world)), world.bonds.window >= window(world));
        for tie in &mut world.bonds.ties {
            let impulse = std::mem::take(&mut tie.first_half) + std::mem::take(&mut tie.impulse);
            if !tie.is_jointed && time > 1e-4 * span {
                tie.load = impulse / time;
            }
            tie.borne += if tie.is_jointed { tie.load * time } else { impulse };
        }
        // One that breaks relieves the others, so they start afresh.
        for assembly in &self.assemblies {
            let overload = |&tie: &usize| {
                (world.bonds.ties[tie].borne.length() / (world.bonds.strength_of(tie) * span), tie)
            };
            let weakest = assembly
                .iter()
                .filter(|&&tie| world.bonds.is_whole(tie))
                .map(overload)
                .fold((1.0, usize::MAX), |a, b| if b.0 > a.0 { b } else { a });
            let link = world.bonds.ties.get(weakest.1).map(|tie| tie.link);
            link.into_iter().for_each(|link| snap(world, journal, link));
            if is_over || link.is_some() {
                assembly.iter().for_each(|&tie| world.bonds.ties[tie].borne = DVec2::ZERO);
            }
        }
        if is_over {
            world.bonds.window = 0.0;
        }
        let is_strained = |row: &Row| row.strain() > world.room.stage.scale;
        if !world.bonds.has_followed && self.system.rows.iter().any(is_strained) {
            journal.raise(Concern::Strained, world.time);
            // Carried into the next step, the load of a tie that fights a wall would grow without end.
            for row in self.system.rows.iter().filter(|row| is_strained(row)) {
                world.bonds.ties[row.tie].load = DVec2::ZERO;
            }
        }
    }

    /// Takes out what a kick after the step of length `h` has put in.
    pub fn trim(&mut self, world: &mut World, h: f64) {
        if self.measure(world) {
            for row in &mut self.system.rows {
                row.is_active = row.kind != Rope || world.bonds.ties[row.tie].load.x > 0.0;
            }
            self.solve(|row| row.rate(|index| motion(world, index)));
            for (row, &impulse) in self.system.rows.iter().zip(&self.values) {
                let load = &mut world.bonds.ties[row.tie].load[row.axis];
                let impulse = if row.kind == Rope { impulse.max(-*load * h) } else { impulse };
                *load += impulse / h;
                world.bonds.ties[row.tie].borne[row.axis] += impulse;
                (0..2).for_each(|side| world.speed_up(row.ends[side], row.gain(side) * impulse));
            }
        }
    }

    pub(super) fn solve(&mut self, amount: impl Fn(&Row) -> f64) {
        self.values.clear();
        self.values.extend(self.system.rows.iter().map(amount));
        self.system.solve(&mut self.values);
    }

    /// Adds impulses until no row has an `excess` of rate, no rope pushes and no tie is overloaded.
    /// With `is_aiming` the excess is not linear in the impulses, and ropes may go taut.
    fn converge(
        &mut self,
        world: &mut World,
        journal: &mut Journal,
        h: f64,
        is_aiming: bool,
        excess: &dyn Fn(&World, &Row) -> f64,
    ) {
        const MOST_TURNS: usize = 24;
        let (span, mut last) = (window(world).max(world.bonds.window + h), f64::INFINITY);
        for turn in 1..=MOST_TURNS {
            let mut worst: f64 = 0.0;
            self.values.clear();
            for row in &mut self.system.rows {
                let amount = excess(world, row)
                    - GIVE * row.give() * world.bonds.ties[row.tie].impulse[row.axis];
                let rounding = 1e-14
                    * row
                        .ends
                        .map(|end| world.position[end].abs().max_element() + row.grain(world))
                        .iter()
                        .sum::<f64>()
                    / h;
                if is_aiming
                    && !row.is_active
                    && amount > rounding
                    && turn < MOST_TURNS / 2
                    && world.bonds.is_whole(row.tie)
                {
                    (row.is_active, last) = (true, f64::INFINITY);
                }
                worst = worst.max(if row.is_active { amount.abs() / rounding } else { 0.0 });
                self.values.push(amount);
            }
            if is_aiming && (worst <= 1.0 || worst >= last) {
                return;
            }
            self.system.solve(&mut self.values);
            if turn < MOST_TURNS && self.let_go(world, journal, span) {
                last = f64::INFINITY;
                continue;
            }
            for (row, &impulse) in self.system.rows.iter().zip(&self.values) {
                let least = if row.kind == Rope {
                    -world.bonds.ties[row.tie].impulse.x
                } else {
                    f64::NEG_INFINITY
                };
                tug(world, row, impulse.max(least));
            }
            if !is_aiming {
                return;
            }
            last = worst;
        }
    }

    /// Slackens the ropes that the solution would have push, or else breaks the tie that it would
    /// overload most. Tells whether there were any.
    fn let_go(&mut self, world: &mut World, journal: &mut Journal, span: f64) -> bool {
        let (mut has_slackened, mut weakest, mut sum) = (false, (1.0, None), DVec2::ZERO);
        for (row, &change) in
            self.system.rows.iter_mut().zip(&self.values).filter(|(row, _)| row.is_active)
        {
            let tie = world.bonds.ties[row.tie];
            if row.kind == Rope && tie.impulse.x + change < 0.0 {
                (row.is_active, has_slackened) = (false, true);
                tug(world, row, -tie.impulse.x);
            }
            if row.axis == 0 {
                sum = tie.borne + tie.first_half + tie.impulse;
            }
            sum[row.axis] += change;
            let overload = sum.length() / (world.bonds.strength_of(row.tie) * span);
            if overload > weakest.0 && (row.kind != Hinge || row.axis == 1) {
                weakest = (overload, Some(row.tie));
            }
        }
        let Some(tie) = weakest.1.filter(|_| !has_slackened) else { return has_slackened };
        for row in self.system.rows.iter_mut().filter(|row| row.tie == tie) {
            row.is_active = false;
            tug(world, row, -world.bonds.ties[tie].impulse[row.axis]);
        }
        snap(world, journal, world.bonds.ties[tie].link);
        true
    }
}

fn motion(world: &World, index: usize) -> DVec3 {
    world.velocity[index].extend(world.turn(index).spin.to_radians())
}

/// Pulls the ends of a row together with an impulse.
#[inline]
fn tug(world: &mut World, row: &Row, impulse: f64) {
    world.bonds.ties[row.tie].impulse[row.axis] += impulse;
    (0..2).for_each(|side| world.speed_up(row.ends[side], row.gain(side) * impulse));
}

/// A slack rope that would go taut within `h` has an impact, with the restitution of its ends.
fn jerk(world: &mut World, journal: &mut Journal, row: &Row, h: f64) {
    let (speed, pull) = (
        row.rate(|index| motion(world, index)),
        row.rate(|index| world.acceleration[index].extend(0.0)),
    );
    let hops = speed > 0.0 && speed * speed > 2.0 * pull * INELASTIC_HOP * row.grain(world);
    if !hops
        || world.bonds.ties[row.tie].load.x > 0.0
        || row.error + (speed + pull * h / 2.0) * h < 0.0
    {
        return;
    }
    let (pushes, restitution) = (
        [0, 1].map(|side| (row.ends[side], row.pulls[side])),
        world.restitution(row.ends[0], Some(row.ends[1])),
    );
    let reaction = Reaction::through_ties(world, &pushes, 0.0)
        .unwrap_or_else(|| Reaction::alone(world, &pushes));
    let impulse = (1.0 + restitution) * speed / reaction.along(&pushes);
    // What is left to the step is inelastic.
    journal.energy_changed = true;
    if restitution > 0.0
        && impulse <= world.bonds.strength_of(row.tie) * window(world)
        && reaction.is_borne(world, impulse)
    {
        reaction.gains.iter().for_each(|&(index, gain)| world.speed_up(index, gain * impulse));
    }
}
