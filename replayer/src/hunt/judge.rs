//! Running a fight, and naming its faults.

use aggro_core::{Milli, SetupError};
use aggro_recorder::source::{Scenario, SourceError};

use super::{Case, Fault, FaultCode};
use crate::compare::{Unmet, unmet_in};
use crate::decider::{Decider, HarnessError, HarnessFault, RunError};
use crate::diagnose::{Finding, Limits, ScanError, check};
use crate::estimate::EstimateError;
use crate::timeline::{ReadError, SeekError, Timeline};

/// Why a hunt cannot go on. A fault of the AI is no error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HuntError {
    /// The fight cannot be run, as when its harness is missing.
    #[error(transparent)]
    Run(#[from] RunError),
    /// A recording cannot be checked.
    #[error(transparent)]
    Scan(#[from] ScanError),
    /// A trace cannot be made into a scenario.
    #[error(transparent)]
    Trace(#[from] EstimateError),
    /// The fight cannot be written as a scenario.
    #[error(transparent)]
    Scenario(#[from] SourceError),
}

macro_rules! from_run_error {
    ($($error:ty),+) => {
        $(impl From<$error> for HuntError {
            fn from(error: $error) -> Self {
                Self::Run(error.into())
            }
        })+
    };
}

from_run_error!(SetupError, ReadError, SeekError);

/// Who decides in a fight, and which faults count.
#[derive(Clone, Debug, Default)]
pub struct Judge {
    /// Who decides.
    pub decider: Decider,
    /// The faults that count. With none listed, all do that hostile play cannot provoke.
    pub codes: Vec<FaultCode>,
}

/// A fight that has been run.
#[derive(Debug)]
pub(super) struct Trial {
    pub(super) faults: Vec<Fault>,
    /// As far as it went.
    pub(super) recording: Option<Timeline>,
}

impl Judge {
    /// Runs a scenario, and gives each of its faults.
    pub fn cases(&self, scenario: &Scenario) -> Result<Vec<Case>, HuntError> {
        let faults = self.trial(scenario)?.faults;
        Ok(faults.into_iter().map(|fault| Case::new(fault, scenario.clone())).collect())
    }

    /// The findings that count, of a fight that was run before.
    pub fn findings(&self, recording: &Timeline) -> Result<Vec<Fault>, HuntError> {
        let findings = check(recording, &Limits::default(), ())?.findings;
        Ok(findings.into_iter().map(of_finding).filter(|fault| self.counts(fault.code)).collect())
    }

    /// A harness that fails always counts, because it leaves the rest of its fight untried.
    pub(super) fn trial(&self, scenario: &Scenario) -> Result<Trial, HuntError> {
        let recording = match self.decider.run(scenario) {
            Err(RunError::Harness(error)) => return of_harness(*error, scenario),
            recording => recording?,
        };
        let mut faults = Vec::new();
        if self.counts(FaultCode::Expectation) && !scenario.expectations().is_empty() {
            faults.extend(unmet_in(scenario.expectations(), &recording)?.iter().map(of_expectation));
        }
        faults.extend(self.findings(&recording)?);
        Ok(Trial { faults, recording: Some(recording) })
    }

    fn counts(&self, code: FaultCode) -> bool {
        if self.codes.is_empty() { !code.is_provokable() } else { self.codes.contains(&code) }
    }
}

fn of_finding(finding: Finding) -> Fault {
    Fault {
        code: FaultCode::Finding(finding.code),
        actor: Some(finding.actor),
        time: finding.time,
        message: finding.message,
        stderr: None,
        variety: finding.variety.to_owned(),
        manner: String::new(),
        entry: None,
    }
}

fn of_expectation(unmet: &Unmet) -> Fault {
    let found = Some(unmet.found.as_str()).filter(|found| found.parse::<Milli>().is_err());
    let cause = unmet.explanation.as_ref().filter(|_| unmet.field == "target").and_then(|why| why.cause);
    Fault {
        code: FaultCode::Expectation,
        actor: Some(unmet.actor.clone()),
        time: unmet.time,
        message: unmet.to_string(),
        stderr: None,
        variety: unmet.field.clone(),
        manner: format!("{found:?} {cause:?}"),
        entry: Some(unmet.entry),
    }
}

fn of_harness(error: HarnessError, scenario: &Scenario) -> Result<Trial, HuntError> {
    let code = match error.kind {
        HarnessFault::Missing => return Err(RunError::from(error).into()),
        HarnessFault::Crashed => FaultCode::Crashed,
        HarnessFault::Hung => FaultCode::Hung,
        HarnessFault::BadLine => FaultCode::BadLine,
    };
    let last_words = error.stderr.lines().map(str::trim).rfind(|line| !line.is_empty());
    let fault = Fault {
        code,
        actor: None,
        time: scenario.duration(),
        variety: last_words
            .filter(|_| code == FaultCode::Crashed)
            .map(|line| gist(line, scenario))
            .unwrap_or_default(),
        message: error.message,
        stderr: Some(error.stderr).filter(|text| !text.is_empty()),
        manner: String::new(),
        entry: None,
    };
    Ok(Trial { faults: vec![fault], recording: error.recording.map(|recording| *recording) })
}

/// The words of an error, without the names and numbers that differ from fight to fight.
fn gist(line: &str, scenario: &Scenario) -> String {
    let is_name = |word: &&str| scenario.setup().actors.iter().any(|actor| actor.name.contains(word));
    let words = line.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty() && !is_name(word));
    words.collect::<Vec<_>>().join(" ")
}
