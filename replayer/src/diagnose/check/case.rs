//! A detector, and what it works with.

use std::ops::RangeInclusive;

use aggro_core::event::{Cause, Logged, Switch};
use aggro_core::{Actor, BattleTick, Event, Flow, Seconds, Tick, World};

use super::Limits;
use super::evidence::{Act, Evidence};
use super::finding::{Draft, Findings};
use super::leaf::Doing;
use crate::diagnose::follow::Details;
use crate::rules::accounts::{Accounts, Reading};
use crate::rules::{Habits, KnownRules};
use crate::situation::Situation;

/// Looks for one fault, or for a few that share their state, in one life of one actor.
pub(super) trait Detector {
    /// An event that concerns the actor is about to happen.
    fn event(&mut self, _: &Event, _: &mut Case<'_>) {}

    /// The actor deals damage, heals or casts. The event follows.
    fn act(&mut self, _: Act<'_>, _: &mut Case<'_>) {}

    /// A tick of a trace has ended, and these are its readings of the actor's threat table.
    fn read(&mut self, _: &[Reading], _: &mut Case<'_>) {}

    /// Targets are chosen and trees have ticked.
    fn look(&mut self, _: &mut Case<'_>) {}

    /// Nothing more will be seen of this life: report what is open.
    fn close(&mut self, _: &mut Case<'_>) {}
}

/// One call of a [`Detector`].
#[derive(Clone, Copy)]
pub(super) enum Call<'a> {
    Event(&'a Event, Details<'a>),
    Act(Act<'a>),
    Read(&'a [Reading]),
    Look,
    Close,
}

impl Call<'_> {
    #[inline(always)]
    pub(super) fn on(self, detector: &mut impl Detector, case: &mut Case<'_>) {
        match self {
            Self::Event(event, _) => detector.event(event, case),
            Self::Act(act) => detector.act(act, case),
            Self::Read(readings) => detector.read(readings, case),
            Self::Look => detector.look(case),
            Self::Close => detector.close(case),
        }
    }
}

/// One actor at one moment, as a detector sees it.
pub(super) struct Case<'a> {
    pub(super) world: &'a World,
    pub(super) actor: &'a Actor,
    pub(super) situation: Situation<'a>,
    pub(super) known: &'a KnownRules,
    pub(super) limits: &'a Limits,
    pub(super) evidence: &'a Evidence,
    pub(super) accounts: &'a mut Accounts,
    /// The details of the event that is about to happen.
    pub(super) details: Details<'a>,
    pub(super) findings: &'a mut Findings,
    pub(super) look_again: Option<BattleTick>,
}

impl<'a> Case<'a> {
    pub(super) fn report(&mut self, ticks: RangeInclusive<Tick>, draft: Draft) {
        // Release 1 left out of an import what the newer detectors need to tell a fault from its near miss.
        let is_judged = draft.is_in_release_1() || !self.world.rules().is_release_1_trace();
        if is_judged && !self.limits.allows(draft.code, self.actor.name()) {
            self.findings.add(self.actor.name(), ticks, self.world.rules().tick_rate, draft);
        }
    }

    /// Reports a fault that takes no time.
    pub(super) fn report_now(&mut self, draft: Draft) {
        self.report(self.world.tick()..=self.world.tick(), draft);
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

    pub(super) fn habits(&self) -> &'a Habits {
        &self.known.habits
    }

    /// For how many ticks the target may be wrong: until the AI has next run, and has had time to react.
    pub(super) fn grace(&self) -> u32 {
        let latency = self.situation.rules.think_interval().unwrap_or(self.habits().latency);
        if self.situation.is_complete() {
            1
        } else {
            self.ticks(self.limits.reaction).saturating_add(self.ticks(latency))
        }
    }

    /// Whether the actor is one whose choices count just now.
    pub(super) fn is_fighting(&self) -> bool {
        self.actor.is_active() && !self.actor.is_returning() && !self.world.flow().is_over()
    }

    /// The target, if the actor is fighting and can choose it.
    pub(super) fn valid_target(&self) -> Option<&'a Actor> {
        self.situation.target().filter(|target| self.is_fighting() && self.can_choose(target))
    }

    /// Whether `source` is valid.
    pub(super) fn can_choose(&self, source: &Actor) -> bool {
        self.situation.invalid(source).is_none()
    }

    /// What the actor's leaf does, unless it has none or that failed.
    pub(super) fn doing(&self) -> Option<Doing> {
        Doing::of(self.world, self.actor)
    }

    /// Whether the actor's switches are its decisions. In a combat log they are only its swings.
    pub(super) fn shows_decisions(&self) -> bool {
        self.situation.knows_threat() || self.evidence.has_stated_switch || self.actor.tree().is_some()
    }

    /// Whether the recording would show the actor move.
    pub(super) fn shows_moves(&self) -> bool {
        self.actor.position().is_some() && (self.habits().logs_moves || self.evidence.has_been_placed)
    }

    /// Whether `event` is the actor giving up a fight that goes on: a reset, or its leash.
    pub(super) fn is_reset(&self, event: &Event) -> bool {
        let who = match *event {
            Event::Logged(Logged::Reset { actor }) | Event::Leash { actor, returning: true } => actor,
            Event::Switch(Switch { owner, cause: Some(Cause::Reset), inferred: false, .. }) => owner,
            _ => return false,
        };
        who == self.actor.id() && self.actor.is_active() && self.world.flow() == Flow::Battle
    }
}
