//! What acts on the bodies of a frame.

use serde::{Deserialize, Serialize};

words! {
    /// The cause of a [`Force`].
    ForceKind {
        /// Uniform gravity.
        Weight = "weight",
        /// The mutual gravity of bodies.
        Attraction = "attraction",
        /// Other charges, and the electric field.
        Electric = "electric",
        /// The magnetic field.
        Magnetic = "magnetic",
        /// The air, or a fluid.
        Drag = "drag",
        /// A fluid's lift.
        Buoyancy = "buoyancy",
        /// The columns `fx`, `fy` and `torque`.
        Applied = "applied",
        /// A spring or a joint.
        Bond = "bond",
        /// A contact, across it.
        Normal = "normal",
        /// A contact, along it.
        Friction = "friction",
    }
}

/// One force on a moving body, along the scene's axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Force {
    /// The id of the body that feels it.
    pub id: u32,
    /// Its cause.
    pub kind: ForceKind,
    /// The id of the body that exerts it, if that is one body.
    pub other: Option<u32>,
    /// The force along x.
    pub fx: f64,
    /// The force along y.
    pub fy: f64,
    /// Where it acts.
    pub x: f64,
    /// Where it acts.
    pub y: f64,
    /// Its whole torque about the body's centre of mass, anticlockwise on screen.
    pub torque: f64,
}

/// What has pressed on a body since the frame before.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContactImpulse {
    /// The id of the body.
    pub id: u32,
    /// The sum of the normal impulses of its impacts and its lasting contacts.
    pub impulse: f64,
}

/// The moment of inertia of a body about its centre of mass.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inertia {
    /// The id of the body.
    pub id: u32,
    /// Its moment of inertia.
    pub moment: f64,
}

impl Inertia {
    /// What a reader must not take on trust in a list of them.
    pub(super) fn check(list: &[Self]) -> Result<(), &'static str> {
        let are_sound =
            list.is_sorted_by(|a, b| a.id < b.id) && list.iter().all(|row| row.moment >= 0.0);
        are_sound.then_some(()).ok_or("its moments of inertia are out of order or below 0")
    }
}
