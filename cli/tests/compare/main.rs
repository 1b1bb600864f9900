//! `aggro replay`, `diff`, `whatif` and `test`, through the real binary.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

#[path = "../common/mod.rs"]
mod common;
mod diff;
mod expectations;
mod replay;
mod whatif;

use common::Folder;

/// Rogue overtakes Tank at 4 s, on tick 80.
const FIGHT: &str = r#"duration = 10
actors = [
  { name = "Guard", team = "keep", hp = 5000, tree = "guard" },
  { name = "Tank", team = "party", hp = 500, position = [1, 0] },
  { name = "Rogue", team = "party", hp = 20, position = [0, 1] },
]
commands = [
  { at = 1, every = 1, actor = "Tank", do = "damage", target = "Guard", amount = 50 },
  { at = 4, actor = "Rogue", do = "damage", target = "Guard", amount = 500 },
]
"#;
