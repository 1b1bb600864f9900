//! What makes decisions: facts in, decisions out.
//!
//! A [`Decider`] is aggro's own rules with a user's extensions, or a user's whole AI behind a
//! [`Harness`]. Whatever runs a fight goes through it.
//!
//! A user's AI does not act on the fight, so all its facts are known before it starts: `scripted`
//! makes them of a scenario, and `facts` reads them from a trace. The AI gets them in one stream,
//! and its `decisions` are put among them and imported, like any trace.

mod decisions;
mod error;
mod facts;
mod in_process;
mod scripted;
mod spool;

use std::fmt::Debug;
use std::io::Read;
use std::sync::Arc;

use aggro_core::{Event, Extensions, Fight, SetupError, Tick, World};
use aggro_recorder::format::{Memory, Options, Output};
use aggro_recorder::session::Session;
use aggro_recorder::source::{Overrides, Scenario};
use aggro_recorder::trace::Ai;

pub use self::decisions::Decisions;
pub use self::error::{HarnessError, HarnessFault, RunError};
pub(crate) use self::facts::{Facts, is_scripted};
use self::in_process::InProcess;
use crate::timeline::Timeline;

/// A way to run a user's AI.
pub trait Harness: Debug + Send + Sync {
    /// Starts the AI afresh, gives it `facts` as JSON Lines, and passes on all that it writes.
    ///
    /// It returns the end of the AI's standard error, in case a decision turns out to be bad.
    fn run(&self, facts: Box<dyn Read + Send>, decisions: &mut Decisions<'_>)
    -> Result<String, HarnessError>;
}

/// What chooses the targets of a fight. A clone is cheap, and any number of threads can use it.
#[derive(Clone, Debug)]
pub enum Decider {
    /// aggro's rules and trees, with the user's selectors and leaves.
    Core(Extensions),
    /// The user's own AI.
    Own(Arc<dyn Harness>),
}

impl Default for Decider {
    fn default() -> Self {
        Self::Core(Extensions::default())
    }
}

impl Decider {
    /// An AI in Rust. `new` makes one for each fight.
    pub fn own<A: Ai>(new: impl Fn() -> A + Send + Sync + 'static) -> Self {
        Self::Own(Arc::new(InProcess(new)))
    }

    /// Whether it is the user's own AI.
    pub fn is_own(&self) -> bool {
        matches!(self, Self::Own(_))
    }

    /// `overrides`, with which a scenario may name what only this decider has.
    pub fn admitted_by(&self, overrides: Overrides) -> Overrides {
        match self {
            Self::Core(extensions) => overrides.extensions(extensions),
            Self::Own(_) => overrides.own_ai(),
        }
    }

    /// Runs a scenario, and records it in memory.
    pub fn run(&self, scenario: &Scenario) -> Result<Timeline, RunError> {
        let memory = Memory::default();
        let recorded = self.record(scenario, memory.output(), &Options::default());
        let timeline = Timeline::from_bytes(memory.bytes());
        match recorded {
            Err(RunError::Harness(error)) => {
                Err(HarnessError { recording: timeline.ok().map(Box::new), ..*error }.into())
            }
            other => other.and(Ok(timeline?)),
        }
    }

    /// Runs a scenario, and records it. If a harness fails, `output` has what it decided until then.
    pub fn record(&self, scenario: &Scenario, output: Output, options: &Options) -> Result<(), RunError> {
        match self {
            Self::Core(extensions) => {
                let session = Session::new(start(scenario, extensions)?, output, options)?;
                run_to_end(session, scenario, |_, _| {})
            }
            Self::Own(harness) => scripted::facts(scenario, &options.tags)?.decide(&**harness, output),
        }
    }

    /// Runs a scenario, and shows `watch` the events of every tick and the world after them.
    ///
    /// With aggro's rules there is a recording only if it `is_wanted`. A fight is quicker without one.
    pub(crate) fn play(
        &self,
        scenario: &Scenario,
        is_wanted: bool,
        mut watch: impl FnMut(&[Event], &World),
    ) -> Result<Option<Timeline>, RunError> {
        let Self::Core(extensions) = self else {
            let mut timeline = self.run(scenario)?;
            for tick in timeline.first_tick().0..=timeline.last_tick().0 {
                let moment = timeline.at(Tick(tick))?;
                watch(moment.events, moment.world);
            }
            return Ok(Some(timeline));
        };
        let (fight, memory) = (start(scenario, extensions)?, Memory::default());
        if !is_wanted {
            return run_to_end(Session::unrecorded(fight), scenario, watch).map(|()| None);
        }
        run_to_end(Session::new(fight, memory.output(), &Options::default())?, scenario, watch)?;
        Ok(Some(Timeline::from_bytes(memory.bytes())?))
    }

    /// Records what it decides now on the inputs of a recording: the commands of one that aggro's
    /// rules made, or the facts of a trace.
    pub fn redecide(&self, timeline: &Timeline, output: Output) -> Result<(), RunError> {
        match self {
            Self::Core(extensions) => Ok(crate::compare::record_replay(timeline, extensions, output)?),
            Self::Own(harness) => Facts::logged(timeline)?.decide(&**harness, output),
        }
    }
}

fn start(scenario: &Scenario, extensions: &Extensions) -> Result<Fight, SetupError> {
    Fight::with_extensions(scenario.setup().clone(), extensions.clone())
}

fn run_to_end(
    mut session: Session,
    scenario: &Scenario,
    mut watch: impl FnMut(&[Event], &World),
) -> Result<(), RunError> {
    let mut script = scenario.script();
    while scenario.goes_on(session.fight()) {
        session.step(script.due(session.fight().next_tick()))?;
        watch(&session.fight().last_step().events, session.fight().world());
    }
    Ok(session.finish()?)
}
