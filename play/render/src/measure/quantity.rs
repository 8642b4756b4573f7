//! What one series of a plot shows: a formula, and the bodies that it is about.

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::{Header, Selection};

use super::probe::{Probe, Subject, select};
use super::{Moment, with_unit};

/// A formula of a film's columns, perhaps for some bodies.
#[derive(Clone, Debug)]
pub struct Quantity {
    /// The formula as it was written.
    pub text: String,
    /// The name or id of its bodies, or empty if it reads no column of theirs.
    pub body: String,
    /// Its unit as it is typed, or empty.
    pub unit: String,
    probe: Probe,
    bodies: Option<Selection>,
}

impl Quantity {
    /// A formula of the body that `body` names, or of the whole scene if that is empty.
    pub fn new(text: &str, body: &str, header: &Header) -> Result<Self, Diagnostic> {
        Self::about(
            if body.is_empty() { Subject::Scene } else { Subject::Body },
            text,
            body,
            header,
        )
    }

    /// A formula of each body that `body` names, or of each moving one if that is empty.
    pub fn of_each(text: &str, body: &str, header: &Header) -> Result<Self, Diagnostic> {
        Self::about(Subject::Body, text, body, header)
    }

    /// A function of `x`, which may read the whole scene too.
    pub fn function(text: &str, header: &Header) -> Result<Self, Diagnostic> {
        Self::about(Subject::Argument, text, "", header)
    }

    fn about(
        subject: Subject,
        text: &str,
        body: &str,
        header: &Header,
    ) -> Result<Self, Diagnostic> {
        let bodies = (!body.is_empty()).then(|| select(header, body)).transpose()?;
        let probe = Probe::parse(text, header, subject)?;
        let body = if probe.reads_own() { body } else { "" };
        Ok(Self { text: text.into(), body: body.into(), unit: probe.unit(header), probe, bodies })
    }

    /// Whether it needs a [`Gauge`](super::Gauge).
    pub fn reads_pressure(&self) -> bool {
        self.probe.reads_pressure()
    }

    /// Whether it needs the film to hold its forces.
    pub fn reads_forces(&self) -> bool {
        self.probe.reads_forces()
    }

    /// Such as `speed of ball`.
    pub fn name(&self) -> String {
        if self.body.is_empty() {
            self.text.clone()
        } else {
            format!("{} of {}", self.text, self.body)
        }
    }

    /// Such as `speed of ball (m/s)`.
    pub fn label(&self) -> String {
        with_unit(&self.name(), &self.unit)
    }

    /// Its value for the first of its bodies, if the frame has all that it reads.
    pub fn value(&self, moment: Moment) -> Option<f64> {
        let first = self.bodies.as_ref().and_then(|who| who.among(&moment.frame.bodies).next());
        self.probe.value(moment, first)
    }

    /// Calls `visit` with its value for each of its bodies, or once if it is about none.
    pub fn for_each_value(&self, moment: Moment, mut visit: impl FnMut(f64)) {
        let (bodies, mut evaluate) = (&moment.frame.bodies, self.probe.evaluator(moment));
        let mut measure = |index| evaluate(index, 0.0).into_iter().for_each(&mut visit);
        match &self.bodies {
            _ if !self.probe.reads_own() => measure(None),
            Some(who) => who.among(bodies).map(Some).for_each(measure),
            None => {
                (0..bodies.len()).filter(|&index| !bodies[index].fixed).map(Some).for_each(measure)
            }
        }
    }

    /// The [`function`](Self::function) as it is at a moment.
    pub fn at(&self, moment: Moment) -> impl FnMut(f64) -> Option<f64> {
        let mut evaluate = self.probe.evaluator(moment);
        move |x| evaluate(None, x)
    }
}

/// What `make` gives for each formula and each body. With no bodies, it is called with an empty name.
/// Of quantities that come out the same, the first is kept.
pub(super) fn quantities(
    formulas: &[&str],
    bodies: &[String],
    make: impl Fn(&str, &str) -> Result<Quantity, Diagnostic>,
) -> Result<Vec<Quantity>, Diagnostic> {
    let mut all: Vec<Quantity> = Vec::new();
    for body in bodies.iter().map(String::as_str).chain(bodies.is_empty().then_some("")) {
        for formula in formulas {
            let new = make(formula, body)?;
            if all.iter().all(|old| old.name() != new.name()) {
                all.push(new);
            }
        }
    }
    Ok(all)
}

/// The items of a list, which are split by `|`, or by a comma outside all brackets.
pub fn split_list(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |letter| {
        depth += i32::from(matches!(letter, '(' | '[')) - i32::from(matches!(letter, ')' | ']'));
        depth == 0 && matches!(letter, '|' | ',')
    };
    list.split(is_separator).map(str::trim).filter(|item| !item.is_empty()).collect()
}
