//! Makes particles of a body: one for each pixel, with springs to the eight around it.

use std::f64::consts::PI;
use std::ops::Range;

use flipbook_formats::animation::{Body, BondKind, Shape, Weave};
use flipbook_formats::scene::{Column, Scene};
use flipbook_formats::{Color, Diagnostic, Picture, limits};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::math::heading;
use crate::world::{BodyDef, Boundary, Law, Material, Outlines, Rotation, World};

/// How many times the force of its wave an impact puts on the springs at the front of that: usually, and at the most.
const USUAL_OVERSHOOT: f64 = 1.8;
const MOST_OVERSHOOT: f64 = 2.2;

/// The first body of a row that has a `stiffness`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Object {
    /// An index into [`Scene::rows`].
    pub row: usize,
    /// The number of particles in one body of the row.
    pub particles: u64,
    /// About the speed up to which it stays whole when it hits a wall with a flat side. A corner
    /// bears less. May be infinite.
    pub bearable_speed: f64,
    /// What the user should hear about it.
    pub warning: Option<Diagnostic>,
}

/// The cells that make an object of a body.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct SoftMaterial {
    pub stiffness: f64,
    strength: f64,
    breaks_at: Option<f64>,
    pub damping: Option<f64>,
}

impl SoftMaterial {
    /// From the `number` in each column of a row. `None` without a `stiffness`.
    pub(super) fn of(mut number: impl FnMut(Column) -> Option<f64>) -> Option<Self> {
        Some(Self {
            stiffness: number(Column::Stiffness)?,
            strength: number(Column::Strength).unwrap_or(f64::INFINITY),
            breaks_at: number(Column::BreaksAt),
            damping: number(Column::Damping),
        })
    }

    /// A wave of the speed v puts v·√(k·m/2) on the springs along it, between particles of the mass m.
    fn impedance(&self, mass: f64) -> f64 {
        (self.stiffness * mass / 2.0).sqrt()
    }

    /// The force that breaks a spring between particles of this mass.
    fn strength(&self, mass: f64) -> f64 {
        self.breaks_at.map_or(self.strength, |speed| speed * USUAL_OVERSHOOT * self.impedance(mass))
    }
}

/// The pixels of a body.
struct Raster<'a> {
    body: Body,
    picture: Option<&'a Picture>,
    outlines: &'a Outlines,
    /// Columns and rows.
    counts: DVec2,
    /// The size of a pixel, to the right and down on screen.
    pitch: DVec2,
}

impl<'a> Raster<'a> {
    fn of(scene: &'a Scene, outlines: &'a Outlines, body: Body) -> Self {
        let picture =
            scene.looks[body.look as usize].picture.map(|index| &scene.pictures[index as usize]);
        let size = DVec2::from(body.shape.size());
        let counts = match picture {
            Some(picture) => DVec2::new(picture.width().into(), picture.height().into()),
            None => (size / scene.room.stage.scale).round().max(DVec2::ONE),
        };
        Self {
            body,
            picture,
            outlines,
            counts,
            pitch: size / counts * DVec2::new(1.0, scene.room.stage.down()),
        }
    }

    /// For each pixel, row by row: its place from the centre of mass and its colour, if it is there.
    fn pixels(&self) -> impl Iterator<Item = Option<(DVec2, Color)>> {
        let (collider, columns) = (self.outlines.collider(&self.body, 0.0), self.counts.x as usize);
        (0..self.counts.element_product() as usize).map(move |index| {
            let cell = DVec2::new((index % columns) as f64, (index / columns) as f64) + 0.5;
            let place = (cell - self.counts / 2.0) * self.pitch - collider.centre();
            let color = self.picture.map_or(self.body.color, |picture| picture.pixels()[index]);
            let is_sprite = self.picture.is_some() && !collider.is_disc() && !collider.is_curved();
            let is_inside = is_sprite || collider.contains(place, 1e-9 * self.pitch.x);
            (is_inside && !(self.picture.is_some() && color.is_clear())).then_some((place, color))
        })
    }
}

