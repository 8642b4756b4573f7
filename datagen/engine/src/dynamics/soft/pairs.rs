//! Makes contacts of the pairs whose boxes overlap, and finds their points anew as they move.

use flipbook_formats::animation::Weave;
use flipbook_formats::scene::Collide;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::block::{FAR, Geometry, LEAST_LOAD, Pairing};
use super::patches::Found;
use super::{Side, SoftSolver};
use crate::collision::{Other, PairKey, Posed, Surface, for_each_part};
use crate::dynamics::{CachedContact, ContactCache};
use crate::math::{Aabb, in_order, set_bits};
use crate::tolerances::{APART, CORE, FAT_MARGIN, FAT_SUBSTEPS, MOST_OVERLAPS};
use crate::world::{Boundary, RoundedBox, World};

/// A pair with a body of several parts, or a wall and a body with corners. Each pair of parts, or each corner,
/// gets a contact when it comes near.
#[derive(Serialize, Deserialize)]
pub(super) struct Compound {
    key: PairKey,
    /// The pairs of parts that have a contact, in order. Against a wall they are the part and its
    /// corner.
    listed: Vec<[u32; 2]>,
    /// The sum of the two distances moved at which more may come near.
    due: f64,
}

/// The points of a contact at present.
struct Points {
    geometry: Geometry,
    /// Where each is from the centre of the key's body.
    anchors: [DVec2; 2],
    separation: f64,
}

impl SoftSolver {
    /// It starts with the loads that `contact_cache` has for it. One that was far has `None`, and can only overlap by an impact.
    pub(super) fn add_pair(
        &mut self,
        world: &World,
        index: usize,
        other: Other,
        contact_cache: Option<&ContactCache>,
        h: f64,
    ) {
        let key = PairKey::of(world, index, other, [0; 2]);
        // The smaller body has the fewer partners.
        let size = |index: usize| (self.sides[index].radius, index);
        let (owner, partner) = match other.index() {
            Some(other) if size(other) < size(index) => (other, Other::Body(index as u32)),
            _ => (index, other),
        };
        if !self.partners.insert(owner, partner) || self.is_heaped(world, key) {
            return;
        }
        let pairing = self.pairing(world, key);
        let has_outcome = key.other.index().is_some()
            && key.bodies().any(|index| world.collide(index) != Collide::Bounce);
        self.is_dissipative |= pairing.restitution < 1.0 || pairing.friction > 0.0 || has_outcome;
        self.counts[0] += 1;
        let is_round =
            key.bodies().all(|index| RoundedBox::from(world.bodies[index].shape).is_disc());
        let is_single = |index: usize| world.upright(index).is_convex();
        let no_rests = ContactCache::new();
        if is_round && pairing.mobilities[1].x > 0.0 {
            let radii = pairing.bodies().map(|index| self.sides[index as usize].reach.x);
            let force = contact_cache.map_or(DVec2::X * LEAST_LOAD, |contact_cache| {
                contact_cache
                    .get(&key)
                    .map_or(DVec2::ZERO, |resting| resting.forces(&[DVec2::ZERO])[0])
            });
            let [own, other] = pairing.bodies().map(|index| world.position[index as usize]);
            let reach = radii[0] + radii[1] + APART * pairing.tolerance;
            let distance = own.distance_squared(other);
            let force = if contact_cache.is_none()
                && distance > (radii[0] + radii[1]) * (radii[0] + radii[1])
            {
                DVec2::ZERO
            } else {
                force
            };
            self.add_discs(&pairing, radii, force, distance > reach * reach);
        } else if is_round || (key.other.index().is_some() && key.bodies().all(is_single)) {
            self.add_outlines(world, &pairing, contact_cache.unwrap_or(&no_rests), h);
        } else {
            let mut compound = Compound { key, listed: Vec::new(), due: 0.0 };
            self.add_near_parts(world, &mut compound, contact_cache.unwrap_or(&no_rests), h);
            self.compounds.push(compound);
        }
    }

    /// Of bodies that all overlap, each is moved out of only a few at a time. Tells whether a pair has to wait.
    fn is_heaped(&mut self, world: &World, key: PairKey) -> bool {
        let Some(other) = key.other.index().filter(|&other| self.is_member[other]) else {
            return false;
        };
        let both = [key.body as usize, other];
        if both.iter().any(|&index| self.sides[index].overlaps >= MOST_OVERLAPS) {
            return true;
        }
        let depth = self.sides[both[0]].half.min(self.sides[other].half).min_element();
        if world.position[both[0]].distance_squared(world.position[other]) < 3.0 * depth * depth {
            both.into_iter().for_each(|index| self.sides[index].overlaps += 1);
        }
        false
    }

    fn pairing(&self, world: &World, key: PairKey) -> Pairing {
        let (body, other) = (key.body as usize, key.other.index());
        let sides = [&self.sides[body], other.map_or(&Side::WALL, |other| &self.sides[other])];
        Pairing {
            key,
            mobilities: [sides[0].mobility, sides[1].mobility],
            tolerance: sides[0].tolerance.min(sides[1].tolerance),
            restitution: world.restitution(body, other),
            friction: world.friction(body, other),
            static_friction: world.static_friction(body, other),
            fuses: other.is_some_and(|other| world.collide(body).max(world.collide(other)).fuses()),
        }
    }

