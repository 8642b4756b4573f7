//! A formula whose names have been looked up, ready to be evaluated in any frame.

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::{BodyColumn, Frame, Header, Selection, TotalColumn};
use flipbook_formats::formula::{Formula, Reading};

use super::Gauge;

/// A frame, with what is known of the frames before it.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    /// The state.
    pub frame: &'a Frame,
    /// It has been brought up to that frame, if any formula reads a pressure.
    pub gauge: &'a Gauge,
}

/// What the bare names in a formula belong to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Subject {
    /// The whole scene, so that `kinetic` is a total.
    Scene,
    /// A body, so that `kinetic` is its own.
    Body,
    /// The whole scene, but `x` is given from outside.
    Argument,
}

#[derive(Clone, Debug)]
pub(super) struct Probe {
    formula: Formula,
    /// One for each of its names.
    inputs: Vec<Input>,
}

#[derive(Clone, Debug)]
enum Input {
    Total(&'static TotalColumn),
    Variable(usize),
    Own(Property),
    Other(Selection, Property),
    Argument,
}

#[derive(Clone, Copy, Debug)]
enum Property {
    Column(&'static BodyColumn),
    Pressure,
}

impl Probe {
    pub fn parse(text: &str, header: &Header, subject: Subject) -> Result<Self, Diagnostic> {
        let formula = Formula::parse_for(text, &header.variables, header.units)
            .map_err(|error| error.because(&format!("cannot read `{text}`")))?;
        Self::new(formula, header, subject)
    }

    pub fn new(formula: Formula, header: &Header, subject: Subject) -> Result<Self, Diagnostic> {
        let inputs = formula.names().iter().map(|name| Input::named(name, header, subject));
        Ok(Self { inputs: inputs.collect::<Result<_, _>>()?, formula })
    }

    /// Its unit as it is typed, or empty.
    pub fn unit(&self, header: &Header) -> String {
        header.units.map(|system| self.formula.unit(system)).unwrap_or_default()
    }

    /// Whether it differs from body to body.
    pub fn reads_own(&self) -> bool {
        self.inputs.iter().any(|input| matches!(input, Input::Own(_)))
    }

    pub fn reads_pressure(&self) -> bool {
        self.properties().any(|property| matches!(property, Property::Pressure))
    }

    pub fn reads_forces(&self) -> bool {
        let is_of_forces = |name| ["ax", "ay", "fx", "fy", "torque"].contains(&name);
        self.properties().any(
            |property| matches!(property, Property::Column(column) if is_of_forces(column.name)),
        )
    }

    fn properties(&self) -> impl Iterator<Item = Property> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Own(property) | Input::Other(_, property) => Some(*property),
            _ => None,
        })
    }

    /// The text of the variable that is all of the formula, if that holds one.
    pub fn text<'a>(&self, frame: &'a Frame) -> Option<&'a str> {
        let [Input::Variable(index)] = self.inputs[..] else { return None };
        let text = frame.texts.iter().find(|text| text.variable as usize == index);
        text.filter(|_| self.formula.is_one_name()).map(|own| own.text.as_str())
    }

    /// Its value for the body at the place `own`. `None` if an input is absent or it is not finite.
    pub fn value(&self, moment: Moment, own: Option<usize>) -> Option<f64> {
        self.evaluator(moment)(own, 0.0)
    }

    /// The function from a body's place and the argument to its value. What those do not change is looked up once.
    pub fn evaluator(&self, moment: Moment) -> impl FnMut(Option<usize>, f64) -> Option<f64> {
        let mut values: Option<Vec<f64>> =
            self.inputs.iter().map(|input| input.shared_value(moment)).collect();
        move |own, argument| {
            let values = values.as_mut()?;
            for (value, input) in values.iter_mut().zip(&self.inputs) {
                match input {
                    Input::Own(property) => *value = property.of(moment, own?)?,
                    Input::Argument => *value = argument,
                    _ => {}
                }
            }
            Some(self.formula.eval(values)).filter(|value| value.is_finite())
        }
    }
}

impl Input {
    fn named(name: &str, header: &Header, subject: Subject) -> Result<Self, Diagnostic> {
        let property =
            |column| BodyColumn::named(column).map_or(Property::Pressure, Property::Column);
        match Reading::of(name, &header.variables, subject == Subject::Body) {
            Some(Reading::Variable(index)) => Ok(Self::Variable(index)),
            Some(Reading::Own("x")) if subject == Subject::Argument => Ok(Self::Argument),
            Some(Reading::Own(column)) if subject == Subject::Body => {
                Ok(Self::Own(property(column)))
            }
            Some(Reading::Own(column)) => Err(Diagnostic::error(
                format!("`{name}` belongs to a body"),
                match subject {
                    Subject::Argument => "write the density as a formula of `x`".to_owned(),
                    _ => format!("name the body, as in `ball.{column}` or with `--body ball`"),
                },
            )),
            Some(Reading::Body(who, column)) => {
                Ok(Self::Other(select(header, &who)?, property(column)))
            }
            _ => TotalColumn::named(name).map(Self::Total).ok_or_else(|| unknown(name, header)),
        }
    }

    /// Its value if that is the same for all bodies and arguments, and 0 if not.
    fn shared_value(&self, moment: Moment) -> Option<f64> {
        let frame = moment.frame;
        match self {
            Self::Total(column) => (column.value)(frame),
            Self::Variable(index) => frame.variables.get(*index).copied(),
            Self::Other(who, property) => property.of(moment, who.among(&frame.bodies).next()?),
            Self::Own(_) | Self::Argument => Some(0.0),
        }
    }
}

impl Property {
    fn of(self, moment: Moment, index: usize) -> Option<f64> {
        match self {
            Self::Column(column) => (column.value)(moment.frame, index),
            Self::Pressure => moment.gauge.pressure(moment.frame, index),
        }
    }
}

/// The bodies that a name or an id means, if the film may have any.
pub(super) fn select(header: &Header, who: &str) -> Result<Selection, Diagnostic> {
    let remedy = "`play table` shows the names and ids that it has";
    (header.knows(who).then(|| header.selection(who)))
        .ok_or_else(|| Diagnostic::error(format!("the film has no body `{who}`"), remedy))
}

fn unknown(name: &str, header: &Header) -> Diagnostic {
    let variables = header.variables.iter().map(|variable| variable.name.as_str());
    let of_scene = Reading::total_columns().map(|name| name as &str).chain(variables);
    let [of_scene, of_body] = [of_scene.collect::<Vec<_>>(), Reading::body_columns().collect()];
    Diagnostic::error(
        format!("there is no column `{name}` to plot"),
        format!("choose from {}, or for a body from {}", of_scene.join(", "), of_body.join(", ")),
    )
}
