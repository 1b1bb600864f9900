//! Threat tables.
//!
//! An **owner** has a table; the actors on it are its **sources**, longest there first. An entry's
//! **threat** is its **regular** threat plus its temporary **parts**, never below 0. Decay touches
//! only regular threat.

use serde::{Deserialize, Serialize};

use super::entries::{Level, Row};
use super::logged::OwnGain;
use super::{Actor, ActorId};
use crate::event::{Gain, Redirect, ThreatReason};
use crate::{BattleTick, Milli, Name, Tick};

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
        self.owner.table.rows.get(&source).map(|row| Entry { row, decay_so_far: self.decay_so_far })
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

    /// The level of `source`, which holds until its entry next changes.
    pub(crate) fn level_of(self, source: ActorId) -> Option<Level> {
        self.entry(source).map(|entry| entry.row.level())
    }

    /// The regular threat that `level` stands for now, and the table's highest.
    #[inline]
    pub(crate) fn regular_beside_top(self, level: Level) -> (Milli, Milli) {
        (level.regular_at(self.decay_so_far), self.owner.table.highest.regular_at(self.decay_so_far))
    }
}

/// One source's entry at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'w> {
    row: &'w Row,
    decay_so_far: Milli,
}

impl<'w> Entry<'w> {
    /// Returns the source whose threat it holds.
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

    pub(super) fn own_gains(self) -> &'w [OwnGain] {
        &self.row.history.own_gains
    }

    /// Whether a fixate keeps it on the table.
    #[doc(hidden)]
    pub fn is_pinned(self) -> bool {
        self.row.pinned
    }

    /// The latest gain that an aura had an effect on, and its tick. The source may be one of its recipients.
    #[doc(hidden)]
    pub fn last_gain(self) -> Option<(Tick, &'w Gain)> {
        self.row.history.more.as_ref()?.last_gain.as_ref().map(|(tick, gain)| (*tick, &**gain))
    }

    /// What each other actor's redirect has brought it in all, since it joined the table.
    #[doc(hidden)]
    pub fn redirected(self) -> &'w [Redirect] {
        self.row.history.more.as_ref().map_or(&[], |more| &more.redirected)
    }

    /// Where its threat came from since it joined the table.
    pub fn breakdown(self) -> Breakdown {
        let history = &self.row.history;
        let more = history.more.as_ref().map(|more| [more.redirect, more.assist]).unwrap_or_default();
        let mut gains = history.gains.into_iter().chain(more);
        let gains = std::array::from_fn(|_| gains.next().unwrap_or_default());
        let decay = self.regular() - gains.into_iter().sum();
        Breakdown { gains, decay, temporary: self.threat() - self.regular() }
    }
}

/// An entry's threat, split by reason. The figures sum exactly to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Breakdown {
    gains: [Milli; Self::REASONS.len()],
    /// Decay changed the threat by this much, which is 0 or less.
    pub decay: Milli,
    /// What the temporary parts add. A cut counts only as far as it reaches 0.
    pub temporary: Milli,
}

impl Breakdown {
    /// How many of the reasons the base rules have. The gains of those are stored by their codes.
    pub(super) const BASE_REASONS: usize = 8;
    pub(super) const REASONS: [ThreatReason; 10] = {
        use ThreatReason::{
            Adjustment, Assist, Control, Damage, Heal, Logged, Redirect, Sight, Taunt, Transfer,
        };
        [Damage, Heal, Control, Taunt, Transfer, Adjustment, Sight, Logged, Redirect, Assist]
    };

    /// Whether `reason` is among the [`gains`](Self::gains), or is decay.
    #[doc(hidden)]
    pub fn has_column(reason: ThreatReason) -> bool {
        reason == ThreatReason::Decay || Self::REASONS.contains(&reason)
    }

    /// The net change to regular threat, for each reason that has one.
    pub fn gains(&self) -> impl Iterator<Item = (ThreatReason, Milli)> + use<> {
        Self::REASONS.into_iter().zip(self.gains).filter(|&(_, gain)| gain != Milli::ZERO)
    }
}

/// A temporary part of an entry's threat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// It belongs to this source's entry.
    pub source: ActorId,
    /// It adds this much threat, which may be negative.
    pub amount: Milli,
    /// It began on this tick.
    pub since: Tick,
    /// It ends on this tick.
    pub until: BattleTick,
    /// Whether it is a taunt's bonus.
    pub taunt: bool,
}

/// A change to an entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Touch {
    /// It happened on this tick.
    pub tick: Tick,
    /// The entry changed for this reason.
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
    /// This source left the table.
    pub source: Name,
    /// The change that took it off.
    pub change: Touch,
    /// How far from the owner it was, if known.
    pub distance: Option<Milli>,
}

impl Departure {
    pub(super) const MAX_KEPT: usize = 64;
}
