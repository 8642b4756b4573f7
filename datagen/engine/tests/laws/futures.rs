//! The past does not depend on the future, so one scene can take over the state of another.

use super::*;

const BODIES: &str = "name,x,y,speed,radius,count,start,end\nball,,,80,9,30\nlate,60,60,50,12,3,0.1..0.4\nbig,150,100,20,20";

/// What is added to [`BODIES`], for time 0.5.
const FUTURES: [&str; 6] = [
    ",,,0.5",
    "\nnew,250,30,10,4,1,0.5",
    "\n[bonds]\na,b,stiffness,start\nbig,ball[3],900,0.5",
    "\n[bonds]\na,b,kind,start\nbig,late[0],rope,0.5",
    "\n[changes]\ntime,body,setting,value\n0.5,ball[2],end,0.5",
    "\n[changes]\ntime,body,setting,value\n0.5,,attraction,90",
];

#[test]
fn a_scene_goes_on_from_the_state_of_one_with_another_future() {
    let rooms = [
        "attraction=20",
        "gravity=900 restitution=0.2",
        "collide=merge",
        "gravity=500 friction=0.4",
    ];
    for (room, future) in rooms.into_iter().flat_map(|room| FUTURES.map(|future| (room, future))) {
        let room = format!("width=300 height=200 frames=45 {room}");
        let texts = [BODIES.to_owned(), format!("{BODIES}{future}")];
        let films = texts.each_ref().map(|text| film(&room, text).frames);
        assert!(films[0][..30] == films[1][..30], "{room}{future}");
        let mut scenes = texts.map(|text| scene(&room, &text).unwrap());
        for (from, to) in [(0, 1), (1, 0)] {
            let [mut before, mut after] = [from, to]
                .map(|side| Simulation::new(&scenes[side], InstructionSet::Best).unwrap());
            let (mut state, mut frame) = (Vec::new(), Frame::default());
            (0..29).for_each(|_| before.advance().unwrap());
            before.save(&mut state);
            after.restore(&state).unwrap();
            (29..45).for_each(|_| after.advance().unwrap());
            after.capture(&mut frame);
            assert!(frame == films[to][45], "{room}{future}");
        }
        scenes.iter_mut().for_each(Scene::separate_looks);
        assert_eq!(scenes[0].same_until(&scenes[1]), 0.5, "{future}");
    }
}

#[test]
fn a_bond_is_made_at_its_start_with_the_length_of_that_time() {
    let rest = "name,x,y,vx,radius\na,100,100,0,2\nb,110,100,40,2\n[bonds]\na,b,start\na,b,0.255";
    let frames = film("frames=30", rest).frames;
    assert_eq!([15, 16].map(|frame| frames[frame].bonds.len()), [0, 1]);
    assert!((frames[30].loads.length[0] - (10.0 + 40.0 * 0.255)).abs() < 1e-9);
}

#[test]
fn a_change_of_end_to_its_own_time_takes_the_body_out_at_once() {
    let rest =
        "name,count\nball,3\n[changes]\ntime,body,setting,value\n0,ball[0],end,0\n0.5,2,end,0.5";
    let frames = film("frames=30", rest).frames;
    assert_eq!([0, 29, 30].map(|frame| frames[frame].bodies.len()), [2, 2, 1]);
}
