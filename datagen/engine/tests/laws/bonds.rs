//! Springs, rods and ropes, under each solver.

use std::f64::consts::TAU;

use super::*;

const BONDS: &str = "[bonds]\na,b,kind,length,stiffness,damping,strength";
const HOOK: &str = "name,x,y,vx,radius,mass,fixed\nhook,300,100,,3,1,yes";

fn stretch(frame: &Frame) -> f64 {
    frame.loads.length[0] - frame.bonds[0].rest
}

#[test]
fn a_damped_spring_follows_the_textbook() {
    let (stiffness, reduced_mass) = (30.0, 1.5);
    for damping in [0.0, 1.5] {
        let bodies = format!(
            "name,x,y,radius,mass\na,300,300,5,2\nb,420,300,5,6\n{BONDS}\na,b,spring,100,30,{damping}"
        );
        let decay = damping / reduced_mass / 2.0;
        let ringing = f64::sqrt(stiffness / reduced_mass - decay * decay);
        for film in upright_and_turning("duration=3", &bodies) {
            for frame in &film.frames {
                let (sin, cos) = libm::sincos(ringing * frame.time);
                let want = 20.0 * libm::exp(-decay * frame.time) * (cos + decay / ringing * sin);
                assert_near(stretch(frame), want, 0.02);
            }
            assert_near(totals(&film.frames[0]).potential, stiffness * 20.0 * 20.0 / 2.0, 1e-9);
        }
    }
}

#[test]
fn a_spring_is_stable_at_any_stiffness_and_says_when_it_is_softened() {
    for stiffness in [1e4, 1e8, 1e12, 1e40] {
        let bodies = format!("{HOOK}\nbob,400,100,,5,1\n{BONDS}\nhook,bob,spring,,{stiffness}");
        for film in upright_and_turning("gravity=500 frames=20", &bodies) {
            assert!(film.drift(Totals::energy) < 1e-4 * totals(film.last()).kinetic);
            assert!(film.frames.iter().all(|frame| stretch(frame).abs() < 0.2));
            assert_eq!(film.warnings.contains("too stiff"), stiffness > 1e11, "{stiffness}");
        }
    }
}

#[test]
fn a_pendulum_keeps_swinging_with_the_elliptic_period() {
    // From the horizontal the period is 4·K(1/√2)·√(L/g), and the tension at the bottom 3·m·g.
    let period = 4.0 * 1.854_074_677_301_372 * f64::sqrt(200.0 / 500.0);
    for kind in ["rod", "rope"] {
        let room = format!("gravity=500 fps=64 time_scale={} frames=640", period / 2.0);
        for film in upright_and_turning(
            &room,
            &format!("{HOOK}\nbob,500,100,,5,2\n{BONDS}\nhook,bob,{kind}"),
        ) {
            assert_at(position(film.last(), 1), [500.0, 100.0], 0.01);
            assert_at(position(&film.frames[32], 1), [300.0, 300.0], 0.01);
            assert_near(film.frames[32].loads.force[0], 3.0 * 2.0 * 500.0, 0.1);
        }
    }
}

#[test]
fn a_light_chain_holds_a_heavy_ball_without_stretch_or_loss() {
    let bodies = format!(
        "name,x,y,radius,mass,fixed,count,layout,spacing\nhook,400,100,3,1,yes\nlink,505,100,3,1,,20,line,10\n\
         ball,620,100,9,1000\n{BONDS}\nhook,link[0]\nlink\nlink[19],ball"
    );
    for film in upright_and_turning("gravity=500 duration=2", &bodies) {
        assert_eq!(film.last().bonds.len(), 21);
        for frame in &film.frames {
            frame
                .bonds
                .iter()
                .zip(&frame.loads.length)
                .for_each(|(bond, &length)| assert_near(length, bond.rest, 1e-3));
        }
        assert!(film.drift(Totals::energy) < 1e-3 * 1000.0 * 500.0 * 220.0);
    }
}

