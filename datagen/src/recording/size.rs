//! How large a film will be, as far as its first frame tells.

use flipbook_engine::Simulation;
use flipbook_formats::Diagnostic;
use flipbook_formats::animation::Frame;
use flipbook_formats::scene::{BodyRow, Scene};
use indicatif::DecimalBytes;

/// How many bodies the rows that `count` make.
pub fn bodies(scene: &Scene, simulation: &Simulation, counts: impl Fn(&BodyRow) -> bool) -> u64 {
    let mut objects = simulation.objects().iter().peekable();
    let of_row = |(number, row): (usize, &BodyRow)| {
        let particles =
            objects.next_if(|object| object.row == number).map_or(1, |object| object.particles);
        if counts(row) { particles * u64::from(row.count()) } else { 0 }
    };
    scene.rows.iter().enumerate().map(of_row).sum()
}

/// The size of the film as `.flip` and as text, if every body and bond stays.
pub fn expected(scene: &Scene, simulation: &Simulation, first: &Frame) -> [DecimalBytes; 2] {
    let moving = bodies(scene, simulation, |_| true)
        - first.bodies.iter().filter(|body| body.fixed).count() as u64;
    let turning = if first.motion.angle.is_empty() { 0 } else { moving };
    let costs = if simulation.rounding().is_some() {
        [[3, 12, 1, 20], [45, 40, 55, 80]]
    } else {
        [[20, 12, 12, 20], [80, 40, 70, 80]]
    };
    let (bonds, forces) =
        (first.bonds.len() as u64, first.forces.as_ref().map_or(0, Vec::len) as u64);
    let frame = |[body, turn, bond, force]: [u64; 4]| {
        100 + body * moving + turn * turning + bond * bonds + force * forces
    };
    costs.map(|costs| DecimalBytes((scene.room.last_frame() + 1) * frame(costs)))
}

/// A warning for a film that is to be text, if that would be huge.
pub fn hint(scene: &Scene, simulation: &Simulation, first: &Frame) -> Option<Diagnostic> {
    const HUGE: u64 = 100_000_000;
    let [binary, text] = expected(scene, simulation, first);
    (text.0 > HUGE).then(|| {
        Diagnostic::warning(
            format!("as text this film may take about {text}"),
            format!("name it `.flip` for about {binary}, quicker to write and to play"),
        )
    })
}
