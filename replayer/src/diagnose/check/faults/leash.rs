//! `leash_ignored` and `reset_loop`.

use aggro_core::event::{Cause, Switch};
use aggro_core::{BattleTick, Event, Milli, Position, Seconds, Tick};

use super::Code;
use super::acting::STEP;
use crate::describe::{Figure, counted};
use crate::diagnose::check::case::{Case, Detector};
use crate::diagnose::check::finding::Draft;
use crate::diagnose::check::lapse::{Facts, Lapse};
use crate::diagnose::check::leaf::Doing;
use crate::diagnose::words::{Words, name};

/// Games look at a leash only now and then.
const LEASH_CHECK: Seconds = Seconds::from_millis(2000);
/// A fight that starts within this time of the last one's reset is the same fight.
const SAME_FIGHT: Seconds = Seconds::from_millis(10_000);
/// A reset after a fight longer than this is not part of a loop.
const REAL_FIGHT: Seconds = Seconds::from_millis(30_000);

#[derive(Clone, Debug, Default)]
pub(super) struct Tether {
    /// Where the actor was first seen.
    home: Option<Position>,
    lapse: Lapse<Strayed>,
}

#[derive(Clone, Debug)]
struct Strayed {
    leash: Milli,
    farthest: Milli,
}

impl Detector for Tether {
    fn look(&mut self, case: &mut Case<'_>) {
        let Some((leash, here)) = case.actor.spec().leash.zip(case.actor.position()) else { return };
        let away = self.home.get_or_insert(case.actor.spec().position.unwrap_or(here)).distance(here);
        let is_hunting = match case.doing() {
            Some(Doing::Retreating) => false,
            _ if case.situation.knows_target() => case.actor.target().is_some(),
            doing => matches!(doing, Some(Doing::Chasing | Doing::Fighting)),
        };
        // A game may leave its target logged while it walks home.
        let is_going_home = self.lapse.facts().is_some_and(|strayed| away + STEP < strayed.farthest);
        if !case.is_fighting() || !is_hunting || away <= leash + STEP || is_going_home {
            return self.close(case);
        }
        self.lapse
            .hold(case, |case| (Strayed { leash, farthest: away }, case.ticks(LEASH_CHECK) + case.grace()));
        self.lapse.facts_mut().into_iter().for_each(|strayed| strayed.farthest = strayed.farthest.max(away));
    }

    fn close(&mut self, case: &mut Case<'_>) {
        self.lapse.close(case);
    }
}

impl Facts for Strayed {
    fn into_draft(self, case: &Case<'_>) -> Draft {
        let (who, farthest) = (name(case.actor), Figure(self.farthest));
        let message = format!(
            "{who} fought on as far as {farthest} m from home, beyond its leash of {} m.",
            self.leash
        );
        let remedy = "Measure the leash from where the actor started, and ask it in every state of a fight, a chase included.";
        Draft::new(Code::LeashIgnored, message, remedy)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Resets {
    /// The first reset of a run of them.
    first: Tick,
    /// How many of the run's resets a new fight has followed, and when the last of those began.
    returns: (u64, Tick),
    /// When it gave up or came home, unless it has engaged since.
    gave_up: Option<BattleTick>,
    engaged: Option<BattleTick>,
}

impl Resets {
    fn give_up(&mut self, case: &mut Case<'_>) {
        let Some(engaged) = self.engaged.take() else { return };
        if case.now().since(engaged) > case.ticks(REAL_FIGHT) {
            self.close(case);
        }
        if self.returns.0 == 0 {
            self.first = case.world.tick();
        }
        self.gave_up = Some(case.now());
    }

    fn engage(&mut self, case: &mut Case<'_>) {
        if self.engaged.is_some() {
            return;
        }
        self.engaged = Some(case.now());
        if self.gave_up.take().is_some_and(|then| case.now().since(then) <= case.ticks(SAME_FIGHT)) {
            self.returns = (self.returns.0 + 1, case.world.tick());
        } else {
            self.close(case);
        }
    }
}

impl Detector for Resets {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        let me = case.actor.id();
        match *event {
            _ if case.is_reset(event) => self.give_up(case),
            Event::Leash { actor, returning: false } if actor == me => {
                self.gave_up = self.gave_up.and(Some(case.now()));
            }
            Event::Switch(Switch { owner, to: Some(_), .. }) if owner == me => self.engage(case),
            // A game may log a reset as no more than an empty table and no target.
            Event::Switch(Switch { owner, cause: Some(Cause::ThreatGone), .. })
                if owner == me
                    && case.situation.rules.decay().is_none_or(|decay| decay == Milli::ZERO)
                    && !case.situation.is_complete() =>
            {
                self.give_up(case);
            }
            // Killing its target is progress.
            Event::Switch(Switch { owner, cause: Some(Cause::TargetDied), .. }) if owner == me => {
                self.engaged = None;
            }
            Event::Life { .. } => self.close(case),
            _ => {}
        }
    }

    /// A trace may log no switches, and show by its threat or its path that the actor fights again.
    fn look(&mut self, case: &mut Case<'_>) {
        let has_just_reset = self.gave_up == Some(case.now());
        let fights = || {
            case.world.table(case.actor).entries().len() > 0
                || matches!(case.doing(), Some(Doing::Chasing | Doing::Fighting))
        };
        if !case.situation.knows_target() && !has_just_reset && fights() {
            self.engage(case);
        }
    }

    fn close(&mut self, case: &mut Case<'_>) {
        let (returns, last) = std::mem::take(&mut self.returns);
        if returns >= case.limits.reset_returns.into() {
            let (times, lasted) = (counted(returns, "time"), case.world.lasting(last.since(self.first)));
            let message = format!("{} reset and engaged again {times} in {lasted}.", name(case.actor));
            let remedy = "Let it take no threat until it is home, and none from an enemy that it cannot reach within its leash.";
            case.report(self.first..=last, Draft::new(Code::ResetLoop, message, remedy));
        }
    }
}
