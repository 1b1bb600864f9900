//! Traces, read back from the recordings that they make.

#![allow(clippy::unwrap_used, reason = "a failed helper fails its test")]

mod files;
mod kinds;
mod logs;
mod mutations;
mod own_ai;
mod retired;
mod switches;
mod trees;

use aggro_core::{Event, Milli, Tick, World};
use aggro_recorder::format::{Item, Memory, Reader};
use aggro_recorder::import::{ImportError, Options, Summary, import};

struct Imported {
    summary: Summary,
    events: Vec<(Tick, Event)>,
    /// After the last tick.
    world: World,
    reader: Reader,
}

impl Imported {
    fn names(&self) -> Vec<&str> {
        self.world.actors().iter().map(|actor| actor.name().as_str()).collect()
    }

    fn target(&self, owner: &str) -> Option<&str> {
        self.world.named(owner).unwrap().target().map(|id| self.world.actor(id).name().as_str())
    }

    fn table(&self, owner: &str) -> Vec<(&str, Milli)> {
        let entries = self.world.table(self.world.named(owner).unwrap()).entries();
        entries.map(|entry| (self.world.actor(entry.source()).name().as_str(), entry.threat())).collect()
    }

    fn pick<T>(&self, pick: impl Fn(Tick, &Event) -> Option<T>) -> Vec<T> {
        self.events.iter().filter_map(|(tick, event)| pick(*tick, event)).collect()
    }
}

fn try_import(trace: impl AsRef<[u8]>, options: &Options) -> Result<Imported, ImportError> {
    let memory = Memory::default();
    let summary = import(trace.as_ref(), memory.output(), options)?;
    let reader = Reader::from_bytes(memory.bytes()).unwrap();
    let mut cursor = reader.cursor(..).unwrap();
    let mut events = Vec::new();
    while let Some(item) = cursor.next().unwrap() {
        if let Item::Step(step) = item {
            events.extend(step.events.iter().map(|event| (step.tick, event.clone())));
        }
    }
    assert!(cursor.integrity().is_complete());
    // The keyframe that closes the recording holds all that the events made.
    let closing = reader.cursor(cursor.world().tick().after(1)..).unwrap();
    assert_eq!(closing.world(), cursor.world());
    Ok(Imported { summary, events, world: cursor.world().clone(), reader })
}

#[track_caller]
fn imported(trace: impl AsRef<[u8]>) -> Imported {
    try_import(trace, &Options::default()).unwrap()
}

#[track_caller]
fn refusal(trace: impl AsRef<[u8]>) -> String {
    try_import(trace, &Options::default()).err().expect("the trace is refused").to_string()
}

/// A trace from lines such as `1.5 damage source=Tank amount=40`. A value is JSON, or else text.
fn trace(lines: &str) -> String {
    let line = |line: &str| {
        let mut words = line.split_whitespace();
        let heading = [("time", words.next()?), ("kind", words.next()?)];
        let fields = heading.into_iter().chain(words.map(|word| word.split_once('=').unwrap()));
        let json = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| serde_json::Value::from(text));
        Some(format!("{}\n", fields.map(|(key, text)| (key, json(text))).collect::<serde_json::Value>()))
    };
    lines.lines().filter_map(line).collect()
}
