//! `aggro record`, `info` and `recover`, run as a user runs them.

#![allow(clippy::unwrap_used, reason = "a test's helpers may fail as the test does")]

mod damage;
mod fixtures;
mod live;
mod record;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

const SCENARIO: &str = r#"
duration = 10
actors = [
  { name = "Guard", team = "keep", hp = 1000000, selector = "highest_threat" },
  { name = "Tank", team = "party" },
]
commands = [{ at = 0, every = 0.25, actor = "Tank", do = "damage", target = "Guard", amount = [1, 9] }]
"#;

/// A scratch folder that holds [`SCENARIO`] as `fight.toml`.
struct Folder(tempfile::TempDir);

/// How a command ended.
#[derive(Debug)]
struct Ended {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl From<std::process::Output> for Ended {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("fight.toml", SCENARIO);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_aggro"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }

    fn run(&self, arguments: &str) -> Ended {
        self.command(arguments).output().unwrap().into()
    }

    /// What a command that must succeed prints with `--json`.
    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        let ended = self.run(&format!("{arguments} --json"));
        assert_eq!(ended.status, Some(0), "{ended:?}");
        serde_json::from_str(&ended.stdout).unwrap()
    }

    /// Asserts that a command ends with status 2, and says `words`.
    #[track_caller]
    fn refuses(&self, arguments: &str, words: &str) {
        let ended = self.run(arguments);
        assert!(ended.status == Some(2) && ended.stderr.contains(words), "{ended:?}");
    }
}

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
