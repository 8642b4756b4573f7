//! Reads a scene's text, sets its variables and simulates it, in a worker.

use std::io::{self, Cursor, Write};

use flipbook_engine::{InstructionSet, PhotoColors, Simulation, memory_needed};
use flipbook_formats::animation::{Encoding, Frame, Header, Reader, Writer};
use flipbook_formats::scene::draft::Draft;
use flipbook_formats::scene::{HeldFiles, Scene};
use flipbook_formats::{Diagnostic, Report, limits};
use flipbook_viewer::page;
use wasm_bindgen::prelude::*;

use crate::sliders::{Slider, sliders};
use crate::thrown;

#[wasm_bindgen(typescript_custom_section)]
const SINK: &str = "interface RunSink {
    bytes(bytes: Uint8Array): void;
    flushed(frames: number): void;
    warning(text: string): void;
    progress(stage: string, share: number): void;
    isFlushDue(): boolean;
}";

#[wasm_bindgen]
extern "C" {
    /// Takes a film as it grows.
    #[wasm_bindgen(typescript_type = "RunSink")]
    pub type RunSink;

    #[wasm_bindgen(method)]
    fn bytes(this: &RunSink, bytes: &[u8]);

    /// The bytes so far are whole frames of a film that will have so many.
    #[wasm_bindgen(method)]
    fn flushed(this: &RunSink, frames: f64);

    #[wasm_bindgen(method)]
    fn warning(this: &RunSink, text: &str);

    #[wasm_bindgen(method)]
    fn progress(this: &RunSink, stage: &str, share: f64);

    #[wasm_bindgen(method, js_name = isFlushDue)]
    fn is_flush_due(this: &RunSink) -> bool;
}

impl Write for &RunSink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A scene with the files that it may name.
#[wasm_bindgen]
pub struct Lab {
    name: String,
    /// That of the film which the page has opened.
    header: Header,
    files: HeldFiles,
    scene: Scene,
}

#[wasm_bindgen]
impl Lab {
    /// Starts with the files that a film holds. `name` is what messages call the scene.
    #[wasm_bindgen(constructor)]
    pub fn new(film: Vec<u8>, name: String) -> Result<Self, JsError> {
        let header =
            Reader::from_seekable(Cursor::new(film), &name).map_err(thrown)?.header().clone();
        Ok(Self { name, files: HeldFiles::of_film(&header), header, scene: Scene::default() })
    }

    /// Adds an image, a font or a sound.
    #[wasm_bindgen(js_name = addFile)]
    pub fn add_file(&mut self, name: &str, bytes: Vec<u8>) {
        self.files.add(name, bytes);
    }

    /// The text of the film's scene, with what the command line had set written into it. Empty if it has none.
    #[wasm_bindgen(js_name = filmText)]
    pub fn film_text(&self) -> String {
        let Header { scene: text, inputs, .. } = &self.header;
        let written_out = || {
            let mut draft = Draft::of(&self.parse(text, &inputs.overrides).ok()?).ok()?;
            inputs.overrides.iter().for_each(|(name, value)| draft.assign(name, value));
            Some(draft.to_string())
        };
        (!inputs.overrides.is_empty()).then(written_out).flatten().unwrap_or_else(|| text.clone())
    }

    /// The text of a scene's file, which may be a workbook, and what the user should hear about its encoding.
    #[wasm_bindgen(js_name = textOf)]
    pub fn text_of(&self, bytes: &[u8]) -> Result<Vec<String>, JsError> {
        let (text, notes) =
            Scene::text_of(bytes).map_err(|error| thrown(error.in_file(&self.name)))?;
        Ok(vec![text, notes.in_file(&self.name).to_string()])
    }

    fn parse(&self, text: &str, overrides: &[(String, String)]) -> Result<Scene, Report> {
        Scene::from_memory(text.as_bytes(), &self.name, &self.files, overrides)
    }

    /// Reads a text as the scene. Gives its warnings.
    pub fn read(&mut self, text: &str) -> Result<String, JsError> {
        self.scene = self.parse(text, &[]).map_err(thrown)?;
        Ok(self.scene.warnings.to_string())
    }

    /// The scene's text with these variables set to these values, in their own units.
    pub fn assign(&self, names: Vec<String>, values: &[f64]) -> Result<String, JsError> {
        let mut draft = Draft::of(&self.scene).map_err(thrown)?;
        names.iter().zip(values).for_each(|(name, value)| draft.assign(name, &value.to_string()));
        Ok(draft.to_string())
    }

    /// The scene's sliders.
    pub fn sliders(&self) -> Vec<Slider> {
        sliders(&self.scene, |overrides| self.parse(self.scene.text(), overrides).is_ok())
    }

    /// Films the scene, no further than frame `last`. After a fault, the frames before it have reached the sink.
    pub fn run(&self, last: f64, sink: &RunSink) -> Result<(), JsError> {
        let in_scene = |error: Diagnostic| thrown(self.scene.in_file(error, &self.name));
        let mut colors = PhotoColors::new(&self.scene);
        if !self.scene.photos.is_empty() {
            colors.observe_run(self.start(sink).map_err(in_scene)?, |frame| {
                sink.progress(
                    "First pass",
                    frame as f64 / self.scene.room.last_frame().max(1) as f64,
                );
                true
            });
        }
        let (mut simulation, mut frame) = (self.start(sink).map_err(in_scene)?, Frame::default());
        let last = |simulation: &Simulation| simulation.last_frame().min(last as u64);
        let mut writer = Writer::new(sink, &self.scene.header(), Encoding::Flip)?;
        let outcome = loop {
            simulation.capture(&mut frame);
            colors.paint(&mut frame);
            writer.write(&frame)?;
            for warning in simulation.take_warnings() {
                sink.warning(&warning.in_file(&self.name).to_string());
            }
            if frame.index >= last(&simulation) {
                break Ok(());
            }
            if writer.flip_size() > limits::PAGE_FILM {
                break Err(page::too_large("lower `duration` or `count`, or use `datagen`"));
            }
            if frame.index == 0 || sink.is_flush_due() {
                writer.flush()?;
                sink.flushed((last(&simulation) + 1) as f64);
                sink.progress("Simulating", frame.index as f64 / last(&simulation) as f64);
            }
            if let Err(fault) = simulation.advance() {
                break Err(fault);
            }
        };
        writer.finish()?;
        sink.flushed((frame.index + 1) as f64);
        outcome.map_err(in_scene)
    }

    fn start(&self, sink: &RunSink) -> Result<Simulation<'_>, Diagnostic> {
        /// What a worker can count on, of the 4 GB that WebAssembly can address.
        const MEMORY: u64 = 1_000_000_000;
        if memory_needed(&self.scene) > MEMORY {
            let cause = format!(
                "the scene needs more than {} GB of memory, which is too much for a page",
                MEMORY / 1_000_000_000
            );
            return Err(Diagnostic::error(cause, "lower `count`, or use `datagen`"));
        }
        sink.progress("Setting up", 0.0);
        Simulation::new(&self.scene, InstructionSet::Best)
    }
}
