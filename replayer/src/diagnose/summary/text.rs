//! A summary in words. The text, the viewer's overview and the report all show these same rows.

use std::cmp::Reverse;
use std::fmt;
use std::ops::RangeInclusive;

use aggro_core::{Name, Seconds, Tick, TickRate};

use super::{Enemy, Milestone, Outcome, Pull, Summary};
use crate::describe::{Clock, Figure, Plain, Table, clause, counted};
use crate::diagnose::Finding;
use crate::survey::Death;

const HOLDERS_NAMED: usize = 4;

/// A part of a summary, as a table.
#[derive(Clone, Debug)]
pub struct Section<'s> {
    /// Its heading.
    pub title: &'static str,
    /// What each column holds.
    pub columns: &'static [&'static str],
    /// A `<` or a `>` for each column's alignment.
    pub layout: &'static str,
    /// Its rows, in order.
    pub entries: Vec<Entry<'s>>,
    /// How many rows the text shows.
    room: usize,
}

/// A row of a section, with the moment that it is about.
#[derive(Clone, Debug)]
pub struct Entry<'s> {
    /// Where to look.
    pub tick: Tick,
    /// The stretch of time that it is about, if it is a pull.
    pub span: Option<RangeInclusive<Tick>>,
    /// Whom to watch there.
    pub actor: Option<&'s Name>,
    /// What it says.
    pub cells: Vec<String>,
    /// A further sentence.
    pub detail: Option<&'s str>,
    /// Whether it is bad news: a wipe, a death on the party's side, or a finding.
    pub is_alarming: bool,
    /// The death that it tells of.
    pub death: Option<&'s Death>,
    /// Where there is no room for all, the alarming rows are shown, and then the heaviest.
    weight: i64,
}

impl<'s> Entry<'s> {
    fn new(tick: Tick, actor: Option<&'s Name>, cells: impl Into<Vec<String>>) -> Self {
        Self {
            tick,
            span: None,
            actor,
            cells: cells.into(),
            detail: None,
            is_alarming: false,
            death: None,
            weight: 0,
        }
    }

    fn of_pull(pull: &'s Pull) -> Self {
        let cells = [
            moment(pull.from),
            rough(pull.length()),
            pull.sides(),
            format!("{}: {}", pull.outcome, pull.message),
        ];
        let entry = Self::new(pull.enemy_tick, Some(&pull.enemy), cells);
        Self {
            is_alarming: pull.outcome == Outcome::Wipe,
            weight: pull.damage,
            span: Some(pull.tick..=pull.end_tick),
            ..entry
        }
    }

    fn of_milestone(milestone: &'s Milestone) -> Self {
        let (actor, label) = (milestone.actor.as_ref(), &milestone.label);
        let text = actor.map_or_else(|| label.to_string(), |actor| format!("{actor}: {label}"));
        Self::new(milestone.tick, actor, [moment(milestone.time), text])
    }

    fn of_enemy(enemy: &'s Enemy) -> Self {
        let named = enemy.held_by.iter().take(HOLDERS_NAMED);
        let mut holders: Vec<_> =
            named.map(|it| format!("{} ({})", it.source, rough(it.time_as_target))).collect();
        if enemy.held_by.len() > HOLDERS_NAMED {
            holders.push("and others".to_owned());
        }
        let held = if holders.is_empty() {
            "no target recorded".to_owned()
        } else {
            format!("held by {}", holders.join(", "))
        };
        let damage = format!("took {}", Figure::whole(enemy.damage_taken));
        Self::new(
            enemy.tick,
            Some(&enemy.actor),
            [enemy.actor.to_string(), damage, counted(enemy.switches, "switch"), held],
        )
    }

    /// Its message is about its worst time.
    fn of_finding(finding: &'s Finding, rate: TickRate) -> Self {
        let more =
            (finding.actors.len() > 1).then(|| format!("{} more", Figure::count(finding.actors.len() - 1)));
        let cells = [
            moment(finding.worst_time),
            format!("{}: {}{}", finding.code, finding.actor, clause(" and ", more)),
        ];
        let entry = Self::new(rate.tick_at(finding.worst_time), Some(&finding.actor), cells);
        Self { detail: Some(&finding.message), is_alarming: true, ..entry }
    }
}

/// A time to a tenth of a second, rounded down.
fn moment(time: Seconds) -> String {
    Clock(Seconds::from_millis(time.nanos() / 100_000_000 * 100)).to_string()
}

/// A duration to the nearest second, or to a tenth if it is short.
pub(super) fn rough(time: Seconds) -> String {
    let step = if time < Seconds::from_millis(10_000) { 100 } else { 1000 };
    Clock(Seconds::from_millis((time.nanos() / 1_000_000 + step / 2) / step * step)).to_string()
}

