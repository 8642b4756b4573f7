//! The forces of a frame as a free-body diagram has them: one for each contact, however many points it has.

use flipbook_formats::Stage;
use flipbook_formats::animation::{Force, ForceKind, Frame};
use glam::DVec2;

use crate::shot::{position, wrap_in};

/// Points are of one contact if they lie on one flat face, to within an angle of this sine.
const FLAT: f64 = 0.1;

/// One arrow's worth of force, along the scene's axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Resultant {
    /// The place in the frame of the body that feels it.
    pub index: usize,
    pub kind: ForceKind,
    pub other: Option<u32>,
    pub force: DVec2,
    /// Where it acts. For a contact that is the centre of pressure.
    pub point: DVec2,
    /// The torque that it has beyond that of `force` at `point`, anticlockwise on screen.
    pub couple: f64,
    /// The sum of the sizes of its parts.
    load: f64,
}

/// The resultants on all bodies of a frame, in the order of those.
pub(super) fn resultants(stage: &Stage, frame: &Frame) -> Vec<Resultant> {
    let mut all = Vec::new();
    for forces in frame.forces.as_deref().unwrap_or_default().chunk_by(|a, b| a.id == b.id) {
        let Some(index) = frame.index_of(forces[0].id) else { continue };
        let first = all.len();
        for part in forces.iter().filter_map(|force| Resultant::new(stage, frame, index, force)) {
            match all[first..].iter_mut().find(|sum: &&mut Resultant| sum.is_same_contact(&part)) {
                Some(sum) => sum.add(&part),
                None => all.push(part),
            }
        }
        move_friction_to_normals(&mut all[first..]);
    }
    all
}

/// Slides each friction along its own line, to where the normal force of its contact acts.
fn move_friction_to_normals(resultants: &mut [Resultant]) {
    for place in 0..resultants.len() {
        let friction = resultants[place];
        let is_its_normal = |normal: &&Resultant| {
            normal.kind == ForceKind::Normal && normal.is_on_face_of(&friction)
        };
        if friction.kind == ForceKind::Friction
            && let Some(normal) = resultants.iter().find(is_its_normal)
        {
            resultants[place].point = normal.point;
        }
    }
}

impl Resultant {
    /// `None` for one that is nothing, or not finite.
    fn new(stage: &Stage, frame: &Frame, index: usize, stored: &Force) -> Option<Self> {
        let &Force { kind, other, fx, fy, x, y, torque, .. } = stored;
        let (force, point) = (DVec2::new(fx, fy), DVec2::new(x, y));
        let load = force.length();
        let arm = point - position(frame, index);
        let couple = torque + stage.down() * (arm - wrap_in(stage, arm)).perp_dot(force);
        // What is left of a torque by the rounding of the places is no couple.
        let size = DVec2::from(frame.bodies[index].shape.size()).max_element();
        let error = 1e-3 * size + 2.0 * frame.rounding.map_or(0.0, |rounding| rounding.position);
        let has_couple =
            matches!(kind, ForceKind::Applied | ForceKind::Bond) && couple.abs() > error * load;
        let couple = if has_couple { couple } else { 0.0 };
        let is_sound = (load + couple).is_finite() && point.is_finite();
        (is_sound && (load > 0.0 || has_couple)).then_some(Self {
            index,
            kind,
            other,
            force,
            point,
            couple,
            load,
        })
    }

    /// The unit vector along the face of a contact.
    fn face(&self) -> DVec2 {
        let along = if self.kind == ForceKind::Normal { self.force.perp() } else { self.force };
        along.normalize_or_zero()
    }

    /// A floor and a wall are both no body, and a bowl may touch in two places, so the other body
    /// alone does not tell a contact.
    fn is_on_face_of(&self, other: &Self) -> bool {
        let (face, way) = (self.face(), other.point - self.point);
        self.other == other.other
            && face.perp_dot(other.face()).abs() <= FLAT
            && face.perp_dot(way).abs() <= FLAT * way.length() + 1e-9 * self.point.length()
    }

    fn is_same_contact(&self, other: &Self) -> bool {
        matches!(self.kind, ForceKind::Normal | ForceKind::Friction)
            && self.kind == other.kind
            && self.is_on_face_of(other)
    }

    fn add(&mut self, part: &Self) {
        self.force += part.force;
        self.load += part.load;
        self.point = self.point.lerp(part.point, part.load / self.load);
    }
}
