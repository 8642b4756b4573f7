//! Sorts the bodies that show into bands of rows, and paints a band's.
//!
//! A body smaller than a pixel is *light*: lights add up, under the larger bodies, so that a crowd
//! of them glows. On a light background they are ink instead.

mod edge_line;
mod figure;
mod glow;

use std::f64::consts::FRAC_PI_4;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use figure::MARKED;
pub(crate) use figure::paint_body;
use flipbook_formats::animation::{Body, Shape};
use flipbook_formats::{Color, ColorBy};
use glam::{DVec2, Vec2};
pub(crate) use glow::Glow;
use rayon::prelude::*;

use crate::paint::Light;
use crate::shot::position;
use crate::{BAND, Camera, ColorScale, Painter, Shot, is_light};

/// Bodies that one task sorts.
const TASK: usize = 1 << 15;
/// The widths in pixels below which a body is light, and up to which f32 holds a disc's edge.
const LIGHT: f64 = 1.5;
const PLAIN: f64 = 2000.0;

/// How a body is drawn, wherever it is.
#[derive(Clone, Copy, Default)]
struct BodyStyle {
    /// The reach of a plain disc. 0 for a light, and negative for any other body, whose index is then `color`.
    radius: f32,
    color: u32,
}

/// The gain and fit of the camera, the colours, whether any moving body shows its angle, and `pixel_snap`.
type Styling = ([f64; 2], ColorScale, bool, bool);

#[derive(Default)]
struct Band {
    marks: Vec<(Vec2, BodyStyle)>,
    lights: Vec<Light>,
}

#[derive(Default)]
pub(crate) struct Sorted {
    styles: Vec<BodyStyle>,
    /// All that they were made from, unless the colours go by speed.
    made_from: Option<(Arc<Vec<Body>>, Styling)>,
    /// For each task, its bodies by band. In the order of the tasks they are in the order of the ids.
    tasks: Vec<Vec<Band>>,
}

impl Sorted {
    pub fn sort(&mut self, shot: &Shot, camera: &Camera, bands: usize) {
        self.update_styles(shot, camera);
        self.tasks.resize_with(self.styles.len().div_ceil(TASK), Vec::new);
        self.tasks.par_iter_mut().zip(self.styles.par_chunks(TASK)).enumerate().for_each(|(task, (sorted, styles))| {
            sorted.resize_with(bands, Band::default);
            for Band { marks, lights } in sorted.iter_mut() {
                marks.clear();
                lights.clear();
            }
            // Compiled apart, the loop for an upright picture does not pay for the turn.
            dispatch!(Level::new(), _simd => match camera.turn {
                None => sort_task(shot, &Camera { turn: None, ..*camera }, task * TASK, styles, sorted),
                Some(_) => sort_task(shot, camera, task * TASK, styles, sorted),
            });
        });
    }

    fn update_styles(&mut self, shot: &Shot, camera: &Camera) {
        let (frame, sizing) = (shot.frame, [camera.gain.x, camera.fit]);
        let rolls = shot.view.spin_marks
            && (0..frame.motion.angle.len())
                .any(|index| shot.turns(index) && !frame.bodies[index].fixed);
        let styling = (sizing, shot.scale, rolls, shot.view.pixel_snap);
        let is_same =
            |(bodies, old): &(_, _)| Arc::ptr_eq(bodies, &frame.bodies) && *old == styling;
        if shot.scale.by != ColorBy::Speed && self.made_from.as_ref().is_some_and(is_same) {
            return;
        }
        self.made_from = Some((frame.bodies.clone(), styling));
        let faintest = faintest(frame.bodies.len());
        let is_ink = is_light(shot.header.stage.background);
        let style = |(index, body): (usize, &Body)| {
            let (size, color) = (shot.size(camera, body), shot.scale.color(frame, index));
            let is_disc = matches!(body.shape, Shape::Disc { .. });
            let outline = shot.look(body).and_then(|look| look.outline);
            if shot.look(body).is_some_and(|look| look.particles || look.fluid) {
                // It is drawn in a layer of its own, so here it is a light that does not shine.
                BodyStyle { radius: 0.0, color: Light::tint(Color::CLEAR, 0.0, is_ink) }
            } else if is_point(size, is_disc) {
                let color = outline.filter(|_| color.is_clear()).unwrap_or(color);
                let area = size.element_product() * if is_disc { FRAC_PI_4 } else { 1.0 };
                BodyStyle { radius: 0.0, color: Light::tint(color, area.max(faintest), is_ink) }
            } else if is_disc
                && size.x < if rolls { MARKED } else { PLAIN }
                && shot.header.picture(body).is_none()
                && outline.is_none()
            {
                BodyStyle {
                    radius: Painter::reach(size.x / 2.0),
                    color: u32::from_le_bytes(color.0),
                }
            } else {
                BodyStyle { radius: -(shot.reach(camera, body) as f32 + 1.0), color: index as u32 }
            }
        };
        frame
            .bodies
            .par_iter()
            .enumerate()
            .with_min_len(TASK)
            .map(style)
            .collect_into_vec(&mut self.styles);
    }

