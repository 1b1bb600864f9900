use std::io::Write;

use super::error::Fault;
use super::frame::Sealer;
use super::read::Link;
use super::{Integrity, ReadError, Reader, RecoverError, header, preamble};

/// Writes a closed, undamaged recording of all that can be read of `reader`, and says what `reader` lacked.
///
/// Frames are copied as they are, with their bodies' checksums. A gap stays a gap.
pub fn recover(reader: &Reader, mut output: impl Write) -> Result<Integrity, RecoverError> {
    let Some(end) = reader.last_tick().map(|last| last.after(1)) else { return Err(ReadError::Empty.into()) };
    let mut write = |bytes: &[u8]| output.write_all(bytes).map_err(RecoverError::Write);
    let malformed = |fault: Fault| fault.in_frame_at(0);

    let mut chain = reader.chain();
    let mut sealer = Sealer::new(reader.recording(), 0).map_err(RecoverError::Write)?;
    let raw_header = header::mark_recovered(reader.raw_header()?).map_err(malformed)?;
    write(&preamble::seal(&mut sealer, &raw_header, reader.first_tick()).map_err(malformed)?)?;

    while let Some(link) = chain.next().map_err(ReadError::Io)? {
        if let Link::Steps(frame) | Link::Keyframe(frame) | Link::Resume(frame) = link {
            let mut head = frame.head;
            head.sequence = sealer.sequence;
            sealer.sequence += 1;
            write(&head.to_bytes())?;
            write(chain.frames.body(&frame).map_err(ReadError::Io)?)?;
        }
    }
    write(sealer.seal_end(end.max(chain.next_tick)).map_err(malformed)?)?;
    output.flush().map_err(RecoverError::Write)?;
    Ok(chain.integrity)
}
