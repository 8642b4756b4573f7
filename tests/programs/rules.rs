//! Rules from a scene's file to tables, captions and a resumed run.

use flipbook_formats::scene::Scene;
use flipbook_formats::scene::draft::{Draft, Table};

use super::*;

/// The second runner is the faster one, and reaches the line at time 0.5.
const RACE: &str = "[room]\nwidth,240\nheight,120\nwalls,open\nduration,5\n\
    [variables]\nname,value\nwinner,\narrived,0\n\
    [bodies]\nname,x,y,vx,radius\nslow,20,70,150,4\nfast,20,100,200,4\n\
    [bodies]\nname,x,y,width,height,fixed,collide\nline,125,90,2,60,yes,pass\n\
    [rules]\nwhen,body,with,set,value,times\ntouch,,line,winner,name,1\ntouch,,line,arrived,arrived+1\n";

#[test]
fn the_table_of_variables_shows_a_text_in_place_of_a_number() {
    let rows = Folder::filmed(RACE).table("a.flip variables");
    let values = |frame: usize| [0, 1].map(|row| rows[2 * frame + row]["value"].as_str());
    assert_eq!([29, 31, 60].map(values), [["", "0.0"], ["fast", "1.0"], ["fast", "2.0"]]);
}

#[test]
fn a_caption_shows_the_text_of_a_variable() {
    let drawn = |text: &str| {
        Folder::filmed(&format!("{RACE}[text]\ntext\n{text} wins")).drawn("--frames 60")
    };
    assert!(drawn("{winner}") == drawn("fast") && drawn("fast") != drawn("slow"));
}

#[test]
fn a_stop_ends_the_film() {
    let folder = Folder::filmed(&format!("{RACE}arrived==2,,,stop,0.99"));
    assert_eq!(folder.table("a.flip totals").last().unwrap()["frame"], "100");
}

#[test]
fn a_film_with_rules_is_made_longer_with_the_bytes_of_an_unbroken_run() {
    let folder = Folder::with(
        "[room]\nwidth,300\nheight,200\ngravity,100+10*hits\n[variables]\nname,value\nhits,0\nlast,\n\
         [bodies]\nname,speed,radius,count\nball,200,6,3\n\
         [rules]\nwhen,body,with,set,value,times\nwall,ball,,hits,hits+1\nwall,ball,,copy,,12\n\
         touch,ball,ball,color,rainbow\ntouch,ball,ball,last,name\nx>200,ball,,radius,radius+1\n\
         [sound]\nwhen,notes\nwall,C4 E4 G4",
    );
    folder.ok("datagen -o a.flip --frames 70");
    folder.ok("datagen -o a.flip --frames 200 --resume");
    folder.ok("datagen -o whole.flip --frames 200");
    assert!(folder.read("a.flip") == folder.read("whole.flip"));
}

#[test]
fn the_rules_and_sounds_that_name_a_body_go_with_it_in_the_editor() {
    let [rules, sounds] = ["[rules]\nwhen,body,with,set,value\n", "[sound]\nwhen,body,with\n"];
    let text = format!(
        "[room]\nfollow,lowest a\n[bodies]\nname,x\na,10\nb,90\n{rules}touch,b,a,remove\na.x>9,b,,remove\n\
         wall,b,,a.color,red\nwall,b,,vx,a.vx\nwall,b,,follow,a\nwall,1,,copy\n{sounds}touch,a\nwall,b\n"
    );
    let scene = Scene::parse(text.as_bytes(), "".as_ref(), &[]).unwrap();
    let mut draft = Draft::of(&scene).unwrap();
    draft.remove_bodies(&draft.rows(Table::Bodies)[..1], |id| id.checked_sub(1));
    let left = format!("[room]\n[bodies]\nname,x\nb,90\n{rules}wall,0,,copy\n{sounds}wall,b\n");
    assert_eq!(draft.to_string(), left);
}

#[test]
fn a_film_that_a_rule_has_stopped_is_complete_for_a_resumed_run_and_for_a_sweep() {
    let folder = Folder::filmed(&format!("{RACE}touch,,line,stop,0.25,1\n"));
    assert!(folder.ok("datagen -o a.flip --resume --duration 9").err.contains("nothing to do"));
    folder.write("runs.csv", "seed\n1\n");
    let written = || {
        folder.ok("datagen sweep datagen.csv runs.csv out");
        folder.path("out/000000.flip").metadata().unwrap().modified().unwrap()
    };
    assert_eq!(written(), written());
    assert_eq!(folder.table("out/000000.flip totals").len(), folder.table("a.flip totals").len());
}

#[test]
fn a_counter_may_have_the_name_of_a_column_that_never_changes() {
    let rows =
        Folder::filmed(&RACE.replace("arrived", "count")).table("a.flip variables --frames last");
    assert_eq!([&rows[1]["name"], &rows[1]["value"]], ["count", "2.0"]);
}
