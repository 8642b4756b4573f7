//! What every scene keeps, held on seeded scenes that mix all features.

use super::generator::{Mix, SLAB, Units, lab_mix, mix, rules};
use super::*;

/// Of the largest scale that a body's way may differ by, in pixels, and still be the same motion.
const SAME_PLACE: f64 = 0.5;

fn run(mix: &Mix, units: Units) -> Result<Film, String> {
    let (room, rest) = mix.write(units);
    try_film(&room, &rest)
}

fn require(holds: bool, what: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(what()) }
}

fn keeps_its_balance(mix: &Mix, film: &Film) -> Result<(), String> {
    let peak = film.frames.iter().map(|frame| totals(frame).kinetic).fold(0.0, f64::max);
    let (error, heat) = (film.drift(balance) / peak, |frame: &Frame| totals(frame).heat.unwrap());
    require(error <= 0.005, || format!("balance: off by {error:.4}"))?;
    require(film.warnings.is_empty(), || film.warnings.replace('\n', " "))?;
    require(film.frames.is_sorted_by_key(heat), || "the heat falls".into())?;
    let is_lossless = ["restitution=1", "friction=0;", "drag=0;"]
        .iter()
        .all(|cell| format!("{};", mix.room).contains(cell))
        && !["collide=", "damping=", "strength="].iter().any(|cell| mix.has(cell));
    require(!is_lossless || heat(film.last()) == 0.0, || {
        format!("heat: {:.1e} with no loss", heat(film.last()) / peak)
    })?;

    let is_isolated = ["walls=open", "gravity=0;", "drag=0;"]
        .iter()
        .all(|cell| format!("{};", mix.room).contains(cell))
        && !["fixed=yes", "fx", "fy", "torque.", "coulomb", "quadratic_drag", "drag=2"]
            .iter()
            .any(|cell| mix.has(cell))
        && (mix.has("attraction=0") || !mix.has("pulls=no"));
    let momentum = (2.0 * totals(&film.frames[0]).mass * peak).sqrt();
    let linear = (film.drift(|all| all.px) + film.drift(|all| all.py)) / momentum;
    require(!is_isolated || linear <= 1e-9, || format!("momentum: off by {linear:.1e}"))?;
    let angular = film.drift(|all| all.angular_momentum) / (320.0 * momentum);
    require(
        !is_isolated || mix.has("turns=no") || mix.has("stiffness=2e") || angular <= 1e-4,
        || format!("angular momentum: off by {angular:.1e}"),
    )
}

fn keeps_all_above_the_slab(mix: &Mix, film: &Film) -> Result<(), String> {
    let is_above = |frame: &Frame| frame.motion.y.iter().all(|&y| y >= SLAB);
    require(!mix.has("name=slab") || film.frames.iter().all(is_above), || {
        "a body is through the slab".into()
    })
}

/// Over a short frame, the change in each body's momentum is the impulse of its forces. Impacts are no forces, and
/// the events leave out those of joints and the plastic ones, so a body that rattles disagrees in some frames.
fn has_forces_that_add_up(mix: &Mix) -> Result<(), String> {
    const FPS: f64 = 960.0;
    let (room, rest) = mix.write(Units::PIXELS);
    let film = try_film(
        &room.replace("frames=60", &format!("frames=400 fps={FPS} record_forces=yes")),
        &rest,
    )?;
    let sums = |frame: &Frame| {
        let mut sums = vec![(DVec2::ZERO, 0.0); frame.bodies.len()];
        for force in frame.forces.iter().flatten() {
            let (sum, size) =
                &mut sums[frame.bodies.binary_search_by_key(&force.id, |body| body.id).unwrap()];
            *sum += DVec2::new(force.fx, force.fy);
            *size += DVec2::new(force.fx, force.fy).length();
        }
        sums
    };
    let mut counts = std::collections::BTreeMap::<u32, [u32; 2]>::new();
    for frames in film.frames.windows(2).filter(|frames| frames[1].events.is_empty()) {
        let [before, after] = [&frames[0], &frames[1]].map(sums);
        for (index, body) in frames[0].bodies.iter().enumerate() {
            let is_particle = body.mass == Some(2.0);
            if !body.fixed && !is_particle {
                let change = (velocity(&frames[1], index) - velocity(&frames[0], index))
                    * body.mass.unwrap()
                    * FPS;
                let allowed =
                    0.01 * before[index].1 + before[index].0.distance(after[index].0) / 2.0 + 1e-6;
                let agrees = change.distance(before[index].0.midpoint(after[index].0)) <= allowed;
                counts.entry(body.id).or_default()[usize::from(agrees)] += 1;
            }
        }
    }
    let wrong = counts.iter().find(|(_, [disagree, agree])| *disagree > 3 + agree / 6);
    require(wrong.is_none(), || {
        format!("forces: (body, [frames that disagree, that agree]) = {wrong:?}")
    })
}

