//! Rings, paths and fluids.

use flipbook_formats::kurbo::BezPath;

use super::*;

const HOOP: Shape = Shape::Ring { radius: 100.0, thickness: 20.0, arc: 360.0 };

#[test]
fn a_ring_has_its_area_and_a_hole_in_which_others_are_picked() {
    let (mut film, plain, centre) = (Film::new(), View::default(), dvec2(10.3, -20.6));
    film.disc(5.0, centre, BLUE);
    film.add(HOOP, centre, 0.0, RED);
    let (area, centroid) = film.draw(0.0, &plain).red();
    assert!((area / (PI * (100.0 * 100.0 - 80.0 * 80.0)) - 1.0).abs() < 1e-3, "{area}");
    assert!(centroid.distance(centre) < 0.02);
    assert_mask(&film.mask(0.0, &plain), 2, |at| (at.distance(centre) - 90.0).abs() - 10.0);
    let picks =
        [0.0, 50.0, 90.0, 120.0].map(|far| film.pick(0.0, &plain, centre + polar(far, 45.0)));
    assert_eq!(picks, [Some(0), None, Some(1), None]);
}

#[test]
fn an_arc_runs_anticlockwise_from_its_angle_and_has_round_ends() {
    // The centroid of half an annulus with the radii 80 and 100, and of two half discs behind it.
    let moment = 2.0 / 3.0 * (1e6 - 512e3) - 2.0 * 2.0 / 3.0 * 1e3;
    let eccentricity = moment / (PI * (1e4 - 6400.0) / 2.0 + PI * 100.0);
    for (fixed, origin) in
        [(true, Origin::Center), (false, Origin::Center), (false, Origin::TopLeft)]
    {
        let (mut film, plain) = (Film::new(), View::default());
        let shown = if fixed { DVec2::ZERO } else { polar(eccentricity, 120.0) };
        let place = if origin == Origin::TopLeft { pixel(shown) } else { shown };
        film.add(Shape::Ring { radius: 100.0, thickness: 20.0, arc: 180.0 }, place, 30.0, RED);
        (film.body(0).fixed, film.header.stage.origin) = (fixed, origin);
        assert_mask(&film.mask(0.0, &plain), 1, |at| {
            let to_ends = at.distance(polar(90.0, 30.0)).min(at.distance(polar(90.0, 210.0)));
            -10.0
                + if at.dot(polar(1.0, 120.0)) > 0.0 { (at.length() - 90.0).abs() } else { to_ends }
        });
        let area = film.draw(0.0, &plain).red().0;
        assert!((area / (PI * (90.0 * 20.0 + 100.0)) - 1.0).abs() < 1e-3, "{area}");
        let bounds = film.bounds(0.0, &plain, 0);
        assert!(bounds.min.distance(pixel(dvec2(-100.0, 100.0))) < 1e-3);
        assert!(bounds.max.distance(pixel(dvec2(polar(90.0, 30.0).x + 10.0, -55.0))) < 1e-3);
    }
}

#[test]
fn a_ring_that_turns_shows_its_angle_and_flows_round() {
    let mut film = Film::new();
    film.add(HOOP, DVec2::ZERO, 60.0, RED);
    film.frames[0].motion.spin[0] = 90.0;
    let picture = film.draw(0.0, &View::default());
    assert!(
        picture.at(polar(90.0, 60.0))[1] > 100 && picture.at(polar(90.0, -60.0)) == [255, 0, 0]
    );
    let mut flow = vec![[0.0; 2]; SIDE * SIDE];
    film.with_shot(0.0, &View::default(), |shot| {
        Truth::new(shot, [SIDE; 2]).flow(Future::After(1.0), &mut flow)
    });
    assert_eq!(
        [dvec2(90.5, 0.5), dvec2(50.5, 0.5)].map(|at| flow[place(at)]),
        [[-91.0, -90.0], [0.0; 2]]
    );
}

