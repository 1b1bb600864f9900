//! `why`, `check`, `stats` and the exports.

#![allow(clippy::unwrap_used, reason = "a test's helpers may fail as the test does")]

mod casts;
mod check_deeds;
mod check_fights;
mod check_ledger;
mod check_progress;
mod check_rules;
mod check_traces;
#[path = "../common/mod.rs"]
mod common;
mod export;
mod faces;
mod fit;
mod memory;
mod names;
mod own_words;
mod properties;
mod stats;
mod summary;
mod why;
mod why_auras;

use aggro_core::ThreatSettings;
use aggro_recorder::format::Memory;
use aggro_recorder::import::{Options, import};
use aggro_recorder::session::record_in_memory;
use aggro_recorder::source::{Overrides, Scenario};
use aggro_replayer::diagnose::{Finding, Limits, check};
use aggro_replayer::timeline::Timeline;
use serde_json::{Value, json};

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

/// A [`game`] that declares aggro's default rules.
#[track_caller]
fn trace(lines: &str) -> Timeline {
    let defaults =
        ThreatSettings::default().entries().into_iter().map(|(key, text)| format!("threat.{key}={text}"));
    let others = ["selector=highest_threat", "taunt_forces=true", "threat_factor=1", "think_interval=0"];
    imported(&jsonl(lines), defaults.chain(others.map(String::from)))
}

/// A trace about Guard that declares nothing, from lines such as `2 threat Tank 40 reason=sight`. It runs for 20 s or more.
#[track_caller]
fn game(lines: &str) -> Timeline {
    imported(&jsonl(lines), [])
}

#[track_caller]
fn imported(text: &str, sets: impl IntoIterator<Item = String>) -> Timeline {
    let (memory, mut options) = (Memory::default(), Options::default());
    options.overrides = sets.into_iter().fold(Overrides::default(), Overrides::set);
    import(text.as_bytes(), memory.output(), &options).unwrap();
    Timeline::from_bytes(memory.bytes()).unwrap()
}

#[track_caller]
fn jsonl(lines: &str) -> String {
    let value = |text: &str| text.parse().unwrap_or_else(|_| Value::from(text));
    let parse = |line: &str| {
        let (words, more): (Vec<_>, Vec<_>) = line.split_whitespace().partition(|word| !word.contains('='));
        let mut fields = match words[1..] {
            ["threat", source, after] => json!({"owner": "Guard", "source": source, "after": value(after)}),
            ["switch", to] => json!({"owner": "Guard", "to": value(to)}),
            ["damage" | "heal", source, target, amount] => {
                json!({"source": source, "target": target, "amount": value(amount)})
            }
            ["taunt", source] => json!({"source": source, "target": "Guard"}),
            ["taunt", source, duration] => {
                json!({"source": source, "target": "Guard", "duration": value(duration)})
            }
            ["control", duration] => {
                json!({"source": "Tank", "target": "Guard", "duration": value(duration)})
            }
            ["path", leaf] => json!({"actor": "Guard", "path": format!("root/{leaf}")}),
            ["place", actor, x] => json!({"actor": actor, "position": [value(x), 0]}),
            ["cast", skill] => json!({"actor": "Guard", "skill": skill}),
            ["flow", state] => json!({"state": state}),
            [_, source, target] => json!({"source": source, "target": target}),
            [_, actor] => json!({"actor": actor}),
            [_] => json!({}),
            _ => panic!("no such line: {line}"),
        };
        (fields["time"], fields["kind"]) = (value(words[0]), words[1].into());
        more.iter()
            .filter_map(|field| field.split_once('='))
            .for_each(|(key, text)| fields[key] = value(text));
        (words[0].parse::<f64>().unwrap(), format!("{fields}\n"))
    };
    let lines = format!("{lines}; 20 mark label=end");
    let mut lines: Vec<_> = lines.split(';').filter(|line| !line.trim().is_empty()).map(parse).collect();
    lines.sort_by(|a, b| a.0.total_cmp(&b.0));
    lines.into_iter().map(|(_, line)| line).collect()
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

/// The findings of a [`game`] whose lines come in parts.
#[track_caller]
fn found_in(parts: &[&str]) -> Vec<String> {
    found(&game(&parts.join(";")))
}

const NOTHING: [&str; 0] = [];
