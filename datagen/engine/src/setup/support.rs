//! Sets bodies down on the one that their `on` names.

use flipbook_formats::Diagnostic;
use flipbook_formats::scene::{Collide, Column, Input, Layout, Scene};
use glam::DVec2;

use super::Group;
use crate::collision::{Occupancy, Posed, Trajectory, for_each_impact};
use crate::math::{Aabb, Path, Purpose};
use crate::world::{BodyDef, Collider, Rotation, RoundedBox};

/// Places along the range of `x` that a body tries before it is put on top of another.
const TRIES: usize = 200;

/// Gives each body its height and its angle. It has its `x` already, unless that is a range.
///
/// A body whose place an earlier one of its row has taken is put on top of that one. One with a
/// range keeps clear of `others` if it can.
pub(super) fn set_down(
    group: &mut Group,
    support: &BodyDef,
    others: &Occupancy,
) -> Result<(), Diagnostic> {
    let is_solid = group.collide() != Collide::Pass && !group.row.is_late();
    let outer_boxes: Vec<RoundedBox> = group.outer_boxes().collect();
    let mut taken = Occupancy::new(group.boundary(), outer_boxes.len(), |index| outer_boxes[index]);
    let mut rng = group.rng(Purpose::Place, 0);
    let mut order: Vec<usize> = (0..group.members.len()).collect();
    // A layout numbers its rows from the top down.
    if matches!(group.row.layout(), Layout::Grid | Layout::Hex | Layout::Triangle) {
        order.reverse();
    }
    for (done, &index) in order.iter().enumerate() {
        let (member, number) = (group.members[index], index as u32);
        let range = group.row.span_of(Column::X, number).filter(|span| !span.is_single());
        let range = range.filter(|_| group.is_spread_over_support());
        let own_x = member.position.x - group.offset(&member).x;
        let mut lowering = Lowering::new(group, member, vec![support]);
        lowering.height = group.row.span_of(Column::Y, number).map(|span| span.at(rng.share()));
        let is_free = |def: &BodyDef| !is_solid || taken.is_free(def.position, group.collider(def));
        let mut found = None;
        for _ in 0..if range.is_some() { TRIES } else { 1 } {
            let x = range.map_or(own_x, |span| span.at(rng.share()));
            found = lowering.lay(x).or(found);
            if found.is_some_and(|def| {
                is_free(&def) && others.is_free(def.position, group.collider(&def))
            }) {
                break;
            }
        }
        let mut def = found.ok_or_else(|| nothing_under(group, support, own_x))?;
        if !is_free(&def) {
            let x = def.position.x - group.offset(&def).x;
            lowering.supports.extend(order[..done].iter().map(|&other| &group.members[other]));
            lowering.height = lowering.height.map(|_| def.position.y);
            def = lowering.lay(x).unwrap_or(def);
        }
        taken.add(def.position, group.collider(&def));
        group.members[index] = def;
    }
    Ok(())
}

/// Adds to each moving body the motion that the support has at its place.
pub(super) fn carry(group: &mut Group, support: &BodyDef) {
    let support = &as_it_starts(group.scene, support);
    let turns = group.row.flag(Column::Turns).unwrap_or(group.scene.room.turns);
    for member in group.members.iter_mut().filter(|member| !member.body.fixed) {
        member.velocity +=
            support.velocity + support.rotation.carries(member.position - support.position);
        member.rotation.spin += if turns { support.rotation.spin } else { 0.0 };
    }
}

/// A fixed body with the motion that its live formulas of the time give it at the start.
fn as_it_starts(scene: &Scene, body: &BodyDef) -> BodyDef {
    let input = |input: &Input| match *input {
        Input::Time => Some(0.0),
        Input::Variable(index) => Some(scene.values[index]),
        Input::Index => Some(body.body.member.into()),
        _ => None,
    };
    let value = |column| {
        let live = scene.rows[body.material.row as usize].live(column)?;
        let inputs: Vec<f64> = live.inputs().iter().map(input).collect::<Option<_>>()?;
        Some(live.eval(&inputs)).filter(|value| value.is_finite())
    };
    let [vx, vy, spin] = [Column::Vx, Column::Vy, Column::Spin].map(value);
    let velocity = DVec2::new(vx.unwrap_or(body.velocity.x), vy.unwrap_or(body.velocity.y));
    let spin = spin.map_or(body.rotation.spin, |spin| -scene.room.stage.down() * spin);
    BodyDef { velocity, rotation: Rotation { spin, ..body.rotation }, ..*body }
}

