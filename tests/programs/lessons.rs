//! Each lesson, held against the formula in its comment.

use std::f64::consts::{PI, TAU};

use super::*;

const G: f64 = 9.81;
const CHARGE: f64 = 1.602176634e-19;

struct Lesson(Folder);

impl Lesson {
    /// Simulates it with these flags. It must need no warning and no solver setting.
    fn run(name: &str, flags: &str) -> Self {
        let folder = Folder::with("");
        let scene = folder.ok(&format!("datagen new {name}")).out;
        assert!(
            !["\ndt,", "\nintegrator,", "\nengine,"].iter().any(|setting| scene.contains(setting))
        );
        folder.write("datagen.csv", scene);
        assert_eq!(folder.ok(&format!("datagen -o a.flip --quiet {flags}")).err, "");
        Self(folder)
    }

    /// Some columns of a body, for each of these frames.
    fn body<const N: usize>(&self, name: &str, frames: &str, columns: [&str; N]) -> Vec<[f64; N]> {
        let rows = self.0.table(&format!("a.flip bodies --frames {frames}"));
        let own = rows
            .iter()
            .filter(|row| row["name"] == name || row["name"].starts_with(&format!("{name}[")));
        own.map(|row| columns.map(|column| row[column].parse().unwrap())).collect()
    }

    /// The sum of one kind of force on a body, in a frame.
    fn force(&self, name: &str, kind: &str, frame: &str) -> [f64; 2] {
        let rows = self.0.table(&format!("a.flip forces --frames {frame}"));
        let own = || rows.iter().filter(|row| row["name"] == name && row["kind"] == kind);
        ["fx", "fy"].map(|axis| own().map(|row| row[axis].parse::<f64>().unwrap()).sum())
    }
}

#[track_caller]
fn assert_close(got: f64, want: f64, share: f64) {
    assert!((got - want).abs() <= share * want.abs(), "got {got}, want {want}");
}

fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::NEG_INFINITY, f64::max)
}

#[test]
fn projectile() {
    let (lesson, aim) = (Lesson::run("projectile", ""), 50.0_f64.to_radians());
    assert_close(
        lesson.body("vacuum", "last", ["x"])[0][0] - 2.0,
        21.0 * 21.0 * (2.0 * aim).sin() / G,
        1e-6,
    );
    let (mut place, mut velocity, step) = ([2.0, 0.35], [21.0 * aim.cos(), 21.0 * aim.sin()], 1e-6);
    for _ in 0..2_000_000 {
        let slowing = 0.005 / 0.15 * velocity[0].hypot(velocity[1]) * step;
        velocity = [velocity[0] * (1.0 - slowing), velocity[1] * (1.0 - slowing) - G * step];
        place = [0, 1].map(|axis| place[axis] + velocity[axis] * step);
    }
    let [x, y] = lesson.body("air", "120", ["x", "y"])[0];
    assert_close(x, place[0], 1e-5);
    assert_close(y, place[1], 1e-5);
}

#[test]
fn incline() {
    let (sin, cos) = 25.0_f64.to_radians().sin_cos();
    let [time, vx, vy] = Lesson::run("incline", "").body("block", "last", ["time", "vx", "vy"])[0];
    assert_close(vx.hypot(vy), G * (sin - 0.3 * cos) * time, 1e-6);
    let held = Lesson::run("incline", "--set slope=20deg");
    let [fx, fy] = held.force("block", "friction", "last");
    assert_close(fx.hypot(fy), 2.0 * G * 20.0_f64.to_radians().sin(), 1e-6);
}

#[test]
fn rolling_race() {
    let lesson = Lesson::run("rolling-race", "");
    for (name, factor) in [("sphere", 0.4), ("disc", 0.5), ("shell", 2.0 / 3.0), ("hoop", 1.0)] {
        let [time, vx, vy] = lesson.body(name, "last", ["time", "vx", "vy"])[0];
        assert_close(vx.hypot(vy), G * 10.0_f64.to_radians().sin() / (1.0 + factor) * time, 1e-6);
    }
}

#[test]
fn atwood() {
    let (lesson, acceleration) = (Lesson::run("atwood", ""), G / 6.0);
    let [time, vy] = lesson.body("light", "last", ["time", "vy"])[0];
    assert_close(vy, acceleration * time, 1e-6);
    let [heavy, light] = ["heavy", "light"].map(|name| lesson.force(name, "bond", "last")[1]);
    assert_close(heavy - light, 2.0 * acceleration / 2.0, 1e-5);
}

#[test]
fn resonance() {
    let heights = Lesson::run("resonance", "").body("bob", "1080..1200", ["y"]);
    for bob in 0..7 {
        let own = (3.0 + bob as f64).powi(2);
        let amplitude = largest(heights.iter().skip(bob).step_by(7).map(|[y]| (y - 0.9).abs()));
        assert_close(amplitude, 0.04 * own / (own - 36.0).hypot(0.6 * 6.0), 0.015);
    }
}

