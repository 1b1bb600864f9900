//! A scenario that runs again whenever one of its files is saved.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use aggro_recorder::source::{Scenario, SourceError};
use aggro_replayer::input::Opener;
use aggro_replayer::timeline::Timeline;

use crate::work::{Fault, Job, Waker};

/// A file's length and the time of its last change, if it exists.
type Stamp = Option<(u64, SystemTime)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().and_then(|metadata| Ok((metadata.len(), metadata.modified()?))).ok()
}

#[derive(Clone, Debug)]
pub(crate) struct ScenarioFile {
    path: PathBuf,
    opener: Opener,
    /// Every file that a run has read or tried, as it was before the last run.
    files: Vec<(PathBuf, Stamp)>,
    /// The first of the last run's warnings.
    pub(crate) warning: Option<String>,
}

impl ScenarioFile {
    pub(crate) fn new(path: PathBuf, opener: Opener) -> Self {
        Self { files: vec![(path.clone(), None)], path, opener, warning: None }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn run(&mut self) -> Result<Timeline, Fault> {
        self.files.iter_mut().for_each(|(path, seen)| *seen = stamp(path));
        let scenario = self.opener.scenario(&self.path);
        for path in scenario.as_ref().map_or_else(SourceError::files, Scenario::files) {
            if self.files.iter().all(|(known, _)| known != path) {
                self.files.push((path.clone(), stamp(path)));
            }
        }
        let scenario = scenario?;
        self.warning = scenario.warnings().first().map(|warning| format!("Warning: {}", warning.message()));
        Ok(self.opener.run(&scenario, &self.path)?)
    }
}

pub(crate) struct Tuning {
    pub(crate) scenario: ScenarioFile,
    last_look: Vec<Stamp>,
    job: Job<(ScenarioFile, Result<Timeline, Fault>)>,
}

impl Tuning {
    pub(crate) fn new(scenario: ScenarioFile, waker: &Waker) -> Self {
        Self { scenario, last_look: Vec::new(), job: Job::new(waker) }
    }

    /// Starts a run if a file has changed, and has since held still: an editor may save in steps.
    pub(crate) fn look(&mut self) {
        let files = &self.scenario.files;
        let now: Vec<_> = files.iter().map(|(path, _)| stamp(path)).collect();
        if now == self.last_look && !self.job.is_running() && files.iter().map(|(_, seen)| seen).ne(&now) {
            let mut scenario = self.scenario.clone();
            self.job.start(move |_| {
                let outcome = scenario.run();
                Ok((scenario, outcome))
            });
        }
        self.last_look = now;
    }

    pub(crate) fn is_running(&self) -> bool {
        self.job.is_running()
    }

    /// The outcome of a run, once.
    pub(crate) fn take(&mut self) -> Option<Result<Timeline, Fault>> {
        Some(self.job.take()?.and_then(|(scenario, outcome)| {
            self.scenario = scenario;
            outcome
        }))
    }
}
