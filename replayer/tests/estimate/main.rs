//! Traces under our rules, and our own export as a trace.

#![allow(clippy::unwrap_used, reason = "a failed helper fails its test")]

mod agreement;
#[path = "../common/mod.rs"]
mod common;
mod round_trip;
