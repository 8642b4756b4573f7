//! What rules do, and what follows from that.

use flipbook_formats::Color;

use super::*;

/// A ball that meets the right wall of [`ROOM`] at time 0.45, and a wall every 0.9 from then on.
const BALL: &str = "name,x,y,vx,radius,mass\nball,0,0,200,10,1";
const ROOM: &str = "width=200 height=200 origin=center";
const RED: Color = Color::rgb(255, 0, 0);

/// `variables` are rows such as `hits,0` between spaces.
fn ruled(bodies: &str, variables: &str, rules: &str) -> String {
    let variables = variables.replace(' ', "\n");
    format!(
        "{bodies}\n[variables]\nname,value\n{variables}\n[rules]\nwhen,body,with,set,value,times\n{rules}\n"
    )
}

fn run(room: &str, bodies: &str, variables: &str, rules: &str) -> Film {
    film(&format!("{ROOM} {room}"), &ruled(bodies, variables, rules))
}

fn refusal(bodies: &str, variables: &str, rules: &str) -> String {
    let outcome = try_film(&format!("{ROOM} duration=3"), &ruled(bodies, variables, rules));
    outcome.err().unwrap_or_else(|| panic!("no error for {rules}"))
}

fn radius(frame: &Frame, index: usize) -> f64 {
    frame.bodies[index].shape.size()[0] / 2.0
}

#[test]
fn rows_act_in_order_and_each_reads_what_the_last_has_left() {
    let rules =
        "wall,ball,,before,vx\nwall,ball,,vx,vx/2,1\nwall,ball,,after,vx\nwall,ball,,push,impulse";
    let film = run("frames=30", BALL, "before,0 after,0 push,0", rules);
    assert_eq!(film.last().variables, [-200.0, -100.0, 400.0]);
    assert_near(totals(film.last()).work.unwrap(), (100.0 * 100.0 - 200.0 * 200.0) / 2.0, 1e-9);
}

#[test]
fn a_pair_that_matches_both_ways_counts_once_and_both_bodies_are_changed() {
    let bodies = "name,x,y,vx,radius,mass\nball,-50,0,100,10,1\nball,50,0,0,10,3";
    let rules =
        "touch,ball,ball,hits,hits+1\ntouch,ball,ball,mass,with.mass\ntouch,ball,ball,color,red";
    let film = run("frames=50", bodies, "hits,0", rules);
    let states: Vec<_> = film.last().bodies.iter().map(|body| (body.mass, body.color)).collect();
    assert_eq!((film.last().variables[0], states), (1.0, vec![(Some(3.0), RED), (Some(1.0), RED)]));
}

#[test]
fn a_counter_sets_off_a_formula_at_the_instant_of_the_impact_that_it_counts() {
    let film =
        run("duration=3", BALL, "hits,0 twice,2*hits", "wall,,,hits,hits+1\ntwice>=6,ball,,remove");
    assert_near(film.events(EventKind::Remove)[0].time, 2.25, 1e-12);
}

#[test]
fn cells_changes_and_late_rows_follow_a_variable_that_a_rule_sets() {
    let bodies = "name,x,y,vx,radius,mass,start,collide\nball,0,0,200,10,1+hits\nlate,0,50,0,2+hits,1,0.5,pass\n\
        [changes]\ntime,body,setting,value\n0.6,,hits,10*hits\n0.7,late,vx,hits";
    let film = run(
        "frames=48 gravity_x=0*hits gravity=50*min(hits;1)",
        bodies,
        "hits,0",
        "wall,ball,,hits,hits+1",
    );
    assert_eq!((film.frames[30].bodies[0].mass, radius(&film.frames[30], 1)), (Some(2.0), 3.0));
    assert_eq!((film.last().bodies[0].mass, velocity(film.last(), 1).x), (Some(11.0), 10.0));
    assert_near(velocity(film.last(), 0).y, -50.0 * 0.35, 1e-9);
    assert!(film.drift(balance) < 1e-7);
}

