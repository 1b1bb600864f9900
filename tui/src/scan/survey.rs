//! What the timeline shows of a whole recording.
//!
//! It is read a part at a time, so it fills in as the viewer runs and goes on when a file grows.
//! Past [`MAX_NOTES`] it is **thinned**: of the like notes within one **grain** of ticks, one is kept.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use aggro_core::event::{LifeChange, Switch, ThreatChange, ThreatReason};
use aggro_core::{ActorId, Event, Flow, Name, Tick, World};
use aggro_replayer::diagnose::{Checker, Finding, Limits};
use aggro_replayer::timeline::{Gap, Item, Timeline};

use super::Who;
use crate::scale::Extent;
use crate::work::{Fault, Stop};

/// How many events make a part.
const PART: usize = 500_000;
const MAX_NOTES: usize = 1_000_000;
/// Actors beyond these have no lane. Thinned to the utmost, their notes still fit.
const MAX_HISTORIES: usize = 100_000;
/// Enough to zoom in on.
const MAX_HIT_COUNTS: usize = 20_000;

/// A mark on the timeline. Where two share a column, the later kind shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Sign {
    Pause,
    /// A finding about another actor than the watched one.
    Elsewhere,
    Note,
    Switch,
    Taunt,
    Death,
    Gap,
    Finding,
    Bookmark,
    Difference,
}

#[derive(Default)]
pub(crate) struct Survey {
    /// The last tick that it covers.
    pub(crate) through: Option<Tick>,
    pub(crate) histories: HashMap<Name, History>,
    pub(crate) flows: Vec<(Tick, Flow)>,
    pub(crate) notes: Vec<(Tick, Sign)>,
    pub(crate) gaps: Vec<Gap>,
    /// By time.
    pub(crate) findings: Vec<Finding>,
    /// What the next part goes on checking with.
    pub(crate) checker: Option<Checker>,
    /// A trace may log none.
    pub(crate) has_threat: bool,
    /// The running total of hits and heals, so that a column of the timeline costs one look-up.
    hits: Vec<(Tick, u64)>,
    /// The logarithms of the ticks in a grain: of `hits`, and of the rest.
    hits_grain_bits: u32,
    grain_bits: u32,
}

/// One actor's part in the fight.
#[derive(Default)]
pub(crate) struct History {
    pub(crate) targets: Vec<(Tick, Option<Who>)>,
    pub(crate) signs: Vec<(Tick, Sign)>,
    /// From its first switch or wound to its last.
    pub(crate) engaged: Option<Extent>,
    /// Its first switch from one target to another.
    first_contest: Option<Tick>,
    /// Its switches, those between two targets counting most.
    fickleness: u64,
    wounds: u64,
}

/// The part of the survey that starts at `from`. `checker` is that of the part before.
pub(crate) fn read_part(
    timeline: &Timeline,
    from: Tick,
    checker: Option<Checker>,
    stop: &Stop,
) -> Result<Survey, Fault> {
    let (mut part, mut events, mut through) = (Survey::default(), 0, timeline.last_tick());
    let mut cursor = timeline.cursor(from..)?;
    // Under a size cap, the start of a live file can overtake the survey.
    let checker = checker.filter(|_| from > timeline.first_tick());
    let mut checker = checker.unwrap_or_else(|| {
        part.note_targets(cursor.world(), from);
        Checker::new(cursor.world(), &Limits::default())
    });
    while let Some(item) = cursor.next()? {
        stop.check()?;
        checker.feed(&item)?;
        match item {
            Item::Step(step) => {
                step.events.iter().for_each(|event| part.note(event, step.world));
                events += step.events.len();
                if events >= PART {
                    through = step.tick;
                    break;
                }
            }
            Item::Gap(gap) => part.gaps.push(gap),
            Item::Keyframe(keyframe) if part.gaps.last().is_some_and(|gap| gap.last == keyframe.tick()) => {
                part.note_targets(&keyframe.load()?.world, keyframe.tick());
            }
            Item::Keyframe(_) => {}
        }
    }
    Ok(Survey { through: Some(through), findings: checker.findings(through), checker: Some(checker), ..part })
}

