//! Stored state that is not a recording: `marker version checksum body`.
//!
//! The version and the checksum are big-endian, of 32 bits each. The checksum is the body's CRC-32,
//! and the body is MessagePack with named fields.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::Fault;
use super::pack::{Packer, Unpacker};

const MARKER: &[u8; 8] = b"\x89aggrosv";
const VERSION: u32 = 1;
const HEAD_BYTES: usize = MARKER.len() + 8;

/// Replaces the contents of `bytes` with `value`.
pub(crate) fn seal(value: &impl Serialize, bytes: &mut Vec<u8>) {
    let mut packer = Packer::default();
    std::mem::swap(packer.bytes(), bytes);
    packer.bytes().clear();
    packer.bytes().extend_from_slice(MARKER);
    packer.bytes().extend_from_slice(&VERSION.to_be_bytes());
    packer.bytes().resize(HEAD_BYTES, 0);
    assert!(packer.named(value).is_ok(), "plain data is written to memory");
    std::mem::swap(packer.bytes(), bytes);
    let checksum = crc32fast::hash(&bytes[HEAD_BYTES..]);
    bytes[HEAD_BYTES - 4..HEAD_BYTES].copy_from_slice(&checksum.to_be_bytes());
}

/// The value in `bytes`. The error says what is wrong with them.
pub(crate) fn open<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    const DAMAGED: &str = "it is cut or damaged";
    let rest = bytes.strip_prefix(MARKER).ok_or("it was not saved by aggro, or its start is damaged")?;
    let (version, rest) = rest.split_first_chunk().ok_or(DAMAGED)?;
    let (checksum, body) = rest.split_first_chunk().ok_or(DAMAGED)?;
    match u32::from_be_bytes(*version) {
        VERSION if crc32fast::hash(body) != u32::from_be_bytes(*checksum) => Err(DAMAGED.to_owned()),
        VERSION => Unpacker(body).named().map_err(Fault::into_reason),
        other => Err(format!("it has version {other}, and this aggro reads version {VERSION}; update aggro")),
    }
}
