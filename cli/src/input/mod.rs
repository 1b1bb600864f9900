//! The one way in: every command that reads a recording takes a scenario or a trace here too.

mod losses;
mod trace;

use std::path::{Path, PathBuf};

use aggro_recorder::format::Reader;
use aggro_replayer::input::{Kind, OpenError, Opened, Opener};
use aggro_replayer::timeline::Timeline;
use anyhow::{Context, Error, Result, ensure};

pub(crate) use self::losses::warn_of_losses;
use self::losses::warn_unclosed;
pub(crate) use self::trace::{TraceFormat, warn_of_import, with_progress};
use crate::args::{Seed, Settings, flag};
use crate::harness::With;
use crate::output;

/// Up to this size, checking a whole file takes no time that anyone could notice.
const CHECKED_WHOLE: u64 = 1 << 20;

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

    /// Opens a file once more, and does not repeat its warnings.
    pub(crate) fn reopen(&self, path: &Path) -> Result<Timeline> {
        let opener = self.opener();
        Ok(opener.decided(opener.open(path)?)?.timeline)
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
