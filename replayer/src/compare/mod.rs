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
mod how_often;
mod matching;
mod own_ai;
mod plan;
mod rates;
mod read_ahead;
mod replay;
mod report;
mod rerun;
mod setups;
mod stream;
mod trial;
mod whatif;

pub use assert::{
    Assert, Subject, assert_ai_replays, assert_deterministic, assert_equivalent, assert_matches_golden,
    assert_meets_expectations, assert_no_findings, assert_replays,
};
#[doc(hidden)]
pub use assert::{Claim, Unasserted};
pub use change::Change;
#[doc(hidden)]
pub use change::actor_changes;
pub use diff::diff;
#[doc(hidden)]
pub use diff::diff_watched;
pub use difference::Difference;
pub use expect::{Unmet, unmet_expectations};
#[doc(hidden)]
pub use expect::{expectations_of, explained, meets_expectations, unmet_by, unmet_in};
pub use filter::Filter;
#[doc(hidden)]
pub use how_often::{Goal, HowOften};
#[doc(hidden)]
pub use plan::{Plan, Planner};
#[doc(hidden)]
pub use rates::{Held, Rate, Rates};
pub use replay::replay;
#[doc(hidden)]
pub use replay::{record_replay, replay_by, replay_watched};
pub use report::{Failure, Report, Verdict};
#[doc(hidden)]
pub use rerun::{RerunError, rerun};
#[doc(hidden)]
pub use trial::Trial;
#[doc(hidden)]
pub use whatif::WhatIf;
