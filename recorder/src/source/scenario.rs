//! A fight as a designer writes it.

mod edit;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use aggro_core::{Fight, Seconds, Setup, Tick};

use super::declared::{OWN_AI_KEYS, leave_out_absent_actors, take_own_ai_rules};
use super::document::Layer;
use super::patch::{Patch, open_named_config};
use super::read::Reader;
use super::report::{Opened, Report, Source, Span};
use super::{Expectation, Overrides, Problem, Scheduled, Script, SourceError, document};

/// A fight's setup, its commands and what is expected of it, read from TOML or JSON.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(super) setup: Setup,
    /// A live one may leave this open. It then runs to its last command whose time is known.
    pub(super) duration: Option<Seconds>,
    pub(super) last_tick: Tick,
    pub(super) scheduled: Vec<Scheduled>,
    pub(super) expectations: Vec<Expectation>,
    pub(super) files: Vec<PathBuf>,
    pub(super) warnings: Vec<Problem>,
}

impl Scenario {
    /// Reads a file, and the config and the trees that it names.
    pub fn load(path: impl AsRef<Path>, overrides: &Overrides) -> Result<Self, SourceError> {
        let (path, mut report) = (path.as_ref(), overrides.report());
        let file = report.open(path, Span::default());
        let title = path.file_stem().unwrap_or_default().to_string_lossy();
        Self::read(file.as_ref(), &title, overrides, report)
    }

    /// Reads a scenario's text. The paths in it start from the current folder.
    pub fn parse(text: &str) -> Result<Self, SourceError> {
        Self::parse_with(text, &Overrides::default())
    }

    /// Reads a scenario's text, and changes it.
    pub fn parse_with(text: &str, overrides: &Overrides) -> Result<Self, SourceError> {
        let mut report = overrides.report();
        let file = report.decode(Source::new("scenario", ""), text.as_bytes());
        Self::read(file.as_ref(), "", overrides, report)
    }

    fn read(
        file: Option<&Opened>,
        title: &str,
        overrides: &Overrides,
        mut report: Report,
    ) -> Result<Self, SourceError> {
        let texts = overrides.open(&mut report);
        let mut root = file.and_then(|file| document::parse(file, &mut report));
        let own_keys = if overrides.has_own_ai { OWN_AI_KEYS } else { &[] };
        let (mut patches, mut declared) = (texts.patches(own_keys, &mut report), None);
        let config = root.as_ref().and_then(|root| open_named_config(root, &patches, &mut report));
        if let Some(root) = &mut root {
            let mut config = config.as_ref().and_then(|file| Patch::parse(file, own_keys, &mut report));
            let configs = config.iter_mut().chain(patches.iter_mut().take(texts.config_count()));
            for config in configs.filter(|_| overrides.has_own_ai) {
                leave_out_absent_actors(config.table(), root, &mut report);
            }
            config.into_iter().for_each(|config| config.lay(Layer::Under, root, &mut report));
            patches.into_iter().for_each(|patch| patch.lay(Layer::Over, root, &mut report));
            declared = overrides.has_own_ai.then(|| take_own_ai_rules(root, &mut report)).flatten();
        }
        let mut reader = Reader::new(report, overrides);
        let scenario = root.and_then(|root| reader.scenario(&root, title));
        let (mut scenario, warnings) = reader.report.finish(scenario)?;
        scenario.setup.rules.declared = declared.map(Arc::new);
        Ok(Self { warnings, files: reader.report.files, ..scenario })
    }

    /// What the fight starts from.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Returns the same scenario with another seed for its dice.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.setup.seed = seed;
        self
    }

    /// The last tick to run: that of its `duration`.
    pub fn last_tick(&self) -> Tick {
        self.last_tick
    }

    /// Whether `fight`, which runs this scenario, has another tick to run: it is not past the
    /// [`last_tick`](Self::last_tick), and has not [ended by itself](Fight::has_ended).
    pub fn goes_on(&self, fight: &Fight) -> bool {
        fight.next_tick() <= self.last_tick && !fight.has_ended()
    }

    /// A cursor at the start of its commands.
    pub fn script(&self) -> Script {
        let mut script = Script::new(self.setup.rules.tick_rate, self.setup.seed, self.duration);
        self.scheduled.iter().cloned().for_each(|entry| script.add(entry));
        script
    }

    /// Its `expect` entries.
    #[doc(hidden)]
    pub fn expectations(&self) -> &[Expectation] {
        &self.expectations
    }

    /// The files that it was read from: its own, then any config and trees.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// What is probably a mistake, but does not stop it from running.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}
