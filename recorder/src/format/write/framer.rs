//! Turns steps into frames: decides where frames end, and where keyframes go.

use std::hash::{BuildHasher, RandomState};

use aggro_core::{Fight, Tick, World};

use super::log::Log;
use super::queue::QueuedStep;
use super::{Options, Output};
use crate::format::frame::{HEAD_BYTES, Kind, Sealer};
use crate::format::pack::Packer;
use crate::format::rows::{Encoder, StepHead};
use crate::format::{Header, WriteError, keyframe};

/// A frame ends at an eighth of all rows so far, within these bounds, so that a cut costs a short
/// recording no larger a share than a long one.
const FRAME_BYTES: (usize, usize) = (256, 256 << 10);
/// A keyframe follows rows of this many times the last one's size: seeking then costs a few keyframes' worth.
const ROWS_PER_KEYFRAME: usize = 2;
const MIN_BYTES_BETWEEN_KEYFRAMES: usize = 2 << 10;

pub(super) struct Framer {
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
    /// Writes the header.
    pub(super) fn new(output: Output, mut header: Header, options: &Options) -> Result<Self, WriteError> {
        header.tags.extend(options.tags.clone());
        let start = header.first_tick;
        let mut sealer = Sealer::new(RandomState::new().hash_one(header.recorded_at) as u32, 0)?;
        Ok(Self {
            log: Log::new(output, &header, &mut sealer, options)?,
            sealer,
            encoder: Encoder::default(),
            world: World::new(header.setup.rules),
            hash: None,
            body: Packer::default(),
            events: 0,
            frame_start: start,
            after_stored: start,
            next_tick: start,
            total_bytes: 0,
            bytes_since_keyframe: 0,
            keyframe_spacing: MIN_BYTES_BETWEEN_KEYFRAMES,
        })
    }

    /// Starts from a fight that is under way.
    pub(super) fn join(&mut self, fight: &Fight) -> Result<(), WriteError> {
        (self.world, self.hash) = (fight.world().clone(), Some(fight.state_hash()));
        self.keyframe(Some(&fight.private_state()))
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
            self.world.advance_to(tick);
            if let Err(fault) = self.encoder.step(&mut self.body, head, events, &mut self.world) {
                self.body.bytes().truncate(sound_bytes);
                return self.flush().and(Err(fault.on(tick)));
            }
            self.events += events.len();
            // A seek passes over these at almost no cost, so they bring the next keyframe only a little nearer.
            self.keyframe_spacing += logged.len() - logged.len() / 32;
            self.hash = hash.or(self.hash);
            self.after_stored = tick.after(1);
        }
        self.next_tick = tick.after(1);

        let open_bytes = self.body.bytes().len();
        let keyframe_due =
            self.bytes_since_keyframe + open_bytes >= self.keyframe_spacing || self.log.wants_keyframe();
        if keyframe_due && (private_state.is_some() || hash.is_none()) {
            self.keyframe(private_state)
        } else if open_bytes
            >= (self.total_bytes / 8).min(self.log.largest_frame()).clamp(FRAME_BYTES.0, FRAME_BYTES.1)
        {
            self.end_frame()
        } else {
            Ok(())
        }
    }

    pub(super) fn flush(&mut self) -> Result<(), WriteError> {
        self.end_frame()?;
        self.log.sync()
    }

    /// Closes the recording, after a keyframe that makes its last tick quick to reach.
    pub(super) fn finish(mut self) -> Result<(), WriteError> {
        self.end_frame()?;
        if self.bytes_since_keyframe > 0 {
            self.write_keyframe(None)?;
        }
        self.log.append(self.sealer.seal_end(self.next_tick).map_err(|fault| fault.on(self.next_tick))?)?;
        self.log.sync()
    }

    fn end_frame(&mut self) -> Result<(), WriteError> {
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

    /// Writes a keyframe that a capped recording can start from.
    fn keyframe(&mut self, private_state: Option<&[u8]>) -> Result<(), WriteError> {
        self.end_frame()?;
        self.write_keyframe(private_state)?;
        self.log.note_keyframe();
        Ok(())
    }

    fn write_keyframe(&mut self, private_state: Option<&[u8]>) -> Result<(), WriteError> {
        let tick = Tick(self.next_tick.0 - 1);
        self.world.advance_to(tick);
        keyframe::encode(&mut self.body, &self.world, private_state, self.hash)
            .map_err(|fault| fault.on(tick))?;
        let body = self.body.bytes();
        let frame = self.sealer.seal(Kind::KEYFRAME, self.next_tick..self.next_tick, 0, body);
        self.log.append(frame.map_err(|fault| fault.on(tick))?)?;
        self.keyframe_spacing = (body.len() * ROWS_PER_KEYFRAME).max(MIN_BYTES_BETWEEN_KEYFRAMES);
        self.bytes_since_keyframe = 0;
        body.clear();
        self.encoder.reset();
        Ok(())
    }
}
