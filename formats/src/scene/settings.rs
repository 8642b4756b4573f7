//! The table of room settings, from which the parser, its messages and the reference all come.

use super::context::{Context, Liveness};
use super::reference::Topic;
use super::room::{
    Collide, Engine, EventDetail, ForceLaw, Integrator, Length, MergeRadius, NamedConstant,
    Precision, Room, Side,
};
use super::value::Bounds::{Any, Between, NotNegative, Positive};
use super::value::{Field, Kind, Value};
use super::variables::Variables;
use crate::formula::{Dimension, Term};
use crate::sheet::{Cell, split_unit};
use crate::words::{Word, fold};
use crate::{ColorBy, Diagnostic, FollowAxis, Origin, RoomShape, UnitSystem, View, Walls, limits};

#[derive(Debug)]
pub(super) struct Setting {
    pub topic: Topic,
    pub field: Field,
    /// Puts a value of the field's kind in its place.
    pub store: fn(&mut Room, &Value) -> Option<()>,
}

impl Setting {
    pub fn named(name: &str) -> Option<&'static Self> {
        let folded = fold(split_unit(name).0);
        SETTINGS.iter().find(|setting| setting.field.is_named(&folded))
    }

    /// The value of the `cell` beside a `name` for this setting, which may give a unit.
    pub fn read(&self, name: Cell, cell: Cell, variables: &Variables) -> Result<Value, Diagnostic> {
        let is_field =
            [Dimension::ELECTRIC_FIELD, Dimension::MAGNETIC_FIELD].contains(&self.field.dimension);
        let liveness = if is_field { Liveness::Field } else { Liveness::Never };
        let unit = split_unit(name.text).1;
        self.field.read(cell.in_unit(unit.as_ref()), Context { liveness, ..Context::of(variables) })
    }
}

/// A value and the kind that it must be, for a setting that may count seconds of film. Those stay
/// seconds when simulated time is in years.
pub(super) fn in_film_time(field: &Field, term: Term, system: UnitSystem) -> (Term, Dimension) {
    match field.name() {
        "duration" | "trails" | "vectors" | "follow_lag" | "ease" => {
            (term.in_seconds(1, system), Dimension::TIME)
        }
        "fps" | "sprite_fps" => (term.in_seconds(-1, system), Dimension::RATE),
        "time_scale" if term.kind.dimension == Dimension::TIME => (term, Dimension::TIME),
        "time_scale" if term.kind.dimension == Dimension::NONE => {
            (term.in_seconds(-1, system), Dimension::NONE)
        }
        _ => (term, field.dimension),
    }
}

/// One row of the table: topic, names, kind, default, meaning, and where the value goes.
macro_rules! setting {
    ($topic:ident, [$($name:literal),+], $kind:expr $(=> $dimension:ident)?, $default:literal, $help:literal
        $(, |$value:ident| $($place:ident).+ $([$index:literal])? = $new:expr)?) => {
        Setting {
            topic: Topic::$topic,
            field: Field { names: &[$($name),+], kind: $kind, dimension: dimension!($($dimension)?), default: $default, help: $help },
            store: |_room, _value| {
                $(let $value = _value; _room.$($place).+ $([$index])? = $new;)?
                Some(())
            },
        }
    };
}

