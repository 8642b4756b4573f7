//! `--preview`, `--watch`, and films that grow as they are shown.

use std::io::Write;
use std::process::Stdio;

use super::screen::{Running, Screen, eventually};
use super::*;

/// As many editors and spreadsheets save.
fn save_by_renaming(folder: &Folder, scene: &str) {
    folder.write("new.tmp", scene);
    std::fs::rename(folder.path("new.tmp"), folder.path("datagen.csv")).unwrap();
}

fn exists(folder: &Folder, name: &str) {
    eventually(name, || folder.path(name).exists().then_some(()));
}

fn becomes_same(folder: &Folder, films: &str) {
    eventually(films, || {
        (folder.run(&format!("play diff {films}")).status == Some(0)).then_some(())
    });
}

#[test]
fn a_watcher_cancels_a_stale_run_and_keeps_the_last_good_film() {
    let folder = Folder::filmed(HIT);
    folder.write("datagen.csv", ENDLESS);
    let log = std::fs::File::create(folder.path("log")).unwrap();
    let _watcher =
        Running(folder.command("datagen --watch -o b.flip").stderr(log).spawn().unwrap());
    exists(&folder, "b.flip.part");
    save_by_renaming(&folder, HIT);
    becomes_same(&folder, "a.flip b.flip");
    folder.write("datagen.csv", HIT.replace("mass", "masss"));
    eventually("the error is told", || {
        folder.text("log").contains("did you mean `mass`?").then_some(())
    });
    folder.ok("play diff a.flip b.flip");
    assert!(!folder.path("b.flip.part").exists());
}

#[test]
fn a_watcher_notices_a_saved_image() {
    let folder =
        Folder::with("[room]\nframes,0\nwidth,4\nheight,4\n[bodies]\nx,y,sprite\n2,2,dot.png");
    let paint =
        |level| RgbImage::from_pixel(2, 2, [level; 3].into()).save(folder.path("dot.png")).unwrap();
    paint(50);
    let _watcher = Running(folder.command("datagen --watch -q -o a.flip").spawn().unwrap());
    exists(&folder, "a.flip");
    eventually("the film has the new image", || {
        let is_new = folder.drawn("").get_pixel(2, 2).0 == [200; 3];
        paint(200);
        std::thread::sleep(std::time::Duration::from_millis(200));
        is_new.then_some(())
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_does_not_outlive_a_watcher_that_is_killed() {
    let folder = Folder::with(ENDLESS);
    let watcher = Running(folder.command("datagen --watch -q -o a.flip").spawn().unwrap());
    exists(&folder, "a.flip.part");
    assert_eq!(folder.processes(), 2);
    drop(watcher);
    eventually("the run ends", || (folder.processes() == 0).then_some(()));
    assert!(!folder.path("a.flip.part").exists());
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_preview_shows_a_growing_film_and_the_run_outlives_it() {
    for film in ["a.flip", "a.csv"] {
        let folder = Folder::with(ENDLESS);
        let mut screen = Screen::open(&folder, &format!("datagen --preview -q -o {film}"));
        folder.ok("datagen -o start.flip --frames 5");
        screen.xdotool("key space Home Right Right Right");
        screen.is_titled("frame 3 of 9000000");
        screen.shows("start.flip --frames 3");
        screen.xdotool("key Escape");
        eventually("the window closes", || (folder.processes() == 1).then_some(()));
        let size = || folder.path(&format!("{film}.part")).metadata().unwrap().len();
        let before = size();
        eventually("the film grows on", || (size() > before).then_some(()));
        assert!(screen.play.0.try_wait().unwrap().is_none());
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_preview_stays_open_when_the_run_is_done() {
    let folder = Folder::with(HIT);
    let screen = Screen::open(&folder, "datagen --preview --quiet");
    screen.xdotool("key End");
    screen.shows("input.csv --frames last");
    screen.quit();
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_window_follows_a_pipe_and_a_file_and_takes_up_its_replacement() {
    let folder = Folder::filmed(HIT);
    let bytes = folder.read("a.flip");
    let (start, rest) =
        bytes.split_at(bytes.windows(4).rposition(|kind| kind == b"CHNK").unwrap() + 20);
    assert!(
        Command::new("mkfifo")
            .arg(folder.path("pipe"))
            .stdout(Stdio::null())
            .status()
            .unwrap()
            .success()
    );
    for name in ["pipe", "b.flip"] {
        let mut file = std::fs::File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(folder.path(name))
            .unwrap();
        file.write_all(start).unwrap();
        let screen = Screen::open(&folder, &format!("play {name}"));
        screen.xdotool("key space");
        screen.is_titled("of 16");
        file.write_all(rest).unwrap();
        drop(file);
        screen.is_titled("of 60");
        screen.xdotool("key End");
        screen.shows("a.flip --frames 60");
        if name == "b.flip" {
            folder.ok("datagen -o b.flip --frames 90 --set gravity=9");
            screen.shows("b.flip --frames 60");
        }
        screen.quit();
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_watched_window_keeps_its_time_and_view_and_shows_errors() {
    let folder = Folder::filmed(HIT);
    let screen = Screen::open(&folder, "datagen --watch --preview -q -o b.flip");
    screen.is_titled("playing");
    screen.xdotool("key End Left Left n");
    screen.shows("a.flip --frames 58 --names");
    save_by_renaming(&folder, &HIT.replace("walls,open", "gravity,9\ngrid,10"));
    folder.ok("datagen -o c.flip");
    screen.shows("c.flip --frames 58 --names");

    let good = screen.picture().unwrap();
    save_by_renaming(&folder, &HIT.replace("mass", "masss"));
    let broken = eventually("the error shows", || {
        screen.picture().filter(|now| now.get_pixel(1, 5).0 == [255, 112, 112])
    });
    assert!(broken.rows().zip(good.rows()).skip(100).all(|(now, before)| now.eq(before)));
    save_by_renaming(&folder, HIT);
    screen.shows("a.flip --frames 58 --names");
    save_by_renaming(&folder, ENDLESS);
    exists(&folder, "b.flip.part");
    screen.quit();
    assert_eq!(folder.processes(), 0);
}
