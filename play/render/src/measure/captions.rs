//! Captions with live values in braces.

use std::borrow::Cow;

use flipbook_formats::Caption;
use flipbook_formats::animation::Header;
use flipbook_formats::formula::{Formula, Part, Template};

use super::probe::{Probe, Subject};
use super::{Gauge, Moment};
use crate::Shot;

/// What a caption says in a shot. A value that is absent is a dash, and braces around what the
/// film does not know are text.
pub(crate) fn caption_text<'a>(shot: &Shot, caption: &'a Caption) -> Cow<'a, str> {
    if !caption.text.contains(['{', '}']) {
        return caption.text.as_str().into();
    }
    let (header, unread) = (shot.header, Gauge::default());
    let gauge = shot.readings.map_or(&unread, |readings| &readings.gauge);
    let moment = Moment { frame: shot.frame, gauge };
    let own = header.find(&shot.frame.bodies, &caption.body);
    let show = |part: &Part| match part {
        Part::Text(text) => text.clone(),
        Part::Value { formula, format, source } => match probe(formula, caption, header) {
            Some(probe) => match probe.text(shot.frame) {
                Some(text) => text.to_owned(),
                None => format.show(probe.value(moment, own).unwrap_or(f64::NAN)),
            },
            None => source.clone(),
        },
    };
    template(caption, header).parts().iter().map(show).collect()
}

pub(super) fn reads_pressure(caption: &Caption, header: &Header) -> bool {
    let template = template(caption, header);
    let mut probes = template.formulas().filter_map(|formula| probe(formula, caption, header));
    probes.any(|probe| probe.reads_pressure())
}

fn template(caption: &Caption, header: &Header) -> Template {
    Template::parse_for(&caption.text, &header.variables, header.units)
}

fn probe(formula: &Formula, caption: &Caption, header: &Header) -> Option<Probe> {
    let subject = if caption.body.is_empty() { Subject::Scene } else { Subject::Body };
    Probe::new(formula.clone(), header, subject).ok()
}
