//! Findings, and the rule that one fault is one finding.

use std::fmt;
use std::ops::RangeInclusive;

use aggro_core::{Name, Seconds, Tick, TickRate};
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use super::{Code, Cure};
use crate::describe::counted;

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// One fault, however long it lasts and however often it comes back.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Its kind.
    pub code: Code,
    /// Whose AI has it.
    pub actor: Name,
    /// When it began.
    pub tick: Tick,
    /// The time of that tick.
    pub time: Seconds,
    /// When it ended for the last time, or the recording did.
    pub end_tick: Tick,
    /// The time of that tick.
    pub end_time: Seconds,
    /// How many separate times it happened.
    pub times: u64,
    /// What happened the first time, with its numbers.
    pub message: String,
    /// What is likely to mend it.
    pub remedy: String,
    /// A setting that was tried, and mends it.
    pub cure: Option<Cure>,
    /// The commands that show it: none, unless the recording is a file.
    pub view: Vec<String>,
}

/// What a rule has to say of a fault.
#[derive(Clone, Debug)]
pub(super) struct Draft {
    pub(super) code: Code,
    /// The actor or the node that tells it from other faults of that code and actor.
    pub(super) subject: Option<Name>,
    pub(super) message: String,
    pub(super) remedy: String,
}

impl Draft {
    pub(super) fn new(code: Code, message: String, remedy: impl Into<String>) -> Self {
        Self { code, subject: None, message, remedy: remedy.into() }
    }

    pub(super) fn about(self, subject: &Name) -> Self {
        Self { subject: Some(subject.clone()), ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Findings {
    by_fault: FxHashMap<(Code, Name, Option<Name>), Finding>,
    /// Whether some were left out for want of room.
    pub(super) overflowed: bool,
}

impl Findings {
    /// A game can spawn new names without end, and memory must not follow.
    pub(super) const MAX: usize = 10_000;

    pub(super) fn add(&mut self, actor: &Name, ticks: RangeInclusive<Tick>, rate: TickRate, draft: Draft) {
        let (Draft { code, subject, message, remedy }, (tick, end_tick)) = (draft, ticks.into_inner());
        let (fault, time, end_time) =
            ((code, actor.clone(), subject), rate.time_of(tick), rate.time_of(end_tick));
        if let Some(known) = self.by_fault.get_mut(&fault) {
            (known.times, known.end_tick, known.end_time) =
                (known.times + 1, known.end_tick.max(end_tick), known.end_time.max(end_time));
        } else if self.by_fault.len() < Self::MAX {
            let actor = actor.clone();
            let finding = Finding {
                code,
                actor,
                tick,
                time,
                end_tick,
                end_time,
                times: 1,
                message,
                remedy,
                cure: None,
                view: Vec::new(),
            };
            self.by_fault.insert(fault, finding);
        } else {
            self.overflowed = true;
        }
    }

    pub(super) fn into_sorted(self) -> Vec<Finding> {
        let mut findings: Vec<_> = self.by_fault.into_values().collect();
        for finding in findings.iter_mut().filter(|finding| finding.times > 1) {
            finding.message += &format!(" It happened {} in all.", counted(finding.times, "time"));
        }
        findings.sort_by(|a, b| {
            (a.tick, a.code, &a.actor, &a.message).cmp(&(b.tick, b.code, &b.actor, &b.message))
        });
        findings
    }
}
