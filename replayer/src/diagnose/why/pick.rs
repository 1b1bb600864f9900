//! Whom a pick chose, and what became of each candidate. It is read from the record, and never asked again.

use aggro_core::event::{PickCandidate, PickOutcome};
use aggro_core::{Name, Pick, PickFrom, PickOrder, Seconds};
use serde::Serialize;

use crate::describe::{Plain, clause};
use crate::diagnose::words::{Words, name};
use crate::situation::Situation;

/// The latest pick that an actor acted on.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PickExplanation {
    /// The pick's name, without the `@`.
    pub pick: Name,
    /// When it was asked.
    pub time: Seconds,
    /// It chose these actors.
    pub picked: Vec<Name>,
    /// Everyone that it weighed, as they were then. Those who were picked come first.
    pub candidates: Vec<WeighedCandidate>,
    /// How many more it dropped, which were not recorded.
    pub omitted: u32,
    /// Whom it chose and by what, as a sentence.
    pub message: String,
}

/// One candidate of a pick.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WeighedCandidate {
    /// Who it is, its figures, and what became of it.
    #[serde(flatten)]
    pub candidate: PickCandidate,
    /// What became of it, with the pick's own numbers: `farther than 3 m`.
    pub note: String,
}

impl PickExplanation {
    pub(super) fn of(situation: &Situation<'_>) -> Option<Self> {
        let (world, owner) = (situation.world, situation.owner);
        let (tick, picked) = owner.last_pick().filter(|_| owner.is_active())?;
        let pick = world.rules().picks.iter().find(|pick| pick.name == picked.pick)?;
        let names: Vec<_> = picked.names().cloned().collect();
        let whom = if names.is_empty() {
            "nobody".to_owned()
        } else {
            names.iter().map(Name::as_str).collect::<Vec<_>>().join(", ")
        };
        let from = match pick.from {
            PickFrom::Enemies => "its enemies",
            PickFrom::Allies => "its allies",
            _ => "the valid sources on its table",
        };
        let message = format!(
            "At {} {}'s @{} picked {}{}, from {from}.",
            world.clock(tick),
            name(owner),
            Plain(&pick.name),
            Plain(&whom),
            clause(" ", (!names.is_empty()).then(|| by(pick.choose.unwrap_or(pick.order)))),
        );
        let weigh =
            |it: &PickCandidate| WeighedCandidate { note: note(pick, it.outcome), candidate: it.clone() };
        Some(Self {
            pick: pick.name.clone(),
            time: world.rules().tick_rate.time_of(tick),
            picked: names,
            candidates: picked.candidates.iter().map(weigh).collect(),
            omitted: picked.omitted,
            message,
        })
    }
}

fn by(order: PickOrder) -> String {
    if order == PickOrder::Random { "at random".to_owned() } else { format!("by {order}") }
}

fn note(pick: &Pick, outcome: PickOutcome) -> String {
    let aura = |aura: &Option<Name>| clause("", aura.as_deref().map(Plain));
    match outcome {
        PickOutcome::TooFar => format!("farther than {} m", pick.within.unwrap_or_default()),
        PickOutcome::TooNear => format!("within {} m", pick.beyond.unwrap_or_default()),
        PickOutcome::LacksAura => format!("lacks {}", aura(&pick.has_aura)),
        PickOutcome::HasAura => format!("has {}", aura(&pick.lacks_aura)),
        PickOutcome::IsTarget => "was the target".to_owned(),
        PickOutcome::Skipped => format!("skipped: among the first {} {}", pick.skip, by(pick.order)),
        PickOutcome::NotAmongFirst => {
            format!("not among the {} that were kept {}", pick.first.unwrap_or_default(), by(pick.order))
        }
        PickOutcome::Outranked => format!("came later {}", by(pick.choose.unwrap_or(pick.order))),
        other => other.as_str().to_owned(),
    }
}
