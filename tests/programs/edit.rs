//! `play edit`, worked with the mouse. The room is 800x600, with the panel to its right.

use super::screen::{Screen, eventually};
use super::*;

const ROOM: &str = "[room]\nwidth,800\nheight,600\n";

/// The buttons of the panel, line by line, with the height of each line.
const BUTTONS: [(u32, &str); 7] = [
    (17, "Move Aim Disc Box Ramp"),
    (42, "Polygon Ring Track Image Caption"),
    (67, "Spring Rod Rope Hinge Weld Slider"),
    (97, "Undo Redo Copy Delete Clear"),
    (122, "Snap Reset Save Export"),
    (152, "Room Bodies Bonds Text Variables"),
    (175, "Changes Rules Sound Graphs"),
];

/// The place of a line of the panel's list.
pub fn line(number: u32) -> String {
    format!("to 1060 {}", 231 + 24 * number)
}

pub fn edit<'a>(folder: &'a Folder, line: &str) -> Screen<'a> {
    let screen = Screen::open(folder, &format!("play edit {line}"));
    screen.is_titled("paused at frame 0");
    screen
}

impl Screen<'_> {
    /// Keys and clicks reach the window by different ways, so the two are kept apart in time.
    pub fn click(&self, place: &str) {
        self.mouse(&format!("sleep 0.2 {place} click 1 sleep 0.2"));
    }

    pub fn drag(&self, from: &str, to: &str) {
        self.mouse(&format!("sleep 0.2 to {from} mousedown 1 to {to} mouseup 1 sleep 0.2"));
    }

    pub fn press(&self, label: &str) {
        let place = BUTTONS.iter().find_map(|(y, labels)| {
            let (place, count) =
                (labels.split(' ').position(|own| own == label)?, labels.split(' ').count());
            Some(format!("to {} {y}", 808 + 304 * (2 * place + 1) / (2 * count)))
        });
        self.click(&place.unwrap());
    }

    /// Types a text, which may hold spaces, tabs and line breaks.
    pub fn write(&self, text: &str) {
        for piece in text.split_inclusive([' ', '\n']) {
            let word = piece.trim_end_matches([' ', '\n']);
            self.xdotool(&format!("type -- {word}"));
            if word != piece {
                self.xdotool(if piece.ends_with(' ') { "key space" } else { "key Return" });
            }
        }
    }

    /// Finds a field by its name, and types into it.
    pub fn enter(&self, field: &str, text: &str) {
        self.click("to 1060 203");
        self.write(&format!("{field}\n{text}\n"));
    }

    /// Saves, and gives the film that was shown this name.
    pub fn save_as(&self, folder: &Folder, film: &str) {
        self.xdotool("key ctrl+s");
        eventually("the film is kept", || {
            std::fs::rename(folder.path("shown.flip"), folder.path(film)).ok()
        });
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_scene_built_by_mouse_gives_the_film_that_was_shown() {
    let folder = Folder::with("");
    let screen = edit(&folder, "new.csv -o shown.flip");
    screen.click("to 400 300");
    screen.enter("mass", "20000");
    screen.drag("400 120", "480 120");
    screen.xdotool("key b");
    screen.click("to 100 500");
    screen.drag("100 500", "150 450");
    screen.xdotool("key j");
    screen.drag("150 450", "400 300");
    screen.save_as(&folder, "before.flip");
    screen.xdotool("key Next");
    screen.is_titled("frame 60 of");
    screen.press("Room");
    screen.enter("attraction", "12.5");
    screen.save_as(&folder, "after.flip");

    let saved = "\n[bodies]\nname,x,y,vx,vy,radius,color,mass,width,height\n\
        disc1,400,300,0,0,20,#4cb3f5,20000\ndisc2,400,120,160,0,20,#ff7a59\nbox1,150,450,0,0,,#5fd08a,,60,40\n\n\
        [bonds]\na,b,kind,stiffness\nbox1,disc1,spring,85000\n\n[changes]\ntime,body,setting,value\n1,,attraction,12.5\n";
    assert_eq!(folder.text("new.csv"), format!("{ROOM}{saved}"));
    folder.ok("datagen new.csv a.flip");
    folder.ok("play diff a.flip after.flip");
    folder.ok("play diff a.flip before.flip --frames 0..60");
    assert_eq!(folder.run("play diff a.flip before.flip --frames 61").status, Some(1));
    screen.xdotool("key End");
    let expected = folder.drawn("--frames last");
    let inside = |image: &RgbImage| image::imageops::crop_imm(image, 2, 2, 796, 596).to_image();
    let whole = eventually("the screen has that film", || {
        screen.whole().filter(|whole| inside(whole) == inside(&expected))
    });
    assert_ne!(whole[(0, 300)], expected[(0, 300)], "the room has an edge");
    // The first Esc only clears what has been found.
    screen.xdotool("key Escape");
    screen.quit();
}

/// The dust makes the runs slow enough to take over each other's past.
#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn edits_in_mid_film_leave_the_past_and_can_be_undone() {
    let bodies = "frames,150\nattraction,1\n[bodies]\nname,x,y,radius,count,layout,spread,spacing\n\
        one,100,100,20\nrow,400,100,20,3,line,,100\ndust,400,450,2,60,disc,100\n";
    let folder = Folder::filmed(&format!("{ROOM}{bodies}"));
    let screen = edit(&folder, "-o shown.flip");
    screen.xdotool("key Next");
    screen.is_titled("frame 60 of");
    screen.drag("100 100", "100 200");
    screen.click("to 400 100");
    screen.xdotool("key Delete a");
    screen.drag("500 100", "550 100");
    screen.xdotool("key d");
    screen.click("to 700 300");
    screen.xdotool("key Next");
    screen.is_titled("frame 120 of");
    screen.press("Clear");
    screen.save_as(&folder, "shown-1.flip");
    folder.ok("datagen -o b.flip");
    folder.ok("play diff b.flip shown-1.flip");
    folder.ok("play diff a.flip b.flip --frames 0..59");
    let now = folder.table("b.flip --frames 60");
    let cell = |name: &str, column: &str| {
        now.iter().find(|row| row["name"] == name).map(|row| row[column].clone())
    };
    assert_eq!(
        [cell("one", "y"), cell("row[1]", "y"), cell("row[2]", "vx"), cell("disc1", "x")]
            .map(Option::unwrap_or_default),
        ["200.0", "", "100.0", "700.0"]
    );
    assert!(folder.table("b.flip --frames 120").is_empty());

    screen.xdotool("key --repeat 6 ctrl+z");
    screen.save_as(&folder, "shown-2.flip");
    assert_eq!(folder.text("datagen.csv"), format!("{ROOM}{bodies}"));
    folder.ok("play diff a.flip shown-2.flip");
    screen.xdotool("key ctrl+y");
    screen.is_titled("datagen.csv*");
    screen.press("Reset");
    screen.is_titled("datagen.csv - paused at frame 0");
    screen.quit();
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn it_asks_before_dropping_work_or_overwriting_a_change() {
    let folder = Folder::with(ROOM);
    let screen = edit(&folder, "");
    folder.write("datagen.csv", format!("{ROOM}frames,7\n"));
    screen.is_titled("frame 0 of 7");
    screen.click("to 100 100");
    screen.xdotool("key Escape");
    screen.is_titled("save before quitting?");
    folder.write("datagen.csv", "# theirs");
    screen.xdotool("key y");
    screen.is_titled("overwrite?");
    screen.xdotool("key Escape");
    screen.is_titled("datagen.csv* - paused");
    assert_eq!(folder.text("datagen.csv"), "# theirs");
    screen.xdotool("key Escape y y");
    screen.ends();
    assert!(folder.text("datagen.csv").contains("disc1,100,100"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_classic_scene_is_saved_as_a_named_one_with_the_same_film() {
    let classic = "64,48,2,0.5,0.25,40\n3,4,127,,,8,2,1e9,1.5,0\n19,4,,,,2,1\n1,2,3\n200\n";
    let folder = Folder::filmed(classic);
    let screen = edit(&folder, "-o shown.flip");
    screen.save_as(&folder, "b.flip");
    screen.quit();
    assert_eq!(folder.text("datagen.csv"), classic);
    folder.ok("datagen datagen-named.csv c.flip");
    folder.ok("play diff a.flip b.flip");
    folder.ok("play diff a.flip c.flip");
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn no_run_outlives_the_editor_however_that_ends() {
    for is_killed in [false, true] {
        let folder = Folder::with(ENDLESS);
        let mut screen = edit(&folder, "");
        assert_eq!(folder.processes(), 2);
        if is_killed {
            screen.play.0.kill().unwrap()
        } else {
            screen.quit()
        }
        eventually("all end", || (folder.processes() == 0).then_some(()));
        assert!(is_killed || folder.0.path().read_dir().unwrap().count() == 1);
    }
}

#[test]
fn the_editor_refuses_a_broken_scene_and_a_missing_display() {
    Folder::with("x,masss\n1,2\n[room]").refuses("play edit", "outside any section");
    Folder::with(HIT).refuses("play edit", "no display");
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_workbook_is_saved_as_a_csv_beside_it() {
    let (folder, book) =
        (Folder::with(""), super::workbooks::xlsx(&format!("{ROOM}[bodies]\nx,y\n50,50")));
    folder.write("book.xlsx", &book);
    folder.write("book.csv", "mine");
    let screen = edit(&folder, "book.xlsx -o shown.flip");
    screen.xdotool("key b");
    screen.click("to 400 300");
    screen.save_as(&folder, "a.flip");
    folder.ok("datagen book-2.csv b.flip");
    assert_eq!(folder.table("b.flip --frames 0").len(), 2);
    assert!(folder.read("book.xlsx") == book && folder.text("book.csv") == "mine");
}
