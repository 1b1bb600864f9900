use serde::{Deserialize, Serialize};

use crate::{Milli, Name};

/// The answer to a [`Pick`](crate::Pick), with the actors that it weighed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Picked {
    /// The name of the pick, without the `@`.
    pub pick: Name,
    /// The actors that were picked come first, in order. The others follow, starting with the last that was
    /// dropped.
    pub candidates: Vec<PickCandidate>,
    /// How many further ones were dropped, beyond the first [`MAX_DROPPED`](Self::MAX_DROPPED).
    pub omitted: u32,
}

impl Picked {
    /// The most candidates that are recorded beside those who were picked.
    pub const MAX_DROPPED: usize = 64;

    /// The names of those who were picked, in order.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.candidates.iter().filter(|it| it.outcome == PickOutcome::Picked).map(|it| &it.actor)
    }
}

/// One actor that a pick weighed, as it was then.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PickCandidate {
    /// Its name.
    pub actor: Name,
    /// Its threat on the asker's table.
    pub threat: Milli,
    /// How far it was from the asker.
    pub distance: Milli,
    /// Its hit points.
    pub hp: i64,
    /// Whether it was picked, or else the step that dropped it.
    pub outcome: PickOutcome,
}

keywords! {
    /// What became of a candidate of a pick.
    #[non_exhaustive]
    pub enum PickOutcome {
        /// It was picked.
        Picked = (0, "picked"),
        /// It was not `within`.
        TooFar = (1, "too_far"),
        /// It was not `beyond`.
        TooNear = (2, "too_near"),
        /// It lacked the aura of `has_aura`.
        LacksAura = (3, "lacks_aura"),
        /// It had the aura of `lacks_aura`.
        HasAura = (4, "has_aura"),
        /// It was the asker's target.
        IsTarget = (5, "is_target"),
        /// It was dropped by `skip`.
        Skipped = (6, "skipped"),
        /// It was dropped by `first`.
        NotAmongFirst = (7, "not_among_first"),
        /// It passed every step, but others came before it.
        Outranked = (8, "outranked"),
    }
}
