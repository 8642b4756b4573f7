//! Paints the panel and the overlay over what the player has drawn.

use anyhow::Result;
use flipbook_render::Canvas;
use flipbook_viewer::theme::ACCENT;
use glam::DVec2;

use super::Editor;
use crate::editor::gestures::{Drag, Gesture, PointHandle};
use crate::editor::overlay::Overlay;
use crate::editor::panel::{self, State};
use crate::editor::projection::Figure;
use crate::editor::selection::Moment;

impl Editor<'_> {
    pub(super) fn paint(&mut self) -> Result<()> {
        let (path, layout) = (self.path()?, self.film_view.layout);
        let mut screen = std::mem::replace(&mut self.film_view.screen, Canvas::new(1, 1));
        let [undo, redo] = self.document.steps();
        let state = State {
            tool: self.tool,
            snaps: self.snaps,
            offers: [undo, redo, self.document.is_changed()],
            pointed: self.pointed,
        };
        panel::paint(&mut screen, self.panel(), &self.form, &self.readout(), &state);
        let mut painter = screen.painter();
        painter.clip_to(self.film_view.open_picture());
        if !self.film_view.shows_help
            && !self.film_view.asks_format
            && self.film_view.playback.shot().is_some()
        {
            self.paint_overlay(
                &mut Overlay { painter: &mut painter, projection: self.projection() },
                &path,
            );
        }
        if let Some(question) = self.question {
            self.dialog(question).paint(&mut screen.painter(), layout);
        }
        self.film_view.screen = screen;
        Ok(())
    }

    fn paint_overlay(&self, overlay: &mut Overlay, path: &[DVec2]) {
        overlay.edge(&self.film_view.header().stage);
        overlay.path(path);
        let preview = self.gesture.as_ref().and_then(Gesture::preview);
        if let Some(figure) = preview.or(self.selection.as_ref().map(Figure::of)) {
            overlay.figure(figure, self.handled().is_some());
        }
        for handle in PointHandle::of(self.form.subject, &self.document.now, overlay.projection) {
            overlay.point(handle.pixel, ACCENT);
        }
        let dragged = self.gesture.as_ref().and_then(|gesture| {
            if let Drag::Join(_, end) = gesture.kind { Some(end) } else { None }
        });
        let points: Vec<DVec2> = self
            .first_end
            .or(dragged)
            .map(|end| end.at)
            .into_iter()
            .chain(self.sketch.iter().copied())
            .collect();
        overlay.sketch(self.tool, &points, self.mouse);
    }

    /// The centre of the selected body in the frames to come.
    fn path(&mut self) -> Result<Vec<DVec2>> {
        const SECONDS: f64 = 3.0;
        /// Bodies, summed over those frames.
        const MOST: usize = 1_000_000;
        let player = self.film_view.player();
        let Some((key, version)) =
            self.selected.zip(self.filmed.clone()).filter(|_| !player.is_playing)
        else {
            return Ok(Vec::new());
        };
        let count = ((SECONDS * player.fps) as usize)
            .min(MOST / self.rough_moment().frame.bodies.len().max(1));
        let frames = self.film_view.playback.ahead(count as u64)?;
        Ok(frames
            .iter()
            .map_while(|frame| Some(Moment { scene: &version.scene, frame }.find(key)?.centre))
            .collect())
    }
}
