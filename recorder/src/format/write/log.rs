//! Appends frames to an output, and drops old ones to keep it within its limits.
//!
//! Every recording is a header, and then frames from tick 0 or from a keyframe. So the start is
//! dropped by putting a new header before a later keyframe. There are two limits:
//!
//! - When the next frame would pass the **size cap**, the older half goes. Each byte is so copied
//!   about once, however long the run.
//! - A **ring** is in memory, and starts at the last keyframe that is at least its length ago.

use std::collections::VecDeque;

use aggro_core::Tick;

use super::{Options, Output};
use crate::format::frame::{Head, Sealer};
use crate::format::{Header, WriteError, preamble};

/// Within a limit there are at least this many keyframes, for the recording to start from.
const KEYFRAMES_PER_LIMIT: u32 = 8;

pub(super) struct Log {
    pub(super) output: Output,
    sync: bool,
    max_size: Option<u64>,
    /// The length of a ring, in ticks.
    ring: Option<u32>,
    raw_header: Vec<u8>,
    recording: u32,
    preamble_bytes: u64,
    /// Bytes appended after the preamble: in all, as of the last sync, and those that were dropped.
    appended: u64,
    synced: Option<u64>,
    dropped: u64,
    /// The keyframes after the first frame. They are listed only if there is a limit.
    keyframes: VecDeque<Place>,
    /// The end of the latest keyframe, or else the start: the bytes appended by then, and the tick.
    last_keyframe: (u64, Tick),
    last_keyframe_bytes: u64,
}

#[derive(Clone, Copy)]
struct Place {
    /// How many bytes were appended before it.
    offset: u64,
    head: Head,
}

impl Log {
    pub(super) fn new(output: Output, options: &Options) -> Result<Self, WriteError> {
        if options.max_size.is_some() && options.ring.is_none() && !output.is_regular_file() {
            return Err(WriteError::CapNeedsFile);
        }
        Ok(Self {
            output,
            sync: options.sync,
            max_size: options.max_size,
            ring: options.ring,
            raw_header: Vec::new(),
            recording: 0,
            preamble_bytes: 0,
            appended: 0,
            synced: None,
            dropped: 0,
            keyframes: VecDeque::new(),
            last_keyframe: (0, Tick(0)),
            last_keyframe_bytes: 0,
        })
    }

    /// Writes a header, in place of anything that was written before.
    pub(super) fn begin(&mut self, header: &Header, sealer: &mut Sealer) -> Result<(), WriteError> {
        let tick = header.first_tick;
        self.raw_header = header.encode().map_err(|fault| fault.on(tick))?;
        let preamble = preamble::seal(sealer, &self.raw_header, tick).map_err(|fault| fault.on(tick))?;
        if self.preamble_bytes > 0 {
            self.output.cut(0)?;
        }
        self.output.write(&preamble)?;
        (self.recording, self.preamble_bytes) = (sealer.recording(), preamble.len() as u64);
        (self.appended, self.synced, self.dropped, self.last_keyframe) = (0, None, 0, (0, tick));
        self.keyframes.clear();
        Ok(())
    }

    pub(super) fn append(&mut self, frame: &[u8]) -> Result<(), WriteError> {
        self.appended += frame.len() as u64;
        self.make_room()?;
        Ok(self.output.write(frame)?)
    }

    /// Appends a keyframe that the recording could start from.
    pub(super) fn append_start(&mut self, frame: &[u8]) -> Result<(), WriteError> {
        let offset = self.appended;
        self.append(frame)?;
        let Some(head) = Head::parse(frame).filter(|_| self.max_size.is_some() || self.ring.is_some()) else {
            return Ok(());
        };
        self.keyframes.extend((offset > self.dropped).then_some(Place { offset, head }));
        (self.last_keyframe, self.last_keyframe_bytes) = ((self.appended, head.end), head.frame_len());

        let Some(ring) = self.ring else { return Ok(()) };
        let old = self.keyframes.partition_point(|keyframe| head.end.since(keyframe.head.end) >= ring);
        let start = self.keyframes.drain(..old).next_back();
        start.map_or(Ok(()), |start| self.start_at(start))
    }

    /// Drops every frame from the output's byte `offset` on, or with `None` all that follow the
    /// preamble. The last tick that is left is the one before `end`.
    pub(super) fn cut(&mut self, offset: Option<u64>, end: Tick) -> Result<(), WriteError> {
        let offset = offset.unwrap_or(self.preamble_bytes);
        self.output.cut(offset)?;
        self.appended = offset - self.preamble_bytes + self.dropped;
        self.keyframes.retain(|keyframe| keyframe.offset < self.appended);
        (self.synced, self.last_keyframe) = (None, (self.appended, end));
        Ok(())
    }

    pub(super) fn wants_keyframe(&self, now: Tick) -> bool {
        let (bytes, ticks) = (self.appended - self.last_keyframe.0, now.since(self.last_keyframe.1));
        bytes >= (self.largest_frame() as u64).max(self.last_keyframe_bytes)
            || self.ring.is_some_and(|ring| ticks >= ring.div_ceil(KEYFRAMES_PER_LIMIT))
    }

    /// The most bytes of steps that a frame should hold, for the cap's sake.
    pub(super) fn largest_frame(&self) -> usize {
        let bytes = self.max_size.map_or(u64::MAX, |max_size| max_size / u64::from(KEYFRAMES_PER_LIMIT));
        bytes.try_into().unwrap_or(usize::MAX)
    }

    /// Waits for the disk, if that was asked for.
    pub(super) fn sync(&mut self) -> Result<(), WriteError> {
        if self.sync && self.synced.replace(self.appended) != Some(self.appended) {
            self.output.sync()?;
        }
        Ok(())
    }

    /// Drops the older half, if what has been appended passes the size cap.
    fn make_room(&mut self) -> Result<(), WriteError> {
        let room = self.max_size.map_or(u64::MAX, |max_size| max_size.saturating_sub(self.preamble_bytes));
        if self.appended - self.dropped <= room {
            return Ok(());
        }
        while self.keyframes.len() > 1 && self.appended - self.keyframes[0].offset > room / 2 {
            self.keyframes.pop_front();
        }
        // With no keyframe to start from, a file too large is better than one that cannot be read.
        self.keyframes.pop_front().map_or(Ok(()), |start| self.start_at(start))
    }

    fn start_at(&mut self, Place { offset, head }: Place) -> Result<(), WriteError> {
        let mut sealer = Sealer::new(self.recording, head.sequence - preamble::SEQUENCE_NUMBERS)?;
        let preamble =
            preamble::seal(&mut sealer, &self.raw_header, head.end).map_err(|fault| fault.on(head.end))?;
        self.output.trim(self.preamble_bytes + offset - self.dropped, &preamble)?;
        self.dropped = offset;
        Ok(())
    }
}
