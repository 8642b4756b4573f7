use super::*;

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
    let folder = Folder::filmed(HIT);
    folder.ok("play convert a.flip b.csv");
    folder.ok("play convert b.csv c.flip");
    for table in ["bodies", "totals", "events"] {
        assert_eq!(
            folder.table(&format!("c.flip {table}")),
            folder.table(&format!("a.flip {table}"))
        );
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
