//! Films written and read back, whole and damaged.

use std::io::{Cursor, Write};
use std::path::Path;
use std::sync::Arc;

use flipbook_formats::animation::*;
use flipbook_formats::kurbo::BezPath;
use flipbook_formats::scene::Scene;
use flipbook_formats::sound::*;
use flipbook_formats::{
    Color, Corner, Diagnostic, Graph, GraphKind, GraphPlace, UnitSystem, ViewChange,
};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

fn header() -> Header {
    let scene =
        "[bodies]\nname,sprite,count\n=1+1,,3\n\"[a], \"\"b\"\"\",dot\n[sprite dot]\nred,.\n#0f08";
    let mut header = Scene::parse(scene.as_bytes(), Path::new(""), &[]).unwrap().header();
    header.scene.clear();
    header.units = Some(UnitSystem::AuYearSun);
    let view = &mut header.view;
    (view.trails, view.strobe, view.forces) = (f64::INFINITY, 0.1, true);
    view.turn_with = "=1+1[2]".into();
    let variable =
        |name: &str, min| Variable { name: name.into(), min, max: None, unit: "deg".into() };
    header.variables = vec![variable("slope", Some(-0.1)), variable("aim", None)];
    let graph = |kind, place| Graph {
        y: "-vy|min(x,y)".into(),
        x: "".into(),
        body: "[a]".into(),
        kind,
        place,
    };
    header.graphs = vec![
        graph(GraphKind::Bars, GraphPlace::Corner(Corner::BottomLeft)),
        graph(GraphKind::Line, GraphPlace::Box([0.0, -1.5, 300.0, 200.0])),
    ];
    let mut wave = Cursor::new(Vec::new());
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 8000,
        bits_per_sample: 8,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::new(&mut wave, spec).unwrap();
    (0..20).for_each(|sample: i8| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    let sound = |instrument, notes| Sound { instrument, notes, volume: 0.3 };
    header.soundtrack = Soundtrack {
        has_impacts: true,
        sounds: vec![
            sound(Instrument::Voice(Voice::Bell), vec![vec![60.0, 1e-3], vec![], vec![127.0]]),
            sound(Instrument::Recording(0), Vec::new()),
        ],
        recordings: vec![Recording::new(wave.into_inner()).unwrap()],
    };
    let mut path = BezPath::new();
    path.move_to((-0.5, 1.0 / 3.0));
    path.line_to((1e-20, 0.5));
    path.quad_to((0.7, 0.1), (0.5, 0.0));
    path.curve_to((0.1, -0.9), (0.2, 0.3), (0.0, -0.5));
    path.close_path();
    let look = &mut header.looks[0];
    (look.path, look.thickness, look.fluid) = (path, 0.01, true);
    header
}

/// Frames in which bodies come, go, grow and turn, with bonds and events.
fn eventful(count: u64, rounding: Option<Rounding>) -> Vec<Frame> {
    let mut random = ChaCha8Rng::seed_from_u64(count);
    let mut number = move || (random.next_u32() as f64 - 2e9) / 3e6;
    let mut frame = Frame::default();
    let frames = (0..count).map(|index| {
        let (id, bodies) = (index as u32, Arc::make_mut(&mut frame.bodies));
        match index % 5 {
            0 | 1 => {
                let shape = Shape::Disc { radius: number().abs() };
                let color = Color(id.to_be_bytes());
                bodies.push(Body {
                    id,
                    look: id % 2,
                    member: id,
                    shape,
                    color,
                    mass: Some(3.0),
                    fixed: id == 5,
                });
            }
            2 => _ = bodies.remove(bodies.len() / 2),
            3 => bodies[0].shape = Shape::Rectangle { width: 1.0 + index as f64, height: 0.1 },
            _ => {
                bodies[0].shape =
                    Shape::Ring { radius: 3.0, thickness: 0.1, arc: 1.0 + f64::from(id % 360) }
            }
        }
        let length = bodies.len();
        let mut column = |length| (0..length).map(|_| number()).collect::<Vec<f64>>();
        let [x, y, vx, vy] = [length; 4].map(&mut column);
        let [angle, spin] = [if index % 7 < 3 { length } else { 0 }; 2].map(&mut column);
        frame.motion = Motion { x, y, vx, vy, angle, spin };
        (frame.index, frame.time, frame.rounding) = (index, index as f64 / 7.0, rounding);
        frame.totals.insert(Totals::default()).kinetic = number();
        let pin = [f64::from(id / 2), 0.0];
        let kind = |id: u32| [BondKind::Rope, BondKind::Weld, BondKind::Slider][id as usize % 3];
        let bond = |id| Bond { id, a: 0, b: 1, kind: kind(id), weave: Weave::Down, rest: 2.5, pin };
        frame.bonds = Arc::new((id / 3..id / 3 + id % 4).map(bond).collect());
        let [length, force] = [0; 2].map(|_| frame.bonds.iter().map(|_| number()).collect());
        frame.loads = Loads { length, force };
        rounding.into_iter().for_each(|rounding| frame.loads.round(rounding));
        let b = (id % 2 == 0).then_some(4);
        frame.events = vec![
            Event {
                time: number(),
                kind: EventKind::Fragment,
                a: id,
                b,
                x: 1.0,
                y: 1e-300,
                impulse: 0.0
            };
            id as usize % 3
        ];
        add_measurements(&mut frame, &mut number);
        frame.clone()
    });
    frames.collect()
}

/// Gives a frame forces, geometry, inertias, variables, shards, cues and changes of the view, each of which comes, stays and goes.
fn add_measurements(frame: &mut Frame, number: &mut impl FnMut() -> f64) {
    let phase = frame.index as u32;
    let mut forces = Vec::new();
    for (index, body) in frame.bodies.iter().enumerate().filter(|_| phase % 11 != 4).take(5) {
        let (id, x, y) = (body.id, frame.motion.x[index], frame.motion.y[index]);
        let weight = Force {
            id,
            kind: ForceKind::Weight,
            other: None,
            fx: 0.0,
            fy: -9.81,
            x,
            y,
            torque: 0.0,
        };
        forces.push(weight);
        for other in phase % 2..phase % 4 {
            let [fx, fy, x, torque] = [0; 4].map(|_| number());
            let (kind, other) = (ForceKind::Friction, Some(other));
            forces.push(Force { kind, other, fx, fy, x, torque, ..weight });
        }
    }
    frame.forces = (phase % 13 != 7).then_some(forces);
    let ids = || 0..phase / 2 % 3;
    let pulley = |id| Pulley { id, is_anticlockwise: id == 1 };
    let geometry = |id| BondGeometry {
        color: Some(Color::rgb(1, 2, 3)).filter(|_| id % 2 == 0),
        width: Some(2.5).filter(|_| id % 3 == 0),
        id,
        pin_b: [0.1, f64::from(phase / 4)],
        axis: [0.6, -0.8],
        travel: [f64::NEG_INFINITY, 2.0],
        over: (0..2 * id).map(pulley).collect(),
    };
    frame.bond_geometry = Arc::new(ids().map(geometry).collect());
    frame.inertias = Arc::new(ids().map(|id| Inertia { id, moment: 1.0 / 3.0 }).collect());
    frame.contact_impulses = ids().map(|id| ContactImpulse { id, impulse: number() }).collect();
    frame.variables = vec![30.0, number()];
    let points = |id| {
        (0..3 + id)
            .map(|corner| [0.1 * f64::from(corner) - 0.3, 0.5 / f64::from(1 + corner * corner)])
            .collect()
    };
    let shard = |id| Shard {
        id,
        points: points(id % 3),
        centre: [0.1, -0.2],
        window: [0.0, 0.25, 0.5, 1.0],
    };
    let is_cut = |body: &&Body| matches!(body.shape, Shape::Rectangle { .. }) && phase % 9 < 6;
    frame.shards =
        Arc::new(frame.bodies.iter().filter(is_cut).take(3).map(|body| shard(body.id)).collect());
    let change = |id| ViewChange {
        position: f64::from(id),
        ease: 0.5,
        setting: "follow".into(),
        value: "=1+1,\n\"é\"".into(),
    };
    frame.view_changes = Arc::new(ids().map(change).collect());
    frame.texts = ids()
        .map(|variable| VariableText { variable, text: "[+]é".repeat(variable as usize) })
        .collect();
    let cue =
        |sound| Cue { time: number(), sound, number: phase.into(), x: 1.0, y: -2.0, speed: 0.1 };
    frame.cues = ids().map(cue).collect();
}

fn encode(frames: &[Frame], encoding: Encoding) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes, &header(), encoding).unwrap();
    frames.iter().for_each(|frame| writer.write(frame).unwrap());
    writer.finish().unwrap();
    bytes
}

