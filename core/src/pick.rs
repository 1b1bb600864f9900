//! Picks: named queries for actors, such as "a random enemy that is not my target".

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::event::{PickCandidate, PickOutcome, Picked};
use crate::feature::is_default;
use crate::space::Squared;
use crate::world::{Entry, Side};
use crate::{Actor, Choice, Milli, Name, Rules, World};

/// A named query for actors. `@name` stands for it wherever a command, an effect or a leaf names someone.
///
/// Its steps run in the order of these fields. Ties keep the order that they had.
///
/// ```
/// use aggro_core::{Pick, PickOrder};
///
/// let mut fireball = Pick::new("fireball");
/// (fireball.not_target, fireball.order) = (true, PickOrder::Random);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pick {
    /// Its name, without the `@`.
    pub name: Name,
    /// The actors that it starts from.
    pub from: PickFrom,
    /// Keeps those who are this near to the asker, or nearer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub within: Option<Milli>,
    /// Keeps those who are farther than this.
    #[serde(default, skip_serializing_if = "is_default")]
    pub beyond: Option<Milli>,
    /// Keeps those who hold this aura.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_aura: Option<Name>,
    /// Keeps those who do not hold this aura.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lacks_aura: Option<Name>,
    /// Leaves out the asker's target.
    #[serde(default, skip_serializing_if = "is_default")]
    pub not_target: bool,
    /// Sorts those who are left.
    pub order: PickOrder,
    /// Drops this many from the front.
    #[serde(default, skip_serializing_if = "is_default")]
    pub skip: u32,
    /// Keeps only this many of the rest.
    #[serde(default, skip_serializing_if = "is_default")]
    pub first: Option<u32>,
    /// Sorts those again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub choose: Option<PickOrder>,
    /// Takes this many. A leaf takes one.
    pub count: u32,
}

keywords! {
    /// The actors that a [`Pick`] starts from.
    #[non_exhaustive]
    pub enum PickFrom {
        /// The valid sources on the asker's table, longest there first.
        Table = (0, "table"),
        /// The living enemies that the asker can see within its `forget_distance`, in the fight's order.
        Enemies = (1, "enemies"),
        /// The same of its allies, and the asker itself.
        Allies = (2, "allies"),
    }
}

keywords! {
    /// Who comes first in a [`Pick`]. Threat is that on the asker's table.
    #[non_exhaustive]
    pub enum PickOrder {
        /// The one with the most threat.
        HighestThreat = (0, "highest_threat"),
        /// The one with the least threat.
        LowestThreat = (1, "lowest_threat"),
        /// The nearest.
        Nearest = (2, "nearest"),
        /// The farthest.
        Farthest = (3, "farthest"),
        /// The one with the most hit points.
        HighestHp = (4, "highest_hp"),
        /// The one with the fewest hit points.
        LowestHp = (5, "lowest_hp"),
        /// Any, by the asker's own dice.
        Random = (6, "random"),
    }
}

impl Rules {
    /// The pick that `name` stands for, if it is an `@` and the name of one.
    #[inline]
    #[doc(hidden)]
    pub fn pick(&self, name: &Name) -> Option<&Pick> {
        self.picks.iter().find(|pick| name.bytes().strip_prefix(b"@") == Some(pick.name.bytes()))
    }
}

/// An actor as a pick sees it.
#[derive(Clone, Copy)]
struct Seen<'w> {
    actor: &'w Actor,
    threat: Milli,
    distance: Squared,
    outcome: PickOutcome,
}

impl Pick {
    /// A pick of the source with the most threat.
    pub fn new(name: impl Into<Name>) -> Self {
        Self {
            name: name.into(),
            from: PickFrom::Table,
            within: None,
            beyond: None,
            has_aura: None,
            lacks_aura: None,
            not_target: false,
            order: PickOrder::HighestThreat,
            skip: 0,
            first: None,
            choose: None,
            count: 1,
        }
    }

    /// Whether `actor` is among those that the pick starts from. A running leaf keeps its pick while it is.
    #[doc(hidden)]
    pub fn starts_from(&self, world: &World, asker: &Actor, actor: &Actor) -> bool {
        let choice = Choice::new(world, asker);
        let is_seen = actor.is_active() && !choice.forgets(actor) && actor.hidden_from(asker).is_none();
        match self.from {
            PickFrom::Table => {
                world.listed_by(actor.id()).binary_search(&asker.id()).is_ok() && choice.is_valid(actor)
            }
            PickFrom::Enemies => is_seen && asker.is_hostile_to(actor),
            PickFrom::Allies => {
                (is_seen && asker.is_friendly_to(actor)) || (actor.id() == asker.id() && actor.is_active())
            }
        }
    }

