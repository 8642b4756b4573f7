//! Variables, units and live formulas, from the command line to the tables.

use super::*;

/// A ball that is thrown level in a room of 40 by 30 metres, and falls for one second.
const THROW: &str = "[room]\nwidth,40 m\nheight,30 m\ngravity,g0\nduration,1\n\
    [variables]\nname,value,min,max\ng0,10 m/s2,0,30\nv0,36 km/h\n\
    [bodies]\nname,x (cm),y,vx,radius\nball,100,25 m,v0,20 cm\n";

fn last(folder: &Folder, film: &str, column: &str) -> f64 {
    folder.table(&format!("{film} --frames last"))[0][column].parse().unwrap()
}

#[track_caller]
fn assert_near(value: f64, expected: f64) {
    assert!((value - expected).abs() < 1e-9, "{value} is not {expected}");
}

#[test]
fn set_gives_a_variable_another_value() {
    let folder = Folder::with(THROW);
    folder.ok("datagen -o a.flip --set g0=4 --set v0=72km/h");
    assert_near(last(&folder, "a.flip", "x"), 1.0 + 20.0);
    assert_near(last(&folder, "a.flip", "y"), 25.0 - 4.0 / 2.0);
    assert!(folder.ok("datagen check datagen.csv").out.contains("v0 = 10 m/s"));
    folder.refuses("datagen -o b.flip --set g0=31", "its `max` is 30 m/s2");
    folder.refuses("datagen -o b.flip --set v0=3kg", "takes a speed");
}

#[test]
fn a_sweep_varies_variables_and_cells_in_any_units() {
    let folder = Folder::with(THROW);
    folder.write("runs.csv", "v0 (km/h);ball.x;ball.y\n4,5;2,5;\"max(20;1,5) m\"\n");
    folder.ok("datagen sweep datagen.csv runs.csv out --grid g0=2,min(600cm/s2,9)");
    for (run, gravity) in [2.0, 6.0].into_iter().enumerate() {
        let film = format!("out/00000{run}.flip");
        assert_near(last(&folder, &film, "x"), 2.5 + 1.25);
        assert_near(last(&folder, &film, "y"), 20.0 - gravity / 2.0);
    }
    let manifest = folder.text("out/manifest.csv");
    assert!(manifest.starts_with("run,v0 (km/h),ball.x,ball.y,g0,"), "{manifest}");
    assert!(manifest.contains("\n0,4.5,2.5,"), "{manifest}");
}

#[test]
fn a_setting_follows_its_variable_also_in_a_resumed_film() {
    let folder = Folder::filmed(&format!("{THROW}[changes]\ntime,setting,value\n500 ms,g0,2*g0\n"));
    assert_near(last(&folder, "a.flip", "vy"), -(10.0 * 0.5 + 20.0 * 0.5));
    folder.ok("datagen -o b.flip --frames 40");
    folder.refuses("datagen -o b.flip --resume --set v0=3", "cannot resume");
    folder.ok("datagen -o b.flip --resume");
    folder.ok("play diff a.flip b.flip");
}

#[test]
fn a_formula_that_stops_being_finite_names_its_cell_and_keeps_the_frames() {
    let folder = Folder::with("[room]\nduration,2\n[bodies]\nx,y,fx\n99,99,sqrt(1.01-t)\n");
    let ended = folder.run("datagen -o a.flip");
    assert_ne!(ended.status, Some(0));
    assert!(ended.err.contains("`fx` is not finite") && ended.err.contains("csv:5:7"), "{ended:?}");
    assert_eq!(folder.table("a.flip.part --frames 60").len(), 1);
}
