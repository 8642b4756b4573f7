//! Warnings for scenes that are valid, and usually not what was meant.

use flipbook_formats::animation::Body;
use flipbook_formats::scene::{Collide, Column, Layout, Scene};
use flipbook_formats::{Diagnostic, Walls};

use crate::collision::Occupancy;
use crate::forces::charges_act;
use crate::math::Aabb;
use crate::world::{Boundary, World};

/// How a message refers to a body.
pub(crate) fn name(scene: &Scene, body: &Body) -> String {
    match scene.looks[body.look as usize].name_of(body) {
        name if name.is_empty() => format!("body {}", body.id),
        name => format!("`{name}` (body {})", body.id),
    }
}

/// At most one warning of each kind, about the world at its start.
pub(crate) fn on(scene: &Scene, world: &World) -> Vec<Diagnostic> {
    let advisor = Advisor { scene, world, boundary: Boundary::new(&world.room.stage) };
    let is_film = scene.room.last_frame() > 0;
    let about_motion = [
        Advisor::overlap,
        Advisor::weak_gravity,
        Advisor::upward_gravity,
        Advisor::no_attraction,
        Advisor::bouncing_galaxy,
        Advisor::no_softening,
        Advisor::vast_charges,
    ];
    let about_motion =
        about_motion.into_iter().filter(|_| is_film).filter_map(|check| check(&advisor));
    let about_room = [Advisor::metres_as_pixels, Advisor::outside, Advisor::oversized];
    about_room.into_iter().filter_map(|check| check(&advisor)).chain(about_motion).collect()
}

struct Advisor<'a> {
    scene: &'a Scene,
    world: &'a World,
    boundary: Boundary,
}

