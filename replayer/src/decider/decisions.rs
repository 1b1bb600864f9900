//! What a harness writes, checked as it comes.

use std::io::{self, Write};
use std::mem;

use aggro_recorder::import::{TraceTime, is_decision};
use aggro_recorder::source::limits::MAX_LINE_BYTES;
use aggro_recorder::trace::Fact;

use super::spool::{Spool, SpoolWriter};
use super::{Facts, HarnessError, HarnessFault};

/// A harness that writes this many lines, and comes to no later fact, will not stop.
const MAX_LINES_AT_ONE_TIME: u32 = 250_000;
/// A decision this near to a fact has that fact's time. A harness may round a time, or hold it in a float.
const ROUNDING_NANOS: i128 = 1_000_000;
const QUOTED_CHARACTERS: usize = 200;

/// The output of one run of a harness.
pub struct Decisions<'f> {
    facts: &'f Facts,
    /// The start of a line whose end is yet to come.
    unended: Vec<u8>,
    /// The lines that were kept, each after the place of the last fact of its time.
    kept: io::Result<SpoolWriter>,
    latest: Option<TraceTime>,
    lines_at_latest: u32,
}

impl<'f> Decisions<'f> {
    pub(super) fn new(facts: &'f Facts) -> Self {
        let kept = Ok(Spool::writer());
        Self { facts, unended: Vec::new(), kept, latest: None, lines_at_latest: 0 }
    }

    /// Takes the next bytes that the harness wrote. Tells whether it has come to a later fact.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<bool, HarnessError> {
        let before = self.latest;
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.unended.extend_from_slice(part);
            if self.unended.len() > MAX_LINE_BYTES {
                return Err(bad_line("it does not end", &String::from_utf8_lossy(&self.unended)));
            }
            if part.ends_with(b"\n") {
                self.end_line()?;
            }
        }
        Ok(self.latest > before)
    }

    /// Takes the line that has been fed. The last line of all needs no line end.
    pub fn end_line(&mut self) -> Result<(), HarnessError> {
        let bytes = mem::take(&mut self.unended);
        let line = std::str::from_utf8(&bytes)
            .map_err(|_| bad_line("it is not UTF-8", &String::from_utf8_lossy(&bytes)))?;
        self.lines_at_latest += 1;
        if self.lines_at_latest > MAX_LINES_AT_ONE_TIME {
            let deed = format!(
                "floods its output: it wrote over {MAX_LINES_AT_ONE_TIME} lines, and their `time` did not move on"
            );
            return Err(HarnessError::new(HarnessFault::BadLine, deed));
        }
        match line.trim_start_matches('\u{feff}').trim() {
            "" => Ok(()),
            line => self.take(line).map_err(|reason| bad_line(&reason, line)),
        }
    }

    fn take(&mut self, line: &str) -> Result<(), String> {
        let decision = Fact::parse(line)?;
        let (time, logged) = (decision.trace_time(), decision.logged_time());
        let near = self.facts.nearest(time).filter(|(near, _)| near.since(time).abs() <= ROUNDING_NANOS);
        let follows = near.map(|(near, _)| near).or_else(|| self.facts.time_before(time));
        let follows = follows
            .ok_or("its `time` is outside that of the facts; use the time of the last fact that was read")?;
        if Some(follows) > self.latest {
            (self.latest, self.lines_at_latest) = (Some(follows), 0);
        }
        // A game's code may log the facts again as it takes them.
        if is_decision(decision.kind()) || self.facts.takes_notes(decision.kind()) {
            let (start, rest) = line.split_at(logged.as_ptr().addr() - line.as_ptr().addr());
            let (time, rest) = (near.map_or(logged, |(_, json)| json), &rest[logged.len()..]);
            let last = self.facts.last_line_at(follows);
            if let Ok(Err(error)) =
                self.kept.as_mut().map(|kept| writeln!(kept, "{last} {start}{time}{rest}"))
            {
                self.kept = Err(error);
            }
        }
        Ok(())
    }

    pub(super) fn finish(self) -> io::Result<Spool> {
        Spool::of(self.kept?)
    }
}

impl std::fmt::Debug for Decisions<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Decisions").field("latest", &self.latest).finish_non_exhaustive()
    }
}

pub(super) fn bad_line(reason: &str, line: &str) -> HarnessError {
    let quoted: String = line.trim().chars().take(QUOTED_CHARACTERS).collect();
    let more = if quoted.len() < line.trim().len() { "..." } else { "" };
    HarnessError::new(HarnessFault::BadLine, format_args!("wrote a bad line ({reason}): {quoted}{more}"))
}
