//! The answer to a comparison, as a value, as text and as JSON.

mod json;

use std::fmt;
use std::path::Path;

use aggro_core::{Seconds, Tick};
use serde::Serialize;

use super::consequence::Consequences;
use super::difference::{Mismatch, table_of};
use super::{Change, Difference};
use crate::describe::{Clock, Plain, counted};
use crate::shell::argument;

/// Whether two fights are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// They are the same.
    Same,
    /// They are not.
    Different,
    /// There is no telling: a recording is cut or damaged, or cannot be re-executed.
    Unknown,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Same => "same",
            Self::Different => "different",
            Self::Unknown => "unknown",
        })
    }
}

/// What [`replay`](super::replay) or [`diff`](super::diff) found.
///
/// It displays as the commands of those names print it, and serializes as their `--json`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Report {
    files: Files,
    /// Why the verdict is `Unknown`.
    pub(super) reason: Option<String>,
    pub(super) compared: Option<Compared>,
    /// Whether a filter chose among the events, so that `compared` counts only some.
    pub(super) is_narrowed: bool,
    /// `None` if there is no telling, as for a trace.
    pub(super) inputs: Option<Inputs>,
    pub(super) settings: Vec<Change>,
    pub(super) other_commands: Option<Seconds>,
    pub(super) rules_versions: [u32; 2],
    pub(super) difference: Option<Difference>,
    pub(super) consequences: Consequences,
    pub(super) frozen: Option<Frozen>,
    /// What a suggested command needs beside the paths. None if no command would show both sides.
    pub(super) flags: Option<String>,
    /// The lines that follow `reason`, each after a line end: the end of a harness's standard error.
    pub(super) stderr: String,
    /// Whether the user's AI agreed with itself, if it was run again.
    pub(super) is_deterministic: Option<bool>,
}

/// Why damage and deaths cannot follow from a changed decision, so that nothing can be said of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Frozen {
    /// The user's AI got the facts of a trace.
    Facts,
    /// The user's AI got the facts of a scenario.
    Script,
    /// A game moved the actors, and dealt the damage.
    Game,
}

impl Frozen {
    /// What cannot react, as JSON names it.
    pub(super) const WHAT: [&str; 4] = ["damage", "healing", "movement", "deaths"];

    pub(super) fn caveat(self) -> &'static str {
        match self {
            Self::Facts => {
                "The facts after the difference are still those of the old run: damage, movement and deaths cannot react to it."
            }
            Self::Script => {
                "Your AI decides, but does not act: damage, movement and deaths come from the scenario's commands, and cannot react to it."
            }
            Self::Game => {
                "The game dealt all damage, the enemies' too. Damage, healing, movement and deaths cannot react, so this does not show who would live."
            }
        }
    }
}

/// What was compared. A recording in memory has no path.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(super) enum Files {
    Replayed { file: Option<String> },
    Pair { files: [Option<String>; 2] },
}

impl Files {
    pub(super) fn replayed(file: Option<&Path>) -> Self {
        Self::Replayed { file: file.map(|path| path.display().to_string()) }
    }

    pub(super) fn pair(expected: Option<&Path>, found: Option<&Path>) -> Self {
        Self::Pair { files: [expected, found].map(|file| file.map(|path| path.display().to_string())) }
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Compared {
    pub(super) first_tick: Tick,
    pub(super) last_tick: Tick,
    pub(super) events: u64,
}

/// Whether the settings, and the commands up to the first difference, are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Inputs {
    Same,
    Different,
}

/// Why a comparison cannot go on, as a clause.
pub(super) struct Stop(pub(super) String);

impl Stop {
    pub(super) fn cancelled() -> Self {
        Self("it was cancelled".to_owned())
    }
}

impl<E: std::error::Error> From<E> for Stop {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl Report {
    /// What `fill` makes of a blank report. If it stops, that is the reason, unless there is one already.
    pub(super) fn filled(files: Files, fill: impl FnOnce(&mut Self) -> Result<(), Stop>) -> Self {
        let mut report = Self {
            files,
            reason: None,
            compared: None,
            is_narrowed: false,
            inputs: None,
            settings: Vec::new(),
            other_commands: None,
            rules_versions: [0; 2],
            difference: None,
            consequences: Consequences::default(),
            frozen: None,
            flags: None,
            stderr: String::new(),
            is_deterministic: None,
        };
        if let Err(Stop(reason)) = fill(&mut report) {
            report.reason.get_or_insert(reason);
        }
        report
    }

