//! The sound of a film.

use std::f64::consts::TAU;

use super::*;

const RATE: f64 = 48_000.0;

/// A ball meets the right wall at 0.3 s, and one or the other every 0.6 s from then on.
fn rally(room: &str, sound: &str) -> String {
    format!(
        "[room]\nwidth,200\nheight,200\norigin,center\nfps,24\nduration,3.2\n{room}\n\
         [bodies]\nname,x,y,vx,radius\nball,0,0,300,10\n\
         [sound]\nwhen,body,with,sound,notes,volume\n{sound}\n"
    )
}

fn hit(number: usize) -> f64 {
    0.3 + 0.6 * number as f64
}

fn hertz(note: f64) -> f64 {
    440.0 * ((note - 69.0) / 12.0).exp2()
}

struct Heard(Vec<[f64; 2]>);

impl Folder {
    #[track_caller]
    fn heard(&self, flags: &str) -> Heard {
        self.ok(&format!("play export a.flip heard.wav {flags}"));
        Heard::of(self.path("heard.wav"))
    }
}

impl Heard {
    fn of(path: PathBuf) -> Self {
        let mut wave = hound::WavReader::open(path).unwrap();
        assert_eq!((wave.spec().channels, f64::from(wave.spec().sample_rate)), (2, RATE));
        let samples: Vec<f64> =
            wave.samples::<i16>().map(|own| f64::from(own.unwrap()) / 32768.0).collect();
        Self(samples.as_chunks().0.to_vec())
    }

    fn between(&self, from: f64, to: f64) -> &[[f64; 2]] {
        &self.0[(from * RATE) as usize..((to * RATE) as usize).min(self.0.len())]
    }

    fn peaks(&self, from: f64, to: f64) -> [f64; 2] {
        [0, 1].map(|side| {
            self.between(from, to).iter().fold(0.0, |most, own| own[side].abs().max(most))
        })
    }

    /// The amplitude at a frequency, under a Hann window.
    fn level(&self, from: f64, to: f64, frequency: f64) -> f64 {
        let (samples, mut sum) = (self.between(from, to), [0.0; 2]);
        for (index, [left, right]) in samples.iter().enumerate() {
            let window = 1.0 - (TAU * index as f64 / samples.len() as f64).cos();
            let (sine, cosine) = (TAU * frequency * index as f64 / RATE).sin_cos();
            sum = [
                sum[0] + window * (left + right) * sine,
                sum[1] + window * (left + right) * cosine,
            ];
        }
        sum[0].hypot(sum[1]) / samples.len() as f64
    }

    /// The strongest pitch just after a time, as a MIDI note number to a tenth.
    fn pitch(&self, time: f64) -> f64 {
        let level = |note: f64| self.level(time - 0.04, time + 0.04, hertz(note));
        let strongest = |notes: Vec<f64>| {
            notes
                .into_iter()
                .map(|note| (level(note), note))
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .unwrap()
                .1
        };
        let near = strongest((80..220).map(|half| f64::from(half) / 2.0).collect());
        strongest((-5..=5).map(|tenth| near + f64::from(tenth) / 10.0).collect())
    }

    /// When the level first rises to three times what it has been, within 20 ms of a time.
    fn onset(&self, time: f64) -> f64 {
        let before = self.peaks(time - 0.04, time - 0.02);
        let is_loud = |own: &[f64; 2]| {
            own[0].abs() + own[1].abs() > (1.5 * (before[0] + before[1])).max(0.01)
        };
        time - 0.02
            + self.between(time - 0.02, time + 0.02).iter().position(is_loud).expect("a note")
                as f64
                / RATE
    }

    #[track_caller]
    fn has_note(&self, time: f64, note: f64) {
        let (onset, pitch) = (self.onset(time), self.pitch(time));
        assert!(
            (onset - time).abs() < 1e-3 && (pitch - note).abs() < 0.15,
            "{note} at {time}: {pitch} at {onset}"
        );
    }
}

#[test]
fn each_note_starts_within_a_millisecond_of_its_event_and_at_its_pitch() {
    for voice in ["click", "wood", "marimba", "sine"] {
        let heard = Folder::filmed(&rally("", &format!("wall,ball,,{voice},C5 f#5 Bb5"))).heard("");
        assert_eq!(heard.0.len(), 78 * 2000);
        assert_eq!(heard.peaks(0.0, hit(0)), [0.0; 2]);
        for (number, note) in [72.0, 78.0, 82.0, 72.0, 78.0].into_iter().enumerate() {
            heard.has_note(hit(number), note);
        }
    }
    Folder::filmed(&rally("", "wall,ball,,bell,440Hz")).heard("").has_note(hit(0), 69.0);
}

#[test]
fn a_note_is_panned_to_its_place_and_scaled_by_its_volume() {
    let [full, half] = ["", "0.5"]
        .map(|volume| Folder::filmed(&rally("", &format!("wall,,,wood,,{volume}"))).heard(""));
    let ([left, right], second) = (full.peaks(hit(0), hit(1)), full.peaks(hit(1), hit(2)));
    assert!(right > 3.0 * left && second[0] > 3.0 * second[1]);
    assert!((half.peaks(hit(0), hit(1))[1] / right - 0.5).abs() < 1e-3);
}

