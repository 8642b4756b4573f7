//! The camera of a scene, as exports and tables see it.

use super::*;

/// A red square that falls through a tall room, 10 pixels in each frame.
const COURSE: &str = "[room]\nwidth,100\nheight,1000\npicture,100x200\nframes,90\n\
    follow,lowest marble\nfollow_axis,y\nfollow_lag,0.05\n\
    [bodies]\nname,x,y,vy,width,height,color,count,layout\n\
    marble,30,50,600,10,10,red\npeg,80,990,0,4,4,blue\n";

/// The left, top, right and bottom of a row of the table of bodies.
fn edges(row: &BTreeMap<String, String>) -> [f64; 4] {
    ["left", "top", "right", "bottom"]
        .map(|edge| (row[edge].parse::<f64>().unwrap() * 1e6).round() / 1e6)
}

/// Those of the first body at a frame.
fn boxed(folder: &Folder, frame: u64, flags: &str) -> [f64; 4] {
    edges(&folder.table(&format!("a.flip --frames {frame} {flags}"))[0])
}

fn red_box(image: &RgbImage) -> [f64; 4] {
    let red: Vec<_> = image.enumerate_pixels().filter(|(.., pixel)| pixel[0] > 128).collect();
    let (xs, ys) = (red.iter().map(|own| own.0), red.iter().map(|own| own.1));
    let ends =
        [xs.clone().min(), ys.clone().min(), xs.max().map(|x| x + 1), ys.max().map(|y| y + 1)];
    ends.map(|end| end.unwrap().into())
}

#[test]
fn exports_and_tables_follow_the_leader_through_a_picture_of_its_own_size() {
    let folder = Folder::filmed(COURSE);
    // At first the camera is at the room's top. Later it is three frames behind the marble.
    for (frame, top) in [(2, 65.0), (40, 125.0)] {
        let (image, expected) =
            (folder.drawn(&format!("--frames {frame}")), [25.0, top, 35.0, top + 10.0]);
        assert_eq!((image.dimensions(), red_box(&image)), ((100, 200), expected));
        assert_eq!(boxed(&folder, frame, ""), expected);
    }
    assert_eq!(boxed(&folder, 40, "--follow-lag 0 --size 200x400"), [50.0, 190.0, 70.0, 210.0]);
    assert_eq!(boxed(&folder, 40, "--follow off"), [45.0, 89.0, 47.0, 91.0]);
    assert_eq!(boxed(&folder, 40, "--picture off --follow off"), [25.0, 445.0, 35.0, 455.0]);
    folder.refuses("play table a.flip --follow-axis z", "follow_axis");
    Folder::with(&COURSE.replace("lowest marble", "lowest marbel"))
        .refuses("datagen", "did you mean");
}

#[test]
fn a_table_has_the_same_boxes_from_a_pipe_and_from_any_first_frame() {
    let changes = "[changes]\ntime,setting,value,ease\n0.25,zoom,8,0.5\n0.5,follow,peg\n0.55,follow,marble,0.3";
    let folder = Folder::filmed(&format!("{COURSE}{changes}"));
    folder.ok("play convert a.flip a.csv");
    let all = folder.ok("play table a.flip").out;
    for frames in ["31..50", "last"] {
        let mut piped = folder.command(&format!("play table - --frames {frames}"));
        let piped = Ended::from(
            piped.stdin(std::fs::File::open(folder.path("a.csv")).unwrap()).output().unwrap(),
        );
        assert!(all.contains(piped.out.split_once('\n').unwrap().1), "{piped:?}");
        for film in ["a.flip", "a.csv"] {
            assert_eq!(folder.ok(&format!("play table {film} --frames {frames}")).out, piped.out);
        }
    }
}

#[test]
fn changes_glide_in_seconds_of_film_and_a_flag_overrides_them() {
    let folder = Folder::filmed(
        "[room]\nwidth,4 m\nheight,2 m\nscale,1 cm\ntime_scale,0.5\nframes,120\nfollow,box\n\
         [bodies]\nname,x,y,width,height\nbox,1 m,50 cm,20 cm,20 cm\n\
         [changes]\ntime,setting,value,ease\n0.1,zoom,4,1 s\n0.7,look_at,1.2 0.5,\n0.8,names,on",
    );
    assert_eq!(boxed(&folder, 12, ""), [190.0, 90.0, 210.0, 110.0]);
    assert_eq!(boxed(&folder, 42, ""), [180.0, 80.0, 220.0, 120.0]);
    assert_eq!(boxed(&folder, 83, ""), [160.0, 60.0, 240.0, 140.0]);
    assert_eq!(boxed(&folder, 84, "--zoom 1"), [170.0, 90.0, 190.0, 110.0]);
    assert_eq!(boxed(&folder, 84, "--follow box"), [160.0, 60.0, 240.0, 140.0]);
    let drawn = |flags: &str| folder.drawn(&format!("--follow box {flags}"));
    assert!(drawn("--frames 96") != drawn("--frames 95"));
    assert!(drawn("--frames 96 --names off") == drawn("--frames 95"));
}

#[test]
fn a_loop_leaves_out_the_picture_of_the_last_frame() {
    let folder = Folder::filmed(HIT);
    for (flags, count) in
        [("", 60), ("--speed 2", 30), ("--frames 10..20", 10), ("--speed 7", 9), ("--fps 120", 120)]
    {
        let pixels = folder
            .command(&format!("play export a.flip - --loop {flags}"))
            .output()
            .unwrap()
            .stdout;
        assert_eq!(pixels.len(), count * 120 * 60 * 4, "{flags}");
    }
}

#[test]
fn motion_blur_is_a_share_of_the_time_between_the_pictures_of_an_export() {
    let folder = Folder::filmed(&COURSE.replace("picture,100x200", "motion_blur,0.5"));
    for (flags, way) in [("", 5), ("--speed 4", 20), ("--fps 30", 10)] {
        let image = folder.drawn(&format!("--frames 40 --follow off {flags}"));
        let lit: Vec<u32> = (0..900).filter(|&y| image.get_pixel(30, y)[0] > 0).collect();
        assert_eq!(lit, (445 - way..455).collect::<Vec<_>>(), "{flags}");
    }
}

#[test]
fn a_rule_that_zooms_at_every_bounce_leaves_a_film_that_grows_in_step_with_its_length() {
    // The square meets a wall at the times 0.045, 0.135 and so on.
    let scene = "[room]\nwidth,100\nheight,100\n[variables]\nname,value\nhits,0\n\
        [bodies]\nname,x,y,vx,width,height\nsquare,50,50,1000,10,10\n\
        [rules]\nwhen,body,set,value\nwall,square,hits,hits+1\nwall,square,zoom,1+hits/10";
    let folder = Folder::filmed(scene);
    for (frame, width) in [(2, 10.0), (3, 11.0), (600, 121.0)] {
        let [left, _, right, _] = boxed(&folder, frame, "");
        assert!((right - left - width).abs() < 1e-5, "{frame} {left} {right}");
    }
    let [short, long] = [600, 2400].map(|frames| {
        folder.ok(&format!("datagen -o {frames}.csv --frames {frames}"));
        folder.read(&format!("{frames}.csv")).len()
    });
    assert!(long < 5 * short, "{short} {long}");
}
