//! One row of `[bodies]`: its cells.

use super::Live;
use super::columns::Column::{self, *};
use super::columns::{Layout, Sense, Solid};
use super::consistency::SIZES;
use super::context::{Context, Liveness};
use super::heading::Heading;
use super::names::Names;
use super::room::Collide;
use super::value::{Span, Value};
use super::variables::Variables;
use crate::sheet::Row;
use crate::words::fold;
use crate::{Diagnostic, Report};

/// The filled cells of one row, which describes one body or a `count` of them.
#[derive(Clone, Debug, Default)]
pub struct BodyRow {
    pub(super) line: usize,
    pub(super) look: u32,
    pub(super) host: Option<Member>,
    pub(super) support: Option<Member>,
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

    /// The body that it lies `on`. Following these never leads in a circle.
    pub fn support(&self) -> Option<Member> {
        self.support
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

    /// The number or range in a column that takes one, wide enough for all of the row's bodies.
    /// `None` if the cell is empty or live.
    pub fn span(&self, column: Column) -> Option<Span> {
        self.get(column)?.as_span()
    }

    /// The same for the one body with this number in the row.
    pub fn span_of(&self, column: Column, member: u32) -> Option<Span> {
        match self.get(column)? {
            Value::Computed(formula) => Some(formula.span_of(member)),
            value => value.as_span(),
        }
    }

    /// Whether a column's number or range reads `i`.
    pub fn is_indexed(&self, column: Column) -> bool {
        matches!(self.get(column), Some(Value::Computed(formula)) if formula.is_indexed())
    }

    /// The formula in a column, if it is computed as the film runs.
    pub fn live(&self, column: Column) -> Option<&Live> {
        self.get(column)?.as_live()
    }

    /// I / (m r²), if `inertia` is a word.
    pub fn inertia_factor(&self) -> Option<f64> {
        Some(match self.get(Inertia)?.as_word()? {
            Solid::Disc => 0.5,
            Solid::Hoop => 1.0,
            Solid::Sphere => 0.4,
            Solid::Shell => 2.0 / 3.0,
        })
    }

    /// Its path, from `x`, `y` along the scene's axes.
    pub fn path(&self) -> Option<&kurbo::BezPath> {
        if let Some(Value::Path(path)) = self.get(Path) { Some(path) } else { None }
    }

    /// Whether its bodies are discs or rings.
    pub(super) fn is_round(&self) -> bool {
        self.has(Radius) || !SIZES.iter().any(|&size| self.has(size))
    }

    /// Whether its bodies are solid, and round all the way.
    pub(super) fn is_disc(&self) -> bool {
        self.is_round() && !self.is_object() && self.span(Arc).is_none_or(|arc| arc.low == 360.0)
    }

    /// What a formula in a column of this row may read as the film runs.
    pub(super) fn liveness(column: Column, is_fixed: bool) -> Liveness {
        match column {
            Fx | Fy | Torque => Liveness::Body,
            Vx | Vy | Spin if is_fixed => Liveness::Body,
            _ => Liveness::Never,
        }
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

    /// The colour under `color` for one `member` of `count` bodies. `draw` gives a random share from 0 to 1.
    pub fn color(
        &self,
        member: u32,
        count: u32,
        draw: impl FnOnce() -> f64,
    ) -> Option<crate::Color> {
        match self.get(Column::Color)? {
            Value::Rainbow if count > 1 => {
                Some(crate::Color::of_hue(f64::from(member) / f64::from(count)))
            }
            Value::Rainbow => Some(crate::Color::of_hue(draw())),
            Value::Colors(colors) if colors.len() > 1 => {
                colors.get((draw() * colors.len() as f64) as usize).copied()
            }
            Value::Photo(_) => Some(super::Photo::BLANK),
            _ => self.colors().first().copied(),
        }
    }

    /// The name in a `color` such as `photo.png@end`.
    pub(super) fn photo(&self) -> Option<&str> {
        if let Value::Photo(name) = self.get(Column::Color)? { Some(name) } else { None }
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
        !self.has(Orbit) && !self.has(On) && !self.has(Column::Layout)
    }

    /// Whether a column holds any number but 0, or a live formula.
    pub(super) fn has_some(&self, column: Column) -> bool {
        self.span(column).is_some_and(|span| span != Span::of(0.0)) || self.live(column).is_some()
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

    pub(super) fn get(&self, column: Column) -> Option<&Value> {
        self.values.iter().find(|(own, _)| *own == column).map(|(_, value)| value)
    }

    /// Whether a column's cell is filled.
    pub fn has(&self, column: Column) -> bool {
        self.get(column).is_some()
    }

    /// Looks up the other bodies that its live formulas name.
    pub(super) fn find_others(&mut self, names: &Names) -> Result<(), Diagnostic> {
        self.values.iter_mut().try_for_each(|(_, value)| match value {
            Value::Live(live) => std::sync::Arc::make_mut(live).find_others(names),
            _ => Ok(()),
        })
    }

    /// Whether a live formula of it names a body that has yet to be looked up.
    pub(super) fn names_others(&self) -> bool {
        self.values
            .iter()
            .filter_map(|(_, value)| value.as_live())
            .any(|live| !live.others.is_empty())
    }

    /// The row of a change, which has one cell.
    pub(super) fn of_one(line: usize, column: Column, value: Value) -> Self {
        Self { line, values: vec![(column, value)], ..Self::default() }
    }

    /// Reads a row under its heading. `None` if it has errors, which go to `report`.
    pub(super) fn read(
        row: &Row,
        heading: &Heading,
        variables: &Variables,
        report: &mut Report,
    ) -> Option<Self> {
        let mut body =
            Self { line: row.line, values: Vec::with_capacity(row.len()), ..Self::default() };
        // The formulas of the other cells depend on these two. Their faults are reported below.
        let ahead = |column: Column| {
            let cell = Some(row.cell(heading.position(column)?)).filter(|cell| !cell.is_empty())?;
            column.field().read(cell, Context::of(variables)).ok()
        };
        let count = ahead(Count).and_then(|count| count.as_whole()).unwrap_or(1) as u32;
        let is_fixed = ahead(Fixed) == Some(Value::Flag(true));
        let mut sound = true;
        for entry in heading.cells(row) {
            let value = entry.and_then(|(column, cell)| {
                let liveness = Self::liveness(column, is_fixed);
                let context = Context { variables, count: Some(count), liveness };
                Ok((column, column.field().read(cell, context)?))
            });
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
            match (column, value) {
                (Red | Green | Blue, Value::Span(span)) => {
                    *span = Span { low: 255.0 * span.low, high: 255.0 * span.high };
                }
                (Red | Green | Blue, Value::Computed(formula)) => {
                    std::sync::Arc::make_mut(formula).scale(255.0);
                }
                _ => {}
            }
        }
    }
    None
}
