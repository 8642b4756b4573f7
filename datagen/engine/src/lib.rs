//! Flipbook's physics: turns a [`Scene`](flipbook_formats::scene::Scene) into frames.
//!
//! It does no I/O, and gives the same bits for any thread count and instruction set.
//! `docs/physics.md` has the equations. Imports run one way: `simulation`, `setup`, `step`,
//! `outcomes`, `dynamics`, `forces`, `collision`, `world`, `math`.

mod collision;
mod dynamics;
mod forces;
mod math;
mod outcomes;
mod photo;
mod setup;
mod simulation;
mod step;
mod tolerances;
mod world;

pub use math::InstructionSet;
pub use photo::PhotoColors;
pub use setup::{Object, memory_needed};
pub use simulation::{Methods, Simulation};
