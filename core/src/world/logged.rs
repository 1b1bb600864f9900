//! What a trace has said of an actor, where aggro's own rules keep no such state.
//!
//! It is part of the world, so that it can be read at any tick without looking back. It stays empty
//! in a fight that aggro runs, and is then not stored.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Actor, ActorId, Breakdown, Entry, Part, World};
use crate::event::{Logged, ThreatChange, ThreatOp, ThreatReason};
use crate::{ActorSpec, BattleTick, Declared, Milli, Name, Tick};

/// How many sorts of choice are remembered of one actor, and how many of the game's reasons of one entry.
const MAX_WORDS: usize = 32;
/// How many taunters of one owner are remembered.
const MAX_TAUNTS: usize = 64;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct LoggedState {
    /// The latest taunt of each source, oldest first. They add no threat: a trace logs that itself.
    taunts: Vec<Part>,
    /// The sources of those taunts whose length the game did not give.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    assumed: Vec<ActorId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) rules: Option<Arc<Declared>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) state: Option<Name>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    scores: Vec<Scores>,
}

/// What a utility AI last compared for one sort of choice.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scores {
    /// What it was choosing: [`OF_TARGET`](Self::OF_TARGET), or a word of the game's such as `goal`.
    pub of: Name,
    /// They were logged on this tick.
    pub tick: Tick,
    /// Each option with its score, in the logged order.
    pub scores: Arc<[(Name, Milli)]>,
}

impl Scores {
    /// The choice whose options are actors, by their names.
    pub const OF_TARGET: &str = "target";
}

/// What one of the game's own reasons has added to an entry. The entry's gains have it too, under `filed_as`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct OwnGain {
    words: Name,
    filed_as: ThreatReason,
    gain: Milli,
    /// The tick of its latest change.
    tick: Tick,
}

impl LoggedState {
    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn actor_ids(&self) -> impl Iterator<Item = ActorId> {
        self.taunts.iter().map(|taunt| taunt.source)
    }

    pub(super) fn add_taunt(&mut self, source: ActorId, since: Tick, until: BattleTick) {
        self.forget_taunt(source);
        if self.taunts.len() >= MAX_TAUNTS {
            self.taunts.remove(0);
        }
        self.taunts.push(Part { source, amount: Milli::ZERO, since, until, taunt: true });
        self.assumed
            .retain(|&other| other != source && self.taunts.iter().any(|taunt| taunt.source == other));
    }

    /// The reason of a threat line can say that the source's taunt is over.
    #[inline]
    pub(super) fn note_reason(&mut self, source: ActorId, reason: ThreatReason, now: BattleTick) {
        use ThreatReason::{Forgotten, Reset, TauntBroken, TauntEnded, Wipe};
        match reason {
            TauntEnded => {
                let taunts = self.taunts.iter_mut().filter(|taunt| taunt.source == source);
                taunts.for_each(|taunt| taunt.until = taunt.until.min(now));
            }
            TauntBroken | Forgotten | Wipe | Reset => self.forget_taunt(source),
            _ => {}
        }
    }

    pub(super) fn forget_taunt(&mut self, source: ActorId) {
        self.taunts.retain(|taunt| taunt.source != source);
    }

    pub(super) fn reset(&mut self) {
        self.taunts.clear();
    }
}

impl World {
    /// The latest taunt of each source on `owner`, oldest first, whether aggro ran it or a trace logged it.
    ///
    /// A trace's taunt stays listed when its time is up, because the game may be slow to act on that.
    #[doc(hidden)]
    pub fn taunts<'w>(&'w self, owner: &'w Actor) -> impl DoubleEndedIterator<Item = &'w Part> {
        let is_of_these_lives = move |taunt: &&Part| {
            taunt.since >= owner.life_changed().max(self.actor(taunt.source).life_changed())
        };
        let ours = self.table(owner).parts().iter().filter(|part| part.taunt);
        ours.chain(owner.details.logged.taunts.iter().filter(is_of_these_lives))
    }

    /// Whether the end of one of the [`taunts`](Self::taunts) on `owner` is aggro's default, and not the game's word.
    #[doc(hidden)]
    pub fn is_assumed(&self, owner: &Actor, taunt: &Part) -> bool {
        owner.details.logged.assumed.contains(&taunt.source)
    }

    /// The rules that a trace's game has declared by now: those for all, with any for `actor` in their place.
    ///
    /// With none, every rule holds as its settings say. That is so in a fight that aggro runs, and in a
    /// trace that release 1 imported.
    #[doc(hidden)]
    pub fn declared(&self, actor: Option<&Actor>) -> Option<Declared> {
        let mut declared = Declared::clone(self.rules().declared.as_ref()?);
        let Some(actor) = actor else { return Some(declared) };
        declared.selector = actor.spec.selector.clone().or(declared.selector);
        declared.threat_factor = Some(actor.spec.threat_factor).filter(|&factor| factor != Milli::ONE);
        Some(actor.details.logged.rules.as_ref().map_or(declared.clone(), |own| own.over(&declared)))
    }

    /// The tick of a trace's latest `think` line.
    #[doc(hidden)]
    pub fn last_think(&self) -> Option<Tick> {
        self.state.last_think
    }

