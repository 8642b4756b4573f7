//! Formulas, units and variables in scenes, and the formulas of captions.
#![allow(clippy::disallowed_methods, reason = "expected values come from other maths than ours")]

use std::f64::consts::PI;
use std::path::Path;

use flipbook_formats::formula::{Formula, Operand, Part, Template};
use flipbook_formats::scene::Column::{self, *};
use flipbook_formats::scene::{Edit, Input, Member, Quantity, Scene, Span};
use flipbook_formats::{Corner, GraphPlace, Origin, UnitSystem};

const VARIABLES: &str = "[variables]\nname,value\nslope,30 deg\nomega,2 rad/s\nh0,5 m\nm,3\nM,7\n\
    g,10 m/s2\nf,2 Hz\nv0,omega*h0\nperiod,2*pi/omega\n";

fn read(text: &str) -> Result<Scene, String> {
    Scene::parse(text.as_bytes(), Path::new(""), &[]).map_err(|report| report.to_string())
}

#[track_caller]
fn scene(text: &str) -> Scene {
    read(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn with_cell(heading: &str, cell: &str) -> String {
    format!("[bodies]\nname,{heading}\nb,\"{cell}\"\n{VARIABLES}")
}

#[track_caller]
fn assert_near(value: f64, expected: f64, what: &str) {
    assert!(
        (value - expected).abs() <= 1e-12 * expected.abs(),
        "{what}: {value} is not {expected}"
    );
}

#[track_caller]
fn assert_values(heading: &str, column: Column, cases: &[(&str, f64)]) {
    for &(cell, expected) in cases {
        let value = scene(&with_cell(heading, cell)).rows[0].span(column).unwrap().low;
        assert_near(value, expected, cell);
    }
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let error = read(text).err().unwrap_or_else(|| panic!("accepted: {text}"));
    assert!(error.contains(cause), "{text}\n{error}");
}

#[test]
#[rustfmt::skip]
fn operators_and_functions_follow_the_textbook() {
    assert_values("x", X, &[
        ("-2^2", -4.0), ("(-2)^2", 4.0), ("2^3^2", 512.0), ("2^-1", 0.5), ("2**3", 8.0), ("3²", 9.0),
        ("1-2-3", -4.0), ("12/3/2", 2.0), ("12/3*2", 8.0), ("=1+2*3", 7.0), ("(1+2)*(3+4)", 21.0),
        ("2*-3", -6.0), ("1 − 2 × 3", -5.0), ("50%", 0.5), ("1/50%", 2.0), ("2*PI()", 2.0 * PI),
        ("1e3/.5", 2000.0), ("ln(e^2)", 2.0), ("log10(1000)", 3.0), ("mod(-1, 3)", 2.0),
        ("max(1,min(5,4),2)", 4.0), ("MAX(1;2)", 2.0), ("if(1<2<3, 4, 5)", 4.0), ("if(3<2<4;4;5)", 5.0),
        ("if(and(1=1, not(2<>2)), 1, 1/0)", 1.0), ("clamp(9,1,4)", 4.0), ("hypot(3,4)", 5.0),
        ("floor(-1.5)+abs(-5)", 3.0), ("M-m", 4.0), ("H0/h0*1 m", 1.0), ("4*atan(1)", PI),
        ("atan(1)+1", PI / 4.0 + 1.0),
    ]);
}

#[test]
#[rustfmt::skip]
fn units_are_converted_to_si() {
    assert_values("x", X, &[
        ("35 cm", 0.35), ("2km", 2000.0), ("12 in", 0.3048), ("1 AU", 149_597_870_700.0),
        ("3 µm", 3e-6), ("2 metres", 2.0), ("1 m + 5 cm", 1.05), ("1/4 cm", 0.0025),
        ("2*10^-3 km", 2.0), ("(1+2) cm", 0.03), ("m cm", 0.03), ("2*h0", 10.0),
    ]);
    assert_values("vx", Vx, &[
        ("18 km/h", 5.0), ("1 mph", 0.44704), ("6 m/2 s", 3.0), ("3 m s^-1", 3.0), ("3 m·s⁻¹", 3.0),
        ("3 m / s", 3.0), ("sqrt(2*9.8*h0)", 98f64.sqrt()), ("sqrt(2*g*h0)", 10.0), ("v0", 10.0),
        ("1 + omega*0.5", 2.0),
    ]);
    assert_values("fx", Fx, &[("2 kg*g", 20.0), ("3 kN*e^0", 3000.0), ("5 g cm/s²", 5e-5)]);
    assert_values("stiffness", Stiffness, &[("50 N/m", 50.0), ("2 N/cm", 200.0), ("1 kg/s2", 1.0)]);
    assert_values("drag", Drag, &[("0.5/s", 0.5), ("6 /min", 0.1), ("0.4 1/s", 0.4), ("4 s^-1", 4.0)]);
    assert_values("mass", Mass, &[("250 g", 0.25), ("2 t", 2000.0), ("h0/(1 cm)", 500.0), ("1 lb", 0.453_592_37)]);
    assert_values("inertia", Inertia, &[("2 kg m2", 2.0), ("3 g cm^2", 3e-7)]);
    assert_values("charge", Charge, &[("2 µC", 2e-6), ("-1 e", -1.602_176_634e-19)]);
    assert_values("torque", Torque, &[("2 N m", 2.0), ("1 MeV", 1.602_176_634e-13)]);
    assert_values("start", Start, &[("1/60 s", 1.0 / 60.0), ("2 days", 172_800.0), ("period", PI)]);
    assert_values("x [cm]", X, &[("50", 0.5), ("10*m", 0.3), ("2 m", 2.0), ("h0", 5.0)]);
}

#[test]
#[rustfmt::skip]
fn an_angle_is_degrees_in_a_cell_and_radians_in_a_sine() {
    assert_values("angle", Angle, &[
        ("slope", 30.0), ("slope+10", 40.0), ("45°", 45.0), ("pi/2 rad", 90.0), ("asin(0.5)", 30.0),
        ("atan2(1, -1)", 135.0), ("atan(1)+pi/2", 135.0), ("atan(1)*180/pi", 45.0),
        ("degrees(atan(1))", 45.0), ("0.25 rev", 90.0), ("omega*1 s", 360.0 / PI),
    ]);
    assert_values("x", X, &[
        ("sin(slope)", 0.5), ("sin(pi/6)", 0.5), ("sin(30 deg)", 0.5), ("cos(2*slope)", 0.5),
        ("sin(slope*pi/180)", 0.5), ("sin(radians(slope))", 0.5), ("sin(omega*3+1)", 7f64.sin()),
        ("h0*slope", 5.0 * PI / 6.0), ("if(slope>29, 1, 2)", 1.0),
    ]);
    assert_values("spin", Spin, &[
        ("60 rpm", 360.0), ("f", 720.0), ("2*pi*f", 720.0), ("360/period", 360.0 / PI),
        ("v0/h0", 360.0 / PI), ("omega", 360.0 / PI),
    ]);
}

#[test]
fn astronomical_scenes_convert_to_their_own_units() {
    let text = "[bodies]\nx,vy,mass,end\n1 AU,29.78 km/s,1 Msun,365.25 day\n\
        [room]\nwidth,4 AU\nattraction,au-year-sun\n";
    let scene = scene(text);
    let [x, vy, mass, end] = [X, Vy, Mass, End].map(|own| scene.rows[0].span(own).unwrap().low);
    assert_eq!((x, mass, end, scene.units), (1.0, 1.0, 1.0, Some(UnitSystem::AuYearSun)));
    assert!((vy - 2.0 * PI).abs() < 2e-3, "{vy}");
}

#[test]
fn seconds_of_film_stay_seconds_when_time_is_in_years() {
    for (attraction, day) in [("si", 86_400.0), ("au-year-sun", 1.0 / 365.25)] {
        for pace in ["2 day", "2 day/s", "4 day/(2 s)"] {
            let settings =
                format!("attraction,{attraction}\nduration,1 min\nfps,30 Hz\ntime_scale,{pace}");
            let room = scene(&format!("[room]\n{settings}")).room;
            assert_eq!(room.last_frame(), 1800);
            assert_near(room.time_scale, 2.0 * day, &settings);
        }
    }
}

#[test]
fn a_room_that_is_sized_in_units_has_1280_pixels_and_y_up() {
    let stage = |settings: &str| {
        let stage = scene(&format!("[room]\n{settings}")).room.stage;
        (stage.width, stage.height, stage.scale, stage.origin)
    };
    assert_eq!(stage("width,4 m\nheight,300 cm"), (1280, 960, 4.0 / 1280.0, Origin::BottomLeft));
    assert_eq!(stage("width (m),4"), (1280, 720, 4.0 / 1280.0, Origin::BottomLeft));
    assert_eq!(stage("w,2 m\nh,3 m\nscale,1 cm\norigin,center"), (200, 300, 0.01, Origin::Center));
    assert_eq!(stage("width,2*320"), (640, 768, 1.0, Origin::TopLeft));
}

#[test]
fn decimal_commas_work_in_formulas_and_before_units() {
    let text = "[room]\ngravity;9,81 m/s2\n[bodies]\nx (cm);y;vx;vy\n1,5;\"max(1,5; 0,5)\";0,5..1,5 km/s;min(2, 3)";
    let scene = scene(text);
    let span = |column| scene.rows[0].span(column).unwrap();
    assert_eq!(
        [scene.room.gravity, span(X).low, span(Y).low, span(Vy).low],
        [9.81, 0.015, 1.5, 2.0]
    );
    assert_eq!(span(Vx), Span { low: 500.0, high: 1500.0 });
    assert_refused("x;y\n1.500 m;0,5 m", "ambiguous");
}

#[test]
fn corners_and_paths_take_units_and_formulas() {
    for (heading, cell) in [("points (cm)", "0 0 100 0 0 h0"), ("points", "0 0 (m - 2) 0 0 5 m")] {
        let scene = scene(&with_cell(heading, cell));
        assert_eq!(scene.rows[0].points(), [[0.0, 0.0], [1.0, 0.0], [0.0, 5.0]]);
    }
    let scene = scene(&with_cell("path (cm)", "M 0 0 L 100 0 L 0 -(h0) Z"));
    let ends = scene.rows[0].path().unwrap().iter().filter_map(|element| element.end_point());
    assert_eq!(
        ends.map(|end| [end.x, end.y]).collect::<Vec<_>>(),
        [[0.0, 0.0], [1.0, 0.0], [0.0, -5.0]]
    );
}

#[test]
fn each_body_of_a_row_has_its_own_index() {
    let scene = scene("x,y,radius,count\n100+20*i,i..2*i/n+9,n,4");
    let row = &scene.rows[0];
    assert_eq!(row.span_of(X, 3), Some(Span::of(160.0)));
    assert_eq!(row.span_of(Y, 2), Some(Span { low: 2.0, high: 10.0 }));
    assert_eq!(row.span(X), Some(Span { low: 100.0, high: 160.0 }));
    assert_eq!([X, Radius].map(|column| row.is_indexed(column)), [true, false]);
}

#[test]
fn a_live_formula_gives_the_same_bits_for_one_body_and_for_many() {
    let text = "name,fx\nb,\"if(x<9, -2*x^2, sun.spin)+sin(angle)*cos(4*t)\"\nsun";
    let scene = scene(text);
    let live = scene.rows[0].live(Fx).unwrap();
    let sun = Input::Other(Member { row: 1, member: 0 }, Quantity::Spin);
    assert_eq!(
        live.inputs(),
        [Input::Own(Quantity::X), sun, Input::Own(Quantity::Angle), Input::Time]
    );
    assert_near(live.eval(&[3.0, 7.0, 30.0, 0.5]), -18.0 + 0.5 * 2f64.cos(), "fx");
    let column: Vec<f64> = (0..300).map(f64::from).collect();
    let (each, mut results) = (Operand::Each(&column), [0.0; 300]);
    live.eval_many(&[each, Operand::Same(7.0), each, Operand::Same(0.5)], &mut results);
    for (&value, result) in column.iter().zip(results) {
        assert_eq!(result, live.eval(&[value, 7.0, value, 0.5]));
    }
}

#[test]
fn what_lasts_follows_a_variable_that_changes() {
    let text = "[room]\ngravity,b\n[variables]\nname,value\nb,2*a\na,1\n\
        [bodies]\nx,mass,fx,start\na,a,a\nb,b,,5\n\
        [changes]\ntime,setting,value\n1,a,a+2\n2,gravity,0\n3,a,4";
    let scene = scene(text);
    let mut room = scene.room.clone();
    let changes = scene.changes.iter().map(|change| {
        let (what, value) = match &change.edit {
            Edit::Variable(index, value) => {
                (scene.variables[*index].name.clone(), value.constant().unwrap().number())
            }
            Edit::Bodies(_, column, row) => (format!("{column:?}"), row.span(*column).unwrap().low),
            Edit::Room(edit) => {
                edit.apply(&mut room);
                ("gravity".to_owned(), room.gravity)
            }
        };
        format!("{}:{what}={value}", change.time)
    });
    let expected = "1:a=3 1:b=6 1:gravity=6 1:Mass=3 2:gravity=0 3:a=4 3:b=8 3:Mass=4";
    assert_eq!(changes.collect::<Vec<_>>().join(" "), expected);
    assert_eq!(scene.rows[0].live(Fx).unwrap().inputs(), [Input::Variable(1)]);
    assert_eq!([0, 1].map(|row| scene.rows[row].span(X).unwrap().low), [1.0, 8.0]);
}

#[test]
fn the_fingerprint_follows_the_values_and_not_the_lines() {
    let print = |text: &str| scene(text).fingerprint();
    assert_eq!(print("x,fx\n2*50,-2*x"), print("# Moved\nx,fx\n100,-(1+1) * x"));
    assert_ne!(print("x,fx\n100,-2*x"), print("x,fx\n100,-2*y"));
    assert_ne!(print("x,count\n9*i,3"), print("x,count\n18-9*i,3"));
}

#[test]
fn bonds_take_units_limits_and_pulleys() {
    let text = "[bodies]\nname\na\nb\np\nq\n[bonds]\na,b,kind,over,ax (cm),ay,min,motor,force\n\
        a,b,,p q,50,1\na,b,slider,,,,-2 cm,sin(t),3 kN\na,b,hinge,,,,-0.5 rev,10 rpm";
    let bonds = scene(text).bonds;
    assert_eq!(bonds[0].over, [2, 3].map(|row| Member { row, member: 0 }));
    assert_eq!(bonds[0].attachments, [Some([0.5, 1.0]), None]);
    assert_eq!((bonds[1].limits, bonds[1].torque), ([-0.02, f64::INFINITY], 3000.0));
    assert_eq!(bonds[1].live_motor.as_ref().unwrap().inputs(), [Input::Time]);
    assert_eq!((bonds[2].limits[0], bonds[2].motor), (-180.0, Some(60.0)));
}

#[test]
fn graphs_and_captions_name_the_bodies_to_gauge() {
    let text = "[bodies]\nname\na\nb\nc\n[text]\ntext\n{c.pressure}\n\
        [graphs]\ny;body;place\npressure|1,5*x;a;top-left\nenergy;;10 20 300 200";
    let scene = scene(&format!("sep=;\n{text}"));
    assert_eq!(scene.gauged, [0, 2].map(|row| Member { row, member: 0 }));
    assert_eq!(scene.graphs[0].y, "pressure|1.5*x");
    assert_eq!(scene.graphs[0].place, GraphPlace::Corner(Corner::TopLeft));
    assert_eq!(scene.graphs[1].place, GraphPlace::Box([10.0, 20.0, 300.0, 200.0]));
}

#[test]
fn a_caption_shows_its_values_and_keeps_other_braces() {
    let shown = |text: &str, value: f64| -> String {
        let part = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Value { formula, format, .. } => format.show(formula.eval(&[value])),
        };
        Template::parse(text).parts().iter().map(part).collect()
    };
    assert_eq!(
        shown("{t} {t:.1} {t:+.2e} {t:.0%} {t:.5g}", 1.23456),
        "1.23 1.2 +1.23e0 123% 1.2346"
    );
    assert_eq!(shown("{t:.1} {1e4*t} {t/1e6}", -0.0123), "0.0 -123 -1.23e-8");
    assert_eq!(shown("{{t}} {1, 2} :-} {a b} {", 1.0), "{t} {1, 2} :-} {a b} {");
    assert_near(Formula::parse("sin(ball.angle)").unwrap().eval(&[30.0]), 0.5, "a column");
}

#[test]
#[rustfmt::skip]
fn a_wrong_formula_or_unit_is_refused_with_its_cause() {
    let (long, deep) = (format!("1{}", "+1".repeat(300)), format!("{}1", "(".repeat(40)));
    for (heading, cell, cause) in [
        ("x", "3 kg", "takes a length, and this is a mass"), ("mass", "2*25 cm", "takes a mass"),
        ("mass (cm)", "1", "takes a mass"), ("friction", "30 deg", "without a unit"),
        ("density", "1 g/cm3", "bodies are flat"), ("x", "1 m + 2 s", "does not go with"),
        ("x", "sin(h0)", "`sin` takes a plain number"), ("x", "3 furlong", "no unit"),
        ("spin", "2*v0/h0", "degrees or in radians"), ("x", "2 pi", "`*`"), ("x", "1+", "missing"),
        ("x", "(1+2", "never closed"), ("x", "sqr(2)", "`sqrt`"), ("x", "max(1)", "2 or more"),
        ("x", "slop", "`slope`"), ("x", "1/0", "not finite"), ("x", "2*t", "cannot read `t`"),
        ("vx", "sin(t)", "cannot read `t`"), ("fx", "sun.x", "no body named"), ("fx", "0..t", "range"),
        ("x", "Jan-60", "date"), ("x", "1/1/1960", "date"), ("x", "01. Feb", "date"),
        ("count", "7/2", "whole"), ("spread", "i", "cannot read `i`"), ("radius", "i", "for `i` = 0"),
        ("x", &long, "400 parts"), ("x", &deep, "deep"),
    ] {
        assert_refused(&with_cell(heading, cell), cause);
    }
    for (rows, cause) in [
        ("a,b\nb,a+1", "circle"), ("gravity,1", "setting"), ("mass,1", "column"), ("sin,1", "function"),
        ("t,1", "of its own"), ("2a,1", "no name"), ("a,1\na,2", "two variables"), ("a,5,0,4", "`max`"),
        ("a,1 m,0,2 s", "takes a length"), ("a,1..2", "range"), ("a\nb,2*a", "holds no number"),
        ("a,1,0,2\n[changes]\ntime,setting,value\n1,a,3", "`max`"),
        ("a,1\n[bodies]\nmass\na\n[changes]\ntime,setting,value\n1,a,0", "after the change"),
    ] {
        assert_refused(&format!("[variables]\nname,value,min,max\n{rows}"), cause);
    }
}

#[test]
#[rustfmt::skip]
fn cells_that_contradict_each_other_are_refused() {
    for (text, cause) in [
        ("x,thickness\n1,2", "without `radius` or `path`"), ("radius,thickness\n1,2", "thicker"),
        ("radius,arc\n9,90", "`thickness`"), ("path,thickness\nM 0 0 L 9 9,1..2", "one number"),
        ("radius,fluid\n9,1", "not `fixed`"), ("stiffness,torque\n9,1", "particles"),
        ("width,height,inertia\n9,9,hoop", "round body"), ("[bodies]\nname,on\na,b\nb,a", "circle"),
        ("name,on,start\na,,1\nb,a", "not there at the start"),
        ("[room]\nwidth,4 m\nheight,300", "only one"), ("[room]\nmagnetic_field,vx", "a field reads"),
        ("[room]\nturn_with,moon", "no body named"),
    ] {
        assert_refused(text, cause);
    }
    for (section, cause) in [
        ("[bonds]\na,b,over\na,b,box", "no disc"), ("[bonds]\na,b,over\na,b,a", "an end"),
        ("[bonds]\na,b,over,stiffness\na,box,b,9", "cannot stretch"),
        ("[bonds]\na,b,kind,over\na,box,rod,b", "a `rope`"), ("[bonds]\na,b,ax\na,b,1", "only one of"),
        ("[bonds]\na,b,kind,min\na,b,hinge,10", "outside its limits"),
        ("[bonds]\na,b,kind\na,jelly,weld", "cannot grip"),
        ("[bonds]\na,b,kind,motor\na,b,slider,x", "only `t`"),
        ("[changes]\ntime,body,setting,value\n1,a,arc,90", "no ring"),
        ("[changes]\ntime,body,setting,value\n1,a,fluid,2", "solid"),
        ("[text]\ntext\n{c.x}", "no body named"), ("[text]\ntext\n{speed}", "no body here"),
        ("[graphs]\ny\nenrgy", "`energy`"), ("[graphs]\ny,place\nt,1 2 3", "no place"),
        ("[graphs]\ny,x,kind\nspeed,speed,histogram", "formula of `x`"),
    ] {
        let bodies = "[bodies]\nname,width,height,stiffness\na\nb\nbox,9,9\njelly,,,9";
        assert_refused(&format!("{bodies}\n{section}"), cause);
    }
}

#[test]
fn a_variable_that_starts_with_a_text_takes_a_number_from_the_command_line() {
    let values = ["5", "2*3", "anyone"].map(|value| {
        let overrides = [("winner".to_owned(), value.to_owned())];
        let text = b"[variables]\nname,value\nwinner,nobody";
        let scene = Scene::parse(text, "".as_ref(), &overrides).unwrap();
        (scene.values[0], scene.rules.variable_state().texts.remove(&0))
    });
    assert_eq!(values, [(5.0, None), (6.0, None), (1.0, Some("anyone".into()))]);
}
