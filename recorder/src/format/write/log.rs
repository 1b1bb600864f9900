//! Appends frames to an output, and keeps it under its size cap.
//!
//! When the next frame would pass the cap, the file is replaced by its newer half: the header, then
//! everything from one keyframe on. Each byte is so copied about once, however long the run.

use std::collections::VecDeque;

use super::{Options, Output};
use crate::format::frame::{Head, Sealer};
use crate::format::{Header, WriteError, preamble};

/// A capped file has a keyframe at least this many times in its cap, for its half to start from.
const KEYFRAMES_PER_CAP: u64 = 8;

pub(super) struct Log {
    output: Output,
    sync: bool,
    /// Bytes appended after the header: in all, and as of the last sync. Trimming changes neither.
    appended: u64,
    synced: Option<u64>,
    cap: Option<Cap>,
}

struct Cap {
    max_size: u64,
    raw_header: Vec<u8>,
    recording: u32,
    /// The bytes of the preamble.
    header_bytes: u64,
    /// How many of the appended bytes are no longer in the file.
    dropped: u64,
    /// The frame appended last, and the keyframes after the file's first frame.
    last_frame: Option<Place>,
    keyframes: VecDeque<Place>,
    /// How many bytes are to be appended before the next keyframe.
    keyframe_at: u64,
}

#[derive(Clone, Copy)]
struct Place {
    /// How many bytes were appended before it.
    offset: u64,
    head: Head,
}

impl Log {
    /// Writes the header.
    pub(super) fn new(
        mut output: Output,
        header: &Header,
        sealer: &mut Sealer,
        options: &Options,
    ) -> Result<Self, WriteError> {
        if options.max_size.is_some() && !output.can_be_trimmed() {
            return Err(WriteError::CapNeedsFile);
        }
        let tick = header.first_tick;
        let raw_header = header.encode().map_err(|fault| fault.on(tick))?;
        let start = preamble::seal(sealer, &raw_header, tick).map_err(|fault| fault.on(tick))?;
        output.write(&start)?;
        let cap = options.max_size.map(|max_size| Cap {
            max_size,
            raw_header,
            recording: sealer.recording(),
            header_bytes: start.len() as u64,
            dropped: 0,
            last_frame: None,
            keyframes: VecDeque::new(),
            keyframe_at: max_size / KEYFRAMES_PER_CAP,
        });
        Ok(Self { output, sync: options.sync, appended: 0, synced: None, cap })
    }

    pub(super) fn append(&mut self, frame: &[u8]) -> Result<(), WriteError> {
        let offset = self.appended;
        self.appended += frame.len() as u64;
        if let Some(cap) = &mut self.cap {
            cap.make_room(&mut self.output, self.appended)?;
            cap.last_frame = Head::parse(frame).map(|head| Place { offset, head });
        }
        Ok(self.output.write(frame)?)
    }

    /// Notes that the frame just appended is a keyframe that the file could start from.
    pub(super) fn note_keyframe(&mut self) {
        if let Some(cap @ &mut Cap { last_frame: Some(keyframe), .. }) = self.cap.as_mut() {
            cap.keyframes.extend((keyframe.offset > cap.dropped).then_some(keyframe));
            cap.keyframe_at =
                self.appended + (cap.max_size / KEYFRAMES_PER_CAP).max(keyframe.head.frame_len());
        }
    }

    pub(super) fn wants_keyframe(&self) -> bool {
        self.cap.as_ref().is_some_and(|cap| self.appended >= cap.keyframe_at)
    }

    /// The most bytes of steps that a frame should hold, for the cap's sake.
    pub(super) fn largest_frame(&self) -> usize {
        let bytes = self.cap.as_ref().map_or(u64::MAX, |cap| cap.max_size / KEYFRAMES_PER_CAP);
        bytes.try_into().unwrap_or(usize::MAX)
    }

    /// Waits for the disk, if that was asked for.
    pub(super) fn sync(&mut self) -> Result<(), WriteError> {
        if self.sync && self.synced.replace(self.appended) != Some(self.appended) {
            self.output.sync()?;
        }
        Ok(())
    }
}

impl Cap {
    /// Trims the file, if it would pass the cap once `appended` bytes have been appended.
    fn make_room(&mut self, output: &mut Output, appended: u64) -> Result<(), WriteError> {
        let room = self.max_size.saturating_sub(self.header_bytes);
        if appended - self.dropped <= room {
            return Ok(());
        }
        while self.keyframes.len() > 1 && appended - self.keyframes[0].offset > room / 2 {
            self.keyframes.pop_front();
        }
        // With no keyframe to start from, a file too large is better than one that cannot be read.
        let Some(Place { offset, head }) = self.keyframes.pop_front() else { return Ok(()) };
        let mut sealer = Sealer::new(self.recording, head.sequence - preamble::SEQUENCE_NUMBERS)?;
        let start =
            preamble::seal(&mut sealer, &self.raw_header, head.end).map_err(|fault| fault.on(head.end))?;
        output.trim(self.header_bytes + offset - self.dropped, &start)?;
        self.dropped = offset;
        Ok(())
    }
}
