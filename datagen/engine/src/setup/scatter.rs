//! Random places that overlap nothing.

use std::f64::consts::PI;

use flipbook_formats::scene::{Collide, Column, Layout, Span};
use flipbook_formats::{Diagnostic, Walls};
use glam::DVec2;

use super::{Group, Progress, galaxy, orbit};
use crate::collision::Occupancy;
use crate::math::{Aabb, Purpose, Rng, heading};
use crate::world::{Boundary, RoundedBox};

/// The share of a region that bodies can fill at random with few retries.
const LOOSE: f64 = 0.3;
/// Places that one body tries before the region counts as full.
const TRIES: usize = 20_000;

/// Places a row's bodies, the largest first. Those that would not bounce off each other are kept
/// apart only if there is ample room, and those that enter later wait for theirs then.
pub(super) fn place<'a>(
    group: &mut Group<'a>,
    taken: &mut Occupancy<'a>,
    progress: &Progress,
) -> Result<(), Diagnostic> {
    let (boundary, is_late) = (group.boundary(), group.row.is_late());
    let area: f64 = group.members.iter().map(|member| group.collider(member).area()).sum();
    let region = Region::of(group, area);
    let filled = area / region.area(&boundary, group.largest());
    let must_fit =
        matches!(group.collide(), Collide::Bounce | Collide::Shatter | Collide::Stick) && !is_late;
    let tries = match region {
        _ if must_fit && filled <= 1.0 => TRIES,
        Region::Galaxy { .. } if group.collide() == Collide::Pass => 0,
        _ if filled <= LOOSE || is_late => TRIES / 100,
        _ => 0,
    };
    let is_confined =
        boundary.walls == Walls::Bounce || matches!(region, Region::Box([None, None]));

    let mut order: Vec<usize> = (0..group.members.len()).collect();
    order.sort_by_cached_key(|&index| !group.collider(&group.members[index]).area().to_bits());
    let mut rng = group.rng(Purpose::Place, 0);
    for (done, index) in order.into_iter().enumerate() {
        let collider = group.collider(&group.members[index]);
        let own_region = group.is_indexed().then(|| Region::of_member(group, index));
        let region = own_region.as_ref().unwrap_or(&region);
        let (outer_box, offset) =
            (collider.outer_box(), region.given_axes() * group.offset(&group.members[index]));
        let is_inside =
            |at| !is_confined || boundary.holds(collider, at, 1e-9 * outer_box.reach().x);
        let mut draw = || {
            // A region that lies outside the walls is taken as it is.
            let mut draws =
                std::iter::repeat_with(|| region.draw(&boundary, outer_box, &mut rng) + offset);
            draws
                .by_ref()
                .take(100)
                .find(|&at| is_inside(at))
                .or_else(|| draws.next())
                .unwrap_or_default()
        };
        let free =
            std::iter::repeat_with(&mut draw).take(tries).find(|&at| taken.is_free(at, collider));
        if free.is_none() && must_fit {
            return Err(Diagnostic::error(
                format!(
                    "there is room for {done} of these {} bodies, which would cover {:.0} % of their region",
                    group.members.len(),
                    100.0 * filled
                ),
                "random places fill about half: make them fewer or smaller, give them more room, or use the layout `hex`",
            ));
        }
        progress.add(1);
        group.members[index].position = free.unwrap_or_else(draw);
        free.iter()
            .filter(|_| !is_late && !group.row.has(Column::Fluid))
            .for_each(|&at| taken.add(at, collider));
    }
    Ok(())
}

/// A random place for one more body like the first of a group, which is its row's `member`. It may not be free.
pub(super) fn any_place(group: &Group, member: usize, rng: &mut Rng) -> DVec2 {
    let (boundary, collider) = (group.boundary(), group.collider(&group.members[0]));
    let region = match group.is_indexed() {
        true => Region::of_member(group, member),
        false => Region::of(group, collider.area() * f64::from(group.row.count())),
    };
    let offset = region.given_axes() * group.offset(&group.members[0]);
    let mut draws =
        std::iter::repeat_with(|| region.draw(&boundary, collider.outer_box(), rng) + offset);
    let inside = draws
        .by_ref()
        .take(100)
        .find(|&at| !boundary.bounces() || boundary.holds(collider, at, 0.0));
    inside.or_else(|| draws.next()).unwrap_or_default()
}

