//! The recording format, tested through what the crate exports.

#![allow(clippy::unwrap_used, reason = "a test's helpers may fail as the test does")]

mod damage;
mod fights;
mod round_trip;
mod truth;
