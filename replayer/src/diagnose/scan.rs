//! One pass over a range of a recording, which can be watched and stopped.

use std::io;
use std::ops::{ControlFlow, RangeInclusive};

use aggro_core::{Name, Tick};

use crate::describe::UnknownActor;
use crate::timeline::{Integrity, Item, ReadError, Timeline};

/// Hears how far a scan has come, and may stop it. `()` does neither.
pub trait Progress {
    /// The scan is at this byte, of [`Timeline::size`].
    fn reached(&mut self, bytes: u64) -> ControlFlow<()>;
}

impl Progress for () {
    fn reached(&mut self, _: u64) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl<F: FnMut(u64) -> ControlFlow<()>> Progress for F {
    fn reached(&mut self, bytes: u64) -> ControlFlow<()> {
        self(bytes)
    }
}

/// Why a scan gave no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ScanError {
    /// The recording cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The output cannot be written.
    #[error("cannot write the output")]
    Write(#[from] io::Error),
    /// No actor has the name that was asked for.
    #[error(transparent)]
    UnknownActor(#[from] UnknownActor),
    /// The recording cannot answer that question, for this reason.
    #[error("{0}")]
    Unanswerable(String),
    /// Its [`Progress`] stopped it.
    #[error("cancelled")]
    Cancelled,
}

/// A part of a recording. The default is all of it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Only these ticks.
    pub ticks: Option<RangeInclusive<Tick>>,
    /// Only what concerns the actor of this name.
    pub actor: Option<String>,
}

impl Selection {
    /// The selected ticks that the recording has. It is an error if there are none.
    pub(crate) fn ticks_of(&self, timeline: &Timeline) -> Result<RangeInclusive<Tick>, ScanError> {
        let (first, last) = (timeline.first_tick(), timeline.last_tick());
        let Some(asked) = &self.ticks else { return Ok(first..=last) };
        let ticks = first.max(*asked.start())..=last.min(*asked.end());
        if ticks.is_empty() {
            let (from, to) = (asked.start(), asked.end());
            let reason =
                format!("the recording has no tick from {from} to {to}; it has ticks {first} to {last}");
            return Err(ScanError::Unanswerable(reason));
        }
        Ok(ticks)
    }

    /// The selected actor, as the recording spells it.
    pub(crate) fn actor_of(&self, timeline: &Timeline) -> Result<Option<Name>, ScanError> {
        self.actor.as_deref().map(|asked| resolve_actor(timeline, asked)).transpose()
    }
}

/// The name of the actor that a user means by `asked`, whenever it is in the fight.
pub fn resolve_actor(timeline: &Timeline, asked: &str) -> Result<Name, ScanError> {
    Ok(timeline.look_up(asked, timeline.last_tick())?.0)
}

/// Shows `visit` each item of `ticks`, and returns the integrity of what it passed.
pub(crate) fn scan(
    timeline: &Timeline,
    ticks: RangeInclusive<Tick>,
    progress: &mut impl Progress,
    mut visit: impl FnMut(&Item<'_>) -> Result<(), ScanError>,
) -> Result<Integrity, ScanError> {
    let mut cursor = timeline.cursor(ticks)?;
    let mut told = None;
    while let Some(item) = cursor.next()? {
        visit(&item)?;
        let position = cursor.position();
        if told.replace(position) != Some(position) && progress.reached(position).is_break() {
            return Err(ScanError::Cancelled);
        }
    }
    Ok(cursor.integrity().clone())
}
