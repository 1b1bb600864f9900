//! The figures of a fight. Every duration is on the battle clock, so pauses do not count.

mod owners;
mod text;
mod trees;

use std::collections::BTreeMap;

use aggro_core::{ActorId, BattleTick, Event, Name, Seconds, World};
use serde::Serialize;

use self::owners::Owners;
pub use self::owners::{OwnerStats, SourceStats};
use self::trees::Trees;
pub use self::trees::{NodeStats, TreeStats};
use super::follow::{Observer, follow};
use super::{Progress, ScanError, Selection};
use crate::timeline::{Integrity, Timeline};

/// The figures of a recording, or of a part. It displays as the text of `aggro stats`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// The time of the first tick counted.
    pub from: Seconds,
    /// The time of the last.
    pub to: Seconds,
    /// How much of that was battle: not paused, over or lost.
    pub battle_time: Seconds,
    /// How many times damage was dealt.
    pub hits: u64,
    /// How much, overkill included.
    pub damage: i64,
    /// How many hit points were restored.
    pub healing: i64,
    /// How often the owners' targets changed.
    pub switches: u64,
    /// Those by cause. A trace's that have none are `unknown`.
    pub switches_by_cause: BTreeMap<&'static str, u64>,
    /// Each owner that had a source or a target, in order of appearance.
    pub owners: Vec<OwnerStats>,
    /// Each tree that ticked, over all the actors that ran it.
    pub trees: Vec<TreeStats>,
    /// What was lost of the recording, and so is not counted.
    #[serde(skip)]
    pub integrity: Integrity,
}

/// Counts a recording in one scan.
///
/// A selected actor narrows it to that actor's table and tree, its entries on others' tables, and
/// the damage and healing that it dealt or took.
///
/// ```
/// use aggro_recorder::{session::record_in_memory, source::Scenario};
/// use aggro_replayer::diagnose::{Selection, stats};
/// use aggro_replayer::timeline::Timeline;
///
/// let scenario = Scenario::parse(r#"
///     duration = 2
///     actors = [{ name = "Guard", team = "keep", tree = "guard" }, { name = "Tank", team = "party" }]
///     commands = [{ at = 1, actor = "Tank", do = "damage", target = "Guard", amount = 40 }]
/// "#)?;
/// let timeline = Timeline::from_bytes(record_in_memory(&scenario)?)?;
///
/// let mut selection = Selection::default();
/// selection.actor = Some("Guard".to_owned());
/// let figures = stats(&timeline, &selection, ())?;
/// assert_eq!((figures.switches, figures.owners[0].sources[0].damage), (1, 40));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn stats(
    timeline: &Timeline,
    selection: &Selection,
    mut progress: impl Progress,
) -> Result<Stats, ScanError> {
    let (ticks, rate) = (selection.ticks_of(timeline)?, timeline.tick_rate());
    let tally = Tally { actor: selection.actor_of(timeline)?, ..Tally::default() };
    let (tally, integrity) = follow(timeline, ticks.clone(), &mut progress, tally)?;

    let owners = tally.owners.into_stats(&timeline.setup().rules, tally.actor.as_ref());
    let mut switches_by_cause = BTreeMap::new();
    for (cause, count) in owners.iter().flat_map(|owner| &owner.switches_by_cause) {
        *switches_by_cause.entry(*cause).or_default() += count;
    }
    Ok(Stats {
        from: rate.time_of(*ticks.start()),
        to: rate.time_of(*ticks.end()),
        battle_time: rate.duration_of(tally.battle_ticks),
        hits: tally.hits,
        damage: tally.damage,
        healing: tally.healing,
        switches: switches_by_cause.values().sum(),
        switches_by_cause,
        owners,
        trees: tally.trees.into_stats(&timeline.setup().rules),
        integrity,
    })
}

#[derive(Default)]
struct Tally {
    actor: Option<Name>,
    resumed: BattleTick,
    battle_ticks: u32,
    hits: u64,
    damage: i64,
    healing: i64,
    owners: Owners,
    trees: Trees,
}

impl Observer for Tally {
    fn resume(&mut self, world: &World) {
        self.resumed = world.battle_tick();
        self.owners.resume(world);
        self.trees.resume(world, self.actor.as_ref());
    }

    fn event(&mut self, event: &Event, world: &World) {
        let is_selected =
            |id: ActorId| self.actor.as_ref().is_none_or(|actor| world.actor(id).name() == actor);
        match *event {
            Event::Damage { amount, .. } if event.actor_ids().any(is_selected) => {
                (self.hits, self.damage) = (self.hits + 1, self.damage.saturating_add(amount));
            }
            Event::Heal { amount, .. } if event.actor_ids().any(is_selected) => {
                self.healing = self.healing.saturating_add(amount);
            }
            _ => {}
        }
        self.owners.event(event, world);
        self.trees.event(event, world, self.actor.as_ref());
    }

    fn decided(&mut self, world: &World) {
        self.trees.decided(world);
    }

    fn suspend(&mut self, world: &World) {
        self.battle_ticks += world.battle_tick().since(self.resumed);
        self.owners.suspend(world);
        self.trees.suspend(world);
    }
}
