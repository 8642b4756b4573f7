//! The loop that advances a simulation and writes its frames.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use flipbook_cli::{
    AtomicFile, ChildMessage, Interruption, PendingRename, is_standard_stream, progress_bar, say,
};
use flipbook_engine::{PhotoColors, Simulation};
use flipbook_formats::Diagnostic;
use flipbook_formats::animation::{Encoding, Frame, Writer};
use indicatif::ProgressBar;

use super::checkpoint::{Checkpoints, Start};
use super::snapshots::Snapshots;
use super::summary::Summary;
use super::{Job, ProgressSink, size, start};

/// A frame with fewer bodies is encoded faster than another thread takes it over.
const FEWEST_FOR_THREADS: usize = 1000;

/// How often the frames of a draft reach the editor, as long as they are few.
const DRAFT_INTERVAL: Duration = Duration::from_millis(8);

type FilmWriter<'a> = Writer<&'a mut AtomicFile>;

struct Recorder<'a> {
    job: &'a Job<'a>,
    sink: &'a mut ProgressSink,
    simulation: Simulation<'a>,
    colors: PhotoColors<'a>,
    frame: Frame,
    /// The number of the first frame that is simulated, and not copied from an earlier run.
    first: u64,
    checkpoints: Checkpoints<'a>,
    /// The growing film, if the run can be resumed from it.
    resumable: Option<File>,
    snapshots: Option<Snapshots>,
    /// Gives the growing film its name, once it has all frames of the one that it goes on from.
    rename: Option<PendingRename>,
    /// What the sink is yet to be told, since the growing film lacks its name or its first frame.
    messages: Vec<ChildMessage>,
    interruption: Option<Interruption>,
    progress: ProgressBar,
    summary: Summary,
}

/// Films a scene, from its first frame or from a checkpoint.
pub fn record(job: &Job, sink: &mut ProgressSink) -> Result<()> {
    let (target, last) = (job.target, job.scene.room.last_frame());
    let (summary, checkpoints) = (Summary::start(), Checkpoints::new(job.scene, target));
    let (start, snapshots) = job.find_start(&checkpoints)?;
    if let Start::Finished(frame) = start {
        job.inform(format!("{} is complete, up to frame {frame}: nothing to do", target.display()));
        sink.send(&ChildMessage::Film { path: target.into(), frames: None });
        return Ok(());
    }
    let (instructions, in_scene) =
        (start::instruction_set()?, |error: Diagnostic| error.in_file(job.name));
    let colors =
        start::photo_colors(job.scene, instructions, job.is_quiet, || true).map_err(in_scene)?;
    let simulation = start::simulation(job.scene, instructions, job.is_quiet).map_err(in_scene)?;
    let interruption = (!is_standard_stream(target) && !job.is_child).then(Interruption::watch);
    let (mut output, rename) = job.create_output(&start)?;
    let announcement =
        |path: &Path| ChildMessage::Film { path: path.into(), frames: Some(last + 1) };
    let mut recorder = Recorder {
        job,
        sink,
        simulation,
        colors,
        frame: Frame::default(),
        first: 0,
        checkpoints,
        resumable: output.file().ok().filter(|_| job.encoding == Encoding::Flip && !job.is_child),
        snapshots,
        rename,
        messages: output.part_path().map(announcement).into_iter().collect(),
        interruption,
        progress: progress_bar("frame", last, job.is_quiet),
        summary,
    };
    let mut writer = Writer::new(&mut output, job.header, job.encoding)?;
    recorder.begin(&mut writer, start)?;
    let fault = recorder.run(&mut writer)?;
    match recorder.close(writer)? {
        reached if reached >= recorder.simulation.last_frame() => recorder.commit(output),
        reached => Err(recorder.leave_unfinished(&output, reached, fault)?.into()),
    }
}

