//! The findings of one recording, as JSON and text.

use std::fmt;

use serde::Serialize;

use super::Finding;
use super::finding::Findings;
use crate::describe::{Clock, Plain, counted};
use crate::shell::argument;
use crate::timeline::{Integrity, Timeline};

/// What [`check`](super::check) found. It displays as the text of `aggro check`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CheckReport {
    /// The recording, if it is a file.
    pub file: Option<String>,
    /// In order of their beginning.
    pub findings: Vec<Finding>,
    /// Whether there were more than the 10,000 that are kept.
    pub truncated: bool,
    /// What was lost of the recording, and so could not be checked.
    #[serde(skip)]
    pub integrity: Integrity,
}

impl CheckReport {
    pub(super) fn new(timeline: &Timeline, findings: Findings, integrity: Integrity) -> Self {
        let file = timeline.path().map(|path| path.display().to_string());
        let (truncated, mut findings) = (findings.overflowed, findings.into_sorted());
        for finding in &mut findings {
            let (actor, time) = (argument(&finding.actor), Clock(finding.time));
            finding.view = file
                .iter()
                .map(|file| format!("aggro view {} --actor {actor} --at {time}", argument(file)))
                .collect();
        }
        Self { file, findings, truncated, integrity }
    }
}

impl fmt::Display for CheckReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.findings.iter().try_for_each(|finding| writeln!(f, "{finding}"))?;
        self.file.iter().try_for_each(|file| write!(f, "{}: ", Plain(file)))?;
        match self.findings.len() as u64 {
            0 => writeln!(f, "no findings"),
            count if self.truncated => {
                writeln!(f, "more than {}; the rest are left out", counted(count, "finding"))
            }
            count => writeln!(f, "{}", counted(count, "finding")),
        }
    }
}

/// Several lines, each with its newline.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}, ", self.code, Plain(&self.actor))?;
        if self.end_time > self.time {
            writeln!(f, "from {} to {}", Clock(self.time), Clock(self.end_time))?;
        } else {
            writeln!(f, "at {}", Clock(self.time))?;
        }
        writeln!(f, "  {}\n  remedy: {}", self.message, self.remedy)?;
        self.view.iter().try_for_each(|view| writeln!(f, "  see: {view}"))
    }
}

#[cfg(test)]
mod tests {
    use super::argument;

    #[test]
    fn a_name_stays_one_argument_and_runs_nothing() {
        let names = ["守卫", "Wolf 2", "$(it's)"];
        assert_eq!(names.map(argument), ["守卫", "\"Wolf 2\"", r"'$(it'\''s)'"]);
    }
}
