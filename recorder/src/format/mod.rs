//! The bytes of a recording, as `docs/format.md` specifies them.
//!
//! A recording is a sequence of checksummed **frames**: the header three times, then **steps** (the events
//! of a run of ticks) with a **keyframe** (the whole world) now and then, and an end frame.
//!
//! - Whatever was flushed survives a crash. Nothing is rewritten in place, and there is no index.
//! - A damaged frame costs the ticks up to the next keyframe, which readers report as a [`Gap`].
//! - Opening and seeking bisect the file, and no recording is ever held whole in memory.
//!
//! To record, give an [`Output`] and [`Options`] to a [`Session`](crate::session::Session). To read,
//! open a `Timeline` of the `aggro-replayer` crate, which hands out the [`Cursor`] and the [`Header`].

pub(crate) mod envelope;
mod error;
mod file;
mod frame;
mod header;
mod keyframe;
mod limits;
mod pack;
mod preamble;
mod read;
mod recover;
mod rows;
mod write;

#[doc(hidden)]
pub use error::RecoverError;
pub use error::{ReadError, WriteError};
#[doc(hidden)]
pub use file::{Draft, numbered};
pub(crate) use frame::MARKER;
pub use header::Header;
#[doc(hidden)]
pub use keyframe::Snapshot;
pub use read::{Cursor, Gap, Integrity, Item, Keyframe, StoredStep};
#[doc(hidden)]
pub use read::{Parts, Reader};
#[doc(hidden)]
pub use recover::recover;
pub(crate) use write::Dump;
#[doc(hidden)]
pub use write::Writer;
pub use write::{Memory, Options, Output};

/// The version of the format that this build writes, and the newest that it knows.
pub const FORMAT_VERSION: u32 = 1;
