//! The outlines of the bodies that were cut out of others.

use std::sync::Arc;

use flipbook_formats::animation::Shard;

use crate::world::World;

/// What a stored state holds of them.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Shards;

impl World {
    /// The outlines of its shards, in order of id.
    pub fn shards(&self) -> Arc<Vec<Shard>> {
        Arc::default()
    }
}
