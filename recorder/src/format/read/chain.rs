//! Decides which sound frames can be used, from their heads alone.
//!
//! Steps can be read only when no frame is missing since the last keyframe, or the start. Whatever
//! else a file holds (a repeated frame, another recording's, stray bytes) is passed over as damage.

use std::io;

use aggro_core::Tick;

use super::Reader;
use super::frames::{Frame, Frames};
use crate::format::frame::Kind;

/// Ticks whose events are lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gap {
    /// The first that is lost.
    pub first: Tick,
    /// The last that is lost.
    pub last: Tick,
}

impl Gap {
    /// Whether `tick` is lost.
    pub fn contains(self, tick: Tick) -> bool {
        (self.first..=self.last).contains(&tick)
    }
}

/// How much of a recording is there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Integrity {
    /// Whether its writer closed it. If not it was cut, or is still being written.
    pub closed: bool,
    /// Whether any byte is wrong, missing or out of place, before the place where it was cut.
    /// That may have cost no tick.
    pub damaged: bool,
    /// Whether the file also holds frames of another recording, which is damage too.
    pub has_other_recordings: bool,
    /// The ticks that are lost, in order. A recovered recording has gaps and no damage.
    pub gaps: Vec<Gap>,
    /// The events that are there.
    pub events: u64,
    /// The keyframes that are there.
    pub keyframes: u64,
}

impl Integrity {
    /// Whether it is closed, with no damage and no gap.
    pub fn is_complete(&self) -> bool {
        self.closed && !self.damaged && self.gaps.is_empty()
    }
}

/// The next thing that a recording holds.
#[derive(Clone, Copy, Debug)]
pub(in crate::format) enum Link {
    Steps(Frame),
    /// A keyframe that the steps before it lead up to.
    Keyframe(Frame),
    /// A keyframe that they do not: the first to be read, or the first after a loss.
    Resume(Frame),
    Gap(Gap),
}

#[derive(Debug)]
pub(in crate::format) struct Chain {
    pub(in crate::format) frames: Frames,
    pub(in crate::format) integrity: Integrity,
    /// The first tick that no link has covered.
    pub(in crate::format) next_tick: Tick,
    /// Where the next frame should start.
    pub(super) offset: u64,
    /// Whether the next steps can be read.
    pub(super) unbroken: bool,
    next_sequence: u64,
    /// The keyframe that ends the gap just reported.
    after_gap: Option<Frame>,
    recording: u32,
    /// The tick after the recording's last.
    end: Tick,
}

impl Chain {
    pub(super) fn from_start(reader: &Reader) -> Self {
        let header = reader.header_frame;
        Self {
            frames: Frames::new(reader.source.clone()),
            integrity: Integrity { damaged: reader.after_headers.is_none(), ..Integrity::default() },
            next_tick: reader.first_tick(),
            offset: reader.after_headers.or(header.map(|header| header.end())).unwrap_or(0),
            unbroken: reader.first_tick() == Tick(0),
            next_sequence: header.map_or(0, |header| u64::from(header.head.sequence) + 1),
            after_gap: None,
            recording: reader.recording(),
            end: reader.end(),
        }
    }

    pub(super) fn from_keyframe(reader: &Reader, keyframe: &Frame) -> Self {
        Self {
            next_tick: keyframe.head.end,
            offset: keyframe.offset,
            unbroken: false,
            next_sequence: keyframe.head.sequence.into(),
            ..Self::from_start(reader)
        }
    }

    pub(in crate::format) fn next(&mut self) -> io::Result<Option<Link>> {
        if let Some(keyframe) = self.after_gap.take() {
            return Ok(Some(Link::Resume(keyframe)));
        }
        while let Some(frame) = self.next_frame()? {
            let head = frame.head;
            match head.kind {
                Kind::STEPS if self.unbroken && head.start == self.next_tick => {
                    self.next_tick = head.end;
                    self.integrity.events += u64::from(head.events);
                    return Ok(Some(Link::Steps(frame)));
                }
                Kind::KEYFRAME if head.end >= self.next_tick.max(Tick(1)) => {
                    return Ok(Some(self.keyframe(frame)));
                }
                Kind::END => {
                    self.integrity.closed = true;
                    self.integrity.damaged |= head.end < self.next_tick;
                }
                Kind::HEADER | Kind::STEPS | Kind::KEYFRAME => {
                    (self.unbroken, self.integrity.damaged) = (false, true);
                }
                _ => {}
            }
        }
        Ok(self.gap_until(self.end).map(Link::Gap))
    }

    /// Passes all that is left, to learn its integrity.
    pub(super) fn drain(&mut self) -> io::Result<()> {
        while self.next()?.is_some() {}
        Ok(())
    }

    fn keyframe(&mut self, frame: Frame) -> Link {
        self.integrity.keyframes += 1;
        let was_unbroken = std::mem::replace(&mut self.unbroken, true);
        match self.gap_until(frame.head.end) {
            Some(gap) => {
                self.after_gap = Some(frame);
                Link::Gap(gap)
            }
            None if was_unbroken => Link::Keyframe(frame),
            None => Link::Resume(frame),
        }
    }

    fn gap_until(&mut self, end: Tick) -> Option<Gap> {
        let gap = (self.next_tick < end).then(|| Gap { first: self.next_tick, last: Tick(end.0 - 1) })?;
        self.next_tick = end;
        self.integrity.gaps.push(gap);
        Some(gap)
    }

    /// The next sound frame of this recording that is later than all before it.
    fn next_frame(&mut self) -> io::Result<Option<Frame>> {
        let (len, sequence) = (self.frames.source().len(), self.next_sequence);
        let mut from = self.offset;
        let frame = loop {
            let Some(frame) = self.frames.first(from..len, |_| true)? else {
                self.integrity.damaged |= self.integrity.closed && self.offset < len;
                self.offset = len;
                return Ok(None);
            };
            if frame.head.recording != self.recording || self.integrity.closed {
                (self.integrity.has_other_recordings, self.integrity.damaged) = (true, true);
            } else if u64::from(frame.head.sequence) >= sequence {
                break frame;
            }
            from = frame.end();
        };
        let none_missing = u64::from(frame.head.sequence) == sequence;
        // What is missing before the steps of tick 0 can only be a part of the preamble.
        self.unbroken &= none_missing || self.next_tick == Tick(0);
        self.integrity.damaged |= !none_missing || frame.offset != self.offset;
        (self.offset, self.next_sequence) = (frame.end(), u64::from(frame.head.sequence) + 1);
        Ok(Some(frame))
    }
}
