//! All that can be seen of a fight at one moment.
//!
//! Only [`World::apply`] and [`World::advance_to`] change a world, and the core, the writer, the
//! importer and the timeline all share them. Decay and walking are formulas of the last event and
//! the battle clock, so skipping ticks that have no events gives the same world as visiting them.
//! For the same reason, the writer and a seek can put off moving the walkers until someone looks.

mod actor;
mod actor_id;
mod apply;
mod auras;
mod blackboard;
mod drift;
mod entries;
mod grid;
mod keyed;
mod logged;
mod notes;
mod query;
mod restore;
mod sides;
mod stored;
mod table;
mod tuning;
mod walk;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use actor::{Actor, Cast, LastSwitch, Presence, Schedule, TreeState};
pub use actor_id::ActorId;
pub use apply::Inconsistent;
pub use auras::HeldAura;
pub use blackboard::Blackboard;
pub(crate) use drift::Leeway;
pub(crate) use entries::Level;
pub use logged::Scores;
#[doc(hidden)]
pub use notes::NodeNote;
pub(crate) use sides::Side;
pub use table::{Breakdown, Departure, Entry, Part, Table, Touch};
pub(crate) use walk::leg_length;

use self::auras::AuraIndex;
use self::drift::Drift;
use self::grid::Grid;
use self::sides::Alliances;
pub use crate::choice::{Contender, Validity};
use crate::feature::is_default;
use crate::number::mul_div;
use crate::tree::{Tree, TreeId};
use crate::{Authority, BattleTick, Flow, Milli, Name, Rules, ThreatSettings, Tick};

/// The actors, their tables and their trees, at one tick.
///
/// It serializes as a recording's keyframes store it, and is checked as it deserializes.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "State")]
pub struct World {
    state: State,
    index: Index,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct State {
    rules: Arc<Rules>,
    tick: Tick,
    battle_tick: BattleTick,
    flow: Flow,
    trees: Vec<Arc<Tree>>,
    actors: Vec<Actor>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tuning: Option<Arc<crate::Setup>>,
    #[serde(default, skip_serializing_if = "is_default")]
    auras_applied: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    last_think: Option<Tick>,
}

/// What follows from the [`State`], kept so that nothing scans all actors per actor.
#[derive(Clone, Debug, Default)]
struct Index {
    by_name: FxHashMap<Name, ActorId>,
    /// For each actor, the owners whose tables list it.
    listed_by: Vec<IdSet>,
    walkers: IdSet,
    /// Whether time has passed since the walkers were moved.
    walkers_lag: bool,
    despawned: IdSet,
    grid: Grid,
    drift: Drift,
    auras: AuraIndex,
    alliances: Alliances,
    /// Shared by the actors that have no settings of their own.
    common_settings: Arc<ThreatSettings>,
    /// What decay has taken by now under the common settings.
    common_decay: Milli,
    near_interval: u32,
    far_interval: u32,
}

impl World {
    /// The most actors at once. Despawned ones do not count.
    pub const MAX_ACTORS: usize = 100_000;

    /// A world with nobody in it, before the events of tick 0.
    pub fn new(rules: Rules) -> Self {
        Self::indexed(State { rules: Arc::new(rules), ..State::default() })
    }

    /// The clock and the settings.
    pub fn rules(&self) -> &Rules {
        &self.state.rules
    }

    /// The tick.
    pub fn tick(&self) -> Tick {
        self.state.tick
    }

    /// The battle clock.
    pub fn battle_tick(&self) -> BattleTick {
        self.state.battle_tick
    }

    /// The phase of the fight.
    pub fn flow(&self) -> Flow {
        self.state.flow
    }

    /// Every tree, in the order of their ids.
    pub fn trees(&self) -> &[Arc<Tree>] {
        &self.state.trees
    }

    /// The tree with this id.
    ///
    /// # Panics
    /// If the id is not from this world.
    pub fn tree(&self, id: TreeId) -> &Tree {
        &self.state.trees[usize::from(id.0)]
    }

    /// Every actor, dead and gone ones too, in the order of their ids.
    pub fn actors(&self) -> &[Actor] {
        &self.state.actors
    }

