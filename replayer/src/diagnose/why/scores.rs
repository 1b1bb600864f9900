//! What a utility AI compared.

use std::cmp::Reverse;

use aggro_core::world::Scores;
use aggro_core::{Milli, Name, Seconds};
use serde::Serialize;

use super::standing::as_object;
use crate::describe::{Figure, Plain};
use crate::diagnose::words::{Words, name};
use crate::situation::Situation;

/// The scores that a utility AI last logged for one sort of choice.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ScoreExplanation {
    /// What it was choosing: `target`, or a word of the game's such as `goal`.
    pub of: Name,
    /// When it logged them.
    pub time: Seconds,
    /// Each option with its score, the highest first. In JSON, an object.
    #[serde(serialize_with = "as_object")]
    pub scores: Vec<(Name, Milli)>,
    /// Which option beat which, as a sentence.
    pub message: String,
}

impl ScoreExplanation {
    /// The choice of target comes first, and the others by their words.
    pub(super) fn all(situation: &Situation<'_>) -> Vec<Self> {
        let logged = situation.owner.scores().iter().filter(|_| situation.owner.is_active());
        let mut all: Vec<_> = logged.map(|scores| Self::of(situation, scores)).collect();
        all.sort_by_key(|scores| (!scores.is_of_target(), scores.of.clone()));
        all
    }

    /// Whether its options are the actors that could be the target.
    #[doc(hidden)]
    pub fn is_of_target(&self) -> bool {
        self.of == Scores::OF_TARGET
    }

    fn of(situation: &Situation<'_>, logged: &Scores) -> Self {
        let (world, mut scores) = (situation.world, logged.scores.to_vec());
        let target = situation.target().filter(|_| logged.of == Scores::OF_TARGET);
        let is_target = |option: &Name| target.is_some_and(|target| target.name() == option);
        scores.sort_by_key(|(option, score)| Reverse((*score, is_target(option))));

        let own = scores.iter().position(|(option, _)| is_target(option));
        let rest = match (target, own) {
            (Some(target), None) => format!("; the target, {}, has no score", name(target)),
            (Some(target), Some(1..)) => format!(", but the target is {}", name(target)),
            _ => String::new(),
        };
        let result = match (scores.first(), scores.get(own.unwrap_or(0).max(1))) {
            (Some((best, high)), Some((next, low))) => {
                // The game's own numbers may have differed in a later digit.
                let (verb, rounding) =
                    if high == low { ("tied with", ", to three decimals") } else { ("beat", "") };
                let [high, low] = Figure::compared([*high, *low]);
                format!("{} {high} {verb} {} {low}{rounding}", Plain(best), Plain(next))
            }
            (Some((only, score)), None) => {
                format!("{} {} was the only option", Plain(only), Figure(*score).rounded())
            }
            (None, _) => "there was no option".to_owned(),
        };
        let message =
            format!("Scores for its {} at {}: {result}{rest}.", Plain(&logged.of), world.clock(logged.tick));
        Self { of: logged.of.clone(), time: world.rules().tick_rate.time_of(logged.tick), scores, message }
    }
}
