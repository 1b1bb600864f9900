//! The rules of combat: what must hold in any fight, and what a switch says of itself.

#[path = "../common/mod.rs"]
mod common;
mod distance;
mod encounters;
mod properties;
mod switches;
mod wide_trees;
