//! Every question put to a recording of combat AI. The `aggro-recorder` crate makes recordings.
//!
//! | You want | Use |
//! |---|---|
//! | The world at any tick, or the events of a range | [`timeline::Timeline`] |
//! | Those as text or JSON | [`describe`] |
//! | Why that target, what is wrong, the figures | [`diagnose`] |
//! | Whether a fight still goes the same | [`compare`], and in tests the `assert_` functions here |
//! | A log, a curve, a chart or a scenario | [`export`] |
//!
//! ```
//! use aggro_core::Tick;
//! use aggro_recorder::session::record_in_memory;
//! use aggro_recorder::source::Scenario;
//! use aggro_replayer::assert_replays;
//! use aggro_replayer::diagnose::explain;
//! use aggro_replayer::timeline::Timeline;
//!
//! let scenario = Scenario::parse(r#"
//!     duration = 2
//!     actors = [{ name = "Guard", team = "keep", tree = "guard" }, { name = "Tank", team = "party" }]
//!     commands = [{ at = 1, actor = "Tank", do = "damage", target = "Guard", amount = 40 }]
//! "#)?;
//! // `Timeline::open("fight.aggro")?` reads a file.
//! let mut timeline = Timeline::from_bytes(record_in_memory(&scenario)?)?;
//!
//! let why = explain(&mut timeline, Tick(30), "Guard", None)?;
//! assert_eq!(why.target.as_deref(), Some("Tank"));
//! assert_replays(&scenario);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod compare;
#[doc(hidden)]
pub mod decider;
pub mod describe;
pub mod diagnose;
#[doc(hidden)]
pub mod estimate;
pub mod export;
#[doc(hidden)]
pub mod hunt;
#[doc(hidden)]
pub mod input;
#[doc(hidden)]
pub mod rules;
#[doc(hidden)]
pub mod shell;
#[doc(hidden)]
pub mod situation;
#[doc(hidden)]
pub mod survey;
pub mod timeline;

pub use compare::{
    Assert, Filter, assert_ai_replays, assert_deterministic, assert_equivalent, assert_matches_golden,
    assert_meets_expectations, assert_no_findings, assert_replays,
};
