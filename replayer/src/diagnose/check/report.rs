//! The findings of one recording, as JSON and text.

use std::fmt;
use std::path::Path;

use serde::{Serialize, Serializer};

use super::Finding;
use super::finding::Findings;
use crate::describe::{Clock, Plain, counted};
use crate::shell::argument;
use crate::timeline::{Integrity, Timeline};

/// Holds what [`check`](super::check) found. It displays as the text of `aggro check`, and serializes as its
/// `--json`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckReport {
    /// The recording, if it is a file.
    pub file: Option<String>,
    /// The findings are in the order in which they began.
    pub findings: Vec<Finding>,
    /// Whether there were more than the 10,000 that are kept.
    pub truncated: bool,
    /// What was lost of the recording, and so could not be checked.
    pub integrity: Integrity,
    /// What the rules were taken to be, in one line, unless they are all the recording's own settings.
    pub rules: Option<String>,
    /// Why nothing could be checked.
    reason: Option<String>,
}

impl CheckReport {
    pub(super) fn new(timeline: &Timeline, findings: Findings, integrity: Integrity) -> Self {
        let file = timeline.path().map(|path| path.display().to_string());
        let (truncated, mut findings) = (findings.overflowed, findings.into_sorted());
        for finding in &mut findings {
            let (actor, time) = (argument(&finding.actor), Clock(finding.worst_time));
            finding.view = file
                .iter()
                .map(|file| {
                    format!("aggro view {}{} --actor {actor} --at {time}", argument(file), timeline.flags())
                })
                .collect();
        }
        let rules = Some(timeline.known_rules())
            .filter(|known| !known.are_all_declared())
            .map(|known| known.to_string());
        Self { file, findings, truncated, integrity, rules, reason: None }
    }

    /// The result in a few words, such as `2 findings`.
    #[doc(hidden)]
    pub fn headline(&self) -> String {
        match (&self.reason, self.findings.len() as u64) {
            (Some(reason), _) => format!("unknown: {}", Plain(reason)),
            (None, 0) => "no findings".to_owned(),
            (None, count) if self.truncated => {
                format!("more than {}; the rest are left out", counted(count, "finding"))
            }
            (None, count) => counted(count, "finding"),
        }
    }

    /// The report on a file that could not be read.
    #[doc(hidden)]
    pub fn unreadable(file: &Path, reason: String) -> Self {
        Self {
            file: Some(file.display().to_string()),
            findings: Vec::new(),
            truncated: false,
            integrity: Integrity::default(),
            rules: None,
            reason: Some(reason),
        }
    }
}

impl Serialize for CheckReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            file: Option<&'a str>,
            verdict: &'static str,
            reason: Option<&'a str>,
            complete: bool,
            rules: Option<&'a str>,
            findings: &'a [Finding],
            truncated: bool,
        }
        let verdict = match (&self.reason, self.findings.is_empty()) {
            (Some(_), _) => "unknown",
            (None, true) => "passed",
            (None, false) => "failed",
        };
        let json = Json {
            file: self.file.as_deref(),
            verdict,
            reason: self.reason.as_deref(),
            complete: self.integrity.is_complete(),
            rules: self.rules.as_deref(),
            findings: &self.findings,
            truncated: self.truncated,
        };
        json.serialize(serializer)
    }
}

impl fmt::Display for CheckReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.findings.iter().try_for_each(|finding| writeln!(f, "{finding}"))?;
        self.rules.iter().try_for_each(|rules| writeln!(f, "{rules}"))?;
        self.file.iter().try_for_each(|file| write!(f, "{}: ", Plain(file)))?;
        writeln!(f, "{}", self.headline())
    }
}

/// Several lines, each with its newline.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let others = if self.actors.len() > 1 {
            format!(" and {} more", self.actors.len() - 1)
        } else {
            String::new()
        };
        write!(f, "{}: {}{others}, ", self.code, Plain(&self.actor))?;
        if self.end_time > self.time {
            writeln!(f, "from {} to {}", Clock(self.time), Clock(self.end_time))?;
        } else {
            writeln!(f, "at {}", Clock(self.time))?;
        }
        writeln!(f, "  {}\n  remedy: {}", self.message, self.remedy)?;
        self.view.iter().try_for_each(|view| writeln!(f, "  see: {view}"))
    }
}
