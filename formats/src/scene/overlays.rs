//! The `[text]` and `[graphs]` sections, and the names that their formulas read.

use super::colors::color;
use super::context::Context;
use super::names::Names;
use super::small_table::SmallTable;
use super::value::{Bounds, Field, Kind};
use super::{Member, Target, lists};
use crate::diagnostic::quoted;
use crate::formula::{Dimension, Formula, Reading, Template};
use crate::sheet::{Cell, Row};
use crate::words::{Word, closest, one_of};
use crate::{Caption, Corner, Diagnostic, Graph, GraphKind, GraphPlace, Report};

pub(super) type CaptionTable = SmallTable<8>;
pub(super) type GraphTable = SmallTable<5>;

pub(super) fn caption_heading(row: &Row) -> Result<CaptionTable, Diagnostic> {
    SmallTable::read(row, &super::section_columns::TEXT, &["text"])
}

pub(super) fn graph_heading(row: &Row) -> Result<GraphTable, Diagnostic> {
    SmallTable::read(row, &super::section_columns::GRAPHS, &["y"])
}

/// Reads what is drawn over the picture.
pub(super) struct Overlays<'a> {
    pub names: &'a Names<'a>,
    pub context: Context<'a>,
    /// The bodies whose pressure has been asked for.
    pub gauged: Vec<Member>,
}

