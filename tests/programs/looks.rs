//! The look of bodies and bonds, from a scene to the picture.

use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, Rgb};

use super::*;

const ROOM: &str = "[room]\nwidth,4\nheight,2\nfps,100\nframes,40\nwalls,open\n";

/// A scene whose room is filled by a sprite of four by two pixels.
fn sprite_scene(sprite: &str, frames: &str, fps: &str) -> String {
    format!("{ROOM}[bodies]\nx,y,sprite,sprite_frames,sprite_fps\n2,1,{sprite},{frames},{fps}\n")
}

/// The colours of each picture of `a.flip`.
fn pictures(folder: &Folder) -> Vec<Vec<[u8; 3]>> {
    let bytes = folder.command("play export a.flip -").output().unwrap().stdout;
    let colors = |bytes: &[u8]| bytes.chunks(4).map(|bgra| [bgra[2], bgra[1], bgra[0]]).collect();
    bytes.chunks(4 * 4 * 2).map(colors).collect()
}

/// Patches of one colour each, with every kind of disposal.
fn gif_file(size: [u16; 2], count: usize) -> Vec<u8> {
    use gif::DisposalMethod::{Background, Keep, Previous};
    let palette = [0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255];
    let mut encoder = gif::Encoder::new(Vec::new(), size[0], size[1], &palette).unwrap();
    let patches = [(0, 3, Keep, 3), (1, 2, Previous, 5), (2, 2, Background, 0), (0, 1, Keep, 2)];
    for (number, (left, width, dispose, delay)) in
        patches.into_iter().cycle().take(count).enumerate()
    {
        let mut pixels = vec![(number % 3 + 1) as u8; 2 * usize::from(width)];
        pixels[0] = 0;
        let frame = gif::Frame::from_indexed_pixels(width, 2, pixels, Some(0));
        encoder.write_frame(&gif::Frame { left, dispose, delay, ..frame }).unwrap();
    }
    encoder.into_inner().unwrap()
}

#[test]
fn a_gif_shows_what_another_decoder_finds_at_its_own_pace() {
    let (folder, file) = (Folder::with(&sprite_scene("a.gif", "", "")), gif_file([4, 2], 4));
    let frames = GifDecoder::new(Cursor::new(&file)).unwrap().into_frames().map(Result::unwrap);
    let on_black = |pixel: &image::Rgba<u8>| [0, 1, 2].map(|level| pixel[level] & pixel[3]);
    let expected: Vec<Vec<_>> =
        frames.map(|frame| frame.buffer().pixels().map(on_black).collect()).collect();
    folder.write("a.gif", &file);
    folder.ok("datagen -o a.flip");
    // A delay of 0 stands for a tenth of a second.
    let order = [[0; 3].as_slice(), &[1; 5], &[2; 10], &[3; 2]].concat();
    assert_eq!(
        pictures(&folder),
        (0..41).map(|n| expected[order[n % 20]].clone()).collect::<Vec<_>>()
    );
    folder.ok("datagen -o a.csv");
    folder.refuses("play export a.csv a.gif", "uses this image");
    assert_eq!(folder.table("a.flip bodies --frames 0")[0]["mass"].parse(), Ok(5.0));

    folder.write("datagen.csv", sprite_scene("a.gif", "", "25"));
    folder.ok("datagen -o a.flip --set time_scale=3");
    assert_eq!(pictures(&folder), (0..41).map(|n| expected[n / 4 % 4].clone()).collect::<Vec<_>>());
}

#[test]
fn an_animated_png_lays_its_patches_as_its_specification_says() {
    use png::{BlendOp, DisposeOp};
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 4, 2);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.set_animated(4, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    let patches = [
        (4, [255, 0, 0, 255], BlendOp::Source, DisposeOp::None),
        (1, [0, 255, 0, 255], BlendOp::Over, DisposeOp::Background),
        (3, [0, 0, 255, 255], BlendOp::Source, DisposeOp::Previous),
        (2, [0, 0, 0, 0], BlendOp::Over, DisposeOp::None),
    ];
    for (width, color, blend, dispose) in patches {
        writer.set_frame_dimension(width, 2).unwrap();
        writer.set_frame_delay(width as u16, 50).unwrap();
        writer.set_blend_op(blend).unwrap();
        writer.set_dispose_op(dispose).unwrap();
        let pixel = color.map(|level: u8| [level; 2]);
        writer.write_image_data(&pixel.as_flattened().repeat(2 * width as usize)).unwrap();
    }
    writer.finish().unwrap();
    let folder = Folder::with(&sprite_scene("a.png", "", ""));
    folder.write("a.png", file);
    folder.ok("datagen -o a.flip");
    let (r, g, b, none) = ([255, 0, 0], [0, 255, 0], [0, 0, 255], [0; 3]);
    let rows = [[r; 4], [g, r, r, r], [b, b, b, r], [none, r, r, r]];
    let order = [[0; 8].as_slice(), &[1; 2], &[2; 6], &[3; 4]].concat();
    assert_eq!(
        pictures(&folder),
        (0..41).map(|n| rows[order[n % 20]].repeat(2)).collect::<Vec<_>>()
    );
}

