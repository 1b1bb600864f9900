//! Sorts lines that are slightly out of order. Lines of one time keep the order of the file.

use std::collections::BTreeMap;

use super::limits::{MAX_DISORDER, MAX_HELD_BYTES, MAX_HELD_LINES};
use super::lines::Line;
use super::{BadLine, TraceTime};

#[derive(Default)]
pub(super) struct Sorter {
    held: BTreeMap<Place, Line>,
    held_bytes: usize,
    /// The line read last. Unlike the latest so far, one wild time cannot make all the rest late.
    previous: Option<Place>,
    /// The latest line that was released.
    released: Option<Place>,
    /// Whether lines have been released before they were settled, as those of a live trace are.
    is_hurried: bool,
}

/// A line's time and number.
type Place = (TraceTime, u64);

impl Sorter {
    pub(super) fn hold(&mut self, line: Line) -> Result<(), BadLine> {
        let (time, number) = (line.time, line.number);
        if let Some((other, at)) = self.previous.filter(|(other, _)| other.is_date() != time.is_date()) {
            let message =
                format!("`time` is {time}, but {other} on line {at}; use dates or seconds throughout");
            return Err(BadLine { line: number, message });
        }
        let previous =
            self.previous.replace((time, number)).filter(|&(previous, _)| is_far_before(time, previous));
        let is_too_late = |&(released, _): &Place| {
            if self.is_hurried { is_far_before(time, released) } else { time < released }
        };
        if let Some((later, at)) = previous.or(self.released.filter(is_too_late)) {
            let message = format!(
                "`time` goes back to {time}, from {later} on line {at}; sort the lines by time, or split the \
                 file where the game's clock starts again"
            );
            return Err(BadLine { line: number, message });
        }
        self.held_bytes += line.text.len();
        self.held.insert((time, number), line);
        Ok(())
    }

    /// The earliest line that is held.
    pub(super) fn first(&self) -> Option<&Line> {
        self.held.values().next()
    }

    /// The earliest line, once no earlier one can come. One numbered up to `overdue` waits no longer.
    pub(super) fn release(&mut self, overdue: u64) -> Option<Line> {
        let &(time, number) = self.held.keys().next()?;
        let is_settled = is_full(self.held.len(), self.held_bytes)
            || self.previous.is_some_and(|(last, _)| is_far_before(time, last));
        if !is_settled && number > overdue {
            return None;
        }
        self.is_hurried |= !is_settled;
        let (place, line) = self.held.pop_first()?;
        self.held_bytes -= line.text.len();
        self.released = self.released.max(Some(place));
        Some(line)
    }
}

fn is_far_before(time: TraceTime, other: TraceTime) -> bool {
    other.since(time) > MAX_DISORDER.nanos().into()
}

pub(super) fn is_full(lines: usize, bytes: usize) -> bool {
    lines >= MAX_HELD_LINES || bytes >= MAX_HELD_BYTES
}
