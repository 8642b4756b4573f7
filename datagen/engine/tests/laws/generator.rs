//! Seeded scenes that mix all features, and that can be written mirrored or in other units.
//!
//! Everything has a cell of a grid to itself, so nothing starts in an overlap.

use std::fmt::Write;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// The height of the thin, fixed slab that may span the room below all bodies.
pub const SLAB: f64 = -84.0;
const CELL: f64 = 36.0;

/// How a scene is written.
#[derive(Clone, Copy)]
pub struct Units {
    pub length: f64,
    pub time: f64,
    pub mass: f64,
    /// −1 mirrors it from left to right.
    pub hand: f64,
}

impl Units {
    pub const PIXELS: Self = Self { length: 1.0, time: 1.0, mass: 1.0, hand: 1.0 };

    /// A cell such as `vx=30` in these units. Words and pure numbers stay as they are. `fx=30@5` is a cosine with
    /// that amplitude and frequency, and what follows a point in a name tells which quantity the column holds.
    fn convert<'a>(&self, cell: &'a str) -> (&'a str, String) {
        let (Self { length, time, mass, hand }, (name, value)) =
            (self, cell.split_once('=').unwrap());
        let factor = |place: usize| match name {
            "x" | "ax" | "bx" => length * hand,
            "ay" | "by" | "thickness" | "path" | "min.slider" | "max.slider" => *length,
            "motor.slider" => length / time,
            "direction.tilt" => *hand,
            "fx" | "electric_field_x" => mass * length / (time * time) * hand,
            "fy" | "force" => mass * length / (time * time),
            "torque.applied" => mass * length * length / (time * time) * hand,
            "magnetic_field" => mass / time * hand,
            "coulomb" => mass * length * length * length / (time * time),
            "quadratic_drag" => mass / length,
            "fluid" => mass / (length * length),
            "points" => length * if place.is_multiple_of(2) { *hand } else { 1.0 },
            "y" | "radius" | "width" | "height" | "length" | "scale" | "softening" => *length,
            "shatter_min_radius" => *length,
            "vx" => length / time * hand,
            "vy" | "shatter_speed" => length / time,
            "angle" => *hand,
            "spin" | "motor" => hand / time,
            "mass" => *mass,
            "time_scale" | "start" | "end" => *time,
            "drag" => 1.0 / time,
            "gravity" => length / (time * time),
            "attraction" => length * length * length / (mass * time * time),
            "stiffness" => mass / (time * time),
            "damping" => mass / time,
            "strength" => mass * length / (time * time),
            "torque" => mass * length * length / (time * time),
            _ => 1.0,
        };
        let word = |(place, word): (usize, &str)| {
            word.parse()
                .map_or(word.into(), |number: f64| (number * factor(place) + 0.0).to_string())
        };
        let value = match value.split_once('@') {
            Some((amplitude, frequency)) => {
                format!("{}*cos({frequency}*t/{time})", word((0, amplitude)))
            }
            None if name == "direction.tilt" => format!("90+{}", word((0, value))),
            None => value.split(' ').enumerate().map(word).collect::<Vec<_>>().join(" "),
        };
        (name.split('.').next().unwrap(), value)
    }
}

/// Rows are cells such as `x=3;y=4`.
#[derive(Clone)]
pub struct Mix {
    pub room: String,
    pub bodies: Vec<String>,
    pub bonds: Vec<String>,
}

impl Mix {
    /// Whether any row has a cell that starts with this.
    pub fn has(&self, start: &str) -> bool {
        let rows = [&self.room].into_iter().chain(&self.bodies).chain(&self.bonds);
        rows.flat_map(|row| row.split(';')).any(|cell| cell.starts_with(start))
    }

