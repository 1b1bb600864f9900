//! Changing a scenario in code, as a hunt does. Nothing here checks a change: reading the
//! scenario's [text](Scenario::to_toml) again does.

use aggro_core::{Command, Seconds, Setup};

use super::{Expectation, Scenario, Scheduled};
use crate::source::script::Chance;

#[doc(hidden)]
impl Scenario {
    /// A fight with no commands.
    pub fn of(setup: Setup, duration: Seconds) -> Self {
        Self {
            last_tick: setup.rules.tick_rate.tick_at(duration),
            setup,
            duration: Some(duration),
            scheduled: Vec::new(),
            expectations: Vec::new(),
            files: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// The time of its last tick, unless it says how long it lasts.
    pub fn duration(&self) -> Seconds {
        self.duration.unwrap_or_else(|| self.setup.rules.tick_rate.time_of(self.last_tick))
    }

    /// Also call it after a change of the tick rate.
    pub fn set_duration(&mut self, duration: Seconds) {
        (self.duration, self.last_tick) = (Some(duration), self.setup.rules.tick_rate.tick_at(duration));
    }

    /// What the fight starts from.
    pub fn setup_mut(&mut self) -> &mut Setup {
        &mut self.setup
    }

    /// The entries of `commands`, in their order.
    pub fn commands(&self) -> &[Scheduled] {
        &self.scheduled
    }

    /// The entries of `commands`, in their order.
    pub fn commands_mut(&mut self) -> &mut Vec<Scheduled> {
        &mut self.scheduled
    }

    /// The entries of `expect`.
    pub fn expectations_mut(&mut self) -> &mut Vec<Expectation> {
        &mut self.expectations
    }
}

impl Scheduled {
    /// `command`, once.
    pub fn new(at: Seconds, command: Command) -> Self {
        Self { at, every: None, until: None, dice: Chance::default(), command }
    }

    /// The time between its repeats.
    pub fn every(&self) -> Option<Seconds> {
        self.every
    }

    /// When its repeats end, unless that is with the fight.
    pub fn until(&self) -> Option<Seconds> {
        self.until
    }

    /// Has it happen at its earliest times, and for certain.
    pub fn stop_rolling(&mut self) {
        self.dice = Chance::default();
    }

    /// Has it repeat, or with no `every` or one of 0, happen once.
    pub fn set_repeat(&mut self, every: Option<Seconds>, until: Option<Seconds>) {
        self.dice.every_up_to = self.dice.every_up_to.filter(|_| every == self.every);
        self.every = every.filter(|&every| every > Seconds::ZERO);
        self.until = self.every.and(until).map(|until| until.max(self.at));
    }

    /// Moves each of its times.
    pub fn retime(&mut self, moved: impl Fn(Seconds) -> Seconds) {
        self.at = moved(self.at);
        self.dice.at_up_to = self.dice.at_up_to.map(|latest| moved(latest).max(self.at));
        self.until = self.until.map(|until| moved(until).max(self.at));
    }

    /// What is given.
    pub fn command_mut(&mut self) -> &mut Command {
        &mut self.command
    }
}
