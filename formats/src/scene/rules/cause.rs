//! What sets off a rule or a sound.

use crate::Diagnostic;
use crate::scene::context::Context;
use crate::scene::names::Names;
use crate::sheet::Cell;

/// The `when`, `body` and `with` of a row of `[rules]` or `[sound]`.
#[derive(Clone, Debug)]
pub struct Cause;

impl Cause {
    pub(in crate::scene) fn read(
        [_when, _body, _with]: [Cell; 3],
        _names: &Names,
        _context: Context,
    ) -> Result<Self, Diagnostic> {
        Ok(Self)
    }
}
