//! Trying margins on a recording's commands, to find the smallest that ends its flapping.
//!
//! A larger margin does not always flap less, so the search goes up from below. A run stays the
//! same under any margin that all its overtakes would still have met, which lets it skip most
//! values. On a large fight it turns to doubling and halving, and in the end gives up.

mod own_ai;

use std::ops::ControlFlow;

use aggro_core::event::{Cause, Switch};
use aggro_core::{Actor, Event, Extensions, Fight, Milli, Name, SettingError, Setup};
use rustc_hash::FxHashMap;
use serde::Serialize;

use self::own_ai::OwnAiRuns;
use super::faults::targets::Flapping;
use super::{CheckReport, Code, Limits};
use crate::compare::rerun;
use crate::decider::Decider;
use crate::describe::Plain;
use crate::timeline::Timeline;

/// In ticks of one actor: how much to spend on trying every value, and how much in all.
const THOROUGH_WORK: u64 = 2_000_000;
const MOST_WORK: u64 = 50_000_000;

/// A value of a setting under which the recording's commands no longer give a fault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cure {
    /// The setting, as `--set` spells it.
    pub setting: String,
    /// Its value: a whole number, or tenths of a metre.
    pub value: Milli,
    /// Whether every such value below it, down to the recording's, was ruled out.
    pub smallest: bool,
    #[serde(skip)]
    knob: Knob,
}

/// Gives each `flapping` of `report` a [`Cure`], by running the recording's commands again.
///
/// It finds none for a recording that cannot be re-executed in full.
pub fn find_cures(timeline: &Timeline, limits: &Limits, report: &mut CheckReport) {
    report.find_cures_by(timeline, limits, &Decider::default());
}

impl CheckReport {
    /// [`find_cures`], with any decider. The user's own AI is cured only on a scenario, and only if it
    /// takes its margin from the `rules` line.
    #[doc(hidden)]
    pub fn find_cures_by(&mut self, timeline: &Timeline, limits: &Limits, decider: &Decider) {
        match decider {
            Decider::Own(harness) => {
                cure_each(timeline, OwnAiRuns { timeline, limits, harness: &**harness }, self);
            }
            Decider::Core(_) if timeline.obstacle().is_some() || !self.integrity.gaps.is_empty() => {}
            Decider::Core(extensions) => cure_each(timeline, Reruns { timeline, limits, extensions }, self),
        }
    }
}

fn cure_each(timeline: &Timeline, trials: impl Trials, report: &mut CheckReport) {
    let mut search = Search { trials, work: 0 };
    let (mut seeker, mut cures) = (timeline.clone(), FxHashMap::default());
    for finding in report.findings.iter_mut().filter(|finding| finding.code == Code::Flapping) {
        let owner = seeker.world_at(finding.tick).ok().and_then(|world| world.named(&finding.actor));
        let Some((knob, recorded)) = owner.and_then(Knob::of) else { continue };
        finding.cure.clone_from(cures.entry(knob).or_insert_with_key(|knob| search.cure(knob, recorded)));
        if let Some(Cure { setting, value, smallest, .. }) = &finding.cure {
            let which = if *smallest { "the smallest value that cures it" } else { "which cures it" };
            finding.remedy =
                format!("Raise {} from {recorded} to {value}, {which} on these commands.", Plain(setting));
        }
    }
}

/// The smallest value that cures every recording that `open` gives. `highest` is the highest of their own cures.
///
/// It has to be sought, because a value that cures one fight can make another flap again.
pub(super) fn common_cure<I: Iterator<Item = Option<(Timeline, Limits)>>>(
    highest: &Cure,
    open: impl Fn() -> I,
) -> Option<Cure> {
    let below = highest.value - Milli::from_thousandths(highest.knob.step());
    let cure = Search { trials: AllReruns(open), work: 0 }.cure(&highest.knob, below)?;
    Some(Cure { smallest: cure.smallest && highest.smallest, ..cure })
}

/// The margin of the whole fight, or of one actor that has its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Knob {
    key: &'static str,
    actor: Option<Name>,
}

impl Knob {
    /// The one that governs `owner`, and its value.
    fn of(owner: &Actor) -> Option<(Self, Milli)> {
        let (key, value) = Flapping::margin_of(owner)?;
        let is_own = owner.spec().threat.entries().iter().any(|(own, _)| *own == key);
        Some((Self { key, actor: is_own.then(|| owner.name().clone()) }, value))
    }

    fn step(&self) -> i64 {
        if self.key == "switch_distance" { 100 } else { 1000 }
    }

    /// The first value to try that is above `value`.
    fn above(&self, value: Milli) -> Milli {
        Milli::from_thousandths(value.thousandths() / self.step() * self.step())
            + Milli::from_thousandths(self.step())
    }

    /// A spawn command's own settings are out of reach.
    fn turn(&self, setup: &mut Setup, value: Milli) -> Result<(), SettingError> {
        let Some(name) = &self.actor else { return setup.rules.threat.set(self.key, &value.to_string()) };
        let spec = setup.actors.iter_mut().find(|spec| spec.name == *name).ok_or(SettingError::UnknownKey)?;
        spec.threat.set(self.key, &value.to_string())
    }
}

enum Trial {
    Cured,
    /// It flaps, and would under every margin up to this.
    FlapsUpTo(Milli),
}

/// What a value is tried on.
trait Trials {
    /// Adds its cost to `work`. None if it cannot be run, or the work is used up.
    fn try_value(&self, knob: &Knob, value: Milli, work: &mut u64) -> Option<Trial>;
}

struct Search<T> {
    trials: T,
    work: u64,
}

