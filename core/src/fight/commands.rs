//! Step 2: commands apply. A skill's effects and a user's leaves come the same way.

use std::sync::Arc;

use super::{Fight, Roller, SkillId};
use crate::event::{LifeChange, Refusal};
use crate::world::{Blackboard, Presence, Side};
use crate::{Action, ActorId, Command, Event, Flow, Milli, Name, Pick, Targets, UsesFeatures};

/// A command or an effect, apart from its targets.
pub(super) struct Order<'a> {
    pub(super) actor: Option<&'a Name>,
    pub(super) action: &'a Action,
    /// The skill whose effect it is.
    pub(super) skill: Option<SkillId>,
}

impl Order<'_> {
    fn roller(&self) -> Roller {
        if self.skill.is_some() { Roller::SkillOrTree } else { Roller::Command }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Recipients<'a> {
    Named(&'a [Name]),
    Radius(Milli),
}

impl<'a> From<&'a Targets> for Recipients<'a> {
    fn from(targets: &'a Targets) -> Self {
        if let Targets::Radius(radius) = targets {
            Self::Radius(*radius)
        } else {
            Self::Named(targets.names())
        }
    }
}

impl Fight {
    pub(super) fn apply_command(&mut self, command: &Command) {
        if self.decides {
            self.emit(Event::Command(command.clone()));
        }
        command.action.add_features(&mut self.private.opt_in.commanded);
        self.act(command.actor.as_ref(), &command.action, &command.targets);
    }

    pub(super) fn act(&mut self, actor: Option<&Name>, action: &Action, targets: &Targets) {
        // A refusal is already recorded, and ends nothing here.
        let _ = self.give_order(&Order { actor, action, skill: None }, targets.into());
    }

    /// Carries out an order on each recipient. The error is why it applied to none of them.
    ///
    /// It is rejected once if its actor cannot give it, else once for each recipient that cannot take it.
    pub(super) fn give_order(
        &mut self,
        order: &Order<'_>,
        recipients: Recipients<'_>,
    ) -> Result<(), Refusal> {
        let actor = if self.is_overloaded() { Err(Refusal::Limit) } else { self.check_actor_of(order) };
        if let Err(refusal) = actor {
            let target = if let Recipients::Named([only]) = recipients { Some(only) } else { None };
            self.reject(order.actor, order.action, target, refusal);
        }
        if let Ok(Some(id)) = actor {
            self.wake_corpse(id);
        }
        let mut outcome = None;
        let mut deliver =
            |fight: &mut Self, target: Result<Option<ActorId>, Refusal>, name: Option<&Name>| {
                // Rolled before anything is checked, so that a rejection shifts no later roll.
                let amount = fight.roll(order);
                let Ok(actor) = actor else { return };
                let result = target.and_then(|target| fight.perform(order, actor, target, amount));
                if let Err(refusal) = result {
                    let name = name.or_else(|| Some(fight.world.actor(target.ok()??).name())).cloned();
                    fight.reject(order.actor, order.action, name.as_ref(), refusal);
                }
                outcome = Some(outcome.map_or(result, |earlier: Result<(), Refusal>| earlier.or(result)));
            };
        match recipients {
            _ if self.step.is_cut_short => {}
            Recipients::Named([]) => deliver(self, Ok(None), None),
            Recipients::Named(names) => {
                for name in names {
                    if self.world.rules().pick(name).is_none() {
                        deliver(self, self.world.id_of(name).map(Some).ok_or(Refusal::NoTarget), Some(name));
                        continue;
                    }
                    let picked =
                        actor.ok().flatten().and_then(|asker| self.ask_pick(asker, name, order.roller()));
                    match picked.filter(|ids| !ids.is_empty()) {
                        Some(ids) => ids.into_iter().for_each(|id| deliver(self, Ok(Some(id)), None)),
                        None => deliver(self, Err(Refusal::NobodyPicked), Some(name)),
                    }
                }
            }
            Recipients::Radius(radius) => self.for_each(
                |world, ids| {
                    let Some(centre) = order.actor.and_then(|name| world.id_of(name)) else { return };
                    let side = if matches!(order.action, Action::Heal { .. }) {
                        Side::Allies
                    } else {
                        Side::Enemies
                    };
                    ids.extend(world.around(world.actor(centre), radius, side).map(crate::Actor::id));
                    ids.sort_unstable();
                },
                |fight, id| deliver(fight, Ok(Some(id)), None),
            ),
        }
        actor.and(outcome.unwrap_or(Ok(())))
    }

