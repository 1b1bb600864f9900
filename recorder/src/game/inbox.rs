//! The commands that wait for the next tick.
//!
//! A tick gets at most one `place` for each actor, before its other commands; a new actor's comes
//! after them, since its spawn must be first. A fight that is over rejects every command, but a
//! game goes on spawning and despawning then. So what it says of an actor's own state is **held**
//! until the next battle, which then starts from the truth. Of a value that it keeps
//! reporting, only the latest is held.

use aggro_core::{Action, Command, Flow, Name, World};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::GameError;
use super::roster::{Member, Roster, Topic};

/// The most commands that wait for the next battle.
pub(super) const MAX_HELD: usize = 1_000_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Inbox {
    waiting: Vec<Command>,
    held: Vec<Command>,
    /// Where each value is in `held`, since the last command there that it must stay behind.
    held_values: FxHashMap<(Option<Name>, Topic), usize>,
    taken: Vec<Command>,
    /// The flow once the waiting commands have applied.
    flow: Flow,
}

impl Inbox {
    pub(super) fn flow(&self) -> Flow {
        self.flow
    }

    pub(super) fn is_holding(&self) -> bool {
        self.flow.is_over()
    }

    pub(super) fn has_facts(&self, roster: &Roster) -> bool {
        !self.waiting.is_empty() || (!self.is_holding() && !roster.moved.is_empty())
    }

    /// For what happens at one moment, and means nothing later.
    pub(super) fn send(&mut self, command: Command) {
        self.waiting.push(command);
    }

    /// For what stays true of an actor.
    pub(super) fn send_or_hold(&mut self, command: Command) {
        if self.is_holding() {
            self.held_values.clear();
            self.held.push(command);
        } else {
            self.waiting.push(command);
        }
    }

    /// The same, for a value that the next report on `topic` replaces.
    pub(super) fn send_or_hold_value(&mut self, topic: Topic, command: Command) {
        if !self.is_holding() {
            return self.waiting.push(command);
        }
        let place = *self.held_values.entry((command.actor.clone(), topic)).or_insert(self.held.len());
        match self.held.get_mut(place) {
            Some(earlier) => *earlier = command,
            None => self.held.push(command),
        }
    }

    /// To be called before anything changes for a command that may be held.
    pub(super) fn ensure_room(&self) -> Result<(), GameError> {
        if self.held.len() < MAX_HELD { Ok(()) } else { Err(GameError::TooManyWaiting) }
    }

    pub(super) fn change_flow(&mut self, flow: Flow) {
        self.flow = flow;
        self.send(Command::anonymous(Action::Flow(flow)));
        if !self.is_holding() {
            self.held_values.clear();
            self.waiting.append(&mut self.held);
        }
    }

    /// The commands of the tick that follows `world`.
    pub(super) fn take_commands(&mut self, roster: &mut Roster, world: &World) -> &[Command] {
        self.taken.clear();
        if !world.flow().is_over() {
            self.take_places(roster, |member| !member.pending.awaits_spawn);
        }
        self.taken.append(&mut self.waiting);
        if !self.is_holding() {
            self.take_places(roster, |_| true);
        }
        &self.taken
    }

    fn take_places(&mut self, roster: &mut Roster, is_ready: impl Fn(&Member) -> bool) {
        let mut moved = std::mem::take(&mut roster.moved);
        moved.retain(|&id| {
            let Ok(member) = roster.get_mut(id) else { return false };
            if !is_ready(member) {
                return true;
            }
            if let Some(position) = member.moved_to.take().filter(|&position| position != member.placed) {
                member.placed = position;
                self.taken.push(Command::new(&member.name, Action::Place(position)));
            }
            false
        });
        roster.moved = moved;
    }
}
