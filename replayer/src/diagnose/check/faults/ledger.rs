//! Threat that its causes do not explain: `excess_threat`, `misplaced_threat`, `threat_survives`,
//! `negative_threat` and `threat_wraps`.
//!
//! Games cap, scale and cut threat in many ways, so too little of it is no finding. Nor is a gain with no
//! cause, which may be sight or a script. A finding needs an amount that matches a known mistake.

use aggro_core::event::{Logged, ThreatChange, ThreatOp, ThreatReason};
use aggro_core::{ActorId, Event, Milli, Seconds, ThreatSettings};

use super::Code;
use crate::describe::{Figure, Plain};
use crate::diagnose::check::case::{Case, Detector};
use crate::diagnose::check::finding::Draft;
use crate::diagnose::words::{Words, name};
use crate::rules::accounts::{Deed, Deeds, Ended, Reading};
use crate::rules::{milli, seconds};

/// Games give up to this much threat for being seen or for starting a fight, and seldom log why.
const FIRST_CONTACT: f64 = 25.0;
/// A game may clear the dead from its tables only now and then.
const CLEANUP: Seconds = Seconds::from_millis(2000);
/// The sizes of the integers that threat is kept in. The last is 32 bits of hundredths.
const MODULI: [f64; 5] = [32_768.0, 65_536.0, 2_147_483_648.0, 4_294_967_296.0, 42_949_672.96];
/// No deed earns more threat than this many times its amount.
const LARGEST_RATE: f64 = 10.0;

fn figure(value: f64) -> Figure {
    Figure(milli(value))
}

/// How far rounding can put a logged amount from this one.
fn slack(amount: f64) -> f64 {
    1.0 + amount.abs() * 0.03
}

fn is_about(value: f64, amount: f64) -> bool {
    (value - amount).abs() <= slack(amount)
}

/// A reading, with what the known rules make of it.
struct Audit<'r> {
    reading: &'r Reading,
    /// The gain if no decay ran, and if it did. A game that should have decay may have none.
    gains: [f64; 2],
    /// What its deeds should earn: by the known rates, or else by the default ones.
    earned: f64,
    knows_rate: bool,
}

impl<'r> Audit<'r> {
    fn of(reading: &'r Reading, case: &Case<'_>) -> Self {
        let (deeds, rules) = (&reading.deeds, &case.situation.rules);
        let healing = if rules.settings().split_heal_threat { deeds.shared_healing } else { deeds.healing };
        let (mut earned, mut knows_rate) = (0.0, true);
        for (deed, amount) in [(Deed::Damage, deeds.damage), (Deed::Heal, healing)]
            .into_iter()
            .filter(|&(_, amount)| amount > 0.0)
        {
            let rate = case.known.rate(
                case.world,
                [case.actor, case.world.actor(reading.source)],
                deed,
                deeds.label.as_ref(),
            );
            earned += amount * rate.unwrap_or_else(|| deed.factor(&ThreatSettings::default()).to_f64());
            knows_rate &= rate.is_some();
        }
        let (plain, lost) = (reading.gain(0.0), rules.settings().decay_per_second.to_f64() * reading.elapsed);
        Self { reading, gains: [plain, plain + lost.min(reading.before)], earned, knows_rate }
    }

    /// The gain that is about `amount`, if either is.
    fn gain_about(&self, amount: f64) -> Option<f64> {
        self.gains.into_iter().rev().find(|&gain| is_about(gain, amount))
    }

    /// `Rogue's 120 damage with Stab`.
    fn deeds(&self, case: &Case<'_>) -> String {
        let Deeds { damage, healing, label, .. } = &self.reading.deeds;
        let parts =
            [(*damage, "damage"), (*healing, "healing")].into_iter().filter(|&(amount, _)| amount > 0.0);
        let parts: Vec<_> = parts.map(|(amount, noun)| format!("{} {noun}", figure(amount))).collect();
        let with = label.as_ref().map_or_else(String::new, |label| format!(" with {}", Plain(label)));
        format!("{}'s {}{with}", case.world.name(self.reading.source), parts.join(" and "))
    }

    /// Whether its deeds plainly should have earned threat, and earned next to none.
    fn is_unpaid(&self) -> bool {
        let deeds = &self.reading.deeds;
        !deeds.is_unclear
            && deeds.redirect.is_none()
            && self.earned > 0.0
            && self.gains[1] < self.earned / 10.0
    }