#[test]
fn a_ring_shows_on_both_sides_of_a_room_that_wraps() {
    let mut film = Film::new();
    film.add(HOOP, dvec2(170.0, 150.0), 0.0, RED);
    film.header.stage.walls = Walls::Wrap;
    assert!((film.draw(0.0, &View::default()).red().0 / (3600.0 * PI) - 1.0).abs() < 1e-3);
}

/// A body of 200 by 100 whose path is the parabola y = x² / 100 − 50.
fn parabola(thickness: f64) -> Film {
    let mut film = Film::new();
    let look = film.add(Shape::Rectangle { width: 200.0, height: 100.0 }, DVec2::ZERO, 0.0, RED);
    look.path = BezPath::from_svg("M -0.5 -0.5 Q 0 1.5 0.5 -0.5").unwrap();
    look.thickness = thickness / 200.0;
    film
}

#[test]
fn a_filled_path_has_its_area_and_centroid() {
    let (film, plain) = (parabola(0.0), View::default());
    let (area, centroid) = film.draw(0.0, &plain).red();
    assert!((area / (2.0 / 3.0 * 200.0 * 100.0) - 1.0).abs() < 1e-3, "{area}");
    assert!(centroid.distance(dvec2(0.0, 10.0)) < 0.02, "{centroid}");
    assert_mask(&film.mask(0.0, &plain), 1, |at| {
        ((at.x * at.x / 100.0 - 50.0 - at.y) / 1f64.hypot(at.x / 50.0)).max(at.y - 50.0)
    });
    assert_eq!([0.0, 80.0].map(|x| film.pick(0.0, &plain, dvec2(x, -30.0))), [Some(0), None]);
}

#[test]
fn a_track_covers_its_length_times_its_width_only_once() {
    let mut film = parabola(8.0);
    film.body(0).color = Color([255, 0, 0, 102]);
    let length = 50.0 * (2.0 * 5f64.sqrt() + 2f64.asinh());
    let area = film.draw(0.0, &View::default()).red().0 / 0.4;
    assert!((area / (8.0 * length + 16.0 * PI) - 1.0).abs() < 3e-3, "{area}");
}

#[test]
fn a_path_is_smooth_at_any_zoom() {
    for zoom in [30.0, 1e4, 1e8] {
        let close =
            view(|view| (view.zoom, view.look_x, view.look_y) = (zoom, Some(30.0), Some(-41.0)));
        let height = |x: f64| 0.6 * x + x * x / (100.0 * zoom);
        assert_mask(&parabola(0.0).mask(0.0, &close), 1, |at| height(at.x) - at.y);
        let area = parabola(0.0).draw(0.0, &close).red().0;
        let expected = 80_000.0 - 2.0 * 200f64.powi(3) / (300.0 * zoom);
        assert!((area - expected).abs() < 6.0, "{zoom} {area}");
    }
}

#[test]
fn a_body_in_a_fluid_is_seen_masked_and_picked() {
    let (mut film, plain) = (Film::new(), View::default());
    film.disc(20.0, DVec2::ZERO, RED);
    film.disc(0.1, dvec2(60.5, -30.5), RED);
    film.add(Shape::Rectangle { width: 300.0, height: 100.0 }, dvec2(0.0, -50.0), 0.0, BLUE)
        .fluid = true;
    let picture = film.draw(0.0, &plain);
    let places = [dvec2(0.0, 10.0), dvec2(0.0, -10.0), dvec2(0.0, -60.0), dvec2(60.5, -30.5)];
    let [dry, wet, water, _] = places.map(|at| picture.at(at));
    assert!(dry == [255, 0, 0] && wet[0] > 200 && wet[2] > 20 && (60..160).contains(&water[2]));
    let mask = film.mask(0.0, &plain);
    assert_eq!(places.map(|at| mask[place(at)]), [1, 1, 3, 2]);
    assert_eq!(places.map(|at| film.pick(0.0, &plain, at).unwrap()), [0, 0, 2, 1]);
}
