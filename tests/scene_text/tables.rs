//! Tables as other programs and people write them.

use std::path::Path;

use flipbook_formats::animation::Reader;
use flipbook_formats::scene::draft::{Draft, Table};
use flipbook_formats::scene::{Column, Scene};
use flipbook_formats::{Origin, Walls};

fn parse(bytes: impl AsRef<[u8]>) -> Result<Scene, String> {
    Scene::parse(bytes.as_ref(), Path::new(""), &[]).map_err(|report| report.to_string())
}

fn column(scene: &Scene, column: Column) -> Vec<f64> {
    scene.rows.iter().filter_map(|row| row.span(column)).map(|span| span.low).collect()
}

/// The scene, and the same as the editor and a sweep write it.
fn both(text: &str) -> [Scene; 2] {
    let scene = parse(text).unwrap_or_else(|error| panic!("{text}\n{error}"));
    let draft = Draft::of(&scene).unwrap();
    assert_eq!(draft.rows(Table::Bodies).len(), scene.rows.len(), "{text}");
    [scene, parse(draft.to_string()).unwrap_or_else(|error| panic!("{draft}\n{error}"))]
}

#[test]
fn every_way_of_writing_a_table_gives_its_bodies() {
    let long_remark = format!("\"{}\"", "a line, or two\r\n".repeat(300));
    for text in [
        "x,y,vx,note\n150,70,5,big; slow; red\n350,70,-5,small; quick",
        "note;x;y;vx\nbig, slow, red;150;70;5\na, b;350;70;-5",
        "x\ty\tvx\tnote\n150\t70\t5\ta; b, c\n350\t70\t-5\td; e",
        &format!("x,y,note,vx\n150,70,{long_remark},5\n350,70,,-5"),
        "pos_x,pos_y,v_x\n150,70,5\n350,70,-5",
        "X0,Y0,vx0\n150,70,5\n350,70,-5",
        "[bodies]\nx position,y position,xvel\n150,70,5\n350,70,-5",
        "x0,x,y,vx\n1,150,70,5\n1,350,70,-5",
        "# Fields: x,y,vx\n150,70,5\n350,70,-5",
        "# the columns are x,y,vx\n150,70,5\n350,70,-5",
        "Data: x,y,vx\n150,70,5\n350,70,-5",
        "# x y vx\n1.5e+02 7.0e+01 5.0e+00\n3.5e+02 7.0e+01 -5.0e+00\n",
        "# Columns: x y vx\n150 70 5\n350 70 -5\n",
        "Trial one, again\n  x    y   vx  \n150   70    5\n350   70   -5\n",
        "Lab 2, gravity, friction\n\n[bodies]\nx;y;vx\n150;70;5\n350;70;-5",
        "x,y,vx\n---,---,---\nSTART\n150,70,5\n350,70,-5\nEND OF DATA\n=======",
    ] {
        for scene in both(text) {
            assert_eq!(column(&scene, Column::X), [150.0, 350.0], "{text}");
            assert_eq!(column(&scene, Column::Vx), [5.0, -5.0], "{text}");
        }
    }
}

#[test]
fn a_marker_line_is_skipped_with_a_warning_and_a_full_row_with_a_name_alone_is_a_body() {
    let [scene, _] = both("name,x,y\n*****\nTOP\nmoon,90,90\ndust,,\nBOTTOM");
    assert_eq!(
        (scene.rows.len(), scene.warnings.to_string().matches("is skipped").count()),
        (2, 3)
    );
    assert_eq!(parse("name,mass\nsun\nmoon,3").unwrap().rows.len(), 2);
}

