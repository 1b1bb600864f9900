//! What can be wrong with a fight.

use std::fmt;
use std::str::FromStr;

use aggro_core::{Name, Seconds};
use aggro_recorder::source::{Scenario, suggestion};
use serde::{Serialize, Serializer};

use crate::diagnose::Code;

/// A kind of fault. It displays and serializes as its word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FaultCode {
    /// The harness ended with an error, or before its input did.
    Crashed,
    /// The harness made no progress.
    Hung,
    /// The harness wrote what is no decision.
    BadLine,
    /// An `expect` entry does not hold.
    Expectation,
    /// `check` has a finding.
    Finding(Code),
}

impl FaultCode {
    /// Every code.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let findings = Code::ALL.iter().copied().map(Self::Finding);
        [Self::Crashed, Self::Hung, Self::BadLine, Self::Expectation].into_iter().chain(findings)
    }

    /// Its word, such as `crashed` or `early_switch`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Crashed => "crashed",
            Self::Hung => "hung",
            Self::BadLine => "bad_line",
            Self::Expectation => "expectation",
            Self::Finding(code) => code.as_str(),
        }
    }

    /// Whether hostile play can bring it about in a sound AI.
    pub fn is_provokable(self) -> bool {
        matches!(self, Self::Finding(code) if code.is_provokable())
    }
}

impl fmt::Display for FaultCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for FaultCode {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let known = Self::all().find(|code| code.as_str() == word.trim());
        known.ok_or_else(|| {
            format!("no fault has this code; {}", suggestion(word, Self::all().map(Self::as_str)))
        })
    }
}

impl Serialize for FaultCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// One thing that is wrong with a fight.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// Its kind.
    pub code: FaultCode,
    /// Whose AI has it. A harness that fails names nobody.
    pub actor: Option<Name>,
    /// When it began; for a harness that fails, the end of the fight.
    pub time: Seconds,
    /// What happened, with its numbers.
    pub message: String,
    /// The end of the standard error of a harness that failed.
    pub stderr: Option<String>,
    /// What tells it from other faults of its code: why a target is invalid, the error that a harness
    /// printed, or the key of an expectation.
    #[serde(skip)]
    pub variety: String,
    /// How an expectation failed. Shrinking keeps this, or any fight with no commands would do.
    #[serde(skip)]
    pub(super) manner: String,
    /// The place of the `expect` entry that failed.
    #[serde(skip)]
    pub(super) entry: Option<usize>,
}

impl Fault {
    /// The same for the faults of one bug, in whichever fight of a hunt and on whichever actor.
    pub fn identity(&self) -> (FaultCode, String, Option<usize>) {
        (self.code, self.variety.clone(), self.entry)
    }

    /// Whether it is `original` again, in a smaller fight.
    pub(super) fn repeats(&self, original: &Self) -> bool {
        (self.code, &self.variety, &self.manner) == (original.code, &original.variety, &original.manner)
    }
}

/// A fault, and a fight that shows it.
#[derive(Clone, Debug)]
pub struct Case {
    /// The fault.
    pub fault: Fault,
    /// The fight. Its only `expect` entry is the one that failed, if that is the fault.
    pub scenario: Scenario,
}

impl Case {
    pub(super) fn new(fault: Fault, mut scenario: Scenario) -> Self {
        let failed = fault.entry.map(|place| scenario.expectations()[place].clone());
        *scenario.expectations_mut() = Vec::from_iter(failed);
        Self { fault, scenario }
    }
}
