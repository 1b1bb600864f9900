//! Assertions for users' tests. Each panics at its caller's line, and `Unknown` fails them all.

mod golden;
mod subject;

use std::path::Path;

use aggro_core::Extensions;

pub use self::subject::Subject;
use super::replay::replay_rewinding;
use super::{Filter, Report, Verdict, diff, replay};
use crate::input::Opener;

const NOT_DETERMINISTIC: &str = "\
Each tick was run twice, the second time from a snapshot, and one run differed from the recording.
Look for a selector or a leaf that reads a clock or a global, iterates a hash map, or remembers
something outside its `State`. If the recording is an old one, the code may simply have changed.";

/// Asserts that a recording's commands still give its events and its state, on every tick.
///
/// ```no_run
/// aggro_replayer::compare::assert_replays("tests/recordings/boss.aggro");
/// ```
///
/// # Panics
/// With the report, unless the verdict is `Same`.
#[track_caller]
pub fn assert_replays(subject: impl Into<Subject>) {
    Assert::new().replays(subject);
}

/// Asserts that two fights have the same events, as `aggro diff` compares them.
///
/// ```no_run
/// aggro_replayer::compare::assert_equivalent("server.aggro", "client.aggro");
/// ```
///
/// # Panics
/// With the report, unless the verdict is `Same`.
#[track_caller]
pub fn assert_equivalent(expected: impl Into<Subject>, found: impl Into<Subject>) {
    Assert::new().equivalent(expected, found);
}

/// Asserts that a fight has the same events as its golden recording.
///
/// If not, or if there is no golden yet, the new recording is written beside it, as `NAME.new.aggro`.
/// With the environment variable `AGGRO_ACCEPT=1` it becomes the golden instead, and the assertion
/// passes. That is ignored when `CI` is set. A golden that matches is never rewritten.
///
/// ```no_run
/// aggro_replayer::compare::assert_matches_golden("tests/boss.toml", "tests/goldens/boss.aggro");
/// ```
///
/// # Panics
/// With the report, unless the verdict is `Same` or the new recording is accepted.
#[track_caller]
pub fn assert_matches_golden(subject: impl Into<Subject>, golden: impl AsRef<Path>) {
    Assert::new().matches_golden(subject, golden);
}

/// Asserts that a fight goes the same way when it is snapshotted, restored and run again at every
/// tick. It is for selectors and leaves of your own: see [`Assert::extensions`].
///
/// ```no_run
/// aggro_replayer::compare::assert_deterministic("tests/boss.toml");
/// ```
///
/// # Panics
/// With the report, unless the verdict is `Same`.
#[track_caller]
pub fn assert_deterministic(subject: impl Into<Subject>) {
    Assert::new().deterministic(subject);
}

/// The assertions, with a [`Filter`] or with your own [`Extensions`].
///
/// ```no_run
/// use aggro_replayer::compare::{Assert, Filter};
///
/// let switches = Assert::new().filter(Filter::default().only(["switch"]));
/// switches.matches_golden("tests/boss.toml", "tests/goldens/boss.aggro");
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Assert {
    filter: Filter,
    opener: Opener,
}

impl Assert {
    /// With no filter and no extensions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Narrows [`equivalent`](Self::equivalent) and [`matches_golden`](Self::matches_golden).
    /// A replay always compares everything.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Supplies the selectors and leaves that scenarios run with and recordings are replayed with.
    pub fn extensions(self, extensions: Extensions) -> Self {
        Self { opener: Opener { extensions, ..self.opener }, ..self }
    }

    /// As [`assert_replays`].
    #[track_caller]
    pub fn replays(&self, subject: impl Into<Subject>) {
        let subject = subject.into();
        let report =
            subject.timeline(&self.opener).map(|timeline| replay(&timeline, &self.opener.extensions));
        require(report.and_then(|report| same(&report, &format!("{subject} does not replay"))));
    }

    /// As [`assert_equivalent`].
    #[track_caller]
    pub fn equivalent(&self, expected: impl Into<Subject>, found: impl Into<Subject>) {
        let (expected, found) = (expected.into(), found.into());
        require(expected.timeline(&self.opener).and_then(|ours| {
            let report = diff(&ours, &found.timeline(&self.opener)?, &self.filter);
            same(&report, &format!("{found} is not equivalent to {expected}"))
        }));
    }

    /// As [`assert_matches_golden`].
    #[track_caller]
    pub fn matches_golden(&self, subject: impl Into<Subject>, golden: impl AsRef<Path>) {
        require(golden::check(&subject.into(), golden.as_ref(), self));
    }

    /// As [`assert_deterministic`].
    #[track_caller]
    pub fn deterministic(&self, subject: impl Into<Subject>) {
        let subject = subject.into();
        require(subject.timeline(&self.opener).and_then(|timeline| {
            let report = replay_rewinding(&timeline, &self.opener.extensions);
            match report.verdict() {
                Verdict::Different => {
                    Err(format!("{subject} is not deterministic: {report}\n{NOT_DETERMINISTIC}"))
                }
                _ => same(&report, &format!("{subject} cannot be tested for determinism")),
            }
        }));
    }
}

fn same(report: &Report, complaint: &str) -> Result<(), String> {
    if report.verdict() == Verdict::Same { Ok(()) } else { Err(format!("{complaint}: {report}")) }
}

/// The one place that panics, outside any closure, which would lose the caller's line.
#[track_caller]
fn require(outcome: Result<(), String>) {
    if let Err(complaint) = outcome {
        panic!("{complaint}");
    }
}
