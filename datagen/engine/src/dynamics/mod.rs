//! Contacts and joints: what they do to the bodies that they hold.

mod constraint;
mod deformation;
mod geometry;
mod impact;
mod island;
mod joint_constraints;
mod joints;
mod rattle;
mod reactions;
mod soft;
mod step_length;
mod system;

pub(crate) use constraint::{CachedContact, Constraint, ContactCache, Kind, Source};
pub(crate) use deformation::DeformationDamping;
pub(crate) use impact::{PointImpact, exchange, sides};
pub(crate) use island::{Island, Member};
pub(crate) use joints::{find_first_joint_forces, fit_joints, fit_velocities};
pub(crate) use reactions::{Reaction, reactions};
pub(crate) use soft::{DueOutcome, SoftSolver};
