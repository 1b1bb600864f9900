//! What is known of one actor at one tick.
//!
//! A [`Situation`] is the core's choice of target, read under the rules that are known. `why`, `state`,
//! `check`, the exports and the viewer all take their answers from it, so they cannot disagree. It reads
//! one [`World`] and nothing else, so it costs nothing to make.
//!
//! A trace is a recording of which less is known: an answer that it cannot give is `None`.

mod choice;
mod figures;
mod history;

use std::borrow::Cow;

use aggro_core::event::State;
use aggro_core::tree::{NodeKind, NodeResult, Task};
use aggro_core::world::Entry;
use aggro_core::{Actor, Authority, Milli, Name, Tick, Value, World};

pub use self::choice::{Forcing, Invalid};
pub use self::history::{TippingEvent, tipping_event};
use crate::rules::{KnownRules, Rulebook};

/// What is known of one actor at one tick.
#[derive(Clone, Debug)]
pub struct Situation<'w> {
    /// The world at that tick.
    pub world: &'w World,
    /// The actor. It need not have a threat table.
    pub owner: &'w Actor,
    /// The rules that it follows.
    pub rules: Cow<'w, Rulebook>,
}

impl<'w> Situation<'w> {
    /// The situation of `owner`, under what is known of a recording's rules.
    pub fn of(world: &'w World, owner: &'w Actor, known: &KnownRules) -> Self {
        Self { world, owner, rules: Cow::Owned(known.of(world, owner)) }
    }

    /// The same with no recording to learn from, as in a live fight. Only declared rules are known.
    pub fn declared(world: &'w World, owner: &'w Actor) -> Self {
        Self::of(world, owner, &KnownRules::default())
    }

    /// Whether aggro's rules made the decisions, so that the recording has all of them. A trace has
    /// only what the game logged, and its silence proves nothing.
    pub fn is_complete(&self) -> bool {
        self.world.rules().authority != Authority::Trace
    }

    /// The owner's target.
    pub fn target(&self) -> Option<&'w Actor> {
        self.owner.target().map(|id| self.world.actor(id))
    }

    /// Whether [`target`](Self::target) is known. A trace that has logged no switch has not said.
    pub fn knows_target(&self) -> bool {
        self.is_complete() || self.owner.last_switch().is_some() || !self.owner.is_active()
    }

    /// Whether anything is known of the owner's threat table.
    pub fn knows_threat(&self) -> bool {
        self.is_complete() || self.world.table(self.owner).is_used()
    }

    /// The threat of `source` on the owner, if that is known. One that is known to be off the table has 0.
    pub fn threat(&self, source: &Name) -> Option<Milli> {
        let table = self.world.table(self.owner);
        let entry = self.world.id_of(source).and_then(|id| table.entry(id));
        let is_off = || self.is_complete() || table.departures().iter().any(|gone| gone.source == *source);
        entry.map(Entry::threat).or_else(|| is_off().then_some(Milli::ZERO))
    }

    /// The tick on which the threat of `entry` was last known, if that is not this one.
    pub fn logged_at(&self, entry: Entry<'_>) -> Option<Tick> {
        Some(entry.last_change().tick).filter(|&tick| !self.is_complete() && tick < self.world.tick())
    }

    /// The enemy that the owner's cast or leaf is aimed at, if that is not its target.
    pub fn acting_on(&self) -> Option<&'w Actor> {
        let (world, owner) = (self.world, self.owner);
        let by_leaf = || {
            let state = owner.tree()?;
            let leaf = state.leaf.filter(|&leaf| state.results.get(leaf) != NodeResult::Failure)?;
            match &*world.tree(state.tree).kind_for(leaf, world, owner).ok()? {
                NodeKind::Task(Task::Chase(whom) | Task::Cast { on: whom, .. }) => whom.resolve(world, owner),
                _ => None,
            }
        };
        let by_cast = |cast| world.target_of(cast).filter(|target| target.is_active());
        let victim = world.cast_of(owner).map_or_else(by_leaf, by_cast)?;
        (owner.is_active() && victim.is_hostile_to(owner) && owner.target() != Some(victim.id()))
            .then_some(victim)
    }

    /// The owner's state, in the game's own word if a trace gave one. A trace seldom says whether a
    /// target is in range, and then the state is unknown.
    pub fn state(&self) -> Option<&'w str> {
        let (owner, state) = (self.owner, self.owner.state());
        let is_known =
            self.is_complete() || state != State::Patrol || (owner.is_owner() && owner.target().is_none());
        owner
            .own_state()
            .filter(|_| !owner.is_dead())
            .map(Name::as_str)
            .or(is_known.then_some(state.as_str()))
    }

    /// What the actor is doing, in a word or two, if anything is known. Unlike its state, this follows its tree.
    pub fn activity(&self) -> Option<&'w str> {
        let (world, owner) = (self.world, self.owner);
        let leaf = owner.tree().and_then(|state| Some((world.tree(state.tree), state.leaf?)));
        let kind = leaf.and_then(|(tree, leaf)| tree.kind_for(leaf, world, owner).ok());
        Some(match kind.as_deref() {
            _ if !owner.is_present() => "left",
            _ if owner.is_dead() => "dead",
            _ if owner.hidden_since().is_some() => "hidden",
            _ if owner.is_returning() => "leash",
            _ if owner.own_state().is_some() => self.state()?,
            _ if owner.is_stunned() => "stunned",
            _ if world.cast_of(owner).is_some() => "cast",
            Some(NodeKind::Task(Task::Cast { .. })) => "cast",
            Some(NodeKind::Task(Task::Attack)) => "attack",
            Some(NodeKind::Task(Task::Chase(_))) => "chase",
            Some(NodeKind::Task(Task::KeepDistance { .. })) => "retreat",
            Some(NodeKind::Task(Task::Patrol)) if !owner.spec().patrol.is_empty() => "patrol",
            Some(NodeKind::Task(Task::Flinch)) => "flinch",
            Some(NodeKind::Task(Task::Host(_))) => leaf.map(|(tree, leaf)| tree.node(leaf).name())?,
            Some(NodeKind::Task(_) | NodeKind::Condition(_)) => "wait",
            // Without a leaf that says so, `patrol` only means that there is no target.
            _ => self.state().filter(|&state| state != State::Patrol.as_str())?,
        })
    }

    /// The actor's blackboard, without the keys that aggro fills and that a trace cannot tell.
    pub fn blackboard(&self) -> impl Iterator<Item = (&'w str, Option<Value>)> + use<'w> {
        let unknown: &[&str] = if self.is_complete() { &[] } else { &["in_range", "is_hit"] };
        self.world.blackboard(self.owner).iter().filter(move |(key, _)| !unknown.contains(key))
    }
}
