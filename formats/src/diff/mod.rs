//! Compares two films by their decoded values.
//!
//! It looks at the header, and in every frame at the time, the variables, the bodies and the bonds.
//! Totals, events and forces follow from those, and are left out. So is a value that one of the
//! films lacks.

mod header;

use std::fmt;
use std::ops::RangeInclusive;

use crate::animation::{Body, BondGeometry, Frame, Header, Motion, Reader, Shape, Source, classic};
use crate::{Diagnostic, ViewChange};

/// One value on which two films disagree.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// `None` if it concerns the whole film.
    pub frame: Option<u64>,
    /// What the value belongs to, such as `body 3 (moon)`. May be empty.
    pub subject: String,
    /// The id of the body that it belongs to.
    pub body: Option<u32>,
    /// Which value.
    pub quantity: &'static str,
    /// The value in each film.
    pub values: [String; 2],
    /// How far apart they are, if they are numbers.
    pub size: Option<f64>,
}

/// What a comparison found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// How many frames were compared.
    pub frames: u64,
    /// The first difference beyond the tolerance; `None` if the films agree.
    pub first: Option<Difference>,
    /// The largest difference between two numbers, within the tolerance or not.
    pub largest: Option<Difference>,
    /// Whether one film holds whole pixels only, so that the other was rounded to match.
    pub in_whole_pixels: bool,
}

/// Compares the `frames` of two films. Numbers may differ by `tolerance`.
pub fn compare(
    mut films: [&mut Reader; 2],
    frames: RangeInclusive<u64>,
    tolerance: f64,
) -> Result<Comparison, Diagnostic> {
    let headers = films.each_ref().map(|film| film.header().clone());
    let sources = headers.each_ref().map(|header| header.source);
    let in_whole_pixels =
        sources.contains(&Source::ClassicFilm) && sources.contains(&Source::ClassicScene);
    let mut comparer = Comparer {
        headers: &headers,
        tolerance,
        frame: None,
        body: None,
        newest_id: None,
        found: Comparison { in_whole_pixels, ..Comparison::default() },
    };
    comparer.rooms();
    films.iter_mut().try_for_each(|film| film.seek(*frames.start()))?;
    let mut pair = [Frame::default(), Frame::default()];
    for index in frames {
        comparer.frame = Some(index);
        let found = [films[0].read(&mut pair[0])?, films[1].read(&mut pair[1])?];
        if found != [true; 2] {
            comparer.words(&String::new, "this frame", found.map(presence));
            break;
        }
        for (frame, header) in pair.iter_mut().zip(&headers).filter(|_| in_whole_pixels) {
            *frame = classic::reduce(&header.stage, frame);
        }
        comparer.frames(&pair);
    }
    Ok(comparer.found)
}

fn presence(found: bool) -> &'static str {
    if found { "present" } else { "missing" }
}

fn or_absent(value: Option<impl fmt::Display>) -> String {
    value.map_or("absent".into(), |value| value.to_string())
}

fn quoted(text: &str) -> String {
    format!("{text:?}")
}

struct Comparer<'a> {
    headers: &'a [Header; 2],
    tolerance: f64,
    frame: Option<u64>,
    body: Option<u32>,
    /// The highest id whose look has been compared.
    newest_id: Option<u32>,
    found: Comparison,
}

/// Names what a value belongs to. It is called only for a value that differs.
type Subject<'a> = &'a dyn Fn() -> String;

