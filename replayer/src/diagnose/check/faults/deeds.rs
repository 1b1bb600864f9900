//! Deeds that should be impossible: `acts_while_stunned`, `cooldown_ignored` and `friendly_target`.

use aggro_core::event::Switch;
use aggro_core::world::HeldAura;
use aggro_core::{Actor, ActorId, Authority, BattleTick, Event, Name, Tick};

use super::Code;
use crate::describe::{Plain, counted};
use crate::diagnose::check::case::{Case, Detector};
use crate::diagnose::check::evidence::{Act, ActKind};
use crate::diagnose::check::finding::Draft;
use crate::diagnose::check::lapse::{IN_FLIGHT, Lapse};
use crate::diagnose::check::leaf::Doing;
use crate::diagnose::words::{Words, name};

/// In a combat log an actor may change sides for a moment with no line to say so, so a few swings prove nothing.
const SWINGS_AT_A_FRIEND: u32 = 3;

/// The stun that the actor is under, or was last.
#[derive(Clone, Debug, Default)]
pub(super) struct Restraint(Option<Stun>);

#[derive(Clone, Debug)]
struct Stun {
    by: Name,
    began: (Tick, BattleTick),
    /// The end of its control effects. An aura holds for as long as the actor has it.
    until: BattleTick,
    /// The first and the last deed under it, and how many there were.
    deeds: Option<(Tick, Tick, u64)>,
    /// Whether a deed came too late to have been on its way already.
    is_proven: bool,
}

impl Restraint {
    fn stun(&mut self, by: ActorId, until: BattleTick, case: &mut Case<'_>) {
        match &mut self.0 {
            Some(stun) if case.now() <= stun.until || case.actor.is_stunned() => {
                stun.until = stun.until.max(until);
            }
            _ => {
                self.close(case);
                let (by, began) = (case.world.actor(by).name().clone(), (case.world.tick(), case.now()));
                self.0 = Some(Stun { by, began, until, deeds: None, is_proven: false });
            }
        }
    }
}

impl Detector for Restraint {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        let me = case.actor.id();
        match *event {
            Event::Control { source, target, span } if target == me => self.stun(source, span.until, case),
            Event::Aura { holder, caster, ref aura, .. } if holder == me && aura.stun => {
                self.stun(caster, case.now(), case);
            }
            Event::Life { .. } => self.close(case),
            _ if case.is_reset(event) => self.close(case),
            _ => {}
        }
    }

    fn act(&mut self, act: Act<'_>, case: &mut Case<'_>) {
        let Some(stun) = &mut self.0 else { return };
        let (tick, into_stun) = (case.world.tick(), case.now().since(stun.began.1));
        let soon = case.now().after(case.grace());
        let holds = |held: &HeldAura| held.aura.stun && held.until.is_none_or(|until| soon < until);
        let is_held = soon < stun.until || case.actor.auras().iter().any(holds);
        // A path that acts under a stun is `priority_inverted`, and its blows are the same fault.
        let has_new_path = case.situation.is_complete()
            || case.actor.tree().is_some_and(|tree| tree.path_since > stun.began.0);
        let is_inverted = has_new_path && case.doing() == Some(Doing::Fighting);
        let is_judged =
            act.is_deed && act.kind != ActKind::Heal && !case.habits().is_scripted && !is_inverted;
        if is_judged && is_held && into_stun > case.grace() {
            let (first, _, count) = stun.deeds.unwrap_or((tick, tick, 0));
            stun.deeds = Some((first, tick, count + 1));
            stun.is_proven |= act.kind == ActKind::Cast || into_stun > case.ticks(IN_FLIGHT);
        }
    }

    fn close(&mut self, case: &mut Case<'_>) {
        let Some(Stun { by, began, deeds: Some((first, last, count)), is_proven: true, .. }) = self.0.take()
        else {
            return;
        };
        if case.actor.is_owner() || case.actor.tree().is_some() {
            let (who, times, time) = (name(case.actor), counted(count, "time"), case.world.clock(began.0));
            let message = format!(
                "{who} struck or cast {times} while it was stunned, as {} had made it at {time}.",
                Plain(&by)
            );
            let remedy = "Stop the swing timer and every cast while a stun lasts. If the effect ends early or is no stun, log it as an `aura`, with its `dispel`.";
            case.report(first..=last, Draft::new(Code::ActsWhileStunned, message, remedy));
        }
    }
}

/// Casts up to this time are forgiven: a death or a reset gives an actor its skills back.
#[derive(Clone, Debug, Default)]
pub(super) struct Cooldowns(Option<BattleTick>);

