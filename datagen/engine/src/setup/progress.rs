//! How far the filling of a room has got.

use std::cell::Cell;

use flipbook_formats::scene::Scene;

pub(super) struct Progress<'a> {
    done: Cell<u64>,
    all: u64,
    report: &'a dyn Fn(f64),
}

impl<'a> Progress<'a> {
    /// Each body is drafted, placed and entered. What follows takes about as long as one of those.
    const STAGES: u64 = 4;

    pub fn new(scene: &Scene, report: &'a dyn Fn(f64)) -> Self {
        let bodies: u64 = scene.rows.iter().map(|row| u64::from(row.count())).sum();
        Self { done: Cell::new(0), all: Self::STAGES * bodies, report }
    }

    /// Notes that so many bodies have been through a stage.
    #[inline]
    pub fn add(&self, bodies: usize) {
        const BETWEEN_REPORTS: u64 = 4096;
        let before = self.done.replace(self.done.get() + bodies as u64);
        if before / BETWEEN_REPORTS < self.done.get() / BETWEEN_REPORTS {
            (self.report)(self.done.get() as f64 / self.all as f64);
        }
    }
}
