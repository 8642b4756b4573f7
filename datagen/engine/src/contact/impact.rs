//! What happens at the instant when a body meets another or a wall.
//!
//! An impulse J along the normal turns the approach speed u into a retreat of e·u, so
//! J = (1 + e)·u / (1/m₁ + 1/m₂). Alone, that rule can call for endless impacts in a finite time.
//! Three guards end them: a body *lands*, a *crowd* leaves slow approaches to the soft contacts,
//! and a *jam* turns inelastic.

use flipbook_formats::animation::Event;
use flipbook_formats::scene::Collide;
use glam::{DVec2, DVec3};

use super::flight::Step;
use super::mover::Mover;
use super::touch::{Other, REST_SPEED, SEAM, TOUCH, Touch};
use crate::bonds::Reaction;
use crate::geometry::Path;
use crate::journal::Concern;
use crate::outcomes::{self, Shattering};

/// Inelastic impacts in one step that make a crowd: those of one body, or of all together if that
/// is more. Each further one excuses an approach of so many more grains in the step.
const CROWD_OF_ONE: u32 = 8;
const CROWD_OF_ALL: u32 = 10_000;
const CROWD_SPEED: f64 = 4e-3;

/// Impacts with no way travelled between them that make a jam. Before the first jam, all bodies
/// together may have the larger number: a light block between a wall and a heavy one has that many.
const STALLS_OF_ONE: u32 = 1000;
const STALLS_OF_ALL: u32 = 4_000_000;

#[derive(Clone, Copy)]
struct Impact {
    body: usize,
    other: Other,
    touch: Touch,
    /// The other's flight as `body` sees it.
    relative: Path,
    place: DVec2,
    grain: f64,
}

impl Impact {
    fn parties(&self) -> impl Iterator<Item = usize> + use<> {
        std::iter::once(self.body).chain(self.other.index())
    }

    fn approach(&self) -> f64 {
        self.touch.approach(self.relative.velocity)
    }
}

