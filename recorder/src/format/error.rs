use std::fmt::Display;
use std::io;
use std::sync::Arc;

use aggro_core::Tick;

use super::FORMAT_VERSION;

/// Why a recording cannot be read. Damage is no error: it shows as a [`Gap`](super::Gap).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The file cannot be opened or read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is something else.
    #[error("not an aggro recording; `aggro record` and `aggro import` make one")]
    NotARecording,
    /// The file starts as a recording does, but no copy of its header is whole.
    #[error(
        "the recording is cut or damaged within its header; `aggro recover` saves what can be read without it"
    )]
    NoHeader,
    /// The recording needs a newer reader.
    #[error(
        "the recording needs a reader of format {oldest_reader}, and this one reads format \
         {FORMAT_VERSION}; update aggro"
    )]
    TooNew {
        /// The oldest format whose readers can open it.
        oldest_reader: u32,
    },
    /// The recording ends before its first tick.
    #[error("the recording ends before its first tick")]
    Empty,
    /// A frame passes its checksums, yet holds what no writer stores.
    #[error("the frame at byte {offset} is malformed: {reason}")]
    Malformed {
        /// Where the frame starts.
        offset: u64,
        /// What is wrong with it.
        reason: Box<str>,
    },
}

/// Why a recording stopped. The file keeps every frame that was written before.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The file cannot be created or written.
    #[error(transparent)]
    Io(Arc<io::Error>),
    /// A tick's events cannot be, or pass a limit of the format.
    #[error("tick {tick} cannot be recorded: {reason}")]
    Unstorable {
        /// The tick.
        tick: Tick,
        /// What is wrong with it.
        reason: Box<str>,
    },
    /// A size cap was asked of an output that is no file.
    #[error("a size cap needs a file to record to")]
    CapNeedsFile,
    /// A rollback was asked of a recording that goes to a stream.
    #[error(
        "a stream cannot be rolled back; record to a file or to memory, or start a new game from the save"
    )]
    CannotRollBack,
    /// A dump was asked of a game that has no ticks in a ring.
    #[error("there is nothing to dump; start the game with `record_last`, and advance it first")]
    NothingToDump,
    /// The writer's thread panicked.
    #[error("the recorder's thread stopped unexpectedly")]
    Panicked,
}

impl From<io::Error> for WriteError {
    fn from(error: io::Error) -> Self {
        Self::Io(Arc::new(error))
    }
}

/// Why `recover` failed.
#[derive(Debug, thiserror::Error)]
pub enum RecoverError {
    /// The damaged recording cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The new one cannot be written.
    #[error(transparent)]
    Write(io::Error),
}

/// What is wrong with a value, before it is known where the value is.
///
/// It is one word long, so that the result of reading a field fits in registers.
#[derive(Debug)]
pub(super) struct Fault(Box<Box<str>>);

impl Fault {
    #[cold]
    pub(super) fn new(reason: impl Display) -> Self {
        Self(Box::new(reason.to_string().into()))
    }

    pub(super) fn in_frame_at(self, offset: u64) -> ReadError {
        ReadError::Malformed { offset, reason: *self.0 }
    }

    pub(super) fn on(self, tick: Tick) -> WriteError {
        WriteError::Unstorable { tick, reason: *self.0 }
    }

    pub(super) fn into_reason(self) -> String {
        (*self.0).into()
    }
}
