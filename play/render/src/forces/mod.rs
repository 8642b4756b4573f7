//! Free-body diagrams: an arrow for each force from where it acts, their labels, and a scale bar.

mod arrow;
mod placement;
mod resultants;
mod scale;

use arrow::Arrow;
use flipbook_formats::Color;
use flipbook_formats::animation::{BondKind, ForceKind};
use glam::DVec2;
use placement::{Layout, Place};
use resultants::{Resultant, resultants};
pub use scale::ForceScale;

use crate::labels::veil;
use crate::shot::position;
use crate::{
    Align, Camera, Painter, Rect, Shot, Typeface, bonds, ink, is_light, round_step, units,
};

/// With more moving bodies than these, labels have no values, and then a key takes their place.
const MOST_WITH_VALUES: usize = 4;
const MOST_WITH_LABELS: usize = 12;
/// More arrows would only hide the bodies. The lowest ids get them.
const MOST_ARROWS: usize = 5000;
/// An arrow is cut short at this many times the usual length.
const LONGEST: f64 = 2.5;
/// The angle of the arrow for the usual torque, and the largest, in degrees.
const SWEEPS: [f64; 2] = [220.0, 330.0];

/// An arrow, and what it stands for.
struct Entry {
    arrow: Arrow,
    resultant: Resultant,
    is_torque: bool,
}

/// The diagram of one picture.
pub(crate) struct Diagram<'a> {
    shot: &'a Shot<'a>,
    camera: &'a Camera,
    /// The height of its letters.
    letters: f64,
    scale: ForceScale,
    /// The length in pixels of the arrow for the scale's force.
    usual: f64,
    entries: Vec<Entry>,
}

impl<'a> Diagram<'a> {
    pub fn new(shot: &'a Shot<'a>, camera: &'a Camera, letters: f64) -> Self {
        let (stage, frame) = (&shot.header.stage, shot.frame);
        // A frame that is drawn by itself, or that the film's samples have missed, has its own scale.
        let own = || ForceScale::of_frame(stage, frame).unwrap_or_default();
        let mut scale = if shot.force_scale.is_stored() { shot.force_scale } else { own() };
        if scale.force == 0.0 || scale.torque == 0.0 {
            let own = own();
            scale.force = if scale.force > 0.0 { scale.force } else { own.force };
            scale.torque = if scale.torque > 0.0 { scale.torque } else { own.torque };
        }
        // Among many bodies, long arrows would cross each other.
        let share = (0.5 / (scale.bodies as f64).sqrt()).clamp(0.05, 0.22);
        let usual = share * camera.picture.size().min_element();
        let mut diagram = Self { shot, camera, letters, scale, usual, entries: Vec::new() };
        for of_body in resultants(stage, frame).chunk_by(|a, b| a.index == b.index) {
            if diagram.entries.len() < MOST_ARROWS {
                diagram.add_forces(of_body);
                diagram.add_torques(of_body);
            }
        }
        diagram
    }

    fn shaft(&self) -> f64 {
        (self.letters / 5.5).min(self.usual / 24.0).max(1.2)
    }

    fn add(&mut self, arrow: Arrow, resultant: Resultant, is_torque: bool) {
        // A curved arrow that is too short to bend would be taken for a force.
        let shortest = if is_torque { self.letters } else { 2.0 };
        if arrow.length() >= shortest
            && Rect::holding(&arrow.points).grown(1.0).overlaps(self.camera.window)
        {
            self.entries.push(Entry { arrow, resultant, is_torque });
        }
    }

    /// An arrow that would lie on another of its body is set beside it.
    fn add_forces(&mut self, of_body: &[Resultant]) {
        let (first, width) = (self.entries.len(), self.shaft());
        for &resultant in of_body {
            let tail = self.camera.to_canvas(resultant.point);
            let way = self.camera.offset(resultant.force / self.scale.force)
                * (self.usual / self.camera.gain.x);
            let side = way.perp().normalize_or_zero() * (2.4 * width);
            let shifted =
                |lane: f64| Arrow::straight(tail + side * lane, way, width, LONGEST * self.usual);
            let is_clear = |arrow: &Arrow| {
                !self.entries[first..].iter().any(|entry| lies_on(arrow, &entry.arrow))
            };
            let arrow = [0.0, 1.0, -1.0, 2.0, -2.0].into_iter().map(shifted).find(is_clear);
            let mut arrow = arrow.unwrap_or_else(|| shifted(0.0));
            let size = self.shot.size(self.camera, &self.shot.frame.bodies[resultant.index]);
            if size.max_element() < 5.0 * width {
                arrow.clearance = size.max_element() / 2.0 + width;
            }
            self.add(arrow, resultant, false);
        }
    }

