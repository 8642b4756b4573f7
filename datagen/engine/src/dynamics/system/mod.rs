//! Finds the impulses that satisfy a set of rows together.
//!
//! A row is a speed J·v + bias that must be 0, unless its impulse is at one of its bounds. The method
//! is semi-smooth Newton from the last step's impulses: guess which rows are at a bound, solve the
//! linear system J·M⁻¹·Jᵀ of the others, and guess again. Rows that brace each other make that matrix
//! singular, so ε times its diagonal is added, centred on the present impulses (a proximal point
//! method). That leaves the solution as it is, and shares an open load evenly. Where the guesses
//! cycle, ε is raised.

mod linear;

use glam::DVec3;
use linear::Wide;

use crate::math::Skyline;
use crate::tolerances::{ABSURD_GAIN, CYCLES, FACTORIZATIONS, HARD_ERROR};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bounds {
    Between(f64, f64),
    /// Within so many times the impulse of the row before.
    Friction(f64),
}

impl Bounds {
    pub const NONE: Self = Self::Between(f64::NEG_INFINITY, f64::INFINITY);
    pub const PUSHING: Self = Self::Between(0.0, f64::INFINITY);
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub bodies: [usize; 2],
    pub jacobian: [DVec3; 2],
    pub bias: f64,
    /// The speed that a unit of its own impulse allows, as in a dashpot.
    pub compliance: f64,
    pub bounds: Bounds,
    /// What the velocities have received so far.
    pub impulse: f64,
}

impl Row {
    #[inline]
    pub fn speed(&self, velocities: &[DVec3]) -> f64 {
        self.jacobian[0].dot(velocities[self.bodies[0]])
            + self.jacobian[1].dot(velocities[self.bodies[1]])
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Free,
    Bound(f64),
    /// Its impulse is so many times that of the row before.
    Slipping(f64),
}

#[derive(Default)]
pub(super) struct System {
    pub rows: Vec<Row>,
    /// The velocity of each body, with its spin in z.
    pub velocities: Vec<DVec3>,
    /// The inverse mass twice, and the inverse inertia. Zero for the ground.
    pub mobilities: Vec<DVec3>,
    /// The work of one factorization, in products.
    work: f64,
    /// The diagonal of the matrix.
    weights: Vec<f64>,
    /// For each end of each row, the end before it that has the same body.
    earlier: Vec<[u32; 2]>,
    latest: Vec<u32>,
    states: Vec<State>,
    matrix: Skyline,
    /// Takes its place where its envelope is too wide.
    wide: Wide,
    /// The ε that the matrix was factored with, for the present states.
    factored: Option<f64>,
    /// The velocities before any impulse, and twice the most kinetic energy that a solution may have.
    first_velocities: Vec<DVec3>,
    most_energy: Option<f64>,
    /// The error that will do for these rows, once their guesses have cycled.
    accepted: f64,
    /// The impulses on which the proximal term is centred, and the velocities that go with them.
    centres: Vec<f64>,
    centre_velocities: Vec<DVec3>,
    values: Vec<f64>,
}

/// The product of two velocities under a body's mass and inertia, whose inverses are its `mobility`.
#[inline]
pub(super) fn inertial_product(mobility: DVec3, a: DVec3, b: DVec3) -> f64 {
    DVec3::select(mobility.cmpgt(DVec3::ZERO), a * b / mobility, DVec3::ZERO).element_sum()
}

const NO_END: u32 = u32::MAX;
const LEAST_REGULARIZATION: f64 = 1e-9;

impl System {
    /// Gives a row more impulse.
    #[inline]
    pub fn apply(&mut self, row: usize, change: f64) {
        let row = &mut self.rows[row];
        row.impulse += change;
        for side in 0..2 {
            self.velocities[row.bodies[side]] +=
                row.jacobian[side] * self.mobilities[row.bodies[side]] * change;
        }
    }

