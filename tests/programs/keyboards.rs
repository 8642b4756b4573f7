//! The window on X11 with other layouts and a dense screen. `keyboard.rs` has the sequences of the other systems.

use super::screen::{Screen, eventually, server};
use super::*;

fn on_display(display: &str, line: &str) {
    let ended = Command::new("sh").args(["-c", line]).env("DISPLAY", display).output().unwrap();
    assert!(ended.status.success(), "{:?}", Ended::from(ended));
}

/// The numbers are the codes of the keys that a US keyboard has Ctrl, B, S, Y and Z on.
#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn shortcuts_work_on_every_layout() {
    for (layout, undo) in
        [("ru", 52), ("ru,us", 52), ("gr", 52), ("il", 52), ("de", 29), ("fr", 25)]
    {
        let (folder, (server, display)) = (Folder::with(""), server(24));
        on_display(&display, &format!("setxkbmap {layout}"));
        let screen = Screen::on(&folder, "play edit", (server, display));
        screen.is_titled("paused at frame 0");
        screen.xdotool("key 56");
        screen.click("to 100 100");
        screen.click("to 300 100");
        screen.xdotool(&format!("keydown 37 key {undo} key 39 keyup 37"));
        let saved =
            eventually(layout, || Some(folder.text("datagen.csv")).filter(|text| !text.is_empty()));
        assert!(saved.contains("box1") && !saved.contains("box2"), "{layout}: {saved}");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool, xrdb and ImageMagick"]
fn a_dense_screen_gets_larger_controls_unless_the_flag_says_otherwise() {
    let folder = Folder::filmed(&HIT.replace("width,120\nheight,60", "width,1000\nheight,400"));
    for (flags, strip) in [("", 96), ("--ui-scale 1", 48)] {
        let (server, display) = server(24);
        on_display(&display, "echo 'Xft.dpi: 192' | xrdb -nocpp -merge");
        let screen = Screen::on(&folder, &format!("play a.flip {flags}"), (server, display));
        assert_eq!(eventually("a picture", || screen.whole()).dimensions(), (1000, 400 + strip));
    }
}
