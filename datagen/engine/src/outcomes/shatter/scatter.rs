//! The masses and the motion of fragments. Together they have their parent's mass, centre of mass, momentum and
//! angular momentum, so the scatter has no momentum and no angular momentum about that centre.

use flipbook_formats::animation::{Body, Shape};
use glam::{DMat2, DVec2, DVec3};

use crate::math::{Purpose, Rng, heading};
use crate::outcomes::fragments::{self, Fragment, equal};
use crate::world::{BodyDef, Boundary, Material, Rotation, RoundedBox, ShardOutline, World};

/// A fragment that is yet to enter.
pub(super) struct NewFragment {
    pub def: BodyDef,
    /// How many times its mass the parent has.
    pub parts: f64,
    pub outline: Option<ShardOutline>,
}

/// The fragments of a body that breaks at `place`, with `energy` in their motion about its centre, and the energy
/// that they need beyond that and the parent's own.
pub(super) fn split(
    world: &World,
    index: usize,
    place: DVec2,
    energy: f64,
) -> (Vec<NewFragment>, f64) {
    let (room, mut parent) = (&world.room, world.def(index));
    let mut rng = Rng::new(room.seed, Purpose::Shatter, 0, parent.body.id);
    let whole_until = world.time + room.shatter_cooldown.unwrap_or(15.0 * room.frame_time());
    parent.material = Material { whole_until, ..parent.material };
    parent.body.fixed = false;

    let offset = Boundary::new(&room.stage).nearest(place - parent.position);
    let impact = heading(-parent.rotation.angle).rotate(offset);
    let (mut fragments, shortfall) = match fragments::cut(world, index, impact, &mut rng) {
        None => (equal_pieces(world, index, parent, energy, &mut rng), 0.0),
        Some(pieces) => uneven_pieces(world, index, parent, pieces, energy, &mut rng),
    };
    if !can_turn(world, index) {
        fragments.iter_mut().for_each(|fragment| fragment.def.rotation.spin = 0.0);
    }
    (fragments, shortfall)
}

/// Whether a body turns once it is free.
fn can_turn(world: &World, index: usize) -> bool {
    world.material[index].turns.unwrap_or(world.room.turns)
}

/// The discs or tiles of a body, which share one spin.
fn equal_pieces(
    world: &World,
    index: usize,
    parent: BodyDef,
    energy: f64,
    rng: &mut Rng,
) -> Vec<NewFragment> {
    let mut pieces = equal::cut(parent.body.shape, world.room.shatter_pieces, 360.0 * rng.share());
    let (count, turn) = (pieces.len() as f64, heading(parent.rotation.angle));
    pieces.iter_mut().for_each(|(offset, _)| *offset = turn.rotate(*offset));
    let spin = match world.bodies[index].fixed {
        true => parent.rotation.spin,
        false => match_inertia(world, index, &mut pieces),
    };
    let rotation = Rotation { spin, ..parent.rotation };

    let reach = RoundedBox::from(parent.body.shape).mean_radius();
    let mut kicks: Vec<DVec2> =
        pieces.iter().map(|(offset, _)| offset / reach + 0.4 * rng.in_disc()).collect();
    let mean = kicks.iter().sum::<DVec2>() / count;
    let turning: f64 =
        pieces.iter().zip(&kicks).map(|((offset, _), kick)| offset.perp_dot(*kick)).sum();
    let inertia: f64 = pieces.iter().map(|(offset, _)| offset.length_squared()).sum();
    for (kick, (offset, _)) in kicks.iter_mut().zip(&pieces) {
        *kick -= mean + offset.perp() * (turning / inertia);
    }
    let mass = parent.mass() / count;
    let gain = (2.0 * energy
        / (mass * kicks.iter().map(|kick| kick.length_squared()).sum::<f64>()))
    .sqrt();

    let fragment = |((offset, shape), kick): ((DVec2, Shape), DVec2)| {
        let def = BodyDef {
            body: Body { shape, mass: Some(mass), ..parent.body },
            position: parent.position + offset,
            velocity: parent.velocity + kick * gain + rotation.carries(offset),
            rotation,
            ..parent
        };
        NewFragment { def, parts: count, outline: None }
    };
    pieces.into_iter().zip(kicks).map(fragment).collect()
}

