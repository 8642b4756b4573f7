//! The window: opens it, and passes inputs in and pixels out at the right pace.

mod input;
mod layout;
mod panels;
mod player;
mod show;
mod strip;
mod survey;
mod system;
mod viewer;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use flipbook_formats::{Diagnostic, Stage};
use glam::DVec2;
use input::Inputs;
use layout::Layout;
use minifb::{ScaleMode, Window, WindowOptions};
use show::Show;

use crate::reel::Reel;
use crate::view_flags::ViewFlags;

#[derive(clap::Args)]
pub struct Args {
    /// The film, in any format; `-` is standard input
    #[arg(default_value = "input.csv")]
    file: PathBuf,
    /// How large the controls are; 2 suits a dense screen
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = ui_scale)]
    ui_scale: f64,
    #[command(flatten)]
    view: ViewFlags,
}

fn ui_scale(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|scale| (0.5..=8.0).contains(scale))
        .ok_or("write a number from 0.5 to 8")
}

pub fn run(args: &Args) -> Result<()> {
    /// minifb does not tell when a covered window comes to light, so a still one is sent this often.
    const REFRESH: Duration = Duration::from_millis(400);
    let reel = Reel::open(&args.file)?;
    let (view, stage) = (args.view.applied_to(reel.header())?, reel.header().stage);
    let mut window = open(reel.name(), &stage, args.ui_scale)?;
    let mut inputs = Inputs::listen(&mut window);
    let mut show = Show::new(reel, view, args.ui_scale)?;
    let (mut title, mut clock, mut sent) = (String::new(), Instant::now(), Instant::now());
    let mut pending = Vec::new();
    while window.is_open() && !show.is_done {
        window.update();
        pending.extend(inputs.take(&window));
        show.advance(
            std::mem::replace(&mut clock, Instant::now()).elapsed(),
            std::mem::take(&mut pending),
        )?;
        let is_new = show.draw(window.get_size())?;
        if title != show.title() {
            title = show.title();
            window.set_title(&title);
        }
        if is_new || sent.elapsed() > REFRESH {
            window.update_with_buffer(
                show.screen.pixels(),
                show.screen.width(),
                show.screen.height(),
            )?;
            (sent, pending) = (Instant::now(), inputs.take(&window));
        }
        // Looking twice a frame keeps the film's beat from interfering with the loop's.
        let rate = if show.is_playing() { (2.0 * stage.fps).clamp(60.0, 240.0) } else { 60.0 };
        std::thread::sleep(Duration::from_secs_f64(1.0 / rate).saturating_sub(clock.elapsed()));
    }
    Ok(())
}

/// Opens a window for the room: smaller if the screen is, and a whole number of times larger if
/// the room is tiny.
fn open(name: &str, stage: &Stage, unit: f64) -> Result<Window, Diagnostic> {
    let (room, strip) = (
        DVec2::new(stage.width.into(), stage.height.into()),
        DVec2::Y * Layout::strip_height(unit),
    );
    // A desktop needs some of the screen for its own bars.
    let space =
        system::screen_size().unwrap_or(DVec2::new(1440.0, 900.0)) - DVec2::new(0.0, 80.0) - strip;
    let least = DVec2::new(480.0, 120.0) * unit;
    let zoom = (least.x / room.max_element()).ceil().min((space / room).min_element());
    let size =
        (room * if zoom > 1.0 { zoom.floor() } else { zoom }).round().max(least.min(space)) + strip;
    let options = WindowOptions {
        resize: true,
        scale_mode: ScaleMode::UpperLeft,
        ..WindowOptions::default()
    };
    let mut window =
        Window::new("Flipbook", size.x as usize, size.y as usize, options).map_err(|error| {
            Diagnostic::error(
                format!("cannot open a window, as there seems to be no display ({error:?})"),
                format!("`play export {name} film.gif` needs none"),
            )
        })?;
    window.set_target_fps(0);
    Ok(window)
}
