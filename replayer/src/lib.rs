//! Every question put to a recording.

pub mod compare;
pub mod describe;
pub mod diagnose;
pub mod estimate;
pub mod export;
pub mod timeline;

pub use compare::{
    Assert, Filter, assert_deterministic, assert_equivalent, assert_matches_golden, assert_replays,
};
