//! Bodies that take their colours from a photo, or from the rainbow.

use super::*;

const POUR: &str = "[room]\nwidth,200\nheight,120\norigin,center\ngravity,600\nrestitution,0.2\nfriction,0.3\nduration,3\nspin_marks,off\n\
    [bodies]\nx,y,vx,radius,count,start,color\n-60..60,50,-80..80,7,60,0..1,flag@end\n\
    [sprite flag]\nred,lime\nred,lime\nred,lime\nblue,.\n";

#[test]
fn poured_balls_have_from_the_start_the_colour_of_the_place_where_they_come_to_lie() {
    let folder = Folder::filmed(POUR);
    let end = folder.table("a.flip --frames last");
    assert_eq!(end.len(), 60);
    for frame in ["40", "last"] {
        let picture = folder.drawn(&format!("--frames {frame}"));
        for row in folder.table(&format!("a.flip --frames {frame}")) {
            let place = |row: &BTreeMap<String, String>| {
                ["x", "y"].map(|axis| row[axis].parse::<f64>().unwrap())
            };
            let ([x, y], [end_x, end_y]) =
                (place(&row), place(&end[row["id"].parse::<usize>().unwrap()]));
            let expected = match (end_x < 0.0, end_y > -30.0) {
                (true, true) => [255, 0, 0],
                (false, true) => [0, 255, 0],
                (true, false) => [0, 0, 255],
                (false, false) => [0x3a, 0x3e, 0x47],
            };
            assert_eq!(picture.get_pixel((100.0 + x) as u32, (60.0 - y) as u32).0, expected);
        }
    }
    folder.refuses("datagen -o a.flip --resume --duration 4", "colours come from a photo");
}

#[test]
fn a_photo_file_is_named_if_missing_and_is_never_overwritten() {
    let folder = Folder::with(
        "[room]\nwidth,40\nheight,40\nframes,1\n[bodies]\nx,y,color\n20,20,my.png@end",
    );
    folder.refuses("datagen -o a.flip", "cannot read my.png");
    RgbImage::from_pixel(3, 2, image::Rgb([9, 99, 199])).save(folder.path("my.png")).unwrap();
    folder.ok("datagen -o a.flip");
    assert_eq!(folder.drawn("").get_pixel(20, 20).0, [9, 99, 199]);
    folder.refuses("play export a.flip my.png", "the scene uses this image");
    Folder::with("[bodies]\nx,y,color\n20,20,my.png").refuses("datagen", "write `my.png@end`");
}

#[test]
fn a_rainbow_runs_evenly_through_the_hues() {
    let picture = Folder::filmed(
        "[room]\nwidth,120\nheight,20\nframes,1\n[bodies]\nx,y,count,color\n10+20*i,10,6,rainbow",
    )
    .drawn("");
    let full =
        |ball: u32| picture.get_pixel(10 + 20 * ball, 10).0.map(|level| u8::from(level == 255));
    assert_eq!(
        [0, 1, 2, 3, 4, 5].map(full),
        [[1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 1, 1], [0, 0, 1], [1, 0, 1]]
    );
}
