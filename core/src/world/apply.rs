//! The reducer: what each event does to a world.
//!
//! It holds no rule of combat, only what events mean, so that it shows what happened in any
//! recording: one from an older build, from another game, or one that no longer replays.

use std::iter;
use std::mem::ManuallyDrop;
use std::sync::Arc;

use super::actor::Hiding;
use super::drift::Drift;
use super::entries::{Membership, Now};
use super::grid::Grid;
use super::stored::check_actor;
use super::{Actor, ActorId, Cast, Departure, IdSet, LastSwitch, Presence, State, Touch, TreeState, World};
use crate::event::{Cause, Event, LifeChange, Logged, Switch, ThreatChange, TreeTick};
use crate::tree::{NodeId, NodeResults, Tree, TreeId};
use crate::{ActorSpec, Authority, Flow, Position, Span};

/// Why an event, or a stored world, cannot be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Inconsistent {
    /// It mentions an actor that has not spawned.
    #[error("an actor is mentioned before it spawns")]
    UnknownActor,
    /// Two actors would have one name.
    #[error("two actors have one name")]
    NameTaken,
    /// It mentions a tree, or a node, that is not defined.
    #[error("a tree or a node is mentioned that is not defined")]
    UnknownNode,
    /// It holds a value that nothing could have written.
    #[error("a value is impossible")]
    ImpossibleValue,
}

impl World {
    /// Makes `event` happen on the current tick, and fills in its derived fields.
    ///
    /// On an error the world is unchanged.
    pub fn apply(&mut self, event: &mut Event) -> Result<(), Inconsistent> {
        self.check(event)?;
        self.reduce(event);
        Ok(())
    }

    /// [`apply`](Self::apply) for an event that is known to be consistent, which then joins `events`.
    /// Inlined where the event is made, only its own arm of the reducer is left.
    #[inline(always)]
    pub(crate) fn reduce_and_push(&mut self, event: Event, events: &mut Vec<Event>) {
        // With nothing to drop in a panic, the event stays in registers until it is written in its place.
        let mut event = ManuallyDrop::new(event);
        self.reduce(&mut event);
        events.extend(iter::once_with(|| ManuallyDrop::into_inner(event)));
    }

    #[inline(always)]
    fn check(&self, event: &Event) -> Result<(), Inconsistent> {
        let known = |id: ActorId| id.index() < self.actors().len();
        let require = |holds: bool, fault| if holds { Ok(()) } else { Err(fault) };
        match event {
            Event::Spawn { actor, spec } => {
                require(self.id_of(&spec.name).is_none_or(|id| id == *actor), Inconsistent::NameTaken)?;
                return require(actor.index() <= self.actors().len(), Inconsistent::UnknownActor);
            }
            Event::TreeDefined { id, .. } => {
                require(usize::from(id.0) <= self.trees().len(), Inconsistent::UnknownNode)?;
            }
            Event::TreeTicked(tick) => self.state.check_tree_tick(tick.tree, tick.leaf, &tick.results)?,
            Event::NodeNoted { tree, node, .. } => {
                let nodes = self.trees().get(usize::from(tree.0)).map_or(0, |tree| tree.nodes().len());
                require(node.index() < nodes, Inconsistent::UnknownNode)?;
            }
            Event::Tuned(tuning) => {
                let clock = |rules: &crate::Rules| (rules.tick_rate, rules.authority);
                require(clock(&tuning.rules) == clock(self.rules()), Inconsistent::ImpossibleValue)?;
            }
            Event::Logged(Logged::Restored { former, .. }) => {
                check_actor(&self.state, former.id.index(), former)?;
            }
            Event::Walk { leg, .. } => require(leg.head_start >= 0, Inconsistent::ImpossibleValue)?,
            Event::Switch(Switch { tip: Some(tip), .. }) => {
                require(known(tip.actor), Inconsistent::UnknownActor)?;
            }
            _ => {}
        }
        let [first, second, third] = event.actor_slots();
        require(first.max(second).max(third).is_none_or(known), Inconsistent::UnknownActor)
    }

