//! The real window. `cargo test -- --include-ignored` runs these.

use super::screen::{Screen, eventually};
use super::*;

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_window_plays_pauses_steps_resizes_and_quits_in_every_format() {
    let classic = "120,60,1\n10,10,30,,,20,10,1000,6,3";
    for (scene, film) in [(HIT, "a.flip"), (HIT, "a.csv"), (classic, "a.csv")] {
        let folder = Folder::with(scene);
        folder.ok(&format!("datagen -o {film} --frames 90"));
        let screen = Screen::open(&folder, &format!("play {film}"));
        let first = screen.picture();
        eventually("the film plays", || screen.picture().filter(|now| Some(now) != first.as_ref()));
        screen.xdotool("key space Home");
        screen.shows(&format!("{film} --frames 0"));
        screen.xdotool("key --repeat 15 --repeat-delay 1 Right Up Right Left");
        screen.shows(&format!("{film} --frames 30"));
        screen.xdotool("windowsize WINDOW 500 200");
        eventually("it is resized", || {
            screen.whole().filter(|whole| whole.dimensions() == (500, 200))
        });
        screen.shows(&format!("{film} --frames 30"));
        screen.quit();
    }
}

/// The room is shown four times its size, and the timeline runs from 14 to 466.
#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_mouse_scrubs_zooms_pans_and_selects() {
    let folder = Folder::filmed(HIT);
    let screen = Screen::open(&folder, "play a.flip --trails 0.3");
    let shows = |flags: &str| screen.shows(&format!("a.flip --trails 0.3 {flags}"));
    let mouse = |steps: &str| screen.mouse(steps);
    screen.xdotool("key space");
    mouse("to 240 255 click 1");
    shows("--frames 30");
    mouse("to 400 255 mousedown 1 to 89 100");
    shows("--frames 10");
    mouse("mouseup 1 to 120 120 click --repeat 4 --delay 1 4");
    shows("--frames 10 --zoom 2 --look-at 45,30");
    mouse("mousedown 1 to 200 104 mouseup 1");
    shows("--frames 10 --zoom 2 --look-at 35,32");

    screen.xdotool("key 0");
    mouse("to 280 120 click 1");
    let has_outline = |picture: &RgbImage| picture.get_pixel(280, 96).0 == [92, 176, 255];
    eventually("the box is outlined", || screen.picture().filter(has_outline));
    screen.xdotool("key f");
    eventually("the box is followed", || {
        screen.picture().filter(|picture| picture.get_pixel(205, 120).0 == [0, 0, 255])
    });
    mouse("to 450 220 click 1");
    shows("--frames 10 --follow 1");

    screen.xdotool("key s");
    eventually("a screenshot is saved", || folder.path("a-10.png").exists().then_some(()));
    assert!(Some(folder.image("a-10.png")) == screen.picture());
    for key in ["key e", "key h"] {
        screen.xdotool(key);
        eventually(key, || screen.picture().filter(|picture| *picture != folder.image("a-10.png")));
        screen.xdotool(key);
        shows("--frames 10 --follow 1");
    }
    screen.quit();
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn keys_switch_the_forces_the_strobe_and_the_turning_frame() {
    let folder = Folder::filmed(
        "[room]\nwidth,480\nheight,240\norigin,center\nattraction,1\nframes,60\nturn_with,planet\n\
         [bodies]\nname,x,y,vx,radius,mass,fixed\nsun,0,0,,9,640000,yes\nplanet,0,64,100,5,1",
    );
    let screen = Screen::open(&folder, "play a.flip");
    for (keys, flags) in [
        ("End", ""),
        ("x u", "--forces --turn-with off"),
        ("x o", "--strobe 0.2 --turn-with off"),
        ("o u", ""),
    ] {
        screen.xdotool(&format!("key {keys}"));
        screen.shows(&format!("a.flip --frames 60 {flags}"));
    }
    screen.quit();
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_room_larger_than_the_screen_is_fitted_to_it() {
    let folder = Folder::filmed("[room]\nwidth,1080\nheight,1920\nframes,0\n[bodies]\nradius\n90");
    let screen = Screen::open(&folder, "play a.flip");
    screen.shows("a.flip");
    assert!((600..=800).contains(&screen.whole().unwrap().height()));
    screen.quit();
}

#[test]
#[ignore = "needs Xvfb"]
fn a_display_with_too_few_colours_gives_an_error_and_a_preview_a_warning() {
    let (folder, (_server, display)) = (Folder::filmed(HIT), super::screen::server(16));
    for (line, status) in [("play a.flip", 2), ("play edit", 2), ("datagen -o b.flip --preview", 0)]
    {
        let ended = Ended::from(folder.command(line).env("DISPLAY", &display).output().unwrap());
        assert!(ended.status == Some(status) && ended.err.contains("16-bit colour"), "{ended:?}");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_window_has_the_films_picture_and_camera_until_the_viewer_takes_over() {
    let folder = Folder::filmed(
        "[room]\nwidth,480\nheight,2000\npicture,480x300\nframes,60\nfollow,lowest\nfollow_lag,0.1\n\
         [bodies]\nx,y,vy,radius,color\n200,100,900,20,red\n\
         [changes]\ntime,setting,value,ease\n0.2,zoom,10,0.5\n0.5,grid,50",
    );
    let screen = Screen::open(&folder, "play a.flip");
    screen.xdotool("key End");
    screen.shows("a.flip --frames 60");
    assert_eq!(screen.picture().unwrap().dimensions(), (480, 300));
    screen.xdotool("key g plus plus");
    screen.shows("a.flip --frames 60 --zoom 20 --grid off");
    screen.xdotool("key Home");
    screen.shows("a.flip --frames 0 --zoom 20");
    screen.xdotool("key z");
    screen.shows("a.flip --frames 0");
    screen.quit();
}
