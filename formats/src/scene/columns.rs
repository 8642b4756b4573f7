//! The table of body columns.

use super::room::Collide;
use super::value::Bounds::{Any, Between, NotNegative, Positive};
use super::value::{Field, Kind};
use crate::animation::Look;
use crate::formula::Dimension;
use crate::limits;
use crate::sheet::split_unit;
use crate::words::{Word, fold};

words! {
    /// How the bodies of one row are arranged.
    Layout {
        /// Scattered without overlap.
        Random = "random",
        /// In rows and columns.
        Grid = "grid",
        /// In rows that nest in each other.
        Hex = "hex",
        /// In nesting rows that grow by one.
        Triangle = "triangle",
        /// In one row.
        Line = "line",
        /// Scattered over a disc.
        Disc = "disc" | "disk",
        /// On a circle.
        Ring = "ring",
        /// As a disc that turns, in balance with its own attraction.
        Galaxy = "galaxy",
    }
}

impl Layout {
    /// Whether it has rows and columns.
    pub fn is_lattice(self) -> bool {
        matches!(self, Self::Grid | Self::Hex | Self::Triangle | Self::Line)
    }
}

words! {
    /// Which way an orbit runs, as seen on screen.
    Sense {
        /// To the left at the top.
        Anticlockwise = "anticlockwise" | "counterclockwise" | "ccw",
        /// To the right at the top.
        Clockwise = "clockwise" | "cw",
    }
}

words! {
    /// A round body whose moment of inertia has a name.
    Solid {
        /// A uniform disc or cylinder.
        Disc = "disc" | "disk" | "cylinder",
        /// A thin hoop.
        Hoop = "hoop" | "ring",
        /// A uniform ball.
        Sphere = "sphere" | "ball",
        /// A thin hollow ball.
        Shell = "shell",
    }
}

/// Defines `Column` and its table: topic, names, kind, dimension, default and meaning. A column's number decides its
/// random numbers, so a new one goes last.
macro_rules! columns {
    ($($variant:ident: $topic:ident, [$($name:literal),+], $kind:expr $(=> $dimension:ident)?, $default:literal, $help:literal;)+) => {
        /// A column of `[bodies]`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Column {
            $(#[doc = $help] $variant,)+
        }

        pub(super) static COLUMNS: &[(Column, Field)] = &[$((
            Column::$variant,
            Field { names: &[$($name),+], kind: $kind, dimension: dimension!($($dimension)?), default: $default, help: $help },
        )),+];

        /// The topic of each of the [`COLUMNS`].
        pub(super) static TOPICS: &[super::reference::Topic] = &[$(super::reference::Topic::$topic),+];
    };
}

const LEVEL: Kind = Kind::Range(Between(0.0, 255.0));
const HOW_MANY: Kind = Kind::Whole(1, limits::BODIES);

