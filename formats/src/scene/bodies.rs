//! One row of `[bodies]`: its cells, and the rules between them.

use super::columns::Column::{self, *};
use super::columns::{Heading, Layout, Sense};
use super::room::Collide;
use super::value::{Span, Value};
use crate::sheet::{Cell, Row};
use crate::words::fold;
use crate::{Diagnostic, Report};

/// The filled cells of one row, which describes one body or a `count` of them.
#[derive(Clone, Debug, Default)]
pub struct BodyRow {
    pub(super) line: usize,
    pub(super) look: u32,
    pub(super) host: Option<Member>,
    pub(super) values: Vec<(Column, Value)>,
}

/// One body of a scene, by its row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member {
    /// An index into [`Scene::rows`](super::Scene::rows).
    pub row: u32,
    /// Its number among the bodies of the row.
    pub member: u32,
}

impl BodyRow {
    /// The body that it orbits. Following these never leads in a circle.
    pub fn host(&self) -> Option<Member> {
        self.host
    }

    /// The row's `orbit_direction`.
    pub fn sense(&self) -> Sense {
        self.get(OrbitDirection).and_then(Value::as_word).unwrap_or_default()
    }

    /// Whether its bodies enter after the start.
    pub fn is_late(&self) -> bool {
        self.span(Start).is_some_and(|start| start.high > 0.0)
    }

    /// The index of its name and picture in [`Scene::looks`](super::Scene::looks).
    pub fn look(&self) -> u32 {
        self.look
    }

    /// How many bodies it describes.
    pub fn count(&self) -> u32 {
        self.whole(Count).unwrap_or(1)
    }

    /// The number or range in a column that takes one.
    pub fn span(&self, column: Column) -> Option<Span> {
        self.get(column)?.as_span()
    }

    /// The value in a column of whole numbers.
    pub fn whole(&self, column: Column) -> Option<u32> {
        self.get(column)?.as_whole().map(|value| value as u32)
    }

    /// The value in a column of `yes` and `no`.
    pub fn flag(&self, column: Column) -> Option<bool> {
        self.get(column)?.as_flag()
    }

    /// The colours to pick from; none if the cell is empty.
    pub fn colors(&self) -> &[crate::Color] {
        if let Some(Value::Colors(colors)) = self.get(Color) { colors } else { &[] }
    }

    /// The corners of its polygon, from `x`, `y`; none if it is no polygon.
    pub fn points(&self) -> &[[f64; 2]] {
        if let Some(Value::Corners(corners)) = self.get(Points) { corners } else { &[] }
    }

    /// Whether each of its bodies is made of particles.
    pub fn is_object(&self) -> bool {
        self.has(Stiffness)
    }

    /// Whether a cell gives its size, or a mass and a density that do.
    pub(super) fn is_sized(&self) -> bool {
        SIZES.iter().any(|&size| self.has(size)) || (self.has(Mass) && self.has(Density))
    }

    /// Whether nothing in it says where its bodies are.
    pub(super) fn is_placed_at_random(&self) -> bool {
        !self.has(Orbit) && !self.has(Column::Layout)
    }

    /// Whether a column holds any number but 0.
    pub(super) fn has_some(&self, column: Column) -> bool {
        self.span(column).is_some_and(|span| span != Span::of(0.0))
    }

    /// The row's own `collide`.
    pub fn collide(&self) -> Option<Collide> {
        self.get(Column::Collide)?.as_word()
    }

    /// The row's `layout`.
    pub fn layout(&self) -> Layout {
        self.get(Column::Layout).and_then(Value::as_word).unwrap_or_default()
    }

    pub(super) fn text(&self, column: Column) -> Option<&str> {
        self.get(column)?.as_text()
    }

    fn get(&self, column: Column) -> Option<&Value> {
        self.values.iter().find(|(own, _)| *own == column).map(|(_, value)| value)
    }

    /// Whether a column's cell is filled.
    pub fn has(&self, column: Column) -> bool {
        self.get(column).is_some()
    }

    /// Reads a row under its heading. `None` if it has errors, which go to `report`.
    pub(super) fn read(row: &Row, heading: &Heading, report: &mut Report) -> Option<Self> {
        let mut body =
            Self { line: row.line, look: 0, host: None, values: Vec::with_capacity(row.len()) };
        let mut sound = true;
        for entry in heading.cells(row) {
            let value = entry.and_then(|(column, cell)| Ok((column, column.field().read(cell)?)));
            match report.keep(value) {
                Some(value) => body.values.push(value),
                None => sound = false,
            }
        }
        let cell = |column| row.cell(heading.position(column).unwrap_or(0));
        if body.text(Name).is_some_and(|name| ["total", "sum"].contains(&fold(name).as_str())) {
            let remedy = "it becomes a body: if it is a spreadsheet's sum, take it out";
            report.push(cell(Name).error("this looks like a row of totals", remedy).lenient());
        }
        (sound && report.keep(body.check(cell)).is_some()).then_some(body)
    }

