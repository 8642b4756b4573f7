//! Draws the particles of objects as tiles, which share their corners for as long as they are bonded.
//! So a picture bends without holes, and opens where it cracks.

use std::sync::Arc;

use flipbook_formats::animation::Weave;
use glam::DVec2;
use rayon::prelude::*;

use crate::paint::Finish;
pub(crate) use crate::paint::Tile;
use crate::shot::position;
use crate::{Camera, Rect, Shot, bands_of};

const NONE: u32 = u32::MAX;

/// One particle, on the canvas.
#[derive(Clone, Copy)]
struct Cell {
    /// Along each axis of the picture, the one before it and the one after.
    neighbours: [[u32; 2]; 2],
    /// The largest in any of its bonds.
    load: f64,
}

struct ParticleMesh<'a> {
    shot: &'a Shot<'a>,
    camera: &'a Camera,
    cells: Vec<Cell>,
}

/// The tiles of each band.
pub(crate) fn tiles(shot: &Shot, camera: &Camera, bands: usize) -> Vec<Vec<Tile>> {
    let mut sorted = vec![Vec::new(); bands];
    for (_, tile) in all_tiles(shot, camera) {
        let margin = tile.finish.as_ref().map_or(0.0, |finish| finish.reach());
        let rect = Rect::holding(&tile.corners).grown(margin);
        for place in camera.places(rect.centre(), rect.size()) {
            let shift = place - rect.centre();
            let corners = tile.corners.map(|corner| corner + shift);
            bands_of(Rect::around(place, rect.size()), bands)
                .for_each(|band| sorted[band].push(Tile { corners, ..tile.clone() }));
        }
    }
    sorted
}

/// Each particle's place among the bodies, and its tile.
pub(crate) fn all_tiles(shot: &Shot, camera: &Camera) -> Vec<(usize, Tile)> {
    let frame = shot.frame;
    if !shot.header.looks.iter().any(|look| look.particles) {
        return Vec::new();
    }
    let mut cells = vec![Cell { neighbours: [[NONE; 2]; 2], load: 0.0 }; frame.bodies.len()];
    for (bond, force) in
        frame.bonds.iter().zip(&frame.loads.force).filter(|(bond, _)| bond.weave != Weave::None)
    {
        let [Some(a), Some(b)] = [bond.a, bond.b].map(|id| frame.index_of(id)) else { continue };
        [a, b].into_iter().for_each(|end| cells[end].load = cells[end].load.max(force.abs()));
        if let Some(axis) =
            [Weave::Across, Weave::Down].iter().position(|&weave| weave == bond.weave)
        {
            (cells[a].neighbours[axis][1], cells[b].neighbours[axis][0]) = (b as u32, a as u32);
        }
    }
    let mesh = ParticleMesh { shot, camera, cells };
    let all = || (0..frame.bodies.len()).into_par_iter().with_min_len(4096);
    let axes: Vec<[DVec2; 2]> = all().map(|index| mesh.axes(index)).collect();
    let particles = all().filter(|&index| shot.is_particle(&frame.bodies[index]));
    let mut tiles: Vec<_> = particles.map(|index| (index, mesh.tile(index, &axes))).collect();
    if shot.view.pixel_snap || shot.header.looks.iter().any(|look| look.outline.is_some()) {
        add_finishes(shot, camera, &mut tiles);
    }
    tiles
}

/// Gives the tiles of each object its outline and its grid.
fn add_finishes(shot: &Shot, camera: &Camera, tiles: &mut [(usize, Tile)]) {
    let object = |index: usize| (shot.frame.bodies[index].look, shot.frame.bodies[index].member);
    for tiles in tiles.chunk_by_mut(|a, b| object(a.0) == object(b.0)) {
        let body = &shot.frame.bodies[tiles[0].0];
        // That of a square with as many particles.
        let thickness = (tiles.len() as f64).sqrt() * shot.size(camera, body).x / 2.0;
        let outline = shot.edge_line_for(camera, body, thickness);
        let finish = Finish { outline, grid: shot.pixel_grid(camera, body) };
        let finish = (finish != Finish::default()).then(|| Arc::new(finish));
        tiles.iter_mut().for_each(|(_, tile)| tile.finish.clone_from(&finish));
    }
}

impl ParticleMesh<'_> {
    fn neighbour(&self, index: usize, axis: usize, side: usize) -> Option<usize> {
        Some(self.cells[index].neighbours[axis][side])
            .filter(|&other| other != NONE)
            .map(|other| other as usize)
    }

    /// The offset from one particle to another, in pixels.
    fn way(&self, from: usize, to: usize) -> DVec2 {
        self.camera.offset(self.shot.way(from, to))
    }

    /// The two sides of a particle's tile, to the right and down in its picture.
    fn axes(&self, index: usize) -> [DVec2; 2] {
        let side = self.shot.size(self.camera, &self.shot.frame.bodies[index]).x;
        let along = |axis: usize| match [0, 1].map(|side| self.neighbour(index, axis, side)) {
            [Some(before), Some(after)] => Some(self.way(before, after) / 2.0),
            [None, None] => None,
            [before, after] => Some(self.way(before.unwrap_or(index), after.unwrap_or(index))),
        };
        match [0, 1].map(along) {
            [Some(right), Some(down)] => [right, down],
            [Some(right), None] => [right, right.perp().normalize_or_zero() * side],
            [None, Some(down)] => [-down.perp().normalize_or_zero() * side, down],
            [None, None] => [DVec2::X, DVec2::Y].map(|axis| self.camera.turned(axis * side)),
        }
    }

    /// A corner is the mean of where it would be for each of the up to four tiles that share it.
    fn tile(&self, index: usize, axes: &[[DVec2; 2]]) -> Tile {
        let (frame, scale) = (self.shot.frame, self.shot.scale);
        let centre = self.camera.to_canvas(position(frame, index));
        let corner = |[x, y]: [usize; 2]| {
            let (beside, below) = (self.neighbour(index, 0, x), self.neighbour(index, 1, y));
            let step =
                |from: Option<usize>, axis: usize, side: usize| self.neighbour(from?, axis, side);
            let opposite = step(beside, 1, y).or(step(below, 0, x));
            let sharing = [
                (Some(index), [x, y]),
                (beside.or(step(opposite, 1, 1 - y)), [1 - x, y]),
                (below.or(step(opposite, 0, 1 - x)), [x, 1 - y]),
                (opposite, [1 - x, 1 - y]),
            ];
            let (mut sum, mut count) = (DVec2::ZERO, 0.0);
            for (other, [x, y]) in
                sharing.into_iter().filter_map(|(other, sides)| Some((other?, sides)))
            {
                sum += self.way(index, other)
                    + axes[other][0] * (x as f64 - 0.5)
                    + axes[other][1] * (y as f64 - 0.5);
                count += 1.0;
            }
            centre + sum / count
        };
        let color =
            scale.of_load(self.cells[index].load).unwrap_or_else(|| scale.color(frame, index));
        Tile { corners: [[0, 0], [1, 0], [1, 1], [0, 1]].map(corner), color, finish: None }
    }
}
