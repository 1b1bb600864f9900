//! Findings, and the rule that one fault is one finding.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use aggro_core::{Name, Seconds, Tick, TickRate};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Serialize, Serializer};

use super::{Code, Cure};
use crate::describe::{Clock, Plain, counted};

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

/// One fault, however long it lasts, however often it comes back, and however many actors of one sort have it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Its kind.
    pub code: Code,
    /// Whose AI has it.
    pub actor: Name,
    /// It began on this tick.
    pub tick: Tick,
    /// The time of that tick.
    pub time: Seconds,
    /// When it ended for the last time, or the recording did.
    pub end_tick: Tick,
    /// The time of that tick.
    pub end_time: Seconds,
    /// How many separate times it happened, to all of its `actors`.
    pub times: u64,
    /// When its worst time began: the one that lasted longest.
    pub worst_time: Seconds,
    /// How long that lasted.
    pub longest: Seconds,
    /// All who have the fault. If there are several, `actor` and the times are those of the best example.
    pub actors: Vec<Name>,
    /// What tells it from other faults of its code, such as `dead` or `hidden`. It holds no name, and may be empty.
    #[doc(hidden)]
    #[serde(skip)]
    pub variety: &'static str,
    /// What happened at its worst time, with its numbers.
    pub message: String,
    /// What is likely to mend it.
    pub remedy: String,
    /// A setting that was tried, and mends it.
    pub cure: Option<Cure>,
    /// The commands that show it: none, unless the recording is a file.
    pub view: Vec<String>,
}

/// What a detector has to say of a fault.
#[derive(Clone, Debug)]
pub(super) struct Draft {
    pub(super) code: Code,
    pub(super) variety: &'static str,
    /// The leaf or the skill that has the fault.
    part: Option<Name>,
    /// The other actor that it is about.
    subject: Option<Name>,
    pub(super) message: String,
    remedy: String,
}

impl Draft {
    /// The varieties of release 1's codes that it did not have.
    pub(super) const SLOW: &str = "slow";
    pub(super) const AIM: &str = "aim";

    pub(super) fn new(code: Code, message: String, remedy: impl Into<String>) -> Self {
        Self { code, variety: "", part: None, subject: None, message, remedy: remedy.into() }
    }

    pub(super) fn of_variety(self, variety: &'static str) -> Self {
        Self { variety, ..self }
    }

    pub(super) fn in_part(self, part: &Name) -> Self {
        Self { part: Some(part.clone()), ..self }
    }

    pub(super) fn about(self, subject: &Name) -> Self {
        Self { subject: Some(subject.clone()), ..self }
    }

    /// Whether release 1 looked for such a fault.
    pub(super) fn is_in_release_1(&self) -> bool {
        self.code <= Code::CastNeverLands && ![Self::SLOW, Self::AIM].contains(&self.variety)
    }
}

/// A fault, whoever has it.
type Fault = (Code, &'static str, Option<Name>);

#[derive(Clone, Debug, Default)]
pub(super) struct Findings {
    /// By the fault, its actor and its subject.
    by_fault: FxHashMap<(Fault, Name, Option<Name>), Finding>,
    /// Whether some were left out for want of room.
    pub(super) overflowed: bool,
}

impl Findings {
    /// A game can spawn new names without end, and memory must not follow.
    pub(super) const MAX: usize = 10_000;
    /// So many actors of one sort with one fault are one finding. Two are still told apart.
    const PACK: usize = 3;

    pub(super) fn add(&mut self, actor: &Name, ticks: RangeInclusive<Tick>, rate: TickRate, draft: Draft) {
        let (Draft { code, variety, part, subject, message, remedy }, (tick, end_tick)) =
            (draft, ticks.into_inner());
        let (time, end_time, longest) =
            (rate.time_of(tick), rate.time_of(end_tick), rate.duration_of(end_tick.since(tick)));
        let key = ((code, variety, part), actor.clone(), subject);
        if let Some(known) = self.by_fault.get_mut(&key) {
            (known.times, known.end_tick, known.end_time) =
                (known.times + 1, known.end_tick.max(end_tick), known.end_time.max(end_time));
            if longest > known.longest {
                (known.worst_time, known.longest, known.message, known.remedy) =
                    (time, longest, message, remedy);
            }
        } else if self.by_fault.len() < Self::MAX {
            let (actor, actors, cure, view) = (actor.clone(), vec![actor.clone()], None, Vec::new());
            let (times, worst_time) = (1, time);
            let finding = Finding {
                code,
                actor,
                tick,
                time,
                end_tick,
                end_time,
                times,
                worst_time,
                longest,
                actors,
                variety,
                message,
                remedy,
                cure,
                view,
            };
            self.by_fault.insert(key, finding);
        } else {
            self.overflowed = true;
        }
    }

    pub(super) fn into_sorted(self) -> Vec<Finding> {
        let mut packs = BTreeMap::<_, Vec<Finding>>::new();
        for ((fault, actor, _), finding) in self.by_fault {
            packs.entry((fault, sort_of(&actor).to_owned())).or_default().push(finding);
        }
        let mut findings: Vec<_> = packs.into_values().flat_map(merged).collect();
        findings.sort_by(|a, b| {
            (a.tick, a.code, &a.actor, &a.message).cmp(&(b.tick, b.code, &b.actor, &b.message))
        });
        findings
    }
}

/// The name that actors of one sort share: `Wolf` for `Wolf 12`, `Wolf_3`, `Wolf #18` and `Wolf (Clone)`.
fn sort_of(actor: &str) -> &str {
    let is_number = |c: char| c.is_numeric() || " _-#.:()".contains(c);
    actor.trim_end_matches(is_number).trim_end_matches("(Clone").trim_end_matches(is_number)
}

/// The findings of one fault in one sort of actor, as they are reported.
fn merged(mut findings: Vec<Finding>) -> Vec<Finding> {
    const NAMED: usize = 3;
    findings.sort_by(|a, b| {
        (Reverse(a.longest), a.tick, &a.actor, &a.message).cmp(&(
            Reverse(b.longest),
            b.tick,
            &b.actor,
            &b.message,
        ))
    });
    let mut seen = FxHashSet::default();
    let actors: Vec<_> = findings
        .iter()
        .map(|finding| finding.actor.clone())
        .filter(|actor| seen.insert(actor.clone()))
        .collect();
    if actors.len() < Findings::PACK {
        for finding in findings.iter_mut().filter(|finding| finding.times > 1) {
            let worst = if finding.longest > Seconds::ZERO { "longest" } else { "first" };
            finding.message += &format!(
                " It happened {} in all; this is the {worst}, at {}.",
                counted(finding.times, "time"),
                Clock(finding.worst_time)
            );
        }
        return findings;
    }
    let times = findings.iter().map(|finding| finding.times).sum();
    let mut best = findings.swap_remove(0);
    let named: Vec<_> = actors.iter().take(NAMED).map(|actor| Plain(actor).to_string()).collect();
    let more = if actors.len() > NAMED { " and more" } else { "" };
    best.message += &format!(
        " It happened {} in all, to {}: {}{more}.",
        counted(times, "time"),
        counted(actors.len() as u64, "actor"),
        named.join(", ")
    );
    vec![Finding { times, actors, ..best }]
}
