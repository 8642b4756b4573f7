//! The `[bonds]` section.

use super::context::{Context, Liveness};
use super::names::Names;
use super::section_columns::BONDS;
use super::small_table::SmallTable;
use super::value::Bounds::{self, Any, Between, NotNegative, Positive};
use super::value::{Field, Value};
use super::{Live, Member, Target, followers};
use crate::animation::BondKind::{self, Hinge, Rod, Rope, Slider, Spring, Weld};
use crate::formula::Dimension;
use crate::sheet::{Cell, Row};
use crate::{Color, Diagnostic, Report};

/// One row of `[bonds]`, which makes one bond or many alike.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BondRow {
    pub(super) line: usize,
    /// The bodies that the row joins.
    pub ends: Ends,
    /// How it holds.
    pub kind: BondKind,
    /// `None` is the distance at the start.
    pub length: Option<f64>,
    /// The stiffness of a spring, or of a rope that stretches.
    pub stiffness: Option<f64>,
    /// The force per speed of stretching. It needs a `stiffness`.
    pub damping: f64,
    /// May be infinite.
    pub strength: f64,
    /// Where a hinge is at the start.
    pub place: Option<[f64; 2]>,
    /// Where a spring, rod or rope is attached to `a` and to `b` as it is made. `None` is the centre of mass.
    pub attachments: [Option<[f64; 2]>; 2],
    /// The direction in which a slider runs, in degrees anticlockwise on screen.
    pub direction: Option<f64>,
    /// The least and the most angle of a hinge in degrees, or travel of a slider. They may be infinite.
    pub limits: [f64; 2],
    /// The discs that a rope runs over, from `a` to `b`.
    pub over: Vec<Member>,
    /// The spin at which a hinge turns `b` against `a`, or the speed at which a slider moves it.
    pub motor: Option<f64>,
    /// The formula that takes the place of `motor`, which is then 0.
    pub live_motor: Option<Live>,
    /// The most torque or force that the motor exerts. May be infinite.
    pub torque: f64,
    /// The time before which it is not made.
    pub start: f64,
    /// The width at which it is drawn, in pixels of the room. With 0 it is hidden.
    pub width: Option<f64>,
    /// A list of colours, or `rainbow`.
    pub(super) colors: Option<Value>,
}

impl BondRow {
    /// The colour of the bond with this `number` among the `count` that the row makes. Those of a
    /// list take turns.
    pub fn color(&self, number: u32, count: u32) -> Option<Color> {
        match self.colors.as_ref()? {
            Value::Colors(colors) => Some(colors[number as usize % colors.len()]),
            _ => Some(Color::of_hue(f64::from(number) / f64::from(count))),
        }
    }
}

/// The bodies that a [`BondRow`] joins.
#[derive(Clone, Debug)]
pub enum Ends {
    /// Each body of these rows with the next, or with its neighbours in a lattice or a ring.
    Chain(Vec<u32>),
    /// One with one, one with each of many, or as many with as many in order.
    Between([Target; 2]),
}

pub(super) type BondTable = SmallTable<23>;

pub(super) fn heading(row: &Row) -> Result<BondTable, Diagnostic> {
    SmallTable::read(row, &BONDS, &["a"])
}

/// The cells of one row, by the names of their columns.
struct Cells<'a> {
    cells: [Cell<'a>; 23],
    kind: BondKind,
    context: Context<'a>,
    report: &'a mut Report,
}

impl<'a> Cells<'a> {
    fn index(name: &str) -> usize {
        BONDS.iter().position(|own| own.name() == name).unwrap_or_default()
    }

