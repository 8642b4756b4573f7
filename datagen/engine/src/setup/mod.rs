//! Turns a scene's rows into bodies.

mod cells;
mod lattice;
mod scatter;

use flipbook_formats::Diagnostic;
use flipbook_formats::scene::{BodyRow, Column, Layout, Scene};
use glam::DVec2;
use scatter::Scatter;

use crate::dice::{Dice, Purpose};
use crate::geometry::Arena;
use crate::world::{Entrant, World};

/// One row with its bodies.
struct Group<'a> {
    scene: &'a Scene,
    /// The row's number among the rows of bodies, which keys its random numbers.
    number: usize,
    row: &'a BodyRow,
    members: &'a mut [Entrant],
}

pub(crate) fn populate(scene: &Scene) -> Result<World, Diagnostic> {
    let mut entrants = Vec::new();
    for (number, row) in scene.rows.iter().enumerate() {
        for member in 0..row.count() {
            entrants.push(cells::entrant(scene, number, member, entrants.len()));
        }
    }
    let mut scatter = Scatter::new(&entrants);
    // Scattered bodies keep clear of all that have a set place, in later rows too.
    for mut group in groups(scene, &mut entrants).filter(|group| !group.is_scattered()) {
        match group.row.layout() {
            Layout::Random => group.gather(),
            Layout::Grid => lattice::arrange(&mut group),
        }
        scatter.avoid(group.members);
    }
    for mut group in groups(scene, &mut entrants).filter(Group::is_scattered) {
        scatter.place(&mut group).map_err(|error| scene.locate(group.row, error))?;
    }
    let (mut world, arena) = (World::new(scene.room.clone()), Arena::new(&scene.room.stage));
    for entrant in entrants {
        let position =
            if entrant.body.fixed { entrant.position } else { arena.wrapped(entrant.position) };
        world.add(Entrant { position, ..entrant });
    }
    Ok(world)
}

fn groups<'a>(
    scene: &'a Scene,
    mut entrants: &'a mut [Entrant],
) -> impl Iterator<Item = Group<'a>> {
    scene.rows.iter().enumerate().filter_map(move |(number, row)| {
        let members = entrants.split_off_mut(..row.count() as usize)?;
        (!members.is_empty()).then_some(Group { scene, number, row, members })
    })
}

impl Group<'_> {
    fn dice(&self) -> Dice {
        Dice::new(self.scene.room.seed, Purpose::Place, self.number, 0)
    }

    /// Whether its bodies need a search for free places. One body with a number for `x` or `y`
    /// does not, nor do many that pass through each other and all start at one point.
    fn is_scattered(&self) -> bool {
        let spans = [Column::X, Column::Y].map(|column| self.row.span(column));
        let has_extent = spans.iter().flatten().any(|span| !span.is_single())
            || self.row.span(Column::Spread).is_some();
        let given = spans.iter().flatten().count();
        let is_set = match self.members.len() {
            1 => given > 0,
            _ => given == 2 && !self.is_solid(),
        };
        self.row.layout() == Layout::Random && (has_extent || !is_set)
    }

    fn is_solid(&self) -> bool {
        self.row.collide().unwrap_or(self.scene.room.collide)
            != flipbook_formats::scene::Collide::Pass
    }

    /// The point that `x` and `y` give. Without them, the middle of the room.
    fn centre(&self) -> DVec2 {
        let (middle, mut dice) = (Arena::new(&self.scene.room.stage).bounds.centre(), None);
        let mut draw = |column, middle| match self.row.span(column) {
            Some(span) if span.is_single() => span.low,
            Some(span) => span.at(dice.get_or_insert_with(|| self.dice()).share()),
            None => middle,
        };
        DVec2::new(draw(Column::X, middle.x), draw(Column::Y, middle.y))
    }

    /// Puts every body at the centre.
    fn gather(&mut self) {
        let centre = self.centre();
        self.members.iter_mut().for_each(|member| member.position = centre);
    }

    /// The width and height that hold any of its bodies.
    fn largest(&self) -> DVec2 {
        self.members
            .iter()
            .fold(DVec2::ZERO, |size, member| size.max(member.body.shape.size().into()))
    }
}
