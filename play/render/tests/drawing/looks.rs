//! Glow, outlines, sprites and shards.
