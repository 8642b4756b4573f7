//! The `[looks]` section of a film's header.

use serde::{Deserialize, Serialize};

use super::{escaped, unescaped};
use crate::Color;
use crate::animation::Look;
use crate::animation::text::path;

#[derive(Serialize, Deserialize)]
pub(super) struct LookRow {
    look: usize,
    name: String,
    numbered: bool,
    picture: Option<u32>,
    gray: String,
    draw_radius: Option<f64>,
    centre_x: Option<f64>,
    centre_y: Option<f64>,
    particles: Option<bool>,
    points: Option<String>,
    path: Option<String>,
    thickness: Option<f64>,
    fluid: Option<bool>,
    trails: Option<f64>,
    names: Option<bool>,
    vectors: Option<f64>,
    glow: Option<f64>,
    outline: Option<Color>,
    picture_ends: Option<String>,
}

impl LookRow {
    pub fn of((index, look): (usize, &Look)) -> Self {
        Self {
            look: index,
            name: escaped(&look.name),
            numbered: look.numbered,
            picture: look.picture,
            draw_radius: look.draw_radius,
            centre_x: (look.centre != [0.0; 2]).then_some(look.centre[0]),
            centre_y: (look.centre != [0.0; 2]).then_some(look.centre[1]),
            particles: look.particles.then_some(true),
            points: Some(path::write_points(&look.points)),
            gray: look.gray.iter().map(|&gray| if gray { 'y' } else { 'n' }).collect(),
            path: Some(path::write(&look.path)),
            thickness: (look.thickness != 0.0).then_some(look.thickness),
            fluid: look.fluid.then_some(true),
            trails: look.trails,
            names: look.names,
            vectors: look.vectors,
            glow: (look.glow != 0.0).then_some(look.glow),
            outline: look.outline,
            picture_ends: Some(
                look.picture_ends.iter().map(f64::to_string).collect::<Vec<_>>().join(" "),
            ),
        }
    }

    pub fn into_look(self) -> Result<Look, &'static str> {
        let ends =
            self.picture_ends.iter().flat_map(|ends| ends.split_whitespace()).map(str::parse);
        Ok(Look {
            name: unescaped(&self.name),
            numbered: self.numbered,
            picture: self.picture,
            draw_radius: self.draw_radius,
            points: path::read_points(&self.points.unwrap_or_default())?,
            centre: [self.centre_x, self.centre_y].map(Option::unwrap_or_default),
            particles: self.particles.unwrap_or_default(),
            gray: self.gray.chars().map(|letter| letter == 'y').collect(),
            path: path::read(&self.path.unwrap_or_default()).ok_or("a path is wrong")?,
            thickness: self.thickness.unwrap_or_default(),
            fluid: self.fluid.unwrap_or_default(),
            trails: self.trails,
            names: self.names,
            vectors: self.vectors,
            glow: self.glow.unwrap_or_default(),
            outline: self.outline,
            picture_ends: ends
                .collect::<Result<_, _>>()
                .map_err(|_| "a picture's end is no number")?,
        })
    }
}
