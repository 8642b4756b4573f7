//! Scenes and tables of runs in `.xlsx` and `.ods` files, and images of every format.

use std::io::Write;

use super::*;

pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (name, content) in files {
        let (mut entry, config) = archive.new_file(name).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(content.as_bytes()).unwrap();
        let descriptor = writer.finish().unwrap().1;
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

/// A workbook of these comma-separated rows. A cell `=F:V` is a formula with its stored value, and
/// `\` is a line break.
pub fn xlsx(rows: &str) -> Vec<u8> {
    let cell = |row: usize, (column, text): (u8, &str)| {
        let place = format!("{}{row}", char::from(column));
        match text.strip_prefix('=').and_then(|formula| formula.split_once(':')) {
            Some((formula, value)) => format!("<c r='{place}'><f>{formula}</f><v>{value}</v></c>"),
            None if text.parse::<f64>().is_ok() => format!("<c r='{place}'><v>{text}</v></c>"),
            None => format!(
                "<c r='{place}' t='inlineStr'><is><t>{}</t></is></c>",
                text.replace('\\', "\n")
            ),
        }
    };
    let row = |(row, line): (usize, &str)| {
        let cells: String = (b'A'..).zip(line.split(',')).map(|entry| cell(row, entry)).collect();
        format!("<row r='{row}'>{cells}</row>")
    };
    let rows: String = (1..).zip(rows.lines()).map(row).collect();
    let link = |kind: &str, target: &str| {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(
            "<Relationships><Relationship Id='r' Type='{kind}' Target='{target}'/></Relationships>"
        )
    };
    zip(&[
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/sheet1.xml")),
        (
            "xl/workbook.xml",
            "<workbook><sheets><sheet name='A' sheetId='1' r:id='r'/></sheets></workbook>",
        ),
        (
            "xl/worksheets/sheet1.xml",
            &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ),
    ])
}

#[test]
fn a_workbook_gives_the_film_of_its_stored_values() {
    let folder = Folder::filmed(HIT);
    folder.write(
        "a.xlsx",
        xlsx(&HIT.replace("=box", "box").replace("ball,20,30,60", "ball,20,30,=2*30:60")),
    );
    folder.write("datagen.csv", HIT.replace("=box", "box"));
    folder.ok("datagen -o a.flip");
    assert_eq!(folder.ok("datagen a.xlsx b.flip --quiet").err, "");
    folder.ok("play diff a.flip b.flip");

    folder.write("runs.xlsx", xlsx("ball.vx\n=1/8:0.125\n1.234"));
    folder.ok("datagen sweep a.xlsx runs.xlsx all");
    let rows = folder.table("all --frames 0");
    assert_eq!([&rows[0]["vx"], &rows[2]["vx"]], ["0.125", "1.234"]);
}

#[test]
fn an_error_in_a_workbook_names_its_cell() {
    let folder = Folder::with(HIT);
    for (rows, cause) in [
        (
            "[text]\ntext\ntwo\\lines\n\n[bodies]\nname,x,y\na;b,5,far",
            "cell C7: `far` is not a number",
        ),
        ("x,y\n5,=A2*2:", "cell B2 has no stored value"),
        ("name,x,y,orbit\na,100,100,b", "cell A2"),
    ] {
        folder.write("a.xlsx", xlsx(rows));
        folder.refuses("datagen a.xlsx a.flip", cause);
    }
    folder.write("runs.xlsx", xlsx("drag,gravity\n1,2\n3,lots"));
    folder.refuses("datagen sweep datagen.csv runs.xlsx all", "cell B3");
    folder.write("a.ods", zip(&[("mimetype", "text/plain")]));
    folder.refuses("datagen a.ods a.flip", "cannot read the workbook");
}

#[test]
fn a_saved_workbook_is_followed() {
    use super::screen::{Running, eventually};
    let folder = Folder::with("");
    folder.write("a.xlsx", xlsx("x,y\n100,100"));
    let _watcher =
        Running(folder.command("datagen a.xlsx a.flip --watch -q --frames 1").spawn().unwrap());
    let has_x = |x: &str| folder.run("play table a.flip").out.contains(x).then_some(());
    eventually("the first film", || has_x(",100.0,100.0,"));
    folder.write("a.xlsx", xlsx("x,y\n250.5,100"));
    eventually("the second film", || has_x(",250.5,100.0,"));
}

#[test]
fn a_sprite_or_background_may_be_a_jpeg_or_a_gif() {
    let folder = Folder::with(
        "[room]\nframes,0\nbackground,sky.jpg\n[bodies]\nx,y,sprite\n50,50,ship.gif\n",
    );
    RgbImage::from_pixel(16, 16, image::Rgb([20, 90, 200])).save(folder.path("sky.jpg")).unwrap();
    RgbImage::from_pixel(8, 8, image::Rgb([250, 0, 0])).save(folder.path("ship.gif")).unwrap();
    folder.ok("datagen -o a.flip");
    let drawn = folder.drawn("");
    assert_eq!(drawn.get_pixel(50, 50).0, [250, 0, 0]);
    assert!(
        drawn
            .get_pixel(300, 300)
            .0
            .iter()
            .zip([20, 90, 200])
            .all(|(got, want)| got.abs_diff(want) <= 3)
    );
}