#[test]
fn a_rope_goes_taut_with_the_restitution() {
    for restitution in [0.0, 0.5, 1.0] {
        let room = format!("gravity=200 restitution={restitution} frames=150");
        for film in upright_and_turning(
            &room,
            &format!("{HOOK}\nload,300,200,,5,1\n{BONDS}\nhook,load,rope,200"),
        ) {
            assert_near(position(&film.frames[30], 1).y, 225.0, 1e-9);
            let highest =
                film.frames[61..].iter().map(|frame| position(frame, 1).y).fold(300.0, f64::min);
            assert_near(
                highest,
                300.0 - 100.0 * restitution * restitution,
                if restitution == 0.5 { 0.9 } else { 0.1 },
            );
        }
    }
}

#[test]
fn a_truss_that_stands_on_the_floor_has_the_loads_of_statics() {
    let bodies = format!(
        "name,x,y,radius,mass\na,100,758,10,1\nb,160,758,10,1\ntop,130,718,10,20\n{BONDS}\na,b\na,top\nb,top"
    );
    for film in upright_and_turning("gravity=500 restitution=0 duration=1", &bodies) {
        // A 3-4-5 triangle on each side, under a weight of 10,000.
        film.last()
            .loads
            .force
            .iter()
            .zip([3750.0, -6250.0, -6250.0])
            .for_each(|(&got, want)| assert_near(got, want, 5.0));
        assert_at(position(film.last(), 2), [130.0, 718.0], 0.01);
    }
}

#[test]
fn a_bond_breaks_just_above_its_strength() {
    // A spring that is loaded at once overshoots to twice the weight.
    for (bond, peak) in [("rod,,,", 10.0), ("rope,,,", 10.0), ("spring,,50,", 20.0)] {
        for share in [0.97, 1.03] {
            let bodies =
                format!("{HOOK}\nload,300,200,,5,1\n{BONDS}\nhook,load,{bond},{}", peak * share);
            for film in upright_and_turning("gravity=10 duration=1", &bodies) {
                let breaks: Vec<_> =
                    film.events(EventKind::Break).iter().map(|event| (event.a, event.b)).collect();
                assert_eq!(breaks, vec![(0, Some(1)); usize::from(share < 1.0)], "{bond}");
                assert_eq!(film.last().bonds.len(), usize::from(share > 1.0));
            }
        }
    }
}

#[test]
fn an_elastic_dumbbell_bounces_and_spins_with_its_energy() {
    let bodies = format!("name,x,y,radius,mass\na,150,500,10,1\nb,250,550,10,2\n{BONDS}\na,b");
    for film in upright_and_turning("gravity=500 duration=6", &bodies) {
        assert!(film.events(EventKind::Wall).len() > 3);
        assert!(film.drift(Totals::energy) < 5e-4 * 3.0 * 500.0 * 220.0);
    }
}

#[test]
fn bonded_bodies_pass_through_each_other() {
    let bodies =
        format!("name,x,y,radius,mass\na,300,300,20,1\nb,400,300,20,1\n{BONDS}\na,b,spring,0,2");
    for film in upright_and_turning(&format!("frames=60 time_scale={}", TAU / 4.0), &bodies) {
        assert_at(position(film.last(), 0), [400.0, 300.0], 0.01);
        assert_eq!(totals(film.last()).collisions, 0);
    }
}

#[test]
fn a_bond_follows_a_merge_waits_for_a_latecomer_and_goes_with_a_body() {
    let bodies = format!(
        "name,x,y,vx,radius,mass,fixed,start,end\nhook,300,100,,3,1,yes\nbob,300,200,,5,1\nlump,250,200,100,5,3\n\
         late,500,100,,5,1,,0.2,0.9\n{BONDS}\nhook,bob\nhook,late"
    );
    for film in upright_and_turning("collide=merge duration=1", &bodies) {
        let ends = |frame: usize| {
            film.frames[frame]
                .bonds
                .iter()
                .map(|bond| [bond.id, bond.a, bond.b])
                .collect::<Vec<_>>()
        };
        assert_eq!(
            [ends(0), ends(18), ends(60)],
            [vec![[0, 0, 1]], vec![[0, 0, 1], [1, 0, 3]], vec![[0, 0, 2]]]
        );
        assert_near(film.last().loads.length[0], 100.0, 1e-6);
        assert_near(velocity(film.last(), 1).length(), 75.0, 0.5);
    }
}

