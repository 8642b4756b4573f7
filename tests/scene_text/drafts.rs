//! Editing a scene's text leaves all else in it as it was.

use std::path::Path;

use flipbook_formats::scene::Scene;

use flipbook_formats::scene::draft::{Draft, Table};

fn parse(text: &str) -> Scene {
    Scene::parse(text.as_bytes(), Path::new(""), &[])
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// With the first body's `x` at 1.125, a `mass` for it, one more body, and gravity.
fn edited(text: &str) -> String {
    let mut draft = Draft::of(&parse(text)).unwrap();
    let (row, number) = (draft.rows(Table::Bodies)[0], draft.spell(1.125));
    draft.set(row, "x", &number);
    draft.set(row, "mass", "7");
    draft.add(Table::Bodies, &[("x", "8"), ("y", "9")]);
    draft.set_room("gravity", "5");
    let scene = parse(&draft.to_string());
    let x = |row: &flipbook_formats::scene::BodyRow| {
        row.span(flipbook_formats::scene::Column::X).unwrap().low
    };
    assert_eq!(
        (x(&scene.rows[0]), x(scene.rows.last().unwrap()), scene.room.gravity),
        (1.125, 8.0, 5.0)
    );
    draft.to_string()
}

#[test]
fn comments_order_separator_and_unknown_columns_stay() {
    let before = "sep=;\r\n# Mine\r\n[Bodies];;;\r\nY;remark;X;;\r\n2,5;\"a;\r\nb\";1;;\r\n# between\r\n3 ; keep ; 4\r\n\r\n\
        [room]\r\ngravity_y;1\r\n# the end";
    let after = "sep=;\r\n# Mine\r\n[Bodies];;;\r\nY;remark;X;mass;\r\n2,5;\"a;\r\nb\";1,1250;7;\r\n# between\r\n3 ; keep ; 4\r\n9;;8\r\n\r\n\
        [room]\r\ngravity_y;5\r\n# the end";
    assert_eq!(edited(before), after);
}

#[test]
fn a_bare_table_gains_its_sections() {
    let room = "[room]\ngravity,5\n\n[bodies]\n";
    assert_eq!(edited("# x,y\n1,2"), format!("{room}x,y,mass\n1.125,2,7\n8,9\n"));
    assert_eq!(
        edited(",x,y\n0,1,2\n1,30,40\n"),
        format!("{room},x,y,mass\n0,1.125,2,7\n1,30,40\n,8,9\n")
    );
    assert_eq!(
        edited("```csv\nx,y\n1,2\n```\n"),
        format!("```csv\n{room}x,y,mass\n1.125,2,7\n8,9\n```\n")
    );
}

#[test]
fn a_sheet_that_starts_in_its_second_column_goes_on_there() {
    let after = ",[room]\n,gravity,5\n\n,[bodies]\n,x,y,mass\n,1.125,2,7\n,8,9\n";
    assert_eq!(edited(",[bodies]\n,x,y\n,1,2\n"), after);
}

#[test]
fn a_sample_that_is_not_edited_stays_the_same() {
    let samples = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("samples")).unwrap();
    for path in samples
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|end| end == "csv"))
    {
        let scene = Scene::open(&path, &[]).unwrap();
        let draft = Draft::of(&scene).unwrap();
        assert_eq!(draft.rows(Table::Bodies).len(), scene.rows.len());
        assert!(scene.is_classic() || draft.to_string() == std::fs::read_to_string(path).unwrap());
    }
}