impl Overlays<'_> {
    /// Warnings go to `report`.
    pub fn caption(
        &mut self,
        table: &CaptionTable,
        row: &Row,
        report: &mut Report,
    ) -> Result<Caption, Diagnostic> {
        /// The size in pixels of a caption that gives none.
        const USUAL_SIZE: f64 = 24.0;
        let [text, x, y, size, ink, start, end, body] = table.cells(row)?;
        self.check_body(body)?;
        let variables = self.context.variables;
        let template = Template::parse_for(text.text, &variables.list, Some(variables.system));
        for doubt in template.doubts() {
            report.push(
                text.locate(doubt.clone().because("these braces are shown as text")).lenient(),
            );
        }
        for formula in template.formulas() {
            self.check_names(formula.names(), text, body, false)?;
        }
        let pixels =
            |cell, name, bounds| self.context.optional(cell, name, bounds, Dimension::NONE);
        let time = |cell, name, bounds| self.context.optional(cell, name, bounds, Dimension::TIME);
        Ok(Caption {
            size: pixels(size, &["size"], Bounds::Between(1.0, 2000.0))?.unwrap_or(USUAL_SIZE),
            x: pixels(x, &["x"], Bounds::Any)?,
            y: pixels(y, &["y"], Bounds::Any)?,
            color: (!ink.is_empty()).then(|| color(ink)).transpose()?,
            start: time(start, &["start"], Bounds::NotNegative)?.unwrap_or(0.0),
            end: time(end, &["end"], Bounds::Positive)?,
            body: body.text.to_owned(),
            text: text.text.to_owned(),
        })
    }

    pub fn graph(&mut self, table: &GraphTable, row: &Row) -> Result<Graph, Diagnostic> {
        const KIND: Field = Field::of(&["kind"], Kind::Word(GraphKind::SPELLINGS));
        let [y, x, body, kind, place] = table.cells(row)?;
        let kind = (!kind.is_empty()).then(|| KIND.read(kind, self.context)).transpose()?;
        let kind: GraphKind = kind.and_then(|kind| kind.as_word()).unwrap_or_default();
        self.check_body(body)?;
        if y.is_empty() {
            return Err(y.error("`y` is missing", "write what to draw, such as `ball.speed`"));
        }
        if kind == GraphKind::Bars && !x.is_empty() {
            return Err(x.error("`bars` have no `x`", "empty this cell, or choose another `kind`"));
        }
        let is_histogram = kind == GraphKind::Histogram;
        let mut formula = |cell: Cell, is_density: bool| {
            let variables = self.context.variables;
            let text = cell.decimals().respell_formula(cell.text, Default::default());
            let formula = Formula::parse_for(&text, &variables.list, Some(variables.system));
            let formula = formula.map_err(|error| cell.locate(error))?;
            match is_density {
                true => self.check_density(&formula, cell)?,
                false => self.check_names(formula.names(), cell, body, is_histogram)?,
            }
            Ok(text)
        };
        let curves = y.text.split('|').map(|one| formula(y.part(one), false));
        Ok(Graph {
            y: curves.collect::<Result<Vec<_>, Diagnostic>>()?.join("|"),
            x: if x.is_empty() { String::new() } else { formula(x, is_histogram)? },
            body: body.text.to_owned(),
            kind,
            place: self.place(place)?,
        })
    }

    fn place(&self, cell: Cell) -> Result<GraphPlace, Diagnostic> {
        const PLACE: Field = Field::of(&["place"], Kind::Word(Corner::SPELLINGS));
        if cell.is_empty() {
            return Ok(GraphPlace::Corner(Corner::default()));
        }
        if !cell.text.contains(|c: char| c.is_ascii_digit()) {
            let corner = PLACE.read(cell, self.context)?;
            return Ok(GraphPlace::Corner(corner.as_word().unwrap_or_default()));
        }
        match lists::numbers(cell.unwrapped(), &PLACE, self.context)?[..] {
            [x, y, width, height] if width > 0.0 && height > 0.0 => {
                Ok(GraphPlace::Box([x, y, width, height]))
            }
            _ => Err(cell.error(
                format!("{} is no place for a graph", cell.quoted()),
                "write a corner such as `top-left`, or `x y width height` in pixels",
            )),
        }
    }

    fn check_body(&self, body: Cell) -> Result<(), Diagnostic> {
        if !body.is_empty() && !body.is_number() {
            self.names.find(body.text).map_err(|problem| body.refusal(problem))?;
        }
        Ok(())
    }

    /// The curve that is expected of a histogram reads its own value as `x`, and no other column of its bodies.
    fn check_density(&mut self, formula: &Formula, cell: Cell) -> Result<(), Diagnostic> {
        for name in formula.names() {
            match Reading::of(name, &self.context.variables.list, false) {
                Some(Reading::Own("x")) => {}
                Some(Reading::Own(_)) => {
                    let cause =
                        format!("the expected curve of a histogram cannot read {}", quoted(name));
                    return Err(cell.error(cause, "write the density as a formula of `x`"));
                }
                _ => self.check_names(std::slice::from_ref(name), cell, cell.part(""), false)?,
            }
        }
        Ok(())
    }

    /// `takes_all` is whether the formula reads every moving body if its row names none.
    fn check_names(
        &mut self,
        names: &[String],
        cell: Cell,
        body: Cell,
        takes_all: bool,
    ) -> Result<(), Diagnostic> {
        let has_body = takes_all || !body.is_empty();
        for name in names {
            match Reading::of(name, &self.context.variables.list, has_body) {
                None => return Err(self.unknown(name, cell)),
                Some(Reading::Body(body, column)) => {
                    let member =
                        self.names.find_one(&body).map_err(|problem| cell.refusal(problem))?;
                    self.gauged.extend((column == Reading::PRESSURE).then_some(member));
                }
                Some(Reading::Own(Reading::PRESSURE)) if has_body => self.gauge(body, cell)?,
                Some(Reading::Own(column)) if !has_body => {
                    let remedy = format!("write it as in `ball.{column}`, or fill in `body`");
                    return Err(cell.error(format!("`{column}` belongs to no body here"), remedy));
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    fn gauge(&mut self, body: Cell, cell: Cell) -> Result<(), Diagnostic> {
        let target = (!body.is_empty()).then(|| self.names.target(body)).transpose()?;
        let Some(target @ Target::Rows(..)) = target else {
            return Err(
                cell.error("`pressure` needs the name of its body", "write it under `body`")
            );
        };
        self.gauged.extend(self.names.members(&target));
        Ok(())
    }

    fn unknown(&self, name: &str, cell: Cell) -> Diagnostic {
        let variables = self.context.variables.list.iter().map(|variable| variable.name.as_str());
        let columns: Vec<&str> = Reading::body_columns().chain(Reading::total_columns()).collect();
        let remedy = match closest(
            name.rsplit('.').next().unwrap_or(name),
            variables.chain(columns),
        ) {
            _ if name.contains('.') => format!("a body has {}", one_of(Reading::body_columns())),
            Some(known) => format!("did you mean {}?", quoted(known)),
            None => {
                "write `t`, a variable, a total such as `energy`, or `ball.speed`; in a caption \
                     `{{` is a brace"
                    .to_owned()
            }
        };
        cell.error(format!("there is no {} to show", quoted(name)), remedy)
    }
}
