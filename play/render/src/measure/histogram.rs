//! The plot of some quantities' distributions.

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::Header;

use super::quantity::quantities;
use super::{Bins, Moment, Quantity, with_unit};
use crate::chart::{Interval, Mark, Plot, Series};

/// What one histogram shows.
#[derive(Clone, Debug)]
pub struct Histogram {
    /// Each has its own columns.
    pub quantities: Vec<Quantity>,
    /// The probability density that is drawn over them, as a function of `x`.
    pub expected: Option<Quantity>,
}

impl Histogram {
    /// A histogram of each formula over each of the rows `bodies`, or else over all moving bodies.
    /// `expected` may be empty.
    pub fn new(
        formulas: &[&str],
        bodies: &[String],
        expected: &str,
        header: &Header,
    ) -> Result<Self, Diagnostic> {
        let of_each = |formula: &str, body: &str| Quantity::of_each(formula, body, header);
        let expected = (!expected.is_empty()).then(|| Quantity::function(expected, header));
        Ok(Self {
            quantities: quantities(formulas, bodies, of_each)?,
            expected: expected.transpose()?,
        })
    }

    /// The points of the expected density at a moment, or none.
    pub fn curve(&self, bins: Bins, moment: Moment) -> Vec<[f64; 2]> {
        const STEPS: u32 = 240;
        let Some(expected) = &self.expected else { return Vec::new() };
        let (x, mut density) = (bins.interval(), expected.at(moment));
        let places = (0..=STEPS).map(|step| x.low + x.width() * f64::from(step) / f64::from(STEPS));
        places.map(|x| [x, density(x).unwrap_or(f64::NAN)]).collect()
    }

    /// The plot of each quantity's `densities` under a curve, on an axis that holds them.
    pub fn plot(&self, bins: Bins, densities: Vec<Vec<f64>>, curve: Vec<[f64; 2]>) -> Plot {
        let highest = Interval::holding(densities.iter().flatten().copied()).high;
        // A density may be infinite at one end, and must not flatten the columns.
        let of_curve = Interval::holding(curve.iter().map(|point| point[1])).high;
        let high = if highest > 0.0 { 1.03 * of_curve.clamp(highest, 1.5 * highest) } else { 1.0 };

        let name = |quantity: &Quantity| match &self.quantities[..] {
            [_] => String::new(),
            all if all.iter().all(|other| other.text == quantity.text) => quantity.body.clone(),
            all if all.iter().all(|other| other.body == quantity.body) => quantity.text.clone(),
            _ => quantity.name(),
        };
        let columns = self.quantities.iter().zip(densities);
        let columns = columns.map(|(quantity, heights)| Series {
            name: name(quantity),
            mark: Mark::Histogram(heights),
        });
        let curve = (!curve.is_empty())
            .then(|| Series { name: "expected".into(), mark: Mark::Line(curve) });
        Plot {
            x: Some(bins.interval()),
            y: Interval { low: 0.0, high }.rounded(),
            x_title: self.x_title(),
            y_title: "probability density".into(),
            series: columns.chain(curve).collect(),
            cursor: None,
        }
    }

    fn x_title(&self) -> String {
        if let [only] = &self.quantities[..] {
            return only.label();
        }
        let mut labels: Vec<String> = Vec::new();
        for label in
            self.quantities.iter().map(|quantity| with_unit(&quantity.text, &quantity.unit))
        {
            if !labels.contains(&label) {
                labels.push(label);
            }
        }
        labels.join(", ")
    }
}
