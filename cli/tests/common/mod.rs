//! Running the real binary in a scratch folder.

#![allow(dead_code, reason = "each test binary uses a part")]
#![allow(clippy::unwrap_used, reason = "a helper fails as its test does")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples")
}

/// A scratch folder. The `arguments` of its methods are split as a shell would split them.
pub(crate) struct Folder(TempDir);

/// How a command ended.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Folder {
    pub(crate) fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self::empty();
        folder.write(name, contents);
        folder
    }

    /// With `scenario` as `fight.toml`, and its recording as `fight.aggro`.
    pub(crate) fn recorded(scenario: &str) -> Self {
        let folder = Self::with("fight.toml", scenario);
        folder.expect(0, "record fight.toml -o fight.aggro");
        folder
    }

    /// With a copy of the samples.
    pub(crate) fn of_samples() -> Self {
        Self::with_samples_in("")
    }

    /// With a copy of the samples in a folder of that name.
    pub(crate) fn with_samples_in(name: &str) -> Self {
        let (folder, samples) = (Self::empty(), samples());
        let entries = walkdir::WalkDir::new(&samples).into_iter().map(Result::unwrap);
        for file in entries.filter(|entry| entry.file_type().is_file()) {
            let copy = Path::new(name).join(file.path().strip_prefix(&samples).unwrap());
            folder.write(copy, fs::read(file.path()).unwrap());
        }
        folder
    }

    pub(crate) fn root(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root().join(name)
    }

    pub(crate) fn file_count(&self) -> usize {
        fs::read_dir(self.root()).unwrap().count()
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_aggro"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.root());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    #[track_caller]
    pub(crate) fn expect(&self, status: i32, arguments: &str) -> Run {
        let run = self.run(arguments);
        assert_eq!(run.status, Some(status), "aggro {arguments}\n{}{}", run.stdout, run.stderr);
        run
    }

    /// What a command that must succeed prints with `--json`.
    #[track_caller]
    pub(crate) fn json(&self, arguments: &str) -> Value {
        self.expect(0, &format!("{arguments} --json")).json()
    }

    /// Asserts that a command ends with status 2, and says `words`.
    #[track_caller]
    pub(crate) fn refuses(&self, arguments: &str, words: &str) -> Run {
        let run = self.expect(2, arguments);
        assert!(run.stderr.contains(words), "aggro {arguments}\n{}", run.stderr);
        run
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    pub(crate) fn json(&self) -> Value {
        self.stdout.parse().unwrap()
    }

    /// One field of each line of JSON.
    pub(crate) fn each(&self, pointer: &str) -> Vec<Value> {
        let field = |line: &str| line.parse::<Value>().unwrap().pointer(pointer).cloned().unwrap_or_default();
        self.stdout.lines().map(field).collect()
    }
}
