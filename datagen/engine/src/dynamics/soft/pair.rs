//! Two bodies that are near each other, or a body and a wall, of any shape and with any friction.

use flipbook_formats::scene::Collide;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::law::{BIAS, Bounce, Impacts, SOFTNESS, Substep};
use super::{DueOutcome, MostRestitution, Side};
use crate::collision::{ContactPoint, Other, Outlook, PairKey, Posed, for_each_part};
use crate::dynamics::{Constraint, Resting, Rests};
use crate::math::Aabb;
use crate::tolerances::{MANIFOLD_DRIFT, PUSH_OUT, SEPARATION_RATE, SLACK, SOFT_SEAM, TOUCHING};
use crate::world::{Boundary, World};

#[derive(Serialize, Deserialize)]
pub(super) struct Pair {
    pub body: u32,
    pub other: Other,
    pub friction: f64,
    pub restitution: f64,
    pub collide: Collide,
    /// Whether either body has a joint.
    is_jointed: bool,
    /// Whether one is a wall or a fixed body, which gives no way.
    pub is_grounded: bool,
    tolerance: f64,
    /// The sum of the two odometers at which its points are found anew.
    due: f64,
    /// The overlap that they were found with and still have. They are moved out of it by position alone, and
    /// the contact takes it for their outline.
    pub slack: f64,
    points: Vec<Point>,
}

/// Vectors of two numbers are along the normal and across it.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Point {
    parts: [u32; 2],
    contact: ContactPoint,
    /// The force in the last substep, and the force with which this one has started.
    load: DVec2,
    first_load: DVec2,
    /// The torque of a unit force on each body.
    levers: [DVec2; 2],
    /// What resists an impulse.
    masses: DVec2,
    /// Whether it is a constraint in this substep. Otherwise it only bounces.
    is_resting: bool,
}

/// The velocities of all bodies, and the rest of what a contact reads and changes.
pub(super) struct Motion<'a> {
    pub velocities: &'a mut [DVec2],
    pub sides: &'a mut [Side],
}

/// That of the two bodies of a pair. The second is at rest if it is a wall.
struct Both {
    velocities: [DVec2; 2],
    spins: [f64; 2],
    mobilities: [DVec2; 2],
}

impl Both {
    #[inline(always)]
    fn speeds(&self, point: &Point) -> DVec2 {
        let (relative, normal) = (self.velocities[1] - self.velocities[0], point.contact.normal);
        DVec2::new(relative.dot(normal), normal.perp_dot(relative))
            + point.levers[1] * self.spins[1]
            - point.levers[0] * self.spins[0]
    }

    #[inline(always)]
    fn push(&mut self, point: &Point, impulse: DVec2) {
        let vector = point.contact.normal.rotate(impulse);
        self.velocities[0] -= vector * self.mobilities[0].x;
        self.velocities[1] += vector * self.mobilities[1].x;
        self.spins[0] -= point.levers[0].dot(impulse) * self.mobilities[0].y;
        self.spins[1] += point.levers[1].dot(impulse) * self.mobilities[1].y;
    }

    /// Adds the impulse of friction that stops the sliding, as far as `so_far` and it stay within `grip`.
    #[inline(always)]
    fn rub(&mut self, point: &Point, so_far: f64, grip: f64) -> f64 {
        let wanted = so_far - self.speeds(point).y * point.masses.y;
        let impulse = if wanted.abs() > grip { grip.copysign(wanted) } else { wanted };
        self.push(point, DVec2::Y * (impulse - so_far));
        impulse
    }
}

impl Point {
    #[inline]
    fn weigh(&mut self, mobilities: [DVec2; 2]) {
        let (normal, sliding) = (self.contact.levers(), self.contact.sliding_levers());
        self.levers = [DVec2::new(normal[0], sliding[0]), DVec2::new(normal[1], sliding[1])];
        let [own, other] = [0, 1].map(|side| {
            self.levers[side] * self.levers[side] * mobilities[side].y + mobilities[side].x
        });
        self.masses = (own + other).recip();
    }
}

