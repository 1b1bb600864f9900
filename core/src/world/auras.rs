//! The auras that actors hold, and the events that start and end them.
//!
//! There is one **instance** for each aura, caster and holder. The rules and the importer of traces
//! both get their aura events from here, so that stacks and endings mean the same in both.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::drift::Drift;
use super::{Actor, ActorId, IdSet, World};
use crate::event::{AuraEnd, Gain};
use crate::{Aura, BattleTick, Event, Milli, Name, Seconds, Tick};

/// One instance of an aura, on its holder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeldAura {
    /// What the aura does.
    pub aura: Arc<Aura>,
    /// The name of its caster, whose slot may belong to another actor by now.
    pub caster: Name,
    /// How many stacks it has.
    pub stacks: u32,
    /// When it was last applied.
    pub since: Tick,
    /// It ends on this tick. With none, it never runs out.
    pub until: Option<BattleTick>,
    /// How many auras the fight had applied before it. A higher number is newer.
    pub(super) serial: u64,
}

impl HeldAura {
    /// What `factor`, one of its aura's, comes to at its stacks: `1 + (factor − 1) × stacks`, and at least 0.
    pub(crate) fn stacked(&self, factor: Milli) -> Milli {
        (Milli::ONE + (factor - Milli::ONE).times(Milli::whole(self.stacks.into()))).max(Milli::ZERO)
    }

    fn is(&self, aura: &Name, caster: &Name) -> bool {
        self.aura.name == *aura && self.caster == *caster
    }

    /// The event that takes it off `holder`.
    pub(crate) fn ending(&self, holder: ActorId, reason: AuraEnd, by: Option<ActorId>) -> Event {
        Event::AuraEnded { holder, caster: self.caster.clone(), aura: self.aura.name.clone(), reason, by }
    }
}

/// Where the auras are, so that a fight with none never looks for any.
#[derive(Clone, Debug, Default)]
pub(super) struct AuraIndex {
    holders: IdSet,
    /// For each caster, the serial and the holder of each of its bonds, oldest first.
    bonds: FxHashMap<Name, Vec<(u64, ActorId)>>,
}

impl AuraIndex {
    pub(super) fn add(&mut self, holder: ActorId, held: &HeldAura) {
        self.holders.insert(holder);
        if held.aura.is_bond() {
            let bonds = self.bonds.entry(held.caster.clone()).or_default();
            bonds.insert(bonds.partition_point(|&(serial, _)| serial < held.serial), (held.serial, holder));
        }
    }

    fn remove(&mut self, held: &HeldAura) {
        if let Some(bonds) = self.bonds.get_mut(&held.caster) {
            bonds.retain(|&(serial, _)| serial != held.serial);
            if bonds.is_empty() {
                self.bonds.remove(&held.caster);
            }
        }
    }
}

impl Actor {
    /// The auras that it holds, oldest first.
    pub fn auras(&self) -> &[HeldAura] {
        &self.details.auras
    }

    /// Each aura that it holds, once: the instance with the most stacks. These are the ones whose factors count.
    #[doc(hidden)]
    pub fn strongest_auras(&self) -> Vec<&HeldAura> {
        let mut strongest: Vec<&HeldAura> = Vec::new();
        for held in self.auras() {
            match strongest.iter_mut().find(|other| other.aura.name == held.aura.name) {
                Some(other) if other.stacks <= held.stacks => *other = held,
                Some(_) => {}
                None => strongest.push(held),
            }
        }
        strongest
    }

    /// The most stacks of any instance of `aura` that it holds, or 0.
    pub fn stacks(&self, aura: &Name) -> u32 {
        self.auras().iter().filter(|held| held.aura.name == *aura).map(|held| held.stacks).max().unwrap_or(0)
    }

    /// Whether it holds an aura with `stun`.
    pub fn is_stunned(&self) -> bool {
        self.stunned
    }

    /// Whether it holds an aura with `suppress`.
    pub fn is_suppressed(&self) -> bool {
        self.suppressed
    }

    /// Works out its team and its flags again from its spec and its auras.
    pub(super) fn follow_auras(&mut self, alliances: &super::sides::Alliances) {
        let auras = self.details.auras.iter().map(|held| &*held.aura);
        self.stunned = auras.clone().any(|aura| aura.stun);
        self.suppressed = auras.clone().any(|aura| aura.suppress);
        self.team = auras.rev().find_map(|aura| aura.team.as_ref()).or(self.spec.team.as_ref()).cloned();
        self.alliances = self.team.as_ref().map_or(0, |team| alliances.of(team));
    }
}

impl World {
    /// Whether anyone holds an aura.
    #[inline]
    pub(crate) fn has_auras(&self) -> bool {
        !self.index.auras.holders.0.is_empty()
    }

    /// The actors that hold an aura, in the order of their ids.
    pub(crate) fn aura_holders(&self) -> impl Iterator<Item = &Actor> {
        self.index.auras.holders.0.iter().map(|&id| self.actor(id))
    }

