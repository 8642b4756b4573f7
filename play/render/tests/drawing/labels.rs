//! Names, arrows, captions and the legend.

use flipbook_formats::{Caption, ColorBy, Font};

use super::*;

/// The least box, in [`point`]s, around the pixels in which two pictures differ.
fn difference(a: &Picture, b: &Picture) -> Option<Rect> {
    let points = (0..SIDE * SIDE).map(point).filter(|&at| a.at(at) != b.at(at));
    let dots = points.map(|at| Rect::around(at, DVec2::ONE));
    dots.reduce(|a, b| Rect { min: a.min.min(b.min), max: a.max.max(b.max) })
}

fn captioned(film: &Film, text: &str, size: f64) -> Film {
    let (mut film, mut caption) = (film.clone(), Caption::default());
    (caption.text, caption.size, caption.y) = (text.into(), size, Some(200.0));
    film.header.captions = vec![caption];
    film
}

#[test]
fn names_leave_fixed_bodies_out_and_a_row_decides_for_itself() {
    for is_fixed in [false, true] {
        for own in [None, Some(false), Some(true)] {
            let mut film = Film::new();
            film.disc(5.0, DVec2::ZERO, RED);
            let plain = film.draw(0.0, &View::default());
            (film.header.looks[0].name, film.header.looks[0].names) = ("peg".into(), own);
            film.body(0).fixed = is_fixed;
            for names in [false, true] {
                let shows = film.draw(0.0, &view(|view| view.names = names)) != plain;
                assert_eq!(shows, own.unwrap_or(names && !is_fixed));
            }
        }
    }
}

#[test]
fn a_rows_arrow_is_as_long_as_its_own_vectors() {
    let mut film = Film::new();
    film.disc(5.0, DVec2::ZERO, RED);
    film.frames[0].motion.vx[0] = 100.0;
    let plain = film.draw(0.0, &View::default());
    for (own, room, tip) in [(1.5, 0.0, Some(150.0)), (0.5, 1.0, Some(50.0)), (0.0, 1.0, None)] {
        film.header.looks[0].vectors = Some(own);
        let arrow = difference(&film.draw(0.0, &view(|view| view.vectors = room)), &plain);
        assert_eq!(arrow.map(|arrow| (arrow.max.x / 5.0).round() * 5.0), tip);
    }
}

#[test]
fn the_legend_keeps_to_the_emptiest_corner_and_hides_no_body() {
    let mut film = Film::new();
    for corner in [dvec2(1.0, -1.0), dvec2(1.0, 1.0), dvec2(-1.0, -1.0)] {
        film.disc(20.0, corner * dvec2(130.0, 170.0), RED);
    }
    film.disc(8.0, DVec2::ZERO, RED);
    film.animate(33, |frame| {
        [frame.motion.x[3], frame.motion.y[3]] =
            (dvec2(-130.0, 170.0) * (frame.index as f64 / 32.0)).into()
    });
    let [with, without] = [true, false]
        .map(|legend| view(|view| (view.color_by, view.legend) = (ColorBy::Id, legend)));
    let areas =
        [0.0, 32.0].map(|at| difference(&film.draw(at, &with), &film.draw(at, &without)).unwrap());
    assert!(areas[0] == areas[1] && areas[0].contains(dvec2(-130.0, 170.0)));
    let [with, without] = [with, without].map(|view| film.draw(32.0, &view));
    let body = (0..SIDE * SIDE).map(point).filter(|at| at.distance(dvec2(-130.0, 170.0)) < 7.0);
    body.for_each(|at| assert_eq!(with.at(at), without.at(at)));
}

#[test]
fn a_caption_takes_the_films_font_and_the_built_in_one_for_other_letters() {
    let (plain, mut own) = (Film::new(), Film::new());
    own.header.font = Some(Font::new(dejavu::sans_mono::regular().to_vec()).unwrap());
    let draw = |film: &Film, text| captioned(film, text, 40.0).draw(0.0, &View::default());
    let width = |text| difference(&draw(&own, text), &draw(&own, "")).unwrap().size().x;
    // Each letter of this font is 1233/2048 of its size wide. It has no Hebrew.
    assert!((width("iiiiiiiiiii") - width("i") - 400.0 * 1233.0 / 2048.0).abs() < 1.5);
    assert!(draw(&own, "אב") == draw(&plain, "אב"));
}

#[test]
fn a_caption_stands_out_from_a_body_of_its_own_colour_and_fits_the_picture() {
    let mut film = Film::new();
    film.disc(300.0, DVec2::ZERO, Color::rgb(226, 234, 250));
    let plain = film.draw(0.0, &View::default());
    let picture = captioned(&film, "Bounces: 1024", 90.0).draw(0.0, &View::default());
    let area = difference(&picture, &plain).unwrap();
    assert!(area.min.x > -199.0 && area.max.x < 199.0 && area.size().x > 370.0, "{area:?}");
    let dark = (0..SIDE * SIDE).map(point).filter(|&at| picture.at(at)[0] < 40).count();
    assert!(dark > 3000, "{dark}");
}

#[test]
fn captions_with_no_place_stand_under_each_other_unless_they_take_turns() {
    let mut film = captioned(&Film::new(), "H", 40.0);
    film.header.captions[0].y = None;
    let (empty, one) = (Film::new().draw(0.0, &View::default()), film.draw(0.0, &View::default()));
    film.header.captions.push(film.header.captions[0].clone());
    let (first, second) =
        (difference(&one, &empty), difference(&film.draw(0.0, &View::default()), &one));
    assert_eq!(first.unwrap().centre() - second.unwrap().centre(), dvec2(0.0, 50.0));
    (film.header.captions[0].start, film.header.captions[1].end) = (1.0, Some(1.0));
    assert!(film.draw(0.0, &View::default()) == one);
}
