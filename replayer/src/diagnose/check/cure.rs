//! Trying margins on a recording's commands, to find the smallest that ends its flapping.
//!
//! A larger margin does not always flap less, so the search goes up from below. A run stays the
//! same under any margin that all its overtakes would still have met, which lets it skip most
//! values. On a large fight it turns to doubling and halving, and in the end gives up.

use std::ops::ControlFlow;

use aggro_core::event::{Cause, Switch};
use aggro_core::{Actor, Event, Fight, Milli, Name, SettingError, Setup};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::targets::Flapping;
use super::{CheckReport, Code, Limits};
use crate::compare::rerun;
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
}

/// Gives each `flapping` of `report` a [`Cure`], by running the recording's commands again.
///
/// It finds none for a recording that cannot be re-executed in full.
pub fn find_cures(timeline: &Timeline, limits: &Limits, report: &mut CheckReport) {
    if timeline.obstacle().is_some() || !report.integrity.gaps.is_empty() {
        return;
    }
    let mut search = Search { timeline, limits, work: 0 };
    let (mut seeker, mut cures) = (timeline.clone(), FxHashMap::default());
    for finding in report.findings.iter_mut().filter(|finding| finding.code == Code::Flapping) {
        let owner = seeker.world_at(finding.tick).ok().and_then(|world| world.named(&finding.actor));
        let Some((knob, recorded)) = owner.and_then(Knob::of) else { continue };
        finding.cure.clone_from(cures.entry(knob).or_insert_with_key(|knob| search.cure(knob, recorded)));
        if let Some(Cure { setting, value, smallest }) = &finding.cure {
            let which = if *smallest { "the smallest value that cures it" } else { "which cures it" };
            finding.remedy =
                format!("Raise {} from {recorded} to {value}, {which} on these commands.", Plain(setting));
        }
    }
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

struct Search<'a> {
    timeline: &'a Timeline,
    limits: &'a Limits,
    work: u64,
}

impl Search<'_> {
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
            match self.try_value(knob, value) {
                Some(Trial::Cured) => cures = Some(value),
                Some(Trial::FlapsUpTo(value)) => flaps = value,
                None => break,
            }
        }
        let owner = knob.actor.as_ref().map_or_else(String::new, |actor| format!("actors.{actor}."));
        Some(Cure { setting: format!("{owner}threat.{}", knob.key), value: cures?, smallest })
    }

    /// None if it cannot be run, or the work is used up.
    fn try_value(&mut self, knob: &Knob, value: Milli) -> Option<Trial> {
        let mut setup = self.timeline.setup().clone();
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
            self.work += world.actors().len() as u64;
            if self.work > MOST_WORK {
                trial = None;
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        };
        rerun(self.timeline, Fight::new(setup).ok()?, watch).ok()?;
        trial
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
