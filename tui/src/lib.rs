//! The terminal viewer: keys in, cells out.
//!
//! ```no_run
//! use aggro_replayer::timeline::Timeline;
//! use aggro_tui::Viewer;
//!
//! Viewer::new(Timeline::open("fight.aggro")?).watching("Guard").run()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! It works out nothing about combat: states, explanations, findings and differences all come from
//! the replayer. `app` holds the state and takes the input. It makes a read-only `view`, which the
//! `panels` draw. `scan` reads what takes more than one tick, on other threads, and only `terminal`
//! touches a terminal or a clock.

mod app;
mod bookmarks;
mod focus;
mod headless;
mod keys;
mod paint;
mod panels;
mod query;
mod recording;
mod scale;
mod scan;
mod scene;
mod terminal;
mod tuning;
mod view;
mod work;

use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};

use aggro_core::{Name, Tick};
use aggro_replayer::input::Opener;
use aggro_replayer::timeline::Timeline;

#[doc(hidden)]
pub use self::headless::Headless;
use self::tuning::ScenarioFile;
use self::work::Fault;

/// What to show, and how. [`run`](Self::run) shows it.
#[derive(Debug)]
#[must_use]
pub struct Viewer {
    timeline: Timeline,
    /// The recording or the scenario, beside which the bookmarks are kept.
    path: Option<PathBuf>,
    scenario: Option<ScenarioFile>,
    other: Option<Timeline>,
    tick: Option<Tick>,
    actor: Option<Name>,
    follow: bool,
    ascii: bool,
}

// Release 1's was, so programs may rely on it. Every method but `timeline` takes it by value, so a
// panic leaves none half changed.
impl UnwindSafe for Viewer {}
impl RefUnwindSafe for Viewer {}

impl Viewer {
    /// Makes a viewer of a recording. It opens on the most interesting enemy, at its first switch.
    pub fn new(timeline: Timeline) -> Self {
        Self {
            path: timeline.path().map(Path::to_owned),
            timeline,
            scenario: None,
            other: None,
            tick: None,
            actor: None,
            follow: false,
            ascii: false,
        }
    }

    /// Of a scenario, which it runs now, and again whenever one of its files is saved.
    #[doc(hidden)]
    pub fn of_scenario(path: impl Into<PathBuf>, opener: impl Into<Opener>) -> Result<Self, Fault> {
        let path = path.into();
        let mut scenario = ScenarioFile::new(path.clone(), opener.into());
        let timeline = scenario.run()?;
        Ok(Self { path: Some(path), scenario: Some(scenario), ..Self::new(timeline) })
    }

    /// The recording that it opens with.
    #[doc(hidden)]
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Marks what differs in `other`, and opens at the first difference.
    pub fn against(self, other: Timeline) -> Self {
        Self { other: Some(other), ..self }
    }

    /// Opens at `tick`, or as near as the recording goes.
    pub fn at(self, tick: Tick) -> Self {
        Self { tick: Some(tick), ..self }
    }

    /// Opens on the actor of this name.
    pub fn watching(self, actor: impl Into<Name>) -> Self {
        Self { actor: Some(actor.into()), ..self }
    }

    /// Keeps up with a file that is still being written.
    pub fn following(self) -> Self {
        Self { follow: true, ..self }
    }

    /// Draws lines and bars with ASCII characters.
    pub fn in_ascii(self) -> Self {
        Self { ascii: true, ..self }
    }

    /// Takes over the terminal until the user quits or a signal comes, and then restores it. It
    /// uses no colour if `NO_COLOR` is set.
    ///
    /// Call it once, as the last thing that a program does: it keeps the process's handler of
    /// Ctrl+C, its panic hook, and a thread that reads the terminal.
    ///
    /// # Panics
    ///
    /// If any thread panics while it runs. The terminal is restored first.
    pub fn run(self) -> io::Result<()> {
        terminal::run(self)
    }
}