impl Advisor<'_> {
    /// A warning at the row of the first of `bodies`. `cause` goes on from its name.
    fn about(
        &self,
        mut bodies: impl Iterator<Item = usize>,
        cause: &str,
        remedy: &str,
    ) -> Option<Diagnostic> {
        let first = bodies.next()?;
        let more = match bodies.count() {
            0 => String::new(),
            count => format!(" (and so for {count} more)"),
        };
        let warning = Diagnostic::warning(
            format!("{} {cause}{more}", name(self.scene, &self.world.bodies[first])),
            remedy,
        );
        Some(self.scene.locate(&self.scene.rows[self.world.material[first].row as usize], warning))
    }

    fn all(&self) -> std::ops::Range<usize> {
        0..self.world.len()
    }

    fn outside(&self) -> Option<Diagnostic> {
        let Self { world, boundary, .. } = self;
        let margin = if boundary.walls == Walls::Bounce { 0.0 } else { 1.0 };
        let near = boundary.bounds.grown(boundary.bounds.size() * margin);
        let is_far = |&index: &usize| {
            let is_scenery = world.bodies[index].fixed && margin == 0.0;
            let near = if is_scenery { near.grown(near.size()) } else { near };
            !near.overlaps(Aabb::around(world.position[index], world.outer_box(index).reach()))
        };
        // Without walls some bodies may well be far from those that the film is about.
        let far = self.all().filter(is_far).count();
        if boundary.walls == Walls::Open && world.len() - far >= far.max(2) {
            return None;
        }
        let Aabb { min, max } = boundary.bounds;
        let remedy = format!(
            "the room spans x {:?} to {:?} and y {:?} to {:?}: check `origin`, and set `scale` to the length of one pixel",
            min.x, max.x, min.y, max.y
        );
        self.about(self.all().filter(is_far), "starts far outside the room", &remedy)
    }

    /// A radius that comes from a mass, and reaches over another body's centre or all of the room.
    fn oversized(&self) -> Option<Diagnostic> {
        let Self { scene, world, boundary } = self;
        let is_sized_by_mass = |&index: &usize| {
            let row = &scene.rows[world.material[index].row as usize];
            row.has(Column::Mass)
                && ![
                    Column::Radius,
                    Column::Width,
                    Column::Points,
                    Column::Text,
                    Column::Path,
                    Column::Sprite,
                    Column::Density,
                ]
                .into_iter()
                .any(|size| row.has(size))
        };
        let largest = self
            .all()
            .filter(is_sized_by_mass)
            .max_by(|&a, &b| world.mass(a).total_cmp(&world.mass(b)))?;
        let radius = world.outer_box(largest).radius;
        let is_swallowed = |other: usize| {
            other != largest
                && world.position[other].distance(world.position[largest]) < radius
                && world.mass(other) < world.mass(largest) / 4.0
        };
        let is_oversized =
            2.0 * radius > boundary.bounds.size().max_element() || self.all().any(is_swallowed);
        let cause = format!("has the radius √mass = {radius:.4e}, which swallows what is near it");
        self.about(is_oversized.then_some(largest).into_iter(), &cause, "give it a `radius`")
    }

    fn overlap(&self) -> Option<Diagnostic> {
        let Self { world, boundary, .. } = self;
        let bounces = |&index: &usize| world.is_tangible(index) && !world.collide(index).fuses();
        let mut taken =
            Occupancy::new(*boundary, world.cache.solids, |index| world.outer_box(index));
        let (scenery, moving): (Vec<usize>, Vec<usize>) =
            self.all().filter(bounces).partition(|&index| world.bodies[index].fixed);
        scenery.iter().for_each(|&index| taken.add(world.position[index], world.collider(index)));
        let added =
            |key: usize| scenery.get(key).copied().unwrap_or_else(|| moving[key - scenery.len()]);
        // A heap in one place would take a time that grows with its square.
        const MOST_COUNTED: usize = 1000;
        let overlapping = moving.iter().copied().filter(|&index| {
            let (position, collider) = (world.position[index], world.collider(index));
            let is_in_wall = boundary.walls == Walls::Bounce
                && !boundary.holds(collider, position, 1e-6 * world.tolerance(index));
            let overlaps = is_in_wall
                || taken.overlaps(position, collider, |key| !world.are_bonded([index, added(key)]));
            taken.add(position, collider);
            overlaps
        });
        let remedy =
            "they are eased apart and gain no speed; move them, or set `collide` to `pass`";
        self.about(
            overlapping.take(MOST_COUNTED),
            "starts overlapping another body or a wall",
            remedy,
        )
    }

    fn weak_gravity(&self) -> Option<Diagnostic> {
        /// Seconds of film for a fall through the room. Slow motion is meant to be slow.
        const SLOWEST_FALL: f64 = 8.0;
        let room = &self.world.room;
        let fall = (2.0 * self.boundary.bounds.size().y / self.world.gravity().length()).sqrt()
            / room.time_scale.max(1.0);
        (fall.is_finite() && fall > SLOWEST_FALL).then(|| {
            Diagnostic::warning(
                format!("`gravity` is too weak to see: a fall through the room takes {fall:.0} s of film"),
                "in pixels try 500; for metres set `scale` to the length of one pixel, such as 0.01",
            )
        })
    }

    /// Whether `gravity` has the size of the Earth's in metres.
    fn has_si_gravity(&self) -> bool {
        (9.7..=10.0).contains(&self.world.room.gravity.abs())
    }

    fn metres_as_pixels(&self) -> Option<Diagnostic> {
        /// Two sides of a room, in pixels: no picture is as small as the first, and no room in
        /// metres as large as the second.
        const SIDES: [u32; 2] = [12, 100];
        let stage = &self.world.room.stage;
        let side = stage.width.max(stage.height);
        let has_tiny_body = self.all().any(|index| self.world.bodies[index].shape.size()[0] < 1.0);
        let is_in_metres =
            side <= SIDES[0] || (side <= SIDES[1] && (has_tiny_body || self.has_si_gravity()));
        (is_in_metres && stage.scale == 1.0 && !self.scene.is_classic()).then(|| {
            let (width, height) = (stage.width, stage.height);
            let pixels = if side <= 20 { 100 } else { 10 };
            Diagnostic::warning(
                format!("the film is only {width}x{height} pixels: `width` and `height` are in pixels"),
                format!(
                    "for a room of {width} by {height} metres, write `width,{}`, `height,{}` and `scale,{}`",
                    width * pixels, height * pixels, 1.0 / f64::from(pixels)
                ),
            )
        })
    }

    fn upward_gravity(&self) -> Option<Diagnostic> {
        let room = &self.world.room;
        (room.gravity < 0.0 && (room.stage.down() < 0.0 || self.has_si_gravity())).then(|| {
            Diagnostic::warning(
                "`gravity` is negative, so bodies fall upward",
                format!(
                    "it pulls down the screen whichever way y runs: write `gravity,{}`",
                    -room.gravity
                ),
            )
        })
    }

    fn no_attraction(&self) -> Option<Diagnostic> {
        let row = self
            .scene
            .rows
            .iter()
            .find(|row| row.host().is_some() || row.layout() == Layout::Galaxy)?;
        let warning = Diagnostic::warning(
            "nothing attracts, so this row orbits at no speed",
            "set `attraction` above 0 in `[room]`",
        );
        (self.world.room.attraction <= 0.0).then(|| self.scene.locate(row, warning))
    }

    fn bouncing_galaxy(&self) -> Option<Diagnostic> {
        let mut galaxies = self.scene.rows.iter().filter(|row| row.layout() == Layout::Galaxy);
        let row = galaxies
            .find(|row| row.collide().is_none() && self.world.room.collide == Collide::Bounce)?;
        let warning = Diagnostic::warning(
            "the stars of this galaxy will bounce off each other",
            "set `collide` to `pass`",
        );
        Some(self.scene.locate(row, warning))
    }

    /// A charge that its like would move by a thousandth of the room within a frame, from the far side of that.
    fn vast_charges(&self) -> Option<Diagnostic> {
        let (world, size) = (self.world, self.boundary.bounds.size().length());
        let is_thrown = |&index: &usize| {
            let charge = world.properties(index).charge;
            let acceleration =
                world.room.coulomb * charge * charge * world.inverse_mass(index) / (size * size);
            acceleration * world.room.frame_time() * world.room.frame_time() > size / 1000.0
        };
        let charged = world.cache.local.charged.iter().map(|&index| index as usize);
        self.about(
            charged.filter(|_| charges_act(world)).filter(is_thrown),
            "has so large a charge that other charges will fling it away at once",
            "`coulomb` is 9e9 unless it is set: give charges such as `2 µC`, or set `coulomb`, to 0 for no force between them",
        )
    }

    fn no_softening(&self) -> Option<Diagnostic> {
        /// More points than this are sure to have close encounters.
        const MANY: usize = 200;
        let (world, room) = (self.world, &self.world.room);
        let points = self
            .all()
            .filter(|&index| !world.is_tangible(index) && world.material[index].pulls)
            .count();
        (room.attraction != 0.0 && room.softening == 0.0 && points > MANY).then(|| {
            Diagnostic::warning(
                format!("{points} bodies attract and pass through each other, so close encounters will fling some away"),
                format!("set `softening` to a few pixels, such as {:?}", 3.0 * room.stage.scale),
            )
        })
    }
}
