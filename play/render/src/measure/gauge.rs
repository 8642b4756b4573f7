//! The pressure on a body, which is a mean over the frames before.

use std::collections::VecDeque;

use flipbook_formats::animation::{ContactImpulse, ForceKind, Frame, Header};

/// What has pressed on the bodies in the last half second of film.
#[derive(Clone, Debug, Default)]
pub struct Gauge {
    /// The latest last. Of the first, only the time counts.
    entries: VecDeque<Entry>,
}

/// What a gauge needs of one frame.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    index: u64,
    time: f64,
    impulses: Vec<ContactImpulse>,
}

impl Entry {
    pub fn of(frame: &Frame) -> Self {
        Self { index: frame.index, time: frame.time, impulses: frame.contact_impulses.clone() }
    }

    fn impulse(&self, id: u32) -> Option<f64> {
        let row = self.impulses.binary_search_by_key(&id, |row| row.id).ok()?;
        Some(self.impulses[row].impulse)
    }
}

impl FromIterator<Entry> for Gauge {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        Self { entries: entries.into_iter().collect() }
    }
}

impl Gauge {
    /// How many frames half a second of a film has.
    pub fn span(header: &Header) -> u64 {
        ((header.stage.fps / 2.0).round() as u64).clamp(1, 5000)
    }

    /// Moves on to a later frame. It needs every frame of the [`span`](Self::span) before the one it is read at.
    pub fn push(&mut self, header: &Header, frame: &Frame) {
        let oldest = frame.index.saturating_sub(Self::span(header));
        self.entries.retain(|entry| entry.index >= oldest);
        self.entries.push_back(Entry::of(frame));
    }

    /// The mean normal force on the body at `index` of the latest frame, for each length of its
    /// longer side. `None` if the film does not hold it.
    pub(super) fn pressure(&self, frame: &Frame, index: usize) -> Option<f64> {
        let (body, latest) = (&frame.bodies[index], self.entries.back()?);
        latest.impulse(body.id)?;
        let [width, height] = body.shape.size();
        // A body that has just entered has been pressed on for less of the time.
        let entered = self.entries.iter().position(|entry| entry.impulse(body.id).is_some())?;
        let start = entered.saturating_sub(1);
        let duration = latest.time - self.entries[start].time;
        let force = if duration > 0.0 {
            let entries = self.entries.range(start + 1..);
            entries.filter_map(|entry| entry.impulse(body.id)).sum::<f64>() / duration
        } else {
            present_force(frame, body.id)
        };
        Some(force / width.max(height) + 0.0)
    }
}

/// The sum of the normal forces between a body and others, for a frame that has no past.
fn present_force(frame: &Frame, id: u32) -> f64 {
    let own = frame.forces_on(id).unwrap_or_default();
    // The forces on a fixed body are stored as their reactions alone.
    let reactions =
        frame.forces.iter().flatten().filter(|force| own.is_empty() && force.other == Some(id));
    let normal = own.iter().chain(reactions).filter(|force| force.kind == ForceKind::Normal);
    normal.map(|force| libm::hypot(force.fx, force.fy)).sum()
}
