//! The first thing that differs, and what led up to it.

use std::collections::VecDeque;
use std::fmt;

use aggro_core::{Name, Seconds, Tick};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::Change;
use super::change::json_of;
use crate::describe::{Clock, EventView, Figure, Plain, Table};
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
    Event {
        actor: Option<Name>,
        expected: Option<Happening>,
        found: Option<Happening>,
        fields: Vec<Change>,
        /// How many of its tick's events come before it: on the expected side, if that has it.
        #[serde(skip)]
        place: usize,
    },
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
    json: Box<Value>,
}

impl Happening {
    pub(super) fn of(view: &EventView<'_>) -> Self {
        Self { time: view.time(), text: view.to_string(), json: Box::new(json_of(view)) }
    }

    fn kind(&self) -> &str {
        self.json["kind"].as_str().unwrap_or_default()
    }
}

impl Serialize for Happening {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json.serialize(serializer)
    }
}

impl Difference {
    /// With the events that came before it in `context`, which is the side that has the event.
    pub(super) fn new(
        mismatch: Mismatch,
        tick: Tick,
        time: Seconds,
        context: &Timeline,
    ) -> Result<Self, ReadError> {
        let mut difference = Self { tick, time, mismatch, before: VecDeque::new() };
        let (rate, now) = (context.tick_rate(), context.tick_rate().tick_at(time));
        for seconds in SECONDS_SEARCHED {
            let from = Tick(now.0.saturating_sub(seconds * rate.per_second()));
            difference.before = difference.latest_events(from, now, context)?;
            if difference.before.len() == EVENTS_BEFORE || from <= context.first_tick() {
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

    fn latest_events(
        &self,
        from: Tick,
        now: Tick,
        context: &Timeline,
    ) -> Result<VecDeque<Happening>, ReadError> {
        let mut latest = VecDeque::new();
        let mut cursor = context.cursor(from..=now)?;
        while let Some(item) = cursor.next()? {
            let Item::Step(step) = item else { continue };
            let earlier = match self.mismatch {
                Mismatch::Event { place, .. } if step.tick == now => place,
                _ => usize::MAX,
            };
            let views = EventView::all(step.events, step.world).take(earlier);
            let views: Vec<_> = views.filter(|view| self.may_follow_from(view)).collect();
            latest.extend(views[views.len().saturating_sub(EVENTS_BEFORE)..].iter().map(Happening::of));
            latest.drain(..latest.len().saturating_sub(EVENTS_BEFORE));
        }
        Ok(latest)
    }

    /// A command is told by its effects, and a tree's every turn would crowd out what bears on threat.
    fn may_follow_from(&self, view: &EventView<'_>) -> bool {
        let is_of_threat = || match &self.mismatch {
            Mismatch::Event { expected, found, .. } => {
                expected.iter().chain(found).any(|event| matches!(event.kind(), "switch" | "threat"))
            }
            _ => false,
        };
        self.actor().is_none_or(|actor| view.concerns(actor))
            && match view.kind() {
                "command" | "tree" | "nodes" => false,
                "path" | "state" | "walk" | "stop" | "cast" => !is_of_threat(),
                _ => true,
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
        table.row([format!("and {} more", Figure::count(changes.len() - ROWS))]);
    }
    table
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whose = self.actor().map_or_else(|| "the".to_owned(), |actor| format!("{}'s", Plain(actor)));
        match (&self.mismatch, self.fields().first()) {
            (Mismatch::Event { expected: Some(event), .. }, Some(field)) => {
                write!(f, "in {whose} {} event, {field}", Plain(event.kind()))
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
