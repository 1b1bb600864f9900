//! Sorts lines that are slightly out of order. Lines of one time keep the order of the file.

use std::collections::BTreeMap;
use std::io::Read;

use super::limits::{MAX_DISORDER, MAX_HELD_BYTES, MAX_HELD_LINES};
use super::lines::{Line, Lines};
use super::outcome::Rejects;
use super::{ImportError, TraceTime};

/// How many lines settle the tick rate.
const OPENING_LINES: usize = 1000;

pub(super) struct InOrder<R> {
    lines: Lines<R>,
    is_at_end: bool,
    held: BTreeMap<Place, Line>,
    held_bytes: usize,
    /// The line read last. Unlike the latest so far, one wild time cannot make all the rest late.
    previous: Option<Place>,
    released: Option<Place>,
}

/// A line's time and number.
type Place = (TraceTime, u64);

impl<R: Read> InOrder<R> {
    pub(super) fn new(lines: Lines<R>) -> Self {
        Self { lines, is_at_end: false, held: BTreeMap::new(), held_bytes: 0, previous: None, released: None }
    }

    /// The first lines: enough to show the trace's clock running, if it does.
    pub(super) fn opening(&mut self, rejects: &mut Rejects) -> Result<Vec<Line>, ImportError> {
        let (mut opening, mut bytes) = (Vec::<Line>::new(), 0);
        while let Some(line) = self.next(rejects)? {
            let has_moved = opening.first().is_some_and(|first| first.time < line.time);
            bytes += line.text.len();
            opening.push(line);
            if (has_moved && opening.len() >= OPENING_LINES) || is_full(opening.len(), bytes) {
                break;
            }
        }
        Ok(opening)
    }

    pub(super) fn next(&mut self, rejects: &mut Rejects) -> Result<Option<Line>, ImportError> {
        while !self.is_at_end && !self.first_is_settled() {
            match self.lines.next(rejects)? {
                Some(line) => self.hold(line, rejects)?,
                None => self.is_at_end = true,
            }
        }
        let Some((place, line)) = self.held.pop_first() else { return Ok(None) };
        self.held_bytes -= line.text.len();
        self.released = Some(place);
        Ok(Some(line))
    }

    pub(super) fn into_lines(self) -> Lines<R> {
        self.lines
    }

    fn first_is_settled(&self) -> bool {
        let span = self.held.keys().next().zip(self.previous);
        is_full(self.held.len(), self.held_bytes)
            || span.is_some_and(|(first, last)| is_far_before(first.0, last.0))
    }

    fn hold(&mut self, line: Line, rejects: &mut Rejects) -> Result<(), ImportError> {
        let (time, number) = (line.time, line.number);
        if let Some((other, at)) = self.previous.filter(|(other, _)| other.is_date() != time.is_date()) {
            let message =
                format!("`time` is {time}, but {other} on line {at}; use dates or seconds throughout");
            return rejects.add(number, message);
        }
        let previous =
            self.previous.replace((time, number)).filter(|&(previous, _)| is_far_before(time, previous));
        if let Some((later, at)) = previous.or(self.released.filter(|&(released, _)| time < released)) {
            let message = format!(
                "`time` goes back to {time}, from {later} on line {at}; sort the lines by time, or split the \
                 file where the game's clock starts again"
            );
            return rejects.add(number, message);
        }
        self.held_bytes += line.text.len();
        self.held.insert((time, number), line);
        Ok(())
    }
}

fn is_far_before(time: TraceTime, other: TraceTime) -> bool {
    other.since(time) > MAX_DISORDER.nanos().into()
}

fn is_full(lines: usize, bytes: usize) -> bool {
    lines >= MAX_HELD_LINES || bytes >= MAX_HELD_BYTES
}