impl Detector for Cooldowns {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        if matches!(event, Event::Life { .. }) || case.is_reset(event) {
            self.0 = Some(case.now());
        }
    }

    fn act(&mut self, act: Act<'_>, case: &mut Case<'_>) {
        let Some(skill) = act.label.filter(|_| act.kind == ActKind::Cast) else { return };
        // One cast may be logged once for each of its targets, and one that was interrupted may be refunded.
        let last = case.evidence.last_cast(skill).filter(|&last| Some(last) > self.0 && last < case.now());
        // Where aggro runs the casts, only a `begin_cast` can come early, and that has no cooldown.
        let last = last.filter(|_| case.world.rules().authority != Authority::Aggro);
        let (ready, slack) = (case.actor.ready_at(skill), case.ticks(case.limits.reaction));
        if let Some(last) =
            last.filter(|_| case.now().after(slack) < ready && case.actor.interrupted().is_none())
        {
            let (gap, cooldown) =
                (case.world.lasting(case.now().since(last)), case.world.lasting(ready.since(last)));
            let message = format!(
                "{} cast {} again after {gap}, though its cooldown was {cooldown}.",
                name(case.actor),
                Plain(skill)
            );
            let remedy = "Start the cooldown with every cast, and ask it wherever the skill can be chosen. Check that both use the same unit of time.";
            case.report_now(Draft::new(Code::CooldownIgnored, message, remedy).in_part(skill));
        }
    }
}

/// A healer or a follower may well target a friend, so a finding needs a sign that it means to attack.
#[derive(Clone, Debug, Default)]
pub(super) struct Loyalty {
    lapse: Lapse,
    /// How often the actor has wounded its present target, and whether it has threat for it.
    blows: u32,
    has_threat: bool,
    /// Whether it has ever had an enemy for a target, and whether it has ever healed or cast.
    has_fought: bool,
    has_helped: bool,
    /// The skill and the target of its latest cast.
    cast: Option<(Name, ActorId)>,
}

/// What `other` is to the actor, if it is no one to attack.
fn kinship(case: &Case<'_>, other: &Actor) -> Option<&'static str> {
    match () {
        () if other.id() == case.actor.id() => Some("itself"),
        () if case.actor.is_hostile_to(other) => None,
        () if case.actor.spec().master.as_ref() == Some(other.name()) => Some("its master"),
        () => case.actor.is_friendly_to(other).then_some("its ally"),
    }
}

fn disloyal(case: &Case<'_>, verb: &str, kin: &'static str, other: &Actor) -> Draft {
    let whom = if other.id() == case.actor.id() { kin.to_owned() } else { format!("{kin} {}", name(other)) };
    let remedy = "Check that an actor is hostile before it gets threat or becomes the target. Damage from a fall, an area or oneself has a source too.";
    Draft::new(Code::FriendlyTarget, format!("{} {verb} {whom}.", name(case.actor)), remedy)
        .of_variety(kin)
        .about(other.name())
}

impl Detector for Loyalty {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        if matches!(*event, Event::Switch(Switch { owner, .. }) if owner == case.actor.id()) {
            self.close(case);
        }
    }

    fn act(&mut self, act: Act<'_>, case: &mut Case<'_>) {
        self.has_helped |= act.kind != ActKind::Blow;
        let Some((other, kin)) =
            act.on.map(|id| case.world.actor(id)).and_then(|other| Some((other, kinship(case, other)?)))
        else {
            return;
        };
        let is_other = other.id() != case.actor.id();
        match act.kind {
            ActKind::Cast => {
                self.cast =
                    act.label.filter(|_| act.is_chosen && is_other).map(|skill| (skill.clone(), other.id()));
            }
            ActKind::Blow if act.on == case.actor.target() => self.blows = self.blows.saturating_add(1),
            ActKind::Blow => {
                let was_aimed =
                    self.cast.take().is_some_and(|(skill, on)| Some(&skill) == act.label && on == other.id());
                if was_aimed || (act.is_deed && act.is_chosen && kin == "its master") {
                    case.report_now(disloyal(case, "aimed an attack at", kin, other));
                }
            }
            ActKind::Heal => {}
        }
    }

    fn look(&mut self, case: &mut Case<'_>) {
        let target = case.valid_target();
        let Some((target, kin)) = target.and_then(|target| Some((target, kinship(case, target)?))) else {
            self.has_fought |= target.is_some();
            return self.close(case);
        };
        self.has_threat |= case.world.table(case.actor).entry(target.id()).is_some();
        self.has_fought |= target.id() == case.actor.id() || case.doing() == Some(Doing::Fighting);
        self.lapse.hold(case, |case| (disloyal(case, "targeted", kin, target), case.grace()));
    }

    fn close(&mut self, case: &mut Case<'_>) {
        let (blows, has_threat) = (std::mem::take(&mut self.blows), std::mem::take(&mut self.has_threat));
        let is_decided = blows > 0 || has_threat || (self.has_fought && !self.has_helped);
        let is_meant = if case.shows_decisions() { is_decided } else { blows >= SWINGS_AT_A_FRIEND };
        self.lapse.close_if(is_meant, case);
    }
}
