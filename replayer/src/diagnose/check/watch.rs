//! Which detector hears which event, and who is looked at when.

use std::collections::BTreeSet;
use std::sync::Arc;

use aggro_core::{ActorId, BattleTick, Event, Flow, Tick, World};

use super::Limits;
use super::case::{Call, Case};
use super::evidence::{Act, Evidence};
use super::faults::Detectors;
use super::finding::Findings;
use crate::diagnose::follow::{Details, Observer};
use crate::diagnose::is_trace;
use crate::rules::KnownRules;
use crate::rules::accounts::Accounts;
use crate::situation::Situation;

#[derive(Clone, Debug, Default)]
struct Watch {
    detectors: Detectors,
    evidence: Evidence,
    /// The owners whose target this actor is.
    attackers: BTreeSet<ActorId>,
    is_due: bool,
    alarm: Option<Tick>,
}

#[derive(Clone, Debug)]
pub(super) struct Watcher {
    limits: Limits,
    known: Arc<KnownRules>,
    accounts: Accounts,
    /// By slot.
    watches: Vec<Watch>,
    /// Who is to be looked at as soon as can be.
    due: Vec<ActorId>,
    alarms: BTreeSet<(Tick, ActorId)>,
    pub(super) findings: Findings,
}

impl Watcher {
    pub(super) fn new(known: Arc<KnownRules>, limits: &Limits) -> Self {
        Self {
            limits: limits.clone(),
            known,
            accounts: Accounts::default(),
            watches: Vec::new(),
            due: Vec::new(),
            alarms: BTreeSet::new(),
            findings: Findings::default(),
        }
    }

    /// Returns when a detector asked to look again.
    fn call(&mut self, call: Call<'_>, world: &World, id: ActorId) -> Option<BattleTick> {
        let Watch { detectors, evidence, .. } = &mut self.watches[id.index()];
        let (actor, known, limits) = (world.actor(id), &*self.known, &self.limits);
        let (situation, accounts, findings) =
            (Situation::of(world, actor, known), &mut self.accounts, &mut self.findings);
        let details = if let Call::Event(_, details) = call { details } else { Details::default() };
        let mut case = Case {
            world,
            actor,
            situation,
            known,
            limits,
            evidence,
            accounts,
            details,
            findings,
            look_again: None,
        };
        detectors.call(call, &mut case);
        case.look_again
    }

    fn make_due(&mut self, id: ActorId) {
        if !std::mem::replace(&mut self.watches[id.index()].is_due, true) {
            self.due.push(id);
        }
    }

    /// Whether an actor can be chosen bears on those who attack it, list it or are fixated on it.
    fn make_owners_due(&mut self, world: &World, id: ActorId) {
        let attackers = std::mem::take(&mut self.watches[id.index()].attackers);
        attackers.iter().chain(world.listed_by(id)).for_each(|&owner| self.make_due(owner));
        self.watches[id.index()].attackers = attackers;
        let fixated = world.actor(id).auras().iter().filter(|held| held.aura.fixate);
        fixated.filter_map(|held| world.id_of(&held.caster)).for_each(|owner| self.make_due(owner));
    }

    fn spawn(&mut self, world: &World, id: ActorId) {
        if id.index() >= self.watches.len() {
            return self.watches.resize_with(id.index() + 1, Watch::default);
        }
        self.call(Call::Close, world, id);
        self.retarget(world, id, None);
        self.make_owners_due(world, id);
        let watch = &mut self.watches[id.index()];
        (watch.detectors, watch.evidence) = Default::default();
    }

    fn retarget(&mut self, world: &World, owner: ActorId, to: Option<ActorId>) {
        if let Some(from) = world.actor(owner).target() {
            self.watches[from.index()].attackers.remove(&owner);
        }
        if let Some(to) = to {
            self.watches[to.index()].attackers.insert(owner);
        }
    }

    fn set_alarm(&mut self, id: ActorId, alarm: Option<Tick>) {
        let former = std::mem::replace(&mut self.watches[id.index()].alarm, alarm);
        if former != alarm {
            former.map(|tick| self.alarms.remove(&(tick, id)));
            self.alarms.extend(alarm.map(|tick| (tick, id)));
        }
    }
}

impl Observer for Watcher {
    fn resume(&mut self, world: &World) {
        (self.watches, self.due, self.alarms) =
            (vec![Watch::default(); world.actors().len()], Vec::new(), BTreeSet::new());
        self.accounts = Accounts::default();
        for actor in world.actors() {
            self.retarget(world, actor.id(), actor.target());
            self.make_due(actor.id());
        }
    }

    fn wakes(&self) -> Option<Tick> {
        if self.due.is_empty() { self.alarms.first().map(|&(tick, _)| tick) } else { Some(Tick(0)) }
    }

    fn line(&mut self, event: &Event, details: Details<'_>, world: &World) {
        match *event {
            Event::Spawn { actor, .. } => self.spawn(world, actor),
            Event::Switch(ref switch) => self.retarget(world, switch.owner, switch.to),
            Event::Life { actor, .. }
            | Event::Hidden { actor, .. }
            | Event::Place { actor, .. }
            | Event::Aura { holder: actor, .. }
            | Event::AuraEnded { holder: actor, .. } => self.make_owners_due(world, actor),
            Event::Flow(_) => world.actors().iter().for_each(|actor| self.make_due(actor.id())),
            _ => {}
        }
        // In a trace, anyone may yet turn out to have a mind.
        let has_mind = |&id: &ActorId| {
            !matches!(event, Event::Spawn { .. }) && (is_trace(world) || world.actor(id).is_owner())
        };
        if let Some(doer) = Act::doer(event).filter(has_mind)
            && let Some(act) =
                self.watches[doer.index()].evidence.act(event, details, world, &self.known.habits)
        {
            self.call(Call::Act(act), world, doer);
        }
        let mut told = None;
        for id in event.actor_ids().filter(has_mind).filter(|&id| told.replace(id) != Some(id)) {
            self.call(Call::Event(event, details), world, id);
            self.watches[id.index()].evidence.note(event, details, world, world.actor(id));
            self.make_due(id);
        }
        if is_trace(world) {
            self.accounts.note(event, details, world);
        }
    }

    fn decided(&mut self, world: &World) {
        for (owner, readings) in self.accounts.settle() {
            self.call(Call::Read(&readings), world, owner);
            self.make_due(owner);
        }
        while let Some(&(_, id)) = self.alarms.first().filter(|&&(tick, _)| tick <= world.tick()) {
            self.set_alarm(id, None);
            self.make_due(id);
        }
        while let Some(id) = self.due.pop() {
            self.watches[id.index()].is_due = false;
            // In a pause no time comes, and its end makes everyone due.
            let again = self.call(Call::Look, world, id).filter(|_| world.flow() == Flow::Battle);
            self.set_alarm(id, again.map(|at| world.tick().after(at.since(world.battle_tick()).max(1))));
        }
    }

    fn suspend(&mut self, world: &World) {
        for actor in world.actors() {
            self.call(Call::Close, world, actor.id());
        }
    }
}
