//! A scenario's commands, tick by tick.

use std::collections::BTreeMap;

use aggro_core::{Command, Milli, Name, OwnDice, Seconds, Tick, TickRate};
use rustc_hash::FxHashMap;

/// A command and its times: one entry of `commands`, or one live line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scheduled {
    pub(super) at: Seconds,
    /// Never zero.
    pub(super) every: Option<Seconds>,
    pub(super) until: Option<Seconds>,
    pub(super) dice: Chance,
    pub(super) command: Command,
}

/// What is rolled for a command. The script rolls it, so a recording has only the commands that were given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Chance {
    pub(super) at_up_to: Option<Seconds>,
    pub(super) every_up_to: Option<Seconds>,
    pub(super) chance: Option<Milli>,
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
    seed: u64,
    /// How many commands that roll each actor has. Each of them gets a stream of the actor's dice.
    streams: FxHashMap<Option<Name>, u64>,
    end: Option<Seconds>,
    /// By the tick on which each is next due.
    waiting: BTreeMap<Tick, Vec<Waiting>>,
    added: u64,
    /// The first tick that has not been asked for.
    next_tick: Tick,
    due: Vec<Command>,
}

impl Script {
    pub(super) fn new(rate: TickRate, seed: u64, end: Option<Seconds>) -> Self {
        Self {
            rate,
            seed,
            streams: FxHashMap::default(),
            end,
            waiting: BTreeMap::new(),
            added: 0,
            next_tick: Tick(0),
            due: Vec::new(),
        }
    }

    /// Adds a live command. On its tick it comes after those that were there before it. One whose
    /// tick has passed starts on the next.
    #[doc(hidden)]
    pub fn add(&mut self, entry: Scheduled) {
        let mut entry = Box::new(Running { scheduled: entry, stream: 0, rolls: 0 });
        let Scheduled { at, dice, ref command, .. } = entry.scheduled;
        if dice != Chance::default() {
            // The fight's own streams count up from 0.
            let stream = self.streams.entry(command.actor.clone()).or_insert(u64::MAX);
            (entry.stream, *stream) = (*stream, *stream - 1);
            entry.scheduled.at = entry.dice(self.seed).time(at, dice.at_up_to);
        }
        let Scheduled { at, until, .. } = &mut entry.scheduled;
        if self.rate.tick_at(*at) < self.next_tick {
            *at = self.rate.time_of(self.next_tick);
        }
        *until = until.or(self.end);
        self.waiting.entry(self.rate.tick_at(*at)).or_default().push((self.added, entry));
        self.added += 1;
    }

    /// The commands that are due by `tick` and have not been given yet, in file order.
    pub fn due(&mut self, tick: Tick) -> &[Command] {
        self.due.clear();
        self.next_tick = tick.after(1);
        while let Some(first) = self.waiting.first_entry().filter(|first| *first.key() <= tick) {
            let (now, mut entries) = first.remove_entry();
            entries.sort_unstable_by_key(|&(order, _)| order);
            for (order, mut entry) in entries {
                if let Some(next) = self.give(&mut entry, now) {
                    self.waiting.entry(next).or_default().push((order, entry));
                }
            }
        }
        &self.due
    }

    /// Gives a command as often as it is due on the tick `now`. Returns the later tick on which it is due again.
    fn give(&mut self, entry: &mut Running, now: Tick) -> Option<Tick> {
        loop {
            let Scheduled { at, mut every, until, dice, .. } = entry.scheduled;
            let mut happens = true;
            if dice != Chance::default() {
                let mut own = entry.dice(self.seed);
                happens = dice.chance.is_none_or(|chance| own.happens(chance));
                every = every.map(|every| own.time(every, dice.every_up_to));
            }
            self.due.extend(happens.then(|| entry.scheduled.command.clone()));
            let again = Seconds::from_nanos(at.nanos() + every?.nanos());
            if again <= at || until.is_some_and(|until| again > until) {
                return None;
            }
            entry.scheduled.at = again;
            let next = self.rate.tick_at(again);
            if next > now {
                return Some(next);
            }
        }
    }
}

/// A command, after its place in the file.
type Waiting = (u64, Box<Running>);

/// A command whose `at` is its next time, with the state of its dice.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Running {
    scheduled: Scheduled,
    stream: u64,
    rolls: u64,
}

impl Running {
    fn dice(&mut self, seed: u64) -> OwnDice<'_> {
        OwnDice::new(
            seed,
            self.scheduled.command.actor.as_deref().unwrap_or_default(),
            self.stream,
            &mut self.rolls,
        )
    }
}
