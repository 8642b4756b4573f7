//! The forces on bodies, and their potentials.

mod attraction;
pub(crate) mod local;
mod one_way;
mod potential;
mod resistance;
pub(crate) mod springs;

pub(crate) use attraction::{Forces, attracts, charges_act, engine, pair_force, strength, work};
pub(crate) use local::LocalForces;
pub(crate) use one_way::{OneWayStep, has_one_way_pull, one_way_power};
pub(crate) use potential::{driving_potential, potential_energy, wrap, wrap_body};