    /// The curved arrows go round the centre of mass, each further out than the last.
    fn add_torques(&mut self, of_body: &[Resultant]) {
        for (lane, &resultant) in
            (0..).zip(of_body.iter().filter(|resultant| resultant.couple != 0.0))
        {
            let Self { shot, camera, letters, .. } = *self;
            let half = shot.size(camera, &shot.frame.bodies[resultant.index]).min_element() / 2.0;
            let radius = (half + 0.8 * letters).max(1.8 * letters).min(7.0 * letters)
                + letters * f64::from(lane);
            let sweep =
                (SWEEPS[0] * resultant.couple / self.scale.torque).clamp(-SWEEPS[1], SWEEPS[1]);
            let centre = camera.to_canvas(position(shot.frame, resultant.index));
            self.add(
                Arrow::curved(centre, radius, sweep.to_radians(), self.shaft()),
                resultant,
                true,
            );
        }
    }

    /// Each arrow has an edge in the colour of the background, so it shows on a body of its own colour.
    pub fn paint_arrows(&self, painter: &mut Painter) {
        for Entry { arrow, resultant, .. } in &self.entries {
            arrow.paint(painter, 0.35 * arrow.width, veil(self.shot));
            arrow.paint(painter, 0.0, self.color(resultant.kind));
        }
    }

    /// Writes the scale bar, and the labels clear of the text that has `taken` its places already.
    pub fn paint_text(&self, painter: &mut Painter, mut taken: Vec<Rect>) {
        let Self { shot, camera, letters, .. } = *self;
        // The numbers of the grid run along the left edge and the foot.
        let margin =
            if shot.view.grid.is_some() { DVec2::new(5.0, -2.4) } else { DVec2::new(1.5, -1.5) };
        let corner = DVec2::new(camera.window.min.x, camera.window.max.y) + margin * letters;
        if shot.frame.forces.is_none() {
            let note = "No forces are stored: make the film with record_forces,yes";
            let size = letters.min(0.8 * camera.window.size().x / self.typeface().width(note, 1.0));
            let rect = Rect::new(corner - DVec2::Y * size, self.label_size(note) * size / letters);
            return self.label(painter, note, rect, ink(shot.header.stage.background, 255));
        }
        let has_labels = self.scale.bodies <= MOST_WITH_LABELS;
        if shot.view.legend {
            taken.extend(self.scale_bar(painter, corner));
            if !has_labels {
                self.key(painter, corner - DVec2::Y * 2.6 * letters);
            }
        }
        if !has_labels {
            return;
        }
        let mut layout = Layout {
            window: camera.window,
            taken,
            arrows: self.entries.iter().map(|entry| &entry.arrow).collect(),
        };
        for entry in &self.entries {
            let text = self.text(entry);
            let painted = |rect| painter.share_painted(rect, shot.header.stage.background);
            if let Some(place) = layout.place(&entry.arrow, self.label_size(&text), painted) {
                let color = self.color(entry.resultant.kind);
                self.leader(painter, place, color);
                self.label(painter, &text, place.rect, color);
            }
        }
    }

    /// A fine line from a label to its arrow, if they are far apart.
    fn leader(&self, painter: &mut Painter, Place { rect, anchor, .. }: Place, color: Color) {
        let start = anchor.clamp(rect.min, rect.max);
        if start.distance(anchor) > 1.6 * self.letters {
            let end = anchor.move_towards(start, 0.5 * self.letters);
            painter.track(&[[start, end]], self.letters / 18.0, color);
        }
    }

