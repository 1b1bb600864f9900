//! Live commands that name an actor who is not in the fight.
//!
//! A line cannot be refused for that when it is read, since the actor may spawn before its tick. So
//! the warning waits for the fight to reject it.

use std::collections::{HashMap, HashSet};

use aggro_core::event::Refusal;
use aggro_core::{Command, Event, Fight, Name};
use aggro_recorder::source::suggestion;
use aggro_replayer::describe::{Clock, Plain};

/// How many names are warned of, each once.
const MOST_NAMES: usize = 20;

pub(super) struct Strangers {
    /// What messages call the input.
    input: String,
    /// The first line of the coming tick that has each name.
    lines: HashMap<Name, usize>,
    reported: HashSet<Name>,
}

impl Strangers {
    pub(super) fn of(input: &str) -> Self {
        Self { input: input.to_owned(), lines: HashMap::new(), reported: HashSet::new() }
    }

    /// Takes note of a command of the coming tick.
    pub(super) fn note(&mut self, command: &Command, line: usize) {
        for name in command.actor.iter().chain(command.targets.names()) {
            self.lines.entry(name.clone()).or_insert(line);
        }
    }

    /// The warnings of the tick that has just run.
    pub(super) fn warnings(&mut self, fight: &Fight) -> Vec<String> {
        let (world, mut warnings) = (fight.world(), Vec::new());
        for event in &fight.last_step().events {
            let Event::Rejected {
                actor,
                verb,
                target,
                reason: Some(Refusal::UnknownActor | Refusal::NoTarget),
            } = event
            else {
                continue;
            };
            for name in actor.iter().chain(target).filter(|name| world.named(*name).is_none()) {
                if self.reported.len() == MOST_NAMES || !self.reported.insert(name.clone()) {
                    continue;
                }
                let place = self.lines.get(name).map(|line| format!("{}:{line}: ", self.input));
                let time = Clock(world.rules().tick_rate.time_of(world.tick()));
                let way_out = suggestion(name, world.actors().iter().map(|actor| actor.name().as_str()));
                let fault = format!("`{verb}` at {time} is rejected: no actor is called `{name}`; {way_out}");
                warnings.push(format!("{}{}", place.unwrap_or_default(), Plain(&fault)));
            }
        }
        self.lines.clear();
        warnings
    }
}
