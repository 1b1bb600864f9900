//! `aggro replay`, `diff`, `whatif` and `test`, through the real binary.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

#[path = "../common/mod.rs"]
mod common;
mod diff;
mod expectations;
mod rates;
mod replay;
mod whatif;

use common::Folder;

/// Rogue overtakes Tank at 4 s, on tick 80.
const FIGHT: &str = include_str!("../../../replayer/tests/compare/fight.toml");
