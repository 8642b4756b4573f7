//! A program with a window on a virtual display, worked with xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use super::*;

/// A child process that ends with the test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// `play` in a window on an X server of its own.
pub struct Screen<'a> {
    folder: &'a Folder,
    display: String,
    window: String,
    pub play: Running,
    _server: Running,
}

/// Waits for `probe` to find something. The limit only keeps a failure from hanging.
#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(30), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

/// An X server with so many bits of colour, and its `DISPLAY`.
pub fn server(depth: u32) -> (Running, String) {
    let mut server = Command::new("Xvfb");
    server
        .args(format!("-displayfd 1 -screen 0 1280x800x{depth} -nolisten tcp -noreset").split(' '));
    let mut server = Running(server.stdout(Stdio::piped()).spawn().expect("Xvfb is needed"));
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, format!(":{number}"))
}

impl<'a> Screen<'a> {
    pub fn open(folder: &'a Folder, line: &str) -> Self {
        Self::on(folder, line, server(24))
    }

    /// As on many desktops, an input method is named that is not running.
    pub fn on(folder: &'a Folder, line: &str, (server, display): (Running, String)) -> Self {
        let play = Running(
            folder
                .command(line)
                .env("DISPLAY", &display)
                .env("XMODIFIERS", "@im=ibus")
                .env("TMPDIR", folder.0.path())
                .spawn()
                .unwrap(),
        );
        let mut screen = Self { folder, display, window: String::new(), play, _server: server };
        let search = || {
            Some(screen.xdotool("search --onlyvisible --name Flipbook")).filter(|id| !id.is_empty())
        };
        screen.window = eventually("a window opens", search);
        screen.xdotool("windowfocus --sync WINDOW");
        screen
    }

    pub fn xdotool(&self, line: &str) -> String {
        let line = line.replace("WINDOW", &self.window);
        let output =
            Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display).output();
        Ended::from(output.expect("xdotool is needed")).out.trim().to_owned()
    }

    /// The window without the strip of controls below the picture.
    pub fn picture(&self) -> Option<RgbImage> {
        let whole = self.whole()?;
        Some(image::imageops::crop_imm(&whole, 0, 0, whole.width(), whole.height() - 48).to_image())
    }

    pub fn whole(&self) -> Option<RgbImage> {
        let mut import = Command::new("import");
        import.args(["-silent", "-window", &self.window, "png:-"]).env("DISPLAY", &self.display);
        Some(
            image::load_from_memory(&import.output().expect("ImageMagick is needed").stdout)
                .ok()?
                .into_rgb8(),
        )
    }

    /// Waits until the picture is the same as what `play export ARGUMENTS` draws.
    #[track_caller]
    pub fn shows(&self, arguments: &str) {
        eventually(arguments, || {
            let picture = self.picture()?;
            let (width, height) = picture.dimensions();
            self.folder
                .ok(&format!("play export {arguments} --size {width}x{height} -- expected.png"));
            (picture == self.folder.image("expected.png")).then_some(())
        });
    }

    /// Waits until the window's title has this in it.
    #[track_caller]
    pub fn is_titled(&self, part: &str) {
        eventually(part, || self.xdotool("getwindowname WINDOW").contains(part).then_some(()));
    }

    /// Steps for xdotool, in which `to` moves the mouse within the window.
    pub fn mouse(&self, steps: &str) {
        self.xdotool(&steps.replace("to ", "mousemove --window WINDOW "));
    }

    pub fn quit(self) {
        self.xdotool("key Escape");
        self.ends();
    }

    pub fn ends(mut self) {
        assert!(eventually("play ends", || self.play.0.try_wait().unwrap()).success());
    }
}

impl Folder {
    /// How many processes work in this folder.
    pub fn processes(&self) -> usize {
        let own = self.0.path().canonicalize().unwrap();
        let all = std::fs::read_dir("/proc").unwrap().flatten();
        all.filter(|entry| entry.path().join("cwd").read_link().is_ok_and(|cwd| cwd == own)).count()
    }
}
