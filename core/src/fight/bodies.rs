//! Hit points, flinches, lives and movement.

use std::sync::Arc;

use super::gains::{BaseThreat, Blow};
use super::{Fight, Mind};
use crate::event::{Cause, Leg, LifeChange, Refusal, ThreatOp, ThreatReason};
use crate::tree::NodeId;
use crate::{ActorId, ActorSpec, BattleTick, Event, Milli, Name, Position, Seconds, Span};

/// How many summons of one name can be in the fight at once.
const MAX_SUMMONS_OF_A_NAME: u32 = 1000;

impl Fight {
    #[inline]
    pub(super) fn damage(&mut self, source: Option<ActorId>, target: ActorId, amount: i64, blow: &Blow) {
        let is_modified = self.world.has_auras() && self.owns_bodies();
        let amount = if is_modified { self.damage_under_auras(source, target, amount) } else { amount };
        let flinch = self.flinch_from_damage(target).filter(|_| amount > 0);
        self.emit_blow(
            Event::Damage { source, target, amount, flinch, label: blow.label.clone(), hp: None },
            blow,
        );
        if let Some(source) = source {
            let (amount, setting) = (Milli::whole(amount), self.world.actor(target).settings().damage_factor);
            self.gain(
                target,
                source,
                BaseThreat { reason: ThreatReason::Damage, amount, setting, tables: 1 },
                blow,
            );
        }
        if self.owns_bodies() && self.world.actor(target).hp() == Some(0) {
            self.end_life(target, LifeChange::Death);
        } else if let Some(flinch) = flinch {
            self.react_to_hit(target, flinch);
        }
    }

    pub(super) fn heal(&mut self, source: Option<ActorId>, target: ActorId, amount: i64, blow: &Blow) {
        let healed = self.world.actor(target);
        let missing = healed.max_hp().zip(healed.hp()).map(|(full, hp)| full.saturating_sub(hp).max(0));
        let amount = missing.filter(|_| self.owns_bodies()).map_or(amount, |missing| amount.min(missing));
        self.emit_blow(Event::Heal { source, target, amount, label: blow.label.clone(), hp: None }, blow);

        let Some(source) = source else { return };
        let angered =
            |world: &crate::World, owner: ActorId| world.actor(owner).is_hostile_to(world.actor(source));
        let tables =
            self.world.listed_by(target).iter().filter(|&&owner| angered(&self.world, owner)).count();
        self.for_each(
            |world, ids| ids.extend(world.listed_by(target).iter().filter(|&&owner| angered(world, owner))),
            |fight, owner| {
                let settings = fight.world.actor(owner).settings();
                let tables = if settings.split_heal_threat { tables } else { 1 };
                let (amount, setting) = (Milli::whole(amount), settings.heal_factor);
                fight.gain(
                    owner,
                    source,
                    BaseThreat { reason: ThreatReason::Heal, amount, setting, tables },
                    blow,
                );
            },
        );
    }

    pub(super) fn control(&mut self, source: ActorId, target: ActorId, duration: Seconds, blow: &Blow) {
        let from = self.hit_starts();
        let span = Span { from, until: from.after(self.world.rules().tick_rate.ticks_in(duration)) };
        self.emit_blow(Event::Control { source, target, span }, blow);
        let (amount, setting) = (self.world.actor(target).settings().control_threat, Milli::ONE);
        self.gain(
            target,
            source,
            BaseThreat { reason: ThreatReason::Control, amount, setting, tables: 1 },
            blow,
        );
        if span.ticks() > 0 {
            self.react_to_hit(target, span);
        }
    }

    #[inline]
    fn hit_starts(&self) -> BattleTick {
        self.world.battle_tick().after(self.acting.into())
    }

    #[inline]
    fn flinch_from_damage(&self, target: ActorId) -> Option<Span> {
        let (profile, from) = (&self.profiles[target.index()], self.hit_starts());
        let last = self.world.actor(target).last_flinch();
        let ready = last.is_none_or(|began| from.since(began) >= profile.flinch_cooldown_ticks);
        (ready && profile.flinch_ticks > 0).then(|| Span { from, until: from.after(profile.flinch_ticks) })
    }

    /// A hit breaks an interruptible cast, unless that lands before the hit starts.
    #[inline]
    fn react_to_hit(&mut self, target: ActorId, hit: Span) {
        self.wake(target);
        let Some(cast) = self.world.actor(target).cast().filter(|cast| cast.span.until > hit.from) else {
            return;
        };
        let is_interruptible =
            self.skills.id_of(&cast.skill).is_some_and(|id| self.skills.get(id).interruptible);
        if is_interruptible && !self.private.opt_in.reported_casts.contains(&target) {
            self.interrupt_cast(target, Refusal::Hit);
        }
    }

