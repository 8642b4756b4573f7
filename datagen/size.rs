//! How large a film will be, as far as its first frame tells.

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::Frame;
use flipbook_formats::scene::Scene;
use indicatif::DecimalBytes;

/// As `.flip` and as text, if every body stays.
pub fn expected(scene: &Scene, first: &Frame) -> [DecimalBytes; 2] {
    let all: u64 = scene.rows.iter().map(|row| u64::from(row.count())).sum();
    let moving = all - first.bodies.iter().filter(|body| body.fixed).count() as u64;
    let per_body = if first.rounding.is_some() { [3, 45] } else { [20, 80] };
    per_body.map(|bytes| DecimalBytes((scene.room.last_frame() + 1) * (100 + bytes * moving)))
}

/// For a film that is to be text, if that would be huge.
pub fn hint(scene: &Scene, first: &Frame) -> Option<Diagnostic> {
    const HUGE: u64 = 100_000_000;
    let [binary, text] = expected(scene, first);
    (text.0 > HUGE).then(|| {
        Diagnostic::warning(
            format!("as text this film may take about {text}"),
            format!("name it `.flip` for about {binary}, quicker to write and to play"),
        )
    })
}
