//! `aggro why`, `check`, `stats` and `export`, run as a user runs them.

#![allow(clippy::unwrap_used, reason = "a test's helpers may fail as the test does")]

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples")
}

fn command(folder: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_aggro"));
    command.args(arguments.split(' ')).current_dir(folder);
    command
}

#[track_caller]
fn run(folder: &TempDir, arguments: &str, status: i32) -> (String, String) {
    let Output { status: ended, stdout, stderr } = command(folder, arguments).output().unwrap();
    let (stdout, stderr) = (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap());
    assert_eq!(ended.code(), Some(status), "{arguments}\n{stdout}{stderr}");
    (stdout, stderr)
}

#[track_caller]
fn json(folder: &TempDir, arguments: &str, status: i32) -> Value {
    serde_json::from_str(&run(folder, &format!("{arguments} --json"), status).0).unwrap()
}

/// A folder with `NAME.aggro` for each of these samples.
fn recorded(names: &[&str], flags: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in names {
        let mut record = command(&folder, format!("record -o {name}.aggro {flags}").trim_end());
        assert!(record.arg(samples().join(format!("{name}.toml"))).output().unwrap().status.success());
    }
    folder
}

#[test]
fn only_the_flapping_sample_has_a_finding() {
    let paths = samples().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let scenarios: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == "toml")).collect();
    assert!(scenarios.len() > 2);
    for name in scenarios.iter().map(|path| path.file_stem().unwrap().to_str().unwrap()) {
        run(&recorded(&[name], ""), &format!("check {name}.aggro"), (name == "flapping").into());
    }
}

#[test]
fn a_finding_has_its_cure_and_the_command_that_shows_it() {
    let folder = recorded(&["flapping"], "");
    let finding = json(&folder, "check flapping.aggro", 1)["findings"][0].take();
    assert_eq!([&finding["code"], &finding["actor"]], ["flapping", "Guard"]);
    assert_eq!(finding["view"], format!("aggro view flapping.aggro --actor Guard --at {}s", finding["time"]));
    assert_eq!(json(&folder, "check flapping.aggro --no-cure", 1)["findings"][0]["cure"], Value::Null);

    let set = format!("--set {}={}", finding["cure"]["setting"].as_str().unwrap(), finding["cure"]["value"]);
    run(&recorded(&["flapping"], &set), "check flapping.aggro", 0);
}

#[test]
fn check_takes_limits_and_allowances_and_goes_on_after_a_bad_file() {
    let folder = recorded(&["flapping", "guard"], "");
    run(&folder, "check flapping.aggro --allow stuck,flapping:Guard", 0);
    run(&folder, "check flapping.aggro --limit flap_returns=50", 0);
    assert!(run(&folder, "check guard.aggro --allow flaping", 2).1.contains("did you mean `flapping`"));
    assert!(run(&folder, "check guard.aggro --limit stuck_time=soon", 2).1.contains("expected a time"));

    let (reports, errors) = run(&folder, "check none.aggro flapping.aggro guard.aggro --json", 2);
    assert!(reports.lines().count() == 2 && errors.contains("none.aggro"));
}

#[test]
fn why_finds_the_only_owner_and_suggests_names() {
    let folder = recorded(&["guard"], "");
    let why = json(&folder, "why guard.aggro --at 15 --not Rogue", 0);
    assert_eq!(
        [&why["actor"], &why["target"], &why["cause"], &why["why_not"]["code"]],
        ["Guard", "Tank", "taunted", "locked_out"]
    );
    assert!(run(&folder, "why guard.aggro --actor Gaurd", 2).1.contains("did you mean `Guard`"));
    assert!(run(&folder, "why guard.aggro --at 99", 2).1.contains("has no 1:39"));
}

#[test]
fn a_csv_file_has_a_byte_order_mark_and_is_not_replaced_by_accident() {
    let folder = recorded(&["guard"], "");
    let (curve, _) = run(&folder, "export guard.aggro --format csv --actor Tank", 0);
    assert_eq!(curve.lines().count(), 1 + 31);
    run(&folder, "export guard.aggro -o curve.csv --actor Tank", 0);
    run(&folder, "export guard.aggro -o curve.csv", 2);
    assert_eq!(fs::read_to_string(folder.path().join("curve.csv")).unwrap(), format!("\u{feff}{curve}"));

    run(&folder, "export guard.aggro -o guard.aggro --force", 2);
    run(&folder, "export guard.aggro --format csv --every 0", 2);
    run(&folder, "export guard.aggro -o late.toml --from 3", 2);
    assert!(!folder.path().join("late.toml").exists());
}

#[test]
fn what_survives_of_a_cut_or_damaged_file_is_shown_with_a_warning() {
    let folder = recorded(&["flapping"], "--set duration=600");
    let whole = fs::read(folder.path().join("flapping.aggro")).unwrap();
    let mut damaged = whole.clone();
    damaged[whole.len() / 2] ^= 1;
    for bytes in [&whole[..whole.len() - 9], &damaged] {
        fs::write(folder.path().join("hurt.aggro"), bytes).unwrap();
        for arguments in
            ["stats", "check --allow flapping", "export --format csv --every 100", "export --format svg"]
        {
            let (shown, warning) = run(&folder, &format!("{arguments} hurt.aggro"), 0);
            assert!(
                !shown.is_empty() && warning.starts_with("warning: hurt.aggro"),
                "{arguments}: {warning}"
            );
        }
    }
}

#[test]
fn a_closed_pipe_ends_an_export_quietly() {
    let folder = recorded(&["flapping"], "--set duration=300");
    for format in ["jsonl", "text", "csv --every 0.05"] {
        let mut export = command(&folder, &format!("export flapping.aggro --format {format}"));
        let mut child = export.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let ended = child.wait_with_output().unwrap();
        assert!(ended.status.success() && ended.stderr.is_empty(), "{format}: {ended:?}");
    }
}

#[test]
fn the_manual_lists_every_code_and_limit() {
    let manual = fs::read_to_string(samples().join("../docs/diagnostics.md")).unwrap();
    let limits = aggro_replayer::diagnose::Limits::default().entries();
    let rows = limits.iter().map(|(key, value, _)| format!("| `{key}` | {value} |"));
    for row in rows.chain(aggro_replayer::diagnose::Code::ALL.iter().map(|code| format!("| `{code}` |"))) {
        assert!(manual.contains(&row), "{row}");
    }
}
