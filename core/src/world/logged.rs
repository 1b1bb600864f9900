//! What a trace has said of an actor, where aggro's own rules keep no such state.
//!
//! It is part of the world, so that it can be read at any tick without looking back. It stays empty
//! in a fight that aggro runs, and is then not stored.

use serde::{Deserialize, Serialize};

use super::{Actor, ActorId, Part, World};
use crate::event::ThreatReason;
use crate::{BattleTick, Milli, Tick};

/// How many taunters of one owner are remembered.
const MAX_TAUNTS: usize = 64;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct LoggedState {
    /// The latest taunt of each source, oldest first. They add no threat: a trace logs that itself.
    taunts: Vec<Part>,
}

impl LoggedState {
    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn actor_ids(&self) -> impl Iterator<Item = ActorId> {
        self.taunts.iter().map(|taunt| taunt.source)
    }

    pub(super) fn add_taunt(&mut self, source: ActorId, since: Tick, until: BattleTick) {
        self.taunts.retain(|taunt| taunt.source != source);
        if self.taunts.len() >= MAX_TAUNTS {
            self.taunts.remove(0);
        }
        self.taunts.push(Part { source, amount: Milli::ZERO, since, until, taunt: true });
    }

    /// The reason of a threat line can say that the source's taunt is over.
    #[inline]
    pub(super) fn note_reason(&mut self, source: ActorId, reason: ThreatReason, now: BattleTick) {
        use ThreatReason::{Forgotten, Reset, TauntBroken, TauntEnded, Wipe};
        match reason {
            TauntEnded => {
                let taunts = self.taunts.iter_mut().filter(|taunt| taunt.source == source);
                taunts.for_each(|taunt| taunt.until = taunt.until.min(now));
            }
            TauntBroken | Forgotten | Wipe | Reset => self.taunts.retain(|taunt| taunt.source != source),
            _ => {}
        }
    }

    pub(super) fn reset(&mut self) {
        self.taunts.clear();
    }
}

impl World {
    /// The latest taunt of each source on `owner`, oldest first, whether aggro ran it or a trace logged it.
    ///
    /// A trace's taunt stays listed when its time is up, because the game may be slow to act on that.
    #[doc(hidden)]
    pub fn taunts<'w>(&'w self, owner: &'w Actor) -> impl DoubleEndedIterator<Item = &'w Part> {
        let is_of_these_lives = move |taunt: &&Part| {
            taunt.since >= owner.life_changed().max(self.actor(taunt.source).life_changed())
        };
        let ours = self.table(owner).parts().iter().filter(|part| part.taunt);
        ours.chain(owner.details.logged.taunts.iter().filter(is_of_these_lives))
    }
}
