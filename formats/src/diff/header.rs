//! Compares what holds for the whole of two films.

use super::{Comparer, Subject, or_absent, quoted};
use crate::animation::{Header, Look, classic};
use crate::{GraphPlace, Stage, View};

impl Comparer<'_> {
    pub(super) fn rooms(&mut self) {
        let room: Subject = &|| "the room".into();
        let stages = self.headers.each_ref().map(|Header { stage, .. }| {
            if self.found.in_whole_pixels {
                classic::stage(stage.width, stage.height)
            } else {
                *stage
            }
        });
        self.words(room, "width", stages.map(|stage: Stage| stage.width));
        self.words(room, "height", stages.map(|stage| stage.height));
        self.words(room, "scale", stages.map(|stage| stage.scale));
        self.words(room, "origin", stages.map(|stage| stage.origin));
        self.words(room, "fps", stages.map(|stage| stage.fps));
        self.words(room, "room_shape", stages.map(|stage| stage.room_shape));
        self.words(room, "background", stages.map(|stage| stage.background));
        self.words(room, "walls", stages.map(|stage| stage.walls));
        self.words(room, "units", self.headers.each_ref().map(|header| or_absent(header.units)));
        if !self.found.in_whole_pixels {
            self.pictures(room, self.headers.each_ref().map(Header::backdrop));
            self.views();
            self.captions();
            self.graphs();
            self.variables();
            self.soundtracks();
        }
    }

    fn views(&mut self) {
        let (view, views): (Subject, _) =
            (&|| "the view".into(), self.headers.each_ref().map(|header| &header.view));
        self.words(view, "trails", views.map(|view| view.trails));
        self.words(view, "zoom", views.map(|view| view.zoom));
        let point = |view: &View| view.look_x.zip(view.look_y).map(|(x, y)| format!("{x} {y}"));
        self.words(view, "look_at", views.map(|view| or_absent(point(view))));
        self.words(view, "follow", views.map(|view| quoted(&view.follow)));
        self.words(view, "color_by", views.map(|view| view.color_by));
        self.words(view, "names", views.map(|view| view.names));
        self.words(view, "vectors", views.map(|view| view.vectors));
        self.words(view, "grid", views.map(|view| or_absent(view.grid)));
        self.words(view, "forces", views.map(|view| view.forces));
        self.words(view, "strobe", views.map(|view| view.strobe));
        self.words(view, "turn_with", views.map(|view| quoted(&view.turn_with)));
        self.words(view, "follow_axis", views.map(|view| view.follow_axis));
        self.words(view, "follow_lag", views.map(|view| view.follow_lag));
        let picture = |view: &View| {
            view.picture_width.zip(view.picture_height).map(|(x, y)| format!("{x}x{y}"))
        };
        self.words(view, "picture", views.map(|view| or_absent(picture(view))));
        self.words(view, "spin_marks", views.map(|view| view.spin_marks));
        self.words(view, "legend", views.map(|view| view.legend));
        self.words(view, "motion_blur", views.map(|view| view.motion_blur));
        self.words(view, "pixel_snap", views.map(|view| view.pixel_snap));
        self.data(view, "font", self.headers.each_ref().map(|header| &header.font));
    }

    fn soundtracks(&mut self) {
        let (room, [a, b]): (Subject, _) =
            (&|| "the room".into(), self.headers.each_ref().map(|header| &header.soundtrack));
        self.words(room, "sound", [a.has_impacts, b.has_impacts]);
        self.data(room, "the list of recordings", [&a.recordings, &b.recordings]);
        self.words(room, "the number of sounds", [a.sounds.len(), b.sounds.len()]);
        for (number, (a, b)) in (1..).zip(a.sounds.iter().zip(&b.sounds)) {
            let subject: Subject = &|| format!("sound {number}");
            self.data(subject, "the instrument", [a.instrument, b.instrument]);
            self.words(subject, "volume", [a.volume, b.volume]);
            self.words(subject, "the number of notes", [a.notes.len(), b.notes.len()]);
            a.notes.iter().zip(&b.notes).for_each(|pair| self.data(subject, "a note", pair.into()));
        }
    }

    fn captions(&mut self) {
        let [a, b] = self.headers.each_ref().map(|header| &header.captions);
        self.words(&|| "the room".into(), "the number of captions", [a.len(), b.len()]);
        for (number, (a, b)) in (1..).zip(a.iter().zip(b)) {
            let (subject, both): (Subject, _) = (&|| format!("caption {number}"), [a, b]);
            self.words(subject, "text", both.map(|caption| quoted(&caption.text)));
            self.words(subject, "x", both.map(|caption| or_absent(caption.x)));
            self.words(subject, "y", both.map(|caption| or_absent(caption.y)));
            self.words(subject, "size", both.map(|caption| caption.size));
            self.words(subject, "color", both.map(|caption| or_absent(caption.color)));
            self.words(subject, "start", both.map(|caption| caption.start));
            self.words(subject, "end", both.map(|caption| or_absent(caption.end)));
            self.words(subject, "body", both.map(|caption| quoted(&caption.body)));
        }
    }

    fn graphs(&mut self) {
        let [a, b] = self.headers.each_ref().map(|header| &header.graphs);
        self.words(&|| "the room".into(), "the number of graphs", [a.len(), b.len()]);
        let place = |place| match place {
            GraphPlace::Corner(corner) => corner.to_string(),
            GraphPlace::Box([x, y, width, height]) => format!("{x} {y} {width} {height}"),
        };
        for (number, (a, b)) in (1..).zip(a.iter().zip(b)) {
            let (subject, both): (Subject, _) = (&|| format!("graph {number}"), [a, b]);
            self.words(subject, "y", both.map(|graph| quoted(&graph.y)));
            self.words(subject, "x", both.map(|graph| quoted(&graph.x)));
            self.words(subject, "body", both.map(|graph| quoted(&graph.body)));
            self.words(subject, "kind", both.map(|graph| graph.kind));
            self.words(subject, "place", both.map(|graph| place(graph.place)));
        }
    }

    fn variables(&mut self) {
        let [a, b] = self.headers.each_ref().map(|header| &header.variables);
        self.words(&|| "the room".into(), "the number of variables", [a.len(), b.len()]);
        for (number, (a, b)) in (1..).zip(a.iter().zip(b)) {
            let (subject, both): (Subject, _) = (&|| format!("variable {number}"), [a, b]);
            self.words(subject, "name", both.map(|variable| &variable.name));
            self.words(subject, "min", both.map(|variable| or_absent(variable.min)));
            self.words(subject, "max", both.map(|variable| or_absent(variable.max)));
            self.words(subject, "unit", both.map(|variable| quoted(&variable.unit)));
        }
    }

    pub(super) fn looks(&mut self, subject: Subject, looks: [&Look; 2]) {
        self.numbers(subject, "draw_radius", looks.map(|look| look.draw_radius.or(Some(0.0))));
        self.words(subject, "glow", looks.map(|look| look.glow));
        self.words(subject, "outline", looks.map(|look| or_absent(look.outline)));
        self.words(subject, "trails", looks.map(|look| or_absent(look.trails)));
        self.words(subject, "names", looks.map(|look| or_absent(look.names)));
        self.words(subject, "vectors", looks.map(|look| or_absent(look.vectors)));
        self.data(subject, "the timing of the animation", looks.map(|look| &look.picture_ends));
        self.words(subject, "fluid", looks.map(|look| look.fluid));
        self.words(subject, "the number of corners", looks.map(|look| look.points.len()));
        self.lists(subject, "a corner", looks.map(|look| look.points.as_flattened()));
        self.numbers(subject, "the thickness of the path", looks.map(|look| Some(look.thickness)));
        let [a, b] = looks.map(|look| {
            let curves = look.path.segments().map(|segment| segment.to_cubic());
            let points = curves.flat_map(|curve| [curve.p0, curve.p1, curve.p2, curve.p3]);
            points.flat_map(|point| [point.x, point.y]).collect::<Vec<_>>()
        });
        self.words(subject, "the number of pieces of the path", [a.len() / 8, b.len() / 8]);
        self.lists(subject, "a point of the path", [&a, &b]);
    }
}
