//! What happened in a fight: its pulls, phases, main enemies, deaths and findings.

mod pull;
mod text;
mod totals;

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use aggro_core::{Name, Seconds, Tick, TickRate};
use serde::Serialize;

pub use self::pull::{Outcome, Pull};
pub use self::text::{Entry, Section};
pub use self::totals::SummaryTotals;
use super::{Finding, Limits, OwnerStats, Progress, ScanError, Selection, check};
use crate::survey::{Death, History, Scope, Survey};
use crate::timeline::{Integrity, Timeline};

/// How many main enemies a summary has, and how many holders of each.
const MAIN_ENEMIES: usize = 12;
const HOLDERS: usize = 40;

/// The story of a recording, or of a part. It displays as the text of `aggro summary`.
///
/// Its figures are those of [`Stats`](super::Stats) of the same names.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The recording, if it is a file.
    pub file: Option<String>,
    /// The fight's name, which may be empty.
    pub name: String,
    /// The time of the first tick.
    pub from: Seconds,
    /// The time of the last tick.
    pub to: Seconds,
    /// How many times damage was dealt.
    pub hits: u64,
    /// How much damage, overkill included.
    pub damage: i64,
    /// How many hit points were restored.
    pub healing: i64,
    /// How often the owners' targets changed.
    pub switches: u64,
    /// Each stretch of fighting, in order.
    pub pulls: Vec<Pull>,
    /// Each change of a blackboard key called `phase`.
    pub phases: Vec<Milestone>,
    /// These are the `mark` notes, in order.
    pub marks: Vec<Milestone>,
    /// The main enemies, the one that took most damage first; 12 at most.
    pub enemies: Vec<Enemy>,
    /// Each death, in order.
    pub deaths: Vec<Death>,
    /// What [`check`] finds, with its default limits.
    pub findings: Vec<Finding>,
    /// Whether there were more pulls, deaths or marks than are kept.
    pub truncated: bool,
    /// What was lost of the recording, and so is not told.
    #[serde(skip)]
    pub integrity: Integrity,
    #[serde(skip)]
    enemy_team: Option<Name>,
    #[serde(skip)]
    rate: TickRate,
    /// The selected actor.
    #[serde(skip)]
    actor: Option<Name>,
}

/// The start of a phase, or a mark.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Milestone {
    /// Its tick.
    pub tick: Tick,
    /// The time of that tick.
    pub time: Seconds,
    /// Whom it is about, if anyone.
    pub actor: Option<Name>,
    /// The mark's label, or `phase` and the key's value.
    pub label: Name,
}

/// One of the main enemies, over all its lives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Enemy {
    /// Its name.
    pub actor: Name,
    /// The damage that it took.
    pub damage_taken: i64,
    /// For how long it had a source or a target.
    pub engaged_time: Seconds,
    /// How often its target changed.
    pub switches: u64,
    /// These actors were its target, longest first. There are at most 40.
    pub held_by: Vec<Holder>,
    /// Its first switch between two targets, or else the start of its fight.
    #[serde(skip)]
    tick: Tick,
}

/// One who was an enemy's target.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Holder {
    /// Its name.
    pub source: Name,
    /// It was the target for this long.
    pub time_as_target: Seconds,
}

/// Tells what happened in a recording.
///
/// A selected actor narrows it to that actor's pulls, enemies and findings, and to the deaths that it
/// died or dealt.
///
/// ```
/// use aggro_recorder::{session::record_in_memory, source::Scenario};
/// use aggro_replayer::diagnose::{Outcome, Selection, summary};
/// use aggro_replayer::timeline::Timeline;
///
/// let scenario = Scenario::parse(r#"
///     duration = 30
///     actors = [{ name = "Guard", team = "keep", tree = "guard" }, { name = "Thief", team = "party", hp = 5 }]
///     commands = [{ at = 1, actor = "Thief", do = "damage", target = "Guard", amount = 40 }]
/// "#)?;
/// let timeline = Timeline::from_bytes(record_in_memory(&scenario)?)?;
///
/// let story = summary(&timeline, &Selection::default(), ())?;
/// assert_eq!(story.pulls[0].outcome, Outcome::Wipe);
/// assert_eq!(story.deaths[0].killer.as_deref(), Some("Guard"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn summary(
    timeline: &Timeline,
    selection: &Selection,
    mut progress: impl Progress,
) -> Result<Summary, ScanError> {
    let (ticks, actor) = (selection.ticks_of(timeline)?, selection.actor_of(timeline)?);
    Ok(Summary::read(timeline, ticks, actor, None, &mut progress)?.0)
}