impl<T: Trials> Search<T> {
    fn cure(&mut self, knob: &Knob, recorded: Milli) -> Option<Cure> {
        let (mut flaps, mut cures, mut smallest) = (recorded, None::<Milli>, true);
        while cures.is_none_or(|cures| knob.above(flaps) < cures) {
            let next = knob.above(flaps);
            let value = match cures {
                _ if self.work < THOROUGH_WORK => next,
                None => knob.above(flaps + flaps),
                Some(cures) => knob
                    .above(Milli::from_thousandths(
                        flaps.thousandths().midpoint(cures.thousandths()) - knob.step(),
                    ))
                    .max(next),
            };
            smallest &= value == next;
            match self.trials.try_value(knob, value, &mut self.work) {
                Some(Trial::Cured) => cures = Some(value),
                Some(Trial::FlapsUpTo(value)) => flaps = value,
                None => break,
            }
        }
        let owner = knob.actor.as_ref().map_or_else(String::new, |actor| format!("actors.{actor}."));
        Some(Cure {
            setting: format!("{owner}threat.{}", knob.key),
            value: cures?,
            smallest,
            knob: knob.clone(),
        })
    }
}

/// A recording's commands, run again for each value.
struct Reruns<'a> {
    timeline: &'a Timeline,
    limits: &'a Limits,
    extensions: &'a Extensions,
}

impl Trials for Reruns<'_> {
    fn try_value(&self, knob: &Knob, value: Milli, work: &mut u64) -> Option<Trial> {
        let mut setup = self.timeline.starting_setup().ok()?;
        knob.turn(&mut setup, value).ok()?;
        let mut owners = FxHashMap::<Name, Flapping>::default();
        let (mut least_excess, mut trial) = (Milli::MAX, Some(Trial::Cured));
        let watch = |fight: &Fight| {
            let world = fight.world();
            for switch in fight.last_step().events.iter().filter_map(weighed) {
                let owner = world.actor(switch.owner);
                let Some((compared, (_, margin))) =
                    switch.comparison.zip(Knob::of(owner).filter(|(own, _)| own == knob))
                else {
                    continue;
                };
                least_excess = least_excess
                    .min((-compared.measure.shortfall(compared.challenger, compared.mark)).max(Milli::ZERO));
                let flapping = owners.entry(owner.name().clone()).or_default();
                flapping.switch(switch, world, self.limits);
                if flapping.0.is_bursting() && !self.limits.allows(Code::Flapping, owner.name()) {
                    // A respawn with a margin of its own is out of the knob's reach.
                    trial = (margin == value).then(|| Trial::FlapsUpTo(value + least_excess));
                    return ControlFlow::Break(());
                }
            }
            *work += world.actors().len() as u64;
            if *work > MOST_WORK {
                trial = None;
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        };
        rerun(self.timeline, Fight::with_extensions(setup, self.extensions.clone()).ok()?, watch).ok()?;
        trial
    }
}

/// Many recordings, which are opened one at a time for each value.
struct AllReruns<F>(F);

impl<F: Fn() -> I, I: Iterator<Item = Option<(Timeline, Limits)>>> Trials for AllReruns<F> {
    fn try_value(&self, knob: &Knob, value: Milli, work: &mut u64) -> Option<Trial> {
        // A value costs as much as its longest fight, or a large folder would use the work up at once.
        let before = *work;
        for opened in (self.0)() {
            let ((timeline, limits), mut own) = (opened?, before);
            let trial = Reruns { timeline: &timeline, limits: &limits, extensions: &Extensions::default() }
                .try_value(knob, value, &mut own)?;
            *work = own.max(*work);
            if let Trial::FlapsUpTo(_) = trial {
                return Some(trial);
            }
        }
        Some(Trial::Cured)
    }
}

/// A switch that the margin had a say in.
fn weighed(event: &Event) -> Option<&Switch> {
    match event {
        Event::Switch(switch) if matches!(switch.cause, Some(Cause::Overtaken | Cause::TauntEnded)) => {
            Some(switch)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A fight that flaps under every margin below `cure`, and lets no value be skipped.
    struct Fixed {
        cure: Milli,
        cost: u64,
    }

    impl Trials for Fixed {
        fn try_value(&self, _: &Knob, value: Milli, work: &mut u64) -> Option<Trial> {
            *work += self.cost;
            (*work <= MOST_WORK).then_some(if value < self.cure {
                Trial::FlapsUpTo(value)
            } else {
                Trial::Cured
            })
        }
    }

    /// The value found from 0, and whether it is known to be the smallest.
    fn search(key: &'static str, cure: Milli, cost: u64) -> Option<(Milli, bool)> {
        let mut search = Search { trials: Fixed { cure, cost }, work: 0 };
        search.cure(&Knob { key, actor: None }, Milli::ZERO).map(|cure| (cure.value, cure.smallest))
    }

    #[test]
    fn a_small_fight_is_tried_under_every_value() {
        assert_eq!(search("switch_threshold", Milli::whole(700), 1), Some((Milli::whole(700), true)));
    }

    #[test]
    fn doubling_and_halving_ends_on_the_step_where_the_flapping_does() {
        // There is work enough for 25 trials.
        for steps in 4..=1000 {
            for (key, step) in [("switch_threshold", 1000), ("switch_distance", 100)] {
                let cure = Milli::from_thousandths(steps * step);
                assert_eq!(search(key, cure, THOROUGH_WORK), Some((cure, false)));
            }
        }
    }

    #[test]
    fn when_the_work_runs_out_only_a_value_that_cured_is_given() {
        // Trials of 1, 3, 7, 15, 31 and 63 find a cure, and a seventh is the last.
        let cost = MOST_WORK / 7;
        assert_eq!(search("switch_threshold", Milli::whole(40), cost), Some((Milli::whole(47), false)));
        assert_eq!(search("switch_threshold", Milli::whole(400), cost), None);
    }
}
