//! The looks of bodies, in exported pictures.
