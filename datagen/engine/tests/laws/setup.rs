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

#[test]
fn bodies_are_set_down_flat_and_stay_there() {
    let columns = "name,x,y,width,height,radius,angle,fixed,on,count,points";
    for (origin, up) in [("top-left", -1.0), ("bottom-left", 1.0)] {
        let bodies = format!(
            "{columns}\ntop,400,,,,5,,,crate\ncrate,400,,40,20,,,,ramp\nramp,400,300,600,10,,10,yes\n\
             floor,800,500,200,10,,,yes\npile,,,30,10,,,,floor,3\nwedge,860,,,,,,,floor,,0 0 20 3 8 12"
        );
        let film = film(&format!("origin={origin} frames=0"), &bodies);
        let (first, cos) = (film.last(), libm::cos(10f64.to_radians()));
        assert_at(position(first, 1), [400.0, 300.0 + up * 15.0 / cos], 1e-9);
        assert_at(position(first, 0), [400.0, 300.0 + up * 30.0 / cos], 1e-9);
        assert_near(first.motion.angle[1], 10.0, 1e-9);
        for level in 0..3 {
            assert_at(
                position(first, 4 + level),
                [800.0, 500.0 + up * (10.0 + 10.0 * level as f64)],
                1e-9,
            );
        }
        let bodies = bodies.replace("top,400,,,,5,,,crate", "top,400,,8,4,,,,crate");
        let film =
            super::film(&format!("origin={origin} gravity=500 friction=1 duration=1"), &bodies);
        for body in 0..8 {
            assert_at(position(film.last(), body), position(&film.frames[0], body), 1e-4);
        }
    }
}

#[test]
fn a_body_on_a_ring_is_on_top_unless_its_y_is_inside() {
    let bodies = "name,x,y,vx,radius,thickness,on,width,height\nring,0,0,7,100,10\n,0,,,10,,ring\n,48,-50,3,10,,ring\n,0,-80,,,,ring,108,4";
    let film = film("origin=center frames=0", bodies);
    assert_at(position(film.last(), 1), [0.0, 110.0], 1e-6);
    assert_at(position(film.last(), 2), [48.0, -64.0], 1e-6);
    assert_at(position(film.last(), 3), [0.0, -70.0], 1e-6);
    assert_at(velocity(film.last(), 2), [10.0, 0.0], 1e-12);
    let error = try_film("origin=center", &bodies.replace(",48,", ",148,")).err().unwrap();
    assert!(error.contains("no part of `ring` is under this body at x = 148"), "{error}");
}

#[test]
fn bodies_are_scattered_inside_a_ring_and_clear_of_a_filled_path() {
    let bodies = "x,y,radius,thickness,path,fixed,count\n0,0,100,20,,yes\n0,0,,,M -40 0 A 40 40 0 0 0 40 0 A 40 40 0 0 0 -40 0,yes\n-70..70,-70..70,3,,,,150";
    let film = film("origin=center frames=0", bodies);
    for ball in 2..152 {
        assert!((42.9999..77.0001).contains(&position(film.last(), ball).length()));
    }
}

#[test]
fn a_triangle_is_set_down_as_a_pyramid() {
    let bodies = "name,x,y,width,height,radius,fixed,on,count,layout,spacing\nfloor,0,-5,200,10,,yes\n,0,,,,10,,floor,6,triangle,20";
    let film = film("origin=center frames=0", bodies);
    assert_at(position(film.last(), 1), [0.0, 10.0 + 2.0 * 300f64.sqrt()], 1e-6);
    assert_at(position(film.last(), 4), [-20.0, 10.0], 1e-6);
}

#[test]
fn bodies_with_an_index_have_their_own_places_and_sizes() {
    let bodies = "x,y,radius,count\n100+20*i,,1+i/n,4\n300+50*i,10*i..10*i+5,2,3";
    let film = film("origin=center frames=0", bodies);
    assert_at(position(film.last(), 3), [160.0, 0.0], 0.0);
    assert_eq!(film.last().bodies[3].shape, Shape::Disc { radius: 1.75 });
    let last = position(film.last(), 6);
    assert!(last.x == 400.0 && (20.0..25.0).contains(&last.y));
}

#[test]
fn a_ball_is_set_down_anywhere_inside_a_ring_or_a_closed_track() {
    let circle = "M 117 0 A 117 117 0 0 1 -117 0 A 117 117 0 0 1 117 0 Z";
    for shape in ["120,6".to_owned(), format!(",6,{circle}")] {
        let bodies = format!(
            "name,x,y,fixed,on,count,collide,radius,thickness,path\nloop,650,480,yes,,,,{shape}\n\
             ,550+10*i,560,,loop,21,pass,12"
        );
        let film = film("frames=0", &bodies);
        for ball in 0..21 {
            let x = 10.0 * ball as f64 - 100.0;
            let place = [650.0 + x, 480.0 + (102.0 * 102.0 - x * x).sqrt()];
            assert_at(position(film.last(), 1 + ball), place, 1e-5);
        }
    }
}