    #[inline(always)]
    fn reduce(&mut self, event: &mut Event) {
        let (tick, now) = (self.tick(), self.battle_tick());
        match event {
            Event::TreeDefined { id, tree } => self.define_tree(*id, tree),
            Event::Spawn { actor, spec } => self.spawn(*actor, spec),
            Event::Life { actor, change } => self.change_life(*actor, *change),
            Event::Hp { actor, hp } => {
                let actor = self.actor_mut(*actor);
                actor.hp = Some(*hp);
                if !actor.details.has_stated_max_hp {
                    actor.details.max_hp = actor.details.max_hp.max(actor.hp);
                }
            }
            Event::MaxHp { actor, hp } => {
                let details = &mut self.actor_mut(*actor).details;
                (details.max_hp, details.has_stated_max_hp) = (Some(*hp), true);
            }
            Event::CooldownReset { actor, skill } => {
                let cooldowns = self.actor_mut(*actor).cooldowns.iter_mut();
                for (_, ready) in
                    cooldowns.filter(|(name, _)| skill.as_ref().is_none_or(|skill| skill == name))
                {
                    *ready = now.min(*ready);
                }
            }
            Event::Tuned(tuning) => self.tune(tuning),
            Event::Damage { target, amount, flinch, hp, .. } => {
                *hp = self.change_hp(*target, amount.saturating_neg());
                if let Some(span) = *flinch {
                    self.actor_mut(*target).last_flinch = Some(span.from);
                    self.hold(*target, span);
                }
            }
            Event::Heal { target, amount, hp, .. } => *hp = self.change_hp(*target, *amount),
            Event::Control { target, span, .. } => self.hold(*target, *span),
            &mut Event::Taunt { source, target, until, ignored: None }
                if self.rules().authority == Authority::Trace =>
            {
                self.actor_mut(target).details.logged.add_taunt(source, tick, until);
            }
            Event::Threat(change) => self.change_threat(change),
            Event::Switch(switch) => self.switch(switch),
            Event::State { actor, state } => {
                let actor = self.actor_mut(*actor);
                (actor.state, actor.details.logged.state) = (*state, None);
            }
            Event::Leash { actor, returning } => self.actor_mut(*actor).returning = *returning,
            Event::Hidden { actor, from, hidden } => {
                self.hide(*actor, Hiding { from: *from, since: tick }, *hidden);
            }
            Event::OffScreen { actor, off_screen } => self.actor_mut(*actor).off_screen = *off_screen,
            Event::Place { actor, position } => {
                self.stop_walk(*actor);
                self.move_body(*actor, *position);
            }
            Event::Walk { actor, leg } => self.start_walk(*actor, *leg),
            Event::Stop { actor } => self.stop_walk(*actor),
            Event::Cast { actor, skill, target, lands, ready, leaf } => {
                let actor = self.actor_mut(*actor);
                match actor.cooldowns.iter_mut().find(|(name, _)| name == skill) {
                    Some((_, ready_at)) => *ready_at = *ready,
                    None => actor.cooldowns.push((skill.clone(), *ready)),
                }
                actor.details.cast_failures.put(skill, None);
                actor.details.interrupted = None;
                let span = Span { from: now, until: *lands };
                let cast = || Cast { skill: skill.clone(), target: *target, span, began: tick, leaf: *leaf };
                actor.cast = (*lands > now).then(cast);
            }
            Event::CastEnded { actor, interrupted, .. } => {
                let actor = self.actor_mut(*actor);
                (actor.cast, actor.details.interrupted) = (None, *interrupted);
            }
            Event::CastFailed { actor, skill, reason } => {
                self.actor_mut(*actor).details.cast_failures.put(skill, Some(*reason));
            }
            Event::TreeTicked(tree_tick) => self.tick_tree(tree_tick),
            Event::Set { actor, key, value } => {
                self.actor_mut(*actor).details.keys.put(key, value.clone());
            }
            Event::NodeNoted { actor, tree, node, number, whom } => {
                self.note_node(*actor, (*tree, *node), *number, *whom);
            }
            Event::Logged(logged) => self.reduce_logged(logged),
            Event::Flow(flow) => self.change_flow(*flow),
            Event::Aura { holder, caster, aura, stacks, until } => {
                self.add_aura(*holder, *caster, aura, *stacks, *until);
            }
            Event::AuraEnded { holder, caster, aura, .. } => self.remove_aura(*holder, aura, caster),
            Event::Gain { owner, source, gain } => self.note_gain(*owner, *source, gain),
            Event::Picked { actor, picked, .. } => {
                self.actor_mut(*actor).details.last_pick = Some((tick, Arc::clone(picked)));
            }
            Event::Command(_)
            | Event::Rejected { .. }
            | Event::Taunt { .. }
            | Event::Transfer { .. }
            | Event::Mark { .. }
            | Event::Foreign { .. } => {}
        }
    }

