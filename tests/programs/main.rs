//! The two programs, run as a user would in a scratch folder.
#![allow(clippy::disallowed_methods, reason = "expected values come from other maths than ours")]

mod building;
mod camera;
mod classic;
mod datagen;
mod edit;
mod export;
#[cfg(unix)]
mod faults;
mod formulas;
mod golden;
mod keyboards;
mod lessons;
#[cfg(target_os = "linux")]
mod limits;
mod live;
mod looks;
mod manual;
mod overwrite;
mod page;
mod photo;
mod picture;
mod play;
mod resume;
mod rounding;
mod rules;
mod screen;
mod sound;
mod sweep;
mod window;
mod workbooks;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Output};

use image::RgbImage;

struct Folder(tempfile::TempDir);

/// How a program ended.
#[derive(Debug)]
struct Ended {
    status: Option<i32>,
    out: String,
    err: String,
}

impl From<Output> for Ended {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { status: status.code(), out, err }
    }
}

impl Folder {
    /// A folder whose `datagen.csv` is `scene`.
    fn with(scene: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("datagen.csv", scene);
        folder
    }

    /// With the film of `scene` as `a.flip`.
    fn filmed(scene: &str) -> Self {
        let folder = Self::with(scene);
        folder.ok("datagen -o a.flip");
        folder
    }

    /// What `play export a.flip` draws with these flags.
    #[track_caller]
    fn drawn(&self, flags: &str) -> RgbImage {
        self.ok(&format!("play export a.flip drawn.png {flags}"));
        self.image("drawn.png")
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn image(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    /// `line` is `datagen` or `play`, and arguments without spaces.
    fn command(&self, line: &str) -> Command {
        let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
        let mut command = Command::new(match program {
            "datagen" => env!("CARGO_BIN_EXE_datagen"),
            _ => env!("CARGO_BIN_EXE_play"),
        });
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env_remove("DISPLAY");
        command
    }

    fn run(&self, line: &str) -> Ended {
        self.command(line).output().unwrap().into()
    }

    /// Runs it in a shell that has done `setup`.
    #[cfg(unix)]
    fn run_after(&self, setup: &str, line: &str) -> Ended {
        let (command, mut shell) = (self.command(line), Command::new("sh"));
        shell.args(["-c", &format!("{setup}; exec \"$@\""), "sh"]).arg(command.get_program());
        shell.args(command.get_args()).current_dir(self.0.path()).output().unwrap().into()
    }

    #[track_caller]
    fn ok(&self, line: &str) -> Ended {
        let ended = self.run(line);
        assert_eq!(ended.status, Some(0), "{line}\n{}{}", ended.out, ended.err);
        ended
    }

    #[track_caller]
    fn refuses(&self, line: &str, cause: &str) {
        let ended = self.run(line);
        assert!(ended.status == Some(2) && ended.err.contains(cause), "{line}\n{ended:?}");
    }

    /// The rows of `play table ARGUMENTS`.
    #[track_caller]
    fn table(&self, arguments: &str) -> Vec<BTreeMap<String, String>> {
        let text = self.ok(&format!("play table {arguments}")).out;
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
    }
}

/// A scene that takes hours.
const ENDLESS: &str = "[room]\nwidth,480\nheight,240\nattraction,50\nframes,9000000\nprecision,8\n\
    [bodies]\nradius,count\n2,200\n";

/// A ball that hits a box once, at time 0.5.
const HIT: &str = "[room]\nwidth,120\nheight,60\nframes,60\nwalls,open\n\
    [bodies]\nname,x,y,vx,radius,width,height,mass,color\n\
    ball,20,30,60,10,,,1,red\n=box,70,30,0,,20,10,1,#00f\n";
