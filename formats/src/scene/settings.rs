//! The table of room settings, from which the parser, its messages and the reference all come.

use super::room::{
    Collide, Engine, EventDetail, ForceLaw, Integrator, Length, MergeRadius, NamedConstant,
    Precision, Room,
};
use super::value::Bounds::{Any, Between, NotNegative, Positive};
use super::value::{Field, Kind, Value};
use crate::words::{Word, fold};
use crate::{ColorBy, Origin, RoomShape, View, Walls, limits};

#[derive(Debug)]
pub(super) struct Setting {
    pub field: Field,
    /// Puts a value of the field's kind in its place.
    pub store: fn(&mut Room, &Value) -> Option<()>,
}

impl Setting {
    pub fn named(name: &str) -> Option<&'static Self> {
        let folded = fold(name);
        SETTINGS.iter().find(|setting| setting.field.is_named(&folded))
    }
}

/// One row of the table: names, kind, default, meaning, and where the value goes.
macro_rules! setting {
    ([$($name:literal),+], $kind:expr, $default:literal, $help:literal
        $(, |$value:ident| $($place:ident).+ = $new:expr)?) => {
        Setting {
            field: Field { names: &[$($name),+], kind: $kind, default: $default, help: $help },
            store: |_room, _value| {
                $(let $value = _value; _room.$($place).+ = $new;)?
                Some(())
            },
        }
    };
}

const SIDE: Kind = Kind::Whole(1, limits::SIDE as u64);

