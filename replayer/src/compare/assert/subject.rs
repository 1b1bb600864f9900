//! The forms in which a test can hand over a fight.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use aggro_core::{Extensions, Fight, Tick};
use aggro_recorder::format::{Memory, Options};
use aggro_recorder::session::Session;
use aggro_recorder::source::{Overrides, Scenario};

use crate::timeline::Timeline;

/// A fight that an assertion is about. It converts from:
///
/// - a path: a scenario if it ends in `.toml` or `.json`, and else a recording;
/// - a [`Scenario`];
/// - the bytes of a recording, or the [`Memory`] that a finished session recorded into.
#[derive(Clone, Debug)]
pub struct Subject(Form);

#[derive(Clone, Debug)]
enum Form {
    RecordingFile(PathBuf),
    ScenarioFile(PathBuf),
    Scenario(Box<Scenario>),
    Bytes(Vec<u8>),
}

impl Subject {
    /// Its recording. The error is a whole sentence that names it.
    pub(super) fn bytes(&self, extensions: &Extensions) -> Result<Vec<u8>, String> {
        let bytes = || match &self.0 {
            Form::RecordingFile(path) => Ok(fs::read(path)?),
            Form::ScenarioFile(path) => {
                record(&Scenario::load(path, &Overrides::default().extensions(extensions))?, extensions)
            }
            Form::Scenario(scenario) => record(scenario, extensions),
            Form::Bytes(bytes) => Ok(bytes.clone()),
        };
        bytes().map_err(|error| self.unusable(&error))
    }

    pub(super) fn timeline(&self, extensions: &Extensions) -> Result<Timeline, String> {
        let timeline = match &self.0 {
            Form::RecordingFile(path) => Timeline::open(path),
            _ => Timeline::from_bytes(self.bytes(extensions)?),
        };
        timeline.map_err(|error| self.unusable(&error))
    }

    pub(super) fn unusable(&self, error: &dyn fmt::Display) -> String {
        format!("cannot use {self}: {error}")
    }
}

fn record(scenario: &Scenario, extensions: &Extensions) -> Result<Vec<u8>, Box<dyn Error>> {
    let (memory, mut script) = (Memory::default(), scenario.script());
    let fight = Fight::with_extensions(scenario.setup().clone(), extensions.clone())?;
    let mut session = Session::new(fight, memory.output(), &Options::default())?;
    for tick in (0..=scenario.last_tick().0).map(Tick) {
        session.step(script.due(tick))?;
    }
    session.finish()?;
    Ok(memory.bytes())
}

/// Its path, or what it is.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Form::RecordingFile(path) | Form::ScenarioFile(path) => path.display().fmt(f),
            Form::Scenario(_) => f.write_str("the scenario"),
            Form::Bytes(_) => f.write_str("the recording in memory"),
        }
    }
}

impl From<PathBuf> for Subject {
    fn from(path: PathBuf) -> Self {
        let is_scenario = path
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("toml") || end.eq_ignore_ascii_case("json"));
        Self(if is_scenario { Form::ScenarioFile(path) } else { Form::RecordingFile(path) })
    }
}

impl From<Scenario> for Subject {
    fn from(scenario: Scenario) -> Self {
        Self(Form::Scenario(Box::new(scenario)))
    }
}

impl From<Vec<u8>> for Subject {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Form::Bytes(bytes))
    }
}

macro_rules! subject_from {
    ($($form:ty => $convert:expr,)+) => {$(
        impl From<$form> for Subject {
            fn from(form: $form) -> Self {
                $convert(form).into()
            }
        }
    )+};
}

subject_from! {
    &str => PathBuf::from,
    String => PathBuf::from,
    &String => PathBuf::from,
    &Path => PathBuf::from,
    &PathBuf => PathBuf::from,
    &Scenario => Scenario::clone,
    &[u8] => <[u8]>::to_vec,
    &Vec<u8> => Vec::clone,
    &Memory => Memory::bytes,
}
