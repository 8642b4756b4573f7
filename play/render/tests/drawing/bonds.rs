//! Where bonds are drawn.

use flipbook_formats::animation::{Bond, BondGeometry, BondKind, Pulley};

use super::*;

/// The picture with a bond between the first two bodies.
fn bonded(
    mut film: Film,
    kind: BondKind,
    rest: f64,
    pin: [f64; 2],
    geometry: BondGeometry,
) -> Picture {
    let frame = &mut film.frames[0];
    frame.bonds = Arc::new(vec![Bond { b: 1, kind, rest, pin, ..Bond::default() }]);
    (frame.loads.length, frame.loads.force) = (vec![rest], vec![0.0]);
    frame.bond_geometry = Arc::new(vec![geometry]);
    film.draw(0.0, &View::default())
}

/// Two boxes, of which the first is turned by a quarter.
fn boxes() -> Film {
    let (mut film, shape) = (Film::new(), Shape::Rectangle { width: 80.0, height: 20.0 });
    film.add(shape, dvec2(-100.0, 0.0), 90.0, BLUE);
    film.add(shape, dvec2(100.0, 40.0), 0.0, BLUE);
    film
}

#[test]
fn a_rod_runs_between_its_attachment_points() {
    let geometry = BondGeometry { pin_b: [-30.0, -5.0], ..BondGeometry::default() };
    let picture = bonded(boxes(), BondKind::Rod, 170.0, [35.0, 0.0], geometry);
    assert!(picture.is_lit(dvec2(-50.0, 35.0)) && !picture.is_lit(dvec2(0.0, 20.0)));
    assert!([-100.0, 70.0].iter().all(|&x| picture.at(dvec2(x, 35.0))[0] > 200));
}

#[test]
fn a_weld_reaches_both_bodies() {
    let picture = bonded(boxes(), BondKind::Weld, 0.0, [35.0, -100.0], BondGeometry::default());
    assert!([-80.0, 0.0, 50.0].iter().all(|&x| picture.is_lit(dvec2(x, 35.0))));
}

#[test]
fn a_rail_turns_with_its_body_and_ends_at_a_stop() {
    let geometry = BondGeometry {
        axis: [1.0, 0.0],
        travel: [-90.0, f64::INFINITY],
        ..BondGeometry::default()
    };
    let picture = bonded(boxes(), BondKind::Slider, 0.0, [0.0; 2], geometry);
    assert_eq!(
        [195.0, -85.0, -100.0].map(|y| picture.is_lit(dvec2(-100.0, y))),
        [true, true, false]
    );
    assert_eq!([-80.0, -90.0].map(|y| picture.is_lit(dvec2(-94.0, y))), [false, true]);
}

#[test]
fn a_rope_follows_the_tangents_and_the_rims_of_its_pulleys() {
    let mut film = Film::new();
    film.disc(8.0, dvec2(-100.0, -100.0), BLUE);
    film.disc(8.0, dvec2(60.0, 150.0), BLUE);
    film.disc(50.0, dvec2(-50.0, 100.0), Color::CLEAR);
    film.disc(30.0, dvec2(30.0, -50.0), Color::CLEAR);
    let over =
        vec![Pulley { id: 2, is_anticlockwise: false }, Pulley { id: 3, is_anticlockwise: true }];
    let geometry = BondGeometry { over, ..BondGeometry::default() };
    let taut = 200.0 + 150.0 + 200.0 + 80.0 * PI;
    let picture = bonded(film.clone(), BondKind::Rope, taut, [0.0; 2], geometry.clone());
    let upper = |degrees: f64| dvec2(-50.0, 100.0) + polar(51.0, degrees);
    let lower = |degrees: f64| dvec2(30.0, -50.0) + polar(31.0, degrees);
    let tangents = [dvec2(-100.5, 0.0), dvec2(0.0, 25.0), dvec2(60.5, 50.0)];
    for degrees in [20.0, 90.0, 160.0] {
        assert!(picture.is_lit(upper(degrees)) && !picture.is_lit(upper(-degrees)));
        assert!(picture.is_lit(lower(-degrees)) && !picture.is_lit(lower(degrees)));
    }
    assert!(tangents.iter().all(|&at| picture.is_lit(at)));
    let slack = bonded(film, BondKind::Rope, taut + 30.0, [0.0; 2], geometry);
    assert!(slack.is_lit(upper(90.0)) && !tangents.iter().any(|&at| slack.is_lit(at)));
}

#[test]
fn a_bond_has_its_own_colour_and_width() {
    let color = Some(Color([255, 0, 0, 102]));
    let geometry = BondGeometry { color, width: Some(7.0), ..BondGeometry::default() };
    let mut film = Film::new();
    [-100.0, 100.0].into_iter().for_each(|x| film.disc(5.0, dvec2(x, 0.3 * x), Color::CLEAR));
    let (area, centroid) = bonded(film, BondKind::Rod, 200.0, [0.0; 2], geometry).red();
    let expected = 0.4 * (7.0 * dvec2(200.0, 60.0).length() + PI * 3.5 * 3.5);
    assert!((area / expected - 1.0).abs() < 0.005 && centroid.length() < 0.01, "{area}");
}

#[test]
fn a_bond_with_no_width_is_hidden_with_its_pins() {
    use BondKind::*;
    let geometry = BondGeometry { width: Some(0.0), axis: [1.0, 0.0], ..BondGeometry::default() };
    let bare = boxes().draw(0.0, &View::default());
    for kind in [Spring, Rod, Rope, Hinge, Weld, Slider] {
        assert!(bonded(boxes(), kind, 170.0, [35.0, 0.0], geometry.clone()) == bare, "{kind}");
    }
}
