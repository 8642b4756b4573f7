//! Cells whose value is not one number: it differs from body to body, or from time to time.

use std::fmt;

use super::names::Names;
use super::value::Bounds;
use super::{Member, Room, Span};
use crate::Diagnostic;
use crate::formula::{Dimension, Expression, Operand};

/// Something that a [`Live`] formula reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// The simulated time.
    Time,
    /// The variable with this index.
    Variable(usize),
    /// The body's number in its row.
    Index,
    /// A quantity of the body that the formula is computed for.
    Own(Quantity),
    /// A quantity of another body.
    Other(Member, Quantity),
    /// In a rule, a quantity of the body that its own has met.
    With(Quantity),
    /// In a rule, the momentum that has changed hands in its impact.
    Impulse,
    /// In a rule, a setting as it is by then.
    Room(RoomQuantity),
}

impl Input {
    /// Whether it depends on the body that the formula is computed for.
    pub fn is_own(&self) -> bool {
        matches!(self, Self::Index | Self::Own(_))
    }
}

words! {
    /// The settings that a rule may read.
    RoomQuantity {
        /// The acceleration down the screen.
        Gravity = "gravity",
        /// The acceleration to the right.
        GravityX = "gravity_x",
        /// The simulated time in a second of film.
        TimeScale = "time_scale",
        /// The constant of mutual gravity.
        Attraction = "attraction",
        /// The rate of the drag.
        Drag = "drag",
        /// The restitution of bodies that have none of their own.
        Restitution = "restitution",
        /// The friction of bodies that have none of their own.
        Friction = "friction",
    }
}

impl RoomQuantity {
    /// Its value in a room.
    pub fn of(self, room: &Room) -> f64 {
        match self {
            Self::Gravity => room.gravity,
            Self::GravityX => room.gravity_x,
            Self::TimeScale => room.time_scale,
            Self::Attraction => room.attraction,
            Self::Drag => room.drag,
            Self::Restitution => room.restitution,
            Self::Friction => room.friction,
        }
    }
}

words! {
    /// What a formula may read of a body, as the `bodies` table shows it.
    Quantity {
        /// The x of its centre of mass.
        X = "x",
        /// The y of its centre of mass.
        Y = "y",
        /// Its velocity along x.
        Vx = "vx",
        /// Its velocity along y.
        Vy = "vy",
        /// The size of its velocity.
        Speed = "speed",
        /// Its angle in degrees, anticlockwise on screen.
        Angle = "angle",
        /// Its spin in degrees per unit of time, anticlockwise on screen.
        Spin = "spin",
        /// Its mass.
        Mass = "mass",
        /// Its radius.
        Radius = "radius",
        /// Its charge.
        Charge = "charge",
        /// The direction of its velocity in degrees, anticlockwise on screen from the right.
        Direction = "direction",
        /// Its width before it is turned.
        Width = "width",
        /// Its height before it is turned.
        Height = "height",
        /// The thickness of a ring, and otherwise 0.
        Thickness = "thickness",
        /// The degrees of a ring that are there, and otherwise 360.
        Arc = "arc",
        /// Its mass per area.
        Density = "density",
        /// Its own restitution, or else the room's.
        Restitution = "restitution",
        /// Its own friction, or else the room's.
        Friction = "friction",
    }
}

impl Quantity {
    pub(super) fn dimension(self) -> Dimension {
        match self {
            Self::X | Self::Y | Self::Radius | Self::Width | Self::Height | Self::Thickness => {
                Dimension::LENGTH
            }
            Self::Vx | Self::Vy | Self::Speed => Dimension::SPEED,
            Self::Angle | Self::Direction | Self::Arc => Dimension::ANGLE,
            Self::Spin => Dimension::SPIN,
            Self::Mass => Dimension::MASS,
            Self::Charge => Dimension::CHARGE,
            Self::Density => Dimension::MASS_PER_AREA,
            Self::Restitution | Self::Friction => Dimension::NONE,
        }
    }
}

/// The cell that a formula stands in. It counts for nothing when formulas are compared or hashed.
#[derive(Clone)]
pub(super) struct Place {
    /// The name of its column or setting.
    pub name: &'static str,
    /// A diagnostic that points at it, and says nothing.
    pub pointer: Diagnostic,
}

impl Place {
    pub fn error(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Diagnostic {
        self.pointer.clone().reworded(cause.into(), remedy.into())
    }
}

impl PartialEq for Place {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// A formula that is computed as the film runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Live {
    pub(super) expression: Expression,
    pub(super) inputs: Vec<Input>,
    /// The names of other bodies, until they are found. Till then a [`Member::row`] is an index here.
    pub(super) others: Vec<String>,
    pub(super) place: Place,
}

impl Live {
    pub(super) fn constant(value: f64) -> Self {
        let place = Place { name: "field", pointer: Diagnostic::error("", "") };
        Self { expression: Expression::Number(value), inputs: vec![], others: vec![], place }
    }

