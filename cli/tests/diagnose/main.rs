//! `aggro why`, `check`, `stats` and `export`, run as a user runs them.

#![allow(clippy::unwrap_used, reason = "a test's helpers may fail as the test does")]

#[path = "../common/mod.rs"]
mod common;
mod json;
mod latecomers;

use std::fs;
use std::io::Read;
use std::process::Stdio;

use common::{Folder, Run, samples};
use serde_json::Value;

/// A copy of the samples, in which those of these names are recorded afresh.
fn recorded(names: &[&str], flags: &str) -> Folder {
    let folder = Folder::of_samples();
    for name in names {
        folder.expect(0, &format!("record {name}.toml -o {name}.aggro --force {flags}"));
    }
    folder
}

#[test]
fn only_the_flapping_sample_has_a_finding() {
    let paths = samples().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let scenarios: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == "toml")).collect();
    assert!(scenarios.len() > 2);
    for name in scenarios.iter().map(|path| path.file_stem().unwrap().to_str().unwrap()) {
        recorded(&[name], "").expect((name == "flapping").into(), &format!("check {name}.aggro"));
    }
}

#[test]
fn a_finding_has_its_cure_and_the_command_that_shows_it() {
    let folder = recorded(&["flapping"], "");
    let finding = folder.expect(1, "check flapping.aggro --json").json()["findings"][0].take();
    assert_eq!([&finding["code"], &finding["actor"]], ["flapping", "Guard"]);
    assert_eq!(
        finding["view"][0],
        format!("aggro view flapping.aggro --actor Guard --at {}s", finding["time"])
    );
    assert_eq!(
        folder.expect(1, "check flapping.aggro --no-cure --json").json()["findings"][0]["cure"],
        Value::Null
    );

    let set = format!("--set {}={}", finding["cure"]["setting"].as_str().unwrap(), finding["cure"]["value"]);
    recorded(&["flapping"], &set).expect(0, "check flapping.aggro");
}

#[test]
fn check_takes_limits_and_allowances_and_goes_on_after_a_bad_file() {
    let folder = recorded(&["flapping", "guard"], "");
    folder.expect(0, "check flapping.aggro --allow stuck,flapping:Guard");
    folder.expect(0, "check flapping.aggro --limit flap_returns=50");
    folder.refuses("check guard.aggro --allow flaping", "did you mean `flapping`");
    folder.refuses("check guard.aggro --limit stuck_time=soon", "expected a time");

    let run = folder.expect(2, "check none.aggro flapping.aggro guard.aggro --json");
    assert_eq!(run.each("/verdict"), ["unknown", "failed", "passed"]);
    assert_eq!(run.each("/complete"), [false, true, true]);
    assert!(run.each("/reason")[0].is_string() && run.stderr.contains("none.aggro"));

    folder.write("more/a.aggro", folder.read("guard.aggro"));
    folder.write("more/b.aggro", folder.read("flapping.aggro"));
    assert_eq!(
        folder.expect(1, "check more --json").each("/findings/0/code"),
        [Value::Null, "flapping".into()]
    );
}