    /// The same with every body's `vx` multiplied.
    pub fn faster(&self, factor: f64) -> Self {
        let cell =
            |cell: &str| match cell.strip_prefix("vx=").and_then(|speed| speed.parse::<f64>().ok())
            {
                Some(speed) => format!("vx={}", speed * factor),
                None => cell.into(),
            };
        let row = |row: &String| row.split(';').map(cell).collect::<Vec<_>>().join(";");
        Self { bodies: self.bodies.iter().map(row).collect(), ..self.clone() }
    }

    /// The room's settings and the rest of the scene.
    pub fn write(&self, units: Units) -> (String, String) {
        let mut room = String::from("width=320 height=240 origin=center frames=60");
        for (name, value) in self.room.split(';').map(|cell| units.convert(cell)) {
            write!(room, " {name}={value}").unwrap();
        }
        let mut rest = String::from("radius\n");
        for (section, rows) in [("bodies", &self.bodies), ("bonds", &self.bonds)] {
            for row in rows {
                let cells = row.split(';').filter(|cell| !cell.is_empty());
                let (names, values): (Vec<_>, Vec<_>) =
                    cells.map(|cell| units.convert(cell)).unzip();
                write!(rest, "[{section}]\n{}\n{}\n", names.join(","), values.join(",")).unwrap();
            }
        }
        (room, rest)
    }
}

pub struct Chooser(ChaCha8Rng);

impl Chooser {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    /// Replaces each `{a/b/c}` with one of its choices, and each `{1:9}` with a number between the two.
    pub fn choose(&mut self, template: &str) -> String {
        let piece = |(index, piece): (usize, &str)| match piece.split_once(':') {
            _ if index % 2 == 0 => piece.to_owned(),
            Some((low, high)) => {
                let [low, high]: [f64; 2] = [low, high].map(|bound| bound.parse().unwrap());
                (low + (high - low) * self.below(1 << 20) as f64 / f64::from(1 << 20)).to_string()
            }
            None => piece.split('/').nth(self.below(piece.split('/').count())).unwrap().to_owned(),
        };
        template.split(['{', '}']).enumerate().map(piece).collect()
    }
}

const ROOM: &str = "scale=1;time_scale=1;{walls=bounce/walls=bounce/room_shape=circle/walls=open/walls=open/walls=wrap};\
    gravity={0/500};attraction={0/0/0/300};shatter_min_radius=2;shatter_speed=60";
const LOSSES: &str = "restitution={1/0.8/0.5/0};friction={0/0.5/0.5};drag={0/0/0/0.5}";
const MOTION: &str = "vx={-200:200};vy={-200:200};mass={20:200}";
const TURNING: &str = "angle={0:360};spin={-300:300}";
const SHAPES: [&str; 3] =
    ["radius={3:12}", "width={5:22};height={5:22}", "points=-9 -9 9 -9 9 9 0 -4 -9 9"];

pub fn mix(seed: u64) -> Mix {
    let mut chooser = Chooser::new(seed);
    let is_lossless = chooser.chance(35);
    let losses = if is_lossless { "restitution=1;friction=0;drag=0" } else { LOSSES };
    let outcome =
        chooser.choose(if is_lossless { "" } else { "{///collide=merge/collide=shatter}" });
    let room = chooser.choose(&format!("{ROOM};{losses};seed={seed}"));
    let mut mix = Mix { room, bodies: Vec::new(), bonds: Vec::new() };

    if chooser.chance(70) {
        add_chain(&mut mix, &mut chooser, is_lossless);
    }
    let (has_fixed, has_objects) = (chooser.chance(50), chooser.chance(25));
    // Nothing keeps the particles of a crushed object from falling into each other.
    mix.room += &chooser.choose(if has_objects { ";softening=2" } else { ";softening={0/2}" });
    for cell in 0..15 {
        let (x, y) = (CELL * f64::from(cell % 5 - 2), CELL * f64::from(cell / 5) - 56.0);
        let shape = SHAPES[chooser.below(SHAPES.len())];
        let row = if has_fixed && chooser.chance(15) {
            format!("{shape};mass=100;angle={{0:360}};fixed=yes")
        } else if has_objects && chooser.chance(15) {
            "width=5;height=4;mass=40;stiffness={2e4/2e5};vx={-100:100};vy={-100:100}".into()
        } else if chooser.chance(70) {
            let outcome = if chooser.chance(40) { &outcome } else { "" };
            let turning = if chooser.chance(10) { "turns=no" } else { TURNING };
            format!("{shape};{MOTION};{turning};{outcome};pulls={{yes/yes/yes/yes/yes/no}}")
        } else {
            continue;
        };
        mix.bodies.push(chooser.choose(&format!("x={x};y={y};{row}")));
    }
    if has_fixed && mix.has("walls=bounce") && !mix.has("collide=merge") {
        mix.bodies.push(format!("name=slab;x=0;y={SLAB};width=320;height=1;mass=1;fixed=yes"));
    }
    mix
}

