//! Finds bodies by what rules know of them, while their indices stay the same.

use std::collections::BTreeMap;

use flipbook_formats::scene::{Member, Target};

use super::growth::{depths, is_obstacle};
use crate::world::{Party, World};

/// It lists the bodies when it is first asked, and later only those that are new. None that it gives is gone.
#[derive(Default)]
pub(crate) struct Finder {
    members: BTreeMap<Member, Vec<usize>>,
    count: usize,
    /// The ids in order, each with its index.
    ids: Option<Vec<[u32; 2]>>,
    obstacles: Option<Vec<usize>>,
    depths: Option<Vec<f64>>,
}

impl Finder {
    /// The indices have changed.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    fn between(&mut self, world: &World, [first, last]: [Member; 2]) -> Vec<usize> {
        for index in std::mem::replace(&mut self.count, world.len())..world.len() {
            self.members.entry(world.member(index)).or_default().push(index);
        }
        let all = self.members.range(first..=last).flat_map(|(_, indices)| indices);
        all.copied().filter(|&index| !world.material[index].is_gone).collect()
    }

    /// The world would list its bodies anew after each change of a colour.
    fn index_of(&mut self, world: &World, id: u32) -> Option<usize> {
        let ids = self.ids.get_or_insert_with(|| {
            let (bodies, indices) = world.in_order_of_id();
            let index = |rank: usize| indices.map_or(rank as u32, |indices| indices[rank]);
            bodies.iter().enumerate().map(|(rank, body)| [body.id, index(rank)]).collect()
        });
        Some(ids[ids.binary_search_by_key(&id, |own| own[0]).ok()?][1] as usize)
    }

    /// The particles or the fragments of a body of the scene, or that body itself.
    pub fn member(&mut self, world: &World, member: Member) -> Vec<usize> {
        self.between(world, [member; 2])
    }

    /// The body itself, or all particles of its object.
    pub fn parts(&mut self, world: &World, party: &Party) -> Vec<usize> {
        match party.is_particle {
            true => self.member(world, party.member),
            false => self.all(world, Some(&Target::Id(party.id))),
        }
    }

    /// The bodies that a cell names, or else all that are not fixed.
    pub fn all(&mut self, world: &World, target: Option<&Target>) -> Vec<usize> {
        let is_there = |&index: &usize| !world.material[index].is_gone;
        match target {
            None => {
                (0..world.len()).filter(is_there).filter(|&own| !world.bodies[own].fixed).collect()
            }
            Some(Target::Id(id)) => {
                self.index_of(world, *id).filter(is_there).into_iter().collect()
            }
            Some(Target::Rows(rows, member)) => {
                let members = member.map_or([0, u32::MAX], |member| [member; 2]);
                let of_row =
                    |&row: &u32| self.between(world, members.map(|member| Member { row, member }));
                rows.iter().flat_map(of_row).collect()
            }
        }
    }

    /// The deepest overlap of a body with another, as it was before any rule of this instant changed a size.
    pub fn depth(&mut self, world: &World, index: usize) -> f64 {
        self.depths.get_or_insert_with(|| depths(world)).get(index).copied().unwrap_or(0.0)
    }

    /// The bodies that others have to give way to.
    pub fn obstacles(&mut self, world: &World) -> &[usize] {
        let list = || (0..world.len()).filter(|&index| is_obstacle(world, index)).collect();
        self.obstacles.get_or_insert_with(list)
    }
}
