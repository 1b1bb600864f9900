//! A threat table as it is stored, and what a change does to it.
//!
//! Decay is not stepped: an entry notes how much had been taken when it last changed, and loses
//! what has been taken since.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::keyed::{Keyed, KeyedList};
use super::logged::OwnGain;
use super::{ActorId, Breakdown, Part, Touch};
use crate::event::{Gain, Ledger, Redirect, ThreatChange, ThreatOp, ThreatReason};
use crate::feature::is_default;
use crate::{BattleTick, Milli, Tick};

/// Regular threat of this much or less is 0.
const NEGLIGIBLE: Milli = Milli::from_thousandths(10);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Entries {
    pub(super) rows: KeyedList<Row>,
    pub(super) parts: Vec<Part>,
    /// The total decay at which the first entry loses the last of its regular threat.
    pub(super) fades_at: Option<Milli>,
    /// How many entries do so then.
    #[serde(skip)]
    next_to_fade: u32,
    #[serde(skip)]
    pub(super) highest: Level,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Row {
    pub(super) source: ActorId,
    /// As of its last change.
    regular: Milli,
    /// The total decay at its last change. After tuning it may be as far below 0 as `regular` is above.
    decay_then: Milli,
    /// The sum of its parts.
    temporary: Milli,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) pinned: bool,
    pub(super) history: Box<History>,
}

// What a hit changes comes first, so that it touches few cache lines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(C)]
pub(super) struct History {
    pub(super) last: Touch,
    pub(super) gains: [Milli; Breakdown::BASE_REASONS],
    pub(super) since: Tick,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) more: Option<Box<MoreHistory>>,
    /// The one that changed last comes last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) own_gains: Vec<OwnGain>,
}

/// The part of an entry's history that only features make.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct MoreHistory {
    pub(super) redirect: Milli,
    pub(super) assist: Milli,
    /// The sum of what each caster's redirect has brought.
    pub(super) redirected: Vec<Redirect>,
    pub(super) last_gain: Option<(Tick, Arc<Gain>)>,
}

impl Keyed for Row {
    type Key = ActorId;

    #[inline]
    fn key(&self) -> &ActorId {
        &self.source
    }
}

impl Row {
    #[inline]
    pub(super) fn level(&self) -> Level {
        // The sum is not negative, and so it fits.
        Level(self.regular.thousandths().wrapping_add(self.decay_then.thousandths()).cast_unsigned())
    }

    #[inline]
    pub(super) fn regular_at(&self, decay_so_far: Milli) -> Milli {
        self.level().regular_at(decay_so_far)
    }

    #[inline]
    pub(super) fn total(&self, regular: Milli) -> Milli {
        (regular + self.temporary).max(Milli::ZERO)
    }
}

impl ThreatOp {
    /// Whether it would put a source on a table.
    pub(crate) fn makes_entry(self) -> bool {
        match self {
            Self::Add(amount) | Self::Set(amount) => amount > NEGLIGIBLE,
            Self::Temporary { amount, .. } => amount > Milli::ZERO,
            Self::Taunt { .. } | Self::Pin => true,
            Self::EndTemporary | Self::EndTaunt | Self::Remove | Self::Unpin => false,
        }
    }

    /// Whether the source gains threat by it.
    #[inline]
    pub(crate) fn is_gain(self) -> bool {
        match self {
            Self::Add(amount) | Self::Temporary { amount, .. } => amount > Milli::ZERO,
            _ => matches!(self, Self::Taunt { .. }),
        }
    }
}

/// The total decay at which an entry's regular threat would reach 0. Decay takes from all entries
/// alike, so their levels are in the order of their regular threat, and only a change moves one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Level(u64);

impl Level {
    #[inline]
    pub(super) fn regular_at(self, decay_so_far: Milli) -> Milli {
        significant(Milli::from_thousandths(self.0.cast_signed().wrapping_sub(decay_so_far.thousandths())))
    }

    /// The total decay at which what is left is negligible.
    #[inline]
    fn fades_at(self) -> Milli {
        Milli::from_thousandths(self.0.try_into().unwrap_or(i64::MAX)) - NEGLIGIBLE
    }
}

