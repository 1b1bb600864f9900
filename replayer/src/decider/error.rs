//! Why a fight could not be run.

use std::{fmt, io};

use aggro_core::SetupError;
use aggro_recorder::format::WriteError;
use aggro_recorder::import::ImportError;

use crate::compare::RerunError;
use crate::describe::Plain;
use crate::timeline::{ReadError, SeekError, Timeline};

/// Why a [`Decider`](super::Decider) could not run a fight.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// The user's AI misbehaved.
    #[error(transparent)]
    Harness(Box<HarnessError>),
    /// The recording does not hold all the facts that the AI would need.
    #[error("{0}")]
    NoFacts(&'static str),
    /// The fight cannot start.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// A recording's commands cannot be run again.
    #[error(transparent)]
    Rerun(#[from] RerunError),
    /// A recording cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// A tick of a recording is lost.
    #[error(transparent)]
    Seek(#[from] SeekError),
    /// The new recording cannot be written.
    #[error(transparent)]
    Write(#[from] WriteError),
    /// The facts and the decisions cannot be imported.
    #[error(transparent)]
    Import(#[from] ImportError),
    /// There is no room for the facts or the recording.
    #[error("cannot use a temporary file: {0}")]
    Temporary(#[from] io::Error),
}

/// How a harness misbehaved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HarnessFault {
    /// It could not be started.
    Missing,
    /// It failed, panicked, or ended before it had read its facts.
    Crashed,
    /// It made no progress.
    Hung,
    /// It wrote what is no decision, or wrote without end.
    BadLine,
}

/// A harness misbehaved. It displays as its message, and then its standard error.
#[derive(Debug, thiserror::Error)]
pub struct HarnessError {
    /// How.
    pub kind: HarnessFault,
    /// What it did, and the way out, in one line.
    pub message: String,
    /// The end of its standard error.
    pub stderr: String,
    /// All the facts, with the decisions that it wrote. Only [`Decider::run`](super::Decider::run) keeps it.
    pub recording: Option<Box<Timeline>>,
}

impl HarnessError {
    /// `deed` goes on from "the harness".
    pub fn new(kind: HarnessFault, deed: impl fmt::Display) -> Self {
        Self { kind, message: format!("the harness {deed}"), stderr: String::new(), recording: None }
    }

    /// The lines that follow the message, each after a line end.
    pub(crate) fn details(&self) -> String {
        let lines: String =
            self.stderr.lines().map(|line| format!("\n  {}", Plain(&line.replace('\t', "    ")))).collect();
        if lines.is_empty() { lines } else { format!("\nThe end of its standard error:{lines}") }
    }
}

impl fmt::Display for HarnessError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", Plain(&self.message), self.details())
    }
}

impl From<HarnessError> for RunError {
    fn from(error: HarnessError) -> Self {
        Self::Harness(Box::new(error))
    }
}
