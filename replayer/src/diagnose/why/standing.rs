//! How each source on a table stands.

use std::cmp::Ordering;

use aggro_core::event::ThreatReason;
use aggro_core::world::{Contender, Validity};
use aggro_core::{Actor, Measure, Milli, Name, World};
use serde::{Serialize, Serializer};

use super::taunts::Lock;
use crate::describe::score;
use crate::diagnose::is_trace;
use crate::diagnose::words::{Words, how_gone};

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
    pub(super) fn all(world: &World, owner: &Actor, lock: Option<&Lock>) -> Vec<Self> {
        let measure = Measure::of(owner.spec()).unwrap_or(Measure::Threat);
        let mut all: Vec<_> =
            world.contenders(owner).iter().map(|contender| Self::of(world, owner, contender, lock)).collect();
        let target = owner.target().map(|id| world.actor(id).name());
        all.sort_by_key(|standing| {
            (Some(&standing.source) != target, measure.shortfall(standing.score, Milli::ZERO))
        });
        all
    }

    fn of(world: &World, owner: &Actor, contender: &Contender<'_>, lock: Option<&Lock>) -> Self {
        let Contender { source, entry, distance, score, .. } = *contender;
        let (status, mut note) = footing(world, owner, contender, lock);
        let mark = contender.mark.filter(|_| status == Footing::Challenger);
        let logged = entry.last_change().tick;
        if is_trace(world) && logged < world.tick() && status == Footing::Challenger {
            note += &format!(" (logged at {})", world.clock(logged));
        }
        Self {
            source: source.name().clone(),
            threat: entry.threat(),
            regular: entry.regular(),
            score,
            mark,
            short_by: mark
                .zip(Measure::of(owner.spec()))
                .map(|(mark, measure)| measure.shortfall(score, mark)),
            distance,
            status,
            note,
            breakdown: breakdown(world, owner, contender),
        }
    }
}

fn footing(
    world: &World,
    owner: &Actor,
    contender: &Contender<'_>,
    lock: Option<&Lock>,
) -> (Footing, String) {
    let source = contender.source;
    match (contender.validity, lock.filter(|lock| lock.taunter != *source.name())) {
        _ if !source.is_active() => (Footing::Gone, format!("gone: it {}", how_gone(world, source))),
        (Validity::Hidden(since), _) => (Footing::Hidden, format!("hidden since {}", world.clock(since))),
        (Validity::OutOfReach, _) => {
            let metres =
                |distance: Option<Milli>| score(Some(Measure::Distance), distance.unwrap_or_default());
            (
                Footing::OutOfReach,
                format!(
                    "{} away, beyond the reach of {}",
                    metres(contender.distance),
                    metres(owner.settings().reach)
                ),
            )
        }
        _ if owner.target() == Some(source.id()) => (Footing::Target, "the target".to_owned()),
        (_, Some(lock)) => {
            (Footing::LockedOut, format!("locked out by a taunt until {}", world.clock(lock.until)))
        }
        _ => (Footing::Challenger, against_mark(owner, contender)),
    }
}

fn against_mark(owner: &Actor, contender: &Contender<'_>) -> String {
    let Some((measure, mark)) = Measure::of(owner.spec()).zip(contender.mark) else {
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

fn breakdown(world: &World, owner: &Actor, contender: &Contender<'_>) -> Vec<Share> {
    let breakdown = contender.entry.breakdown();
    let taunts =
        world.table(owner).parts().iter().filter(|part| part.taunt && part.source == contender.source.id());
    let bonus: Milli = taunts.map(|part| part.amount).sum();
    // Nothing decays in a trace: the rest there is from lines whose reason is no gain.
    let rest = if is_trace(world) { ThreatReason::Logged } else { ThreatReason::Decay };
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
