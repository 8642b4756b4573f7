//! The graphs of a film's energy and momentum.

use flipbook_formats::animation::{Header, Totals};
use flipbook_render::chart::{Curve, Plot};
use flipbook_render::units;

use crate::Bins;

/// The two plots, with a cursor at the time `now`. `None` if the film has no totals.
pub fn plots(header: &Header, bins: &Bins, now: f64) -> Option<[Plot; 2]> {
    let curve = |name: &str, value: fn(&Totals) -> f64| {
        let mut curve = Curve::new(name.into());
        for bin in bins.by_frame.values() {
            bin.totals.iter().for_each(|totals| curve.push(bin.time, value(totals)));
        }
        curve
    };
    let mut energy = vec![
        curve("energy", Totals::energy),
        curve("kinetic", |all| all.kinetic),
        curve("potential", |all| all.potential),
    ];
    let heat: fn(&Totals) -> f64 = |all| all.heat.unwrap_or(0.0);
    for (name, value) in [("heat", heat), ("work", |all| all.work.unwrap_or(0.0))] {
        let mut totals = bins.by_frame.values().flat_map(|bin| &bin.totals);
        energy.extend(totals.any(|all| value(all) != 0.0).then(|| curve(name, value)));
    }
    let momentum = [curve("px", |all| all.px), curve("py", |all| all.py)];
    let plot = |curves: &[Curve]| {
        let mut plot = Plot::of_curves(curves, units::title(header, "time", "time"), 0.0);
        (plot.y_title, plot.cursor) = (units::title(header, "", &curves[0].name), Some(now));
        plot
    };
    (!energy[0].is_empty()).then(|| [&energy[..], &momentum].map(plot))
}
