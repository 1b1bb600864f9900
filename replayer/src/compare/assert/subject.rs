//! The forms in which a test can hand over a fight.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use aggro_recorder::format::{Memory, Options};
use aggro_recorder::import::import;
use aggro_recorder::source::{Scenario, SourceError};

use crate::input::{Kind, OpenError, Opened, Opener};
use crate::timeline::Timeline;

/// A fight that an assertion is about. It converts from:
///
/// - a path: a recording, a scenario or a trace, as the `aggro` command takes them;
/// - a [`Scenario`];
/// - the bytes of a recording, or the [`Memory`] that a finished session recorded into.
#[derive(Clone, Debug)]
pub struct Subject(Form);

#[derive(Clone, Debug)]
enum Form {
    File(PathBuf),
    Scenario(Box<Scenario>),
    Bytes(Vec<u8>),
}

impl Subject {
    /// Its recording. The error is a whole sentence that names it.
    pub(super) fn bytes(&self, opener: &Opener) -> Result<Vec<u8>, String> {
        let memory = Memory::default();
        let bytes = || -> Result<_, Box<dyn Error>> {
            match (&self.0, self.scenario(opener)?) {
                (_, Some(scenario)) => {
                    opener.decider.record(&scenario, memory.output(), &Options::default())?;
                }
                _ if opener.decider.is_own() => {
                    opener.decider.redecide(&self.as_logged(opener)?, memory.output())?;
                }
                (Form::File(path), _) if Kind::of(path) == Kind::Trace => {
                    import(fs::File::open(path)?, memory.output(), &opener.import_options(path))?;
                }
                (Form::File(path), _) => return Ok(fs::read(path)?),
                (Form::Bytes(bytes), _) => return Ok(bytes.clone()),
                (Form::Scenario(_), None) => unreachable!("a scenario is one"),
            }
            Ok(memory.bytes())
        };
        bytes().map_err(|error| self.unusable(&error))
    }

    /// Its recording. Only a scenario is run: a trace keeps the decisions that it logged.
    pub(super) fn timeline(&self, opener: &Opener) -> Result<Timeline, String> {
        self.as_logged(opener).map_err(|error| self.unusable(&error))
    }

    /// The same, but a trace has the decisions of the user's own AI, if that is the decider.
    pub(super) fn decided(&self, opener: &Opener) -> Result<Timeline, String> {
        let decided = || -> Result<_, OpenError> {
            let (scenario, timeline) = (self.scenario(opener)?, self.as_logged(opener)?);
            Ok(opener.decided(Opened { timeline, scenario, imported: None })?.timeline)
        };
        decided().map_err(|error| self.unusable(&error))
    }

    pub(super) fn scenario(&self, opener: &Opener) -> Result<Option<Scenario>, SourceError> {
        match &self.0 {
            Form::File(path) if Kind::of(path) == Kind::Scenario => opener.scenario(path).map(Some),
            Form::Scenario(scenario) => Ok(Some(Scenario::clone(scenario))),
            Form::File(_) | Form::Bytes(_) => Ok(None),
        }
    }

    fn as_logged(&self, opener: &Opener) -> Result<Timeline, OpenError> {
        Ok(match &self.0 {
            Form::File(path) => opener.open(path)?.timeline,
            Form::Scenario(scenario) => opener.decider.run(scenario)?,
            Form::Bytes(bytes) => Timeline::from_bytes(&bytes[..])?,
        })
    }

    pub(super) fn unusable(&self, error: &dyn fmt::Display) -> String {
        format!("cannot use {self}: {error}")
    }
}

/// Its path, or what it is.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Form::File(path) => path.display().fmt(f),
            Form::Scenario(_) => f.write_str("the scenario"),
            Form::Bytes(_) => f.write_str("the recording in memory"),
        }
    }
}

impl From<PathBuf> for Subject {
    fn from(path: PathBuf) -> Self {
        Self(Form::File(path))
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
