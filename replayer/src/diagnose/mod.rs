//! Why an actor does what it does, what is wrong with the AI, and the figures of a fight.
//!
//! | Question | Function | Answer |
//! |---|---|---|
//! | Why this target, and this node? | [`explain`] | [`Explanation`] |
//! | What happened? | [`summary()`] | [`Summary`] |
//! | What is wrong? | [`check`] | [`CheckReport`] |
//! | How much, and how often? | [`stats`] | [`Stats`] |
//!
//! Each answer is `Serialize`, as its JSON, and `Display`, as its text. Its sentences hold users'
//! names with control characters made harmless, and their wording is not promised to stay the same.
//! What a trace does not tell is `None`, never 0.

mod casts;
mod check;
pub(crate) mod follow;
pub(crate) mod scan;
mod stats;
mod summary;
mod why;
mod words;

use aggro_core::{Authority, Seconds, TickRate, World};
pub use casts::LostCast;
pub use check::{CheckReport, Code, Cure, Finding, LimitError, Limits, check, find_cures};
#[doc(hidden)]
pub use check::{CheckTotals, Checker};
#[doc(hidden)]
pub use scan::resolve_actor;
pub use scan::{Progress, ScanError, Selection};
pub use stats::{NodeStats, OwnerStats, SourceStats, Stats, TreeStats, stats};
#[doc(hidden)]
pub use stats::{StatsTotals, brief_stats};
pub use summary::{Enemy, Holder, Milestone, Outcome, Pull, Summary, summary};
#[doc(hidden)]
pub use summary::{Entry, Section, SummaryTotals};
#[doc(hidden)]
pub use why::node_note;
pub use why::{
    ExplainError, Explanation, Footing, PickExplanation, ScoreExplanation, Share, Standing, TauntFate,
    TreeExplanation, TurnedAway, WeighedCandidate, WhyNot, explain,
};

pub use crate::survey::{Death, RecapRow};

/// Whether the world is a game's own account, which tells only what its lines say.
pub(crate) fn is_trace(world: &World) -> bool {
    world.rules().authority == Authority::Trace
}

/// The time of `ticks` that were summed over actors, and so may be more than any fight has.
pub(crate) fn total_time(ticks: u64, rate: TickRate) -> Seconds {
    let nanos = u128::from(ticks) * 1_000_000_000 / u128::from(rate.per_second());
    Seconds::from_nanos(nanos.try_into().unwrap_or(u64::MAX))
}
