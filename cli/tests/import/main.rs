//! `aggro import`, as a user runs it.

#![allow(clippy::unwrap_used, reason = "a failed helper fails its test")]

#[path = "../common/mod.rs"]
mod common;

use std::fs::File;
use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

use common::{Folder, Run};
use serde_json::{Value, json};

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

#[test]
fn a_trace_from_a_pipe_can_be_looked_at() {
    let folder = Folder::with("t.jsonl", TRACE);
    let trace = File::open(folder.path("t.jsonl")).unwrap();
    assert_eq!(
        Run::from(folder.command("import - -o 战斗.aggro").stdin(trace).output().unwrap()).stdout,
        "Imported 2.5s, 2 lines and 2 actors into 战斗.aggro\nIts time 0 is the trace's 2024-05-01T20:00:00Z\n"
    );
    let state = folder.json("state 战斗.aggro --at 2.5");
    let guard = &state["actors"]["Guard"];
    assert_eq!((&guard["threat"], &guard["hp"]), (&json!({"坦克": 30}), &Value::Null));
}

#[test]
fn bad_lines_leave_no_file_unless_they_are_skipped() {
    let folder = Folder::with("t.jsonl", format!("\u{1b}[2J\n{TRACE}{{}}\n"));
    let refused = folder.expect(2, "import t.jsonl -o t.aggro");
    assert_eq!((refused.stdout.as_str(), folder.file_count()), ("", 1));
    let lines: Vec<_> = refused.stderr.lines().collect();
    assert!(lines[0].starts_with("error: t.jsonl: line 1: this is not a JSON object"), "{lines:?}");
    let rest =
        ["error: t.jsonl: line 4: `time` is missing; add it", "note: --skip-bad-lines leaves such lines out"];
    assert_eq!(lines[1..], rest);

    let summary = folder.json("import t.jsonl -o t.aggro --skip-bad-lines");
    assert_eq!(
        [&summary["lines"], &summary["skipped_lines"], &summary["first_skipped"][1]["line"]],
        [2, 2, 4]
    );
}

#[test]
fn slips_on_the_command_line_are_named_and_harm_no_file() {
    let folder = Folder::with("t.jsonl", TRACE);
    folder.expect(0, "import t.jsonl -o t.aggro");
    let cases = [
        ("import t.jsonl -o t.aggro", "pass --force"),
        ("import t.jsonl -o t.jsonl --force", "is also the input"),
        ("import t.aggro -o u.aggro", "is a recording already"),
        ("import s.toml -o u.aggro", "`aggro record` runs"),
        ("import none.jsonl -o u.aggro", "cannot read none.jsonl"),
        ("import - -o u.aggro", "standard input: the trace has no whole line"),
        ("import t.jsonl -o u.aggro --set threat.decay=0", "did you mean `decay_per_second`"),
        ("import t.jsonl -o u.aggro --start 2024-05-02T00:00:00", "give an earlier --start"),
    ];
    for (line, expected) in cases {
        folder.refuses(line, expected);
    }
    assert_eq!((folder.file_count(), folder.read("t.jsonl")), (2, TRACE.into()));
}

#[test]
fn a_recording_does_not_differ_from_its_imported_export() {
    let folder = Folder::with("s.toml", SCENARIO);
    folder.expect(0, "record s.toml -o s.aggro");
    folder.expect(0, "export s.aggro --format jsonl -o s.jsonl");
    folder.expect(0, "import s.jsonl -o again.aggro");
    folder.expect(0, "diff s.aggro again.aggro --only damage,switch,threat");
    let report = folder.json("whatif again.aggro");
    let report = &report["results"][0];
    let counts = [&report["game_switches"], &report["agreed_switches"], &report["disagreement_count"]];
    assert_eq!(counts, [5, 5, 1], "{report}");
    // The guard's own blow kills the rogue after it has chosen, so it reacts a tick later than the estimate.
    assert_eq!(
        [&report["disagreements"][0]["from"], &report["disagreements"][0]["to"]],
        [5.4, 5.416_666_666]
    );
}

#[test]
fn an_owner_that_dies_after_its_choice_drops_its_target_when_the_export_says() {
    let folder = Folder::with_samples_in("samples");
    folder.expect(0, "export samples/boss.aggro --format jsonl -o boss.jsonl");
    folder.expect(0, "diff samples/boss.aggro boss.jsonl --only damage,switch,threat");
}

#[test]
fn a_pipe_that_is_still_open_can_be_looked_at() {
    let folder = Folder::empty();
    let mut import =
        folder.command("import - -o t.aggro").stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let mut pipe = import.stdin.take().unwrap();
    pipe.write_all(TRACE.as_bytes()).unwrap();
    while !folder.run("state t.aggro --at 2.5 --json").stdout.contains(r#""坦克":30"#) {
        assert!(import.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(50));
    }
    drop(pipe);
    assert!(import.wait().unwrap().success());
    assert_eq!(folder.expect(0, "stats t.aggro").stderr, "");
}

#[test]
fn a_log_is_read_as_it_is_by_any_command() {
    let log = "Loading level\nAI: {\"t\": 12000, \"kind\": \"place\", \"who\": 7, \"position\": [250, 0]}\n";
    let folder = Folder::with("Player.log", log);
    let state =
        folder.json("state Player.log --prefix AI: --map time=t,actor=who --time-unit ms --length-unit cm");
    assert_eq!((&state["time"], &state["actors"]["7"]["position"][0]), (&json!(12), &json!(2.5)));
    folder.refuses("state Player.log --time-unit fortnights", "s, ms, us, ns");
    folder.refuses("state Player.log --map time", "OURS=THEIRS");
}
