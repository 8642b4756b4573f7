//! Turns a scene's rows into bodies.

mod cells;
mod galaxy;
mod group;
mod lattice;
mod memory;
mod object;
mod orbit;
mod progress;
mod redraft;
mod reshape;
mod scatter;
mod support;

use std::collections::BTreeMap;

use fearless_simd::Level;
use flipbook_formats::scene::{Collide, Column, Layout, Member, Scene};
use flipbook_formats::{Diagnostic, limits};
use glam::DVec2;
use group::Group;
pub(crate) use group::offset_from_place;
pub(crate) use lattice::neighbours;
pub use memory::memory_needed;
pub use object::Object;
pub(crate) use object::{SoftMaterial, enter};
use progress::Progress;
pub(crate) use reshape::{reshape, set_fixed};

use crate::collision::Occupancy;
use crate::world::{BodyDef, Boundary, Outlines, World};

/// A body that enters after the start.
#[derive(Clone, Copy)]
pub(crate) struct PendingBody {
    pub start: f64,
    pub soft_material: Option<SoftMaterial>,
    /// The body as it would enter if its host were where the scene puts it.
    pub draft: BodyDef,
    /// The position and velocity of its host, as the scene gives them.
    host_draft: [DVec2; 2],
    /// Keys the random numbers of its row.
    key: u64,
}

/// The world at the start, and the bodies that are yet to enter it.
pub(crate) struct Population {
    pub world: World,
    pub pending_bodies: Vec<PendingBody>,
    /// The bodies of each row that a rule may copy.
    pub originals: BTreeMap<u32, Vec<PendingBody>>,
    pub objects: Vec<Object>,
}

/// `report` is told the share that is done, from time to time.
pub(crate) fn populate(
    scene: &Scene,
    level: Level,
    report: &dyn Fn(f64),
) -> Result<Population, Diagnostic> {
    let (mut world, mut pending_bodies) = (World::new(scene, level), Vec::new());
    let outlines = world.outlines.clone();
    let progress = Progress::new(scene, report);
    let mut groups = draft(scene, &outlines, &progress);
    let objects = measure_error(&groups)?;
    place(scene, &mut groups, &progress)?;
    launch(scene, &mut groups);
    let boundary = Boundary::new(&scene.room.stage);
    world.reserve(
        groups.iter().filter(|group| !group.row.is_late()).map(|group| group.members.len()).sum(),
    );
    let mut originals: BTreeMap<_, _> =
        redraft::copied_rows(scene).into_iter().map(|row| (row, Vec::new())).collect();
    for group in groups {
        let host_draft = group.host.map_or([DVec2::ZERO; 2], |host| [host.position, host.velocity]);
        for (member, &draft) in (0..).zip(&group.members) {
            let position =
                if draft.body.fixed { draft.position } else { boundary.wrapped(draft.position) };
            let soft_material = cells::soft_material(&group, member);
            progress.add(1);
            let pending =
                |start| PendingBody { start, soft_material, draft, host_draft, key: group.key };
            if let Some(own) = originals.get_mut(&draft.material.row) {
                own.push(pending(0.0));
            }
            match group.row.is_late() {
                true => pending_bodies.push(pending(cells::start(&group, member))),
                false => _ = enter(scene, &mut world, BodyDef { position, ..draft }, soft_material),
            }
        }
    }
    world.compact();
    Ok(Population { world, pending_bodies, originals, objects })
}

/// Checks every object, and describes the first of each row.
fn measure_error(groups: &[Group]) -> Result<Vec<Object>, Diagnostic> {
    let (mut objects, mut allowance) = (Vec::new(), (limits::BONDS / 4) as f64);
    for group in groups {
        for (member, whole) in (0..).zip(&group.members) {
            let Some(soft_material) = cells::soft_material(group, member) else { break };
            let object = object::measure_error(
                group.scene,
                group.outlines,
                whole,
                soft_material,
                &mut allowance,
            );
            let object = object.map_err(|error| group.scene.locate(group.row, error))?;
            objects.extend((member == 0).then_some(object));
        }
    }
    Ok(objects)
}