#[rustfmt::skip]
pub(super) static SETTINGS: &[Setting] = &[
    setting!(Picture, ["width", "w"], Kind::Side => LENGTH, "1024", "The width of the picture in pixels or, with a unit such as `4 m`, that of the room.",
        |v| sides[0] = Side::of(v)?),
    setting!(Picture, ["height", "h"], Kind::Side => LENGTH, "768", "The height of the picture in pixels or, with a unit, that of the room.",
        |v| sides[1] = Side::of(v)?),
    setting!(Picture, ["room_shape"], Kind::Word(RoomShape::SPELLINGS), "rectangle",
        "With `circle` the wall is the largest circle that fits.",
        |v| stage.room_shape = v.as_word()?),
    setting!(Picture, ["scale", "pixel_size"], Kind::Number(Positive) => LENGTH, "1",
        "The length of one pixel in the scene's units.",
        |v| stage.scale = v.as_number()?),
    setting!(Picture, ["origin"], Kind::Word(Origin::SPELLINGS), "top-left",
        "Where (0, 0) lies. y runs down from `top-left` and up from the others.",
        |v| stage.origin = v.as_word()?),
    setting!(Picture, ["background", "background_color"], Kind::Text, "black",
        "A colour, or a PNG, JPEG, GIF or BMP file that is stretched over the room."),
    Setting {
        topic: Topic::Picture,
        field: Field { names: &["picture"], kind: Kind::Size, dimension: Dimension::NONE, default: "off",
            help: "The size of the picture in pixels, as in `1080x1920`, where that is not the room's." },
        store: |room, value| {
            let size = if let Value::Point(size) = value { size.map(|side| Some(side as u32)) } else { [None; 2] };
            [room.view.picture_width, room.view.picture_height] = size;
            Some(())
        },
    },
    setting!(Picture, ["font"], Kind::Text, "", "A TrueType or OpenType file, for captions, labels and bodies of `text`."),
    setting!(Time, ["fps"], Kind::Number(Between(0.01, limits::FPS)), "60", "The number of frames in a second of film.",
        |v| stage.fps = v.as_number()?),
    setting!(Time, ["duration"], Kind::Number(NotNegative) => TIME, "10",
        "The length of the film in seconds, rounded to a whole frame.",
        |v| length = Length::Seconds(v.as_number()?)),
    setting!(Time, ["frames", "steps"], Kind::Whole(0, limits::FRAMES), "",
        "In place of `duration`: the number of the last frame. Frame 0 is the start.",
        |v| length = Length::LastFrame(v.as_whole()?)),
    setting!(Time, ["time_scale"], Kind::Number(Positive), "1", "How much simulated time passes in a second of film. Below 1 is slow motion.",
        |v| time_scale = v.as_number()?),
    setting!(Method, ["dt", "time_step"], Kind::WordOrNumber(&[&["auto"]], Positive) => TIME, "auto",
        "The longest step. Each frame is cut into equal steps no longer than this.",
        |v| dt = v.as_number()),
    setting!(Method, ["integrator"], Kind::Word(Integrator::SPELLINGS), "auto",
        "How bodies are advanced under attraction.",
        |v| integrator = v.as_word()?),
    setting!(Forces, ["gravity", "gravity_y"], Kind::Number(Any) => ACCELERATION, "0",
        "A uniform acceleration, down the screen.",
        |v| gravity = v.as_number()?),
    setting!(Forces, ["gravity_x"], Kind::Number(Any) => ACCELERATION, "0", "A uniform acceleration, to the right.",
        |v| gravity_x = v.as_number()?),
    setting!(Forces, ["attraction"], Kind::WordOrNumber(NamedConstant::SPELLINGS, Any) => GRAVITATION, "0",
        "The constant G of mutual gravity. The names stand for 6.6743e-11 and 4π².",
        |v| attraction = v.as_word().map(NamedConstant::value).or(v.as_number())?),
    setting!(Forces, ["force_law"], Kind::Word(ForceLaw::SPELLINGS), "inverse-square",
        "A mass m at offset d gives a = G·m·d / (r²+ε²)^(3/2), or with `inverse` G·m·d / (r²+ε²).",
        |v| force_law = v.as_word()?),
    setting!(Forces, ["softening"], Kind::Number(NotNegative) => LENGTH, "0", "The length ε in the force law.",
        |v| softening = v.as_number()?),
    setting!(Forces, ["drag"], Kind::Number(NotNegative) => RATE, "0", "Slows every body with the acceleration −drag·v.",
        |v| drag = v.as_number()?),
    setting!(Forces, ["quadratic_drag"], Kind::Number(NotNegative) => MASS_PER_LENGTH, "0",
        "Slows every body with the force −quadratic_drag·|v|·v.",
        |v| quadratic_drag = v.as_number()?),
    setting!(Forces, ["coulomb"], Kind::Number(Any) => ELECTROSTATIC, "8.9875517862e9",
        "Charges repel by coulomb·q₁·q₂/r², with the `softening` and `force_law` of attraction.",
        |v| coulomb = v.as_number()?),
    setting!(Forces, ["electric_field_x"], Kind::Number(Any) => ELECTRIC_FIELD, "0",
        "The electric field along x. It may be a formula of `x`, `y` and `t`.",
        |v| electric_field[0] = v.as_field()),
    setting!(Forces, ["electric_field_y"], Kind::Number(Any) => ELECTRIC_FIELD, "0",
        "The electric field along y. It may be a formula of `x`, `y` and `t`.",
        |v| electric_field[1] = v.as_field()),
    setting!(Forces, ["magnetic_field"], Kind::Number(Any) => MAGNETIC_FIELD, "0",
        "The magnetic field, out of the screen. It may be a formula of `x`, `y` and `t`.",
        |v| magnetic_field = v.as_field()),
    setting!(Method, ["engine"], Kind::Word(Engine::SPELLINGS), "auto", "How attraction is summed.",
        |v| engine = v.as_word()?),
    setting!(Method, ["accuracy"], Kind::Number(Between(0.0, 0.5)), "0.003",
        "The largest RMS relative error of the tree's forces. Below 1e-4 every pair is summed.",
        |v| accuracy = v.as_number()?),
    setting!(Contacts, ["walls", "wall"], Kind::Word(Walls::SPELLINGS), "bounce",
        "What the edge does. With `wrap`, contacts reach across it and attraction does not. \
         `remove` takes a body away once it is wholly outside and moving off.",
        |v| stage.walls = v.as_word()?),
    setting!(Contacts, ["collide", "collisions", "collision"], Kind::Word(Collide::SPELLINGS), "bounce",
        "What bodies do when they touch each other.",
        |v| collide = v.as_word()?),
    setting!(Contacts, ["restitution", "elasticity"], Kind::Number(Between(0.0, 1.0)), "1",
        "The share of the approach speed that an impact gives back.",
        |v| restitution = v.as_number()?),
    setting!(Contacts, ["friction"], Kind::Number(NotNegative), "0",
        "Coulomb's coefficient: the largest force along a contact, for each unit of force across it.",
        |v| friction = v.as_number()?),
    setting!(Contacts, ["static_friction"], Kind::Number(NotNegative), "",
        "The coefficient up to which a contact does not start to slip. It is `friction` if absent, and never below that.",
        |v| static_friction = v.as_number()),
    setting!(Outcomes, ["merge_radius"], Kind::Word(MergeRadius::SPELLINGS), "area",
        "A merged body's radius: √(r₁²+r₂²), √M or ∛(r₁³+r₂³).",
        |v| merge_radius = v.as_word()?),
    setting!(Outcomes, ["shatter_pieces"], Kind::Whole(2, 1000), "4", "How many fragments a body breaks into.",
        |v| shatter_pieces = v.as_whole()? as u32),
    setting!(Outcomes, ["shatter_speed"], Kind::Number(NotNegative) => SPEED, "0",
        "The least approach speed that breaks a body.",
        |v| shatter_speed = v.as_number()?),
    setting!(Outcomes, ["shatter_min_radius"], Kind::Number(Positive) => LENGTH, "",
        "A body does not break if its fragments would be smaller than this. By default it is one pixel.",
        |v| shatter_min_radius = v.as_number()),
    setting!(Outcomes, ["shatter_cooldown"], Kind::Number(NotNegative) => TIME, "",
        "How long it is before a fragment can break. By default it is the time of 15 frames.",
        |v| shatter_cooldown = v.as_number()),
    setting!(Outcomes, ["shatter_scatter"], Kind::Number(Between(0.0, 1.0)), "0.3",
        "The share of an impact's energy that scatters the fragments.",
        |v| shatter_scatter = v.as_number()?),
    setting!(Outcomes, ["shatter_walls"], Kind::Flag, "no", "With `yes`, an impact on the room's edge breaks a body too.",
        |v| shatter_walls = v.as_flag()?),
    setting!(Sound, ["sound"], Kind::Flag, "off", "Gives every impact a voice, from the sizes of its bodies and its impulse.",
        |v| sound = v.as_flag()?),
    setting!(Contacts, ["turns"], Kind::Flag, "yes",
        "With `no`, bodies keep their angle whatever hits them or rubs on them.",
        |v| turns = v.as_flag()?),
    setting!(Contacts, ["solver"], Kind::Word(&[&["auto"], &["rigid"], &["exact"]]), "",
        "How scenes of Flipbook 0.1 say `turns`: `exact` is `no`, and the others are `yes`.",
        |v| turns = *v != Value::Word(2)),
    setting!(Method, ["seed"], Kind::Whole(0, u64::MAX), "0", "Decides everything that is random. The same seed gives the same film.",
        |v| seed = v.as_whole()?),
    setting!(Storage, ["precision"], Kind::WordOrNumber(&[&["auto"], &["exact"]], Positive), "auto",
        "The step to which stored positions are rounded, in pixels, and velocities, in pixels \
         per frame. `auto` is exact up to 1,000 bodies. Above that it is 1/64, or as much finer as \
         keeps velocities within 0.1 % of the frame's median speed. Angles and spins are rounded \
         so that they move no point by more. Frame 0 is always exact.",
        |v| precision = match v {
            Value::Word(word) => [Precision::Auto, Precision::Exact][*word],
            step => Precision::Step(step.as_number()?),
        }),
    setting!(Storage, ["events"], Kind::Word(EventDetail::SPELLINGS), "auto",
        "Which events are stored. `structural` leaves out bounces; `auto` is `all` up to 1,000 \
         bodies, and with `sound`.",
        |v| events = v.as_word()?),
    setting!(Storage, ["record_forces"], Kind::Word(&[&["auto"], &["yes", "on", "true", "1"], &["no", "off", "false", "0"]]), "auto",
        "Whether the forces on the bodies are stored. `auto` is `yes` up to 200 moving bodies.",
        |v| record_forces = (*v != Value::Word(0)).then_some(*v == Value::Word(1))),
    setting!(View, ["trails", "trail"], Kind::FlagOrNumber(&[&["all"]], Between(0.0, 3600.0)) => TIME, "off",
        "How many seconds of film each body's trail lasts. `on` means 1.5, and `all` never fades.",
        |v| view.trails = v.as_trails()),
    setting!(View, ["zoom"], Kind::FlagOrNumber(&[], Between(1e-9, 1e9)), "off",
        "How many times larger than the whole room the picture starts. With `picture` and a `follow` or a `look_at`, \
         it is by default as much as fills the picture.",
        |v| view.zoom = v.as_number().unwrap_or(1.0)),
    Setting {
        topic: Topic::View,
        field: Field { names: &["look_at"], kind: Kind::Point, dimension: Dimension::LENGTH, default: "off",
            help: "The point `x y` in the middle of the picture." },
        store: |room, value| {
            let point = if let Value::Point(point) = value { point.map(Some) } else { [None; 2] };
            [room.view.look_x, room.view.look_y] = point;
            Some(())
        },
    },
    setting!(View, ["follow"], Kind::Text, "off",
        "What to keep in the middle of the picture: the name or id of a body, `center-of-mass`, or the `lowest`, `highest`, \
         `leftmost` or `rightmost` body of a name, as in `lowest marble`.",
        |v| view.follow = followed(v.as_text()?)),
    setting!(View, ["follow_axis"], Kind::Word(FollowAxis::SPELLINGS), "both", "The axes along which the picture follows.",
        |v| view.follow_axis = v.as_word()?),
    setting!(View, ["follow_lag"], Kind::Number(Between(0.0, View::LONGEST_LAG)) => TIME, "0",
        "The seconds of film by which the picture lags behind what it follows, and over which it smooths that.",
        |v| view.follow_lag = v.as_number()?),
    setting!(View, ["color_by"], Kind::Word(ColorBy::SPELLINGS), "off", "Recolours the bodies, or with `load` the bonds and objects.",
        |v| view.color_by = v.as_word()?),
    setting!(View, ["names"], Kind::Flag, "off", "Shows the names of the bodies that are not fixed.",
        |v| view.names = v.as_flag()?),
    setting!(View, ["vectors"], Kind::FlagOrNumber(&[], NotNegative) => TIME, "off",
        "Shows velocity arrows, as long as the distance covered in so many seconds of film. `on` means 0.25.",
        |v| view.vectors = v.as_amount(View::USUAL_VECTORS)?),
    setting!(View, ["grid"], Kind::FlagOrNumber(&[], NotNegative) => LENGTH, "off",
        "The distance between the lines of a grid, or `on` for one that suits the zoom.",
        |v| view.grid = v.as_amount(1.0).filter(|&amount| amount > 0.0).and(v.as_amount(0.0))),
    setting!(View, ["forces"], Kind::Flag, "off", "Shows the forces on each body as labelled arrows.",
        |v| view.forces = v.as_flag()?),
    setting!(View, ["strobe"], Kind::WordOrNumber(&[&["off", "no", "none"]], NotNegative) => TIME, "off",
        "Leaves a copy of each body at this interval of simulated time.",
        |v| view.strobe = v.as_number().unwrap_or(0.0)),
    setting!(View, ["turn_with"], Kind::Text, "off",
        "The name or id of a body. The picture turns with its orbit about what is followed.",
        |v| view.turn_with = followed(v.as_text()?)),
    setting!(View, ["spin_marks"], Kind::Flag, "on", "Gives each disc that turns a mark that shows it.",
        |v| view.spin_marks = v.as_flag()?),
    setting!(View, ["legend"], Kind::Flag, "on", "Shows what the colours of `color_by` and the arrows of `forces` stand for.",
        |v| view.legend = v.as_flag()?),
    setting!(View, ["motion_blur"], Kind::FlagOrNumber(&[], Between(0.0, 1.0)), "off",
        "The share of a frame for which the shutter is open. `on` means 0.5.",
        |v| view.motion_blur = v.as_amount(0.5)?),
    setting!(View, ["pixel_snap"], Kind::Flag, "off",
        "Puts sprites on whole pixels of the room, also in a larger export, so that they keep their exact colours.",
        |v| view.pixel_snap = v.as_flag()?),
];

fn followed(text: &str) -> String {
    match fold(text).as_str() {
        "off" | "no" | "none" => "",
        "centerofmass" | "com" => View::CENTER_OF_MASS,
        _ => text,
    }
    .to_owned()
}