/// Gives the spin with which equal pieces of a body have its angular momentum. If they have less than its
/// moment of inertia they are spread first, as they would otherwise gain energy.
fn match_inertia(world: &World, index: usize, pieces: &mut [(DVec2, Shape)]) -> f64 {
    let gyration = |&(_, shape): &(DVec2, Shape)| {
        world.outlines.collider(&Body { shape, ..world.bodies[index] }, 0.0).gyration()
    };
    let (own, spin) = (pieces.iter().map(gyration).sum::<f64>(), world.rotation(index).spin);
    let wanted = world.gyration(index) * pieces.len() as f64;
    let spread: f64 = pieces.iter().map(|(offset, _)| offset.length_squared()).sum();
    if spin == 0.0 || own + spread >= wanted {
        return spin * (wanted / (own + spread));
    }
    pieces.iter_mut().for_each(|(offset, _)| *offset *= ((wanted - own) / spread).sqrt());
    spin
}

/// Sets arcs or shards in motion where they lie, and gives the energy that they need beyond `energy`.
fn uneven_pieces(
    world: &World,
    index: usize,
    parent: BodyDef,
    mut pieces: Vec<Fragment>,
    energy: f64,
    rng: &mut Rng,
) -> (Vec<NewFragment>, f64) {
    let (turn, was_fixed) = (heading(parent.rotation.angle), world.bodies[index].fixed);
    pieces.iter_mut().for_each(|piece| piece.offset = turn.rotate(piece.offset));
    let area: f64 = pieces.iter().map(|piece| piece.area).sum();
    let mut shares: Vec<f64> = pieces.iter().map(|piece| piece.area / area).collect();
    // A fixed body has no centre of mass and no angular momentum to keep.
    let (mut spin, mut surplus) = (parent.rotation.spin, energy);
    if !was_fixed {
        balance(&mut pieces, &mut shares);
        let of_piece = |(piece, share): (&Fragment, &f64)| {
            share * (piece.gyration + piece.offset.length_squared())
        };
        // Cracks and a body's own `inertia` make this other than 1. A faster spin takes its energy from the scatter.
        let ratio = world.gyration(index) / pieces.iter().zip(&shares).map(of_piece).sum::<f64>();
        let radians = spin.to_radians();
        surplus -= (ratio - 1.0).max(0.0) * world.inertia(index) * radians * radians / 2.0;
        spin *= ratio;
    }
    let kicks = kicks(&pieces, &shares, can_turn(world, index), rng);
    let gain = (2.0 * surplus.max(0.0) / parent.mass()).sqrt();
    let rotation = Rotation { spin, ..parent.rotation };
    let fragment = |((piece, share), kick): ((Fragment, f64), DVec3)| {
        let def = BodyDef {
            body: Body { shape: piece.shape, mass: Some(parent.mass() * share), ..parent.body },
            position: parent.position + piece.offset,
            velocity: parent.velocity + kick.truncate() * gain + rotation.carries(piece.offset),
            rotation: Rotation {
                angle: rotation.angle + piece.angle,
                spin: spin + (kick.z * gain).to_degrees(),
            },
            ..parent
        };
        NewFragment { def, parts: 1.0 / share, outline: piece.outline }
    };
    (pieces.into_iter().zip(shares).zip(kicks).map(fragment).collect(), (-surplus).max(0.0))
}

fn centre_of_mass(pieces: &[Fragment], shares: &[f64]) -> DVec2 {
    pieces.iter().zip(shares).map(|(piece, share)| piece.offset * share).sum()
}

