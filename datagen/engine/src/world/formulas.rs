//! The live formulas of a scene, and the values that they read.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use flipbook_formats::animation::Shape;
use flipbook_formats::formula::Operand;
use flipbook_formats::scene::{BodyRow, Column, Edit, Input, Live, Member, Quantity, Scene};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{BodyState, Boundary, Fault, World};

/// A column of `[bodies]` that may hold a live formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LiveColumn {
    Fx,
    Fy,
    Torque,
    Vx,
    Vy,
    Spin,
}

impl LiveColumn {
    pub const ALL: [(Self, Column); 6] = [
        (Self::Fx, Column::Fx),
        (Self::Fy, Column::Fy),
        (Self::Torque, Column::Torque),
        (Self::Vx, Column::Vx),
        (Self::Vy, Column::Vy),
        (Self::Spin, Column::Spin),
    ];

    pub const APPLIED: [Self; 3] = [Self::Fx, Self::Fy, Self::Torque];
    pub const MOTION: [Self; 3] = [Self::Vx, Self::Vy, Self::Spin];

    pub fn of(column: Column) -> Option<Self> {
        Self::ALL.iter().find(|(_, own)| *own == column).map(|(live, _)| *live)
    }

    /// 0 for x, 1 for y and 2 for turning.
    pub fn axis(self) -> usize {
        self as usize % 3
    }

    /// The factor that takes its values to the engine's axes.
    pub fn sense(self, world: &World) -> f64 {
        if self.axis() == 2 { world.anticlockwise() } else { 1.0 }
    }

    /// Whether it tells a fixed body how to move, rather than pushing one that is free.
    pub fn is_motion(self) -> bool {
        self >= Self::Vx
    }
}

/// The row of `[bodies]` or `[changes]` in which a body's formula stands. It is one number, as every body has six.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct FormulaSource(NonZeroU32);

impl FormulaSource {
    pub fn of_bodies(row: u32) -> Self {
        Self(NonZeroU32::MIN.saturating_add(2 * row))
    }

    pub fn of_changes(row: u32) -> Self {
        Self(NonZeroU32::MIN.saturating_add(2 * row + 1))
    }
}

/// One live cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FormulaId {
    Cell(FormulaSource, LiveColumn),
    /// The `motor` of a row of `[bonds]`.
    Motor(u32),
    /// The electric field along an axis.
    Electric(usize),
    Magnetic,
}

/// The formulas of bodies and bonds. Those of the fields are in the room.
#[derive(Clone, Default)]
pub(crate) struct Formulas(Arc<BTreeMap<FormulaId, Live>>);

impl Formulas {
    pub fn of(scene: &Scene) -> Self {
        let mut all = BTreeMap::new();
        let mut add = |source: FormulaSource, row: &BodyRow| {
            for (own, column) in LiveColumn::ALL {
                all.extend(
                    row.live(column).map(|live| (FormulaId::Cell(source, own), live.clone())),
                );
            }
        };
        (0..).zip(&scene.rows).for_each(|(number, row)| add(FormulaSource::of_bodies(number), row));
        for (number, change) in (0..).zip(&scene.changes) {
            if let Edit::Bodies(_, _, row) = &change.edit {
                add(FormulaSource::of_changes(number), row);
            }
        }
        for (number, bond) in (0..).zip(&scene.bonds) {
            all.extend(bond.live_motor.clone().map(|live| (FormulaId::Motor(number), live)));
        }
        Self(Arc::new(all))
    }
}

/// A formula with the values of all its inputs that do not depend on its own body.
#[derive(Clone)]
pub(crate) struct Evaluator<'a> {
    world: &'a World,
    id: FormulaId,
    /// `None` while a body that it reads is not in the room. It then gives 0.
    live: Option<&'a Live>,
    values: Vec<f64>,
}