    /// Whether the solution leaves a row of friction sliding.
    pub fn slips(&self, row: usize) -> bool {
        /// The share of what its impulse stops that is more than the error of a solution.
        const NOTICED: f64 = 1e-7;
        let stopped = self.rows[row].impulse.abs() * self.weights[row];
        matches!(self.states[row], State::Slipping(_))
            && self.residual(row, 0.0).abs() > NOTICED * stopped
    }

    /// Lets a row give way by this share of what its impulse would do alone.
    pub fn soften(&mut self, row: usize, share: f64) {
        self.rows[row].compliance += share * self.weights[row];
    }

    fn set(&mut self, row: usize, impulse: f64) {
        if impulse != self.rows[row].impulse {
            self.apply(row, impulse - self.rows[row].impulse);
            self.rows[row].impulse = impulse;
        }
    }

    /// Takes in new rows.
    pub fn prepare(&mut self) {
        let Self { rows, mobilities, weights, earlier, latest, matrix, states, values, .. } = self;
        let weight = |row: &Row| {
            (0..2)
                .map(|side| {
                    row.jacobian[side].dot(row.jacobian[side] * mobilities[row.bodies[side]])
                })
                .sum::<f64>()
                + row.compliance
        };
        weights.clear();
        weights.extend(rows.iter().map(weight));
        latest.clear();
        latest.resize(mobilities.len(), NO_END);
        // For now the values are the first row of each body.
        values.clear();
        values.resize(mobilities.len(), f64::INFINITY);
        earlier.clear();
        let first = rows.iter().enumerate().map(|(number, row)| {
            let (mut first, mut ends) = (number, [NO_END; 2]);
            for side in (0..2).filter(|&side| mobilities[row.bodies[side]].x > 0.0) {
                let body = row.bodies[side];
                ends[side] = std::mem::replace(&mut latest[body], (2 * number + side) as u32);
                values[body] = values[body].min(number as f64);
                first = first.min(values[body] as usize);
            }
            earlier.push(ends);
            first
        });
        self.work = matrix.shape(first);
        states.clear();
        states.resize(rows.len(), State::Free);
        self.wide.is_checked = false;
        self.first_velocities.clone_from(&self.velocities);
        (self.most_energy, self.accepted) = (None, 0.0);
        self.factored = None;
    }

    /// The speed that a row has left, under the proximal term.
    #[inline]
    fn residual(&self, number: usize, regularization: f64) -> f64 {
        let row = &self.rows[number];
        let pull = if regularization > 0.0 {
            regularization * self.weights[number] * (row.impulse - self.centres[number])
        } else {
            0.0
        };
        row.speed(&self.velocities) + row.bias + row.compliance * row.impulse + pull
    }

    /// The impulse that a row would take by itself, and its state then. `normal` is that of the row before.
    #[inline]
    fn project(&self, number: usize, regularization: f64, normal: f64) -> (f64, State) {
        let row = &self.rows[number];
        if self.weights[number] == 0.0 {
            return (row.impulse, State::Bound(row.impulse));
        }
        let wanted = row.impulse - self.residual(number, regularization) / self.weights[number];
        match row.bounds {
            Bounds::Between(low, high) if wanted <= low || low == high => (low, State::Bound(low)),
            Bounds::Between(_, high) if wanted >= high => (high, State::Bound(high)),
            Bounds::Friction(_) if normal <= 0.0 => (0.0, State::Bound(0.0)),
            Bounds::Friction(friction) if wanted.abs() > friction * normal => {
                (friction.copysign(wanted) * normal, State::Slipping(friction.copysign(wanted)))
            }
            _ => (wanted, State::Free),
        }
    }

    /// The largest speed by which a row breaks its law. It also guesses the states anew.
    fn measure_error(&mut self, regularization: f64) -> f64 {
        let (mut worst, mut normal) = (0.0f64, 0.0);
        for number in 0..self.rows.len() {
            let (impulse, state) = self.project(number, regularization, normal);
            let error = (impulse - self.rows[number].impulse).abs() * self.weights[number];
            (worst, normal) =
                (if error.is_nan() { f64::INFINITY } else { worst.max(error) }, impulse);
            if std::mem::replace(&mut self.states[number], state) != state {
                self.factored = None;
            }
        }
        worst
    }

