//! What a frame looks like.

use std::f64::consts::PI;

use super::*;

/// The sum of one channel in whole pixels' worth, and its centre.
fn blot(image: &RgbImage, channel: usize) -> (f64, [f64; 2]) {
    let sum = |weight: &dyn Fn(u32, u32) -> f64| -> f64 {
        image
            .enumerate_pixels()
            .map(|(x, y, pixel)| f64::from(pixel[channel]) / 255.0 * weight(x, y))
            .sum()
    };
    let area = sum(&|_, _| 1.0);
    (area, [sum(&|x, _| f64::from(x) + 0.5) / area, sum(&|_, y| f64::from(y) + 0.5) / area])
}

#[track_caller]
fn assert_centred(image: &RgbImage, channel: usize, expected: [f64; 2]) {
    let (_, [x, y]) = blot(image, channel);
    assert!((x - expected[0]).hypot(y - expected[1]) < 0.03, "{x} {y}");
}

#[test]
fn a_rectangle_is_pixel_exact_and_a_disc_has_its_area() {
    let folder = Folder::filmed(HIT);
    folder.ok("play export a.flip a.png");
    let image = folder.image("a.png");
    assert_eq!(image.dimensions(), (120, 60));
    for (x, y, pixel) in image.enumerate_pixels() {
        assert_eq!(pixel[2], if (60..80).contains(&x) && (25..35).contains(&y) { 255 } else { 0 });
    }
    let area = image.pixels().map(|pixel| f64::from(pixel[0]) / 255.0).sum::<f64>();
    assert!((area / (100.0 * PI) - 1.0).abs() < 0.003, "{area}");
    assert!(image.pixels().any(|pixel| (50..200).contains(&pixel[0])));
}

#[test]
fn zoom_look_at_and_follow_put_a_body_where_they_say() {
    let folder = Folder::filmed(HIT);
    assert_centred(&folder.drawn("--frames 10 --follow ball"), 0, [60.0, 30.0]);
    assert_centred(&folder.drawn("--follow center-of-mass"), 0, [35.0, 30.0]);
    let zoomed = folder.drawn("--zoom 2 --look-at 25.25,28");
    assert_centred(&zoomed, 0, [49.5, 34.0]);
    assert!((blot(&zoomed, 0).0 / (400.0 * PI) - 1.0).abs() < 0.003);
    folder.refuses("play export a.flip a.png --follow bell", "bell");
    folder.refuses("play export a.flip a.png --zoom 0", "zoom");
}

#[test]
fn a_scene_sets_its_own_view_and_a_flag_undoes_it() {
    let (plain, own) =
        (Folder::filmed(HIT), Folder::filmed(&HIT.replace("walls", "zoom,2\ngrid,10\nwalls")));
    assert_eq!(own.drawn(""), plain.drawn("--zoom 2 --grid 10"));
    assert_eq!(own.drawn("--zoom off --grid off"), plain.drawn(""));
}

#[test]
fn slow_motion_lies_between_the_frames() {
    let folder = Folder::filmed(HIT);
    folder.ok("play export a.flip %d.png --frames 4..5 --speed 0.25");
    (0..=4).for_each(|n| {
        assert_centred(&folder.image(&format!("{n}.png")), 0, [24.0 + f64::from(n) / 4.0, 30.0])
    });
    assert!(!folder.path("5.png").exists());
}

#[test]
fn a_frame_looks_the_same_however_it_was_reached() {
    let folder = Folder::filmed(HIT);
    folder.ok("play convert a.flip a.csv");
    let view = "--trails 0.4 --color-by speed --vectors --names --follow 1";
    folder.ok(&format!("play export a.csv %d.png {view}"));
    folder.ok(&format!("play export a.flip fast%d.png --speed 8 {view}"));
    let jumped = folder.drawn(&format!("--frames 40 {view}"));
    assert!(jumped == folder.image("40.png") && jumped == folder.image("fast5.png"));
}