    fn check<'a>(&self, cell: impl Fn(Column) -> Cell<'a>) -> Result<(), Diagnostic> {
        let name = |column: Column| column.field().name();
        let has_size = SIZES.iter().any(|&size| self.has(size));
        let overdetermined = has_size.then_some((Density, Mass));
        for (one, other) in EXCLUSIVE.iter().copied().chain(overdetermined) {
            if self.has(one) && self.has(other) {
                let cause = format!("`{}` and `{}` are both given", name(one), name(other));
                return Err(cell(one).error(cause, "empty one of the two cells"));
            }
        }
        for &(one, other) in NEEDS {
            let picture_gives_it = matches!(other, Width | Height) && self.has(Sprite);
            if self.has(one) && !self.has(other) && !picture_gives_it {
                let cause = format!("`{}` is given without `{}`", name(one), name(other));
                return Err(cell(one).error(cause, format!("give `{}` too", name(other))));
            }
        }
        let is_plain_disc =
            ![Width, Height, Sprite, Points, Stiffness].into_iter().any(|shape| self.has(shape));
        if is_plain_disc && self.has(Speed) && self.has_some(Angle) && !self.has(Direction) {
            let cause =
                "`angle` beside `speed` is ambiguous: it turns the disc, and does not aim it";
            let remedy = "name this column `direction` to aim the disc, or give `direction` too";
            return Err(cell(Angle).error(cause, remedy));
        }
        let moves = |&column: &Column| self.has_some(column);
        if self.flag(Fixed) == Some(true)
            && let Some(column) = [Vx, Vy, Speed].into_iter().find(moves)
        {
            let remedy =
                "a fixed body never moves: empty this cell, or give it a great mass instead";
            return Err(cell(column).error("a fixed body has a velocity", remedy));
        }
        if self.flag(Fixed) == Some(true) && self.has_some(Spin) {
            let remedy = "to keep it turning, put it on a `hinge` with a `motor` in `[bonds]`";
            return Err(cell(Spin).error("a fixed body has a spin", remedy));
        }
        if self.flag(Fixed) == Some(true) && self.is_object() {
            let remedy = "stand it on the floor, or bond it to a fixed body";
            return Err(cell(Fixed).error("a fixed object could neither bend nor break", remedy));
        }
        if self.flag(Fixed) == Some(true) && (self.has(Orbit) || self.layout() == Layout::Galaxy) {
            return Err(cell(Fixed).error("a fixed body cannot orbit", "empty this cell"));
        }
        let start = self.span(Start).map_or(0.0, |start| start.low);
        if self.span(End).is_some_and(|end| end.high <= start) {
            return Err(
                cell(End).error("it ends before it starts", "make `end` later than `start`")
            );
        }
        let layout = self.layout();
        let foreign: &[Column] = if layout.is_lattice() { &[Spread] } else { &[Columns, Spacing] };
        match foreign.iter().find(|&&column| self.has(column)) {
            Some(&column) => Err(cell(column).error(
                format!("`{}` means nothing to the layout `{layout}`", name(column)),
                "empty this cell, or choose another `layout`",
            )),
            None => Ok(()),
        }
    }
}

/// Turns `r,g,b` that are shares into levels: those within 0 to 1 that have a fraction, and whole ones
/// too in a scene whose levels are all within 0 to 1. Gives a row that could be either.
pub(super) fn scale_color_shares(rows: &mut [BodyRow]) -> Option<&BodyRow> {
    let levels = |row: &BodyRow| {
        let spans = [Red, Green, Blue].map(|column| row.span(column));
        spans.into_iter().flatten().flat_map(|span| [span.low, span.high])
    };
    let has_fraction = |row: &BodyRow| levels(row).any(|level| level.fract() != 0.0);
    let is_low = |row: &BodyRow| levels(row).all(|level| level <= 1.0);
    let (all_are_low, any_has_fraction) = (rows.iter().all(is_low), rows.iter().any(has_fraction));
    if all_are_low && !any_has_fraction {
        return rows.iter().find(|row| levels(row).any(|level| level == 1.0));
    }
    for row in rows.iter_mut().filter(|row| all_are_low || (is_low(row) && has_fraction(row))) {
        for (column, value) in &mut row.values {
            if let (Red | Green | Blue, Value::Span(span)) = (column, value) {
                *span = Span { low: 255.0 * span.low, high: 255.0 * span.high };
            }
        }
    }
    None
}

const SIZES: [Column; 5] = [Radius, Width, Height, Sprite, Points];

/// Pairs of columns that say the same thing in two ways, or contradict each other.
const EXCLUSIVE: &[(Column, Column)] = &[
    (Speed, Vx),
    (Speed, Vy),
    (Width, Radius),
    (Height, Radius),
    (Red, Color),
    (Points, Radius),
    (Points, Width),
    (Points, Height),
    (Points, Sprite),
    (DrawRadius, Stiffness),
];

/// Columns that mean nothing without another.
const NEEDS: &[(Column, Column)] = &[
    (Direction, Speed),
    (Width, Height),
    (Height, Width),
    (Red, Green),
    (Green, Blue),
    (Blue, Red),
    (Strength, Stiffness),
    (Damping, Stiffness),
];