/// Counts a body's pixels against the `allowance` of the scene, and describes it.
pub(super) fn measure_error(
    scene: &Scene,
    outlines: &Outlines,
    whole: &BodyDef,
    soft_material: SoftMaterial,
    allowance: &mut f64,
) -> Result<Object, Diagnostic> {
    /// The share of its length by which a spring can be squeezed before the particles around it bear the load.
    const MOST_STRAIN: f64 = 0.3;
    let raster = Raster::of(scene, outlines, whole.body);
    *allowance -= raster.counts.element_product() * raster.picture.map_or(1.0, Picture::coverage);
    if *allowance < 0.0 {
        return Err(Diagnostic::error(
            format!("the objects would have more than {} particles", limits::BONDS / 4),
            "each pixel is one: make them fewer or smaller, or stretch a small sprite with `width`",
        ));
    }
    let particles = raster.pixels().flatten().count() as u64;
    if particles == 0 {
        return Err(Diagnostic::error(
            "the object has no pixel",
            "make it larger, or draw an opaque pixel in its sprite",
        ));
    }
    let (mass, SoftMaterial { stiffness, strength, breaks_at, .. }) =
        (whole.mass() / particles as f64, soft_material);
    let strain = soft_material.strength(mass) / (stiffness * raster.pitch.abs().min_element());
    let is_lossy = whole.material.restitution.against(None, scene.room.restitution) < 1.0;
    let warning = (breaks_at.is_some() && is_lossy && strain > MOST_STRAIN).then(|| {
        let needed = 1.1 * stiffness * (strain / MOST_STRAIN) * (strain / MOST_STRAIN);
        let cause = "the object is so soft that an impact at its `breaks_at` squashes it, and may not break it";
        let warning = Diagnostic::warning(cause, format!("raise its `stiffness` to {needed:.1e}"));
        scene.locate(&scene.rows[whole.material.row as usize], warning)
    });
    Ok(Object {
        row: whole.material.row as usize,
        particles,
        bearable_speed: breaks_at
            .unwrap_or(strength / (MOST_OVERSHOOT * soft_material.impedance(mass))),
        warning,
    })
}

/// Adds a body to the world, as particles if it has a `soft_material`, and gives their indices.
pub(crate) fn enter(
    scene: &Scene,
    world: &mut World,
    whole: BodyDef,
    soft_material: Option<SoftMaterial>,
) -> Range<usize> {
    let first = world.len();
    let Some(soft_material @ SoftMaterial { stiffness, damping, .. }) = soft_material else {
        return first..world.add(whole) + 1;
    };
    let (outlines, turn) = (world.outlines.clone(), heading(whole.rotation.angle));
    let (raster, boundary) =
        (Raster::of(scene, &outlines, whole.body), Boundary::new(&world.room.stage));
    let (pitch, mass) =
        (raster.pitch.abs(), whole.mass() / raster.pixels().flatten().count() as f64);
    let shape = Shape::Disc { radius: pitch.min_element() / 2.0 };
    let mut particle = |(place, color): (DVec2, Color)| {
        let arm = turn.rotate(place);
        world.add(BodyDef {
            body: Body { shape, color, mass: Some(mass), ..whole.body },
            material: Material { is_particle: true, turns: Some(false), ..whole.material },
            position: boundary.wrapped(whole.position + arm),
            velocity: whole.velocity + whole.rotation.carries(arm),
            rotation: Rotation::default(),
        })
    };
    let indices: Vec<Option<usize>> =
        raster.pixels().map(|pixel| pixel.map(&mut particle)).collect();

    // Sound crosses a pixel in √(m / 2k), and half a period is one crossing of the whole.
    let ringing = PI * (2.0 * stiffness / mass).sqrt() / raster.counts.max_element();
    let law = Law::new(stiffness, damping.unwrap_or(0.0), soft_material.strength(mass))
        .with_ringing(if damping.is_some() { 0.0 } else { ringing });
    let columns = raster.counts.x as usize;
    for (cell, a) in indices.iter().enumerate().filter_map(|(cell, index)| Some((cell, (*index)?)))
    {
        let (has_left, has_right) = (cell % columns > 0, cell % columns + 1 < columns);
        for (is_there, step, weave, length) in [
            (has_right, 1, Weave::Across, pitch.x),
            (has_left, columns - 1, Weave::Diagonal, pitch.length()),
            (true, columns, Weave::Down, pitch.y),
            (has_right, columns + 1, Weave::Diagonal, pitch.length()),
        ] {
            if let Some(&Some(b)) = indices.get(cell + step).filter(|_| is_there) {
                world.bonds.add([a, b], BondKind::Spring, weave, length, law);
            }
        }
    }
    first..world.len()
}
