//! How much memory a scene needs, from its rows alone.

use flipbook_formats::limits;
use flipbook_formats::scene::{BodyRow, BondRow, Collide, Column, Ends, Layout, Scene, Target};

/// Bytes of address space for each of these, with its share of the film that is being written.
const BODY: f64 = 420.0;
const PARTICLE: f64 = 1700.0;
const SPRING: f64 = 250.0;
const JOINT: f64 = 4000.0;
/// The bytes for the contacts of a solid body: in an elastic gas, in any other, and in a pile of
/// discs or of other shapes.
const CONTACTS: [f64; 4] = [200.0, 800.0, 2200.0, 7000.0];

/// About the most bytes that a run of the scene takes. Fragments are not counted. It is 0 for a scene that is past a
/// limit, which no memory would help.
pub fn memory_needed(scene: &Scene) -> u64 {
    let objects = scene.rows.iter().filter(|row| row.is_object());
    let particles: f64 = objects.map(|row| f64::from(row.count()) * pixels(scene, row)).sum();
    let bonds: f64 = scene.bonds.iter().map(|bond| count(scene, bond)).sum();
    if (4.0 * particles).max(bonds) > limits::BONDS as f64 {
        return 0;
    }
    let of_row = |row: &BodyRow| {
        f64::from(row.count())
            * if row.is_object() {
                PARTICLE * pixels(scene, row)
            } else {
                BODY + contacts(scene, row)
            }
    };
    let of_bond =
        |bond: &BondRow| count(scene, bond) * if bond.stiffness.is_some() { SPRING } else { JOINT };
    (scene.rows.iter().map(of_row).sum::<f64>() + scene.bonds.iter().map(of_bond).sum::<f64>())
        as u64
}

fn contacts(scene: &Scene, row: &BodyRow) -> f64 {
    let room = &scene.room;
    let own =
        |column, usual: f64| row.span(column).map_or([usual; 2], |span| [span.low, span.high]);
    let loses_energy = own(Column::Restitution, room.restitution)[0] < 1.0
        || own(Column::Friction, room.friction)[1] > 0.0;

    let is_disc = row.has(Column::Radius)
        || !(row.has(Column::Width) || row.has(Column::Height) || row.has(Column::Points));
    let is_pressed = room.gravity != 0.0 || room.gravity_x != 0.0 || room.attraction != 0.0;
    match row.collide().unwrap_or(room.collide) {
        Collide::Pass => 0.0,
        collide if collide.fuses() || !loses_energy || row.flag(Column::Fixed) == Some(true) => {
            CONTACTS[0]
        }
        _ if !is_pressed => CONTACTS[1],
        _ => CONTACTS[2 + usize::from(!is_disc)],
    }
}

/// The number of pixels of one object.
fn pixels(scene: &Scene, row: &BodyRow) -> f64 {
    let length = |column| row.span(column).map_or(0.0, |span| span.high / scene.room.stage.scale);
    match scene.looks[row.look() as usize].picture.map(|index| &scene.pictures[index as usize]) {
        Some(picture) => {
            f64::from(picture.width()) * f64::from(picture.height()) * picture.coverage()
        }
        None => {
            let [width, height] = [Column::Width, Column::Height].map(length);
            // Of a text that gives one side, the other follows. Its letters fill less than half of its box.
            let area = match row.size_of_letters() {
                Some([x, y]) if width == 0.0 => height * height * x / y / 2.0,
                Some([x, y]) if height == 0.0 => width * width * y / x / 2.0,
                _ => width * height,
            };
            area + std::f64::consts::PI * length(Column::Radius) * length(Column::Radius)
        }
    }
}

fn count(scene: &Scene, bond: &BondRow) -> f64 {
    let bodies = |rows: &[u32]| {
        rows.iter().map(|&row| f64::from(scene.rows[row as usize].count())).sum::<f64>()
    };
    let of_target = |target: &Target| match target {
        Target::Rows(rows, None) => bodies(rows),
        _ => 1.0,
    };
    match &bond.ends {
        Ends::Chain(rows) => {
            bodies(rows)
                * match scene.rows[rows[0] as usize].layout() {
                    Layout::Hex => 3.0,
                    Layout::Grid => 2.0,
                    _ => 1.0,
                }
        }
        Ends::Between([a, b]) => of_target(a).max(of_target(b)),
    }
}
