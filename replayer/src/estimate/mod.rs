//! What aggro's rules make of a trace.
//!
//! The trace's **facts** (damage, heals, taunts, deaths and the like) become the commands of a fight
//! that the game is in charge of. Its threat and its targets do not: those are what that fight
//! **estimates**. [`agreement`] compares the targets with the game's, and [`estimated`] gives the
//! tables, for a game that logs none.
//!
//! - The game's declared and shown rules are used, and aggro's defaults stand in for the unknown ones.
//! - The facts stay as they were. Had an enemy chosen otherwise, the fight would have gone otherwise.
//! - Rules of distance apply only if everyone who fights has a position.
//!
//! ```
//! use aggro_recorder::import::import_in_memory;
//! use aggro_replayer::estimate::agreement;
//! use aggro_replayer::timeline::Timeline;
//!
//! let trace = Timeline::from_bytes(import_in_memory(r#"
//!     {"time": 0, "kind": "damage", "source": "Tank", "target": "Guard", "amount": 100}
//!     {"time": 0, "kind": "switch", "owner": "Guard", "to": "Tank"}
//!     {"time": 3, "kind": "damage", "source": "Rogue", "target": "Guard", "amount": 500}
//!     {"time": 4, "kind": "switch", "owner": "Guard", "to": "Rogue"}
//! "#)?)?;
//! let report = agreement(&trace, &trace.setup().rules.threat, None)?;
//! assert_eq!((report.agreed_time.to_string(), report.compared_time.to_string()), ("3.05".into(), "4.05".into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod auras;
mod facts;
mod report;
mod roles;
mod run;
mod tally;

use std::ops::ControlFlow;

use aggro_core::{Seconds, SetupError, ThreatSettings, Tick};
use aggro_recorder::format::{Output, WriteError};
use aggro_recorder::source::SourceError;

pub use self::report::{Agreement, Disagreement, OwnerAgreement};
use crate::compare::Plan;
use crate::decider::RunError;
use crate::timeline::{ReadError, Timeline};

/// The longest trace that is estimated. Unlike reading, running takes time for every tick of a silence.
pub const MAX_DURATION: Seconds = Seconds::from_millis(24 * 3600 * 1000);

/// Runs the facts of `trace` under `settings`, and compares the targets with the game's.
///
/// With an `output`, it also records that run, tagged `estimate`.
pub fn agreement(
    trace: &Timeline,
    settings: &ThreatSettings,
    output: Option<Output>,
) -> Result<Agreement, EstimateError> {
    run::run(trace, settings, None, output, |_| ControlFlow::Continue(()))
}

/// The same under the threat settings of `plan`, and with its changes to actors.
pub fn agreement_under(
    trace: &Timeline,
    plan: &Plan,
    output: Option<Output>,
) -> Result<Agreement, EstimateError> {
    run::run(trace, &plan.setup().rules.threat, Some(plan), output, |_| ControlFlow::Continue(()))
}

/// The fight that our rules make of a trace, under the rules that it declares or shows.
///
/// Match its actors with the trace's by name, and its ticks by time. Show its figures as estimates: they are
/// not the game's. `watch` is shown the trace's tick that the run has reached, and can stop it.
pub fn estimated(
    trace: &Timeline,
    watch: impl FnMut(Tick) -> ControlFlow<()>,
) -> Result<Timeline, EstimateError> {
    let settings = trace.known_rules().over(&trace.setup().rules.threat);
    Timeline::temporary(|output| run::run(trace, &settings, None, Some(output), watch).map(drop))
}

/// Why there is no estimate. Its message does not name the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EstimateError {
    /// The recording has aggro's own threat and commands.
    #[error("this is no imported trace, so there is nothing to estimate")]
    NotATrace,
    /// Some of the facts are lost.
    #[error("the recording has lost some of its ticks; import the trace again")]
    Incomplete,
    /// The trace is longer than [`MAX_DURATION`].
    #[error("the trace is longer than the limit of 24 hours; import a part of it")]
    TooLong,
    /// The watcher asked to stop.
    #[error("the estimate was cancelled")]
    Cancelled,
    /// The trace, or the estimate, cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// An actor cannot be changed as planned.
    #[error(transparent)]
    Change(#[from] SourceError),
    /// The fight cannot start.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// The run cannot be recorded.
    #[error("cannot record the estimate: {0}")]
    Write(#[from] WriteError),
    /// There is nowhere to keep the estimate.
    #[error(transparent)]
    Temporary(#[from] RunError),
}
