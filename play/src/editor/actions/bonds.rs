//! Joining two bodies, or a body and the room.

use flipbook_formats::animation::BondKind::{self, Hinge, Rod, Rope, Slider, Spring, Weld};
use flipbook_formats::scene::draft::Table;
use flipbook_render::angles;
use glam::DVec2;

use super::{DraftWriter, Refusal, Value, pair, rounded, word};
use crate::editor::selection::Selection;

/// Where a bond is attached: a point of the scene, on a body or else on the room.
#[derive(Clone, Copy)]
pub struct End {
    pub body: Option<Selection>,
    pub at: DVec2,
}

impl DraftWriter<'_> {
    pub(super) fn join(&mut self, kind: BondKind, ends: &[End; 2]) -> Result<(), Refusal> {
        /// How often in a second of film a new spring swings.
        const FREQUENCY: f64 = 1.0;
        let bodies = || ends.iter().filter_map(|end| end.body);
        let inverse_mass: f64 = bodies()
            .filter(|end| !end.body.fixed)
            .filter_map(|end| end.body.mass)
            .map(f64::recip)
            .sum();
        if inverse_mass == 0.0 {
            return Err("a bond needs a body that is not fixed");
        }
        // A joint has one place, which is on the body that was clicked first.
        let joint = ends.iter().find(|end| end.body.is_some()).map_or(ends[0].at, |end| end.at);
        let mut cells = vec![word("kind", &kind.to_string()), word("start", &self.now)];
        for (end, [column, x, y]) in ends.iter().zip([["a", "ax", "ay"], ["b", "bx", "by"]]) {
            let has_length = matches!(kind, Spring | Rod | Rope);
            let name = match &end.body {
                Some(body) => self.reference(body)?,
                None => self.add_anchor(if has_length { end.at } else { joint }),
            };
            cells.push(word(column, &name));
            if has_length && end.body.is_some_and(|body| body.centre != end.at) {
                cells.extend(pair([x, y], end.at));
            }
        }
        let room = self.moment.room();
        match kind {
            Spring => {
                let rate = std::f64::consts::TAU * FREQUENCY / room.time_scale;
                cells.push(("stiffness", Value::Number(rounded(rate * rate / inverse_mass, 2))));
            }
            Hinge => cells.extend(pair(["x", "y"], joint)),
            Slider => {
                let way = (ends[1].at - ends[0].at) * DVec2::new(1.0, -room.stage.down());
                cells.push((
                    "direction",
                    Value::Number(rounded(angles::angle_of(way).to_degrees(), 6)),
                ));
            }
            Rod | Rope | Weld => {}
        }
        self.set_row(Table::Bonds, usize::MAX, &cells);
        Ok(())
    }

    /// Adds a small fixed body that nothing hits or is drawn to, and gives its name.
    fn add_anchor(&mut self, at: DVec2) -> String {
        const PIXELS: f64 = 4.0;
        let radius = Value::Number(rounded(PIXELS * self.moment.scene.room.stage.scale, 1));
        let own = [
            ("radius", radius),
            word("color", "#8a95ad"),
            word("fixed", "yes"),
            word("collide", "pass"),
            word("pulls", "no"),
        ];
        self.add("anchor", &[pair(["x", "y"], at), own.to_vec()].concat())
    }
}
