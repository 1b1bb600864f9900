//! What is known of one actor at one tick.
//!
//! A [`Situation`] is the core's choice of target, read under the rules that are known. `why`, `state`,
//! `check`, the exports and the viewer all take their answers from it, so they cannot disagree. It reads
//! one [`World`] and nothing else, so it costs nothing to make.
//!
//! A trace is a recording of which less is known: an answer that it cannot give is `None`.

mod figures;
mod history;

use std::borrow::Cow;

use aggro_core::event::State;
use aggro_core::tree::{NodeKind, NodeResult, Task};
use aggro_core::world::{Contender, Entry, Part};
use aggro_core::{Actor, ActorId, Authority, BattleTick, Milli, Name, Tick, Value, World};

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

/// Why a source cannot be chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invalid {
    /// It is dead or has left.
    Gone,
    /// It has been hidden from the owner since this tick.
    Hidden(Tick),
    /// It is beyond a limit of range.
    Far {
        /// How far it is from the owner.
        distance: Milli,
        /// The key of the limit: `forget_distance` or `reach`.
        setting: &'static str,
        /// The limit.
        limit: Milli,
    },
}

/// What forces an owner's target, whatever anyone's threat.
#[derive(Clone, Copy, Debug)]
pub struct Forcing<'w> {
    /// The actor that must be the target.
    pub source: &'w Actor,
    /// The tick on which that ends, unless a pause comes first.
    pub until: Tick,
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

    /// Why the owner cannot choose `source`, if so. A limit that is unknown excludes nobody.
    pub fn invalid(&self, source: &Actor) -> Option<Invalid> {
        let far = |setting, limit: Option<Milli>| {
            let (limit, here, there) = (limit?, self.owner.position()?, source.position()?);
            let distance = || here.distance(there);
            (!here.is_within(limit, there)).then(|| Invalid::Far { distance: distance(), setting, limit })
        };
        ((!source.is_active()).then_some(Invalid::Gone))
            .or_else(|| source.hidden_from(self.owner).map(Invalid::Hidden))
            .or_else(|| far("forget_distance", Some(self.rules.settings().forget_distance)))
            .or_else(|| far("reach", self.rules.settings().reach))
    }

    /// The latest taunt of each source on the owner, oldest first. In a trace their time may be up.
    pub fn taunts(&self) -> impl DoubleEndedIterator<Item = Part> {
        let (rate, default) = (self.world.rules().tick_rate, self.owner.settings().taunt_duration);
        self.world.taunts(self.owner).copied().map(move |mut taunt| {
            // The importer gave it aggro's default length, and the whole trace has shown the game's.
            if let Some(shown) =
                self.rules.taunt_duration().filter(|_| self.world.is_assumed(self.owner, &taunt))
            {
                taunt.until = BattleTick(taunt.until.0.saturating_sub(rate.ticks_in(default)))
                    .after(rate.ticks_in(shown));
            }
            taunt
        })
    }

    /// Whether the end of one of the [`taunts`](Self::taunts) is known. If not, it is aggro's default.
    pub fn knows_end(&self, taunt: &Part) -> bool {
        !self.world.is_assumed(self.owner, taunt) || self.rules.taunt_duration().is_some()
    }

    /// The latest taunt of `source` on the owner.
    pub fn taunt_by(&self, source: ActorId) -> Option<Part> {
        self.taunts().find(|taunt| taunt.source == source)
    }

    /// The newest taunt that is running and can force the target. A game's own AI may be ignoring it.
    pub fn taunt(&self) -> Option<Part> {
        let can_force = |taunt: &Part| {
            self.world.battle_tick() < taunt.until
                && self.rules.taunt_forces() != Some(false)
                && !self.rules.settings().taunt_immune
                && self.invalid(self.world.actor(taunt.source)).is_none()
        };
        self.taunts().rfind(can_force)
    }

    /// What forces the target. A taunt in a trace counts only if its end is known and the game obeys it.
    pub fn forcing(&self) -> Option<Forcing<'w>> {
        let obeyed = || {
            self.taunt().filter(|taunt| Some(taunt.source) == self.owner.target() && self.knows_end(taunt))
        };
        let taunt = self.world.table(self.owner).forcing_taunt().copied().or_else(obeyed)?;
        let until = self.world.tick().after(taunt.until.since(self.world.battle_tick()));
        Some(Forcing { source: self.world.actor(taunt.source), until })
    }

    /// The enemy that the owner's cast or leaf is aimed at, if that is not its target.
    pub fn acting_on(&self) -> Option<&'w Actor> {
        let (world, owner) = (self.world, self.owner);
        let victim = match (owner.cast(), self.leaf()) {
            (Some(cast), _) => world.actor(cast.target?),
            (None, Some((NodeKind::Task(Task::Chase(whom) | Task::Cast { on: whom, .. }), result)))
                if result != NodeResult::Failure =>
            {
                whom.resolve(world, owner)?
            }
            _ => return None,
        };
        (owner.is_active() && victim.is_hostile_to(owner) && owner.target() != Some(victim.id()))
            .then_some(victim)
    }

    /// The last leaf that the owner's tree ticked, and its result.
    fn leaf(&self) -> Option<(&'w NodeKind, NodeResult)> {
        let state = self.owner.tree()?;
        state.leaf.map(|leaf| (self.world.tree(state.tree).node(leaf).kind(), state.results.get(leaf)))
    }

    /// The sources on the owner's table, longest there first. Only a challenger has a mark, and only
    /// while the margin is known and nothing forces the target.
    pub fn contenders(&self) -> Vec<Contender<'w>> {
        let is_contested = self.rules.has_margin()
            && self.forcing().is_none()
            && self.target().is_some_and(|target| self.invalid(target).is_none());
        let mut contenders = self.world.contenders(self.owner);
        for contender in &mut contenders {
            contender.mark =
                contender.mark.filter(|_| is_contested && self.invalid(contender.source).is_none());
        }
        contenders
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
        let owner = self.owner;
        Some(match self.leaf().map(|(kind, _)| kind) {
            _ if !owner.is_present() => "left",
            _ if owner.is_dead() => "dead",
            _ if owner.hidden_since().is_some() => "hidden",
            _ if owner.is_returning() => "leash",
            _ if owner.own_state().is_some() => self.state()?,
            _ if owner.is_stunned() => "stunned",
            _ if owner.cast().is_some() => "cast",
            Some(NodeKind::Task(Task::Cast { .. })) => "cast",
            Some(NodeKind::Task(Task::Attack)) => "attack",
            Some(NodeKind::Task(Task::Chase(_))) => "chase",
            Some(NodeKind::Task(Task::KeepDistance { .. })) => "retreat",
            Some(NodeKind::Task(Task::Patrol)) if !owner.spec().patrol.is_empty() => "patrol",
            Some(NodeKind::Task(Task::Flinch)) => "flinch",
            Some(NodeKind::Task(Task::Host(name))) => name,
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