#[test]
fn a_trail_fades_and_breaks_at_a_wrap() {
    let scene = "[room]\nwidth,200\nheight,20\nwalls,wrap\nframes,60\n[bodies]\nx,y,vx,radius,color\n150,10,100,5,red";
    let image = Folder::filmed(scene).drawn("--frames 60 --trails 1");
    let red = |x| image.get_pixel(x, 10)[0];
    assert!(red(40) > red(10) && red(10) > red(180) && red(180) > 0);
    assert!((60..145).all(|x| red(x) == 0));
}

#[test]
fn tiny_bodies_stay_visible_and_add_up() {
    let scene = "[room]\nwidth,40\nheight,20\nframes,0\ncollide,pass\n[bodies]\nx,y,radius,color,count\n\
        10.5,10.5,1e-9,#402000,1\n30.5,10.5,1e-9,#402000,3";
    let image = Folder::filmed(scene).drawn("");
    let [one, three] = [10, 30].map(|x| image.get_pixel(x, 10)[0]);
    assert!(one >= 64 && three > one + 40, "{one} {three}");
}

#[test]
fn a_caption_shows_for_its_time_and_goes_with_its_body() {
    let folder = Folder::filmed(&format!(
        "{HIT}[text]\ntext,size,color,start,end,body\nO,12,lime,0.1,0.4,ball"
    ));
    let green = |frame: u32| blot(&folder.drawn(&format!("--frames {frame}")), 1);
    assert_eq!((green(5).0, green(25).0), (0.0, 0.0));
    assert!((green(20).1[0] - green(10).1[0] - 10.0).abs() < 0.01);
}

#[test]
fn an_enlarged_sprite_keeps_its_pixels() {
    let scene = "[room]\nwidth,2\nheight,2\nframes,0\n[bodies]\nx,y,sprite\n1,1,s\n[sprite s]\nred,lime\n.,blue";
    for (x, y, pixel) in Folder::filmed(scene).drawn("--size 10x10").enumerate_pixels() {
        assert_eq!(
            pixel.0,
            [[255, 0, 0], [0, 255, 0], [0, 0, 0], [0, 0, 255]][(y / 5 * 2 + x / 5) as usize]
        );
    }
}

#[test]
fn a_lopsided_sprite_and_its_object_are_pixel_exact() {
    for (stiffness, precision) in [("", "exact"), ("", "0.02"), ("9", "exact")] {
        let folder = Folder::filmed(&format!(
            "[room]\nwidth,9\nheight,8\nframes,0\nprecision,{precision}\n[bodies]\nx,y,sprite,stiffness\n\
             4.5,4,ell,{stiffness}\n[sprite ell]\nred,.,.\nblue,lime,white"
        ));
        for (x, y, pixel) in folder.drawn("").enumerate_pixels() {
            let expected = match (x, y) {
                (3, 3) => [255, 0, 0],
                (3, 4) => [0, 0, 255],
                (4, 4) => [0, 255, 0],
                (5, 4) => [255; 3],
                _ => [0; 3],
            };
            assert_eq!(pixel.0, expected, "{x} {y} {stiffness}");
        }
    }
}

#[test]
fn a_turned_polygon_has_its_area_and_centre_and_a_stretched_object_no_hole() {
    let folder = Folder::filmed(
        "[room]\nwidth,200\nheight,100\nframes,20\n[bodies]\nx,y,points,angle,spin,width,height,stiffness,color\n\
         50,50,0 0 30 0 30 30 20 10 0 30,70,,,,,red\n150,50,,25,400,20,20,9000,blue",
    );
    let (image, centre) = (folder.drawn("--frames 20"), &folder.table("a.flip --frames 20")[0]);
    assert!((blot(&image, 0).0 - 600.0).abs() < 0.5);
    assert_centred(&image, 0, ["x", "y"].map(|axis| centre[axis].parse().unwrap()));
    assert!(blot(&image, 2).0 > 420.0);
    let is_inside = |x: u32, y: u32| (f64::from(x) - 149.5).hypot(f64::from(y) - 49.5) < 9.0;
    assert!(image.enumerate_pixels().all(|(x, y, pixel)| pixel[2] == 255 || !is_inside(x, y)));
}

