//! The window: opens it, and passes inputs in and pixels out at the right pace.

pub mod dialog;
mod exporter;
pub mod film_view;
pub mod input;
pub mod keyboard;
pub mod layout;
mod overview;
mod panels;
mod player_app;
mod strip;
mod system;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use film_view::FilmView;
use flipbook_formats::Diagnostic;
use glam::DVec2;
use input::{Input, Inputs};
use layout::Layout;
use minifb::{ScaleMode, Window, WindowOptions};
use player_app::PlayerApp;
pub use system::prepare;

use crate::film::view_flags::ViewFlags;

#[derive(clap::Args)]
pub struct Args {
    /// The film, in any format, which may still be growing; `-` is standard input
    #[arg(default_value = "input.csv")]
    file: PathBuf,
    /// Show the films that `datagen` names on standard input, until that ends
    #[arg(long, hide = true)]
    messages: bool,
    #[command(flatten)]
    scale: UiScale,
    #[command(flatten)]
    view: ViewFlags,
}

#[derive(clap::Args)]
pub struct UiScale {
    /// How large the controls are [default: to suit the screen's density]
    #[arg(long, value_name = "FACTOR", value_parser = ui_scale)]
    ui_scale: Option<f64>,
}

const UI_SCALES: std::ops::RangeInclusive<f64> = 0.5..=8.0;

impl UiScale {
    pub fn factor(&self) -> f64 {
        self.ui_scale
            .or_else(|| system::density().filter(|density| UI_SCALES.contains(density)))
            .unwrap_or(1.0)
    }
}

/// What a window holds: a [`FilmView`], and whatever else there is to it.
pub trait Content {
    /// The least size of the picture, before `--ui-scale`.
    const LEAST: DVec2 = DVec2::new(480.0, 120.0);
    /// How often in a second it looks for input at least.
    const RATE: f64 = 60.0;

    fn film_view(&mut self) -> &mut FilmView;

    fn advance(&mut self, elapsed: Duration, inputs: Vec<Input>) -> Result<()>;

    /// Brings the view's screen up to date, and tells whether it changed.
    fn draw(&mut self, size: (usize, usize)) -> Result<bool> {
        self.film_view().draw(size)
    }

    fn title(&mut self) -> String {
        self.film_view().title()
    }

    /// The user has closed the window. Unless the view is then done, another opens.
    fn close(&mut self) {
        self.film_view().is_done = true;
    }

    /// What to do with no display.
    fn alternative(&mut self) -> String {
        format!("`play export {} film.gif` needs none", self.film_view().name())
    }
}

fn ui_scale(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|scale| UI_SCALES.contains(scale))
        .ok_or("write a number from 0.5 to 8")
}

pub fn run(args: &Args) -> Result<()> {
    prepare();
    present(&mut if args.messages {
        PlayerApp::of_messages(args)?
    } else {
        PlayerApp::of_file(args)?
    })
}

/// Keeps `content` in a window until its view is done.
pub fn present<C: Content>(content: &mut C) -> Result<()> {
    while !content.film_view().is_done {
        if let Some(depth) = system::unusable_depth() {
            let cause = format!("cannot open a window on a display with {depth}-bit colour");
            let remedy = format!("set the display to 24-bit colour; {}", content.alternative());
            return Err(Diagnostic::error(cause, remedy).into());
        }
        let window = open(content.film_view(), C::LEAST).map_err(|error| {
            let cause =
                format!("cannot open a window, as there seems to be no display ({error:?})");
            Diagnostic::error(cause, content.alternative())
        })?;
        run_event_loop(window, content)?;
    }
    Ok(())
}

fn run_event_loop<C: Content>(mut window: Window, content: &mut C) -> Result<()> {
    /// minifb does not tell when a covered window comes to light, so a still one is sent this often.
    const REFRESH: Duration = Duration::from_millis(400);
    let mut inputs = Inputs::listen(&mut window);
    let (mut title, mut clock, mut sent) = (String::new(), Instant::now(), None::<Instant>);
    let mut pending = Vec::new();
    while !content.film_view().is_done {
        window.update();
        if !window.is_open() {
            content.close();
            break;
        }
        pending.extend(inputs.take(&mut window));
        let elapsed = std::mem::replace(&mut clock, Instant::now()).elapsed();
        content.advance(elapsed, std::mem::take(&mut pending))?;
        if content.draw(window.get_size())? || sent.is_none_or(|sent| sent.elapsed() > REFRESH) {
            let screen = &content.film_view().screen;
            window.update_with_buffer(screen.pixels(), screen.width(), screen.height())?;
            (sent, pending) = (Some(Instant::now()), inputs.take(&mut window));
        }
        if std::mem::replace(&mut title, content.title()) != title {
            window.set_title(&title);
        }
        // Looking twice a frame keeps the film's frame rate from interfering with the loop's.
        let player = &content.film_view().playback.viewer.player;
        let rate = if player.is_playing { (2.0 * player.fps).min(240.0) } else { 0.0 }.max(C::RATE);
        std::thread::sleep(Duration::from_secs_f64(1.0 / rate).saturating_sub(clock.elapsed()));
    }
    Ok(())
}

/// Opens a window for the picture: smaller if the screen is, and a whole number of times larger if
/// the picture is tiny.
fn open(film_view: &FilmView, least: DVec2) -> minifb::Result<Window> {
    let (stage, Layout { unit, side, .. }) = (film_view.header().stage, film_view.layout);
    let (picture, strip) = (
        DVec2::from(film_view.playback.viewer.view.picture(&stage).map(f64::from)),
        DVec2::new(side, Layout::strip_height(unit)),
    );
    // A desktop needs some of the screen for its own bars.
    let space =
        system::screen_size().unwrap_or(DVec2::new(1440.0, 900.0)) - DVec2::new(0.0, 80.0) - strip;
    let least = least * unit;
    let zoom = (least.x / picture.max_element()).ceil().min((space / picture).min_element());
    let size =
        (picture * if zoom > 1.0 { zoom.floor() } else { zoom }).round().max(least.min(space))
            + strip;
    let options = WindowOptions {
        resize: true,
        scale_mode: ScaleMode::UpperLeft,
        ..WindowOptions::default()
    };
    let mut window = Window::new("Flipbook", size.x as usize, size.y as usize, options)?;
    window.set_target_fps(0);
    Ok(window)
}