impl Pair {
    /// It starts with the loads that `rests` has for it.
    pub fn new(
        world: &World,
        sides: &[Side],
        body: u32,
        other: Other,
        rests: &Rests,
        h: f64,
    ) -> Self {
        let (a, b) = (body as usize, other.index());
        let mut pair = Self {
            body,
            other,
            friction: world.friction(a, b),
            restitution: world.restitution(a, b),
            collide: b.map_or(Collide::Bounce, |b| world.collide(a).max(world.collide(b))),
            tolerance: b.map_or(f64::INFINITY, |b| sides[b].tolerance).min(sides[a].tolerance),
            is_jointed: [Some(a), b]
                .into_iter()
                .flatten()
                .any(|index| world.bonds.is_jointed(index) && !world.bodies[index].fixed),
            is_grounded: b.is_none_or(|b| world.bodies[b].fixed),
            due: 0.0,
            slack: 0.0,
            points: Vec::new(),
        };
        pair.find_points(world, sides, h, |key| rests.get(&key).copied().unwrap_or_default());
        pair
    }

    fn key(&self, parts: [u32; 2]) -> PairKey {
        PairKey { body: self.body, other: self.other, parts }
    }

    fn is_loaded(&self) -> bool {
        self.points.iter().any(|point| point.load.x > 0.0)
    }

    /// Whether any of its points is a constraint in this substep.
    pub fn is_resting(&self) -> bool {
        self.points.iter().any(|point| point.is_resting)
    }

    fn overlap(&self) -> f64 {
        self.points.iter().map(|point| -point.contact.gap).fold(0.0, f64::max)
    }

    /// How deep it is pressed in, in length tolerances.
    pub fn depth(&self) -> f64 {
        if self.is_loaded() { (self.overlap() - self.slack) / self.tolerance } else { 0.0 }
    }

    pub fn touching_points(&self) -> usize {
        self.points
            .iter()
            .filter(|point| point.load.x > 0.0 || point.contact.gap < SLACK * self.tolerance)
            .count()
    }

    /// What each pair of parts that touch hands on. One with slack hands on no load, and so gets slack again.
    pub fn rests(&self) -> impl Iterator<Item = (PairKey, Resting)> {
        self.points.chunk_by(|a, b| a.parts == b.parts).filter_map(|points| {
            let mut resting = Resting::default();
            points
                .iter()
                .filter(|_| self.slack == 0.0)
                .for_each(|point| resting.add(point.contact.anchors[0], point.load));
            (resting.is_loaded() || self.slack > 0.0)
                .then_some((self.key(points[0].parts), resting))
        })
    }

    #[inline(always)]
    fn of_sides<T: Default>(&self, value: impl Fn(usize) -> T) -> [T; 2] {
        [value(self.body as usize), self.other.index().map_or_else(T::default, value)]
    }

    fn find_points(
        &mut self,
        world: &World,
        sides: &[Side],
        h: f64,
        rest_of: impl Fn(PairKey) -> Resting,
    ) {
        let boundary = Boundary::new(&world.room.stage);
        let pose = |index: usize| Posed {
            collider: world.collider(index),
            position: world.position[index],
        };
        let (own, other) = (pose(self.body as usize), self.other.index().map(pose));
        let ([own_way, other_way], [own_velocity, other_velocity]) = (
            self.of_sides(|index| sides[index].speed(world.velocity[index]) * h),
            self.of_sides(|index| world.velocity[index]),
        );
        let (drift, mobilities) =
            (MANIFOLD_DRIFT * self.tolerance, self.of_sides(|index| sides[index].mobility));
        let margin = 2.0 * (drift + own_way + other_way);
        let outlook = Outlook {
            shift: (other_velocity - own_velocity) * h,
            seam: SOFT_SEAM * self.tolerance,
        };
        let is_single = own.collider.parts().len() == 1
            && other.is_none_or(|other| other.collider.parts().len() == 1);
        let (mut points, mut separation) =
            (std::mem::take(&mut self.points), if is_single { f64::INFINITY } else { 0.0 });
        points.clear();
        let mut add = |parts: [u32; 2]| {
            let manifold = own.manifold(other.as_ref(), self.key(parts), &boundary, outlook);
            separation = separation.min(manifold.separation);
            if manifold.separation < margin {
                for (&contact, load) in
                    manifold.points().iter().zip(rest_of(self.key(parts)).forces(manifold.points()))
                {
                    let mut point = Point {
                        parts,
                        contact,
                        load,
                        first_load: load,
                        levers: Default::default(),
                        masses: DVec2::ZERO,
                        is_resting: load.x > 0.0,
                    };
                    point.weigh(mobilities);
                    points.push(point);
                }
            }
        };
        let around = Aabb::around(DVec2::ZERO, DVec2::splat(margin));
        match &other {
            Some(other) => for_each_part([&own, other], &boundary, around, add),
            None if is_single => add([0; 2]),
            None => own.for_each_wall(&boundary, around, |wall, part| {
                if Other::Wall(wall) == self.other {
                    add([part, 0])
                }
            }),
        }
        // The point of a disc on a disc or on a wall holds for any motion.
        let is_round = own.collider.is_disc() && other.is_none_or(|other| other.collider.is_disc());
        let way = if is_round && !points.is_empty() {
            f64::INFINITY
        } else {
            drift.max(separation - margin)
        };
        (self.points, self.due) =
            (points, self.of_sides(|index| sides[index].odometer).iter().sum::<f64>() + way);
        if !self.is_loaded() && self.overlap() > self.slack + SLACK * self.tolerance {
            self.slack = self.overlap();
        }
    }