    fn typeface(&self) -> Typeface<'a> {
        Typeface::of(self.shot.header)
    }

    fn label_size(&self, text: &str) -> DVec2 {
        DVec2::new(
            self.typeface().width(text, self.letters) + 0.5 * self.letters,
            1.3 * self.letters,
        )
    }

    fn label(&self, painter: &mut Painter, text: &str, rect: Rect, color: Color) {
        let line = self.typeface().line(text, rect.size().y / 1.3);
        painter.line_edge(&line, rect.centre(), veil(self.shot));
        painter.line(&line, rect.centre(), Align::Centre, color);
    }

    fn text(&self, Entry { resultant, is_torque, .. }: &Entry) -> String {
        let (name, value, column) = match (is_torque, resultant.kind) {
            (true, _) => ("torque".to_owned(), resultant.couple.abs(), "torque"),
            (false, ForceKind::Bond) => (self.bond_name(resultant), resultant.force.length(), "fx"),
            (false, kind) => (kind.to_string(), resultant.force.length(), "fx"),
        };
        if self.scale.bodies > MOST_WITH_VALUES {
            return name;
        }
        format!("{name} {}", units::amount(self.shot.header, value, 3, column))
    }

    /// The kind of the bond that a force comes from, if that can be told. A rope's force is tension.
    fn bond_name(&self, resultant: &Resultant) -> String {
        let frame = self.shot.frame;
        let (id, pixel) =
            (frame.bodies[resultant.index].id, self.camera.to_canvas(resultant.point));
        let kind = resultant
            .other
            .and_then(|other| bonds::kind_between(self.shot, self.camera, [id, other], pixel));
        let has_pulleys = frame.bond_geometry.iter().any(|geometry| !geometry.over.is_empty());
        // No bond joins a pulley to the bodies that pull on it.
        match kind.or(has_pulleys.then_some(BondKind::Rope)) {
            Some(BondKind::Rope) => "tension".to_owned(),
            Some(kind) => kind.to_string(),
            None => ForceKind::Bond.to_string(),
        }
    }

    /// Paints a bar for a round force from `start`, and gives the area that it takes.
    fn scale_bar(&self, painter: &mut Painter, start: DVec2) -> Option<Rect> {
        let (letters, force) = (self.letters, Some(self.scale.force).filter(|&force| force > 0.0)?);
        let (step, color) = (round_step(0.45 * force), ink(self.shot.header.stage.background, 235));
        let text = units::amount(self.shot.header, step, 3, "fx");
        let text = if self.shot.header.units.is_some() { text } else { format!("force {text}") };
        let (start, width) = (start.round(), (letters / 9.0).round().max(1.0));
        let end = start + DVec2::X * (self.usual * step / force);
        let label = Rect::around((start + end) / 2.0 - DVec2::Y * letters, self.label_size(&text));
        let area = Rect::holding(&[start, end, label.min, label.max]).grown(0.5 * letters);
        let tick = DVec2::new(width, width + 2.0 * (0.25 * letters).round());
        let [left, right] = [start.x + width / 2.0, end.x - width / 2.0]
            .map(|x| Rect::around(DVec2::new(x, start.y + width / 2.0), tick));
        let parts = [Rect { min: start, max: end + DVec2::Y * width }, left, right];
        parts.iter().for_each(|part| painter.rectangle(part.grown(width), veil(self.shot)));
        parts.iter().for_each(|&part| painter.rectangle(part, color));
        self.label(painter, &text, label, color);
        Some(area)
    }

    /// Lists the kinds that show, in their colours, upwards from `corner`.
    fn key(&self, painter: &mut Painter, corner: DVec2) {
        let mut kinds: Vec<ForceKind> =
            self.entries.iter().map(|entry| entry.resultant.kind).collect();
        kinds.sort_by_key(|&kind| kind as u8);
        kinds.dedup();
        for (row, kind) in (0..).zip(kinds.into_iter().rev()) {
            let size = self.label_size(&kind.to_string());
            let rect = Rect::new(
                corner - DVec2::new(0.25 * self.letters, size.y * f64::from(row + 1)),
                size,
            );
            self.label(painter, &kind.to_string(), rect, self.color(kind));
        }
    }

    /// Each kind has one colour for a dark background, and a deeper one for a light background.
    fn color(&self, kind: ForceKind) -> Color {
        let shades: [u32; 2] = match kind {
            ForceKind::Weight => [0xff5d5d, 0xd21f2b],
            ForceKind::Attraction => [0xff8fc8, 0xb8236f],
            ForceKind::Electric => [0xfff066, 0x8c7400],
            ForceKind::Magnetic => [0x8fa6ff, 0x2f45c8],
            ForceKind::Drag => [0xd9c2a0, 0x7a5a34],
            ForceKind::Buoyancy => [0x6ff0f0, 0x00798a],
            ForceKind::Applied => [0xf5f7ff, 0x1c2030],
            ForceKind::Bond => [0xd49bff, 0x8532c9],
            ForceKind::Normal => [0x5fe884, 0x12823b],
            ForceKind::Friction => [0xffb040, 0xc75f00],
        };
        let [_, red, green, blue] =
            shades[usize::from(is_light(self.shot.header.stage.background))].to_be_bytes();
        Color::rgb(red, green, blue)
    }
}

/// Whether a straight arrow runs along another, so that one would hide the other.
fn lies_on(arrow: &Arrow, other: &Arrow) -> bool {
    let along = (other.tip() - other.tail()).normalize_or_zero();
    let [tail, tip] = [arrow.tail(), arrow.tip()].map(|end| end - other.tail());
    let (near, far) = (tail.dot(along).min(tip.dot(along)), tail.dot(along).max(tip.dot(along)));
    let shared = far.min(other.length()) - near.max(0.0);
    shared > 2.0 * arrow.width
        && [tail, tip].iter().all(|end| end.perp_dot(along).abs() < 1.5 * arrow.width)
}
