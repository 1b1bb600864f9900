//! What each assertion checks. Rust's panic with the answer, and the C interface returns it.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::path::Path;

use super::{Assert, Subject, golden};
use crate::compare::replay::replay_rewinding;
use crate::compare::{Report, Verdict, diff, expectations_of, explained, replay_by, unmet_by, unmet_in};
use crate::decider::Decider;
use crate::diagnose::check;

const NOT_DETERMINISTIC: &str = "\
Each tick was run twice, the second time from a snapshot, and one run differed from the recording.
Look for a selector or a leaf that reads a clock or a global, iterates a hash map, or remembers
something outside its `State`. If the recording is an old one, the code may simply have changed.";
const AI_NOT_DETERMINISTIC: &str =
    "Your AI was run twice on the same facts. Look for a clock, unseeded dice or the order of a hash table.";

/// What is asserted of a fight.
#[derive(Debug)]
pub enum Claim<'a> {
    /// Its inputs give the same again.
    Replays,
    /// It has the same events as this one.
    Equivalent(Subject),
    /// It has the same events as the recording at this path, which it replaces on request.
    MatchesGolden(&'a Path),
    /// It goes the same way each time.
    Deterministic,
    /// The `expect` entries of this file hold, or with none its own.
    MeetsExpectations(Option<&'a Path>),
    /// `check` finds nothing.
    NoFindings,
}

/// Why a [`Claim`] does not stand, as a whole report.
#[derive(Debug, thiserror::Error)]
pub enum Unasserted {
    /// It is false.
    #[error("{0}")]
    Untrue(String),
    /// There is no telling.
    #[error("{0}")]
    Unknown(String),
}

impl From<String> for Unasserted {
    fn from(reason: String) -> Self {
        Self::Unknown(reason)
    }
}

impl Assert {
    /// Checks a claim, and does not panic.
    #[doc(hidden)]
    pub fn verify(&self, subject: &Subject, claim: &Claim<'_>) -> Result<(), Unasserted> {
        let opener = &self.opener;
        match claim {
            Claim::Replays => {
                let watch = |_| ControlFlow::Continue(());
                let report = replay_by(&subject.timeline(opener)?, &opener.decider, &self.filter, watch);
                same(&report, &format!("{subject} does not replay"))
            }
            Claim::Equivalent(expected) => {
                let report = diff(&expected.timeline(opener)?, &subject.timeline(opener)?, &self.filter);
                same(&report, &format!("{subject} is not equivalent to {expected}"))
            }
            Claim::MatchesGolden(golden) => golden::check(subject, golden, self),
            Claim::Deterministic => self.verify_determinism(subject),
            Claim::MeetsExpectations(file) => self.verify_expectations(subject, *file),
            Claim::NoFindings => {
                let report = check(&subject.decided(opener)?, &self.limits, ())
                    .map_err(|error| subject.unusable(&error))?;
                if !report.findings.is_empty() {
                    return Err(Unasserted::Untrue(format!("{subject} has findings:\n{report}")));
                }
                let is_whole = report.integrity.is_complete();
                is_whole.then_some(()).ok_or_else(|| subject.unusable(&"it is cut or damaged").into())
            }
        }
    }

    fn verify_determinism(&self, subject: &Subject) -> Result<(), Unasserted> {
        let timeline = subject.decided(&self.opener)?;
        let (report, hint) = match &self.opener.decider {
            Decider::Core(extensions) => (replay_rewinding(&timeline, extensions), NOT_DETERMINISTIC),
            Decider::Own(_) => {
                let report = diff(&timeline, &subject.decided(&self.opener)?, &self.filter);
                (report.without_commands(), AI_NOT_DETERMINISTIC)
            }
        };
        if report.verdict() == Verdict::Different {
            return Err(Unasserted::Untrue(format!("{subject} is not deterministic: {report}\n{hint}")));
        }
        same(&report, &format!("{subject} cannot be tested for determinism"))
    }

    fn verify_expectations(&self, subject: &Subject, file: Option<&Path>) -> Result<(), Unasserted> {
        let (entries, unmet) = if let Some(file) = file {
            let timeline = subject.decided(&self.opener)?;
            let entries = expectations_of(file, &timeline).map_err(|error| error.to_string())?;
            let unmet = unmet_in(&entries, &timeline).map_err(|error| subject.unusable(&error))?;
            (entries.len(), explained(unmet, &timeline))
        } else {
            let scenario = subject.scenario(&self.opener).map_err(|error| subject.unusable(&error))?;
            let scenario = scenario
                .ok_or_else(|| subject.unusable(&"it is no scenario, so it needs a file of expectations"))?;
            let unmet =
                unmet_by(&scenario, &self.opener.decider).map_err(|error| subject.unusable(&error))?;
            (scenario.expectations().len(), unmet)
        };
        let file = file.map_or_else(|| subject.to_string(), |file| file.display().to_string());
        let Some(first) = unmet.first() else {
            return if entries > 0 { Ok(()) } else { Err(format!("{file} has no `expect` entries").into()) };
        };
        let mut complaint = format!("{subject} does not meet its expectations:\n");
        // Writing to a string cannot fail.
        let _ = unmet.iter().try_for_each(|unmet| writeln!(complaint, "{file}:{}: {unmet}", unmet.line));
        complaint.extend(first.explanation.iter().map(|explanation| format!("\n{explanation}")));
        Err(Unasserted::Untrue(complaint))
    }
}

pub(super) fn same(report: &Report, complaint: &str) -> Result<(), Unasserted> {
    match report.verdict() {
        Verdict::Same => Ok(()),
        Verdict::Different => Err(Unasserted::Untrue(format!("{complaint}: {report}"))),
        Verdict::Unknown => Err(Unasserted::Unknown(format!("{complaint}: {report}"))),
    }
}
