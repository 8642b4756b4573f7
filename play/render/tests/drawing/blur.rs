//! Motion blur, against the exposure of a real shutter.

use super::*;

/// A red square of side 20 that moves right by 60 in a frame, and is in the middle at frame 2.
fn passing() -> Film {
    let mut film = Film::new();
    film.add(Shape::Rectangle { width: 20.0, height: 20.0 }, DVec2::ZERO, 0.0, RED);
    film.animate(5, |frame| {
        (frame.motion.x[0], frame.motion.vx[0]) = (60.0 * (frame.index as f64 - 2.0), 600.0)
    });
    film
}

fn blurred(share: f64) -> View {
    view(|view| view.motion_blur = share)
}

#[test]
fn each_pixel_is_lit_for_the_share_of_the_exposure_in_which_the_body_covers_it() {
    let film = passing();
    for (share, step, position) in
        [(0.5, 1.0, 2.0), (1.0, 0.25, 2.25), (0.5, 3.0, 3.0), (0.5, 1.0, 0.0)]
    {
        let mut shots = ShotBuilder::new(film.clone());
        shots.step = step;
        let Ok(data) = shots.build(position, &blurred(share));
        let picture = Picture::of(&data.shot(&film.header));
        let (end, way) = (60.0 * (position - 2.0), 60.0 * share * step);
        for x in (-200..200).map(|x| f64::from(x) + 0.5) {
            let covered = ((x + 10.0).min(end) - (x - 10.0).max(end - way)).max(0.0) / way;
            let level = f64::from(picture.at(dvec2(x, 0.5))[0]) / 255.0;
            assert!((level - covered).abs() < 0.5 / way + 0.005, "{step} {x} {level} {covered}");
        }
        assert!((picture.red().0 / 400.0 - 1.0).abs() < 0.01);
    }
}

#[test]
fn what_stands_still_in_the_picture_stays_sharp() {
    let mut film = passing();
    let follows = |share| view(|view| (view.follow, view.motion_blur) = ("0".into(), share));
    assert!(film.draw(2.0, &follows(1.0)) == film.draw(2.0, &follows(0.0)));

    let mut caption = flipbook_formats::Caption::default();
    (caption.text, caption.size, caption.body, caption.y) =
        ("Go".into(), 30.0, "0".into(), Some(-80.0));
    film.header.captions.push(caption);
    let [sharp, soft] = [0.0, 1.0].map(|share| film.draw(2.0, &blurred(share)).0);
    let top = ..150 * SIDE;
    assert!(sharp != soft && sharp.pixels()[top] == soft.pixels()[top]);
    assert!(sharp.pixels()[top].iter().any(|&pixel| pixel != 0xff00_0000));
}

#[test]
fn a_cut_shows_only_its_later_side() {
    let mut film = passing();
    film.change(&[(1.6, "look_at", "0 100", 0.0)]);
    let aimed = view(|view| (view.look_y, view.motion_blur) = (Some(100.0), 1.0));
    assert!(film.draw(2.0, &blurred(1.0)) == passing().draw(2.0, &aimed));
}