impl<'a> Evaluator<'a> {
    /// `state_of` gives the motion of any body at `time`.
    pub fn new(
        world: &'a World,
        id: FormulaId,
        time: f64,
        state_of: impl Fn(usize) -> BodyState,
    ) -> Self {
        let live = world.formula(id);
        let value = |input: &Input| match *input {
            Input::Time => Some(time),
            Input::Other(member, quantity) => world.quantity_of(member, quantity, &state_of),
            Input::Index | Input::Own(_) => Some(0.0),
            input => world.shared_input(input),
        };
        let values: Option<Vec<f64>> =
            live.and_then(|live| live.inputs().iter().map(value).collect());
        Self {
            world,
            id,
            live: live.filter(|_| values.is_some()),
            values: values.unwrap_or_default(),
        }
    }

    /// Its value for the body at `index`, which has this motion.
    #[inline]
    pub fn for_body(&mut self, index: usize, state: BodyState) -> Result<f64, Fault> {
        let Some(live) = self.live else { return Ok(0.0) };
        for (value, &input) in self.values.iter_mut().zip(live.inputs()) {
            *value = self.world.own_input(index, input, state).unwrap_or(*value);
        }
        let value = live.eval(&self.values);
        if value.is_finite() { Ok(value) } else { Err(Fault::Formula(self.id)) }
    }

    /// The same for many bodies, and faster.
    pub fn for_bodies(
        &self,
        bodies: &[usize],
        state_of: impl Fn(usize) -> BodyState,
    ) -> Result<Vec<f64>, Fault> {
        let mut results = vec![0.0; bodies.len()];
        let Some(live) = self.live else { return Ok(results) };
        let column = |&input: &Input| -> Vec<f64> {
            let own = |&index: &usize| self.world.own_input(index, input, state_of(index));
            match bodies.first().and_then(own) {
                Some(_) => bodies.iter().map(|index| own(index).unwrap_or_default()).collect(),
                None => Vec::new(),
            }
        };
        let columns: Vec<Vec<f64>> = live.inputs().iter().map(column).collect();
        let operands = columns.iter().zip(&self.values);
        let operands =
            operands.map(
                |(own, &same)| {
                    if own.is_empty() { Operand::Same(same) } else { Operand::Each(own) }
                },
            );
        live.eval_many(&operands.collect::<Vec<_>>(), &mut results);
        if results.iter().all(|value| value.is_finite()) {
            Ok(results)
        } else {
            Err(Fault::Formula(self.id))
        }
    }
}

impl World {
    pub fn formula(&self, id: FormulaId) -> Option<&Live> {
        match id {
            FormulaId::Electric(axis) => self.room.electric_field[axis].as_ref(),
            FormulaId::Magnetic => self.room.magnetic_field.as_ref(),
            id => self.formulas.0.get(&id),
        }
    }

    fn inputs_of_formulas(&self) -> impl Iterator<Item = &Input> {
        let fields = self.room.electric_field.iter().chain([&self.room.magnetic_field]).flatten();
        self.formulas.0.values().chain(fields).flat_map(Live::inputs)
    }

    /// Whether any formula reads a variable of which this is true.
    pub fn reads_a_variable(&self, is_meant: impl Fn(usize) -> bool) -> bool {
        self.inputs_of_formulas()
            .any(|input| matches!(*input, Input::Variable(own) if is_meant(own)))
    }

    /// The value of an input that is a variable or a setting.
    pub fn shared_input(&self, input: Input) -> Option<f64> {
        match input {
            Input::Variable(number) => Some(self.variables[number]),
            Input::Room(setting) => Some(setting.of(&self.room)),
            _ => None,
        }
    }

    /// The bodies that any formula names.
    pub(super) fn members_in_formulas(&self) -> impl Iterator<Item = Member> {
        let inputs = self.inputs_of_formulas();
        inputs.filter_map(
            |input| if let Input::Other(member, _) = input { Some(*member) } else { None },
        )
    }

    /// The value of an input that depends on the formula's own body.
    #[inline(always)]
    fn own_input(&self, index: usize, input: Input, state: BodyState) -> Option<f64> {
        match input {
            Input::Own(quantity) => Some(self.quantity(index, quantity, state)),
            Input::Index => Some(self.bodies[index].member.into()),
            _ => None,
        }
    }

