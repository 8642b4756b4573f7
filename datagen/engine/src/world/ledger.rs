//! Where energy has gone and come from, so that `energy + heat − work` stays constant.

use serde::{Deserialize, Serialize};

/// Both are sums from the start.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Ledger {
    heat: f64,
    /// What contacts have given back of the heat, as a pile does when it springs up.
    returned: f64,
    pub work: f64,
}

impl Ledger {
    /// What the scene's own laws have taken. It never falls.
    pub fn heat(&self) -> f64 {
        self.heat
    }

    /// Energy that is given back does not lower the heat. It counts as an error until it has been
    /// taken again.
    #[inline]
    pub fn add_heat(&mut self, amount: f64) {
        let balance = amount - self.returned;
        (self.heat, self.returned) = (self.heat + balance.max(0.0), (-balance).max(0.0));
    }

    pub fn absorb(&mut self, other: Self) {
        self.add_heat(other.heat - other.returned);
        self.work += other.work;
    }
}
