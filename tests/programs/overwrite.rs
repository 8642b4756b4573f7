//! No command costs a user's file, or leaves two runs mixed.

use super::*;

const TABLE: &str = "city,people\nOslo,700000\n";

impl Folder {
    /// The command leaves `name` as it is, and replaces it with `--force`. From then on it needs none.
    #[track_caller]
    fn protects(&self, name: &str, content: impl AsRef<[u8]>, line: &str) {
        self.write(name, &content);
        self.refuses(line, "--force");
        assert!(self.read(name) == content.as_ref(), "{line}");
        self.ok(&format!("{line} --force"));
        assert!(self.read(name) != content.as_ref(), "{line}");
        self.ok(line);
    }

    fn names(&self, subfolder: &str) -> String {
        let entries = self.path(subfolder).read_dir().unwrap().flatten();
        let mut names: Vec<String> =
            entries.map(|entry| entry.file_name().into_string().unwrap()).collect();
        names.sort();
        names.join(" ")
    }
}

fn picture_file(format: image::ImageFormat) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    RgbImage::from_pixel(8, 8, image::Rgb([200, 30, 90])).write_to(&mut file, format).unwrap();
    file.into_inner()
}

#[test]
fn a_film_replaces_only_a_film() {
    let folder = Folder::filmed(HIT);
    for content in [HIT, TABLE, "64,48,1\n3,4,127\n", "1,2,0\n4,5,6\n", "[rooom]\n"] {
        folder.protects("b.csv", content, "datagen datagen.csv b.csv");
    }
    folder.protects("input.csv", TABLE, "datagen");
    folder.protects("a.csv", HIT, "play convert a.flip a.csv");
    folder.protects("b.flip", TABLE, "datagen -o b.flip --resume");
    folder.write("b.csv", TABLE);
    folder.refuses("datagen -o b.csv --watch", "--force");
    folder.write("b.flip", TABLE);
    folder.refuses("play edit -o b.flip", "--force");
    folder.refuses("datagen datagen.csv datagen.csv --force", "overwrite the input");

    folder.write("classic.csv", "64,48,1\n3,4,127,,,2,2,1000,5,0\n");
    folder.write("empty.csv", "");
    for line in ["datagen classic.csv", "datagen classic.csv", "datagen", "datagen -o empty.csv"] {
        folder.ok(line);
    }
}

#[test]
fn an_export_replaces_only_an_export() {
    use image::ImageFormat::{Bmp, Gif, Png};
    let folder = Folder::filmed(HIT);
    let header = format!("{:117}\n", "{'descr': '|u1', 'fortran_order': False, 'shape': (1,), }");
    let array = [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), &[7]].concat();
    for (name, content) in [
        ("a.png", picture_file(Png)),
        ("a.apng", picture_file(Png)),
        ("a.bmp", picture_file(Bmp)),
        ("a.gif", picture_file(Gif)),
        ("a.npy", array),
        ("a.npz", super::workbooks::zip(&[("mine.npy", "1")])),
        ("a.flo", folder.read("a.flip")),
    ] {
        folder.protects(name, content, &format!("play export a.flip {name} --frames 3"));
    }
    folder.protects(
        "a.svg",
        "<svg xmlns=\"http://www.w3.org/2000/svg\"/>",
        "play plot a.flip a.svg",
    );
    folder.protects("a.png", picture_file(Png), "play plot a.flip a.png");
    folder.protects("2.png", picture_file(Png), "play export a.flip %d.png --frames 0..3");
    folder.protects("a.gif", picture_file(Gif), "datagen -o b.flip --frames 3 --video a.gif");
    folder.write("a.png", picture_file(Png));
    folder.refuses("play diff a.flip b.flip --image a.png", "--force");
    folder.write("play.1", ".TH SoX 1\n");
    folder.refuses("play --man .", "play.1");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_replaces_only_an_export() {
    let folder = Folder::filmed(HIT);
    for kind in ["mp4", "webm"] {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg
            .args(["-v", "error", "-f", "lavfi", "-i", "color=d=0.1"])
            .arg(folder.path(&format!("own.{kind}")));
        assert!(ffmpeg.status().unwrap().success());
        let name = format!("a.{kind}");
        folder.protects(
            &name,
            folder.read(&format!("own.{kind}")),
            &format!("play export a.flip {name}"),
        );
    }
}

