//! Fills plots in one scan.

use std::io;
use std::sync::Arc;

use aggro_core::{Event, Milli, Name, Tick, World, event};

use super::{Line, MAX_LINES, MAX_SWITCHES, Plot, Point, Sample, Switch};
use crate::describe::SwitchSentence;
use crate::diagnose::follow::{Observer, follow};
use crate::diagnose::{Explanation, Progress, ScanError};
use crate::rules::KnownRules;
use crate::situation::Situation;
use crate::timeline::Timeline;

/// Gives each of `plots` its samples and its switches.
pub(in crate::export) fn sample(
    timeline: &Timeline,
    plots: Vec<Plot>,
    progress: &mut impl Progress,
) -> Result<Vec<Plot>, ScanError> {
    let (first, last) =
        (plots.iter().map(|it| *it.ticks.start()).min(), plots.iter().map(|it| *it.ticks.end()).max());
    let Some((first, last)) = first.zip(last) else { return Ok(plots) };
    let start = |plot: Plot| Filling {
        next: *plot.ticks.start(),
        damage: vec![0; plot.sources.len()],
        switches: Vec::new(),
        follows_gap: false,
        plot,
    };
    let sampler = Sampler { plots: plots.into_iter().map(start).collect(), rules: timeline.known_rules() };
    let (sampler, _) = follow(timeline, first..=last, progress, sampler)?;
    Ok(sampler.plots.into_iter().map(|filling| filling.plot).collect())
}

struct Sampler {
    plots: Vec<Filling>,
    rules: Arc<KnownRules>,
}

struct Filling {
    plot: Plot,
    /// The tick of the next regular sample.
    next: Tick,
    /// What each of the plot's sources has dealt so far.
    damage: Vec<i64>,
    /// This tick's. Their sentences need the world after it.
    switches: Vec<event::Switch>,
    follows_gap: bool,
}

impl Observer for Sampler {
    fn resume(&mut self, _: &World) {
        self.plots.iter_mut().for_each(|filling| filling.follows_gap = true);
    }

    fn wakes(&self) -> Option<Tick> {
        self.plots.iter().filter_map(Filling::due).min()
    }

    fn event(&mut self, event: &Event, world: &World) {
        let name = |id| world.actor(id).name();
        let filling_of = |id| self.plots.iter().position(|it| it.plot.owner == *name(id));
        match *event {
            Event::Switch(ref switch) => {
                if let Some(place) = filling_of(switch.owner) {
                    self.plots[place].switches.push(switch.clone());
                }
            }
            Event::Damage { source: Some(source), target, amount, .. } => {
                if let Some(Filling { plot, damage, .. }) =
                    filling_of(target).map(|place| &mut self.plots[place])
                    && let Some(line) = plot.sources.iter().position(|known| known == name(source))
                {
                    damage[line] = damage[line].saturating_add(amount);
                }
            }
            _ => {}
        }
    }

    fn after(&mut self, world: &World) -> io::Result<()> {
        for filling in &mut self.plots {
            let has_switched = filling.add_switches(world);
            if filling.due().is_some_and(|due| due <= world.tick())
                || (has_switched && filling.plot.is_explained)
            {
                filling.add_sample(world, &self.rules);
            }
        }
        Ok(())
    }
}

impl Filling {
    fn due(&self) -> Option<Tick> {
        let next = self.plot.extra_ticks.last().map_or(self.next, |&extra| extra.min(self.next));
        self.plot.ticks.contains(&next).then_some(next)
    }

    /// Tells whether it added any.
    fn add_switches(&mut self, world: &World) -> bool {
        let before = self.plot.switches.len();
        for switch in self.switches.drain(..).take(MAX_SWITCHES - before) {
            let last = world.actor(switch.owner).last_switch().filter(|last| last.switch == switch);
            let sentence =
                last.map_or(SwitchSentence::new(&switch, world), |last| SwitchSentence::of_last(last, world));
            let own = last.and_then(|last| last.own_cause.as_deref());
            let cause = own.unwrap_or(match switch.cause {
                Some(event::Cause::Reset) if world.actor(switch.owner).is_dead() => "died",
                Some(cause) => cause.as_str(),
                None => "cause unknown",
            });
            let cause = format!("{cause}{}", if switch.inferred { " (inferred)" } else { "" });
            self.plot.switches.push(Switch { tick: world.tick(), cause, sentence: sentence.to_string() });
        }
        self.plot.switches.len() > before
    }

    fn add_sample(&mut self, world: &World, rules: &KnownRules) {
        let (plot, now) = (&mut self.plot, world.tick());
        if self.next <= now {
            self.next = now.after(plot.stride).min(*plot.ticks.end()).max(now.after(1));
        }
        while plot.extra_ticks.pop_if(|tick| *tick <= now).is_some() {}
        if !plot.ticks.contains(&now) {
            return;
        }
        let situation = |name: &Name| Some(Situation::of(world, world.named(name)?, rules));
        let (place, owner) = (plot.samples.len(), situation(&plot.owner));
        let add = |lines: &mut Vec<Line>, name: &Name, point: Option<Point>| {
            let Some(point) = point else { return };
            match lines.iter().position(|line| line.name == *name) {
                Some(line) => lines[line].points.push((place, point)),
                None if lines.len() <= MAX_LINES => {
                    lines.push(Line { name: name.clone(), points: vec![(place, point)] });
                }
                None => {}
            }
        };
        for name in std::iter::once(&plot.owner).chain(&plot.sources) {
            let present = situation(name).filter(|it| it.owner.is_present());
            add(&mut plot.health, name, present.and_then(|it| it.health()).map(Point::Value));
        }
        for (source, &damage) in plot.sources.iter().zip(&self.damage) {
            add(&mut plot.threat, source, owner.as_ref().and_then(|owner| threat(owner, source)));
            add(&mut plot.damage, source, Some(Point::Value(Milli::whole(damage))));
        }
        for (option, score) in owner.iter().filter_map(Situation::main_scores).flat_map(|it| it.scores.iter())
        {
            add(&mut plot.scores, option, Some(Point::Value(*score)));
        }
        let owner = owner.as_ref();
        plot.samples.push(Sample {
            tick: now,
            target: owner.and_then(Situation::target).map(|target| target.name().clone()),
            is_forced: owner.is_some_and(|owner| owner.forcing().is_some()),
            follows_gap: std::mem::take(&mut self.follows_gap),
            died: owner.filter(|it| it.owner.is_dead()).map(|it| it.owner.life_changed()),
            health: owner.and_then(Situation::health),
            explanation: owner.filter(|_| plot.is_explained).map(|owner| {
                let mut explanation = Explanation::in_situation(owner);
                explanation.contenders.truncate(MAX_LINES);
                explanation.contenders.shrink_to_fit();
                explanation
            }),
        });
    }
}

/// The threat of `source`, without the bonus of its taunt.
fn threat(situation: &Situation<'_>, source: &Name) -> Option<Point> {
    let threat = situation.threat(source)?;
    let taunt = situation.world.id_of(source).and_then(|id| situation.taunt_by(id));
    let is_forcing = situation.forcing().is_some_and(|forcing| forcing.source.name() == source);
    Some(match taunt {
        Some(_) if is_forcing && !situation.is_complete() => Point::Taunting(threat),
        _ => Point::Value((threat - taunt.map_or(Milli::ZERO, |taunt| taunt.amount)).max(Milli::ZERO)),
    })
}