    /// Projected Gauss–Seidel.
    pub fn relax(&mut self, iterations: usize) {
        for _ in 0..iterations {
            for number in 0..self.rows.len() {
                let normal = self.rows[number.saturating_sub(1)].impulse;
                self.set(number, self.project(number, 0.0, normal).0);
            }
        }
    }

    /// The speed up to which a row's error is rounding.
    fn tolerance(&self) -> f64 {
        let size = |(row, weight): (&Row, &f64)| {
            let speed =
                |side: usize| row.jacobian[side].abs().dot(self.velocities[row.bodies[side]].abs());
            1e-12 * (speed(0) + speed(1)) + 2e-14 * (row.impulse * weight).abs()
        };
        self.rows.iter().zip(&self.weights).map(size).fold(0.0, f64::max)
    }

    /// Solves to rounding, or to the speed `floor`. `None` if it did not converge, and the impulses are
    /// then those of Gauss–Seidel iterations. Otherwise it tells whether anything had to change.
    pub fn solve(&mut self, floor: f64) -> Option<bool> {
        let most_energy = self.most_energy.unwrap_or_else(|| self.energy_bound());
        self.most_energy = Some(most_energy);
        let outcome = self.newton(floor);
        if self.energy() <= most_energy {
            return outcome;
        }
        // Rows that all but contradict each other have a solution at absurd speeds.
        self.start_cold();
        self.rows.iter_mut().for_each(|row| row.bias = 0.0);
        self.relax(30);
        None
    }

    fn start_cold(&mut self) {
        self.velocities.clone_from(&self.first_velocities);
        self.rows.iter_mut().for_each(|row| row.impulse = 0.0);
    }

    /// Takes the impulses back if they give energy. Rows that brace each other can have large ones, which
    /// cancel only as long as all those rows are there.
    pub fn check_warm_start(&mut self) {
        if self.energy() > ABSURD_GAIN.sqrt() * self.energy_of(&self.first_velocities) {
            self.start_cold();
        }
    }

    /// Twice the kinetic energy.
    fn energy(&self) -> f64 {
        self.energy_of(&self.velocities)
    }

    fn energy_of(&self, velocities: &[DVec3]) -> f64 {
        let each = |(&velocity, &mobility)| inertial_product(mobility, velocity, velocity);
        velocities.iter().zip(&self.mobilities).map(each).sum()
    }

    /// Far more than the bodies' first speeds and the rows' biases can give. A motor has no such bound.
    fn energy_bound(&self) -> f64 {
        let speed = |row: &Row| {
            if row.bias != 0.0 && row.jacobian[1].truncate() == glam::DVec2::ZERO {
                f64::INFINITY
            } else if row.bounds == Bounds::PUSHING {
                (-row.bias).max(0.0)
            } else {
                row.bias.abs()
            }
        };
        let driven = |row: &Row| -> f64 {
            let is_fixed = |&side: &usize| self.mobilities[row.bodies[side]].x == 0.0;
            let speed =
                |side: usize| row.jacobian[side].dot(self.velocities[row.bodies[side]]).abs();
            (0..2).filter(is_fixed).map(speed).sum()
        };
        let speed: f64 = self.rows.iter().map(|row| speed(row) + driven(row)).sum();
        let mass: f64 = self
            .mobilities
            .iter()
            .filter(|mobility| mobility.x > 0.0)
            .map(|mobility| mobility.x.recip())
            .sum();
        ABSURD_GAIN
            * (self.energy_of(&self.first_velocities)
                + 1e-16 * self.energy()
                + mass * speed * speed)
            + f64::MIN_POSITIVE
    }