/// What keys each row's random numbers. It goes by the row's name, so that other rows can come and go
/// without changing it.
pub(crate) fn row_keys(scene: &Scene) -> Vec<u64> {
    let mut namesakes = BTreeMap::<&str, u64>::new();
    let keys = scene.rows.iter().map(|row| {
        let name = scene.looks[row.look() as usize].name.as_str();
        let earlier = namesakes.entry(name).and_modify(|count| *count += 1).or_default();
        name.bytes()
            .fold(*earlier, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
    });
    keys.collect()
}

/// Every row's bodies, not yet placed.
fn draft<'a>(scene: &'a Scene, outlines: &'a Outlines, progress: &Progress) -> Vec<Group<'a>> {
    let mut ordinals = [0, 0];
    let groups = (0..).zip(&scene.rows).zip(row_keys(scene)).map(|((number, row), key)| {
        let mut group =
            Group { scene, outlines, row, key, host: None, support: None, members: Vec::new() };
        let ordinal = &mut ordinals[usize::from(row.is_late())];
        group.members = (0..row.count())
            .inspect(|_| progress.add(1))
            .map(|member| cells::def(&group, number, member, *ordinal + member))
            .collect();
        *ordinal += row.count();
        group
    });
    groups.collect()
}

/// The rows that have bodies.
fn filled(groups: &[Group]) -> Vec<usize> {
    (0..groups.len()).filter(|&row| !groups[row].members.is_empty()).collect()
}

/// How many hosts and supports a row has above it: 1 for a planet, 2 for its moon.
fn depth(scene: &Scene, row: usize) -> usize {
    let above = |row: usize| scene.rows[row].support().or(scene.rows[row].host());
    std::iter::successors(above(row), |body| above(body.row as usize))
        .take(scene.rows.len())
        .count()
}

/// The row at the bottom of the stack that a row is in.
fn base(scene: &Scene, row: usize) -> usize {
    let below = |&row: &usize| scene.rows[row].support().map(|support| support.row as usize);
    std::iter::successors(Some(row), below).take(scene.rows.len()).last().unwrap_or(row)
}

fn def_of(groups: &[Group], body: Option<Member>) -> Option<BodyDef> {
    body.and_then(|body| groups[body.row as usize].members.get(body.member as usize).copied())
}

/// Gives every body its position. Set places come first, so that scattered bodies keep clear of
/// them, and hosts and supports come before what depends on them.
fn place(scene: &Scene, groups: &mut [Group], progress: &Progress) -> Result<(), Diagnostic> {
    let is_random = |group: &Group| group.is_scattered() || group.is_spread_over_support();
    let mut order: Vec<usize> = filled(groups);
    order.sort_by_cached_key(|&row| {
        (
            !groups[base(scene, row)].is_set(),
            depth(scene, row),
            is_random(&groups[row]),
            scene.rows[row].is_late(),
        )
    });

    let outer_boxes: Vec<_> =
        groups.iter().filter(|group| !group.row.is_late()).flat_map(Group::outer_boxes).collect();
    let boundary = Boundary::new(&scene.room.stage);
    let mut taken = Occupancy::new(boundary, outer_boxes.len(), |index| outer_boxes[index]);
    // Bodies that enter later wait for others to move on, which fixed ones never do.
    let mut scenery =
        Occupancy::new(boundary, outer_boxes.len().min(1000), |index| outer_boxes[index]);
    drop(outer_boxes);
    let last_scattered = order.iter().rposition(|&row| is_random(&groups[row]));
    for (turn, &row) in order.iter().enumerate() {
        groups[row].host = def_of(groups, scene.rows[row].host());
        groups[row].support = def_of(groups, scene.rows[row].support());
        let group = &mut groups[row];
        let (is_late, is_scattered) = (group.row.is_late(), group.is_scattered());
        if is_scattered {
            let obstacles = if is_late { &mut scenery } else { &mut taken };
            scatter::place(group, obstacles, progress)
                .map_err(|error| scene.locate(group.row, error))?;
        } else {
            lattice::arrange(group);
            if let Some(support) = group.support {
                support::set_down(group, &support, &taken)
                    .map_err(|error| scene.locate(group.row, error))?;
            }
            progress.add(group.members.len());
        }
        let is_obstacle = !is_late && !group.row.has(Column::Fluid) && last_scattered > Some(turn);
        for member in group.members.iter().filter(|_| is_obstacle) {
            if !is_scattered {
                taken.add(member.position, group.collider(member));
            }
            if member.body.fixed && group.collide() != Collide::Pass {
                scenery.add(member.position, group.collider(member));
            }
        }
    }
    Ok(())
}

/// Adds the velocities of orbits, galaxies and supports, hosts and supports first.
fn launch(scene: &Scene, groups: &mut [Group]) {
    let mut order = filled(groups);
    order.sort_by_cached_key(|&row| depth(scene, row));
    for &row in &order {
        let host = scene.rows[row].host().map(|host| (host.row as usize, host.member as usize));
        if let Some((host_row, member)) = host.filter(|_| galaxy::carries_its_host(&groups[row])) {
            groups[host_row].members[member].velocity = galaxy::drift(&groups[row]);
        }
        groups[row].host = host.map(|(row, member)| groups[row].members[member]);
        match groups[row].row.layout() {
            Layout::Galaxy => galaxy::spin(&mut groups[row]),
            _ => orbit::launch(&mut groups[row]),
        }
        if let Some(support) = def_of(groups, scene.rows[row].support()) {
            support::carry(&mut groups[row], &support);
        }
    }
}

impl PendingBody {
    /// The body as it enters now. `None` while the body that it orbits is not in the room.
    pub fn def(&self, scene: &Scene, world: &World) -> Option<BodyDef> {
        let row = &scene.rows[self.draft.material.row as usize];
        let mut def = self.draft;
        if let Some(host) = row.host() {
            let is_host = |&index: &usize| {
                world.material[index].row == host.row && world.bodies[index].member == host.member
            };
            let mut now = world.def((0..world.len()).find(is_host)?);
            if now.material.is_particle {
                let particles = || (0..world.len()).filter(is_host);
                let mass: f64 = particles().map(|index| world.mass(index)).sum();
                let mean = |vectors: &[DVec2]| {
                    particles().map(|index| vectors[index] * world.mass(index)).sum::<DVec2>()
                        / mass
                };
                (now.body.mass, now.position, now.velocity) =
                    (Some(mass), mean(&world.position), mean(&world.velocity));
            }
            let then =
                BodyDef { position: self.host_draft[0], velocity: self.host_draft[1], ..now };
            if !(row.has(Column::X) || row.has(Column::Y)) {
                def.position += now.position - then.position;
            }
            let circling = |around: &BodyDef, body: &BodyDef, room| {
                orbit::velocity(room, around, body, row.sense())
            };
            def.velocity +=
                circling(&now, &def, &world.room) - circling(&then, &self.draft, &scene.room);
        }
        Some(def)
    }

    pub fn may_yet_enter(&self, time: f64) -> bool {
        self.draft.material.end > time
    }
}
