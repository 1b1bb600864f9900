//! What came of an import.

use std::fmt;
use std::io;

use aggro_core::{Seconds, TickRate};
use serde::Serialize;

use super::limits::MAX_BAD_LINES;
use super::{OnBadLine, TraceTime};
use crate::format::WriteError;
use crate::source::SourceError;

/// Says what was imported. It serializes as `aggro import --json` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The lines that were taken.
    pub lines: u64,
    /// The actors that they brought in. A new life of one that exists does not count.
    pub actors: u64,
    /// The time of the last tick.
    pub duration: Seconds,
    /// The recording's ticks a second.
    pub tick_rate: TickRate,
    /// The trace's time that became 0, unless its clock was kept.
    pub start: Option<TraceTime>,
    /// How many bad lines were left out.
    pub skipped_lines: u64,
    /// The first of them, up to 20.
    pub first_skipped: Vec<BadLine>,
    /// What was taken, but may not be what the game meant.
    pub warnings: Vec<String>,
}

/// A line that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BadLine {
    /// Its number, from 1.
    pub line: u64,
    /// What is wrong with it, and the way out.
    pub message: String,
}

impl fmt::Display for BadLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

/// Why a trace was not imported. Its message does not name the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// The trace cannot be read.
    #[error(transparent)]
    Read(#[from] io::Error),
    /// The trace has no line.
    #[error("the trace has no whole line; it needs a JSON object on each, with `time` and `kind`")]
    Empty,
    /// These lines are bad. Reading stops after 20.
    #[error("{}", .0.iter().map(BadLine::to_string).collect::<Vec<_>>().join("\n"))]
    BadLines(Vec<BadLine>),
    /// The overrides are at fault.
    #[error(transparent)]
    Settings(#[from] SourceError),
    /// The recording cannot be written.
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// The bad lines so far.
pub(super) struct Rejects {
    policy: OnBadLine,
    count: u64,
    first: Vec<BadLine>,
}

impl Rejects {
    pub(super) fn new(policy: OnBadLine) -> Self {
        Self { policy, count: 0, first: Vec::new() }
    }

    /// Fails once there is nothing to gain from reading on.
    pub(super) fn add(&mut self, bad: BadLine) -> Result<(), ImportError> {
        self.count += 1;
        // The stages find faults at different distances behind the reader.
        self.first.insert(self.first.partition_point(|other| other.line < bad.line), bad);
        self.first.truncate(MAX_BAD_LINES);
        if self.are_fatal() && self.first.len() == MAX_BAD_LINES {
            return Err(ImportError::BadLines(std::mem::take(&mut self.first)));
        }
        Ok(())
    }

    pub(super) fn are_fatal(&self) -> bool {
        self.policy == OnBadLine::Refuse && self.count > 0
    }

    pub(super) fn error(&self) -> ImportError {
        if self.first.is_empty() { ImportError::Empty } else { ImportError::BadLines(self.first.clone()) }
    }

    pub(super) fn into_skipped(self) -> (u64, Vec<BadLine>) {
        (self.count, self.first)
    }
}