    /// The report on a replay, or with `other` a diff, whose file could not be opened.
    #[doc(hidden)]
    pub fn unopened(file: &Path, other: Option<&Path>, reason: String) -> Self {
        let files =
            other.map_or_else(|| Files::replayed(Some(file)), |other| Files::pair(Some(file), Some(other)));
        Self::filled(files, |_| Err(Stop(reason)))
    }

    /// Names the two sides of a diff by the files that they are kept in.
    pub(super) fn with_paths(self, expected: Option<&Path>, found: Option<&Path>) -> Self {
        Self { files: Files::pair(expected, found), ..self }
    }

    /// The same, with no command that shows both sides.
    #[doc(hidden)]
    pub fn without_commands(self) -> Self {
        Self { flags: None, ..self }
    }

    /// The answer in a word.
    pub fn verdict(&self) -> Verdict {
        match (&self.reason, &self.difference) {
            (Some(_), _) => Verdict::Unknown,
            (None, Some(_)) => Verdict::Different,
            (None, None) => Verdict::Same,
        }
    }

    /// The first difference. What survives of a cut or damaged recording can have one too.
    pub fn difference(&self) -> Option<&Difference> {
        self.difference.as_ref()
    }

    /// Why the verdict is `Unknown`.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// The settings that differ between two recordings, whether or not that changed the fight.
    pub fn settings(&self) -> &[Change] {
        &self.settings
    }

    /// The report in one line, which starts with the verdict.
    pub fn summary(&self) -> String {
        match &self.difference {
            Some(_) if self.reason.is_none() => format!("{}: {}", self.headline(), self.gist()),
            _ => self.headline(),
        }
    }

    /// What differs, without the verdict: the changed settings and what came of them, where settings were
    /// changed, and else the first difference. It is empty if nothing differs.
    #[doc(hidden)]
    pub fn gist(&self) -> String {
        let Some(difference) = &self.difference else { return String::new() };
        let Some((setting, others)) = self.settings.split_first() else { return difference.to_string() };
        let others = match others {
            [] => String::new(),
            [other] => format!(", and {other}"),
            _ => format!(", and {} more settings differ", others.len()),
        };
        let outcome = self.outcome().join(" ");
        format!("{setting}{others}. {outcome}")
    }

    /// The first different target and death. It denies a different death only where one could have come.
    fn outcome(&self) -> Vec<String> {
        let [target, death] = self.consequences.sentences();
        let no_death = self.frozen.is_none().then(|| "No death differs.".to_owned());
        [target.unwrap_or_else(|| "No target differs.".to_owned())]
            .into_iter()
            .chain(death.or(no_death))
            .collect()
    }

    /// `Ok` only if the verdict is `Same`.
    pub fn into_result(self) -> Result<(), Failure> {
        if self.verdict() == Verdict::Same { Ok(()) } else { Err(Failure(Box::new(self))) }
    }

    fn headline(&self) -> String {
        match (&self.reason, &self.difference, self.compared) {
            (Some(reason), ..) => format!("unknown: {}", Plain(reason)),
            (None, Some(difference), _) => {
                format!("different at {} (tick {})", Clock(difference.time()), difference.tick())
            }
            (None, None, None) => "same".to_owned(),
            (None, None, Some(compared)) if self.frozen == Some(Frozen::Facts) => {
                format!("same: {}", counted(compared.events, "decision"))
            }
            (None, None, Some(Compared { first_tick, last_tick, events })) => {
                let ticks = counted(u64::from(last_tick.since(first_tick)) + 1, "tick");
                let start =
                    if first_tick > Tick(0) { format!(" from tick {first_tick}") } else { String::new() };
                let noun = if self.is_narrowed { "selected event" } else { "event" };
                format!("same: {ticks}{start}, {}", counted(events, noun))
            }
        }
    }

