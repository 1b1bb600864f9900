//! The bytes of a recording, as `docs/format.md` specifies them.
//!
//! A recording is a sequence of checksummed **frames**: the header twice, then **steps** (the events
//! of a run of ticks) with a **keyframe** (the whole world) now and then, and an end frame.
//!
//! - Whatever was flushed survives a crash. Nothing is rewritten in place, and there is no index.
//! - A damaged frame costs the ticks up to the next keyframe, which readers report as a [`Gap`].
//! - Opening and seeking bisect the file, and no recording is ever held whole in memory.
//!
//! ```
//! use aggro_core::{Fight, Setup, Tick};
//! use aggro_recorder::format::{Memory, Options, Reader, Writer};
//!
//! let mut fight = Fight::new(Setup::default())?;
//! let memory = Memory::default();
//! let mut writer = Writer::for_fight(memory.output(), &fight, &Options::default())?;
//! for _ in 0..100 {
//!     fight.step(&[]);
//!     writer.write(fight.last_step(), Some(&fight))?;
//! }
//! writer.finish()?;
//!
//! let reader = Reader::from_bytes(memory.bytes())?;
//! assert_eq!(reader.last_tick(), Some(Tick(99)));
//! assert!(reader.verify()?.is_complete());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod frame;
mod header;
mod keyframe;
mod limits;
mod pack;
mod read;
mod recover;
mod rows;
mod write;

pub use error::{ReadError, RecoverError, WriteError};
pub use header::Header;
pub use keyframe::Snapshot;
pub use read::{Cursor, Gap, Integrity, Item, Keyframe, Reader, StoredStep};
pub use recover::recover;
pub use write::{Memory, Options, Output, Writer};

/// The version of the format that this build writes, and the newest that it knows.
pub const FORMAT_VERSION: u32 = 1;
