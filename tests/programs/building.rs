//! Scenes that are built in `play edit` from nothing, against the textbook. A room in metres has 200 pixels to one.

use super::edit::{edit, line};
use super::screen::eventually;
use super::*;

const G: f64 = 9.81;

/// A column of the body with this name, in a frame of a film.
fn reader<'a>(folder: &'a Folder, film: &'a str) -> impl Fn(&str, &str, u32) -> f64 + 'a {
    move |name, column, frame| {
        let rows = folder.table(&format!("{film} --frames {frame}"));
        rows.iter().find(|row| row["name"] == name).unwrap()[column].parse().unwrap()
    }
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_block_slides_down_a_rough_ramp_as_the_textbook_says() {
    let folder = Folder::with("");
    let screen = edit(&folder, "-o shown.flip");
    screen.click(&line(0));
    screen.enter("friction", "0,25");
    screen.press("Ramp");
    screen.drag("100 200", "620 500");
    screen.enter("name", "slope");
    screen.press("Box");
    screen.drag("300 60", "360 100");
    screen.enter("mass", "1500 g + 0.5 kg");
    screen.drag("330 80", "200 230");
    screen.save_as(&folder, "a.flip");
    let scene = folder.text("datagen.csv");
    assert!(scene.contains("width,4 m") && scene.contains("1500 g + 0.5 kg"), "{scene}");
    folder.ok("datagen -o b.flip");
    folder.ok("play diff a.flip b.flip");
    let (value, angle) = (reader(&folder, "b.flip"), 30f64.to_radians());
    assert_eq!(
        [value("slope", "angle", 0), value("box1", "width", 0), value("box1", "mass", 0)],
        [-30.0, 0.3, 2.0]
    );
    let speed = value("box1", "vx", 30).hypot(value("box1", "vy", 30));
    assert_near(speed, G * (angle.sin() - 0.25 * angle.cos()) * 0.5, 1e-6);

    // The ramp's handle lies 22 pixels over its upper side. Turned to 10°, friction holds the block.
    screen.press("Move");
    screen.click("to 500 436");
    let [x, y] = [200.0 * value("slope", "x", 0), 600.0 - 200.0 * value("slope", "y", 0)];
    let handle = |degrees: f64, reach: f64| {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        format!("{:.0} {:.0}", x + reach * sine, y - reach * cosine)
    };
    screen.drag(&handle(30.0, 27.0), &handle(10.0, 150.0));
    screen.save_as(&folder, "c.flip");
    let value = reader(&folder, "c.flip");
    assert_near(value("box1", "angle", 60), -10.0, 1e-6);
    assert_near(value("box1", "x", 60), value("box1", "x", 0), 1e-6);
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_seesaw_on_a_hinge_obeys_the_law_of_the_lever() {
    let folder = Folder::with("");
    let screen = edit(&folder, "-o shown.flip");
    screen.click(&line(0));
    screen.press("Box");
    screen.drag("100 400", "700 420");
    screen.enter("mass", "4 kg");
    screen.press("Hinge");
    screen.click("to 402 411");
    screen.press("Disc");
    screen.click("to 300 374");
    screen.enter("mass", "2 kg");
    screen.click("to 600 374");
    screen.enter("mass", "1 kg");
    screen.save_as(&folder, "a.flip");
    folder.ok("datagen -o level.flip");
    assert_near(reader(&folder, "level.flip")("box1", "angle", 60), 0.0, 1e-6);

    screen.enter("mass", "1.5 kg");
    screen.save_as(&folder, "a.flip");
    folder.ok("datagen -o tilting.flip");
    let torque = G * (2.0 * 0.5 - 1.5 * 1.0);
    let inertia = 4.0 * (3.0 * 3.0 + 0.1 * 0.1) / 12.0 + 2.0 * 0.5 * 0.5 + 1.5 * 1.0 * 1.0;
    let spin = reader(&folder, "tilting.flip")("box1", "spin", 2).to_radians();
    assert_near(spin, torque / inertia / 30.0, 1e-5);
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn each_tool_makes_what_was_drawn() {
    let folder = Folder::filmed("[room]\nwidth,800\nheight,600\nframes,5\n");
    folder.ok("play export a.flip dot.png --size 24x18");
    let screen = edit(&folder, "-o shown.flip");
    screen.press("Polygon");
    for corner in ["100 100", "190 100", "100 220", "100 100"] {
        screen.click(&format!("to {corner}"));
    }
    screen.press("Ring");
    screen.drag("400 150", "400 230");
    screen.press("Track");
    for point in ["100 400", "250 500", "400 400"] {
        screen.click(&format!("to {point}"));
    }
    screen.xdotool("key Return");
    screen.press("Image");
    screen.click("to 700 500");
    screen.click(&line(7));
    screen.press("Caption");
    screen.click("to 400 40");
    screen.write("Hello, 1.50\n");
    screen.xdotool("key b");
    screen.drag("600 100", "700 160");
    screen.drag("704 164", "714 174");
    screen.press("Copy");
    screen.drag("520 130", "520 330");
    screen.press("Rope");
    screen.drag("620 110", "560 340");
    screen.press("Slider");
    screen.drag("520 330", "600 410");
    screen.press("Spring");
    screen.click("to 650 130");
    screen.click("to 750 50");
    screen.save_as(&folder, "b.flip");

    let (value, scene) = (reader(&folder, "b.flip"), folder.text("datagen.csv"));
    assert_eq!(value("polygon1", "mass", 0), 90.0 * 120.0 / 2.0, "{scene}");
    assert_near(value("polygon1", "y", 0), 140.0, 1e-9);
    assert_eq!(["x", "y", "radius"].map(|column| value("ring1", column, 0)), [400.0, 150.0, 80.0]);
    assert_near(value("track1", "bottom", 0), 505.0, 0.5);
    assert_eq!(
        ["x", "width", "height"].map(|column| value("image1", column, 0)),
        [700.0, 24.0, 18.0]
    );
    assert_eq!(
        ["x", "y", "width", "height"].map(|column| value("box2", column, 0)),
        [520.0, 330.0, 120.0, 80.0]
    );
    let bonds = folder.table("b.flip bonds --frames 0");
    let lengths: Vec<(&str, f64)> =
        bonds.iter().map(|bond| (&*bond["kind"], bond["length"].parse().unwrap())).collect();
    assert_eq!(lengths.iter().map(|bond| bond.0).collect::<Vec<_>>(), ["rope", "slider", "spring"]);
    assert_near(lengths[0].1, 60f64.hypot(230.0), 1e-9);
    assert_near(lengths[2].1, 100f64.hypot(80.0), 1e-9);
    assert!(scene.contains(",-45") && scene.contains("\"Hello, 1.50\",400,40"), "{scene}");
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn fields_keep_what_is_typed_until_the_scene_takes_it() {
    let folder = Folder::with("[room]\nwidth,800\nheight,600\n");
    let screen = edit(&folder, "-o shown.flip");
    screen.enter("width", "8 m");
    screen.is_titled("datagen.csv - paused");
    screen.enter("height", "6 m");
    screen.press("Variables");
    screen.click(&line(0));
    screen.click(&line(0));
    screen.write("pull\t3 m/s2\n");
    screen.press("Room");
    screen.click("to 1060 203");
    screen.write("gravity\n2*pull");
    screen
        .xdotool("key ctrl+a ctrl+c End minus ctrl+v Left Left Left Left Left BackSpace 1 Return");
    screen.press("Rules");
    screen.click(&line(0));
    screen.click(&line(0));
    screen.write("t>0.5\t\t\tstop\t0\n");
    screen.click("to 400 100");
    screen.save_as(&folder, "a.flip");
    assert!(
        folder.text("datagen.csv").contains("gravity,2*pull-1*pull\n"),
        "{}",
        folder.text("datagen.csv")
    );
    assert_near(reader(&folder, "a.flip")("disc1", "vy", 20), -1.0, 1e-12);
    assert!(folder.table("a.flip totals").len() < 35);
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_window_exports_a_marked_range_as_it_is_shown() {
    let folder = Folder::filmed(HIT);
    let screen = super::screen::Screen::open(&folder, "play a.flip");
    screen.xdotool("key End Left comma Right period t plus ctrl+e g");
    eventually("the GIF is written", || folder.path("a.gif").exists().then_some(()));
    folder.ok("play export a.flip b.gif --frames 59..60 --trails --zoom 1.4142135623730951");
    assert!(folder.read("a.gif") == folder.read("b.gif"));
    screen.quit();

    let screen = edit(&folder, "");
    screen.xdotool("key ctrl+e p");
    eventually("the page is written", || folder.path("datagen.html").exists().then_some(()));
    screen.xdotool("key ctrl+e Return");
    eventually("the video is written", || folder.path("datagen.mp4").exists().then_some(()));
}