/// `3 pulls (2 victory, 1 wipe)`.
pub(super) fn pulls_phrase<'a>(outcomes: impl Iterator<Item = &'a Outcome>) -> String {
    let mut outcomes: Vec<_> = outcomes.collect();
    outcomes.sort();
    let kinds =
        outcomes.chunk_by(|a, b| a == b).map(|same| format!("{} {}", same[0], Figure::count(same.len())));
    match outcomes[..] {
        [] => "no fighting".to_owned(),
        [only] => format!("1 pull ({only})"),
        _ => format!("{} ({})", counted(outcomes.len() as u64, "pull"), kinds.collect::<Vec<_>>().join(", ")),
    }
}

impl Summary {
    /// The whole in one line: `1:02 long, 1 pull (victory), 3 deaths, 0 findings`.
    #[doc(hidden)]
    pub fn headline(&self) -> String {
        format!(
            "{} long, {}, {}, {}",
            rough(self.length()),
            pulls_phrase(self.pulls.iter().map(|pull| &pull.outcome)),
            counted(self.deaths.len() as u64, "death"),
            counted(self.findings.len() as u64, "finding"),
        )
    }

    pub(crate) fn title(&self) -> &str {
        Some(self.name.as_str())
            .filter(|name| !name.is_empty())
            .or(self.file.as_deref())
            .unwrap_or("The fight")
    }

    /// Its totals in one line.
    #[doc(hidden)]
    pub fn figures(&self) -> String {
        let (damage, healing) = (Figure::whole(self.damage), Figure::whole(self.healing));
        format!(
            "{} for {damage} damage, {healing} healed, {}",
            counted(self.hits, "hit"),
            counted(self.switches, "switch")
        )
    }

    /// Its sections that have any rows.
    #[doc(hidden)]
    pub fn sections(&self) -> Vec<Section<'_>> {
        let section =
            |title, columns, layout, room, entries| Section { title, columns, layout, entries, room };
        let mut milestones: Vec<_> = self.phases.iter().chain(&self.marks).map(Entry::of_milestone).collect();
        milestones.sort_by_key(|entry| entry.tick);
        let mut findings: Vec<_> = self.findings.iter().map(|it| Entry::of_finding(it, self.rate)).collect();
        findings.sort_by_key(|entry| entry.tick);
        let pulls = self.pulls.iter().map(Entry::of_pull).collect();
        let enemies = self.enemies.iter().map(Entry::of_enemy).collect();
        let deaths = self.deaths.iter().map(|death| self.death_entry(death)).collect();
        let mut sections = vec![
            section("Pulls", &["Start", "Length", "Who fought", "Outcome"][..], ">><<", 10, pulls),
            section("Phases and marks", &["Time", "Phase or mark"], "><", 5, milestones),
            section(
                "Main enemies",
                &["Enemy", "Damage", "Switches", "Time as its target"],
                "<<><",
                4,
                enemies,
            ),
            section("Deaths", &["Time", "Death and recap"], "><", 5, deaths),
            section("Findings", &["Time", "Finding"], "><", 3, findings),
        ];
        sections.retain(|section| !section.entries.is_empty());
        sections
    }

    fn death_entry<'s>(&self, death: &'s Death) -> Entry<'s> {
        let enemy = self.enemies.iter().find(|enemy| enemy.actor == death.actor);
        let is_enemy = self.is_of_an_enemy(death);
        Entry {
            detail: death.reason.as_deref().filter(|_| !is_enemy),
            is_alarming: !is_enemy,
            death: Some(death),
            weight: enemy.map_or(death.killer.is_some().into(), |enemy| enemy.damage_taken),
            ..Entry::new(death.tick, Some(&death.actor), [moment(death.time), death.clause()])
        }
    }
}

impl<'s> Section<'s> {
    /// The `count` rows that matter most, in their order.
    pub fn most_notable(&self, count: usize) -> Vec<&Entry<'s>> {
        let mut rows: Vec<_> = self.entries.iter().enumerate().collect();
        rows.sort_by_key(|(_, entry)| Reverse((entry.is_alarming, entry.weight)));
        rows.truncate(count);
        rows.sort_by_key(|&(place, _)| place);
        rows.into_iter().map(|(_, entry)| entry).collect()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: {}\n  {}", Plain(self.title()), self.headline(), self.figures())?;
        for section in self.sections() {
            let (rows, total) = (section.most_notable(section.room), section.entries.len());
            let cut = format!(" ({} of {}; --json has all)", rows.len(), Figure::count(total));
            writeln!(f, "\n{}{}", section.title, if rows.len() < total { &cut } else { "" })?;
            let mut table = Table::new(section.layout);
            for entry in rows {
                table.row(&entry.cells);
                entry.detail.iter().for_each(|detail| table.row(["", &format!("  {detail}")]));
            }
            write!(f, "{table:2}")?;
        }
        if let Some(death) = self.deaths.iter().rfind(|death| Some(&death.actor) == self.actor.as_ref()) {
            write!(f, "\n{death}")?;
        }
        if self.truncated {
            writeln!(f, "\nThere is more than a summary keeps. Narrow it with --from and --to.")?;
        }
        Ok(())
    }
}
