//! Replay, diff and the assertions.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod assertions;
#[path = "../common/mod.rs"]
mod common;
mod determinism;
mod diff;
mod own_ai;
mod planted;
mod replay;

use std::panic::{AssertUnwindSafe, catch_unwind};

use aggro_core::{Fight, Step, Tick};
use aggro_recorder::format::{Header, Memory, Options, Writer};
use aggro_recorder::session::record_in_memory;
use aggro_recorder::source::{Overrides, Scenario};
use aggro_replayer::compare::Report;
use aggro_replayer::timeline::Timeline;

/// Tank holds the guard until Rogue overtakes at 4 s, on tick 80. The guard kills Rogue later.
const FIGHT: &str = include_str!("fight.toml");

fn scenario(text: &str, assignments: &[&str]) -> Scenario {
    let overrides = assignments.iter().copied().fold(Overrides::default(), Overrides::set);
    Scenario::parse_with(text, &overrides).unwrap()
}

fn bytes(text: &str, assignments: &[&str]) -> Vec<u8> {
    record_in_memory(&scenario(text, assignments)).unwrap()
}

fn recorded(text: &str, assignments: &[&str]) -> Timeline {
    open(bytes(text, assignments))
}

fn open(bytes: Vec<u8>) -> Timeline {
    Timeline::from_bytes(bytes).unwrap()
}

/// A sound file whose header and steps are not quite those of the fight.
fn forged(
    scenario: &Scenario,
    edit_header: impl FnOnce(&mut Header),
    mut edit_step: impl FnMut(&mut Step),
) -> Timeline {
    let (mut header, memory) = (Header::new(scenario.setup().clone()), Memory::default());
    edit_header(&mut header);
    let mut writer = Writer::new(memory.output(), header, &Options::default()).unwrap();
    let (mut fight, mut script) = (Fight::new(scenario.setup().clone()).unwrap(), scenario.script());
    for tick in (0..=scenario.last_tick().0).map(Tick) {
        let mut step = fight.step(script.due(tick)).clone();
        edit_step(&mut step);
        writer.write(&step, Some(&fight)).unwrap();
    }
    writer.finish().unwrap();
    open(memory.bytes())
}

/// The tick of the first difference, and the fields that differ there.
fn parting(report: &Report) -> (u32, Vec<&str>) {
    let difference = report.difference().unwrap_or_else(|| panic!("no difference in: {report}"));
    (difference.tick().0, difference.fields().iter().map(|change| change.field.as_str()).collect())
}

fn json(report: &Report) -> serde_json::Value {
    serde_json::to_value(report).unwrap()
}

/// What an assertion panics with.
fn complaint(assertion: impl FnOnce()) -> String {
    *catch_unwind(AssertUnwindSafe(assertion)).expect_err("the assertion passed").downcast().unwrap()
}