#[test]
fn another_speed_or_a_change_of_time_scale_moves_the_notes_and_keeps_their_pitch() {
    let tune = "wall,ball,,wood,A4 E5";
    let folder = Folder::filmed(&rally("", tune));
    for (flags, speed) in [("--speed 0.4", 0.4), ("--speed 2 --fps 50", 2.0)] {
        let heard = folder.heard(flags);
        (0..4).for_each(|number| heard.has_note(hit(number) / speed, [69.0, 76.0][number % 2]));
    }
    // The pace changes within the frame of the second impact, before it and after it.
    for change in [0.88, 0.91] {
        let slowed = format!("[changes]\ntime,setting,value\n{change},time_scale,0.5");
        let heard = Folder::filmed(&rally(&slowed, tune)).heard("");
        (0..3).for_each(|number| {
            heard.has_note(hit(number) + (hit(number) - change).max(0.0), [69.0, 76.0][number % 2])
        });
    }
}

#[test]
fn a_range_of_frames_sounds_as_that_part_of_the_whole_in_every_format() {
    let folder = Folder::filmed(&rally("sound,on", "wall,ball,,bell,C4 E4+G4+C5 -,4"));
    let (whole, part) = (folder.heard(""), folder.heard("--frames 31..60 --threads 1"));
    assert_eq!(part.0.len(), 30 * 2000);
    assert!(part.0[..59_000] == whole.0[62_000..121_000] && part.peaks(0.0, 0.01)[0] > 0.01);
    folder.ok("play convert a.flip a.csv");
    folder.ok("play export a.csv text.wav");
    assert!(Heard::of(folder.path("text.wav")).0 == whole.0);
}

/// This guards against change, and against arithmetic that differs between machines.
#[test]
fn the_samples_are_the_same_on_every_machine() {
    let folder = Folder::filmed(&rally("sound,on", "wall,ball,,marimba,C4 E4+G4\nwall,ball,,bell"));
    folder.heard("");
    let mut sum = flate2::Crc::new();
    sum.update(&folder.read("heard.wav"));
    assert_eq!(sum.sum(), 2_870_657_361);
}

#[test]
fn a_larger_body_sounds_lower_and_a_harder_impact_louder() {
    let struck = |radius: f64, speed: f64, metres: &str| {
        let x = 200.0 - radius - 0.3 * speed;
        let scale = if metres.is_empty() { 1.0 } else { 0.01 };
        let [x, speed, radius] = [x, speed, radius].map(|length| length * scale);
        let heard = Folder::filmed(&format!(
            "[room]\nwidth,400\nheight,400\norigin,center\nduration,0.6\nsound,on\n{metres}\n\
             [bodies]\nx,y,vx,radius\n{x},0,{speed},{radius}"
        ))
        .heard("");
        assert!((heard.onset(0.3) - 0.3).abs() < 1e-3);
        (heard.pitch(0.3), heard.peaks(0.3, 0.4)[1])
    };
    let (small, large, soft) =
        (struck(5.0, 300.0, ""), struck(30.0, 300.0, ""), struck(5.0, 60.0, ""));
    assert!(large.0 < small.0 - 6.0 && soft.0 == small.0 && soft.1 < 0.6 * small.1);
    let in_metres = struck(5.0, 300.0, "scale,0.01");
    assert!(in_metres.0 == small.0 && (in_metres.1 - small.1).abs() < 1e-3);
}

#[test]
fn ten_thousand_impacts_a_second_stay_tones_and_do_not_clip() {
    let gas =
        "[room]\nwidth,400\nheight,400\nduration,2\n[bodies]\nradius,speed,count\n2,250,1500\n";
    for sound in
        ["[room]\nsound,on", "[sound]\nwhen,sound,notes,volume\ntouch,marimba,C4 E4 G4 C5 D5,10"]
    {
        let folder = Folder::filmed(&format!("{gas}{sound}"));
        let impacts: f64 =
            folder.table("a.flip totals --frames last")[0]["collisions"].parse().unwrap();
        assert!(impacts > 20_000.0, "{impacts}");
        let heard = folder.heard("");
        assert!(heard.peaks(0.0, 2.0).iter().all(|peak| (0.1..0.81).contains(peak)));
        // The spectral flatness is 0.56 for white noise, and near 0 for tones.
        let powers: Vec<f64> =
            (10..400).map(|bin| heard.level(1.0, 1.5, 10.3 * f64::from(bin)).powi(2)).collect();
        let mean = |of: fn(f64) -> f64| {
            powers.iter().map(|&power| of(power)).sum::<f64>() / powers.len() as f64
        };
        let flatness = mean(f64::ln).exp() / mean(|power| power);
        assert!(flatness < 0.1, "{flatness}");
    }
}