#[test]
fn loop_the_loop() {
    let lesson = Lesson::run("loop-the-loop", "");
    let (way, radius) = (lesson.body("ball", "0..276", ["x", "y"]), 0.6 - 0.01 - 0.05);
    let top = (0..way.len())
        .filter(|&frame| way[frame][0] > 2.0)
        .max_by(|&a, &b| way[a][1].total_cmp(&way[b][1]))
        .unwrap();
    let [fx, fy] = lesson.force("ball", "normal", &top.to_string());
    let (fall, height) = (way[0][1] - way[top][1], way[top][1] - 0.9);
    assert_close(height, radius, 0.01);
    assert_close(fx.hypot(fy), 0.1 * G * (2.0 * fall - height) / radius, 1e-3);
    assert!(way[276][0] > 2.6 && way[276][1] < 0.37, "{:?}", way[276]);
}

#[test]
fn ladder() {
    let (lesson, slope) = (Lesson::run("ladder", ""), 65.0_f64.to_radians().tan());
    // Its centre lies half its thickness beside the line from foot to top.
    assert_close(
        lesson.force("stands", "normal", "last")[0],
        -10.0 * G * (0.5 / slope - 0.02 / 3.0),
        1e-5,
    );
    assert!(lesson.body("slips", "last", ["angle"])[0][0] < 20.0);
}

#[test]
fn ballistic_pendulum() {
    let heights = Lesson::run("ballistic-pendulum", "").body("block", "0..480", ["y"]);
    let rise = largest(heights.into_iter().flatten()) - 0.5;
    assert_close((1.0 + 2.0 / 0.02) * (2.0 * G * rise).sqrt(), 300.0, 1e-3);
}

#[test]
fn string_waves() {
    let heights = Lesson::run("string-waves", "").body("bead", "679..720", ["y"]);
    let swing = |bead: usize| {
        let own = || heights.iter().skip(bead).step_by(59).map(|[y]| *y);
        (largest(own()) + largest(own().map(|y| -y))) / 2.0
    };
    // At resonance the amplitude grows as 1 − exp(−γ t / 2) towards 2 c A / γ L.
    let grown = 2.0 * 12.0_f64.sqrt() * 0.07 / (0.4 * 3.6) * (1.0 - (-0.2 * 11.66_f64).exp());
    assert_close(swing(29), grown, 0.03);
    assert!(swing(39) < swing(29) / 10.0);
}

#[test]
fn lagrange() {
    let farthest = |flags: &str, probe: &str| {
        let lesson = Lesson::run("lagrange", flags);
        let [moon, probe] = ["Moon", probe].map(|name| lesson.body(name, "0..900", ["x", "y"]));
        let distances = moon.iter().zip(&probe).map(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1]));
        largest(distances.map(|distance| (distance / 3.844e8 - 1.0).abs()))
    };
    assert!(farthest("--set lead=60deg", "L4") < 1e-9);
    assert!(farthest("", "L4") < 0.3 && farthest("", "L5") < 0.3);
}

#[test]
fn piston() {
    let lesson = Lesson::run("piston", "");
    let heights = lesson.body("piston", "300..900", ["y"]);
    let area = 1.6 * (heights.iter().flatten().sum::<f64>() / heights.len() as f64 - 0.2);
    let energies: Vec<f64> =
        lesson.body("gas", "880..900", ["kinetic"]).into_iter().flatten().collect();
    let mean = energies.iter().sum::<f64>() / energies.len() as f64;
    // The discs' own area adds the second term of the virial series.
    assert_close(2.1 / 1.6 * area, 600.0 * mean * (1.0 + 2.0 * 600.0 * PI * 36e-6 / area), 0.04);
    let slow = energies.iter().filter(|&&energy| energy < mean).count();
    assert_close(slow as f64 / energies.len() as f64, 1.0 - (-1.0_f64).exp(), 0.05);
}

#[test]
fn rutherford() {
    let strength = 8.9875517862e9 * 158.0 * CHARGE * CHARGE;
    let velocities = Lesson::run("rutherford", "--set time_scale=3e-19 --duration 20").body(
        "alpha",
        "last",
        ["vx", "vy"],
    );
    for (number, [vx, vy]) in velocities.into_iter().enumerate().skip(11) {
        // They start at a finite distance, where they have been slowed and turned a little.
        let (start, kinetic) = ([-390e-15, (number - 10) as f64 * 1e-14], 5e6 * CHARGE);
        let energy = kinetic + strength / f64::hypot(start[0], start[1]);
        let parameter = start[1] * (kinetic / energy).sqrt();
        assert_close(vy.atan2(vx), 2.0 * (strength / (2.0 * energy * parameter)).atan(), 0.02);
    }
}

#[test]
fn cyclotron() {
    let way = Lesson::run("cyclotron", "").body("proton", "0..600", ["time", "kinetic"]);
    let period = TAU * 1.6726e-27 / CHARGE;
    let energy = |turns: f64| way.iter().find(|[time, _]| *time > turns * period).unwrap()[1];
    assert_close(energy(7.25) - energy(2.25), 10.0 * 4e5 * CHARGE, 0.05);
}

#[test]
fn boat() {
    let lesson = Lesson::run("boat", "");
    assert_close(lesson.force("boat", "buoyancy", "last")[1], 1300.0 * G, 0.005);
    // The hull is 3 m wide at its bottom and 4 m at its deck, 0.8 m higher.
    let draught = ((9.0 + 4.0 * 0.625 * 0.9_f64).sqrt() - 3.0) / 1.25;
    let centre = 0.8 * (3.0 + 2.0 * 4.0) / (3.0 * 7.0);
    assert_close(lesson.body("boat", "239", ["y"])[0][0], 2.0 - draught + centre, 0.01);
}
