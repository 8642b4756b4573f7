//! Flipbook's physics: turns a [`Scene`](flipbook_formats::scene::Scene) into frames.
//!
//! It does no I/O, and gives the same bits for any thread count and instruction set.
//! `docs/physics.md` has the equations.

mod advice;
mod agenda;
mod bonds;
mod census;
mod columns;
mod contact;
mod dice;
mod entrant;
mod fault;
mod forces;
mod geometry;
mod grit;
mod instructions;
mod integrators;
mod journal;
mod outcomes;
mod rigid;
mod setup;
mod simulation;
mod solver;
mod threads;
mod watch;
mod world;

pub use instructions::InstructionSet;
pub use setup::Object;
pub use simulation::{Methods, Simulation};