/// A tenth of a second at 500 Hz.
fn beep(channels: u16, sample_rate: u32, bits_per_sample: u16) -> Vec<u8> {
    let sample_format =
        if bits_per_sample == 32 { hound::SampleFormat::Float } else { hound::SampleFormat::Int };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut wave = hound::WavWriter::new(
        &mut bytes,
        hound::WavSpec { channels, sample_rate, bits_per_sample, sample_format },
    )
    .unwrap();
    for index in 0..u32::from(channels) * sample_rate / 10 {
        let level = 0.5
            * (TAU * 500.0 * f64::from(index / u32::from(channels)) / f64::from(sample_rate)).sin();
        match bits_per_sample {
            32 => wave.write_sample(level as f32).unwrap(),
            bits => wave.write_sample((level * f64::from(1 << (bits - 1))) as i32).unwrap(),
        }
    }
    wave.finalize().unwrap();
    bytes.into_inner()
}

/// Two tracks at 96 ticks a beat: A4, then C5 under running status, then a chord of E5 and A5; and a drum.
const TUNE: &[u8] = b"MThd\0\0\0\x06\0\x01\0\x02\0\x60\
    MTrk\0\0\0\x14\0\x90\x45\x40\x60\x45\0\0\x48\x40\x60\x4c\x40\x02\x51\x40\0\xff\x2f\0\
    MTrk\0\0\0\x08\x30\x99\x24\x40\0\xff\x2f\0";

#[test]
fn a_wav_file_plays_as_it_is_or_at_the_notes_of_a_midi_file() {
    let own = 69.0 + 12.0 * (500.0f64 / 440.0).log2();
    for (channels, rate, bits) in [(1, 8000, 8), (2, 44_100, 16), (2, 96_000, 24), (1, 48_000, 32)]
    {
        let folder = Folder::with(&rally("", "wall,ball,,my beep.wav"));
        folder.write("my beep.wav", beep(channels, rate, bits));
        folder.ok("datagen -o a.flip");
        std::fs::remove_file(folder.path("my beep.wav")).unwrap();
        let heard = folder.heard("");
        heard.has_note(hit(1), own);
        let [left, right] = heard.peaks(hit(1), hit(2));
        assert!((left.hypot(right) - 0.5).abs() < 0.02, "{left} {right}");
    }
    let folder = Folder::with(&rally("", "wall,ball,,beep.wav,tune.mid"));
    folder.write("beep.wav", beep(1, 44_100, 16));
    folder.write("tune.mid", TUNE);
    folder.ok("datagen -o a.flip");
    let heard = folder.heard("");
    [(0, 69.0), (1, 72.0), (3, 69.0)]
        .into_iter()
        .for_each(|(number, note)| heard.has_note(hit(number), own + note - 60.0));
    for note in [76.0, 81.0] {
        assert!(heard.level(hit(2), hit(2) + 0.025, hertz(own + note - 60.0)) > 0.15);
    }
    folder.refuses("play export a.flip beep.wav", "the scene uses this sound");
}

#[test]
fn a_missing_or_damaged_file_or_a_wrong_note_names_its_row() {
    let beep = beep(1, 8000, 16);
    for (cells, content, cause) in [
        ("absent.wav", &b""[..], "cannot read absent.wav"),
        ("file.wav", &beep[..200], "cut short"),
        ("file.wav", TUNE, "cannot read file.wav"),
        ("wood,file.mid", &TUNE[..30], "cannot read file.mid"),
        ("wood,file.mid", &beep, "cannot read file.mid"),
        ("wood,C4 H4", b"", "`H4` is not a note"),
        ("marimbo", b"", "did you mean `marimba`?"),
    ] {
        let folder = Folder::with(&rally("", &format!("wall,ball,,{cells}")));
        ["file.wav", "file.mid"].into_iter().for_each(|name| folder.write(name, content));
        folder.refuses("datagen", cause);
        folder.refuses("datagen", "datagen.csv:13:");
    }
    let silent = Folder::filmed("[bodies]\nx,y\n100,100");
    silent.refuses("play export a.flip a.wav", "the film has no sound");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_carries_the_sound_in_step_with_its_pictures() {
    let folder = Folder::filmed(&rally("", "wall,ball,,wood,A4 E5"));
    let decode = |video: &str| {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args([
            "-v",
            "quiet",
            "-y",
            "-copyts",
            "-i",
            video,
            "-vn",
            "-af",
            "aresample=async=1:first_pts=0",
            "decoded.wav",
        ]);
        ffmpeg.current_dir(folder.0.path()).status().unwrap().success()
    };
    for video in ["a.mp4", "a.webm"] {
        folder.ok(&format!("play export a.flip {video} --frames 12.. --speed 0.5"));
        assert!(decode(video));
        let heard = Heard::of(folder.path("decoded.wav"));
        (1..4)
            .for_each(|number| heard.has_note(2.0 * (hit(number) - 0.5), [69.0, 76.0][number % 2]));
        folder.ok(&format!("play export a.flip {video} --mute"));
        assert!(!decode(video));
    }
}