    fn cell(&self, name: &str) -> Cell<'a> {
        self.cells[Self::index(name)]
    }

    /// The cell, if it is filled and `applies` to this bond. One that does not gets a warning.
    fn filled(&mut self, name: &str, applies: bool) -> Option<Cell<'a>> {
        let cell = Some(self.cell(name)).filter(|cell| !cell.is_empty())?;
        if !applies && !cell.number().is_ok_and(|value| value == 0.0) {
            let cause = format!("`{name}` does nothing for this {}", self.kind);
            self.report
                .push(cell.error(cause, "empty this cell, or choose another `kind`").lenient());
        }
        applies.then_some(cell)
    }

    fn value(
        &mut self,
        name: &str,
        (bounds, dimension): (Bounds, Dimension),
        applies: bool,
    ) -> Result<Option<Value>, Diagnostic> {
        let Some(cell) = self.filled(name, applies) else { return Ok(None) };
        let names = BONDS[Self::index(name)].names;
        let liveness = if name == "motor" { Liveness::Time } else { Liveness::Never };
        let value = Field::of_numbers(names, bounds, dimension)
            .read(cell, Context { liveness, ..self.context })?;
        let is_lasting = !["x", "y", "ax", "ay", "bx", "by", "start"].contains(&name);
        if let Some(warning) = followers::stays(&value).filter(|_| is_lasting) {
            self.report.push(warning);
        }
        Ok(Some(value))
    }

    fn number(
        &mut self,
        name: &str,
        takes: (Bounds, Dimension),
        applies: bool,
    ) -> Result<Option<f64>, Diagnostic> {
        Ok(self.value(name, takes, applies)?.and_then(|value| value.as_number()))
    }

    fn point(&mut self, [x, y]: [&str; 2], applies: bool) -> Result<Option<[f64; 2]>, Diagnostic> {
        let takes = (Any, Dimension::LENGTH);
        let given = match (self.number(x, takes, applies)?, self.number(y, takes, applies)?) {
            (Some(x), Some(y)) => return Ok(Some([x, y])),
            (None, None) => return Ok(None),
            (Some(_), None) => x,
            (None, Some(_)) => y,
        };
        let cause = format!("the {} has only one of `{x}` and `{y}`", self.kind);
        Err(self.cell(given).error(cause, "give both, or neither"))
    }

    fn limits(&mut self) -> Result<[f64; 2], Diagnostic> {
        let dimension = if self.kind == Hinge { Dimension::ANGLE } else { Dimension::LENGTH };
        let mut limit = |name, sign: f64| {
            let value = self.number(name, (Any, dimension), matches!(self.kind, Hinge | Slider))?;
            match value.unwrap_or(sign * f64::INFINITY) {
                value if value * sign < 0.0 => Err(self.cell(name).error(
                    format!("the {} would start outside its limits", self.kind),
                    "they count from where it is made: `min` is 0 or less, and `max` 0 or more",
                )),
                value => Ok(value),
            }
        };
        Ok([limit("min", -1.0)?, limit("max", 1.0)?])
    }

    fn colors(&mut self) -> Result<Option<Value>, Diagnostic> {
        let Some(cell) = self.filled("color", true) else { return Ok(None) };
        match BONDS[Self::index("color")].read(cell, self.context)? {
            Value::Photo(_) => Err(cell.error(
                "a bond cannot take its colour from a picture",
                "write a colour, several between `|`, or `rainbow`",
            )),
            colors => Ok(Some(colors)),
        }
    }

    fn bond(&mut self, line: usize, names: &Names) -> Result<BondRow, Diagnostic> {
        let kind = self.kind;
        let ends = ends(self.cell("a"), self.cell("b"), names)?;
        let has_length = matches!(kind, Spring | Rod | Rope);
        let stiffness = self.number(
            "stiffness",
            (Positive, Dimension::STIFFNESS),
            matches!(kind, Spring | Rope),
        )?;
        let pace = if kind == Slider { Dimension::SPEED } else { Dimension::SPIN };
        let motor = self.value("motor", (Any, pace), matches!(kind, Hinge | Slider))?;
        let is_driven = |driven| kind == driven && motor.is_some();
        let torque = self.number("torque", (Positive, Dimension::ENERGY), is_driven(Hinge))?;
        let force = self.number("force", (Positive, Dimension::FORCE), is_driven(Slider))?;
        let shortest = if kind == Spring { NotNegative } else { Positive };
        let damping =
            self.number("damping", (NotNegative, Dimension::DAMPING), stiffness.is_some())?;
        let strength = self.number("strength", (Positive, Dimension::FORCE), true)?;
        let heading = (Between(-1e9, 1e9), Dimension::ANGLE);
        let over = self.filled("over", kind == Rope);
        Ok(BondRow {
            line,
            kind,
            length: self.number("length", (shortest, Dimension::LENGTH), has_length)?,
            stiffness,
            damping: damping.unwrap_or(0.0),
            strength: strength.unwrap_or(f64::INFINITY),
            place: self.point(["x", "y"], kind == Hinge)?,
            attachments: [
                self.point(["ax", "ay"], has_length)?,
                self.point(["bx", "by"], has_length)?,
            ],
            direction: self.number("direction", heading, kind == Slider)?,
            limits: self.limits()?,
            over: over.map(|cell| pulleys(cell, &ends, names)).transpose()?.unwrap_or_default(),
            motor: motor.as_ref().map(|motor| motor.as_number().unwrap_or(0.0)),
            live_motor: motor.as_ref().and_then(Value::as_live).cloned(),
            torque: torque.or(force).unwrap_or(f64::INFINITY),
            start: self.number("start", (NotNegative, Dimension::TIME), true)?.unwrap_or(0.0),
            width: self.number("width", (Between(0.0, 1000.0), Dimension::NONE), true)?,
            colors: self.colors()?,
            ends,
        })
    }

    /// What no single cell shows.
    fn check(&self, bond: &BondRow, names: &Names) -> Result<(), Diagnostic> {
        let refuse = |name, cause: &str, remedy: &str| Err(self.cell(name).error(cause, remedy));
        let (is_chain, is_on_object) = match &bond.ends {
            Ends::Chain(rows) => (true, names.means_an_object(&Target::Rows(rows.clone(), None))),
            Ends::Between(ends) => (false, ends.iter().any(|end| names.means_an_object(end))),
        };
        let attached = ["ax", "bx"].into_iter().zip(bond.attachments).find(|(_, at)| at.is_some());
        let limited = ["min", "max"].into_iter().zip(bond.limits).find(|(_, at)| at.is_finite());
        const USE_A_SOLID: &str = "use a solid body, and pin the object to that with two hinges";
        if bond.kind == Spring && bond.stiffness.is_none() {
            refuse("kind", "the spring has no `stiffness`", "give it one, or make it a `rod`")
        } else if !bond.over.is_empty() && bond.stiffness.is_some() {
            let remedy = "empty `stiffness`, or hang a `spring` on the rope's end";
            refuse("stiffness", "a rope that runs `over` discs cannot stretch", remedy)
        } else if is_chain && bond.place.is_some() {
            let remedy = "empty `x` and `y`: each hinge then lies midway between its two bodies";
            refuse("x", "the hinges of a chain cannot all be in one place", remedy)
        } else if let Some((name, _)) = attached.filter(|_| is_chain) {
            let remedy = "empty this cell, or write a row for each bond";
            refuse(name, "the bonds of a chain cannot all be attached in one place", remedy)
        } else if is_on_object && matches!(bond.kind, Weld | Slider) {
            let cause =
                format!("a `{}` cannot grip an object, which is made of particles", bond.kind);
            refuse("kind", &cause, USE_A_SOLID)
        } else if is_on_object && bond.motor.is_some() {
            let cause = "a `motor` cannot grip an object, which a hinge holds by one particle";
            refuse("motor", cause, USE_A_SOLID)
        } else if let Some((name, _)) = limited.filter(|_| is_on_object) {
            refuse(name, "a hinge holds an object by one particle, which has no angle", USE_A_SOLID)
        } else {
            Ok(())
        }
    }
}

