//! Every path through the engine gives the same bits, however it is run.

use super::generator::{Units, lab_mix, rules};
use super::*;

/// A name, the room, the bodies, and the hash of all frames. The hashes guard against change; after
/// one that is meant, the failure tells the new ones.
#[rustfmt::skip]
const PATHS: &[(&str, &str, &str, u64)] = &[
    ("adaptive", "frames=20 attraction=900 drag=0.1", "radius,speed,count\n9..30,90,12", 0x6424e0a8df816a9e),
    ("direct", "frames=2 attraction=5 engine=simd dt=1 collide=pass", "radius,count\n2,1500", 0x588213bc1a042b39),
    ("tree", "frames=3 attraction=5 softening=9 dt=1 collide=pass", "radius,count\n2,9000", 0x178a99c2b36a21c3),
    ("tree in a line", "frames=4 attraction=1 softening=1 dt=1 force_law=inverse collide=pass", "x,y,radius,count\n0..999,9,1,3000", 0xb5790406fb1d9655),
    ("merging", "frames=6 attraction=20 dt=1 collide=merge walls=wrap", "radius,speed,count\n1..3,200,4000", 0x82351449fc0f2664),
    ("tiles", "frames=3 width=1800 height=1800 events=all", "radius,speed,count\n2,0..200,33000", 0xbfa78abee45ba0d0),
    ("pile", "frames=5 width=330 height=280 gravity=900 restitution=0.2", "x,y,radius,count,layout,columns,spacing\n165,153,2.5,3600,hex,64,5.01", 0xae6c453fda8845a2),
    ("fountain", "frames=40 width=200 height=150 gravity=900 restitution=0.2 collide=shatter shatter_speed=300",
        "x,y,vy,radius,width,height,count,start,end\n20..180,20,100,4..6,,,90,0..0.6,0.5..9\n20..180,100,,,12,8,6\n\
         [changes]\ntime,setting,value\n0.2,time_scale,1.5\n0.4,gravity_x,300", 0x38dd4afcc01f033b),
    ("bonds", "frames=30 width=200 height=150 gravity=900 restitution=0.2",
        "name,x,y,radius,width,sprite,points,fixed,count,layout,spacing,start\nhook,20,20,2,,,,yes\nlink,80,20,4,,,,,10,line,10\n\
         slope,60,120,,,,0 0 90 30 0 30,yes\nell,170,60,,20,ell,,,2,grid,21\nlate,60,60,4,,,,,,,,0.2\n[sprite ell]\nred,.\nred,red\n\
         [bonds]\na,b,kind,stiffness,damping,strength\nhook,link[0],rope\nlink,,rod,,,3e5\nlate,link[4],spring,900,9", 0xb0b4405409057b4e),
    ("object", "frames=20 width=90 height=60 gravity=900 restitution=0.3",
        "x,y,vx,radius,width,height,stiffness,strength,spin,collide\n40,40,,,20,16,1e5,2e4,90\n8,40,600,4\n70,55,,4,,,,,,absorb", 0x722e329a9f9b81d0),
    ("rigid", "frames=25 width=400 height=260 gravity=900 restitution=0.2 friction=0.5 attraction=3",
        "name,x,y,radius,width,height,count,layout,columns,spacing,start,end,collide\nbox,200,190,,10,10,420,grid,30,10\n\
         link,200,90,,19,5,6,line,,20\nhail,20..380,20,7,,,9,,,,0..0.3,0.3..1,shatter\n[bonds]\na,kind,motor,torque\nlink,hinge,90,1e6", 0x70951b697dd09238),
    ("charges", "frames=2 coulomb=50 softening=9 engine=tree dt=1 collide=pass magnetic_field=sin(x/99)",
        "radius,charge,speed,fx,count\n2,-1..1,50,y*exp(-t),9000", 0x00c51d834592e7a8),
    ("drum", "frames=25 origin=center gravity=900 restitution=0.2 friction=0.3 static_friction=0.5",
        "x,y,radius,thickness,spin,fixed,count,layout,spacing\n0,0,60,5,90*cos(t),yes\n0,0,2.5,,,,200,hex,5.1", 0xccdabd58a721d57a),
    ("rules", "frames=40 width=200 height=150 origin=center gravity=300+hits restitution=0.6",
        "name,x,y,speed,radius,thickness,count,start,fixed,collide\nball,,,150,3,,150\nlate,0,60,50,2+hits/99,,4,0.1..0.6\n\
         zone,40,0,,30,5,,,yes,pass\n[variables]\nname,value\nhits,0\n[rules]\nwhen,body,with,set,value,times\n\
         wall,ball,,hits,hits+1\ntouch,ball,zone,radius,radius+0.3\nescape,ball,zone,copy,,20\nx<-90,ball,,vx,100..200\n\
         hits>30,late,,mass,40\nleave,late,zone,remove\nt>0.3,,,friction,0.2\n[sound]\nwhen\ntouch", 0x9d4fbbefd0ea2d7e),
];

