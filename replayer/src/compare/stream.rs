//! What a comparison reads: the ticks of one fight, in order.

use aggro_core::{Command, Event, Seconds, Tick, World};

use super::RerunError;
use crate::describe::{Clock, EventView};
use crate::timeline::{Cursor, Integrity, Item, ReadError, Timeline};

/// One tick of one fight.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub(super) events: &'a [Event],
    /// The world after them.
    pub(super) world: &'a World,
}

impl<'a> Side<'a> {
    pub(super) fn time(self) -> Seconds {
        self.world.rules().tick_rate.time_of(self.world.tick())
    }

    pub(super) fn views(self) -> impl Iterator<Item = EventView<'a>> {
        EventView::all(self.events, self.world)
    }
}

pub(super) fn commands(events: &[Event]) -> impl Iterator<Item = &Command> {
    events.iter().filter_map(|event| if let Event::Command(command) = event { Some(command) } else { None })
}

/// A stream may leave out ticks that have no events.
pub(super) trait Stream {
    /// Moves to the next tick, and says whether there is one.
    fn advance(&mut self) -> Result<bool, RerunError>;

    /// The tick that it has moved to.
    fn side(&self) -> Side<'_>;
}

/// The ticks of a recording.
pub(super) struct Recorded {
    cursor: Cursor,
    events: Vec<Event>,
}

impl Recorded {
    pub(super) fn new(timeline: &Timeline, first: Tick, last: Tick) -> Result<Self, ReadError> {
        Ok(Self { cursor: timeline.cursor(first..=last)?, events: Vec::new() })
    }
}

impl Stream for Recorded {
    fn advance(&mut self) -> Result<bool, RerunError> {
        while let Some(item) = self.cursor.next()? {
            let Item::Step(step) = item else { continue };
            RerunError::check_step(&step)?;
            if !step.events.is_empty() {
                self.events.clear();
                self.cursor.move_events(&mut self.events);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn side(&self) -> Side<'_> {
        Side { events: &self.events, world: self.cursor.world() }
    }
}

/// How much of a recording can be compared.
pub(super) struct Extent {
    /// The last tick before any gap, unless the very first is lost.
    pub(super) last: Option<Tick>,
    /// What is wrong with the recording, as a predicate: `is damaged`.
    pub(super) flaw: Option<String>,
}

impl Extent {
    pub(super) fn of(timeline: &Timeline) -> Result<Self, ReadError> {
        let integrity = timeline.verify()?;
        let last = match integrity.gaps.first() {
            Some(gap) => (gap.first > timeline.first_tick()).then(|| Tick(gap.first.0 - 1)),
            None => Some(timeline.last_tick()),
        };
        Ok(Self { last, flaw: flaw(timeline, &integrity) })
    }
}

fn flaw(timeline: &Timeline, integrity: &Integrity) -> Option<String> {
    let time = |tick| Clock(timeline.tick_rate().time_of(tick));
    if let Some(gap) = integrity.gaps.first() {
        let state = if integrity.damaged { "is damaged" } else { "was recovered" };
        Some(format!("{state}, and has lost {} to {}", time(gap.first), time(gap.last)))
    } else if !integrity.closed {
        Some(format!("was cut at {}, or is still being written", time(timeline.last_tick())))
    } else {
        (!integrity.is_complete()).then(|| "is damaged; `aggro recover` writes a sound copy".to_owned())
    }
}
