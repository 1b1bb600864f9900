//! Writing what has been recorded once more: for a clip, a dump, or a rollback.

use std::io::{self, Write};
use std::path::Path;

use aggro_core::{Event, Setup, Tick};

use super::Framer;
use crate::format::error::Fault;
use crate::format::write::queue::QueuedStep;
use crate::format::{Cursor, Draft, Header, Item, ReadError, Snapshot, StoredStep, WriteError, preamble};

impl Framer {
    /// Adds the steps and the keyframes that `cursor` has, which end with the tick before `end`.
    pub(in crate::format) fn copy<E>(&mut self, mut cursor: Cursor, end: Tick) -> Result<(), E>
    where
        E: From<ReadError> + From<WriteError>,
    {
        while let Some(item) = cursor.next()? {
            match item {
                Item::Step(step) => self.step(OwnedStep::of(&step)?.queued())?,
                Item::Keyframe(keyframe) if keyframe.tick() >= self.header.first_tick => {
                    if let Some(private_state) = keyframe.load()?.private_state {
                        self.next_tick = keyframe.tick().after(1);
                        self.keyframe(Some(&private_state))?;
                    }
                }
                Item::Keyframe(_) => {}
                Item::Gap(gap) => return Err(Fault::new("it is lost").on(gap.first).into()),
            }
        }
        self.next_tick = end;
        Ok(())
    }

    /// Writes the ring to a file, as a closed recording.
    pub(in crate::format) fn dump(&mut self, path: &Path) -> Result<(), WriteError> {
        let mut bytes = self.log.output.bytes().ok_or(WriteError::NothingToDump)?;
        let end = self.next_tick;
        bytes.extend_from_slice(self.sealer.seal_end(end).map_err(|fault| fault.on(end))?);
        // The end frame is no part of the ring.
        self.sealer.sequence -= 1;
        let draft = Draft::of(path)?;
        draft.file().write_all(&bytes)?;
        draft.file().sync_data()?;
        Ok(draft.commit(true)?)
    }

    /// Makes the recording end with `snapshot`, which is of a fight of `setup`.
    ///
    /// If the recording passed through that state, it is cut there. If not, it starts again.
    pub(in crate::format) fn roll_back(
        &mut self,
        setup: Setup,
        snapshot: Option<Snapshot>,
    ) -> Result<(), WriteError> {
        if let Some(Snapshot { world, private_state, hash }) = &snapshot {
            let end = world.tick().after(1);
            if self.header.first_tick < end && end < self.next_tick {
                self.cut_at(end)?;
            }
            self.world.advance_to(world.tick());
            // The world of a tuned fight holds its setup.
            let has_setup = world.tuning().is_some() || setup == self.header.setup;
            if end == self.next_tick && has_setup && self.hash == *hash && self.world == *world {
                // The steps that carry a private state may be the very ones that are taken out.
                return if self.is_keyframe_due() { self.keyframe(private_state.as_deref()) } else { Ok(()) };
            }
        }
        let former = std::mem::replace(&mut self.header, Header::new(setup));
        (self.header.tags, self.header.extensions) = (former.tags, former.extensions);
        self.begin(snapshot)
    }

    /// Takes out the ticks from `end` on.
    ///
    /// A row depends on the rows before it, back to a keyframe. So the recording is cut at that
    /// keyframe, and the steps from there to `end` are written again.
    fn cut_at(&mut self, end: Tick) -> Result<(), WriteError> {
        let unreadable = |error: ReadError| WriteError::from(io::Error::other(error));
        self.end_frame()?;
        let reader = self.log.output.read().map_err(unreadable)?;
        if reader.recording() != self.sealer.recording() {
            return Err(io::Error::other("another file has taken its place").into());
        }
        let keyframe = reader.keyframe_before(end).map_err(unreadable)?;
        let start = keyframe.map_or(Tick(0), |frame| frame.head.end);
        let mut cursor = reader.cursor(start..end).map_err(unreadable)?;
        let (world, mut steps) = (cursor.world().clone(), Vec::new());
        while let Some(item) = cursor.next().map_err(unreadable)? {
            if let Item::Step(step) = item {
                steps.push(OwnedStep::of(&step)?);
            }
        }
        let hash = cursor.run_to(Tick(end.0 - 1)).map_err(unreadable)?.ok().and_then(|step| step.hash);

        self.log.cut(keyframe.map(|frame| frame.end()), start)?;
        self.sealer.sequence = keyframe.map_or(preamble::SEQUENCE_NUMBERS, |frame| frame.head.sequence + 1);
        self.go_on_from(world, start);
        steps.iter_mut().try_for_each(|step| self.step(step.queued()))?;
        (self.next_tick, self.hash) = (end, hash);
        // These ticks were safe from a crash before, so they do not wait for the next flush.
        self.flush()
    }
}

/// A step that has been read, and no longer borrows from its cursor.
struct OwnedStep {
    tick: Tick,
    events: Vec<Event>,
    decided: usize,
    hash: Option<u64>,
    logged: Vec<u8>,
}

impl OwnedStep {
    fn of(step: &StoredStep<'_>) -> Result<Self, WriteError> {
        let StoredStep { tick, events, decided, hash, unknown_command, logged, .. } = *step;
        if let Some(verb) = unknown_command {
            return Err(Fault::new(format_args!(
                "its `{}` command needs a newer aggro",
                verb.escape_debug()
            ))
            .on(tick));
        }
        Ok(Self { tick, events: events.to_vec(), decided, hash, logged: logged.to_vec() })
    }

    fn queued(&mut self) -> QueuedStep<'_> {
        let Self { tick, decided, hash, .. } = *self;
        QueuedStep {
            tick,
            events: &mut self.events,
            decided,
            hash,
            private_state: None,
            logged: &self.logged,
        }
    }
}
