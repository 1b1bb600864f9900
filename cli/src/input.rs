//! The one way in: every command that reads a recording takes a scenario or a trace here too.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use aggro_recorder::format::Reader;
use aggro_recorder::import::limits::MAX_BAD_LINES;
use aggro_recorder::import::{
    self, ImportError, LengthUnit, Mapping, OnBadLine, Summary, TimeUnit, TraceTime,
};
use aggro_replayer::describe::{Clock, Plain};
use aggro_replayer::input::{Kind, OpenError, Opened, Opener};
use aggro_replayer::shell::argument;
use aggro_replayer::timeline::{Integrity, Timeline};
use anyhow::{Context, Error, Result, anyhow, ensure};

use crate::args::{Seed, Settings};
use crate::harness::With;
use crate::output;

/// Up to this size, checking a whole file takes no time that anyone could notice.
const CHECKED_WHOLE: u64 = 1 << 20;
const GAPS_LISTED: usize = 5;

/// The flags that say how a scenario is run, or how a trace is read.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct Input {
    #[command(flatten)]
    pub(crate) settings: Settings,
    #[command(flatten)]
    pub(crate) seed: Seed,
    #[command(flatten)]
    pub(crate) with: With,
    #[command(flatten)]
    trace: TraceFormat,
}

impl Input {
    /// Opens a recording, runs a scenario or imports a trace, and warns of what is doubtful in its text.
    ///
    /// With `--with`, the decisions are those that the user's AI makes now.
    pub(crate) fn load(&self, path: &Path) -> Result<Opened> {
        self.opener().decided(self.load_as_logged(path)?).with_context(|| path.display().to_string())
    }

    /// The same, but only a scenario runs on the user's AI: a trace keeps the decisions that it logged.
    pub(crate) fn load_as_logged(&self, path: &Path) -> Result<Opened> {
        self.ensure_usable_by(&[path])?;
        let name = path.display().to_string();
        let opened =
            self.opener().open_through(path, with_progress).map_err(|error| self.refusal(&name, error))?;
        opened.scenario.iter().flat_map(aggro_recorder::source::Scenario::warnings).for_each(output::warn);
        opened.imported.iter().for_each(|summary| warn_of_import(&name, summary));
        Ok(opened)
    }

    /// Says why the file called `name` was not opened.
    pub(crate) fn refusal(&self, name: &str, error: OpenError) -> Error {
        match error {
            OpenError::Scenario(error) => error.into(),
            OpenError::Trace(error) => self.trace.refusal(name, error),
            other => Error::new(other).context(name.to_owned()),
        }
    }

    pub(crate) fn open(&self, path: &Path) -> Result<Timeline> {
        Ok(self.load(path)?.timeline)
    }

    /// Opens a file to seek in, and warns of what is wrong with it as far as that is quick to tell.
    pub(crate) fn open_and_warn(&self, path: &Path) -> Result<Timeline> {
        let timeline = self.open(path)?;
        if timeline.size() <= CHECKED_WHOLE {
            warn_of_losses(path, &timeline, &timeline.verify().with_context(|| path.display().to_string())?);
        } else if !timeline.is_closed() {
            warn_unclosed(path, &timeline);
        }
        Ok(timeline)
    }

    /// Opens a file for its bytes. Unlike a timeline, it may end before its first tick.
    pub(crate) fn reader(&self, path: &Path) -> Result<Reader> {
        if Kind::of(path) != Kind::Recording || self.with.is_given() {
            return Ok(self.open(path)?.reader().clone());
        }
        self.ensure_usable_by(&[path])?;
        Reader::open(path).with_context(|| path.display().to_string())
    }

    /// Opens two files to compare. The settings change each that is not a recording, and `--with` each scenario.
    pub(crate) fn open_pair(&self, paths: [&Path; 2]) -> Result<[Timeline; 2]> {
        self.ensure_usable_by(&paths)?;
        ensure!(
            !self.with.is_given() || paths.iter().any(|path| Kind::of(path) == Kind::Scenario),
            "of two files, --with runs only a scenario; `aggro replay --with` compares a trace with your AI"
        );
        let open = |path| {
            let input = if Kind::of(path) == Kind::Recording { &self.unchanged() } else { self };
            input.load_as_logged(path).map(|opened| opened.timeline)
        };
        Ok([open(paths[0])?, open(paths[1])?])
    }

    /// Whether there are settings, and they apply to each of these files.
    pub(crate) fn changes_all(&self, paths: &[&Path]) -> bool {
        !self.changes().is_empty() && paths.iter().all(|path| Kind::of(path) != Kind::Recording)
    }

    /// The same, without `--config`, `--set` and `--seed`.
    pub(crate) fn unchanged(&self) -> Self {
        let settings = Settings { config: None, set: Vec::new(), ..self.settings.clone() };
        Self { settings, seed: Seed::default(), ..self.clone() }
    }

    pub(crate) fn opener(&self) -> Opener {
        let overrides = self.seed.over(self.settings.overrides());
        let encoding = self.settings.text.encoding.map(|encoding| flag("encoding", encoding));
        let flags = self
            .changes()
            .into_iter()
            .chain(encoding)
            .chain(self.with.flags())
            .chain(self.trace.flags())
            .collect();
        Opener { overrides, trace: self.trace.options(), decider: self.with.decider(), flags }
    }

    /// The files that an output must not replace.
    pub(crate) fn files(&self, opened: &Opened) -> Vec<PathBuf> {
        [opened.files(), self.settings.files()].concat()
    }