    /// What it reads, each once.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// Its value, with one number for each of its [`inputs`](Self::inputs).
    #[inline]
    pub fn eval(&self, values: &[f64]) -> f64 {
        self.expression.eval(values)
    }

    /// Fills `results` with the bits that [`eval`](Self::eval) gives for each of many bodies, several
    /// times faster. There is one operand for each input, and a column is as long as `results`.
    pub fn eval_many(&self, operands: &[Operand], results: &mut [f64]) {
        self.expression.eval_many(operands, results);
    }

    /// Whether it is true, or false, for all inputs between a least and a greatest value each. `None` if it may be either.
    pub fn is_true_within(&self, bounds: &[[f64; 2]]) -> Option<bool> {
        self.expression.is_true_within(bounds)
    }

    /// The error for a value that is no finite number at this time.
    pub fn not_finite(&self, time: f64) -> Diagnostic {
        let time = crate::formula::Format::default().show(time);
        let cause = format!("the formula of `{}` is not finite at time {time}", self.place.name);
        self.place.error(cause, NOT_FINITE)
    }

    /// Looks up the other bodies that it names.
    pub(super) fn find_others(&mut self, names: &Names) -> Result<(), Diagnostic> {
        let others = std::mem::take(&mut self.others);
        for input in self.inputs.iter_mut().filter(|_| !others.is_empty()) {
            if let Input::Other(member, _) = input {
                let found = names.find_one(&others[member.row as usize]);
                *member = found.map_err(|(cause, remedy)| self.place.error(cause, remedy))?;
            }
        }
        Ok(())
    }
}

pub(super) const NOT_FINITE: &str = "look for a division by 0, the root or logarithm of a negative number, or a value that runs away";

/// A number or a range that reads `i`, or a variable that `[changes]` sets.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Computed {
    /// The two ends. Their first input is the index, and the others are variables.
    pub ends: [Expression; 2],
    pub inputs: Vec<Input>,
    pub count: u32,
    pub bounds: Bounds,
    pub place: Place,
}

/// A [`Computed`] cell for some values of the variables.
#[derive(Clone, PartialEq)]
pub(super) struct Evaluated {
    pub cell: Computed,
    /// The two ends, which now read the index alone.
    ends: [Expression; 2],
    /// The least range that holds the values of all bodies.
    pub hull: Span,
}

/// The formulas are left out, so that scenes with the same values have the same fingerprint.
impl fmt::Debug for Evaluated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ends.fmt(f)
    }
}

impl Computed {
    /// Computes it for every body, and checks the results.
    pub fn evaluated(self, variables: &[f64]) -> Result<Evaluated, Diagnostic> {
        let operand = |input: &Input| match *input {
            Input::Variable(index) => Operand::Same(variables[index]),
            _ => Operand::Each(&[]),
        };
        let operands: Vec<Operand> = self.inputs.iter().map(operand).collect();
        let ends = self.ends.each_ref().map(|end| end.hoisted(&operands));
        let hull = Span { low: f64::INFINITY, high: f64::NEG_INFINITY };
        let mut all = Evaluated { cell: self, ends, hull };
        for member in 0..if all.is_indexed() { all.cell.count.max(1) } else { 1 } {
            for value in all.ends_of(member) {
                let Some(remedy) = all.cell.bounds.remedy_for(value) else {
                    all.hull =
                        Span { low: all.hull.low.min(value), high: all.hull.high.max(value) };
                    continue;
                };
                let which =
                    if all.is_indexed() { format!(" for `i` = {member}") } else { "".into() };
                let (name, value) = (all.cell.place.name, super::context::shown(value));
                return Err(all
                    .cell
                    .place
                    .error(format!("`{name}` cannot be {value}{which}"), remedy));
            }
        }
        Ok(all)
    }

    pub fn reads_a_variable(&self) -> bool {
        self.inputs.len() > 1
    }

    /// Whether it reads a variable of which this is true.
    pub fn reads(&self, is_meant: impl Fn(usize) -> bool) -> bool {
        self.inputs.iter().any(|input| matches!(*input, Input::Variable(index) if is_meant(index)))
    }
}

impl Evaluated {
    pub fn is_indexed(&self) -> bool {
        self.ends.iter().any(|end| end.constant().is_none())
    }

    fn ends_of(&self, member: u32) -> [f64; 2] {
        self.ends.each_ref().map(|end| end.eval(&[member.into()]) + 0.0)
    }

    pub fn span_of(&self, member: u32) -> Span {
        let [a, b] = self.ends_of(member);
        Span { low: a.min(b), high: a.max(b) }
    }

    /// Multiplies every value by a positive number.
    pub fn scale(&mut self, factor: f64) {
        self.ends = self.ends.clone().map(|end| end.scaled([factor, 1.0]));
        self.hull = Span { low: factor * self.hull.low, high: factor * self.hull.high };
    }
}