fn decode(bytes: &[u8]) -> Result<(Reader, Vec<Frame>), Diagnostic> {
    let mut reader = Reader::from_stream(Cursor::new(bytes.to_vec()), "film")?;
    let (mut frames, mut frame) = (Vec::new(), Frame::default());
    while reader.read(&mut frame)? {
        frames.push(frame.clone());
    }
    Ok((reader, frames))
}

#[test]
fn both_full_encodings_keep_every_bit() {
    let frames = eventful(300, None);
    for encoding in [Encoding::Flip, Encoding::Text] {
        let (reader, read) = decode(&encode(&frames, encoding)).unwrap();
        assert_eq!((reader.header(), reader.encoding()), (&header(), encoding));
        assert_eq!(read, frames);
        assert!(reader.warnings().is_empty());
    }
}

#[test]
fn rounding_errs_by_half_a_step_at_most_and_alike_in_both_encodings() {
    let frames = eventful(60, Some(Rounding { position: 0.1, velocity: 3.0 }));
    let [flip, text] = [Encoding::Flip, Encoding::Text]
        .map(|encoding| decode(&encode(&frames, encoding)).unwrap().1);
    assert_eq!(flip, text);
    for (read, written) in flip.iter().zip(&frames) {
        let error =
            |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        assert!(error(&read.motion.x, &written.motion.x) <= 0.050001);
        assert!(error(&read.motion.vy, &written.motion.vy) <= 1.500001);
    }
    assert_eq!(decode(&encode(&flip, Encoding::Flip)).unwrap().1, flip);
}

