//! Threat gained, time as the target, and switches, for each owner and source.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use aggro_core::event::{Cause, ThreatChange, ThreatOp, ThreatReason};
use aggro_core::{
    Actor, ActorId, Authority, BattleTick, Event, Milli, Name, Rules, Seconds, Tick, TickRate, World,
};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::diagnose::is_trace;

/// One owner's figures, over all its lives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct OwnerStats {
    /// Who.
    pub owner: Name,
    /// For how long it had a source or a target.
    pub engaged_time: Seconds,
    /// How often its target changed.
    pub switches: u64,
    /// Those by cause. A trace's that have none are `unknown`.
    pub switches_by_cause: BTreeMap<&'static str, u64>,
    /// How many of those causes are guesses.
    pub inferred_switches: u64,
    /// Whoever wounded it, was on its table or was its target; most threat first.
    pub sources: Vec<SourceStats>,
}

/// One source's figures on one owner.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SourceStats {
    /// Who.
    pub source: Name,
    /// The damage that it dealt to the owner.
    pub damage: i64,
    /// The regular threat that it gained. Losses and temporary parts do not count. In a trace it is
    /// the rises between lines, and None if there are no lines.
    pub threat: Option<Milli>,
    /// That, over the time for which the owner was engaged.
    pub threat_per_second: Option<Milli>,
    /// The threat by reason, which sums to it.
    pub by_reason: BTreeMap<&'static str, Milli>,
    /// The threat that came with a skill or a label, by that.
    pub by_skill: BTreeMap<Name, Milli>,
    /// For how long it was the target. None if a trace logs no target for the owner.
    pub time_as_target: Option<Seconds>,
}

#[derive(Default)]
pub(super) struct Owners {
    all: Vec<Owner>,
    by_name: FxHashMap<Name, usize>,
    /// For each slot, up to when its actor's time is counted.
    counted_to: Vec<BattleTick>,
}

struct Owner {
    name: Name,
    /// Whether it was seen to have a target. A trace may log none.
    has_target: bool,
    engaged: u32,
    switches: BTreeMap<&'static str, u64>,
    inferred: u64,
    sources: FxHashMap<Name, Source>,
}

#[derive(Default)]
struct Source {
    damage: i64,
    has_threat: bool,
    by_reason: BTreeMap<ThreatReason, Milli>,
    by_skill: BTreeMap<Name, Milli>,
    as_target: u32,
    /// The tick of its latest taunt, whose leap in a trace's threat is no regular gain.
    taunted: Option<Tick>,
}

impl Owners {
    pub(super) fn resume(&mut self, world: &World) {
        self.counted_to = vec![world.battle_tick(); world.actors().len()];
        for actor in world.actors() {
            for entry in world.table(actor).entries() {
                self.owner(actor).source(world, entry.source()).has_threat = true;
            }
        }
    }

    pub(super) fn event(&mut self, event: &Event, world: &World) {
        match *event {
            Event::Spawn { actor, .. } if actor.index() >= self.counted_to.len() => {
                self.counted_to.push(world.battle_tick());
            }
            Event::Spawn { actor, .. } | Event::Life { actor, .. } => {
                self.count_time(world, world.actor(actor));
            }
            Event::Damage { source: Some(source), target, amount, .. }
                if is_trace(world) || world.actor(target).is_owner() =>
            {
                let damage = &mut self.owner(world.actor(target)).source(world, source).damage;
                *damage = damage.saturating_add(amount);
            }
            Event::Taunt { source, target, .. } if is_trace(world) => {
                self.owner(world.actor(target)).source(world, source).taunted = Some(world.tick());
            }
            Event::Threat(ref change) => self.count_threat(world, change),
            Event::Switch(ref switch) => {
                self.count_time(world, world.actor(switch.owner));
                let owner = self.owner(world.actor(switch.owner));
                *owner.switches.entry(switch.cause.map_or("unknown", Cause::as_str)).or_default() += 1;
                (owner.has_target, owner.inferred) = (true, owner.inferred + u64::from(switch.inferred));
                switch.to.map(|target| owner.source(world, target));
            }
            _ => {}
        }
    }

    pub(super) fn suspend(&mut self, world: &World) {
        world.actors().iter().for_each(|actor| self.count_time(world, actor));
    }

