//! Each cause of a rule is found at its own instant, in every solver.

use super::*;

/// A row of `[rules]` starts with its cause. These count it as `hits`, and note its last time as `at`.
fn counting(bodies: &str, cause: &str) -> String {
    format!(
        "{bodies}\n[variables]\nname,value\nhits,0\nat,0\n[rules]\nwhen,body,with,set,value\n\
         {cause},hits,hits+1\n{cause},at,t\n"
    )
}

/// How often a cause has come about, and when it last did.
fn count(room: &str, bodies: &str, cause: &str) -> (f64, f64) {
    let film = film(&format!("origin=center {room}"), &counting(bodies, cause));
    (film.last().variables[0], film.last().variables[1])
}

#[track_caller]
fn assert_count((count, time): (f64, f64), want: (u32, f64), tolerance: f64) {
    assert_eq!(count, f64::from(want.0), "the last at {time}");
    assert_near(time, want.1, tolerance);
}

const BALL: &str = "name,x,y,vx,radius\nball,0,0,130,10";
const LINE: &str = "\n[bodies]\nname,x,y,width,height,fixed,collide\nline,112,0,4,300,yes,pass";

/// Settings and other bodies that take the step through each of its paths, and leave the ball alone.
const SOLVERS: [(&str, &str); 7] = [
    ("", ""),
    ("integrator=euler", ""),
    ("attraction=1e-12 softening=9", ""),
    ("attraction=1e-12 softening=9 integrator=leapfrog dt=0.003", ""),
    ("", "\n[bodies]\nname,x,y,vy\na,0,900\nb,30,900,40\n[bonds]\na,b\na,b"),
    ("", "\n[bodies]\nname,x,y,vx\na,0,900\nb,30,900,9\n[bonds]\na,b,stiffness\na,b,1e4"),
    ("", "\n[bodies]\nx,y,width,height,stiffness,spin\n0,900,4,4,1e4,90"),
];

#[test]
fn an_action_is_taken_at_the_instant_of_its_cause_by_every_solver() {
    let wall = "\n[bodies]\nname,x,y,width,height,fixed\nline,112,0,4,300,yes";
    let ring = "\n[bodies]\nname,x,y,radius,thickness,arc,angle,fixed\nring,0,0,90,8,300,30,yes";
    // Each comes about when the ball is at x = 100.
    let causes = [
        (LINE, "touch,ball,line", 1.0),
        (LINE, "touch,line,ball", 1.0),
        (&LINE.replace("112", "88"), "leave,ball,line", 1.0),
        (ring, "escape,ball,ring", 1.0),
        ("", "x>100,ball,", 1.0),
        ("", "ball.x>100,,", 1.0),
        ("", "t>100/130,,", 1.0),
        (wall, "touch,ball,line", -1.0),
    ];
    for (room, others) in SOLVERS {
        for (other, cause, sense) in causes {
            let rules = format!("[rules]\nwhen,body,with,set,value\n{cause},ball.vx,2*ball.vx");
            let room = format!("origin=center walls=open frames=60 {room}");
            let film = film(&room, &format!("{BALL}{other}{others}\n{rules}"));
            let (got, want) = (position(film.last(), 0).x, 100.0 + sense * 2.0 * 30.0);
            assert!((got - want).abs() < 1e-6, "{got} for {room}{others}\n{cause}");
            assert!(film.drift(balance) < 1e-5 * totals(film.last()).kinetic, "{room}\n{cause}");
        }
    }
}

#[test]
fn a_halt_leaves_a_fall_as_it_is_under_every_integrator() {
    for room in
        ["", "integrator=euler", "drag=0.7", "drag=0.7 integrator=euler", "quadratic_drag=2"]
    {
        let room = format!("origin=center walls=open frames=60 gravity=300 {room}");
        let rule = "\n[rules]\nwhen,body,set,value\ny<-50,ball,vx,vx";
        let [plain, halted] = ["", rule].map(|rule| film(&room, &format!("{BALL}{rule}")));
        let tolerance = if room.ends_with("euler") { 0.05 } else { 1e-6 };
        assert_at(position(halted.last(), 0), position(plain.last(), 0), tolerance);
    }
}

#[test]
fn a_fast_ball_misses_no_thin_sensor_and_no_brief_formula() {
    let ball = "name,x,y,vx,radius\nball,-300,0,1e5,0.5";
    let bodies = format!("{ball}{}", LINE.replace(",4,", ",0.01,"));
    // It is at x = 112 for the first time after 412, and then twice in each round of 2046.
    let passes = |way: f64| (1 + (2.0 * (1e5 - 412.0) / 2046.0) as u32, way / 1e5);
    let last = 412.0 + 48.0 * 2046.0 + 799.0;
    assert_count(count("frames=60", &bodies, "touch,ball,line"), passes(last - 0.505), 1e-9);
    assert_count(count("frames=60", &bodies, "leave,ball,line"), passes(last + 0.505), 1e-9);
    assert_count(count("frames=60", ball, "abs(x-112)<0.1,ball,"), passes(last - 0.1), 1e-9);
    assert_count(count("frames=60", ball, "mod(t;0.13)>0.1299,,"), (7, 0.9099), 1e-9);
}

