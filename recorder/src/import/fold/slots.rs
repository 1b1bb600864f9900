//! Which slot of the world a new actor takes.
//!
//! Few games log a `despawn`, so their dead would fill the world. One that has long been gone and
//! unmentioned is **retired**: it moves to the archive, and a new actor takes its slot. If the trace
//! mentions it again, it is restored as it was.

use std::collections::VecDeque;
use std::sync::Arc;

use aggro_core::event::Logged;
use aggro_core::tree::TreeId;
use aggro_core::{Actor, ActorId, Event, Name, Tick, World};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Fold;
use crate::archive::Archive;
use crate::import::fields::Read;
use crate::import::limits::{KEPT_DEPARTED, RETIRED_AFTER};

#[derive(Default)]
pub(super) struct Slots {
    uses: Vec<Use>,
    /// The slots of those who died or left, each with the tick on which it joined the queue.
    departed: VecDeque<(Tick, ActorId)>,
    archive: Archive<Retired>,
    /// The trees that retired actors are on.
    trees: FxHashSet<TreeId>,
}

/// An actor as it was when it gave up its slot.
#[derive(Serialize, Deserialize)]
struct Retired {
    actor: Actor,
    /// The game's id that meant it.
    game_id: Option<Name>,
}

#[derive(Clone, Default)]
struct Use {
    mentioned: Tick,
    is_queued: bool,
}

impl Slots {
    pub(super) fn note_mention(&mut self, actor: ActorId, now: Tick) {
        self.use_of(actor).mentioned = now;
    }

    pub(super) fn note_departure(&mut self, actor: ActorId, now: Tick) {
        if !std::mem::replace(&mut self.use_of(actor).is_queued, true) {
            self.departed.push_back((now, actor));
        }
    }

    pub(super) fn trees_of_retired(&self) -> impl Iterator<Item = TreeId> {
        self.trees.iter().copied()
    }

    /// Takes out the slot that has been in the queue for longest, if that is too long, with its first tick there.
    fn next_overdue(&mut self, now: Tick, patience: u32) -> Option<(Tick, ActorId)> {
        let &(since, slot) = self.departed.front()?;
        if self.departed.len() <= KEPT_DEPARTED || now.since(since) < patience {
            return None;
        }
        self.use_of(slot).is_queued = false;
        self.departed.pop_front()
    }

    fn retire(&mut self, retired: &Retired) {
        let names: Vec<_> = [retired.actor.name()].into_iter().chain(&retired.game_id).collect();
        self.archive.put(&names, retired);
    }

    fn last_mention(&self, slot: ActorId) -> Tick {
        self.uses.get(slot.index()).map_or(Tick(0), |it| it.mentioned)
    }

    fn use_of(&mut self, slot: ActorId) -> &mut Use {
        if self.uses.len() <= slot.index() {
            self.uses.resize(slot.index() + 1, Use::default());
        }
        &mut self.uses[slot.index()]
    }
}

impl Fold {
    /// The slot for a spawn of `name`, which the caller is to emit.
    pub(super) fn slot_for(&mut self, name: &Name) -> Read<ActorId> {
        if let Some(own) = self.world.id_of(name) {
            return Ok(own);
        }
        // A game may go on naming an actor that it despawned, so a slot that is still in use is spared.
        let fresh = ActorId::from_index(self.world.actors().len());
        let despawned =
            self.world.slot_for(name).filter(|&slot| Some(slot) != fresh && !self.is_in_use(slot));
        despawned.or_else(|| self.retire_one()).or(fresh).ok_or_else(|| {
            format!(
                "the trace has over {} actors; log a `death` or a `despawn` for those that are gone",
                World::MAX_ACTORS
            )
        })
    }

    /// Brings back the retired actor that has this name or id, if there is one.
    pub(super) fn restore(&mut self, key: &Name) -> Option<ActorId> {
        let retired = self.slots.archive.take(key)?;
        let Ok(actor) = self.slot_for(retired.actor.name()) else {
            self.slots.retire(&retired);
            return None;
        };
        let Retired { actor: former, game_id } = retired;
        self.roster.enrol(&self.world, actor, former.name());
        self.roster.count_as_known();
        game_id.inspect(|game_id| self.roster.bind(game_id, actor));
        self.emit(Event::Spawn { actor, spec: Arc::clone(former.spec()) });
        self.emit(Event::Logged(Logged::Restored { actor, former: Arc::new(former) }));
        self.slots.note_departure(actor, self.tick());
        Some(actor)
    }

    /// Retires an actor if one is due, and gives its slot.
    fn retire_one(&mut self) -> Option<ActorId> {
        let (now, patience) = (self.tick(), self.world.rules().tick_rate.ticks_in(RETIRED_AFTER));
        while let Some((since, slot)) = self.slots.next_overdue(now, patience) {
            if self.world.actor(slot).is_active() {
                continue;
            }
            if self.slots.last_mention(slot) > since || self.is_in_use(slot) || !self.is_at_rest(slot) {
                self.slots.note_departure(slot, now);
                continue;
            }
            let actor = self.world.actor(slot).clone();
            self.slots.trees.extend(actor.tree().map(|state| state.tree));
            self.slots.retire(&Retired { actor, game_id: self.roster.game_id(slot).cloned() });
            return Some(slot);
        }
        None
    }

    /// Whether another actor, or a line of this tick, refers to `slot`.
    fn is_in_use(&self, slot: ActorId) -> bool {
        let is_in = |event: &Event| event.actor_ids().any(|id| id == slot);
        let holder = self.world.actor(slot);
        let refers = |other: &Actor| {
            other.target() == Some(slot)
                || self.world.cast_of(other).is_some_and(|cast| cast.target == Some(slot))
                || (other.hidden_from(holder).is_some()
                    && other.hidden_since().is_none()
                    && other.is_active())
        };
        self.slots.last_mention(slot) == self.tick()
            || !self.world.listed_by(slot).is_empty()
            || self.world.actors().iter().any(refers)
            || self.step.events.iter().any(is_in)
    }

    /// Whether it has none of what a death takes away. A game may give that to the dead too.
    fn is_at_rest(&self, slot: ActorId) -> bool {
        let actor = self.world.actor(slot);
        actor.target().is_none()
            && actor.leg().is_none()
            && self.world.table(actor).entries().len() == 0
            && self.world.auras_lost_with(slot).is_empty()
    }
}
