//! `datagen sweep`, and the commands that take its folder.

use super::*;

const RUNS: &str = "gravity;ball.vx;#remark\n0;30,5;=1+1\n9;;\n;-20..20;c\n";

fn files(folder: &Folder, name: &str) -> BTreeMap<String, Vec<u8>> {
    let entries = folder.path(name).read_dir().unwrap().flatten();
    entries
        .map(|entry| {
            (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap())
        })
        .collect()
}

fn manifest(folder: &Folder) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_path(folder.path("all/manifest.csv"))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn each_run_is_the_film_of_its_scene_and_shards_add_up_to_the_same_bytes() {
    let folder = Folder::with(HIT);
    folder.write("runs.csv", RUNS);
    let sweep = |rest: &str| {
        format!("datagen sweep datagen.csv runs.csv {rest} --grid drag=0,0.5 --seeds 4..5")
    };
    folder.ok(&sweep("all --threads 1"));
    let shards = [2, 0, 1].map(|shard| {
        folder.command(&sweep(&format!("shards -q --shard {shard}/3"))).spawn().unwrap()
    });
    assert!(shards.map(|mut shard| shard.wait().unwrap().success()) == [true; 3]);
    assert!(files(&folder, "all").len() == 13 && files(&folder, "all") == files(&folder, "shards"));

    folder.write("alone.csv", HIT.replace("30,60,10", "30,30.5,10"));
    folder.ok("datagen alone.csv alone.flip --set drag=0.5 --seed 5");
    folder.ok("play diff alone.flip all/000003.flip");
    let (row, totals) =
        (&manifest(&folder)[3], &folder.table("alone.flip totals --frames last")[0]);
    assert_eq!(
        ["run", "ball.vx", "#remark", "drag", "seed", "status"].map(|name| &row[name]),
        ["3", "30.5", "'=1+1", "0.5", "5", "ok"]
    );
    assert!(totals.iter().all(|(name, value)| row[name] == *value));
}

#[test]
fn a_failing_run_is_reported_and_a_second_sweep_does_only_what_is_missing() {
    let folder = Folder::with(HIT);
    folder.write("runs.csv", "ball.mass\n1\n-2\n3\n4\n");
    folder.refuses("datagen sweep datagen.csv runs.csv all", "runs.csv:3:1");
    let rows = manifest(&folder);
    assert_eq!(
        rows.iter().map(|row| &row["status"]).collect::<Vec<_>>(),
        ["ok", "failed", "ok", "ok"]
    );
    assert_eq!(rows[1]["error"], "`mass` cannot be `-2`");
    folder.write("runs.csv", "ball.mass\n1\n2\n3\n4,5\n");
    folder.write("all/000002.flip", &folder.read("all/000002.flip")[..900]);
    assert!(
        folder
            .ok("datagen sweep datagen.csv runs.csv all")
            .err
            .contains("3 made, 1 complete before")
    );
    assert_eq!(
        manifest(&folder).iter().map(|row| &row["mass"]).collect::<Vec<_>>(),
        ["2.0", "3.0", "4.0", "5.5"]
    );
}

#[test]
fn a_wrong_heading_is_refused_before_any_run() {
    let folder = Folder::with(HIT);
    for (flags, cause) in [
        ("--grid gravty=1", "did you mean `gravity`?"),
        ("--grid bal.vx=1", "did you mean `ball`?"),
        ("--grid ball.masss=1", "did you mean `mass`?"),
        ("--grid ball.flavour=1", "unknown column"),
        ("--grid seed=1 --seeds 1..2", "varied twice"),
        ("--seeds 0..99999999999", "more than 1000000 runs"),
        ("--seeds 1..2 --shard 2/2", "from 0"),
        ("", "varies nothing"),
    ] {
        folder.refuses(&format!("datagen sweep datagen.csv all {flags}"), cause);
    }
    assert!(!folder.path("all").exists());
}

#[test]
fn a_folder_is_exported_and_tabulated_film_by_film() {
    let folder = Folder::with(HIT);
    folder.ok("datagen sweep datagen.csv all --grid 1.y=20,40");
    folder.ok("play export all out/{name}/%d.png --frames 5..6");
    for (name, y) in [("000000", 20), ("000001", 40)] {
        assert_eq!(folder.image(&format!("out/{name}/6.png")).get_pixel(70, y).0, [0, 0, 255]);
    }
    let rows = folder.table("all --frames 0");
    assert_eq!(
        [1, 3].map(|row| [&rows[row]["film"], &rows[row]["top"]]),
        [["000000", "15.0"], ["000001", "35.0"]]
    );
    folder.refuses("play export all one.gif", "{name}");
    folder.write("all/000000.flip", "broken");
    folder.refuses("play export all {name}.gif", "1 of 2 films failed");
    assert!(folder.path("000001.gif").exists());
}

#[test]
fn a_layer_is_refused_where_it_cannot_be_exact() {
    let folder = Folder::filmed("[room]\nframes,0\n[bodies]\nradius,count\n1,65536");
    folder.refuses("play export a.flip a.png --layer mask", "ids up to 65534");
    folder.refuses("play export a.flip a.mp4 --layer mask", "cannot hold a mask");
    folder.refuses("play export a.flip a.png --layer flow", "cannot hold flow");
    folder.refuses("play export a.flip a.npy --layer mask --trails", "does not show");
}

#[test]
fn a_title_over_the_table_of_runs_is_skipped_with_a_warning() {
    let folder = Folder::with(HIT);
    folder.write("runs.csv", "My experiment\n\ngravity,ball.vx\n1,2\n3,4\n");
    assert!(folder.ok("datagen sweep datagen.csv runs.csv films").err.contains("title"));
    assert_eq!(folder.table("films/000001.flip --frames 0")[0]["vx"], "4.0");
}

#[test]
fn a_column_of_remarks_goes_to_the_manifest_with_a_warning() {
    let folder = Folder::with(HIT);
    folder.write(
        "runs.csv",
        "label,ball.vx,notes,status\nfirst,2,slow; dull,old\nsecond,4,e.g. fast,new\n",
    );
    assert_eq!(
        folder.ok("datagen sweep datagen.csv runs.csv all").err.matches("as a remark").count(),
        3
    );
    let row = &manifest(&folder)[1];
    assert_eq!(
        ["label", "notes", "#status", "status"].map(|name| &row[name]),
        ["second", "e.g. fast", "new", "ok"]
    );
    assert_eq!(folder.table("all/000001.flip --frames 0")[0]["vx"], "4.0");
    for heading in ["drag,gravty", "drag,ball.speeed", "drag,mass", "notes,more"] {
        folder.write("runs.csv", format!("{heading}\n1,2\n"));
        folder.refuses("datagen sweep datagen.csv runs.csv other", "runs.csv:1");
    }
}
