//! The timeline shows what the live fight had, at any tick and by any route.

#![allow(clippy::unwrap_used, reason = "a test's helpers may fail as the test does")]

mod clips;
#[path = "../common/mod.rs"]
mod common;
mod files;
mod seeking;