    /// The redirects, fixates and changes of team that `caster` has cast, with their holders, oldest first.
    #[doc(hidden)]
    pub fn bonds<'w>(
        &'w self,
        caster: &Actor,
    ) -> impl DoubleEndedIterator<Item = (&'w Actor, &'w HeldAura)> + use<'w> {
        let bonds = self.has_auras().then(|| self.index.auras.bonds.get(caster.name())).flatten();
        bonds.into_iter().flatten().filter_map(|&(serial, holder)| {
            let holder = self.actor(holder);
            Some((holder, holder.auras().iter().find(|held| held.serial == serial)?))
        })
    }

    /// The event by which `caster` applies `aura` to `holder`, for `duration` or else the aura's own.
    ///
    /// None if the holder already has [`Aura::MAX_HELD`] others.
    #[doc(hidden)]
    pub fn aura_applied(
        &self,
        caster: ActorId,
        holder: ActorId,
        aura: Arc<Aura>,
        duration: Option<Seconds>,
    ) -> Option<Event> {
        let auras = self.actor(holder).auras();
        let former = auras.iter().find(|held| held.is(&aura.name, self.actor(caster).name()));
        let stacks = former.map_or(0, |held| held.stacks).saturating_add(1).min(aura.max_stacks.max(1));
        let end = |duration| self.battle_tick().after(self.rules().tick_rate.ticks_in(duration));
        let until = duration.or(aura.duration).map(end);
        (former.is_some() || auras.len() < Aura::MAX_HELD).then_some(Event::Aura {
            holder,
            caster,
            aura,
            stacks,
            until,
        })
    }

    /// The events by which `by` dispels `aura` from `holder`, whoever cast it.
    #[doc(hidden)]
    pub fn auras_dispelled(&self, by: Option<ActorId>, holder: ActorId, aura: &Name) -> Vec<Event> {
        let instances = self.actor(holder).auras().iter().filter(|held| held.aura.name == *aura);
        instances.map(|held| held.ending(holder, AuraEnd::Dispelled, by)).collect()
    }

    /// The events that end the auras whose time is up; once the fight is over, all of them.
    #[doc(hidden)]
    pub fn auras_run_out(&self) -> Vec<Event> {
        let (now, is_over) = (self.battle_tick(), self.flow().is_over());
        let reason = if is_over { AuraEnd::FightOver } else { AuraEnd::Expired };
        let all = self.aura_holders().flat_map(|holder| holder.auras().iter().map(|held| (holder.id, held)));
        let ended = all.filter(|(_, held)| is_over || held.until.is_some_and(|until| until <= now));
        ended.map(|(holder, held)| held.ending(holder, reason, None)).collect()
    }

    /// When the next aura runs out, if any will.
    #[doc(hidden)]
    pub fn next_aura_end(&self) -> Option<BattleTick> {
        self.aura_holders().flat_map(Actor::auras).filter_map(|held| held.until).min()
    }

    /// The events that end the auras of an actor that dies or leaves: those that it holds, and its bonds.
    #[doc(hidden)]
    pub fn auras_lost_with(&self, id: ActorId) -> Vec<Event> {
        let actor = self.actor(id);
        let held = actor.auras().iter().map(|held| held.ending(id, AuraEnd::HolderGone, None));
        let cast = self.bonds(actor).filter(|(holder, _)| holder.id != id);
        held.chain(cast.map(|(holder, held)| held.ending(holder.id, AuraEnd::CasterGone, None))).collect()
    }

    #[cold]
    pub(super) fn add_aura(
        &mut self,
        holder: ActorId,
        caster: ActorId,
        aura: &Arc<Aura>,
        stacks: u32,
        until: Option<BattleTick>,
    ) {
        let (caster, serial) = (self.actor(caster).name().clone(), self.state.auras_applied);
        self.state.auras_applied = serial.saturating_add(1);
        self.take_auras(holder, |held| held.is(&aura.name, &caster));
        let held = HeldAura { aura: Arc::clone(aura), caster, stacks, since: self.tick(), until, serial };
        self.index.auras.add(holder, &held);
        self.state.actors[holder.index()].details.auras.push(held);
        self.follow_auras(holder);
    }

    #[cold]
    pub(super) fn remove_aura(&mut self, holder: ActorId, aura: &Name, caster: &Name) {
        self.take_auras(holder, |held| held.is(aura, caster));
        self.follow_auras(holder);
    }

    /// Keeps the arithmetic of a gain with each entry that it changed.
    #[cold]
    pub(super) fn note_gain(&mut self, owner: ActorId, source: ActorId, gain: &Arc<Gain>) {
        let (tick, table) = (self.tick(), &mut self.state.actors[owner.index()].table);
        table.note_gain(source, tick, gain, None);
        for share in &gain.redirects {
            if let Some(&recipient) = self.index.by_name.get(&share.to) {
                table.note_gain(recipient, tick, gain, Some(share));
            }
        }
    }

    /// Takes instances off their holder and out of the index.
    pub(super) fn take_auras(&mut self, holder: ActorId, is_taken: impl Fn(&HeldAura) -> bool) {
        let auras = &mut self.state.actors[holder.index()].details.auras;
        auras.extract_if(.., |held| is_taken(held)).for_each(|held| self.index.auras.remove(&held));
        if auras.is_empty() {
            self.index.auras.holders.remove(holder);
        }
    }

    fn follow_auras(&mut self, holder: ActorId) {
        let actor = &mut self.state.actors[holder.index()];
        let (team, suppressed) = (actor.team.clone(), actor.suppressed);
        actor.follow_auras(&self.index.alliances);
        if actor.team != team {
            self.index.grid.change_team(actor, team.as_ref());
        }
        // Whether this actor and its sources can be chosen is cached along with their distances.
        if actor.team != team || actor.suppressed != suppressed {
            self.index.drift.note_move(holder, Drift::OUT_OF_SIGHT);
        }
    }
}
