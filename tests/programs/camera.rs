//! The camera, in exported pictures.