    /// Follows the last move of its bodies.
    #[inline]
    pub fn measure(&mut self, world: &World, sides: &[Side], h: f64) {
        if self.of_sides(|index| sides[index].odometer).iter().sum::<f64>() > self.due {
            let before: Vec<_> = self
                .points
                .iter()
                .map(|point| (point.parts, point.contact.anchors[0], point.load))
                .collect();
            let first_loads: Vec<_> =
                self.points.iter().map(|point| (point.load, point.first_load)).collect();
            self.find_points(world, sides, h, |key| {
                let mut resting = Resting::default();
                before
                    .iter()
                    .filter(|point| point.0 == key.parts)
                    .for_each(|point| resting.add(point.1, point.2));
                resting
            });
            for point in &mut self.points {
                point.first_load = first_loads
                    .iter()
                    .find(|loads| loads.0 == point.load)
                    .map_or(DVec2::ZERO, |loads| loads.1);
            }
        } else if !self.points.is_empty() {
            let (own, other) = (
                &sides[self.body as usize],
                self.other.index().map_or(&Side::WALL, |index| &sides[index]),
            );
            for point in &mut self.points {
                point.contact =
                    point.contact.moved(other.shift - own.shift, [own.turn, other.turn]);
                point.weigh([own.mobility, other.mobility]);
            }
        }
        if self.slack > 0.0 {
            self.slack = Some(self.slack.min(self.overlap()))
                .filter(|&slack| slack > TOUCHING * self.tolerance)
                .unwrap_or(0.0);
        }
    }

    /// Calls `work` with its points, and stores what that does to the two bodies.
    #[inline(always)]
    fn with_bodies(&mut self, motion: &mut Motion, work: impl FnOnce(&mut [Point], &mut Both)) {
        if self.points.is_empty() {
            return;
        }
        let mut both = Both {
            velocities: self.of_sides(|index| motion.velocities[index]),
            spins: self.of_sides(|index| motion.sides[index].spin),
            mobilities: self.of_sides(|index| motion.sides[index].mobility),
        };
        work(&mut self.points, &mut both);
        (motion.velocities[self.body as usize], motion.sides[self.body as usize].spin) =
            (both.velocities[0], both.spins[0]);
        if let Some(other) = self.other.index() {
            (motion.velocities[other], motion.sides[other].spin) =
                (both.velocities[1], both.spins[1]);
        }
    }

    /// Bounces the points that hit now, and decides which are constraints.
    #[inline]
    pub fn strike(
        &mut self,
        world: &World,
        motion: &mut Motion,
        substep @ Substep { h, .. }: Substep,
        most_restitution: MostRestitution,
        impacts: &mut Impacts,
    ) {
        let Self {
            body, other, friction, restitution, collide, tolerance, slack, is_jointed, ..
        } = *self;
        let is_elastic = restitution == 1.0;
        self.with_bodies(motion, |points, both| {
            for point in points {
                let (approach, gap, is_loaded) =
                    (-both.speeds(point).x, point.contact.gap + slack, point.load.x > 0.0);
                let is_slow = substep.is_slow(approach, tolerance, is_loaded, is_elastic);
                let closes = gap < approach * if is_elastic { substep.horizon } else { h };
                let touches = gap <= tolerance * TOUCHING;
                let is_near = gap < approach.abs() * (2.0 * h) + tolerance * (4.0 * PUSH_OUT);
                point.first_load = point.load;
                point.is_resting = is_loaded || (is_slow && touches) || (!is_elastic && is_near);
                let fuses = collide.fuses() && (closes || touches);
                if !(fuses || (closes && approach > 0.0 && !is_slow)) {
                    continue;
                }
                let pair = [body as usize, other.code() as usize];
                let place = world.position[body as usize] + point.contact.arms()[0];
                let most = match collide {
                    Collide::Shatter => most_restitution(world, pair, approach),
                    _ => f64::INFINITY,
                };
                let restitution = restitution.min(most);
                let impulse = point.masses.x * approach * (1.0 + restitution);
                if fuses || most.is_finite() {
                    let heat =
                        if fuses { 0.0 } else { impulse * (1.0 - restitution) * approach / 2.0 };
                    let mobility = point.masses.x.recip();
                    impacts.outcomes.push(DueOutcome {
                        pair,
                        place,
                        approach,
                        mobility,
                        impulse,
                        heat,
                    });
                }
                // A plastic impact is left to the constraint, which stops it at the very surface.
                let rebounds = restitution > 0.0 || most.is_finite();
                if fuses {
                    continue;
                } else if rebounds && is_jointed {
                    let key = PairKey { body, other, parts: point.parts };
                    let contact = Constraint::of_contact(world, key, [0; 2], point.contact);
                    impacts.on_joints.push(Constraint { restitution, is_held: true, ..contact });
                    continue;
                } else if rebounds {
                    both.push(point, DVec2::X * impulse);
                    both.rub(point, 0.0, friction * impulse);
                }
                let other = other.index().map(|index| index as u32);
                impacts.bounces.push(Bounce { body, other, place, impulse, is_elastic });
            }
        });
    }

