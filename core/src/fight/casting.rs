//! Casts and their effects. Players' and enemies' go the same way.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::commands::{Order, Recipients};
use super::{Fight, Roller, SkillBook, SkillId};
use crate::event::Refusal;
use crate::feature::is_default;
use crate::tree::NodeId;
use crate::{Actor, ActorId, Aim, BattleTick, Effect, Event, Milli, Name, Seconds};

const MAX_PENDING_EFFECTS: usize = 100_000;
/// An effect can cast a skill, whose effects can too. These bound such chains.
const MAX_CAST_DEPTH: u32 = 8;
const MAX_CHAINED_CASTS_A_TICK: u32 = 10_000;
const MAX_EFFECTS_A_TICK: u32 = 200_000;
const SHORTEST_REPEAT: Seconds = Seconds::from_millis(1);

/// An effect of a cast that has landed, with repeats yet to happen.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct PendingEffect {
    due: BattleTick,
    landed: BattleTick,
    caster: Name,
    target: Option<Name>,
    skill: SkillId,
    effect: usize,
    repeats_done: u32,
    /// If its times are rolled: how long after the landing it is due.
    #[serde(default, skip_serializing_if = "is_default")]
    rolled_delay: Option<Seconds>,
}

impl PendingEffect {
    pub(super) fn concerns(&self, name: &Name) -> bool {
        self.caster == *name || self.target.as_ref() == Some(name)
    }

    pub(super) fn is_in(&self, skills: &SkillBook) -> bool {
        skills.has(self.skill) && self.effect < skills.get(self.skill).effects.len()
    }
}

impl Fight {
    /// A `cast` command or effect. An effect may cast what its caster does not list.
    pub(super) fn cast_by_order(
        &mut self,
        order: &Order<'_>,
        caster: ActorId,
        name: &Name,
        target: Option<ActorId>,
    ) -> Result<(), Refusal> {
        let allowed =
            |skill: &SkillId| order.skill.is_some() || self.profiles[caster.index()].skills.contains(skill);
        let skill = self.skills.id_of(name).filter(allowed).ok_or(Refusal::UnknownSkill)?;
        if order.skill.is_some() {
            self.scratch.chained_casts += 1;
            if self.scratch.cast_depth >= MAX_CAST_DEPTH
                || self.scratch.chained_casts > MAX_CHAINED_CASTS_A_TICK
            {
                return Err(Refusal::Limit);
            }
        }
        let target = target.or(self.skills.get(skill).defaults_to_caster.then_some(caster));
        self.begin_cast(caster, skill, target, None)
    }

    pub(super) fn begin_cast(
        &mut self,
        caster: ActorId,
        id: SkillId,
        target: Option<ActorId>,
        leaf: Option<NodeId>,
    ) -> Result<(), Refusal> {
        let (skill, now) = (self.skills.get(id), self.world.battle_tick());
        skill.check(&self.world, self.world.actor(caster), target)?;
        let (lands, ready) = (now.after(skill.cast_ticks), now.after(skill.cooldown_ticks));
        self.emit(Event::Cast { actor: caster, skill: skill.name.clone(), target, lands, ready, leaf });
        if !self.private.opt_in.reported_casts.is_empty() {
            self.private.opt_in.reported_casts.remove(&caster);
        }
        if lands == now {
            self.release_effects(caster, id, target, leaf);
        } else {
            self.mind(caster).notes.quiet_until = now;
        }
        Ok(())
    }

    /// A `begin_cast`, which takes the place of any cast that is under way.
    pub(super) fn report_cast(
        &mut self,
        actor: ActorId,
        skill: &Name,
        target: Option<ActorId>,
        duration: Seconds,
    ) -> Result<(), Refusal> {
        if self.owns_bodies() && self.world.actor(actor).is_stunned() {
            return Err(Refusal::Stunned);
        }
        self.interrupt_cast(actor, Refusal::Halted);
        let now = self.world.battle_tick();
        let lands = now.after(self.world.rules().tick_rate.ticks_in(duration));
        let ready = self.world.actor(actor).ready_at(skill).max(now);
        self.emit(Event::Cast { actor, skill: skill.clone(), target, lands, ready, leaf: None });
        self.mind(actor).notes.quiet_until = now;
        self.private.opt_in.reported_casts.extend((lands > now).then_some(actor));
        Ok(())
    }

    pub(super) fn reset_cooldown(&mut self, actor: ActorId, skill: Option<&Name>) -> Result<(), Refusal> {
        if skill.is_some_and(|skill| self.skills.id_of(skill).is_none()) {
            return Err(Refusal::UnknownSkill);
        }
        self.emit(Event::CooldownReset { actor, skill: skill.cloned() });
        Ok(())
    }

    /// Ends a cast whose time is up. It lands wherever its target has gone, unless that is dead.
    pub(super) fn land_cast(&mut self, caster: ActorId) {
        let Some(cast) = self.world.actor(caster).cast() else { return };
        let target = self.world.target_of(cast).filter(|target| target.is_active());
        let (target, leaf) = (target.map(Actor::id), cast.leaf);
        match self.skills.id_of(&cast.skill) {
            _ if self.private.opt_in.reported_casts.remove(&caster) => {
                self.emit(Event::CastEnded { actor: caster, skill: cast.skill.clone(), interrupted: None });
            }
            Some(id) if target.is_some() || !self.skills.get(id).needs_target => {
                self.emit(Event::CastEnded { actor: caster, skill: cast.skill.clone(), interrupted: None });
                self.release_effects(caster, id, target, leaf);
            }
            _ => self.interrupt_cast(caster, Refusal::NoTarget),
        }
    }