    /// Asks for `count` actors. `roll(n)` gives a number below `n`, and is called only for a random order.
    #[doc(hidden)]
    pub fn ask(&self, world: &World, asker: &Actor, count: u32, mut roll: impl FnMut(u64) -> u64) -> Picked {
        let (mut left, mut dropped): (Vec<_>, Vec<_>) =
            self.start(world, asker).into_iter().partition(|seen| seen.outcome == PickOutcome::Picked);
        // Whoever lasted longest comes first in the record, so each step puts its own before the earlier ones.
        let mut drop_as = |outcome, gone: std::vec::Drain<'_, _>| {
            dropped.splice(..0, gone.map(|seen| Seen { outcome, ..seen }));
        };
        let at_most = |count: u32, left: &[Seen<'_>]| left.len().min(count as usize);

        sort(&mut left, self.order, &mut roll);
        drop_as(PickOutcome::Skipped, left.drain(..at_most(self.skip, &left)));
        drop_as(PickOutcome::NotAmongFirst, left.drain(at_most(self.first.unwrap_or(u32::MAX), &left)..));
        if let Some(order) = self.choose {
            sort(&mut left, order, &mut roll);
        }
        drop_as(PickOutcome::Outranked, left.drain(at_most(count, &left)..));

        let omitted = dropped.drain(dropped.len().min(Picked::MAX_DROPPED)..).len() as u32;
        let candidate = |Seen { actor, threat, distance, outcome }| PickCandidate {
            actor: actor.name().clone(),
            threat,
            distance: distance.root(),
            hp: actor.hp().unwrap_or_default(),
            outcome,
        };
        Picked {
            pick: self.name.clone(),
            candidates: left.into_iter().chain(dropped).map(candidate).collect(),
            omitted,
        }
    }

    /// The actors that it starts from, each with the filter that drops it, if one does.
    fn start<'w>(&self, world: &'w World, asker: &'w Actor) -> Vec<Seen<'w>> {
        let see = |(actor, threat)| {
            let distance = asker.squared_distance(actor);
            Seen { actor, threat, distance, outcome: self.filter(asker, actor, distance) }
        };
        let row = |entry: Entry<'w>| (world.actor(entry.source()), entry.threat());
        let mut rows: Vec<_> = world.table(asker).entries().map(row).collect();
        if self.from != PickFrom::Table {
            let side = if self.from == PickFrom::Enemies { Side::Enemies } else { Side::Allies };
            let around = world.around(asker, asker.settings().forget_distance, side);
            // The sort is stable, so of two rows for one actor the table's comes first, and stays.
            rows.extend(around.map(|actor| (actor, Milli::ZERO)));
            rows.sort_by_key(|(actor, _)| actor.id());
            rows.dedup_by_key(|(actor, _)| actor.id());
        }
        rows.into_iter().filter(|(actor, _)| self.starts_from(world, asker, actor)).map(see).collect()
    }

    fn filter(&self, asker: &Actor, actor: &Actor, distance: Squared) -> PickOutcome {
        if self.within.is_some_and(|limit| distance > Squared::of(limit)) {
            PickOutcome::TooFar
        } else if self.beyond.is_some_and(|limit| distance <= Squared::of(limit)) {
            PickOutcome::TooNear
        } else if self.has_aura.as_ref().is_some_and(|aura| actor.stacks(aura) == 0) {
            PickOutcome::LacksAura
        } else if self.lacks_aura.as_ref().is_some_and(|aura| actor.stacks(aura) > 0) {
            PickOutcome::HasAura
        } else if self.not_target && asker.target() == Some(actor.id()) {
            PickOutcome::IsTarget
        } else {
            PickOutcome::Picked
        }
    }
}

fn sort(actors: &mut [Seen<'_>], order: PickOrder, roll: &mut impl FnMut(u64) -> u64) {
    match order {
        PickOrder::HighestThreat => actors.sort_by_key(|seen| Reverse(seen.threat)),
        PickOrder::LowestThreat => actors.sort_by_key(|seen| seen.threat),
        PickOrder::Nearest => actors.sort_by_key(|seen| seen.distance),
        PickOrder::Farthest => actors.sort_by_key(|seen| Reverse(seen.distance)),
        PickOrder::HighestHp => actors.sort_by_key(|seen| Reverse(seen.actor.hp())),
        PickOrder::LowestHp => actors.sort_by_key(|seen| seen.actor.hp()),
        // The Fisher-Yates shuffle.
        PickOrder::Random => {
            (1..actors.len()).rev().for_each(|last| actors.swap(last, roll(last as u64 + 1) as usize));
        }
    }
}
