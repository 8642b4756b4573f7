//! Exports, read back by ffmpeg.

use std::process::Stdio;

use super::*;

/// A box that moves a pixel in each frame, in a room of odd size.
const BOX: &str = "[room]\nwidth,121\nheight,45\nframes,59\nbackground,#204060\n\
    [bodies]\nx,y,vx,width,height,color\n20,20,60,20,20,#e07828";

impl Folder {
    fn tool(&self, line: &str) -> Vec<u8> {
        let words: Vec<&str> = line.split(' ').collect();
        let output = Command::new(words[0]).args(&words[1..]).current_dir(self.0.path()).output();
        let output = output.expect("ffmpeg is needed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    /// Every picture of an export, as RGBA.
    fn decoded(&self, name: &str, pixels: usize) -> Vec<Vec<u8>> {
        let codec = if name.ends_with("webm") { "-c:v libvpx-vp9 " } else { "" };
        let line = format!(
            "ffmpeg -v error {codec}-i file:{name} -vsync passthrough -f rawvideo -pix_fmt rgba -"
        );
        self.tool(&line).chunks(4 * pixels).map(Vec::from).collect()
    }

    fn probe(&self, name: &str, entries: &str) -> String {
        String::from_utf8(
            self.tool(&format!("ffprobe -v error -show_entries {entries} -of csv=p=0 file:{name}")),
        )
        .unwrap()
    }

    fn duration(&self, name: &str) -> f64 {
        self.probe(name, "packet=duration_time")
            .lines()
            .filter_map(|line| line.trim_end_matches(',').parse::<f64>().ok())
            .sum()
    }

    fn rgba(&self, name: &str) -> Vec<u8> {
        image::open(self.path(name)).unwrap().into_rgba8().into_raw()
    }
}

#[test]
fn a_sequence_is_numbered_by_frame_and_bmp_equals_png() {
    let folder = Folder::filmed(HIT);
    folder.ok("play export a.flip f%03d.bmp --frames 9..10");
    folder.ok("play export a.flip ten.png --frames 10");
    assert_eq!(folder.image("f010.bmp"), folder.image("ten.png"));
    assert_ne!(folder.image("f009.bmp"), folder.image("ten.png"));
    folder.refuses("play export a.flip one.png --frames 1..2", "%d");
}

#[test]
#[ignore = "needs ffmpeg"]
fn gif_and_apng_hold_the_very_pixels_for_the_true_duration() {
    let folder = Folder::filmed(BOX);
    folder.ok("play export a.flip %d.png");
    for (name, stride) in [("a.apng", 1), ("a.gif", 2)] {
        folder.ok(&format!("play export a.flip {name}"));
        let expected: Vec<_> =
            (0..60).step_by(stride).map(|n| folder.rgba(&format!("{n}.png"))).collect();
        assert!(folder.decoded(name, 121 * 45) == expected, "{name}");
        for (fps, pictures) in [(60.0, 60.0), (7.0, 7.0), (29.97, 30.0), (144.0, 142.0)] {
            folder.ok(&format!("play export a.flip {name} --fps {fps}"));
            assert!(
                (folder.duration(name) - pictures / fps).abs() < 0.015,
                "{name} {fps} {}",
                folder.duration(name)
            );
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_gif_of_many_colours_stays_close_and_keeps_its_background() {
    let folder = Folder::filmed(
        "[room]\nwidth,200\nheight,100\nframes,0\nbackground,#123456\n[bodies]\nradius,count\n4,80",
    );
    folder.ok("play export a.flip a.gif");
    folder.drawn("");
    let (got, exact) = (folder.decoded("a.gif", 20_000).remove(0), folder.rgba("drawn.png"));
    assert!(got.iter().zip(&exact).all(|(a, b)| a.abs_diff(*b) < 24));
    assert!(
        got.chunks(4).zip(exact.chunks(4)).all(|(a, b)| b != [0x12, 0x34, 0x56, 255] || a == b)
    );
}

#[test]
#[ignore = "needs ffmpeg"]
fn video_has_even_sides_every_frame_and_the_right_colours() {
    let folder = Folder::with(BOX);
    folder.ok("datagen -o a.flip --video=-a:%d.mp4");
    let mut datagen =
        folder.command("datagen -o - --quiet").stdout(Stdio::piped()).spawn().unwrap();
    assert!(
        folder
            .command("play export - a.webm")
            .stdin(datagen.stdout.take().unwrap())
            .status()
            .unwrap()
            .success()
    );
    datagen.wait().unwrap();
    for (name, codec) in [("-a:%d.mp4", "h264"), ("a.webm", "vp9")] {
        let stream = folder.probe(name, "stream=codec_name,width,height,pix_fmt,r_frame_rate");
        assert_eq!(stream.trim(), format!("{codec},122,46,yuv420p,60/1"));
        let pictures = folder.decoded(name, 122 * 46);
        assert_eq!(pictures.len(), 60);
        for (x, color) in [(50, [0xe0, 0x78, 0x28]), (100, [0x20, 0x40, 0x60])] {
            let pixel = &pictures[30][4 * (20 * 122 + x)..][..3];
            assert!(pixel.iter().zip(color).all(|(a, b)| a.abs_diff(b) <= 4), "{name} {pixel:?}");
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_transparent_export_has_only_the_bodies() {
    let folder = Folder::filmed(BOX);
    for (name, width, height) in [("a.apng", 121, 45), ("a.gif", 121, 45), ("a.webm", 122, 46)] {
        folder.ok(&format!("play export a.flip {name} --transparent"));
        let last = folder.decoded(name, width * height).pop().unwrap();
        assert_eq!(last.chunks(4).filter(|pixel| pixel[3] > 127).count(), 400, "{name}");
    }
    folder.refuses("play export a.flip a.mp4 --transparent", ".webm");
}

#[test]
#[cfg(unix)]
fn a_missing_or_failing_ffmpeg_is_named_and_costs_no_file() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::filmed(BOX);
    folder.write("a.mp4", "earlier");
    for cause in ["install ffmpeg", "no such encoder"] {
        let ended = Ended::from(
            folder
                .command("play export a.flip a.mp4 --force")
                .env("PATH", folder.0.path())
                .output()
                .unwrap(),
        );
        assert!(ended.status == Some(2) && ended.err.contains(cause), "{ended:?}");
        let mut paths = folder.path("").read_dir().unwrap().map(|entry| entry.unwrap().path());
        assert!(
            folder.text("a.mp4") == "earlier"
                && !paths.any(|path| path.extension() == Some("part".as_ref()))
        );
        folder.write("ffmpeg", "#!/bin/sh\necho no such encoder >&2\nexit 1\n");
        std::fs::set_permissions(folder.path("ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    }
}

#[test]
fn an_apng_has_no_delay_that_a_browser_would_stretch() {
    let folder = Folder::filmed(HIT);
    for (fps, pictures) in [("90", 91), ("120", 61), ("239.76", 80)] {
        folder.ok(&format!("play export a.flip a.apng --fps {fps}"));
        let file = folder.read("a.apng");
        let controls = file.windows(28).filter(|chunk| chunk.starts_with(b"fcTL"));
        let number = |bytes: &[u8]| f64::from(u16::from_be_bytes([bytes[0], bytes[1]]));
        let delays: Vec<f64> =
            controls.map(|chunk| number(&chunk[24..]) / number(&chunk[26..])).collect();
        assert!(
            delays.len() == pictures && delays.iter().all(|&delay| delay >= 0.011),
            "{delays:?}"
        );
        assert!((1.0..1.02).contains(&delays.iter().sum::<f64>()), "{fps}");
    }
}

/// This ffmpeg lists no libx264, has an encoder for a card that is not there, and always has a remark.
#[cfg(unix)]
#[test]
#[ignore = "needs ffmpeg"]
fn any_working_h264_encoder_serves_and_a_remark_is_no_failure() {
    let folder = Folder::filmed(HIT);
    let script = r#"#!/bin/bash
        echo "libtinfo.so.6: no version information available" >&2
        echo "$*" >>calls
        case "$*" in
        *-encoders*) printf ' V..... %s (codec h264)\n' h264_absent h264_other; exit ;;
        *libx264*) exit 1 ;;
        esac
        PATH=${PATH#*:} exec ffmpeg "${@/h264_other/libx264}""#;
    folder.write("ffmpeg", script);
    folder.run_after("chmod +x ffmpeg", "play --version");
    let ended = folder.run_after("PATH=$PWD:$PATH", "play export a.flip a.mp4");
    assert_eq!(ended.status, Some(0), "{ended:?}");
    let calls = folder.text("calls");
    let last = calls.lines().last().unwrap();
    assert!(
        last.contains("-c:v h264_other") && last.contains("setparams=colorspace=bt709"),
        "{calls}"
    );
    assert!(folder.read("a.mp4").len() > 500);
}
