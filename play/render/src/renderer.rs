//! Draws the layers of a picture in their order, band by band.

use rayon::prelude::*;

use crate::bodies::{Glow, Sorted};
use crate::motion_blur::{Accumulator, Instant};
use crate::trails::{Coverage, Trails};
use crate::{BAND, Camera, Canvas, Painter, Shot};
use crate::{background, bonds, fluids, labels, legend, objects, strobe};

/// Draws shots. It only keeps memory from one to the next.
#[derive(Default)]
pub struct Renderer {
    /// One for each instant of an exposure.
    bodies: Vec<Sorted>,
    glow: Glow,
}

/// The bodies and bonds at one instant, sorted into bands.
struct Figures<'a> {
    shot: Shot<'a>,
    camera: Camera,
    bonds: bonds::Strokes,
    bodies: &'a Sorted,
    tiles: Vec<Vec<objects::Tile>>,
}

impl<'a> Figures<'a> {
    fn new(shot: Shot<'a>, [width, height]: [usize; 2], bodies: &'a mut Sorted) -> Self {
        let (camera, bands) = (Camera::new(&shot, width, height), height.div_ceil(BAND));
        bodies.sort(&shot, &camera, bands);
        let bonds = bonds::Strokes::new(&shot, &camera, bands);
        Self { tiles: objects::tiles(&shot, &camera, bands), shot, camera, bonds, bodies }
    }

    /// `light` is memory to use.
    fn paint(&self, painter: &mut Painter, band: usize, light: &mut Vec<u16>) {
        self.bonds.paint(painter, band);
        self.bodies.paint(painter, band, light, &self.shot, &self.camera);
        painter.mosaic(&self.tiles[band]);
    }
}

impl Renderer {
    /// Draws a shot over all of `canvas`, and gives the camera through which it was seen.
    pub fn draw(&mut self, shot: &Shot, canvas: &mut Canvas) -> Camera {
        let size @ [width, height] = [canvas.width(), canvas.height()];
        let (camera, bands) = (Camera::new(shot, width, height), height.div_ceil(BAND));
        let instants = Instant::all(shot, size);
        let mut shots: Vec<Shot> = instants.iter().map(|instant| instant.shot(shot)).collect();
        shots.extend(instants.is_empty().then_some(*shot));
        self.bodies.resize_with(shots.len(), Sorted::default);
        let figures: Vec<Figures> = (shots.into_par_iter().zip(&mut self.bodies))
            .map(|(shot, bodies)| Figures::new(shot, size, bodies))
            .collect();
        let middle = &figures[figures.len() / 2];
        self.glow.gather(&middle.shot, &middle.camera);
        let trails = Trails::new(shot, &camera, bands);
        let (flashes, fluids) = (strobe::flashes(shot, &camera, bands), fluids::regions(shot));
        let memory = <(Vec<u16>, Coverage, Accumulator)>::default;
        let rows = canvas.pixels_mut().par_chunks_mut(width * BAND).enumerate();
        rows.for_each_init(memory, |(light, coverage, accumulator), (band, pixels)| {
            let mut painter = Painter::of_band(pixels, width, band * BAND);
            background::paint(&mut painter, shot, &camera);
            fluids::paint(&mut painter, shot, &camera, &fluids, fluids::UNDER);
            flashes.iter().for_each(|flash| flash.paint(&mut painter, band));
            trails.paint(&mut painter, band, coverage);
            self.glow.paint(&mut painter, shot);
            if !shot.legend.is_in_front {
                legend::paint(&mut painter, shot, &camera);
            }
            let mut paint = |instant: usize, pixels: &mut [u32]| {
                let (own, mut painter) =
                    (&figures[instant], Painter::of_band(pixels, width, band * BAND));
                painter.clip_to(camera.window);
                own.paint(&mut painter, band, light);
                fluids::paint(&mut painter, &own.shot, &own.camera, &fluids, fluids::OVER);
                if figures.len() > 1 {
                    bonds::paint_pins(&mut painter, &own.shot, &own.camera);
                }
            };
            match figures.len() {
                1 => paint(0, pixels),
                count => accumulator.mean(pixels, count, paint),
            }
        });
        let mut painter = canvas.painter();
        painter.clip_to(camera.window);
        // Pins are not sorted into bands, so a sharp picture gets them all at once.
        if figures.len() == 1 {
            bonds::paint_pins(&mut painter, shot, &camera);
        }
        labels::paint(&mut painter, shot, &camera);
        camera
    }
}