impl Comparer<'_> {
    fn frames(&mut self, frames: &[Frame; 2]) {
        self.found.frames += 1;
        self.numbers(&String::new, "time", frames.each_ref().map(|frame| Some(frame.time)));
        for (index, variable) in self.headers[0].variables.iter().enumerate() {
            let values = frames.each_ref().map(|frame| frame.variables.get(index).copied());
            let subject: Subject = &|| format!("variable {}", variable.name);
            self.words(
                subject,
                "value",
                frames.each_ref().map(|frame| or_absent(frame.text_of(index).map(quoted))),
            );
            self.numbers(subject, "value", values);
        }
        let [a, b] = frames.each_ref().map(|frame| &frame.bodies[..]);
        for places in by_id(a.iter().map(|body| body.id), b.iter().map(|body| body.id)) {
            let side = usize::from(places[0].is_none());
            let body = &frames[side].bodies[places[side].unwrap_or(0)];
            self.body = Some(body.id);
            let header = &self.headers[side];
            let subject: Subject = &|| match header.name(body) {
                name if name.is_empty() => format!("body {}", body.id),
                name => format!("body {} ({name})", body.id),
            };
            let [Some(i), Some(j)] = places else {
                self.words(subject, "the body", places.map(|place| presence(place.is_some())));
                continue;
            };
            let values = [frames[0].motion.values(i), frames[1].motion.values(j)];
            for (column, quantity) in Motion::NAMES.into_iter().enumerate() {
                self.numbers(subject, quantity, values.map(|values| values[column]));
            }
            self.bodies(subject, [&a[i], &b[j]]);
            if let [Some(one), Some(other)] = frames.each_ref().map(|frame| frame.shard(body.id)) {
                self.words(
                    subject,
                    "the number of corners",
                    [one.points.len(), other.points.len()],
                );
                self.lists(
                    subject,
                    "a corner",
                    [one, other].map(|shard| shard.points.as_flattened()),
                );
            }
            self.numbers(
                subject,
                "inertia",
                frames.each_ref().map(|frame| frame.stored_inertia(body.id)),
            );
        }
        self.body = None;
        self.bonds(frames);
        self.view_changes(frames.each_ref().map(|frame| &frame.view_changes[..]));
    }

    fn view_changes(&mut self, [a, b]: [&[ViewChange]; 2]) {
        let view: Subject = &|| "the view".into();
        self.words(view, "the number of changes", [a.len(), b.len()]);
        for both in a.iter().zip(b).map(<[_; 2]>::from) {
            self.words(
                view,
                "a change",
                both.map(|change| format!("{} {}", change.setting, change.value)),
            );
            self.numbers(view, "the frame of a change", both.map(|change| Some(change.position)));
            self.words(view, "ease", both.map(|change| change.ease));
        }
    }

    fn bonds(&mut self, frames: &[Frame; 2]) {
        let [a, b] = frames.each_ref().map(|frame| &frame.bonds[..]);
        for places in by_id(a.iter().map(|bond| bond.id), b.iter().map(|bond| bond.id)) {
            let bonds = [places[0].map(|i| a[i]), places[1].map(|j| b[j])];
            let subject: Subject =
                &|| format!("bond {}", bonds[0].or(bonds[1]).map_or(0, |bond| bond.id));
            self.words(subject, "the bond", bonds.map(|bond| presence(bond.is_some())));
            let [Some(i), Some(j)] = places else { continue };
            self.words(subject, "kind", [a[i].kind, b[j].kind]);
            self.words(subject, "a", [a[i].a, b[j].a]);
            self.words(subject, "b", [a[i].b, b[j].b]);
            let [one, other] = frames.each_ref().map(|frame| &frame.loads);
            self.numbers(subject, "length", [one.length[i], other.length[j]].map(Some));
            self.numbers(subject, "force", [one.force[i], other.force[j]].map(Some));
            let geometries = frames.each_ref().map(|frame| {
                let row = frame.bond_geometry.binary_search_by_key(&a[i].id, |bond| bond.id);
                row.ok().map(|row| &frame.bond_geometry[row])
            });
            if let [Some(one), Some(other)] = geometries {
                self.geometries(subject, [one, other]);
            }
        }
    }

    fn geometries(&mut self, subject: Subject, both: [&BondGeometry; 2]) {
        self.lists(subject, "the pin on b", both.map(|bond| &bond.pin_b[..]));
        self.lists(subject, "the axis", both.map(|bond| &bond.axis[..]));
        self.lists(subject, "a limit", both.map(|bond| &bond.travel[..]));
        self.words(subject, "color", both.map(|bond| or_absent(bond.color)));
        self.words(subject, "width", both.map(|bond| or_absent(bond.width)));
        self.words(subject, "the number of pulleys", both.map(|bond| bond.over.len()));
        for (a, b) in both[0].over.iter().zip(&both[1].over) {
            self.words(subject, "a pulley", [a.id, b.id]);
            self.words(subject, "anticlockwise", [a.is_anticlockwise, b.is_anticlockwise]);
        }
    }

    fn bodies(&mut self, subject: Subject, bodies: [&Body; 2]) {
        let measures = bodies.map(|body| body.shape.measures());
        let kind = |body: &Body| match body.shape {
            Shape::Disc { .. } => "disc",
            Shape::Rectangle { .. } => "rectangle",
            Shape::Ring { .. } => "ring",
        };
        self.words(subject, "shape", bodies.map(kind));
        for (index, quantity) in ["thickness", "arc"].into_iter().enumerate() {
            self.numbers(subject, quantity, bodies.map(|body| body.shape.ring_measures()[index]));
        }
        for (index, quantity) in ["radius", "width", "height"].into_iter().enumerate() {
            self.numbers(subject, quantity, measures.map(|measures| measures[index]));
        }
        self.numbers(subject, "mass", bodies.map(|body| body.mass));
        self.words(subject, "color", bodies.map(|body| body.color));
        // Looks are slow to compare and never change, so once for each body is enough.
        if self.newest_id < Some(bodies[0].id) {
            self.newest_id = Some(bodies[0].id);
            self.words(subject, "name", [0, 1].map(|side| self.headers[side].name(bodies[side])));
            let looks = [0, 1].map(|side| self.headers[side].looks.get(bodies[side].look as usize));
            if let [Some(one), Some(other)] = looks {
                self.looks(subject, [one, other]);
            }
            self.pictures(subject, [0, 1].map(|side| self.headers[side].picture(bodies[side])));
        }
    }

    fn pictures(&mut self, subject: Subject, pictures: [Option<&crate::Picture>; 2]) {
        let size = |picture: Option<&crate::Picture>| match picture {
            Some(picture) => format!("{}x{}", picture.width(), picture.height()),
            None => "none".into(),
        };
        self.words(subject, "picture", pictures.map(size));
        if let [Some(a), Some(b)] = pictures
            && let Some(pair) = a.pixels().iter().zip(b.pixels()).find(|(a, b)| a != b)
        {
            self.words(subject, "a pixel of the picture", pair.into());
        }
    }

    /// Compares what is either the same or not.
    fn words<T: PartialEq + fmt::Display>(
        &mut self,
        subject: Subject,
        quantity: &'static str,
        values: [T; 2],
    ) {
        if values[0] != values[1] && self.found.first.is_none() {
            let values = values.map(|value| value.to_string());
            self.found.first = Some(Difference {
                frame: self.frame,
                subject: subject(),
                body: self.body,
                quantity,
                values,
                size: None,
            });
        }
    }

    /// The same for what has no spelling of its own.
    fn data<T: PartialEq + fmt::Debug>(
        &mut self,
        subject: Subject,
        quantity: &'static str,
        values: [T; 2],
    ) {
        if values[0] != values[1] {
            self.words(subject, quantity, values.map(|value| format!("{value:?}")));
        }
    }

    /// Compares two lists of numbers, as far as both go.
    fn lists(&mut self, subject: Subject, quantity: &'static str, [a, b]: [&[f64]; 2]) {
        a.iter().zip(b).for_each(|(&a, &b)| self.numbers(subject, quantity, [Some(a), Some(b)]));
    }

    fn numbers(&mut self, subject: Subject, quantity: &'static str, values: [Option<f64>; 2]) {
        let [Some(a), Some(b)] = values else { return };
        if a == b || a.to_bits() == b.to_bits() {
            return;
        }
        let size = if (a - b).is_nan() { f64::INFINITY } else { (a - b).abs() };
        let difference = || {
            let values = [a, b].map(|value| format!("{value:?}"));
            Some(Difference {
                frame: self.frame,
                subject: subject(),
                body: self.body,
                quantity,
                values,
                size: Some(size),
            })
        };
        if size > self.tolerance && self.found.first.is_none() {
            self.found.first = difference();
        }
        if self.found.largest.as_ref().is_none_or(|largest| largest.size < Some(size)) {
            self.found.largest = difference();
        }
    }
}

/// Walks two rising lists of ids together, and gives each id's place in both.
fn by_id(
    a: impl Iterator<Item = u32>,
    b: impl Iterator<Item = u32>,
) -> impl Iterator<Item = [Option<usize>; 2]> {
    let (mut a, mut b) = (a.enumerate().peekable(), b.enumerate().peekable());
    std::iter::from_fn(move || {
        let id = a.peek().into_iter().chain(b.peek()).map(|&(_, id)| id).min()?;
        let is_next = |&(_, own): &(usize, u32)| own == id;
        Some([a.next_if(is_next), b.next_if(is_next)].map(|entry| Some(entry?.0)))
    })
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let frame = self.frame.map(|frame| format!("frame {frame}"));
        let subject = Some(self.subject.clone()).filter(|subject| !subject.is_empty());
        let place: Vec<String> = frame.into_iter().chain(subject).collect();
        let [a, b] = &self.values;
        write!(
            f,
            "{}: {} is {a} in the first film and {b} in the second",
            place.join(", "),
            self.quantity
        )?;
        self.size.map_or(Ok(()), |size| write!(f, ", {size:?} apart"))
    }
}
