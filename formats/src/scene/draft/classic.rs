//! A classic scene in the named dialect.

use crate::scene::{Column, Scene};
use crate::{Color, Decimals, Picture};

pub(super) fn as_named(scene: &Scene) -> String {
    use Column::{Height, Mass, Vx, Vy, Width, X, Y};
    let (room, number) = (&scene.room, |value: f64| Decimals::default().spell(value));
    let settings = [
        ("width", room.stage.width.to_string()),
        ("height", room.stage.height.to_string()),
        ("scale", number(room.stage.scale)),
        ("background", "white".into()),
        ("walls", room.stage.walls.to_string()),
        ("frames", room.last_frame().to_string()),
        ("time_scale", number(room.time_scale)),
        ("dt", room.dt.map_or("auto".into(), number)),
        ("integrator", room.integrator.to_string()),
        ("turns", "no".into()),
        ("attraction", number(room.attraction)),
    ];
    let mut lines = vec!["[room]".to_owned()];
    lines.extend(settings.map(|(name, value)| format!("{name},{value}")));
    lines.push("\n[bodies]\nx,y,vx,vy,width,height,mass,color,sprite".into());
    for row in &scene.rows {
        let numbers = [X, Y, Vx, Vy, Width, Height, Mass]
            .map(|column| row.span(column).map_or(String::new(), |span| number(span.low)));
        let color = row.colors().first().map_or(String::new(), Color::to_string);
        let sprite = scene.looks[row.look() as usize]
            .picture
            .map_or(String::new(), |index| format!("picture{index}"));
        lines.push(format!("{},{color},{sprite}", numbers.join(",")));
    }
    for (index, picture) in scene.pictures.iter().enumerate() {
        lines.push(format!("\n[sprite picture{index}]"));
        lines.extend(rows_of(picture));
    }
    lines.join("\n") + "\n"
}

fn rows_of(picture: &Picture) -> impl Iterator<Item = String> {
    picture
        .pixels()
        .chunks(picture.width() as usize)
        .map(|row| row.iter().map(Color::to_string).collect::<Vec<_>>().join(","))
}
