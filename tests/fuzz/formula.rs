//! Formulas and units: alone, in captions, and in each kind of cell of a scene.
#![no_main]

use std::path::Path;

use flipbook_formats::UnitSystem;
use flipbook_formats::formula::{Formula, Operand, Part, Template};
use flipbook_formats::scene::syntax::quoted;
use flipbook_formats::scene::{Column, Live, Scene};

const START: &str = "[variables]\nname,value\nk,3 N/m\nslope,30 deg\nc,2\n\
    [changes]\ntime,setting,value\n1,c,3\n[bodies]\nname,x,count\nsun,1\nb,2,3\n";

/// Each has `@` where the text goes.
const PLACES: &[&str] = &[
    "[bodies]\nfx,count\n@,3",
    "[bodies]\nx (cm),count\n@,3",
    "[bodies]\nspin,fixed\n@,yes",
    "[bodies]\nx,points\n1,@",
    "[bodies]\npath,thickness\n@,1",
    "[bodies]\nx,@\n1,1",
    "[room]\nwidth,@\nattraction,au-year-sun",
    "[room]\nmagnetic_field,@",
    "[variables]\nname,value,min\nq,@,0",
    "[changes]\ntime,setting,value\n2,slope,@",
    "[bonds]\na,b,kind,motor\nsun,b,hinge,@",
    "[graphs]\ny,body\n@,sun",
    "[text]\ntext\n@",
];

fn both_ways_agree(live: &Live) {
    let values: Vec<[f64; 1]> =
        (0..live.inputs().len()).map(|input| [input as f64 - 0.5]).collect();
    let operands = values.iter().enumerate().map(|(input, value)| match input % 2 {
        0 => Operand::Each(value),
        _ => Operand::Same(value[0]),
    });
    let (one, mut many) = (live.eval(values.as_flattened()), [0.0]);
    live.eval_many(&operands.collect::<Vec<_>>(), &mut many);
    assert!(one.to_bits() == many[0].to_bits() || (one.is_nan() && many[0].is_nan()));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&place, text)) = bytes.split_first() else { return };
    let Ok(text) = str::from_utf8(text) else { return };
    let value = |formula: &Formula| formula.eval(&vec![1.5; formula.names().len()]);
    if let Ok(formula) = Formula::parse_for(text, &[], Some(UnitSystem::AuYearSun)) {
        let _shown = (value(&formula), formula.unit(UnitSystem::Si));
    }
    for part in Template::parse(text).parts() {
        if let Part::Value { formula, format, .. } = part {
            format.show(value(formula));
        }
    }
    let section = PLACES[usize::from(place) % PLACES.len()].replace('@', &quoted(text, ','));
    let _message =
        match Scene::parse(format!("{START}{section}").as_bytes(), Path::new("no-images"), &[]) {
            Ok(scene) => {
                scene.rows.iter().filter_map(|row| row.live(Column::Fx)).for_each(both_ways_agree);
                scene.warnings.to_string()
            }
            Err(report) => report.to_string(),
        };
});
