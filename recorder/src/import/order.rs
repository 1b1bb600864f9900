//! Sorts lines that are slightly out of order. Lines of one time keep the order of the file.

use std::collections::{BTreeMap, VecDeque};

use super::limits::{MAX_DISORDER, MAX_HELD_BYTES, MAX_HELD_LINES};
use super::lines::Line;
use super::{BadLine, TraceTime};

#[derive(Default)]
pub(super) struct Sorter {
    /// The lines that are held: those that came in order, as nearly all do, and the rest.
    in_order: VecDeque<Line>,
    stragglers: BTreeMap<Place, Line>,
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
    pub(super) fn hold(&mut self, mut line: Line) -> Result<(), BadLine> {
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
        // A line with a wild time is held to the end.
        if self
            .released
            .is_some_and(|(released, _)| time.since(released) > 2 * i128::from(MAX_DISORDER.nanos()))
        {
            line.object.detach();
        }
        self.held_bytes += line.object.len();
        if self.in_order.back().is_none_or(|last| last.time <= time) {
            self.in_order.push_back(line);
        } else {
            self.stragglers.insert((time, number), line);
        }
        Ok(())
    }

    /// The earliest line that is held.
    pub(super) fn first(&self) -> Option<&Line> {
        let straggler = self.stragglers.first_key_value().map(|(_, line)| line);
        self.in_order.front().into_iter().chain(straggler).min_by_key(|line| (line.time, line.number))
    }

    /// The earliest line, once no earlier one can come. One numbered up to `overdue` waits no longer.
    pub(super) fn release(&mut self, overdue: u64) -> Option<Line> {
        let &Line { time, number, .. } = self.first()?;
        let is_settled = is_full(self.in_order.len() + self.stragglers.len(), self.held_bytes)
            || self.previous.is_some_and(|(last, _)| is_far_before(time, last));
        if !is_settled && number > overdue {
            return None;
        }
        self.is_hurried |= !is_settled;
        let line = self.stragglers.remove(&(time, number)).or_else(|| self.in_order.pop_front())?;
        self.held_bytes -= line.object.len();
        self.released = self.released.max(Some((time, number)));
        Some(line)
    }
}

fn is_far_before(time: TraceTime, other: TraceTime) -> bool {
    other.since(time) > MAX_DISORDER.nanos().into()
}

pub(super) fn is_full(lines: usize, bytes: usize) -> bool {
    lines >= MAX_HELD_LINES || bytes >= MAX_HELD_BYTES
}
