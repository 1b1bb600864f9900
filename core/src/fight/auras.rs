//! Applying and ending auras, and what that does to casts and threat tables.
//!
//! A fixate **pins** its holder to its caster's table: the entry stays, even with no threat.

use std::sync::Arc;

use super::Fight;
use crate::event::{AuraEnd, Refusal, ThreatOp, ThreatReason};
use crate::world::Entry;
use crate::{Actor, ActorId, Aura, Choice, Event, Name, Seconds};

impl Fight {
    pub(super) fn aura_named(&self, name: &Name) -> Result<Arc<Aura>, Refusal> {
        self.setup.auras.iter().find(|aura| aura.name == *name).cloned().ok_or(Refusal::UnknownAura)
    }

    pub(super) fn apply_aura(
        &mut self,
        caster: ActorId,
        holder: ActorId,
        aura: &Arc<Aura>,
        duration: Option<Seconds>,
    ) -> Result<(), Refusal> {
        if aura.fixate && self.refuses_threat(caster, holder).is_some() {
            return Err(Refusal::CannotFixate);
        }
        self.emit(self.world.aura_applied(caster, holder, Arc::clone(aura), duration).ok_or(Refusal::Limit)?);
        if aura.fixate {
            self.pin(caster, holder, aura.name.clone());
        }
        if aura.stun {
            self.interrupt_cast(holder, Refusal::Stunned);
            self.wake(holder);
        }
        if duration.or(aura.duration) == Some(Seconds::ZERO) {
            self.end_auras(self.world.auras_run_out());
        }
        Ok(())
    }

    /// An order is a built-in fixate, of which an owner has one at a time.
    pub(super) fn order_attack(
        &mut self,
        owner: ActorId,
        target: Option<ActorId>,
        duration: Option<Seconds>,
    ) -> Result<(), Refusal> {
        let order = Arc::new(Aura { fixate: true, ..Aura::new("attack_order") });
        if let Some(target) = target {
            self.apply_aura(owner, target, &order, duration)?;
        }
        let earlier = (self.choice(owner).fixates())
            .filter(|(holder, held)| held.aura.name == order.name && Some(holder.id()) != target)
            .map(|(holder, held)| held.ending(holder.id(), AuraEnd::Dispelled, Some(owner)));
        self.end_auras(earlier.collect());
        Ok(())
    }

    fn pin(&mut self, owner: ActorId, holder: ActorId, aura: Name) {
        if !self.entry(owner, holder).is_some_and(Entry::is_pinned) {
            self.change_threat(owner, holder, ThreatReason::Fixate, ThreatOp::Pin, Some(aura));
        }
    }

    /// Makes these endings happen. The last fixate of an owner on a holder also unpins that holder.
    pub(super) fn end_auras(&mut self, endings: Vec<Event>) {
        for ending in endings {
            let Event::AuraEnded { holder, ref caster, ref aura, .. } = ending else { continue };
            let (owner, aura) = (self.world.id_of(caster), aura.clone());
            self.emit(ending);
            let is_released = |&owner: &ActorId| {
                self.entry(owner, holder).is_some_and(Entry::is_pinned)
                    && self.choice(owner).fixates().all(|(other, _)| other.id() != holder)
            };
            if let Some(owner) = owner.filter(is_released) {
                self.change_threat(owner, holder, ThreatReason::FixateEnded, ThreatOp::Unpin, Some(aura));
            }
        }
    }

    /// Empties a table. A fixate outlasts that, so its holder stays on it with no threat.
    pub(super) fn wipe(&mut self, owner: ActorId) {
        let fixates =
            self.choice(owner).fixates().map(|(holder, held)| (holder.id(), held.aura.name.clone()));
        let fixates: Vec<_> = fixates.collect();
        self.clear_table(owner, ThreatReason::Wipe);
        fixates.into_iter().for_each(|(holder, aura)| self.pin(owner, holder, aura));
    }

    /// Ends the fixates whose casters are leashed or forget their holders in this step.
    ///
    /// It comes before any choice of target, since such an aura may also bear on the choices of others.
    #[cold]
    pub(super) fn end_forgotten_fixates(&mut self) {
        self.for_each(
            |world, owners| {
                let fixates = world.aura_holders().flat_map(Actor::auras).filter(|held| held.aura.fixate);
                owners.extend(fixates.filter_map(|held| world.id_of(&held.caster)));
                owners.sort_unstable();
                owners.dedup();
            },
            |fight, owner| {
                fight.check_leash(owner);
                fight.for_each(
                    |world, holders| {
                        holders.extend(
                            Choice::new(world, world.actor(owner)).fixates().map(|(holder, _)| holder.id()),
                        );
                    },
                    |fight, holder| fight.forget_if_far(owner, holder),
                );
                let lost =
                    fight.choice(owner).fixates().filter(|(it, _)| fight.entry(owner, it.id()).is_none());
                let endings = lost.map(|(holder, held)| held.ending(holder.id(), AuraEnd::Forgotten, None));
                fight.end_auras(endings.collect());
            },
        );
    }

    #[inline]
    pub(super) fn choice(&self, owner: ActorId) -> Choice<'_, '_> {
        Choice::new(&self.world, self.world.actor(owner))
    }
}
