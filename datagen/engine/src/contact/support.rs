//! What the soft contacts tell the flight of a substep.

use glam::DVec2;

use super::touch::Other;

/// What a body rests against.
#[derive(Clone, Copy, Default)]
pub(super) struct Hold {
    count: u32,
    first: [Option<Other>; 2],
}

impl Hold {
    /// A held body goes straight, and takes its forces as two half kicks.
    pub fn is_held(self) -> bool {
        self.count > 0
    }

    /// Whether it is inside a pile.
    pub fn is_packed(self) -> bool {
        self.count as usize > self.first.len()
    }

    pub fn add(&mut self, other: Other) {
        if let Some(slot) = self.first.get_mut(self.count as usize) {
            *slot = Some(other);
        }
        self.count += 1;
    }
}

/// One entry for each body that there was when the substep began.
#[derive(Default)]
pub(super) struct Support {
    pub holds: Vec<Hold>,
    /// Half of what forces and loads give a held body in the substep.
    pub half_kicks: Vec<DVec2>,
    /// Whether a body can have no impact but those that are `watched`, until one changes its course.
    pub is_calm: Vec<bool>,
    pub watched: Vec<(usize, Other)>,
}

impl Support {
    fn hold(&self, index: usize) -> Hold {
        self.holds.get(index).copied().unwrap_or_default()
    }

    pub fn is_held(&self, index: usize) -> bool {
        self.hold(index).is_held()
    }

    /// Whether the soft contacts see to a slow approach of these two.
    pub fn rests(&self, body: usize, other: Other) -> bool {
        let holds = |hold: Hold, other| hold.is_packed() || hold.first.contains(&Some(other));
        holds(self.hold(body), other)
            || other.index().is_some_and(|index| holds(self.hold(index), Other::Body(body as u32)))
    }
}
