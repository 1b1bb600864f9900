//! A trace's decisions against those that the user's AI makes now, on the same facts.

use std::ops::ControlFlow;

use aggro_core::Tick;

use super::diff::compare;
use super::report::{Files, Frozen, Inputs, Stop};
use super::{Filter, Report, diff};
use crate::decider::{Facts, Harness, RunError};
use crate::describe::Clock;
use crate::timeline::Timeline;

/// How often an AI whose decisions differ is run again, to see whether it agrees with itself.
const SECOND_OPINIONS: usize = 2;

pub(super) fn replay(
    timeline: &Timeline,
    harness: &dyn Harness,
    filter: &Filter,
    watch: impl FnMut(Tick) -> ControlFlow<()>,
) -> Report {
    Report::filled(Files::replayed(timeline.path()), |report| {
        (report.flags, report.frozen) = (Some(timeline.flags().to_owned()), Some(Frozen::Facts));
        let facts = Facts::logged(timeline)?;
        // A trace that has no line of a kind says nothing of it, but one with no switch has no target.
        let kinds = ["threat", "path", "score"].into_iter().filter(|kind| facts.logs(kind));
        let filter = filter.clone().of_decisions(kinds.chain(["switch", "reset"]).collect());
        if filter.keeps_no_decision() {
            let reason = "there is nothing to compare: ask for `switch`, `reset`, or a kind of decision that the trace logs";
            return Err(Stop(reason.to_owned()));
        }
        let decide = |report: &mut Report| {
            Timeline::temporary(|output| facts.decide(harness, output)).map_err(|error| match error {
                RunError::Harness(error) => {
                    report.stderr = error.details();
                    Stop(error.message)
                }
                other => other.into(),
            })
        };

        let found = decide(report)?;
        compare(timeline, &found, &filter, watch, report)?;
        report.inputs = Some(Inputs::Same);
        if report.difference.is_none() {
            return Ok(());
        }
        for _ in 0..SECOND_OPINIONS {
            if let Some(difference) = diff(&found, &decide(report)?, &filter).difference() {
                (report.difference, report.compared, report.is_deterministic) = (None, None, Some(false));
                return Err(Stop(format!(
                    "the AI is not deterministic: two runs on the same facts differ at {}: {difference}; \
                     look for a clock, unseeded dice or the order of a hash table",
                    Clock(difference.time())
                )));
            }
        }
        report.is_deterministic = Some(true);
        Ok(())
    })
}