#[test]
fn an_export_that_the_scene_uses_as_an_image_is_kept() {
    let folder = Folder::filmed(HIT);
    std::fs::create_dir(folder.path("art")).unwrap();
    folder.ok("play export a.flip art/ship.png --size 12x6");
    folder.write("art/ship.csv", "[room]\nframes,2\n[bodies]\nx,y,sprite\n50,50,ship.png\n");
    folder.ok("datagen art/ship.csv text.csv");
    folder.ok("datagen art/ship.csv art/ship.flip");
    folder.refuses("play export text.csv art/ship.png", "uses this image");
    folder.refuses("play plot text.csv art/ship.png", "uses this image");
    folder.refuses("datagen art/ship.csv b.flip --video art/ship.png", "uses this image");
    // With other pixels it is still the file that the scene names.
    folder.ok("play export a.flip art/ship.png --size 24x12");
    folder.refuses("play export art/ship.flip art/ship.png", "uses this image");
    folder.ok("play export art/ship.flip art/ship.png --force");
}

#[test]
fn a_numbered_export_leaves_no_files_of_another_among_its_own() {
    let folder = Folder::filmed(HIT);
    folder.ok("datagen -o b.flip --frames 2 --set gravity=900");
    std::fs::create_dir(folder.path("out")).unwrap();
    folder.write("out/f09.png", picture_file(image::ImageFormat::Png));
    for range in ["3..4", "0..2", "1"] {
        folder.ok(&format!("play export a.flip out/f%02d.png --frames {range}"));
    }
    let first = folder.read("out/f02.png");
    folder.refuses("play export b.flip out/f%02d.png", "f03.png and 1 more are from an earlier");
    folder.refuses("play export a.flip out/f%02d.png --frames 0..2 --size 60x30", "earlier");
    assert!(folder.read("out/f02.png") == first);
    folder.ok("play export b.flip out/f%02d.png --force");
    assert_eq!(folder.names("out"), "f00.png f01.png f02.png f09.png");
}

#[test]
fn a_sweep_leaves_no_films_of_another_among_its_own() {
    let folder = Folder::with(HIT);
    std::fs::create_dir(folder.path("all")).unwrap();
    folder.protects("all/manifest.csv", TABLE, "datagen sweep datagen.csv all --seeds 1..4");
    folder.ok("datagen -o all/mine.flip");
    folder.refuses("datagen sweep datagen.csv all --seeds 1..2", "000002.flip and 1 more");
    folder.refuses(
        "datagen sweep datagen.csv all --seeds 5..8 --shard 0/2",
        "000001.flip and 1 more",
    );
    folder
        .refuses("datagen sweep datagen.csv all --grid ball.mass=1,-2,3,4", "000001.flip is from");
    assert_eq!(folder.table("all totals --frames 0").len(), 5);
    folder.ok("datagen sweep datagen.csv all --seeds 1..2 --force");
    assert_eq!(folder.names("all"), "000000.flip 000001.flip manifest.csv mine.flip");
    folder.ok("datagen sweep datagen.csv all --seeds 1..2 --frames 3 --shard 1/2 --force");
    assert_eq!(folder.names("all"), "000001.flip manifest.csv mine.flip");
    assert_eq!(folder.text("all/manifest.csv").lines().count(), 2);
}

