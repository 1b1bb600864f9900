//! `aggro import`, as a user runs it.

#![allow(clippy::unwrap_used, reason = "a failed helper fails its test")]

use std::fs::{self, File};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const TRACE: &str = r#"{"time": "2024-05-01T20:00:00Z", "kind": "damage", "source": "坦克", "target": "Guard", "amount": 40}
{"time": "2024-05-01T20:00:02.5Z", "kind": "threat", "owner": "Guard", "source": "坦克", "after": 30}
"#;

const SCENARIO: &str = r#"
duration = 8
tick_rate = 60
actors = [
  { name = "Guard", team = "keep", hp = 900, tree = "guard" },
  { name = "Tank", team = "party", hp = 900, position = [4, 0] },
  { name = "Rogue", team = "party", hp = 20, position = [0, 1] },
]
commands = [
  { at = 0, every = 0.7, actor = "Tank", do = "damage", target = "Guard", amount = [10, 30] },
  { at = 1, actor = "Rogue", do = "damage", target = "Guard", amount = 300 },
  { at = 2, actor = "Tank", do = "taunt", target = "Guard", duration = 1 },
]
"#;

struct Folder(TempDir);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(name: &str, text: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        fs::write(folder.0.path().join(name), text).unwrap();
        folder
    }

    /// A last argument `<FILE` is standard input.
    fn aggro(&self, line: &str) -> Run {
        let (arguments, input) =
            line.split_once(" <").map_or((line, None), |(line, file)| (line, Some(file)));
        let input =
            input.map_or_else(Stdio::null, |file| File::open(self.0.path().join(file)).unwrap().into());
        let mut command = Command::new(env!("CARGO_BIN_EXE_aggro"));
        let output = command.args(arguments.split(' ')).current_dir(&self.0).stdin(input).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    fn succeeds(&self, line: &str) -> String {
        let run = self.aggro(line);
        assert_eq!(run.status, 0, "aggro {line}: {}{}", run.stdout, run.stderr);
        run.stdout
    }

    fn files(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }
}

#[test]
fn a_trace_from_a_pipe_can_be_looked_at() {
    let folder = Folder::with("t.jsonl", TRACE);
    assert_eq!(
        folder.succeeds("import - -o 战斗.aggro <t.jsonl"),
        "Imported 2.5s, 2 lines and 2 actors into 战斗.aggro\nIts time 0 is the trace's 2024-05-01T20:00:00Z\n"
    );
    let state: Value = folder.succeeds("state 战斗.aggro --at 2.5 --json").parse().unwrap();
    let guard = &state["actors"]["Guard"];
    assert_eq!((&guard["threat"], &guard["hp"]), (&json!({"坦克": 30}), &Value::Null));
}

#[test]
fn bad_lines_leave_no_file_unless_they_are_skipped() {
    let folder = Folder::with("t.jsonl", &format!("\u{1b}[2J\n{TRACE}{{}}\n"));
    let refused = folder.aggro("import t.jsonl -o t.aggro");
    assert_eq!((refused.status, refused.stdout.as_str(), folder.files()), (2, "", 1));
    let lines: Vec<_> = refused.stderr.lines().collect();
    assert!(lines[0].starts_with("error: t.jsonl: line 1: this is not a JSON object"), "{lines:?}");
    let rest =
        ["error: t.jsonl: line 4: `time` is missing; add it", "note: --skip-bad-lines leaves such lines out"];
    assert_eq!(lines[1..], rest);

    let summary: Value =
        folder.succeeds("import t.jsonl -o t.aggro --skip-bad-lines --json").parse().unwrap();
    assert_eq!([&summary["lines"], &summary["skipped"], &summary["first_skipped"][1]["line"]], [2, 2, 4]);
}

#[test]
fn slips_on_the_command_line_are_named_and_harm_no_file() {
    let folder = Folder::with("t.jsonl", TRACE);
    folder.succeeds("import t.jsonl -o t.aggro");
    let cases = [
        ("import t.jsonl -o t.aggro", "pass --force"),
        ("import t.jsonl -o t.jsonl --force", "is also the input"),
        ("import t.aggro -o u.aggro", "is a recording already"),
        ("import none.jsonl -o u.aggro", "cannot read none.jsonl"),
        ("import - -o u.aggro", "standard input: the trace has no whole line"),
        ("import t.jsonl -o u.aggro --set threat.decay=0", "did you mean `decay_per_second`"),
        ("import t.jsonl -o u.aggro --start 2024-05-02T00:00:00", "give an earlier --start"),
    ];
    for (line, expected) in cases {
        let run = folder.aggro(line);
        assert!(run.status == 2 && run.stderr.contains(expected), "{line}: {}", run.stderr);
    }
    assert_eq!(
        (folder.files(), fs::read_to_string(folder.0.path().join("t.jsonl")).unwrap()),
        (2, TRACE.to_owned())
    );
}

#[test]
fn a_recording_does_not_differ_from_its_imported_export() {
    let folder = Folder::with("s.toml", SCENARIO);
    folder.succeeds("record s.toml -o s.aggro");
    folder.succeeds("export s.aggro --format jsonl -o s.jsonl");
    folder.succeeds("import s.jsonl -o again.aggro");
    folder.succeeds("diff s.aggro again.aggro --only damage,switch,threat");
    let report: Value = folder.succeeds("whatif again.aggro --json").parse().unwrap();
    let counts = [&report["switches"], &report["switches_agreed"], &report["disagreement_count"]];
    assert_eq!(counts, [5, 5, 1], "{report}");
    // The guard's own blow kills the rogue after it has chosen, so it reacts a tick later than the estimate.
    assert_eq!(
        [&report["disagreements"][0]["from"], &report["disagreements"][0]["to"]],
        [5.4, 5.416_666_666]
    );
}
