use std::f64::consts::PI;

use super::*;

fn filmed(scene: &str) -> Folder {
    let folder = Folder::with(scene);
    folder.ok("datagen -o a.flip");
    folder
}

#[test]
fn the_tables_hold_the_scenes_values() {
    let folder = filmed(HIT);
    assert_eq!(
        folder.ok("play table a.flip --frames 0").out,
        "frame,time,id,name,x,y,vx,vy,angle,spin,mass,radius,width,height\n\
         0,0.0,0,ball,20.0,30.0,60.0,0.0,0.0,0.0,1.0,10.0,,\n\
         0,0.0,1,'=box,70.0,30.0,0.0,0.0,0.0,0.0,1.0,,20.0,10.0\n"
    );
    assert_eq!(
        folder.ok("play table a.flip totals --frames last").out,
        "frame,time,bodies,bonds,mass,px,py,angular_momentum,kinetic,potential,energy,collisions\n\
         60,1.0,2,0,2.0,60.0,0.0,-1800.0,1800.0,0.0,1800.0,1\n"
    );
    assert_eq!(
        folder.ok("play table a.flip events").out,
        "frame,time,kind,a,b,x,y,impulse\n30,0.5,bounce,0,1,60.0,30.0,60.0\n"
    );
    assert_eq!(folder.ok("play table a.flip bonds").out, "frame,time,id,a,b,length,force\n");
    assert_eq!(folder.table("a.flip totals --frames 58..70").len(), 3);
    folder.refuses("play table a.flip --frames 61", "0 to 60");
}

#[test]
fn converting_loses_nothing() {
    let folder = filmed(HIT);
    folder.ok("play convert a.flip b.csv");
    folder.ok("play convert b.csv c.flip");
    for table in ["bodies", "totals", "events"] {
        assert_eq!(
            folder.table(&format!("c.flip {table}")),
            folder.table(&format!("a.flip {table}"))
        );
    }
}

#[test]
fn diff_names_the_first_and_the_largest_difference() {
    let folder = filmed(HIT);
    folder.ok("datagen -o b.csv --set restitution=0");
    let ended = folder.run("play diff a.flip b.csv");
    assert_eq!(ended.status, Some(1));
    assert!(
        ended.out.contains("frame 30, body 0 (ball): vx is 0.0 in the first film and 30.0"),
        "{ended:?}"
    );
    folder.ok("play diff a.flip b.csv --frames 0..29");
    folder.ok("play diff a.flip b.csv --tolerance 30");
    for (change, what) in [("--frames 59", "missing"), ("--set background=red", "background")] {
        folder.ok(&format!("datagen -o b.csv {change}"));
        let ended = folder.run("play diff a.flip b.csv --tolerance 1e9");
        assert!(ended.status == Some(1) && ended.out.contains(what), "{ended:?}");
    }
    folder.refuses("play diff a.flip datagen.csv", "scene");
}

#[test]
fn info_describes_a_film_known_by_its_content() {
    let folder = filmed(HIT);
    folder.write("misnamed.csv", folder.read("a.flip"));
    let info: serde_json::Value =
        serde_json::from_str(&folder.ok("play info misnamed.csv --json").out).unwrap();
    assert_eq!(
        (&info["format"], &info["frames"], &info["width"]),
        (&"flip".into(), &61.into(), &120.into())
    );
    assert_eq!(folder.ok("play info a.flip --scene").out, HIT);
}

#[test]
fn a_rectangle_is_pixel_exact_and_a_disc_has_its_area() {
    let folder = filmed(HIT);
    folder.ok("play export a.flip a.png");
    let image = folder.image("a.png");
    assert_eq!(image.dimensions(), (120, 60));
    for (x, y, pixel) in image.enumerate_pixels() {
        assert_eq!(pixel[2], if (60..80).contains(&x) && (25..35).contains(&y) { 255 } else { 0 });
    }
    let area = image.pixels().map(|pixel| f64::from(pixel[0]) / 255.0).sum::<f64>();
    assert!((area / (100.0 * PI) - 1.0).abs() < 0.003, "{area}");
    assert!(image.pixels().any(|pixel| (50..200).contains(&pixel[0])));
}

#[test]
fn a_sequence_is_numbered_by_frame_and_bmp_equals_png() {
    let folder = filmed(HIT);
    folder.ok("play export a.flip f%03d.bmp --frames 9..10");
    folder.ok("play export a.flip ten.png --frames 10");
    assert_eq!(folder.image("f010.bmp"), folder.image("ten.png"));
    assert_ne!(folder.image("f009.bmp"), folder.image("ten.png"));
    folder.refuses("play export a.flip one.png --frames 1..2", "%d");
}

#[test]
fn without_a_display_it_points_to_export() {
    filmed(HIT).refuses("play a.flip", "play export");
}
