//! The strobe, trails that stay, and the turning frame.

use super::*;

/// A red ball that crosses the room at 20 a unit of time. Time runs three times as fast from frame 50.
fn crossing() -> Film {
    let mut film = Film::new();
    film.disc(4.0, DVec2::ZERO, RED);
    film.animate(80, |frame| {
        frame.time += 2.0 * (frame.time - 5.0).max(0.0);
        frame.motion.x[0] = 20.0 * frame.time - 150.0;
    });
    film
}

#[test]
fn a_strobe_leaves_copies_at_equal_times_also_between_frames() {
    let picture = crossing().draw(79.0, &view(|view| view.strobe = 0.73));
    let row = |x: f64| f64::from(picture.at(dvec2(x, 0.5))[0]);
    for flash in 0..18 {
        let expected = 20.0 * 0.73 * f64::from(flash) - 150.0;
        let columns = (-6..=6).map(|step| expected.floor() + 0.5 + f64::from(step));
        let centre =
            columns.clone().map(|x| x * row(x)).sum::<f64>() / columns.map(row).sum::<f64>();
        assert!((centre - expected).abs() < 0.03, "{flash} {centre}");
    }
    assert_eq!(row(20.0 * 0.73 * 19.0 - 148.0), 0.0);
}

#[test]
fn a_strobe_picture_is_the_same_however_it_was_reached() {
    let (film, view) =
        (crossing(), view(|view| (view.strobe, view.trails) = (0.37, f64::INFINITY)));
    for route in [(0..60).map(f64::from).collect(), vec![79.0, 3.5], vec![70.0, 69.0]] {
        let mut shots = ShotBuilder::new(film.clone());
        route.iter().for_each(|&position| _ = shots.build(position, &view));
        let Ok(data) = shots.build(60.5, &view);
        assert!(Picture::of(&data.shot(&film.header)) == film.draw(60.5, &view));
    }
}

#[test]
fn a_long_film_has_a_bounded_number_of_copies_and_of_frames_in_its_trails() {
    let mut film = Film::new();
    film.animate(20_000, |_| {});
    let view = view(|view| (view.strobe, view.trails) = (1e-3, f64::INFINITY));
    film.with_shot(19_999.0, &view, |shot| {
        assert!(shot.copies.len() == 2000 && shot.past.len() <= 4000);
        assert_eq!(shot.past.last().unwrap().index, 0);
    });
}

#[test]
fn a_trail_of_all_never_fades_and_outlasts_its_body() {
    let mut film = crossing();
    let last = &mut film.frames[79];
    (last.bodies, last.motion) = Default::default();
    for frame in [78.0, 79.0] {
        let picture = film.draw(frame, &view(|view| view.trails = f64::INFINITY));
        let [old, new] = [-145.0, 100.0].map(|x| picture.at(dvec2(x, 0.5)));
        assert!(old == new && old[0] > 100);
    }
}

/// A heavy sun that drifts, a planet on a circle from the top, and a red box that keeps its face to
/// the sun 60 degrees ahead, while it moves outwards from 100 at 10 a unit of time.
fn orbits() -> Film {
    let mut film = Film::new();
    film.disc(10.0, DVec2::ZERO, BLUE);
    film.disc(6.0, DVec2::ZERO, BLUE);
    film.add(Shape::Rectangle { width: 16.0, height: 6.0 }, DVec2::ZERO, 0.0, RED);
    film.body(0).mass = Some(1e12);
    film.animate(60, |frame| {
        let (time, motion, drift) = (frame.time, &mut frame.motion, dvec2(7.0, -3.0));
        let states = [(0.0, 0.0, 0.0), (100.0, 0.0, 90.0), (100.0, 10.0, 150.0)];
        for (index, (radius, rise, start)) in states.into_iter().enumerate() {
            let angle = start + 50.0 * time;
            let arm = polar(radius + rise * time, angle);
            [motion.x[index], motion.y[index]] = (drift * time + arm).into();
            let velocity = drift + polar(rise, angle) + arm.perp() * 50f64.to_radians();
            [motion.vx[index], motion.vy[index]] = velocity.into();
        }
        (motion.angle[2], motion.spin[2]) = (150.0 + 50.0 * time, 50.0);
    });
    film
}

fn turning(follow: &str, change: impl FnOnce(&mut View)) -> View {
    view(|view| {
        (view.turn_with, view.follow) = ("1".into(), follow.into());
        change(view);
    })
}

#[test]
fn the_turning_frame_holds_its_body_where_it_starts() {
    let film = orbits();
    for (follow, shift) in [("", DVec2::ZERO), ("0", DVec2::ZERO), ("1", dvec2(0.0, -100.0))] {
        let (view, centre) = (turning(follow, |_| {}), polar(140.0, 150.0) + shift);
        let planet = dvec2(0.0, 100.0) + shift;
        assert!(film.bounds(40.0, &view, 1).centre().distance(pixel(planet)) < 1e-6);
        assert!(film.draw(40.0, &view).red().1.distance(centre) < 0.02);
        assert_mask(&film.mask(40.0, &view), 3, |at| {
            (polar(1.0, -150.0).rotate(at - centre).abs() - dvec2(8.0, 3.0)).max_element()
        });
        assert_eq!([planet, centre].map(|at| film.pick(40.0, &view, at)), [Some(1), Some(2)]);
    }
}

#[test]
fn trails_copies_and_velocities_are_those_in_the_turning_frame() {
    let film = orbits();
    let lit = |change: fn(&mut View)| {
        let picture = film.draw(40.0, &turning("", change));
        let is_new = |at: &DVec2| at.length() > 12.0 && at.distance(dvec2(0.0, 100.0)) > 8.0;
        let lit = (0..SIDE * SIDE).map(point).filter(|&at| picture.at(at) != [0; 3]).filter(is_new);
        let own: Vec<DVec2> = lit.map(|at| polar(1.0, -150.0).rotate(at)).collect();
        assert!(own.iter().all(|at| at.y.abs() < 4.5));
        [f64::min, f64::max].map(|pick| own.iter().map(|at| at.x).reduce(pick).unwrap())
    };
    assert!((lit(|view| view.trails = f64::INFINITY)[0] - 100.0).abs() < 2.0);
    assert!((lit(|view| view.strobe = 1.55)[0] - 92.0).abs() < 1.0);
    assert!((lit(|view| view.vectors = 3.0)[1] - 170.0).abs() < 1.0);
}

#[test]
fn flow_in_the_turning_frame_is_the_motion_in_the_picture() {
    let (film, view) = (orbits(), turning("", |_| {}));
    let flow = |future: Future| {
        let mut flow = vec![[0.0; 2]; SIDE * SIDE];
        film.with_shot(40.0, &view, |shot| Truth::new(shot, [SIDE; 2]).flow(future, &mut flow));
        move |at: DVec2| DVec2::from(flow[place(at)].map(f64::from)) * dvec2(1.0, -1.0)
    };
    let next =
        film.with_shot(41.0, &view, |later| flow(Future::Picture(&Truth::new(later, [SIDE; 2]))));
    assert!(next(polar(145.0, 150.0)).distance(polar(1.0, 150.0)) < 1e-5);
    assert!(flow(Future::After(1e-3))(polar(145.0, 150.0)).distance(polar(0.01, 150.0)) < 1e-4);
    // The room drifts and turns the other way. By now the picture has turned by 200 degrees.
    let empty = dvec2(50.5, -80.5);
    let expected =
        polar(1.0, -5.0).rotate(empty - polar(0.1, -200.0).rotate(dvec2(7.0, -3.0))) - empty;
    assert!(next(empty).distance(expected) < 1e-5);
}