#[inline]
fn significant(regular: Milli) -> Milli {
    if regular > NEGLIGIBLE { regular } else { Milli::ZERO }
}

/// What a change did to a table's membership.
pub(super) enum Membership {
    Same,
    Joined,
    Left(Touch),
}

/// The clocks as a change meets them.
#[derive(Clone, Copy)]
pub(super) struct Now {
    pub(super) tick: Tick,
    pub(super) battle_tick: BattleTick,
    pub(super) decay_so_far: Milli,
}

impl Entries {
    pub(super) fn sources(&self) -> impl ExactSizeIterator<Item = ActorId> {
        self.rows.iter().map(|row| row.source)
    }

    /// Whether changes could have made it by the time that decay has taken `decay_so_far`.
    pub(super) fn is_sound(&self, decay_so_far: Milli) -> bool {
        let mut sources: Vec<_> = self.sources().collect();
        sources.sort_unstable();
        let is_possible = |row: &Row| {
            row.regular >= Milli::ZERO
                && (Milli::ZERO - row.regular..=decay_so_far).contains(&row.decay_then)
                && (row.temporary == Milli::ZERO || !self.parts.is_empty())
        };
        sources.is_sorted_by(|a, b| a < b)
            && self.parts.iter().all(|part| sources.binary_search(&part.source).is_ok())
            && self.rows.iter().all(is_possible)
    }

    /// Makes the change, and fills in its ledger.
    #[inline(always)]
    pub(super) fn apply(&mut self, change: &mut ThreatChange, now: Now) -> Membership {
        let ThreatChange { source, reason, op, .. } = *change;
        let found = self.rows.place_of(&source);
        let place = found.unwrap_or_else(|| self.add_row(source, reason, now));
        let row = &mut self.rows[place];

        let (level_before, regular_before) = (row.level(), row.regular_at(now.decay_so_far));
        let (before, had_regular) = (row.total(regular_before), row.regular > Milli::ZERO);
        let decayed = row.total(row.regular) - before;
        let regular = significant(match op {
            ThreatOp::Add(amount) => regular_before + amount,
            ThreatOp::Set(amount) => amount,
            ThreatOp::Remove => Milli::ZERO,
            _ => regular_before,
        });
        if !matches!(op, ThreatOp::Add(_) | ThreatOp::Set(_)) {
            row.temporary = change_parts(&mut self.parts, source, op, now);
            row.pinned =
                op == ThreatOp::Pin || (row.pinned && !matches!(op, ThreatOp::Unpin | ThreatOp::Remove));
        }
        (row.regular, row.decay_then) = (regular, now.decay_so_far);
        change.ledger = Ledger { decayed, before, after: row.total(regular), regular };

        if let Some(gain) = row.history.gain_by(reason) {
            *gain += regular - regular_before;
        }
        let stays =
            regular > Milli::ZERO || row.pinned || self.parts.iter().any(|part| part.source == source);
        let (last, delta) = (&mut row.history.last, change.ledger.delta());
        let size = |delta: Milli| delta.thousandths().unsigned_abs();
        let outweighed =
            last.tick == now.tick && matches!(op, ThreatOp::Add(_)) && size(delta) < size(last.delta);
        if !(stays && outweighed) {
            *last = Touch { tick: now.tick, reason, delta, label: change.label.clone() };
        }
        // The usual change is a gain, by one who is not the next to fade.
        let level = row.level();
        if regular_before > Milli::ZERO
            && level >= level_before
            && self.fades_at < Some(level_before.fades_at())
        {
            self.highest = self.highest.max(level);
            return Membership::Same;
        }
        let membership = match found {
            _ if !stays => Membership::Left(self.rows.remove(place).history.last),
            Some(_) => Membership::Same,
            None => Membership::Joined,
        };
        self.move_extremes(had_regular.then_some(level_before), (regular > Milli::ZERO).then_some(level));
        membership
    }

    /// Notes the arithmetic of a gain on the entry of its source, or of a recipient with its `share`.
    #[cold]
    pub(super) fn note_gain(&mut self, id: ActorId, tick: Tick, gain: &Arc<Gain>, share: Option<&Redirect>) {
        let Some(row) = self.rows.get_mut(&id) else { return };
        let more = row.history.more.get_or_insert_default();
        more.last_gain = Some((tick, Arc::clone(gain)));
        let Some(share) = share.filter(|share| share.amount > Milli::ZERO) else { return };
        match more.redirected.iter_mut().find(|sum| sum.aura == share.aura && sum.from == share.from) {
            Some(sum) => sum.amount += share.amount,
            None => more.redirected.push(share.clone()),
        }
    }

