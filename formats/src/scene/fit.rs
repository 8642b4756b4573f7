//! A room for a bare table that the default room would not show.

use super::value::Value;
use super::{BodyRow, Collide, Column, Room, Scene};
use crate::sheet::Decimals;
use crate::words::Word;
use crate::{Diagnostic, Origin, Walls};

/// A table that lies within this many pixels of the origin is not in pixels.
const FEW_PIXELS: f64 = 16.0;
/// The share of the picture that the table fills.
const FILL: f64 = 0.85;

/// What fitting has changed, for a text that is to mean the same with sections.
#[derive(Clone, Debug, Default)]
pub(super) struct Fit {
    /// The names of the settings.
    pub settings: Vec<&'static str>,
    /// The rows that have become dots.
    pub dots: Vec<usize>,
}

impl Scene {
    /// The settings that fitting the room to a bare table has chosen, each as a cell would hold it.
    pub fn fitted_settings(
        &self,
        decimals: Decimals,
    ) -> impl Iterator<Item = (&'static str, String)> {
        let Room { stage, view, .. } = &self.room;
        self.fit.settings.iter().map(move |&name| {
            let value = match name {
                "scale" => decimals.spell(stage.scale),
                "origin" => stage.origin.to_string(),
                "walls" => stage.walls.to_string(),
                "zoom" => decimals.spell(view.zoom),
                _ => {
                    [view.look_x, view.look_y].map(|at| decimals.spell(at.unwrap_or(0.0))).join(" ")
                }
            };
            (name, value)
        })
    }

    /// The cells of bodies that fitting the room has filled in: the row's number, the column and the text.
    pub fn fitted_cells(
        &self,
        decimals: Decimals,
    ) -> impl Iterator<Item = (usize, &'static str, String)> {
        self.fit.dots.iter().flat_map(move |&dot| {
            let radius =
                self.rows[dot].span(Column::Radius).map(|radius| decimals.spell(radius.low));
            let collide = self.rows[dot].collide().map(|collide| collide.to_string());
            [
                (dot, "radius", radius.unwrap_or_default()),
                (dot, "collide", collide.unwrap_or_default()),
            ]
        })
    }
}

/// Fits the room if need be. `is_given` tells the settings that the command line has, which stay.
pub(super) fn apply(scene: &mut Scene, is_given: impl Fn(&str) -> bool) -> Option<Diagnostic> {
    let placed: Vec<(&BodyRow, Extent)> =
        scene.rows.iter().filter_map(|row| Some((row, Extent::of(row)?))).collect();
    if is_given("scale") || is_given("origin") || !is_needed(&placed, &scene.room) {
        return None;
    }
    let stage = &scene.room.stage;
    let half = [stage.width, stage.height].map(|side| FILL * f64::from(side) / 2.0);
    let scale_around = |centre: [f64; 2]| {
        let scales = placed.iter().flat_map(|(_, extent)| {
            [0, 1].map(|axis| extent.reach_from(centre, axis) / half[axis])
        });
        rounded_up(scales.fold(0.0, f64::max))
    };
    // The room is centred on the origin, and the view on the table if that shows much more of it.
    let (scale, centre) = (scale_around([0.0; 2]), centre_of_mass(&placed));
    let zoom = Some(scale / scale_around(centre)).filter(|zoom| (1.5..1e9).contains(zoom));
    let zoom = zoom.filter(|_| !is_given("zoom") && !is_given("look_at"));

    let (room, fit) = (&mut scene.room, &mut scene.fit);
    (room.stage.scale, room.stage.origin) = (scale, Origin::Center);
    fit.settings = vec!["scale", "origin"];
    if !is_given("walls") {
        room.stage.walls = Walls::Open;
        fit.settings.push("walls");
    }
    if let Some(zoom) = zoom {
        (room.view.zoom, [room.view.look_x, room.view.look_y]) = (zoom, centre.map(Some));
        fit.settings.extend(["zoom", "look_at"]);
    }
    let pixels = if scene.rows.iter().map(BodyRow::count).sum::<u32>() > 1000 { 2.0 } else { 4.0 };
    let radius = rounded_up(pixels * scale / zoom.unwrap_or(1.0));
    for (index, row) in scene.rows.iter_mut().enumerate().filter(|(_, row)| !row.is_sized()) {
        row.values.push((Column::Radius, Value::number(radius)));
        // The size is for the picture alone, so it must not push the data apart.
        if !row.has(Column::Collide) && !is_given("collide") {
            let pass = Collide::ALL.iter().position(|&collide| collide == Collide::Pass);
            row.values.extend(pass.map(|pass| (Column::Collide, Value::Word(pass))));
        }
        fit.dots.push(index);
    }
    let dots = if fit.dots.is_empty() { "" } else { ", and bodies without a size are small dots" };
    Some(Diagnostic::note(
        format!(
            "the default room would not show this table, so it has an open room fitted to it, \
             with y up and `scale` {}{dots}",
            Decimals::default().spell(scale)
        ),
        "to choose the room yourself, write a `[room]` section, and `[bodies]` above the table",
    ))
}

