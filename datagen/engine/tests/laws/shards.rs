//! Bodies that are cut into shards.