    #[inline]
    fn actor_mut(&mut self, id: ActorId) -> &mut Actor {
        &mut self.state.actors[id.index()]
    }

    /// Puts an actor there, and keeps the index true.
    #[inline(always)]
    pub(super) fn move_body(&mut self, id: ActorId, to: Position) {
        if self.actor(id).position != Some(to) {
            let way = self.index.grid.move_body(&mut self.state.actors[id.index()], to);
            self.index.drift.note_move(id, way);
        }
    }

    /// Changes whether an actor is active, and keeps the grid true.
    pub(super) fn change_body(&mut self, id: ActorId, change: impl FnOnce(&mut Actor)) {
        let actor = &mut self.state.actors[id.index()];
        let from = Grid::cell_of(actor);
        change(actor);
        let to = Grid::cell_of(actor);
        if from != to {
            self.index.grid.relocate(actor, from, to);
        }
    }

    fn change_flow(&mut self, flow: Flow) {
        self.state.flow = flow;
        if flow.is_over() {
            for actor in &mut self.state.actors {
                (actor.hit, actor.last_flinch) = (Span::default(), None);
                actor.details.notes.clear();
            }
        }
    }

    fn define_tree(&mut self, id: TreeId, tree: &Arc<Tree>) {
        let Some(replaced) = self.state.trees.get_mut(usize::from(id.0)) else {
            return self.state.trees.push(Arc::clone(tree));
        };
        *replaced = Arc::clone(tree);
        for actor in &mut self.state.actors {
            actor.tree.take_if(|state| state.tree == id);
            actor.details.notes.retain(|note| note.tree != id);
        }
    }

    fn spawn(&mut self, id: ActorId, spec: &Arc<ActorSpec>) {
        let mut actor = Actor::new(id, Arc::clone(spec), self.index.settings_for(spec), self.tick());
        actor.follow_auras(&self.index.alliances);
        if id.index() == self.actors().len() {
            self.state.actors.push(actor);
            self.index.listed_by.push(IdSet::default());
        } else {
            self.stop_walk(id);
            self.take_auras(id, |_| true);
            let former = std::mem::replace(self.actor_mut(id), actor);
            self.index.grid.relocate(&former, Grid::cell_of(&former), None);
            self.index.by_name.remove(former.name());
            self.index.despawned.remove(id);
            former.table.sources().for_each(|source| self.index.listed_by[source.index()].remove(id));
            // The rules that a trace declared for an actor hold for its later lives too.
            if let Some(rules) = &former.details.logged.rules
                && (*former.name() == spec.name || Some(former.name()) == spec.game_id.as_ref())
            {
                self.declare_for(id, rules);
            }
        }
        self.index.by_name.insert(spec.name.clone(), id);
        let actor = &self.state.actors[id.index()];
        self.index.grid.relocate(actor, None, Grid::cell_of(actor));
    }

    fn change_life(&mut self, id: ActorId, change: LifeChange) {
        let tick = self.tick();
        self.stop_walk(id);
        self.change_body(id, |actor| {
            match change {
                LifeChange::Death => (actor.dead, actor.hp) = (true, actor.hp.map(|_| 0)),
                LifeChange::Revive => {
                    if !actor.details.has_stated_max_hp {
                        actor.details.max_hp = actor.spec.hp.or(actor.details.max_hp);
                    }
                    (actor.dead, actor.hp) = (false, actor.details.max_hp);
                }
                LifeChange::Leave => actor.presence = Presence::Left,
                LifeChange::Join => actor.presence = Presence::Present,
                LifeChange::Despawn => actor.presence = Presence::Despawned,
            }
            actor.returning = false;
            actor.details.life_changed = tick;
        });
        self.index_presence(id);
    }

    pub(super) fn index_presence(&mut self, id: ActorId) {
        match self.actor(id).presence {
            Presence::Despawned => self.index.despawned.insert(id),
            Presence::Present | Presence::Left => self.index.despawned.remove(id),
        }
    }

    /// Returns the hit points afterwards. When a game is in charge, only it changes them.
    #[inline(always)]
    fn change_hp(&mut self, id: ActorId, by: i64) -> Option<i64> {
        let ours = self.rules().authority == Authority::Aggro;
        let actor = self.actor_mut(id);
        if ours {
            actor.hp = actor.hp.map(|hp| hp.saturating_add(by).max(0));
        }
        actor.hp
    }