    fn newton(&mut self, floor: f64) -> Option<bool> {
        let first = self.measure_error(0.0);
        let mut tolerance = self.tolerance().max(floor).max(self.accepted);
        if first <= tolerance {
            return Some(false);
        }
        let (mut regularization, mut budget, mut error) =
            (LEAST_REGULARIZATION, FACTORIZATIONS as f64, first);
        let mut cycles = 0;
        while budget > 0.0 && cycles < CYCLES {
            self.centres.clear();
            self.centres.extend(self.rows.iter().map(|row| row.impulse));
            self.centre_velocities.clone_from(&self.velocities);
            let go_back = |system: &mut Self| {
                system.velocities.clone_from(&system.centre_velocities);
                system
                    .rows
                    .iter_mut()
                    .zip(&system.centres)
                    .for_each(|(row, &centre)| row.impulse = centre);
            };
            if !self.converges(regularization, error, tolerance, &mut budget) {
                go_back(self);
                (regularization, cycles) = ((30.0 * regularization).clamp(1e-3, 1.0), cycles + 1);
                self.accepted = self.accepted.max(HARD_ERROR * first);
                self.relax(4);
                error = self.measure_error(0.0);
                continue;
            }
            let before = std::mem::replace(&mut error, self.measure_error(0.0));
            tolerance = tolerance.max(self.tolerance()).max(self.accepted);
            // Rows that contradict each other by a hair leave an error that no impulse removes.
            let is_stuck = regularization == LEAST_REGULARIZATION && error > before / 2.0;
            if error <= tolerance || (is_stuck && error <= 1e6 * self.tolerance().max(floor)) {
                return Some(true);
            } else if is_stuck {
                go_back(self);
                break;
            }
            regularization = (regularization / 30.0).max(LEAST_REGULARIZATION);
        }
        self.relax(30);
        (self.measure_error(0.0) <= HARD_ERROR * first + 1e6 * self.tolerance().max(floor))
            .then_some(true)
    }

    /// Takes Newton steps for one ε out of the `budget` of factorizations, until little of an `error` is left.
    fn converges(
        &mut self,
        regularization: f64,
        error: f64,
        tolerance: f64,
        budget: &mut f64,
    ) -> bool {
        /// The most steps, and those after which the error must have fallen.
        const STEPS: [usize; 2] = [6, 3];
        let mut least = f64::INFINITY;
        for step in 1..=STEPS[0] {
            *budget -= if self.factored == Some(regularization) { 0.2 } else { 1.0 };
            self.step(regularization);
            if step > 1 {
                self.sum_velocities_anew();
            }
            least = least.min(self.measure_error(regularization));
            if least <= (1e-3 * error).max(tolerance) {
                return true;
            } else if step >= STEPS[1] && least > 3.0 * error && regularization < 1e-3 {
                break;
            }
        }
        false
    }

    /// A wrong guess of the states can give vast impulses, which the next step takes back. The rounding
    /// that this leaves in the velocities would change the momentum.
    fn sum_velocities_anew(&mut self) {
        self.velocities.clone_from(&self.centre_velocities);
        for number in 0..self.rows.len() {
            let impulse = self.rows[number].impulse;
            self.apply(number, impulse - self.centres[number]);
            self.rows[number].impulse = impulse;
        }
    }

    /// One Newton step, for the present states.
    fn step(&mut self, regularization: f64) {
        let follow_states = |system: &mut Self| {
            for number in 0..system.rows.len() {
                match system.states[number] {
                    State::Free => {}
                    State::Bound(impulse) => system.set(number, impulse),
                    State::Slipping(share) => {
                        system.set(number, share * system.rows[number - 1].impulse)
                    }
                }
            }
        };
        follow_states(self);
        let mut values = std::mem::take(&mut self.values);
        values.clear();
        let wanted = |number: usize| {
            if self.states[number] == State::Free {
                -self.residual(number, regularization)
            } else {
                0.0
            }
        };
        values.extend((0..self.rows.len()).map(wanted));
        self.solve_free_rows(&mut values, regularization);
        for (number, &change) in values.iter().enumerate().filter(|(_, change)| **change != 0.0) {
            self.apply(number, change);
        }
        self.values = values;
        follow_states(self);
    }
}
