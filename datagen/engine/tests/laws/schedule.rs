use super::*;

const CHANGES: &str = "[changes]\ntime,body,setting,value";

#[test]
fn changes_entries_and_ends_happen_at_their_own_times_between_frames() {
    let rest = format!(
        "name,x,y,vx,start,end\na,0,0,10\nb,500,0,0,1.01,\nc,900,0,0,,0.77\n{CHANGES}\n0.503,,gravity,100\n1.234,a,vx,-30"
    );
    let film = film("walls=open duration=2", &rest);
    assert_at(position(film.last(), 0), [12.34 - 30.0 * 0.766, 50.0 * 1.497 * 1.497], 1e-9);
    assert_at(position(film.last(), 1), [500.0, 50.0 * 0.99 * 0.99], 1e-9);
    let [added, removed] = [EventKind::Add, EventKind::Remove].map(|kind| film.events(kind)[0]);
    assert_eq!([(added.a, added.time), (removed.a, removed.time)], [(2, 1.01), (1, 0.77)]);
}

#[test]
fn slow_motion_stretches_the_film_and_leaves_the_motion_alone() {
    let film = film(
        "walls=open duration=4 fps=10",
        &format!("x,y,vx\n0,0,10\n{CHANGES}\n1.05,,time_scale,0.25\n1.5,,time_scale,2"),
    );
    for (frame, time) in [(10, 1.0), (11, 1.0625), (28, 1.4875), (29, 1.6), (40, 3.8)] {
        assert_near(film.frames[frame].time, time, 1e-12);
        assert_near(position(&film.frames[frame], 0).x, 10.0 * time, 1e-11);
    }
}

#[test]
fn a_change_reaches_a_whole_row_one_member_or_an_id() {
    let rest = format!(
        "name,count,layout\nball,3,line\n{CHANGES}\n0,ball,vy,1\n0.1,ball[1],vy,2\n0.1,2,vy,3\n0.2,7,vy,9"
    );
    let film = film("duration=1", &rest);
    assert_eq!(film.last().motion.vy, [1.0, 2.0, 3.0]);
    assert!(film.warnings.contains("no such body"));
    assert!(
        try_film("", &format!("x\n1\n{CHANGES}\n1,,fps,30"))
            .err()
            .unwrap()
            .contains("cannot change")
    );
}

#[test]
fn a_body_waits_until_its_place_is_free() {
    let film = film("walls=open duration=3", "x,y,vx,radius,count,start\n0,0,20,5,4,0.1");
    let times: Vec<f64> = film.events(EventKind::Add).iter().map(|event| event.time).collect();
    assert_eq!(times.len(), 4);
    times.windows(2).for_each(|pair| assert_near(pair[1] - pair[0], 0.51, 0.011));
    assert!(film.frames.iter().all(|frame| worst_overlap(frame, None) < 1e-6));
}

#[test]
fn among_many_bodies_an_entry_waits_for_the_frame_and_is_still_where_it_would_be() {
    let film = film(
        "walls=open gravity=100 collide=pass duration=1",
        "x,y,vx,count,start\n0,0,0,1001\n0,0,30,1,0.505",
    );
    assert_at(position(film.last(), 1001), [30.0 * 0.495, 50.0 * 0.495 * 0.495], 1e-9);
}

#[test]
fn a_late_moon_orbits_its_host_where_that_is_by_then() {
    let bodies = "name,x,y,vx,radius,mass,orbit,start,layout,spread\nplanet,0,0,100,5,900\nmoon,,,,1,1,planet,2,ring,40";
    let film = film("origin=center walls=open attraction=100 duration=5", bodies);
    film.frames[120..]
        .iter()
        .for_each(|frame| assert_near(position(frame, 0).distance(position(frame, 1)), 40.0, 1e-9));
}

#[test]
fn the_past_does_not_depend_on_the_future() {
    let (room, bodies) = (
        "attraction=200 restitution=0.7 width=300 height=300",
        "radius,speed,count,start\n4..9,90,30",
    );
    let short = film(&format!("{room} duration=1"), bodies);
    let long = film(
        &format!("{room} duration=2"),
        &format!("{bodies}\n20,,300,1.5..9\n{CHANGES}\n1.1,,gravity,500"),
    );
    assert_eq!(short.frames, long.frames[..=60]);
}

/// Each of so many bodies, 50 apart, and a time within the first 0.4 s for it.
fn staggered(count: usize) -> impl Iterator<Item = (usize, f64)> {
    (0..count).map(move |index| (index, 0.4 * (index as f64 + 0.37) / count as f64))
}

const GRID: &str =
    "name,x,y,vx,radius,mass,count,layout,columns,spacing\nb,0,0,-9..9,2,1,2000,grid,50,50";

#[test]
fn thousands_of_changes_each_act_at_their_own_time() {
    let changes: String =
        staggered(2000).map(|(index, time)| format!("\n{time},b[{index}],vx,20")).collect();
    let film = film("walls=open gravity=100 duration=0.5", &format!("{GRID}\n{CHANGES}{changes}"));
    for (index, time) in staggered(2000) {
        let way = DVec2::new(velocity(&film.frames[0], index).x * time + 20.0 * (0.5 - time), 12.5);
        assert_at(position(film.last(), index), position(&film.frames[0], index) + way, 1e-9);
    }
    assert!(film.drift(balance) < 1e-9 * totals(film.last()).kinetic);
}

#[test]
fn thousands_of_bonds_each_act_from_their_own_start() {
    for stiffness in ["", "50"] {
        let bonds: String = staggered(1000)
            .map(|(pair, time)| format!("\n{},{},{stiffness},{time}", 2 * pair, 2 * pair + 1))
            .collect();
        let film = film(
            "walls=open duration=0.5",
            &format!("{GRID}\n[bonds]\na,b,stiffness,start{bonds}"),
        );
        for (pair, time) in staggered(1000) {
            let speed =
                velocity(&film.frames[0], 2 * pair + 1).x - velocity(&film.frames[0], 2 * pair).x;
            // Two unit masses on that spring have the angular frequency 10.
            let stretch = if stiffness.is_empty() {
                0.0
            } else {
                speed / 10.0 * libm::sin(10.0 * (0.5 - time))
            };
            let length = position(film.last(), 2 * pair + 1).x - position(film.last(), 2 * pair).x;
            assert_near(length, 50.0 + speed * time + stretch, 0.01);
        }
    }
}
