//! How one frame's list of bodies, bonds or shards differs from the last, which is all that a film stores of it.

use std::sync::Arc;

use super::{Body, Bond, Shard};

/// What a cast is made of.
pub(super) trait Role: Clone + PartialEq {
    fn id(&self) -> u32;
}

impl Role for Body {
    fn id(&self) -> u32 {
        self.id
    }
}

impl Role for Bond {
    fn id(&self) -> u32 {
        self.id
    }
}

impl Role for Shard {
    fn id(&self) -> u32 {
        self.id
    }
}

/// The bodies, bonds or shards that left, and those that are new or changed. Both in order of id.
#[derive(Debug)]
pub(super) struct CastChange<T> {
    pub gone: Vec<u32>,
    pub fresh: Vec<T>,
}

impl<T> Default for CastChange<T> {
    fn default() -> Self {
        Self { gone: Vec::new(), fresh: Vec::new() }
    }
}

impl<T: Role> CastChange<T> {
    pub fn between(before: &[T], after: &[T]) -> Self {
        let mut change = Self::default();
        if std::ptr::eq(before, after) {
            return change;
        }
        let mut old = before.iter().peekable();
        for role in after {
            while let Some(gone) = old.next_if(|old| old.id() < role.id()) {
                change.gone.push(gone.id());
            }
            if old.next_if(|old| old.id() == role.id()) != Some(role) {
                change.fresh.push(role.clone());
            }
        }
        change.gone.extend(old.map(|role| role.id()));
        change
    }

    pub fn is_empty(&self) -> bool {
        self.gone.is_empty() && self.fresh.is_empty()
    }

    /// The list that follows `before`.
    pub fn apply(self, before: &[T]) -> Vec<T> {
        if before.is_empty() {
            return self.fresh;
        }
        let mut after = Vec::with_capacity(before.len());
        let mut gone = self.gone.into_iter().peekable();
        let mut fresh = self.fresh.into_iter().peekable();
        for old in before {
            after.extend(std::iter::from_fn(|| fresh.next_if(|new| new.id() < old.id())));
            let role = fresh.next_if(|new| new.id() == old.id()).unwrap_or_else(|| old.clone());
            if gone.next_if_eq(&old.id()).is_none() {
                after.push(role);
            }
        }
        after.extend(fresh);
        after
    }
}

/// Brings a list that frames share up to date, and tells whether its content has changed.
pub(super) fn replace_if_changed<T: PartialEq>(list: &mut Arc<Vec<T>>, new: &Arc<Vec<T>>) -> bool {
    let old = std::mem::replace(list, new.clone());
    !Arc::ptr_eq(&old, new) && old != *new
}
