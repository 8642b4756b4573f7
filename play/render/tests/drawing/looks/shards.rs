//! Bodies that were cut out of others.

use flipbook_formats::animation::Shard;

use super::*;

/// Adds a triangle, with corners on the canvas's axes, that was cut from a picture over the square from −100 to 100.
fn add_shard(film: &mut Film, corners: [DVec2; 3], picture: Option<u32>) {
    let [min, max] = [DVec2::min, DVec2::max].map(|pick| corners.into_iter().reduce(pick).unwrap());
    let (size, centroid) = (max - min, corners.iter().sum::<DVec2>() / 3.0);
    let share = |point: DVec2| ((point - (min + max) / 2.0) / size).to_array();
    film.add(rectangle(size.x, size.y), centroid * dvec2(1.0, -1.0), 0.0, RED).picture = picture;
    let shard = Shard {
        id: film.frames[0].bodies.len() as u32 - 1,
        points: corners.map(share).into(),
        centre: share(centroid),
        window: [min.x, min.y, max.x, max.y].map(|edge| edge / 200.0 + 0.5),
    };
    Arc::make_mut(&mut film.frames[0].shards).push(shard);
}

#[test]
fn a_shard_is_its_polygon_turned_about_its_centre_of_mass() {
    let (mut film, corners) =
        (Film::new(), [dvec2(-60.0, 30.0), dvec2(90.0, 30.0), dvec2(-30.0, -60.0)]);
    add_shard(&mut film, corners, None);
    film.frames[0].motion.angle[0] = 25.0;
    let (area, centroid) = film.still().red();
    assert!(
        (area - 150.0 * 90.0 / 2.0).abs() < 1.0 && centroid.length() < 0.01,
        "{area} {centroid}"
    );

    let turned = corners.map(|corner| polar(1.0, 25.0).rotate(corner * dvec2(1.0, -1.0)));
    let beyond = |point: DVec2, side: usize| {
        (point - turned[side]).perp_dot((turned[(side + 1) % 3] - turned[side]).normalize())
    };
    let plain = View::default();
    assert_mask(&film.mask(0.0, &plain), 1, |point| {
        (0..3).map(|side| beyond(point, side)).fold(f64::MIN, f64::max)
    });
    let bounds = film.bounds(0.0, &plain, 0);
    assert!(bounds.min.distance(turned.map(pixel).into_iter().reduce(DVec2::min).unwrap()) < 1e-9);
    assert!(bounds.max.distance(turned.map(pixel).into_iter().reduce(DVec2::max).unwrap()) < 1e-9);
    assert_eq!(film.pick(0.0, &plain, 0.9 * turned[1]), Some(0));
    assert_eq!(film.pick(0.0, &plain, polar(1.0, 25.0).rotate(dvec2(70.0, 40.0))), None);

    film.frames[0].motion.spin[0] = 90.0;
    let mut flow = vec![[0.0; 2]; SIDE * SIDE];
    film.with_shot(0.0, &plain, |shot| {
        Truth::new(shot, [SIDE; 2]).flow(Future::After(1.0), &mut flow)
    });
    let at = dvec2(20.5, 10.5);
    assert!(
        glam::Vec2::from(flow[place(at)]).as_dvec2().distance(pixel(at.perp()) - pixel(at)) < 1e-4
    );
}

#[test]
fn shards_side_by_side_show_the_whole_picture() {
    let mut pixels: Vec<_> =
        (0..16).map(|n| Color::rgb(15 * n, 255 - 15 * n, n % 2 * 200)).collect();
    pixels[3] = Color::CLEAR;
    let [mut whole, mut broken] = [Film::new(), Film::new()];
    let picture = [&mut whole, &mut broken].map(|film| film.picture(4, &pixels))[0];
    whole.add(rectangle(200.0, 200.0), DVec2::ZERO, 0.0, RED).picture = picture;
    let (hub, rim) =
        (dvec2(23.0, -41.0), |n: usize| (polar(1.0, 45.0 + 90.0 * n as f64)).signum() * 100.0);
    (0..4).for_each(|n| add_shard(&mut broken, [hub, rim(n), rim(n + 1)], picture));

    let is_at_crack = |place: usize| {
        let arm = point(place) * dvec2(1.0, -1.0) - hub;
        (0..4).any(|n| arm.perp_dot((rim(n) - hub).normalize()).abs() < 0.71)
    };
    let [a, b] = [&whole, &broken].map(Film::still);
    for (place, (&a, &b)) in a.0.pixels().iter().zip(b.0.pixels()).enumerate() {
        // Two halves of a pixel, one over the other, let a quarter of the background through. Four let under a third.
        assert!(difference(a, b) <= if is_at_crack(place) { 85 } else { 0 }, "{}", point(place));
    }
    let [a, b] = [&whole, &broken].map(|film| film.mask(0.0, &View::default()));
    assert!((0..a.len()).all(|place| (a[place] > 0) == (b[place] > 0) || is_at_crack(place)));

    let snapped = view(|view| view.pixel_snap = true);
    assert!(whole.draw(0.0, &snapped) == broken.draw(0.0, &snapped));
}