#[test]
fn a_sensor_of_any_shape_is_met_by_a_body_of_any_shape() {
    // Each reaches 10 to either side along x, and is solid on the way between.
    let shapes = [
        "radius\n10",
        "width,height\n20,8",
        "width,height,angle\n10*sqrt(2),10*sqrt(2),45",
        "points\n-10 0 0 -9 0 -2 10 0 0 2 0 9",
        "radius,thickness\n10,10",
        "path,thickness\nM -8 0 L 8 0,4",
    ];
    let row = |shape: &str, names: &str, cells: &str| {
        format!("{names},{}", shape.replace('\n', &format!("\n{cells},")))
    };
    for (own, other) in shapes.into_iter().flat_map(|own| shapes.map(|other| (own, other))) {
        let ball = row(own, "name,x,y,vx", "ball,0,0,100");
        let bodies = format!(
            "{ball}\n[bodies]\n{}",
            row(other, "name,x,y,fixed,collide", "gate,53,0,yes,pass")
        );
        for (cause, time) in [("touch,ball,gate", 0.33), ("leave,ball,gate", 0.73)] {
            let (count, at) = count("frames=60", &bodies, cause);
            assert!(count == 1.0 && (at - time).abs() < 1e-6, "{count} at {at}: {cause}\n{bodies}");
        }
    }
}

#[test]
fn a_sensor_that_turns_or_lies_across_a_wrap_is_met_on_time() {
    let bar = "name,x,y,radius\nball,0,50,5\n[bodies]\nname,x,y,width,height,spin,fixed,collide\nbar,0,0,200,2,90,yes,pass";
    let angle = libm::acos(6.0 / 50.0).to_degrees();
    assert_count(count("duration=4", bar, "touch,ball,bar"), (2, (180.0 + angle) / 90.0), 1e-9);
    let edge = format!("{BALL}{}", LINE.replace("112", "-97"));
    let room = "width=200 height=400 walls=wrap duration=3";
    assert_count(count(room, &edge, "touch,ball,line"), (2, 291.0 / 130.0), 1e-9);
    assert_count(count(room, BALL, "x<0,ball,"), (2, 300.0 / 130.0), 1e-9);
}

#[test]
fn a_body_in_an_island_sets_off_a_formula_and_a_sensor_at_the_bottom_of_its_swing() {
    let bodies = "name,x,y,radius,fixed,collide\nhook,0,0,1,yes\nbob,-200*sin(1 deg),-200*cos(1 deg),0.5\n\
        mark,1,-200,0.5,yes,pass\n[bonds]\na,b\nhook,bob";
    let period = std::f64::consts::TAU
        * (200.0f64 / 800.0).sqrt()
        * (1.0 + libm::pow(1f64.to_radians(), 2.0) / 16.0);
    assert_count(count("gravity=800 duration=5", bodies, "x>0,bob,"), (2, 1.25 * period), 1e-4);
    assert_count(
        count("gravity=800 duration=1", bodies, "touch,bob,mark"),
        (1, period / 4.0),
        1e-4,
    );
}

#[test]
fn an_orbit_crosses_its_axis_once_in_each_period() {
    let bodies = "name,x,y,vy,mass,radius,fixed\nsun,0,0,0,1e4,1,yes\nplanet,100,0,100,1,1";
    let period = std::f64::consts::TAU;
    assert_count(
        count("attraction=100 duration=20", bodies, "y<0,planet,"),
        (3, 2.5 * period),
        1e-9,
    );
}

#[test]
fn a_plastic_touch_counts_once_however_long_the_body_rests_or_rolls() {
    let floor = "\n[bodies]\nname,x,y,width,height,fixed\nfloor,0,-110,900,20,yes";
    let falls = [("radius", "10"), ("radius,vx", "10,40"), ("width,height", "20,20")];
    for (columns, cells) in falls {
        let bodies = format!("name,x,y,{columns}\nball,0,0,{cells}{floor}");
        let room = "gravity=500 restitution=0 friction=0.4 duration=3";
        assert_count(count(room, &bodies, "touch,ball,floor"), (1, 0.6), 1e-6);
    }
}

#[test]
fn bodies_touch_as_they_merge_stick_or_shatter() {
    for collide in ["merge", "absorb", "stick", "shatter"] {
        let bodies = format!("{BALL}\nother,100,0,0,25");
        let room =
            format!("collide={collide} origin=center walls=open frames=31 shatter_cooldown=9");
        let rest = counting(&bodies, "touch,ball,other");
        let film = film(&room, &rest.replace("at,t", "at,if(at;at;t)"));
        assert!(film.last().variables[0] >= 1.0, "{collide}");
        assert_near(film.last().variables[1], 0.5, 1e-9);
    }
}