impl Summary {
    /// Reads a summary, and returns it with the survey that it was made from. Without `findings` it looks for them.
    pub(crate) fn read(
        timeline: &Timeline,
        ticks: RangeInclusive<Tick>,
        actor: Option<Name>,
        findings: Option<Vec<Finding>>,
        progress: &mut impl Progress,
    ) -> Result<(Self, Survey), ScanError> {
        // There are two scans, and each is half of the progress.
        let scope = Scope { actor, has_story: true, kept: Scope::FEW, ..Scope::default() };
        let (survey, integrity) =
            Survey::of(timeline, ticks.clone(), scope, &mut |bytes| progress.reached(bytes / 2))?;
        let second_half = |bytes: u64| progress.reached(timeline.size().midpoint(bytes));
        let findings = match findings {
            Some(findings) => findings,
            None => check(timeline, &Limits::default(), second_half)?.findings,
        };
        Ok((Self { integrity, ..Self::of(timeline, ticks, &survey, findings) }, survey))
    }

    /// The summary of `ticks`, from their survey and the findings of the recording.
    #[doc(hidden)]
    pub fn of(
        timeline: &Timeline,
        ticks: RangeInclusive<Tick>,
        survey: &Survey,
        mut findings: Vec<Finding>,
    ) -> Self {
        let (rate, actor, story) = (timeline.tick_rate(), survey.selected(), &survey.story);
        let is_selected = |name: &Name| actor.is_none_or(|actor| actor == name);
        findings.retain(|it| {
            it.tick <= *ticks.end() && it.end_tick >= *ticks.start() && it.actors.iter().any(is_selected)
        });
        let enemy_team = survey.enemy_team();
        let pulls = story.pulls.ended.iter().filter_map(|pull| Pull::of(pull, enemy_team, rate));
        let milestones = |is_phase: bool| {
            let marks = survey.marks.iter().filter(|(_, mark)| mark.is_phase == is_phase);
            let marks = marks.map(|&(tick, ref mark)| Milestone {
                tick,
                time: rate.time_of(tick),
                actor: mark.actor.clone(),
                label: mark.label.clone(),
            });
            marks.collect()
        };
        let enemies = survey.main_enemies().into_iter().take(MAIN_ENEMIES);
        Self {
            file: timeline.path().map(|path| path.display().to_string()),
            name: timeline.setup().name.clone(),
            from: rate.time_of(*ticks.start()),
            to: rate.time_of(*ticks.end()),
            hits: survey.totals.hits,
            damage: survey.totals.damage,
            healing: survey.totals.healing,
            switches: survey.switches().values().sum(),
            pulls: pulls.filter(|pull| pull.actors.iter().any(is_selected)).collect(),
            phases: milestones(true),
            marks: milestones(false),
            enemies: enemies.map(|enemy| Enemy::of(enemy, timeline)).collect(),
            deaths: story.deaths.clone(),
            findings,
            truncated: story.is_truncated() || survey.is_thinned(),
            integrity: Integrity::default(),
            enemy_team: enemy_team.cloned(),
            rate,
            actor: actor.cloned(),
        }
    }

    fn length(&self) -> Seconds {
        Seconds::from_nanos(self.to.nanos() - self.from.nanos())
    }

    fn is_of_an_enemy(&self, death: &Death) -> bool {
        match death.team {
            Some(_) => death.team == self.enemy_team,
            None => self.enemies.iter().any(|enemy| enemy.actor == death.actor),
        }
    }
}

impl Enemy {
    fn of(history: &History, timeline: &Timeline) -> Self {
        let stats = OwnerStats::of(history, &timeline.setup().rules, None);
        let holder = |source: super::SourceStats| {
            let time_as_target = source.time_as_target.filter(|&time| time > Seconds::ZERO)?;
            Some(Holder { source: source.source, time_as_target })
        };
        let mut held_by: Vec<_> = stats.sources.into_iter().filter_map(holder).collect();
        held_by.sort_by_key(|holder| Reverse(holder.time_as_target));
        held_by.truncate(HOLDERS);
        Self {
            actor: stats.owner,
            damage_taken: history.damage_taken,
            engaged_time: stats.engaged_time,
            switches: stats.switches,
            held_by,
            tick: history
                .first_switch()
                .or(history.fought.as_ref().map(|it| *it.start()))
                .unwrap_or_default(),
        }
    }
}
