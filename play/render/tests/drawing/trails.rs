//! The shape and the fade of trails.

use super::*;

/// A red ball of radius 15 that is at `place(frame)`.
fn moving(frames: u64, place: impl Fn(f64) -> DVec2) -> Film {
    let mut film = Film::new();
    film.disc(15.0, DVec2::ZERO, RED);
    film.animate(frames, |frame| {
        let (index, motion) = (frame.index as f64, &mut frame.motion);
        [motion.x[0], motion.y[0]] = place(index).into();
        [motion.vx[0], motion.vy[0]] = ((place(index + 1e-3) - place(index)) * 1e4).into();
    });
    film
}

fn trails(seconds: f64) -> View {
    view(|view| view.trails = seconds)
}

#[test]
fn a_trail_fades_evenly_along_a_tight_bend_whether_fast_or_slow() {
    for (degrees, frames) in [(24.0, 12.0), (4.0, 70.0), (0.7, 400.0)] {
        let place = |frame: f64| polar(40.0, degrees * frame);
        let picture = moving(frames as u64 + 1, place).draw(frames, &trails(frames / 10.0));
        for step in 100..900 {
            let life = f64::from(step) / 1000.0;
            let at = place(life * frames).floor() + 0.5;
            let life = at.to_angle().to_degrees().rem_euclid(360.0) / (degrees * frames);
            let level = f64::from(picture.at(at)[0]);
            assert!((level - 0.75 * 255.0 * life).abs() < 2.5, "{degrees} {life} {level}");
        }
    }
}

#[test]
fn a_trail_is_blended_once_where_it_turns_back_or_crosses_itself() {
    let place = |frame: f64| dvec2(120.0 * (0.31 * frame).sin(), 90.0 * (0.47 * frame).sin().abs());
    let picture = moving(100, place).draw(99.0, &trails(f64::INFINITY));
    let away = (0..SIDE * SIDE).map(point).filter(|at| at.distance(place(99.0)) > 17.0);
    assert_eq!(away.map(|at| picture.at(at)[0]).max(), Some((0.75f64 * 255.0) as u8));
}

#[test]
fn a_trail_reaches_the_point_of_a_bounce_between_two_frames() {
    let place = |frame: f64| dvec2(20.0 * (frame - 5.4), 30.0 * (frame - 5.4).abs() - 100.0);
    let picture = moving(12, place).draw(11.0, &trails(f64::INFINITY));
    let beside =
        |at: DVec2| (dvec2(at.x.abs(), at.y + 100.0)).perp_dot(dvec2(2.0, 3.0).normalize());
    assert!(picture.is_lit(dvec2(0.0, -100.0)));
    let lit = (0..SIDE * SIDE).map(point).filter(|&at| at.y < 0.0 && picture.at(at)[0] > 0);
    lit.for_each(|at| assert!(beside(at).abs() < 1.51, "{at}"));
}

#[test]
fn a_body_that_is_put_elsewhere_leaves_no_line_to_there() {
    let place = |frame: f64| dvec2(5.0 * frame - 100.0, if frame < 19.5 { 100.0 } else { -100.0 });
    let film = moving(40, place);
    let picture = film.draw(39.0, &trails(f64::INFINITY));
    assert!(picture.is_lit(place(10.0)) && picture.is_lit(place(25.0)));
    assert!((-20..20).all(|x| !picture.is_lit(dvec2(x.into(), 0.0))));
    assert!(film.draw(19.5, &View::default()).red().1.distance(place(19.0)) < 0.01);
}

#[test]
fn the_trail_of_a_hollow_body_starts_at_its_back() {
    let ring = |arc| Shape::Ring { radius: 50.0, thickness: 6.0, arc };
    let cup = [[-5, -5], [5, -5], [5, -4], [-4, -4], [-4, 4], [5, 4], [5, 5], [-5, 5]];
    for shape in [ring(360.0), ring(320.0), Shape::Rectangle { width: 100.0, height: 100.0 }] {
        let mut film = Film::new();
        let look = film.add(shape, DVec2::ZERO, 0.0, RED);
        if matches!(shape, Shape::Rectangle { .. }) {
            look.points = cup.map(|corner| corner.map(|tenths| f64::from(tenths) / 10.0)).into();
        }
        film.animate(31, |frame| frame.motion.x[0] = 5.0 * frame.index as f64 - 150.0);
        let (plain, picture) = (film.draw(30.0, &trails(0.0)), film.draw(30.0, &trails(9.0)));
        let centre = film.bounds(30.0, &trails(0.0), 0).centre() - SIDE as f64 / 2.0;
        let hole =
            (0..SIDE * SIDE).map(point).filter(|at| at.distance(centre * dvec2(1.0, -1.0)) < 42.0);
        hole.for_each(|at| assert_eq!(picture.at(at), plain.at(at)));
        assert!((-140..-56).all(|x| picture.is_lit(dvec2(x.into(), 0.0))));
    }
}

#[test]
fn a_rows_own_trails_override_the_views_unless_the_viewer_switches_them_off() {
    let mut film = Film::new();
    for (y, own) in [(-100.0, None), (0.0, Some(0.0)), (100.0, Some(3.0))] {
        film.add(Shape::Disc { radius: 10.0 }, dvec2(0.0, y), 0.0, RED).trails = own;
    }
    film.animate(41, |frame| frame.motion.x.fill(5.0 * frame.index as f64 - 200.0));
    let lengths = |view: &View| {
        let picture = film.draw(40.0, view);
        let lit =
            |y: f64| (0..200).filter(|&x| picture.at(dvec2(-0.5 - f64::from(x), y))[0] > 0).count();
        [-99.5, 0.5, 100.5].map(|y| (lit(y) as f64 / 10.0).round() * 10.0)
    };
    assert_eq!(lengths(&trails(0.0)), [10.0, 10.0, 150.0]);
    assert_eq!(lengths(&trails(1.0)), [50.0, 10.0, 150.0]);
    assert_eq!(lengths(&view(|view| view.hold("trails"))), [10.0; 3]);
}
