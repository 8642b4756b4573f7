//! Runs a simulation into a film, from its first frame or from a checkpoint.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use flipbook_cli::{Cue, Interruption, Output, Staged, is_standard_stream, progress_bar, say};

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::{Encoding, Frame, Header, Writer};
use flipbook_formats::scene::Scene;

use crate::args::Run;
use crate::audience::Audience;
use crate::checkpoint::{Checkpoints, Start};
use crate::generate::instruction_set;
use crate::summary::Summary;
use crate::waypoints::Waypoints;
use crate::{size, start};

/// A frame with fewer bodies is encoded faster than another thread takes it over.
const FEWEST_FOR_THREADS: usize = 1000;

/// How often the frames of a draft reach the editor, as long as they are few.
const DRAFT_BEAT: Duration = Duration::from_millis(8);

/// `name` is that of the scene, for messages.
pub fn film(
    args: &Run,
    scene: &Scene,
    name: &str,
    (header, encoding): (&Header, Encoding),
    audience: &mut Audience,
) -> Result<()> {
    let (target, last) = (args.output(), scene.room.last_frame());
    let in_scene = |error: Diagnostic| error.in_file(name);
    let tell = |news: String| (!args.quiet).then(|| say(news));
    let mut summary = Summary::start();
    let mut checkpoints = Checkpoints::new(scene, target);
    let (mut waypoints, start) = match &args.draft {
        Some(_) => Waypoints::new(scene, &args.scene, target, args.after.as_deref())
            .map(|(a, b)| (Some(a), b))?,
        None => (None, if args.resume { checkpoints.find(last)? } else { Start::Afresh }),
    };
    if let Start::Finished(frame) = start {
        tell(format!("{} is complete, up to frame {frame}: nothing to do", target.display()));
        audience.tell(&Cue::Film { path: target.into(), frames: None });
        return Ok(());
    }
    let mut simulation =
        start::simulation(scene, instruction_set()?, args.quiet).map_err(in_scene)?;
    let interruption = (!is_standard_stream(target) && !args.tethered).then(Interruption::watch);
    let policy = args.policy(Output::Film).reading_scene(&args.scene, scene);
    let (mut output, mut handover) = match start {
        Start::From { is_part: true, .. } => {
            Staged::create_aside(target, &policy).map(|(a, b)| (a, Some(b)))?
        }
        _ => (Staged::create(target, &policy)?, None),
    };
    // What a watcher cancels is of no more use, while an editor may go on from it.
    let keeps_part = !args.tethered || args.draft.is_some();
    let part = keeps_part.then(|| output.keep_part().map(Path::to_owned)).flatten();
    let mut news =
        output.part_path().map(|path| Cue::Film { path: path.into(), frames: Some(last + 1) });
    let resumable = output.file().ok().filter(|_| encoding == Encoding::Flip && !args.tethered);
    let mut writer = Writer::new(&mut output, header, encoding)?;
    let progress = progress_bar("frame", last, args.quiet);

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

    let (mut fault, mut warnings) = (None, Vec::new());
    let (started, mut flushed) = (Instant::now(), Instant::now());
    loop {
        simulation.capture(&mut frame);
        summary.observe(&frame);
        progress.set_position(frame.index);
        let hint = (frame.index == 0 && encoding != Encoding::Flip)
            .then(|| size::hint(scene, &simulation, &frame));
        for warning in simulation.take_warnings().into_iter().map(in_scene).chain(hint.flatten()) {
            progress.suspend(|| say(&warning));
            warnings.push(Cue::Warning(warning.to_string()));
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
        waypoints
            .as_mut()
            .filter(|_| frame.index > first)
            .map_or(Ok(()), |waypoints| waypoints.pass(&simulation, &frame))?;
        let is_last =
            frame.index == last || interruption.as_ref().is_some_and(Interruption::has_come);
        // The window does not wait for a slow first step.
        if is_last || frame.index == 0 {
            writer.write(&frame)?;
        }
        if handover.is_none() {
            news.take().into_iter().chain(warnings.drain(..)).for_each(|cue| audience.tell(&cue));
        }
        if is_last {
            break;
        }
        let (advanced, written) = match frame.bodies.len() {
            _ if frame.index == 0 => (simulation.advance(), Ok(())),
            ..FEWEST_FOR_THREADS => (simulation.advance(), writer.write(&frame)),
            _ => rayon::join(|| simulation.advance(), || writer.write(&frame)),
        };
        if args.draft.is_some() && flushed.elapsed() > DRAFT_BEAT.max(started.elapsed() / 16) {
            writer.flush()?;
            flushed = Instant::now();
        }
        written?;
        if let Err(error) = advanced {
            fault = Some(in_scene(error));
            break;
        }
    }
    let (reached, is_whole) = (frame.index, frame.index == last);
    drop((frame, progress));
    writer.finish_with_state(|sink| {
        if is_whole {
            checkpoints.write_state(&simulation, last, sink);
        }
    })?;
    handover.map_or(Ok(()), flipbook_cli::Handover::complete)?;
    news.iter().for_each(|cue| audience.tell(cue));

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
        if fault.is_some() {
            resumable.iter().for_each(|_| checkpoints.remove());
        }
        return Err(fault.unwrap_or_else(|| Diagnostic::error("interrupted", remedy)).into());
    }
    let size = output.commit()?;
    resumable.iter().for_each(|_| checkpoints.remove());
    tell(summary.finish(target, size, simulation.energy_error()));
    Ok(())
}