    fn variety(&self) -> &'static str {
        if self.reading.deeds.kind() == Some(Deed::Heal) { "heal" } else { "damage" }
    }

    fn excess(&self, case: &Case<'_>) -> Option<Draft> {
        let Reading { before, gains: (lines, each), ref deeds, .. } = *self.reading;
        let is_stated = is_fully_stated(case);
        if deeds.count == 0
            || self.gains[0] <= 0.0
            || (before == 0.0 && self.earned <= FIRST_CONTACT && !is_stated)
        {
            return None;
        }
        let is_repeated =
            deeds.count == 1 && lines > 1 && each > 2.0 && self.gain_about(each * f64::from(lines)).is_some();
        let is_over = self.knows_rate && self.gains[0] > self.earned * 1.25 + 1.0;
        let (owner, gain) = (name(case.actor), figure(self.gains[1]));
        let message = if is_repeated && (is_over || !self.knows_rate) {
            format!(
                "{} was counted {lines} times on {owner}, for {} threat each time.",
                self.deeds(case),
                figure(each)
            )
        } else if is_over
            && (self.gain_about(self.earned * 2.0).is_some() || (is_stated && deeds.label.is_none()))
        {
            format!(
                "{} earned {gain} threat on {owner}, where its factors give {}.",
                self.deeds(case),
                figure(self.earned)
            )
        } else {
            return None;
        };
        let remedy = "Add the threat of a hit or a heal in one place only: look for a handler that is registered twice. If this actor is meant to earn more, declare its threat_factor.";
        Some(Draft::new(Code::ExcessThreat, message, remedy).of_variety(self.variety()))
    }

    fn lost_redirect(&self, (holder, share): (ActorId, f64), case: &Case<'_>) -> Option<Draft> {
        // A redirect to the source's enemy may be to a friend of the owner's, which gets no threat.
        if case.world.actor(holder).is_hostile_to(case.world.actor(self.reading.source)) {
            return None;
        }
        let kept_all =
            self.gain_about(self.earned).filter(|_| self.earned * share > 2.0 * slack(self.earned));
        let gain =
            kept_all.or(Some(self.gains[0]).filter(|&gain| share == 1.0 && gain > self.earned / 2.0 + 1.0))?;
        let message = format!(
            "{} earned it {} threat on {}, though {}% was redirected to {}.",
            self.deeds(case),
            figure(gain),
            name(case.actor),
            figure(share * 100.0),
            case.world.name(holder),
        );
        let remedy = "Keep one redirect for each caster, and apply it to every gain until its time is up.";
        Some(Draft::new(Code::MisplacedThreat, message, remedy).of_variety("redirect"))
    }

    fn survival(&self, ended: Ended, case: &Case<'_>) -> Option<Draft> {
        let (world, Reading { source, deeds, .. }) = (case.world, self.reading);
        let decay = case.situation.rules.decay().unwrap_or(case.habits().steepest_fall).to_f64();
        let (after, least) =
            (self.reading.after?, ended.threat - decay * seconds(world, world.tick().since(ended.tick)));
        let surplus = after - self.earned;
        let is_old = if self.knows_rate {
            surplus >= (least * 0.9).max(ended.threat / 4.0)
                && surplus <= ended.threat + slack(after) + FIRST_CONTACT
        } else {
            [least, ended.threat].into_iter().any(|old| is_about(surplus, old))
        };
        let is_plain = ended.threat > FIRST_CONTACT || (is_fully_stated(case) && !deeds.is_unclear);
        let has_taunted = case.situation.taunt_by(*source).is_some_and(|taunt| taunt.since >= ended.tick);
        (is_old && is_plain && !has_taunted && surplus > slack(after)).then(|| {
            let (source, owner, time) = (world.actor(*source), name(case.actor), world.clock(ended.tick));
            let (variety, what) = if ended.by_death { ("death", format!("{} died", name(source))) } else { ("reset", format!("{owner} died or was reset")) };
            let message = format!(
                "{} had {} threat on {owner} when {what} at {time}. It came back with {}, of which its hits and heals since then explain {}.",
                name(source),
                figure(ended.threat),
                figure(after),
                figure(self.earned),
            );
            survived(message).of_variety(variety).about(source.name())
        })
    }
}

fn survived(message: String) -> Draft {
    let remedy =
        "Take an actor off every table when it dies, and empty an owner's table when it dies or resets.";
    Draft::new(Code::ThreatSurvives, message, remedy)
}

/// Whether the game has declared all that decides what a deed earns, for everyone.
fn is_fully_stated(case: &Case<'_>) -> bool {
    let rules = case.world.declared(None).unwrap_or_default();
    rules.threat.damage_factor.and(rules.threat.heal_factor).and(rules.threat_factor).is_some()
}

#[derive(Clone, Debug, Default)]
pub(super) struct Ledger {
    /// Whether a small gain has matched another's deed before. One such match may be chance.
    has_matched: bool,
}

impl Ledger {
    /// Whether `receiver` got, beyond its own, just what one of the `unpaid` should have earned.
    fn misplaced(&mut self, receiver: &Audit<'_>, unpaid: &[&Audit<'_>], case: &Case<'_>) -> Option<Draft> {
        let is_robbed = |doer: &&Audit<'_>| {
            doer.reading.source != receiver.reading.source
                && doer.earned > 2.0 * slack(receiver.earned)
                && receiver.gain_about(receiver.earned + doer.earned).is_some()
        };
        let doer = unpaid.iter().copied().find(is_robbed)?;
        let is_sure = std::mem::replace(&mut self.has_matched, true)
            || doer.earned > FIRST_CONTACT
            || is_fully_stated(case);
        let (owner, other) = (name(case.actor), case.world.name(receiver.reading.source));
        let message = format!(
            "{} earned it no threat on {owner}, and {other} got the {} instead.",
            doer.deeds(case),
            figure(doer.earned)
        );
        let remedy = "Credit threat to the actor that dealt the damage or the heal. If it is meant to go to another, log a `transfer` with a `duration`.";
        is_sure.then(|| Draft::new(Code::MisplacedThreat, message, remedy).of_variety(doer.variety()))
    }
}