columns! {
    Name: Look, ["name", "label"], Kind::Text, "",
        "The name by which other rows refer to the body. With `count`, the bodies are \
         `name[0]`, `name[1]` and so on.";
    X: Motion, ["x"], Kind::Range(Any) => LENGTH, "", "The x of the body's centre.";
    Y: Motion, ["y"], Kind::Range(Any) => LENGTH, "", "The y of the body's centre.";
    Vx: Motion, ["vx"], Kind::Range(Any) => SPEED, "0", "The velocity along x.";
    Vy: Motion, ["vy"], Kind::Range(Any) => SPEED, "0", "The velocity along y.";
    Speed: Motion, ["speed", "v"], Kind::Range(Any) => SPEED, "", "The speed, in place of `vx` and `vy`.";
    Direction: Motion, ["direction", "heading"], Kind::Range(Any) => ANGLE, "",
        "The direction of `speed`, in degrees anticlockwise from the right. Without it one body goes right, \
         and those of a `count` every way.";
    Radius: Shape, ["radius"], Kind::Range(Positive) => LENGTH, "", "Makes a disc.";
    Width: Shape, ["width", "w"], Kind::Range(Positive) => LENGTH, "", "With `height`, makes a rectangle.";
    Height: Shape, ["height", "h"], Kind::Range(Positive) => LENGTH, "", "With `width`, makes a rectangle.";
    Points: Shape, ["points", "polygon"], Kind::Corners => LENGTH, "",
        "Makes a polygon, which may be concave: `x y x y …` of its corners in order, from `x`, `y`.";
    Sprite: Shape, ["sprite", "image"], Kind::Text, "",
        "A `[sprite]` or a PNG, JPEG, GIF or BMP file, one pixel to a pixel of the room, or stretched to \
         `width` and `height` or over a disc. It collides as its opaque pixels, or as that disc.";
    DrawRadius: Look, ["draw_radius"], Kind::Number(Positive), "",
        "The least radius in pixels at which the body is drawn, so that a planet at true scale stays visible.";
    Mass: Shape, ["mass", "m"], Kind::Range(Positive) => MASS, "", "The mass. Without a size, it makes a disc of radius √mass.";
    Density: Shape, ["density"], Kind::Range(Positive) => MASS_PER_AREA, "1",
        "The mass per area, in place of `mass`. With `mass` and no size, it gives the radius.";
    Color: Look, ["color"], Kind::Colors, "",
        "The colour, which by default comes from a palette. `red|blue` picks one for each body, `rainbow` runs through \
         the hues over a `count`, and `photo.png@end` is the colour of that picture where the body lies in the last frame.";
    Red: Look, ["r", "red"], LEVEL, "", "The red part of the colour, in place of `color`: from 0 to 255, or as a share from 0 to 1.";
    Green: Look, ["g", "green"], LEVEL, "", "The green part, with `r` and `b`.";
    Blue: Look, ["b", "blue"], LEVEL, "", "The blue part, with `r` and `g`.";
    Fixed: Contacts, ["fixed", "static"], Kind::Flag, "no", "With `yes` nothing can move the body. It keeps to its `vx`, `vy` and `spin`, which may be live, and still attracts.";
    Pulls: Contacts, ["pulls"], Kind::Flag, "yes",
        "With `no` the body feels attraction and exerts none, which makes many such bodies fast.";
    Collide: Contacts, ["collide", "collision"], Kind::Word(Collide::SPELLINGS), "",
        "Overrides the room's setting.";
    Restitution: Contacts, ["restitution", "elasticity"], Kind::Range(Between(0.0, 1.0)), "",
        "Overrides the room's setting. If both bodies have their own, the smaller counts.";
    Friction: Contacts, ["friction"], Kind::Range(NotNegative), "",
        "Overrides the room's setting. If both bodies have their own, the smaller counts.";
    Angle: Motion, ["angle"], Kind::Range(Any) => ANGLE, "0", "The angle in degrees anticlockwise, about `x`, `y`.";
    Spin: Motion, ["spin"], Kind::Range(Any) => SPIN, "0", "The spin in degrees per unit of time, anticlockwise.";
    Orbit: Motion, ["orbit", "orbits"], Kind::Text, "",
        "A body's name. Adds the velocity of a circular orbit around it, and without `x` and `y` \
         places this row around it.";
    OrbitDirection: Motion, ["orbit_direction"], Kind::Word(Sense::SPELLINGS), "anticlockwise",
        "Which way an `orbit` or a `galaxy` turns.";
    Count: Groups, ["count"], Kind::Whole(0, limits::BODIES), "1", "How many bodies the row makes.";
    Layout: Groups, ["layout"], Kind::Word(Layout::SPELLINGS), "random", "How the bodies of the row are arranged.";
    Spread: Groups, ["spread"], Kind::Number(Positive) => LENGTH, "", "How far from `x`, `y` the bodies reach.";
    Columns: Groups, ["columns", "cols"], HOW_MANY, "", "How many bodies stand in one row of a lattice.";
    Spacing: Groups, ["spacing"], Kind::Number(Positive) => LENGTH, "", "The distance from centre to centre in a lattice.";
    Start: Time, ["start"], Kind::Range(NotNegative) => TIME, "0",
        "The time at which the body enters. It waits until its place is free. A range makes a fountain.";
    End: Time, ["end"], Kind::Range(NotNegative) => TIME, "", "The time at which the body leaves.";
    Stiffness: Objects, ["stiffness"], Kind::Range(Positive) => STIFFNESS, "",
        "Makes an object: a particle for each pixel, held to its eight neighbours by springs of \
         this force per length.";
    Strength: Objects, ["strength"], Kind::Range(Positive) => FORCE, "", "The force above which such a spring breaks.";
    Damping: Objects, ["damping"], Kind::Range(NotNegative) => DAMPING, "",
        "The force per speed with which such a spring resists stretching. If absent, it follows \
         from the restitution.";
    Turns: Contacts, ["turns"], Kind::Flag, "", "Overrides the room's setting.";
    Fx: Forces, ["fx"], Kind::Range(Any) => FORCE, "0", "A force along x, at the centre of mass. It may be live.";
    Fy: Forces, ["fy"], Kind::Range(Any) => FORCE, "0", "A force along y, at the centre of mass. It may be live.";
    Torque: Forces, ["torque"], Kind::Range(Any) => ENERGY, "0", "An anticlockwise torque. It may be live.";
    Charge: Forces, ["charge"], Kind::Range(Any) => CHARGE, "0", "The electric charge, which other charges and the room's fields act on.";
    Drag: Forces, ["drag"], Kind::Range(NotNegative) => RATE, "",
        "Overrides the room's setting. That of a `fluid` acts on what is submerged in it.";
    QuadraticDrag: Forces, ["quadratic_drag"], Kind::Range(NotNegative) => MASS_PER_LENGTH, "", "Overrides the room's setting.";
    StaticFriction: Contacts, ["static_friction"], Kind::Range(NotNegative), "",
        "Overrides the room's setting. If both bodies have their own, the smaller counts.";
    Inertia: Shape, ["inertia"], Kind::WordOrRange(Solid::SPELLINGS, Positive) => INERTIA, "",
        "The moment of inertia. The words stand for 1/2, 1, 2/5 and 2/3 of m·r². By default it follows from the shape.";
    Fluid: Forces, ["fluid"], Kind::Range(Positive) => MASS_PER_AREA, "",
        "Makes a `fixed` body a region of fluid with this mass per area, which lets bodies in and buoys them.";
    Thickness: Shape, ["thickness"], Kind::Range(Positive) => LENGTH, "",
        "With `radius`, makes a ring whose outer radius that is. With `path`, the width of the track.";
    Arc: Shape, ["arc"], Kind::Range(Between(1e-9, 360.0)) => ANGLE, "360",
        "The degrees of a ring that are there, anticlockwise from `angle`. The ends are round.";
    Path: Shape, ["path"], Kind::Path => LENGTH, "",
        "SVG path data from `x`, `y`, in the scene's axes. It makes a track with `thickness`, and else a filled shape.";
    On: Motion, ["on"], Kind::Text, "",
        "A body's name. This one is set down on top of it at its `x`. A `y` picks the nearest place to rest, such as the inside of a ring.";
    Trails: Look, ["trails", "trail"], Kind::FlagOrNumber(&[&["all"]], Between(0.0, 3600.0)) => TIME, "", "The view's setting, for this row alone.";
    Names: Look, ["names"], Kind::Flag, "", "The view's setting, for this row alone.";
    Vectors: Look, ["vectors"], Kind::FlagOrNumber(&[], NotNegative) => TIME, "", "The view's setting, for this row alone.";
    Glow: Look, ["glow"], Kind::FlagOrNumber(&[], Between(0.0, Look::STRONGEST_GLOW)), "0", "The strength of a halo in the body's colour. `on` means 1.";
    Outline: Look, ["outline"], Kind::Color, "", "The colour of a line along the body's edge.";
    SpriteFrames: Look, ["sprite_frames"], Kind::Whole(1, limits::SIDE as u64), "1", "How many pictures of an animation stand side by side in the `sprite`.";
    SpriteFps: Look, ["sprite_fps"], Kind::Number(Between(0.001, 10_000.0)) => RATE, "", "How many of a sprite's pictures show in a second of film.";
    Text: Shape, ["text"], Kind::Text, "", "Makes a body in the shape of these letters, `height` high.";
    BreaksAt: Objects, ["breaks_at"], Kind::Range(Positive) => SPEED, "", "The speed of a flat impact that breaks the object, in place of `strength`.";
}

