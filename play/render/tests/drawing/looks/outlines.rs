//! Lines along the edges of bodies.

use flipbook_formats::kurbo::BezPath;

use super::*;

/// The width of an outline in a picture of this size.
const WIDTH: f64 = 1.5;

/// The area of the red outline of one body, which is the same whether that is blue or transparent.
fn line_area(shape: Shape, angle: f64, change: impl Fn(&mut Look)) -> f64 {
    let [filled, hollow] = [BLUE, Color::CLEAR].map(|color| {
        let mut film = Film::new();
        let look = film.add(shape, dvec2(3.3, -7.6), angle, color);
        look.outline = Some(RED);
        change(look);
        assert!(film.mask(0.0, &View::default()).contains(&1));
        film.draw(0.0, &view(|view| view.spin_marks = false))
    });
    assert!(hollow.0.pixels().iter().all(|pixel| pixel & 0xffff == 0));
    assert!((filled.red().0 / hollow.red().0 - 1.0).abs() < 0.005);
    hollow.red().0
}

#[track_caller]
fn assert_close(area: f64, expected: f64, tolerance: f64) {
    assert!((area / expected - 1.0).abs() < tolerance, "{area} is not {expected}");
}

#[test]
fn an_outline_is_a_strip_inside_the_edge() {
    let disc = line_area(Shape::Disc { radius: 90.0 }, 0.0, |_| {});
    assert_close(disc, 2.0 * PI * (90.0 - WIDTH / 2.0) * WIDTH, 0.005);
    let ring = line_area(Shape::Ring { radius: 90.0, thickness: 20.0, arc: 180.0 }, 10.0, |_| {});
    assert_close(ring, (2.0 * PI * 80.0 + 2.0 * PI * (10.0 - WIDTH / 2.0)) * WIDTH, 0.005);
    for angle in [0.0, 7.0, 30.0, 45.0] {
        let area = line_area(rectangle(200.0, 120.0), angle, |_| {});
        assert_close(area, (640.0 - 4.0 * WIDTH) * WIDTH, 0.05);
    }
}

#[test]
fn a_hole_has_an_outline_and_an_overlap_has_none() {
    let area = |path: &str| {
        line_area(rectangle(200.0, 200.0), 0.0, |look| look.path = BezPath::from_svg(path).unwrap())
    };
    let with_hole = area("M-.5-.5 H.5 V.5 H-.5 Z M-.25-.25 V.25 H.25 V-.25 Z");
    assert_close(with_hole, 1200.0 * WIDTH, 0.02);
    let cross = area("M-.5-.1 H.5 V.1 H-.5 Z M-.1-.5 H.1 V.5 H-.1 Z");
    assert_close(cross, (800.0 - 4.0 * WIDTH) * WIDTH, 0.02);
}

#[test]
fn the_outline_of_a_sprite_follows_its_opaque_pixels() {
    let mut film = Film::new();
    let picture = film.picture(2, &[BLUE, Color::CLEAR, BLUE, BLUE]);
    let look = film.add(rectangle(200.0, 200.0), DVec2::ZERO, 0.0, BLUE);
    (look.picture, look.outline) = (picture, Some(RED));
    let picture = film.still();
    assert_close(picture.red().0, (800.0 - 4.0 * WIDTH) * WIDTH, 0.02);
    let seen = [-50.5, -0.5, 0.5].map(|x| picture.at(dvec2(x, 50.5)));
    assert_eq!(seen, [[0, 0, 255], [255, 0, 0], [0, 0, 0]]);
}
