//! One frame inside a chunk.

use std::io::{self, Read, Write};
use std::sync::Arc;

use byteorder::{LE, ReadBytesExt, WriteBytesExt};

use super::bonds::BondCodec;
use super::columns::Column;
use super::invalid;
use super::prediction::Predictor;
use super::supplement::{self, Streams, SupplementCodec};
use crate::Color;
use crate::animation::cast::CastChange;
use crate::animation::{Body, Event, EventKind, Frame, Header, Rounding, Shape, Totals};
use crate::words::Word;

const ROUNDED: u8 = 1;
const TOTALS: u8 = 2;
const VELOCITIES: u8 = 4;
const TURNING: u8 = 8;

/// The state of one chunk, which is the same in its writer and its reader.
#[derive(Default)]
pub(super) struct FrameCodec {
    cast: Arc<Vec<Body>>,
    predictor: Predictor,
    bonds: BondCodec,
    supplement: SupplementCodec,
    column: Column,
}

impl FrameCodec {
    /// Forgets all but its memory, for a new chunk.
    pub fn restart(&mut self) {
        (self.cast, self.bonds, self.supplement) = Default::default();
    }

    pub fn write(
        &mut self,
        streams: &mut Streams<impl Write, impl Write>,
        frame: &Frame,
    ) -> io::Result<()> {
        let output = &mut streams.chunk;
        let rounding = frame.usable_rounding();
        let flags = [
            (ROUNDED, rounding.is_some()),
            (TOTALS, frame.totals.is_some()),
            (VELOCITIES, !frame.motion.vx.is_empty()),
            (TURNING, !frame.motion.angle.is_empty()),
        ];
        output.write_u8(flags.iter().map(|&(flag, set)| if set { flag } else { 0 }).sum())?;
        write_floats(output, [frame.time])?;
        if let Some(Rounding { position, velocity }) = rounding {
            write_floats(output, [position, velocity])?;
        }
        if let Some(Totals {
            mass, px, py, angular_momentum, kinetic, potential, collisions, ..
        }) = frame.totals
        {
            write_floats(output, [mass, px, py, angular_momentum, kinetic, potential])?;
            output.write_u64::<LE>(collisions)?;
        }

        // A key frame's cast is large, and is written with no copy.
        let change =
            (!self.cast.is_empty()).then(|| CastChange::between(&self.cast, &frame.bodies));
        let (gone, fresh) =
            change.as_ref().map_or((&[][..], &*frame.bodies), |c| (&c.gone, &c.fresh));
        self.column.write_table(output, gone, |&id| [id.into()])?;
        self.column.write_table(output, fresh, body_cells)?;
        supplement::write_rings(&mut streams.supplement, &mut self.column, fresh)?;
        if gone.len() + fresh.len() > 0 {
            self.predictor.recast(&self.cast, &frame.bodies);
        }
        self.cast = frame.bodies.clone();

        self.predictor.write(output, &mut self.column, &frame.motion, rounding)?;
        self.bonds.write(streams, &mut self.column, frame)?;
        self.column.write_table(&mut streams.chunk, &frame.events, event_cells)?;
        self.supplement.write(&mut streams.supplement, &mut self.column, frame)
    }

    pub fn read(
        &mut self,
        streams: &mut Streams<impl Read, impl Read>,
        header: &Header,
        frame: &mut Frame,
    ) -> io::Result<()> {
        let input = &mut streams.chunk;
        let flags = input.read_u8()?;
        if flags & !(ROUNDED | TOTALS | VELOCITIES | TURNING) != 0 {
            return Err(invalid("a frame has unknown flags"));
        }
        [frame.time] = read_floats(input)?;
        (frame.rounding, frame.totals) = (None, None);
        if flags & ROUNDED != 0 {
            let [position, velocity] = read_floats(input)?;
            frame.rounding = Some(Rounding { position, velocity });
        }
        if flags & TOTALS != 0 {
            let [mass, px, py, angular_momentum, kinetic, potential] = read_floats(input)?;
            let collisions = input.read_u64::<LE>()?;
            frame.totals = Some(Totals {
                mass,
                px,
                py,
                angular_momentum,
                kinetic,
                potential,
                collisions,
                heat: None,
                work: None,
            });
        }

        let gone = self.column.read_table(input, |[id]| id.try_into().ok())?;
        let mut change = CastChange { gone, fresh: self.column.read_table(input, body_from)? };
        supplement::read_rings(&mut streams.supplement, &mut self.column, &mut change.fresh)?;
        if !change.is_empty() {
            let cast = change.apply(&self.cast);
            header.check_bodies(&cast).map_err(invalid)?;
            self.predictor.recast(&self.cast, &cast);
            self.cast = Arc::new(cast);
        }
        frame.bodies = self.cast.clone();

        let needs = [0, 0, VELOCITIES, VELOCITIES, TURNING, TURNING];
        let counts = needs.map(|flag| if flags & flag == flag { self.cast.len() } else { 0 });
        self.predictor.read(input, counts, &mut frame.motion, frame.rounding)?;
        self.bonds.read(streams, &mut self.column, frame)?;
        frame.events = self.column.read_table(&mut streams.chunk, event_from)?;
        self.supplement.read(&mut streams.supplement, &mut self.column, header, frame)
    }
}

fn write_floats<const N: usize>(output: &mut impl Write, values: [f64; N]) -> io::Result<()> {
    values.into_iter().try_for_each(|value| output.write_f64::<LE>(value))
}

fn read_floats<const N: usize>(input: &mut impl Read) -> io::Result<[f64; N]> {
    let mut values = [0.0; N];
    input.read_f64_into::<LE>(&mut values)?;
    Ok(values)
}

pub(super) fn bits(value: f64) -> i64 {
    value.to_bits() as i64
}

pub(super) fn float(bits: i64) -> f64 {
    f64::from_bits(bits as u64)
}

pub(super) fn id(cell: i64) -> Option<u32> {
    cell.try_into().ok()
}

pub(super) fn kind<W: Word>(cell: i64) -> Option<W> {
    W::ALL.get(usize::try_from(cell).ok()?).copied()
}

/// Sizes and masses are above 0, so 0 can stand for none.
fn body_cells(body: &Body) -> [i64; 9] {
    let [radius, width, height] = body.shape.measures().map(|measure| measure.map_or(0, bits));
    let (color, mass) = (u32::from_le_bytes(body.color.0), body.mass.map_or(0, bits));
    let [id, look, member] = [body.id, body.look, body.member].map(i64::from);
    [id, look, member, radius, width, height, color.into(), mass, body.fixed.into()]
}

fn body_from(
    [own, look, member, radius, width, height, color, mass, fixed]: [i64; 9],
) -> Option<Body> {
    let given = |cell: i64| (cell != 0).then(|| float(cell));
    Some(Body {
        id: id(own)?,
        look: id(look)?,
        member: id(member)?,
        shape: Shape::from_measures([radius, width, height].map(given))?,
        color: Color(id(color)?.to_le_bytes()),
        mass: given(mass),
        fixed: fixed != 0,
    })
}

fn event_cells(event: &Event) -> [i64; 7] {
    let [time, x, y, impulse] = [event.time, event.x, event.y, event.impulse].map(bits);
    [time, event.kind as i64, event.a.into(), event.b.map_or(-1, i64::from), x, y, impulse]
}

fn event_from([time, code, a, b, x, y, impulse]: [i64; 7]) -> Option<Event> {
    let [time, x, y, impulse] = [time, x, y, impulse].map(float);
    Some(Event { time, kind: kind::<EventKind>(code)?, a: id(a)?, b: id(b), x, y, impulse })
}