    /// Asks the pick that `name` stands for, and records its answer.
    #[inline(never)]
    fn ask_pick(&mut self, asker: ActorId, name: &Name, roller: Roller) -> Option<Vec<ActorId>> {
        let (pick @ &Pick { count, .. }, actor) = (self.world.rules().pick(name)?, self.world.actor(asker));
        let mut dice = self.private.minds[asker].dice(self.setup.seed, actor, roller);
        let picked = Arc::new(pick.ask(&self.world, actor, count, |faces| dice.below(faces)));
        let ids = picked.names().map(|name| self.world.id_of(name)).collect();
        self.emit(Event::Picked { actor: asker, picked, leaf: None });
        ids
    }

    #[cold]
    pub(super) fn reject(
        &mut self,
        actor: Option<&Name>,
        action: &Action,
        target: Option<&Name>,
        reason: Refusal,
    ) {
        let (actor, target) = (actor.cloned(), target.cloned());
        self.emit(Event::Rejected { actor, verb: action.verb().into(), target, reason: Some(reason) });
    }

    #[inline]
    fn roll(&mut self, order: &Order<'_>) -> i64 {
        let (Action::Damage { amount, .. } | Action::Heal { amount, .. }) = order.action else { return 0 };
        if self.setup.independent_dice
            && let Some(actor) = order.actor.and_then(|name| self.world.id_of(name))
        {
            return self.own_dice(actor, order.roller()).roll(*amount);
        }
        let private = &mut self.private;
        if order.skill.is_some() { &mut private.skill_dice } else { &mut private.command_dice }.roll(*amount)
    }

    /// Who gives the order, if it can be given.
    fn check_actor_of(&self, order: &Order<'_>) -> Result<Option<ActorId>, Refusal> {
        let id = order.actor.and_then(|name| self.world.id_of(name));
        match order.action {
            Action::Flow(_) | Action::Mark(_) | Action::Tune(_) => return Ok(id),
            _ if self.world.flow().is_over() => return Err(Refusal::FightOver),
            Action::Spawn(_) if order.skill.is_none() => return Ok(id),
            Action::Damage { .. } | Action::Heal { .. } if order.actor.is_none() => return Ok(None),
            _ => {}
        }
        let actor = self.world.actor(id.ok_or(Refusal::UnknownActor)?);
        let is_fact = !self.owns_bodies() && matches!(order.action, Action::Damage { .. } | Action::Place(_));
        match order.action {
            _ if is_fact => Ok(id),
            _ if actor.presence() == Presence::Despawned => Err(Refusal::Left),
            Action::Join if actor.is_present() => Err(Refusal::Present),
            Action::Join | Action::Despawn => Ok(id),
            _ if !actor.is_present() => Err(Refusal::Left),
            Action::Revive if !actor.is_dead() => Err(Refusal::Alive),
            // A corpse still has a tree, and the game still has things to tell it.
            Action::Revive
            | Action::Leave
            | Action::OffScreen
            | Action::OnScreen
            | Action::SetMaxHp(_)
            | Action::ResetCooldown(_)
            | Action::StopCast
            | Action::Set { .. }
            | Action::Answer { .. } => Ok(id),
            _ if actor.is_dead() => Err(Refusal::Dead),
            _ => Ok(id),
        }
    }

    #[inline]
    fn perform(
        &mut self,
        order: &Order<'_>,
        actor: Option<ActorId>,
        target: Option<ActorId>,
        amount: i64,
    ) -> Result<(), Refusal> {
        match target.map(|id| self.world.actor(id)) {
            // Coming out of hiding concerns the hider alone.
            _ if matches!(order.action, Action::Reveal) => {}
            Some(target) if !target.is_present() => return Err(Refusal::TargetLeft),
            Some(target) if target.is_dead() => return Err(Refusal::TargetDead),
            _ => {}
        }
        let aimed = || target.ok_or(Refusal::NoTarget);
        match order.action {
            Action::Damage { threat_factor, label, .. } => {
                let blow = self.blow(order, *threat_factor, label.as_ref());
                self.damage(actor, aimed()?, amount, &blow);
            }
            Action::Heal { threat_factor, label, .. } => {
                let blow = self.blow(order, *threat_factor, label.as_ref());
                self.heal(actor, aimed()?, amount, &blow);
            }
            Action::Spawn(spec) if order.skill.is_some() => {
                self.summon(actor.ok_or(Refusal::UnknownActor)?, spec)?;
            }
            Action::Spawn(spec) => self.spawn(spec)?,
            Action::Flow(flow) => self.change_flow(*flow),
            Action::Tune(setup) if order.skill.is_none() => {
                self.tune(setup).map_err(|_| Refusal::BadConfig)?;
            }
            Action::Tune(_) => return Err(Refusal::BadConfig),
            Action::Mark(label) => self.emit(Event::Mark { actor, label: label.clone() }),
            _ => self.perform_as(order, actor.ok_or(Refusal::UnknownActor)?, target)?,
        }
        Ok(())
    }

