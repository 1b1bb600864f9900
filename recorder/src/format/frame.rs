//! The container: a head of fixed size, then a body. It does no I/O.

use std::fmt;
use std::ops::Range;

use aggro_core::Tick;

use super::error::Fault;
use super::limits;

/// Starts every frame: an array of 12, whose first element is a `bin` of 7 bytes.
pub(crate) const MARKER: &[u8; 10] = b"\x9c\xc4\x07\x89aggro\n";
/// The marker, two one-byte integers, eight 32-bit ones, and the body's length.
pub(super) const HEAD_BYTES: usize = MARKER.len() + 2 + 9 * WORD_BYTES;

const WORD_BYTES: usize = 5;
const UINT32: u8 = 0xce;
const BIN32: u8 = 0xc6;
const STORED: u8 = 0;
const ZSTD: u8 = 1;
const ZSTD_LEVEL: i32 = 1;

/// What a frame holds. Readers pass over kinds that they do not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Kind(pub(super) u8);

impl Kind {
    pub(super) const HEADER: Self = Self(0);
    pub(super) const STEPS: Self = Self(1);
    pub(super) const KEYFRAME: Self = Self(2);
    pub(super) const END: Self = Self(3);
    pub(super) const PADDING: Self = Self(4);
    pub(super) const SPARE_HEADER: Self = Self(5);

    pub(super) fn holds_header(self) -> bool {
        self == Self::HEADER || self == Self::SPARE_HEADER
    }
}

/// What is known of a frame without its body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Head {
    pub(super) kind: Kind,
    codec: u8,
    /// The same in all frames of a recording, so that another's are not taken for its own.
    pub(super) recording: u32,
    /// One more than the frame's before.
    pub(super) sequence: u32,
    /// The first tick that it covers. Only steps cover any: in other frames `start` is `end`.
    pub(super) start: Tick,
    /// The tick after the last that it, or any frame before it, covers.
    pub(super) end: Tick,
    pub(super) events: u32,
    raw_len: u32,
    body_crc: u32,
    pub(super) body_len: u32,
}

impl Head {
    /// The head at the start of `bytes`, if it is whole, within the limits and true to its checksum.
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        let bytes = bytes.get(..HEAD_BYTES)?;
        let [kind, codec, words @ ..] = bytes.strip_prefix(MARKER)? else { return None };
        let [recording, sequence, start, end, events, raw_len, body_crc, _, body_len] =
            std::array::from_fn(|index| {
                let word = &words[index * WORD_BYTES..];
                u32::from_be_bytes([word[1], word[2], word[3], word[4]])
            });
        let (kind, codec, start, end) = (Kind(*kind), *codec, Tick(start), Tick(end));
        let head = Self { kind, codec, recording, sequence, start, end, events, raw_len, body_crc, body_len };
        let within_limits = raw_len.max(body_len) as usize <= limits::BODY_BYTES && start <= end;
        (within_limits && head.to_bytes() == bytes).then_some(head)
    }

    pub(super) fn to_bytes(self) -> [u8; HEAD_BYTES] {
        let word = |marker: u8, value: u32| {
            let [a, b, c, d] = value.to_be_bytes();
            [marker, a, b, c, d]
        };
        let Self { recording, sequence, start, end, events, raw_len, body_crc, .. } = self;
        let words =
            [recording, sequence, start.0, end.0, events, raw_len, body_crc].map(|value| word(UINT32, value));
        let body_len = word(BIN32, self.body_len);
        let mut parts = [MARKER, &[self.kind.0, self.codec][..], words.as_flattened(), &[], &body_len];

        let mut crc = crc32fast::Hasher::new();
        parts.iter().for_each(|part| crc.update(part));
        let head_crc = word(UINT32, crc.finalize());
        parts[3] = &head_crc;

        let mut bytes = [0; HEAD_BYTES];
        bytes.iter_mut().zip(parts.into_iter().flatten()).for_each(|(byte, value)| *byte = *value);
        bytes
    }

    pub(super) fn vouches_for(&self, body: &[u8]) -> bool {
        crc32fast::hash(body) == self.body_crc
    }

    /// The length of the whole frame.
    pub(super) fn frame_len(&self) -> u64 {
        HEAD_BYTES as u64 + u64::from(self.body_len)
    }
}

/// Makes the frames of one recording, and numbers them.
pub(super) struct Sealer {
    recording: u32,
    /// The next frame's.
    pub(super) sequence: u32,
    compressor: zstd::bulk::Compressor<'static>,
    compressed: Vec<u8>,
    frame: Vec<u8>,
}

impl Sealer {
    pub(super) fn new(recording: u32, sequence: u32) -> std::io::Result<Self> {
        let compressor = zstd::bulk::Compressor::new(ZSTD_LEVEL)?;
        Ok(Self { recording, sequence, compressor, compressed: Vec::new(), frame: Vec::new() })
    }

    /// Starts on the frames of another recording.
    pub(super) fn begin(&mut self, recording: u32) {
        (self.recording, self.sequence) = (recording, 0);
    }

    pub(super) fn recording(&self) -> u32 {
        self.recording
    }

    /// The next frame, with `raw` as its body: compressed, if that makes it shorter.
    pub(super) fn seal(
        &mut self,
        kind: Kind,
        ticks: Range<Tick>,
        events: u32,
        raw: &[u8],
    ) -> Result<&[u8], Fault> {
        if raw.len() > limits::BODY_BYTES {
            return Err(Fault::new(format_args!(
                "it needs a frame of more than {} MiB",
                limits::BODY_BYTES >> 20
            )));
        }
        self.compressed.clear();
        self.compressed.reserve(zstd::zstd_safe::compress_bound(raw.len()));
        self.compressor.compress_to_buffer(raw, &mut self.compressed).map_err(Fault::new)?;
        let is_compressed = self.compressed.len() < raw.len() && kind != Kind::PADDING;
        let (codec, body) = if is_compressed { (ZSTD, &*self.compressed) } else { (STORED, raw) };
        let head = Head {
            kind,
            codec,
            recording: self.recording,
            sequence: self.sequence,
            start: ticks.start,
            end: ticks.end,
            events,
            raw_len: raw.len() as u32,
            body_crc: crc32fast::hash(body),
            body_len: body.len() as u32,
        };
        self.sequence = self.sequence.checked_add(1).ok_or_else(|| Fault::new("too many frames"))?;
        self.frame.clear();
        self.frame.extend_from_slice(&head.to_bytes());
        self.frame.extend_from_slice(body);
        Ok(&self.frame)
    }

    /// The frame that closes a recording whose last tick is the one before `end`.
    pub(super) fn seal_end(&mut self, end: Tick) -> Result<&[u8], Fault> {
        self.seal(Kind::END, end..end, 0, &[])
    }
}

/// Decompresses bodies.
#[derive(Default)]
pub(super) struct Opener(zstd::bulk::Decompressor<'static>);

impl Opener {
    /// Replaces `raw` with what `body` holds.
    pub(super) fn open(&mut self, head: &Head, body: &[u8], raw: &mut Vec<u8>) -> Result<(), Fault> {
        raw.clear();
        raw.reserve(head.raw_len as usize);
        match head.codec {
            STORED => raw.extend_from_slice(body),
            ZSTD => drop(self.0.decompress_to_buffer(body, raw).map_err(Fault::new)?),
            codec => return Err(Fault::new(format_args!("codec {codec} is unknown"))),
        }
        if raw.len() == head.raw_len as usize {
            Ok(())
        } else {
            Err(Fault::new("its length is not as stated"))
        }
    }
}

impl fmt::Debug for Opener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Opener")
    }
}