    #[inline]
    pub(super) fn interrupt_cast(&mut self, caster: ActorId, reason: Refusal) {
        if let Some(cast) = self.world.actor(caster).cast() {
            self.emit(Event::CastEnded {
                actor: caster,
                skill: cast.skill.clone(),
                interrupted: Some(reason),
            });
        }
    }

    /// A game in charge carries out what its trees cast, and says what came of it.
    fn release_effects(
        &mut self,
        caster: ActorId,
        skill: SkillId,
        target: Option<ActorId>,
        leaf: Option<NodeId>,
    ) {
        if leaf.is_some() && !self.owns_bodies() {
            return;
        }
        let (effects, landed) = (Arc::clone(&self.skills.get(skill).effects), self.world.battle_tick());
        for (index, effect) in effects.iter().enumerate().filter(|(_, effect)| effect.times > 0) {
            let name = |id| self.world.actor(id).name().clone();
            let (caster, target) = (name(caster), target.map(name));
            let mut pending = PendingEffect {
                due: landed,
                landed,
                caster,
                target,
                skill,
                effect: index,
                repeats_done: 0,
                rolled_delay: None,
            };
            self.schedule(&mut pending, effect);
            if !self.run_due_repeats(&mut pending, effect) {
                continue;
            }
            if self.private.effects.len() < MAX_PENDING_EFFECTS {
                self.private.effects.push(pending);
            } else {
                self.reject(Some(&pending.caster), &effect.action, pending.target.as_ref(), Refusal::Limit);
            }
        }
    }

    pub(super) fn land_due_effects(&mut self) {
        let now = self.world.battle_tick();
        if self.private.effects.iter().all(|pending| pending.due > now) {
            return;
        }
        // An effect can start further effects, which gather in the emptied list and go last.
        let mut effects = std::mem::take(&mut self.private.effects);
        effects.retain_mut(|pending| {
            pending.due > now || {
                let of_skill = Arc::clone(&self.skills.get(pending.skill).effects);
                self.run_due_repeats(pending, &of_skill[pending.effect])
            }
        });
        effects.append(&mut self.private.effects);
        effects.truncate(if self.world.flow().is_over() { 0 } else { MAX_PENDING_EFFECTS });
        self.private.effects = effects;
    }

    /// Returns whether repeats remain. None do once the caster or the target is dead or gone, or a
    /// limit is reached.
    fn run_due_repeats(&mut self, pending: &mut PendingEffect, effect: &Effect) -> bool {
        while pending.due <= self.world.battle_tick() {
            self.scratch.effects_run += 1;
            if self.scratch.effects_run > MAX_EFFECTS_A_TICK {
                self.reject(Some(&pending.caster), &effect.action, pending.target.as_ref(), Refusal::Limit);
                return false;
            }
            let refusal = self.run_effect(pending, effect).err();

            pending.repeats_done = pending.repeats_done.saturating_add(1);
            let hopeless = matches!(
                refusal,
                Some(
                    Refusal::Limit
                        | Refusal::UnknownActor
                        | Refusal::Dead
                        | Refusal::Left
                        | Refusal::TargetDead
                        | Refusal::TargetLeft
                )
            );
            if hopeless || pending.repeats_done >= effect.times {
                return false;
            }
            self.schedule(pending, effect);
        }
        true
    }

    #[inline]
    fn run_effect(&mut self, pending: &PendingEffect, effect: &Effect) -> Result<(), Refusal> {
        if effect.chance < Milli::ONE
            && let Some(caster) = self.world.id_of(&pending.caster)
            && !self.own_dice(caster, Roller::SkillOrTree).happens(effect.chance)
        {
            return Ok(());
        }
        let (caster, target) = (std::slice::from_ref(&pending.caster), pending.target.as_slice());
        let (actor, other) = if effect.by_target { (target, caster) } else { (caster, target) };
        let recipients = match &effect.aim {
            Aim::CastTarget => Recipients::Named(other),
            Aim::Caster => Recipients::Named(actor),
            Aim::Fixed(targets) => targets.into(),
        };
        let order = Order { actor: actor.first(), action: &effect.action, skill: Some(pending.skill) };
        self.scratch.cast_depth += 1;
        let outcome = self.give_order(&order, recipients);
        self.scratch.cast_depth -= 1;
        outcome
    }

    /// Sets when its next repeat is due. That is measured from the landing, so that rounding never adds up.
    #[inline]
    fn schedule(&mut self, pending: &mut PendingEffect, effect: &Effect) {
        let every = effect.every.max(SHORTEST_REPEAT);
        if effect.after_up_to.or(effect.every_up_to).is_some() {
            let (low, high) = if pending.repeats_done == 0 {
                (effect.after, effect.after_up_to)
            } else {
                (every, effect.every_up_to)
            };
            let caster = self.world.id_of(&pending.caster);
            let wait =
                caster.map_or(low, |caster| self.own_dice(caster, Roller::SkillOrTree).time(low, high));
            pending.rolled_delay =
                Some(Seconds::from_nanos(pending.rolled_delay.unwrap_or_default().nanos() + wait.nanos()));
        }
        let repeats = every.nanos().saturating_mul(pending.repeats_done.into());
        let delay =
            pending.rolled_delay.unwrap_or(Seconds::from_nanos(effect.after.nanos().saturating_add(repeats)));
        pending.due = pending.landed.after(self.world.rules().tick_rate.ticks_in(delay));
    }
}