    #[cold]
    pub(super) fn reduce_logged(&mut self, logged: &Logged) {
        let tick = self.tick();
        match *logged {
            Logged::Rules { actor: Some(actor), ref rules } => self.declare_for(actor, rules),
            Logged::Rules { actor: None, ref rules } => self.declare(rules),
            Logged::Think { .. } => self.state.last_think = Some(tick),
            Logged::Scores { actor, ref of, ref scores } => {
                let all = &mut self.logged_mut(actor).scores;
                all.retain(|old| old.of != *of);
                all.drain(..all.len().saturating_sub(MAX_WORDS - 1));
                all.push(Scores { of: of.clone(), tick, scores: Arc::clone(scores) });
            }
            Logged::State { actor, ref state } => self.logged_mut(actor).state = Some(state.clone()),
            Logged::Cause { owner, ref words } => {
                if let Some(last) = &mut self.state.actors[owner.index()].details.last_switch {
                    last.own_cause = Some(words.clone());
                }
            }
            Logged::Reason { owner, source, ref words } => self.name_last_change(owner, source, words),
            Logged::DurationAssumed { source, target } => {
                let assumed = &mut self.logged_mut(target).assumed;
                assumed.retain(|&other| other != source);
                assumed.push(source);
            }
            Logged::Reset { actor } => self.logged_mut(actor).reset(),
            Logged::Kept { owner, source, threat } => {
                self.change_threat(&mut ThreatChange::new(
                    owner,
                    source,
                    ThreatReason::Logged,
                    ThreatOp::Set(threat),
                ));
            }
            Logged::Restored { actor, ref former } => self.restore(actor, former),
            Logged::Periodic | Logged::OutOfRange { .. } => {}
        }
    }

    fn logged_mut(&mut self, id: ActorId) -> &mut LoggedState {
        &mut self.state.actors[id.index()].details.logged
    }

    fn declare(&mut self, rules: &Declared) {
        let Some(earlier) = self.declared(None) else { return };
        let all = Arc::make_mut(&mut self.state.rules);
        (all.threat, all.declared) = (rules.threat.over(&all.threat), Some(Arc::new(rules.over(&earlier))));
        self.index.common_settings = Arc::new(all.threat.clone());
        self.state.actors.iter_mut().for_each(|actor| actor.settings = self.index.settings_for(&actor.spec));
    }

    /// Its spec takes the rules too, so that whatever reads that needs no second way.
    pub(super) fn declare_for(&mut self, id: ActorId, rules: &Declared) {
        let actor = &mut self.state.actors[id.index()];
        let own = rules.over(&actor.details.logged.rules.take().unwrap_or_default());
        let mut spec = ActorSpec::clone(&actor.spec);
        spec.threat = own.threat.or(&spec.threat);
        spec.selector = own.selector.clone().or(spec.selector.take());
        spec.threat_factor = own.threat_factor.unwrap_or(spec.threat_factor);
        (actor.settings, actor.details.logged.rules) = (self.index.settings_for(&spec), Some(Arc::new(own)));
        actor.spec = Arc::new(spec).into();
    }

    fn name_last_change(&mut self, owner: ActorId, source: ActorId, words: &Name) {
        let rows = &mut self.state.actors[owner.index()].table.rows;
        let Some(history) = rows.get_mut(&source).map(|row| &mut *row.history) else {
            return;
        };
        let (last, own) = (&history.last, &mut history.own_gains);
        let earlier = own.iter().position(|own| own.words == *words && own.filed_as == last.reason);
        let gain = earlier.map(|place| own.remove(place).gain).unwrap_or_default() + last.delta;
        if own.len() < MAX_WORDS {
            own.push(OwnGain { words: words.clone(), filed_as: last.reason, gain, tick: last.tick });
        }
    }
}

impl Actor {
    /// Its state in the game's own word, if a trace last gave one that aggro does not have.
    pub fn own_state(&self) -> Option<&Name> {
        self.details.logged.state.as_ref()
    }

    /// What its utility AI last compared for each sort of choice, the latest last.
    pub fn scores(&self) -> &[Scores] {
        &self.details.logged.scores
    }
}

impl<'w> Entry<'w> {
    /// The game's own words for the reason of its [latest change](Self::last_change).
    #[doc(hidden)]
    pub fn own_reason(self) -> Option<&'w Name> {
        let (own, last) = (self.own_gains().last()?, self.last_change());
        (own.tick == last.tick && own.filed_as == last.reason).then_some(&own.words)
    }

    /// Its [`breakdown`](Self::breakdown) with each of a game's own reasons apart: the word and the net change
    /// of each reason, `decay` last. They sum exactly to its regular threat.
    #[doc(hidden)]
    pub fn gains_by_word(self) -> Vec<(&'w str, Milli)> {
        let (breakdown, own) = (self.breakdown(), self.own_gains());
        let column = |reason| if Breakdown::has_column(reason) { reason } else { ThreatReason::Decay };
        let rest = |(reason, gain): (ThreatReason, Milli)| {
            let apart = own.iter().filter(|own| column(own.filed_as) == reason).map(|own| own.gain);
            (reason.as_str(), gain - apart.sum())
        };
        let gains: Vec<_> = breakdown.gains().collect();
        let logged = (ThreatReason::Logged, Milli::ZERO);
        // Own reasons may cancel each other out with the rest of their column.
        let hidden = gains.iter().all(|&(reason, _)| reason != logged.0).then_some(logged);
        let mut columns: Vec<_> = gains.into_iter().chain(hidden).map(rest).collect();
        let first_own = columns.len();
        columns.extend(own.iter().map(|own| (own.words.as_str(), own.gain)));
        columns[first_own..].sort_unstable();
        columns.push(rest((ThreatReason::Decay, breakdown.decay)));
        columns.retain(|&(_, gain)| gain != Milli::ZERO);
        columns
    }
}
