//! MP4 and WebM, encoded by an `ffmpeg` that reads raw pixels from a pipe.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use anyhow::Result;
use flipbook_cli::{AtomicFile, export_mark};
use flipbook_formats::{Color, Diagnostic};
use flipbook_render::Canvas;
use tempfile::TempPath;

use super::images::Raw;
use super::{ExportRenderer, Sink};

pub(super) struct Video {
    // It must end before its unfinished file is removed, so it comes first.
    encoder: Encoder,
    output: AtomicFile,
    is_transparent: bool,
    _sound: Option<TempPath>,
}

struct Encoder {
    child: Child,
    messages: File,
}

const WEBM: &str = "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -f webm";
/// Without these a player guesses the matrix from the size, and shifts the colours.
const COLORS: &str = "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv";
/// From version 7.1 on, ffmpeg takes those tags from the pictures, and drops the options.
const COLOR_FILTER: &str =
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv";

/// The H.264 encoder to use in place of libx264, if this ffmpeg lacks that and has one that works.
static OTHER_H264: LazyLock<Option<String>> = LazyLock::new(|| {
    let ffmpeg = |options: &str| {
        Command::new("ffmpeg").args(options.split(' ')).stdin(Stdio::null()).output()
    };
    let list = String::from_utf8_lossy(&ffmpeg("-hide_banner -encoders").ok()?.stdout).into_owned();
    let names = list
        .lines()
        .filter(|line| line.ends_with("(codec h264)"))
        .filter_map(|line| line.split_whitespace().nth(1));
    let mut names: Vec<&str> = names.filter(|&name| name != "libx264rgb").collect();
    if names.contains(&"libx264") {
        return None;
    }
    // An encoder for a graphics card is listed whether or not the machine has that card.
    names.sort_by_key(|name| !name.starts_with("lib"));
    let works = |name: &&str| {
        ffmpeg(&format!(
            "-v error -f lavfi -i color=s=320x240:d=0.1 -pix_fmt yuv420p -c:v {name} -f null -"
        ))
        .is_ok_and(|ended| ended.status.success())
    };
    names.into_iter().find(works).map(str::to_owned)
});

fn mp4_options(pixels_per_second: f64) -> String {
    /// Only libx264 is sure to have a setting for quality. This keeps sharp edges clean.
    const BITS_PER_PIXEL: f64 = 0.25;
    let codec = match &*OTHER_H264 {
        Some(name) => {
            format!("{name} -b:v {:.0}", (BITS_PER_PIXEL * pixels_per_second).clamp(1e6, 1e8))
        }
        None => "libx264 -crf 17 -preset fast".into(),
    };
    format!("-c:v {codec} -movflags +faststart -f mp4")
}

/// The prefix keeps any name from being taken for an option or a protocol.
fn url_of(path: &Path) -> OsString {
    let mut url = OsString::from("file:");
    url.push(path);
    url
}

impl Video {
    /// `sound` is a WAV file, which is kept until the encoder has ended.
    pub fn new(
        output: AtomicFile,
        kind: &str,
        renderer: &ExportRenderer,
        sound: Option<TempPath>,
    ) -> Result<Self> {
        let ([width, height], is_transparent) = (renderer.size, renderer.is_transparent);
        if is_transparent && kind == "mp4" {
            let remedy = "write `.webm`, `.apng`, `.gif` or `.png`";
            return Err(Diagnostic::error("an MP4 cannot be transparent", remedy).into());
        }
        // Chroma comes in blocks of two by two pixels, so an odd side gains one of background.
        let Color([red, green, blue, _]) = renderer.header.stage.background;
        let (opacity, layout) = if is_transparent { (0, "yuva420p") } else { (1, "yuv420p") };
        let filters = format!(
            "pad={}:{}:0:0:0x{red:02x}{green:02x}{blue:02x}@{opacity}.0,\
             scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_inp,format={layout},{COLOR_FILTER}",
            width.next_multiple_of(2),
            height.next_multiple_of(2)
        );
        let (fps, mark) = (renderer.timing.fps, export_mark::TEXT);
        let codec =
            if kind == "mp4" { mp4_options(fps * f64::from(width * height)) } else { WEBM.into() };
        // Without `-xerror`, a disk that fills up while the file is closed would leave the status 0.
        let pictures = format!(
            "-v error -xerror -y -f rawvideo -pix_fmt bgra -s {width}x{height} -framerate {fps} -i pipe:0"
        );
        let options = format!("-vf {filters} {COLORS} -metadata encoding_tool={mark} {codec}");
        let messages = tempfile::tempfile()?;
        let mut command = Command::new("ffmpeg");
        command.args(pictures.split_whitespace());
        if let Some(sound) = &sound {
            let codec = if kind == "mp4" { "aac" } else { "libopus" };
            command
                .args(["-f", "wav", "-i"])
                .arg(url_of(sound))
                .args(["-c:a", codec, "-b:a", "192k"]);
        }
        command.args(options.split_whitespace()).args(output.part_path().map(url_of));
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(messages.try_clone()?);
        let child = command.spawn().map_err(|error| {
            let cause =
                format!("MP4 and WebM need the program `ffmpeg`, which did not start: {error}");
            Diagnostic::error(
                cause,
                "install ffmpeg and put it on the PATH, or write `.gif` or `.apng`",
            )
        })?;
        Ok(Self { encoder: Encoder { child, messages }, output, is_transparent, _sound: sound })
    }
}

impl Encoder {
    /// Closes its input and waits for it. `took_all` tells whether it read every picture.
    fn end(&mut self, took_all: bool) -> Result<()> {
        let status = self.child.wait()?;
        if status.success() && took_all {
            return Ok(());
        }
        let mut said = Vec::new();
        self.messages.rewind()?;
        self.messages.by_ref().take(2000).read_to_end(&mut said)?;
        let cause = format!(
            "ffmpeg failed: {}",
            if said.is_empty() {
                status.to_string()
            } else {
                String::from_utf8_lossy(&said).trim().into()
            }
        );
        let remedy = "it needs room on the disk, and an H.264 encoder for MP4 or libvpx and libopus for WebM; `.gif` and `.apng` need no ffmpeg";
        Err(Diagnostic::error(cause, remedy).into())
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

impl Sink for Video {
    fn add(&mut self, canvas: &Canvas, _: u64) -> Result<()> {
        let (input, is_transparent) = (self.encoder.child.stdin.as_mut(), self.is_transparent);
        match input.map(|output| Raw { output, is_transparent }.write(canvas)) {
            Some(Ok(())) => Ok(()),
            _ => self.encoder.end(false),
        }
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.encoder.end(true)?;
        self.output.commit()?;
        Ok(())
    }
}
