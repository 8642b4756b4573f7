//! Bodies in the shape of letters.
//!
//! In the built-in font a capital is 1493 units high, and the bars of an L are 202 wide and 170 high.

use flipbook_formats::Font;
use flipbook_formats::curves::{subpaths, without_overlaps};
use flipbook_formats::kurbo::{BezPath, Circle, Shape as _};

use super::*;

fn size(cells: &str) -> DVec2 {
    film("frames=0", &format!("x,y,text,width,height\n400,300,{cells}")).last().bodies[0]
        .shape
        .size()
        .into()
}

#[test]
fn the_box_of_the_letters_has_the_given_size_and_their_proportions() {
    assert_at(size("L,,149.3"), [92.9, 149.3], 1e-6);
    assert_at(size("L,92.9"), [92.9, 149.3], 1e-6);
    assert_eq!(size("gypsy,300,40"), DVec2::new(300.0, 40.0));
    // An L advances by 1141 units, and a space by 651.
    assert_near(size("L L,,149.3").x, 114.1 + 65.1 + 92.9, 1e-6);
}

#[test]
fn letters_are_kerned() {
    let advance = |text: &str| Font::glyphs(None, text)[0].advance * 2048.0;
    assert_eq!([advance("A"), advance("AV")], [1401.0, 1401.0 - 131.0]);
}

#[test]
fn letters_weigh_by_their_area_and_stand_upright_whichever_way_y_runs() {
    let [stem, foot] = [0.202 * 1.493, (0.929 - 0.202) * 0.170];
    let below_middle = foot * (1.493 - 0.170) / 2.0 / (stem + foot);
    for (origin, down) in [("top-left", 1.0), ("center", -1.0)] {
        let room = format!("frames=0 scale=0.01 origin={origin}");
        let film = film(&room, "x,y,text,height,density\n2,2,L,1.493,3");
        assert_near(film.last().bodies[0].mass.unwrap(), 3.0 * (stem + foot), 1e-6);
        assert_near(position(film.last(), 0).y, 2.0 + down * below_middle, 1e-6);
    }
}

#[test]
fn a_ball_falls_between_letters_lies_on_one_and_stays_in_a_hole() {
    let room = "height=400 gravity=900 restitution=0 friction=0.5 duration=1.5";
    let film = film(
        room,
        "x,y,text,height,fixed,radius\n200,200,L L,149.3,yes\n500,200,O,150,yes\n\
         130,100,,,,5\n200,100,,,,5\n500,200,,,,5",
    );
    let heights = [2, 3, 4].map(|index| position(film.last(), index).y);
    assert_near(heights[0], 200.0 + 74.65 - 17.0 - 5.0, 0.02);
    assert_near(heights[1], 395.0, 0.02);
    // The O is 1549 units high, and 164 thick at its bottom.
    assert_near(heights[2], 275.0 - 150.0 * 164.0 / 1549.0 - 5.0, 0.2);
}

#[test]
fn each_body_of_a_row_has_its_own_height() {
    let film = film("frames=0", "text,height,count\nL,20+10*i,3");
    for (body, height) in film.last().bodies.iter().zip([20.0, 30.0, 40.0]) {
        assert_at(body.shape.size().into(), [height * 929.0 / 1493.0, height], 1e-6);
    }
}

#[test]
fn letters_with_a_stiffness_are_an_object_of_their_pixels() {
    let film = film("frames=0", "x,y,text,height,stiffness\n100,100,Lo,60,1e5");
    let (particles, area) = (film.last().bodies.len() as f64, totals(film.last()).mass);
    assert_near(particles / area, 1.0, 0.05);
}

#[test]
fn contours_that_overlap_are_united_and_stay_curves() {
    let mut path = BezPath::new();
    [0.0, 1.0]
        .into_iter()
        .for_each(|x| path.extend(Circle::new((x, 0.0), 1.0).path_elements(1e-6)));
    let union = without_overlaps(&path);
    let lens = 2.0 * std::f64::consts::FRAC_PI_3 - 3f64.sqrt() / 2.0;
    assert_near(union.area(), 2.0 * std::f64::consts::PI - lens, 1e-4);
    assert!(subpaths(&union).len() == 1 && union.elements().len() < 30);
}

#[test]
fn cells_that_contradict_each_other_are_refused() {
    for (rest, cause) in [
        ("text\nA", "`text` is given without `height`"),
        ("text,radius\nA,5", "`text` and `radius`"),
        ("text,height,points\nA,5,0 0 1 0 0 1", "are both given"),
        ("text,height,thickness\nA,5,1", "`text` and `thickness`"),
        ("text,height\n\u{200b},5", "no letter that can be seen"),
        (&format!("text,height\n{},5", "g".repeat(500)), "more than 4000"),
        ("breaks_at\n5", "without `stiffness`"),
        ("stiffness,strength,breaks_at\n1,1,5", "`breaks_at` and `strength`"),
        ("sprite_fps\n5", "without `sprite`"),
    ] {
        let error = scene("", rest).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_letter_that_no_font_has_is_reported_where_it_would_show() {
    let warnings = |room: &str, rest: &str| scene(room, rest).unwrap().warnings.to_string();
    assert!(warnings("", "text,height\nA,9\n漢,9").contains("U+6F22"));
    assert!(warnings("", "radius\n9\n[text]\ntext\nA 漢").contains("U+6F22"));
    assert!(warnings("names=on", "name,radius\n漢,9").contains("U+6F22"));
    for (name, value) in [("漢", "name"), ("ball", "漢")] {
        let rules = format!(
            "[variables]\nname,value\nwinner,nobody\n[rules]\nwhen,set,value\nwall,winner,{value}"
        );
        assert!(warnings("", &format!("name,radius\n{name},9\n{rules}")).contains("U+6F22"));
    }
    assert_eq!(warnings("", "name,text,height\n漢,Ωж€,9"), "");
}

#[test]
fn a_damaged_font_is_refused_or_read_without_a_panic() {
    let whole = Font::built_in();
    for length in [0, 3, 200, whole.len() / 2, whole.len() - 9] {
        assert!(Font::new(whole[..length].to_vec()).is_err(), "{length}");
    }
    let mut read = 0;
    for round in 0..60 {
        let mut bytes = whole.to_vec();
        // The first bytes hold the list of tables, which the last rounds spare.
        let (first, stride) =
            if round < 20 { (4 + 17 * round, 5003) } else { (400 + round, 53 + round) };
        bytes[first..].iter_mut().step_by(stride).for_each(|byte| *byte ^= 0x5a);
        let Ok(font) = Font::new(bytes) else { continue };
        let outlines =
            Font::glyphs(Some(&font), "AVo%é").into_iter().filter_map(|glyph| glyph.outline());
        read += outlines.filter(|outline| without_overlaps(outline).is_finite()).count();
    }
    assert!(read > 0);
}
