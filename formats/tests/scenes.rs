//! Scene files as people write and save them.

use std::path::Path;

use flipbook_formats::scene::{Column, Scene, Span};
use flipbook_formats::{Color, Walls};

const NAMED: &str = "# Two moons, and a comment; with \"marks\n[room]\nwidth,640\ngravity,-9.5\n\n\
    [bodies]\nname,x,y,vx,mass,color,sprite\nCéline,10,20.25,-3..0.5,1200,#f80\n\
    Güllü,30,40,,2,255 0 0|teal,dot\n[sprite dot]\n#fff,.\n,127\n";
const CLASSIC: &str = "64,48,2,0.5,0.25,9\n3,4,127,,,8,2,1200,-1.5,2\n9,9,,,,2,1\n1,2,3\n200\n";

fn parse(bytes: impl AsRef<[u8]>) -> Result<Scene, String> {
    Scene::parse(bytes.as_ref(), Path::new(""), &[]).map_err(|report| report.to_string())
}

/// All that a scene means, without the lines on which it said so.
fn meaning(scene: &Scene) -> String {
    use Column::*;
    let rows = scene.rows.iter().map(|row| {
        ([X, Y, Vx, Vy, Width, Height, Mass].map(|column| row.span(column)), row.colors())
    });
    format!(
        "{:?} {:?} {:?} {:?}",
        scene.room,
        scene.looks,
        scene.pictures,
        rows.collect::<Vec<_>>()
    )
}

/// The text with each line that is no comment rewritten from its cells.
fn rewritten(text: &str, rewrite: impl Fn(Vec<&str>) -> String) -> String {
    let line = |line: &str| {
        if line.starts_with("# ") { line.into() } else { rewrite(line.split(',').collect()) }
    };
    text.lines().map(|text| line(text) + "\n").collect()
}

fn with_decimal_commas(cell: &str) -> String {
    if cell == "." { cell.into() } else { cell.replace('.', ",").replace(",,", "..") }
}

#[test]
fn every_way_of_saving_a_scene_gives_the_same_scene() {
    for clean in [NAMED, CLASSIC] {
        let german = rewritten(clean, |cells| {
            cells.into_iter().map(with_decimal_commas).collect::<Vec<_>>().join(";")
        });
        let texts = [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.trim_end().to_owned(),
            format!("\u{feff}{clean}"),
            format!("My scene\n\n```csv\n{clean}```\nEnjoy!\n"),
            format!("sep=;\n{german}"),
            german.replace(';', "\t"),
            german,
            rewritten(clean, |cells| cells.join(" , ")),
            rewritten(clean, |cells| format!("\"{}\"", cells.join("\", \""))),
            rewritten(clean, |cells| cells.join(",") + &",".repeat(12 - cells.len())),
            clean.replace("1200", "1.2E+03").replace(",-", ",\u{2212}").replace(",2,", ",2.0,"),
        ];
        let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let windows_1252 = clean.chars().map(|letter| letter as u8).collect();
        for bytes in texts.into_iter().map(String::into_bytes).chain([utf16, windows_1252]) {
            let shown = String::from_utf8_lossy(&bytes).into_owned();
            let scene = parse(bytes).unwrap_or_else(|error| panic!("{error}\n{shown}"));
            assert_eq!(meaning(&scene), meaning(&parse(clean).unwrap()), "{shown}");
        }
    }
}

#[test]
fn a_named_scene_means_what_it_says() {
    let scene = parse(NAMED).unwrap();
    assert_eq!(
        (scene.room.stage.width, scene.room.stage.height, scene.room.gravity),
        (640, 768, -9.5)
    );
    assert_eq!(scene.rows[0].span(Column::Vx), Some(Span { low: -3.0, high: 0.5 }));
    assert_eq!(scene.rows[1].colors(), [Color::rgb(255, 0, 0), Color::rgb(0, 128, 128)]);
    assert_eq!(
        scene.pictures[0].pixels(),
        [Color::WHITE, Color::CLEAR, Color::CLEAR, Color::rgb(127, 127, 127)]
    );
    assert!(scene.warnings.is_empty());
}

#[test]
fn a_classic_scene_is_in_metres_and_kilograms() {
    let scene = parse(CLASSIC).unwrap();
    let number = |column| scene.rows[0].span(column).unwrap().low;
    assert_eq!([Column::X, Column::Y, Column::Vx].map(number), [3.5, 2.5, -1.5]);
    assert_eq!(number(Column::Mass), 8.0 * 2.0 * 0.25 * 1200.0);
    assert_eq!(
        (scene.room.last_frame(), scene.room.frame_time(), scene.room.stage.walls),
        (9, 0.25, Walls::Open)
    );
    assert_eq!(parse("9,9,1\n1,1,50").unwrap().room.last_frame(), 0);
    assert_eq!(parse("9,9,1\n1,1,50,,,1,1,,3,0").unwrap().room.last_frame(), 600);
}

#[test]
fn a_bare_table_is_told_from_labels_over_a_classic_scene() {
    for table in ["x,y\n1,2\n3,4", "# x,y\n1e0,2\n3,4", ",X,Y\n0,1,2\n1,3,4", ",x,y\n7,1,2\n2,3,4"]
    {
        let scene = parse(table).unwrap();
        assert_eq!(scene.rows[1].span(Column::X), Some(Span::of(3.0)), "{table}");
    }
    for labels in
        ["width,height,count", "# width,height,count\n# x,y,r,g,b", "# x,y,r,g,b,width,height"]
    {
        assert_eq!(
            parse(format!("{labels}\n50,40,1\n1,2,3,4,5,6,7")).unwrap().room.stage.width,
            50,
            "{labels}"
        );
    }
}