/// Warnings go to `report`.
pub(super) fn read(
    table: &BondTable,
    row: &Row,
    names: &Names,
    context: Context,
    report: &mut Report,
) -> Result<BondRow, Diagnostic> {
    let mut cells = Cells { cells: table.cells(row)?, kind: Rod, context, report };
    let is_filled = |name| !cells.cell(name).is_empty();
    cells.kind = match cells.cell("kind") {
        kind if !kind.is_empty() => {
            BONDS[Cells::index("kind")].read(kind, context)?.as_word().unwrap_or_default()
        }
        _ if is_filled("over") => Rope,
        _ if is_filled("stiffness") => Spring,
        _ => Rod,
    };
    if cells.kind != Rope && !cells.cell("over").is_empty() {
        let cause = format!("a {} cannot run `over` a disc", cells.kind);
        return Err(cells.cell("over").error(cause, "make it a `rope`, or empty this cell"));
    }
    let bond = cells.bond(row.line, names)?;
    cells.check(&bond, names).map(|()| bond)
}

/// The discs that a cell names, between spaces, `|`, `,` or `;`.
fn pulleys(cell: Cell, ends: &Ends, names: &Names) -> Result<Vec<Member>, Diagnostic> {
    let Ends::Between(ends) = ends else {
        return Err(
            cell.error("a chain cannot run `over` a disc", "name one body under `a` and `b`")
        );
    };
    let is_one_name = |text: &&str| names.find(text).is_ok();
    let items = cell.text.split(['|', ',', ';']).map(str::trim).flat_map(|item| match item {
        item if is_one_name(&item) => vec![item],
        item => item.split_whitespace().collect(),
    });
    let mut discs: Vec<Member> = Vec::new();
    for item in items {
        let disc = names.find_one(item).map_err(|problem| cell.refusal(problem))?;
        let (cause, remedy) = if !names.row(disc).is_disc() {
            ("is no disc", "give it a `radius`, and no `arc` or `stiffness`")
        } else if ends.iter().any(|end| names.includes(end, disc)) {
            ("is an end of this rope", "name another disc")
        } else if discs.last() == Some(&disc) {
            ("is named twice in a row", "name it once")
        } else {
            discs.push(disc);
            continue;
        };
        return Err(cell.error(format!("{} {cause}", cell.part(item).quoted()), remedy));
    }
    Ok(discs)
}

fn ends(a: Cell, b: Cell, names: &Names) -> Result<Ends, Diagnostic> {
    if a.is_empty() {
        return Err(a.error("`a` is missing", "name a body"));
    }
    let one = names.target(a)?;
    let other = if b.is_empty() { one.clone() } else { names.target(b)? };
    match (names.count(&one), names.count(&other), one) {
        (2.., _, Target::Rows(rows, None)) if other == Target::Rows(rows.clone(), None) => {
            Ok(Ends::Chain(rows))
        }
        (_, _, one) if one == other => Err(b.error(
            format!("{} would be bonded to itself", a.quoted()),
            "name another body under `b`; to make a chain, give this one a `count`",
        )),
        (left @ 2.., right @ 2.., _) if left != right => Err(b.error(
            format!("{} is {left} bodies and {} is {right}", a.quoted(), b.quoted()),
            "pick one as in `name[0]`, or give both the same `count`",
        )),
        (.., one) => Ok(Ends::Between([one, other])),
    }
}
