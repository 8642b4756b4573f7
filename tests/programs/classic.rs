use super::*;

#[test]
fn a_still_lists_every_pixel_as_the_scene_gave_it() {
    let folder = Folder::with(
        "20,10,4\n1,2,9,8,7,2,1\n-3,4,127,,,1,2\n5,6,50\n7,8,,,,3,1\n40\n40,40,40\n255,254,253",
    );
    folder.ok("datagen");
    let expected = "20,10,4\n1,2,2,1\n9,8,7\n9,8,7\n-3,4,1,2\n127\n127\n5,6,1,1\n50\n7,8,3,1\n40\n40,40,40\n255,254,253\n";
    assert_eq!(folder.text("input.csv"), expected);
    folder.ok("play convert input.csv a.flip");
    folder.ok("play convert a.flip back.csv");
    assert_eq!(folder.text("back.csv"), expected);
}

#[test]
fn corners_are_rounded_half_away_from_zero() {
    let folder = Folder::with("9,9,1,2,0.5,3\n0,0,0,,,1,1,1000,2,-2");
    folder.ok("datagen");
    assert_eq!(folder.text("input.csv"), "9,9,1\n0,0,1,1\n0\n1,-1\n1,-1\n2,-2\n");
}

#[test]
fn two_blocks_fall_together_by_one_euler_step_a_frame() {
    let (pixel, step): (f64, f64) = (1e6, 5e7);
    let folder = Folder::with(&format!(
        "500,50,2,{pixel},{step},12\n0,0,0,,,10,10,3000\n400,0,0,,,10,10,1000"
    ));
    folder.ok("datagen");
    let masses = [3000.0, 1000.0].map(|density| density * 100.0 * pixel * pixel);
    let (mut x, mut v) = ([0.0, 400.0 * pixel], [0.0; 2]);
    let text = folder.text("input.csv");
    for line in text.lines().skip(203) {
        let pull = 6.67408e-11 / (x[1] - x[0]).powi(2) * step;
        v = [v[0] + pull * masses[1], v[1] - pull * masses[0]];
        x = [x[0] + v[0] * step, x[1] + v[1] * step];
        assert_eq!(line, format!("{},0,{},0", (x[0] / pixel).round(), (x[1] / pixel).round()));
    }
    assert!(text.lines().count() == 215 && x[0] > 5.0 * pixel);
}

#[test]
fn the_full_film_of_a_classic_scene_agrees_with_the_classic_one() {
    let folder = Folder::with("99,99,1,0.3,0.1,20\n5,5,9,,,2,3,1000,1,0.7");
    folder.ok("datagen");
    folder.ok("datagen -o full.flip");
    folder.ok("play diff input.csv full.flip");
    folder.ok("play convert full.flip classic.csv --classic");
    assert_eq!(folder.read("classic.csv"), folder.read("input.csv"));
    assert_eq!(folder.table("full.flip")[0]["vy"], "0.7");
    assert_eq!(folder.table("input.csv")[0]["vy"], "");
    folder.ok("datagen --set walls=remove");
    assert!(folder.text("input.csv").starts_with("flipbook-animation"));
}
