//! The forces on bodies, and their potentials.

mod attraction;
mod potential;
pub(crate) mod springs;

pub(crate) use attraction::{Forces, engine, strength, work};
pub(crate) use potential::{potential_energy, wrap, wrap_body};