#[test]
fn a_setting_changes_at_the_instant_of_the_cause() {
    let film =
        run("frames=60 gravity=10", BALL, "", "wall,,,gravity,-gravity\nwall,,,time_scale,0.5");
    assert_near(film.last().time, 0.45 + 0.55 / 2.0, 1e-12);
    assert_near(velocity(film.last(), 0).y, -4.5 + 2.75, 1e-9);
}

#[test]
fn the_view_changes_at_the_place_in_the_film_of_its_cause() {
    let film = run("frames=40", BALL, "", "x>51,ball,,zoom,speed/100\nwall,,,follow,name");
    let changes = film.last().view_changes.iter();
    let changes: Vec<_> =
        changes.map(|own| ((own.position * 1e6).round() / 1e6, &own.value[..])).collect();
    assert_eq!(changes, [(15.3, "2e0"), (27.0, "0")]);
}

#[test]
fn a_variable_holds_the_name_of_the_first_to_arrive() {
    let bodies = "name,x,y,vx,radius,count\nrunner,0,30*i,100+50*(i==1),5,3";
    let film = run(
        "duration=2",
        bodies,
        "winner, state,ready",
        "wall,runner,,winner,name,1\nwinner,,,state,Well done!",
    );
    let texts = |frame: &Frame| frame.texts.iter().map(|own| own.text.clone()).collect::<Vec<_>>();
    assert_eq!(
        [texts(&film.frames[0]), texts(film.last())],
        [["", "ready"], ["runner[1]", "Well done!"]]
    );
}

#[test]
fn a_stop_ends_the_film_after_its_seconds() {
    for (value, last) in [("", 28), ("1", 88), ("99", 600)] {
        let scene =
            scene(ROOM, &ruled(&BALL.replace("200", "198"), "", &format!("wall,,,stop,{value}")))
                .unwrap();
        let mut simulation = Simulation::new(&scene, InstructionSet::Best).unwrap();
        (0..27).for_each(|_| simulation.advance().unwrap());
        assert_eq!(simulation.last_frame(), 600);
        (27..90).for_each(|_| simulation.advance().unwrap());
        assert_eq!(simulation.last_frame(), last);
    }
}

#[test]
fn copies_enter_from_their_row_with_numbers_of_their_own() {
    let bodies = "name,x,y,vx,radius,collide\nball,0,-80..80,200,2..4,pass";
    let film = run("frames=60", bodies, "", "wall,ball,,copy,,2");
    let adds = film.events(EventKind::Add);
    assert_near(adds[0].time, (100.0 - radius(film.last(), 0)) / 200.0, 1e-12);
    assert!(adds.len() == 2 && adds.iter().all(|add| add.x == 0.0 && add.y.abs() <= 80.0));
    assert!(adds[0].y != adds[1].y && radius(film.last(), 1) != radius(film.last(), 2));
    assert!(film.drift(balance) < 1e-6);
}

#[test]
fn a_brick_that_a_rule_shatters_scores_once() {
    let bodies = format!(
        "{BALL}\n[bodies]\nname,x,y,width,height,density,fixed\nbrick,60,0,20,60,0.001,yes"
    );
    let film = run(
        "duration=3",
        &bodies,
        "score,0",
        "touch,ball,brick,with.shatter\ntouch,ball,brick,score,score+1",
    );
    assert_near(film.events(EventKind::Shatter)[0].time, 0.2, 1e-12);
    assert_eq!((film.last().variables[0], film.last().bodies.len()), (1.0, 5));
    assert!(film.last().bodies.iter().all(|body| !body.fixed) && film.drift(balance) < 1.0);
}

#[test]
fn a_body_shatters_on_a_wall_if_the_room_says_so() {
    for shape in ["radius\n0,0,200,10", "width,height\n0,0,200,20,20"] {
        let bodies = format!("x,y,vx,{shape}");
        let [whole, broken] = ["no", "yes"].map(|flag| {
            film(&format!("{ROOM} frames=30 collide=shatter shatter_walls={flag}"), &bodies)
        });
        assert!(whole.events(EventKind::Shatter).is_empty());
        assert_near(broken.events(EventKind::Shatter)[0].time, 0.45, 1e-9);
        assert!(broken.drift(balance) < 1e-6 * totals(&broken.frames[0]).kinetic);
    }
}