    /// The actions that need an actor.
    fn perform_as(
        &mut self,
        order: &Order<'_>,
        actor: ActorId,
        target: Option<ActorId>,
    ) -> Result<(), Refusal> {
        let aimed = || target.ok_or(Refusal::NoTarget);
        let blow = self.blow(order, Milli::ONE, None);
        match *order.action {
            Action::Threat { .. } | Action::ScaleThreat { .. } | Action::Wipe if !self.decides => {
                let name = |id| self.world.actor(id).name().clone();
                let command = Command::new(name(actor), order.action.clone());
                self.emit(Event::Command(if order.action.needs_target() {
                    command.on(name(aimed()?))
                } else {
                    command
                }));
            }
            Action::Control { duration } => self.control(actor, aimed()?, duration, &blow),
            Action::Taunt { duration } => self.taunt(actor, aimed()?, duration, blow.label)?,
            Action::Transfer { share } => self.transfer(actor, aimed()?, share, blow.label.as_ref())?,
            Action::Threat { amount, duration } => {
                self.adjust_threat(actor, aimed()?, amount, duration, blow.label);
            }
            Action::ScaleThreat { factor } => self.scale_threat(actor, aimed()?, factor, blow.label),
            Action::Cast(ref skill) => self.cast_by_order(order, actor, skill, target)?,
            Action::Place(position) => self.place(actor, position),
            Action::Move(_) | Action::Blink { .. } if !self.owns_bodies() => {
                return Err(Refusal::GameInCharge);
            }
            Action::Move(position) => self.walk(actor, position, None),
            Action::Blink { distance } => self.blink(actor, target, distance),
            Action::Hide => self.emit(Event::Hidden { actor, from: target, hidden: true }),
            Action::Reveal => self.reveal(actor, target),
            Action::SetHp(hp) => self.set_hp(actor, hp),
            Action::SetMaxHp(hp) => self.set_max_hp(actor, hp),
            Action::BeginCast { ref skill, duration } => self.report_cast(actor, skill, target, duration)?,
            Action::OrderAttack { duration } => self.order_attack(actor, target, duration)?,
            Action::Pick => {}
            Action::StopCast => self.interrupt_cast(actor, Refusal::Halted),
            Action::ResetCooldown(ref skill) => self.reset_cooldown(actor, skill.as_ref())?,
            Action::Kill => self.end_life(actor, LifeChange::Death),
            Action::Leave => self.end_life(actor, LifeChange::Leave),
            Action::Despawn => self.end_life(actor, LifeChange::Despawn),
            Action::Revive => self.emit(Event::Life { actor, change: LifeChange::Revive }),
            Action::Join => self.emit(Event::Life { actor, change: LifeChange::Join }),
            Action::Wipe => self.wipe(actor),
            Action::Aura { ref aura, duration } => {
                self.apply_aura(actor, target.unwrap_or(actor), &self.aura_named(aura)?, duration)?;
            }
            Action::Dispel { ref aura } => {
                self.end_auras(self.world.auras_dispelled(Some(actor), target.unwrap_or(actor), aura));
            }
            Action::OffScreen | Action::OnScreen => {
                let off_screen = matches!(order.action, Action::OffScreen);
                if off_screen != self.world.actor(actor).is_off_screen() {
                    self.emit(Event::OffScreen { actor, off_screen });
                }
            }
            Action::Set { ref key, .. } if Blackboard::BUILT_IN.contains(&key.as_str()) => {
                return Err(Refusal::ReservedKey);
            }
            Action::Set { ref key, ref value } => self.set_key(actor, key, value.clone()),
            Action::Answer { ref leaf, status } => self.take_answer(actor, leaf, status),
            Action::Damage { .. }
            | Action::Heal { .. }
            | Action::Spawn(_)
            | Action::Flow(_)
            | Action::Tune(_)
            | Action::Mark(_) => {
                unreachable!("`perform` takes the actions that need no actor")
            }
        }
        Ok(())
    }

    pub(super) fn change_flow(&mut self, flow: Flow) {
        let former = self.world.flow();
        if flow == former {
            return;
        }
        self.emit(Event::Flow(flow));
        if !flow.is_over() || former.is_over() {
            return;
        }
        self.private.effects.clear();
        self.private.opt_in.calls.clear();
        for actor in self.ids() {
            self.interrupt_cast(actor, Refusal::FightOver);
            self.reset_owner(actor);
            self.halt_tree(actor);
            while let Some((key, _)) = self.world.actor(actor).keys().first() {
                self.emit(Event::Set { actor, key: key.clone(), value: None });
            }
        }
        self.end_auras(self.world.auras_run_out());
    }
}
