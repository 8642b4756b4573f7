//! The `[variables]` section: named values that formulas read.

use super::Column;
use super::context::{Context, shown};
use super::live::{Computed, Input, Live, Place};
use super::settings::Setting;
use super::small_table::SmallTable;
use super::value::Bounds;
use crate::animation::Variable;
use crate::formula::{self, Dimension, Kind, Problem, Term, Unit};
use crate::sheet::{Cell, Row, split_unit};
use crate::words::{closest, fold};
use crate::{Diagnostic, Report, UnitSystem, limits};

pub(super) type VariableTable = SmallTable<4>;

pub(super) fn heading(row: &Row) -> Result<VariableTable, Diagnostic> {
    SmallTable::read(row, &super::section_columns::VARIABLES, &["name", "value"])
}

/// The variables of a scene with their present values, and its system of units.
#[derive(Clone, Debug, Default)]
pub(super) struct Variables {
    pub list: Vec<Variable>,
    pub values: Vec<f64>,
    pub system: UnitSystem,
    states: Vec<State>,
    /// The indices, each after those of the variables that it reads.
    order: Vec<usize>,
    is_any_set_by_rules: bool,
}

#[derive(Clone, Debug, Default)]
struct State {
    kind: Kind,
    /// Whether `[changes]` or a rule sets it, or a variable that it reads.
    may_change: bool,
    /// Its formula, for as long as it follows other variables.
    formula: Option<Computed>,
    /// The text that it starts with, in place of a number.
    text: Option<String>,
}

/// A row of `[variables]`.
struct Definition<'a> {
    value: Cell<'a>,
    limits: [Cell<'a>; 2],
    /// The unit that stands behind its name.
    unit: Option<Unit>,
    /// What `--set` gives in place of the value.
    given: Option<Cell<'a>>,
}

impl Variables {
    pub fn none_in(system: UnitSystem) -> Self {
        Self { system, ..Self::default() }
    }

    /// Reads the rows, with the values that the command line gives. `changed` and `ruled` are the names that
    /// `[changes]` and `[rules]` set.
    pub fn read(
        rows: &[(VariableTable, Row)],
        overrides: &[Row],
        [changed, ruled]: [&[String]; 2],
        system: UnitSystem,
        report: &mut Report,
    ) -> Self {
        let mut variables = Self::none_in(system);
        let mut definitions: Vec<Definition> = rows
            .iter()
            .filter_map(|(table, row)| report.keep(variables.declare(table, row)))
            .collect();
        for row in overrides {
            if let Some(index) = variables.find(row.cell(0).text) {
                definitions[index].given = Some(row.cell(1));
            }
        }
        variables.is_any_set_by_rules = ruled.iter().any(|name| variables.find(name).is_some());
        for name in changed.iter().chain(ruled) {
            if let Some(index) = variables.find(name) {
                variables.states[index].may_change = true;
            }
        }
        for (index, definition) in definitions.iter_mut().enumerate() {
            variables.find_text(index, definition);
        }
        if !report.has_errors() {
            report.keep(variables.define_all(&definitions));
        }
        variables
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        formula::variable_named(&self.list, name)
    }

    pub fn kind(&self, index: usize) -> Kind {
        self.states[index].kind
    }

    pub fn may_change(&self, index: usize) -> bool {
        self.states[index].may_change
    }

    /// The text that a variable starts with, if it has no number.
    pub fn text(&self, index: usize) -> Option<&str> {
        self.states[index].text.as_deref()
    }

    /// Whether they have to be computed as the film runs: a rule sets one, or one holds a text.
    pub fn are_live(&self) -> bool {
        self.is_any_set_by_rules || self.states.iter().any(|state| state.text.is_some())
    }

