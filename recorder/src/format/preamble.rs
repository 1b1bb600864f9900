//! The start of a file: `header header padding spare_header`.
//!
//! Nothing can be read without the header, so it is stored three times. The padding keeps the spare
//! a disk block away from the first copy. The loss of any one block then leaves a copy whole.

use aggro_core::Tick;

use super::error::Fault;
use super::frame::{HEAD_BYTES, Head, Kind, Sealer};
use super::limits;

/// How many sequence numbers it takes. The first two copies share theirs.
pub(super) const SEQUENCE_NUMBERS: u32 = 3;

/// Every copy of a header starts before this offset.
pub(super) const LAST_COPY_BEFORE: u64 = (3 * HEAD_BYTES + 2 * limits::HEADER_BYTES + 1) as u64;

const BLOCK_BYTES: usize = 4096;

/// The preamble of a recording whose header's body is `raw`.
pub(super) fn seal(sealer: &mut Sealer, raw: &[u8], first_tick: Tick) -> Result<Vec<u8>, Fault> {
    let header = sealer.seal(Kind::HEADER, first_tick..first_tick, 0, raw)?;
    if header.len() - HEAD_BYTES > limits::HEADER_BYTES {
        let limit = limits::HEADER_BYTES >> 20;
        return Err(Fault::new(format_args!("the setup takes more than {limit} MiB, compressed")));
    }
    let (mut bytes, zeros) = (header.repeat(2), &[0; BLOCK_BYTES][..padding_bytes(header.len())]);
    bytes.extend_from_slice(sealer.seal(Kind::PADDING, first_tick..first_tick, 0, zeros)?);
    bytes.extend_from_slice(sealer.seal(Kind::SPARE_HEADER, first_tick..first_tick, 0, raw)?);
    Ok(bytes)
}

/// The most bytes of a preamble that come before the frame with this `head`, if it holds the header.
pub(super) fn bytes_before(head: &Head) -> u64 {
    let copy = head.frame_len() as usize;
    let bytes = match head.kind {
        Kind::HEADER => copy,
        Kind::SPARE_HEADER => 2 * copy + HEAD_BYTES + padding_bytes(copy),
        _ => 0,
    };
    bytes as u64
}

fn padding_bytes(copy_bytes: usize) -> usize {
    BLOCK_BYTES.saturating_sub(copy_bytes + HEAD_BYTES)
}