#[test]
fn a_film_that_a_failed_run_has_not_replaced_is_left_out_of_the_folder() {
    let folder = Folder::with("[bodies]\nname,radius,count\nball,100,1\n");
    folder.ok("datagen sweep datagen.csv all --frames 0 --grid ball.count=1,2");
    folder
        .refuses("datagen sweep datagen.csv all --frames 0 --grid ball.count=1,900", "1 of 2 runs");
    assert_eq!(folder.table("all totals").len(), 1);
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through_and_a_private_film_stays_private() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with(HIT);
    std::fs::create_dir(folder.path("big")).unwrap();
    symlink("big/real.flip", folder.path("a.flip")).unwrap();
    symlink("datagen.csv", folder.path("b.csv")).unwrap();
    folder.ok("datagen -o a.flip --frames 2");
    std::fs::set_permissions(folder.path("big/real.flip"), PermissionsExt::from_mode(0o600))
        .unwrap();
    folder.ok("datagen -o a.flip --frames 9 --resume");
    assert!(folder.path("a.flip").is_symlink() && folder.names("big") == "real.flip");
    assert_eq!(folder.table("big/real.flip totals").len(), 10);
    assert_eq!(folder.path("a.flip").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    folder.refuses("play convert a.flip b.csv", "--force");
}

/// With `flock` replaced by one that fails, and by one that locks nothing.
#[cfg(target_os = "linux")]
#[test]
fn without_locks_each_run_publishes_its_own_film_and_shards_keep_all_rows() {
    use super::screen::{Running, eventually};
    for body in ["errno = ENOLCK; return -1;", "return 0;"] {
        let folder = Folder::with(ENDLESS);
        folder.write(
            "flock.c",
            format!("#include <errno.h>\nint flock(int file, int how) {{ {body} }}\n"),
        );
        let mut compiler = Command::new("cc");
        compiler
            .args(["-shared", "-fPIC", "-o", "flock.so", "flock.c"])
            .current_dir(folder.path(""));
        assert!(compiler.status().unwrap().success());
        let start = |line: &str| {
            Running(
                folder.command(line).env("LD_PRELOAD", folder.path("flock.so")).spawn().unwrap(),
            )
        };
        let signal = |name: &str, run: &Running| {
            Command::new("sh")
                .args(["-c", &format!("kill -{name} {}", run.0.id())])
                .status()
                .unwrap()
        };
        let has_seed = |seed: u32| {
            folder.ok(&format!("datagen -o start.flip --frames 0 --seed {seed}"));
            eventually("the run starts", || {
                (folder.run("play diff start.flip a.flip.part --frames 0").status == Some(0))
                    .then_some(())
            });
        };

        // The first run waits on a pipe, so that it is sure to end while the second is going.
        folder.ok("datagen -o whole.flip --frames 300 --seed 1");
        let (film, mut convert) =
            (folder.read("whole.flip"), folder.command("play convert - a.flip"));
        let mut first = Running(
            convert
                .env("LD_PRELOAD", folder.path("flock.so"))
                .stdin(std::process::Stdio::piped())
                .spawn()
                .unwrap(),
        );
        let mut pipe = first.0.stdin.take().unwrap();
        std::io::Write::write_all(&mut pipe, &film[..film.len() / 2]).unwrap();
        has_seed(1);
        let mut second = start("datagen -q -o a.flip --seed 2");
        has_seed(2);
        std::io::Write::write_all(&mut pipe, &film[film.len() / 2..]).unwrap();
        drop(pipe);
        assert!(first.0.wait().unwrap().success());
        signal("TERM", &second);
        assert_eq!(second.0.wait().unwrap().code(), Some(2));
        folder.ok("play diff whole.flip a.flip");
        has_seed(2);

        folder.write("small.csv", HIT);
        let shard = |shard| {
            start(&format!(
                "datagen sweep small.csv all -q --frames 0 --seeds 1..600 --shard {shard}/12"
            ))
        };
        let shards: Vec<Running> = (0..12).map(shard).collect();
        assert!(shards.into_iter().all(|mut shard| shard.0.wait().unwrap().success()));
        assert_eq!(folder.text("all/manifest.csv").lines().count(), 601);
    }
}

#[test]
fn a_shard_that_died_in_its_turn_does_not_hold_up_the_manifest() {
    let folder = Folder::with(HIT);
    std::fs::create_dir(folder.path("all")).unwrap();
    let left = std::fs::File::create(folder.path("all/manifest.csv.part")).unwrap();
    left.set_modified(std::time::UNIX_EPOCH).unwrap();
    folder.ok("datagen sweep datagen.csv all --seeds 1..1");
    drop(left);
    assert_eq!(folder.names("all"), "000000.flip manifest.csv");
}

#[test]
fn a_film_that_a_player_has_open_is_replaced_and_stays_whole_for_that_player() {
    let folder = Folder::filmed(HIT);
    let (before, mut open) =
        (folder.read("a.flip"), std::fs::File::open(folder.path("a.flip")).unwrap());
    folder.ok("datagen -o a.flip --frames 9");
    assert_eq!(folder.table("a.flip totals").len(), 10);
    let mut held = Vec::new();
    std::io::Read::read_to_end(&mut open, &mut held).unwrap();
    drop(open);
    assert!(held == before);
    assert_eq!(folder.names("."), "a.flip datagen.csv");
}

#[test]
fn a_growing_film_is_known_to_have_its_writer_and_can_be_read_meanwhile() {
    let (folder, is_claimed) = (Folder::with(ENDLESS), flipbook_cli::is_claimed);
    let mut run =
        super::screen::Running(folder.command("datagen -o a.flip --quiet").spawn().unwrap());
    let part = folder.path("a.flip.part");
    let frames = || {
        Some(folder.run("play table a.flip.part totals").out.lines().count())
            .filter(|&lines| lines > 1)
    };
    let (first, file) =
        (super::screen::eventually("a frame", frames), std::fs::File::open(&part).unwrap());
    super::screen::eventually("more frames", || {
        assert!((0..1000).all(|_| is_claimed(&file, &part)));
        frames().filter(|&lines| lines > first)
    });
    run.0.kill().unwrap();
    run.0.wait().unwrap();
    assert!(!is_claimed(&file, &part));
}