    /// The commands that open both sides in the viewer at the first difference.
    fn view_commands(&self) -> Vec<String> {
        let (Some(difference), Some(flags)) = (&self.difference, &self.flags) else { return Vec::new() };
        // A difference in length is on a tick that one side lacks.
        let is_length = matches!(difference.mismatch, Mismatch::Length { .. });
        let tick =
            self.compared.filter(|_| is_length).map_or(difference.tick(), |compared| compared.last_tick);
        let view = |expected: &str, found: &str| {
            format!("aggro view {} {}{flags} --tick {tick}", argument(expected), argument(found))
        };
        match &self.files {
            Files::Pair { files: [Some(expected), Some(found)] } => vec![view(expected, found)],
            Files::Replayed { file: Some(file) } if self.frozen.is_some() => {
                // An assertion's AI is no program that a command could name.
                let command = format!("aggro view {}{flags} --tick {tick}", argument(file));
                (!flags.is_empty()).then_some(command).into_iter().collect()
            }
            Files::Replayed { file: Some(file) } => {
                let again = Path::new(file).with_extension("new.aggro").display().to_string();
                vec![
                    format!("aggro replay {}{flags} -o {}", argument(file), argument(&again)),
                    view(file, &again),
                ]
            }
            _ => Vec::new(),
        }
    }

    fn write_inputs(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.inputs, &self.files) {
            _ if self.frozen == Some(Frozen::Facts) => {
                writeln!(
                    f,
                    "\nSame facts, different decisions: expected is what was logged, found what your AI decides now."
                )?;
            }
            (Some(Inputs::Same), Files::Replayed { .. }) => {
                writeln!(
                    f,
                    "\nSame inputs, different results: expected is what was recorded, found what happens now."
                )?;
            }
            (Some(Inputs::Same), _) => writeln!(f, "\nSame inputs, different results.")?,
            (Some(Inputs::Different), _) => writeln!(f, "\nThe inputs differ:")?,
            (None, _) if !self.settings.is_empty() => writeln!(f, "\nThe settings differ:")?,
            (None, _) => {}
        }
        if !self.settings.is_empty() {
            write!(f, "{:2}", table_of("setting", &self.settings))?;
        }
        if let Some(time) = self.other_commands.filter(|_| self.inputs.is_some()) {
            writeln!(f, "  The commands differ from {}.", Clock(time))?;
        }
        if self
            .difference
            .as_ref()
            .is_some_and(|difference| matches!(difference.mismatch, Mismatch::Length { .. }))
        {
            writeln!(f, "  The fights differ in length.")?;
        }
        match self.rules_versions {
            [ours, theirs] if ours != theirs => {
                writeln!(f, "  They were recorded under rules versions {ours} and {theirs}.")
            }
            _ => Ok(()),
        }
    }

    /// The first difference, what came of it, and how to see it.
    pub(super) fn write_findings(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(difference) = &self.difference else { return Ok(()) };
        difference.write_details(f)?;
        writeln!(f, "\nWhat came of it:\n  {}", self.outcome().join("\n  "))?;
        if self.frozen == Some(Frozen::Facts) {
            writeln!(f, "  {}", Frozen::Facts.caveat())?;
        }
        let commands = self.view_commands();
        if !commands.is_empty() {
            writeln!(f, "\nTo see both:")?;
        }
        commands.iter().try_for_each(|command| writeln!(f, "  {}", Plain(command)))
    }
}

/// Each line ends with a newline.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}{}", self.headline(), self.stderr)?;
        if self.difference.is_none() {
            if let Some(compared) = self.compared.filter(|_| self.reason.is_some()) {
                writeln!(f, "Nothing differs up to tick {}.", compared.last_tick)?;
            } else if self.reason.is_none() && !self.settings.is_empty() {
                write!(
                    f,
                    "\nThese settings differ, and changed nothing that was compared:\n{:2}",
                    table_of("setting", &self.settings)
                )?;
            }
            return Ok(());
        }
        if let Files::Pair { files: [Some(expected), Some(found)] } = &self.files {
            writeln!(f, "  expected  {}\n  found     {}", Plain(expected), Plain(found))?;
        }
        self.write_inputs(f)?;
        self.write_findings(f)
    }
}

/// A [`Report`] whose verdict is not `Same`. It displays as the whole report.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Failure(Box<Report>);

impl Failure {
    /// The report.
    pub fn report(&self) -> &Report {
        &self.0
    }
}
