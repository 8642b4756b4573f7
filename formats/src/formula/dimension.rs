//! The kinds of physical quantity.

use crate::UnitSystem;

/// The powers of length, mass, time, charge and angle in a quantity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Dimension([i16; 5]);

/// Defines a constant for each dimension, and the table of their names and SI units.
macro_rules! dimensions {
    ($($constant:ident = $powers:expr, $name:literal, $symbol:literal;)+) => {
        impl Dimension {
            $(pub const $constant: Self = Self($powers);)+
        }

        const NAMED: &[(Dimension, &str, &str)] = &[$((Dimension::$constant, $name, $symbol)),+];
    };
}

dimensions! {
    NONE = [0, 0, 0, 0, 0], "a plain number", "";
    LENGTH = [1, 0, 0, 0, 0], "a length", "m";
    MASS = [0, 1, 0, 0, 0], "a mass", "kg";
    TIME = [0, 0, 1, 0, 0], "a time", "s";
    CHARGE = [0, 0, 0, 1, 0], "a charge", "C";
    ANGLE = [0, 0, 0, 0, 1], "an angle", "deg";
    SPIN = [0, 0, -1, 0, 1], "an angle per time", "deg/s";
    RATE = [0, 0, -1, 0, 0], "a rate", "1/s";
    AREA = [2, 0, 0, 0, 0], "an area", "m2";
    VOLUME = [3, 0, 0, 0, 0], "a volume", "m3";
    SPEED = [1, 0, -1, 0, 0], "a speed", "m/s";
    ACCELERATION = [1, 0, -2, 0, 0], "an acceleration", "m/s2";
    FORCE = [1, 1, -2, 0, 0], "a force", "N";
    ENERGY = [2, 1, -2, 0, 0], "a torque or an energy", "N m";
    POWER = [2, 1, -3, 0, 0], "a power", "W";
    MOMENTUM = [1, 1, -1, 0, 0], "a momentum", "kg m/s";
    ANGULAR_MOMENTUM = [2, 1, -1, 0, 0], "an angular momentum", "kg m2/s";
    INERTIA = [2, 1, 0, 0, 0], "a moment of inertia", "kg m2";
    STIFFNESS = [0, 1, -2, 0, 0], "a force per length", "N/m";
    DAMPING = [0, 1, -1, 0, 0], "a force per speed", "N s/m";
    PRESSURE = [-1, 1, -2, 0, 0], "a pressure", "Pa";
    MASS_PER_LENGTH = [-1, 1, 0, 0, 0], "a mass per length", "kg/m";
    MASS_PER_AREA = [-2, 1, 0, 0, 0], "a mass per area", "kg/m2";
    MASS_PER_VOLUME = [-3, 1, 0, 0, 0], "a mass per volume", "kg/m3";
    CURRENT = [0, 0, -1, 1, 0], "a current", "A";
    VOLTAGE = [2, 1, -2, -1, 0], "a voltage", "V";
    ELECTRIC_FIELD = [1, 1, -2, -1, 0], "an electric field", "V/m";
    MAGNETIC_FIELD = [0, 1, -1, -1, 0], "a magnetic field", "T";
    GRAVITATION = [3, -1, -2, 0, 0], "a constant of gravitation", "N m2/kg2";
    ELECTROSTATIC = [3, 1, -2, -2, 0], "Coulomb's constant", "N m2/C2";
}

impl Dimension {
    /// That of a product with `other` to the given power.
    pub fn times(self, other: Self, power: i16) -> Self {
        Self(std::array::from_fn(|base| {
            self.0[base].saturating_add(other.0[base].saturating_mul(power))
        }))
    }

    /// That of a power, if its own powers are whole.
    pub fn raised_to(self, exponent: f64) -> Option<Self> {
        let powers = self.0.map(|power| f64::from(power) * exponent);
        let is_whole = |power: &f64| (power - power.round()).abs() < 1e-9;
        powers.iter().all(is_whole).then(|| Self(powers.map(|power| power.round() as i16)))
    }

    /// The powers of length, mass and time.
    pub fn mechanical(self) -> [i16; 3] {
        [self.0[0], self.0[1], self.0[2]]
    }

    /// The power of the angle.
    pub fn angle(self) -> i16 {
        self.0[4]
    }

    pub fn without_angle(mut self) -> Self {
        self.0[4] = 0;
        self
    }

    /// Whether it is an angle, or the rate at which one changes, or the rate of that.
    pub fn is_angular(self) -> bool {
        matches!(self.0, [0, 0, -2..=0, 0, 1])
    }

    /// "a length", or "a quantity in m3/s" for one that has no name.
    pub fn name(self) -> String {
        match NAMED.iter().find(|(named, ..)| *named == self) {
            Some((_, name, _)) => (*name).to_owned(),
            None => format!("a quantity in {}", self.symbol(UnitSystem::Si)),
        }
    }

    /// Its unit in a system, as a formula would write it.
    pub fn symbol(self, system: UnitSystem) -> String {
        let bases = match (system, NAMED.iter().find(|(named, ..)| *named == self)) {
            (UnitSystem::Si, Some((.., symbol))) => return (*symbol).to_owned(),
            (UnitSystem::Si, None) => ["m", "kg", "s", "C", "deg"],
            (UnitSystem::AuYearSun, _) => ["AU", "Msun", "yr", "C", "deg"],
        };
        let factors = |sign: i32| -> Vec<String> {
            let factor = |base: usize| match sign * i32::from(self.0[base]) {
                ..=0 => None,
                1 => Some(bases[base].to_owned()),
                power => Some(format!("{}{power}", bases[base])),
            };
            [1, 0, 4, 2, 3].into_iter().filter_map(factor).collect()
        };
        let (above, below) = (factors(1).join(" "), factors(-1).join("/"));
        match (above.is_empty(), below.is_empty()) {
            (_, true) => above,
            (true, false) => format!("1/{below}"),
            (false, false) => format!("{above}/{below}"),
        }
    }
}