#[test]
fn a_film_cut_at_any_byte_gives_its_whole_frames_and_a_warning() {
    let frames = eventful(20, None);
    for encoding in [Encoding::Flip, Encoding::Text] {
        let (bytes, mut most) = (encode(&frames, encoding), 0);
        for length in 0..bytes.len() - 1 {
            let Ok((reader, read)) = decode(&bytes[..length]) else {
                assert_eq!(most, 0, "{encoding} cut at {length}");
                continue;
            };
            assert!(
                read.len() >= most && read == frames[..read.len()],
                "{encoding} cut at {length}"
            );
            assert!(reader.is_cut_short());
            most = read.len();
        }
        assert_eq!(most, frames.len());
    }
}

#[test]
fn a_flipped_bit_is_always_reported() {
    let bytes = encode(&eventful(4, None), Encoding::Flip);
    for index in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[index] ^= 1 << (index % 8);
        assert!(decode(&damaged).is_err(), "byte {index}");
    }
}

#[test]
fn a_flip_file_is_read_in_any_order_while_it_grows() {
    let frames = eventful(600, None);
    let bytes = encode(&frames, Encoding::Flip);
    let mut file = tempfile::NamedTempFile::new().unwrap();
    let (start, rest) = bytes.split_at(bytes.len() / 2);
    file.write_all(start).unwrap();
    let mut growing = Reader::open(file.path()).unwrap();
    assert!((1..600).contains(&growing.frame_count().unwrap().unwrap()));
    file.write_all(rest).unwrap();
    for mut reader in [growing, Reader::open(file.path()).unwrap()] {
        assert_eq!(reader.frame_count().unwrap(), Some(600));
        let mut frame = Frame::default();
        for index in [599, 0, 17, 16, 300, 301, 273, 272, 1] {
            reader.seek(index).unwrap();
            assert!(reader.read(&mut frame).unwrap());
            assert_eq!(frame, frames[index as usize]);
        }
        reader.seek(600).unwrap();
        assert!(!reader.read(&mut frame).unwrap() && !reader.is_cut_short());
    }
}

