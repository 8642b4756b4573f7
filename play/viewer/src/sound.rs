//! The sound of a film, with each note on the side of the picture where its cause shows.

use flipbook_formats::View;
use flipbook_formats::animation::Header;
use flipbook_render::{Camera, FrameSource, ShotBuilder};
use flipbook_sound::{Score, Span, Track};

/// The sound of a span of a film that is seen with a view in a picture of a size. It reads each frame once,
/// and stops with the first error of `goes_on`.
pub fn track<'a, S: FrameSource>(
    header: &'a Header,
    span: Span,
    shots: &mut ShotBuilder<S>,
    (view, [width, height]): (&View, [u32; 2]),
    goes_on: impl Fn() -> Result<(), S::Error>,
) -> Result<Track<'a>, S::Error> {
    let mut score = Score::new(header, span);
    let (first, last) = score.frames().into_inner();
    let end = shots.cache.source.wait_for(last + 1)?.saturating_sub(1);
    let mut frames = shots.cache.frames(&[2, 1, 0].map(|back| first.saturating_sub(back)))?;
    for index in first..=last.min(end) {
        goes_on()?;
        let take =
            score.is_heard(&frames[2]).then(|| shots.build_bare(index as f64, view)).transpose()?;
        frames.push(shots.cache.frame(end.min(index + 1))?);
        if let Some(take) = take {
            let camera = Camera::new(&take.shot(header), width as usize, height as usize);
            let (middle, width) = (camera.window.centre().x, camera.window.size().x);
            let pan = |point: [f64; 2]| 2.0 * (camera.to_canvas(point.into()).x - middle) / width;
            score.add(std::array::from_fn(|place| &*frames[place]), pan);
        }
        frames.remove(0);
    }
    Ok(score.finish())
}
