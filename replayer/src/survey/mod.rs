//! What happened in a whole fight. The figures, the exports, the estimate and the viewer all read this.
//!
//! A [`Survey`] has the fight's totals, and a [`History`] for each actor that took part. Durations
//! are in battle ticks, so pauses do not count. A [`Scope`] bounds its memory.

mod history;
mod series;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use aggro_core::event::{LifeChange, ThreatChange, ThreatReason};
use aggro_core::{Actor, ActorId, BattleTick, Event, Flow, Name, Tick, World};
use rustc_hash::FxHashMap;

pub(crate) use self::history::Source;
pub use self::history::{History, Incident, Who};
pub use self::series::Series;
use crate::diagnose::follow::{Follower, Observer, follow};
use crate::diagnose::{Finding, Progress, ScanError};
use crate::timeline::{Integrity, Item, Timeline};

/// Past this many entries in all, every series is thinned.
const MAX_ENTRIES: usize = 1_000_000;
/// The count of hits keeps this many points, which is enough to zoom in on.
const MAX_HIT_COUNTS: usize = 20_000;

/// How much a survey keeps.
#[derive(Clone, Debug)]
pub(crate) struct Scope {
    /// The totals count only what concerns this actor, and its histories are the last to be dropped.
    pub(crate) actor: Option<Name>,
    /// Whether it keeps when things happened, as well as their totals.
    pub(crate) has_series: bool,
    /// How many histories it keeps of actors that are no longer in the world.
    pub(crate) kept: usize,
    /// Those that rank highest are kept.
    pub(crate) rank: fn(&History) -> (u64, u64),
}

impl Default for Scope {
    /// The totals of every actor.
    fn default() -> Self {
        Self { actor: None, has_series: false, kept: usize::MAX, rank: History::importance }
    }
}

/// What happened in a recording, or in a part of one.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    scope: Scope,
    histories: FxHashMap<Name, History>,
    /// Each change of the flow.
    pub flows: Series<Flow>,
    /// Each `mark`, with its label.
    pub marks: Series<Name>,
    /// The running total of hits and heals.
    pub activity: Series<u64>,
    /// Whether any threat changed. A trace may log none.
    pub has_threat: bool,
    /// Whether someone fought whose position is not known.
    pub(crate) lacks_positions: bool,
    pub(crate) totals: Totals,
    /// How many of the selected owners have had their histories dropped.
    pub(crate) dropped_owners: u64,
    dropped_switches: BTreeMap<&'static str, u64>,
    /// For each slot, the time up to which its actor is counted.
    counted_to: Vec<BattleTick>,
    resumed: BattleTick,
    histories_begun: u64,
    /// How many entries the series have gained since they were last thinned.
    entries: usize,
    /// The series keep one entry of each kind for each stretch of two to this power ticks.
    resolution: u32,
}

/// The figures of all actors together.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Totals {
    pub(crate) battle_ticks: u32,
    pub(crate) hits: u64,
    pub(crate) damage: i64,
    pub(crate) healing: i64,
}

impl Survey {
    pub(crate) fn new(scope: Scope) -> Self {
        Self { scope, ..Self::default() }
    }

    /// Surveys `ticks` in one scan.
    pub(crate) fn of(
        timeline: &Timeline,
        ticks: RangeInclusive<Tick>,
        scope: Scope,
        progress: &mut impl Progress,
    ) -> Result<(Self, Integrity), ScanError> {
        follow(timeline, ticks, progress, Self::new(scope))
    }

    /// The history of the actor of this name, if it took part.
    pub fn history(&self, actor: &Name) -> Option<&History> {
        self.histories.get(actor)
    }

    /// Every history, in no particular order.
    pub fn histories(&self) -> impl Iterator<Item = &History> {
        self.histories.values()
    }

    /// The owners that are the selected actor or have it as a source, in order of appearance.
    pub(crate) fn owners(&self) -> Vec<&History> {
        let mut owners: Vec<_> = self.histories().filter(|history| self.scope.selects(history)).collect();
        owners.sort_by_key(|history| history.number);
        owners
    }