/// The first frame in which a body has no counterpart in the other film, which is in `units`.
fn parting(mix: &Mix, film: &Film, other: &Film, units: Units) -> usize {
    let (room, wraps) = (DVec2::new(320.0, 240.0), mix.has("walls=wrap"));
    let differ = |(own, other): (&Frame, &Frame)| {
        let are_close = |a: usize, b: usize| {
            let place = position(other, b) / units.length * DVec2::new(units.hand, 1.0);
            let offset = (position(own, a) - place).abs();
            if wraps { offset.min(room - offset) } else { offset }.length() <= SAME_PLACE
        };
        (0..own.bodies.len()).any(|a| !(0..other.bodies.len()).any(|b| are_close(a, b)))
    };
    film.frames.iter().zip(&other.frames).position(differ).unwrap_or(usize::MAX)
}

/// Impacts multiply any difference, so two films are compared only for as long as a third stays as close
/// whose bodies start a little faster.
fn is_the_same_in_any_view(mix: &Mix, film: &Film) -> Result<(), String> {
    let mut beside = mix.clone();
    let far = if mix.has("walls=open") { "x=400;y=300" } else { "x=0;y=100;collide=pass" };
    beside.bodies.insert(0, format!("{far};width=9;height=4;spin=500;mass=1e-6;pulls=no"));
    let views = [
        ("other units", mix, Units { length: 1.0 / 64.0, time: 4.0, mass: 1024.0, hand: 1.0 }),
        ("a mirror", mix, Units { hand: -1.0, ..Units::PIXELS }),
        ("a far body", &beside, Units::PIXELS),
    ];
    let mut first = (usize::MAX, "");
    for (name, view, units) in views {
        first = first.min((parting(mix, film, &run(view, units)?, units), name));
    }
    // The pattern of a body's fragments is drawn by its id.
    let shatters =
        |frame: &Frame| frame.events.iter().any(|event| event.kind == EventKind::Shatter);
    let mut horizon = film.frames.iter().position(shatters).unwrap_or(usize::MAX);
    for nudge in [1.001, 0.999, 1.003, 0.997, 1.01, 0.99] {
        if first.0 < horizon {
            horizon = horizon.min(parting(
                mix,
                film,
                &run(&mix.faster(nudge), Units::PIXELS)?,
                Units::PIXELS,
            ));
        }
    }
    require(first.0 >= horizon, || {
        format!("{} changes the motion from frame {} on, before {horizon}", first.1, first.0)
    })
}

#[test]
fn mixed_scenes_keep_every_invariant() {
    let failure = |(seed, mix): (u64, Mix)| {
        let (room, rest) = mix.write(Units::PIXELS);
        println!("seed {seed}\n{room}\n{rest}");
        let outcome = run(&mix, Units::PIXELS).and_then(|film| {
            keeps_its_balance(&mix, &film)?;
            keeps_all_above_the_slab(&mix, &film)?;
            has_forces_that_add_up(&mix)?;
            is_the_same_in_any_view(&mix, &film)
        });
        Some(format!("seed {seed}: {}", outcome.err()?))
    };
    // A disc wedged in a notch, a merge on a resting body, a heavy body on a stack of fragments, and
    // fragments that are born inside bodies which attract them.
    let rare = [1084, 2106, 110, 3137].into_iter().filter(|_| seeds().start == 0);
    let usual = seeds().map(|seed| (seed, if seed % 2 == 0 { mix(seed) } else { lab_mix(seed) }));
    let failures: Vec<String> =
        usual.chain(rare.map(|seed| (seed, mix(seed)))).filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn mixed_scenes_with_rules_keep_their_balance_and_their_bits_while_those_only_watch() {
    let failure = |seed: u64| {
        let mix = if seed.is_multiple_of(2) { mix(seed) } else { lab_mix(seed) };
        // A rope over a pulley cannot follow its end across a room that wraps, to which a rule may send that.
        if mix.has("walls=wrap") && mix.has("over=") {
            return None;
        }
        let (room, rest) = mix.write(Units::PIXELS);
        let [watching, acting] = [false, true].map(|with_actions| rules(seed, with_actions));
        println!("seed {seed}\n{room}\n{rest}{acting}");
        let without = watching.split("[rules]").next().unwrap();
        let check = || {
            let [plain, watched, acted] =
                [without, &watching, &acting].map(|own| try_film(&room, &format!("{rest}{own}")));
            require(plain?.last().motion == watched?.last().motion, || {
                "watching changes the motion".into()
            })?;
            let film = acted?;
            let peak = film.frames.iter().map(|frame| totals(frame).kinetic).fold(0.0, f64::max);
            let error = film.drift(balance) / peak;
            require(error <= 0.005, || format!("balance: off by {error:.4}"))
        };
        Some(format!("seed {seed}: {}", check().err()?))
    };
    let failures: Vec<String> = seeds().step_by(3).filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// A disc on a rod wedges a polygon against its pivot, and both stop.
#[test]
fn an_impact_that_stops_everything_is_taken_once() {
    let film = run(&mix(4263), Units::PIXELS).unwrap();
    let events = &film.frames[28].events;
    let stop = events.iter().max_by(|a, b| a.impulse.total_cmp(&b.impulse)).unwrap();
    assert_eq!(events.iter().filter(|event| event.time == stop.time).count(), 1);
}
