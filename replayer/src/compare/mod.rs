//! Whether two fights are the same, and if not, where they part and what came of it.
//!
//! The first of the two is **expected** and the second **found**. One comparison of two streams of
//! ticks serves every question here, and holds only a tick of each at a time.
//!
//! - [`replay`] runs a recording's commands again, and wants the same events and state, bit for bit.
//! - [`diff`] lines two recordings up by time, and matches their actors by name.
//! - [`Assert`] and the `assert_` functions put those in tests.
//!
//! The [`Verdict`] on a cut or damaged recording is always `Unknown`.
//!
//! ```
//! use aggro_core::Extensions;
//! use aggro_replayer::compare::{Filter, Verdict, diff, replay};
//! # use aggro_recorder::{session::record_in_memory, source::Scenario};
//! # use aggro_replayer::timeline::Timeline;
//! # let fight = |amount| -> Result<Timeline, Box<dyn std::error::Error>> {
//! #     let scenario = Scenario::parse(&format!(r#"
//! #         duration = 2
//! #         actors = [{{ name = "Guard", team = "keep", tree = "guard" }}, {{ name = "Tank", team = "party" }}]
//! #         commands = [{{ at = 1, actor = "Tank", do = "damage", target = "Guard", amount = {amount} }}]"#))?;
//! #     Ok(Timeline::from_bytes(record_in_memory(&scenario)?)?)
//! # };
//!
//! // Tank hits Guard at 1 s, for 40 and for 50.
//! let (old, new) = (fight(40)?, fight(50)?);
//! assert_eq!(replay(&old, &Extensions::default()).verdict(), Verdict::Same);
//!
//! let report = diff(&old, &new, &Filter::default());
//! assert_eq!(report.difference().map(|difference| difference.tick().0), Some(20));
//! assert_eq!(diff(&old, &new, &Filter::default().only(["switch"])).verdict(), Verdict::Same);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assert;
mod change;
mod comparison;
mod consequence;
mod diff;
mod difference;
mod expect;
mod filter;
mod matching;
mod plan;
mod read_ahead;
mod replay;
mod report;
mod rerun;
mod setups;
mod stream;
mod whatif;

pub use assert::{
    Assert, Subject, assert_deterministic, assert_equivalent, assert_matches_golden, assert_replays,
};
pub use change::Change;
#[doc(hidden)]
pub use change::actor_changes;
pub use diff::diff;
#[doc(hidden)]
pub use diff::diff_watched;
pub use difference::Difference;
#[doc(hidden)]
#[doc(hidden)]
pub use expect::meets_expectations;
pub use expect::{Unmet, unmet_expectations};
pub use filter::Filter;
#[doc(hidden)]
pub use plan::{Plan, Planner};
pub use replay::replay;
#[doc(hidden)]
pub use replay::{record_replay, replay_watched};
pub use report::{Failure, Report, Verdict};
#[doc(hidden)]
pub use rerun::{RerunError, rerun};
#[doc(hidden)]
pub use whatif::WhatIf;