    /// Gives what the loads give in half a substep.
    #[inline]
    pub fn warm_start(&mut self, motion: &mut Motion, h: f64) {
        self.with_bodies(motion, |points, both| {
            points.iter().for_each(|point| both.push(point, point.load * (h / 2.0)))
        });
    }

    /// Corrects the loads, and the velocities with them. Before the drift, overlaps push out. After it all is
    /// rigid, which takes out the speed that the pushing put in. Gives twice the energy of the corrections, and of
    /// the loads.
    #[inline]
    pub fn solve<const BEFORE_DRIFT: bool>(
        &mut self,
        motion: &mut Motion,
        Substep { h, push, .. }: Substep,
    ) -> DVec2 {
        let mut energies = DVec2::ZERO;
        let (friction, tolerance, slack, per_time) =
            (self.friction, self.tolerance, self.slack, 1.0 / h);
        let softness = if self.is_grounded { 1.0 } else { SOFTNESS };
        self.with_bodies(motion, |points, both| {
            for point in points.iter_mut().filter(|point| point.is_resting) {
                let (gap, mut excess) = (point.contact.gap + slack, -both.speeds(point).x);
                let overlaps = BEFORE_DRIFT && gap < -TOUCHING * tolerance;
                excess += if overlaps {
                    (-BIAS * gap).min(PUSH_OUT * tolerance) * push
                } else {
                    -gap.max(0.0)
                } * per_time;
                if BEFORE_DRIFT {
                    // A straight flight leaves a curved surface, or cuts into a hollow one.
                    let sliding =
                        point.contact.normal.perp_dot(both.velocities[1] - both.velocities[0]);
                    excess -= sliding
                        * sliding
                        * point.contact.curvature().min(1.0 / tolerance)
                        * (h / 2.0);
                }
                let impulse = ((point.load.x * h + point.masses.x * excess)
                    * if overlaps { softness } else { 1.0 })
                .max(0.0);
                both.push(point, DVec2::X * (impulse - point.load.x * h));
                let impulses = DVec2::new(impulse - point.load.x * h, impulse);
                energies += impulses * impulses / point.masses.x;
                point.load.x = impulse * per_time;
            }
            for point in points.iter_mut().filter(|point| point.is_resting && friction > 0.0) {
                point.load.y =
                    both.rub(point, point.load.y * h, friction * point.load.x * h) * per_time;
            }
        });
        energies
    }

    /// Keeps only this share of what the substep has changed of the loads.
    pub fn keep_share(&mut self, share: f64) {
        self.points
            .iter_mut()
            .for_each(|point| point.load = point.first_load.lerp(point.load, share));
    }

    /// Adds to the shifts of its bodies what takes up its slack in so many `seconds` of film.
    pub fn separate(&self, sides: &mut [Side], seconds: f64) {
        let Some(deepest) =
            self.points.iter().min_by(|a, b| a.contact.gap.total_cmp(&b.contact.gap))
        else {
            return;
        };
        let way = self
            .slack
            .min((SEPARATION_RATE[0] * self.tolerance + SEPARATION_RATE[1] * self.slack) * seconds);
        let [own, other] = self.of_sides(|index| sides[index].mobility.x);
        sides[self.body as usize].separation -=
            deepest.contact.normal * (way * own / (own + other));
        self.other.index().into_iter().for_each(|index| {
            sides[index].separation += deepest.contact.normal * (way * other / (own + other))
        });
    }
}
