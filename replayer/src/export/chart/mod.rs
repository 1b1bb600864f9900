//! A chart for a bug report: a panel for each of the busiest owners, with a line for each source,
//! the target as a band, and each switch marked with its cause.
//!
//! A panel holds a fixed number of samples, however long the recording is.

mod draw;
mod markup;

use std::cmp::Reverse;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::sync::Arc;

use aggro_core::event::{Cause, Switch};
use aggro_core::{Event, Milli, Name, Tick, World};

use super::Part;
use crate::describe::SwitchSentence;
use crate::diagnose::follow::{Observer, follow};
use crate::diagnose::{Progress, ScanError};
use crate::rules::KnownRules;
use crate::situation::Situation;
use crate::survey::{History, Scope};
use crate::timeline::Integrity;

const MAX_PANELS: usize = 4;
/// About one to a pixel.
const MAX_SAMPLES: u32 = 900;
const MAX_MARKS: usize = 1000;

pub(super) fn write(
    part: &Part<'_>,
    out: &mut impl Write,
    progress: &mut impl Progress,
) -> Result<Integrity, ScanError> {
    let survey = part.survey(Scope { kept: Scope::FEW, ..Scope::default() }, progress)?;
    let mut owners = survey.owners();
    if let Some(selected) = owners.iter().find(|owner| Some(&owner.name) == part.actor.as_ref()) {
        owners = vec![selected];
    }
    owners.sort_by_key(|owner| Reverse(owner.importance()));

    let left_out = owners.len().saturating_sub(MAX_PANELS) + survey.dropped_owners as usize;
    let chart = Chart {
        panels: owners.iter().take(MAX_PANELS).map(|owner| Panel::new(owner, &part.ticks)).collect(),
        left_out,
        rules: part.timeline.known_rules(),
        switches: Vec::new(),
    };
    let (chart, integrity) = follow(part.timeline, part.ticks.clone(), progress, chart)?;
    out.write_all(draw::chart(&chart, part.timeline.setup()).as_bytes())?;
    Ok(integrity)
}

struct Chart {
    panels: Vec<Panel>,
    /// How many owners have no panel.
    left_out: usize,
    rules: Arc<KnownRules>,
    /// This tick's, by panel. Their sentences need the world after it.
    switches: Vec<(usize, Switch)>,
}

struct Panel {
    owner: Name,
    ticks: RangeInclusive<Tick>,
    lines: Vec<Line>,
    samples: Vec<Sample>,
    next: Tick,
    marks: Vec<Mark>,
    switches: u64,
    /// Whether ticks were lost since the last sample.
    broken: bool,
}

struct Line {
    source: Name,
    /// One for each sample.
    points: Vec<Option<Point>>,
}

/// A taunt's bonus would flatten every other line, so it never sets the scale.
#[derive(Clone, Copy)]
enum Point {
    Threat(Milli),
    /// A trace's, which cannot be told apart from the bonus in it.
    OffScale,
}

#[derive(Clone, Copy)]
struct Sample {
    tick: Tick,
    /// An index into the panel's lines.
    target: Option<usize>,
    taunted: bool,
    after_gap: bool,
}

struct Mark {
    tick: Tick,
    cause: Option<Cause>,
    inferred: bool,
    sentence: String,
}

impl Observer for Chart {
    fn wakes(&self) -> Option<Tick> {
        self.panels.iter().filter(|panel| panel.ticks.contains(&panel.next)).map(|panel| panel.next).min()
    }

    fn event(&mut self, event: &Event, world: &World) {
        let name = |id| world.actor(id).name();
        let panel_of = |owner| self.panels.iter().position(|panel| panel.owner == *name(owner));
        if let Event::Switch(switch) = event {
            self.switches.extend(panel_of(switch.owner).map(|panel| (panel, switch.clone())));
        }
    }

    fn after(&mut self, world: &World) -> io::Result<()> {
        for (panel, switch) in self.switches.drain(..) {
            let marks = &mut self.panels[panel].marks;
            if marks.len() < MAX_MARKS {
                let sentence = SwitchSentence::new(&switch, world).to_string();
                marks.push(Mark {
                    tick: world.tick(),
                    cause: switch.cause,
                    inferred: switch.inferred,
                    sentence,
                });
            }
        }
        let is_due = |panel: &&mut Panel| panel.next <= world.tick() && panel.ticks.contains(&world.tick());
        self.panels.iter_mut().filter(is_due).for_each(|panel| panel.sample(world, &self.rules));
        Ok(())
    }

    fn resume(&mut self, world: &World) {
        for panel in &mut self.panels {
            (panel.next, panel.broken) = (panel.next.max(world.tick()), true);
        }
    }
}

impl Panel {
    /// An owner that is busy for only a little of the period gets that part, with a margin.
    fn new(history: &History, period: &RangeInclusive<Tick>) -> Self {
        let (first, last) = history.fought.as_ref().unwrap_or(period).clone().into_inner();
        let margin =
            (last.since(first) / 4).max(period.end().since(*period.start()) / 500).max(MAX_SAMPLES / 2);
        let narrow = Tick(first.0.saturating_sub(margin / 4)).max(*period.start())
            ..=last.after(margin).min(*period.end());
        let is_brief = narrow.end().since(*narrow.start()) < period.end().since(*period.start()) / 4;
        let ticks = if is_brief { narrow } else { period.clone() };
        let line = |source| Line { source, points: Vec::new() };
        Self {
            owner: history.name.clone(),
            next: *ticks.start(),
            ticks,
            lines: history.contenders.iter().cloned().map(line).collect(),
            samples: Vec::new(),
            marks: Vec::new(),
            switches: history.switch_count(),
            broken: false,
        }
    }

    fn line_of(&self, source: &Name) -> Option<usize> {
        self.lines.iter().position(|line| line.source == *source)
    }

    fn sample(&mut self, world: &World, rules: &KnownRules) {
        let (now, end) = (world.tick(), *self.ticks.end());
        let step = end.since(*self.ticks.start()).div_ceil(MAX_SAMPLES).max(1);
        self.next = now.after(step).min(end).max(now.after(1));

        let situation = world.named(&self.owner).map(|owner| Situation::of(world, owner, rules));
        let situation = situation.as_ref();
        let target = situation.and_then(Situation::target).and_then(|target| self.line_of(target.name()));
        let taunted = situation.is_some_and(|situation| situation.forcing().is_some());
        self.samples.push(Sample { tick: now, target, taunted, after_gap: std::mem::take(&mut self.broken) });
        for line in &mut self.lines {
            line.points.push(situation.and_then(|situation| line.point(situation)));
        }
    }
}

impl Line {
    fn point(&self, situation: &Situation<'_>) -> Option<Point> {
        let threat = situation.threat(&self.source)?;
        let taunt =
            situation.taunt().filter(|taunt| situation.world.actor(taunt.source).name() == &self.source);
        let bonus = situation.world.id_of(&self.source).and_then(|id| situation.taunt_by(id));
        let bonus = bonus.map_or(Milli::ZERO, |taunt| taunt.amount);
        Some(match taunt {
            Some(_) if !situation.is_complete() => Point::OffScale,
            _ => Point::Threat((threat - bonus).max(Milli::ZERO)),
        })
    }
}
