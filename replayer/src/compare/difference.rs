//! The first thing that differs, and what led up to it.

use std::collections::VecDeque;
use std::fmt;

use aggro_core::{Name, Seconds, Tick};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::Change;
use super::change::json_of;
use crate::describe::{Clock, EventView, Plain, Table};
use crate::timeline::{Item, ReadError, Timeline};

/// How many earlier events are shown, and how far back they are looked for, in widening steps.
const EVENTS_BEFORE: usize = 6;
const SECONDS_SEARCHED: [u32; 3] = [1, 8, 64];

/// The first thing that differs between two fights. It displays as a sentence, without its time.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    tick: Tick,
    time: Seconds,
    #[serde(flatten)]
    pub(super) mismatch: Mismatch,
    before: VecDeque<Happening>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub(super) enum Mismatch {
    /// An event has other fields, has another in its place, or is on one side only.
    Event { actor: Option<Name>, expected: Option<Happening>, found: Option<Happening>, fields: Vec<Change> },
    /// The events are the same, and the world is not.
    State { actor: Option<Name>, fields: Vec<Change> },
    /// Nothing visible differs, but the dice, the effects under way or the memory of a tree does.
    PrivateState { fields: Vec<Change> },
    /// One fight ends before the other.
    Length { expected: Seconds, found: Seconds },
}

/// An event that has outlived its world. It serializes as the event does.
#[derive(Clone, Debug)]
pub(super) struct Happening {
    time: Seconds,
    text: String,
    json: Value,
}

impl Happening {
    pub(super) fn of(view: &EventView<'_>) -> Self {
        Self { time: view.time(), text: view.to_string(), json: json_of(view) }
    }
}

impl Serialize for Happening {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json.serialize(serializer)
    }
}

impl Difference {
    /// `mismatch` at `time`, with what happened to its actor just before in the expected fight.
    pub(super) fn new(mismatch: Mismatch, time: Seconds, expected: &Timeline) -> Result<Self, ReadError> {
        let tick = expected.tick_rate().tick_at(time);
        let mut difference = Self { tick, time, mismatch, before: VecDeque::new() };
        for seconds in SECONDS_SEARCHED {
            let from = Tick(tick.0.saturating_sub(seconds * expected.tick_rate().per_second()));
            difference.before = difference.events_since(from, expected)?;
            if difference.before.len() == EVENTS_BEFORE || from <= expected.first_tick() {
                break;
            }
        }
        Ok(difference)
    }

    /// Its tick in the expected fight.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Its time.
    pub fn time(&self) -> Seconds {
        self.time
    }

    /// Whom it is about, if anyone.
    pub fn actor(&self) -> Option<&Name> {
        match &self.mismatch {
            Mismatch::Event { actor, .. } | Mismatch::State { actor, .. } => actor.as_ref(),
            Mismatch::PrivateState { .. } | Mismatch::Length { .. } => None,
        }
    }

    /// The fields that differ. There are none if an event is on one side only.
    pub fn fields(&self) -> &[Change] {
        match &self.mismatch {
            Mismatch::Event { fields, .. }
            | Mismatch::State { fields, .. }
            | Mismatch::PrivateState { fields } => fields,
            Mismatch::Length { .. } => &[],
        }
    }

    fn events_since(&self, from: Tick, expected: &Timeline) -> Result<VecDeque<Happening>, ReadError> {
        let mut latest = VecDeque::new();
        let mut cursor = expected.cursor(from..=self.tick)?;
        while let Some(item) = cursor.next()? {
            let Item::Step(step) = item else { continue };
            let views: Vec<_> = EventView::all(step.events, step.world).collect();
            let earlier = if step.tick == self.tick { self.place_among(&views) } else { views.len() };
            let bears_on_it = |view: &&EventView<'_>| {
                !matches!(view.kind(), "nodes" | "tree" | "command")
                    && self.actor().is_none_or(|actor| view.concerns(actor))
            };
            let last_few: Vec<_> =
                views[..earlier].iter().rev().filter(bears_on_it).take(EVENTS_BEFORE).collect();
            latest.extend(last_few.into_iter().rev().map(Happening::of));
            latest.drain(..latest.len().saturating_sub(EVENTS_BEFORE));
        }
        Ok(latest)
    }

    /// How many of its own tick's events came before it.
    fn place_among(&self, views: &[EventView<'_>]) -> usize {
        match &self.mismatch {
            Mismatch::Event { expected: Some(event), .. } => {
                let is_it =
                    |view: &EventView<'_>| event.json["kind"] == view.kind() && event.json == json_of(view);
                views.iter().position(is_it).unwrap_or(0)
            }
            Mismatch::Event { found: Some(event), .. } if event.json["kind"] == "command" => 0,
            // What is missing would have come before the trees ticked, or else shows no more than they do.
            Mismatch::Event { .. } => {
                views.iter().take_while(|view| !matches!(view.kind(), "path" | "nodes")).count()
            }
            _ => views.len(),
        }
    }

    /// The two sides, their fields and the events before, each as a paragraph.
    pub(super) fn write_details(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\nThe first difference, at {} (tick {}):", Clock(self.time), self.tick)?;
        match &self.mismatch {
            Mismatch::Event { expected, found, .. } => {
                let text = |event: &Option<Happening>| {
                    event.as_ref().map_or("nothing", |event| &event.text).to_owned()
                };
                writeln!(f, "  expected  {}\n  found     {}", text(expected), text(found))?;
            }
            _ => writeln!(f, "  {self}")?,
        }
        if !self.fields().is_empty() {
            write!(f, "\n{:2}", table_of("field", self.fields()))?;
        }
        if !self.before.is_empty() {
            let mut table = Table::new(">");
            self.before.iter().for_each(|event| table.row([&Clock(event.time).to_string(), &event.text]));
            write!(f, "\nBefore it:\n{table:2}")?;
        }
        Ok(())
    }
}

/// A row for each of the first few changes.
pub(super) fn table_of(heading: &str, changes: &[Change]) -> Table {
    const ROWS: usize = 12;
    let mut table = Table::new("");
    table.row([heading, "expected", "found"]);
    changes.iter().take(ROWS).for_each(|change| table.row(change.cells()));
    if changes.len() > ROWS {
        table.row([format!("and {} more", changes.len() - ROWS)]);
    }
    table
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whose = self.actor().map_or_else(|| "the".to_owned(), |actor| format!("{}'s", Plain(actor)));
        match (&self.mismatch, self.fields().first()) {
            (Mismatch::Event { expected: Some(event), .. }, Some(field)) => {
                write!(f, "in {whose} {} event, {field}", Plain(event.json["kind"].as_str().unwrap_or_default()))
            }
            (Mismatch::Event { expected, found, .. }, _) => {
                let text = |event: &Option<Happening>| {
                    event.as_ref().map_or_else(|| "nothing".to_owned(), |event| format!("\"{}\"", event.text.trim_end_matches('.')))
                };
                write!(f, "expected {}, found {}", text(expected), text(found))
            }
            (Mismatch::State { .. }, Some(field)) => write!(f, "{whose} {field}"),
            (Mismatch::State { .. }, None) => write!(f, "{whose} state differs"),
            (Mismatch::PrivateState { .. }, _) => f.write_str(
                "the events are the same, but not the private state: the dice, effects under way, or what a tree or a leaf remembers",
            ),
            (Mismatch::Length { expected, found }, _) => {
                write!(f, "the fight ends at {}, not at {}", Clock(*found), Clock(*expected))
            }
        }
    }
}
