//! Turns steps into frames: decides where frames end, and where keyframes go.

mod copy;

use std::hash::{BuildHasher, RandomState};

use aggro_core::{Tick, World};

use super::log::Log;
use super::queue::QueuedStep;
use super::{Options, Output};
use crate::format::frame::{HEAD_BYTES, Kind, Sealer};
use crate::format::pack::Packer;
use crate::format::rows::{Encoder, StepHead};
use crate::format::{Header, Snapshot, WriteError, keyframe};

/// A frame ends at an eighth of all rows so far, within these bounds, so that a cut costs a short
/// recording no larger a share than a long one.
const FRAME_BYTES: (usize, usize) = (256, 256 << 10);
/// A keyframe follows rows of the last one's size, so the cost of a seek follows the size of the world.
/// A small world is quick to seek in, so it waits for as many bytes again, up to this many.
const MAX_EXTRA_BYTES_BETWEEN_KEYFRAMES: usize = 64 << 10;
const MIN_BYTES_BETWEEN_KEYFRAMES: usize = 2 << 10;
const MIN_BYTES_BETWEEN_KEYFRAMES_OF_A_TRACE: usize = 32 << 10;

pub(super) struct Framer {
    header: Header,
    log: Log,
    sealer: Sealer,
    encoder: Encoder,
    world: World,
    hash: Option<u64>,
    /// The steps of the open frame.
    body: Packer,
    events: usize,
    /// The open frame's first tick.
    frame_start: Tick,
    /// The tick after the open frame's last stored step, or else its first.
    after_stored: Tick,
    next_tick: Tick,
    /// Bytes of frames, before compression: in all, since the last keyframe, and before the next.
    total_bytes: usize,
    bytes_since_keyframe: usize,
    keyframe_spacing: usize,
}

impl Framer {
    /// Writes the header, and the keyframe of a recording that starts in mid-fight.
    pub(super) fn new(
        output: Output,
        mut header: Header,
        start: Option<Snapshot>,
        options: &Options,
    ) -> Result<Self, WriteError> {
        header.tags.extend(options.tags.clone());
        let mut framer = Self {
            log: Log::new(output, options)?,
            sealer: Sealer::new(0, 0)?,
            encoder: Encoder::default(),
            world: World::new(header.setup.rules.clone()),
            header,
            hash: None,
            body: Packer::default(),
            events: 0,
            frame_start: Tick(0),
            after_stored: Tick(0),
            next_tick: Tick(0),
            total_bytes: 0,
            bytes_since_keyframe: 0,
            keyframe_spacing: MIN_BYTES_BETWEEN_KEYFRAMES,
        };
        framer.begin(start)?;
        Ok(framer)
    }

    /// Starts the recording, in place of anything that was written before.
    fn begin(&mut self, start: Option<Snapshot>) -> Result<(), WriteError> {
        let first_tick = start.as_ref().map_or(Tick(0), |start| start.world.tick().after(1));
        self.header.first_tick = first_tick;
        self.sealer.begin(RandomState::new().hash_one(self.header.recorded_at) as u32);
        self.log.begin(&self.header, &mut self.sealer)?;
        let Some(Snapshot { world, private_state, hash }) = start else {
            self.go_on_from(World::new(self.header.setup.rules.clone()), first_tick);
            return Ok(());
        };
        self.go_on_from(world, first_tick);
        self.hash = hash;
        self.keyframe(private_state.as_deref())
    }

    /// Forgets the open frame. The next step follows a keyframe of `world`, or the header.
    fn go_on_from(&mut self, world: World, next_tick: Tick) {
        (self.world, self.hash, self.events, self.bytes_since_keyframe) = (world, None, 0, 0);
        (self.frame_start, self.after_stored, self.next_tick) = (next_tick, next_tick, next_tick);
        self.body.bytes().clear();
        self.encoder.reset();
    }

    pub(super) fn next_tick(&self) -> Tick {
        self.next_tick
    }

