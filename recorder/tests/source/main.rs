//! Scenarios, configs and trees, as their readers meet them.

#![allow(clippy::unwrap_used, reason = "helpers of tests")]

#[path = "../../../replayer/tests/common/mod.rs"]
mod common;

mod commands;
mod config;
mod encounters;
mod errors;
mod limits;
mod mutations;
mod overrides;
mod paths;
mod round_trip;
mod saved;
mod schema;
mod trees;

use std::path::{Path, PathBuf};

use aggro_core::{Command, Event, Fight, Tick};
use aggro_recorder::source::{Scenario, SourceError};

const ROSTER: &str = r#"duration = 10
actors = [{ name = "Guard", team = "keep", tree = "guard" }, { name = "Tank", team = "party" }]
"#;

/// A scenario of a guard and a tank, whose own text starts on line 3.
fn with_roster(text: &str) -> Result<Scenario, SourceError> {
    Scenario::parse(&format!("{ROSTER}{text}"))
}

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples").join(name)
}

fn commands(scenario: &Scenario) -> Vec<(u32, Command)> {
    let mut script = scenario.script();
    let ticks = 0..=scenario.last_tick().0;
    ticks.flat_map(|tick| script.due(Tick(tick)).to_vec().into_iter().map(move |it| (tick, it))).collect()
}

fn events(scenario: &Scenario) -> Vec<Vec<Event>> {
    let (mut fight, mut script) = (Fight::new(scenario.setup().clone()).unwrap(), scenario.script());
    (0..=scenario.last_tick().0).map(|tick| fight.step(script.due(Tick(tick))).events.clone()).collect()
}

/// Asserts that there is one error, on `line`, whose message or help holds `words`.
#[track_caller]
fn assert_refused<T>(result: Result<T, SourceError>, line: usize, words: &str) {
    let Err(error) = result else { panic!("accepted, where `{words}` was expected") };
    let [problem] = error.problems() else { panic!("more than one error:\n{error}") };
    let said = format!("{} {}", problem.message(), problem.help().unwrap_or_default());
    assert!(said.contains(words) && problem.line() == Some(line), "no `{words}` on line {line} in:\n{error}");
}
