//! `aggro replay`, `diff`, `whatif` and `test`, through the real binary.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod diff;
mod expectations;
mod replay;
mod whatif;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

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

/// A scratch folder that holds `fight.toml` and its recording, `fight.aggro`.
struct Folder(TempDir);

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("fight.toml", FIGHT);
        folder.expect(0, "record fight.toml -o fight.aggro");
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    fn expect(&self, status: i32, arguments: &str) -> Run {
        let mut aggro = Command::new(env!("CARGO_BIN_EXE_aggro"));
        let output = aggro.args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let run = Run { status: output.status.code().unwrap(), out, err };
        assert_eq!(run.status, status, "aggro {arguments}\n{}{}", run.out, run.err);
        run
    }
}

impl Run {
    /// One field of each line of JSON.
    fn each(&self, pointer: &str) -> Vec<Value> {
        let field =
            |line| serde_json::from_str::<Value>(line).unwrap().pointer(pointer).cloned().unwrap_or_default();
        self.out.lines().map(field).collect()
    }
}
