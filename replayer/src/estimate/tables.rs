//! Estimated threat at any moment of a trace.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use aggro_core::{Milli, Name, Tick, TickRate};
use aggro_recorder::format::Output;
use tempfile::{NamedTempFile, TempPath};

use super::{EstimateError, run};
use crate::timeline::Timeline;

/// The threat tables that our rules give a trace, under the settings that it was imported with.
///
/// It is kept in a temporary file, so its memory does not grow with the trace. Show its figures as
/// estimates: they are not the game's.
#[derive(Debug)]
pub struct Estimate {
    timeline: Timeline,
    trace_rate: TickRate,
    /// Dropped after the timeline has closed it.
    _file: TempPath,
}

/// One owner's estimated table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EstimatedTable {
    /// Whom our rules would have it attack.
    pub target: Option<Name>,
    /// Each source with its threat, highest first.
    pub threat: Vec<(Name, Milli)>,
}

impl Estimate {
    /// Runs the whole trace.
    pub fn new(trace: &Timeline) -> Result<Self, EstimateError> {
        Self::watched(trace, |_| ControlFlow::Continue(()))
    }

    /// The same, showing `watch` the trace's tick that it has reached. `Break` stops it.
    pub fn watched(
        trace: &Timeline,
        watch: impl FnMut(Tick) -> ControlFlow<()>,
    ) -> Result<Self, EstimateError> {
        let (file, path) =
            NamedTempFile::with_prefix("aggro-").map_err(EstimateError::TemporaryFile)?.into_parts();
        run::run(trace, &trace.setup().rules.threat, None, Some(Output::file(file, &path)), watch)?;
        Ok(Self { timeline: Timeline::open(&path)?, trace_rate: trace.tick_rate(), _file: path })
    }

    /// The table of `owner` at a tick of the trace, if it has one then.
    pub fn table_at(&mut self, tick: Tick, owner: &Name) -> Result<Option<EstimatedTable>, EstimateError> {
        let tick = self.timeline.tick_rate().tick_at(self.trace_rate.time_of(tick));
        let world = self.timeline.world_at(tick)?;
        let Some(owner) = world.named(owner).filter(|owner| owner.is_owner()) else { return Ok(None) };
        let name = |id| world.actor(id).name().clone();
        let mut threat: Vec<_> =
            world.table(owner).entries().map(|entry| (name(entry.source()), entry.threat())).collect();
        threat.sort_by_key(|&(_, threat)| Reverse(threat));
        Ok(Some(EstimatedTable { target: owner.target().map(name), threat }))
    }

    /// The estimated fight. Match its actors with the trace's by name, and its ticks by time.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }
}
