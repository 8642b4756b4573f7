//! How one frame's list of bodies differs from the last, which is all that a film stores of it.

use super::Body;

/// The bodies that left, and those that are new or changed. Both in order of id.
#[derive(Debug, Default)]
pub(super) struct CastChange {
    pub gone: Vec<u32>,
    pub fresh: Vec<Body>,
}

impl CastChange {
    pub fn between(before: &[Body], after: &[Body]) -> Self {
        let mut change = Self::default();
        if std::ptr::eq(before, after) {
            return change;
        }
        let mut old = before.iter().peekable();
        for body in after {
            while let Some(gone) = old.next_if(|old| old.id < body.id) {
                change.gone.push(gone.id);
            }
            if old.next_if(|old| old.id == body.id) != Some(body) {
                change.fresh.push(*body);
            }
        }
        change.gone.extend(old.map(|body| body.id));
        change
    }

    pub fn is_empty(&self) -> bool {
        self.gone.is_empty() && self.fresh.is_empty()
    }

    /// The list that follows `before`.
    pub fn apply(self, before: &[Body]) -> Vec<Body> {
        if before.is_empty() {
            return self.fresh;
        }
        let mut after = Vec::with_capacity(before.len());
        let mut gone = self.gone.into_iter().peekable();
        let mut fresh = self.fresh.into_iter().peekable();
        for old in before {
            after.extend(std::iter::from_fn(|| fresh.next_if(|new| new.id < old.id)));
            let body = fresh.next_if(|new| new.id == old.id).unwrap_or(*old);
            if gone.next_if_eq(&old.id).is_none() {
                after.push(body);
            }
        }
        after.extend(fresh);
        after
    }
}
