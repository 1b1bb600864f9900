//! The one comparison of two streams of ticks.

use std::ops::ControlFlow;

use aggro_core::Seconds;

use super::consequence::Consequences;
use super::difference::Mismatch;
use super::matching::first_mismatch;
use super::stream::{Side, Stream, commands};
use super::{Filter, RerunError};

/// What two streams have shown so far.
#[derive(Default)]
pub(super) struct Comparison {
    pub(super) first: Option<(Seconds, Mismatch)>,
    pub(super) consequences: Consequences,
    /// When the commands first differed, if that was no later than `first`. No filter applies.
    pub(super) other_commands: Option<Seconds>,
    /// How many events of the expected stream the filter kept, before `first`.
    pub(super) events: u64,
}

impl Comparison {
    /// Reads both streams side by side, until there is nothing more to learn or `watch` breaks.
    pub(super) fn run(
        &mut self,
        expected: &mut dyn Stream,
        found: &mut dyn Stream,
        filter: &Filter,
        mut watch: impl FnMut(Seconds) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, RerunError> {
        let mut has_more = [expected.advance()?, found.advance()?];
        while self.first.is_none() || !self.consequences.are_known() {
            let next = [has_more[0].then(|| expected.side()), has_more[1].then(|| found.side())];
            let Some(time) = next.into_iter().flatten().map(Side::time).min() else { break };
            if watch(time).is_break() {
                return Ok(ControlFlow::Break(()));
            }
            let due = next.map(|side| side.filter(|side| side.time() == time));
            self.observe(time, due, filter);
            let was_due = due.map(|side| side.is_some());
            if was_due[0] {
                has_more[0] = expected.advance()?;
            }
            if was_due[1] {
                has_more[1] = found.advance()?;
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// A side that is `None` has no events at `time`.
    fn observe(&mut self, time: Seconds, sides: [Option<Side<'_>>; 2], filter: &Filter) {
        self.consequences.observe(time, sides, filter);
        if self.first.is_some() {
            return;
        }
        let [ours, theirs] = sides.map(|side| commands(side.map_or(&[], |side| side.events)));
        if self.other_commands.is_none() && !ours.eq(theirs) {
            self.other_commands = Some(time);
        }
        let [expected, found] = sides;
        self.events += expected.map_or(0, |side| filter.count(side));
        self.first = first_mismatch(expected, found, filter).map(|mismatch| (time, mismatch));
    }
}