#[test]
fn an_impact_of_an_object_is_one_touch() {
    let block = "name,x,y,vx,width,height,stiffness\nblock,0,0,60,10,10,1e5";
    let room = "width=100 height=100 duration=1.5";
    assert_count(count(room, block, "wall,block,"), (1, 0.75), 0.01);
    let sensor = format!("{block}{}", LINE.replace("112", "22"));
    assert_count(count("frames=60", &sensor, "touch,block,line"), (1, 0.25), 1e-6);
    assert_count(count("frames=60", &sensor, "leave,block,line"), (1, 29.0 / 60.0), 1e-6);
    assert_count(count("frames=60", block, "x>30,block,"), (1, 0.5), 1e-6);
    let (falls, _) = count(
        "width=100 height=100 gravity=500 restitution=0.1 duration=4",
        &block.replace(",60,", ",0,"),
        "wall,block,",
    );
    assert!((1.0..=3.0).contains(&falls), "{falls}");
}

#[test]
fn a_pile_that_has_settled_touches_no_more() {
    let pile = "name,x,y,radius,count,layout,columns,spacing\nball,0,0,3,300,hex,20,6.3";
    let room = "width=135 height=110 gravity=900 restitution=0.1 friction=0.3 duration=3";
    let (count, last) = count(room, pile, "touch,ball,ball");
    assert!(count > 300.0 && last < 2.0, "{count} until {last}");
}

#[test]
fn a_counter_counts_every_impact_of_a_gas_and_changes_no_bit() {
    for (room, gas) in
        [("width=300 height=300 frames=30", 1500), ("width=1800 height=1800 frames=2", 33_000)]
    {
        let (room, gas) =
            (format!("{room} events=all"), format!("name,radius,speed,count\ngas,2,0..200,{gas}"));
        let plain = film(&room, &gas);
        for (cause, kind) in [("wall,gas,", EventKind::Wall), ("touch,,", EventKind::Bounce)] {
            let rest = format!("{}{cause},color,red", counting(&gas, cause));
            let counted = film(&room, &rest);
            assert_eq!(counted.last().variables[0], plain.events(kind).len() as f64);
            assert!(counted.last().motion == plain.last().motion);
        }
    }
}

#[test]
fn a_sensor_and_a_formula_that_only_count_change_no_bit() {
    let room =
        "width=300 height=300 origin=center gravity=200 restitution=0.8 friction=0.2 frames=90";
    let gas = format!("name,radius,speed,count\ngas,5,0..200,60{}", LINE.replace("112", "12"));
    let plain = film(room, &gas);
    let [touches, leaves, crossings] = ["touch,gas,line", "leave,gas,line", "abs(x-12)<7,gas,"]
        .map(|cause| {
            let counted = film(room, &counting(&gas, cause));
            assert!(counted.last().motion == plain.last().motion);
            counted.last().variables[0]
        });
    let inside = |frame: &Frame| {
        frame.motion.x[..60].iter().filter(|x| (*x - 12.0).abs() < 7.0).count() as f64
    };
    assert!(touches > 10.0);
    assert_eq!(touches - leaves, inside(plain.last()));
    assert_eq!(touches, crossings + inside(&plain.frames[0]));
}

#[test]
fn each_ring_of_a_row_is_escaped_from_once_and_none_by_a_body_that_starts_outside() {
    let rings = "\nfar,0,300,0,5\n[bodies]\nname,x,y,radius,thickness,arc,angle,fixed,count\nring,0,0,50+30*i,4,300,30,yes,3";
    assert_count(
        count("walls=open duration=2", &format!("{BALL}{rings}"), "escape,,ring"),
        (3, 120.0 / 130.0),
        1e-9,
    );
}

#[test]
fn a_finish_line_that_any_body_may_touch_is_not_touched_by_the_scenery() {
    let bodies = format!("{BALL}{LINE}\nrail,100,100,200,4,yes");
    assert_count(count("frames=60", &bodies, "touch,,line"), (1, 100.0 / 130.0), 1e-9);
}

#[test]
fn a_cue_has_the_time_the_place_and_the_speed_of_its_cause() {
    let film = film(
        "origin=center width=200 duration=4",
        &format!("{BALL}\n[sound]\nwhen,body\nwall,ball"),
    );
    let cues: Vec<_> = film.frames.iter().flat_map(|frame| &frame.cues).collect();
    assert_eq!(cues.iter().map(|cue| cue.number).collect::<Vec<_>>(), [0, 1, 2]);
    for (number, cue) in (0..).zip(cues) {
        assert_near(cue.time, (90.0 + 180.0 * f64::from(number)) / 130.0, 1e-12);
        assert_at(DVec2::new(cue.x.abs(), cue.speed), [100.0, 130.0], 1e-9);
    }
}

#[test]
fn a_frame_keeps_a_bounded_number_of_cues_and_counts_all() {
    let rest = "radius,speed,count\n2,600,3000\n[sound]\nwhen\ntouch";
    let film = film("width=400 height=400 frames=3 events=all", rest);
    let (cues, all) = (&film.last().cues, film.events(EventKind::Bounce));
    assert!((64..=129).contains(&cues.len()), "{}", cues.len());
    assert!(cues.iter().all(|cue| all[cue.number as usize].time == cue.time));
}
