//! Bodies whose cells are computed as they enter: copies, and those that read a variable which a rule sets.

use std::collections::BTreeSet;

use flipbook_formats::Diagnostic;
use flipbook_formats::scene::{Action, BodyRow, Column, Scene, Subject, Target};

use super::{Group, PendingBody, cells, scatter};
use crate::math::{Purpose, Rng};
use crate::world::World;

/// The rows of which a rule may make a copy.
pub(super) fn copied_rows(scene: &Scene) -> BTreeSet<u32> {
    let mut rows = BTreeSet::new();
    for rule in &scene.rules.rows {
        let target = match &rule.action {
            Action::Copy(Subject::Side(side)) => [&rule.cause.body, &rule.cause.with][*side],
            Action::Copy(Subject::All(target)) => target,
            _ => continue,
        };
        match target {
            Some(Target::Rows(own, _)) => rows.extend(own),
            _ => return (0..scene.rows.len() as u32).collect(),
        }
    }
    rows
}

impl PendingBody {
    /// Whether a rule has made it. Its number in its row is then that of its source and a multiple of the `count`.
    pub fn is_copy(&self, scene: &Scene) -> bool {
        self.draft.body.member >= scene.rows[self.draft.material.row as usize].count()
    }

    /// The body with the values that its cells have now. A copy draws its own from their ranges, and another place at
    /// each attempt.
    pub fn redrafted(&self, scene: &Scene, world: &World) -> Result<Self, Diagnostic> {
        let (number, member) = (self.draft.material.row, self.draft.body.member);
        let (row, is_copy) = (&scene.rows[number as usize], self.is_copy(scene));
        let now = scene.rules.has_live_variables().then(|| row.with_variables(&world.variables));
        let now = now.transpose()?.flatten();
        if now.is_none() && !is_copy {
            return Ok(*self);
        }
        let (source, outlines) = (member % row.count(), &world.outlines);
        let group = |row, key| Group {
            scene,
            outlines,
            row,
            key,
            host: None,
            support: None,
            members: Vec::new(),
        };
        let key = self.key ^ u64::from(member / row.count()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let (first, mut group) = (group(row, self.key), group(now.as_ref().unwrap_or(row), key));
        let [was, mut draft] =
            [&first, &group].map(|own| cells::def(own, number, source, number + member));

        // What its host or its support has added stays.
        draft.velocity += self.draft.velocity - was.velocity;
        draft.rotation.spin += self.draft.rotation.spin - was.rotation.spin;
        draft.position = self.draft.position;
        for (axis, column) in [Column::X, Column::Y].into_iter().enumerate() {
            let middle =
                |row: &BodyRow| row.span_of(column, source).map_or(0.0, |span| span.at(0.5));
            draft.position[axis] += middle(group.row) - middle(row);
        }
        if !is_copy {
            draft.body.color = self.draft.body.color;
        }
        group.members = vec![draft; row.count().min(2) as usize];
        if is_copy && group.is_scattered() && row.host().is_none() {
            let mut rng =
                Rng::new(scene.room.seed, Purpose::Place, key ^ world.time.to_bits(), member);
            draft.position = scatter::any_place(&group, source as usize, &mut rng);
        }
        draft.body.member = member;
        Ok(Self { draft, soft_material: cells::soft_material(&group, source), ..*self })
    }
}