fn is_needed(placed: &[(&BodyRow, Extent)], room: &Room) -> bool {
    let size = [room.stage.width, room.stage.height].map(f64::from);
    let is_outside = |(row, extent): &(&BodyRow, Extent)| {
        row.flag(Column::Fixed) != Some(true)
            && (0..2).any(|axis| extent.high[axis] < 0.0 || extent.low[axis] > size[axis])
    };
    let reaches =
        placed.iter().flat_map(|(_, extent)| [0, 1].map(|axis| extent.reach_from([0.0; 2], axis)));
    let reach = reaches.fold(0.0, f64::max);
    let few = FEW_PIXELS.min(size[0].min(size[1]) / FEW_PIXELS);
    reach > 1e-50 && (placed.iter().any(is_outside) || (placed.len() > 1 && reach < few))
}

fn centre_of_mass(placed: &[(&BodyRow, Extent)]) -> [f64; 2] {
    let mass = |row: &BodyRow| row.span(Column::Mass).map_or(1.0, |mass| mass.at(0.5));
    let total: f64 = placed.iter().map(|(row, _)| mass(row)).sum();
    [0, 1].map(|axis| {
        let moment = |(row, extent): &(&BodyRow, Extent)| {
            mass(row) / total * extent.low[axis].midpoint(extent.high[axis])
        };
        placed.iter().map(moment).sum()
    })
}

/// A number of two digits, up to a tenth above `value`.
fn rounded_up(value: f64) -> f64 {
    format!("{:.1e}", 1.05 * value).parse().unwrap_or(value)
}

/// The box around the bodies of a row, as far as its cells tell.
struct Extent {
    low: [f64; 2],
    high: [f64; 2],
}

impl Extent {
    fn of(row: &BodyRow) -> Option<Self> {
        let place = [row.span(Column::X)?, row.span(Column::Y)?];
        let most = |column| row.span(column).map_or(0.0, |span| span.high);
        let corner =
            row.points().as_flattened().iter().fold(0.0, |far: f64, value| far.max(value.abs()));
        let outline = row.path().map(|path| crate::curves::bounds(path, None));
        let sides =
            outline.iter().flat_map(|outline| [outline.x0, outline.x1, outline.y0, outline.y1]);
        let corner = sides.fold(corner, |far, side| far.max(side.abs()));
        let reach = [Column::Width, Column::Height]
            .map(|side| most(side) / 2.0 + most(Column::Radius) + most(Column::Spread) + corner);
        Some(Self {
            low: [0, 1].map(|axis| place[axis].low - reach[axis]),
            high: [0, 1].map(|axis| place[axis].high + reach[axis]),
        })
    }

    fn reach_from(&self, point: [f64; 2], axis: usize) -> f64 {
        (self.high[axis] - point[axis]).max(point[axis] - self.low[axis])
    }
}