impl Survey {
    fn history(&mut self, world: &World, id: ActorId) -> &mut History {
        self.histories.entry(world.actor(id).name().clone()).or_default()
    }

    /// For where the switches before are lost.
    fn note_targets(&mut self, world: &World, tick: Tick) {
        for owner in world.actors().iter().filter(|actor| actor.last_switch().is_some()) {
            let target = owner.target().map(|id| world.actor(id).into());
            self.history(world, owner.id()).targets.push((tick, target));
        }
    }

    fn note(&mut self, event: &Event, world: &World) {
        let tick = world.tick();
        self.has_threat |= matches!(event, Event::Threat(_));
        if matches!(event, Event::Damage { .. } | Event::Heal { .. }) {
            match self.hits.last_mut() {
                Some((last, total)) if *last == tick => *total += 1,
                _ => self.hits.push((tick, self.hits_by(tick) + 1)),
            }
        }
        match *event {
            Event::Switch(Switch { owner, from, to, .. }) => {
                let history = self.history(world, owner);
                history.targets.push((tick, to.map(|id| world.actor(id).into())));
                history.signs.push((tick, Sign::Switch));
                history.first_contest = history.first_contest.or(from.and(to).map(|_| tick));
                history.fickleness += if from.and(to).is_some() { 4 } else { 1 };
                history.engage(Extent::at(tick));
            }
            Event::Damage { target, .. } => {
                let history = self.history(world, target);
                history.wounds += 1;
                history.engage(Extent::at(tick));
            }
            Event::Taunt { target, .. } => self.history(world, target).signs.push((tick, Sign::Taunt)),
            Event::Life { actor, change: LifeChange::Death }
            | Event::Threat(ThreatChange { owner: actor, reason: ThreatReason::Died, .. }) => {
                self.history(world, actor).signs.push((tick, Sign::Death));
            }
            Event::Mark { .. } => self.notes.push((tick, Sign::Note)),
            Event::Flow(flow) => self.flows.push((tick, flow)),
            _ => {}
        }
    }

    /// Takes in the part that follows.
    pub(crate) fn extend(&mut self, part: Self) {
        (self.through, self.findings, self.checker) = (part.through, part.findings, part.checker);
        self.has_threat |= part.has_threat;
        self.flows.extend(part.flows);
        self.notes.extend(part.notes);
        self.gaps.extend(part.gaps);
        for (name, later) in part.histories {
            if self.histories.len() < MAX_HISTORIES || self.histories.contains_key(&name) {
                self.histories.entry(name).or_default().extend(later);
            }
        }
        let before = self.hits_by(Tick(u32::MAX));
        self.hits.extend(part.hits.into_iter().map(|(tick, count)| (tick, before + count)));
        while self.hits.len() > MAX_HIT_COUNTS {
            self.hits_grain_bits += 1;
            thin(&mut self.hits, self.hits_grain_bits, |_| ());
        }
        self.thin_to(MAX_NOTES);
    }

    /// How many hits and heals there have been by `tick`.
    pub(crate) fn hits_by(&self, tick: Tick) -> u64 {
        latest(&self.hits, tick).copied().unwrap_or(0)
    }

    fn len(&self) -> usize {
        let own = self.histories.values().map(|history| history.targets.len() + history.signs.len());
        own.sum::<usize>() + self.flows.len() + self.notes.len()
    }

    fn thin_to(&mut self, limit: usize) {
        while self.len() > limit && self.grain_bits < u32::BITS - 1 {
            self.grain_bits += 1;
            let bits = self.grain_bits;
            thin(&mut self.flows, bits, |_| ());
            thin(&mut self.notes, bits, |&sign| sign);
            for history in self.histories.values_mut() {
                thin(&mut history.targets, bits, |_| ());
                thin(&mut history.signs, bits, |&sign| sign);
            }
        }
    }

    pub(crate) fn is_thinned(&self) -> bool {
        self.grain_bits > 0
    }

