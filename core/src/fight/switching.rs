//! The record of a change of target: its cause, the numbers compared, and what tipped it.

use super::Fight;
use crate::event::{Cause, Comparison, Switch, ThreatReason, Tip, Trigger};
use crate::world::{Entry, Touch, Validity};
use crate::{Actor, ActorId, BattleTick, Candidate, Event, Measure, Milli};

impl Fight {
    /// The first cause that applies.
    #[cold]
    pub(super) fn cause_of_switch(&self, id: ActorId, to: Option<ActorId>, is_fixated: bool) -> Cause {
        let (owner, mind) = (self.world.actor(id), &self.private.minds[id]);
        let just_taunted = |to| mind.memory.as_ref().is_some_and(|memory| memory.taunters.contains(&to));
        let old = match owner.target() {
            _ if mind.news.reset => return Cause::Reset,
            _ if is_fixated => return Cause::Fixated,
            _ if to.is_some_and(just_taunted) => return Cause::Taunted,
            None => return Cause::Acquired,
            Some(old) => self.world.actor(old),
        };
        let is_suppressed = |id| self.world.actor(id).is_suppressed();
        match self.choice(id).validity(old) {
            _ if mind.news.target_died || old.is_dead() => Cause::TargetDied,
            _ if mind.news.target_left || !old.is_present() => Cause::TargetLeft,
            _ if mind.news.target_forgotten => Cause::TargetOutOfRange,
            Validity::OutOfReach => Cause::TargetOutOfRange,
            Validity::Hidden(_) => Cause::TargetHidden,
            Validity::Allied => Cause::TargetAllied,
            Validity::Valid if mind.opt_in().was_fixated => Cause::FixateEnded,
            Validity::Valid if mind.news.target_taunt_ended => Cause::TauntEnded,
            Validity::Valid if self.entry(id, old.id()).is_none() => Cause::ThreatGone,
            Validity::Valid if old.is_suppressed() && !to.is_none_or(is_suppressed) => {
                Cause::TargetSuppressed
            }
            Validity::Valid => Cause::Overtaken,
        }
    }

    #[cold]
    pub(super) fn switch_target(&mut self, id: ActorId, to: Option<ActorId>, cause: Cause) {
        let owner = self.world.actor(id);
        let from = owner.target();
        let scene = Scene { fight: self, owner, measure: Measure::of(owner.spec()) };
        let (old, new) = (from.map(|id| self.world.actor(id)), to.map(|id| self.world.actor(id)));
        let comparison = old.zip(new).and_then(|(old, new)| scene.compare(old, new));
        let tip = scene.tip(cause, old, new);
        self.emit(Event::Switch(Switch {
            owner: id,
            from,
            to,
            cause: Some(cause),
            inferred: false,
            comparison,
            tip,
        }));
        self.mind(id).notes.target_level = None;
        self.wake(id);
    }
}

/// An owner as it switches.
struct Scene<'a> {
    fight: &'a Fight,
    owner: &'a Actor,
    /// None under a user's own selector.
    measure: Option<Measure>,
}