    pub(super) fn set_hp(&mut self, actor: ActorId, hp: i64) {
        if hp <= 0 {
            self.end_life(actor, LifeChange::Death);
        } else if self.world.actor(actor).hp() != Some(hp) {
            self.emit(Event::Hp { actor, hp });
        }
    }

    /// A game in charge says itself what becomes of the hit points that are above the new maximum.
    pub(super) fn set_max_hp(&mut self, actor: ActorId, hp: i64) {
        let hp = hp.max(1);
        self.emit(Event::MaxHp { actor, hp });
        if self.owns_bodies() && self.world.actor(actor).hp() > Some(hp) {
            self.emit(Event::Hp { actor, hp });
        }
    }

    pub(super) fn spawn(&mut self, spec: &Arc<ActorSpec>) -> Result<(), Refusal> {
        let profile = self.profile_of(spec).map_err(|_| Refusal::BadActor)?;
        let actor = self.world.slot_for(&spec.name).ok_or(Refusal::Limit)?;
        if actor.index() < self.profiles.len() {
            self.withdraw(actor, ThreatReason::Left, Refusal::Left);
            self.private.effects.retain(|effect| !effect.concerns(&spec.name));
            self.private.opt_in.calls.retain(|&(caller, target)| caller != actor && target != actor);
            if self.world.actor(actor).target().is_some() {
                self.switch_target(actor, None, Cause::Reset);
            }
            (self.profiles[actor.index()], *self.mind(actor)) = (profile, Mind::default());
        } else {
            self.profiles.push(profile);
            self.private.minds.grow_to(self.profiles.len());
        }
        self.has_pets |= spec.master.is_some();
        self.emit(Event::Spawn { actor, spec: Arc::clone(spec) });
        self.wake(actor);
        Ok(())
    }

    /// Spawns under the first name of `Wolf`, `Wolf 2`, `Wolf 3`… that nobody living has.
    pub(super) fn summon(&mut self, caster: ActorId, spec: &ActorSpec) -> Result<(), Refusal> {
        let numbered = (2..=MAX_SUMMONS_OF_A_NAME).map(|number| format!("{} {number}", spec.name).into());
        let is_free = |name: &Name| self.world.named(name).is_none_or(|holder| !holder.is_active());
        let name = [spec.name.clone()].into_iter().chain(numbered).find(is_free).ok_or(Refusal::Limit)?;
        let caster = self.world.actor(caster);
        let team = spec.team.as_ref().or(caster.team()).cloned();
        self.spawn(&Arc::new(ActorSpec { name, team, ..spec.summoned_by(caster.spec(), caster.position()) }))
    }

    /// A death, or a leaving.
    pub(super) fn end_life(&mut self, actor: ActorId, change: LifeChange) {
        self.emit(Event::Life { actor, change });
        if change == LifeChange::Death {
            self.withdraw(actor, ThreatReason::Died, Refusal::Dead);
            self.wake(actor);
        } else {
            self.withdraw(actor, ThreatReason::Left, Refusal::Left);
            self.halt_tree(actor);
        }
    }

    /// Takes an actor out of the fighting: its cast, its table, its entries on others', and its auras.
    fn withdraw(&mut self, actor: ActorId, reason: ThreatReason, interruption: Refusal) {
        self.interrupt_cast(actor, interruption);
        self.reset_owner(actor);
        self.for_each(
            |world, ids| ids.extend(world.listed_by(actor)),
            |fight, owner| fight.change_threat(owner, actor, reason, ThreatOp::Remove, None),
        );
        if self.world.has_auras() {
            self.end_auras(self.world.auras_lost_with(actor));
        }
    }

    pub(super) fn place(&mut self, actor: ActorId, position: Position) {
        let body = self.world.actor(actor);
        if body.position() != Some(position) || body.leg().is_some() {
            self.emit(Event::Place { actor, position });
        }
    }

    pub(super) fn blink(&mut self, actor: ActorId, from: Option<ActorId>, distance: Milli) {
        let body = self.world.actor(actor);
        let here = body.position().unwrap_or_default();
        let there = from.or(body.target()).and_then(|id| self.world.actor(id).position());
        self.place(actor, here.away_from(there.unwrap_or(here), distance));
    }

    #[inline]
    pub(super) fn walk(&mut self, actor: ActorId, to: Position, leaf: Option<NodeId>) {
        self.emit(Event::Walk { actor, leg: Leg { to, head_start: 0, leaf, waypoint: None } });
    }
}

impl ActorSpec {
    /// This, with what it leaves open taken from its caster: its team, its position, and a master of `self`.
    pub(super) fn summoned_by(&self, caster: &Self, at: Option<Position>) -> Self {
        let team = self.team.clone().or_else(|| caster.team.clone());
        let master =
            self.master.as_ref().map(|name| if *name == "self" { &caster.name } else { name }).cloned();
        Self { team, master, position: self.position.or(at).or(caster.position), ..self.clone() }
    }
}
