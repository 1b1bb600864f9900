//! Who a trace means. It calls an actor by name, or by an id that a `spawn` line gave a name.

use std::sync::Arc;

use aggro_core::{ActorId, ActorSpec, Event, Name, World};
use rustc_hash::FxHashMap;

use super::{Fold, MAX_DOUBTS};
use crate::import::fields::{Read, shortened};
use crate::import::values::Mention;
use crate::source::spelling::{Difference, look};

#[derive(Default)]
pub(super) struct Roster {
    by_game_id: FxHashMap<Name, ActorId>,
    game_ids: FxHashMap<ActorId, Name>,
    /// Each actor's name, by its look.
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
            let difference = Difference::between(&names[0], &names[1]).as_str();
            format!("`{one}` and `{other}` differ only in {difference}, and were taken for two actors")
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
            && !self.lookalikes.iter().any(|names| names.contains(name) && names.contains(&other))
        {
            self.lookalikes.push([other, name.clone()]);
        }
    }

    /// Notes that the actor just enrolled is no new one: it was retired, or has gone by its id alone.
    pub(super) fn count_as_known(&mut self) {
        self.seen -= 1;
    }

    fn unbind(&mut self, actor: ActorId) {
        if let Some(game_id) = self.game_ids.remove(&actor) {
            self.by_game_id.remove(&game_id);
        }
    }
}

impl Fold {
    /// The actor that is meant, if it exists. One that was retired is restored.
    pub(super) fn find(&mut self, Mention(mention): &Mention) -> Option<ActorId> {
        let actor = self.roster.by_game_id.get(mention).copied().or_else(|| self.world.id_of(mention));
        let actor = actor.or_else(|| self.restore(mention))?;
        self.slots.note_mention(actor, self.tick());
        Some(actor)
    }

    /// The name of the actor that is meant, which is not brought in if it does not exist.
    pub(super) fn name_of(&mut self, mention: Mention) -> Name {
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
}
