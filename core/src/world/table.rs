//! Threat tables.
//!
//! An **owner** has a table; the actors on it are its **sources**, longest there first. An entry's
//! **threat** is its **regular** threat plus its temporary **parts**, never below 0. Decay touches
//! only regular threat, and is not stepped: an entry notes how much had been taken when it last
//! changed, and loses what has been taken since.

use serde::{Deserialize, Serialize};

use super::{Actor, ActorId};
use crate::event::{Ledger, ThreatChange, ThreatOp, ThreatReason};
use crate::{BattleTick, Milli, Name, Tick};

/// Regular threat of this much or less is 0.
const NEGLIGIBLE: Milli = Milli::from_thousandths(10);

/// An owner's threat table at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Table<'w> {
    pub(super) owner: &'w Actor,
    pub(super) decay_so_far: Milli,
}

impl<'w> Table<'w> {
    /// The entries, longest on the table first.
    #[inline]
    pub fn entries(self) -> impl ExactSizeIterator<Item = Entry<'w>> + Clone {
        self.owner.table.rows.iter().map(move |row| Entry { row, decay_so_far: self.decay_so_far })
    }

    /// The entry of `source`.
    #[inline]
    pub fn entry(self, source: ActorId) -> Option<Entry<'w>> {
        self.entries().find(|entry| entry.source() == source)
    }

    /// Every temporary part that is running, oldest first.
    pub fn parts(self) -> &'w [Part] {
        &self.owner.table.parts
    }

    /// The taunt that forces the target: the newest.
    pub fn forcing_taunt(self) -> Option<&'w Part> {
        self.parts().iter().rfind(|part| part.taunt)
    }

    /// Whether `source` has a taunt running, be it the newest or not.
    pub(crate) fn is_taunted_by(self, source: ActorId) -> bool {
        self.parts().iter().any(|part| part.taunt && part.source == source)
    }

    /// The latest departure of each source that is off the table now, oldest first; 64 at most.
    pub fn departures(self) -> &'w [Departure] {
        &self.owner.details.departures
    }

    /// Whether any threat was ever entered. A trace may log targets and no threat.
    pub fn is_used(self) -> bool {
        self.entries().len() > 0 || !self.departures().is_empty()
    }

    /// The regular threat of `source`, and the table's highest. `place` is a guess at where `source`
    /// is among the entries, and is put right.
    #[inline]
    pub(crate) fn regular_beside_top(self, source: ActorId, place: &mut usize) -> Option<(Milli, Milli)> {
        let Entries { rows, highest, .. } = &self.owner.table;
        if rows.get(*place).is_none_or(|row| row.source != source) {
            *place = rows.iter().position(|row| row.source == source)?;
        }
        Some((rows[*place].regular_at(self.decay_so_far), regular_at(*highest, self.decay_so_far)))
    }

    /// Whether decay has taken the last regular threat of some entry.
    #[inline]
    pub(crate) fn may_have_faded(self) -> bool {
        self.owner.table.fades_at.is_some_and(|fades_at| fades_at <= self.decay_so_far)
    }
}

/// One source's entry at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'w> {
    row: &'w Row,
    decay_so_far: Milli,
}

impl<'w> Entry<'w> {
    /// Whose it is.
    pub fn source(self) -> ActorId {
        self.row.source
    }

    /// Regular threat plus the temporary parts, never below 0.
    #[inline]
    pub fn threat(self) -> Milli {
        self.row.total(self.regular())
    }

    /// The part that decay, gains, transfers and scaling touch.
    #[inline]
    pub fn regular(self) -> Milli {
        self.row.regular_at(self.decay_so_far)
    }

    /// Since when it has been on the table.
    pub fn since(self) -> Tick {
        self.row.history.since
    }