    /// A quantity as the table of bodies has it. A fragment or a particle has the mass and the charge of the whole.
    #[inline(always)]
    fn quantity(&self, index: usize, quantity: Quantity, state: BodyState) -> f64 {
        match quantity {
            Quantity::X => state.position.x,
            Quantity::Y => state.position.y,
            Quantity::Vx => state.velocity.x,
            Quantity::Vy => state.velocity.y,
            Quantity::Speed => state.velocity.length(),
            Quantity::Angle => state.rotation.angle * self.anticlockwise(),
            Quantity::Spin => state.rotation.spin * self.anticlockwise(),
            Quantity::Mass => self.mass(index) / self.properties(index).share,
            Quantity::Charge => self.properties(index).charge / self.properties(index).share,
            Quantity::Radius => self.upright(index).rim_radius(),
            Quantity::Direction => {
                libm::atan2(state.velocity.y * self.anticlockwise(), state.velocity.x).to_degrees()
            }
            _ => self.measure(index, quantity),
        }
    }

    /// One of the quantities that few formulas read.
    #[cold]
    fn measure(&self, index: usize, quantity: Quantity) -> f64 {
        match (quantity, self.bodies[index].shape) {
            (Quantity::Width, shape) => shape.size()[0],
            (Quantity::Height, shape) => shape.size()[1],
            (Quantity::Thickness, Shape::Ring { thickness, .. }) => thickness,
            (Quantity::Arc, Shape::Ring { arc, .. }) => arc,
            (Quantity::Arc, _) => 360.0,
            (Quantity::Density, _) => self.mass(index) / self.upright(index).area(),
            (Quantity::Restitution, _) => self.restitution(index, None),
            (Quantity::Friction, _) => {
                self.material[index].friction.against(None, self.room.friction)
            }
            _ => 0.0,
        }
    }

    /// A quantity as a rule reads it, to which a fragment is a body of its own.
    pub fn reading(&self, index: usize, quantity: Quantity, state: BodyState) -> f64 {
        match quantity {
            Quantity::Mass => self.mass(index),
            Quantity::Charge => self.properties(index).charge,
            Quantity::X | Quantity::Y => {
                let position = Boundary::new(&self.room.stage).wrapped(state.position);
                self.quantity(index, quantity, BodyState { position, ..state })
            }
            _ => self.quantity(index, quantity, state),
        }
    }

    /// The same for a body in parts, each with its motion. It moves as their centre of mass. `None` if it has none.
    pub fn reading_of_parts(
        &self,
        mut parts: impl Iterator<Item = (usize, BodyState)>,
        quantity: Quantity,
    ) -> Option<f64> {
        let (first, mut state) = parts.next()?;
        let (mut mass, mut charge, mut moments) =
            (self.mass(first), self.properties(first).charge, [DVec2::ZERO; 2]);
        for (index, own) in parts {
            let offset = Boundary::new(&self.room.stage).nearest(own.position - state.position);
            moments[0] += offset * self.mass(index);
            moments[1] += (own.velocity - state.velocity) * self.mass(index);
            (mass, charge) = (mass + self.mass(index), charge + self.properties(index).charge);
        }
        state.position += moments[0] / mass;
        state.velocity += moments[1] / mass;
        Some(match quantity {
            Quantity::Mass => mass,
            Quantity::Charge => charge,
            _ => self.reading(first, quantity, state),
        })
    }

    /// The same for parts as they are now.
    pub fn present_reading(&self, parts: &[usize], quantity: Quantity) -> Option<f64> {
        self.reading_of_parts(parts.iter().map(|&index| (index, self.state().of(index))), quantity)
    }

    /// Of a body in parts it is the mean over their mass. `None` if the body is not in the room.
    fn quantity_of(
        &self,
        member: Member,
        quantity: Quantity,
        state_of: impl Fn(usize) -> BodyState,
    ) -> Option<f64> {
        let parts = self.cache.local.named.get(&member)?;
        let of_part =
            |&index: &u32| self.quantity(index as usize, quantity, state_of(index as usize));
        match &parts[..] {
            [] => None,
            [whole] => Some(of_part(whole)),
            _ => {
                let mass = |&index: &u32| self.mass(index as usize);
                let moment: f64 = parts.iter().map(|part| of_part(part) * mass(part)).sum();
                Some(moment / parts.iter().map(mass).sum::<f64>())
            }
        }
    }
}
