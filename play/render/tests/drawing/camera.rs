//! Glides, following, and a picture that is not the room's.

use flipbook_formats::animation::Motion;
use flipbook_formats::{FollowAxis, ViewChange};
use flipbook_render::Camera;

use super::*;

impl Film {
    /// Gives the frames these changes, each as its frame, setting, value and ease.
    pub fn change(&mut self, changes: &[(f64, &str, &str, f64)]) {
        let (mut list, mut changes) = (Vec::new(), changes.iter().peekable());
        for frame in &mut self.frames {
            while let Some(&(position, setting, value, ease)) =
                changes.next_if(|change| change.0 <= frame.index as f64)
            {
                let (setting, value) = (setting.into(), value.into());
                ViewChange { position, ease, setting, value }.append_to(&mut list, 10.0);
            }
            frame.view_changes = Arc::new(list.clone());
        }
    }

    /// The point of the scene in the middle of the picture, and the pixels in a unit of length.
    fn framing(&self, position: f64, view: &View) -> (DVec2, f64) {
        let camera = self.with_shot(position, view, |shot| Camera::new(shot, SIDE, SIDE));
        let gain = camera.to_canvas(DVec2::X).distance(camera.to_canvas(DVec2::ZERO));
        (camera.middle, (gain * 1e10).round() / 1e10)
    }
}

fn smoothstep(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    3.0 * share.powi(2) - 2.0 * share.powi(3)
}

/// Two marbles that fall at 2 and 4 a frame, so that the second takes the lead at frame 20, and a
/// fixed peg below both. The second leaves after frame 59, and the first after frame 79.
fn race() -> Film {
    let mut film = Film::new();
    for x in [-50.0, 50.0] {
        film.add(Shape::Disc { radius: 4.0 }, dvec2(x, 0.0), 0.0, RED).name = "marble".into();
    }
    film.disc(4.0, dvec2(0.0, -900.0), BLUE);
    film.body(2).fixed = true;
    film.animate(100, |frame| {
        let (index, motion) = (frame.index, &mut frame.motion);
        (motion.y[0], motion.y[1]) = (-2.0 * index as f64, 40.0 - 4.0 * index as f64);
        for (body, _) in [(1, 60), (0, 80)].into_iter().filter(|&(_, end)| index >= end) {
            Arc::make_mut(&mut frame.bodies).remove(body);
            let Motion { x, y, vx, vy, angle, spin } = motion;
            [x, y, vx, vy, angle, spin].into_iter().for_each(|column| _ = column.remove(body));
        }
    });
    film
}

fn following(who: &str, lag: f64) -> View {
    view(|view| (view.follow, view.follow_lag) = (who.into(), lag))
}

#[test]
fn zoom_glides_in_ratio_and_a_cut_comes_at_its_instant() {
    let mut film = race();
    film.change(&[(10.0, "zoom", "16", 2.0), (40.5, "zoom", "3", 0.0)]);
    for position in [0.0, 10.0, 12.3, 20.0, 29.0, 30.0, 40.4] {
        let expected = 16f64.powf(smoothstep((position - 10.0) / 20.0));
        assert!((film.framing(position, &View::default()).1 - expected).abs() < 1e-9, "{position}");
    }
    assert!((film.framing(40.6, &View::default()).1 - 3.0).abs() < 1e-9);
    let held = view(|view| view.hold("zoom"));
    assert_eq!(film.framing(20.0, &held).1, 1.0);
}

#[test]
fn an_interrupted_glide_keeps_its_place_and_its_speed() {
    let mut film = race();
    film.change(&[(0.0, "look_at", "100 0", 2.0), (10.0, "look_at", "0 -80", 1.0)]);
    let middle = |position| film.framing(position, &View::default()).0;
    assert!(middle(10.0).distance(dvec2(50.0, 0.0)) < 1e-9);
    let [before, after] = [-1e-4, 1e-4].map(|step| (middle(10.0 + step) - middle(10.0)) / step);
    assert!(before.distance(dvec2(7.5, 0.0)) < 1e-3 && after.distance(before) < 1e-3);
    assert_eq!(middle(20.0), dvec2(0.0, -80.0));
}

#[test]
fn a_glide_between_bodies_and_points_goes_along_with_the_bodies() {
    let mut film = race();
    film.change(&[
        (10.0, "follow", "1", 1.0),
        (30.0, "follow", "off", 2.0),
        (30.0, "look_at", "7 9", 2.0),
    ]);
    for position in [5.0, 12.5, 15.0, 25.0, 33.0, 40.0, 55.0] {
        let [first, second] = [dvec2(-50.0, -2.0 * position), dvec2(50.0, 40.0 - 4.0 * position)];
        let expected = (first.lerp(second, smoothstep((position - 10.0) / 10.0)))
            .lerp(dvec2(7.0, 9.0), smoothstep((position - 30.0) / 20.0));
        assert!(film.framing(position, &following("0", 0.0)).0.distance(expected) < 1e-9);
    }
}

