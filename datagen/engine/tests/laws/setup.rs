use super::*;

#[test]
fn mass_and_size_follow_from_each_other() {
    let bodies = "radius,width,height,mass,density\n2\n,3,4,,5\n,,,49\n,,,8,2";
    let film = film("frames=0", bodies);
    let [disc, plate, by_mass, by_density] = film.last().bodies[..] else { panic!() };
    assert_near(disc.mass.unwrap(), 4.0 * std::f64::consts::PI, 1e-12);
    assert_eq!(plate.mass, Some(60.0));
    assert_eq!(by_mass.shape, Shape::Disc { radius: 7.0 });
    assert_near(by_density.shape.size()[0], 4.0 / std::f64::consts::PI.sqrt(), 1e-12);
}

#[test]
fn random_places_overlap_nothing_not_even_a_later_row() {
    let bodies = "x,y,radius,width,height,count\n,,2..9,,,300\n,,,4..12,4..12,100\n150,150,60";
    let film = film("width=400 height=300 frames=0", bodies);
    assert!(worst_overlap(film.last(), None) < 0.0);
    for (index, body) in film.last().bodies.iter().enumerate() {
        let (centre, reach) = (position(film.last(), index), DVec2::from(body.shape.size()) / 2.0);
        assert!(
            (centre - reach).min_element() >= 0.0
                && (centre + reach).cmple(DVec2::new(400.0, 300.0)).all()
        );
    }
}

#[test]
fn a_range_is_drawn_uniformly_and_each_row_has_its_own_stream() {
    let speeds = |seed, first_count| {
        let film = film(
            &format!("frames=0 seed={seed}"),
            &format!("vx,radius,count\n-1..1,1,{first_count}\n10..20,1,2000"),
        );
        film.last().motion.vx[first_count..].to_vec()
    };
    let drawn = speeds(1, 5);
    assert!(drawn.iter().all(|speed| (10.0..20.0).contains(speed)));
    assert_near(drawn.iter().sum::<f64>() / 2000.0, 15.0, 4.0 * 10.0 / (12.0 * 2000.0_f64).sqrt());
    assert_eq!(drawn, speeds(1, 50));
    assert_ne!(drawn, speeds(2, 5));
}

#[test]
fn a_grid_is_centred_and_reads_like_a_page() {
    let film = film("frames=0 origin=center", "x,y,count,layout,columns,spacing\n10,0,6,grid,3,20");
    assert_eq!(film.last().motion.x, [-10.0, 10.0, 30.0, -10.0, 10.0, 30.0]);
    assert_eq!(film.last().motion.y, [10.0, 10.0, 10.0, -10.0, -10.0, -10.0]);
}

#[test]
fn hex_and_triangle_nest_at_their_spacing_and_a_ring_is_even() {
    for (layout, count, rows) in [("hex", 16, 4), ("triangle", 10, 4), ("line", 5, 1)] {
        let film = film(
            "frames=0 origin=center",
            &format!("radius,count,layout,spacing\n5,{count},{layout},10"),
        );
        assert_near(worst_overlap(film.last(), None), 0.0, 1e-12);
        let height = 2.0 * film.last().motion.y[0];
        assert_near(height, f64::from(rows - 1) * 10.0 * 3f64.sqrt() / 2.0, 1e-12);
    }
    let ring = film("frames=0 origin=center", "x,y,count,layout,spread\n10,0,4,ring,50");
    assert_eq!(
        (&ring.last().motion.x[..], &ring.last().motion.y[..]),
        (&[60.0, 10.0, -40.0, 10.0][..], &[0.0, 50.0, 0.0, -50.0][..])
    );
}

#[test]
fn round_layouts_and_a_round_room_hold_their_bodies_without_overlap() {
    for (room, row, reach) in
        [("", "disc,100", 100.0), ("", "ring,100", 100.0), ("room_shape=circle", ",", 384.0 - 2.0)]
    {
        let film = film(
            &format!("frames=0 origin=center {room}"),
            &format!("radius,count,layout,spread\n2,400,{row}"),
        );
        let farthest =
            (0..400).map(|index| position(film.last(), index).length()).fold(0.0, f64::max);
        assert!(farthest <= reach && farthest > 0.95 * reach, "{row}: {farthest}");
        assert!(worst_overlap(film.last(), None) < 0.0);
    }
}

#[test]
fn a_named_row_keeps_its_random_numbers_when_another_is_put_before_it() {
    let places = |before| {
        film("frames=0", &format!("name,vx,count,start\n{before}dust,0..9,5")).last().motion.clone()
    };
    assert_eq!(places(""), places("comet,1..2,3,4\n"));
}

#[test]
fn a_row_that_cannot_fit_is_refused_at_its_line() {
    let error = try_film("width=100 height=100", "radius,count\n10,500").err().unwrap();
    assert!(error.contains("10,500") && error.contains("room for"), "{error}");
}
