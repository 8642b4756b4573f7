//! Free-body diagrams.

use flipbook_formats::animation::{Force, ForceKind};

use super::*;

/// The length of the arrow for a film's usual force.
const USUAL: f64 = 0.22 * SIDE as f64;

/// A force on a body whose centre is at the origin.
fn force(kind: ForceKind, force: DVec2, at: DVec2) -> Force {
    let torque = at.perp_dot(force);
    Force { id: 0, kind, other: None, fx: force.x, fy: force.y, x: at.x, y: at.y, torque }
}

/// A film of a body that does not show, with the forces of each frame.
fn film(frames: u64, forces: impl Fn(u64) -> Vec<Force>) -> Film {
    let mut film = Film::new();
    film.disc(30.0, DVec2::ZERO, Color::CLEAR);
    film.animate(frames, |frame| frame.forces = Some(forces(frame.index)));
    film
}

fn diagram(forces: &[Force]) -> Picture {
    film(1, |_| forces.to_vec()).draw(0.0, &view(|view| view.forces = true))
}

/// How far the picture is lit from a point in a direction.
fn reach(picture: &Picture, from: DVec2, degrees: f64) -> f64 {
    (0..180).map(f64::from).find(|&far| !picture.is_lit(from + polar(far, degrees))).unwrap()
}

#[test]
fn arrows_start_where_their_forces_act_and_share_one_scale() {
    let at = dvec2(30.0, 10.0);
    let picture = diagram(&[
        force(ForceKind::Weight, dvec2(0.0, -8.0), DVec2::ZERO),
        force(ForceKind::Bond, polar(4.0, 30.0), at),
    ]);
    assert!((reach(&picture, DVec2::ZERO, -90.0) - USUAL).abs() < 1.5);
    assert!((reach(&picture, at, 30.0) - USUAL / 2.0).abs() < 1.5);
    assert_ne!(picture.at(dvec2(0.0, -USUAL + 5.0)), picture.at(at));
}

#[test]
fn a_brief_peak_leaves_the_scale_of_the_film_alone() {
    let size = |frame: u64| match frame {
        0..50 => 1.0,
        50..54 => 1000.0,
        _ => 2.0,
    };
    let film =
        film(100, |frame| vec![force(ForceKind::Applied, DVec2::X * size(frame), DVec2::ZERO)]);
    for (frame, length) in [(10.0, USUAL / 2.0), (90.0, USUAL)] {
        let picture = film.draw(frame, &view(|view| view.forces = true));
        assert!((reach(&picture, DVec2::ZERO, 0.0) - length).abs() < 1.5);
    }
}

#[test]
fn the_points_of_a_contact_are_one_arrow_at_their_centre_of_pressure() {
    let contact = |x: f64, normal: f64, friction: f64| {
        let at = dvec2(x, -20.0);
        [
            force(ForceKind::Normal, DVec2::Y * normal, at),
            force(ForceKind::Friction, DVec2::X * friction, at),
        ]
    };
    let points = [contact(-20.0, 1.0, 1.0), contact(20.0, 3.0, 1.0)].concat();
    assert!(diagram(&points) == diagram(&contact(10.0, 4.0, 2.0)));
}

#[test]
fn a_floor_and_a_wall_keep_their_own_arrows() {
    let (foot, top) = (dvec2(40.0, -60.0), dvec2(-80.0, 60.0));
    let picture = diagram(&[
        force(ForceKind::Normal, DVec2::Y, foot),
        force(ForceKind::Normal, DVec2::X, top),
    ]);
    assert!((reach(&picture, foot, 90.0) - USUAL).abs() < 1.5);
    assert!((reach(&picture, top, 0.0) - USUAL).abs() < 1.5);
}

#[test]
fn a_torque_is_a_curved_arrow_whose_head_tells_its_sense() {
    for torque in [3.0, -3.0] {
        let picture =
            diagram(&[Force { torque, ..force(ForceKind::Applied, DVec2::ZERO, DVec2::ZERO) }]);
        let width = |degrees: f64| {
            (20..60).filter(|&far| picture.is_lit(polar(far.into(), degrees))).count()
        };
        let [tail, head] =
            [-101.0, 101.0].map(|from_top| width(90.0 + from_top * f64::signum(torque)));
        assert!(tail > 0 && head > tail && width(-90.0) == 0, "{tail} {head}");
    }
}

#[test]
fn a_frame_that_stores_no_forces_says_so() {
    let mut film = film(1, |_| Vec::new());
    let forces = view(|view| view.forces = true);
    assert_eq!(film.draw(0.0, &forces).red().0, 0.0);
    film.frames[0].forces = None;
    assert!(film.draw(0.0, &forces).red().0 > 100.0);
}
