//! The recorded commands under other settings.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use aggro_core::event::LifeChange;
use aggro_core::{Event, Name, Seconds, World};
use serde::Serialize;

use super::report::Frozen;
use super::stream::Extent;
use super::{Filter, Report, Trial, diff};
use crate::describe::{Clock, Figure, Plain, Table};
use crate::diagnose::follow::{Observer, follow};
use crate::diagnose::{ScanError, total_time};
use crate::survey::{History, Scope, Survey};
use crate::timeline::Timeline;

/// The most columns of time on a target, and the most deaths named in a row.
const TARGETS_SHOWN: usize = 8;
const DEATHS_SHOWN: usize = 3;

pub(super) const CAVEAT: &str =
    "Trees and targets react to the change. The recorded commands do not: players act as they did.";

/// How a fight went, in the figures that tuning is about.
#[derive(Clone, Debug, Default, Serialize)]
struct Outcome {
    /// Every change of target, the first and the last too.
    switches: u64,
    /// How long each actor was a target, summed over all owners. Pauses do not count.
    time_as_target: BTreeMap<Name, Seconds>,
    deaths: u64,
    /// When each actor first died.
    died: BTreeMap<Name, Seconds>,
}

impl Outcome {
    /// Of a recording, up to its first gap.
    fn of(timeline: &Timeline) -> Result<Self, ScanError> {
        let Some(last) = Extent::of(timeline)?.last else { return Ok(Self::default()) };
        let tally = Tally { survey: Survey::new(Scope { kept: 0, ..Scope::default() }), ..Tally::default() };
        let (mut tally, _) = follow(timeline, timeline.first_tick()..=last, &mut (), tally)?;
        std::mem::take(&mut tally.survey).histories().for_each(|owner| tally.add(owner));
        let time = |(target, ticks)| (target, total_time(ticks, timeline.tick_rate()));
        Ok(Self { time_as_target: tally.ticks_as_target.into_iter().map(time).collect(), ..tally.outcome })
    }

    /// Names the deaths that `rank` puts lowest.
    fn deaths_text<K: Ord>(&self, rank: impl Fn(&Name) -> K) -> String {
        let mut died: Vec<_> = self.died.iter().collect();
        died.sort_by_key(|(name, time)| (rank(name), **time));
        died.truncate(DEATHS_SHOWN);
        died.sort_by_key(|(_, time)| **time);
        let mut named: Vec<_> =
            died.iter().map(|(name, time)| format!("{name} at {}", Clock(**time))).collect();
        match self.deaths - named.len() as u64 {
            _ if named.is_empty() => named.push("none".to_owned()),
            0 => {}
            more => named.push(format!("{} more", Figure::count(more))),
        }
        named.join(", ")
    }
}

/// Adds up an outcome. It keeps no history of an actor that has gone.
#[derive(Default)]
struct Tally {
    survey: Survey,
    outcome: Outcome,
    ticks_as_target: BTreeMap<Name, u64>,
}

impl Tally {
    fn add(&mut self, owner: &History) {
        self.outcome.switches += owner.switch_count();
        for (name, source) in owner.sources.iter().filter(|(_, source)| source.ticks_as_target > 0) {
            *self.ticks_as_target.entry(name.clone()).or_default() += u64::from(source.ticks_as_target);
        }
    }
}

impl Observer for Tally {
    fn resume(&mut self, world: &World) {
        self.survey.resume(world);
    }

    fn event(&mut self, event: &Event, world: &World) {
        self.survey.event(event, world);
        if let Event::Life { actor, change: LifeChange::Death } = *event {
            let time = world.rules().tick_rate.time_of(world.tick());
            self.outcome.deaths += 1;
            self.outcome.died.entry(world.actor(actor).name().clone()).or_insert(time);
        }
    }

    fn after(&mut self, world: &World) -> std::io::Result<()> {
        self.survey.drop_histories(world).iter().for_each(|owner| self.add(owner));
        Ok(())
    }

    fn suspend(&mut self, world: &World) {
        self.survey.suspend(world);
    }
}

/// The actors that are one of many, as `Whelp` and `Whelp 2` are. Tables give their room to the others first.
pub(super) struct Crowds<'a>(BTreeMap<&'a str, usize>);

impl<'a> Crowds<'a> {
    /// Each name is given once.
    pub(super) fn of(names: impl Iterator<Item = &'a Name>) -> Self {
        let mut sizes = BTreeMap::new();
        names.for_each(|name| *sizes.entry(Self::stem(name)).or_default() += 1);
        Self(sizes)
    }

    pub(super) fn has(&self, name: &Name) -> bool {
        self.0.get(Self::stem(name)).is_some_and(|&size| size > 1)
    }

    fn stem(name: &Name) -> &str {
        name.trim_end_matches(|c: char| c.is_ascii_digit() || " #_-()".contains(c))
    }
}

