//! A world to and from a keyframe. Files are untrusted, so what comes back is checked.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::grid::Grid;
use super::walk::Walk;
use super::{Actor, Alliances, IdSet, Inconsistent, Index, Presence, State, World};
use crate::{ActorSpec, ThreatOverrides, ThreatSettings};

impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.state.serialize(serializer)
    }
}

impl TryFrom<State> for World {
    type Error = Inconsistent;

    fn try_from(state: State) -> Result<Self, Inconsistent> {
        for (slot, actor) in state.actors.iter().enumerate() {
            check_actor(&state, slot, actor)?;
        }
        let world = Self::indexed(state);
        if world.index.by_name.len() != world.actors().len() {
            return Err(Inconsistent::NameTaken);
        }
        let is_sound = |actor: &Actor| {
            actor.table.is_sound(world.decay_so_far(actor)) && actor.walk.as_ref().is_none_or(Walk::is_sound)
        };
        if world.actors().iter().all(is_sound) { Ok(world) } else { Err(Inconsistent::ImpossibleValue) }
    }
}

pub(super) fn check_actor(state: &State, slot: usize, actor: &Actor) -> Result<(), Inconsistent> {
    let switch = actor.last_switch().map(|last| &last.switch);
    let in_switch = switch.into_iter().flat_map(|switch| {
        [Some(switch.owner), switch.from, switch.to, switch.tip.as_ref().map(|tip| tip.actor)]
    });
    let mut mentioned = ([actor.target, actor.cast.as_ref().and_then(|cast| cast.target)].into_iter())
        .chain(in_switch)
        .chain(actor.hidden.iter().map(|hiding| hiding.from))
        .flatten()
        .chain(actor.table.sources())
        .chain(actor.details.logged.actor_ids());
    if actor.id.index() != slot || mentioned.any(|id| id.index() >= state.actors.len()) {
        return Err(Inconsistent::UnknownActor);
    }
    actor.tree.as_ref().map_or(Ok(()), |tree| state.check_tree_tick(tree.tree, tree.leaf, &tree.results))
}

impl World {
    /// Builds the index of a state whose ids are in range.
    pub(super) fn indexed(mut state: State) -> Self {
        let ticks_in = |interval| state.rules.tick_rate.ticks_in(interval).max(1);
        let mut index = Index {
            listed_by: vec![IdSet::default(); state.actors.len()],
            common_settings: Arc::new(state.rules.threat.clone()),
            alliances: Alliances::new(&state.rules),
            near_interval: ticks_in(state.rules.ai.interval),
            far_interval: ticks_in(state.rules.ai.far_interval),
            ..Index::default()
        };
        for actor in &mut state.actors {
            actor.settings = index.settings_for(&actor.spec);
            actor.follow_auras(&index.alliances);
            actor.auras().iter().for_each(|held| index.auras.add(actor.id, held));
            actor.table.find_extremes();
            index.by_name.insert(actor.name().clone(), actor.id);
            index.grid.relocate(actor, None, Grid::cell_of(actor));
            actor.table.sources().for_each(|source| index.listed_by[source.index()].insert(actor.id));
            if actor.walk.is_some() {
                index.walkers.insert(actor.id);
            }
            if actor.presence == Presence::Despawned {
                index.despawned.insert(actor.id);
            }
        }
        let mut world = Self { state, index };
        world.index.common_decay = world.decay_by(world.battle_tick(), world.rules().threat.decay_per_second);
        world
    }
}

impl Index {
    pub(super) fn settings_for(&self, spec: &ActorSpec) -> Arc<ThreatSettings> {
        if spec.threat == ThreatOverrides::default() {
            Arc::clone(&self.common_settings)
        } else {
            Arc::new(spec.threat.over(&self.common_settings))
        }
    }
}