    /// The switches of those owners, by cause.
    pub(crate) fn switches(&self) -> BTreeMap<&'static str, u64> {
        let mut switches = self.dropped_switches.clone();
        self.owners().iter().for_each(|owner| owner.add_switches_to(&mut switches));
        switches
    }

    /// Whether some entries have been left out of the series.
    pub fn is_thinned(&self) -> bool {
        self.resolution > 0
    }

    /// The owner that is fought hardest and switches most. Those that are in a fight at `tick` come
    /// first, and then those that have a finding.
    pub fn most_interesting(&self, tick: Option<Tick>, findings: &[Finding]) -> Option<&History> {
        let faulty: HashSet<_> = findings.iter().map(|finding| &finding.actor).collect();
        self.histories().filter(|history| history.switch_count() > 0).max_by_key(|history| {
            let then = tick.zip(history.fought.as_ref()).map(|(tick, fought)| {
                [fought.contains(&tick), history.target_at(tick).is_some(), *fought.start() <= tick]
            });
            let interest =
                (history.switch_count() + 3 * history.contests).saturating_mul(1 + history.hits_taken);
            (then, faulty.contains(&history.name), interest, Reverse(&history.name))
        })
    }

    fn history_of(&mut self, actor: &Actor) -> &mut History {
        self.histories.entry(actor.name().clone()).or_insert_with(|| {
            self.histories_begun += 1;
            History::new(actor, self.histories_begun)
        })
    }

    /// Counts the time since the last call, during which the actor's table and target did not change.
    fn count_time(&mut self, world: &World, actor: &Actor) {
        let now = world.battle_tick();
        let elapsed = now.since(std::mem::replace(&mut self.counted_to[actor.id().index()], now));
        let is_engaged = || actor.target().is_some() || world.table(actor).entries().len() > 0;
        if elapsed > 0 && actor.is_active() && is_engaged() {
            self.history_of(actor).add_time(actor.target().map(|id| world.actor(id).name()), elapsed);
        }
    }

    fn count(&mut self, event: &Event, world: &World) {
        let (tick, actor) = (world.tick(), |id: ActorId| world.actor(id));
        let is_selected = |scope: &Scope| {
            scope.actor.as_ref().is_none_or(|only| event.actor_ids().any(|id| actor(id).name() == only))
        };
        match *event {
            Event::Spawn { actor: id, .. } if id.index() >= self.counted_to.len() => {
                return self.counted_to.push(world.battle_tick());
            }
            Event::Spawn { actor: id, .. } | Event::Life { actor: id, .. } => {
                return self.count_time(world, actor(id));
            }
            Event::Damage { source, target, amount, .. } => {
                if is_selected(&self.scope) {
                    self.totals.hits += 1;
                    self.totals.damage = self.totals.damage.saturating_add(amount);
                }
                self.history_of(actor(target)).add_hit(tick, actor(target), source.map(actor), amount);
            }
            Event::Heal { amount, .. } if is_selected(&self.scope) => {
                self.totals.healing = self.totals.healing.saturating_add(amount);
            }
            Event::Taunt { source, target, ignored: None, .. } => {
                self.history_of(actor(target)).add_taunt(tick, actor(source).name());
            }
            Event::Threat(ref change) => {
                self.has_threat = true;
                self.count_time(world, actor(change.owner));
                self.history_of(actor(change.owner)).add_threat(tick, actor(change.source), change);
            }
            Event::Switch(ref switch) => {
                self.count_time(world, actor(switch.owner));
                self.history_of(actor(switch.owner)).add_switch(world, switch);
            }
            Event::Heal { .. } | Event::Control { .. } => {}
            _ => return,
        }
        self.lacks_positions |= event.actor_ids().any(|id| actor(id).position().is_none());
    }

    fn add_to_series(&mut self, event: &Event, world: &World) {
        let tick = world.tick();
        let mut add = |id, incident| self.history_of(world.actor(id)).incidents.push(tick, incident);
        match *event {
            Event::Damage { .. } | Event::Heal { .. } => return self.activity.count(tick, MAX_HIT_COUNTS),
            Event::Switch(ref switch) => {
                add(switch.owner, Incident::Switch);
                self.add_target(world, switch.owner, switch.to);
            }
            Event::Taunt { target, .. } => add(target, Incident::Taunt),
            Event::Life { actor, change: LifeChange::Death }
            | Event::Threat(ThreatChange { owner: actor, reason: ThreatReason::Died, .. }) => {
                add(actor, Incident::Death);
            }
            Event::Mark { ref label, .. } => self.marks.push(tick, label.clone()),
            Event::Flow(flow) => self.flows.push(tick, flow),
            _ => return,
        }
        self.entries += 1;
    }

    fn add_target(&mut self, world: &World, owner: ActorId, target: Option<ActorId>) {
        let target = target.map(|id| Who::from(world.actor(id)));
        self.history_of(world.actor(owner)).targets.push(world.tick(), target);
    }

    /// Lowers the resolution until the series have at most `limit` entries.
    fn thin_to(&mut self, limit: usize) {
        for resolution in self.resolution.max(1)..u32::BITS {
            (self.resolution, self.entries) = (resolution, 0);
            let mut left = self.flows.thin(resolution, |_| ()) + self.marks.thin(resolution, |_| ());
            for History { targets, incidents, .. } in self.histories.values_mut() {
                left += targets.thin(resolution, |_| ()) + incidents.thin(resolution, |&incident| incident);
            }
            if left <= limit {
                break;
            }
        }
    }

    /// Drops the least important histories of those who are no longer in the world.
    fn drop_histories(&mut self, world: &World) {
        let is_gone = |name: &Name| world.id_of(name).is_none();
        let mut gone: Vec<_> = (self.histories().filter(|history| is_gone(&history.name)))
            .map(|it| (Reverse((self.scope.selects(it), (self.scope.rank)(it))), it.number, it.name.clone()))
            .collect();
        gone.sort_unstable();
        let dropped = gone.iter().skip(self.scope.kept).filter_map(|(.., name)| self.histories.remove(name));
        for owner in dropped.filter(|history| self.scope.selects(history)) {
            self.dropped_owners += 1;
            owner.add_switches_to(&mut self.dropped_switches);
        }
        for victim in self.histories.values_mut().filter(|history| !history.is_owner) {
            victim.sources.retain(|source, _| !is_gone(source));
        }
    }
}