/// Up to four bodies in a row above the others, of which the first may be fixed.
fn add_chain(mix: &mut Mix, chooser: &mut Chooser, is_lossless: bool) {
    for link in 0..2 + chooser.below(3) {
        let (x, shape) = (30.0 * link as f64 - 45.0, SHAPES[chooser.below(2)]);
        let motion = if link == 0 && chooser.chance(50) { "mass=100;fixed=yes" } else { MOTION };
        mix.bodies.push(chooser.choose(&format!("name=link{link};x={x};y=60;{shape};{motion}")));
        let kinds = [
            "kind=rod",
            "kind=rope;length={30:45}",
            "kind=hinge",
            "kind=hinge;motor={-300:300};torque={1e5:3e6}",
            "kind={spring/rope};stiffness={1e3:1e5}",
            "kind=spring;stiffness={1e3:1e5};damping={10:300}",
            "kind={rod/hinge};strength={1e5:1e7}",
            "kind=spring;stiffness=1e4;strength={1e4:1e5}",
        ];
        let kind = kinds[chooser.below(if is_lossless { 5 } else { kinds.len() })];
        if link > 0 {
            mix.bonds.push(chooser.choose(&format!("a=link{};b=link{link};{kind}", link - 1)));
        }
    }
}

/// A [`mix`] with applied forces, charges, fluids, fixed bodies that move, curves and more kinds of joint.
pub fn lab_mix(seed: u64) -> Mix {
    let (mut mix, mut chooser) = (mix(seed), Chooser::new(!seed));
    let is_lossless = mix.room.contains("restitution=1;friction=0;drag=0;");
    let has_charges = chooser.chance(40);
    if has_charges {
        mix.room += &chooser
            .choose(";coulomb=1e5;magnetic_field={0/60/200@3};electric_field_x={0/0/9e3/9e3@5}");
    }
    if !is_lossless {
        mix.room += &chooser.choose("{//;static_friction=0.9}{///;quadratic_drag=0.3}");
    }
    for row in
        mix.bodies.iter_mut().filter(|row| !row.contains("stiffness") && !row.contains("slab"))
    {
        let extras = match (row.contains("fixed"), row.contains("name=link")) {
            (true, true) => "{/vx=40@6/vy=30@9/spin=90}",
            (true, false) => "{/vx=25@6/spin=120/spin=200@4}",
            (false, _) if is_lossless => "{//fx=2e4@7/fy=-1e4/torque.applied=4e4@3/inertia=hoop}",
            (false, _) => "{//fx=2e4@7/fy=-1e4/torque.applied=4e4/inertia=sphere/drag=2}",
        };
        let extra = chooser.choose(extras);
        let is_refused = (extra.starts_with("inertia") && !row.contains("radius"))
            || (extra.starts_with("torque") && row.contains("turns=no"));
        if !is_refused {
            *row += &format!(";{extra}");
        }
        if has_charges {
            *row += &chooser.choose(";charge={-2:2}");
        }
        if let Some(cells) =
            row.split(';').find(|cell| cell.starts_with("radius=")).map(str::to_owned)
            && !row.contains("collide")
            && !row.contains("inertia")
        {
            let curves = "radius=10;thickness=3/radius=10;thickness=3;arc=180/path=M -10 -4 Q 0 12 10 -4;thickness=3";
            *row = row
                .replace(&cells, &chooser.choose(&format!("{{{cells}/{cells}/{cells}/{curves}}}")));
        } else if !is_lossless
            && !row.contains("collide")
            && !row.contains("fixed")
            && chooser.chance(20)
        {
            *row += ";collide=stick";
        }
    }
    for (link, row) in mix.bonds.iter_mut().enumerate() {
        let (ends, x) = (format!("a=link{link};b=link{}", link + 1), 30.0 * link as f64 - 45.0);
        let attached = format!("ax={};ay=62;bx={};by=57", x + 2.0, x + 28.0);
        let kinds = [
            "kind=weld".into(),
            "kind=hinge;min=-40;max=40".into(),
            "kind=slider;direction.tilt={-90:90};min.slider=-12;max.slider=12".into(),
            "kind=slider;direction.tilt={-90:90};motor.slider=40@8;force=2e5".into(),
            format!("kind={{rod/rope}};{attached}"),
            format!("kind=spring;stiffness={{1e3:5e4}};{attached}"),
            "kind=rope;over=wheel".into(),
        ];
        if chooser.chance(60) {
            let kind = &kinds[chooser.below(kinds.len())];
            *row = chooser.choose(&format!("{ends};{kind}"));
        }
    }
    if mix.has("over=") {
        mix.bodies.push("name=wheel;x=-10;y=90;radius=6;mass=60;collide=pass;pulls=no".into());
        mix.bodies
            .push("name=axle;x=-10;y=90;radius=1;mass=1;collide=pass;pulls=no;fixed=yes".into());
        match chooser.chance(50) {
            true => mix.bonds.push("a=axle;b=wheel;kind=hinge".into()),
            false => *mix.bodies.iter_mut().nth_back(1).unwrap() += ";fixed=yes",
        }
    }
    if !is_lossless && chooser.chance(25) {
        mix.bodies.push(chooser.choose(
            "x=0;y=-70;width=300;height=90;mass=1;fluid={0.2:1};drag=2;fixed=yes;pulls=no",
        ));
    }
    mix
}