    /// Which of its owner's switches the latest by `tick` is, and of how many, while all are kept.
    pub(crate) fn count_switches(&self, owner: &Name, tick: Tick) -> Option<(usize, usize)> {
        let signs = &self.histories.get(owner).filter(|_| !self.is_thinned())?.signs;
        let switches = || signs.iter().filter(|(_, sign)| *sign == Sign::Switch);
        Some((switches().take_while(|(at, _)| *at <= tick).count(), switches().count()))
    }

    /// The owner that is fought hardest and changes its mind most. Those that are in a fight at
    /// `tick` come first, and then those that have a finding.
    pub(crate) fn most_interesting(&self, tick: Option<Tick>) -> Option<&Name> {
        let faulty: HashSet<_> = self.findings.iter().map(|finding| &finding.actor).collect();
        let interest = |name, history: &History| {
            let in_fight = history.engaged.zip(tick).is_some_and(|(engaged, tick)| engaged.contains(tick));
            let has_target = tick.is_some_and(|tick| history.target_at(tick).is_some());
            let has_fought = history.engaged.zip(tick).is_some_and(|(engaged, tick)| engaged.first <= tick);
            (
                [in_fight, has_target, has_fought],
                faulty.contains(name),
                history.fickleness.saturating_mul(1 + history.wounds),
            )
        };
        let owners = self.histories.iter().filter(|(_, history)| history.fickleness > 0);
        owners
            .max_by_key(|&(name, history)| (interest(name, history), std::cmp::Reverse(name)))
            .map(|(name, _)| name)
    }
}

impl History {
    fn engage(&mut self, later: Extent) {
        self.engaged = Some(Extent { first: self.engaged.unwrap_or(later).first, last: later.last });
    }

    fn extend(&mut self, later: Self) {
        self.targets.extend(later.targets);
        self.signs.extend(later.signs);
        self.first_contest = self.first_contest.or(later.first_contest);
        self.fickleness += later.fickleness;
        self.wounds += later.wounds;
        later.engaged.into_iter().for_each(|extent| self.engage(extent));
    }

    /// Each target that it chose after `before` and by `last`, however briefly.
    pub(crate) fn chosen_between(&self, before: Tick, last: Tick) -> impl DoubleEndedIterator<Item = &Who> {
        let [start, end] = [before, last].map(|tick| self.targets.partition_point(|&(at, _)| at <= tick));
        self.targets[start.min(end)..end].iter().filter_map(|(_, target)| target.as_ref())
    }

    pub(crate) fn target_at(&self, tick: Tick) -> Option<&Who> {
        latest(&self.targets, tick)?.as_ref()
    }

    /// Its first switch between two targets, else its first choice of one.
    pub(crate) fn first_switch(&self) -> Option<Tick> {
        self.first_contest.or(self.targets.first().map(|&(tick, _)| tick))
    }
}

/// The last note by `tick`.
fn latest<T>(notes: &[(Tick, T)], tick: Tick) -> Option<&T> {
    notes[..notes.partition_point(|&(at, _)| at <= tick)].last().map(|(_, note)| note)
}

/// Keeps the last note of each kind in each grain.
fn thin<T, K: Eq + Hash>(notes: &mut Vec<(Tick, T)>, grain_bits: u32, kind: impl Fn(&T) -> K) {
    let mut seen = HashSet::new();
    notes.reverse();
    notes.retain(|(tick, note)| seen.insert((tick.0 >> grain_bits, kind(note))));
    notes.reverse();
    notes.shrink_to_fit();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_rare_signs_and_stops_counting_switches() {
        let (mut survey, guard) = (Survey::default(), Name::from("Guard"));
        let sign = |tick| if tick == 500 { Sign::Death } else { Sign::Switch };
        let signs = (0..1000).map(|tick| (Tick(tick), sign(tick))).collect();
        survey.histories.insert(guard.clone(), History { signs, ..History::default() });
        assert_eq!(survey.count_switches(&guard, Tick(9)), Some((10, 999)));

        survey.thin_to(100);
        assert!((50..=100).contains(&survey.len()));
        assert!(survey.histories[&guard].signs.contains(&(Tick(500), Sign::Death)));
        assert_eq!(survey.count_switches(&guard, Tick(9)), None);
    }
}