#[test]
fn a_strip_is_cut_into_pictures_and_its_file_is_not_overwritten() {
    let folder = Folder::with(&sprite_scene("strip.png", "3", ""));
    let color = |x: u32, y: u32| [20 * x as u8, 100 * y as u8, 255];
    RgbImage::from_fn(12, 2, |x, y| Rgb(color(x, y))).save(folder.path("strip.png")).unwrap();
    folder.ok("datagen -o a.flip");
    let part =
        |number: u32| (0..8).map(|n| color(number % 3 * 4 + n % 4, n / 4)).collect::<Vec<_>>();
    assert_eq!(pictures(&folder), (0..41).map(|n| part(n / 10)).collect::<Vec<_>>());

    // A film of text does not hold its scene, so it knows the file by its pixels alone.
    folder.ok("datagen -o a.csv");
    folder.refuses("play export a.csv strip.png", "uses this image");
}

#[test]
fn an_animation_that_cannot_be_is_refused() {
    let folder = Folder::with("");
    let file = gif_file([4, 2], 4);
    folder.write("a.gif", &file);
    // The last two bytes of pixels stand before the ends of its block and of the file.
    folder.write("damaged.gif", [&file[..file.len() - 4], &[255, 255, 0, b';']].concat());
    folder.write("large.gif", gif_file([1000, 1000], 70));
    folder.write("long.gif", gif_file([4, 2], 16_385));
    for ([sprite, frames, fps], cause) in [
        (["dots", "2", ""], "3 pixels wide cannot hold 2 pictures"),
        (["dots", "", "5"], "has only one picture"),
        (["a.gif", "2", ""], "is an animation, and no strip"),
        (["damaged.gif", "", ""], "cannot read"),
        (["large.gif", "", ""], "pixels in all"),
        (["long.gif", "", ""], "more than 16384 pictures"),
    ] {
        folder.write(
            "datagen.csv",
            sprite_scene(sprite, frames, fps) + "[sprite dots]\nred,red,red\n",
        );
        folder.refuses("datagen -o a.flip", cause);
    }
}

#[test]
fn glow_and_outline_reach_the_picture_through_both_encodings() {
    let folder = Folder::filmed(
        "[room]\nwidth,200\nheight,100\nframes,1\n\
         [bodies]\nx,y,radius,color,glow,outline\n40,50,20,red,on\n160,50,20,transparent,,lime\n",
    );
    let picture = folder.drawn("");
    let [red, green, blue] = picture.get_pixel(62, 50).0;
    assert!(red > 60 && green == 0 && blue == 0);
    assert_eq!([160, 181].map(|x| picture.get_pixel(x, 50).0), [[0; 3]; 2]);
    assert!(picture.get_pixel(179, 50)[1] > 240);
    folder.ok("datagen -o a.csv");
    folder.ok("play export a.csv text.png");
    assert!(folder.image("text.png") == picture);
}

#[test]
fn the_bonds_of_a_row_take_their_colours_in_order() {
    let scene = |color: &str| {
        format!(
            "[room]\nwidth,100\nheight,100\nframes,20\n\
             [bodies]\nname,x,y,radius,count,start\nleft,10,20+30*i,2,3\nright,90,20+30*i,2,3,0.1-0.04*i\n\
             [bonds]\na,b,color,width\nleft,right,{color},6\n"
        )
    };
    let seen = |color: &str| {
        let picture = Folder::filmed(&scene(color)).drawn("--frames last");
        assert_eq!(picture.get_pixel(50, 23).0, [0; 3]);
        [22, 50, 77].map(|y| picture.get_pixel(50, y).0)
    };
    assert_eq!(seen("red|blue"), [[255, 0, 0], [0, 0, 255], [255, 0, 0]]);
    let brightest = |color: [u8; 3]| color.iter().position(|&level| level == 255);
    assert_eq!(seen("rainbow").map(brightest), [Some(0), Some(1), Some(2)]);
    Folder::with(&scene("a.png@end")).refuses("datagen -o a.flip", "cannot take its colour");
}

#[test]
fn an_object_has_one_outline_and_a_halo() {
    let picture = Folder::filmed(
        "[room]\nwidth,200\nheight,100\nframes,1\npixel_snap,on\n\
         [bodies]\nx,y,width,sprite,stiffness,glow,outline\n100.3,49.8,80,dots,100,1,lime\n\
         [sprite dots]\nred,red,red,red\nred,red,red,red\n",
    )
    .drawn("");
    for x in 60..140 {
        let color = if x == 60 || x == 139 { [0, 255, 0] } else { [255, 0, 0] };
        assert!((31..69).all(|y| picture.get_pixel(x, y).0 == color), "{x}");
    }
    let [red, green, _] = picture.get_pixel(58, 50).0;
    assert!(red > 60 && green == 0);
}
