//! How each source on a table stands.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use aggro_core::event::ThreatReason;
use aggro_core::world::{Contender, Entry};
use aggro_core::{Measure, Milli, Name};
use serde::{Serialize, Serializer};

use super::auras;
use crate::describe::{Figure, score};
use crate::diagnose::words::{Words, how_gone};
use crate::situation::{Forcing, Invalid, Situation};

/// One source on the table.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// This is the source's name.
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
    /// This says the same with its numbers, as in `12 short of its mark of 437`.
    pub note: String,
    /// Its threat by reason, which sums to it exactly. A game's own reasons are together, as `logged`.
    #[serde(skip)]
    pub breakdown: Vec<Share>,
    /// The same with each of a game's own reasons apart, in its words. In JSON, the object `breakdown`.
    #[serde(rename = "breakdown", serialize_with = "as_object")]
    pub by_reason: Vec<(Name, Milli)>,
    /// What auras have done to its threat, as sentences: the arithmetic of a gain, and redirects to it and from it.
    pub auras: Vec<String>,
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
    /// Another's taunt, or a fixate on another, forces the target.
    LockedOut,
    /// It is hidden from the owner.
    Hidden,
    /// It is beyond the owner's `reach`.
    OutOfReach,
    /// It is dead or has left, and a trace still lists it.
    Gone,
    /// It has stopped being hostile to the owner.
    Allied,
    /// It is suppressed, and another source that can be chosen is not.
    Suppressed,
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
        "redirect",
        "assist",
        "logged",
        "temporary",
        "decay",
    ];

    /// The place of a reason in [`REASONS`](Self::REASONS). A game's own reason has that of `logged`.
    pub(super) fn place_of(reason: &str) -> usize {
        let find = |word| Self::REASONS.iter().position(|&reason| reason == word);
        find(reason).or_else(|| find(ThreatReason::Logged.as_str())).unwrap_or_default()
    }

    fn all(by_reason: &[(Name, Milli)]) -> Vec<Self> {
        let share = |(place, &reason)| {
            let amounts = by_reason.iter().filter(|(word, _)| Self::place_of(word) == place);
            Self { reason, amount: amounts.map(|&(_, amount)| amount).sum() }
        };
        Self::REASONS.iter().enumerate().map(share).filter(|share| share.amount != Milli::ZERO).collect()
    }
}

pub(super) fn as_object<S: Serializer>(pairs: &[(Name, Milli)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, amount)| (key, amount)))
}

impl Standing {
    pub(super) fn all(situation: &Situation<'_>) -> Vec<Self> {
        let (measure, forcing) = (situation.measure().unwrap_or(Measure::Threat), situation.forcing());
        let mut all: Vec<_> =
            situation.contenders().iter().map(|contender| Self::of(situation, contender, forcing)).collect();
        let target = situation.target().map(aggro_core::Actor::name);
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
        let by_reason = by_reason(situation, contender.entry);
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
            breakdown: Share::all(&by_reason),
            by_reason,
            auras: auras::on_threat(situation, entry),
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
            let [distance, _] = Figure::compared([distance, limit]);
            (Footing::OutOfReach, format!("{distance} m away, beyond the {setting} of {limit} m"))
        }
        (Some(Invalid::Allied), _) => (Footing::Allied, auras::allied(situation, source)),
        _ if situation.owner.target() == Some(source.id()) => (Footing::Target, "the target".to_owned()),
        (_, Some(forcing)) if forcing.fixate.is_none() && situation.rules.taunt_forces().is_none() => {
            (Footing::LockedOut, format!("not chosen during a taunt {}", auras::until(world, forcing.until)))
        }
        (_, Some(forcing)) => {
            let force = if forcing.fixate.is_some() { "fixate" } else { "taunt" };
            (Footing::LockedOut, format!("locked out by a {force} {}", auras::until(world, forcing.until)))
        }
        _ if contender.is_passed_over && forcing.is_none() => {
            (Footing::Suppressed, auras::suppressed(world, source).unwrap_or_default())
        }
        _ => (Footing::Challenger, against_mark(situation, contender)),
    }
}

/// How a challenger stands against its mark; or, if the margin is unknown, against the target.
fn against_mark(situation: &Situation<'_>, contender: &Contender<'_>) -> String {
    let (measure, Some(mark)) = (situation.rules.measure(), contender.mark) else {
        return against_target(situation, contender);
    };
    let short_by = measure.unwrap_or(Measure::Threat).shortfall(contender.score, mark);
    let (mark, gap) = (score(measure, mark), score(measure, short_by.max(-short_by)));
    match short_by.cmp(&Milli::ZERO) {
        Ordering::Greater => format!("{gap} short of its mark of {mark}"),
        Ordering::Equal => format!("level with its mark of {mark}"),
        Ordering::Less if situation.is_complete() => {
            format!("{gap} past its mark of {mark}, and due to take over")
        }
        Ordering::Less => format!("{gap} past its mark of {mark}"),
    }
}

fn against_target(situation: &Situation<'_>, contender: &Contender<'_>) -> String {
    if situation.is_complete() {
        return "free to be chosen".to_owned();
    }
    let threat = contender.entry.threat();
    match situation.target().and_then(|target| situation.threat(target.name())).map(|held| threat - held) {
        Some(Milli::ZERO) => "level with the target in threat".to_owned(),
        Some(lead) if lead > Milli::ZERO => format!("{} threat ahead of the target", score(None, lead)),
        Some(lead) => format!("{} threat behind the target", score(None, -lead)),
        None if situation.knows_target() => "not chosen".to_owned(),
        None => "on the table".to_owned(),
    }
}

fn by_reason(situation: &Situation<'_>, entry: Entry<'_>) -> Vec<(Name, Milli)> {
    let bonus = situation.taunt_by(entry.source()).map_or(Milli::ZERO, |taunt| taunt.amount);
    let temporary = [("taunt", bonus), ("temporary", entry.breakdown().temporary - bonus)];
    // Release 1 did not keep a trace's decay apart from its other losses.
    let is_mixed = |word| word == "decay" && situation.world.rules().is_release_1_trace();
    let mut sums = BTreeMap::<_, Milli>::new();
    for (word, amount) in entry.gains_by_word().into_iter().chain(temporary) {
        let word = if is_mixed(word) { "logged" } else { word };
        *sums.entry((Share::place_of(word), word)).or_default() += amount;
    }
    sums.into_iter()
        .filter(|&(_, sum)| sum != Milli::ZERO)
        .map(|((_, word), sum)| (word.into(), sum))
        .collect()
}