    fn add_discs(&mut self, pairing: &Pairing, radii: [f64; 2], force: DVec2, is_apart: bool) {
        self.is_changed = true;
        if pairing.friction > 0.0 {
            let (block, lane) = self.contacts.rough_discs.add(pairing, is_apart);
            block.set_radii(lane, radii);
            block.set_loads(lane, [force, DVec2::ZERO]);
        } else {
            let (block, lane) = self.contacts.smooth_discs.add(pairing, is_apart);
            block.set_radii(lane, radii);
            block.set_loads(lane, [force, DVec2::ZERO]);
        }
    }

    fn add_outlines(
        &mut self,
        world: &World,
        pairing: &Pairing,
        contact_cache: &ContactCache,
        h: f64,
    ) {
        let key = pairing.key;
        let Points { geometry, anchors, .. } = self.points(world, pairing, h);
        let forces = match key.other {
            Other::Body(_) => forces_at(contact_cache.get(&key), &geometry, anchors),
            Other::Wall(_) => {
                let resting = contact_cache.get(&PairKey { parts: [key.parts[0], 0], ..key });
                let within = geometry.radii[1] + pairing.tolerance;
                [
                    resting.map_or(DVec2::ZERO, |resting| resting.force_near(anchors[0], within)),
                    DVec2::ZERO,
                ]
            }
        };
        let (block, lane) = self.contacts.outlines[usize::from(pairing.mobilities[1].x == 0.0)]
            .add(pairing, geometry.is_apart);
        block.set_geometry(lane, pairing, &geometry);
        block.set_loads(lane, forces);
        self.is_changed = true;
    }