#[test]
fn a_reader_that_has_waited_for_a_chunk_has_all_of_it() {
    let frames = eventful(20, None);
    let bytes = encode(&frames, Encoding::Flip);
    let last_chunk = bytes.windows(4).rposition(|kind| kind == b"CHNK").unwrap();
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(&bytes[..last_chunk]).unwrap();
    let (mut reader, mut frame) = (Reader::open(file.path()).unwrap(), Frame::default());
    while reader.read(&mut frame).unwrap() {}
    file.write_all(&bytes[last_chunk..]).unwrap();
    assert!(reader.read(&mut frame).unwrap());
    assert_eq!(frame, frames[17]);
}

#[test]
fn what_no_run_could_give_is_refused() {
    type Spoil = fn(&mut Frame);
    let faults: [(&str, Spoil); 10] = [
        ("no size", |frame| {
            Arc::make_mut(&mut frame.bodies)[0].shape =
                Shape::Ring { radius: 1.0, thickness: 0.5, arc: f64::NAN }
        }),
        ("forces", |frame| frame.forces.as_mut().unwrap()[0].id = 99),
        ("geometry", |frame| Arc::make_mut(&mut frame.bond_geometry)[0].axis[0] = f64::NAN),
        ("inertia", |frame| Arc::make_mut(&mut frame.inertias)[0].moment = -1.0),
        ("impulses", |frame| frame.contact_impulses.push(frame.contact_impulses[0])),
        ("variables", |frame| frame.variables.push(1.0)),
        ("shard", |frame| frame.shards = Arc::new(vec![Shard::default()])),
        ("view", |frame| Arc::make_mut(&mut frame.view_changes)[0].ease = -1.0),
        ("text", |frame| frame.texts[0].variable = 2),
        ("cue", |frame| frame.cues[0].sound = 2),
    ];
    for (cause, spoil) in faults {
        let mut frames = eventful(5, None);
        spoil(&mut frames[2]);
        for encoding in [Encoding::Flip, Encoding::Text] {
            let error = decode(&encode(&frames, encoding)).err().unwrap().to_string();
            assert!(error.contains("damaged") && error.contains(cause), "{error}");
        }
    }
    let text = String::from_utf8(encode(&[], Encoding::Text)).unwrap();
    for (good, bad) in [
        ("M -0.5", "L -0.5"),
        ("Q 0.7", "Q NaN"),
        ("Q 0.7", "Q 1e9"),
        (",300.0", ",0"),
        (",60.0,", ",1e9,"),
        ("127", "128"),
    ] {
        assert!(decode(text.replace(good, bad).as_bytes()).is_err(), "{bad}");
    }
}

#[test]
fn a_supplement_that_is_wrong_under_a_good_checksum_causes_no_panic() {
    let bytes = encode(&eventful(8, None), Encoding::Flip);
    let start = bytes.windows(4).rposition(|kind| kind == b"SUPP").unwrap();
    let length = u32::from_le_bytes(bytes[start + 4..start + 8].try_into().unwrap()) as usize;
    let content = zstd::decode_all(&bytes[start + 12..][..length]).unwrap();
    let is_refused = |&index: &usize| {
        let mut content = content.clone();
        content[index] ^= 1 << (index % 8);
        let record = record(b"SUPP", &zstd::bulk::compress(&content, 1).unwrap());
        decode(&[&bytes[..start], &record, &bytes[start + length + 16..]].concat()).is_err()
    };
    assert!((0..content.len()).filter(is_refused).count() > 100);
}