    fn count_threat(&mut self, world: &World, change: &ThreatChange) {
        self.count_time(world, world.actor(change.owner));
        let source = self.owner(world.actor(change.owner)).source(world, change.source);
        source.has_threat = true;
        let gain = match change.op {
            ThreatOp::Add(amount) => amount,
            ThreatOp::Set(_)
                if change.reason != ThreatReason::Taunt && source.taunted != Some(world.tick()) =>
            {
                change.ledger.delta()
            }
            _ => Milli::ZERO,
        };
        if gain > Milli::ZERO {
            *source.by_reason.entry(change.reason).or_default() += gain;
            change.label.iter().for_each(|label| *source.by_skill.entry(label.clone()).or_default() += gain);
        }
    }

    /// Counts the time since the last call, over which its table and target were as they are now.
    fn count_time(&mut self, world: &World, actor: &Actor) {
        let now = world.battle_tick();
        let elapsed = now.since(std::mem::replace(&mut self.counted_to[actor.id().index()], now));
        if elapsed > 0
            && actor.is_active()
            && (actor.target().is_some() || world.table(actor).entries().len() > 0)
        {
            let owner = self.owner(actor);
            owner.engaged += elapsed;
            owner.has_target |= actor.target().is_some();
            actor.target().into_iter().for_each(|target| owner.source(world, target).as_target += elapsed);
        }
    }

    fn owner(&mut self, actor: &Actor) -> &mut Owner {
        let place = self.by_name.get(actor.name()).copied().unwrap_or_else(|| {
            let (name, switches, sources) = (actor.name().clone(), BTreeMap::new(), FxHashMap::default());
            self.by_name.insert(name.clone(), self.all.len());
            self.all.push(Owner { name, has_target: false, engaged: 0, switches, inferred: 0, sources });
            self.all.len() - 1
        });
        &mut self.all[place]
    }

    pub(super) fn into_stats(self, rules: &Rules, only: Option<&Name>) -> Vec<OwnerStats> {
        self.all.into_iter().filter_map(|owner| owner.into_stats(rules)?.narrowed(only)).collect()
    }
}

impl Owner {
    fn source(&mut self, world: &World, id: ActorId) -> &mut Source {
        self.sources.entry(world.actor(id).name().clone()).or_default()
    }

    /// None for one that a trace only shows being wounded: it may be a player.
    fn into_stats(self, rules: &Rules) -> Option<OwnerStats> {
        let (rate, is_told) = (rules.tick_rate, rules.authority != Authority::Trace);
        let describe = |(name, source): (Name, Source)| {
            let threat = (is_told || source.has_threat).then(|| source.by_reason.values().copied().sum());
            SourceStats {
                source: name,
                damage: source.damage,
                threat,
                threat_per_second: threat.and_then(|threat| per_second(threat, self.engaged, rate)),
                by_reason: source
                    .by_reason
                    .into_iter()
                    .map(|(reason, gain)| (reason.as_str(), gain))
                    .collect(),
                by_skill: source.by_skill,
                time_as_target: (is_told || self.has_target).then(|| rate.duration_of(source.as_target)),
            }
        };
        let mut sources: Vec<_> = self.sources.into_iter().map(describe).collect();
        sources.sort_by_key(|it| (Reverse((it.threat, it.time_as_target, it.damage)), it.source.clone()));
        let is_owner = is_told || self.has_target || sources.iter().any(|source| source.threat.is_some());
        is_owner.then_some(OwnerStats {
            owner: self.name,
            engaged_time: rate.duration_of(self.engaged),
            switches: self.switches.values().sum(),
            switches_by_cause: self.switches,
            inferred_switches: self.inferred,
            sources,
        })
    }
}

impl OwnerStats {
    /// All of it if it is the selected actor's; else only that actor's row, if it has one.
    fn narrowed(mut self, only: Option<&Name>) -> Option<Self> {
        let Some(only) = only.filter(|only| **only != self.owner) else { return Some(self) };
        self.sources.retain(|source| source.source == *only);
        (!self.sources.is_empty()).then_some(self)
    }
}

fn per_second(amount: Milli, ticks: u32, rate: TickRate) -> Option<Milli> {
    let thousandths =
        (i128::from(amount.thousandths()) * i128::from(rate.per_second())).checked_div(ticks.into())?;
    Some(Milli::from_thousandths(thousandths.try_into().unwrap_or(i64::MAX)))
}