fn nothing_under(group: &Group, support: &BodyDef, x: f64) -> Diagnostic {
    let name = group.scene.looks[support.body.look as usize].name_of(&support.body);
    let Aabb { min, max } = group.collider(support).bounds().shifted(support.position);
    let shown = |x: f64| format!("{x:.3e}").parse().unwrap_or(x);
    Diagnostic::error(
        format!("no part of `{name}` is under this body at x = {}", shown(x)),
        format!(
            "give it an `x` between {} and {}, or another body in `on`",
            shown(min.x),
            shown(max.x)
        ),
    )
}

/// One body on its way down the screen.
struct Lowering<'a> {
    group: &'a Group<'a>,
    body: BodyDef,
    supports: Vec<&'a BodyDef>,
    /// Of several places at which it can rest, it takes the one nearest to this `y`, or else the highest.
    height: Option<f64>,
    /// The sign of y on screen.
    down: f64,
}

impl<'a> Lowering<'a> {
    fn new(group: &'a Group<'a>, body: BodyDef, supports: Vec<&'a BodyDef>) -> Self {
        Self { group, body, supports, height: None, down: group.scene.room.stage.down() }
    }

    /// The body at rest with its place at `x`. `None` if it would fall past.
    fn lay(&self, x: f64) -> Option<BodyDef> {
        let collider = self.group.collider(&self.body);
        let at = |angle: f64| BodyDef {
            rotation: Rotation { angle, ..self.body.rotation },
            ..self.body
        };
        let centre_x = |angle: f64| x + self.group.offset(&at(angle)).x;
        let mut angle = self.body.rotation.angle;
        if !(collider.is_circular() || self.group.row.has(Column::Angle))
            && let Some(slope) = self.slope(centre_x(angle))
        {
            // A body whose place is not its centre of mass moves sideways as it turns.
            angle = slope;
            for _ in 0..if centre_x(slope) == x { 1 } else { 4 } {
                let x = centre_x(angle);
                let height =
                    |angle: f64| Some(-self.down * self.rest(collider.at_angle(angle), x)?);
                angle = lowest_near(angle, 1e-6 * collider.tolerance(self.pixel()), height);
            }
        }
        let y = self.rest(collider.at_angle(angle), centre_x(angle))?;
        Some(BodyDef { position: DVec2::new(centre_x(angle), y), ..at(angle) })
    }

    fn pixel(&self) -> f64 {
        self.group.scene.room.stage.scale
    }

    /// The angle of the surface on which the centre of mass comes down at `x`, in degrees.
    fn slope(&self, x: f64) -> Option<f64> {
        let size = self.group.collider(&self.body).longer_side();
        let probe = Collider::from(RoundedBox { half: DVec2::ZERO, radius: 1e-3 * size });
        let normal = self.first_touch(probe, x)?.1?;
        let angle = libm::atan2(-normal.x * self.down, normal.y * self.down).to_degrees();
        // A body that does not turn on a level surface has an angle of exactly 0.
        Some(if angle.abs() < 1e-9 { 0.0 } else { angle })
    }

    /// The y of its centre of mass when that has come down at `x`.
    fn rest(&self, collider: Collider, x: f64) -> Option<f64> {
        self.first_touch(collider, x).map(|touch| touch.0)
    }

