//! From bytes to lines that have a time and a kind.

use std::io::{BufReader, Read};

use aggro_core::{Name, Tick};
use serde::Deserialize;
use serde_json::Value;

use super::fields::{self, Fields};
use super::outcome::Rejects;
use super::values::FromField;
use super::{ImportError, TraceTime};
use crate::source::limits::MAX_LINE_BYTES;
use crate::source::text::{TextReader, UNDECODABLE, line_too_long, unpadded};

/// It waits to be sorted as text: its parsed fields would take many times the room.
pub(super) struct Line {
    pub(super) number: u64,
    pub(super) time: TraceTime,
    pub(super) kind: Name,
    pub(super) text: Box<str>,
}

impl Line {
    /// The game's own `tick`, if it logs one.
    pub(super) fn tick(&self) -> Option<Tick> {
        Fields::parse(&self.text).ok()?.peek("tick")?.as_u64()?.try_into().ok().map(Tick)
    }
}

pub(super) struct Lines<R> {
    input: TextReader<BufReader<R>>,
    buffer: Vec<u8>,
    number: u64,
    /// A line that stops short. It is forgiven if no other follows.
    cut: Option<u64>,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(input: R) -> Self {
        let input = TextReader::new(BufReader::with_capacity(1 << 16, input));
        Self { input, buffer: Vec::new(), number: 0, cut: None }
    }

    /// The next good line.
    pub(super) fn next(&mut self, rejects: &mut Rejects) -> Result<Option<Line>, ImportError> {
        while self.input.read_limited_line(&mut self.buffer)? {
            self.number += 1;
            let text = trimmed(&self.buffer);
            if matches!(text, [] | [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..]) {
                continue;
            }
            if let Some(cut) = self.cut.take() {
                rejects.add(cut, "the JSON stops short; put each whole object on one line".to_owned())?;
            }
            if self.buffer.len() > MAX_LINE_BYTES {
                rejects.add(self.number, line_too_long())?;
                continue;
            }
            match parse(self.number, text) {
                Ok(line) => return Ok(Some(line)),
                Err(_) if stops_short(text) => self.cut = Some(self.number),
                Err(message) => rejects.add(self.number, message)?,
            }
        }
        Ok(None)
    }

    /// What the user should hear of, once all is read.
    pub(super) fn warnings(&self) -> impl Iterator<Item = String> + use<R> {
        let cut = self.cut.map(|line| format!("line {line}, the last, is cut short and was left out"));
        let gbk = "the trace is not UTF-8, and was read as GBK; if names look wrong, save it as UTF-8";
        cut.into_iter().chain(self.input.guessed_gbk().then(|| gbk.to_owned()))
    }
}

/// Files that were joined have byte-order marks inside.
fn trimmed(line: &[u8]) -> &[u8] {
    unpadded(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)).trim_ascii()
}

fn parse(number: u64, bytes: &[u8]) -> fields::Read<Line> {
    let text = std::str::from_utf8(bytes).map_err(|_| UNDECODABLE)?;
    if !text.starts_with(['{', '/']) {
        let found = if text.starts_with('[') { "a JSON array" } else { "not a JSON object" };
        return Err(format!(
            r#"this is {found}; a trace has one object a line, as in {{"time": 0, "kind": ...}}"#
        ));
    }
    let (time, kind) = match plain_heading(text) {
        Some(heading) => heading,
        None => {
            let fields = Fields::parse(text)?;
            (fields.need("time")?, fields.need("kind")?)
        }
    };
    Ok(Line { number, time, kind, text: text.into() })
}

/// The time and the kind of a line in strict JSON and our own spelling, without building its other fields.
fn plain_heading(text: &str) -> Option<(TraceTime, Name)> {
    #[derive(Deserialize)]
    struct Heading {
        time: Value,
        kind: Value,
    }

    let Heading { time, kind } = serde_json::from_str(text).ok()?;
    Some((TraceTime::from_field(&time).ok()?, Name::from_field(&kind).ok()?))
}

/// Whether it is the start of an object, cut anywhere: within a character too.
fn stops_short(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    text.starts_with('{') && serde_json::from_str::<Value>(&text).is_err_and(|error| error.is_eof())
}