impl Column {
    pub(super) fn named(name: &str) -> Option<Self> {
        let folded = fold(split_unit(name).0);
        Self::listed_as(&folded).or_else(|| Self::of_an_axis(&folded))
    }

    pub(super) fn is_name(name: &str) -> bool {
        Self::named(name).is_some()
    }

    pub(super) fn listed_as(folded: &str) -> Option<Self> {
        COLUMNS.iter().find(|(_, field)| field.is_named(folded)).map(|(column, _)| *column)
    }

    /// A position or velocity as other programs name it: `pos_x`, `xvel`, `v0x`, `initial y`.
    fn of_an_axis(folded: &str) -> Option<Self> {
        let mut prefixes = ["initial", "init", "start"].into_iter();
        let name = prefixes
            .find_map(|prefix| folded.strip_prefix(prefix))
            .unwrap_or(folded)
            .replacen('0', "", 1);
        [('x', Self::X, Self::Vx), ('y', Self::Y, Self::Vy)].into_iter().find_map(
            |(axis, position, velocity)| match name.strip_prefix(axis).or(name.strip_suffix(axis))?
            {
                "" | "pos" | "position" | "coord" | "coordinate" => Some(position),
                "v" | "vel" | "velocity" | "speed" => Some(velocity),
                _ => None,
            },
        )
    }

    pub(super) fn field(self) -> &'static Field {
        &COLUMNS[self as usize].1
    }
}
