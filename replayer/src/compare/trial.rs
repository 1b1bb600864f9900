//! A fight that can be run as often as is wanted.

use aggro_core::{Authority, Event, Extensions, Fight, Setup, World};
use aggro_recorder::format::{Options, Output};
use aggro_recorder::source::{Expectation, Scenario};

use super::expect::{self, Unmet};
use super::report::Frozen;
use super::rerun::{record_rerun, watch_rerun};
use super::{Plan, RerunError};
use crate::decider::{Decider, RunError};
use crate::timeline::Timeline;

/// A fight under one choice of settings.
#[derive(Clone, Debug)]
pub enum Trial {
    /// A scenario, and what makes its decisions.
    Scenario(Box<Scenario>, Decider),
    /// A recording's commands under a changed setup, decided by aggro's rules with these extensions.
    Rerun(Box<(Timeline, Plan)>, Extensions),
}

impl Trial {
    /// What it starts from.
    pub fn setup(&self) -> &Setup {
        match self {
            Self::Scenario(scenario, _) => scenario.setup(),
            Self::Rerun(rerun, _) => rerun.1.setup(),
        }
    }

    /// A scenario's `expect` entries. A recording has none.
    pub fn expectations(&self) -> &[Expectation] {
        match self {
            Self::Scenario(scenario, _) => scenario.expectations(),
            Self::Rerun(..) => &[],
        }
    }

    /// The seed of a run. They count up from the trial's own.
    pub fn seed_of(&self, run: u32) -> u64 {
        self.setup().seed.wrapping_add(run.into())
    }

    /// Runs it once with its own seed, and records it.
    pub fn record(&self, output: Output) -> Result<(), RunError> {
        let mut options = Options::default();
        match self {
            Self::Scenario(scenario, decider) => decider.record(scenario, output, &options),
            Self::Rerun(rerun, extensions) => {
                let (timeline, plan) = &**rerun;
                options.tags.clone_from(&timeline.header().tags);
                let fight = Fight::with_extensions(plan.setup().clone(), extensions.clone())?;
                Ok(record_rerun(timeline, fight, output, &options, |command| Ok(plan.edit(command)?))?)
            }
        }
    }

    /// Runs it with `seed`, shows `watch` every tick, and gives the checks that fail.
    pub(super) fn play(
        &self,
        seed: u64,
        mut watch: impl FnMut(&[Event], &World),
    ) -> Result<Vec<Unmet>, RunError> {
        match self {
            Self::Scenario(scenario, decider) => {
                Ok(expect::watch(&scenario.clone().with_seed(seed), decider, watch)?.0)
            }
            Self::Rerun(rerun, extensions) => {
                let ((timeline, plan), mut setup) = (&**rerun, self.setup().clone());
                setup.seed = seed;
                let fight = Fight::with_extensions(setup, extensions.clone())?;
                let watch = |fight: &Fight| {
                    watch(&fight.last_step().events, fight.world());
                    Ok::<_, RerunError>(())
                };
                watch_rerun(timeline, fight, |command| Ok(plan.edit(command)?), watch)?;
                Ok(Vec::new())
            }
        }
    }

    /// What goes as it did, whatever is decided, beside the players' commands.
    pub(super) fn frozen(&self) -> Option<Frozen> {
        match self {
            Self::Scenario(_, Decider::Own(_)) => Some(Frozen::Script),
            _ => (self.setup().rules.authority == Authority::Game).then_some(Frozen::Game),
        }
    }
}