impl Step<'_> {
    pub(super) fn hit(&mut self, body: usize, other: Other, parts: [u32; 2]) {
        other.index().into_iter().for_each(|other| self.wake(other));
        let impact = self.impact(body, other, parts);
        let pair = impact.other.index().map(|other| [impact.body, other]);
        let collide = pair
            .map_or(Collide::Bounce, |[a, b]| self.movers[a].collide.max(self.movers[b].collide));
        if let Some(pair) = pair.filter(|_| outcomes::fuses(collide)) {
            return self.fuse(pair, impact.place);
        }
        let restitution = match impact.parties().any(|index| self.movers[index].has_own_restitution)
        {
            true => self.world.restitution(impact.body, impact.other.index()),
            false => self.world.room.restitution,
        };
        let settles = self.settles(&impact, restitution);
        let (rounding, slowest) = self.slowest_impact(&impact);
        if !settles && impact.approach() > slowest {
            self.bounce(&impact, restitution, pair.filter(|_| collide == Collide::Shatter));
        } else if self.support.is_none() && (settles || impact.approach() > rounding) {
            self.stop();
        } else if settles && impact.relative.acceleration != DVec2::ZERO {
            self.land(&impact);
        }
    }

    fn impact(&self, body: usize, other: Other, mut parts: [u32; 2]) -> Impact {
        if other.index().is_some_and(|other| other < body) {
            parts.reverse();
        }
        let (body, other) = match other {
            Other::Body(other) => (body.min(other as usize), Other::Body(other.max(body as u32))),
            wall => (body, wall),
        };
        let (path, hull) = (self.movers[body].path_at(self.now), self.movers[body].hull);
        let pixel = self.world.room.stage.scale;
        match other {
            Other::Wall(wall) => {
                let (centre, part) = self.world.figure(body).piece(parts[0]).boxed();
                let touch = Touch::of_wall(&self.arena, wall, part, path.position + centre);
                let place = path.position
                    + centre
                    + self.arena.touch_point(wall, part, touch.normal)
                    + touch.normal * touch.gap;
                Impact {
                    body,
                    other,
                    touch,
                    relative: Path::default() - path,
                    place,
                    grain: hull.grain(pixel),
                }
            }
            Other::Body(index) => {
                let mover = &self.movers[index as usize];
                let (relative, grain) = (
                    mover.path_at(self.now) - path,
                    hull.grain(pixel).min(mover.hull.grain(pixel)),
                );
                let is_held = self.support.is_some_and(|support| {
                    support.is_held(body) || support.is_held(index as usize)
                });
                let skin = if is_held {
                    SEAM * grain
                } else {
                    1e-11 * (path.position.abs() + hull.reach()).max_element()
                };
                let (touch, arm) = if self.movers[body].is_plain && mover.is_plain {
                    let touch = Touch::of_bodies(&self.arena, hull + mover.hull, relative, skin);
                    (
                        touch,
                        hull.touch_point(
                            mover.hull,
                            self.arena.nearest(relative.position),
                            touch.normal,
                        ),
                    )
                } else {
                    let own = self.world.figure(body).piece(parts[0]);
                    let piece = self.world.figure(index as usize).piece(parts[1]);
                    let sum = own.against(&piece);
                    let touch = Touch::of_parts(&self.arena, &sum, relative, skin);
                    let offset = self.arena.nearest_to(sum.boxed().0, relative.position);
                    let [(one, near), (two, far)] = own.faces(&piece, offset, touch.normal);
                    (touch, one.lerp(two, (0.5 + (near - far) / grain * 1e6).clamp(0.0, 1.0)))
                };
                Impact {
                    body,
                    other,
                    touch,
                    relative,
                    place: self.arena.wrapped(path.position + arm),
                    grain,
                }
            }
        }
    }

    /// A held body takes its forces as two half kicks, of which it is still owed one.
    fn settles(&self, impact: &Impact, restitution: f64) -> bool {
        let owed =
            |index: Option<usize>| index.map_or(DVec2::ZERO, |index| self.movers[index].owed);
        let kicks = (owed(impact.other.index()) - owed(Some(impact.body))) * (2.0 / self.end);
        let relative =
            Path { acceleration: impact.relative.acceleration + kicks, ..impact.relative };
        Touch { gap: 0.0, ..impact.touch }.settles(relative, || restitution, impact.grain)
    }

    /// The approach speed that is rounding error, and that up to which there is no impact.
    fn slowest_impact(&self, impact: &Impact) -> (f64, f64) {
        let (mut speeds, mut losses) = (0.0, 0);
        for mover in impact.parties().map(|index| &self.movers[index]) {
            speeds += mover.path_at(self.now).velocity.abs().element_sum();
            losses = losses.max(mover.losses);
        }
        let crowd = CROWD_OF_ONE.max(CROWD_OF_ALL / self.population());
        let mut grains = (f64::from(losses.saturating_sub(crowd)) * CROWD_SPEED).min(REST_SPEED);
        match self.support {
            Some(support) if support.rests(impact.body, impact.other) => grains = REST_SPEED,
            Some(_) => grains += TOUCH,
            None => {}
        }
        let rounding = 4.0 * f64::EPSILON * speeds;
        (rounding, rounding + grains * impact.grain / self.end)
    }

    /// Changes the approach speed by `change`, keeping the momentum. Gives the impulse.
    fn exchange(
        &mut self,
        impact: &Impact,
        change: f64,
        velocity: impl Fn(&mut Mover) -> &mut DVec2,
    ) -> f64 {
        let inverse_mass: f64 = impact.parties().map(|index| self.movers[index].inverse_mass).sum();
        for (index, push) in impact.parties().zip([-change, change]) {
            let mover = &mut self.movers[index];
            mover.catch_up(self.now);
            let share = mover.inverse_mass / inverse_mass;
            *velocity(mover) += impact.touch.normal * (push * share);
        }
        change / inverse_mass
    }

    /// The same for bodies that share the impulse with others through rods.
    #[inline]
    fn exchange_through_rods(&mut self, impact: &Impact, change: f64) -> Option<f64> {
        if self.world.bonds.ties.is_empty() {
            return None;
        }
        let pushes: Vec<_> = impact
            .parties()
            .zip([-1.0, 1.0])
            .map(|(index, sign)| (index, impact.touch.normal.extend(0.0) * sign))
            .collect();
        let reaction = Reaction::through_ties(self.world, &pushes, self.now)?;
        // Within a step the ends of a rod go straight. What that adds to the approach is not real.
        let along = |&(index, gain): &(usize, DVec3)| {
            let path = self
                .movers
                .get(index)
                .map_or(self.world.path(index).after(self.now), |mover| mover.path_at(self.now));
            self.world.mass(index) * gain.truncate().dot(path.velocity)
        };
        let real = -reaction.gains.iter().map(along).sum::<f64>() / impact.approach();
        let impulse = change * real.clamp(0.9, 1.1) / reaction.along(&pushes);
        if !reaction.is_borne(self.world, impulse) {
            return None;
        }
        for &(index, gain) in &reaction.gains {
            self.wake(index);
            self.movers[index].catch_up(self.now);
            self.movers[index].path.velocity += gain.truncate() * impulse;
        }
        let others = reaction
            .gains
            .iter()
            .filter(|(index, _)| !impact.parties().any(|party| party == *index));
        others.for_each(|&(index, _)| self.relaunch(index));
        Some(impulse)
    }

    /// `fragile` is the pair if one of them may shatter.
    fn bounce(&mut self, impact: &Impact, mut restitution: f64, fragile: Option<[usize; 2]>) {
        let approach = impact.approach();
        let shattering = fragile.and_then(|pair| {
            let mobility = pair.map(|index| self.world.inverse_mass(index)).iter().sum();
            Shattering::of(self.world, self.journal, pair, approach, mobility)
        });
        if let Some(shattering) = &shattering {
            restitution = restitution.min(shattering.restitution());
        }
        let is_wedged = self.is_wedged(impact);
        if is_wedged || self.is_jammed(impact) {
            restitution = 0.0;
        }
        let change = (1.0 + restitution) * approach;
        let impulse = (!is_wedged)
            .then(|| self.exchange_through_rods(impact, change))
            .flatten()
            .unwrap_or_else(|| self.exchange(impact, change, |mover| &mut mover.path.velocity));
        if restitution < 1.0 {
            self.journal.energy_changed = true;
            for index in impact.parties() {
                self.movers[index].losses += u32::from(!self.movers[index].is_fixed());
            }
        }
        let is_owned = match impact.other.index().filter(|_| self.movers[impact.body].is_fixed()) {
            Some(moving) => self.owns(moving),
            None => self.owns(impact.body),
        };
        if is_owned && self.journal.keeps_bounces {
            self.journal.record(self.bounce_event(impact, impulse));
        } else {
            self.journal.collisions += u64::from(is_owned);
        }
        self.relaunch_moving(impact);
        if let Some(shattering) = shattering {
            let (event, first_fragment) = (self.bounce_event(impact, impulse), self.world.len());
            shattering.broken().for_each(|index| self.store(index));
            shattering.apply(self.world, self.journal, event);
            shattering.broken().for_each(|index| self.discard(index));
            (first_fragment..self.world.len()).for_each(|index| self.load(index));
        }
    }

    fn bounce_event(&self, impact: &Impact, impulse: f64) -> Event {
        outcomes::bounce_event(self.world, impact.body, impact.other.index(), impact.place, impulse)
    }

    /// The two go on straight and together. They are owed the rest of their acceleration, less
    /// what presses them on each other. The soft contacts take over in the next substep.
    fn land(&mut self, impact: &Impact) {
        let remaining = self.end - self.now;
        self.exchange(impact, impact.approach().max(0.0), |mover| &mut mover.path.velocity);
        for index in impact.parties() {
            let mover = &mut self.movers[index];
            mover.owed += std::mem::take(&mut mover.path.acceleration) * remaining;
        }
        let pressed = impact.touch.approach(impact.relative.acceleration) * remaining;
        self.exchange(impact, pressed.max(0.0), |mover| &mut mover.owed);
        self.relaunch_moving(impact);
    }

    fn fuse(&mut self, pair: [usize; 2], place: DVec2) {
        pair.into_iter().for_each(|index| self.store(index));
        let [kept, gone] = outcomes::fuse(self.world, self.journal, pair, place);
        self.discard(gone);
        self.load(kept);
    }

    fn relaunch_moving(&mut self, impact: &Impact) {
        for index in impact.parties() {
            if !self.movers[index].is_fixed() {
                self.relaunch(index);
            }
        }
    }

    /// Whether a tie keeps driving one of the bodies into this impact.
    #[inline]
    fn is_wedged(&mut self, impact: &Impact) -> bool {
        let is_wedged = |index: usize| {
            self.movers[index].version > STALLS_OF_ONE && self.world.bonds.is_tied(index)
        };
        let is_wedged = !self.world.bonds.ties.is_empty() && impact.parties().any(is_wedged);
        if is_wedged && self.world.restitution(impact.body, impact.other.index()) > 0.0 {
            self.journal.raise(Concern::Jammed, self.world.time);
        }
        is_wedged
    }

    /// Counts the stalls of an impact's bodies, and tells whether one has had too many.
    fn is_jammed(&mut self, impact: &Impact) -> bool {
        let mut stalls = 0;
        for index in impact.parties() {
            let mover = &mut self.movers[index];
            let travel = impact.approach() * (self.now - mover.since);
            mover.stalls += u32::from(travel < TOUCH * impact.grain && !mover.is_fixed());
            stalls = stalls.max(mover.stalls);
        }
        let is_jammed = stalls > STALLS_OF_ONE
            && (stalls > STALLS_OF_ALL / self.population()
                || self.journal.has_raised(Concern::Jammed));
        if is_jammed {
            self.journal.raise(Concern::Jammed, self.world.time);
        }
        is_jammed
    }
}