#[test]
fn an_error_shows_the_place_the_cell_and_the_remedy() {
    let error = parse("[bodies]\nname,x,y,masss").unwrap_err();
    assert!(
        error.contains("2 | name,x,y,masss\n  |          ^^^^^ did you mean `mass`?"),
        "{error}"
    );
}

#[test]
fn what_is_wrong_or_ambiguous_is_refused_with_its_cause() {
    for (text, cause) in [
        ("[room]\ng,9.8", "attraction"),
        ("[room]\ngravty,1", "`gravity`"),
        ("[room]\nwalls,bounse", "`bounce`"),
        ("[room]\ngravity,9,8", "one value"),
        ("[room]\nduration,1\nframes,2", "twice"),
        ("[room]\nwidth,20000", "16384"),
        ("[room]\nsolver,exact\n[bodies]\nradius,spin\n3,9", "does not turn has a `spin`"),
        ("[room]\nsolver,rigid\nturns,no", "set twice"),
        ("[bodies]\nx,points\n1,0 0 9 9 9 0 0 9", "edges from corners 1 and 3 meet"),
        ("[bodies]\nx,points\n1,0 0 4 4 9 9", "no area"),
        ("[bodies]\nx,points\n1,0 0 4 4 9", "no y"),
        ("[bodies]\nradius,strength\n3,9", "without `stiffness`"),
        ("[bodies]\nname,x\nball,1\n[bonds]\na,b\nball,bal", "did you mean `ball`"),
        ("[bodies]\nname,x\nball,1\n[bonds]\na,b\nball,ball", "bonded to itself"),
        ("[bodies]\nname,count\np,2\nq,3\n[bonds]\na,b\np,q", "is 2 bodies"),
        ("[bodies]\nname,count\np,2\n[bonds]\na,kind\np,spring", "no `stiffness`"),
        (
            "[bodies]\nname,stiffness\np,2\nq\n[bonds]\na,b,kind,motor\np,q,hinge,9",
            "cannot grip an object",
        ),
        (
            "[bodies]\nname,stiffness\np,2\n[changes]\ntime,body,setting,value\n1,p,x,3",
            "of an object",
        ),
        ("[rooom]", "`[room]`"),
        ("gravity,5\n[bodies]\nx,y", "outside any section"),
        ("x,y,r\n1,2,3", "`radius`"),
        ("x,y,mass (stone)\n1,2,3", "`mass`"),
        ("x,y,mass\n1,2,0", "above 0"),
        ("x,y\n#REF!,2", "spreadsheet"),
        ("x,y\nNaN,2", "not a number"),
        ("x,y\n2024-03-01,2", "date"),
        ("x,y\n(5),2", "ambiguous"),
        ("x,y\n\"1,234\",2", "ambiguous"),
        ("x;y\n1.234;2,5", "ambiguous"),
        ("x,y\n1,2,3", "no column"),
        ("x,y\n\"1,2", "never closed"),
        ("x,y,width\n1,2,3", "`height`"),
        ("x,y,vx,speed\n1,2,3,4", "both"),
        ("x,y,color\n1,2,purpel", "`purple`"),
        ("x,y,sprite\n1,2,none.png", "none.png"),
        ("[sprite a]\n#ggg", "not a colour"),
        ("name,orbit\nearth,sun\nsunn", "`sunn`"),
        ("name,orbit\na,b\nb,a", "circle"),
        ("name,orbit,count\na,,2\nb,a", "not one body"),
        ("x,start,end\n1,2,1", "before it starts"),
        ("[bodies]\nname\na\n[changes]\ntime,body,setting,value\n1,b,vx,2", "no body named"),
        ("[changes]\ntime,body,setting,value\n1,,scale,2", "cannot change"),
        ("9,9,2\n1,1,50", "holds 1"),
        ("9,9,1\n1,1,,,,2,2\n7\n7", "2 of its 4"),
        ("9,9,1\n1,1,256,0,0,1,1", "255"),
        ("", "no scene"),
    ] {
        let error = parse(text).err().unwrap_or_else(|| panic!("accepted: {text}"));
        assert!(error.contains(cause), "{text}\n{error}");
    }
}

#[test]
fn what_is_only_doubtful_gets_a_warning() {
    for (text, cause) in [
        ("x,y,notes\n1,2,hello", "ignored"),
        ("Planets\nx,y\n1,2", "title"),
        ("x;y\n1.000;2", "thousands"),
        ("9,9,1\n1,2,127,8,3", "1,2,127,,,8,3"),
        ("9,9,1\n1,1,50\n2,2,50", "rest is ignored"),
        ("9,9,0,1,1,1,7", "after `steps`"),
    ] {
        let warnings = parse(text).unwrap().warnings.to_string();
        assert!(warnings.contains(cause), "{text}\n{warnings}");
    }
}

#[test]
fn up_to_twenty_errors_are_listed_at_once() {
    let errors = |rows| {
        parse(format!("x,y\n{}", "1,oops\n".repeat(rows))).unwrap_err().matches("error:").count()
    };
    assert_eq!([errors(3), errors(500)], [3, 20]);
}
