//! A scenario's commands, tick by tick.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use aggro_core::{Command, Seconds, Tick, TickRate};

/// A command and its times: one entry of `commands`, or one live line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scheduled {
    pub(super) at: Seconds,
    /// Never zero.
    pub(super) every: Option<Seconds>,
    pub(super) until: Option<Seconds>,
    pub(super) command: Command,
}

impl Scheduled {
    /// When it is first given: 0 if it does not say.
    pub fn at(&self) -> Seconds {
        self.at
    }

    /// What is given.
    pub fn command(&self) -> &Command {
        &self.command
    }
}

/// A cursor over a scenario's commands. A repeat is worked out only when it is due.
#[derive(Clone, Debug)]
pub struct Script {
    rate: TickRate,
    end: Option<Seconds>,
    waiting: BinaryHeap<Waiting>,
    added: u64,
    /// The first tick that has not been asked for.
    next_tick: Tick,
    due: Vec<Command>,
}

impl Script {
    pub(super) fn new(rate: TickRate, end: Option<Seconds>) -> Self {
        Self { rate, end, waiting: BinaryHeap::new(), added: 0, next_tick: Tick(0), due: Vec::new() }
    }

    /// Adds a live command. On its tick it comes after those that were there before it. One whose
    /// tick has passed starts on the next.
    #[doc(hidden)]
    pub fn add(&mut self, mut entry: Scheduled) {
        if self.rate.tick_at(entry.at) < self.next_tick {
            entry.at = self.rate.time_of(self.next_tick);
        }
        entry.until = entry.until.or(self.end);
        self.waiting.push(Waiting {
            tick: self.rate.tick_at(entry.at),
            order: self.added,
            entry: Box::new(entry),
        });
        self.added += 1;
    }

    /// The commands that are due by `tick` and have not been given yet, in file order.
    pub fn due(&mut self, tick: Tick) -> &[Command] {
        self.due.clear();
        self.next_tick = tick.after(1);
        while let Some(mut next) = self.waiting.peek_mut().filter(|next| next.tick <= tick) {
            let Scheduled { at, every, until, .. } = *next.entry;
            let again = every.map(|every| Seconds::from_nanos(at.nanos() + every.nanos()));
            match again.filter(|&again| again > at && until.is_none_or(|until| again <= until)) {
                Some(again) => {
                    self.due.push(next.entry.command.clone());
                    next.entry.at = again;
                    next.tick = self.rate.tick_at(again);
                }
                None => self.due.push(PeekMut::pop(next).entry.command),
            }
        }
        &self.due
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Waiting {
    tick: Tick,
    order: u64,
    entry: Box<Scheduled>,
}

/// The soonest is the greatest, which a heap gives first.
impl Ord for Waiting {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.tick, other.order).cmp(&(self.tick, self.order))
    }
}

impl PartialOrd for Waiting {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
