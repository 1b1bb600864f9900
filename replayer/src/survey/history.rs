//! One actor's part in a fight, over all its lives.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use aggro_core::event::{Cause, Switch, ThreatChange, ThreatOp, ThreatReason};
use aggro_core::{Actor, ActorId, Milli, Name, Tick, World};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Series;

/// A game may put numbers in its causes, so that no two are alike.
const MAX_OWN_CAUSES: usize = 32;

/// An actor outside its world: the name that identifies it, and the slot that gives it its colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Who {
    /// Its name.
    pub name: Name,
    /// Its slot.
    pub id: ActorId,
}

impl From<&Actor> for Who {
    fn from(actor: &Actor) -> Self {
        Self { name: actor.name().clone(), id: actor.id() }
    }
}

/// Something that happened to an actor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Incident {
    /// It switched its target.
    Switch,
    /// This actor taunted it.
    Taunt(Name),
    /// This actor died: itself, or a source on its table.
    Death(Name),
    /// Its cast of this skill was interrupted.
    LostCast(Name),
}

/// One actor's part in a fight.
#[derive(Clone, Debug)]
pub struct History {
    /// The actor's name.
    pub name: Name,
    /// The slot in which it first appeared.
    pub slot: ActorId,
    /// Each target that it chose.
    pub targets: Series<Option<Who>>,
    /// What happened to it.
    pub incidents: Series<Incident>,
    /// From the first time that it was hit, switched or had threat, to the last.
    pub fought: Option<RangeInclusive<Tick>>,
    /// Its team, if that is known.
    pub team: Option<Name>,
    /// Histories are numbered in order of appearance.
    pub(crate) number: u64,
    /// Whether it was seen to have a table or a target.
    pub(crate) is_owner: bool,
    /// Whether its target is known. A trace may log none.
    pub(crate) has_target: bool,
    /// The ticks for which it had a source or a target.
    pub(crate) engaged: u32,
    pub(crate) switches: BTreeMap<&'static str, u64>,
    /// Those of its switches whose cause is in the game's own words. In `switches` their cause is `own`.
    pub(crate) own_causes: BTreeMap<Name, u64>,
    pub(crate) inferred_switches: u64,
    /// A contest is a switch from one target to another.
    pub(super) contests: u64,
    first_contest: Option<Tick>,
    pub(super) hits_taken: u64,
    pub(crate) damage_taken: i64,
    pub(super) max_hp: Option<i64>,
    /// Whoever hit it, taunted it, was on its table or was its target.
    pub(crate) sources: FxHashMap<Name, Source>,
}

/// What one source did to an actor.
#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    pub(crate) damage: i64,
    /// Whether its threat is known. A trace may log none.
    pub(crate) has_threat: bool,
    /// Most sources gain for one or two reasons.
    pub(crate) gains_by_reason: SmallVec<[(ThreatReason, Milli); 2]>,
    pub(crate) gains_by_skill: BTreeMap<Name, Milli>,
    pub(crate) ticks_as_target: u32,
    /// The tick of its latest taunt. A logged rise on that tick is the taunt's bonus, and no gain.
    taunted: Option<Tick>,
    /// The latest threat that was logged for it.
    logged: Milli,
}

impl Source {
    /// All the threat that it gained.
    pub(crate) fn gained(&self) -> Milli {
        self.gains_by_reason.iter().map(|&(_, gain)| gain).sum()
    }
}

impl History {
    pub(super) fn new(actor: &Actor, number: u64) -> Self {
        Self {
            name: actor.name().clone(),
            slot: actor.id(),
            targets: Series::default(),
            incidents: Series::default(),
            fought: None,
            team: actor.team().cloned(),
            number,
            is_owner: false,
            has_target: false,
            engaged: 0,
            switches: BTreeMap::new(),
            own_causes: BTreeMap::new(),
            inferred_switches: 0,
            contests: 0,
            first_contest: None,
            hits_taken: 0,
            damage_taken: 0,
            max_hp: actor.max_hp(),
            sources: FxHashMap::default(),
        }
    }

    /// Its target after `tick`.
    pub fn target_at(&self, tick: Tick) -> Option<&Who> {
        self.targets.at(tick)?.as_ref()
    }

    /// Each target that it chose after `before` and by `last`, however briefly.
    pub fn chosen_between(&self, before: Tick, last: Tick) -> impl DoubleEndedIterator<Item = &Who> {
        let chosen = self.targets.until(last).get(self.targets.until(before).len()..);
        chosen.unwrap_or_default().iter().filter_map(|(_, target)| target.as_ref())
    }

    /// Its first switch between two targets, else its first choice of one.
    pub fn first_switch(&self) -> Option<Tick> {
        self.first_contest.or(self.targets.first().map(|&(tick, _)| tick))
    }

