//! Random places that overlap nothing.

use flipbook_formats::scene::{Column, Span};
use flipbook_formats::{Diagnostic, Walls};
use glam::DVec2;

use super::Group;
use crate::geometry::{Arena, Bounds, Grid, Hull, quantile};
use crate::world::Entrant;

/// The share of a region that bodies can fill at random with few retries.
const LOOSE: f64 = 0.3;
/// Places that one body tries before the region counts as full.
const TRIES: usize = 20_000;

/// The bodies that have their places.
pub(super) struct Scatter {
    grid: Grid,
    placed: Vec<(DVec2, Hull)>,
}

impl Scatter {
    pub fn new(entrants: &[Entrant]) -> Self {
        let size = |index: usize| DVec2::from(entrants[index].body.shape.size()).max_element();
        let mut grid = Grid::default();
        grid.reset(1.5 * quantile(entrants.len(), 0.5, size), entrants.len());
        Self { grid, placed: Vec::new() }
    }

    pub fn avoid(&mut self, entrants: &[Entrant]) {
        for entrant in entrants {
            let hull = Hull::from(entrant.body.shape);
            self.grid.insert(self.placed.len(), Bounds::around(entrant.position, hull.reach()));
            self.placed.push((entrant.position, hull));
        }
    }

    fn is_free(&self, arena: &Arena, position: DVec2, hull: Hull) -> bool {
        let (bounds, mut is_free) = (Bounds::around(position, hull.reach()), true);
        arena.for_each_image(bounds, self.grid.extent(), |shift| {
            self.grid.search(bounds.shifted(shift), |key| {
                let (other_position, other) = self.placed[key];
                is_free &= (hull + other).gap(other_position - position - shift).0 > 0.0;
            });
        });
        is_free
    }

    /// Places a row's bodies, the largest first. Bodies that pass through others are kept apart
    /// only if there is ample room.
    pub fn place(&mut self, group: &mut Group) -> Result<(), Diagnostic> {
        let arena = Arena::new(&group.scene.room.stage);
        let area: f64 =
            group.members.iter().map(|member| Hull::from(member.body.shape).area()).sum();
        let region = Region::of(group, area);
        let room = region
            .within(&arena, group.largest() / 2.0)
            .grown(group.largest() / 2.0)
            .size()
            .element_product();
        let is_solid = group.is_solid();
        let tries = match (is_solid, area / room) {
            (true, filled) if filled <= 1.0 => TRIES,
            (false, filled) if filled <= LOOSE => TRIES / 100,
            _ => 0,
        };

        let mut order: Vec<usize> = (0..group.members.len()).collect();
        order.sort_by_cached_key(|&index| {
            !Hull::from(group.members[index].body.shape).area().to_bits()
        });
        let mut dice = group.dice();
        for (done, index) in order.into_iter().enumerate() {
            let hull = Hull::from(group.members[index].body.shape);
            let bounds = region.within(&arena, hull.reach());
            let mut draw = || bounds.min + bounds.size() * DVec2::new(dice.share(), dice.share());
            let free = std::iter::repeat_with(&mut draw)
                .take(tries)
                .find(|&at| self.is_free(&arena, at, hull));
            if free.is_none() && is_solid {
                let (count, percent) = (group.members.len(), 100.0 * area / room);
                return Err(Diagnostic::error(
                    format!(
                        "there is room for {done} of these {count} bodies, which would cover {percent:.0} % of their region"
                    ),
                    "random places fill about half: make them fewer or smaller, give them more room, or use the layout `grid`",
                ));
            }
            group.members[index].position = free.unwrap_or_else(draw);
            if free.is_some() {
                self.avoid(&group.members[index..=index]);
            }
        }
        Ok(())
    }
}

/// Where a row's centres may lie, on each axis. `None` is all of the room.
struct Region([Option<Span>; 2]);

impl Region {
    /// `area` is that of all the bodies. Around a point with no `spread`, they get enough room.
    fn of(group: &Group, area: f64) -> Self {
        let spans = [Column::X, Column::Y].map(|column| group.row.span(column));
        let is_point = spans.iter().all(|span| span.is_some_and(Span::is_single));
        let spread = group.row.span(Column::Spread).map(|spread| spread.low);
        let Some(spread) = spread
            .or(is_point.then(|| (area / LOOSE).sqrt() / 2.0 + group.largest().max_element()))
        else {
            return Self(spans);
        };
        let middle = group.centre();
        Self([0, 1].map(|axis| {
            let span = spans[axis].unwrap_or(Span::of(middle[axis]));
            Some(Span { low: span.low - spread, high: span.high + spread })
        }))
    }

    /// The centres that keep a body of this `reach` inside walls that bounce, if there are any.
    fn within(&self, arena: &Arena, reach: DVec2) -> Bounds {
        let mut bounds = arena.bounds.grown(-reach.min(arena.bounds.size() / 2.0));
        for (axis, span) in self.0.iter().enumerate() {
            let Some(Span { low, high }) = *span else { continue };
            let inside = (low.max(bounds.min[axis]), high.min(bounds.max[axis]));
            let is_confined = arena.walls == Walls::Bounce && inside.0 <= inside.1;
            (bounds.min[axis], bounds.max[axis]) = if is_confined { inside } else { (low, high) };
        }
        bounds
    }
}
