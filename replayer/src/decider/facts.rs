//! The facts of one fight, and the trace that they make with an AI's decisions.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, Write};

use aggro_core::{Authority, Milli, Tick};
use aggro_recorder::format::Output;
use aggro_recorder::import::{self, OnBadLine, TraceTime, Transcript};
use aggro_recorder::source::same_spelling;
use serde_json::{Value, json};

use super::decisions::bad_line;
use super::spool::{Spool, SpoolWriter};
use super::{Decisions, Harness, RunError};
use crate::timeline::Timeline;

/// The tag of a recording whose facts come from a scenario.
pub(super) const SCRIPTED_TAG: (&str, &str) = ("facts", "scripted");
/// The kinds of line that are no decisions, and that only the AI can tell of a scenario.
const NOTES: [&str; 2] = ["tree", "state"];

/// What a user's AI is given, and where its decisions go.
pub(crate) struct Facts {
    given: Spool,
    /// For each line of the trace, its [`Role`] as a letter. The text of a withheld line follows that, and
    /// so does the time of a decision.
    layout: Spool,
    times: Times,
    options: import::Options,
    /// The kinds of decision that the trace logs. None for a scenario.
    logged_kinds: Option<BTreeSet<String>>,
}

/// Each time's JSON, and the place of its last line.
type Times = BTreeMap<TraceTime, (Box<str>, u64)>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Fact,
    /// A `think` that the AI gets, and that the trace does not have.
    AddedThink,
    /// A line that the trace has, and that the AI does not get: a scenario's rejected command.
    Withheld,
    /// A decision that was logged here. The AI's next one takes its place, so that an AI which has
    /// not changed gives the very same trace, whatever else happened in that frame.
    Decision,
}

/// [`Facts`] that are being gathered.
pub(super) struct FactsWriter {
    given: SpoolWriter,
    layout: SpoolWriter,
    times: Times,
    lines: u64,
}

impl FactsWriter {
    pub(super) fn new() -> Self {
        Self { given: Spool::writer(), layout: Spool::writer(), times: Times::new(), lines: 0 }
    }

    /// `time` is the JSON of the line's time.
    pub(super) fn push(&mut self, role: Role, time: &str, line: &str) -> io::Result<()> {
        self.times.entry(parse_time(time)?).or_insert_with(|| (time.into(), 0)).1 = self.lines;
        self.lines += 1;
        match role {
            Role::Fact => writeln!(self.given, "{line}").and_then(|()| writeln!(self.layout, "F")),
            Role::AddedThink => writeln!(self.given, "{line}").and_then(|()| writeln!(self.layout, "T")),
            Role::Withheld => writeln!(self.layout, "W{line}"),
            Role::Decision => writeln!(self.layout, "D{time}"),
        }
    }

    pub(super) fn finish(self, mut options: import::Options) -> io::Result<Facts> {
        options.on_bad_line = OnBadLine::Skip;
        let (given, layout) = (Spool::of(self.given)?, Spool::of(self.layout)?);
        Ok(Facts { given, layout, times: self.times, options, logged_kinds: None })
    }
}

