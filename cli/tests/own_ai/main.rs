//! `--with`, on real processes.
//!
//! This program is its own harness, so it has a `main`: the usual test runner would print to its output.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

#[path = "../common/mod.rs"]
mod common;
mod harness;

use std::time::Duration;
use std::{env, thread};

use common::Folder;

const FIGHT: &str = r#"
duration = 4
actors = [
  { name = "Guard", team = "keep", hp = 900, tree = "guard" },
  { name = "坦克", team = "party" },
  { name = "Rogue", team = "party" },
]
commands = [
  { at = 1, actor = "坦克", do = "damage", target = "Guard", amount = 200 },
  { at = 2, actor = "Rogue", do = "damage", target = "Guard", amount = [90, 110] },
]
expect = [{ at = 3, actor = "Guard", target = "Rogue", leaf = "Revenge" }]
"#;

macro_rules! tests {
    ($($(#[$meta:meta])* $test:ident,)+) => { &[$($(#[$meta])* (stringify!($test), $test as fn()),)+] };
}

const TESTS: &[(&str, fn())] = tests![
    a_scenario_runs_on_the_harness_in_every_command,
    a_trace_replays_until_the_harness_changes,
    a_trace_gives_the_rules_for_a_hunt_and_a_new_trace,
    a_crash_that_the_trace_does_not_have_is_not_shrunk,
    a_harness_that_misbehaves_gives_unknown_and_its_last_words,
    no_descendant_of_a_harness_is_left,
    #[cfg(unix)]
    no_descendant_is_left_when_aggro_is_terminated,
];

fn main() {
    let words: Vec<_> = env::args().skip(1).collect();
    if words.first().is_some_and(|word| word == "harness") {
        return harness::run(&words[1..]);
    }
    let filters: Vec<_> =
        words.iter().take_while(|word| *word != "--skip").filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(*filter));
    for (name, test) in TESTS.iter().filter(|(name, _)| is_wanted(name)) {
        test();
        println!("test {name} ... ok");
    }
}

/// The flag that runs this program as the harness of that name.
fn with(name: &str) -> String {
    let command = format!("\"{}\" harness {name}", env::current_exe().unwrap().display());
    format!("--with {}", shlex::try_quote(&command).unwrap())
}

/// With `fight.toml`, and a trace of the sound harness on it as `logs/game.jsonl`.
fn played() -> Folder {
    let folder = Folder::with("fight.toml", FIGHT);
    let trace = r#"
        {"time": 0.9999999, "kind": "damage", "source": "坦克", "target": "Guard", "amount": 200.5}
        {"time": 0.9999999, "kind": "switch", "owner": "Guard", "to": "坦克", "frame": 60}
        {"time": 2.0166667, "kind": "damage", "source": "Rogue", "target": "Guard", "amount": 100.25}
        {"time": 2.0166667, "kind": "switch", "owner": "Guard", "to": "Rogue", "frame": 121}
        {"time": 4, "kind": "mark", "label": "end"}"#;
    folder.write("logs/game.jsonl", trace);
    folder
}

fn a_scenario_runs_on_the_harness_in_every_command() {
    let (folder, sound, changed) = (played(), with("sound"), with("changed"));
    folder.expect(0, &format!("test fight.toml {sound}"));
    let failed = folder.expect(1, &format!("test fight.toml {changed} --json"));
    assert_eq!(failed.json()["failures"][0]["found"], "坦克");

    folder.expect(0, &format!("record fight.toml {sound} -o own.aggro --tag level=crypt"));
    assert_eq!(folder.json("info own.aggro")["tags"]["level"], "crypt");
    assert_eq!(folder.json("state own.aggro --at 3")["actors"]["Guard"]["target"], "Rogue");
    folder.expect(0, "test fight.toml own.aggro");
    folder.expect(0, &format!("replay own.aggro {sound}"));
    folder.expect(0, &format!("diff own.aggro fight.toml {sound}"));
    assert_eq!(folder.expect(1, &format!("diff own.aggro fight.toml {changed} --json")).json()["tick"], 40);
    assert_eq!(
        folder.run(&format!("check fight.toml {sound} --json")).each("/findings"),
        folder.run("check own.aggro --json").each("/findings")
    );
    folder.refuses(&format!("view fight.toml {sound}"), "needs a terminal");

    let whatif =
        folder.expect(0, &format!("whatif fight.toml {sound} --set threat.switch_threshold=150")).stdout;
    assert!(whatif.contains("Guard attacks 坦克, not Rogue") && !whatif.contains("No death"), "{whatif}");
    let rates =
        folder.json(&format!("whatif fight.toml {sound} --set threat.switch_threshold=100,150 --runs 20"));
    let pass_rate = |result: usize| rates["results"][result]["pass_rate"].as_f64().unwrap();
    assert!(0.0 < pass_rate(0) && pass_rate(0) < 1.0 && pass_rate(1) == 0.0, "{rates}");
}

fn a_trace_replays_until_the_harness_changes() {
    let (folder, sound, changed) = (played(), with("sound"), with("changed"));
    folder.expect(0, "import logs/game.jsonl -o logs/game.aggro");
    let same = folder.expect(0, &format!("replay logs {sound} --json --junit report.xml"));
    assert_eq!(same.each("/message"), ["same: 2 decisions"; 2]);
    assert_eq!(folder.expect(1, &format!("replay logs {changed} --json")).each("/tick"), [2017, 2017]);
    folder.expect(0, &format!("replay logs {sound} --actor 坦克 --only threat,switch --shard 1/2"));

    let report = folder.expect(1, &format!("replay logs/game.jsonl {changed} -o now.aggro --json")).json();
    assert_eq!(folder.json("state now.aggro")["actors"]["Guard"]["target"], "坦克");
    folder.refuses(report["view"][0].as_str().unwrap().strip_prefix("aggro ").unwrap(), "needs a terminal");

    folder.write("expected.toml", r#"expect = [{ at = 3, actor = "Guard", target = "坦克" }]"#);
    assert!(
        folder
            .expect(1, "test expected.toml logs/game.jsonl")
            .stdout
            .contains("expected.toml:1: Guard's target")
    );
    folder.expect(0, &format!("test expected.toml logs/game.jsonl {changed}"));

    let unsteady = folder.expect(2, &format!("replay logs/game.jsonl {}", with("unsteady")));
    assert!(unsteady.stdout.contains("unknown: the AI is not deterministic"), "{unsteady:?}");
    folder.write("plain.toml", "duration = 1");
    folder.expect(0, "record plain.toml -o plain.aggro");
    assert!(
        folder
            .expect(2, &format!("replay plain.aggro {sound}"))
            .stdout
            .contains("needs a trace or a scenario")
    );
    folder.refuses("replay plain.aggro --only switch", "need --with");
}

fn a_trace_gives_the_rules_for_a_hunt_and_a_new_trace() {
    let (folder, sound, changed) = (played(), with("sound"), with("changed"));
    folder.write("troll.jsonl", std::fs::read(common::samples().join("troll.jsonl")).unwrap());
    folder.expect(0, "fit troll.jsonl -o rules.toml");
    let hunt = folder.expect(0, &format!("hunt {sound} --config rules.toml --runs 2 --code crashed"));
    assert!(hunt.stderr.contains("this fight has no `Knight`"), "{}", hunt.stderr);
    folder.expect(0, &format!("test fight.toml {sound} --config rules.toml"));

    folder.expect(1, &format!("replay logs/game.jsonl {changed} -o now.jsonl"));
    let now = String::from_utf8(folder.read("now.jsonl")).unwrap();
    assert!(
        now.contains("0.9999999") && now.contains("100.25") && now.matches("switch").count() == 1,
        "{now}"
    );
    folder.expect(0, &format!("replay now.jsonl {changed}"));
}

fn a_crash_that_the_trace_does_not_have_is_not_shrunk() {
    let trace = r#"
        {"time": 0, "kind": "spawn", "actor": 7, "name": "Orc"}
        {"time": 1, "kind": "damage", "source": 8, "target": 7, "amount": 5}
        {"time": 1, "kind": "switch", "owner": 7, "to": 8}"#;
    let command = format!("shrink game.jsonl {} -o small.toml", with("needs-numbers"));
    Folder::with("game.jsonl", trace).refuses(&command, "where actors go by name");
}

fn a_harness_that_misbehaves_gives_unknown_and_its_last_words() {
    let folder = played();
    for (name, timeout, words) in [
        ("crashes", 100, "failed (exit"),
        ("hangs", 2, "hung"),
        ("never-reads", 100, "before it had read all its facts"),
        ("floods", 100, "floods its output"),
        ("floods-one-line", 100, "it does not end"),
        ("floods-stderr", 2, "hung"),
        ("babbles", 100, "(it is not a JSON object): Loading level 3"),
        ("lacks-a-field", 100, "`to`"),
    ] {
        let report = folder
            .expect(2, &format!("replay logs/game.jsonl {} --timeout {timeout} --json", with(name)))
            .json();
        let reason = report["reason"].as_str().unwrap();
        assert!(report["verdict"] == "unknown" && reason.contains(words), "{name}: {report}");
        assert!(reason.contains("last words") && reason.len() < 1000, "{name}: {report}");
    }
    assert!(
        folder
            .expect(2, "replay logs/game.jsonl --with no-such-ai")
            .stdout
            .contains("`no-such-ai` cannot be started")
    );
    folder.refuses(&format!("record fight.toml {} -o crashed.aggro", with("crashes")), "last words");
    assert_eq!(folder.file_count(), 2);
    assert_eq!(
        folder.expect(2, &format!("test fight.toml {} --json", with("crashes"))).json()["verdict"],
        "unknown"
    );
}

fn assert_child_is_gone(folder: &Folder) {
    let size_after_a_while = || {
        thread::sleep(Duration::from_millis(300));
        folder.read("alive").len()
    };
    assert_eq!(size_after_a_while(), size_after_a_while(), "the harness's child still runs");
}

fn no_descendant_of_a_harness_is_left() {
    for (name, status) in [("sound", 0), ("crashes", 2), ("babbles", 2), ("hangs", 2)] {
        let (folder, timeout) = (played(), if name == "hangs" { 3 } else { 100 });
        folder.expect(
            status,
            &format!("replay logs/game.jsonl {} --timeout {timeout}", with(&format!("parent {name}"))),
        );
        assert_child_is_gone(&folder);
    }
}

#[cfg(unix)]
fn no_descendant_is_left_when_aggro_is_terminated() {
    use nix::sys::signal::{Signal, kill};

    let folder = played();
    let mut aggro = folder
        .command(&format!("replay logs/game.jsonl {} --timeout 100", with("parent hangs")))
        .spawn()
        .unwrap();
    while !folder.path("alive").exists() {
        assert!(aggro.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(10));
    }
    kill(nix::unistd::Pid::from_raw(aggro.id().try_into().unwrap()), Signal::SIGTERM).unwrap();
    assert!(!aggro.wait().unwrap().success());
    assert_child_is_gone(&folder);
}