#[test]
fn one_row_makes_a_chain_a_ring_a_net_or_a_star() {
    let count = |layout: &str, bond: &str| {
        let bodies = format!(
            "name,radius,count,layout,columns\nknot,2,12,{layout}\nhub,2\ntwin,2,12\n{BONDS}\n{bond}"
        );
        film("frames=0", &bodies).last().bonds.len()
    };
    let chains = ["line", "ring", "grid,4", "hex,4"].map(|layout| count(layout, "knot"));
    assert_eq!(chains, [11, 12, 3 * 3 + 2 * 4, 3 * 3 + 2 * 7]);
    assert_eq!(
        ["knot,knot", "hub,knot", "knot,twin"].map(|bond| count("line", bond)),
        [11, 12, 12]
    );
}

#[test]
fn a_hub_with_too_many_spokes_to_factor_still_holds_them() {
    let bodies = format!(
        "name,x,y,radius,count,layout,spread,fixed\nhub,500,300,5\nrim,500,300,1,300,ring,200\n{BONDS}\nhub,rim"
    );
    let film = film(
        "gravity=100 frames=3",
        &format!("{bodies}\n[changes]\ntime,body,setting,value\n0,hub,vx,300"),
    );
    assert_near(totals(film.last()).px, totals(&film.frames[0]).px, 1e-6);
    film.last().loads.length.iter().for_each(|&length| assert_near(length, 200.0, 1e-3));
}

#[test]
fn ties_that_cannot_all_be_met_yield_with_a_warning_and_fling_nothing() {
    let bodies = "name,x,y,radius,fixed\np,300,100,3,yes\nq,500,100,3,yes\na,400,150,5\n[bonds]\na,b,length,kind";
    for bonds in ["p,a,90,rope\nq,a,90,rope", "p,a,70\np,a,92", "p,a,20\nq,a,301", "p,a,2000"] {
        for film in upright_and_turning("gravity=500 frames=60", &format!("{bodies}\n{bonds}")) {
            assert!(film.warnings.contains("other lengths"), "{bonds}");
            let fall = 2.0 * 500.0 * 200.0;
            assert!(
                film.frames.iter().all(|frame| velocity(frame, 2).length_squared() < fall),
                "{bonds}"
            );
        }
    }
}

#[test]
fn a_rod_that_would_pull_a_body_into_a_corner_yields() {
    let rest = "name,x,y,radius,speed,direction,fixed\nball,20,20,20,800,45\npin,12,12,1,,,yes\n[bonds]\na,b,length\nball,pin,5";
    for film in upright_and_turning("width=64 height=64 gravity=3000 frames=10", rest) {
        assert!(film.warnings.contains("other lengths"), "{}", film.warnings);
        assert!(totals(film.last()).kinetic <= totals(&film.frames[0]).kinetic);
        assert!(film.frames.iter().all(|frame| position(frame, 0).min_element() > 19.5));
    }
}

#[test]
fn a_rod_that_is_longer_than_its_gap_slides_a_body_along_the_floor() {
    let rest = "name,x,y,radius,fixed\nball,130,190,10\npin,100,150,1,yes\n[bonds]\na,b,length\nball,pin,85";
    for film in upright_and_turning("width=400 height=200 frames=1", rest) {
        // A right triangle of 40, 75 and 85.
        assert_near(position(&film.frames[0], 0).distance(DVec2::new(175.0, 190.0)), 0.0, 1e-4);
    }
}
