//! What the soft contacts tell the flight of a substep.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::touch::Other;

/// What a body rests against. While those are two at most, the sums of their codes and of the
/// squares tell which they are, in whatever order they came and went.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Hold {
    count: u32,
    sum: u32,
    squares: u64,
}

impl Hold {
    /// A held body goes straight, and takes its forces as two half kicks.
    pub fn is_held(self) -> bool {
        self.count > 0
    }

    /// Whether it is inside a pile.
    pub fn is_packed(self) -> bool {
        self.count > 2
    }

    /// Adds or takes away one that it rests against.
    pub fn change(&mut self, other: Other, rests: bool) {
        let (code, sign) = (other.code(), if rests { 1 } else { u64::MAX });
        self.count = self.count.wrapping_add(sign as u32);
        self.sum = self.sum.wrapping_add(code.wrapping_mul(sign as u32));
        self.squares = self.squares.wrapping_add(square(code).wrapping_mul(sign));
    }

    /// Inside a pile, a body counts as resting against all.
    fn includes(self, other: Other) -> bool {
        let rest = self.sum.wrapping_sub(other.code());
        match self.count {
            0 => false,
            1 => rest == 0,
            2 => square(rest).wrapping_add(square(other.code())) == self.squares,
            _ => true,
        }
    }
}

fn square(code: u32) -> u64 {
    u64::from(code) * u64::from(code)
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Support {
    /// For each body that there was when the substep began.
    pub holds: Vec<Hold>,
    /// Likewise: half of what forces and loads give a held body in the substep.
    pub half_kicks: Vec<DVec2>,
    /// The bodies that may leave their berths. Until an impact changes its course, any other can
    /// have none but those that are `watched`.
    #[serde(skip)]
    pub restless: Vec<u32>,
    #[serde(skip)]
    pub watched: Vec<Bearing>,
}

impl Support {
    /// Nothing holds a wall.
    #[inline]
    pub fn hold(&self, index: usize) -> Hold {
        self.holds.get(index).copied().unwrap_or_default()
    }

    #[inline]
    pub fn is_held(&self, index: usize) -> bool {
        self.hold(index).is_held()
    }

    /// Whether the soft contacts see to a slow approach of these two.
    pub fn rests(&self, body: usize, other: Other) -> bool {
        self.hold(body).includes(other)
            || other
                .index()
                .is_some_and(|index| self.hold(index).includes(Other::Body(body as u32)))
    }

    /// Notes that the moving sides of a pair start or cease to rest on each other.
    pub fn change(&mut self, Bearing { body, other, both_move, .. }: Bearing, rests: bool) {
        self.holds[body as usize].change(other, rests);
        if let Some(index) = other.index().filter(|_| both_move) {
            self.holds[index].change(Other::Body(body), rests);
        }
    }
}

/// The sides of a pair. `body` moves.
#[derive(Clone, Copy)]
pub(super) struct Bearing {
    pub body: u32,
    pub other: Other,
    pub both_move: bool,
    /// Those of the body and of the other.
    pub parts: [u32; 2],
}
