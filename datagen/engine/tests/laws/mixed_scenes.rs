//! Seeded scenes with every feature at once: none may fail, let a body escape or lose mass.

use std::fmt::Write;

use super::generator::Chooser;
use super::*;

const ROOM: DVec2 = DVec2::new(320.0, 240.0);

/// A rod drives a particle into a wall, twice; a rod is fitted across a wrap; merges leave rods
/// that contradict each other, twice.
const HARD: [u64; 5] = [120, 856, 1869, 3162, 4438];

struct Author {
    chooser: Chooser,
    is_rigid: bool,
    bodies: String,
    bonds: String,
    changes: String,
}

impl Author {
    /// Adds a row such as `name=a;radius=3`, in `percent` of all scenes.
    fn body(&mut self, percent: usize, template: &str) -> bool {
        let is_added = self.chooser.chance(percent);
        if is_added {
            let row = self.chooser.choose(template);
            let cells = row.split(';').filter_map(|cell| cell.split_once('='));
            let (names, values): (Vec<_>, Vec<_>) = cells.unzip();
            write!(self.bodies, "[bodies]\n{}\n{}\n", names.join(","), values.join(",")).unwrap();
        }
        is_added
    }

    fn chain(&mut self) -> bool {
        if !self.body(60, "name=hook;x=110;y=40;radius=3;fixed={yes/no}") {
            return false;
        }
        self.body(100, "name=link;x=160;y=50;radius=4;count={2/6};layout=line;spacing=12;speed={0/0..300};mass={/1..100};end={//0.2..2}");
        let kind = if self.is_rigid && self.chooser.chance(25) {
            "hinge,,{//1e5/1e7},{/200}"
        } else {
            "{rod,/rope,/spring,1e3/spring,1e5},{//1e5/1e7}"
        };
        let kind = self.chooser.choose(kind);
        write!(self.bonds, "hook,link[0],{kind}\nlink,,{kind}\n").unwrap();
        if self.chooser.chance(30) {
            let row = self
                .chooser
                .choose("{0.2,link[1],y,80/0.3,link[0],fixed,yes/0.25,link,radius,5}\n");
            self.changes += &row;
        }
        true
    }

    /// The room's settings and the rest of the scene.
    fn scene(seed: u64) -> (String, String) {
        let [bodies, bonds, changes] = Default::default();
        let mut author =
            Self { chooser: Chooser::new(seed), is_rigid: seed % 2 == 1, bodies, bonds, changes };
        let room = author.chooser.choose(
            "frames=40 {walls=bounce/walls=bounce/walls=bounce/room_shape=circle/walls=wrap/walls=open/walls=remove} \
             gravity={0/500/500} restitution={0/0.2/0.5/1} attraction={0/0/0/20} softening=2 drag={0/0/0/0.5} \
             collide={bounce/bounce/bounce/bounce/merge/shatter/absorb/pass} shatter_min_radius=2.5 \
             integrator={auto/auto/auto/auto/leapfrog/euler} engine={auto/auto/tree} force_law={inverse/inverse-square}",
        );
        let solver =
            author.chooser.choose(if author.is_rigid { "rigid friction={0/0.5}" } else { "exact" });
        let speed = author.chooser.choose("speed=0..{50/300/1500}");
        let turning = if author.is_rigid { "angle=0..360;spin=-300..300" } else { "" };
        author.body(
            50,
            "name=ramp;x=130;y=190;points=-40 -20 0 0 40 -25 30 12 -30 12;fixed=yes;angle={0/20}",
        );
        author.body(30, "name=cup;x=230;y=150;sprite=cup;width=36;fixed=yes;angle={0/30/90}");
        let has_chain = author.chain();
        author.body(70, &format!("radius=2..9;count={{2/20}};{speed};start={{0/0/0..0.5}};collide={{///merge/shatter}};pulls={{yes/yes/no}}"));
        author.body(
            50,
            &format!(
                "width=4..25;height=4..25;count={{2/10}};{speed};{turning};restitution={{//0.8}}"
            ),
        );
        author.body(40, &format!("sprite=cup;width=18;count={{1/5}};{speed};{turning}"));
        author.body(
            if author.is_rigid { 40 } else { 0 },
            &format!("points=0 0 20 0 20 20 10 5 0 20;count=3;{speed};{turning}"),
        );
        let object = "name=object;count={1/2};speed=0..{50/300};stiffness={1e3/1e5};strength={/300/1e4};angle=0..360;\
                      spin=-200..200;start={0/0/0.2};{width=6;height=5/sprite=cup;width=12/radius=4}";
        if author.body(40, object) && has_chain && author.chooser.chance(40) {
            let row = author.chooser.choose("link[0],object,{rod/rope/spring,1000}\n");
            author.bonds += &row;
        }
        if author.chooser.chance(30) {
            let row = author.chooser.choose("{0.3,,gravity_x,300/0.2,,time_scale,0.3/0.33,,restitution,0.1/0.3,,collide,merge}\n");
            author.changes += &row;
        }
        let Self { bodies, bonds, changes, .. } = author;
        let rest = format!(
            "radius\n3\n{bodies}[sprite cup]\nred,.,.,red\nred,.,.,red\nred,red,red,red\n\
             [bonds]\na,b,kind,stiffness,strength,motor\n{bonds}[changes]\ntime,body,setting,value\n{changes}"
        );
        (format!("width={} height={} seed={seed} solver={solver} {room}", ROOM.x, ROOM.y), rest)
    }
}

fn mass(frame: &Frame) -> f64 {
    frame.bodies.iter().filter_map(|body| body.mass).sum()
}

fn examine(room: &str, rest: &str) -> Result<(), String> {
    let film = try_film(room, rest)?;
    let is_closed = !room.contains("walls=open") && !room.contains("walls=remove");
    for (before, frame) in film.frames.iter().zip(&film.frames[1..]) {
        let is_whole = |event: &Event| !matches!(event.kind, EventKind::Add | EventKind::Remove);
        let [was, is] = [before, frame].map(mass);
        if frame.events.iter().all(is_whole) && (is - was).abs() > 1e-12 * was {
            return Err(format!("the mass goes from {was} to {is} in frame {}", frame.index));
        }
        for (index, body) in frame.bodies.iter().enumerate() {
            let offset = position(frame, index) - ROOM / 2.0;
            let is_inside = if room.contains("circle") {
                offset.length() <= ROOM.y / 2.0 + 1.0
            } else {
                offset.abs().cmple(ROOM / 2.0 + 1.0).all()
            };
            if !offset.is_finite() || is_closed && !body.fixed && !is_inside {
                return Err(format!("body {} is outside in frame {}", body.id, frame.index));
            }
        }
    }
    Ok(())
}

#[test]
fn no_mix_of_features_fails_lets_a_body_escape_or_loses_mass() {
    let failures = seeds().chain(HARD).filter_map(|seed| {
        let (room, rest) = Author::scene(seed);
        println!("seed {seed}\n{room}\n{rest}");
        let outcome =
            std::panic::catch_unwind(|| examine(&room, &rest)).unwrap_or(Err("a panic".into()));
        Some(format!("seed {seed}: {}\n{room}\n{rest}", outcome.err()?))
    });
    let failures: Vec<String> = failures.collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
