//! The figures of a fight. Every duration is on the battle clock, so pauses do not count.

mod owners;
mod text;
mod totals;
mod trees;

use std::collections::BTreeMap;

use aggro_core::{Event, Name, Seconds, World};
use serde::Serialize;

pub use self::owners::{OwnerStats, SourceStats};
pub use self::totals::StatsTotals;
use self::trees::Trees;
pub use self::trees::{NodeStats, TreeStats};
use super::follow::{Observer, follow};
use super::{Progress, ScanError, Selection};
use crate::survey::{History, Scope, Survey};
use crate::timeline::{Integrity, Timeline};

/// The figures of a recording, or of a part. It displays as the text of `aggro stats`.
#[derive(Clone, Debug, Default, Serialize)]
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
    /// This counts the switches by cause. A switch of a trace that has no cause counts as `unknown`.
    pub switches_by_cause: BTreeMap<&'static str, u64>,
    /// Each owner that had a source or a target, in order of appearance.
    pub owners: Vec<OwnerStats>,
    /// Each tree that ticked, over all the actors that ran it.
    pub trees: Vec<TreeStats>,
    /// What was lost of the recording, and so is not counted.
    #[serde(skip)]
    pub integrity: Integrity,
    /// How many owners are counted in the totals, and are not among `owners`.
    #[serde(skip)]
    unlisted_owners: u64,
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
    progress: impl Progress,
) -> Result<Stats, ScanError> {
    stats_keeping(usize::MAX, timeline, selection, progress)
}

/// [`stats`] for its text, which lists few owners. Its memory does not grow as actors come and go.
pub fn brief_stats(
    timeline: &Timeline,
    selection: &Selection,
    progress: impl Progress,
) -> Result<Stats, ScanError> {
    stats_keeping(Scope::FEW, timeline, selection, progress)
}

fn stats_keeping(
    kept: usize,
    timeline: &Timeline,
    selection: &Selection,
    mut progress: impl Progress,
) -> Result<Stats, ScanError> {
    let (ticks, actor) = (selection.ticks_of(timeline)?, selection.actor_of(timeline)?);
    let rank = |owner: &History| (owner.switch_count(), owner.engaged.into());
    let survey = Survey::new(Scope { actor: actor.clone(), kept, rank, has_story: false });
    let tally = Tally { actor, survey, trees: Trees::default() };
    let (Tally { actor, survey, trees }, integrity) = follow(timeline, ticks.clone(), &mut progress, tally)?;

    let (rules, rate, switches_by_cause) = (&timeline.setup().rules, timeline.tick_rate(), survey.switches());
    Ok(Stats {
        from: rate.time_of(*ticks.start()),
        to: rate.time_of(*ticks.end()),
        battle_time: rate.duration_of(survey.totals.battle_ticks),
        hits: survey.totals.hits,
        damage: survey.totals.damage,
        healing: survey.totals.healing,
        switches: switches_by_cause.values().sum(),
        switches_by_cause,
        owners: survey.owners().iter().map(|owner| OwnerStats::of(owner, rules, actor.as_ref())).collect(),
        trees: trees.into_stats(rules),
        integrity,
        unlisted_owners: survey.dropped_owners,
    })
}

struct Tally {
    actor: Option<Name>,
    survey: Survey,
    trees: Trees,
}

impl Observer for Tally {
    fn resume(&mut self, world: &World) {
        self.survey.resume(world);
        self.trees.resume(world, self.actor.as_ref());
    }

    fn event(&mut self, event: &Event, world: &World) {
        self.survey.event(event, world);
        self.trees.event(event, world, self.actor.as_ref());
    }

    fn decided(&mut self, world: &World) {
        self.trees.decided(world);
    }

    fn after(&mut self, world: &World) -> std::io::Result<()> {
        self.survey.after(world)
    }

    fn suspend(&mut self, world: &World) {
        self.survey.suspend(world);
        self.trees.suspend(world);
    }
}
