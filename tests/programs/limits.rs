//! What is past a limit is refused by name, in 2 GB of memory.

use super::*;

impl Folder {
    #[track_caller]
    fn refuses_in_little_memory(&self, line: &str, cause: &str) {
        let ended = self.run_after("ulimit -v 2000000", line);
        assert!(ended.status == Some(2) && ended.err.contains(cause), "{line}\n{ended:?}");
    }
}

#[test]
fn a_scene_past_a_limit_is_refused() {
    let shattering = "[room]\ncollide,shatter\nshatter_min_radius,1e-9\nshatter_cooldown,0\nshatter_pieces,1000\n\
        [bodies]\nradius,speed,count\n20,300,20";
    let corners: String = (0..2001).map(|x| format!("{x} {} ", x * x)).collect();
    for (scene, cause) in [
        ("[room]\nwidth,100000", "16384"),
        ("100000,9,0", "16384"),
        ("9,9,1\n1,1,5,,,16000,16000", "67108864 pixels"),
        ("[bodies]\nsprite\na\n[sprite a 99999x2]\nred", "16384 pixels across"),
        ("radius,count\n1,6e6\n1,6e6", "10000000 bodies"),
        ("9,9,4000000000", "10000000"),
        ("width,height,stiffness,count\n100,100,5,1000", "2500000 particles"),
        ("[bodies]\nname,count,layout\na,4e6,hex\n[bonds]\na\na", "10000000 bonds"),
        (shattering, "would make more than"),
        ("[room]\nduration,1e12", "100000000 frames"),
        ("[room]\ndt,1e-12", "10000000 steps"),
        (&format!("x,points\n1,{corners}"), "2000 corners"),
        (&format!("x,y\r\n1,2\r\n{}", ",".repeat(2 << 20)), "line 3 is longer than 1 MiB"),
        (&"1\n".repeat(10_000_001), "10000000 lines"),
    ] {
        Folder::with(scene).refuses_in_little_memory("datagen -o a.flip --threads 2", cause);
    }
}

#[test]
fn a_scene_that_memory_cannot_hold_is_refused_with_its_size() {
    let folder = Folder::with("[room]\nwidth,16000\nheight,16000\n[bodies]\nradius,count\n1,9e6");
    for line in ["datagen -o a.flip --threads 2", "datagen check"] {
        folder.refuses_in_little_memory(line, "GB of memory");
    }
}

#[test]
fn a_large_image_is_refused_by_its_header() {
    let folder = Folder::with("x,y,sprite\n1,1,vast.png");
    let mut bytes = Vec::new();
    let mut png = png::Encoder::new(&mut bytes, 16_000, 16_000).write_header().unwrap();
    png.write_chunk(png::chunk::IDAT, &[]).unwrap();
    drop(png);
    folder.write("vast.png", bytes);
    folder.refuses_in_little_memory("datagen", "67108864 pixels");
}

#[test]
fn an_endless_line_is_refused_in_every_kind_of_file() {
    let folder = Folder::with("");
    for (start, line, cause) in [
        ("x,y\n", "datagen long.csv", "256 MiB"),
        ("9,9,1\n", "play info long.csv", "64 MiB"),
        ("flipbook-animation,1\n", "play info long.csv", "64 MiB"),
    ] {
        folder.write("long.csv", start);
        let file = std::fs::File::options().write(true).open(folder.path("long.csv"));
        file.unwrap().set_len(3 << 30).unwrap();
        folder.refuses_in_little_memory(line, cause);
    }
    folder.write("wide.csv", ",".repeat(30 << 20));
    folder.refuses_in_little_memory("play info wide.csv", "20000000 cells");
}
