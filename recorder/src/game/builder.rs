//! From configs and trees to a running game.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use aggro_core::{Authority, Extensions, Fight, Seconds};

use super::{Game, GameError, Interner, Kinds, State, save};
use crate::format::{Memory, Options, Output};
use crate::session::Session;
use crate::source::{Overrides, Problem, Scenario, TreeFile};

/// What a [`Game`] starts from. Nothing is read or created until [`start`](Self::start).
///
/// The first config has the shape of a scenario, in TOML or JSON. Its `actors` are the **kinds**
/// that the game can spawn; its `duration`, `commands` and `expect` are not used. Later configs,
/// and then each [`set`](Self::set), are laid over it.
#[derive(Debug, Default)]
#[must_use]
pub struct Builder {
    base: Option<Input>,
    overrides: Overrides,
    trees: Vec<Input>,
    extensions: Extensions,
    destination: Option<Destination>,
    options: Options,
    max_catch_up: Option<Duration>,
    /// Whether `overrides` has any.
    has_changes: bool,
    save: Option<Vec<u8>>,
}

/// The configs and trees of a builder, read and checked.
pub(super) struct Config {
    /// A fight that has no actors yet.
    pub(super) fight: Fight,
    pub(super) kinds: Kinds,
    pub(super) warnings: Vec<Problem>,
}

#[derive(Debug)]
enum Input {
    File(PathBuf),
    Text(String),
}

#[derive(Debug)]
enum Destination {
    File(PathBuf),
    NumberedFile(PathBuf),
    Output(Output),
    Ring(Duration),
}

impl Destination {
    fn open(self) -> Result<Output, GameError> {
        match self {
            Self::File(path) => Output::create(&path).map_err(GameError::recording(Some(&path))),
            Self::NumberedFile(path) => {
                Output::create_numbered(&path).map_err(GameError::recording(Some(&path)))
            }
            Self::Output(output) => Ok(output),
            Self::Ring(_) => Ok(Memory::default().output()),
        }
    }
}

impl Builder {
    const DEFAULT_CATCH_UP: Duration = Duration::from_millis(250);

    /// Adds a config file.
    pub fn config_file(self, path: impl Into<PathBuf>) -> Self {
        self.config(Input::File(path.into()))
    }

    /// Adds a config's text. The paths in it start from the current folder.
    pub fn config_text(self, text: impl Into<String>) -> Self {
        self.config(Input::Text(text.into()))
    }

    fn config(self, config: Input) -> Self {
        match config {
            _ if self.base.is_none() => Self { base: Some(config), ..self },
            Input::File(path) => Self { overrides: self.overrides.config_file(path), ..self },
            Input::Text(text) => Self { overrides: self.overrides.config_text(text), ..self },
        }
    }

    /// Changes one value, as in `threat.switch_threshold=40` or `actors.Guard.leash=30`.
    pub fn set(self, assignment: impl Into<String>) -> Self {
        Self { overrides: self.overrides.set(assignment), has_changes: true, ..self }
    }

