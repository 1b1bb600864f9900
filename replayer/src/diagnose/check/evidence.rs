//! What a trace has shown of one owner, and so what it can be judged on.
//!
//! A logged threat is **fresh** until its source does something that may change it. Even a fresh
//! one has decayed since, or has not if the game's decay is broken: a rule must hold either way.

use aggro_core::event::{Cause, Switch};
use aggro_core::{ActorId, Event, Milli, Tick, World};
use rustc_hash::FxHashMap;

use super::watch::Case;

#[derive(Clone, Debug, Default)]
pub(super) struct Evidence {
    since_line: FxHashMap<ActorId, SinceLine>,
    /// Whether the game logged a switch that was no mere swing: with its cause, or to nobody.
    has_stated_switch: bool,
    pub(super) has_struck: bool,
    pub(super) has_been_placed: bool,
}

/// What a source has done since its last threat line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SinceLine {
    Nothing,
    /// Nothing, and the line showed a gain whose cause may yet follow on this tick.
    AwaitsCause(Tick),
    /// It dealt this much damage.
    Damage(i64),
    /// Something whose threat cannot be worked out.
    Other,
}

impl Evidence {
    /// The actors whose evidence `event` adds to.
    pub(super) fn owners_concerned<'w>(
        event: &Event,
        world: &'w World,
    ) -> impl Iterator<Item = ActorId> + use<'w> {
        let (own, listed) = match *event {
            Event::Heal { source, .. } => ([None, None], [source, None]),
            Event::Transfer { source, target, .. } => ([None, None], [Some(source), Some(target)]),
            Event::Damage { source, target, .. } => {
                ([Some(target), source.filter(|&source| source != target)], [None, None])
            }
            Event::Threat(_)
            | Event::Switch(_)
            | Event::Control { .. }
            | Event::Taunt { .. }
            | Event::Place { .. } => ([event.actor_ids().next(), None], [None, None]),
            _ => ([None, None], [None, None]),
        };
        own.into_iter()
            .flatten()
            .chain(listed.into_iter().flatten().flat_map(|source| world.listed_by(source)).copied())
    }

    pub(super) fn note(&mut self, event: &Event, world: &World, owner: ActorId) {
        match *event {
            Event::Threat(ref change) => {
                let is_unexplained = change.ledger.delta() > Milli::ZERO && self.is_fresh(change.source);
                let since =
                    if is_unexplained { SinceLine::AwaitsCause(world.tick()) } else { SinceLine::Nothing };
                self.since_line.insert(change.source, since);
            }
            Event::Damage { source: Some(source), .. } if source == owner => self.has_struck = true,
            Event::Damage { source: Some(source), amount, .. } => self.stir(world, source, Some(amount)),
            Event::Heal { source: Some(source), .. }
            | Event::Control { source, .. }
            | Event::Taunt { source, .. } => {
                self.stir(world, source, None);
            }
            Event::Transfer { source, target, .. } => {
                [source, target].into_iter().for_each(|id| self.stir(world, id, None));
            }
            Event::Switch(Switch { to, cause, inferred, .. }) => {
                self.has_stated_switch |=
                    (cause.is_some() && !inferred) || (to.is_none() && cause != Some(Cause::Reset));
            }
            Event::Place { .. } => self.has_been_placed = true,
            _ => {}
        }
    }

    fn stir(&mut self, world: &World, source: ActorId, damage: Option<i64>) {
        let since = self.since_line.entry(source).or_insert(SinceLine::Nothing);
        *since = match (*since, damage) {
            (SinceLine::AwaitsCause(tick), _) if tick == world.tick() => SinceLine::Nothing,
            (SinceLine::Other, _) | (_, None) => SinceLine::Other,
            (SinceLine::Damage(so_far), Some(damage)) => SinceLine::Damage(so_far.saturating_add(damage)),
            (_, Some(damage)) => SinceLine::Damage(damage),
        };
    }

    pub(super) fn since_line(&self, source: ActorId) -> SinceLine {
        self.since_line.get(&source).copied().unwrap_or(SinceLine::Nothing)
    }

    pub(super) fn is_fresh(&self, source: ActorId) -> bool {
        matches!(self.since_line(source), SinceLine::Nothing | SinceLine::AwaitsCause(_))
    }

    /// Whether the actor's switches are its decisions. In a combat log they are only its swings.
    pub(super) fn shows_decisions(&self, case: &Case<'_>) -> bool {
        !case.is_trace()
            || self.has_stated_switch
            || case.actor.tree().is_some()
            || case.world.table(case.actor).is_used()
    }
}