    /// `sums` is memory for the light.
    pub fn paint(
        &self,
        painter: &mut Painter,
        band: usize,
        sums: &mut Vec<u16>,
        shot: &Shot,
        camera: &Camera,
    ) {
        let bands = || self.tasks.iter().map(|bands| &bands[band]);
        dispatch!(Level::new(), simd => {
            if bands().any(|band| !band.lights.is_empty()) {
                painter.glow(simd, bands().map(|band| &band.lights[..]), sums, is_light(shot.header.stage.background));
            }
            for band in bands() {
                for &(centre, BodyStyle { radius, color }) in &band.marks {
                    if radius > 0.0 {
                        painter.small_disc(simd, centre, radius, Color(color.to_le_bytes()));
                    } else {
                        paint_body(painter, shot, camera, color as usize);
                    }
                }
            }
        });
    }
}

/// The least area in pixels whose light one of so many bodies has. However small, one of a few is a
/// full pixel bright, and among many it is fainter.
fn faintest(bodies: usize) -> f64 {
    (20.0 / (bodies as f64).sqrt()).min(1.0)
}

/// Whether a body of this size in pixels is drawn as light.
pub(crate) fn is_point(size: DVec2, is_disc: bool) -> bool {
    size.max_element() < if is_disc { LIGHT } else { 0.99 }
}

/// `styles` are those of the bodies from `first` on.
#[inline(always)]
fn sort_task(
    shot: &Shot,
    camera: &Camera,
    first: usize,
    styles: &[BodyStyle],
    sorted: &mut [Band],
) {
    const BLOCK: usize = 256;
    let (motion, inside) = (&shot.frame.motion, camera.plain_part());
    let (middle, room) = (inside.centre().as_vec2(), inside.size().as_vec2() / 2.0);
    let (mut xs, mut ys, mut spans) = ([0.0; BLOCK], [0.0; BLOCK], [0; BLOCK]);
    for (start, styles) in (first..).step_by(BLOCK).zip(styles.chunks(BLOCK)) {
        let (scene_xs, scene_ys) =
            (&motion.x[start..][..styles.len()], &motion.y[start..][..styles.len()]);
        // This loop becomes vector instructions. A span is the first and the last band in 16 bits
        // each, or one of the two marks below.
        const OUTSIDE: u32 = u32::MAX;
        const ON_EDGE: u32 = u32::MAX - 1;
        for index in 0..styles.len().min(BLOCK) {
            let at = camera.to_canvas(DVec2::new(scene_xs[index], scene_ys[index])).as_vec2();
            let (reach, beyond) = (styles[index].radius.abs() + 0.5, (at - middle).abs() - room);
            let band = |y: f32| ((y + (8_388_608.0 - 0.5)).to_bits() & 0xffff) / BAND as u32;
            let edge = if camera.wraps | ((beyond.x < reach) & (beyond.y < reach)) {
                ON_EDGE
            } else {
                OUTSIDE
            };
            let is_inside = (beyond.x < -1.0 - reach) & (beyond.y < -1.0 - reach);
            (xs[index], ys[index]) = (at.x, at.y);
            spans[index] =
                if is_inside { band(at.y - reach) << 16 | band(at.y + reach) } else { edge };
        }
        for (index, (&style, span)) in styles.iter().zip(spans).enumerate() {
            if span < ON_EDGE {
                file(
                    sorted,
                    (span >> 16) as usize..(span & 0xffff) as usize + 1,
                    Vec2::new(xs[index], ys[index]),
                    style,
                );
            } else if span == ON_EDGE {
                file_on_edge(
                    sorted,
                    camera,
                    camera.to_canvas(position(shot.frame, start + index)),
                    style,
                );
            }
        }
    }
}

#[inline(never)]
fn file_on_edge(sorted: &mut [Band], camera: &Camera, centre: DVec2, style: BodyStyle) {
    let reach = f64::from(style.radius.abs()) + 0.5;
    for at in camera.places(centre, DVec2::splat(2.0 * reach)) {
        let end = ((at.y + reach) as usize / BAND + 1).min(sorted.len());
        file(sorted, (at.y - reach) as usize / BAND..end, at.as_vec2(), style);
    }
}

#[inline(always)]
fn file(sorted: &mut [Band], bands: std::ops::Range<usize>, at: Vec2, style: BodyStyle) {
    for band in bands {
        let Band { marks, lights } = &mut sorted[band];
        if style.radius == 0.0 {
            lights.push(Light::new(at, band * BAND, style.color));
        } else if style.radius > 0.0
            || marks.last().is_none_or(|(_, old)| old.radius > 0.0 || old.color != style.color)
        {
            marks.push((at, style));
        }
    }
}
