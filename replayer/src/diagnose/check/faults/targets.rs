//! `flapping`, `invalid_target` and `unanswered`.

use aggro_core::event::{Cause, Switch};
use aggro_core::{Actor, BattleTick, Event, Flow, Measure, Milli, Name, Seconds, Tick, World};

use super::Code;
use crate::describe::{Figure, Plain, counted};
use crate::diagnose::Limits;
use crate::diagnose::check::case::{Case, Detector};
use crate::diagnose::check::churn::{Burst, Churn, Tolerance};
use crate::diagnose::check::evidence::{Act, ActKind};
use crate::diagnose::check::finding::Draft;
use crate::diagnose::check::lapse::Lapse;
use crate::diagnose::check::leaf::Doing;
use crate::diagnose::words::{Words, how_gone, name};
use crate::situation::Invalid;

/// Hits that are further apart than this are not one attack.
const LULL: Seconds = Seconds::from_millis(10_000);

/// Whether the selector chose between two it could have had: no taunt, death or the like forced it.
pub(super) fn is_contested(switch: &Switch) -> bool {
    switch.from.is_some() && switch.to.is_some() && matches!(switch.cause, None | Some(Cause::Overtaken))
}

/// Why `source` cannot be chosen, as a clause.
fn clause(invalid: Invalid, world: &World, source: &Actor) -> String {
    match invalid {
        Invalid::Gone => format!("{} {}", name(source), how_gone(world, source)),
        Invalid::Hidden(since) => format!("{} hid at {}", name(source), world.clock(since)),
        Invalid::Allied => format!("{} had become its ally", name(source)),
        Invalid::Far { distance, setting, limit } => {
            format!("{} was {distance} m away, beyond the {setting} of {limit} m", name(source))
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(in crate::diagnose::check) struct Flapping(pub(in crate::diagnose::check) Churn);

impl Flapping {
    /// Returns the burst that had ended before this switch, if any.
    pub(in crate::diagnose::check) fn switch(
        &mut self,
        switch: &Switch,
        world: &World,
        limits: &Limits,
    ) -> Option<Burst> {
        let (from, to) = switch.from.zip(switch.to).filter(|_| is_contested(switch))?;
        let tolerance = Tolerance {
            returns: limits.flap_returns,
            window: world.rules().tick_rate.ticks_in(limits.flap_window),
        };
        self.0.change(world.tick(), world.actor(from).name(), world.actor(to).name(), tolerance)
    }

    /// The setting that holds an owner's margin, and its value. A user's selector has none.
    pub(in crate::diagnose::check) fn margin_of(owner: &Actor) -> Option<(&'static str, Milli)> {
        Some(match Measure::of(owner.spec())? {
            Measure::Distance => ("switch_distance", owner.settings().switch_distance),
            Measure::Hp => ("switch_hp", owner.settings().switch_hp),
            _ => ("switch_threshold", owner.settings().switch_threshold),
        })
    }

    fn report(burst: Option<Burst>, case: &mut Case<'_>) {
        let Some(burst) = burst else { return };
        let (times, lasted) =
            (counted(burst.changes, "time"), case.world.lasting(burst.ended.since(burst.began)));
        let message =
            format!("{} switched {times} in {lasted}, between {}.", name(case.actor), burst.parties());
        let remedy = match Self::margin_of(case.actor).filter(|_| case.situation.is_complete()) {
            Some((setting, value)) => format!("Raise threat.{setting} above {value}."),
            None => "Have a challenger need a lead over the target, or a larger one.".to_owned(),
        };
        case.report(burst.began..=burst.ended, Draft::new(Code::Flapping, message, remedy));
    }
}

impl Detector for Flapping {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        if let Event::Switch(switch) = event
            && switch.owner == case.actor.id()
        {
            Self::report(self.switch(switch, case.world, case.limits), case);
        }
    }

    fn close(&mut self, case: &mut Case<'_>) {
        Self::report(self.0.close(), case);
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Validity(Lapse);

/// One word for why `source` cannot be chosen.
fn variety(invalid: Invalid, source: &Actor) -> &'static str {
    match invalid {
        Invalid::Gone if source.is_present() => "dead",
        Invalid::Gone => "left",
        Invalid::Hidden(_) => "hidden",
        Invalid::Allied => "allied",
        Invalid::Far { .. } => "out_of_range",
    }
}

impl Detector for Validity {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        if matches!(event, Event::Switch(switch) if switch.owner == case.actor.id()) {
            self.0.close(case);
        }
    }

    /// Damage over time goes on wounding the hidden and the far, so only the dead prove it.
    fn act(&mut self, act: Act<'_>, case: &mut Case<'_>) {
        if act.kind == ActKind::Blow
            && case.situation.target().is_some_and(|target| target.is_dead() && act.on == Some(target.id()))
        {
            self.0.strike(case);
        }
    }

    fn look(&mut self, case: &mut Case<'_>) {
        let (world, owner) = (case.world, case.actor);
        let target = case.situation.target().filter(|_| case.is_fighting());
        let Some((target, flaw)) = target.and_then(|target| Some((target, case.situation.invalid(target)?)))
        else {
            return self.0.close(case);
        };
        let variety = variety(flaw, target);
        if self.0.facts().is_some_and(|draft| draft.variety != variety) {
            self.0.close(case);
        }
        self.0.hold_of_target(case, case.grace(), |_| {
            let message = format!("{} kept {} as its target, though {}.", name(owner), name(target), clause(flaw, world, target));
            let remedy = "Check the current target at every choice, and let no margin protect one that is dead, hidden or out of range.";
            Draft::new(Code::InvalidTarget, message, remedy).of_variety(variety).about(target.name())
        });
    }

    fn close(&mut self, case: &mut Case<'_>) {
        self.0.close(case);
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Neglect(Option<Beating>);

#[derive(Clone, Debug)]
struct Beating {
    began: Tick,
    first: BattleTick,
    last: (Tick, BattleTick),
    hits: u64,
    damage: i64,
    attacker: Name,
    /// The first attacker's, with the clause for it.
    flaw: Option<(Invalid, String)>,
}

impl Neglect {
    /// Whether the recording says outright that the actor has threat and no target. Then its blows excuse nothing.
    fn is_told(case: &Case<'_>) -> bool {
        case.situation.knows_target() && case.world.table(case.actor).entries().len() > 0
    }

    fn hit(&mut self, attacker: &Actor, amount: i64, case: &mut Case<'_>) {
        let (owner, now) = (case.actor, (case.world.tick(), case.now()));
        if attacker.is_friendly_to(owner)
            || !attacker.is_active()
            || owner.target().is_some()
            || !case.is_fighting()
            || case.world.flow() != Flow::Battle
        {
            return;
        }
        if self.0.as_ref().is_some_and(|beating| now.1.since(beating.last.1) > case.ticks(LULL)) {
            self.close(case);
        }
        let beating = self.0.get_or_insert_with(|| {
            let flaw =
                case.situation.invalid(attacker).map(|flaw| (flaw, clause(flaw, case.world, attacker)));
            // One that drops its target while it still has threat is at fault from then.
            let has_threat = |since| case.world.table(owner).entries().any(|entry| entry.since() < since);
            let dropped = owner
                .last_switch()
                .map(|last| last.tick)
                .filter(|&tick| has_threat(tick) && now.0.since(tick) <= case.ticks(LULL));
            Beating {
                began: dropped.unwrap_or(now.0),
                first: now.1,
                last: now,
                hits: 0,
                damage: 0,
                attacker: attacker.name().clone(),
                flaw,
            }
        });
        (beating.last, beating.hits, beating.damage) =
            (now, beating.hits + 1, beating.damage.saturating_add(amount));
    }
}

impl Detector for Neglect {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        let me = case.actor.id();
        match *event {
            Event::Damage { source: Some(source), .. } if source == me => {}
            Event::Damage { source: Some(source), amount: amount @ 1.., .. } => {
                self.hit(case.world.actor(source), amount, case);
            }
            Event::Switch(Switch { owner, to: Some(_), .. }) if owner == me => self.close(case),
            _ => {}
        }
    }

    fn act(&mut self, act: Act<'_>, case: &mut Case<'_>) {
        if act.kind == ActKind::Blow && !Self::is_told(case) {
            self.close(case);
        }
    }

    /// A trace may log no switches, and show by its paths that the actor fights back.
    fn look(&mut self, case: &mut Case<'_>) {
        if self.0.is_some()
            && !Self::is_told(case)
            && !case.situation.is_complete()
            && case.doing().is_some_and(|doing| doing == Doing::Fighting || doing.is_travel())
        {
            self.close(case);
        }
    }

    fn close(&mut self, case: &mut Case<'_>) {
        let Some(Beating { began, first, last, hits, damage, attacker, flaw }) = self.0.take() else {
            return;
        };
        let lasted = last.1.since(first);
        let is_enough =
            hits >= case.limits.unanswered_hits.into() && lasted >= case.ticks(case.limits.unanswered_time);
        if !is_enough || !case.shows_decisions() {
            return;
        }
        let remedy = match flaw.as_ref().map(|(flaw, _)| flaw) {
            Some(Invalid::Far { setting, .. }) => {
                format!("Raise threat.{setting} above the range of the longest attack on it.")
            }
            Some(_) => "Reveal an attacker when it deals damage.".to_owned(),
            None if !case.situation.is_complete() => {
                "Check that damage adds threat, that a target is then chosen, and that the switch is logged."
                    .to_owned()
            }
            None => "Check that the damage brings threat: look for a threat_factor or damage_factor of 0."
                .to_owned(),
        };
        let first_hit =
            flaw.map_or_else(|| format!("The first was {}'s", Plain(&attacker)), |(_, clause)| clause);
        let outcome = if case.situation.knows_target() { "no target" } else { "logged no target" };
        let message = format!(
            "{} took {} for {} in {}, and {outcome}. {first_hit}.",
            name(case.actor),
            counted(hits, "hit"),
            Figure::whole(damage),
            case.world.lasting(lasted),
        );
        case.report(began..=last.0, Draft::new(Code::Unanswered, message, remedy));
    }
}