fn hash(frames: &[Frame]) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    let mut add = |word: u64| hash = (hash.rotate_left(5) ^ word).wrapping_mul(0x0100_0000_01b3);
    for frame in frames {
        let Frame { motion, loads, .. } = frame;
        let motion = [&motion.x, &motion.y, &motion.vx, &motion.vy, &motion.angle, &loads.force];
        let totals = [frame.time, totals(frame).energy(), totals(frame).collisions as f64];
        let events =
            frame.events.iter().flat_map(|event| [event.time, event.a.into(), event.impulse]);
        motion
            .into_iter()
            .flatten()
            .copied()
            .chain(totals)
            .chain(events)
            .for_each(|value| add(value.to_bits()));
        frame.bodies.iter().for_each(|body| add(body.id.into()));
    }
    hash
}

/// The frames of a scene. `between` is given the simulation at each.
fn frames<'a>(
    scene: &'a Scene,
    set: InstructionSet,
    between: impl Fn(&mut Simulation<'a>),
) -> Vec<Frame> {
    let mut simulation = Simulation::new(scene, set).unwrap();
    let mut frames = vec![Frame::default(); scene.room.last_frame() as usize + 1];
    for (index, frame) in frames.iter_mut().enumerate() {
        if index > 0 {
            simulation.advance().unwrap();
        }
        between(&mut simulation);
        simulation.capture(frame);
    }
    frames
}

#[test]
fn every_path_has_its_pinned_hash_with_any_threads_and_instruction_set() {
    let mut changed = Vec::new();
    for &(name, room, bodies, pinned) in PATHS {
        let scene = scene(room, bodies).unwrap();
        let ways =
            [(1, InstructionSet::Best), (3, InstructionSet::Avx2), (2, InstructionSet::Scalar)];
        let hashes = ways.map(|(threads, set)| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| hash(&frames(&scene, set, |_| {})))
        });
        assert_eq!(hashes, [hashes[0]; 3], "{name}");
        changed.extend((hashes[0] != pinned).then(|| format!("{name}: {:#018x}", hashes[0])));
    }
    assert!(changed.is_empty(), "{changed:#?}");
}

#[test]
fn a_simulation_that_is_saved_and_restored_at_every_frame_goes_on_alike() {
    let paths =
        PATHS.iter().map(|&(name, room, bodies, _)| (name.into(), (room.into(), bodies.into())));
    let mixes = (0..10).map(|seed| (format!("seed {seed}"), lab_mix(seed).write(Units::PIXELS)));
    let ruled = (10..14).map(|seed| {
        let (room, rest) = lab_mix(seed).write(Units::PIXELS);
        (format!("seed {seed} with rules"), (room, rest + &rules(seed, true)))
    });
    for (name, (room, bodies)) in paths.chain(mixes).chain(ruled) {
        let (scene, set) = (scene(&room, &bodies).unwrap(), InstructionSet::Best);
        let broken = frames(&scene, set, |simulation| {
            let mut state = Vec::new();
            simulation.save(&mut state);
            *simulation = Simulation::new(&scene, set).unwrap();
            simulation.restore(&state).unwrap();
        });
        assert!(broken == frames(&scene, set, |_| {}), "{name}");
    }
}