#[test]
fn bonds_are_drawn_and_coloured_by_load_on_request() {
    let folder = Folder::filmed(
        "[room]\nwidth,400\nheight,200\ngravity,100\nframes,2\n[bodies]\nname,x,y,radius,mass,fixed\n\
         hook,20,10,5,1,yes\nhook,60,10,5,1,yes\nload,20,90,5,1\nload,60,90,5,20\n[bonds]\na,b\nhook,load",
    );
    let (plain, loaded) = (folder.drawn(""), folder.drawn("--color-by load"));
    assert!(plain[(20, 50)] == plain[(60, 50)] && plain[(20, 50)][1] > 100);
    assert!(loaded[(20, 50)][2] > loaded[(20, 50)][0] && loaded[(60, 50)][0] > loaded[(60, 50)][2]);
    let forces = folder
        .table("a.flip bonds --frames 0")
        .into_iter()
        .map(|row| row["force"].parse::<f64>().unwrap().round());
    assert_eq!(forces.collect::<Vec<_>>(), [100.0, 2000.0]);
}

#[test]
fn a_strobe_and_a_lasting_trail_show_the_way_so_far() {
    let folder = Folder::filmed(
        "[room]\nwidth,200\nheight,20\nframes,120\n[bodies]\nx,y,vx,radius,color\n10,10,90,5,red",
    );
    let (strobe, trail) =
        (folder.drawn("--frames 120 --strobe 0.31"), folder.drawn("--frames 120 --trails all"));
    for flash in 0..6 {
        let x = (10.0 + 90.0 * 0.31 * f64::from(flash)) as u32;
        assert!(strobe[(x, 10)][0] > 80 && strobe[(x + 14, 10)][0] == 0);
        assert!(trail[(x + 5, 10)][0] > 150 && trail[(x + 5, 10)] == trail[(180, 10)]);
    }
    folder.refuses("play export a.flip a.png --strobe -1", "-1");
    folder.refuses("play export a.flip a.png --strobe 1 --layer mask", "does not show");
}

#[test]
fn a_planet_stands_still_in_the_frame_that_turns_with_it() {
    let folder = Folder::filmed(
        "[room]\nwidth,200\nheight,200\norigin,center\nwalls,open\nattraction,1\nframes,90\n\
         [bodies]\nname,x,y,vx,radius,mass,fixed,color\n\
         sun,0,0,,9,640000,yes,blue\nplanet,0,64,100,5,1e-6,,red",
    );
    let flags = "--frames 90 --turn-with planet";
    assert_centred(&folder.drawn(flags), 0, [100.0, 36.0]);
    let left: f64 = folder.table(&format!("a.flip {flags}"))[1]["left"].parse().unwrap();
    assert!((left - 95.0).abs() < 0.03, "{left}");
    folder.refuses("play export a.flip a.png --turn-with moon", "moon");
}

#[test]
fn a_block_at_rest_shows_two_equal_forces_if_the_film_stores_them() {
    let folder = Folder::filmed(
        "[room]\nwidth,4 m\nheight,2 m\ngravity,9.81\nframes,5\nforces,on\n\
         [bodies]\nname,x,y,width,height,mass,fixed,on,color\n\
         table,2,0.9,1,0.02,,yes,,black\nblock,2,,0.2,0.2,3,,table,black",
    );
    let image = folder.drawn("--frames 5");
    let length = |channel: usize| {
        let has_color = |&(x, _, pixel): &(u32, u32, &image::Rgb<u8>)| {
            (630..650).contains(&x)
                && u16::from(pixel[channel]) > u16::from(pixel[1 - channel]) + 40
        };
        let mut rows: Vec<u32> =
            image.enumerate_pixels().filter(has_color).map(|(_, y, _)| y).collect();
        rows.dedup();
        rows.chunk_by(|a, b| b - a < 8).map(|run| run[run.len() - 1] - run[0]).max().unwrap()
    };
    assert!(length(0) > 100 && length(0).abs_diff(length(1)) <= 2, "{} {}", length(0), length(1));
    assert_eq!(blot(&folder.drawn("--forces off"), 0).0, 0.0);
    folder.ok("datagen -o a.flip --set record_forces=no --set forces=off");
    folder.refuses("play export a.flip a.png --forces", "record_forces,yes");
}
