//! Halos.

use super::*;

fn glowing(shape: Shape, place: DVec2, color: Color, glow: f64) -> Film {
    let mut film = Film::new();
    film.add(shape, place, 0.0, color).glow = glow;
    film
}

fn disc(radius: f64) -> Shape {
    Shape::Disc { radius }
}

fn most_different(a: &Canvas, b: &Canvas) -> u8 {
    a.pixels().iter().zip(b.pixels()).map(|(&a, &b)| difference(a, b)).max().unwrap()
}

#[test]
fn a_halo_is_round_and_fades_to_nothing() {
    let centre = dvec2(0.5, 0.5);
    let picture = glowing(disc(20.0), centre, RED, 1.0).still();
    assert!(picture.0.pixels().iter().all(|pixel| pixel & 0xff00_ffff == 0xff00_0000));
    let level = |step: DVec2| i32::from(picture.at(centre + step)[0]);
    assert!(
        level(DVec2::ZERO) == 255 && level(dvec2(22.0, 0.0)) > 60 && level(dvec2(150.0, 0.0)) == 0
    );
    for radius in 22..150 {
        // The dither may add one level.
        assert!(level(DVec2::X * f64::from(radius + 1)) <= level(DVec2::X * f64::from(radius)) + 1);
    }
    for times in [5.0, 7.0, 12.0] {
        let around = [(5.0, 0.0), (0.0, -5.0), (3.0, 4.0), (-4.0, 3.0), (-3.0, -4.0), (-5.0, 0.0)];
        let levels = around.map(|step| level(DVec2::from(step) * times));
        assert!(levels.iter().max().unwrap() - levels.iter().min().unwrap() <= 2, "{levels:?}");
    }
}

#[test]
fn a_halo_moves_with_its_body_and_does_not_flicker() {
    for shape in [disc(0.4), disc(3.0), rectangle(0.7, 80.0)] {
        let seen = |x: f64| glowing(shape, dvec2(x, 0.6 * x), RED, 8.0).still();
        let first = seen(0.0);
        for step in 1..12 {
            let x = f64::from(step) * 5.0;
            let moved = seen(x);
            let far =
                (-40..40).flat_map(|x| (-40..40).map(move |y| dvec2(x.into(), y.into()) + 0.5));
            let change =
                far.map(|at| first.at(at)[0].abs_diff(moved.at(at + dvec2(x, 0.6 * x).round())[0]));
            // The cells are 10/9 of a pixel wide, so the body lies differently in them each time.
            let change = change.max().unwrap();
            assert!(change <= 12, "{shape:?} {x} {change}");
        }
    }
}

#[test]
fn a_halo_is_the_same_at_any_size() {
    let film = glowing(
        Shape::Ring { radius: 90.0, thickness: 6.0, arc: 360.0 },
        dvec2(9.0, 4.0),
        RED,
        2.0,
    );
    let (small, large) = (film.still(), film.enlarged(3 * SIDE, &View::default()));
    for (place, &pixel) in small.0.pixels().iter().enumerate() {
        let middle = (place / SIDE * 3 + 1) * 3 * SIDE + place % SIDE * 3 + 1;
        let is_on_ring = (point(place).distance(dvec2(9.0, 4.0)) - 87.0).abs() < 4.0;
        assert!(is_on_ring || difference(pixel, large.pixels()[middle]) <= 1);
    }
}

#[test]
fn light_adds_up_however_it_is_divided() {
    // Only the halo is in the picture.
    let (place, side) = (dvec2(212.0, 0.0), 16.0);
    let whole = glowing(rectangle(side, side), place, RED, 3.0).still();
    assert!(whole.at(dvec2(199.5, 0.0))[0] > 60);
    let mut crowd = Film::new();
    for number in 0..32 * 32 {
        let step = (dvec2(f64::from(number % 32), f64::from(number / 32)) - 15.5) * 0.5;
        crowd.add(rectangle(1.0, 1.0), place + step, 0.0, RED).glow = 0.75;
    }
    assert!(most_different(&whole.0, &crowd.still().0) <= 4);
    let mut layers = glowing(rectangle(side, side), place, RED, 2.5);
    layers.add(rectangle(side, side), place, 0.0, RED).glow = 0.5;
    assert!(most_different(&whole.0, &layers.still().0) <= 1);
}

#[test]
fn a_halo_tints_a_light_background() {
    let mut film = glowing(disc(20.0), DVec2::ZERO, BLUE, 1.0);
    film.header.stage.background = Color::WHITE;
    let [red, green, blue] = film.still().at(dvec2(22.5, 0.5));
    assert!(red == green && red < 220 && blue == 255);
    assert_eq!(film.still().at(dvec2(190.0, 0.0)), [255; 3]);
}

#[test]
fn a_transparent_picture_over_its_background_is_the_opaque_one() {
    for background in [BLACK, Color::WHITE] {
        let mut film = glowing(disc(20.0), DVec2::ZERO, Color::rgb(255, 140, 20), 2.0);
        film.header.stage.background = background;
        let clear = film.with_shot(0.0, &View::default(), |shot| {
            let mut shot = *shot;
            shot.is_transparent = true;
            Picture::of(&shot)
        });
        assert_eq!(clear.0.pixels()[0], 0);
        for (&pixel, &opaque) in clear.0.pixels().iter().zip(film.still().0.pixels()) {
            let [opacity, levels @ ..] = pixel.to_be_bytes();
            assert!(levels.iter().all(|&level| level <= opacity));
            let below = u32::from((255 - opacity).min(background.0[0]));
            assert!(difference(pixel + below * 0x01_0101, opaque) <= 2);
        }
    }
}

#[test]
fn a_hollow_body_glows_in_the_colour_of_its_outline() {
    for (color, lit) in [(Color::CLEAR, 1), (BLACK, 1), (RED, 0)] {
        let mut film = glowing(rectangle(200.0, 200.0), DVec2::ZERO, color, 1.0);
        film.header.looks[0].outline = Some(GREEN);
        let levels = film.still().at(dvec2(102.5, 0.5));
        assert!(levels[lit] > 40 && levels[1 - lit] == 0, "{levels:?}");
    }
}