    /// Adds the trees of an XML file. Each replaces any earlier tree of its name.
    pub fn tree_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.trees.push(Input::File(path.into()));
        self
    }

    /// Adds the trees of such a file's text.
    pub fn tree_text(mut self, xml: impl Into<String>) -> Self {
        self.trees.push(Input::Text(xml.into()));
        self
    }

    /// Runs with selectors and leaves of your own. A replay then needs them too.
    pub fn extensions(self, extensions: Extensions) -> Self {
        Self { extensions, ..self }
    }

    /// Records to a file, which is created or replaced. It is an error if another game, of this
    /// process or of another, is recording to it.
    pub fn record(self, path: impl Into<PathBuf>) -> Self {
        Self { destination: Some(Destination::File(path.into())), ..self }
    }

    /// Records to the first of `fight.aggro`, `fight-2.aggro` and so on that does not exist. Several
    /// clients on one machine can then use one path. [`Game::recording_path`] tells which was taken.
    pub fn record_numbered(self, path: impl Into<PathBuf>) -> Self {
        Self { destination: Some(Destination::NumberedFile(path.into())), ..self }
    }

    /// Keeps the last `time` of the fight in memory, and touches no disk until [`Game::dump`].
    ///
    /// The ring starts at a keyframe, so it holds a little more than that.
    pub fn record_last(self, time: Duration) -> Self {
        Self { destination: Some(Destination::Ring(time)), ..self }
    }

    /// Records to memory or to a stream.
    pub fn record_to(self, output: Output) -> Self {
        Self { destination: Some(Destination::Output(output)), ..self }
    }

    /// The recording's tags, size cap and flushing.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// The most time that one frame counts for: by default 0.25 s, and never less than a tick.
    /// So a stall or a breakpoint is not followed by a burst of ticks.
    pub fn max_catch_up(self, time: Duration) -> Self {
        Self { max_catch_up: Some(time), ..self }
    }

    /// Starts from a [`save`](Game::save), in place of an empty fight. A recording then starts there too.
    ///
    /// A save has its own config. If the builder has one as well, the game is [tuned](Game::tune) to it.
    pub fn restore(self, bytes: impl Into<Vec<u8>>) -> Self {
        Self { save: Some(bytes.into()), ..self }
    }

    /// Reads everything, and only then creates the recording.
    pub fn start(mut self) -> Result<Game, GameError> {
        let has_config = self.base.is_some() || !self.trees.is_empty() || self.has_changes;
        let (fight, state, warnings) = match &self.save {
            Some(bytes) => {
                save::load(bytes, self.extensions.clone()).map(|(fight, state)| (fight, state, Vec::new()))?
            }
            None => {
                let Config { fight, kinds, warnings } = self.read(&self.extensions)?;
                let mut state = State { kinds, ..State::default() };
                state.defined.add(fight.setup());
                (fight, state, warnings)
            }
        };
        let mut game = Game {
            session: Session::unrecorded(fight),
            path: None,
            dumps: Vec::new(),
            warnings,
            max_catch_up: self.max_catch_up.unwrap_or(Self::DEFAULT_CATCH_UP),
            interner: Interner::default(),
            state,
        };
        if self.save.is_some() && has_config {
            game.tune(&self)?;
        }
        let Some(destination) = self.destination else { return Ok(game) };
        if let Destination::Ring(time) = destination {
            let time = Seconds::from_nanos(time.as_nanos().try_into().unwrap_or(u64::MAX));
            self.options.ring = Some(game.world().rules().tick_rate.ticks_in(time).max(1));
        }
        let output = destination.open()?;
        game.path = output.path().map(Path::to_owned);
        game.session.record(output, &self.options).map_err(GameError::recording(game.path.as_deref()))?;
        Ok(game)
    }

    pub(super) fn read(&self, extensions: &Extensions) -> Result<Config, GameError> {
        let read_trees = |input: &Input| match input {
            Input::File(path) => TreeFile::load(path),
            Input::Text(xml) => TreeFile::parse(xml),
        };
        let files = self.trees.iter().map(read_trees).collect::<Result<Vec<_>, _>>()?;
        let trees = || files.iter().flat_map(TreeFile::trees);

        let mut overrides = self.overrides.clone().extensions(extensions).live();
        if !files.is_empty() {
            // The config may name these trees, though it does not hold them.
            let names: serde_json::Value = trees().map(|tree| tree.name().as_str()).collect();
            overrides = overrides.set(format!("absent={names}"));
        }
        let scenario = match &self.base {
            Some(Input::File(path)) => Scenario::load(path, &overrides),
            Some(Input::Text(text)) => Scenario::parse_with(text, &overrides),
            None => Scenario::parse_with("{}", &overrides),
        }?;

        let mut setup = scenario.setup().clone();
        setup.rules.authority = Authority::Game;
        for tree in trees() {
            setup.trees.retain(|earlier| earlier.name() != tree.name());
            setup.trees.push(Arc::clone(tree));
        }
        let of_trees = files.iter().flat_map(|file| file.warnings_in(&setup));
        let warnings = of_trees.chain(scenario.warnings().iter().cloned()).collect();
        let kinds = std::mem::take(&mut setup.actors);
        let fight = Fight::with_extensions(setup, extensions.clone())?;
        kinds.iter().try_for_each(|kind| fight.check_actor(kind))?;
        let kinds = kinds.into_iter().map(|kind| (kind.name.to_string(), kind)).collect();
        Ok(Config { fight, kinds, warnings })
    }
}