/// A recording, and what its commands do under one or more changed setups.
///
/// It displays as a table, and for a single change as the first difference too.
#[derive(Debug, Serialize)]
pub struct WhatIf {
    #[serde(skip)]
    timeline: Timeline,
    recorded: Outcome,
    results: Vec<Variant>,
}

#[derive(Debug, Serialize)]
struct Variant {
    /// What was changed, in the user's words.
    label: String,
    #[serde(flatten)]
    outcome: Outcome,
    #[serde(flatten)]
    report: Report,
}

impl WhatIf {
    /// With no change tried yet.
    pub fn new(timeline: &Timeline) -> Result<Self, ScanError> {
        Ok(Self { timeline: timeline.clone(), recorded: Outcome::of(timeline)?, results: Vec::new() })
    }

    /// Adds the recording of a trial. `kept_at` is where the user will find it, if anywhere.
    pub fn add(
        &mut self,
        label: String,
        trial: &Trial,
        result: &Timeline,
        kept_at: Option<&Path>,
    ) -> Result<(), ScanError> {
        // A changed threshold shows in the margin of every switch. What matters is the switch itself.
        let mut filter = Filter::default();
        filter.ignores_margins = true;
        let mut report = diff(&self.timeline, result, &filter).with_paths(self.timeline.path(), kept_at);
        report.frozen = trial.frozen();
        self.results.push(Variant { label, outcome: Outcome::of(result)?, report });
        Ok(())
    }

    fn frozen(&self) -> Option<Frozen> {
        self.results.first().and_then(|variant| variant.report.frozen)
    }

    fn table(&self) -> Table {
        let outcomes =
            || [&self.recorded].into_iter().chain(self.results.iter().map(|variant| &variant.outcome));
        let mut longest = BTreeMap::<&Name, Seconds>::new();
        for (target, time) in outcomes().flat_map(|outcome| &outcome.time_as_target) {
            longest.entry(target).and_modify(|longest| *longest = (*longest).max(*time)).or_insert(*time);
        }
        let mut targets: Vec<_> = longest.keys().copied().collect();
        targets.sort_by_key(|target| std::cmp::Reverse(longest[target]));
        let others = targets.split_off(targets.len().min(TARGETS_SHOWN));

        let mut deaths = BTreeMap::<&Name, usize>::new();
        outcomes()
            .flat_map(|outcome| outcome.died.keys())
            .for_each(|name| *deaths.entry(name).or_default() += 1);
        let crowds = Crowds::of(deaths.keys().copied());
        // One who lives under some setting matters more than one who dies under all.
        let rank = |name: &Name| (crowds.has(name), deaths[name] > self.results.len());
        let has_deaths = self.frozen() != Some(Frozen::Game);

        let row = |label: &str, from: String, outcome: &Outcome| {
            let time_on = |targets: &[&Name]| {
                let times = targets.iter().filter_map(|target| outcome.time_as_target.get(*target));
                Clock(Seconds::from_nanos(times.fold(0, |sum, time| sum.saturating_add(time.nanos()))))
                    .to_string()
            };
            let times = targets.chunks(1).chain((!others.is_empty()).then_some(&others[..])).map(time_on);
            [label.to_owned(), from, Figure::count(outcome.switches).to_string()]
                .into_iter()
                .chain(times)
                .chain(has_deaths.then(|| outcome.deaths_text(rank)))
                .collect::<Vec<_>>()
        };
        let columns = targets
            .iter()
            .map(|target| format!("on {target}"))
            .chain((!others.is_empty()).then(|| "on others".to_owned()));
        let mut table = Table::new(&"<>>>>>>>>>>>"[..3 + targets.len() + others.len().min(1)]);
        table.row(
            ["", "differs from", "switches"]
                .map(str::to_owned)
                .into_iter()
                .chain(columns)
                .chain(has_deaths.then(|| "deaths".to_owned())),
        );
        table.row(row("as recorded", String::new(), &self.recorded));
        for Variant { label, outcome, report } in &self.results {
            let from = report
                .difference()
                .map_or_else(|| "never".to_owned(), |difference| Clock(difference.time()).to_string());
            table.row(row(label, from, outcome));
        }
        table
    }
}

impl fmt::Display for WhatIf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.table())?;
        if let [Variant { label, report, .. }] = &self.results[..] {
            match report.difference() {
                Some(_) => report.write_findings(f)?,
                None if report.settings().is_empty() => {
                    writeln!(f, "\nNothing changes: {} is what was recorded.", Plain(label))?;
                }
                None if self.frozen().is_some() => writeln!(f, "\nNo decision changes.")?,
                None => writeln!(f, "\nNothing changes: the fight goes just as it was recorded.")?,
            }
        }
        match self.frozen() {
            None => writeln!(f, "\n{CAVEAT}"),
            Some(Frozen::Game) => writeln!(f, "\n{CAVEAT}\n{}", Frozen::Game.caveat()),
            Some(frozen) => writeln!(f, "\n{}", frozen.caveat()),
        }
    }
}