#[rustfmt::skip]
pub(super) static SETTINGS: &[Setting] = &[
    setting!(["width", "w"], SIDE, "1024", "Width of the picture, in pixels.",
        |v| stage.width = v.as_whole()? as u32),
    setting!(["height", "h"], SIDE, "768", "Height of the picture, in pixels.",
        |v| stage.height = v.as_whole()? as u32),
    setting!(["room_shape"], Kind::Word(RoomShape::SPELLINGS), "rectangle",
        "With `circle` the wall is the largest circle that fits.",
        |v| stage.room_shape = v.as_word()?),
    setting!(["scale", "pixel_size"], Kind::Number(Positive), "1",
        "Length of one pixel in the scene's units.",
        |v| stage.scale = v.as_number()?),
    setting!(["origin"], Kind::Word(Origin::SPELLINGS), "top-left",
        "Where (0, 0) lies. y runs down from `top-left` and up from the others.",
        |v| stage.origin = v.as_word()?),
    setting!(["background", "background_color"], Kind::Text, "black",
        "A colour, or a PNG, JPEG, GIF or BMP file that is stretched over the room."),
    setting!(["fps"], Kind::Number(Between(0.01, 10_000.0)), "60", "Frames in a second of film.",
        |v| stage.fps = v.as_number()?),
    setting!(["duration"], Kind::Number(NotNegative), "10",
        "Seconds of film, rounded to a whole frame.",
        |v| length = Length::Seconds(v.as_number()?)),
    setting!(["frames", "steps"], Kind::Whole(0, limits::FRAMES), "",
        "In place of `duration`: the number of the last frame. Frame 0 is the start.",
        |v| length = Length::LastFrame(v.as_whole()?)),
    setting!(["time_scale"], Kind::Number(Positive), "1", "Simulated time in a second of film.",
        |v| time_scale = v.as_number()?),
    setting!(["dt", "time_step"], Kind::WordOrNumber(&[&["auto"]], Positive), "auto",
        "The longest step. Each frame is cut into equal steps no longer than this.",
        |v| dt = v.as_number()),
    setting!(["integrator"], Kind::Word(Integrator::SPELLINGS), "auto",
        "How bodies are advanced under attraction.",
        |v| integrator = v.as_word()?),
    setting!(["gravity", "gravity_y"], Kind::Number(Any), "0",
        "Uniform acceleration, down the screen.",
        |v| gravity = v.as_number()?),
    setting!(["gravity_x"], Kind::Number(Any), "0", "Uniform acceleration, to the right.",
        |v| gravity_x = v.as_number()?),
    setting!(["attraction"], Kind::WordOrNumber(NamedConstant::SPELLINGS, Any), "0",
        "The constant G of mutual gravity. The names stand for 6.6743e-11 and 4π².",
        |v| attraction = v.as_word().map(NamedConstant::value).or(v.as_number())?),
    setting!(["force_law"], Kind::Word(ForceLaw::SPELLINGS), "inverse-square",
        "A mass m at offset d gives a = G·m·d / (r²+ε²)^(3/2), or with `inverse` G·m·d / (r²+ε²).",
        |v| force_law = v.as_word()?),
    setting!(["softening"], Kind::Number(NotNegative), "0", "The length ε in the force law.",
        |v| softening = v.as_number()?),
    setting!(["drag"], Kind::Number(NotNegative), "0", "Every body has a = −drag·v.",
        |v| drag = v.as_number()?),
    setting!(["engine"], Kind::Word(Engine::SPELLINGS), "auto", "How attraction is summed.",
        |v| engine = v.as_word()?),
    setting!(["accuracy"], Kind::Number(Between(0.0, 0.5)), "0.003",
        "The most RMS relative error of the tree's forces. Below 1e-4 every pair is summed.",
        |v| accuracy = v.as_number()?),
    setting!(["walls", "wall"], Kind::Word(Walls::SPELLINGS), "bounce",
        "What the edge does. With `wrap`, contacts reach across it and attraction does not. \
         `remove` takes a body away once it is wholly outside and moving off.",
        |v| stage.walls = v.as_word()?),
    setting!(["collide", "collisions", "collision"], Kind::Word(Collide::SPELLINGS), "bounce",
        "What bodies do when they touch each other.",
        |v| collide = v.as_word()?),
    setting!(["restitution", "elasticity"], Kind::Number(Between(0.0, 1.0)), "1",
        "The share of the approach speed that an impact gives back.",
        |v| restitution = v.as_number()?),
    setting!(["friction"], Kind::Number(NotNegative), "0",
        "Coulomb's coefficient: the most force along a contact, for each unit of force across it.",
        |v| friction = v.as_number()?),
    setting!(["merge_radius"], Kind::Word(MergeRadius::SPELLINGS), "area",
        "A merged body's radius: √(r₁²+r₂²), √M or ∛(r₁³+r₂³).",
        |v| merge_radius = v.as_word()?),
    setting!(["shatter_pieces"], Kind::Whole(2, 1000), "4", "Fragments of a body that breaks.",
        |v| shatter_pieces = v.as_whole()? as u32),
    setting!(["shatter_speed"], Kind::Number(NotNegative), "0",
        "The least approach speed that breaks a body.",
        |v| shatter_speed = v.as_number()?),
    setting!(["shatter_min_radius"], Kind::Number(Positive), "",
        "A body does not break if its fragments would be smaller. One pixel if absent.",
        |v| shatter_min_radius = v.as_number()),
    setting!(["shatter_cooldown"], Kind::Number(NotNegative), "",
        "Time before a fragment can break. That of 15 frames if absent.",
        |v| shatter_cooldown = v.as_number()),
    setting!(["shatter_scatter"], Kind::Number(Between(0.0, 1.0)), "0.3",
        "The share of an impact's energy that scatters the fragments.",
        |v| shatter_scatter = v.as_number()?),
    setting!(["turns"], Kind::Flag, "yes",
        "With `no`, bodies keep their angle whatever hits them or rubs on them.",
        |v| turns = v.as_flag()?),
    setting!(["solver"], Kind::Word(&[&["auto"], &["rigid"], &["exact"]]), "",
        "How scenes of Flipbook 0.1 say `turns`: `exact` is `no`, and the others are `yes`.",
        |v| turns = *v != Value::Word(2)),
    setting!(["seed"], Kind::Whole(0, u64::MAX), "0", "Decides all that is random.",
        |v| seed = v.as_whole()?),
    setting!(["precision"], Kind::WordOrNumber(&[&["auto"], &["exact"]], Positive), "auto",
        "The step to which stored positions are rounded, in pixels, and velocities, in pixels \
         per frame. `auto` is exact up to 1,000 bodies. Above that it is 1/64, or as much finer as \
         keeps velocities within 0.1 % of the frame's median speed. Angles and spins are rounded \
         so that they move no point by more. Frame 0 is always exact.",
        |v| precision = match v {
            Value::Word(word) => [Precision::Auto, Precision::Exact][*word],
            step => Precision::Step(step.as_number()?),
        }),
    setting!(["events"], Kind::Word(EventDetail::SPELLINGS), "auto",
        "Which events are stored. `structural` leaves out bounces; `auto` is `all` up to 1,000 \
         bodies.",
        |v| events = v.as_word()?),
    setting!(["trails", "trail"], Kind::FlagOrNumber(Between(0.0, 3600.0)), "off",
        "Seconds of film that each body's trail lasts, or `on` for 1.5.",
        |v| view.trails = v.as_amount(View::USUAL_TRAILS)?),
    setting!(["zoom"], Kind::FlagOrNumber(Between(1e-9, 1e9)), "off",
        "How many times larger than the whole room the picture starts.",
        |v| view.zoom = v.as_number().unwrap_or(1.0)),
    Setting {
        field: Field { names: &["look_at"], kind: Kind::Point, default: "off",
            help: "The point `x y` in the middle of the picture." },
        store: |room, value| {
            let point = if let Value::Point(point) = value { point.map(Some) } else { [None; 2] };
            [room.view.look_x, room.view.look_y] = point;
            Some(())
        },
    },
    setting!(["follow"], Kind::Text, "off",
        "The name or id of a body, or `center-of-mass`, to keep in the middle of the picture.",
        |v| view.follow = followed(v.as_text()?)),
    setting!(["color_by"], Kind::Word(ColorBy::SPELLINGS), "off", "Recolours the bodies, or with `load` the bonds and objects.",
        |v| view.color_by = v.as_word()?),
    setting!(["names"], Kind::Flag, "off", "Shows the bodies' names.",
        |v| view.names = v.as_flag()?),
    setting!(["vectors"], Kind::FlagOrNumber(NotNegative), "off",
        "Velocity arrows as long as the way in so many seconds of film, or `on` for 0.25.",
        |v| view.vectors = v.as_amount(View::USUAL_VECTORS)?),
    setting!(["grid"], Kind::FlagOrNumber(NotNegative), "off",
        "The distance between the lines of a grid, or `on` for one that suits the zoom.",
        |v| view.grid = v.as_amount(1.0).filter(|&amount| amount > 0.0).and(v.as_amount(0.0))),
];

fn followed(text: &str) -> String {
    match fold(text).as_str() {
        "off" | "no" | "none" => "",
        "centerofmass" | "com" => View::CENTER_OF_MASS,
        _ => text,
    }
    .to_owned()
}