    /// How often its target changed.
    pub fn switch_count(&self) -> u64 {
        self.switches.values().sum()
    }

    /// The main enemies are those that take most damage.
    pub fn importance(&self) -> (u64, u64) {
        (self.damage_taken.try_into().unwrap_or(0), self.switch_count())
    }

    /// Whether anyone is known to have been on its table.
    pub(crate) fn has_threat(&self) -> bool {
        self.sources.values().any(|source| source.has_threat)
    }

    pub(super) fn add_switches_to(&self, total: &mut BTreeMap<&'static str, u64>) {
        self.switches.iter().for_each(|(cause, count)| *total.entry(cause).or_default() += count);
    }

    fn fights(&mut self, tick: Tick) {
        self.fought = Some(self.fought.as_ref().map_or(tick, |fought| *fought.start())..=tick);
    }

    fn contender(&mut self, name: &Name) -> &mut Source {
        self.is_owner = true;
        self.sources.entry(name.clone()).or_default()
    }

    /// Takes in a table and a target whose beginnings were not seen.
    pub(super) fn add_standing(&mut self, world: &World, owner: &Actor) {
        self.fights(world.tick());
        for entry in world.table(owner).entries() {
            self.contender(world.actor(entry.source()).name()).has_threat = true;
        }
        self.add_time(owner.target().map(|id| world.actor(id).name()), 0);
    }

    pub(super) fn add_time(&mut self, target: Option<&Name>, ticks: u32) {
        self.engaged += ticks;
        if let Some(target) = target {
            self.has_target = true;
            self.contender(target).ticks_as_target += ticks;
        }
    }

    pub(super) fn add_hit(&mut self, tick: Tick, victim: &Actor, source: Option<&Actor>, amount: i64) {
        self.fights(tick);
        (self.hits_taken, self.damage_taken) =
            (self.hits_taken + 1, self.damage_taken.saturating_add(amount));
        if let Some(source) = source {
            self.is_owner |= victim.is_owner();
            let damage = &mut self.sources.entry(source.name().clone()).or_default().damage;
            *damage = damage.saturating_add(amount);
        }
    }

    pub(super) fn add_taunt(&mut self, tick: Tick, source: &Name) {
        self.sources.entry(source.clone()).or_default().taunted = Some(tick);
    }

    pub(super) fn add_switch(&mut self, world: &World, switch: &Switch) {
        self.fights(world.tick());
        (self.is_owner, self.has_target) = (true, true);
        *self.switches.entry(switch.cause.map_or("unknown", Cause::as_str)).or_default() += 1;
        self.inferred_switches += u64::from(switch.inferred);
        if switch.from.and(switch.to).is_some() {
            self.contests += 1;
            self.first_contest.get_or_insert(world.tick());
        }
        self.add_time(switch.to.map(|id| world.actor(id).name()), 0);
    }

    /// The switch that was just counted, with no cause, has one in the game's own words.
    pub(super) fn add_own_cause(&mut self, words: &Name) {
        let Some(unknown) = self.switches.remove("unknown") else { return };
        self.switches.extend((unknown > 1).then_some(("unknown", unknown - 1)));
        *self.switches.entry("own").or_default() += 1;
        if self.own_causes.len() < MAX_OWN_CAUSES || self.own_causes.contains_key(words) {
            *self.own_causes.entry(words.clone()).or_default() += 1;
        }
    }

    pub(super) fn add_threat(&mut self, tick: Tick, actor: &Actor, change: &ThreatChange) {
        use ThreatReason::{Adjustment, Assist, Control, Damage, Heal, Logged, Redirect, Sight, Transfer};
        self.fights(tick);
        let source = self.contender(actor.name());
        source.has_threat = true;
        let gain = match change.op {
            ThreatOp::Add(amount) => amount,
            ThreatOp::Set(logged) => {
                // A death takes a source off the table here, though the game may have kept its threat.
                let before = std::mem::replace(&mut source.logged, logged);
                let rise = if actor.is_active() { change.ledger.delta() } else { logged - before };
                let is_gain = matches!(
                    change.reason,
                    Damage | Heal | Control | Transfer | Adjustment | Sight | Logged | Redirect | Assist
                );
                if is_gain && source.taunted != Some(tick) { rise } else { Milli::ZERO }
            }
            _ => Milli::ZERO,
        };
        if gain > Milli::ZERO {
            match source.gains_by_reason.iter_mut().find(|(reason, _)| *reason == change.reason) {
                Some((_, sum)) => *sum += gain,
                None => source.gains_by_reason.push((change.reason, gain)),
            }
            change
                .label
                .iter()
                .for_each(|label| *source.gains_by_skill.entry(label.clone()).or_default() += gain);
        }
    }
}
