//! A flight that ends where a rule acts.

use super::Contacts;
use crate::math::cut;
use crate::outcomes::rules::{Among, Rules};
use crate::world::{EventLog, Fault, Trace, World};

impl Contacts {
    /// Flies no further than to the first instant at which a rule changes the world, and gives the time flown.
    ///
    /// The event loop ends by itself at an impact. Any other cause is found afterwards, and the flight is then taken
    /// again up to it. Soft steps cannot be taken again, so they are taken one at a time.
    pub(super) fn fly_watched(
        &mut self,
        world: &mut World,
        log: &mut EventLog,
        rules: &mut Rules,
        left: f64,
    ) -> Result<f64, Fault> {
        let soft = &self.soft;
        let is_stepwise =
            rules.may_halt() && !soft.is_empty() && !soft.is_asleep() && soft.impact_span.is_none();
        let span = if is_stepwise { cut(left, soft.longest_substep(world)) } else { left };
        rules.begin(world, log, |index| soft.has(index));
        let start = (rules.may_rewind() && soft.members().len() < world.len()).then(|| {
            let lists = (self.contact_cache.clone(), self.seeds.clone(), self.softened.clone());
            (world.clone(), log.mark(), lists)
        });
        let flown = self.fly(world, log, span)?;
        if !rules.may_halt() && !self.soft.is_empty() {
            return Ok(flown);
        }
        let halt = rules.observe((world, log), (flown, None), (Among::Free, start.is_some()));
        rules.is_stalled = flown == 0.0 && halt.is_none() && log.trace.halt.is_some();
        let (Some(halt), Some((earlier, mark, lists))) = (halt.filter(|&halt| halt < flown), start)
        else {
            return Ok(flown);
        };
        // The rules that have fired by then are not taken again.
        world.variables = std::mem::replace(world, earlier).variables;
        log.rewind(mark);
        (self.contact_cache, self.seeds, self.softened) = lists;
        let trace =
            std::mem::replace(&mut log.trace, Trace { halt: Some(halt), ..Trace::default() });
        let flown = self.fly(world, log, span);
        log.trace = trace;
        flown
    }
}
