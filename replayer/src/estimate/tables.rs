//! Estimated threat at any moment of a trace.

use std::ops::ControlFlow;

use aggro_core::Tick;
use aggro_recorder::format::Output;
use tempfile::{NamedTempFile, TempPath};

use super::{EstimateError, run};
use crate::timeline::Timeline;

/// The threat tables that our rules give a trace, under the rules that it declares or shows.
///
/// It is kept in a temporary file, so its memory does not grow with the trace. Show its figures as
/// estimates: they are not the game's.
#[derive(Debug)]
pub struct Estimate {
    timeline: Timeline,
    /// Dropped after the timeline has closed it.
    _file: TempPath,
}

impl Estimate {
    /// Runs the whole trace, showing `watch` the tick of it that it has reached. `Break` stops it.
    pub fn watched(
        trace: &Timeline,
        watch: impl FnMut(Tick) -> ControlFlow<()>,
    ) -> Result<Self, EstimateError> {
        let (file, path) =
            NamedTempFile::with_prefix("aggro-").map_err(EstimateError::TemporaryFile)?.into_parts();
        run::run(
            trace,
            &trace.known_rules().over(&trace.setup().rules.threat),
            None,
            Some(Output::file(file, &path)),
            watch,
        )?;
        Ok(Self { timeline: Timeline::open(&path)?, _file: path })
    }

    /// The estimated fight. Match its actors with the trace's by name, and its ticks by time.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }
}