#[test]
fn a_body_has_the_acceleration_of_its_forces_and_the_energy_of_its_spin() {
    let mut frame = eventful(1, None).remove(0);
    Arc::make_mut(&mut frame.bodies)[0].shape = Shape::Disc { radius: 2.0 };
    (frame.motion.vx[0], frame.motion.vy[0], frame.motion.spin[0]) = (3.0, 4.0, 2f64.to_degrees());
    let value = |frame: &Frame, name| (BodyColumn::named(name).unwrap().value)(frame, 0);
    // The mass is 3, so the disc's moment of inertia is 6.
    assert_eq!(value(&frame, "kinetic"), Some(37.5 + 12.0));
    assert_eq!((value(&frame, "ay"), value(&frame, "py")), (Some(-9.81 / 3.0), Some(12.0)));
    (frame.inertias, frame.forces) = (Arc::new(vec![Inertia { id: 0, moment: 12.0 }]), None);
    assert_eq!((value(&frame, "kinetic"), value(&frame, "ay")), (Some(37.5 + 24.0), None));
}

#[test]
fn a_newer_version_is_named_as_such() {
    let mut flip = encode(&[], Encoding::Flip);
    flip[8] = 99;
    for bytes in [&flip[..], b"flipbook-animation,99\n"] {
        assert!(decode(bytes).err().unwrap().to_string().contains("newer"));
    }
}

#[test]
fn a_classic_film_mixes_gray_and_colour_and_ends_at_what_is_no_frame() {
    let clean = "9,8,2\n1,2,2,1\n7\n255,254,253\n-3,4,1,1\n1,2,3\n5,6,7,8\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [clean.into(), clean.replace(',', ";").replace('\n', ";;\r\n").into_bytes(), utf16]
    {
        let (reader, frames) = decode(&bytes).unwrap();
        assert_eq!(
            reader.header().pictures[0].pixels(),
            [Color::rgb(7, 7, 7), Color([255, 254, 253, 0])]
        );
        assert_eq!((&frames[0].motion.x, &frames[1].motion.y), (&vec![2.0, -2.5], &vec![6.5, 8.5]));
        assert!(reader.warnings().is_empty());
    }
    let (reader, frames) = decode(format!("{clean}the end\n1,1,1,1\n").as_bytes()).unwrap();
    assert_eq!(frames.len(), 2);
    assert!(reader.warnings().to_string().contains("film:8"));
}

fn record(kind: &[u8; 4], payload: &[u8]) -> Vec<u8> {
    let head = [*kind, (payload.len() as u32).to_le_bytes()].concat();
    let [first, second] =
        [&head, &[&head, payload].concat()].map(|bytes| crc32fast::hash(bytes).to_le_bytes());
    [&head[..], &first, payload, &second].concat()
}

#[test]
fn a_record_that_unpacks_to_too_much_is_refused() {
    let (start, zeros) = (
        encode(&[], Encoding::Flip),
        zstd::bulk::compress(&vec![0; 1 << 24], 1).unwrap().repeat(100),
    );
    let head_end = start.windows(4).position(|kind| kind == b"INDX").unwrap();
    let chunk = [&[0; 8][..], &1u32.to_le_bytes(), &zeros].concat();
    for (before, record) in [
        (12, record(b"SCEN", &zeros)),
        (12, record(b"HEAD", &zeros)),
        (head_end, record(b"CHNK", &chunk)),
    ] {
        let error = decode(&[&start[..before], &record].concat()).err().unwrap().to_string();
        assert!(error.contains("unpacks to more"), "{error}");
    }
}
