//! The window: draws the frame that the player has reached, and passes it the keys.

mod keys;
mod player;
mod reel;

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use flipbook_formats::{Diagnostic, Stage};
use flipbook_render::Canvas;
use keys::Keys;
use minifb::{Window, WindowOptions};
use player::Player;
use reel::Reel;

use crate::film;

pub fn run(path: &Path) -> Result<()> {
    let film = film::open(path)?;
    let (name, header) = (film.name().to_owned(), film.header().clone());
    let mut window = open(&name, &header.stage)?;
    let keys = Keys::listen(&mut window);
    let mut reel = Reel::new(film)?;
    let mut player = Player::new(header.stage.fps);
    let (mut canvas, mut drawn, mut title) = (Canvas::new(1, 1), None, String::new());
    let mut clock = Instant::now();
    while window.is_open() && !player.is_done() {
        let length = reel.length()?;
        player.tick(std::mem::replace(&mut clock, Instant::now()).elapsed(), length);
        keys.actions().for_each(|action| player.act(action, length));

        let wanted = Some((player.frame(), window.get_size())).filter(|_| length.frames > 0);
        if let Some((index, (width, height))) = wanted.filter(|_| wanted != drawn) {
            if drawn.is_none_or(|(_, size)| size != (width, height)) {
                canvas = Canvas::new(width, height);
            }
            flipbook_render::draw(&header, reel.frame(index)?, &mut canvas);
            drawn = wanted;
        }
        let caption = format!("{name} - {} - Flipbook", player.status(length));
        if caption != title {
            title = caption;
            window.set_title(&title);
        }
        window.update_with_buffer(canvas.pixels(), canvas.width(), canvas.height())?;
    }
    Ok(())
}

/// Opens a window of the room's size, or smaller in proportion if that is more than screens hold.
fn open(name: &str, stage: &Stage) -> Result<Window, Diagnostic> {
    const LARGEST: [f64; 2] = [1920.0, 1080.0];
    let room = [stage.width, stage.height].map(f64::from);
    let zoom = (LARGEST[0] / room[0]).min(LARGEST[1] / room[1]).min(1.0);
    let [width, height] = room.map(|side| ((side * zoom).round() as usize).max(1));
    let options = WindowOptions { resize: true, ..WindowOptions::default() };
    let mut window = Window::new("Flipbook", width, height, options).map_err(|error| {
        Diagnostic::error(
            format!("cannot open a window, as there seems to be no display ({error:?})"),
            format!("`play export {name} frame.png` draws a frame without one"),
        )
    })?;
    window.set_target_fps(stage.fps.clamp(60.0, 240.0) as usize);
    Ok(window)
}
