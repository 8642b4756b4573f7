//! Stored films. They guard against change; the engine's tests show what is right.

use super::*;

/// Samples whose films are too large to keep. They need only start.
const LARGE: [&str; 5] = ["galaxies", "planets", "grains", "mosaic", "glass"];

fn stored(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

/// After a change that is meant, `FLIPBOOK_BLESS=1 cargo test --release golden` writes the films anew.
#[test]
fn every_sample_gives_its_golden_film_also_with_decimal_commas() {
    let folder = Folder::with("");
    let listing = folder.ok("datagen new").out;
    let names: Vec<&str> = listing.lines().filter_map(|line| line.split(' ').next()).collect();
    let folders = ["../samples", "../samples/lessons"].into_iter();
    let scenes = folders.flat_map(|folder| stored(folder).read_dir().unwrap().flatten());
    assert_eq!(
        names.len(),
        scenes.filter(|file| file.path().extension().is_some_and(|e| e == "csv")).count()
    );
    for name in names {
        if LARGE.contains(&name) {
            folder.write("datagen.csv", folder.ok(&format!("datagen new {name}")).out);
            assert_eq!(folder.ok("datagen -o new.flip --quiet --frames 1").err, "", "{name}");
            continue;
        }
        let golden = stored(&format!("golden/{name}.flip"));
        for flag in ["", "--decimal-comma"] {
            folder.write("datagen.csv", folder.ok(&format!("datagen new {name} {flag}")).out);
            let brief = "--quiet --fps 3 --frames 4 --set events=structural --set precision=0.001";
            assert_eq!(folder.ok(&format!("datagen -o new.flip {brief}")).err, "", "{name}");
            if flag.is_empty() && std::env::var_os("FLIPBOOK_BLESS").is_some() {
                std::fs::write(&golden, folder.read("new.flip")).unwrap();
            }
            std::fs::copy(&golden, folder.path(&format!("{name}.flip"))).unwrap();
            folder.ok(&format!("play diff {name}.flip new.flip"));
        }
    }
}

/// The files in `versions` were written from the scene beside them, and never change.
#[test]
fn a_film_of_every_format_version_still_opens() {
    let folder = Folder::with(&std::fs::read_to_string(stored("versions/scene-1.csv")).unwrap());
    folder.ok("datagen -o now.flip");
    for name in ["film-1.flip", "film-1.csv"] {
        std::fs::copy(stored("versions").join(name), folder.path(name)).unwrap();
        // Their frame 0 is rounded to a quarter of a pixel, and to 1 for velocities.
        // The hinge's first force is now that of the motion which it allows, and is all that differs.
        let told = folder.run(&format!("play diff {name} now.flip --frames 0 --tolerance 0.5")).out;
        assert!(
            told.lines().count() == 2 && told.lines().all(|line| line.contains("bond 11: force")),
            "{told}"
        );
        let [stored, now] =
            [name, "now.flip"].map(|film| folder.table(&format!("{film} --frames 0")));
        for (stored, now) in stored.iter().zip(&now) {
            let rounded = [("x", 0.25), ("y", 0.25), ("vx", 1.0), ("vy", 1.0)];
            let exact = ["angle", "spin", "mass", "radius", "width", "height"]
                .map(|column| (column, 1e-10));
            for (column, step) in rounded.into_iter().chain(exact) {
                let [stored, now] = [stored, now].map(|row| row[column].parse().unwrap_or(0.0f64));
                assert!((stored - (now / step).round_ties_even() * step).abs() <= 1e-9, "{column}");
            }
        }
    }
    folder.ok("play diff film-1.flip film-1.csv");
    assert_eq!(folder.table("film-1.flip events"), folder.table("film-1.csv events"));
}
