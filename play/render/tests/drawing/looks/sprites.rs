//! Animations, and sprites on whole pixels.

use super::*;

#[test]
fn an_animation_goes_by_the_time_of_the_film() {
    let (mut film, colors) = (Film::new(), [RED, GREEN, BLUE]);
    let first = colors.map(|color| film.picture(1, &[color]))[0];
    let look = film.add(rectangle(20.0, 20.0), DVec2::ZERO, 0.0, RED);
    (look.picture, look.picture_ends) = (first, [0.1, 0.1 + 0.2, 0.1 + 0.2 + 0.3].into());
    film.animate(20, |frame| frame.time *= 7.0);
    for half in (0..38).rev() {
        let shown = film.draw(half as f64 / 2.0, &View::default()).at(DVec2::ZERO);
        assert_eq!(shown, colors[[0, 1, 1, 2, 2, 2][half / 2 % 6]].0[..3], "{half}");
    }
}

/// A sprite of three by two pixels, each five of the room wide.
fn sprite_at(place: DVec2, angle: f64) -> Film {
    let mut film = Film::new();
    let picture = film.picture(3, &[RED, GREEN, BLUE, Color::WHITE, Color::CLEAR, RED]);
    film.add(rectangle(15.0, 10.0), place, angle, RED).picture = picture;
    film
}

#[test]
fn a_snapped_sprite_is_one_that_lies_on_whole_pixels() {
    let (exact, snapped) = (sprite_at(dvec2(10.5, -7.0), 0.0), view(|view| view.pixel_snap = true));
    for step in [dvec2(0.0, 0.0), dvec2(0.45, -0.3), dvec2(-0.45, 0.49)] {
        let film = sprite_at(dvec2(10.5, -7.0) + step, 0.0);
        for side in [SIDE, 3 * SIDE] {
            assert!(film.enlarged(side, &snapped) == exact.enlarged(side, &View::default()));
        }
    }
}

#[test]
fn a_snapped_sprite_keeps_its_colours_when_turned_and_zoomed() {
    for (angle, zoom) in [(33.0, 1.0), (90.0, 4.0), (-71.0, 2.7), (0.0, 0.6)] {
        let film = sprite_at(dvec2(10.3, -7.8), angle);
        let snapped = view(|view| (view.pixel_snap, view.zoom) = (true, zoom));
        let (picture, mask) = (film.draw(0.0, &snapped), film.mask(0.0, &snapped));
        for (&pixel, &label) in picture.0.pixels().iter().zip(&mask) {
            let palette = if label == 1 { &[RED, GREEN, BLUE, Color::WHITE][..] } else { &[BLACK] };
            assert!(palette.contains(&Canvas::color_of(pixel)), "{angle} {zoom}");
        }
        let area = mask.iter().sum::<u32>() as f64 / (zoom * zoom);
        assert!((area / 125.0 - 1.0).abs() < 0.2, "{area}");

        let large = film.enlarged(3 * SIDE, &snapped);
        let small = |place: usize| place / (9 * SIDE) * SIDE + place % (3 * SIDE) / 3;
        let is_same = |(place, pixel): (usize, &u32)| *pixel == picture.0.pixels()[small(place)];
        assert!(zoom.fract() != 0.0 || large.pixels().iter().enumerate().all(is_same));
    }
}

#[test]
fn a_snapped_sprite_that_is_followed_holds_still() {
    let followed = view(|view| (view.pixel_snap, view.zoom, view.follow) = (true, 4.0, "0".into()));
    let seen = |step: u32| sprite_at(dvec2(0.37, 0.11) * f64::from(step), 0.0).draw(0.0, &followed);
    assert!((1..8).all(|step| seen(step) == seen(0)));
}
