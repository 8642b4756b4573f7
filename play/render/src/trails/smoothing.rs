//! The path of a body between its frames: a curve where it flies, and a corner where it bounces.
//!
//! Both are found from the places alone, so they hold in a frame of reference that moves or turns.

use glam::{DVec2, FloatExt};

use crate::Rect;

/// The most by which a straight piece may stray from the curve, in pixels.
const TOLERANCE: f64 = 0.1;
/// The most pieces from one frame to the next.
const MOST_PIECES: f64 = 24.0;
/// A change of velocity is an impact if it is this many times those before and after it.
const SUDDEN: f64 = 3.0;

/// A point of a trail.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub pixel: DVec2,
    /// How many frames ago the body was there.
    pub age: f64,
}

impl Vertex {
    /// The point so far along a straight piece.
    #[inline]
    pub fn along([from, to]: [Self; 2], share: f64) -> Self {
        Self { pixel: from.pixel.lerp(to.pixel, share), age: from.age.lerp(to.age, share) }
    }

    /// The part of a straight piece that is in `rect` and no older than `oldest`.
    #[inline]
    pub fn cut_to(ends @ [from, to]: [Self; 2], rect: Rect, oldest: f64) -> Option<[Self; 2]> {
        if to.age <= oldest && rect.contains(from.pixel) && rect.contains(to.pixel) {
            return Some(ends);
        }
        let way = to.pixel - from.pixel;
        let [a, b] = [rect.min, rect.max].map(|side| (side - from.pixel) / way);
        let start = a.min(b).max_element().max(0.0);
        let end = a.max(b).min_element().min((oldest - from.age) / (to.age - from.age)).min(1.0);
        (start < end && way.is_finite()).then(|| [start, end].map(|share| Self::along(ends, share)))
    }
}

/// Gives the straight pieces of a line through `vertices`, of which none but the last is under `shortest`.
pub(super) fn smooth(vertices: &[Vertex], shortest: f64, mut piece: impl FnMut([Vertex; 2])) {
    let Some(&(mut pen)) = vertices.first() else { return };
    let mut line_to = |to: Vertex, shortest: f64| {
        if to.pixel.distance_squared(pen.pixel) > shortest * shortest {
            piece([std::mem::replace(&mut pen, to), to]);
        }
    };
    for (index, pair) in vertices.windows(2).enumerate() {
        if pair[0].pixel.distance_squared(pair[1].pixel) > shortest * shortest {
            between(vertices, index, |vertex| line_to(vertex, shortest));
        }
        line_to(pair[1], if index + 2 == vertices.len() { shortest / 4.0 } else { shortest });
    }
}

/// Gives the points of the path that lie between the vertex at `index` and the next.
#[inline]
fn between(vertices: &[Vertex], index: usize, mut visit: impl FnMut(Vertex)) {
    let ends @ [from, to] = [vertices[index], vertices[index + 1]];
    let span = to.age - from.age;
    // The mean velocity and the middle age of this step and of the two on either side.
    let steps = [0, 1, 2, 3, 4].map(|offset: usize| {
        let pair = vertices.get((index + offset).checked_sub(2)?..index + offset)?;
        let time = pair[1].age - pair[0].age;
        Some(((pair[1].pixel - pair[0].pixel) * (1.0 / time), pair[0].age + time / 2.0))
    });
    let [outer_before, before, after, outer_after] = [0, 1, 2, 3].map(|place| {
        let ((early, start), (late, end)) = steps[place].zip(steps[place + 1])?;
        Some((late - early) * (1.0 / (end - start)))
    });
    if let [_, Some((incoming, _)), Some((own, _)), Some((outgoing, _)), _] = steps {
        // An impact at this share of the step would give it its mean velocity.
        let change = incoming - outgoing;
        let share = (own - outgoing).dot(change) / change.length_squared();
        let steady: f64 = [outer_before, outer_after].iter().flatten().map(|a| a.length()).sum();
        let is_sudden = change.length() > SUDDEN * steady * span;
        if is_sudden && outer_before.or(outer_after).is_some() && share > 0.0 && share < 1.0 {
            let by_either_end = from.pixel + incoming * (share * span) + to.pixel
                - outgoing * ((1.0 - share) * span);
            return visit(Vertex { pixel: by_either_end / 2.0, ..Vertex::along(ends, share) });
        }
    }
    // The ends of a path take the accelerations that are nearest to them.
    let (Some(first), Some(second)) = (before.or(outer_after), after.or(outer_before)) else {
        return;
    };
    let (sizes, mean) = ([first.length(), second.length()], (first + second) / 2.0);
    // Beside an impact only the smaller acceleration is that of the flight.
    let [first, second] = match (before.and(after), sizes) {
        (_, [a, b]) if a > SUDDEN * b => [second; 2],
        (_, [a, b]) if b > SUDDEN * a => [first; 2],
        (Some(_), _) => [first, second],
        (None, _) => [before.or(after).unwrap_or(mean); 2],
    };
    // The Catmull–Rom spline. A chord strays from its arc by an eighth of acceleration × time².
    let [first, second] = [first, second].map(|acceleration| acceleration * (span * span));
    let pieces = (first.length().max(second.length()) / (8.0 * TOLERANCE)).sqrt().min(MOST_PIECES);
    let pieces = pieces as u32 + 1;
    for piece in 1..pieces {
        let share = f64::from(piece) / f64::from(pieces);
        let mut vertex = Vertex::along(ends, share);
        vertex.pixel -= first.lerp(second, share) * (share * (1.0 - share) / 2.0);
        visit(vertex);
    }
}
