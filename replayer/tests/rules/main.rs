//! The rules of combat: what must hold in any fight, and worked examples.

#[path = "../common/mod.rs"]
mod common;
mod properties;
