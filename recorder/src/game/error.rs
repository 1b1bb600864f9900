//! What a game can get wrong, and what can go wrong for it.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use aggro_core::{SetupError, World};

use super::inbox::MAX_HELD;
use crate::format::WriteError;
use crate::source::SourceError;
use crate::source::limits::MAX_TEXT_BYTES;

/// Why a call on a [`Game`](super::Game) failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// The config or a tree cannot be read.
    #[error(transparent)]
    Source(#[from] SourceError),
    /// A kind needs a tree, a skill or a selector that is not there.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// The recording cannot be written.
    #[error("cannot write {}: {error}", path.as_ref().map_or("the recording".into(), |path| path.display().to_string()))]
    #[non_exhaustive]
    Recording {
        /// The file, if the recording is in one.
        path: Option<PathBuf>,
        /// The cause.
        error: WriteError,
    },
    /// Another game, of this process or of another, has the file.
    #[error(
        "an earlier game is still recording to {}, in this program or another; finish or dispose of it first, or record to a numbered file",
        .0.display()
    )]
    AlreadyRecording(PathBuf),
    /// The bytes of a save are damaged, or need a newer aggro.
    #[error("cannot restore the save: {0}")]
    BadSave(String),
    /// No actor has this id.
    #[error("no actor has the id {}: it was never spawned, or it was despawned", *.0 as i64)]
    UnknownActor(u64),
    /// The config has no such entry under `actors`.
    #[error("the config has no actor called `{kind}`; {help}")]
    #[non_exhaustive]
    UnknownKind {
        /// What was asked for.
        kind: String,
        /// The way out.
        help: String,
    },
    /// The config has no such aura or pick.
    #[error("the config has no {what} called `{name}`; {help}")]
    #[non_exhaustive]
    Undefined {
        /// `aura` or `pick`.
        what: &'static str,
        /// The name that was asked for.
        name: String,
        /// The way out.
        help: String,
    },
    /// An actor would be its own master.
    #[error("the actor with the id {} cannot be its own master", *.0 as i64)]
    OwnMaster(u64),
    /// A number is NaN, infinite or out of its range.
    #[error("{what} is {value}; expected {expected}")]
    #[non_exhaustive]
    BadNumber {
        /// What the number is for.
        what: &'static str,
        /// The number.
        value: f64,
        /// What it can be.
        expected: &'static str,
    },
    /// A key or a leaf's name is empty.
    #[error("{0} is empty; expected a name")]
    EmptyName(&'static str),
    /// Text is longer than a scenario's can be.
    #[error("{what} has {bytes} bytes; expected at most {MAX_TEXT_BYTES}")]
    #[non_exhaustive]
    TextTooLong {
        /// What the text is for.
        what: &'static str,
        /// Its length.
        bytes: usize,
    },
    /// Aggro fills this blackboard key itself.
    #[error("aggro fills the blackboard key `{0}` itself; use another name")]
    ReservedKey(String),
    /// The fight is full.
    #[error("a fight can have {} actors at once; despawn those that are gone", World::MAX_ACTORS)]
    TooManyActors,
    /// Too much has been reported while the fight is over.
    #[error(
        "{MAX_HELD} facts are waiting for the next battle, and no more can; set the flow to `battle` or `paused`"
    )]
    TooManyWaiting,
}

impl GameError {
    pub(super) fn recording(path: Option<&Path>) -> impl Fn(WriteError) -> Self {
        move |error| match (path, &error) {
            (Some(path), WriteError::Io(cause)) if cause.kind() == ErrorKind::ResourceBusy => {
                Self::AlreadyRecording(path.to_owned())
            }
            _ => Self::Recording { path: path.map(Path::to_owned), error },
        }
    }
}