    /// The text in a cell that is for the variable with this index. `None` if it is meant as a number or a formula.
    pub fn text_for(&self, index: usize, cell: Cell, context: Context) -> Option<String> {
        let in_quotes = |quote| cell.text.strip_prefix(quote)?.strip_suffix(quote);
        if let Some(text) = in_quotes('\'').or_else(|| in_quotes('"')) {
            return Some(text.to_owned());
        }
        let has_signs = cell.text.contains(['*', '/', '^', '+', '(', '<', '>', '=', '['])
            || cell.text.trim_start_matches(['-', '−', '.', '#']).starts_with(char::is_numeric)
            || (cell.text.starts_with('#') && cell.text.ends_with(['!', '?']));
        let is_known = |name: &str| {
            context.knows(name) || formula::is_reserved(name) || name == "e" || name.contains('.')
        };
        let is_formula = context.parse(cell).is_ok_and(|parsed| match self.text(index) {
            Some(_) => parsed.names().all(is_known) && (has_signs || !cell.text.contains(' ')),
            None => parsed.names().any(is_known),
        });
        // Where a number is expected, a word that is nearly a variable's name is a slip.
        let others = self.list.iter().map(|variable| variable.name.as_str());
        let is_slip = has_signs || closest(cell.text, others).is_some();
        let is_text = !is_formula && (self.text(index).is_some() || !is_slip);
        (cell.is_empty() || (is_text && !cell.is_number())).then(|| cell.text.to_owned())
    }

