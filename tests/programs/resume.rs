//! `datagen --resume`, after a kill, after Ctrl-C and for a longer film.

use std::process::{Child, Stdio};
use std::time::Duration;

use super::*;

/// Enough bodies for rounded frames.
const GAS: &str =
    "[room]\nwidth,400\nheight,300\ngravity,50\n[bodies]\nradius,speed,count\n2,90,1200";
const ENDLESS: &str = "datagen -o a.flip --frames 90000";

impl Folder {
    /// Starts a run, and waits until its checkpoint has a state.
    fn checkpointed(&self, line: &str) -> Child {
        let child = self.command(line).stderr(Stdio::piped()).spawn().unwrap();
        let size = || self.path("a.flip.ckpt").metadata().map_or(0, |about| about.len());
        while size() < 10_000 {
            std::thread::sleep(Duration::from_millis(5));
        }
        child
    }

    /// Resumes to a little beyond the frames in `a.flip.part`, and compares with an unbroken run.
    fn assert_resumes(&self) {
        let frames = format!("--frames {}", self.table("a.flip.part totals").len() + 30);
        assert!(self.ok(&format!("datagen -o a.flip --resume {frames}")).err.contains("going on"));
        self.ok(&format!("datagen -o whole.flip {frames}"));
        assert!(self.read("a.flip") == self.read("whole.flip"));
        assert_eq!(self.0.path().read_dir().unwrap().count(), 3);
    }
}

#[test]
fn a_killed_run_goes_on_to_the_bytes_of_an_unbroken_one() {
    let folder = Folder::with(GAS);
    let mut child = folder.checkpointed(ENDLESS);
    folder.refuses(&format!("{ENDLESS} --resume"), "another run is writing");
    child.kill().unwrap();
    child.wait().unwrap();
    folder.refuses(&format!("{ENDLESS} --resume --seed 2"), "has changed");
    folder.assert_resumes();
}

#[cfg(unix)]
#[test]
fn ctrl_c_or_sigterm_leaves_a_playable_film_that_can_be_resumed() {
    for kill in ["kill -INT $0", "kill -TERM $0; kill -TERM $0"] {
        let folder = Folder::with(GAS);
        let child = folder.checkpointed(ENDLESS);
        Command::new("sh").args(["-c", kill, &child.id().to_string()]).status().unwrap();
        let ended = Ended::from(child.wait_with_output().unwrap());
        assert!(ended.status == Some(2) && ended.err.contains("--resume"), "{ended:?}");
        assert_eq!(folder.ok("play table a.flip.part totals").err, "");
        folder.assert_resumes();
    }
}

#[test]
fn a_finished_film_is_made_longer_and_a_complete_one_is_left_alone() {
    for scene in [GAS, HIT] {
        let folder = Folder::with(scene);
        folder.ok("datagen -o whole.flip --frames 70");
        folder.ok("datagen -o a.flip --frames 20 --resume");
        assert!(folder.ok("datagen -o a.flip --frames 70 --resume").err.contains("from frame 20"));
        for frames in [70, 5] {
            let ended = folder.ok(&format!("datagen -o a.flip --frames {frames} --resume"));
            assert!(ended.err.contains("nothing to do"));
            assert!(folder.read("a.flip") == folder.read("whole.flip"));
        }
    }
}

#[test]
fn any_change_but_of_length_and_wording_is_refused() {
    let scene = "[room]\nframes,9\n[bodies]\nx,y,vx,sprite\n9,9,5,dot.png\n[changes]\ntime,setting,value\n1,gravity,5";
    let folder = Folder::with(scene);
    let paint = |red: u8| {
        RgbImage::from_pixel(2, 2, [red, 0, 0].into()).save(folder.path("dot.png")).unwrap()
    };
    paint(200);
    folder.ok("datagen -o a.flip");
    let before = folder.read("a.flip");
    let refuses = |flags: &str| {
        folder.refuses(&format!("datagen -o a.flip --resume --frames 20 {flags}"), "has changed")
    };
    refuses("--set gravity=1");
    refuses("--fps 30");
    for (old, new) in [("9,9,5", "9,9,5.000001"), ("gravity,5", "gravity_x,5"), ("\n1,", "\n2,")] {
        folder.write("datagen.csv", scene.replace(old, new));
        refuses("");
    }
    folder.write("datagen.csv", format!("# reworded\r\n{}", scene.replace("9,9,5", "9.0, 9, 5e0")));
    paint(201);
    refuses("");
    assert!(folder.read("a.flip") == before);
    paint(200);
    folder.ok("datagen -o a.flip --resume --frames 20");
    assert_eq!(folder.table("a.flip totals").len(), 21);
}

#[test]
fn without_a_usable_checkpoint_a_run_starts_over() {
    let folder = Folder::with(HIT);
    folder.ok("datagen -o whole.flip");
    folder.write("a.flip.ckpt", "junk");
    folder.write("a.flip.part", &folder.read("whole.flip")[..300]);
    assert!(folder.ok("datagen -o a.flip --resume").err.contains("damaged"));
    assert!(folder.read("a.flip") == folder.read("whole.flip"));
    folder.refuses("datagen --resume", "needs a `.flip` file");
}

#[test]
fn a_huge_text_film_gets_a_hint_before_it_is_written() {
    let folder = Folder::with(GAS);
    let mut child =
        folder.command("datagen --frames 900000").stderr(Stdio::piped()).spawn().unwrap();
    let first =
        std::io::BufRead::lines(std::io::BufReader::new(child.stderr.take().unwrap())).next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(first.unwrap().unwrap().contains("as text this film may take about"));
}
