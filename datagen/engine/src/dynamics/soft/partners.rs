//! Which pairs have been given contacts, so that none gets them twice.

use serde::{Deserialize, Serialize};

use crate::collision::Other;

/// A linked list for each body. Links count from 1.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Partners {
    first: Vec<u32>,
    /// The code of the other, and the next link.
    links: Vec<[u32; 2]>,
}

impl Partners {
    /// Tells whether it is new.
    pub fn insert(&mut self, body: usize, other: Other) -> bool {
        self.first.resize(self.first.len().max(body + 1), 0);
        let link = |number: u32| Some(self.links[number.checked_sub(1)? as usize]);
        let is_new = std::iter::successors(link(self.first[body]), |&[_, next]| link(next))
            .all(|[code, _]| code != other.code());
        if is_new {
            self.links.push([other.code(), self.first[body]]);
            self.first[body] = self.links.len() as u32;
        }
        is_new
    }
}
