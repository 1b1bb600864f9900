//! Tells apart the recordings of one file.
//!
//! A file holds several when two were joined, or when two writers without a lock shared its path. Then
//! the second overwrote the start of the first, whose later frames are left with no header.

use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::path::Path;

use aggro_core::Setup;

use super::Reader;
use super::frames::{Frame, Frames, Source};
use crate::format::frame::Kind;
use crate::format::{Header, ReadError, keyframe, limits, preamble};

/// All that a file holds.
#[derive(Debug)]
#[non_exhaustive]
pub struct Parts {
    /// Each recording that has a tick which can be read, in the order of the file.
    pub recordings: Vec<Reader>,
    /// The bytes that are outside all of those. They may be what is left of another recording.
    pub unread_bytes: u64,
}

/// Where the frames of one recording are.
struct Part {
    bytes: Range<u64>,
    header: Option<Frame>,
    first_keyframe: Option<Frame>,
    last: Frame,
}

impl Parts {
    /// Reads every frame of a file. It is an error if no recording in it has a tick.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let source = Source::open(path.as_ref())?;
        let (mut recordings, mut unread_bytes, mut read_until) = (Vec::new(), 0, 0);
        for part in find_parts(&source)? {
            if let Some(reader) = part.open(&source)?.filter(|reader| reader.last_tick().is_some()) {
                unread_bytes += part.bytes.start.saturating_sub(read_until);
                read_until = read_until.max(part.bytes.end);
                recordings.push(reader);
            }
        }
        match recordings.last() {
            None => return Err(Reader::new(source).err().unwrap_or(ReadError::Empty)),
            Some(last) if last.is_closed() => unread_bytes += source.len() - read_until,
            // What follows a recording that was cut is its unfinished frame.
            Some(_) => {}
        }
        Ok(Self { recordings, unread_bytes })
    }
}

fn find_parts(source: &Source) -> io::Result<Vec<Part>> {
    let mut frames = Frames::new(source.clone());
    let (mut parts, mut latest_of) = (Vec::<Part>::new(), HashMap::new());
    let mut offset = 0;
    while let Some(frame) = frames.first(offset..source.len(), |_| true)? {
        let known = latest_of.get(&frame.head.recording).copied();
        let index = known.filter(|&index: &usize| parts[index].goes_on_with(&frame)).unwrap_or(parts.len());
        if index == limits::RECORDINGS_PER_FILE {
            return Err(io::Error::other(format!("it holds more than {index} recordings; split it first")));
        }
        if index == parts.len() {
            let start = frame.offset.saturating_sub(preamble::bytes_before(&frame.head)).max(offset);
            parts.push(Part { bytes: start..start, header: None, first_keyframe: None, last: frame });
            latest_of.insert(frame.head.recording, index);
        }
        parts[index].add(frame);
        offset = frame.end();
    }
    Ok(parts)
}

impl Part {
    /// A header after the preamble starts a new part, even of the same recording.
    fn goes_on_with(&self, frame: &Frame) -> bool {
        !frame.head.kind.holds_header()
            || !matches!(self.last.head.kind, Kind::STEPS | Kind::KEYFRAME | Kind::END)
    }

    fn add(&mut self, frame: Frame) {
        self.header = self.header.or(frame.head.kind.holds_header().then_some(frame));
        self.first_keyframe = self.first_keyframe.or((frame.head.kind == Kind::KEYFRAME).then_some(frame));
        (self.bytes.end, self.last) = (frame.end(), frame);
    }

    /// None if it has neither a header nor a keyframe, without which its rows mean nothing.
    fn open(&self, file: &Source) -> Result<Option<Reader>, ReadError> {
        let source = file.slice(self.bytes.clone());
        let moved = |frame: Frame| Frame { offset: frame.offset - self.bytes.start, ..frame };
        match (self.header, self.first_keyframe) {
            (Some(header), _) => Reader::from_header(source, moved(header)).map(Some),
            (None, Some(keyframe)) => without_header(source, moved(keyframe), moved(self.last)).map(Some),
            (None, None) => Ok(None),
        }
    }
}

/// A keyframe has the rules, which are all of a header that showing a recording needs.
fn without_header(source: Source, keyframe: Frame, last_frame: Frame) -> Result<Reader, ReadError> {
    let raw = Frames::new(source.clone()).raw(&keyframe)?;
    let snapshot = keyframe::decode(&raw, keyframe.head.end, None);
    let mut setup = Setup::default();
    setup.rules = snapshot.map_err(|fault| fault.in_frame_at(keyframe.offset))?.world.rules().clone();
    let mut header = Header::new(setup);
    // No build has these rules, so none re-executes a fight whose setup is lost.
    header.rules_version = 0;
    header.tags.insert("header".to_owned(), "lost".to_owned());
    Ok(Reader { source, header: header.into(), header_frame: None, after_headers: None, last_frame })
}
