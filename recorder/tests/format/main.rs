//! The recording format, tested through what the crate exports.

#![allow(clippy::unwrap_used, reason = "a test's helpers may fail as the test does")]

mod cap;
mod crashes;
mod damage;
mod fights;
mod forge;
mod limits;
mod memory;
mod one_file;
mod round_trip;
mod specification;
mod truth;
mod versions;
