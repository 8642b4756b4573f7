//! What a film rounds or leaves out, and how the user learns of it.

use super::*;

/// Slow enough to move far less than 1/64 pixel in a frame.
const CROWD: &str = "[room]\nframes,6\nscale,0.02\ntime_scale,0.004\ndrag,2000\n\
    [bodies]\nname,x,y,vx,vy,radius,count\nprobe,1,1,0.3,0,0.03\ngas,4..19,4..14,-1..1,-1..1,0.03,1100\n";

#[test]
fn frame_0_is_exact_and_later_velocities_are_good_to_a_thousandth_of_the_median_speed() {
    let folder = Folder::filmed(CROWD);
    folder.ok("datagen -o exact.flip --set precision=exact");
    folder.ok("play diff a.flip exact.flip --frames 0");
    for frame in 1..=6 {
        let velocities = |film: &str| -> Vec<glam::DVec2> {
            let rows = folder.table(&format!("{film} --frames {frame}"));
            rows.iter()
                .map(|row| ["vx", "vy"].map(|name| row[name].parse().unwrap()).into())
                .collect()
        };
        let (stored, exact) = (velocities("a.flip"), velocities("exact.flip"));
        let mut speeds: Vec<f64> = exact.iter().map(|velocity| velocity.length()).collect();
        speeds.sort_by(f64::total_cmp);
        let worst = stored.iter().zip(&exact).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max);
        assert!(worst > 0.0 && worst <= 1e-3 * speeds[speeds.len() / 2], "frame {frame}: {worst}");
    }
}

#[test]
fn info_states_the_rounding() {
    let folder = Folder::with(HIT);
    folder.ok("datagen -o a.flip --set precision=0.5");
    assert!(folder.ok("play info a.flip").out.contains("positions to 0.5 and velocities to 30.0"));
    assert!(folder.ok("play info a.flip --json").out.contains("\"position\": 0.5"));
    folder.ok("datagen -o a.flip");
    assert!(folder.ok("play info a.flip").out.contains("rounding none"));
}

#[test]
fn a_table_of_events_without_its_bounces_says_why() {
    let folder = Folder::filmed(&HIT.replace("ball,20", "ball,20.5"));
    folder.ok("datagen -o b.flip --set events=structural");
    for (frames, has_bounce) in [("all", true), ("30", true), ("31..", false), ("last", false)] {
        assert_eq!(folder.ok(&format!("play table a.flip events --frames {frames}")).err, "");
        let said = folder.ok(&format!("play table b.flip events --frames {frames}")).err;
        assert_eq!(said.contains("events=all"), has_bounce, "{frames}");
    }
}

#[test]
fn diff_compares_captions_walls_and_the_view() {
    let scene = format!("{HIT}[text]\ntext,size\nHello,20\n");
    let folder = Folder::filmed(&scene);
    for (old, new, difference) in [
        ("Hello", "Hullo", "caption 1: text"),
        ("Hello,20", "Hello,21", "caption 1: size"),
        ("Hello,20\n", "", "the number of captions"),
        ("walls,open", "walls,remove", "walls is open"),
        ("walls,open", "walls,open\nzoom,2", "the view: zoom"),
        ("walls,open", "walls,open\nfollow,ball", "the view: follow"),
    ] {
        folder.write("b.csv", scene.replace(old, new));
        folder.ok("datagen b.csv b.flip");
        let ended = folder.run("play diff a.flip b.flip");
        assert!(ended.status == Some(1) && ended.out.contains(difference), "{ended:?}");
    }
}

#[test]
fn a_galaxy_takes_at_most_three_and_a_half_bytes_a_body_and_frame() {
    let folder = Folder::filmed(
        "[room]\nwalls,open\ncollide,pass\nattraction,200\nsoftening,4\nframes,119\n\
        [bodies]\nlayout,count,mass,radius\ngalaxy,5000,1,0.1\n",
    );
    let size = folder.read("a.flip").len() as f64 / (5000.0 * 120.0);
    assert!(size <= 3.5, "{size}");
}