    /// The actor with this id.
    ///
    /// # Panics
    /// If the id is not from this world, or from the events of its tick.
    #[inline]
    pub fn actor(&self, id: ActorId) -> &Actor {
        &self.state.actors[id.index()]
    }

    /// The id of the actor of this name.
    #[inline]
    pub fn id_of(&self, name: &Name) -> Option<ActorId> {
        self.index.by_name.get(name).copied()
    }

    /// The actor of this name.
    pub fn named(&self, name: impl Into<Name>) -> Option<&Actor> {
        self.id_of(&name.into()).map(|id| self.actor(id))
    }

    /// The owners whose tables list `source`, in the order of their ids.
    pub fn listed_by(&self, source: ActorId) -> &[ActorId] {
        &self.index.listed_by[source.index()].0
    }

    /// The slot that a spawn of this name takes, unless the world is full.
    #[doc(hidden)]
    pub fn slot_for(&self, name: &Name) -> Option<ActorId> {
        // Two ticks on, no event can still mean the actor that despawned.
        let settled = |&id: &ActorId| self.tick().since(self.actor(id).life_changed()) >= 2;
        let fresh = || ActorId::from_index(self.actors().len());
        self.id_of(name).or_else(|| self.index.despawned.0.iter().copied().find(settled)).or_else(fresh)
    }

    /// Lets time pass, up to the start of `tick`. An earlier tick changes nothing.
    pub fn advance_to(&mut self, tick: Tick) {
        self.skip_to(tick);
        self.follow_walks();
    }

    /// The same, but it saves moving those who walk. Events still apply as they should. Until the next
    /// [`advance_to`](Self::advance_to), read no position and store no world.
    #[doc(hidden)]
    pub fn skip_to(&mut self, tick: Tick) {
        let elapsed = tick.since(self.state.tick);
        self.state.tick = self.state.tick.after(elapsed);
        self.index.drift.note_walks(0);
        self.index.grid.changed_teams.clear();
        if self.state.flow != Flow::Battle || elapsed == 0 {
            return;
        }
        self.state.battle_tick = self.state.battle_tick.after(elapsed);
        self.index.common_decay = self.decay_by(self.battle_tick(), self.rules().threat.decay_per_second);
        self.index.walkers_lag = true;
    }

    pub(crate) fn walkers(&self) -> &[ActorId] {
        &self.index.walkers.0
    }

    /// All that decay has taken from an entry of `owner`'s that was there from the start.
    #[inline]
    pub(crate) fn decay_so_far(&self, owner: &Actor) -> Milli {
        if Arc::ptr_eq(&owner.settings, &self.index.common_settings) {
            self.index.common_decay
        } else {
            self.decay_by(self.battle_tick(), owner.settings.decay_per_second)
        }
    }

    pub(crate) fn decay_by(&self, tick: BattleTick, per_second: Milli) -> Milli {
        if self.rules().authority == Authority::Trace {
            return Milli::ZERO;
        }
        let rate = self.rules().tick_rate.per_second();
        Milli::from_thousandths(mul_div(per_second.thousandths(), tick.0.into(), rate.into()))
    }

    /// The first tick by which that much has decayed, if there is one.
    fn tick_of_decay(&self, decay: Milli, per_second: Milli) -> Option<BattleTick> {
        let unsigned = |number: Milli| u128::try_from(number.thousandths()).unwrap_or(0);
        let ticks =
            match (unsigned(decay) * u128::from(self.rules().tick_rate.per_second()), unsigned(per_second)) {
                (0, _) => 0,
                (_, 0) => return None,
                (total, per_second) => total.div_ceil(per_second),
            };
        ticks.try_into().ok().map(BattleTick)
    }
}

impl PartialEq for World {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl Eq for World {}

/// Actors in the order of their ids.
#[derive(Clone, Debug, Default)]
struct IdSet(Vec<ActorId>);

impl IdSet {
    fn insert(&mut self, id: ActorId) {
        if let Err(place) = self.0.binary_search(&id) {
            self.0.insert(place, id);
        }
    }

    fn remove(&mut self, id: ActorId) {
        if let Ok(place) = self.0.binary_search(&id) {
            self.0.remove(place);
        }
    }
}