impl Scope {
    /// Enough histories to keep for a report that shows the few that rank highest.
    pub(crate) const FEW: usize = 1000;

    fn selects(&self, history: &History) -> bool {
        let concerns = |only: &Name| history.name == *only || history.sources.contains_key(only);
        history.is_owner && self.actor.as_ref().is_none_or(concerns)
    }
}

impl Observer for Survey {
    fn resume(&mut self, world: &World) {
        self.resumed = world.battle_tick();
        self.counted_to = vec![self.resumed; world.actors().len()];
        for owner in world.actors().iter().filter(|actor| actor.is_owner()) {
            if world.table(owner).entries().len() > 0 || owner.target().is_some() {
                self.history_of(owner).add_standing(world, owner);
            }
            if self.scope.has_series && owner.last_switch().is_some() {
                self.add_target(world, owner.id(), owner.target());
            }
        }
    }

    fn event(&mut self, event: &Event, world: &World) {
        self.count(event, world);
        if self.scope.has_series {
            self.add_to_series(event, world);
        }
    }

    fn after(&mut self, world: &World) -> std::io::Result<()> {
        // Each of these costs as much as the work since it last ran, so the total stays linear.
        if self.histories.len() / 2 > self.scope.kept.saturating_add(world.actors().len()) {
            self.drop_histories(world);
        }
        if self.entries > MAX_ENTRIES {
            self.thin_to(MAX_ENTRIES);
        }
        Ok(())
    }

    fn suspend(&mut self, world: &World) {
        self.totals.battle_ticks += world.battle_tick().since(self.resumed);
        world.actors().iter().for_each(|actor| self.count_time(world, actor));
    }
}

/// Makes a survey, with its series, from a cursor of your own, such as one on a file that grows.
#[derive(Clone, Debug)]
pub struct Surveyor(Follower<Survey>);

impl Surveyor {
    /// `world` is the cursor's, before its first item.
    pub fn new(world: &World) -> Self {
        let scope = Scope { has_series: true, kept: 50_000, ..Scope::default() };
        Self(Follower::new(Survey::new(scope), world.clone(), world.tick()))
    }

    /// Takes the cursor's next item.
    pub fn feed(&mut self, item: &Item<'_>) -> Result<(), ScanError> {
        self.0.feed(item)
    }

    /// The survey, as if the recording ended with the tick `last`.
    pub fn survey(&self, last: Tick) -> Result<Survey, ScanError> {
        Ok(self.0.clone().finish(last)?)
    }
}