    /// Keeps every entry's threat while the total decay, which was `before`, becomes `after`.
    pub(super) fn rebase_decay(&mut self, before: Milli, after: Milli) {
        for row in self.rows.iter_mut() {
            row.decay_then = after - (before - row.decay_then).min(row.regular);
        }
        self.find_extremes();
    }

    /// Keeps `fades_at` and `highest` true when one entry's level changes. None is for no regular threat.
    fn move_extremes(&mut self, from: Option<Level>, to: Option<Level>) {
        if let Some(from) = from {
            self.next_to_fade -= u32::from(self.fades_at == Some(from.fades_at()));
            if self.next_to_fade == 0 || (from == self.highest && to < Some(from)) {
                return self.find_extremes();
            }
        }
        let Some(to) = to else { return };
        if self.fades_at.is_none_or(|fades_at| to.fades_at() < fades_at) {
            (self.fades_at, self.next_to_fade) = (Some(to.fades_at()), 0);
        }
        self.next_to_fade += u32::from(self.fades_at == Some(to.fades_at()));
        self.highest = self.highest.max(to);
    }

    /// Works out `fades_at` and `highest` from every entry.
    pub(super) fn find_extremes(&mut self) {
        let levels = self.rows.iter().filter(|row| row.regular > Milli::ZERO).map(Row::level);
        self.fades_at = levels.clone().min().map(Level::fades_at);
        self.next_to_fade =
            levels.clone().filter(|level| self.fades_at == Some(level.fades_at())).count() as u32;
        self.highest = levels.max().unwrap_or_default();
    }

    #[cold]
    fn add_row(&mut self, source: ActorId, reason: ThreatReason, now: Now) -> usize {
        let last = Touch { tick: now.tick, reason, delta: Milli::ZERO, label: None };
        let history = Box::new(History {
            since: now.tick,
            gains: Default::default(),
            more: None,
            last,
            own_gains: Vec::new(),
        });
        self.rows.push(Row {
            source,
            regular: Milli::ZERO,
            decay_then: now.decay_so_far,
            temporary: Milli::ZERO,
            pinned: false,
            history,
        })
    }
}

impl History {
    #[inline]
    fn gain_by(&mut self, reason: ThreatReason) -> Option<&mut Milli> {
        match reason {
            ThreatReason::Redirect => Some(&mut self.more.get_or_insert_default().redirect),
            ThreatReason::Assist => Some(&mut self.more.get_or_insert_default().assist),
            _ => self.gains.get_mut(usize::from(reason.code())),
        }
    }
}

/// Returns the sum of the source's parts afterwards.
fn change_parts(parts: &mut Vec<Part>, source: ActorId, op: ThreatOp, now: Now) -> Milli {
    let ends = |part: &Part| match op {
        ThreatOp::Taunt { .. } | ThreatOp::EndTaunt => part.taunt,
        ThreatOp::EndTemporary => !part.taunt && part.until <= now.battle_tick,
        ThreatOp::Remove => true,
        ThreatOp::Add(_)
        | ThreatOp::Set(_)
        | ThreatOp::Temporary { .. }
        | ThreatOp::Pin
        | ThreatOp::Unpin => false,
    };
    parts.retain(|part| part.source != source || !ends(part));
    if let ThreatOp::Temporary { amount, until } | ThreatOp::Taunt { bonus: amount, until } = op {
        parts.push(Part {
            source,
            amount,
            since: now.tick,
            until,
            taunt: matches!(op, ThreatOp::Taunt { .. }),
        });
    }
    parts.iter().filter(|part| part.source == source).map(|part| part.amount).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gain_is_filed_under_the_code_of_its_reason() {
        assert!(
            (0..)
                .zip(Breakdown::REASONS)
                .take(Breakdown::BASE_REASONS)
                .all(|(place, reason)| reason.code() == place)
        );
    }
}
