//! The forces on bodies, and their potentials.

mod attraction;
mod one_way;
mod potential;
pub(crate) mod springs;

pub(crate) use attraction::{Forces, engine, strength, work};
pub(crate) use one_way::{OneWayStep, has_one_way_pull, one_way_power};
pub(crate) use potential::{potential_energy, wrap, wrap_body};
