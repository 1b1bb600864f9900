//! The threat of damage, heals and control: its factors, and the redirects that share it out.

use std::sync::Arc;

use super::Fight;
use super::commands::Order;
use crate::event::{Factor, FactorOf, Gain, Redirect, ThreatOp, ThreatReason};
use crate::number::exact_product;
use crate::{ActorId, Aura, Event, Milli, Name};

/// What damage, a heal or a control brings from its command and its skill.
pub(super) struct Blow {
    command_factor: Milli,
    skill_factor: Milli,
    pub(super) label: Option<Name>,
}

/// Threat on one table, before the factors of its source.
#[derive(Clone, Copy)]
pub(super) struct BaseThreat {
    pub(super) reason: ThreatReason,
    pub(super) amount: Milli,
    /// The owner's `damage_factor` or `heal_factor`.
    pub(super) setting: Milli,
    /// How many tables share it.
    pub(super) tables: usize,
}

impl Fight {
    #[inline]
    pub(super) fn blow(&self, order: &Order<'_>, command_factor: Milli, label: Option<&Name>) -> Blow {
        let skill = order.skill.map(|id| self.skills.get(id));
        let skill_factor = skill.map_or(Milli::ONE, |skill| skill.threat_factor);
        Blow { command_factor, skill_factor, label: label.or(skill.map(|skill| &skill.name)).cloned() }
    }

    /// Emits the event of a blow. A user's own AI works out threat itself, so it is told the blow's factor too.
    #[inline(always)]
    pub(super) fn emit_blow(&mut self, event: Event, blow: &Blow) {
        self.emit(event);
        if !self.decides {
            self.emit_factor(blow.command_factor.times(blow.skill_factor));
        }
    }

    #[cold]
    fn emit_factor(&mut self, factor: Milli) {
        if factor != Milli::ONE {
            self.emit(Event::Foreign {
                kind: None,
                fields: format!(r#"{{"threat_factor":{factor}}}"#).into(),
            });
        }
    }

    /// Gives `source` the threat of a blow on the table of `owner`.
    #[inline(always)]
    pub(super) fn gain(&mut self, owner: ActorId, source: ActorId, base: BaseThreat, blow: &Blow) {
        let own = self.profiles[source.index()].threat_factor;
        let factors = [base.setting, own, blow.command_factor, blow.skill_factor];
        if !(self.world.has_auras()
            && self.gain_under_auras(owner, source, base, factors, blow.label.as_ref()))
        {
            let threat = base.amount.share_of_product(&factors, base.tables);
            self.offer_threat(owner, source, base.reason, ThreatOp::Add(threat), blow.label.clone());
        }
    }

    /// Gives the threat and records its arithmetic, if an aura has an effect on it. Returns whether one has.
    #[inline(never)]
    fn gain_under_auras(
        &mut self,
        owner: ActorId,
        source: ActorId,
        base: BaseThreat,
        plain_factors: [Milli; 4],
        label: Option<&Name>,
    ) -> bool {
        let actor = self.world.actor(source);
        let has_effect = actor.auras().iter().any(|held| held.aura.threat_factor != Milli::ONE)
            || self.world.bonds(actor).any(|(_, held)| held.aura.redirect > Milli::ZERO);
        if !has_effect || base.amount == Milli::ZERO || self.refuses_threat(owner, source).is_some() {
            return false;
        }
        let of_auras = actor.strongest_auras().into_iter().map(|held| {
            (FactorOf::Aura(held.aura.name.clone(), held.stacks), held.stacked(held.aura.threat_factor))
        });
        let plain = [FactorOf::Setting, FactorOf::Actor, FactorOf::Command, FactorOf::Skill].into_iter();
        let factors = plain.zip(plain_factors).chain(of_auras).map(|(of, value)| Factor { of, value });
        let factors: Vec<_> = factors.filter(|factor| factor.value != Milli::ONE).collect();
        let values = factors.iter().map(|factor| factor.value);
        let total = Milli::from_thousandths(exact_product(base.amount.thousandths(), values, base.tables));
        let (recipients, redirects): (Vec<_>, Vec<_>) = self.redirects(owner, source, total).unzip();
        let gain = Gain {
            source: actor.name().clone(),
            reason: base.reason,
            label: label.cloned(),
            base: base.amount,
            factors,
            tables: base.tables as u32,
            total,
            redirects,
        };

        for (recipient, Redirect { aura, amount, .. }) in recipients.into_iter().zip(&gain.redirects) {
            self.offer_threat(
                owner,
                recipient,
                ThreatReason::Redirect,
                ThreatOp::Add(*amount),
                Some(aura.clone()),
            );
        }
        self.offer_threat(owner, source, base.reason, ThreatOp::Add(gain.kept()), label.cloned());
        self.emit(Event::Gain { owner, source, gain: Arc::new(gain) });
        true
    }

    /// Each redirect takes its share of the whole, oldest first, until the shares add up to 1.
    fn redirects(
        &self,
        owner: ActorId,
        source: ActorId,
        total: Milli,
    ) -> impl Iterator<Item = (ActorId, Redirect)> {
        let (owner, mut left) = (self.world.actor(owner), Milli::ONE);
        let bonds = self.world.bonds(self.world.actor(source));
        bonds.filter(|(holder, _)| owner.is_hostile_to(holder)).filter_map(move |(holder, held)| {
            let share = held.aura.redirect.clamp(Milli::ZERO, left);
            left = left - share;
            let (aura, from, to) = (held.aura.name.clone(), held.caster.clone(), holder.name().clone());
            (share > Milli::ZERO)
                .then(|| (holder.id(), Redirect { aura, from, to, amount: total.times(share) }))
        })
    }

    /// What `amount` of damage comes to under the auras of its source and its target.
    #[inline(never)]
    pub(super) fn damage_under_auras(&self, source: Option<ActorId>, target: ActorId, amount: i64) -> i64 {
        let factors = |id, factor: fn(&Aura) -> Milli| {
            self.world
                .actor(id)
                .strongest_auras()
                .into_iter()
                .map(move |held| held.stacked(factor(&held.aura)))
        };
        let dealt = source.into_iter().flat_map(|source| factors(source, |aura| aura.damage_dealt));
        exact_product(amount, dealt.chain(factors(target, |aura| aura.damage_taken)), 1)
    }
}
