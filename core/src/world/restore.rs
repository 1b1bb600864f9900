//! An actor of a trace that comes back after it gave up its slot.

use super::actor::Details;
use super::{Actor, ActorId, World};

impl World {
    /// Gives the actor that has just spawned as `id` what it had as `former`.
    ///
    /// An actor gives up its slot only when it has no target, table, aura or walk, so those are left alone.
    #[cold]
    pub(super) fn restore(&mut self, id: ActorId, former: &Actor) {
        // These are about earlier holders of the slot, and only the time of its spawn had said so.
        for other in &mut self.state.actors {
            other.change_hiding(|hiding| hiding.from == Some(id), None);
            other.details.logged.forget_taunt(id);
        }
        former.position.into_iter().for_each(|position| self.move_body(id, position));
        self.change_body(id, |actor| {
            (actor.dead, actor.presence, actor.state) = (former.dead, former.presence, former.state);
            (actor.hp, actor.hit) = (former.hp, former.hit);
            (actor.owner, actor.off_screen) = (former.owner, former.off_screen);
            (actor.tree, actor.hidden) = (former.tree.clone(), former.hidden.clone());
            actor.cooldowns.clone_from(&former.cooldowns);
            let auras = std::mem::take(&mut actor.details.auras);
            *actor.details = Details { auras, ..Details::clone(&former.details) };
            actor.details.last_switch.iter_mut().for_each(|last| last.switch.owner = id);
        });
        self.index_presence(id);
    }
}
