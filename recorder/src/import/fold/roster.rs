//! Who a trace means. It calls an actor by name, or by an id that a `spawn` line gave a name.

use std::sync::Arc;

use aggro_core::{ActorId, ActorSpec, Event, Name, World};
use rustc_hash::FxHashMap;

use super::{Fold, MAX_DOUBTS};
use crate::import::fields::{Read, shortened};
use crate::import::values::Mention;
use crate::source::spelling::look;

#[derive(Default)]
pub(super) struct Roster {
    by_game_id: FxHashMap<Name, ActorId>,
    game_ids: FxHashMap<ActorId, Name>,
    /// Each actor's name, by that name in lower case and without spaces.
    by_look: FxHashMap<String, Name>,
    lookalikes: Vec<[Name; 2]>,
    seen: u64,
}

impl Roster {
    pub(super) fn seen(&self) -> u64 {
        self.seen
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        self.lookalikes.iter().map(|names| {
            let [one, other] = names.each_ref().map(|name| shortened(name));
            format!(
                "`{one}` and `{other}` differ only in letter case or spaces, and were taken for two actors"
            )
        })
    }

    /// Has `game_id` mean `actor`, and no longer whom it meant.
    pub(super) fn bind(&mut self, game_id: &Name, actor: ActorId) {
        self.unbind(actor);
        if let Some(former) = self.by_game_id.insert(game_id.clone(), actor) {
            self.game_ids.remove(&former);
        }
        self.game_ids.insert(actor, game_id.clone());
    }

    pub(super) fn game_id(&self, actor: ActorId) -> Option<&Name> {
        self.game_ids.get(&actor)
    }

    /// Notes that `name` is about to spawn in `slot`.
    pub(super) fn enrol(&mut self, world: &World, slot: ActorId, name: &Name) {
        match world.actors().get(slot.index()) {
            Some(former) if former.name() == name => return,
            Some(former) => {
                self.by_look.remove(&look(former.name()));
                self.unbind(slot);
            }
            None => {}
        }
        self.seen += 1;
        if let Some(other) = self.by_look.insert(look(name), name.clone())
            && self.lookalikes.len() < MAX_DOUBTS
        {
            self.lookalikes.push([other, name.clone()]);
        }
    }

    /// Notes that an actor which has gone by its id alone is about to get a name, and stays the same actor.
    pub(super) fn rename(&mut self) {
        self.seen -= 1;
    }

    fn unbind(&mut self, actor: ActorId) {
        if let Some(game_id) = self.game_ids.remove(&actor) {
            self.by_game_id.remove(&game_id);
        }
    }
}

impl Fold {
    /// The actor that is meant, if it exists.
    pub(super) fn find(&self, Mention(mention): &Mention) -> Option<ActorId> {
        self.roster.by_game_id.get(mention).copied().or_else(|| self.world.id_of(mention))
    }

    /// The name of the actor that is meant, which is not brought in if it does not exist.
    pub(super) fn name_of(&self, mention: Mention) -> Name {
        self.find(&mention).map_or(mention.0, |id| self.world.actor(id).name().clone())
    }

    /// The actor that is meant. It exists from its first mention.
    pub(super) fn actor(&mut self, mention: &Mention) -> Read<ActorId> {
        if let Some(actor) = self.find(mention) {
            return Ok(actor);
        }
        let actor = self.slot_for(&mention.0)?;
        self.roster.enrol(&self.world, actor, &mention.0);
        self.emit(Event::Spawn { actor, spec: Arc::new(ActorSpec::unknown(&mention.0)) });
        self.declare_given(actor);
        Ok(actor)
    }

    pub(super) fn actor_if_any(&mut self, mention: Option<&Mention>) -> Read<Option<ActorId>> {
        mention.map(|mention| self.actor(mention)).transpose()
    }

    pub(super) fn slot_for(&self, name: &Name) -> Read<ActorId> {
        let fresh = || ActorId::from_index(self.world.actors().len());
        // A game may go on naming an actor that it despawned, so a slot that is still in use is spared.
        let is_free = |&slot: &ActorId| self.world.id_of(name) == Some(slot) || !self.is_in_use(slot);
        self.world.slot_for(name).filter(is_free).or_else(fresh).ok_or_else(|| {
            format!(
                "the trace has over {} actors; log a `despawn` for those that are gone",
                World::MAX_ACTORS
            )
        })
    }

    fn is_in_use(&self, slot: ActorId) -> bool {
        let is_mentioned = |event: &Event| event.actor_ids().any(|id| id == slot);
        slot.index() < self.world.actors().len()
            && (!self.world.listed_by(slot).is_empty()
                || self.world.actors().iter().any(|owner| owner.target() == Some(slot))
                || self.step.events.iter().any(is_mentioned))
    }
}
