//! Runs a simulation into a film, from its first frame or from a checkpoint.

use std::path::Path;

use anyhow::Result;
use flipbook_cli::{Interruption, Staged, is_standard_stream, progress_bar, say};
use flipbook_engine::Simulation;
use flipbook_formats::Diagnostic;
use flipbook_formats::animation::{Encoding, Frame, Header, Writer};
use flipbook_formats::scene::Scene;
use indicatif::ProgressBar;

use crate::args::Run;
use crate::checkpoint::{Checkpoints, Start};
use crate::generate::instruction_set;
use crate::size;
use crate::summary::Summary;

/// A frame with fewer bodies is encoded faster than another thread takes it over.
const FEWEST_FOR_THREADS: usize = 1000;

/// `name` is that of the scene, for messages.
pub fn film(
    args: &Run,
    scene: &Scene,
    name: &str,
    header: &Header,
    encoding: Encoding,
) -> Result<()> {
    let (target, last) = (args.output(), scene.room.last_frame());
    let in_scene = |error: Diagnostic| error.in_file(name);
    let tell = |news: String| (!args.quiet).then(|| say(news));
    let mut summary = Summary::start();
    let mut checkpoints = Checkpoints::new(scene, &args.scene, target);
    let start = if args.resume { checkpoints.find(last)? } else { Start::Afresh };
    if let Start::Finished(frame) = start {
        tell(format!("{} is complete, up to frame {frame}: nothing to do", target.display()));
        return Ok(());
    }
    let mut simulation = Simulation::new(scene, instruction_set()?).map_err(in_scene)?;
    let (mut output, mut handover) = match start {
        Start::From { is_part: true, .. } => {
            Staged::create_aside(target, &args.scene).map(|(a, b)| (a, Some(b)))?
        }
        _ => (Staged::create(target, &args.scene)?, None),
    };
    let part = output.keep_part().map(Path::to_owned);
    let resumable = output.file().ok().filter(|_| encoding == Encoding::Flip);
    let mut writer = Writer::new(&mut output, header, encoding)?;
    let progress = if args.quiet { ProgressBar::hidden() } else { progress_bar(last) };

    if let (Some(file), None) = (&resumable, &handover) {
        checkpoints.save(&simulation, 0, file)?;
    }

    let (mut frame, mut first) = (Frame::default(), 0);
    if let Start::From { frame: number, state, mut film, .. } = start {
        first = number;
        progress.suspend(|| tell(format!("going on from frame {first}")));
        // Written anew, the frames fall into the same chunks as those of an unbroken run.
        for _ in 0..first {
            film.read(&mut frame)?;
            writer.write(&frame)?;
            summary.observe(&frame);
            progress.set_position(frame.index);
        }
        progress.reset_eta();
        simulation.restore(&state).map_err(|error| error.in_file(film.name()))?;
    }

    let interruption = (!is_standard_stream(target)).then(Interruption::watch);

    let mut fault = None;
    loop {
        simulation.capture(&mut frame);
        summary.observe(&frame);
        progress.set_position(frame.index);
        let hint = (frame.index == 0 && encoding != Encoding::Flip)
            .then(|| size::hint(scene, &simulation, &frame));
        for warning in simulation.take_warnings().into_iter().map(in_scene).chain(hint.flatten()) {
            progress.suspend(|| say(warning));
        }
        if writer.stored() >= first
            && let Some(handover) = handover.take()
        {
            handover.complete()?;
        }
        if let Some(file) = &resumable
            && writer.stored() == frame.index
            && checkpoints.is_due()
        {
            checkpoints.save(&simulation, frame.index, file)?;
        }
        if frame.index == last || interruption.as_ref().is_some_and(Interruption::has_come) {
            writer.write(&frame)?;
            break;
        }
        let (advanced, written) = match frame.bodies.len() {
            ..FEWEST_FOR_THREADS => (simulation.advance(), writer.write(&frame)),
            _ => rayon::join(|| simulation.advance(), || writer.write(&frame)),
        };
        written?;
        if let Err(error) = advanced {
            fault = Some(in_scene(error));
            break;
        }
    }
    let (reached, is_whole) = (frame.index, frame.index == last);
    drop((frame, progress));
    writer.finish_with_state(|| {
        if is_whole { checkpoints.state(&simulation, last) } else { Vec::new() }
    })?;
    handover.map_or(Ok(()), flipbook_cli::Handover::complete)?;

    if !is_whole {
        part.iter()
            .for_each(|part| say(format_args!("frames 0 to {reached} are in {}", part.display())));
        let remedy = match (&resumable, &fault) {
            (Some(file), None) => {
                checkpoints.save(&simulation, reached, file)?;
                "run the same command with `--resume` to go on"
            }
            _ => "only a run that writes a `.flip` file can be resumed",
        };
        fault.iter().for_each(|_| checkpoints.remove());
        return Err(fault.unwrap_or_else(|| Diagnostic::error("interrupted", remedy)).into());
    }
    let size = output.commit()?;
    resumable.iter().for_each(|_| checkpoints.remove());
    tell(summary.finish(target, size));
    Ok(())
}
