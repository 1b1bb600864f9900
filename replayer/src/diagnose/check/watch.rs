//! Which rule hears which event, and who is looked at when.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use aggro_core::{Actor, ActorId, BattleTick, Event, Flow, Seconds, Tick, World};

use super::Limits;
use super::evidence::Evidence;
use super::faults::Detectors;
use super::finding::{Draft, Findings};
use crate::diagnose::follow::Observer;
use crate::diagnose::is_trace;
use crate::rules::KnownRules;
use crate::situation::Situation;

/// One fault, or a few that share their state, for one actor.
pub(super) trait Detector {
    /// An event that concerns the actor is about to happen.
    fn event(&mut self, _: &Event, _: &mut Case<'_>) {}

    /// Targets are chosen and trees have ticked.
    fn look(&mut self, _: &mut Case<'_>) {}

    /// Nothing more will be seen of this life: report what is open.
    fn close(&mut self, case: &mut Case<'_>);
}

/// What a rule works with.
pub(super) struct Case<'a> {
    pub(super) world: &'a World,
    pub(super) actor: &'a Actor,
    pub(super) situation: Situation<'a>,
    pub(super) limits: &'a Limits,
    pub(super) evidence: &'a Evidence,
    findings: &'a mut Findings,
    look_again: Option<BattleTick>,
}

impl Case<'_> {
    pub(super) fn report(&mut self, ticks: RangeInclusive<Tick>, draft: Draft) {
        if !self.limits.allows(draft.code, self.actor.name()) {
            self.findings.add(self.actor.name(), ticks, self.world.rules().tick_rate, draft);
        }
    }

    /// Asks for a look at that time, even if nothing happens then. It holds until the next look.
    pub(super) fn look_again(&mut self, at: BattleTick) {
        self.look_again = Some(self.look_again.map_or(at, |sooner| sooner.min(at)));
    }

    pub(super) fn now(&self) -> BattleTick {
        self.world.battle_tick()
    }

    pub(super) fn ticks(&self, time: Seconds) -> u32 {
        self.world.rules().tick_rate.ticks_in(time)
    }

    /// For how many ticks the target may be wrong.
    pub(super) fn grace(&self) -> u32 {
        if self.is_trace() { self.ticks(self.limits.reaction) } else { 1 }
    }

    pub(super) fn is_trace(&self) -> bool {
        !self.situation.is_complete()
    }

    /// Whether the actor is one whose choices count just now.
    pub(super) fn is_fighting(&self) -> bool {
        self.actor.is_active() && !self.actor.is_returning() && !self.world.flow().is_over()
    }
}

#[derive(Clone, Copy)]
pub(super) enum Call<'a> {
    Event(&'a Event),
    Look,
    Close,
}

impl Call<'_> {
    #[inline(always)]
    pub(super) fn on(self, rule: &mut impl Detector, case: &mut Case<'_>) {
        match self {
            Self::Event(event) => rule.event(event, case),
            Self::Look => rule.look(case),
            Self::Close => rule.close(case),
        }
    }
}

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
            watches: Vec::new(),
            due: Vec::new(),
            alarms: BTreeSet::new(),
            findings: Findings::default(),
        }
    }

    /// Returns when a rule asked to look again.
    fn call(&mut self, call: Call<'_>, world: &World, id: ActorId) -> Option<BattleTick> {
        let Watch { detectors, evidence, .. } = &mut self.watches[id.index()];
        let (actor, limits, findings) = (world.actor(id), &self.limits, &mut self.findings);
        let situation = Situation::of(world, actor, &self.known);
        let mut case = Case { world, actor, situation, limits, evidence, findings, look_again: None };
        detectors.call(call, &mut case);
        case.look_again
    }

    fn make_due(&mut self, id: ActorId) {
        if !std::mem::replace(&mut self.watches[id.index()].is_due, true) {
            self.due.push(id);
        }
    }

    /// Whether an actor can be chosen bears on those who attack it or list it.
    fn make_owners_due(&mut self, world: &World, id: ActorId) {
        let attackers = std::mem::take(&mut self.watches[id.index()].attackers);
        attackers.iter().chain(world.listed_by(id)).for_each(|&owner| self.make_due(owner));
        self.watches[id.index()].attackers = attackers;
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
        for actor in world.actors() {
            self.retarget(world, actor.id(), actor.target());
            self.make_due(actor.id());
        }
    }

    fn wakes(&self) -> Option<Tick> {
        if self.due.is_empty() { self.alarms.first().map(|&(tick, _)| tick) } else { Some(Tick(0)) }
    }

    fn event(&mut self, event: &Event, world: &World) {
        match *event {
            Event::Spawn { actor, .. } => return self.spawn(world, actor),
            Event::Switch(ref switch) => self.retarget(world, switch.owner, switch.to),
            Event::Life { actor, .. } | Event::Hidden { actor, .. } | Event::Place { actor, .. } => {
                self.make_owners_due(world, actor);
            }
            Event::Flow(_) => world.actors().iter().for_each(|actor| self.make_due(actor.id())),
            _ => {}
        }
        // In a trace, anyone may yet turn out to have a mind.
        let has_mind = |&id: &ActorId| is_trace(world) || world.actor(id).is_owner();
        let mut told = None;
        for id in event.actor_ids().filter(has_mind).filter(|&id| told.replace(id) != Some(id)) {
            self.call(Call::Event(event), world, id);
            self.make_due(id);
        }
        if is_trace(world) {
            for owner in Evidence::owners_concerned(event, world) {
                self.watches[owner.index()].evidence.note(event, world, owner);
                self.make_due(owner);
            }
        }
    }

    fn decided(&mut self, world: &World) {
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
