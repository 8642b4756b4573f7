//! What the mouse does in the picture, with each tool.

use anyhow::Result;
use flipbook_formats::animation::BondKind;
use flipbook_formats::scene::Description;
use flipbook_formats::scene::draft::Table;
use glam::DVec2;

use super::Editor;
use crate::editor::actions::{Action, End, pair, word};
use crate::editor::commands::Tool;
use crate::editor::gestures::{Drag, Gesture, PointHandle, caption_place};
use crate::editor::projection::Figure;
use crate::editor::selection::{BodyKey, Selection};
use crate::editor::shapes;

/// Pixels of the controls by which a click may miss a body, and a handle.
const REACH: f64 = 6.0;
const HANDLE_REACH: f64 = 8.0;

impl Editor<'_> {
    /// The bodies at a pixel, the uppermost first, and each object once.
    fn bodies_at(&self, pixel: DVec2) -> Vec<Selection> {
        let Some((moment, shot)) = self.moment().zip(self.film_view.playback.shot()) else {
            return Vec::new();
        };
        let indices = shot.bodies_at(
            &self.film_view.playback.camera(),
            pixel,
            REACH * self.film_view.layout.unit,
        );
        let mut keys: Vec<BodyKey> =
            indices.into_iter().map(|index| BodyKey::of(&moment.frame.bodies[index])).collect();
        keys.dedup_by_key(|key| (key.row, key.member));
        keys.into_iter().take(2).filter_map(|key| moment.find(key)).collect()
    }

    /// The selected body, if it has handles to turn and to resize it.
    pub(super) fn handled(&self) -> Option<Selection> {
        let rows = &self.document.now.scene.rows;
        let is_solid =
            |own: &Selection| rows.get(own.body.look as usize).is_some_and(|row| !row.is_object());
        self.selection.filter(|own| {
            is_solid(own) && !matches!(self.tool, Tool::Bond(_) | Tool::Polygon | Tool::Track)
        })
    }

    fn handle_at(&self, pixel: DVec2) -> Option<Drag> {
        let (projection, reach) = (self.projection(), HANDLE_REACH * self.film_view.layout.unit);
        let mut handles: Vec<(DVec2, Drag)> = Vec::new();
        if let Some(own) = self.selection {
            handles.push((projection.tip(own.centre, own.velocity), Drag::Aim(own)));
            let others = projection
                .handles(Figure::of(&own))
                .into_iter()
                .zip([Drag::Turn(own), Drag::Resize(own)]);
            handles.extend(others.filter(|_| self.handled().is_some()));
            // A small body must still be easy to take hold of.
            handles.retain(|(at, _)| {
                at.distance(pixel) < projection.camera.to_canvas(own.centre).distance(pixel) - 1.0
            });
        }
        let points = PointHandle::of(self.form.subject, &self.document.now, projection);
        handles.extend(points.into_iter().map(|handle| (handle.pixel, Drag::Point(handle))));
        handles.into_iter().find(|(at, _)| at.distance(pixel) < reach).map(|(_, drag)| drag)
    }

    /// Where a bond is attached for a pixel. Near the centre of mass, and on an object, that is the centre.
    fn end_at(&self, pixel: DVec2, body: Option<Selection>) -> End {
        let projection = self.projection();
        let is_central = |own: &Selection| {
            let is_object = self.rough_moment().row(own).is_object()
                && self.tool != Tool::Bond(BondKind::Hinge);
            is_object
                || projection.camera.to_canvas(own.centre).distance(pixel)
                    < HANDLE_REACH * projection.unit
        };
        End { body, at: body.filter(is_central).map_or(projection.place(pixel), |own| own.centre) }
    }

    /// A press in the picture. False if it is the player's, to pan with.
    pub(super) fn press(&mut self, at: DVec2) -> Result<bool> {
        // In slow motion the picture lies between two frames.
        let was_playing = std::mem::take(&mut self.film_view.player_mut().is_playing);
        self.film_view.draw_picture()?;
        self.look_at_selection();
        (self.film_view.player_mut().is_playing, self.film_view.shows_help) = (was_playing, false);
        let found = self.bodies_at(at).first().copied();
        let drag = match (self.tool, self.handle_at(at), found) {
            _ if self.moment().is_none() => return Ok(false),
            (Tool::Bond(kind), ..) => Drag::Join(kind, self.end_at(at, found)),
            (Tool::Polygon | Tool::Track, ..) => return Ok(self.add_to_sketch(at)),
            (_, Some(handle), _) => handle,
            (Tool::Image | Tool::Caption, ..) => return Ok(self.start_typed(at)),
            (Tool::Aim, _, Some(own)) => Drag::Aim(own),
            (_, _, Some(own)) => Drag::Move(own),
            (Tool::Move | Tool::Aim, ..) => {
                self.select(None);
                return Ok(false);
            }
            (tool, ..) => Drag::Add(tool),
        };
        match drag {
            Drag::Move(own) | Drag::Aim(own) => self.select(Some(BodyKey::of(&own.body))),
            Drag::Add(_) => self.select_row(Table::Bodies, self.count(Table::Bodies)),
            _ => {}
        }
        self.begin(drag, at);
        Ok(true)
    }

    /// Starts a caption or an image, whose text or file is typed next.
    fn start_typed(&mut self, at: DVec2) -> bool {
        let (projection, table) =
            (self.projection(), if self.tool == Tool::Image { Table::Bodies } else { Table::Text });
        let number = self.count(table);
        self.select_row(table, number);
        if table == Table::Text {
            let cells =
                [vec![word("text", "Caption")], pair(["x", "y"], caption_place(projection, at))]
                    .concat();
            self.act(Action::Row(table, number, cells));
        } else {
            let cells = [("name", self.document.now.draft.free_name("image"))].into_iter();
            let place = ["x", "y"]
                .into_iter()
                .zip(projection.place(at).to_array().map(|value| value.to_string()));
            let fields = cells
                .chain(place)
                .filter_map(|(name, text)| Some((Description::of(table, name)?, text)));
            self.form.pending = fields.collect();
        }
        self.focus_on(if table == Table::Text { "text" } else { "sprite" });
        self.tool = Tool::Move;
        true
    }

    /// A click on the first corner of a polygon, or on the last point of either, ends it.
    fn add_to_sketch(&mut self, at: DVec2) -> bool {
        let projection = self.projection();
        let is_here = |point: Option<&DVec2>| {
            point.is_some_and(|&point| {
                point == projection.place(at)
                    || projection.camera.to_canvas(point).distance(at) < REACH * projection.unit
            })
        };
        if is_here(self.sketch.last())
            || (self.tool == Tool::Polygon && is_here(self.sketch.first()))
        {
            self.finish_sketch();
        } else {
            self.sketch.push(projection.place(at));
        }
        true
    }

    pub(super) fn finish_sketch(&mut self) {
        let number = self.count(Table::Bodies);
        match shapes::through(self.tool, self.projection(), &self.sketch) {
            None if self.sketch.is_empty() => {}
            None => self.film_view.notify("click more points first"),
            Some(action) => {
                if self.act(action) {
                    self.choose(Tool::Move);
                    self.select_row(Table::Bodies, number);
                }
            }
        }
    }

    /// The film stands still for as long as the mouse holds something.
    pub(super) fn begin(&mut self, kind: Drag, at: DVec2) {
        self.gesture = Some(Gesture {
            kind,
            base: self.document.now.clone(),
            header: self.film_view.header().clone(),
            frame: self.rough_moment().frame.clone(),
            projection: self.projection(),
            from: at,
            to: at,
            is_drag: false,
            has_acted: false,
            was_playing: std::mem::take(&mut self.film_view.player_mut().is_playing),
        });
        self.drag(at);
    }

    pub(super) fn drag(&mut self, to: DVec2) {
        let Some(mut gesture) = self.gesture.take() else { return };
        gesture.go_to(to);
        gesture.has_acted |=
            self.act_on(&gesture.actions(), &gesture.base, &gesture.frame, gesture.has_acted)
                == Some(true);
        self.gesture = Some(gesture);
    }

    pub(super) fn release(&mut self, at: DVec2) {
        self.drag(at);
        let Some(gesture) = self.gesture.take() else { return };
        if let Drag::Join(kind, pressed) = gesture.kind {
            self.join(kind, pressed, at, gesture.is_drag);
        }
        self.film_view.player_mut().is_playing = gesture.was_playing;
    }

    /// A drag joins its two ends. A click joins what overlaps there, or else waits for a second click.
    fn join(&mut self, kind: BondKind, pressed: End, at: DVec2, is_drag: bool) {
        let key = |end: End| end.body.map(|own| (own.body.look, own.body.member, own.body.id));
        let other_than = |end: End| {
            self.bodies_at(at)
                .into_iter()
                .find(|&own| key(End { body: Some(own), ..end }) != key(end))
        };
        let ends = match (is_drag, self.first_end, kind) {
            (true, ..) => Some([pressed, self.end_at(at, other_than(pressed))]),
            (_, Some(first), _) => Some([first, self.end_at(at, other_than(first))]),
            (_, None, BondKind::Hinge) => {
                Some([End { body: other_than(pressed), ..pressed }, pressed])
            }
            (_, None, BondKind::Weld) => {
                other_than(pressed).map(|body| [End { body: Some(body), ..pressed }, pressed])
            }
            _ => None,
        };
        self.first_end = ends.is_none().then_some(pressed);
        let number = self.count(Table::Bonds);
        match ends {
            Some(ends) if self.act(Action::Join(kind, ends)) => {
                self.select_row(Table::Bonds, number)
            }
            Some(_) => {}
            None => self.film_view.notify("now click the other end"),
        }
    }
}