#[test]
fn a_ball_that_grows_until_it_fills_its_place_stays_inside_and_gains_no_speed() {
    let ring = "\n[bodies]\nname,x,y,radius,thickness,arc,spin,fixed\nring,0,0,90,4,";
    let places = [
        ("", String::new(), "wall,ball,", 100.0),
        ("room_shape=circle", String::new(), "wall,ball,", 100.0),
        ("", format!("{ring}360,40,yes"), "touch,ball,ring", 86.0),
        ("friction=0.3", format!("{ring}355,40,yes"), "touch,ball,ring", 86.0),
        ("walls=open", format!("{ring}360,0,no"), "touch,ball,ring", 86.0),
    ];
    for (room, ring, cause, most) in places {
        for growth in ["radius+2", "radius+3.7", "radius*9"] {
            let rule = format!("{cause},radius,{growth}");
            let film = run(&format!("{room} duration=25"), &format!("{BALL}{ring}"), "", &rule);
            for frame in &film.frames {
                let centre = if ring.is_empty() { DVec2::ZERO } else { position(frame, 1) };
                let offset = (position(frame, 0) - centre).abs();
                let reach = if room.is_empty() && ring.is_empty() {
                    offset.max_element()
                } else {
                    offset.length()
                };
                assert!(reach + radius(frame, 0) <= most + 0.01, "{room}{ring} {growth}");
                assert!(
                    room.contains("friction") || velocity(frame, 0).length() <= 200.0 + 1e-6,
                    "{room}{ring} {growth}"
                );
            }
            assert!((radius(film.last(), 0) - most).abs() < 0.02, "{room}{ring} {growth}");
            assert_eq!(film.warnings, "");
        }
    }
}

#[test]
fn a_ring_that_shrinks_keeps_its_ball_and_one_that_goes_lets_it_fall() {
    let bodies =
        format!("{BALL}\n[bodies]\nname,x,y,radius,thickness,fixed,end\nring,0,0,90,2,yes,6");
    let film = run(
        "gravity=100 walls=open duration=7",
        &bodies,
        "",
        "touch,ball,ring,with.radius,max(with.radius-7;5)",
    );
    assert!(
        film.frames[..360]
            .iter()
            .all(|frame| position(frame, 0).length() + 12.0 <= radius(frame, 1) + 0.01)
    );
    assert_near(radius(&film.frames[359], 1), 12.0, 0.02);
    assert_at(velocity(film.last(), 0), [0.0, -100.0], 1e-9);
}

#[test]
fn a_body_that_grows_pushes_others_aside_and_gives_them_no_speed() {
    let bodies = "name,x,y,radius\nball,0,0,10\nother,25,0,10\nother,-22,5,10";
    let film = run("duration=2", bodies, "", "t>0.1,ball,,radius,30");
    assert!(worst_overlap(film.last(), None) < 0.01 && radius(film.last(), 0) == 30.0);
    assert!(film.frames.iter().all(|frame| totals(frame).kinetic == 0.0));
}

#[test]
fn a_crowd_grows_at_every_touch_until_the_room_is_full() {
    let film = film(
        "width=400 height=400 duration=20",
        "name,speed,radius,count,mass\nball,150,8,20,1\n[variables]\nname,value\ntouches,0\n\
         [rules]\nwhen,body,with,set,value\ntouch,ball,ball,radius,radius+1\ntouch,ball,ball,touches,touches+1",
    );
    let sum = |frame: &Frame, of: fn(f64) -> f64| {
        (0..20).map(|ball| of(radius(frame, ball))).sum::<f64>()
    };
    let covered =
        |frame: &Frame| sum(frame, |radius| std::f64::consts::PI * radius * radius) / 160_000.0;
    for frame in film.frames.iter().take_while(|frame| covered(frame) < 0.3) {
        assert_eq!(sum(frame, |radius| radius), 160.0 + 2.0 * frame.variables[0]);
    }
    // Discs of unlike sizes jam when they cover about 0.8 of a plane.
    assert!((0.7..0.95).contains(&covered(film.last())), "{}", covered(film.last()));
}

