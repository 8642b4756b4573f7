//! Sprites, polygons and slopes collide as they are drawn, under each solver.

use super::*;

const CUP: &str = "[sprite cup]\nred,.,.,.,red\nred,.,.,.,red\nred,red,red,red,red";

#[test]
fn a_sprite_and_a_polygon_are_at_their_centre_of_mass() {
    for (origin, down) in [("top-left", 1.0), ("center", -1.0)] {
        let bodies = format!(
            "x,y,sprite,width,points,angle\n100,100,cup,50\n200,100,,,0 0 30 0 0 60\n300,100,cup,50,,90\n{CUP}"
        );
        let film = film(&format!("frames=0 origin={origin}"), &bodies);
        // Of nine pixels five are a row below the middle, and two a row above.
        assert_at(position(film.last(), 0), [100.0, 100.0 + down * 10.0 / 3.0], 1e-12);
        assert_at(position(film.last(), 1), [210.0, 120.0], 1e-12);
        assert_at(position(film.last(), 2), [300.0 + 10.0 / 3.0, 100.0], 1e-12);
        assert_near(totals(film.last()).mass, 3.0 * 900.0, 1e-9);
    }
}

#[test]
fn a_ball_settles_in_the_corner_of_a_cup() {
    let bodies = format!("x,y,radius,sprite,width,fixed\n500,500,,cup,100,yes\n490,440,8\n{CUP}");
    for film in upright_and_turning("gravity=500 gravity_x=50 restitution=0.2 duration=4", &bodies)
    {
        assert_at(position(film.last(), 1), [522.0, 502.0], 0.01);
        assert_eq!(film.warnings, "");
    }
}

#[test]
fn a_moving_cup_carries_a_ball_and_rests_on_its_lowest_pixels() {
    let bodies =
        format!("x,y,vx,radius,sprite,width,mass\n500,730,30,,cup,100,9\n500,720,,8,,,1\n{CUP}");
    for film in upright_and_turning("gravity=500 restitution=0 duration=3", &bodies) {
        assert_near(position(film.last(), 0).y, 738.0 + 20.0 / 3.0, 0.02);
        assert_at(position(film.last(), 1) - position(film.last(), 0), [-22.0, -14.0 / 3.0], 0.05);
        assert_at(velocity(film.last(), 1), [27.0, 0.0], 0.01);
    }
}

#[test]
fn a_slope_reflects_a_ball_and_lets_it_slide_at_g_sin_angle() {
    for slope in ["500,500,,800,20,-30,,yes", "500,500,,,,-30,-400 -10 400 -10 0 90,yes"] {
        let columns = "x,y,radius,width,height,angle,points,fixed,vy";
        let resting = 500.0 - 30.0 / 0.75f64.sqrt();
        for film in upright_and_turning(
            "gravity=500 restitution=0 duration=1",
            &format!("{columns}\n{slope}\n500,{resting},20"),
        ) {
            assert_at(velocity(film.last(), 1), [250.0 * 0.75f64.sqrt(), 125.0], 0.05);
        }
        for attraction in [0.0, 1e-12] {
            for film in upright_and_turning(
                &format!("duration=1 attraction={attraction}"),
                &format!("{columns}\n{slope}\n500,400,20,,,,,,100"),
            ) {
                assert_at(velocity(film.last(), 1), [100.0 * 0.75f64.sqrt(), -50.0], 1e-6);
            }
        }
    }
}

#[test]
fn an_elastic_crowd_keeps_its_energy_in_a_concave_funnel() {
    let bodies = format!(
        "x,y,radius,width,height,sprite,points,fixed,speed,count\n0,400,,,,,0 0 400 200 400 300 380 220 0 100,yes\n\
         1024,400,,,,,0 0 -400 200 0 100,yes\n,20..300,6,,,,,,100,15\n,20..300,,14,9,,,,100,8\n,20..300,,30,,cup,,,100,5\n{CUP}"
    );
    for film in upright_and_turning("gravity=500 duration=3", &bodies) {
        let most = film.frames.iter().map(|frame| totals(frame).kinetic).fold(0.0, f64::max);
        assert!(film.drift(Totals::energy) < 1e-6 * most);
        assert!(totals(film.last()).collisions > 50);
    }
}

#[test]
fn balls_come_to_rest_on_a_large_picture() {
    let height = |x: usize| 40 + x / 16 % 3 * 8;
    let row = |y: usize| {
        (0..256).map(|x| if y >= height(x) { "red" } else { "." }).collect::<Vec<_>>().join(",")
    };
    let land: Vec<String> = (0..64).map(row).collect();
    let bodies = format!(
        "x,y,sprite,radius,fixed,count,layout,spacing\n128,32,land,,yes\n128,9,,4,,16,line,16\n[sprite land]\n{}",
        land.join("\n")
    );
    for film in
        upright_and_turning("width=256 height=64 gravity=500 restitution=0.3 duration=2", &bodies)
    {
        for ball in 0..16 {
            assert_at(
                position(film.last(), 1 + ball),
                [8.0 + 16.0 * ball as f64, height(16 * ball) as f64 - 4.0],
                0.02,
            );
        }
    }
}