    /// Its latest change, decay apart. A small gain or loss does not hide a larger change of its tick.
    pub fn last_change(self) -> &'w Touch {
        &self.row.history.last
    }

    /// Where its threat came from since it joined the table.
    pub fn breakdown(self) -> Breakdown {
        let gains = self.row.history.gains;
        let decay = self.regular() - gains.into_iter().sum();
        Breakdown { gains, decay, temporary: self.threat() - self.regular() }
    }
}

/// An entry's threat, split by reason. The figures sum exactly to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Breakdown {
    gains: [Milli; Self::REASONS.len()],
    /// What decay took: 0 or less.
    pub decay: Milli,
    /// What the temporary parts add. A cut counts only as far as it reaches 0.
    pub temporary: Milli,
}

impl Breakdown {
    const REASONS: [ThreatReason; 8] = {
        use ThreatReason::{Adjustment, Control, Damage, Heal, Logged, Sight, Taunt, Transfer};
        [Damage, Heal, Control, Taunt, Transfer, Adjustment, Sight, Logged]
    };

    /// The net change to regular threat, for each reason that has one.
    pub fn gains(&self) -> impl Iterator<Item = (ThreatReason, Milli)> + use<> {
        Self::REASONS.into_iter().zip(self.gains).filter(|&(_, gain)| gain != Milli::ZERO)
    }
}

/// A temporary part of an entry's threat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// Whose entry.
    pub source: ActorId,
    /// How much. May be negative.
    pub amount: Milli,
    /// When it began.
    pub since: Tick,
    /// When it ends.
    pub until: BattleTick,
    /// Whether it is a taunt's bonus.
    pub taunt: bool,
}

/// A change to an entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Touch {
    /// When.
    pub tick: Tick,
    /// Why.
    pub reason: ThreatReason,
    /// What it added to the threat.
    pub delta: Milli,
    /// The label or skill behind it.
    pub label: Option<Name>,
}

/// How a source came to be off a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Departure {
    /// Who.
    pub source: Name,
    /// The change that took it off.
    pub change: Touch,
    /// How far from the owner it was, if known.
    pub distance: Option<Milli>,
}