    /// Has an actor be hit for `span`. Nothing shortens a hit.
    #[inline(always)]
    fn hold(&mut self, id: ActorId, span: Span) {
        let hit = &mut self.actor_mut(id).hit;
        if span.from <= hit.until {
            hit.until = hit.until.max(span.until);
        } else if span.ticks() > 0 {
            *hit = span;
        }
    }

    fn hide(&mut self, id: ActorId, hiding: Hiding, hidden: bool) {
        if hidden {
            self.index.drift.note_move(id, Drift::OUT_OF_SIGHT);
        }
        let owner_spawned = hiding.from.map(|owner| self.actor(owner).spawned());
        let actor = self.actor_mut(id);
        // Hiding from an earlier life of the owner's has lapsed.
        let is_same = |old: &Hiding| old.from == hiding.from;
        let holds = |old: &Hiding| hidden && owner_spawned.is_none_or(|spawned| old.since >= spawned);
        if !actor.hidden.iter().any(|old| is_same(old) && holds(old)) {
            actor.change_hiding(is_same, hidden.then_some(hiding));
        }
    }

    #[inline(always)]
    pub(super) fn change_threat(&mut self, change: &mut ThreatChange) {
        let (owner, source) = (change.owner, change.source);
        let decay_so_far = self.decay_so_far(self.actor(owner));
        let now = Now { tick: self.tick(), battle_tick: self.battle_tick(), decay_so_far };
        self.actor_mut(owner).details.logged.note_reason(source, change.reason, now.battle_tick);
        match self.actor_mut(owner).table.apply(change, now) {
            Membership::Same => {}
            Membership::Joined => self.change_membership(owner, source, None),
            Membership::Left(change) => self.change_membership(owner, source, Some(change)),
        }
    }

    #[cold]
    fn change_membership(&mut self, owner: ActorId, source: ActorId, departure: Option<Touch>) {
        self.catch_up(owner);
        self.catch_up(source);
        let name = self.actor(source).name().clone();
        let distance =
            self.actor(owner).position.zip(self.actor(source).position).map(|(a, b)| a.distance(b));
        let listed_by = &mut self.index.listed_by[source.index()];
        let actor = &mut self.state.actors[owner.index()];
        actor.owner = true;
        let departures = &mut actor.details.departures;
        departures.retain(|departure| departure.source != name);
        let Some(change) = departure else { return listed_by.insert(owner) };
        listed_by.remove(owner);
        if departures.len() >= Departure::MAX_KEPT {
            departures.remove(0);
        }
        departures.push(Departure { source: name, change, distance });
    }

    fn switch(&mut self, switch: &Switch) {
        let from = switch.from.map(|id| self.actor(id).name().clone());
        let last = LastSwitch { tick: self.tick(), switch: switch.clone(), from, own_cause: None };
        let owner = self.actor_mut(switch.owner);
        (owner.owner, owner.target, owner.details.last_switch) = (true, switch.to, Some(last));
        if (switch.cause, switch.to) == (Some(Cause::Reset), None) {
            owner.details.logged.reset();
        }
    }

    #[inline(always)]
    fn tick_tree(&mut self, event: &mut TreeTick) {
        let TreeTick { actor, tree, leaf, far, .. } = *event;
        let tick = self.tick();
        let Some(state) = &mut self.actor_mut(actor).tree else {
            let results = event.results.clone();
            self.actor_mut(actor).tree =
                Some(TreeState { tree, leaf, results, path_since: tick, far, recorded: tick });
            event.new_path = true;
            return;
        };
        let moved = (state.tree, state.leaf) != (tree, leaf);
        event.new_path = moved || leaf.is_some_and(|leaf| !state.results.agree_on(leaf, &event.results));
        if moved {
            state.path_since = tick;
        }
        (state.tree, state.leaf, state.far, state.recorded) = (tree, leaf, far, tick);
        state.results = event.results.clone();
    }
}

impl State {
    #[inline]
    pub(super) fn check_tree_tick(
        &self,
        tree: TreeId,
        leaf: Option<NodeId>,
        results: &NodeResults,
    ) -> Result<(), Inconsistent> {
        let nodes = self.trees.get(usize::from(tree.0)).ok_or(Inconsistent::UnknownNode)?.nodes().len();
        let fits = leaf.is_none_or(|leaf| leaf.index() < nodes) && results.fit(nodes);
        if fits { Ok(()) } else { Err(Inconsistent::UnknownNode) }
    }
}
