//! The peer in `benches/run pyramid`: a pyramid of boxes in Rapier alone, with its own defaults but
//! for sleep. Prints the seconds that the steps took, and how far the top box has moved.

use rapier2d_f64::prelude::*;

const SIDE: f64 = 20.0;

fn main() {
    let arguments: Vec<u32> =
        std::env::args().skip(1).filter_map(|word| word.parse().ok()).collect();
    let [width, frames] = arguments[..] else {
        return eprintln!("usage: bare_rapier WIDTH FRAMES");
    };
    let mut world = PhysicsWorld { gravity: Vector::Y * -500.0, ..PhysicsWorld::default() };
    world.integration_parameters.length_unit = SIDE;
    let floor = RigidBodyBuilder::fixed().translation(Vector::Y * -SIDE);
    world.insert(floor, ColliderBuilder::cuboid(f64::from(width) * SIDE, SIDE).friction(0.6));
    let mut top = None;
    for row in 0..width {
        for column in 0..width - row {
            let x = f64::from(column) - f64::from(width - row - 1) / 2.0;
            let place = Vector::new(x, f64::from(row) + 0.5) * SIDE;
            let body = RigidBodyBuilder::dynamic().translation(place).can_sleep(false);
            top = Some((
                world.insert(body, ColliderBuilder::cuboid(SIDE / 2.0, SIDE / 2.0).friction(0.6)).0,
                place,
            ));
        }
    }
    let start = std::time::Instant::now();
    (0..frames).for_each(|_| world.step());
    let moved =
        top.map_or(0.0, |(handle, place)| world.bodies[handle].translation().distance(place));
    println!("{} {moved}", start.elapsed().as_secs_f64());
}