#[test]
fn what_names_a_body_goes_with_it_and_ids_move_up() {
    let text = "[room]\nfollow,Sun\n[bodies]\nname,x,orbit\nsun,1\nmoon,50,sun\n,90\n[bonds]\na,b\nsun,moon\n1,2\n\
        [changes]\ntime,body,setting,value\n1,0,vx,1\n1,2,vx,1\n1,,drag,1\n";
    let mut draft = Draft::of(&parse(text)).unwrap();
    draft.remove_bodies(&draft.rows(Table::Bodies)[..1], |id| id.checked_sub(1));
    let after = "[room]\n[bodies]\nname,x,orbit\nmoon,50,\n,90\n[bonds]\na,b\n0,1\n\
        [changes]\ntime,body,setting,value\n1,1,vx,1\n1,,drag,1\n";
    assert_eq!(draft.to_string(), after);
}

#[test]
fn formulas_and_units_stay_and_a_number_takes_the_unit_of_its_header() {
    let before = "[room]\ngravity (cm/s2),981\n[variables]\nname,value\nL,2 m\n\
        [bodies]\nx (cm),y,mass [g],fx\nL/2,3 mm,1/4,-abs(x)\n";
    let after = before.replace("981", "500").replace("L/2", "112.5").replace("1/4", "7000");
    assert_eq!(edited(before), after + "800,9\n");
}

#[test]
fn a_cell_has_its_value_in_the_units_of_the_scene() {
    let text = "[variables]\nname,value\nT,3 s\n[changes]\ntime (ms),setting,value\n500,drag,1\nT/2,drag,2\n";
    let draft = Draft::of(&parse(text)).unwrap();
    let times = draft.rows(Table::Changes).into_iter().map(|row| draft.value(row, "time"));
    assert_eq!(times.collect::<Vec<_>>(), [Some(0.5), Some(1.5)]);
}

#[test]
fn what_reads_a_body_goes_with_it() {
    let text = "[room]\nturn_with,sun\n[bodies]\nname,x,on,fx,fy\nsun,1\na,50,sun,sun.x-x,b.y\nb,90\n\
        [bonds]\na,b,over\na,b,sun\n[text]\ntext\n{sun.speed}\nthe sun.x\n[graphs]\ny,body\nsun.x\nx,sun\nb.x\n";
    let mut draft = Draft::of(&parse(text)).unwrap();
    draft.remove_bodies(&draft.rows(Table::Bodies)[..1], |id| id.checked_sub(1));
    let after = "[room]\n[bodies]\nname,x,on,fx,fy\na,50,,,b.y\nb,90\n\
        [bonds]\na,b,over\n[text]\ntext\nthe sun.x\n[graphs]\ny,body\nb.x\n";
    assert_eq!(draft.to_string(), after);
    parse(after);
}

#[test]
fn a_new_name_reaches_every_cell_that_names_the_body() {
    let text = "[room]\nfollow,lowest OLD\n[bodies]\nname,x,y,radius,fx,on\nOLD,50,50,9\nbold,90,50,9,OLD.x-x\nrider,50,,3,,OLD\nend,20,90,3\n\
        [bonds]\na,b,over\nOLD,bold\nend,bold,OLD\n[changes]\ntime,body,setting,value\n1,OLD[0],vx,3\n\
        [rules]\nwhen,set,value\nOLD.x>60,OLD.vx,bold.vx\n[text]\ntext\nold is at {OLD.x} {OLD.y}\n";
    let mut draft = Draft::of(&parse(&text.replace("OLD", "old"))).unwrap();
    draft.rename_bodies(draft.rows(Table::Bodies)[0], "wheel");
    assert_eq!(draft.to_string(), text.replace("OLD", "wheel"));
}

#[test]
fn a_copy_of_a_row_goes_last_and_keeps_its_units() {
    let text = "[room]\nwidth,4 m\n[bodies]\nx (cm),y\n50,1+1\n[bodies]\ny,x\n1,2\n";
    let mut draft = Draft::of(&parse(text)).unwrap();
    for row in [1, 0] {
        draft.duplicate(draft.rows(Table::Bodies)[row]);
    }
    assert_eq!(draft.to_string(), format!("{text}1,2\n[bodies]\nx (cm),y\n50,1+1\n"));
}
