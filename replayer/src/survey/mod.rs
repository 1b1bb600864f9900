//! What happened in a whole fight. The figures, the exports, the estimate and the viewer all read this.
//!
//! A [`Survey`] has the fight's totals, and a [`History`] for each actor that took part. Durations
//! are in battle ticks, so pauses do not count. A `Scope` bounds its memory.

mod counting;
mod deaths;
mod history;
mod pulls;
mod series;
mod story;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use aggro_core::{BattleTick, Flow, Name, Tick, World};
use rustc_hash::FxHashMap;

pub use self::deaths::{Death, RecapRow};
pub(crate) use self::history::Source;
pub use self::history::{History, Incident, Who};
pub(crate) use self::pulls::{End, Fate, Fighter, Fighting};
pub use self::series::Series;
pub use self::story::Mark;
use self::story::Story;
use crate::diagnose::follow::{Follower, follow};
use crate::diagnose::{Finding, Progress, ScanError};
use crate::timeline::{Integrity, Item, Timeline};

/// How much a survey keeps.
#[derive(Clone, Debug)]
pub(crate) struct Scope {
    /// The totals count only what concerns this actor, and its histories are the last to be dropped.
    pub(crate) actor: Option<Name>,
    /// Whether it keeps the series, the pulls and the deaths, as well as the totals.
    pub(crate) has_story: bool,
    /// How many histories it keeps of actors that are no longer in the world.
    pub(crate) kept: usize,
    /// Those that rank highest are kept.
    pub(crate) rank: fn(&History) -> (u64, u64),
}

impl Default for Scope {
    /// The totals of every actor.
    fn default() -> Self {
        Self { actor: None, has_story: false, kept: usize::MAX, rank: History::importance }
    }
}

/// What happened in a recording, or in a part of one.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    scope: Scope,
    histories: FxHashMap<Name, History>,
    /// Each change of the flow.
    pub flows: Series<Flow>,
    /// Each `mark` and phase.
    pub marks: Series<Mark>,
    /// The running total of hits and heals.
    pub activity: Series<u64>,
    /// Whether any threat changed. A trace may log none.
    pub has_threat: bool,
    pub(crate) totals: Totals,
    pub(crate) story: Story,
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

    pub(crate) fn selected(&self) -> Option<&Name> {
        self.scope.actor.as_ref()
    }

    /// The team of the toughest owner. The other side may have owners too, such as a party run by trees.
    ///
    /// There is none if another team has an owner that is as tough, as in a deathmatch.
    pub fn enemy_team(&self) -> Option<&Name> {
        let toughness = |owner: &History| owner.max_hp.unwrap_or(owner.damage_taken);
        let owners = || self.histories().filter(|history| history.is_owner);
        let toughest = owners().max_by_key(|owner| toughness(owner))?;
        let has_equal = owners().any(|it| it.team != toughest.team && toughness(it) == toughness(toughest));
        toughest.team.as_ref().filter(|_| !has_equal)
    }

    /// The enemies that a reader most wants to see, the most important first.
    ///
    /// If the selected actor is an enemy or an owner, it is the only one.
    pub(crate) fn main_enemies(&self) -> Vec<&History> {
        let team = self.enemy_team();
        // A trace may log no target for a boss that only casts.
        let is_enemy = |it: &History| match it.team.as_ref().zip(team) {
            Some((own, enemy)) => own == enemy && (it.is_owner || it.damage_taken > 0),
            None => it.is_owner,
        };
        let selected = self.selected().and_then(|name| self.history(name));
        if let Some(selected) = selected.filter(|it| it.is_owner || is_enemy(it)) {
            return vec![selected];
        }
        let mut enemies: Vec<_> =
            self.histories().filter(|it| is_enemy(it) && self.scope.concerns(it)).collect();
        enemies.sort_by_key(|enemy| (Reverse(enemy.importance()), enemy.number));
        // One that took little damage and never changed its mind has nothing to show.
        let least = enemies.first().map_or(0, |first| first.damage_taken / 20);
        enemies.retain(|enemy| enemy.damage_taken >= least || enemy.contests > 0);
        enemies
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
}

impl Scope {
    /// Enough histories to keep for a report that shows the few that rank highest.
    pub(crate) const FEW: usize = 1000;

    fn concerns(&self, history: &History) -> bool {
        self.actor.as_ref().is_none_or(|only| history.name == *only || history.sources.contains_key(only))
    }

    fn selects(&self, history: &History) -> bool {
        history.is_owner && self.concerns(history)
    }
}

/// Makes a survey, with its story, from a cursor of your own, such as one on a file that grows.
#[derive(Clone, Debug)]
pub struct Surveyor(Follower<Survey>);

impl Surveyor {
    /// `world` is the cursor's, before its first item.
    pub fn new(world: &World) -> Self {
        let scope = Scope { has_story: true, kept: 50_000, ..Scope::default() };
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