    fn declare<'a>(
        &mut self,
        table: &'a VariableTable,
        row: &'a Row,
    ) -> Result<Definition<'a>, Diagnostic> {
        let [cell, value, min, max] = table.cells(row)?;
        let (name, unit) = split_unit(cell.text);
        if let Some(cause) = fault_of_name(name) {
            let remedy = "name it with letters, digits and `_`, as in `h0` or `ball_mass`";
            return Err(cell.error(format!("{} {cause}", cell.quoted()), remedy));
        }
        if self.list.iter().any(|variable| variable.name == name) {
            return Err(cell.error(format!("there are two variables `{name}`"), "keep one of them"));
        }
        if self.list.len() == limits::VARIABLES {
            let cause = format!("there are more than {} variables", limits::VARIABLES);
            return Err(cell.error(cause, "write the values into their cells"));
        }
        self.list.push(Variable { name: name.to_owned(), ..Variable::default() });
        self.values.push(0.0);
        self.states.push(State::default());
        Ok(Definition { value, limits: [min, max], unit, given: None })
    }

    /// Notes the text that a variable starts with, if it does. One that has a text in the file takes any value from
    /// the command line.
    fn find_text(&mut self, index: usize, definition: &mut Definition) {
        self.states[index].text = self.text_for(index, definition.value, Context::of(self));
        if let Some(given) = definition.given.filter(|_| self.text(index).is_some()) {
            definition.value = given;
            self.states[index].text = self.text_for(index, given, Context::of(self));
        }
    }

    /// Defines each variable after those that it reads.
    fn define_all(&mut self, definitions: &[Definition]) -> Result<(), Diagnostic> {
        let mut needs = Vec::new();
        for (index, Definition { value, given, .. }) in definitions.iter().enumerate() {
            if self.text(index).is_some() {
                needs.push(Vec::new());
                continue;
            }
            let read = |cell: Cell| -> Result<Vec<usize>, Diagnostic> {
                let parsed = Context::of(self).parse(cell)?;
                Ok(parsed.names().filter_map(|name| self.find(name)).collect())
            };
            let given = given.map(read).transpose().map_err(|error| error.in_file("--set"))?;
            needs.push([read(*value)?, given.unwrap_or_default()].concat());
        }
        let mut is_defined = vec![false; definitions.len()];
        while let Some(mut index) = is_defined.iter().position(|is_defined| !is_defined) {
            let mut trail = vec![index];
            while let Some(&next) = needs[index].iter().find(|&&next| !is_defined[next]) {
                if trail.len() > definitions.len() {
                    return Err(self.circle(&trail, next, &definitions[next]));
                }
                trail.push(next);
                index = next;
            }
            self.define(index, &definitions[index])?;
            self.order.push(index);
            is_defined[index] = true;
        }
        (0..).zip(definitions).try_for_each(|(index, definition)| self.limit(index, definition))
    }

    fn circle(&self, trail: &[usize], last: usize, definition: &Definition) -> Diagnostic {
        let start = trail.iter().rposition(|&index| index == last).unwrap_or(0);
        let names = trail[start..].iter().take(10).chain([&last]);
        let names: Vec<String> =
            names.map(|&index| format!("`{}`", self.list[index].name)).collect();
        let cause = format!("the variables lead in a circle: {}", names.join(" reads "));
        definition.value.error(cause, "give one of them a number")
    }

    fn define(&mut self, index: usize, definition: &Definition) -> Result<(), Diagnostic> {
        if let Some(text) = self.text(index) {
            self.values[index] = f64::from(!text.is_empty());
            return Ok(());
        }
        let cell = definition.value.in_unit(definition.unit.as_ref());
        let (mut formula, mut kind) = self.formula(cell, Kind::default())?;
        if let Some(given) = definition.given {
            (formula, kind) = self.formula(given, kind).map_err(|error| error.in_file("--set"))?;
            formula.place.pointer = formula.place.pointer.in_file("--set");
        }
        self.values[index] = formula.clone().evaluated(&self.values)?.hull.low;
        let is_torque = cell.text.contains('N');
        self.list[index].unit = match kind.dimension {
            dimension if !kind.is_checked() && dimension.angle() == 0 => String::new(),
            Dimension::ENERGY if self.system == UnitSystem::Si && !is_torque => "J".to_owned(),
            dimension => dimension.symbol(self.system),
        };
        let formula = formula.reads_a_variable().then_some(formula);
        let may_change = self.may_change(index) || formula.is_some();
        self.states[index] = State { kind, may_change, formula, text: None };
        Ok(())
    }

    /// The formula of a cell and its kind, for a variable that is known to be of `kind` already.
    fn formula(&self, cell: Cell, kind: Kind) -> Result<(Computed, Kind), Diagnostic> {
        let wanted = kind.is_checked().then_some(kind.dimension);
        let (term, inputs) = Context::of(self).term(cell, wanted)?;
        let Term { expression, kind } =
            fitted(term, kind).map_err(|problem| cell.refusal(problem))?;
        let place = Place { name: "value", pointer: cell.error("", "") };
        let ends = [expression.clone(), expression];
        Ok((Computed { ends, inputs, count: 1, bounds: Bounds::Any, place }, kind))
    }

    /// The formula of a cell that sets the variable with this index as the film runs.
    pub fn live_formula(
        &self,
        index: usize,
        cell: Cell,
        context: Context,
    ) -> Result<Live, Diagnostic> {
        let kind = self.kind(index);
        let wanted = kind.is_checked().then_some(kind.dimension);
        context.live(cell, "value", wanted, |term| Ok(fitted(term, kind)?.expression))
    }

    fn value_of(&self, index: usize, cell: Cell) -> Result<f64, Diagnostic> {
        Ok(self.formula(cell, self.kind(index))?.0.evaluated(&self.values)?.hull.low)
    }

    fn limit(&mut self, index: usize, definition: &Definition) -> Result<(), Diagnostic> {
        let [min, max] = definition.limits.map(|cell| {
            let cell = cell.in_unit(definition.unit.as_ref());
            (!cell.is_empty()).then(|| self.value_of(index, cell)).transpose()
        });
        let (min, max) = (min?, max?);
        if min.zip(max).is_some_and(|(min, max)| min > max) {
            return Err(definition.limits[1].error("`max` is below `min`", "swap the two"));
        }
        (self.list[index].min, self.list[index].max) = (min, max);
        match definition.given {
            Some(given) => self.check(index, given).map_err(|error| error.in_file("--set")),
            None => self.check(index, definition.value),
        }
    }

    /// Refuses a variable's value if it is outside its limits. `cell` is what has brought it there.
    fn check(&self, index: usize, cell: Cell) -> Result<(), Diagnostic> {
        self.excess(index, self.values[index]).map_or(Ok(()), |problem| Err(cell.refusal(problem)))
    }

    /// What is wrong with a value that is outside a variable's limits.
    pub fn excess(&self, index: usize, value: f64) -> Option<Problem> {
        let Variable { name, min, max, unit } = &self.list[index];
        let amount = |value: f64| format!("{} {unit}", shown(value)).trim_end().to_owned();
        // A limit and a value in different units may differ by rounding.
        let slack = 1e-12 * value.abs();
        let (word, limit) = match (*min, *max) {
            (Some(min), _) if value + slack < min => ("min", min),
            (_, Some(max)) if value - slack > max => ("max", max),
            _ => return None,
        };
        let cause =
            format!("`{name}` cannot be {}: its `{word}` is {}", amount(value), amount(limit));
        Some((cause, format!("keep it within that, or change its `{word}`")))
    }

    /// Gives a variable the value of a cell of `[changes]`, after which it follows no other. Gives
    /// its index, and then those of the variables that have followed it.
    pub fn change(&mut self, index: usize, cell: Cell) -> Result<Vec<usize>, Diagnostic> {
        let mut values = self.values.clone();
        values[index] = self.value_of(index, cell)?;
        self.states[index].formula = None;
        let changed = self.update(index, &mut values, |_| true)?;
        self.values = values;
        changed.iter().try_for_each(|&index| self.check(index, cell))?;
        Ok(changed)
    }

    /// Computes each variable anew that reads the one with this index and still `follows`. Gives that index, and
    /// then theirs.
    pub fn update(
        &self,
        index: usize,
        values: &mut [f64],
        follows: impl Fn(usize) -> bool,
    ) -> Result<Vec<usize>, Diagnostic> {
        let mut changed = vec![index];
        for &other in &self.order {
            if let Some(formula) = &self.states[other].formula
                && formula.reads(|index| changed.contains(&index))
                && follows(other)
            {
                values[other] = formula.clone().evaluated(values)?.hull.low;
                changed.push(other);
            }
        }
        Ok(changed)
    }

    /// Marks the variables too that those which are marked read.
    pub fn mark_sources(&self, is_marked: &mut [bool]) {
        for &index in self.order.iter().rev() {
            for input in self.states[index].formula.iter().flat_map(|formula| &formula.inputs) {
                if let Input::Variable(source) = *input {
                    is_marked[source] |= is_marked[index];
                }
            }
        }
    }
}

/// A term as a variable holds it that is known to be of `kind` already.
fn fitted(term: Term, kind: Kind) -> Result<Term, Problem> {
    Ok(match kind.is_checked() {
        true => Term { expression: term.fitted(kind.dimension, "this variable")?, kind },
        false if kind.has_unit && !term.kind.has_unit => Term { kind, ..term },
        false => term.settled(),
    })
}

/// Why a text cannot name a variable.
fn fault_of_name(name: &str) -> Option<&'static str> {
    let folded = fold(name);
    // Physics needs `g`, `m`, `r` and `x0`, and a game `count` and `points`. No formula reads a column by
    // those names, and no change sets one.
    let is_column = Column::named(name).is_some_and(|column| {
        fold(column.field().name()) == folded
            && (column == Column::Name || super::changes::CHANGING_COLUMNS.contains(&column))
    });
    Some(match name {
        _ if !formula::is_name(name) => "is no name for a variable",
        _ if formula::is_reserved(name) => "is the name of a function",
        _ if Setting::named(name).is_some() => "is the name of a setting",
        _ if is_column => "is the name of a column",
        _ if folded == "time" || ["t", "i", "n"].contains(&name) => {
            "has a meaning of its own in formulas"
        }
        _ => return None,
    })
}
