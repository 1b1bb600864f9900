//! Frames taken apart and put together by hand, as another writer would.

use aggro_core::{Authority, Event, Setup, Tick};
use aggro_recorder::format::{Header, Item, Memory, Options, ReadError, Reader, Writer};
use serde_json::{Value, json};

pub(crate) const MARKER: &[u8] = b"\x9c\xc4\x07\x89aggro\n";
pub(crate) const HEAD_BYTES: usize = 57;
pub(crate) const STEPS: u8 = 1;
pub(crate) const KEYFRAME: u8 = 2;
pub(crate) const END: u8 = 3;

/// The frames of a sound recording.
pub(crate) fn frames(bytes: &[u8]) -> Vec<&[u8]> {
    let starts: Vec<_> = memchr::memmem::find_iter(bytes, MARKER).chain([bytes.len()]).collect();
    starts.windows(2).map(|pair| &bytes[pair[0]..pair[1]]).collect()
}

pub(crate) fn kind(frame: &[u8]) -> u8 {
    frame[MARKER.len()]
}

/// The tick after the last that a frame covers.
pub(crate) fn end_tick(frame: &[u8]) -> Tick {
    Tick(u32::from_be_bytes(frame[28..32].try_into().unwrap()))
}

pub(crate) fn trace_header() -> Header {
    let mut setup = Setup::default();
    setup.rules.authority = Authority::Trace;
    Header::new(setup)
}

pub(crate) fn pack(value: &Value) -> Vec<u8> {
    rmp_serde::to_vec(value).unwrap()
}

/// A frame, whose checksums will be true whatever else it says.
#[derive(Clone)]
pub(crate) struct Forged {
    pub(crate) kind: u8,
    pub(crate) codec: u8,
    pub(crate) ticks: [u32; 2],
    pub(crate) raw_len: u32,
    pub(crate) body: Vec<u8>,
}

impl Forged {
    pub(crate) fn new(kind: u8, ticks: [u32; 2], body: Vec<u8>) -> Self {
        Self { kind, codec: 0, ticks, raw_len: body.len() as u32, body }
    }

    /// A trace's header, after `change`.
    pub(crate) fn header(change: impl FnOnce(&mut Value)) -> Self {
        let memory = Memory::default();
        drop(Writer::new(memory.output(), trace_header(), &Options::default()).unwrap());
        let raw = zstd::decode_all(&frames(&memory.bytes())[0][HEAD_BYTES..]).unwrap();
        let mut header = rmp_serde::from_slice(&raw).unwrap();
        change(&mut header);
        Self::new(0, [0, 0], pack(&header))
    }

    /// Tick 0, with these rows.
    pub(crate) fn rows(rows: &Value) -> Self {
        Self::new(STEPS, [0, 1], pack(&json!([0, null, 0, rows])))
    }

    pub(crate) fn to_bytes(&self, sequence: u32) -> Vec<u8> {
        let word = |marker: u8, value: u32| [&[marker][..], &value.to_be_bytes()].concat();
        let words = [7, sequence, self.ticks[0], self.ticks[1], 0, self.raw_len, crc32fast::hash(&self.body)];
        let head =
            [MARKER, &[self.kind, self.codec], &words.map(|value| word(0xce, value)).concat()].concat();
        let body_len = word(0xc6, self.body.len() as u32);
        let head_crc = word(0xce, crc32fast::hash(&[&head[..], &body_len].concat()));
        [&head[..], &head_crc, &body_len, &self.body].concat()
    }
}

/// A closed recording of `frames`.
pub(crate) fn recording(header: &Forged, frames: &[Forged]) -> Vec<u8> {
    let end = Forged::new(END, [frames.last().map_or(0, |last| last.ticks[1]); 2], Vec::new());
    let rest = frames.iter().chain([&end]).zip(1..).flat_map(|(frame, sequence)| frame.to_bytes(sequence));
    header.to_bytes(0).repeat(2).into_iter().chain(rest).collect()
}

/// Every event of a recording.
pub(crate) fn events(bytes: Vec<u8>) -> Result<Vec<Event>, ReadError> {
    let (mut cursor, mut events) = (Reader::from_bytes(bytes)?.cursor(..)?, Vec::new());
    while let Some(item) = cursor.next()? {
        if let Item::Step(step) = item {
            events.extend_from_slice(step.events);
        }
    }
    Ok(events)
}
