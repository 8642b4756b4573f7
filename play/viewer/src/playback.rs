//! One film on a canvas, as the viewer has chosen to see it.

use std::sync::Arc;

use flipbook_formats::View;
use flipbook_formats::animation::{Frame, Header};
use flipbook_render::{Camera, Canvas, FrameSource, Renderer, Shot, ShotBuilder, ShotData};

use crate::viewer::{Refusal, ViewContext};
use crate::{Command, Pointer, Viewer};

/// A film being shown.
pub struct Playback<S> {
    shots: ShotBuilder<S>,
    header: Header,
    /// What the viewer has chosen.
    pub viewer: Viewer,
    renderer: Renderer,
    /// The picture, what it was made from, and how it was seen.
    picture: Canvas,
    drawn: Option<(f64, View, bool)>,
    take: Option<ShotData>,
    camera: Camera,
}

impl<S: FrameSource<Error: Send> + Send> Playback<S> {
    /// Starts with this view, on a canvas of one pixel.
    pub fn new(source: S, view: View) -> Self {
        let header = source.header().clone();
        Self {
            shots: ShotBuilder::new(source),
            viewer: Viewer::new(header.stage.fps, view),
            header,
            renderer: Renderer::default(),
            picture: Canvas::new(1, 1),
            drawn: None,
            take: None,
            camera: Camera::default(),
        }
    }

    /// Where the frames come from.
    pub fn source(&self) -> &S {
        &self.shots.cache.source
    }

    /// What holds for the whole film.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The picture that was last drawn.
    pub fn picture(&self) -> &Canvas {
        &self.picture
    }

    /// The camera of that picture, moved by what the viewer has done since.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// What that picture shows.
    pub fn shot(&self) -> Option<Shot<'_>> {
        self.take.as_ref().map(|take| take.shot(&self.header))
    }

    /// Tells the clock how long the film has become.
    pub fn measure(&mut self) -> Result<(), S::Error> {
        self.viewer.player.length = self.shots.cache.source.length()?;
        Ok(())
    }

    /// The frame of another film that is at the time which is asked for.
    fn wanted_of(&self, other: &S) -> u64 {
        let player = &self.viewer.player;
        (player.wanted() as f64 * other.header().stage.fps / player.fps).round() as u64
    }

    /// Whether another film has come as far as this one is shown, or as far as it ever will.
    pub fn is_reached_by(&self, other: &mut S) -> Result<bool, S::Error> {
        let length = other.length()?;
        Ok(!length.is_growing
            || length.frames > self.wanted_of(other).min(length.expected.saturating_sub(1)))
    }

    /// Goes over to another film at the same time. What the viewer has chosen stays, unless `view` has changed it.
    pub fn switch_to(&mut self, mut source: S, view: View) -> Result<(), S::Error> {
        let wanted = self.wanted_of(&source);
        let player = &mut self.viewer.player;
        (player.length, player.fps) = (source.length()?, source.header().stage.fps);
        player.go_to(wanted);
        self.viewer.adopt(view);
        (self.header, self.shots) = (source.header().clone(), ShotBuilder::new(source));
        (self.take, self.drawn) = (None, None);
        Ok(())
    }

    /// Up to `count` frames from the one on screen.
    pub fn ahead(&mut self, count: u64) -> Result<Vec<Arc<Frame>>, S::Error> {
        let player = &self.viewer.player;
        let wanted: Vec<u64> =
            (player.frame()..player.length.frames).take(count as usize).collect();
        self.shots.cache.frames(&wanted)
    }

    /// Gives the canvas a size.
    pub fn resize(&mut self, width: usize, height: usize) {
        if (width.max(1), height.max(1)) != (self.picture.width(), self.picture.height()) {
            (self.picture, self.drawn) = (Canvas::new(width, height), None);
        }
    }

    /// Brings the picture up to date, and tells whether it changed. The end of a growing film changes it too,
    /// since graphs and scales are of the whole film.
    pub fn draw(&mut self) -> Result<bool, S::Error> {
        let Viewer { player, view, .. } = &self.viewer;
        let wanted = Some((player.shown(), view.clone(), player.length.is_growing));
        if player.length.frames == 0 || self.drawn == wanted {
            return Ok(false);
        }
        self.take = None;
        let take = self.shots.build(player.shown(), view)?;
        let ahead = Some(player.frame() + 1).filter(|&next| {
            player.is_playing && !player.is_reversed && next < player.length.frames
        });
        let (camera, held) = rayon::join(
            || self.renderer.draw(&take.shot(&self.header), &mut self.picture),
            || ahead.map_or(Ok(()), |next| self.shots.cache.prefetch(next)),
        );
        (self.camera, self.take, self.drawn) = (camera, Some(take), wanted);
        held.map(|()| true)
    }

    /// Does what the viewer asks for.
    pub fn obey(&mut self, command: Command) -> Result<(), Refusal> {
        let Self { header, camera, take, viewer, .. } = self;
        viewer.obey(command, &mut ViewContext { header, camera, take: take.as_ref() })
    }

    /// Pans, zooms or selects a body. `unit` is the size of a pixel of the controls, in those of the picture.
    pub fn point(&mut self, pointer: Pointer, unit: f64) {
        let Self { header, camera, take, viewer, .. } = self;
        viewer.point(pointer, unit, &mut ViewContext { header, camera, take: take.as_ref() });
    }
}