    pub(super) fn step(&mut self, step: QueuedStep<'_>) -> Result<(), WriteError> {
        let QueuedStep { tick, events, decided, hash, private_state, logged } = step;
        let changed_hash = hash.filter(|_| hash != self.hash);
        if !events.is_empty() || changed_hash.is_some() || !logged.is_empty() {
            let head =
                StepHead { skipped: tick.since(self.after_stored), hash: changed_hash, decided, logged };
            let sound_bytes = self.body.bytes().len();
            self.world.skip_to(tick);
            if let Err(fault) = self.encoder.step(&mut self.body, head, events, &mut self.world) {
                self.body.bytes().truncate(sound_bytes);
                return self.flush().and(Err(fault.on(tick)));
            }
            self.events += events.len();
            if !logged.is_empty() {
                // Text compresses well only in large frames, and what a cut costs can be imported again.
                self.total_bytes = usize::MAX;
                // A seek passes over the lines at almost no cost, so they bring the next keyframe little nearer.
                let spacing = self.keyframe_spacing.max(MIN_BYTES_BETWEEN_KEYFRAMES_OF_A_TRACE);
                self.keyframe_spacing = spacing + logged.len() - logged.len() / 32;
            }
            self.hash = hash.or(self.hash);
            self.after_stored = tick.after(1);
        }
        self.next_tick = tick.after(1);

        let open_bytes = self.body.bytes().len();
        if self.is_keyframe_due() && (private_state.is_some() || hash.is_none()) {
            self.keyframe(private_state)
        } else if open_bytes
            >= (self.total_bytes / 8).min(self.log.largest_frame()).clamp(FRAME_BYTES.0, FRAME_BYTES.1)
        {
            self.end_frame()
        } else {
            Ok(())
        }
    }

    fn is_keyframe_due(&mut self) -> bool {
        self.bytes_since_keyframe + self.body.bytes().len() >= self.keyframe_spacing
            || self.log.wants_keyframe(self.next_tick)
    }

    pub(super) fn flush(&mut self) -> Result<(), WriteError> {
        self.end_frame()?;
        self.log.sync()
    }

    /// Closes the recording, after a keyframe that makes its last tick quick to reach.
    pub(super) fn finish(mut self) -> Result<(), WriteError> {
        self.end_frame()?;
        if self.bytes_since_keyframe > 0 {
            self.write_keyframe(None, Log::append)?;
        }
        self.log.append(self.sealer.seal_end(self.next_tick).map_err(|fault| fault.on(self.next_tick))?)?;
        self.log.sync()
    }

    pub(super) fn end_frame(&mut self) -> Result<(), WriteError> {
        if self.frame_start == self.next_tick {
            return Ok(());
        }
        let body = self.body.bytes();
        let frame = self.sealer.seal(Kind::STEPS, self.frame_start..self.next_tick, self.events as u32, body);
        self.log.append(frame.map_err(|fault| fault.on(self.world.tick()))?)?;
        self.total_bytes = self.total_bytes.saturating_add(body.len());
        self.bytes_since_keyframe += HEAD_BYTES + body.len();
        body.clear();
        (self.events, self.frame_start, self.after_stored) = (0, self.next_tick, self.next_tick);
        Ok(())
    }

    /// Writes a keyframe that the recording can start from.
    fn keyframe(&mut self, private_state: Option<&[u8]>) -> Result<(), WriteError> {
        self.end_frame()?;
        self.write_keyframe(private_state, Log::append_start)
    }

    fn write_keyframe(
        &mut self,
        private_state: Option<&[u8]>,
        append: fn(&mut Log, &[u8]) -> Result<(), WriteError>,
    ) -> Result<(), WriteError> {
        let tick = Tick(self.next_tick.0 - 1);
        self.world.advance_to(tick);
        keyframe::encode(&mut self.body, &self.world, private_state, self.hash)
            .map_err(|fault| fault.on(tick))?;
        let body = self.body.bytes();
        let frame = self.sealer.seal(Kind::KEYFRAME, self.next_tick..self.next_tick, 0, body);
        append(&mut self.log, frame.map_err(|fault| fault.on(tick))?)?;
        self.keyframe_spacing =
            (body.len() + body.len().min(MAX_EXTRA_BYTES_BETWEEN_KEYFRAMES)).max(MIN_BYTES_BETWEEN_KEYFRAMES);
        self.bytes_since_keyframe = 0;
        body.clear();
        self.encoder.reset();
        Ok(())
    }
}