#[test]
fn a_sink_in_a_gas_removes_each_body_once_also_when_steps_may_halt_no_more() {
    let bodies = "name,radius,speed,count\ngas,1,900,4000";
    let film = run("frames=12", bodies, "gone,0", "wall,gas,,remove\nwall,gas,,gone,gone+1");
    assert!(film.last().variables[0] > 1500.0);
    assert_eq!(film.last().variables[0], (4000 - film.last().bodies.len()) as f64);
    assert!(film.drift(balance) < 1e-9 * totals(&film.frames[0]).kinetic);
}

#[test]
fn a_change_to_a_name_reaches_the_bodies_that_enter_later() {
    let bodies = "name,x,y,vy,count,start\ndrop,30*i,0,10,3,0.1+0.2*i\n[changes]\ntime,body,setting,value\n\
        0,drop,color,red\n0,drop,radius,8\n0,drop,vx,5\n0,drop,charge,1e-12\n0.2,drop,vy,-20\n0.2,drop,mass,7";
    let film = film(&format!("{ROOM} frames=40"), bodies);
    let frame = film.last();
    assert!(frame.bodies.iter().all(|body| (body.color, body.mass) == (RED, Some(7.0))));
    assert_eq!([0, 1, 2].map(|index| radius(frame, index)), [8.0; 3]);
    // A kick is for those that are in the room.
    for (index, vy) in [-20.0, 10.0, 10.0].into_iter().enumerate() {
        assert_at(velocity(frame, index), [5.0, vy], 1e-9);
    }
    assert_eq!(film.warnings, "");
}

#[test]
fn rules_that_feed_each_other_end_with_an_error_at_a_row() {
    let loops =
        ["wall,,,flag,1\nflag==1,,,flag,0\nflag==0,,,flag,1", "x>50,ball,,x,-60\nx<-50,ball,,x,60"];
    for rules in loops {
        let error = refusal(BALL, "flag,0", rules);
        assert!(
            error.contains("without end") && rules.lines().any(|row| error.contains(row)),
            "{error}"
        );
    }
}

#[test]
fn a_wrong_rule_is_refused_with_its_cause() {
    let wrong = [
        ("tuoch,ball,,remove", "did you mean `touch`?"),
        ("1>0,ball,,remove", "never turns true"),
        ("impulse>0,ball,,remove", "cannot read `impulse`"),
        ("wall,ball,ball,remove", "takes no `with`"),
        ("wall,ball,,with.remove", "has no `with`"),
        ("wall,ball,,vx,with.vx", "has no `with`"),
        ("escape,ball,ball,remove", "is no ring"),
        ("wall,bal,,remove", "did you mean `ball`?"),
        ("wall,ball,,hit,1", "did you mean `hits`?"),
        ("wall,ball,,hits,hit", "did you mean `hits`?"),
        ("wall,ball,,vx", "the value is missing"),
        ("wall,ball,,remove,2", "takes no value"),
        ("wall,ball,,count,2", "cannot change"),
        ("wall,,,fps,2", "cannot change"),
        ("wall,ball,,vx,2 kg", "takes a speed"),
        ("wall,ball,,color,a.png@end", "cannot set"),
        ("t>1,,,hits,x", "the rule has none"),
        ("t>1,,,copy", "no body to copy"),
        ("wall,ball,,radius,radius-6", "`radius` would be -2"),
        ("wall,ball,,hits,1/hits", "`value` would be not finite"),
    ];
    for (rule, cause) in wrong {
        let error = refusal(BALL, "hits,0", rule);
        assert!(error.contains(cause), "{rule}\n{error}");
    }
}