/// The covariance of the pieces' places, with `blur` times their gyration added in every direction.
fn covariance(pieces: &[Fragment], shares: &[f64], blur: f64) -> DMat2 {
    let centre = centre_of_mass(pieces, shares);
    let of_piece = |(piece, &share): (&Fragment, &f64)| {
        let arm = piece.offset - centre;
        (DMat2::from_cols(arm * arm.x, arm * arm.y) + DMat2::IDENTITY * (blur * piece.gyration))
            * share
    };
    pieces.iter().zip(shares).map(of_piece).sum()
}

/// Puts the pieces' centre of mass where their parent's was. The cracks have taken a little more area from one
/// side, so that side gets denser. Only what that cannot mend, as with two pieces, is mended by moving them.
fn balance(pieces: &mut [Fragment], shares: &mut [f64]) {
    let centre = centre_of_mass(pieces, shares);
    let covariance = covariance(pieces, shares, 1e-3);
    let scale = 1.0 / (covariance.x_axis.x + covariance.y_axis.y);
    let slope = (covariance * scale).inverse() * (-centre * scale);
    for (piece, share) in pieces.iter().zip(shares.iter_mut()) {
        *share *= 1.0 + slope.dot(piece.offset - centre).clamp(-0.5, 0.5);
    }
    let sum: f64 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= sum);
    let centre = centre_of_mass(pieces, shares);
    pieces.iter_mut().for_each(|piece| piece.offset -= centre);
}

/// The velocity of each piece in the scatter, with its spin in radians in z. Their kinetic energy is that of the
/// parent at a speed of 1.
///
/// The pieces move apart from their centre, as fast across a long body as along it, and each strays and tumbles.
fn kicks(pieces: &[Fragment], shares: &[f64], can_turn: bool, rng: &mut Rng) -> Vec<DVec3> {
    /// The speed at which a piece strays, and that of its rim as it tumbles, as shares of the typical one.
    const STRAY: f64 = 0.3;
    const TUMBLE: f64 = 0.35;
    let (centre, spread) = (centre_of_mass(pieces, shares), covariance(pieces, shares, 0.5));
    // The inverse square root of the covariance C is (C + √det C · I)⁻¹ · √(trace C + 2·√det C).
    let trace = spread.x_axis.x + spread.y_axis.y;
    let (spread, root) = (spread / trace, (spread / trace).determinant().sqrt());
    let expansion =
        (spread + DMat2::IDENTITY * root).inverse() * ((1.0 + 2.0 * root) / trace).sqrt();
    let mut kick = |piece: &Fragment| {
        let spin = TUMBLE * (2.0 * rng.share() - 1.0) / piece.gyration.sqrt();
        let velocity = expansion * (piece.offset - centre) + STRAY * rng.in_disc();
        velocity.extend(if can_turn { spin } else { 0.0 })
    };
    let mut kicks: Vec<DVec3> = pieces.iter().map(&mut kick).collect();

    // The motion of a piece as the whole turns, and the inner product of two motions by mass.
    let turning = |piece: &Fragment| (piece.offset - centre).perp().extend(f64::from(can_turn));
    let product = |one: &[DVec3], other: &[DVec3]| -> f64 {
        let of_piece = |number: usize| {
            let weights = DVec3::new(1.0, 1.0, pieces[number].gyration) * shares[number];
            weights.dot(one[number] * other[number])
        };
        (0..pieces.len()).map(of_piece).sum()
    };
    let [along_x, along_y] = [DVec3::X, DVec3::Y].map(|axis| vec![axis; pieces.len()]);
    for rigid in [along_x, along_y, pieces.iter().map(turning).collect()] {
        let amount = product(&kicks, &rigid) / product(&rigid, &rigid);
        kicks.iter_mut().zip(rigid).for_each(|(kick, own)| *kick -= own * amount);
    }
    let speed = product(&kicks, &kicks).sqrt();
    kicks.into_iter().map(|kick| kick / speed).collect()
}