#[test]
fn check_takes_wildcards_and_writes_junit() {
    let folder = recorded(&["flapping", "guard"], "");
    folder.expect(0, "check flapping.aggro --allow flap*:G?a*");
    folder.expect(1, "check flapping.aggro --allow *:Wolf*");
    folder.refuses("check flapping.aggro --allow flop*", "no code is called");

    folder.expect(1, "check guard.aggro flapping.aggro --junit report.xml");
    let report = String::from_utf8(folder.read("report.xml")).unwrap();
    assert!(
        report.contains(r#"tests="2" failures="1""#) && report.contains("Guard switched 30 times"),
        "{report}"
    );
}

#[test]
fn a_folder_is_added_up_with_one_cure_that_serves_all() {
    let scenario = r#"
        duration = 20
        threat.switch_threshold = 0
        actors = [{ name = "Guard", team = "a", hp = 99999, selector = "highest_threat" }, { name = "Tank", team = "b" }, { name = "Rogue", team = "b" }]
        commands = [
          { at = 0, every = 0.5, actor = "Tank", do = "damage", target = "Guard", amount = [20, 40] },
          { at = 0.25, every = 0.5, actor = "Rogue", do = "damage", target = "Guard", amount = [20, 40] },
        ]"#;
    let folder = Folder::of_samples();
    (1..=5).for_each(|seed| folder.write(format!("tests/{seed}.toml"), format!("seed = {seed}\n{scenario}")));

    let fault = folder.expect(1, "check tests --totals --json").json()["faults"][0].take();
    let flapping = fault["files"].as_array().unwrap();
    assert!(flapping.len() > 2 && fault["cures"][0]["files"] == flapping.len(), "{fault}");
    let (files, cure) = (
        flapping.iter().map(|file| file.as_str().unwrap().replace('\\', "/")).collect::<Vec<_>>().join(" "),
        fault["cures"][0]["value"].as_i64().unwrap(),
    );
    folder.expect(0, &format!("check {files} --set threat.switch_threshold={cure}"));
    folder.expect(1, &format!("check {files} --set threat.switch_threshold={}", cure - 1));

    let remedies = |flags| folder.expect(1, &format!("check tests {flags}")).stdout.matches("remedy").count();
    assert_eq!([remedies(""), remedies("--each")], [1, flapping.len()]);
}

#[test]
fn fit_writes_a_config_that_declares_what_it_learned() {
    let folder = Folder::of_samples();
    let decay =
        |flags| folder.json(&format!("fit troll.jsonl {flags}"))["settings"]["decay_per_second"].take();
    let (learned, kept) = (decay("-o rules.toml"), decay("--config rules.toml"));
    assert_eq!([&learned["basis"], &kept["basis"]], ["shown", "declared"]);
    assert_eq!([&learned["value"], &kept["value"]], [4, 4]);
    folder.refuses("fit troll.jsonl -o rules.toml", "--force");
}

#[test]
fn an_allowance_for_an_actor_that_no_recording_has_is_pointed_out() {
    let folder = recorded(&["flapping", "healer-dies"], "");
    let check = |status, actor| {
        folder
            .expect(status, &format!("check healer-dies.aggro flapping.aggro --allow flapping:{actor}"))
            .stderr
    };
    assert_eq!([check(0, "Guard"), check(0, "guard"), check(1, "Ogre")], [""; 3]);
    for (slip, meant) in [("Gaurd", "Guard"), ("Orge", "Ogre")] {
        let warning = check(1, slip);
        assert!(
            warning.lines().count() == 1 && warning.contains(&format!("did you mean `{meant}`")),
            "{warning}"
        );
    }
}

#[test]
fn why_finds_the_only_owner_and_suggests_names() {
    let folder = recorded(&["guard"], "");
    let why = folder.json("why guard.aggro --at 15 --not Rogue");
    assert_eq!(
        [&why["actor"], &why["target"], &why["cause"], &why["why_not"]["code"]],
        ["Guard", "Tank", "taunted", "locked_out"]
    );
    folder.refuses("why guard.aggro --actor Gaurd", "did you mean `Guard`");
    folder.refuses("why guard.aggro --at 99", "has no 1:39");
}

#[test]
fn a_csv_file_has_a_byte_order_mark_and_is_not_replaced_by_accident() {
    let folder = recorded(&["guard"], "");
    let curve = folder.expect(0, "export guard.aggro --format csv --actor Tank").stdout;
    assert_eq!(curve.lines().count(), 1 + 31);
    folder.expect(0, "export guard.aggro -o curve.csv --actor Tank");
    folder.expect(2, "export guard.aggro -o curve.csv");
    assert_eq!(fs::read_to_string(folder.path("curve.csv")).unwrap(), format!("\u{feff}{curve}"));

    folder.expect(2, "export guard.aggro -o guard.aggro --force");
    folder.expect(2, "export guard.aggro --format csv --every 0");
    folder.expect(2, "export guard.aggro -o late.toml --from 3");
    assert!(!folder.path("late.toml").exists());
}

#[test]
fn what_survives_of_a_cut_or_damaged_file_is_shown_with_a_warning() {
    let folder = recorded(&["flapping"], "--set duration=600");
    let whole = fs::read(folder.path("flapping.aggro")).unwrap();
    let mut damaged = whole.clone();
    damaged[whole.len() / 2] ^= 1;
    for bytes in [&whole[..whole.len() - 9], &damaged] {
        fs::write(folder.path("hurt.aggro"), bytes).unwrap();
        for arguments in
            ["stats", "check --allow flapping", "export --format csv --every 100", "export --format svg"]
        {
            let Run { stdout: shown, stderr: warning, .. } =
                folder.expect(0, &format!("{arguments} hurt.aggro"));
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
        let mut export = folder.command(&format!("export flapping.aggro --format {format}"));
        let mut child = export.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let ended = child.wait_with_output().unwrap();
        assert!(ended.status.success() && ended.stderr.is_empty(), "{format}: {ended:?}");
    }
}

#[test]
fn the_manual_lists_every_code_and_limit() {
    let manual = fs::read_to_string(samples().join("../docs/check.md")).unwrap();
    let limits = aggro_replayer::diagnose::Limits::default().entries();
    let rows = limits.iter().map(|(key, value, _)| format!("| `{key}` | {value} |"));
    for row in rows.chain(aggro_replayer::diagnose::Code::ALL.iter().map(|code| format!("| `{code}` |"))) {
        assert!(manual.contains(&row), "{row}");
    }
}

#[test]
fn the_suggested_command_takes_a_negative_id() {
    let trace = r#"{"time":0,"kind":"switch","owner":-1000,"to":1,"cause":"acquired"}
        {"time":1,"kind":"death","actor":1}
        {"time":9,"kind":"mark","label":"end"}"#;
    let folder = Folder::with("ids.jsonl", trace);
    let view = folder.expect(1, "check ids.jsonl --json").json()["findings"][0]["view"][0].take();
    let view = view.as_str().unwrap().strip_prefix("aggro ").unwrap();
    folder.refuses(view, "needs a terminal");
    assert_eq!(folder.json(&(view.replace("view", "why") + " --not -1000"))["actor"], "-1000");
}

#[test]
#[cfg(unix)]
fn a_newline_in_the_name_of_a_file_is_escaped() {
    let folder = Folder::with("two\nlines.aggro", "no recording");
    for arguments in [&["info", "two\nlines.aggro"][..], &["new", "two\nlines.toml"], &["check", "."]] {
        let output = folder.command(arguments[0]).args(&arguments[1..]).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(said.contains(r"two\nlines") && !said.contains("two\n"), "{said}");
    }
}
