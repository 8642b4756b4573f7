//! The states along the film of a draft, so that after an edit in mid-film the editor does not wait
//! for the past to be simulated again.
//!
//! They are in `FILM.states`, each as its frame, its time, its length and the engine's bytes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use flipbook_cli::suffixed;
use flipbook_engine::Simulation;
use flipbook_formats::animation::{Frame, Reader};
use flipbook_formats::scene::Scene;

use super::checkpoint::Start;

/// The work between two states at least.
const CLOSEST: Duration = Duration::from_millis(8);
const HEAD: usize = 24;

pub struct Snapshots {
    file: File,
    size: usize,
    due: Instant,
}

impl Snapshots {
    /// Creates the snapshots of `film`, and finds where it can start: it takes over all that still
    /// holds of the film `before`.
    pub fn new(
        scene: &Scene,
        path: &Path,
        film: &Path,
        before: Option<&Path>,
    ) -> io::Result<(Self, Start)> {
        let mut file = File::create(suffixed(film, ".states"))?;
        let (kept, start) = before
            .and_then(|before| inherit(scene, path, before))
            .unwrap_or((Vec::new(), Start::Afresh));
        file.write_all(&kept)?;
        Ok((Self { file, size: kept.len(), due: Instant::now() + CLOSEST }, start))
    }

    /// Stores the state of `frame` if one is due. They grow scarcer as the file grows.
    pub fn save_if_due(&mut self, simulation: &Simulation, frame: &Frame) -> io::Result<()> {
        const USUAL_SIZE: f64 = 8e6;
        if Instant::now() < self.due {
            return Ok(());
        }
        let mut bytes = vec![0; HEAD];
        simulation.save(&mut bytes);
        let head = [frame.index, frame.time.to_bits(), (bytes.len() - HEAD) as u64];
        bytes[..HEAD].copy_from_slice(head.map(u64::to_le_bytes).as_flattened());
        self.size += bytes.len();
        self.due =
            Instant::now() + CLOSEST.mul_f64(1.0 + libm::pow(self.size as f64 / USUAL_SIZE, 3.0));
        self.file.write_all(&bytes)
    }
}

/// The states of an earlier film that hold for `scene` too, and the start from the last of them.
fn inherit(scene: &Scene, path: &Path, before: &Path) -> Option<(Vec<u8>, Start)> {
    let mut film =
        Reader::open(before).or_else(|_| Reader::open(&suffixed(before, ".part"))).ok()?;
    let mut earlier = Scene::from_text(&film.header().scene, path, &[]).ok()?;
    earlier.separate_looks();
    // An image may have been saved since.
    earlier.pictures.clone_from(&film.header().pictures);
    let (until, frames) = (
        scene.same_until(&earlier) * (1.0 - 1e-9),
        film.frame_count().ok()??.min(scene.room.last_frame()),
    );
    let mut bytes = fs::read(suffixed(before, ".states")).ok().filter(|_| until > 0.0)?;
    let (mut end, mut last) = (0, None);
    while let Some(&[frame, time, length]) =
        bytes.get(end..end + HEAD).map(|head| head.as_chunks().0)
    {
        let (frame, state) = (
            u64::from_le_bytes(frame),
            end + HEAD..end + HEAD + u64::from_le_bytes(length) as usize,
        );
        if frame > frames || f64::from_le_bytes(time) >= until || state.end > bytes.len() {
            break;
        }
        (end, last) = (state.end, Some((frame, state)));
    }
    let (frame, state) = last?;
    let start =
        Start::From { frame, state: bytes[state].to_vec(), film: film.into(), is_part: false };
    bytes.truncate(end);
    Some((bytes, start))
}
