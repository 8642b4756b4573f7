//! The sliders of a scene: one for each variable with a `min` and a `max`.

use flipbook_formats::animation::Variable;
use flipbook_formats::scene::Scene;
use flipbook_render::measure::typeset;
use flipbook_render::round_step;
use wasm_bindgen::prelude::*;

/// A variable that the user can set.
#[wasm_bindgen(getter_with_clone)]
#[allow(missing_docs, reason = "each is named for its column")]
pub struct Slider {
    pub name: String,
    pub value: f64,
    pub min: f64,
    pub max: f64,
    /// The values that the slider takes are multiples of this.
    pub step: f64,
    /// The unit as it is printed.
    pub unit: String,
}

/// `takes` tells whether the scene is still sound with these variables set to these values. One that takes no
/// fraction, as in a `count`, gets whole steps.
pub fn sliders(scene: &Scene, takes: impl Fn(&[(String, String)]) -> bool) -> Vec<Slider> {
    /// A slider has at least so many steps.
    const STEPS: f64 = 200.0;
    let slider = |(Variable { name, min, max, unit }, &value): (&Variable, &f64)| {
        let (min, max) = min.zip(*max).filter(|(min, max)| min < max && (max - min).is_finite())?;
        let step = round_step((max - min) / (2.5 * STEPS));
        Some(Slider { name: name.clone(), value, min, max, step, unit: typeset(unit) })
    };
    let mut sliders: Vec<Slider> =
        scene.variables.iter().zip(&scene.values).filter_map(slider).collect();
    let fraction = |slider: &Slider| {
        let value = slider.value + if slider.value + 0.5 <= slider.max { 0.5 } else { -0.5 };
        let may_be_whole =
            slider.unit.is_empty() && slider.step < 1.0 && slider.value.fract() == 0.0;
        (may_be_whole && value >= slider.min).then(|| (slider.name.clone(), value.to_string()))
    };
    let fractions: Vec<_> = sliders.iter().filter_map(fraction).collect();
    if !fractions.is_empty() && !takes(&fractions) {
        for slider in &mut sliders {
            if fraction(slider).is_some_and(|probe| !takes(&[probe])) {
                (slider.min, slider.max, slider.step) =
                    (slider.min.ceil(), slider.max.floor(), 1.0);
            }
        }
    }
    sliders
}
