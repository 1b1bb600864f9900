//! Why the target is not some other actor.

use aggro_core::event::ThreatReason;
use aggro_core::world::Departure;
use aggro_core::{Actor, Measure, Milli, Name, ThreatSettings};
use serde::Serialize;

use super::{Explanation, Footing, Standing};
use crate::describe::{Clock, Figure, Plain, score, threat_phrase};
use crate::diagnose::words::{Words, distance, how_gone, name};
use crate::situation::Situation;

/// The first thing that keeps an actor from being the target.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WhyNot {
    /// This is the actor that is not the target.
    pub actor: Name,
    /// A word for it, such as `short`, `hidden`, `forgotten` or `locked_out`.
    pub code: &'static str,
    /// A sentence, with its numbers.
    pub message: String,
}

/// A code, and a sentence without its full stop.
type Reason = (&'static str, String);

impl WhyNot {
    pub(super) fn of(explanation: &Explanation, situation: &Situation<'_>, other: &Actor) -> Self {
        let (world, owner) = (situation.world, situation.owner);
        let standing = explanation.contenders.iter().find(|standing| standing.source == *other.name());
        let (code, reason) = match (out_of_the_fight(situation), standing) {
            _ if owner.target() == Some(other.id()) => {
                ("is_target", format!("{} is the target", name(other)))
            }
            (Some(reason), _) => reason,
            _ if !other.is_active() => (
                if other.is_present() { "dead" } else { "left" },
                format!("{} {}", name(other), how_gone(world, other)),
            ),
            (None, Some(standing)) if standing.status != Footing::Challenger => {
                on_the_table(explanation, situation, standing)
            }
            (None, standing) => outscored(explanation, other).unwrap_or_else(|| match standing {
                Some(standing) => on_the_table(explanation, situation, standing),
                None => off_the_table(situation, other),
            }),
        };
        Self { actor: other.name().clone(), code, message: format!("{reason}.") }
    }
}

/// Why `owner` would choose nobody at all.
pub(super) fn out_of_the_fight(situation: &Situation<'_>) -> Option<Reason> {
    let (world, owner, who) = (situation.world, situation.owner, name(situation.owner));
    Some(match () {
        () if !owner.is_active() => ("owner_gone", format!("{who} {}", how_gone(world, owner))),
        () if !owner.is_owner() && situation.is_complete() => {
            ("no_table", format!("{who} has no threat table: it has neither a tree nor a selector"))
        }
        () if world.flow().is_over() => ("fight_over", "The fight is over".to_owned()),
        () if owner.is_returning() => {
            ("leashed", format!("{who} passed its leash, and gains no threat until it is home"))
        }
        () => return None,
    })
}

/// How `other` did in the scores of a utility AI, if the trace logs those.
fn outscored(explanation: &Explanation, other: &Actor) -> Option<Reason> {
    let (logged, who) = (explanation.target_scores()?, name(other));
    let time = Clock(logged.time);
    let Some(&(_, own)) = logged.scores.iter().find(|(option, _)| option == other.name()) else {
        return Some(("not_scored", format!("{who} was not among the options that were scored at {time}")));
    };
    let (best, high) = logged.scores.first()?;
    Some(match Figure::compared([own, *high]) {
        [own, high] if own.0 < high.0 => {
            ("outscored", format!("At {time} {who} scored {own} to {}'s {high}", Plain(best)))
        }
        [own, _] => {
            ("not_switched", format!("At {time} nobody scored above {who}'s {own}, yet it is not the target"))
        }
    })
}

fn on_the_table(explanation: &Explanation, situation: &Situation<'_>, standing: &Standing) -> Reason {
    let Standing { note, threat, .. } = standing;
    let who = Plain(&standing.source);
    let code = match standing.status {
        Footing::Hidden => "hidden",
        Footing::OutOfReach => "out_of_reach",
        Footing::LockedOut => "locked_out",
        Footing::Allied => "ally",
        Footing::Suppressed => "suppressed",
        _ if standing.mark.is_none() && !situation.is_complete() => {
            return (
                "unknown",
                format!(
                    "{who} has {} threat, and is {note}; the trace does not tell what would take the target",
                    score(None, *threat)
                ),
            );
        }
        _ if explanation.measure.is_none() => {
            return (
                "selector",
                format!("{who} can be chosen, but the game's own selector did not choose it"),
            );
        }
        _ => return challenging(explanation, situation, standing),
    };
    (code, format!("{who} has {} threat, but is {note}", Figure(*threat).rounded()))
}

fn challenging(explanation: &Explanation, situation: &Situation<'_>, standing: &Standing) -> Reason {
    let stands = format!(
        "{} stands at {}, {}",
        Plain(&standing.source),
        score(explanation.measure, standing.score),
        standing.note
    );
    let held = explanation.contenders.iter().find(|standing| standing.status == Footing::Target);
    match held.zip(standing.short_by) {
        Some((held, short_by)) if short_by > Milli::ZERO => (
            "short",
            format!(
                "{stands}: {}",
                mark_formula(explanation.measure, situation.rules.settings(), held, standing)
            ),
        ),
        Some((held, _)) if held.score == standing.score => {
            ("short", format!("{stands}, and must do better than the target"))
        }
        _ => {
            let (code, clause) = no_switch_yet(situation);
            (code, format!("{stands}; {clause}"))
        }
    }
}

/// Why the target has not followed what has happened.
pub(super) fn no_switch_yet(situation: &Situation<'_>) -> (&'static str, &'static str) {
    if situation.is_complete() {
        ("next_tick", "that came after this tick's choice, and the next tick chooses again")
    } else {
        ("not_switched", "the trace has logged no switch since")
    }
}

/// Where the mark comes from, in the words of the settings.
fn mark_formula(
    measure: Option<Measure>,
    settings: &ThreatSettings,
    held: &Standing,
    challenger: &Standing,
) -> String {
    let of_target = format!("{}'s {}", Plain(&held.source), score(measure, held.score));
    let is_far = challenger.distance.is_some_and(|distance| distance > settings.melee_range);
    let ratio = match settings.switch_ratio_far.filter(|_| is_far) {
        Some(ratio) => format!(" times the switch_ratio_far of {ratio},"),
        None if settings.switch_ratio != Milli::ONE => {
            format!(" times the switch_ratio of {},", settings.switch_ratio)
        }
        None => String::new(),
    };
    match measure {
        Some(Measure::Distance) => {
            format!("{of_target} less the switch_distance of {}", settings.switch_distance)
        }
        Some(Measure::Hp) => format!("{of_target} less the switch_hp of {}", Figure(settings.switch_hp)),
        _ => format!("{of_target}{ratio} plus the switch_threshold of {}", Figure(settings.switch_threshold)),
    }
}

fn off_the_table(situation: &Situation<'_>, other: &Actor) -> Reason {
    let (owner, who) = (situation.owner, name(other));
    let table = situation.world.table(owner);
    let is_ally = other.id() == owner.id() || (owner.is_friendly_to(other));
    let is_this_life = |departure: &&Departure| {
        departure.source == *other.name() && departure.change.tick >= other.life_changed()
    };
    match table
        .departures()
        .iter()
        .find(is_this_life)
        .filter(|departure| !matches!(departure.change.reason, ThreatReason::Died | ThreatReason::Left))
    {
        Some(departure) => departed(situation, departure),
        None if situation.threat(other.name()).is_none() => {
            ("unknown", format!("The trace does not tell how {who} stands with {}", name(owner)))
        }
        None if is_ally => ("ally", format!("{who} is on {}'s side", name(owner))),
        None => {
            let sight =
                owner.spec().sight.zip(distance(owner, other)).filter(|(sight, distance)| distance > sight);
            let unseen = sight.map_or_else(String::new, |(sight, distance)| {
                let [distance, _] = Figure::compared([distance, sight]);
                format!(", and at {distance} m is beyond its sight of {sight} m")
            });
            ("no_threat", format!("{who} has no threat on {}{unseen}", name(owner)))
        }
    }
}

pub(super) fn departed(situation: &Situation<'_>, departure: &Departure) -> Reason {
    let (owner, who) = (situation.owner, Plain(&departure.source));
    let time = situation.world.clock(departure.change.tick);
    match departure.change.reason {
        ThreatReason::Forgotten => {
            let limit = situation.rules.settings().forget_distance;
            let away = departure.distance.filter(|&distance| distance >= limit).map(|distance| {
                let [distance, _] = Figure::compared([distance, limit]);
                format!(", {distance} m away, beyond the forget_distance of {limit} m")
            });
            ("forgotten", format!("{who} was forgotten at {time}{}", away.unwrap_or_default()))
        }
        ThreatReason::Died => ("dead", format!("{who} died at {time}")),
        ThreatReason::Left => ("left", format!("{who} left at {time}")),
        ThreatReason::Decay => ("no_threat", format!("{who}'s threat decayed to nothing at {time}")),
        ThreatReason::Wipe => {
            ("no_threat", format!("{who} lost its threat at {time}, when the table was wiped"))
        }
        ThreatReason::Reset => {
            ("no_threat", format!("{who} lost its threat at {time}, when {} was reset", name(owner)))
        }
        reason => {
            ("no_threat", format!("{who}'s threat fell to nothing at {time} ({})", threat_phrase(reason)))
        }
    }
}
