use super::*;

#[test]
fn the_usual_surprises_get_a_warning_with_the_remedy() {
    for (room, bodies, remedy) in [
        ("walls=open", "x,y\n1.5e11,0", "`scale`"),
        ("collide=pass", "x,y,mass\n500,400,40000\n600,400,1", "`radius`"),
        ("gravity=9.81", "x,y\n50,50", "too weak"),
        ("width=8 height=6", "x,y,radius\n4,3,1", "`scale,0.01`"),
        ("width=50 height=30 gravity=9.81", "x,y,radius\n4,3,1", "`scale,0.1`"),
        ("origin=center gravity=-500", "x,y\n4,3", "`gravity,500`"),
        ("attraction=1", "radius,count,layout\n1,50,galaxy", "`pass`"),
        ("attraction=1 collide=pass", "count\n300", "`softening`"),
        ("", "name,x,y,orbit\na,50,50\nb,90,50,a", "`attraction`"),
        (
            "attraction=9000 integrator=euler dt=1 time_scale=30",
            "x,y,vy,radius,mass\n500,400,0,1,100\n550,400,60,1,1",
            "has moved",
        ),
    ] {
        let warnings = film(&format!("frames=5 {room}"), bodies).warnings;
        assert!(warnings.contains(remedy), "{room}\n{warnings}");
    }
}

#[test]
fn energy_that_is_rightly_lost_is_no_drift() {
    for room in ["restitution=0.5", "collide=merge", "drag=1", "walls=remove", "walls=wrap"] {
        let film = film(
            &format!("gravity=300 attraction=20 duration=3 {room}"),
            "radius,speed,count\n20,300,12",
        );
        assert_eq!(film.warnings, "", "{room}");
    }
}
