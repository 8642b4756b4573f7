//! The sections of a frame that hold its shards, changes of the view and texts of variables.

use serde::{Deserialize, Serialize};

use super::head::{escaped, unescaped};
use crate::ViewChange;
use crate::animation::{Shard, VariableText};

#[derive(Serialize, Deserialize)]
pub(super) struct ShardRow {
    id: u32,
    centre_x: f64,
    centre_y: f64,
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
    points: String,
}

impl ShardRow {
    pub fn of(shard: &Shard) -> Self {
        let ([centre_x, centre_y], [left, top, right, bottom]) = (shard.centre, shard.window);
        let points = super::path::write_points(&shard.points);
        Self { id: shard.id, centre_x, centre_y, left, top, right, bottom, points }
    }

    pub fn into_shard(self) -> Result<Shard, &'static str> {
        Ok(Shard {
            id: self.id,
            points: super::path::read_points(&self.points)?.into(),
            centre: [self.centre_x, self.centre_y],
            window: [self.left, self.top, self.right, self.bottom],
        })
    }
}

pub(super) fn view_change_row(change: &ViewChange) -> ViewChange {
    ViewChange { setting: escaped(&change.setting), value: escaped(&change.value), ..*change }
}

pub(super) fn view_change_of(row: ViewChange) -> Result<ViewChange, &'static str> {
    Ok(ViewChange { setting: unescaped(&row.setting), value: unescaped(&row.value), ..row })
}

pub(super) fn text_row(text: &VariableText) -> VariableText {
    VariableText { text: escaped(&text.text), ..*text }
}

pub(super) fn text_of(row: VariableText) -> Result<VariableText, &'static str> {
    Ok(VariableText { text: unescaped(&row.text), ..row })
}
