//! `aggro record`, `info` and `recover`, run as a user runs them.

#![allow(clippy::unwrap_used, reason = "a test's helpers may fail as the test does")]

mod clip;
#[path = "../common/mod.rs"]
mod common;
mod damage;
mod fixtures;
mod live;
mod record;

use common::{Folder, Run};
use serde_json::Value;

const SCENARIO: &str = r#"
duration = 10
actors = [
  { name = "Guard", team = "keep", hp = 1000000, selector = "highest_threat" },
  { name = "Tank", team = "party" },
]
commands = [{ at = 0, every = 0.25, actor = "Tank", do = "damage", target = "Guard", amount = [1, 9] }]
"#;

/// Asserts that `actual` has all that `expected` has. Objects may have more keys.
#[track_caller]
fn assert_has(actual: &Value, expected: &Value) {
    fn has(actual: &Value, expected: &Value) -> bool {
        match (actual, expected) {
            (Value::Object(actual), Value::Object(expected)) => expected
                .iter()
                .all(|(key, expected)| actual.get(key).is_some_and(|actual| has(actual, expected))),
            (Value::Array(actual), Value::Array(expected)) => {
                actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| has(a, b))
            }
            _ => actual == expected,
        }
    }
    assert!(has(actual, expected), "\n  actual: {actual}\nexpected: {expected}");
}
