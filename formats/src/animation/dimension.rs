//! The kinds of quantity in a film, and their units.

use crate::UnitSystem;

/// What kind of quantity a number is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "each is the quantity of that name")]
pub enum Dimension {
    Count,
    Time,
    Length,
    Velocity,
    Acceleration,
    Angle,
    Spin,
    Mass,
    Inertia,
    Momentum,
    AngularMomentum,
    Energy,
    Force,
    Torque,
    /// A force for each length, since bodies are flat.
    Pressure,
}

impl Dimension {
    /// Its unit in plain ASCII. Empty for a count, and for a film that does not tell its units.
    pub fn unit(self, system: Option<UnitSystem>) -> &'static str {
        let (si, astronomical) = match self {
            Self::Count => ("", ""),
            Self::Time => ("s", "yr"),
            Self::Length => ("m", "AU"),
            Self::Velocity => ("m/s", "AU/yr"),
            Self::Acceleration => ("m/s2", "AU/yr2"),
            Self::Angle => ("deg", "deg"),
            Self::Spin => ("deg/s", "deg/yr"),
            Self::Mass => ("kg", "Msun"),
            Self::Inertia => ("kg m2", "Msun AU2"),
            Self::Momentum => ("kg m/s", "Msun AU/yr"),
            Self::AngularMomentum => ("kg m2/s", "Msun AU2/yr"),
            Self::Energy => ("J", "Msun AU2/yr2"),
            Self::Force => ("N", "Msun AU/yr2"),
            Self::Torque => ("N m", "Msun AU2/yr2"),
            Self::Pressure => ("N/m", "Msun/yr2"),
        };
        match system {
            Some(UnitSystem::Si) => si,
            Some(UnitSystem::AuYearSun) => astronomical,
            None => "",
        }
    }
}