#[test]
fn the_leader_is_foremost_on_screen_and_the_camera_stays_where_it_was_last_seen() {
    let mut film = race();
    let middle = |film: &Film, who, position| film.framing(position, &following(who, 0.0)).0;
    for who in ["lowest marble", "lowest", "Lowest  marble"] {
        assert_eq!(middle(&film, who, 10.0), dvec2(-50.0, -20.0));
        assert_eq!(middle(&film, who, 30.5), dvec2(50.0, -82.0));
        assert_eq!(middle(&film, who, 70.0), dvec2(-50.0, -140.0));
        assert_eq!(middle(&film, who, 99.0), dvec2(-50.0, -158.0));
    }
    let xs = ["highest", "leftmost", "rightmost marble"].map(|who| middle(&film, who, 10.0).x);
    assert_eq!(xs, [50.0, -50.0, 50.0]);
    let along_y = view(|view| {
        (view.follow, view.follow_axis, view.look_x) = ("1".into(), FollowAxis::Y, Some(3.0))
    });
    assert_eq!(film.framing(30.0, &along_y).0, dvec2(3.0, -80.0));
    film.header.stage.origin = Origin::TopLeft;
    assert_eq!(middle(&film, "lowest", 10.0).x, 50.0);
}

#[test]
fn a_lagging_camera_is_that_time_behind_and_has_no_jumps() {
    let film = race();
    for (lag, position) in [(0.003, 15.0), (0.07, 15.3), (0.5, 15.0), (0.5, 17.77)] {
        let middle = film.framing(position, &following("0", lag)).0;
        assert!(middle.distance(dvec2(-50.0, -2.0 * (position - 10.0 * lag))) < 1e-9, "{lag}");
    }
    // The largest jump is 114, and the weights over 20 frames rise by at most 6/20² in a frame.
    let (view, step) = (following("lowest marble", 1.0), 0.25);
    let middles: Vec<_> = (0..396).map(|n| film.framing(f64::from(n) * step, &view).0).collect();
    for three in middles.windows(3) {
        let acceleration = (three[0] - 2.0 * three[1] + three[2]).length() / (step * step);
        assert!(acceleration < 2.0 * 128.0 * 6.0 / 400.0, "{acceleration}");
    }
    assert!(middles[395].distance(dvec2(-50.0, -158.0)) < 1e-3);
}

#[test]
fn a_moving_camera_is_the_same_however_its_frame_was_reached() {
    let mut film = race();
    film.change(&[
        (5.0, "zoom", "2", 9.0),
        (50.5, "follow", "1", 4.0),
        (70.0, "motion_blur", "1", 0.0),
    ]);
    let mut view = following("lowest marble", 0.4);
    view.trails = 1.0;
    let routes = [(0..90).map(f64::from).collect(), vec![99.0, 98.0, 3.5], vec![60.0, 64.0, 68.0]];
    for (route, position) in routes.iter().flat_map(|route| [(route, 72.0), (route, 85.5)]) {
        let mut shots = ShotBuilder::new(film.clone());
        route.iter().for_each(|&position| _ = shots.build(position, &view));
        let Ok(data) = shots.build(position, &view);
        assert!(Picture::of(&data.shot(&film.header)) == film.draw(position, &view));
    }
}

#[test]
fn a_tall_room_fills_its_picture_and_the_camera_stops_at_its_walls() {
    let mut film = race();
    let stage = &mut film.header.stage;
    (stage.width, stage.height, stage.walls) = (200, 500, Walls::Bounce);
    let mut view = following("1", 0.0);
    (view.picture_width, view.picture_height) = (Some(400), Some(400));
    assert_eq!(film.framing(20.0, &view), (DVec2::ZERO, 0.8));
    view.fill_picture(&film.header.stage);
    assert_eq!(film.framing(20.0, &view), (dvec2(0.0, -40.0), 2.0));
    assert_eq!(film.framing(55.0, &view), (dvec2(0.0, -150.0), 2.0));
    assert_mask(&film.mask(55.0, &view), 2, |at| at.distance(dvec2(100.0, -60.0)) - 8.0);
}

#[test]
fn a_zoomed_view_fills_the_letterbox() {
    let mut film = Film::new();
    (film.header.stage.height, film.header.stage.background) = (100, BLUE);
    film.disc(10.0, dvec2(0.0, 40.0), RED);
    let [whole, zoomed] = [1.0, 4.0].map(|zoom| film.draw(0.0, &view(|view| view.zoom = zoom)));
    assert_eq!([&whole, &zoomed].map(|own| own.at(dvec2(150.0, 190.0))), [[0; 3], [0, 0, 255]]);
    let (area, centre) = zoomed.red();
    assert!((area / (1600.0 * PI) - 1.0).abs() < 1e-3 && centre.distance(dvec2(0.0, 160.0)) < 0.01);
}

#[test]
fn flow_follows_a_zoom_that_glides() {
    let (mut film, view) = (race(), View::default());
    film.change(&[(0.0, "zoom", "4", 0.2)]);
    let mut flow = vec![[0.0; 2]; SIDE * SIDE];
    film.with_shot(0.0, &view, |now| {
        film.with_shot(1.0, &view, |later| {
            let later = Truth::new(later, [SIDE; 2]);
            Truth::new(now, [SIDE; 2]).flow(Future::Picture(&later), &mut flow)
        })
    });
    // The zoom doubles, and the marble at (50, 40) falls by 4.
    assert_eq!(flow[place(dvec2(-80.5, 30.5))], [-80.5, -30.5]);
    assert_eq!(flow[place(dvec2(50.5, 40.5))], [50.5, -32.5]);
}