/// Bodies and rules to add to the scene of any [`Mix`] that is written in pixels. `with_actions` adds to those that only
/// count and colour.
pub fn rules(seed: u64, with_actions: bool) -> String {
    const CAUSES: &str = "{touch,,/wall,,/touch,,zone/leave,,zone/escape,,hoop/y<-30,,/speed<60,,/ball.vx>0,ball,/hits>=5,ball,}";
    const ACTIONS: &str = "{vx,-vx/speed,min(1.2*speed;400)/radius,min(radius+1;14)/mass,2*mass/spin,90/remove,/shatter,/copy,/\
        ball.vy,-100..100/gravity,-gravity/time_scale,0.5/restitution,0.5/weight,weight+5}";
    let mut chooser = Chooser::new(seed ^ 0x5eed);
    let mut text = String::from(
        "[variables]\nname,value\nhits,0\nweight,50\nlast,\n\
         [bodies]\nname,x,y,vx,radius,thickness,mass,fixed,collide,pulls\nball,-100,20,150,5,,weight\n\
         zone,0,0,,40,,1,yes,pass,no\nhoop,20,-20,,70,2,1,yes,pass,no\n[rules]\nwhen,body,with,set,value,times\n",
    );
    for _ in 0..3 {
        let watched = "{hits,hits+1/hits,hits+1/color,red|blue/last,seen}";
        text += &chooser.choose(&format!("{CAUSES},{watched}\n"));
    }
    for _ in (0..3).filter(|_| with_actions) {
        text += &chooser.choose(&format!("{CAUSES},{ACTIONS},{{1/4/9}}\n"));
    }
    text
}
