//! `expect` entries, checked as a fight runs or against its recording.

mod findings;
mod watch;

use std::fmt;
use std::path::Path;

use aggro_core::{Authority, Event, Name, Seconds, SetupError, Tick, World};
use aggro_recorder::source::{Check, Expectation, Scenario};
use serde::Serialize;

use self::findings::{needs_recording, unmet_findings};
use self::watch::Watcher;
pub(super) use self::watch::wish_text;
use crate::decider::{Decider, RunError};
use crate::describe::{Clock, Plain};
use crate::diagnose::{Explanation, ScanError, explain};
use crate::timeline::{SeekError, Timeline};

/// Each takes a scan of the minute before it.
const EXPLAINED_IN_FULL: usize = 20;

/// One check of an `expect` entry that did not hold, at the first moment that it did not.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Unmet {
    /// The entry's place among the scenario's, from 0.
    pub entry: usize,
    /// The entry's line in the scenario.
    pub line: usize,
    /// Whom it is about.
    pub actor: Name,
    /// It failed on this tick.
    pub tick: Tick,
    /// The same, in seconds.
    pub time: Seconds,
    /// The entry's key: `target`, `threat.Tank`.
    pub field: String,
    /// What it asks for.
    pub expected: String,
    /// This was found in place of what was expected.
    pub found: String,
    /// Why the actor stood as it did, if it is an owner. Past the 20th, it has no taunts or lost cast.
    pub explanation: Option<Explanation>,
}

/// One line, without the explanation.
impl fmt::Display for Unmet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { actor, tick, time, field, expected, found, .. } = self;
        let text = format!(
            "{actor}'s {field} at {} (tick {tick}): expected {expected}, found {found}",
            Clock(*time)
        );
        Plain(&text).fmt(f)
    }
}

/// Runs a scenario, and gives the checks that fail, in the order of their entries.
pub fn unmet_expectations(scenario: &Scenario) -> Result<Vec<Unmet>, SetupError> {
    unmet_by(scenario, &Decider::default()).map_err(|error| match error {
        RunError::Setup(error) => error,
        other => unreachable!("aggro's rules run any fight that can start, but: {other}"),
    })
}

/// [`unmet_expectations`], with any decider.
pub fn unmet_by(scenario: &Scenario, decider: &Decider) -> Result<Vec<Unmet>, RunError> {
    let (unmet, recording) = watch(scenario, decider, |_, _| {})?;
    // What led up to a moment is in a recording alone. Should none be had, the moment's own facts stand.
    let is_wanted = unmet.iter().any(|unmet| unmet.explanation.is_some());
    let recording = recording.or_else(|| is_wanted.then(|| decider.run(scenario).ok())?);
    Ok(recording.iter().fold(unmet, explained))
}

/// Whether [`unmet_by`] would give none, at less cost.
pub fn meets_expectations(scenario: &Scenario, decider: &Decider) -> Result<bool, RunError> {
    watch(scenario, decider, |_, _| {}).map(|(unmet, _)| unmet.is_empty())
}

/// Runs a scenario once, and shows `also` every tick. Gives the checks that fail, and any recording that it made.
pub(super) fn watch(
    scenario: &Scenario,
    decider: &Decider,
    mut also: impl FnMut(&[Event], &World),
) -> Result<(Vec<Unmet>, Option<Timeline>), RunError> {
    let (entries, mut watcher) = (scenario.expectations(), Watcher::new(scenario.expectations()));
    let recording = decider.play(scenario, needs_recording(entries), |events, world| {
        watcher.observe(events, world);
        also(events, world);
    })?;
    let findings = recording.iter().flat_map(|recording| unmet_findings(entries, recording)).collect();
    Ok((watcher.finish(findings), recording))
}

/// The checks that fail in a recording, whose ticks the entries must be in. Each has the explanation
/// that its moment alone gives: [`explained`] adds the rest.
pub fn unmet_in(expectations: &[Expectation], timeline: &Timeline) -> Result<Vec<Unmet>, SeekError> {
    let (mut watcher, mut seeker) = (Watcher::new(expectations), timeline.clone());
    let (first, last) = (timeline.first_tick(), timeline.last_tick());
    if let Some(entry) = expectations.iter().find(|entry| entry.to < first) {
        return Err(SeekError::OutOfRange { tick: entry.to, first, last });
    }
    let mut next = first;
    while next <= last
        && let Some(wanted) = watcher.first_wanted()
    {
        let moment = seeker.at(wanted.clamp(next, last))?;
        if moment.world.rules().authority == Authority::Trace {
            watcher.recall(timeline, moment.world)?;
        }
        watcher.observe(moment.events, moment.world);
        next = moment.tick.after(1);
    }
    Ok(watcher.finish(unmet_findings(expectations, timeline)))
}

/// The same failures, the first of them with what led up to them.
pub fn explained(mut unmet: Vec<Unmet>, timeline: &Timeline) -> Vec<Unmet> {
    let mut timeline = timeline.clone();
    for brief in unmet.iter_mut().filter_map(|unmet| unmet.explanation.as_mut()).take(EXPLAINED_IN_FULL) {
        let not = brief.why_not.as_ref().map(|not| not.actor.as_str());
        if let Ok(full) = explain(&mut timeline, brief.tick, &brief.actor, not) {
            *brief = full;
        }
    }
    unmet
}

/// Reads the `expect` entries of a file, for a fight that has been played. An actor that the fight does
/// not have is an error, so that a slip of the pen cannot pass.
pub fn expectations_of(
    path: &Path,
    timeline: &Timeline,
) -> Result<Vec<Expectation>, Box<dyn std::error::Error + Send + Sync>> {
    let mut entries = Scenario::load_expectations(path, timeline.tick_rate(), timeline.last_tick())?;
    for Expectation { actor, checks, to, line, .. } in &mut entries {
        let others = checks.iter_mut().filter_map(|check| match check {
            Check::Target(name) | Check::NotTarget(name) => name.as_mut(),
            Check::Threat(name, _) => Some(name),
            _ => None,
        });
        for name in others.chain([actor]) {
            let at_line = |error: ScanError| format!("{}:{line}: {error}", path.display());
            *name = timeline.look_up(name, *to).map_err(at_line)?.0;
        }
    }
    Ok(entries)
}
