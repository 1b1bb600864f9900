//! Assertions for users' tests. Each panics at its caller's line, and `Unknown` fails them all.

mod claims;
mod golden;
mod subject;

use std::path::Path;

use aggro_core::Extensions;
use aggro_recorder::trace::Ai;

use self::claims::same;
pub use self::claims::{Claim, Unasserted};
pub use self::subject::Subject;
use super::Filter;
use crate::decider::Decider;
use crate::diagnose::Limits;
use crate::input::Opener;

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

/// Asserts that your own AI makes the decisions of a trace again, when it is given the trace's facts.
///
/// `new` makes the AI as it was when the trace began. If a decision differs, it is called again, to
/// tell an AI that has changed from one that is not deterministic.
///
/// ```no_run
/// # use aggro_recorder::trace::{Ai, Fact, TraceWriter};
/// # #[derive(Default)] struct MyAi;
/// # impl Ai for MyAi { fn fact(&mut self, _: &Fact<'_>, _: &mut TraceWriter) {} }
/// aggro_replayer::assert_ai_replays("tests/sessions/crypt.jsonl", MyAi::default);
/// ```
///
/// # Panics
/// With the report, unless the verdict is `Same`.
#[track_caller]
pub fn assert_ai_replays<A: Ai>(trace: impl Into<Subject>, new: impl Fn() -> A + Send + Sync + 'static) {
    Assert::new().ai(new).replays(trace);
}

/// Asserts that a scenario's `expect` entries hold, as `aggro test` checks them.
///
/// ```no_run
/// aggro_replayer::assert_meets_expectations("tests/boss.toml");
/// ```
///
/// # Panics
/// With each check that fails, or if the scenario has no entry.
#[track_caller]
pub fn assert_meets_expectations(scenario: impl Into<Subject>) {
    Assert::new().meets_expectations(scenario);
}

/// Asserts that `aggro check` finds nothing in a fight.
///
/// ```no_run
/// aggro_replayer::assert_no_findings("tests/boss.toml");
/// ```
///
/// # Panics
/// With the findings, or if the recording is cut or damaged.
#[track_caller]
pub fn assert_no_findings(subject: impl Into<Subject>) {
    Assert::new().has_no_findings(subject);
}

/// The assertions, with a [`Filter`], with your own [`Extensions`], or with your own [`Ai`].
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
    limits: Limits,
    opener: Opener,
}

impl Assert {
    /// Makes one with no filter and no extensions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Narrows [`equivalent`](Self::equivalent) and [`matches_golden`](Self::matches_golden).
    /// It narrows a replay only by your own [`ai`](Self::ai).
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Supplies the selectors and leaves that scenarios run with and recordings are replayed with.
    pub fn extensions(self, extensions: Extensions) -> Self {
        Self { opener: Opener { decider: Decider::Core(extensions), ..self.opener }, ..self }
    }

    /// Lets your own AI make the decisions, in place of aggro's rules. `new` makes one for each fight.
    ///
    /// A scenario then runs on it. A trace gives it its facts, and the assertion is about what it decides
    /// now; only [`equivalent`](Self::equivalent) takes a trace as it was logged.
    pub fn ai<A: Ai>(self, new: impl Fn() -> A + Send + Sync + 'static) -> Self {
        Self { opener: Opener { decider: Decider::own(new), ..self.opener }, ..self }
    }

    /// Sets what [`has_no_findings`](Self::has_no_findings) counts as a finding.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// As [`assert_replays`], or with your own [`ai`](Self::ai) as [`assert_ai_replays`].
    #[track_caller]
    pub fn replays(&self, subject: impl Into<Subject>) {
        self.require(subject.into(), &Claim::Replays);
    }

    /// Asserts what [`assert_equivalent`] does, with these options.
    #[track_caller]
    pub fn equivalent(&self, expected: impl Into<Subject>, found: impl Into<Subject>) {
        self.require(found.into(), &Claim::Equivalent(expected.into()));
    }

    /// Asserts what [`assert_matches_golden`] does, with these options.
    #[track_caller]
    pub fn matches_golden(&self, subject: impl Into<Subject>, golden: impl AsRef<Path>) {
        self.require(subject.into(), &Claim::MatchesGolden(golden.as_ref()));
    }

    /// Asserts what [`assert_deterministic`] does, with these options. Your own [`ai`](Self::ai) is run twice
    /// from the start.
    #[track_caller]
    pub fn deterministic(&self, subject: impl Into<Subject>) {
        self.require(subject.into(), &Claim::Deterministic);
    }

    /// Asserts what [`assert_meets_expectations`] does, with these options.
    #[track_caller]
    pub fn meets_expectations(&self, scenario: impl Into<Subject>) {
        self.require(scenario.into(), &Claim::MeetsExpectations(None));
    }

    /// Asserts that the `expect` entries of the file `expectations` hold in any fight, such as a trace.
    #[track_caller]
    pub fn meets(&self, subject: impl Into<Subject>, expectations: impl AsRef<Path>) {
        self.require(subject.into(), &Claim::MeetsExpectations(Some(expectations.as_ref())));
    }

    /// Asserts what [`assert_no_findings`] does, with these options.
    #[track_caller]
    pub fn has_no_findings(&self, subject: impl Into<Subject>) {
        self.require(subject.into(), &Claim::NoFindings);
    }

    /// The one place that panics, outside any closure, which would lose the caller's line.
    #[track_caller]
    #[expect(clippy::needless_pass_by_value, reason = "every caller has just made the subject")]
    fn require(&self, subject: Subject, claim: &Claim<'_>) {
        if let Err(complaint) = self.verify(&subject, claim) {
            panic!("{complaint}");
        }
    }
}
