//! The real window on a virtual display. `cargo test -- --include-ignored` runs these.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use super::*;

/// A child process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// `play` in a window on an X server of its own.
struct Screen<'a> {
    folder: &'a Folder,
    display: String,
    window: String,
    play: Running,
    _server: Running,
}

/// Waits for `probe` to find something. The limit only keeps a failure from hanging.
#[track_caller]
fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(30), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

impl<'a> Screen<'a> {
    fn open(folder: &'a Folder, line: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1280x800x24",
            "-nolisten",
            "tcp",
            "-noreset",
        ]);
        let mut server = Running(server.stdout(Stdio::piped()).spawn().expect("Xvfb is needed"));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        let play = Running(folder.command(line).env("DISPLAY", &display).spawn().unwrap());
        let mut screen = Self { folder, display, window: String::new(), play, _server: server };
        let search = || {
            Some(screen.xdotool("search --onlyvisible --name Flipbook")).filter(|id| !id.is_empty())
        };
        screen.window = eventually("a window opens", search);
        screen.xdotool("windowfocus --sync WINDOW");
        screen
    }

    fn xdotool(&self, line: &str) -> String {
        let line = line.replace("WINDOW", &self.window);
        let output =
            Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display).output();
        Ended::from(output.expect("xdotool is needed")).out.trim().to_owned()
    }

    fn picture(&self) -> Option<RgbImage> {
        let mut import = Command::new("import");
        import.args(["-silent", "-window", &self.window, "png:-"]).env("DISPLAY", &self.display);
        Some(
            image::load_from_memory(&import.output().expect("ImageMagick is needed").stdout)
                .ok()?
                .into_rgb8(),
        )
    }

    /// Waits until the window is the same as what `play export ARGUMENTS` draws.
    #[track_caller]
    fn shows(&self, arguments: &str) {
        self.folder.ok(&format!("play export {arguments} expected.png"));
        let expected = self.folder.image("expected.png");
        eventually(arguments, || self.picture().filter(|picture| *picture == expected));
    }

    fn quit(mut self) {
        self.xdotool("key Escape");
        assert!(eventually("play ends", || self.play.0.try_wait().unwrap()).success());
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_window_plays_pauses_steps_resizes_and_quits_in_every_format() {
    let classic = "120,60,1\n10,10,30,,,20,10,1000,6,3";
    for (scene, film) in [(HIT, "a.flip"), (HIT, "a.csv"), (classic, "a.csv")] {
        let folder = Folder::with(scene);
        folder.ok(&format!("datagen -o {film} --frames 90"));
        let screen = Screen::open(&folder, &format!("play {film}"));
        let first = screen.picture();
        eventually("the film plays", || screen.picture().filter(|now| Some(now) != first.as_ref()));
        screen.xdotool("key space Home");
        screen.shows(&format!("{film} --frames 0"));
        screen.xdotool("key --repeat 15 --repeat-delay 1 Right Up Right Left");
        screen.shows(&format!("{film} --frames 30"));
        screen.xdotool("windowsize WINDOW 500 200");
        screen.shows(&format!("{film} --frames 30 --size 500x200"));
        screen.quit();
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_preview_opens_the_film_in_play() {
    let folder = Folder::with(HIT);
    let screen = Screen::open(&folder, "datagen --preview --quiet");
    screen.xdotool("key End");
    screen.shows("input.csv --frames last");
    screen.quit();
}
