//! Who gains threat, and the commands that move it.
//!
//! Only a living enemy that is in the fight can be a source, and an owner on its way home gains
//! none. Every change is one event, so the ledger always balances.

use super::Fight;
use crate::event::{Ledger, Refusal, ThreatChange, ThreatOp, ThreatReason};
use crate::world::{Entry, Leeway};
use crate::{ActorId, BattleTick, Event, Milli, Name, Seconds};

impl Fight {
    /// Makes a change, unless it is a gain for a source that can have none on that table, or the change would do nothing.
    #[inline(always)]
    pub(super) fn offer_threat(
        &mut self,
        owner: ActorId,
        source: ActorId,
        reason: ThreatReason,
        op: ThreatOp,
        label: Option<Name>,
    ) {
        let matters =
            op.makes_entry() || (op != ThreatOp::Add(Milli::ZERO) && self.entry(owner, source).is_some());
        // A source that is no longer hostile gains nothing, but can still lose threat.
        let is_an_allys_loss =
            || !op.is_gain() && self.world.has_made_peace(self.world.actor(owner), self.world.actor(source));
        if matters && (self.refuses_threat(owner, source).is_none() || is_an_allys_loss()) {
            self.change_threat(owner, source, reason, op, label);
        }
    }

    /// Makes a change. A pet's gain brings its master onto the table.
    #[inline]
    pub(super) fn change_threat(
        &mut self,
        owner: ActorId,
        source: ActorId,
        reason: ThreatReason,
        op: ThreatOp,
        label: Option<Name>,
    ) {
        self.record_threat(ThreatChange { owner, source, reason, op, label, ledger: Ledger::default() });
        if self.has_pets && op.is_gain() {
            self.list_masters(owner, source);
        }
    }

    /// Emits a change, and notes what the owner's next choice of target needs to know of it.
    #[inline(always)]
    pub(super) fn record_threat(&mut self, change: ThreatChange) {
        let ThreatChange { owner, source, reason, op, .. } = change;
        let (sources, fades_at) =
            (self.world.actor(owner).source_count(), self.world.actor(owner).fades_at());
        self.emit(Event::Threat(change));
        let (actor, mind) = (self.world.actor(owner), &mut self.private.minds[owner]);
        let (is_target, has_joined) = (actor.target() == Some(source), actor.source_count() > sources);
        let may_fade_sooner = fades_at.is_none() || actor.fades_at() < fades_at;
        if may_fade_sooner || !matches!(op, ThreatOp::Add(_)) {
            mind.notes.quiet_until = BattleTick(0);
        }
        if has_joined || op == ThreatOp::Pin {
            mind.notes.sources_valid = Leeway::default();
        }
        if is_target {
            mind.notes.target_level = None;
        }
        match reason {
            ThreatReason::Died => mind.news.target_died |= is_target,
            ThreatReason::Left => mind.news.target_left |= is_target,
            ThreatReason::Forgotten => mind.news.target_forgotten |= is_target,
            ThreatReason::TauntEnded | ThreatReason::TauntBroken => mind.news.target_taunt_ended |= is_target,
            ThreatReason::Taunt if matches!(op, ThreatOp::Taunt { .. }) => {
                mind.memory().taunters.push(source);
            }
            _ => {}
        }
        if self.acting {
            mind.memory().changed_late.push(source);
        }
    }

    #[inline]
    pub(super) fn refuses_threat(&self, owner: ActorId, source: ActorId) -> Option<Refusal> {
        let (owner, source) = (self.world.actor(owner), self.world.actor(source));
        if !(owner.is_owner() && owner.is_active() && source.is_active() && owner.is_hostile_to(source)) {
            Some(Refusal::NoTable)
        } else {
            (owner.is_returning() && !self.is_home(owner)).then_some(Refusal::Leashed)
        }
    }

