//! How each event adds to a survey, and how a survey stays within its scope.

use std::cmp::Reverse;

use aggro_core::event::{LifeChange, Logged, ThreatChange, ThreatReason};
use aggro_core::{Actor, ActorId, Event, Name, World};

use super::{History, Incident, Mark, Scope, Survey, Who};
use crate::diagnose::follow::Observer;

/// Past this many entries in all, every series is thinned.
const MAX_ENTRIES: usize = 1_000_000;
/// The count of hits keeps this many points, which is enough to zoom in on.
const MAX_HIT_COUNTS: usize = 20_000;

impl Observer for Survey {
    fn resume(&mut self, world: &World) {
        self.resumed = world.battle_tick();
        self.counted_to = vec![self.resumed; world.actors().len()];
        for owner in world.actors().iter().filter(|actor| actor.is_owner()) {
            if world.table(owner).entries().len() > 0 || owner.target().is_some() {
                self.history_of(owner).add_standing(world, owner);
            }
            if self.scope.has_story && owner.last_switch().is_some() {
                self.add_target(world, owner.id(), owner.target());
            }
        }
    }

    fn event(&mut self, event: &Event, world: &World) {
        self.count(event, world);
        if self.scope.has_story {
            self.add_to_series(event, world);
            self.story.event(event, world, self.scope.actor.as_ref());
        }
    }

    fn after(&mut self, world: &World) -> std::io::Result<()> {
        // Each of these costs as much as the work since it last ran, so the total stays linear.
        self.drop_histories(world);
        if self.entries > MAX_ENTRIES {
            self.thin_to(MAX_ENTRIES);
        }
        Ok(())
    }

    fn suspend(&mut self, world: &World) {
        self.totals.battle_ticks += world.battle_tick().since(self.resumed);
        world.actors().iter().for_each(|actor| self.count_time(world, actor));
        self.story.suspend(world);
    }
}

impl Survey {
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
                self.counted_to.push(world.battle_tick());
            }
            Event::Spawn { actor: id, .. } | Event::Life { actor: id, .. } => {
                self.count_time(world, actor(id));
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
            Event::Logged(Logged::Cause { owner, ref words }) => {
                self.history_of(actor(owner)).add_own_cause(words);
            }
            Event::Switch(ref switch) => {
                self.count_time(world, actor(switch.owner));
                self.history_of(actor(switch.owner)).add_switch(world, switch);
            }
            _ => {}
        }
    }

    fn add_to_series(&mut self, event: &Event, world: &World) {
        let (tick, name) = (world.tick(), |id| world.actor(id).name().clone());
        let mut add = |id, incident| self.history_of(world.actor(id)).incidents.push(tick, incident);
        match *event {
            Event::Damage { .. } | Event::Heal { .. } => return self.activity.count(tick, MAX_HIT_COUNTS),
            Event::Switch(ref switch) => {
                add(switch.owner, Incident::Switch);
                self.add_target(world, switch.owner, switch.to);
            }
            Event::Taunt { source, target, .. } => add(target, Incident::Taunt(name(source))),
            Event::CastEnded { actor, ref skill, interrupted: Some(_) } => {
                add(actor, Incident::LostCast(skill.clone()));
            }
            Event::Life { actor, change: LifeChange::Death } => add(actor, Incident::Death(name(actor))),
            Event::Threat(ThreatChange { owner, source, reason: ThreatReason::Died, .. }) => {
                add(owner, Incident::Death(name(source)));
            }
            Event::Flow(flow) => self.flows.push(tick, flow),
            _ => match Mark::of(event, world) {
                Some(mark) => self.marks.push(tick, mark),
                None => return,
            },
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
            let mut left =
                self.flows.thin(resolution, |_| ()) + self.marks.thin(resolution, |mark| mark.is_phase);
            for History { targets, incidents, .. } in self.histories.values_mut() {
                left += targets.thin(resolution, |_| ()) + incidents.thin(resolution, std::mem::discriminant);
            }
            if left <= limit {
                break;
            }
        }
    }

    /// If there are many histories of actors that are no longer in the world, takes out the least important.
    pub(crate) fn drop_histories(&mut self, world: &World) -> Vec<History> {
        if self.histories.len() / 2 <= self.scope.kept.saturating_add(world.actors().len()) {
            return Vec::new();
        }
        let is_gone = |name: &Name| world.id_of(name).is_none();
        let mut gone: Vec<_> = (self.histories().filter(|history| is_gone(&history.name)))
            .map(|it| (Reverse((self.scope.selects(it), (self.scope.rank)(it))), it.number, it.name.clone()))
            .collect();
        gone.sort_unstable();
        let dropped = gone.iter().skip(self.scope.kept).filter_map(|(.., name)| self.histories.remove(name));
        let dropped: Vec<_> = dropped.collect();
        for owner in dropped.iter().filter(|history| self.scope.selects(history)) {
            self.dropped_owners += 1;
            owner.add_switches_to(&mut self.dropped_switches);
        }
        for victim in self.histories.values_mut().filter(|history| !history.is_owner) {
            victim.sources.retain(|source, _| !is_gone(source));
        }
        dropped
    }
}