impl Detector for Ledger {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        if let Event::Threat(change @ ThreatChange { op: ThreatOp::Set(_), .. }) = event
            && change.owner == case.actor.id()
            && let Some(draft) = impossible_value(change, case).or_else(|| threat_of_the_dead(change, case))
        {
            case.report_now(draft.about(case.world.actor(change.source).name()));
        }
    }

    fn read(&mut self, readings: &[Reading], case: &mut Case<'_>) {
        let audits: Vec<_> = readings.iter().map(|reading| Audit::of(reading, case)).collect();
        let unpaid: Vec<_> = audits.iter().filter(|audit| audit.is_unpaid()).collect();
        for audit in audits.iter().filter(|audit| audit.reading.gains.0 > 0) {
            let Reading { deeds, ended, .. } = audit.reading;
            let draft =
                ended.and_then(|ended| audit.survival(ended, case)).or_else(|| match deeds.redirect {
                    _ if deeds.is_unclear => None,
                    // If the holder gained too, a factor of the deed's own may explain what was kept.
                    Some((holder, share))
                        if share < 1.0
                            && readings.iter().any(|other| other.source == holder && other.gains.0 > 0) =>
                    {
                        None
                    }
                    Some(redirect) => audit.lost_redirect(redirect, case),
                    None => self.misplaced(audit, &unpaid, case).or_else(|| audit.excess(case)),
                });
            draft.into_iter().for_each(|draft| case.report_now(draft));
        }
    }
}

fn threat_of_the_dead(change: &ThreatChange, case: &Case<'_>) -> Option<Draft> {
    let (source, threat) = (case.world.actor(change.source), change.ledger.after);
    let is_overdue = case.world.tick().since(source.life_changed()) > case.ticks(CLEANUP) + case.grace();
    // Its poison may still be ticking, and games differ in whether that earns threat.
    let is_idle = case.accounts.is_fresh(change.owner, change.source) && change.ledger.delta() <= Milli::ZERO;
    (source.is_dead()
        && is_overdue
        && is_idle
        && threat > Milli::ONE
        && case.actor.target() != Some(source.id()))
    .then(|| {
        let (died, now) = (case.world.clock(source.life_changed()), case.world.clock(case.world.tick()));
        survived(format!(
            "{} died at {died}, and still had {} threat on {} at {now}.",
            name(source),
            Figure(threat),
            name(case.actor)
        ))
        .of_variety("death")
    })
}

fn impossible_value(change: &ThreatChange, case: &Case<'_>) -> Option<Draft> {
    let logged = case.details.iter().find_map(|detail| match detail {
        Logged::OutOfRange { value, .. } => Some(value),
        _ => None,
    });
    let (before, after) = (
        change.ledger.before.to_f64(),
        logged.map_or(change.ledger.after.to_f64(), |text| text.parse().unwrap_or(f64::NAN)),
    );
    let deeds = case.accounts.pending(change.owner, change.source);
    let has_other_cause = deeds.is_some_and(|deeds| deeds.is_unclear)
        || !matches!(change.reason, ThreatReason::Logged | ThreatReason::Damage | ThreatReason::Heal);
    let most_earned = deeds.map_or(0.0, |deeds| (deeds.damage + deeds.healing) * LARGEST_RATE);
    let overflows = |modulus: f64| {
        let gain = after + modulus - before;
        !has_other_cause
            && before > modulus / 4.0
            && after != 0.0
            && after < before / 4.0
            && gain > 0.0
            && gain <= most_earned.max(modulus / 100.0)
    };
    let underflows = |modulus: f64| {
        let is_near_top = after < modulus && after > modulus * 0.95 && after % 100.0 != 0.0;
        is_near_top
            && before > 0.0
            && before + most_earned < modulus / 8.0
            && case.situation.taunt_by(change.source).is_none()
    };
    let is_beyond_numbers = logged.is_some() && (after.is_nan() || after > 0.0);

    let (code, remedy) = if is_beyond_numbers
        || MODULI.into_iter().any(overflows)
        || [MODULI[1], MODULI[3]].into_iter().any(underflows)
    {
        (Code::ThreatWraps, "Keep threat in a wider type, and clamp it to a range after every change.")
    } else if after < -1.0 {
        (Code::NegativeThreat, "Clamp threat at 0 after every cut, or later gains only fill the hole.")
    } else {
        return None;
    };
    let after = logged.map_or_else(|| figure(after).to_string(), |text| Plain(text).to_string());
    let (source, owner) = (case.world.name(change.source), name(case.actor));
    Some(Draft::new(
        code,
        format!("{source}'s threat on {owner} went from {} to {after}.", figure(before)),
        remedy,
    ))
}
