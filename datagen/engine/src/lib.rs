//! Flipbook's physics: turns a [`Scene`](flipbook_formats::scene::Scene) into frames.
//!
//! It does no I/O, and gives the same bits for any thread count and instruction set.
//! `docs/physics.md` has the equations.

mod contact;
mod dice;
mod forces;
mod geometry;
mod integrators;
mod journal;
mod setup;
mod simulation;
mod world;

pub use forces::InstructionSet;
pub use simulation::Simulation;
