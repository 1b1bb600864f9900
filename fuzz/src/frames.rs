//! Takes a recording apart and puts it together again, as `docs/format.md` says.

use std::error::Error;

use rmpv::Value;

const MARKER: &[u8] = b"\x9c\xc4\x07\x89aggro\n";

pub struct Frame {
    pub kind: u8,
    /// `recording`, `sequence`, `start`, `end` and `events`.
    pub numbers: [u32; 5],
    /// Decompressed.
    pub body: Vec<u8>,
}

/// Every value in `bytes`, up to the first that is malformed.
fn values(mut bytes: &[u8]) -> Vec<Value> {
    std::iter::from_fn(|| rmpv::decode::read_value(&mut bytes).ok()).collect()
}

/// The frames of a sound recording.
pub fn split(bytes: &[u8]) -> Result<Vec<Frame>, Box<dyn Error>> {
    let frame = |value: Value| {
        let number = |place: usize| value[place].as_u64().unwrap_or_default() as u32;
        let stored = value[11].as_slice().ok_or("not a recording")?;
        let body = if number(2) == 0 { stored.to_vec() } else { zstd::decode_all(stored)? };
        Ok(Frame { kind: number(1) as u8, numbers: [3, 4, 5, 6, 7].map(number), body })
    };
    values(bytes).into_iter().map(frame).collect()
}

/// A recording of `frames`, not compressed, whose checksums are all true.
pub fn join(frames: &[Frame]) -> Vec<u8> {
    let word = |marker: u8, value: u32| [&[marker][..], &value.to_be_bytes()].concat();
    let mut bytes = Vec::new();
    for Frame { kind, numbers, body } in frames {
        let mut head = [MARKER, &[*kind, 0]].concat();
        for &number in numbers.iter().chain(&[body.len() as u32, crc32fast::hash(body)]) {
            head.extend(word(0xce, number));
        }
        let body_len = word(0xc6, body.len() as u32);
        let head_crc = word(0xce, crc32fast::hash(&[&head[..], &body_len].concat()));
        bytes.extend([&head[..], &head_crc, &body_len, body].concat());
    }
    bytes
}