    pub(super) fn pose<'a>(&self, world: &'a World, index: usize) -> Posed<'a> {
        Posed {
            collider: world.upright(index).with_rotor(self.rotors[index]),
            position: world.position[index],
        }
    }

    fn points(&self, world: &World, pairing: &Pairing, h: f64) -> Points {
        let (key, body) = (pairing.key, pairing.key.body as usize);
        let own = self.pose(world, body);
        let Found { patch, offset, range, turning_radius } =
            self.find_patch(world, pairing, &own, h);
        // Each side's frame, and its centre from the origin of that frame. The ground has the frame of the room.
        let mut frames = [
            (self.rotors[body], own.position, DVec2::ZERO),
            (DVec2::X, DVec2::ZERO, own.position + offset),
        ];
        let mut image = DVec2::ZERO;
        if let Some(other) = key.other.index().filter(|_| pairing.mobilities[1].x > 0.0) {
            frames[1] = (self.rotors[other], own.position + offset, DVec2::ZERO);
            image = (offset - (world.position[other] - own.position))
                * if patch.is_reversed { -1.0 } else { 1.0 };
        }
        let [first, second] = if patch.is_reversed { [frames[1], frames[0]] } else { frames };
        let back = |rotor: DVec2, vector: DVec2| DVec2::new(rotor.x, -rotor.y).rotate(vector);
        let corner = |corner: DVec2| back(second.0, corner + second.2);
        let first_corner = patch.corners[0].map_or(DVec2::ZERO, |corner| corner + second.2);
        let geometry = Geometry {
            is_reversed: patch.is_reversed,
            is_apart: patch.corners[0].is_none() || patch.separation > APART * pairing.tolerance,
            surface: match patch.surface {
                Surface::Face(normal) => Surface::Face(back(first.0, normal)),
                surface => surface,
            },
            origin: back(first.0, patch.origin + first.2),
            corners: [patch.corners[0].map(corner), patch.corners[1].map(corner)],
            radii: patch.radii,
            found_at: [back(first.0, second.1 - first.1 + first_corner), back(first.0, second.0)],
            range,
            turning_radius,
            image,
        };
        let anchor = |corner: Option<DVec2>| {
            corner.unwrap_or_default() + if patch.is_reversed { DVec2::ZERO } else { offset }
        };
        Points { geometry, anchors: patch.corners.map(anchor), separation: patch.separation }
    }

    /// Finds the points of the contacts that have moved too far, and the parts that have come near.
    pub(super) fn follow_pairs(&mut self, world: &World, h: f64) {
        let stale = std::mem::take(&mut self.stale);
        let found = in_order(stale.len(), 32, |part| {
            let lanes = stale[part].iter().flat_map(|&address| {
                set_bits(address.lanes[0].into()).map(move |lane| (address, lane))
            });
            let find = |(address, lane)| {
                let (contact, mut resting) =
                    (self.contacts.contact(address, lane), CachedContact::default());
                super::block::Contact { slack: 0.0, ..contact }.add_to(&mut resting);
                let Points { geometry, anchors, separation } =
                    self.points(world, &contact.pairing, h);
                let mut forces = forces_at(Some(&resting), &geometry, anchors);
                // A point that comes over the seam of two edges has sagged under a load, and is no new overlap.
                let is_curved = |index: usize| world.upright(index).is_curved();
                let is_taken_over = contact.gaps[0] >= FAR && separation < 0.0;
                if is_taken_over && contact.pairing.key.bodies().any(is_curved) {
                    forces[0].x = LEAST_LOAD;
                }
                (address, lane, contact.pairing, forces, geometry)
            };
            vec![lanes.map(find).collect::<Vec<_>>()]
        });
        for (address, lane, pairing, forces, geometry) in found.iter().flatten() {
            let block = self.contacts.outlines_at(*address);
            block.set_geometry(*lane, pairing, geometry);
            block.set_loads(*lane, *forces);
            self.is_changed = true;
        }
        let (mut compounds, contact_cache) =
            (std::mem::take(&mut self.compounds), ContactCache::new());
        for compound in &mut compounds {
            if self.distances_moved(compound.key) + 2.0 * self.ways(world, compound.key, h)
                > compound.due
            {
                self.add_near_parts(world, compound, &contact_cache, h);
            }
        }
        self.compounds = compounds;
    }

    fn distances_moved(&self, key: PairKey) -> f64 {
        key.bodies().map(|index| self.sides[index].distance_moved).sum()
    }

    /// An upper bound on how far any points of the two bodies go in `time`.
    fn ways(&self, world: &World, key: PairKey, time: f64) -> f64 {
        key.bodies()
            .map(|index| self.sides[index].speed(world.velocity[index], self.spins[index]) * time)
            .sum()
    }

    fn add_near_parts(
        &mut self,
        world: &World,
        compound: &mut Compound,
        contact_cache: &ContactCache,
        h: f64,
    ) {
        /// The margins that are tried, in units of the least: far pairs are seldom looked at.
        const MARGINS: [f64; 3] = [16.0, 4.0, 1.0];
        let (key, boundary) = (compound.key, Boundary::new(&world.room.stage));
        let own = self.pose(world, key.body as usize);
        let other = key.other.index().map(|index| self.pose(world, index));
        let tolerance = self.sides[key.body as usize].tolerance;
        let least = 2.0 * FAT_MARGIN * tolerance + self.ways(world, key, FAT_SUBSTEPS / 2.0 * h);
        let mut found = Vec::new();
        for margin in MARGINS.map(|factor| factor * least) {
            let around = Aabb::around(DVec2::ZERO, DVec2::splat(margin));
            found.clear();
            match &other {
                Some(other) => {
                    for_each_part([&own, other], &boundary, around, |parts| found.push(parts))
                }
                None if own.collider.is_curved() => {
                    own.for_each_wall(&boundary, around, |wall, edge| {
                        found.extend((Other::Wall(wall) == key.other).then_some([edge, 0]))
                    })
                }
                None => own.for_each_wall(&boundary, around, |wall, part| {
                    for (number, &corner) in (0..).zip(own.collider.piece(part).convex().corners())
                    {
                        let (gap, _) =
                            boundary.gap(wall, RoundedBox::default(), own.position + corner);
                        found.extend(
                            (Other::Wall(wall) == key.other && gap < margin)
                                .then_some([part, number]),
                        );
                    }
                }),
            }
            found.retain(|parts| compound.listed.binary_search(parts).is_err());
            compound.due = self.distances_moved(key) + margin;
            if found.is_empty() {
                return;
            }
        }
        for &parts in &found {
            self.add_outlines(
                world,
                &self.pairing(world, PairKey { parts, ..key }),
                contact_cache,
                h,
            );
        }
        self.counts[0] += found.len();
        compound.listed.append(&mut found);
        compound.listed.sort_unstable();
    }

    /// Gives the particles of springs that are squeezed a core, so that an object is not turned inside out.
    pub fn add_cores(&mut self, world: &World, links: &[usize]) {
        for link in links.iter().map(|&number| &world.bonds.links[number]) {
            let (id, [a, b]) = (link.id as usize, link.indices());
            if self.has_core.get(id) == Some(&true)
                || link.weave == Weave::None
                || !link.is_whole()
                || !self.has(a)
                || !self.has(b)
            {
                continue;
            }
            self.has_core.resize(self.has_core.len().max(id + 1), false);
            self.has_core[id] = true;
            let key = PairKey::of(world, a, Other::Body(b as u32), [0; 2]);
            let distance = Boundary::new(&world.room.stage)
                .nearest(world.position[b] - world.position[a])
                .length();
            let pairing = Pairing { friction: 0.0, fuses: false, ..self.pairing(world, key) };
            self.add_discs(
                &pairing,
                [distance.min(CORE * link.length) / 2.0; 2],
                DVec2::ZERO,
                false,
            );
        }
    }
}

/// The old forces, each at the nearest of the new points.
fn forces_at(
    resting: Option<&CachedContact>,
    geometry: &Geometry,
    anchors: [DVec2; 2],
) -> [DVec2; 2] {
    match (resting, geometry.corners.iter().flatten().count()) {
        (Some(resting), count @ 1..) => resting.forces(&anchors[..count]),
        _ => [DVec2::ZERO; 2],
    }
}