impl Facts {
    /// Those of the trace that `timeline` was imported from, in their order and with their digits.
    pub(crate) fn logged(timeline: &Timeline) -> Result<Self, RunError> {
        if timeline.setup().rules.authority != Authority::Trace {
            return Err(RunError::NoFacts(
                "aggro's rules made its decisions, and your own AI needs a trace or a scenario; `aggro export --format scenario` makes one",
            ));
        }
        if timeline.first_tick() > Tick(0) || !timeline.verify()?.gaps.is_empty() {
            return Err(RunError::NoFacts(
                "it has lost some of its facts, and your AI needs them all; use the whole trace",
            ));
        }
        let transcript = || timeline.cursor(..).map(Transcript::new);
        let has_thinks = transcript()?.map_while(Result::ok).any(|line| same_spelling(&line.kind, "think"));

        let is_scripted = is_scripted(&timeline.header().tags);
        let (mut facts, mut kinds) = (FactsWriter::new(), BTreeSet::new());
        let mut lines = transcript()?.peekable();
        while let Some(line) = lines.next().transpose()? {
            let role = match line.kind.as_str() {
                _ if line.is_decision() => Role::Decision,
                // The AI did not get these when the scenario ran.
                kind if is_scripted && (kind == "rejected" || NOTES.contains(&kind)) => Role::Withheld,
                _ => Role::Fact,
            };
            kinds.extend(line.is_decision().then(|| line.kind.to_lowercase()));
            facts.push(role, &line.time, &line.text)?;
            if !has_thinks && !matches!(lines.peek(), Some(Ok(next)) if is_same_time(&next.time, &line.time))
            {
                facts.push(
                    Role::AddedThink,
                    &line.time,
                    &format!(r#"{{"time":{},"kind":"think"}}"#, line.time),
                )?;
            }
        }
        if facts.lines == 0 {
            return Err(RunError::NoFacts(
                "it does not keep the lines of its trace; use the trace, or import it again",
            ));
        }
        Ok(Self { logged_kinds: Some(kinds), ..facts.finish(import::Options::like(timeline.header()))? })
    }

    /// The same facts of a scenario, with another value for one of the whole fight's rules. None for
    /// a game's trace, and if an actor has a value of its own.
    pub(crate) fn declaring(self, key: &str, value: Milli) -> io::Result<Option<Self>> {
        if !is_scripted(&self.options.tags) {
            return Ok(None);
        }
        let (mut given, mut former) = (Spool::writer(), None);
        for line in self.given.buffered().lines() {
            let mut fact: Value = line?.parse()?;
            if fact["kind"] == "rules" {
                let old = std::mem::replace(&mut fact[key], json!(value));
                if *former.get_or_insert_with(|| old.clone()) != old {
                    return Ok(None);
                }
            }
            writeln!(given, "{fact}")?;
        }
        Ok(Some(Self { given: Spool::of(given)?, ..self }))
    }

    /// Whether the trace has a decision of this kind.
    pub(crate) fn logs(&self, kind: &str) -> bool {
        self.logged_kinds.as_ref().is_some_and(|kinds| kinds.contains(kind))
    }

    /// Whether a harness's lines of this kind are kept, though they are no decisions. A trace has its own.
    pub(super) fn takes_notes(&self, kind: &str) -> bool {
        self.logged_kinds.is_none() && NOTES.contains(&kind)
    }

    /// The time of a line that is nearest to `time`, and its JSON.
    pub(super) fn nearest(&self, time: TraceTime) -> Option<(TraceTime, &str)> {
        let times = &self.times;
        let around = times.range(..time).next_back().into_iter().chain(times.range(time..).next());
        around.min_by_key(|(near, _)| near.since(time).abs()).map(|(&near, (json, _))| (near, &**json))
    }

    /// The time of the last line before `time`, if there is also one after it.
    pub(super) fn time_before(&self, time: TraceTime) -> Option<TraceTime> {
        let times = &self.times;
        times.range(time..).next().and(times.range(..time).next_back()).map(|(&before, _)| before)
    }

    /// The place of the last line that has this time, which is one of theirs.
    pub(super) fn last_line_at(&self, time: TraceTime) -> u64 {
        self.times[&time].1
    }

    /// Runs an AI on them, and records both. If it fails, `output` has what it decided until then.
    pub(crate) fn decide(&self, harness: &dyn Harness, output: Output) -> Result<(), RunError> {
        let mut decisions = Decisions::new(self);
        let ran = harness.run(Box::new(self.given.clone()), &mut decisions);
        let trace = self.merged(&decisions.finish()?)?;
        let summary = import::import(trace.clone(), output, &self.options);
        let stderr = ran?;
        let Some(bad) = summary?.first_skipped.into_iter().next() else { return Ok(()) };
        let line = trace.buffered().lines().nth(bad.line as usize - 1).transpose()?.unwrap_or_default();
        Err(super::HarnessError { stderr, ..bad_line(&bad.message, &line) }.into())
    }

    /// The facts, with each decision in the place of a logged one, or else after the last line of its time.
    fn merged(&self, decided: &Spool) -> io::Result<Spool> {
        let (mut facts, mut trace) = (self.given.buffered().lines(), Spool::writer());
        let mut decided = decided.buffered().lines().peekable();
        // Each decision starts with the place of the last line of its time.
        let mut next_decision = |is_due: &dyn Fn(u64) -> bool| {
            let has_turn =
                |line: &String| line.split(' ').next().and_then(|last| last.parse().ok()).is_some_and(is_due);
            let line = decided.next_if(|line| line.as_ref().map_or(true, has_turn)).transpose()?;
            io::Result::Ok(line.and_then(|line| Some(line.split_once(' ')?.1.to_owned())))
        };
        for (place, entry) in (0..).zip(self.layout.buffered().lines()) {
            let line = match entry?.split_at(1) {
                ("W", withheld) => Some(withheld.to_owned()),
                ("D", time) => {
                    let own = self.last_line_at(parse_time(time)?);
                    next_decision(&|last| last == own)?
                }
                (role, _) => facts.next().transpose()?.filter(|_| role == "F"),
            };
            line.into_iter().try_for_each(|line| writeln!(trace, "{line}"))?;
            while let Some(decision) = next_decision(&|last| last <= place)? {
                writeln!(trace, "{decision}")?;
            }
        }
        Spool::of(trace)
    }
}

fn parse_time(json: &str) -> io::Result<TraceTime> {
    json.trim_matches('"').parse().map_err(io::Error::other)
}

pub(crate) fn is_scripted(tags: &BTreeMap<String, String>) -> bool {
    tags.get(SCRIPTED_TAG.0).is_some_and(|tag| tag == SCRIPTED_TAG.1)
}

fn is_same_time(one: &str, other: &str) -> bool {
    one == other || one.parse::<TraceTime>().is_ok_and(|one| other.parse() == Ok(one))
}
