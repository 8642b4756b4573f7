//! A full disk, a kill, a damaged film and awkward names.

use super::*;

const BUSY: &str =
    "[room]\nwidth,200\nheight,200\nframes,40\n[bodies]\nradius,speed,count\n3,90,200";

fn names_in(folder: &Folder) -> Vec<String> {
    let entries = folder.path("").read_dir().unwrap().flatten();
    let mut names: Vec<String> =
        entries.map(|entry| entry.file_name().to_string_lossy().into()).collect();
    names.sort();
    names
}

/// A limit on the size of files stands for a full disk if its signal is ignored, and else for a kill.
fn outlasts_a_full_disk_and_a_kill(folder: &Folder, line: &str, output: &str) {
    folder.ok(line);
    let good = folder.read(output);
    let full = folder.run_after("trap '' XFSZ; ulimit -f 2", line);
    assert!(full.status == Some(2) && full.err.contains("error"), "{line}\n{full:?}");
    assert_ne!(folder.run_after("ulimit -c 0; ulimit -f 2", line).status, Some(0), "{line}");
    assert!(folder.read(output) == good, "{line}");
    folder.ok(line);
    assert!(!names_in(folder).iter().any(|name| name.ends_with(".part")), "{line}");
}

#[test]
fn a_full_disk_or_a_kill_costs_no_earlier_file() {
    let folder = Folder::filmed(BUSY);
    for command in [
        "datagen -o b.flip",
        "datagen -o b.csv",
        "play convert a.flip c.csv",
        "play convert b.csv c.flip",
        "play plot a.flip a.svg",
        "play plot a.flip plot.png",
    ] {
        outlasts_a_full_disk_and_a_kill(&folder, command, command.rsplit(' ').next().unwrap());
    }
    for name in ["a.gif", "a.apng", "a.png", "a.bmp", "a.npy", "a.npz", "a.flo"] {
        outlasts_a_full_disk_and_a_kill(&folder, &format!("play export a.flip {name}"), name);
    }
}

#[test]
fn a_cut_film_plays_with_a_warning_and_a_damaged_chunk_is_never_shown() {
    let folder = Folder::filmed(BUSY);
    let (mut bytes, whole) = (folder.read("a.flip"), folder.ok("play table a.flip").out);
    let middle = bytes.len() * 3 / 4;
    folder.write("cut.flip", &bytes[..middle]);
    let cut = folder.ok("play table cut.flip");
    assert!(cut.err.contains("cut short after 17 frames") && whole.starts_with(&cut.out));
    bytes[middle] ^= 4;
    folder.write("bad.flip", bytes);
    for line in [
        "play export bad.flip a.gif",
        "play diff a.flip bad.flip",
        "play convert bad.flip b.csv",
        "play plot bad.flip a.svg",
        "play info bad.flip",
    ] {
        folder.refuses(line, "checksum");
    }
    let shown = folder.run("play table bad.flip");
    assert!(shown.status == Some(2) && whole.starts_with(&shown.out));
    assert_eq!(names_in(&folder), ["a.flip", "bad.flip", "cut.flip", "datagen.csv"]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_takes_any_name_and_outlasts_a_full_disk() {
    let folder = Folder::filmed(BUSY);
    outlasts_a_full_disk_and_a_kill(&folder, "play export a.flip a.mp4", "a.mp4");
    for name in ["-y.mp4", "http:a.mp4", "pipe:1.webm", "50%.mp4", "a%d.mp4"] {
        folder.ok(&format!("play export --frames 0..2 -- a.flip {name}"));
        std::fs::remove_file(folder.path(name)).unwrap();
        folder.ok(&format!("datagen --frames 2 --output=-o.flip --video={name}"));
        assert!(folder.read(name).len() > 500, "{name}");
    }
}
