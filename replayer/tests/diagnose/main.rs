//! `why`, `check`, `stats` and the exports.

#![allow(clippy::unwrap_used, reason = "a test's helpers may fail as the test does")]

mod casts;
mod check_fights;
mod check_traces;
#[path = "../common/mod.rs"]
mod common;
mod export;
mod faces;
mod names;
mod own_words;
mod properties;
mod stats;
mod summary;
mod why;

use aggro_recorder::import::import_in_memory;
use aggro_recorder::session::record_in_memory;
use aggro_recorder::source::{Overrides, Scenario};
use aggro_replayer::diagnose::{Finding, Limits, check};
use aggro_replayer::timeline::Timeline;

const CAST: &str = r#"
duration = 20
actors = [
  { name = "Guard", team = "keep", hp = 100000, tree = "guard" },
  { name = "Tank", team = "party", hp = 5000, position = [1, 0] },
  { name = "Rogue", team = "party", hp = 5000, position = [-1, 0] },
]
"#;

/// Guard, Tank and Rogue for 20 s, with the rest of a scenario and its `--set`s.
#[track_caller]
fn fight(rest: &str, sets: &[&str]) -> Timeline {
    let overrides = sets.iter().fold(Overrides::default(), |overrides, set| overrides.set(*set));
    let scenario =
        Scenario::parse_with(&format!("{CAST}{rest}"), &overrides).unwrap_or_else(|error| panic!("{error}"));
    Timeline::from_bytes(record_in_memory(&scenario).unwrap()).unwrap()
}

/// Commands from lines such as `2 Tank damage Guard amount=5`. The target may be left out.
fn script(lines: &str) -> String {
    let command = |line: &str| {
        let (words, fields): (Vec<_>, Vec<_>) = line.split_whitespace().partition(|word| !word.contains('='));
        let named = ["actor", "do", "target"].iter().zip(&words[1..]).filter(|(_, word)| **word != "-");
        let named = named.map(|(key, word)| format!("{key} = \"{word}\""));
        format!(
            "{{ at = {}, {} }},\n",
            words[0],
            named.chain(fields.into_iter().map(String::from)).collect::<Vec<_>>().join(", ")
        )
    };
    format!("commands = [\n{}]\n", lines.split(';').map(command).collect::<String>())
}

/// A trace about Guard, from lines such as `2 threat Tank 40`. It runs for 20 s.
#[track_caller]
fn trace(lines: &str) -> Timeline {
    let parse = |line: &str| {
        let words: Vec<_> = line.split_whitespace().collect();
        let fields = match words[1..] {
            ["threat", source, after] => {
                format!(r#""threat", "owner": "Guard", "source": "{source}", "after": {after}"#)
            }
            ["switch", to] => format!(r#""switch", "owner": "Guard", "to": "{to}""#),
            [kind @ ("damage" | "heal"), source, target, amount] => {
                format!(r#""{kind}", "source": "{source}", "target": "{target}", "amount": {amount}"#)
            }
            ["taunt", source] => format!(r#""taunt", "source": "{source}", "target": "Guard""#),
            ["taunt", source, duration] => {
                format!(r#""taunt", "source": "{source}", "target": "Guard", "duration": {duration}"#)
            }
            ["control", duration] => {
                format!(r#""control", "source": "Tank", "target": "Guard", "duration": {duration}"#)
            }
            ["path", leaf] => format!(r#""path", "actor": "Guard", "path": ["root", "{leaf}"]"#),
            ["place", actor, x] => format!(r#""place", "actor": "{actor}", "position": [{x}, 0]"#),
            ["flow", state] => format!(r#""flow", "state": "{state}""#),
            [kind, actor] => format!(r#""{kind}", "actor": "{actor}""#),
            _ => panic!("no such line: {line}"),
        };
        (words[0].parse::<f64>().unwrap(), format!("{{\"time\": {}, \"kind\": {fields}}}\n", words[0]))
    };
    let mut lines: Vec<_> = lines.split(';').filter(|line| !line.trim().is_empty()).map(parse).collect();
    lines.sort_by(|a, b| a.0.total_cmp(&b.0));
    let text: String = lines.into_iter().map(|(_, line)| line).collect();
    Timeline::from_bytes(
        import_in_memory(&(text + r#"{"time": 20, "kind": "mark", "label": "end"}"#)).unwrap(),
    )
    .unwrap()
}

/// `line` for each of `count` times, `step` milliseconds apart from `start`. It is given its number.
fn repeat(start: u32, step: u32, count: u32, line: impl Fn(u32) -> String) -> String {
    (0..count).map(|n| format!("{} {};", f64::from(start + n * step) / 1000.0, line(n))).collect()
}

fn findings(timeline: &Timeline) -> Vec<Finding> {
    check(timeline, &Limits::default(), ()).unwrap().findings
}

/// Each finding as `code from-to`.
fn found(timeline: &Timeline) -> Vec<String> {
    findings(timeline)
        .iter()
        .map(|finding| format!("{} {}-{}", finding.code, finding.time, finding.end_time))
        .collect()
}

const NOTHING: [&str; 0] = [];