    /// A recording is a fight that is over, so settings that only recordings would get are a mistake.
    fn ensure_usable_by(&self, paths: &[&Path]) -> Result<()> {
        ensure!(
            self.changes().is_empty()
                || paths.iter().any(|path| !path.is_file() || Kind::of(path) != Kind::Recording),
            "{} is a recording, and --config, --set and --seed change a scenario or a trace; to run a recording under other settings, use `aggro whatif`",
            paths[0].display()
        );
        Ok(())
    }

    fn changes(&self) -> Vec<String> {
        let config = self.settings.config.iter().map(|path| flag("config", path.display()));
        let set = self.settings.set.iter().map(|assignment| flag("set", assignment));
        config.chain(set).chain(self.seed.value.map(|seed| flag("seed", seed))).collect()
    }
}

/// A flag with its value, as it is added to a suggested command.
fn flag(name: &str, value: impl std::fmt::Display) -> String {
    format!(" --{name} {}", argument(&value.to_string()))
}

/// The flags that say how a trace is written.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct TraceFormat {
    /// The trace's time or date that becomes 0 [default: 0 if it starts within a minute, else its first]
    #[arg(long, value_name = "TIME", allow_negative_numbers = true)]
    start: Option<TraceTime>,
    /// Leave out the lines of a trace that cannot be read, and count them
    #[arg(long)]
    skip_bad_lines: bool,
    /// The unit of a trace's times and durations: s, ms, us, ns, or its seconds, as 1/60 [default: s]
    #[arg(long, value_name = "UNIT")]
    time_unit: Option<TimeUnit>,
    /// The unit of a trace's positions and distances: m, cm, mm, ft, yd, or its metres, as 0.5 [default: m]
    #[arg(long, value_name = "UNIT")]
    length_unit: Option<LengthUnit>,
    /// Read only the lines of a log that have this text, each from its JSON object on
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    prefix: Option<String>,
    /// Where a trace has a field, as in time=@t, source=attacker.id, *=fields or kind:damage=Hit
    #[arg(long, value_name = "OURS=THEIRS", value_delimiter = ',')]
    map: Vec<Mapping>,
}

impl TraceFormat {
    pub(crate) fn options(&self) -> import::Options {
        let mut options = import::Options::default();
        (options.start, options.time_unit, options.length_unit) =
            (self.start, self.time_unit, self.length_unit);
        (options.prefix, options.mappings) = (self.prefix.clone(), self.map.clone());
        options.on_bad_line = if self.skip_bad_lines { OnBadLine::Skip } else { OnBadLine::Refuse };
        options
    }

    fn flags(&self) -> impl Iterator<Item = String> {
        let skip = self.skip_bad_lines.then(|| " --skip-bad-lines".to_owned());
        let single = [
            self.start.map(|start| flag("start", start)),
            self.time_unit.map(|unit| flag("time-unit", unit)),
            self.length_unit.map(|unit| flag("length-unit", unit)),
            self.prefix.as_ref().map(|prefix| flag("prefix", prefix)),
            skip,
        ];
        single.into_iter().flatten().chain(self.map.iter().map(|mapping| flag("map", mapping)))
    }

    /// Says why the trace called `name` was not imported, and the way out.
    pub(crate) fn refusal(&self, name: &str, error: ImportError) -> Error {
        let lines = match error {
            ImportError::BadLines(lines) => lines,
            ImportError::Settings(error) => return error.into(),
            other => return anyhow!(other).context(name.to_owned()),
        };
        let errors: Vec<_> = lines.iter().map(|bad| format!("{name}: {}", Plain(&bad.to_string()))).collect();
        let more = if lines.len() == MAX_BAD_LINES { "there may be more; " } else { "" };
        let note = if self.skip_bad_lines {
            "no line can be read"
        } else {
            "--skip-bad-lines leaves such lines out"
        };
        anyhow!("{}\nnote: {more}{note}", errors.join("\nerror: "))
    }
}

/// Shows a bar while a long file is read.
pub(crate) fn with_progress(file: File) -> impl Read {
    output::file_progress(file.metadata().map_or(0, |metadata| metadata.len())).wrap_read(file)
}

pub(crate) fn warn_of_import(name: &str, summary: &Summary) {
    let skipped = summary.first_skipped.iter().map(|bad| format!("skipped {}", Plain(&bad.to_string())));
    skipped
        .chain(summary.warnings.iter().cloned())
        .for_each(|warning| output::warn(format!("{name}: {warning}")));
}

/// Warns of what a scan found to be missing.
pub(crate) fn warn_of_losses(path: &Path, timeline: &Timeline, integrity: &Integrity) {
    let time = |tick| Clock(timeline.tick_rate().time_of(tick));
    if !integrity.gaps.is_empty() {
        let listed = integrity
            .gaps
            .iter()
            .take(GAPS_LISTED)
            .map(|gap| format!("{} to {}", time(gap.first), time(gap.last)));
        let more = if integrity.gaps.len() > GAPS_LISTED { " and more" } else { "" };
        output::warn(format!(
            "{} has lost {}{more} to damage",
            path.display(),
            listed.collect::<Vec<_>>().join(", ")
        ));
    } else if integrity.damaged && timeline.is_closed() {
        output::warn(format!(
            "{} is damaged, but has lost no tick; `aggro recover` writes a sound copy",
            path.display()
        ));
    }
    if !timeline.is_closed() {
        warn_unclosed(path, timeline);
    }
}

fn warn_unclosed(path: &Path, timeline: &Timeline) {
    let end = Clock(timeline.tick_rate().time_of(timeline.last_tick()));
    output::warn(format!(
        "{} was cut, or is still being written; it has the fight up to {end}",
        path.display()
    ));
}