impl Recorder<'_> {
    /// Copies the frames that an earlier run has made, and takes over its state.
    fn begin(&mut self, writer: &mut FilmWriter, start: Start) -> Result<()> {
        if let (Some(file), None) = (&self.resumable, &self.rename) {
            self.checkpoints.save(&self.simulation, 0, file)?;
        }
        let Start::From { frame: first, state, mut film, .. } = start else { return Ok(()) };
        self.first = first;
        self.progress.suspend(|| self.job.inform(format!("going on from frame {first}")));
        // Written anew, the frames fall into the same chunks as those of an unbroken run.
        for _ in 0..first {
            film.read(&mut self.frame)?;
            writer.write(&self.frame)?;
            self.count_frame();
        }
        self.progress.reset_eta();
        Ok(self.simulation.restore(&state).map_err(|error| error.in_file(film.name()))?)
    }

    /// Records up to the last frame or an interruption. Gives the fault if one ends the simulation sooner.
    fn run(&mut self, writer: &mut FilmWriter) -> Result<Option<Diagnostic>> {
        let (started, mut flushed) = (Instant::now(), Instant::now());
        loop {
            self.simulation.capture(&mut self.frame);
            self.colors.paint(&mut self.frame);
            self.count_frame();
            self.report_warnings();
            self.store_state(writer.stored())?;
            let is_last = self.frame.index >= self.simulation.last_frame()
                || self.interruption.as_ref().is_some_and(Interruption::has_come);
            // The window does not wait for a slow first step.
            if is_last || self.frame.index == 0 {
                writer.write(&self.frame)?;
            }
            self.send_messages();
            if is_last {
                return Ok(None);
            }
            let Self { simulation, frame, .. } = self;
            let (advanced, written) = match frame.bodies.len() {
                _ if frame.index == 0 => (simulation.advance(), Ok(())),
                ..FEWEST_FOR_THREADS => (simulation.advance(), writer.write(frame)),
                _ => rayon::join(|| simulation.advance(), || writer.write(frame)),
            };
            if self.job.draft.is_some()
                && flushed.elapsed() > DRAFT_INTERVAL.max(started.elapsed() / 16)
            {
                writer.flush()?;
                flushed = Instant::now();
            }
            written?;
            if let Err(fault) = advanced {
                return Ok(Some(self.job.scene.in_file(fault, self.job.name)));
            }
        }
    }

    fn count_frame(&mut self) {
        self.summary.observe(&self.frame);
        self.progress.set_position(self.frame.index);
    }

    fn report_warnings(&mut self) {
        let Job { scene, name, encoding, .. } = *self.job;
        let is_new_text = self.frame.index == 0 && encoding != Encoding::Flip;
        let hint = is_new_text.then(|| size::hint(scene, &self.simulation, &self.frame)).flatten();
        let warnings = self.simulation.take_warnings().into_iter();
        for warning in warnings.map(|warning| warning.in_file(name)).chain(hint) {
            self.progress.suspend(|| say(&warning));
            self.messages.push(ChildMessage::Warning(warning.to_string()));
        }
    }

    /// Writes the checkpoint or the snapshot that is due, now that `stored` frames are in the file.
    fn store_state(&mut self, stored: u64) -> Result<()> {
        if let Some(rename) = self.rename.take_if(|_| stored >= self.first) {
            rename.complete()?;
        }
        if let Some(file) = &self.resumable
            && stored == self.frame.index
            && self.checkpoints.is_due()
        {
            self.checkpoints.save(&self.simulation, stored, file)?;
        }
        if let Some(snapshots) = &mut self.snapshots
            && self.frame.index > self.first
        {
            snapshots.save_if_due(&self.simulation, &self.frame)?;
        }
        Ok(())
    }

    fn send_messages(&mut self) {
        if self.rename.is_none() {
            self.messages.drain(..).for_each(|message| self.sink.send(&message));
        }
    }

    /// Ends the film, with the state if it is whole. Gives the number of its last frame.
    fn close(&mut self, writer: FilmWriter) -> Result<u64> {
        // The frame's memory is freed before the state needs some.
        let reached = std::mem::take(&mut self.frame).index;
        self.progress.finish_and_clear();
        writer.finish_with_state(|state| {
            if reached >= self.simulation.last_frame() {
                self.checkpoints.write_state(&self.simulation, reached, state);
            }
        })?;
        self.rename.take().map_or(Ok(()), PendingRename::complete)?;
        self.send_messages();
        Ok(reached)
    }

    /// Gives a whole film its name, and prints the summary.
    fn commit(&self, output: AtomicFile) -> Result<()> {
        let size = output.commit()?;
        if self.resumable.is_some() {
            self.checkpoints.remove();
        }
        self.job.inform(self.summary.finish(self.job.target, size, self.simulation.energy_error()));
        Ok(())
    }

    /// Says where the frames of an unfinished film are, and gives the error with which the run ends.
    fn leave_unfinished(
        &mut self,
        output: &AtomicFile,
        reached: u64,
        fault: Option<Diagnostic>,
    ) -> Result<Diagnostic> {
        if let Some(part) = output.part_path().filter(|_| self.job.keeps_part()) {
            say(format_args!("frames 0 to {reached} are in {}", part.display()));
        }
        let remedy = match (&self.resumable, fault) {
            (resumable, Some(fault)) => {
                if resumable.is_some() {
                    self.checkpoints.remove();
                }
                return Ok(fault);
            }
            (Some(file), None) => {
                self.checkpoints.save(&self.simulation, reached, file)?;
                "run the same command with `--resume` to go on"
            }
            (None, None) => "only a run that writes a `.flip` file can be resumed",
        };
        Ok(Diagnostic::error("interrupted", remedy))
    }
}
