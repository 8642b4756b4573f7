use super::*;

/// A ball in free flight and a wheel that spins, with variables, a graph and a live caption.
const THROW: &str = "[room]\nwidth,8 m\nheight,4.5 m\ngravity,10 m/s2\nwalls,open\nduration,1\n\
    [variables]\nname,value\naim,30 deg\npush,0\n\
    [bodies]\nname,x,y,speed,direction,radius,mass,spin,inertia,thickness\n\
    ball,1,1,8,aim,0.1,2\nwheel,1,4,0,0,0.5,3,2 rad/s,hoop,0.1\n\
    [changes]\ntime,body,setting,value\n0.5,,push,4\n\
    [graphs]\ny,body\nkinetic,ball\n[text]\ntext\n{ball.speed:.1} m/s\n";

fn number(row: &BTreeMap<String, String>, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// The numbers in one attribute of each of an SVG's elements that starts so.
fn attributes(svg: &str, start: &str, name: &str) -> Vec<Vec<f64>> {
    let numbers = |line: &str| {
        let value = line.split_once(&format!(" {name}=\""))?.1.split('"').next()?;
        value.split([' ', ',']).map(|number| number.parse().ok()).collect()
    };
    svg.lines().filter(|line| line.starts_with(start)).filter_map(numbers).collect()
}

#[test]
fn the_tables_hold_the_scenes_values() {
    let folder = Folder::filmed(HIT);
    assert_eq!(
        folder.ok("play table a.flip --frames 0").out,
        "frame,time,id,name,x,y,vx,vy,angle,spin,mass,radius,width,height,left,top,right,bottom,\
         ax,ay,px,py,kinetic,thickness,arc\n\
         0,0.0,0,ball,20.0,30.0,60.0,0.0,0.0,0.0,1.0,10.0,,,10.0,20.0,30.0,40.0,0.0,0.0,60.0,0.0,1800.0,,\n\
         0,0.0,1,'=box,70.0,30.0,0.0,0.0,0.0,0.0,1.0,,20.0,10.0,60.0,25.0,80.0,35.0,0.0,0.0,0.0,0.0,0.0,,\n"
    );
    assert_eq!(
        folder.ok("play table a.flip totals --frames last").out,
        "frame,time,bodies,bonds,mass,px,py,angular_momentum,kinetic,potential,energy,collisions,heat,work\n\
         60,1.0,2,0,2.0,60.0,0.0,-1800.0,1800.0,0.0,1800.0,1,0.0,0.0\n"
    );
    assert_eq!(
        folder.ok("play table a.flip events").out,
        "frame,time,kind,a,b,x,y,impulse\n30,0.5,bounce,0,1,60.0,30.0,60.0\n"
    );
    assert_eq!(folder.ok("play table a.flip bonds").out, "frame,time,id,a,b,length,force,kind\n");
    assert_eq!(folder.table("a.flip totals --frames 58..70").len(), 3);
    folder.refuses("play table a.flip --frames 61", "0 to 60");
}

#[test]
fn converting_loses_nothing() {
    for scene in [HIT, THROW] {
        let folder = Folder::filmed(scene);
        folder.ok("play convert a.flip b.csv");
        folder.ok("play convert b.csv c.flip");
        for table in ["bodies", "totals", "events", "forces", "variables"] {
            assert_eq!(
                folder.table(&format!("c.flip {table}")),
                folder.table(&format!("a.flip {table}"))
            );
        }
        folder.ok("play diff a.flip c.flip");
        folder.ok("play export b.csv b.png --frames 40");
        assert!(folder.image("b.png") == folder.drawn("--frames 40"));
    }
}

#[test]
fn diff_names_the_first_and_the_largest_difference() {
    let folder = Folder::filmed(HIT);
    folder.ok("datagen -o b.csv --set restitution=0");
    let ended = folder.run("play diff a.flip b.csv");
    assert_eq!(ended.status, Some(1));
    assert!(
        ended.out.contains("frame 30, body 0 (ball): vx is 0.0 in the first film and 30.0"),
        "{ended:?}"
    );
    folder.ok("play diff a.flip b.csv --frames 0..29");
    folder.ok("play diff a.flip b.csv --tolerance 30");
    for (change, what) in [("--frames 59", "missing"), ("--set background=red", "background")] {
        folder.ok(&format!("datagen -o b.csv {change}"));
        let ended = folder.run("play diff a.flip b.csv --tolerance 1e9");
        assert!(ended.status == Some(1) && ended.out.contains(what), "{ended:?}");
    }
    folder.refuses("play diff a.flip datagen.csv", "scene");
}

#[test]
fn info_describes_a_film_known_by_its_content() {
    let folder = Folder::filmed(HIT);
    folder.write("misnamed.csv", folder.read("a.flip"));
    let info: serde_json::Value =
        serde_json::from_str(&folder.ok("play info misnamed.csv --json").out).unwrap();
    assert_eq!(
        (&info["format"], &info["frames"], &info["width"]),
        (&"flip".into(), &61.into(), &120.into())
    );
    assert_eq!(folder.ok("play info a.flip --scene").out, HIT);
}

#[test]
fn without_a_display_it_points_to_export() {
    Folder::filmed(HIT).refuses("play a.flip", "play export");
}

#[test]
fn a_plot_has_its_curves_and_keeps_names_as_text() {
    let folder = Folder::filmed(&HIT.replace("ball", "<b>&"));
    folder.ok("play plot a.flip x.svg --y x,speed --body <b>&");
    let svg = folder.text("x.svg");
    assert!(
        svg.contains(">x of &lt;b&gt;&amp;<") && svg.contains(">time<") && !svg.contains("<b>")
    );
    // The ball moves for half of the time and then stands, so its curve rises and levels off.
    let curve = svg.lines().find(|line| line.matches(',').count() == 61).unwrap();
    let heights: Vec<f64> = curve
        .split(',')
        .skip(1)
        .map(|rest| rest.split([' ', '"']).next().unwrap().parse().unwrap())
        .collect();
    assert!(
        heights[0] > heights[30] && (heights[15] - (heights[0] + heights[30]) / 2.0).abs() < 0.02
    );
    assert_eq!(heights[30], heights[60]);

    folder.ok("play plot a.flip energy.png --size 300x200");
    assert_eq!(folder.image("energy.png").dimensions(), (300, 200));
    folder.refuses("play plot a.flip x.svg --y warmth", "kinetic");
    folder.refuses("play plot a.flip x.svg --body nobody", "nobody");
}

#[test]
fn a_diff_image_shows_the_pixels_that_differ() {
    let folder = Folder::filmed(HIT);
    folder.ok("play diff a.flip a.flip --image d.png");
    assert!(!folder.path("d.png").exists());
    folder.write("datagen.csv", HIT.replace("70,30", "70,20"));
    folder.ok("datagen -o b.flip");
    assert_eq!(folder.run("play diff a.flip b.flip --image d.png").status, Some(1));
    // The two boxes do not overlap, and are drawn six times their size.
    let marked = folder.image("d.png").pixels().filter(|pixel| pixel.0 == [255, 48, 192]).count();
    assert!((2 * 120 * 60 - 300..=2 * 120 * 60).contains(&marked), "{marked}");
}

#[test]
fn a_body_in_flight_has_its_weight_alone_and_the_bodies_add_up_to_the_totals() {
    let folder = Folder::filmed(THROW);
    let [forces, bodies, totals] = ["forces", "bodies", "totals"]
        .map(|table| folder.table(&format!("a.flip {table} --frames 30")));
    let (weight, ball, wheel) = (&forces[0], &bodies[0], &bodies[1]);
    let words = ["name", "kind", "other", "x", "y"].map(|column| weight[column].as_str());
    assert_eq!(words, ["ball", "weight", "", &ball["x"], &ball["y"]]);
    assert_eq!((forces.len(), number(weight, "fy"), number(ball, "ay")), (2, -20.0, -10.0));
    // After half a second the wheel falls at 5 m/s, and as a hoop it has I = m r².
    assert!((number(wheel, "kinetic") - 1.5 * (25.0 + 0.25 * 4.0)).abs() < 1e-9);
    assert_eq!([number(wheel, "thickness"), number(wheel, "arc")], [0.1, 360.0]);
    for column in ["px", "py", "kinetic"] {
        let sum = number(ball, column) + number(wheel, column);
        assert!((sum - number(&totals[0], column)).abs() < 1e-9, "{column}");
    }
}

#[test]
fn a_film_without_forces_says_how_to_get_them() {
    let folder = Folder::with(THROW);
    folder.ok("datagen -o a.flip --set record_forces=no");
    folder.refuses("play table a.flip forces", "record_forces=yes");
    folder.refuses("play plot a.flip a.svg --y ball.ay", "record_forces=yes");
    assert_eq!(folder.table("a.flip --frames 1")[0]["ay"], "");
    assert!(folder.ok("play info a.flip").out.contains("forces   not stored"));
}

#[test]
fn variables_are_tabulated_as_they_change_and_units_when_asked_for() {
    let folder = Folder::filmed(THROW);
    let table = |flags: &str| folder.ok(&format!("play table a.flip {flags}")).out;
    assert_eq!(
        table("variables --frames 0"),
        "frame,time,name,value\n0,0.0,aim,30.0\n0,0.0,push,0.0\n"
    );
    assert_eq!(
        table("variables --frames last --units"),
        "frame,time (s),name,value,unit\n60,1.0,aim,30.0,deg\n60,1.0,push,4.0,\n"
    );
    assert!(table("--units").starts_with("frame,time (s),id,name,x (m),y (m),vx (m/s),"));
    assert!(table("forces --units").contains("fy (N),x (m),y (m),torque (N m)\n"));
}

#[test]
fn diff_sees_variables_rings_graphs_and_the_view() {
    let folder = Folder::filmed(THROW);
    for (old, new, told) in [
        ("push,4", "push,5", "variable push: value"),
        ("hoop,0.1", "hoop,0.2", "thickness"),
        ("hoop", "sphere", "inertia"),
        ("kinetic,ball", "speed,ball", "graph 1"),
        ("walls,open", "walls,open\nstrobe,0.1", "strobe"),
    ] {
        folder.write("datagen.csv", THROW.replace(old, new));
        folder.ok("datagen -o b.flip");
        let ended = folder.run("play diff a.flip b.flip");
        assert!(ended.status == Some(1) && ended.out.contains(told), "{ended:?}");
    }
}

#[test]
fn the_square_of_the_speed_falls_in_a_straight_line_with_height() {
    let folder = Folder::filmed(THROW);
    folder.ok("play plot a.flip a.svg --body ball --x y --y max(speed,0)^2");
    let svg = folder.text("a.svg");
    assert!(svg.contains(">y of ball (m)<"));
    let curve = attributes(&svg, "<polyline", "points").pop().unwrap();
    let points: Vec<_> =
        curve.chunks(2).map(|point| [point[0] - curve[0], point[1] - curve[1]]).collect();
    let [width, height] = points[points.len() - 1];
    assert!(points.len() > 50 && points.iter().all(|[x, y]| (y - x * height / width).abs() < 0.05));
    folder.refuses("play plot a.flip a.svg --y speed", "--body");
    folder.refuses("play plot a.flip a.svg --y ball.pressure", "caption");
}

#[test]
fn a_histogram_counts_the_moving_bodies_of_all_its_frames() {
    let folder = Folder::filmed(
        "[room]\nframes,4\n[bodies]\nname,mass,count,fixed\nlight,1,6\nheavy,9,2\npost,5,1,yes\n",
    );
    folder.ok("play plot a.flip a.svg --histogram mass --frames 1..3");
    let heights = attributes(&folder.text("a.svg"), "<rect x", "height").concat();
    assert!(heights.len() == 2 && (heights[0] / heights[1] - 3.0).abs() < 1e-3, "{heights:?}");
    folder.ok("play plot a.flip a.svg --histogram mass --body heavy --expected 1/x");
    assert_eq!(attributes(&folder.text("a.svg"), "<rect x", "height").len(), 1);
}

#[test]
fn a_block_at_rest_presses_with_its_weight_over_the_length_of_the_table() {
    let scene = "[room]\nwidth,4 m\nheight,2 m\ngravity,10\nduration,1\n\
        [bodies]\nname,x,y,width,height,fixed,on,mass\ntable,2,0.5,2.5,0.1,yes\nblock,2,,0.3,0.2,,table,3\n\
        [text]\ntext\np = ";
    let [live, written] =
        ["{table.pressure:.3}", "12.000"].map(|text| Folder::filmed(&format!("{scene}{text}\n")));
    for flags in ["--frames 0", "--frames 7", "--frames last"] {
        assert!(live.drawn(flags) == written.drawn(flags), "{flags}");
    }
}