/// Where a row's centres may lie.
enum Region {
    /// On each axis. `None` is all of the room.
    Box([Option<Span>; 2]),
    Annulus {
        centre: DVec2,
        inner: f64,
        outer: f64,
    },
    Galaxy {
        centre: DVec2,
        outer: f64,
    },
}

impl Region {
    /// `area` is that of all the bodies.
    fn of(group: &Group, area: f64) -> Self {
        let (centre, outer) = (group.centre(), group.spread());
        match group.row.layout() {
            _ if group.is_indexed() => Self::Box(Self::spans(group, area)),
            Layout::Galaxy => Self::Galaxy { centre, outer },
            Layout::Ring => {
                let inner = (outer * outer - area / (PI * LOOSE)).max(0.0).sqrt();
                Self::Annulus { centre, inner: inner.min(outer - group.widest()).max(0.0), outer }
            }
            _ if group.surrounds_host() => {
                let [inner, outer] = orbit::belt(group);
                Self::Annulus { centre, inner, outer }
            }
            Layout::Disc => Self::Annulus { centre, inner: 0.0, outer },
            _ => Self::Box(Self::spans(group, area)),
        }
    }

    /// The region of one body of a row whose `x` or `y` is a range that reads `i`.
    fn of_member(group: &Group, member: usize) -> Self {
        let (spans, middle) = (group.spans_of(member), group.point([None; 2]));
        Self::Box([0, 1].map(|axis| spans[axis].or(Some(Span::of(middle[axis])))))
    }

    /// Around one point with no `spread`, the bodies get as much room as they need.
    fn spans(group: &Group, area: f64) -> [Option<Span>; 2] {
        let spans = [Column::X, Column::Y].map(|column| group.row.span(column));
        let is_point = spans.iter().all(|span| span.is_some_and(Span::is_single));
        let needed = is_point.then(|| (area / LOOSE).sqrt() / 2.0 + group.largest().max_element());
        let Some(spread) = group.row.span(Column::Spread).map(|spread| spread.low).or(needed)
        else {
            return spans;
        };
        let middle = group.centre();
        [0, 1].map(|axis| {
            let span = spans[axis].unwrap_or(Span::of(middle[axis]));
            Some(Span { low: span.low - spread, high: span.high + spread })
        })
    }

    /// 1 on each axis that it has from the row's `x` or `y`, and else 0.
    fn given_axes(&self) -> DVec2 {
        let Self::Box(spans) = self else { return DVec2::ZERO };
        spans.map(|span| f64::from(span.is_some())).into()
    }

    /// The area that bodies of at most `size` can cover.
    fn area(&self, boundary: &Boundary, size: DVec2) -> f64 {
        let reach = size.max_element() / 2.0;
        let disc = |radius: f64| PI * radius.max(0.0) * radius.max(0.0);
        match *self {
            Self::Box(spans) => {
                (centres(spans, boundary, size / 2.0).size() + size).element_product()
            }
            Self::Annulus { inner, outer, .. } => disc(outer + reach) - disc(inner - reach),
            Self::Galaxy { outer, .. } => disc(outer + reach),
        }
    }

    fn draw(&self, boundary: &Boundary, outer_box: RoundedBox, rng: &mut Rng) -> DVec2 {
        let (one, other) = (rng.share(), rng.share());
        match *self {
            Self::Box(spans) => {
                let bounds = centres(spans, boundary, outer_box.reach());
                bounds.min + bounds.size() * DVec2::new(one, other)
            }
            Self::Annulus { centre, inner, outer } => {
                centre
                    + heading(360.0 * one)
                        * (inner * inner + other * (outer * outer - inner * inner)).sqrt()
            }
            Self::Galaxy { centre, outer } => {
                centre + heading(360.0 * one) * (outer * galaxy::radius(rng))
            }
        }
    }
}

/// The part of `spans` that keeps a body of this `reach` inside walls that bounce, if any does.
fn centres(spans: [Option<Span>; 2], boundary: &Boundary, reach: DVec2) -> Aabb {
    let mut bounds = boundary.bounds.grown(-reach.min(boundary.bounds.size() / 2.0));
    for (axis, span) in spans.into_iter().enumerate() {
        let Some(Span { low, high }) = span else { continue };
        let inside = (low.max(bounds.min[axis]), high.min(bounds.max[axis]));
        let is_confined = boundary.walls == Walls::Bounce && inside.0 <= inside.1;
        (bounds.min[axis], bounds.max[axis]) = if is_confined { inside } else { (low, high) };
    }
    bounds
}