    /// That y, and the normal towards what it touches there.
    fn first_touch(&self, collider: Collider, x: f64) -> Option<(f64, Option<DVec2>)> {
        let column = collider.bounds().shifted(DVec2::X * x);
        let posed =
            |def: &&BodyDef| Posed { collider: self.group.collider(def), position: def.position };
        let is_under = |support: &Posed| {
            let bounds = support.collider.bounds().shifted(support.position);
            bounds.min.x <= column.max.x && column.min.x <= bounds.max.x
        };
        let supports: Vec<Posed> = self.supports.iter().map(posed).filter(is_under).collect();
        let mut touches: Vec<_> =
            supports.iter().flat_map(|support| self.touches(collider, x, support)).collect();
        let rank = |y: f64| self.height.map_or(y * self.down, |height| (y - height).abs());
        touches.sort_by(|a, b| rank(a.0).total_cmp(&rank(b.0)));
        if self.height.is_none() {
            return touches.first().copied();
        }
        let outer_box = |index: usize| supports[index].collider.outer_box();
        let mut solid = Occupancy::new(self.group.boundary(), supports.len(), outer_box);
        supports.iter().for_each(|support| solid.add(support.position, support.collider));
        touches.into_iter().find(|touch| solid.is_free(DVec2::new(x, touch.0), collider))
    }

    /// Each y at which a part of it meets a part of the support from above, with the normal.
    fn touches(&self, collider: Collider, x: f64, support: &Posed) -> Vec<(f64, Option<DVec2>)> {
        let (boundary, still) = (self.group.boundary(), Trajectory::at_rest(support, self.pixel()));
        let offsets = support.collider.bounds().shifted(support.position) + -collider.bounds();
        let way = 1.5 * offsets.size().y;
        let top = offsets.centre().y - self.down * way / 2.0;
        let pose = |time: f64| Posed { collider, position: DVec2::new(x, top + self.down * time) };
        let (mut touches, mut searches) = (Vec::new(), vec![(0.0, None)]);
        // A search that has not got to the end goes on from there, for its own pair alone.
        while let Some((start, only)) = searches.pop() {
            let mut falling = Trajectory::at_rest(&pose(start), self.pixel());
            falling.path = Path { velocity: DVec2::Y * self.down, ..falling.path };
            // What lies flat is found from differences of height, which must be finer than a touch.
            falling.tolerance *= 1e-2;
            let found = |time: f64, parts, is_impact| match is_impact {
                _ if only.is_some_and(|only| only != parts) => {}
                true => {
                    let pose = pose(start + time);
                    touches.push((pose.position.y, pose.normal_to(support, parts, &boundary)));
                }
                false => {
                    searches.extend((time > 1e-6 * way).then_some((start + time, Some(parts))))
                }
            };
            for_each_impact([&falling, &still], way - start, (false, 0.0), |_| false, found);
        }
        touches
    }
}

/// The angle of the local minimum of a `height` that lies downhill from `angle`, by golden section. It
/// stays as it is unless that is lower by more than `noise`.
fn lowest_near(angle: f64, noise: f64, height: impl Fn(f64) -> Option<f64>) -> f64 {
    const GOLDEN: f64 = 0.381_966_011_250_105;
    /// Degrees.
    const FIRST_STEP: f64 = 1e-4;
    const WIDEST_STEP: f64 = 4.0;
    let height = |angle: f64| height(angle).unwrap_or(f64::INFINITY);
    let first = height(angle);
    let mut step = if height(angle + FIRST_STEP) < first { FIRST_STEP } else { -FIRST_STEP };
    // The best angle so far lies between the two others.
    let (mut behind, mut best, mut least) = (angle - step, angle, first);
    while height(best + step) < least && (best - angle).abs() < 180.0 {
        (behind, best) = (best, best + step);
        (least, step) = (height(best), (2.0 * step).clamp(-WIDEST_STEP, WIDEST_STEP));
    }
    let mut ends = [behind, best + step];
    while best != angle && (ends[1] - ends[0]).abs() > 1e-9 {
        let far = usize::from((ends[1] - best).abs() > (ends[0] - best).abs());
        let tried = best + GOLDEN * (ends[far] - best);
        match height(tried) {
            lower if lower < least => (ends[1 - far], best, least) = (best, tried, lower),
            _ => ends[far] = tried,
        }
    }
    if least < first - noise { best } else { angle }
}
