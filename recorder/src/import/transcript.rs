//! The lines of a trace, which its recording keeps beside the events.
//!
//! Events round times and numbers, and are sorted by time. The game's own AI can be run again only on
//! what it saw, so the transcript has each line that was taken, in the order of the file, with the
//! digits that were logged.

use std::collections::{BTreeMap, VecDeque};

use aggro_core::{Name, Tick};
use serde_json::value::RawValue;

use super::limits::MAX_HELD_LINES;
use crate::format::{Cursor, Item, ReadError};
use crate::source::same_spelling;

/// Whether lines of this kind are decisions of the AI. All others are facts.
pub fn is_decision(kind: &str) -> bool {
    ["threat", "switch", "path", "score", "reset"].iter().any(|decision| same_spelling(decision, kind))
}

/// A line of a trace.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoggedLine {
    /// The tick that it is stored with: that of its time, or a later one if it was out of order.
    pub tick: Tick,
    /// Its `kind`, as it was spelled.
    pub kind: Name,
    /// Its `time`, as the JSON that was logged.
    pub time: String,
    /// The whole line, as a JSON object.
    pub text: String,
}

impl LoggedLine {
    /// Whether it is a decision of the AI, and no fact.
    pub fn is_decision(&self) -> bool {
        is_decision(&self.kind)
    }

    fn parse(tick: Tick, bytes: &[u8]) -> Option<Self> {
        let text = std::str::from_utf8(bytes).ok()?;
        let fields: BTreeMap<String, &RawValue> = serde_json::from_str(text).ok()?;
        let respelled =
            |key| fields.iter().find(|(other, _)| same_spelling(other, key)).map(|(_, value)| value);
        let field = |key| Some(fields.get(key).or_else(|| respelled(key))?.get());
        let (kind, time) = (field("kind")?, field("time")?);
        let kind = serde_json::from_str(kind).unwrap_or_else(|_| kind.into());
        Some(Self { tick, kind, time: time.to_owned(), text: text.to_owned() })
    }
}

/// The lines that a recording was imported from. Release 1 kept none, and those of lost ticks are missing.
#[derive(Debug)]
pub struct Transcript {
    cursor: Cursor,
    lines: VecDeque<LoggedLine>,
}

impl Transcript {
    /// The lines of the ticks that `cursor` has yet to pass.
    pub fn new(cursor: Cursor) -> Self {
        Self { cursor, lines: VecDeque::new() }
    }
}

impl Iterator for Transcript {
    type Item = Result<LoggedLine, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.lines.is_empty() {
            match self.cursor.next().transpose()? {
                Ok(Item::Step(step)) => {
                    let lines = step.logged.split(|&byte| byte == b'\n');
                    self.lines.extend(lines.filter_map(|line| LoggedLine::parse(step.tick, line)));
                }
                Ok(_) => {}
                Err(error) => return Some(Err(error)),
            }
        }
        self.lines.pop_front().map(Ok)
    }
}

/// Puts lines that were sorted by time back in the order of the file.
#[derive(Default)]
pub(super) struct Transcriber {
    /// Each line's number and fate, from the first that is still being sorted.
    waiting: VecDeque<(u64, Fate)>,
    ready: Vec<u8>,
}

enum Fate {
    Unknown,
    Settled(Option<Box<str>>),
}

impl Transcriber {
    /// Notes the next line of the file.
    pub(super) fn expect(&mut self, number: u64) {
        self.waiting.push_back((number, Fate::Unknown));
    }

    /// Gives a line its text, or none if it is bad.
    pub(super) fn settle(&mut self, number: u64, text: Option<&str>) {
        if self.waiting.front().is_some_and(|&(first, _)| first == number) {
            self.waiting.pop_front();
            self.store(text);
        } else {
            let fate = Fate::Settled(text.map(Box::from));
            match self.waiting.binary_search_by_key(&number, |&(number, _)| number) {
                Ok(place) => self.waiting[place].1 = fate,
                Err(_) => self.waiting.push_front((number, fate)),
            }
        }
        // A line with a wild time is sorted to the end, and loses its place so that the rest need not wait.
        while self.waiting.len() > 3 * MAX_HELD_LINES
            || matches!(self.waiting.front(), Some((_, Fate::Settled(_))))
        {
            if let Some((_, Fate::Settled(text))) = self.waiting.pop_front() {
                self.store(text.as_deref());
            }
        }
    }

    fn store(&mut self, text: Option<&str>) {
        if let Some(text) = text {
            self.ready.extend_from_slice(text.as_bytes());
            self.ready.push(b'\n');
        }
    }

    /// The lines that can be stored, each with its line end. The caller clears what it stores.
    pub(super) fn ready(&mut self) -> &mut Vec<u8> {
        &mut self.ready
    }
}
