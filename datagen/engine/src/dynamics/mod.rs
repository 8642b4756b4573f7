//! Contacts and joints: what they do to the bodies that they hold.

mod constraint;
mod deformation;
mod impact;
mod island;
mod joints;
mod soft;
mod step_length;
mod system;

pub(crate) use constraint::{Constraint, Kind, Resting, Rests, Source};
pub(crate) use deformation::DeformationDamping;
pub(crate) use impact::{Meeting, exchange};
pub(crate) use island::{Island, Member};
pub(crate) use joints::{fit_joints, fit_velocities, weigh_joints};
pub(crate) use soft::{DueOutcome, SoftSolver};