#[test]
fn a_table_that_would_be_misread_is_refused_with_its_cause() {
    for (text, cause) in [
        ("name,x,y\nBEGIN\nEND", "no row of this file is read as a body"),
        ("[bodies]\nname|x|y\nmoon|1|2", "no row of this file is read as a body"),
        ("100,200,0\n300,200,0", "no row of this file is read as a body"),
        ("mass,east,north\n3,100,200", "under `east`, `north`"),
        ("[bodies]\nx,mass,altitude\n3,100,200", "under `altitude`"),
        ("x,y,speed,angle\n100,100,50,30", "`direction`"),
        ("gravity,high\n[bodies]\nx,y", "outside any section"),
        ("name,x,y\n\"sun,1,2\n\"moon\",3,4", "never closed"),
    ] {
        let error = parse(text).err().unwrap_or_else(|| panic!("accepted: {text}"));
        assert!(error.contains(cause), "{text}\n{error}");
    }
    for text in [
        "mass,#trial\n3,1",
        "x,y,speed,angle,direction\n99,99,5,30,0",
        "speed,angle,width,height\n5,30,9,2",
    ] {
        assert!(parse(text).unwrap().warnings.is_empty(), "{text}");
    }
}

#[test]
fn colours_with_fractions_within_0_to_1_are_shares() {
    let greens = |rows: &str| column(&parse(format!("r,g,b\n{rows}")).unwrap(), Column::Green);
    assert_eq!(greens("1,0.4,0\n0,1,0"), [102.0, 255.0]);
    assert_eq!(greens("0.2,0.2,0.2\n200,1,0\n0,1,0\n9.5,0.5,0"), [51.0, 1.0, 1.0, 0.5]);
    assert!(parse("r,g,b\n0,1,0").unwrap().warnings.to_string().contains("nearly black"));
    assert_eq!(parse("x,color\n1,1 0.4 0").unwrap().rows[0].colors()[0].0, [255, 102, 0, 255]);
}

#[test]
fn a_bare_table_that_the_default_room_would_not_show_gets_one_that_does() {
    for rows in
        ["0,0,2e30\n-2.3e11,0,6e23", "0.1,0.2,1\n0.9,0.8,1\n0.5,0.1,1", "5000,5000,1\n5100,5050,1"]
    {
        let [scene, written] = both(&format!("x,y,mass\n{rows}"));
        let (stage, view) = (scene.room.stage, &scene.room.view);
        assert_eq!((stage.walls, stage.origin), (Walls::Open, Origin::Center));
        let pixel = stage.scale / view.zoom;
        let offsets = |name, middle: Option<f64>| {
            column(&scene, name)
                .into_iter()
                .map(move |at| (at - middle.unwrap_or(0.0)).abs() / pixel)
        };
        let reach = offsets(Column::X, view.look_x)
            .map(|x| x / 512.0)
            .chain(offsets(Column::Y, view.look_y).map(|y| y / 384.0));
        assert!((0.5..0.9).contains(&reach.fold(0.0, f64::max)), "{rows}");
        assert!(
            column(&scene, Column::Radius)
                .iter()
                .all(|radius| (1.0..6.0).contains(&(radius / pixel)))
        );
        assert!(scene.warnings.to_string().contains("note: the default room"));
        assert_eq!(
            (&written.room, column(&written, Column::Radius)),
            (&scene.room, column(&scene, Column::Radius))
        );
    }
    for text in ["x,y\n100,100\n102,100", "x,y,radius\n5,5,20\n9,9,20", "[bodies]\nx,y\n5000,5"] {
        assert_eq!(parse(text).unwrap().room.stage.scale, 1.0, "{text}");
    }
    let scale = [("scale".to_owned(), "9".to_owned())];
    assert_eq!(Scene::parse(b"x,y\n5000,5", Path::new(""), &scale).unwrap().room.stage.scale, 9.0);
}

#[test]
fn a_guessed_encoding_is_named_in_scenes_and_in_films() {
    let scene = parse(b"name,x,y\n\xd1\xee\xeb\xed\xf6\xe5,100,100").unwrap();
    assert_eq!(scene.looks[0].name, "Солнце");
    assert!(scene.warnings.to_string().contains("read as windows-1251"));
    assert!(parse("\u{feff}name,x,y\nСолнце,100,100").unwrap().warnings.is_empty());
    let film =
        Reader::from_stream(&b"# Caf\xe9 cr\xe8me\n9,9,1\n1,1,1,1\n7\n"[..], "film").unwrap();
    assert!(film.warnings().to_string().contains("read as windows-1252"));
}
