use std::process::Stdio;

use super::*;

#[test]
fn it_reads_datagen_csv_writes_input_csv_and_sums_up() {
    let folder = Folder::with(HIT);
    let ended = folder.ok("datagen");
    assert!(
        ended.out.is_empty() && ended.err.contains("61 frames, 2 bodies, 1 impact, energy error 0")
    );
    assert!(folder.text("input.csv").starts_with("flipbook-animation,1\n"));
    assert!(!folder.path("input.csv.part").exists());
    assert_eq!(folder.ok("datagen --quiet").err, "");
}

#[test]
fn the_command_line_overrides_the_room() {
    let folder = Folder::with(HIT);
    folder.ok("datagen -o a.flip --fps 10 --duration 2 --set gravity=3 --engine numba");
    let last = &folder.table("a.flip --frames last")[0];
    assert_eq!(last["frame"], "20");
    assert!((last["y"].parse::<f64>().unwrap() - 36.0).abs() < 1e-9);
    folder.refuses("datagen --set gravty=3", "did you mean `gravity`");
}

#[test]
fn the_film_is_the_same_for_any_threads_and_instruction_set() {
    for law in ["inverse-square", "inverse"] {
        let folder = Folder::with(&format!(
            "[room]\nattraction,50\nforce_law,{law}\nframes,3\ndt,0.02\n[bodies]\nradius,speed,count\n2..6,200,501"
        ));
        let film = |instructions: &str, threads: u32| {
            let mut command = folder.command(&format!("datagen datagen.csv - --threads {threads}"));
            let output = command.env("FLIPBOOK_SIMD", instructions).output().unwrap();
            assert!(output.status.success());
            output.stdout
        };
        let best = film("", 1);
        assert!(film("", 2) == best && film("avx2", 3) == best && film("scalar", 2) == best);
        folder.write("simd.flip", best);
        folder.ok("datagen -o naive.flip --engine naive");
        folder.ok("play diff simd.flip naive.flip --tolerance 1e-9");
    }
}

#[test]
fn a_film_is_piped_into_play() {
    let folder = Folder::with(HIT);
    folder.ok("datagen");
    let mut datagen =
        folder.command("datagen datagen.csv - -q").stdout(Stdio::piped()).spawn().unwrap();
    let diff =
        folder.command("play diff - input.csv").stdin(datagen.stdout.take().unwrap()).output();
    assert!(diff.unwrap().status.success() && datagen.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let folder = Folder::with("radius,speed,count\n2,50,300");
    folder.ok("datagen -o a.flip");
    for line in ["datagen datagen.csv -", "play table a.flip", "play convert a.flip -"] {
        let mut child =
            folder.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let ended = Ended::from(child.wait_with_output().unwrap());
        assert_eq!((ended.status, ended.err.as_str()), (Some(0), ""), "{line}");
    }
}

#[test]
fn no_failure_costs_an_earlier_film_or_the_scene() {
    let folder = Folder::with(HIT);
    folder.ok("datagen");
    let good = folder.read("input.csv");
    folder.write("bad.csv", "x,y\n1,oops");
    folder.refuses("datagen bad.csv", "bad.csv:2:3");
    folder.write(
        "wild.csv",
        "[room]\nwalls,open\ntime_scale,1e60\n[bodies]\nname,x,y,vx\nrocket,0,0,1e60",
    );
    folder.refuses("datagen wild.csv", "`rocket`");
    assert_eq!(folder.read("input.csv"), good);
    assert!(!folder.table("input.csv.part").is_empty());
    folder.refuses("datagen datagen.csv ./datagen.csv", "overwrite");
    folder.refuses("play convert input.csv input.csv", "overwrite");
    assert_eq!(folder.text("datagen.csv"), HIT);
}

#[test]
fn what_cannot_be_done_is_refused_by_name() {
    let folder = Folder::with(HIT);
    folder.refuses("datagen missing.csv", "missing.csv");
    folder.refuses("datagen datagen.csv film.mp4", ".flip");
    folder.refuses("datagen datagen.csv no/such/folder.csv", "cannot write");
    folder.refuses("datagen new nothing", "cradle");
}

#[test]
fn a_preview_without_a_display_still_leaves_the_film() {
    let folder = Folder::with(HIT);
    assert!(folder.ok("datagen --preview").err.contains("play export"));
    assert_eq!(folder.table("input.csv totals").len(), 61);
}

#[test]
fn an_image_file_is_found_beside_its_scene() {
    let folder = Folder::with("");
    std::fs::create_dir(folder.path("art")).unwrap();
    let art = RgbImage::from_fn(4, 2, |x, y| [60 * x as u8, 200 * y as u8, 9].into());
    art.save(folder.path("art/ship.png")).unwrap();
    folder.write(
        "art/scene.csv",
        "[room]\nwidth,4\nheight,2\nframes,0\n[bodies]\nx,y,sprite\n2,1,ship.png",
    );
    folder.ok("datagen art/scene.csv");
    folder.ok("play export input.csv a.png");
    assert_eq!(folder.image("a.png"), art);
}

#[test]
fn suns_need_no_scene_and_are_as_wide_as_the_root_of_their_mass() {
    let folder = Folder::with("not a scene");
    folder.ok("datagen --suns 60 --fps 5 --engine numpy --batch -o suns.flip");
    let totals = folder.table("suns.flip totals");
    assert_eq!((totals.len(), totals[0]["bodies"].as_str()), (301, "60"));
    let last = folder.table("suns.flip --frames last");
    assert!(last.len() < 60);
    for sun in last {
        let [radius, mass] = ["radius", "mass"].map(|column| sun[column].parse::<f64>().unwrap());
        assert!((2.0 * radius - mass.sqrt()).abs() < 1e-9);
    }
}

#[test]
fn check_sums_a_scene_up_and_writes_nothing() {
    let folder = Folder::with("[room]\nattraction,5\n[bodies]\ncount,start\n30\n12,1..2");
    let summary = folder.ok("datagen check datagen.csv").out;
    for fact in ["30 at the start", "12 later", "simd", "adaptive", "turns       yes", "as .flip"] {
        assert!(summary.contains(fact), "{summary}");
    }
    assert!(!folder.path("input.csv").exists());
    folder.refuses(
        "datagen check datagen.csv --set walls=wrap --set room_shape=circle",
        "cannot wrap",
    );
}

#[test]
fn check_tells_whether_bodies_turn_and_what_an_object_bears() {
    let folder = Folder::with(
        "[bodies]\nname,width,height,stiffness,strength,spin\njar,4,5,200,220\ntop,9,9,,,30",
    );
    let told = folder.ok("datagen check datagen.csv").out;
    for part in ["turns       yes", "`jar`: 20 particles", "speed of about 10"] {
        assert!(told.contains(part), "{told}");
    }
}