impl Departure {
    pub(super) const MAX_KEPT: usize = 64;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Entries {
    rows: Vec<Row>,
    parts: Vec<Part>,
    /// The total decay at which the first entry loses the last of its regular threat.
    fades_at: Option<Milli>,
    /// The highest [level](Row::level).
    #[serde(skip)]
    highest: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Row {
    source: ActorId,
    /// As of its last change.
    regular: Milli,
    /// The total decay at its last change.
    decay_then: Milli,
    /// The sum of its parts.
    temporary: Milli,
    history: Box<History>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct History {
    since: Tick,
    gains: [Milli; Breakdown::REASONS.len()],
    last: Touch,
}

impl Row {
    /// The total decay at which it would reach 0. Decay takes from all rows alike, so their levels
    /// are in the order of their regular threat, and only a change moves one.
    #[inline]
    fn level(&self) -> u64 {
        // Neither is negative, so the sum fits.
        self.regular.thousandths().wrapping_add(self.decay_then.thousandths()).cast_unsigned()
    }

    #[inline]
    fn regular_at(&self, decay_so_far: Milli) -> Milli {
        regular_at(self.level(), decay_so_far)
    }

    #[inline]
    fn total(&self, regular: Milli) -> Milli {
        (regular + self.temporary).max(Milli::ZERO)
    }
}

impl ThreatOp {
    /// Whether it would put a source on a table.
    pub(crate) fn makes_entry(self) -> bool {
        match self {
            Self::Add(amount) | Self::Set(amount) => amount > NEGLIGIBLE,
            Self::Temporary { amount, .. } => amount > Milli::ZERO,
            Self::Taunt { .. } => true,
            Self::EndTemporary | Self::EndTaunt | Self::Remove => false,
        }
    }
}

#[inline]
fn regular_at(level: u64, decay_so_far: Milli) -> Milli {
    significant(Milli::from_thousandths(level.cast_signed().wrapping_sub(decay_so_far.thousandths())))
}

/// The total decay at which a row of this level has no regular threat left.
#[inline]
fn fades_at(level: u64) -> Milli {
    Milli::from_thousandths(level.try_into().unwrap_or(i64::MAX)) - NEGLIGIBLE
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

    /// Whether no source is listed twice, and every part belongs to an entry.
    pub(super) fn is_sound(&self) -> bool {
        let mut sources: Vec<_> = self.sources().collect();
        sources.sort_unstable();
        sources.is_sorted_by(|a, b| a < b)
            && self.parts.iter().all(|part| sources.binary_search(&part.source).is_ok())
    }

    /// Makes the change, and fills in its ledger.
    #[inline]
    pub(super) fn apply(&mut self, change: &mut ThreatChange, now: Now) -> Membership {
        let ThreatChange { source, reason, op, .. } = *change;
        let found = self.rows.iter().position(|row| row.source == source);
        let place = found.unwrap_or_else(|| self.add_row(source, reason, now));
        let row = &mut self.rows[place];

        let (level_before, regular_before) = (row.level(), row.regular_at(now.decay_so_far));
        let before = row.total(regular_before);
        let decayed = row.total(row.regular) - before;
        let regular = significant(match op {
            ThreatOp::Add(amount) => regular_before + amount,
            ThreatOp::Set(amount) => amount,
            ThreatOp::Remove => Milli::ZERO,
            _ => regular_before,
        });
        if !matches!(op, ThreatOp::Add(_) | ThreatOp::Set(_)) {
            row.temporary = change_parts(&mut self.parts, source, op, now);
        }
        (row.regular, row.decay_then) = (regular, now.decay_so_far);
        change.ledger = Ledger { decayed, before, after: row.total(regular), regular };

        if let Some(gain) = row.history.gains.get_mut(usize::from(reason.code())) {
            *gain += regular - regular_before;
        }
        let stays = regular > Milli::ZERO || self.parts.iter().any(|part| part.source == source);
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
            && self.fades_at < Some(fades_at(level_before))
        {
            self.highest = self.highest.max(level);
            return Membership::Same;
        }
        let membership = match found {
            _ if !stays => Membership::Left(self.rows.remove(place).history.last),
            Some(_) => Membership::Same,
            None => Membership::Joined,
        };
        self.find_extremes();
        membership
    }

    /// Brings `fades_at` and `highest` up to date.
    pub(super) fn find_extremes(&mut self) {
        let levels = self.rows.iter().filter(|row| row.regular > Milli::ZERO).map(Row::level);
        let (lowest, highest) =
            levels.fold((u64::MAX, 0), |(low, high), level| (low.min(level), high.max(level)));
        (self.fades_at, self.highest) = ((highest > 0).then(|| fades_at(lowest)), highest);
    }

    #[cold]
    fn add_row(&mut self, source: ActorId, reason: ThreatReason, now: Now) -> usize {
        let last = Touch { tick: now.tick, reason, delta: Milli::ZERO, label: None };
        let history = Box::new(History { since: now.tick, gains: Default::default(), last });
        self.rows.push(Row {
            source,
            regular: Milli::ZERO,
            decay_then: now.decay_so_far,
            temporary: Milli::ZERO,
            history,
        });
        self.rows.len() - 1
    }
}

/// Returns the sum of the source's parts afterwards.
fn change_parts(parts: &mut Vec<Part>, source: ActorId, op: ThreatOp, now: Now) -> Milli {
    let ends = |part: &Part| match op {
        ThreatOp::Taunt { .. } | ThreatOp::EndTaunt => part.taunt,
        ThreatOp::EndTemporary => !part.taunt && part.until <= now.battle_tick,
        ThreatOp::Remove => true,
        ThreatOp::Add(_) | ThreatOp::Set(_) | ThreatOp::Temporary { .. } => false,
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
        assert!((0..).zip(Breakdown::REASONS).all(|(place, reason)| reason.code() == place));
    }
}
