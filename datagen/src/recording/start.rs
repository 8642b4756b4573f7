//! Starts a simulation, if there is memory for it, and shows how far that has got.

use std::cell::LazyCell;
use std::time::Duration;

use flipbook_cli::progress_bar;
use flipbook_engine::{InstructionSet, PhotoColors, Simulation, memory_needed};
use flipbook_formats::Diagnostic;
use flipbook_formats::scene::Scene;
use indicatif::DecimalBytes;
use sysinfo::System;

pub fn simulation(
    scene: &Scene,
    instructions: InstructionSet,
    is_quiet: bool,
) -> Result<Simulation<'_>, Diagnostic> {
    check_memory(memory_needed(scene))?;
    let bar = LazyCell::new(|| {
        let bar = progress_bar("set-up", 100, is_quiet);
        bar.enable_steady_tick(Duration::from_millis(500));
        bar
    });
    Simulation::with_progress(scene, instructions, &|share| {
        bar.set_position((100.0 * share) as u64)
    })
}

/// The colours that the scene's photos give its bodies. If it has any, this simulates all of it, for as long as it
/// `goes_on`.
pub fn photo_colors(
    scene: &Scene,
    instructions: InstructionSet,
    is_quiet: bool,
    goes_on: impl Fn() -> bool,
) -> Result<PhotoColors<'_>, Diagnostic> {
    let mut colors = PhotoColors::new(scene);
    if scene.photos.is_empty() {
        return Ok(colors);
    }
    let simulation = simulation(scene, instructions, is_quiet)?;
    let progress = progress_bar("first pass", scene.room.last_frame(), is_quiet);
    colors.observe_run(simulation, |frame| {
        progress.set_position(frame);
        goes_on()
    });
    Ok(colors)
}

fn check_memory(needed: u64) -> Result<(), Diagnostic> {
    /// Any machine that has got this far has so many bytes.
    const PLENTY: u64 = 50_000_000;
    if needed < PLENTY || (is_free(needed) && may_reserve(needed)) {
        return Ok(());
    }
    Err(Diagnostic::error(
        format!(
            "the scene needs about {} of memory, which is more than can be had",
            DecimalBytes(needed)
        ),
        "lower `count`, or run it with more memory",
    ))
}

/// On the machine, and within the limit of a container.
fn is_free(bytes: u64) -> bool {
    let mut system = System::new();
    system.refresh_memory();
    let fits_container = system.cgroup_limits().is_none_or(|limits| {
        bytes <= limits.total_memory.saturating_sub(limits.rss) + limits.free_swap
    });
    fits_container
        && (system.total_memory() == 0 || bytes <= system.available_memory() + system.free_swap())
}

/// Under the limits of this process, as `ulimit` sets them. No page is touched.
fn may_reserve(bytes: u64) -> bool {
    let mut room = Vec::<u8>::new();
    let may = usize::try_from(bytes).is_ok_and(|bytes| room.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(room);
    may
}

/// The vector instructions that `FLIPBOOK_SIMD` allows.
pub fn instruction_set() -> Result<InstructionSet, Diagnostic> {
    match std::env::var_os("FLIPBOOK_SIMD").unwrap_or_default().to_string_lossy().as_ref() {
        "" | "avx512" => Ok(InstructionSet::Best),
        "avx2" => Ok(InstructionSet::Avx2),
        "scalar" => Ok(InstructionSet::Scalar),
        other => Err(Diagnostic::error(
            format!("FLIPBOOK_SIMD cannot be `{other}`"),
            "set it to `scalar` or `avx2`, or unset it",
        )),
    }
}
