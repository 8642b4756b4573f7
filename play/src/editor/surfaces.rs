//! Snaps a body onto what is just below it.

use flipbook_formats::scene::{Collide, Column};
use flipbook_formats::{RoomShape, Walls};
use flipbook_render::Shot;
use glam::DVec2;

use super::actions::{Cells, pair, rounded, word};
use super::document::Version;
use super::projection::{Figure, Projection};
use super::selection::Moment;

/// Pixels of the controls over which a surface draws a body to itself.
const REACH: f64 = 12.0;

/// The cells that place a body, the best first. `place` is its `x` and `y`, and `own_row` its row if it has one.
///
/// On another body that is a cell of `on`, by which the engine sets it down exactly.
pub fn places(
    version: &Version,
    shot: &Shot,
    projection: Projection,
    figure: Figure,
    place: DVec2,
    own_row: Option<u32>,
) -> Vec<Cells> {
    let at = |place: DVec2| pair(["x", "y"], place.map(|value| rounded(value, 12)));
    if projection.grid.is_none() {
        return vec![at(place)];
    }
    let on = support(version, shot, projection, figure, own_row)
        .map(|name| [at(place), vec![word("on", &name)]].concat());
    let on_floor =
        drop_to_floor(version, projection, figure).map(|drop| at(place + DVec2::Y * drop));
    [on, on_floor, Some(at(place))].into_iter().flatten().collect()
}

/// The name of the nearest body that a figure could lie flat on.
fn support(
    version: &Version,
    shot: &Shot,
    projection: Projection,
    figure: Figure,
    own_row: Option<u32>,
) -> Option<String> {
    let (camera, moment) =
        (&projection.camera, Moment { scene: &version.scene, frame: shot.frame });
    let (middle, depth) =
        (camera.to_canvas(figure.middle), figure.half_size().y / projection.pixel());
    let name = |index: usize| {
        let body = &shot.frame.bodies[index];
        let (row, name) =
            (&moment.scene.rows[body.look as usize], &shot.header.looks[body.look as usize].name);
        let (way, outline) =
            (shot.nearest(camera, index, middle) - middle, shot.outline(camera, index));
        let is_below =
            way.y > 0.3 * way.length() && (outline.min.x..outline.max.x).contains(&middle.x);
        let is_solid = !row.has(Column::Fluid) && row.collide() != Some(Collide::Pass);
        // `on` knows a support only where it was as the film began.
        let is_at_start = shot.frame.index == 0;
        let fits = Some(body.look) != own_row
            && is_below
            && is_solid
            && is_at_start
            && version.draft.is_own_name(name);
        fits.then(|| shot.header.name(body).into_owned())
    };
    shot.bodies_at(camera, middle, depth + REACH * projection.unit).into_iter().find_map(name)
}

/// How far along y a figure must go to stand on the room's floor, if it is near that.
fn drop_to_floor(version: &Version, projection: Projection, figure: Figure) -> Option<f64> {
    let (stage, half) = (version.scene.room.stage, figure.half_size());
    let height = |side: DVec2| projection.turned(figure.angle, side * half).y.abs();
    let depth = if figure.is_round() { half.y } else { height(DVec2::X) + height(DVec2::Y) };
    let gap =
        (stage.to_scene([0.0, stage.height.into()])[1] - figure.middle.y) * stage.down() - depth;
    let has_floor = stage.walls == Walls::Bounce && stage.room_shape == RoomShape::Rectangle;
    (has_floor && (-2.0 * depth..REACH * projection.unit * projection.pixel()).contains(&gap))
        .then_some(gap * stage.down())
}