impl Scene<'_> {
    fn compare(&self, old: &Actor, new: &Actor) -> Option<Comparison> {
        let (measure, held, challenger) = (self.measure?, self.candidate(old)?, self.candidate(new)?);
        let (held, challenger) = (measure.score(&held), measure.score(&challenger));
        let mark = self.fight.choice(self.owner.id()).mark(measure, held, new);
        Some(Comparison { measure, held, challenger, mark })
    }

    fn tip(&self, cause: Cause, old: Option<&Actor>, new: Option<&Actor>) -> Option<Tip> {
        match cause {
            Cause::Reset | Cause::TargetAllied | Cause::TargetSuppressed => None,
            Cause::Fixated => {
                let (_, fixate) = self
                    .fight
                    .choice(self.owner.id())
                    .fixates()
                    .rfind(|(it, _)| Some(it.id()) == new.map(Actor::id))?;
                let label = Some(fixate.aura.name.clone());
                Some(Tip { label, ..self.now(new?, Trigger::Threat(ThreatReason::Fixate), Milli::ZERO) })
            }
            Cause::FixateEnded => {
                self.recent_change(old?, |change| change.reason == ThreatReason::FixateEnded)
            }
            Cause::Taunted => self.recent_change(new?, |_| true),
            Cause::Acquired => self
                .revealed(new?)
                .or_else(|| self.recent_change(new?, |_| true))
                .or_else(|| self.owner.settings().reach.and_then(|_| self.moved(new?))),
            Cause::TargetDied | Cause::TargetLeft | Cause::TauntEnded | Cause::ThreatGone => {
                self.recent_change(old?, |_| true)
            }
            Cause::TargetOutOfRange => self.moved(old?),
            Cause::TargetHidden => {
                Some(Tip { tick: old?.hidden_from(self.owner)?, ..self.now(old?, Trigger::Hid, Milli::ZERO) })
            }
            Cause::Overtaken => self.revealed(new?).or_else(|| self.overtaking(old?, new?)),
        }
    }

    fn overtaking(&self, old: &Actor, new: &Actor) -> Option<Tip> {
        let joined = || {
            self.recent_change(new, |change| {
                Some(change.tick) == self.fight.entry(self.owner.id(), new.id()).map(Entry::since)
            })
        };
        match self.measure? {
            // Any of the three may have moved, and the numbers compared say enough.
            Measure::Distance => joined(),
            Measure::Hp => joined().or_else(|| Some(self.now(new, Trigger::Hp, Milli::ZERO))),
            Measure::Threat => (self.recent_change(new, |change| change.delta > Milli::ZERO))
                .or_else(|| self.recent_change(old, |change| change.delta < Milli::ZERO))
                .or_else(|| self.decay_or_movement(old, new)),
        }
    }

    /// With neither entry changed: had the last tick's threat been enough from here, a move did it.
    fn decay_or_movement(&self, old: &Actor, new: &Actor) -> Option<Tip> {
        let (world, settings) = (&self.fight.world, self.owner.settings());
        let tick_before = BattleTick(world.battle_tick().0.saturating_sub(1));
        let decay = world.decay_so_far(self.owner) - world.decay_by(tick_before, settings.decay_per_second);
        let (mut held, mut challenger) = (self.candidate(old)?, self.candidate(new)?);
        held.threat += decay;
        challenger.threat += decay;
        if Measure::Threat.overtakes(&held, &challenger, settings) {
            self.moved(new).filter(|_| settings.switch_ratio_far.or(settings.reach).is_some())
        } else {
            Some(self.now(old, Trigger::Threat(ThreatReason::Decay), -decay))
        }
    }

    /// The latest change to the entry of `source`, if it came since the last choice and `counts`.
    fn recent_change(&self, source: &Actor, counts: impl Fn(&Touch) -> bool) -> Option<Tip> {
        let (world, memory) = (&self.fight.world, &self.fight.private.minds[self.owner.id()].memory);
        let table = world.table(self.owner);
        let departure = || table.departures().iter().find(|departure| departure.source == *source.name());
        let change =
            table.entry(source.id()).map(Entry::last_change).or_else(|| Some(&departure()?.change))?;
        let recent = change.tick == world.tick()
            || memory.as_ref().is_some_and(|memory| memory.changed_late.contains(&source.id()));
        let Touch { tick, reason, delta, ref label } = *change;
        (recent && counts(change)).then(|| Tip {
            tick,
            label: label.clone(),
            ..self.now(source, Trigger::Threat(reason), delta)
        })
    }

    fn revealed(&self, source: &Actor) -> Option<Tip> {
        let memory = self.fight.private.minds[self.owner.id()].memory.as_ref()?;
        let &(_, tick) = memory.revealed.iter().find(|(id, _)| *id == source.id())?;
        Some(Tip { tick, ..self.now(source, Trigger::Revealed, Milli::ZERO) })
    }

    fn moved(&self, source: &Actor) -> Option<Tip> {
        Some(self.now(source, Trigger::Moved, self.owner.position()?.distance(source.position()?)))
    }

    fn now(&self, actor: &Actor, trigger: Trigger, amount: Milli) -> Tip {
        Tip { tick: self.fight.world.tick(), actor: actor.id(), trigger, amount, label: None }
    }

    fn candidate(&self, source: &Actor) -> Option<Candidate> {
        Some(Candidate::new(self.owner, source, self.fight.entry(self.owner.id(), source.id())?))
    }
}
