//! Trying margins on a user's own AI, which hears of each by its `rules` line.

use aggro_core::Milli;

use super::{Knob, MOST_WORK, Trial, Trials};
use crate::decider::{Facts, Harness};
use crate::diagnose::{Code, Limits, check};
use crate::timeline::Timeline;

/// Each run starts a process, so a search gets only this many.
const MOST_RUNS: u64 = 24;
/// An AI that flaps under this margin does not follow its `rules` line.
const HUGE_MARGIN: Milli = Milli::whole(1_000_000_000);

/// The facts of a scenario, given to the AI again for each value.
pub(super) struct OwnAiRuns<'a> {
    pub(super) timeline: &'a Timeline,
    pub(super) limits: &'a Limits,
    pub(super) harness: &'a dyn Harness,
}

impl OwnAiRuns<'_> {
    /// None if it cannot be run.
    fn flaps(&self, knob: &Knob, value: Milli) -> Option<bool> {
        let facts = Facts::logged(self.timeline).ok()?.declaring(knob.key, value).ok()??;
        let timeline = Timeline::temporary(|output| facts.decide(self.harness, output)).ok()?;
        let findings = check(&timeline, self.limits, ()).ok()?.findings;
        Some(findings.iter().any(|finding| finding.code == Code::Flapping))
    }
}

impl Trials for OwnAiRuns<'_> {
    fn try_value(&self, knob: &Knob, value: Milli, work: &mut u64) -> Option<Trial> {
        if *work >= MOST_WORK || *work == 0 && self.flaps(knob, HUGE_MARGIN)? {
            *work = MOST_WORK;
            return None;
        }
        *work += MOST_WORK / MOST_RUNS;
        Some(if self.flaps(knob, value)? { Trial::FlapsUpTo(value) } else { Trial::Cured })
    }
}
