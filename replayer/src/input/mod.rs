//! The one way in: a recording, a scenario or a trace, opened as a [`Timeline`].
//!
//! Every command, every assertion and the viewer open their files here. A scenario is run and a trace
//! is imported, each into a temporary file, so that a long one takes no more memory than a short one.

mod follow;
mod kind;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use aggro_recorder::format::{Options, Output};
use aggro_recorder::import::{self, ImportError, Summary};
use aggro_recorder::source::{Overrides, Scenario, SourceError};
use tempfile::NamedTempFile;

pub use self::follow::Follower;
pub use self::kind::{Kind, has_scenario_keys};
use crate::decider::{Decider, RunError};
use crate::timeline::{ReadError, Timeline};

/// How to make a recording of a scenario or a trace.
#[derive(Clone, Debug, Default)]
pub struct Opener {
    /// The changes to a scenario, or the settings of a trace's game.
    pub overrides: Overrides,
    /// How to read a trace. Its own name and overrides are not used.
    pub trace: import::Options,
    /// What makes a scenario's decisions.
    pub decider: Decider,
    /// The same as flags, each after a space, for the commands that reports suggest.
    pub flags: String,
}

/// A fight, and what it was made from.
#[derive(Debug)]
pub struct Opened {
    /// Its recording, which has the path of the file that was opened.
    pub timeline: Timeline,
    /// The scenario, if the file is one.
    pub scenario: Option<Scenario>,
    /// What was imported, if the file is a trace.
    pub imported: Option<Summary>,
}

/// Why a file cannot be opened. Only a scenario's own error names the file.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// The file, or the recording that is made of it, cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The scenario or the overrides are at fault.
    #[error(transparent)]
    Scenario(#[from] SourceError),
    /// The scenario cannot be run.
    #[error(transparent)]
    Run(#[from] RunError),
    /// The trace cannot be imported.
    #[error(transparent)]
    Trace(#[from] ImportError),
}

impl Opener {
    /// Opens a file of any [`Kind`]. A recording is opened as it is.
    pub fn open(&self, path: &Path) -> Result<Opened, OpenError> {
        self.open_through(path, |file| file)
    }

    /// The same, reading a trace through `watch`, which can show progress.
    pub fn open_through<R: Read>(
        &self,
        path: &Path,
        watch: impl FnOnce(File) -> R,
    ) -> Result<Opened, OpenError> {
        let (mut scenario, mut imported) = (None, None);
        let timeline = match Kind::of(path) {
            Kind::Recording => Timeline::open(path)?,
            Kind::Scenario => self.run(scenario.insert(self.scenario(path)?), path)?,
            Kind::Trace => self.made_of(path, |output| {
                let trace = watch(File::open(path).map_err(ReadError::Io)?);
                imported = Some(import::import(trace, output, &self.import_options(path))?);
                Ok(())
            })?,
        };
        Ok(Opened { timeline, scenario, imported })
    }

    /// Reads a scenario, and does not run it.
    pub fn scenario(&self, path: &Path) -> Result<Scenario, SourceError> {
        Scenario::load(path, &self.decider.admitted_by(self.overrides.clone()))
    }

    /// Runs the scenario that was read from `path`.
    pub fn run(&self, scenario: &Scenario, path: &Path) -> Result<Timeline, OpenError> {
        self.made_of(path, |output| Ok(self.decider.record(scenario, output, &Options::default())?))
    }

    /// The facts of a trace, with the decisions that the user's own AI makes of them now. With aggro's
    /// rules as the decider, or of a scenario that has just run, it is the fight as it was opened.
    pub fn decided(&self, opened: Opened) -> Result<Opened, RunError> {
        if !self.decider.is_own() || opened.scenario.is_some() {
            return Ok(opened);
        }
        let timeline = Timeline::temporary(|output| self.decider.redecide(&opened.timeline, output))?;
        let path = opened.timeline.path().unwrap_or(Path::new("trace"));
        Ok(Opened { timeline: timeline.made_of(path, &self.flags), ..opened })
    }

    /// The options for the trace at `path`, which gives the fight its title.
    pub fn import_options(&self, path: &Path) -> import::Options {
        let mut options = self.trace.clone();
        let stem = path.file_stem().filter(|&stem| stem != "-").unwrap_or_default();
        (options.name, options.overrides) = (stem.to_string_lossy().into_owned(), self.overrides.clone());
        options
    }

    fn made_of(
        &self,
        path: &Path,
        write: impl FnOnce(Output) -> Result<(), OpenError>,
    ) -> Result<Timeline, OpenError> {
        Ok(Timeline::temporary(write)?.made_of(path, &self.flags))
    }
}

impl Timeline {
    /// The recording that `write` makes, in a file that goes when the timeline does.
    #[doc(hidden)]
    pub fn temporary<E: From<RunError>>(write: impl FnOnce(Output) -> Result<(), E>) -> Result<Self, E> {
        // The timeline holds the file open, so its name can go as soon as this returns.
        let file = NamedTempFile::new().map_err(RunError::from)?;
        write(Output::file(file.reopen().map_err(RunError::from)?, file.path()))?;
        Ok(Self::open(file.path()).map_err(RunError::from)?)
    }
}

impl From<Overrides> for Opener {
    fn from(overrides: Overrides) -> Self {
        Self { overrides, ..Self::default() }
    }
}

impl Opened {
    /// The files that it was read from: its own, then a scenario's config and trees.
    pub fn files(&self) -> Vec<PathBuf> {
        let own = || self.timeline.path().into_iter().map(Path::to_owned).collect();
        self.scenario.as_ref().map_or_else(own, |scenario| scenario.files().to_vec())
    }
}
