//! What tuning does to a world.

use std::sync::Arc;

use super::{Actor, World};
use crate::{ActorSpec, Authority, Setup};

impl World {
    /// The latest tuning, if the fight has had one. It has the settings and skills that are in force,
    /// and no trees or actors, since the world has those.
    #[doc(hidden)]
    pub fn tuning(&self) -> Option<&Setup> {
        self.state.tuning.as_deref()
    }

    #[cold]
    pub(super) fn tune(&mut self, tuning: &Setup) {
        // A speed may change.
        self.follow_walks();
        let decay_before: Vec<_> = self.actors().iter().map(|actor| self.decay_so_far(actor)).collect();
        for spec in &tuning.actors {
            if let Some(id) = self.id_of(&spec.name) {
                self.state.actors[id.index()].change_spec(spec, tuning.rules.authority);
            }
        }
        self.state.rules = Arc::new(tuning.rules.clone());
        self.state.tuning = Some(Arc::new(Setup { actors: Vec::new(), ..tuning.clone() }));
        *self = Self::indexed(std::mem::take(&mut self.state));

        // Total decay is a rate times the ticks since 0, so a new rate would act on the past.
        for (slot, before) in decay_before.into_iter().enumerate() {
            let after = self.decay_so_far(&self.actors()[slot]);
            self.state.actors[slot].table.rebase_decay(before, after);
        }
    }
}

impl Actor {
    fn change_spec(&mut self, spec: &ActorSpec, authority: Authority) {
        if let Some((old, new)) = self.spec.hp.zip(spec.hp).filter(|(old, new)| old != new)
            && !self.details.has_stated_max_hp
        {
            // It keeps the damage that it has taken, unless a game says what its hit points are.
            if authority == Authority::Aggro && !self.dead {
                self.hp = self.hp.map(|hp| hp.saturating_add(new.saturating_sub(old)).max(1));
            }
            self.details.max_hp = Some(new).max(self.hp);
        }
        self.owner = spec.selector.is_some() || spec.tree.is_some();
        self.spec = Arc::new(spec.clone()).into();
    }
}