    pub(super) fn taunt(
        &mut self,
        source: ActorId,
        owner: ActorId,
        duration: Option<Seconds>,
        label: Option<Name>,
    ) -> Result<(), Refusal> {
        let taunted = self.world.actor(owner);
        if self.world.actor(source).hidden_from(taunted).is_some() {
            return Err(Refusal::Hidden);
        }
        let settings = taunted.settings();
        let (taunt_threat, matches_top) = (settings.taunt_threat, settings.taunt_matches_top);
        let until = self.end_of(duration.unwrap_or(settings.taunt_duration));
        let ignored = self.refuses_threat(owner, source).or(settings.taunt_immune.then_some(Refusal::Immune));
        self.emit(Event::Taunt { source, target: owner, until, ignored });
        if ignored.is_some() {
            return Ok(());
        }
        if matches_top {
            let top = self.world.table(self.world.actor(owner)).entries().map(Entry::regular).max();
            let raise = top.unwrap_or_default() - self.regular_threat(owner, source);
            self.offer_threat(owner, source, ThreatReason::Taunt, ThreatOp::Add(raise), label.clone());
        }
        if until > self.world.battle_tick() {
            let bonus = (taunt_threat - self.regular_threat(owner, source)).max(Milli::ZERO);
            self.change_threat(owner, source, ThreatReason::Taunt, ThreatOp::Taunt { bonus, until }, label);
        }
        Ok(())
    }

    pub(super) fn transfer(
        &mut self,
        source: ActorId,
        ally: ActorId,
        share: Milli,
        label: Option<&Name>,
    ) -> Result<(), Refusal> {
        if source == ally || self.world.actor(source).is_hostile_to(self.world.actor(ally)) {
            return Err(Refusal::NotAnAlly);
        }
        let share = share.clamp(Milli::ZERO, Milli::ONE);
        self.emit(Event::Transfer { source, target: ally, share });
        self.for_each(
            |world, ids| ids.extend(world.listed_by(source)),
            |fight, owner| {
                if fight.refuses_threat(owner, ally).is_some() {
                    return;
                }
                let moved = fight.regular_threat(owner, source).times(share);
                for (holder, amount) in [(source, -moved), (ally, moved)] {
                    fight.offer_threat(
                        owner,
                        holder,
                        ThreatReason::Transfer,
                        ThreatOp::Add(amount),
                        label.cloned(),
                    );
                }
            },
        );
        Ok(())
    }

    pub(super) fn adjust_threat(
        &mut self,
        source: ActorId,
        owner: ActorId,
        amount: Milli,
        duration: Option<Seconds>,
        label: Option<Name>,
    ) {
        let op = match duration.map(|duration| self.end_of(duration)) {
            None => ThreatOp::Add(amount),
            Some(until) if until > self.world.battle_tick() => ThreatOp::Temporary { amount, until },
            Some(_) => return,
        };
        self.offer_threat(owner, source, ThreatReason::Adjustment, op, label);
    }

    pub(super) fn scale_threat(
        &mut self,
        source: ActorId,
        owner: ActorId,
        factor: Milli,
        label: Option<Name>,
    ) {
        let regular = self.regular_threat(owner, source);
        self.adjust_threat(source, owner, regular.times(factor) - regular, None, label);
    }

    pub(super) fn clear_table(&mut self, owner: ActorId, reason: ThreatReason) {
        self.for_each(
            |world, ids| ids.extend(world.table(world.actor(owner)).entries().map(Entry::source)),
            |fight, source| fight.change_threat(owner, source, reason, ThreatOp::Remove, None),
        );
    }

    /// An owner loses its table now, and its target at its next choice.
    pub(super) fn reset_owner(&mut self, owner: ActorId) {
        self.clear_table(owner, ThreatReason::Reset);
        self.mind(owner).news.reset |= self.world.actor(owner).is_owner();
    }

    pub(super) fn entry(&self, owner: ActorId, source: ActorId) -> Option<Entry<'_>> {
        self.world.table(self.world.actor(owner)).entry(source)
    }

    fn regular_threat(&self, owner: ActorId, source: ActorId) -> Milli {
        self.entry(owner, source).map_or(Milli::ZERO, Entry::regular)
    }

    fn end_of(&self, duration: Seconds) -> BattleTick {
        self.world.battle_tick().after(self.world.rules().tick_rate.ticks_in(duration))
    }
}
