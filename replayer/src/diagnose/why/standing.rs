//! How each source on a table stands.

use std::cmp::Ordering;

use aggro_core::event::ThreatReason;
use aggro_core::world::Contender;
use aggro_core::{Measure, Milli, Name};
use serde::{Serialize, Serializer};

use crate::describe::score;
use crate::diagnose::words::{Words, how_gone};
use crate::situation::{Forcing, Invalid, Situation};

/// One source on the table.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Who.
    pub source: Name,
    /// Its threat.
    pub threat: Milli,
    /// The part of that which is not temporary.
    pub regular: Milli,
    /// The whole threat that it has gained each second over the last 5 s, decay included.
    /// It needs a recording, so [`Explanation::of`](super::Explanation::of) leaves it out.
    pub per_second: Option<Milli>,
    /// Its threat, distance or hit points: whichever the selector compares.
    pub score: Milli,
    /// The score at which it takes the target. Only a challenger has one.
    pub mark: Option<Milli>,
    /// How far it is from its mark; 0 or less once it is there.
    pub short_by: Option<Milli>,
    /// How far it is from the owner, if known.
    pub distance: Option<Milli>,
    /// Whether it can be chosen.
    pub status: Footing,
    /// The same with its numbers: `12 short of its mark of 437`.
    pub note: String,
    /// Its threat by reason, which sums to it exactly. In JSON, an object.
    #[serde(serialize_with = "as_object")]
    pub breakdown: Vec<Share>,
}

/// Whether a source can be chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Footing {
    /// It is the target.
    Target,
    /// It can take the target, by reaching its mark.
    Challenger,
    /// Another's taunt forces the target.
    LockedOut,
    /// It is hidden from the owner.
    Hidden,
    /// It is beyond the owner's `reach`.
    OutOfReach,
    /// It is dead or has left, and a trace still lists it.
    Gone,
}

/// What one reason has added to an entry, or taken from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Share {
    /// One of [`REASONS`](Self::REASONS).
    pub reason: &'static str,
    /// The net amount.
    pub amount: Milli,
}

impl Share {
    /// Every reason, in the order of a breakdown. `logged` is what a trace gave no reason for.
    pub const REASONS: &'static [&'static str] = &[
        "damage",
        "heal",
        "control",
        "taunt",
        "transfer",
        "adjustment",
        "sight",
        "logged",
        "temporary",
        "decay",
    ];
}

fn as_object<S: Serializer>(shares: &[Share], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(shares.iter().map(|share| (share.reason, share.amount)))
}

impl Standing {
    pub(super) fn all(situation: &Situation<'_>) -> Vec<Self> {
        let (measure, forcing) = (situation.rules.measure().unwrap_or(Measure::Threat), situation.forcing());
        let mut all: Vec<_> =
            situation.contenders().iter().map(|contender| Self::of(situation, contender, forcing)).collect();
        let target = situation.target().map(|target| target.name());
        all.sort_by_key(|standing| {
            (Some(&standing.source) != target, measure.shortfall(standing.score, Milli::ZERO))
        });
        all
    }

    fn of(situation: &Situation<'_>, contender: &Contender<'_>, forcing: Option<Forcing<'_>>) -> Self {
        let Contender { source, entry, distance, score, mark, .. } = *contender;
        let (status, mut note) = footing(situation, contender, forcing);
        if let Some(logged) = situation.logged_at(entry).filter(|_| status == Footing::Challenger) {
            note += &format!(" (logged at {})", situation.world.clock(logged));
        }
        Self {
            source: source.name().clone(),
            threat: entry.threat(),
            regular: entry.regular(),
            per_second: None,
            score,
            mark,
            short_by: mark
                .zip(situation.rules.measure())
                .map(|(mark, measure)| measure.shortfall(score, mark)),
            distance,
            status,
            note,
            breakdown: breakdown(situation, contender),
        }
    }
}

fn footing(
    situation: &Situation<'_>,
    contender: &Contender<'_>,
    forcing: Option<Forcing<'_>>,
) -> (Footing, String) {
    let (world, source) = (situation.world, contender.source);
    match (situation.invalid(source), forcing.filter(|forcing| forcing.source.id() != source.id())) {
        (Some(Invalid::Gone), _) => (Footing::Gone, format!("gone: it {}", how_gone(world, source))),
        (Some(Invalid::Hidden(since)), _) => {
            (Footing::Hidden, format!("hidden since {}", world.clock(since)))
        }
        (Some(Invalid::Far { distance, setting, limit }), _) => {
            (Footing::OutOfReach, format!("{distance} m away, beyond the {setting} of {limit} m"))
        }
        _ if situation.owner.target() == Some(source.id()) => (Footing::Target, "the target".to_owned()),
        (_, Some(forcing)) => {
            (Footing::LockedOut, format!("locked out by a taunt until {}", world.clock(forcing.until)))
        }
        _ => (Footing::Challenger, against_mark(situation, contender)),
    }
}

fn against_mark(situation: &Situation<'_>, contender: &Contender<'_>) -> String {
    let Some((measure, mark)) = situation.rules.measure().zip(contender.mark) else {
        return "free to be chosen".to_owned();
    };
    let (short_by, figure) =
        (measure.shortfall(contender.score, mark), |amount| score(Some(measure), amount));
    match short_by.cmp(&Milli::ZERO) {
        Ordering::Greater => format!("{} short of its mark of {}", figure(short_by), figure(mark)),
        Ordering::Equal => format!("level with its mark of {}", figure(mark)),
        Ordering::Less => {
            format!("{} past its mark of {}, and due to take over", figure(-short_by), figure(mark))
        }
    }
}

fn breakdown(situation: &Situation<'_>, contender: &Contender<'_>) -> Vec<Share> {
    let breakdown = contender.entry.breakdown();
    let bonus = situation.taunt_by(contender.source.id()).map_or(Milli::ZERO, |taunt| taunt.amount);
    // Nothing decays in a trace: the rest there is from lines whose reason is no gain.
    let rest = if situation.is_complete() { ThreatReason::Decay } else { ThreatReason::Logged };
    let by_reason = breakdown.gains().chain([(ThreatReason::Taunt, bonus), (rest, breakdown.decay)]);
    let amounts: Vec<_> = by_reason
        .map(|(reason, amount)| (reason.as_str(), amount))
        .chain([("temporary", breakdown.temporary - bonus)])
        .collect();
    let share = |&reason: &&'static str| Share {
        reason,
        amount: amounts.iter().filter(|(of, _)| *of == reason).map(|&(_, amount)| amount).sum(),
    };
    Share::REASONS.iter().map(share).filter(|share| share.amount != Milli::ZERO).collect()
}
