//! Reading: finding sound frames, chaining them, and folding their steps.

mod chain;
mod cursor;
mod frames;
mod parts;

use std::ops::{Bound, RangeBounds};
use std::path::Path;
use std::sync::Arc;

use aggro_core::{Seconds, Tick};

pub(super) use self::chain::{Chain, Link};
pub use self::chain::{Gap, Integrity};
pub use self::cursor::{Cursor, Item, Keyframe, StoredStep};
use self::frames::{Frame, Frames, Source};
pub use self::parts::Parts;
use super::frame::{Kind, MARKER};
use super::{Header, ReadError, preamble};

/// A recording, as far as it went when it was opened. A clone is cheap.
///
/// Opening reads the header and the last frame, and nothing between them.
#[derive(Clone, Debug)]
pub struct Reader {
    source: Source,
    header: Arc<Header>,
    /// The first sound copy of the header. Only [`Parts`] opens a recording that has none.
    header_frame: Option<Frame>,
    /// Where the second copy ends or was cut, unless one of them is damaged.
    after_headers: Option<u64>,
    last_frame: Frame,
}

impl Reader {
    /// Opens a file, which may be cut, damaged or still being written.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::new(Source::open(path.as_ref())?)
    }

    /// Opens a recording that is in memory.
    pub fn from_bytes(bytes: impl Into<Arc<[u8]>>) -> Result<Self, ReadError> {
        Self::new(Source::Memory(bytes.into()))
    }

    fn new(source: Source) -> Result<Self, ReadError> {
        let mut frames = Frames::new(source.clone());
        let Some(first) = frames.first(0..preamble::LAST_COPY_BEFORE, |head| head.kind.holds_header())?
        else {
            let began_as_one = memchr::memmem::find(frames.bytes(0, 1 << 16)?, MARKER).is_some();
            return Err(if began_as_one { ReadError::NoHeader } else { ReadError::NotARecording });
        };
        Self::from_header(source, first)
    }

    fn from_header(source: Source, first: Frame) -> Result<Self, ReadError> {
        let mut frames = Frames::new(source.clone());
        let header = Header::decode(&frames.raw(&first)?, first.head.start, first.offset)?;
        let second =
            frames.first(first.end()..first.end() + 1, |head| head.to_bytes() == first.head.to_bytes())?;
        let second_end = first.end() + first.head.frame_len();
        let is_first_copy = first.offset == 0 && first.head.kind == Kind::HEADER;
        let undamaged = is_first_copy && (second.is_some() || source.len() < second_end);
        let after_headers = undamaged.then_some(second_end.min(source.len()));
        let last = frames.last(|head| head.recording == first.head.recording)?;
        Ok(Self {
            source,
            header: Arc::new(header),
            header_frame: Some(first),
            after_headers,
            last_frame: last.unwrap_or(first),
        })
    }

    /// What the recording says of itself.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Whether every copy of its header is lost, so that [`header`](Self::header) has only its rules.
    pub fn has_lost_header(&self) -> bool {
        self.header_frame.is_none()
    }

    /// A copy of all its bytes, for a recording that is small.
    pub fn bytes(&self) -> Result<Vec<u8>, ReadError> {
        let (mut frames, mut bytes) = (Frames::new(self.source.clone()), Vec::new());
        bytes.extend_from_slice(frames.bytes(0, self.size() as usize)?);
        Ok(bytes)
    }

    /// Its length in bytes.
    pub fn size(&self) -> u64 {
        self.source.len()
    }

    /// The tick that it starts with.
    pub fn first_tick(&self) -> Tick {
        self.header.first_tick
    }

    /// The tick that it ends with, unless it ends before its first.
    pub fn last_tick(&self) -> Option<Tick> {
        (self.end() > self.first_tick()).then(|| Tick(self.end().0 - 1))
    }

    /// Whether its writer closed it. Only [`verify`](Self::verify) tells whether all of it is there.
    pub fn is_closed(&self) -> bool {
        self.last_frame.head.kind == Kind::END
    }

    /// Whether `other` is the same recording, at the same or another stage of its writing.
    pub fn is_same_recording(&self, other: &Self) -> bool {
        self.recording() == other.recording() && self.header.recorded_at == other.header.recorded_at
    }

    /// Checks every frame against its checksums and its neighbours. It decodes none.
    pub fn verify(&self) -> Result<Integrity, ReadError> {
        let mut chain = self.chain();
        chain.drain()?;
        Ok(chain.integrity)
    }

    /// A cursor over those of `ticks` that the recording has.
    pub fn cursor(&self, ticks: impl RangeBounds<Tick>) -> Result<Cursor, ReadError> {
        let start = match ticks.start_bound() {
            Bound::Included(&tick) => tick,
            Bound::Excluded(&tick) => tick.after(1),
            Bound::Unbounded => Tick(0),
        };
        let end = match ticks.end_bound() {
            Bound::Included(&tick) => tick.after(1),
            Bound::Excluded(&tick) => tick,
            Bound::Unbounded => self.end(),
        };
        let start = start.clamp(self.first_tick(), self.end());
        // Release 1's keyframes of a trace do not hold its taunts, so those are read again from the events.
        let rules = &self.header().setup.rules;
        let lead = if rules.is_release_1_trace() {
            rules.tick_rate.ticks_in(Seconds::from_millis(60_000))
        } else {
            0
        };
        let chain = match self.keyframe_before(Tick(start.0.saturating_sub(lead)))? {
            Some(keyframe) => Chain::from_keyframe(self, &keyframe),
            None => self.chain(),
        };
        Cursor::new(self, chain, start..end.clamp(start, self.end()))
    }

    /// The latest tick, no later than `tick`, that has a keyframe just before it.
    pub fn last_start_by(&self, tick: Tick) -> Result<Option<Tick>, ReadError> {
        let late_start = Some(self.first_tick()).filter(|&first| first > Tick(0));
        Ok(self.keyframe_before(tick)?.map(|keyframe| keyframe.head.end).or(late_start))
    }

    /// The last sound keyframe before `tick`, unless the start of the file serves as well.
    pub(super) fn keyframe_before(&self, tick: Tick) -> Result<Option<Frame>, ReadError> {
        let mut frames = Frames::new(self.source.clone());
        let (mut low, mut high, mut best) = (0, self.size(), None);
        while low < high && tick > self.first_tick() {
            let middle = low.midpoint(high);
            match frames.first(middle..high, |head| {
                head.kind == Kind::KEYFRAME && head.recording == self.recording()
            })? {
                Some(keyframe) if keyframe.head.end <= tick => (low, best) = (keyframe.end(), Some(keyframe)),
                _ => high = middle,
            }
        }
        Ok(best)
    }

    /// The tick after the last.
    fn end(&self) -> Tick {
        self.last_frame.head.end.max(self.first_tick())
    }

    pub(super) fn recording(&self) -> u32 {
        self.last_frame.head.recording
    }

    pub(super) fn raw_header(&self) -> Result<Vec<u8>, ReadError> {
        match &self.header_frame {
            Some(frame) => Frames::new(self.source.clone()).raw(frame),
            None => self.header.encode().map_err(|fault| fault.in_frame_at(0)),
        }
    }

    pub(super) fn chain(&self) -> Chain {
        Chain::from_start(self)
    }
}
