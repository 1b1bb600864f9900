//! From bytes to lines that have a time and a kind.

use std::io::{self, BufRead, BufReader, Read};

use aggro_core::{Name, Tick};

use super::fields::{self, Fields};
use super::outcome::Rejects;
use super::{ImportError, TraceTime};
use crate::source::limits::MAX_LINE_BYTES;
use crate::source::text::{TextReader, UNDECODABLE};

pub(super) struct Line {
    pub(super) number: u64,
    pub(super) bytes: usize,
    pub(super) time: TraceTime,
    pub(super) kind: Name,
    pub(super) fields: Fields,
}

impl Line {
    /// The game's own `tick`, if it logs one.
    pub(super) fn tick(&self) -> Option<Tick> {
        self.fields.peek("tick")?.as_u64()?.try_into().ok().map(Tick)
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
        while self.read_line()? {
            let text = trimmed(&self.buffer);
            if matches!(text, [] | [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..]) {
                continue;
            }
            if let Some(cut) = self.cut.take() {
                rejects.add(cut, "the JSON stops short; put each whole object on one line".to_owned())?;
            }
            if self.buffer.len() > MAX_LINE_BYTES {
                let message = format!("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20);
                rejects.add(self.number, message)?;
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

    /// Fills the buffer with the next line, cut one byte past the limit. False at the end.
    fn read_line(&mut self) -> io::Result<bool> {
        self.buffer.clear();
        if (&mut self.input).take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut self.buffer)? == 0 {
            return Ok(false);
        }
        self.number += 1;
        if self.buffer.pop_if(|last| *last == b'\n').is_none() && self.buffer.len() > MAX_LINE_BYTES {
            self.input.skip_until(b'\n')?;
        }
        Ok(true)
    }
}

/// Files that were joined have byte-order marks inside, and a power cut can leave zeros at the end.
fn trimmed(line: &[u8]) -> &[u8] {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let end = line.iter().rposition(|byte| !matches!(byte, 0 | 0x1A)).map_or(0, |last| last + 1);
    line[..end].trim_ascii()
}

fn parse(number: u64, bytes: &[u8]) -> fields::Read<Line> {
    let text = std::str::from_utf8(bytes).map_err(|_| UNDECODABLE)?;
    if !text.starts_with(['{', '/']) {
        let found = if text.starts_with('[') { "a JSON array" } else { "not a JSON object" };
        return Err(format!(
            r#"this is {found}; a trace has one object a line, as in {{"time": 0, "kind": ...}}"#
        ));
    }
    let fields = Fields::parse(text)?;
    Ok(Line { number, bytes: bytes.len(), time: fields.need("time")?, kind: fields.need("kind")?, fields })
}

/// Whether it is the start of an object, cut anywhere: within a character too.
fn stops_short(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    text.starts_with('{')
        && serde_json::from_str::<serde_json::Value>(&text).is_err_and(|error| error.is_eof())
}
