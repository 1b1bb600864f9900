//! Finds the frames that pass their checksums, anywhere in a file, through a small window on it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use memchr::memmem;

use crate::format::ReadError;
use crate::format::frame::{HEAD_BYTES, Head, MARKER, Opener};

const WINDOW_BYTES: usize = 64 << 10;

/// A recording's bytes, which any number of threads read.
#[derive(Clone)]
pub(super) enum Source {
    /// The `len` bytes of the file from `start`, however it grows.
    File {
        file: Arc<Mutex<File>>,
        start: u64,
        len: u64,
    },
    Memory(Arc<[u8]>),
}

impl Source {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        // Before opening it, which on a pipe waits for a writer.
        if !path.metadata()?.is_file() {
            let reason = "not a regular file; a recording is not read from a folder, a pipe or a device";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, reason));
        }
        let file = File::open(path)?;
        Ok(Self::File { start: 0, len: file.metadata()?.len(), file: Arc::new(Mutex::new(file)) })
    }

    /// Some of its bytes, as a source of their own.
    pub(super) fn slice(&self, bytes: Range<u64>) -> Self {
        match self {
            Self::File { file, start, .. } => Self::File {
                file: Arc::clone(file),
                start: start + bytes.start,
                len: bytes.end - bytes.start,
            },
            Self::Memory(all) => Self::Memory(all[bytes.start as usize..bytes.end as usize].into()),
        }
    }

    pub(super) fn len(&self) -> u64 {
        match self {
            Self::File { len, .. } => *len,
            Self::Memory(bytes) => bytes.len() as u64,
        }
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} bytes", self.len())
    }
}

/// A sound frame, and where it is.
#[derive(Clone, Copy, Debug)]
pub(in crate::format) struct Frame {
    pub(in crate::format) offset: u64,
    pub(in crate::format) head: Head,
}

impl Frame {
    pub(in crate::format) fn end(&self) -> u64 {
        self.offset + self.head.frame_len()
    }
}

#[derive(Debug)]
pub(in crate::format) struct Frames {
    source: Source,
    window: Vec<u8>,
    window_start: u64,
    /// The bytes of bodies that failed their checksums.
    wasted: u64,
}

impl Frames {
    pub(super) fn new(source: Source) -> Self {
        Self { source, window: Vec::new(), window_start: 0, wasted: 0 }
    }

    pub(super) fn source(&self) -> &Source {
        &self.source
    }

    /// The first sound frame that starts within `starts` and is `wanted`.
    pub(super) fn first(
        &mut self,
        starts: Range<u64>,
        wanted: impl Fn(&Head) -> bool,
    ) -> io::Result<Option<Frame>> {
        let (mut offset, end) = (starts.start, starts.end.min(self.source.len()));
        while offset < end {
            if let Some(frame) = self.at(offset, &wanted)? {
                return Ok(Some(frame));
            }
            offset += 1;
            let ahead = self.bytes_from(offset, MARKER.len())?;
            let none_before = ahead.len().saturating_sub(MARKER.len() - 1);
            offset += memmem::find(ahead, MARKER).unwrap_or(none_before) as u64;
        }
        Ok(None)
    }

    /// The last sound frame that is `wanted`.
    pub(super) fn last(&mut self, wanted: impl Fn(&Head) -> bool) -> io::Result<Option<Frame>> {
        let mut end = self.source.len();
        while end >= MARKER.len() as u64 {
            let start = end.saturating_sub(WINDOW_BYTES as u64);
            let markers: Vec<_> =
                memmem::rfind_iter(self.bytes(start, (end - start) as usize)?, MARKER).collect();
            for marker in markers {
                if let Some(frame) = self.at(start + marker as u64, &wanted)? {
                    return Ok(Some(frame));
                }
            }
            end = start + MARKER.len() as u64 - 1;
        }
        Ok(None)
    }

    fn at(&mut self, offset: u64, wanted: impl Fn(&Head) -> bool) -> io::Result<Option<Frame>> {
        let head = Head::parse(self.bytes(offset, HEAD_BYTES)?).filter(wanted);
        let frame = head.map(|head| Frame { offset, head }).filter(|frame| frame.end() <= self.source.len());
        let Some(frame) = frame else { return Ok(None) };
        if frame.head.vouches_for(self.body(&frame)?) {
            return Ok(Some(frame));
        }
        // Damage has each byte checked a few times. Heads made to overlap could take quadratic time.
        self.wasted += frame.head.frame_len();
        if self.wasted / 64 > self.source.len() {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "too many of its frames overlap"));
        }
        Ok(None)
    }

    /// A frame's body, as it is stored.
    pub(in crate::format) fn body(&mut self, frame: &Frame) -> io::Result<&[u8]> {
        self.bytes(frame.offset + HEAD_BYTES as u64, frame.head.body_len as usize)
    }

    /// Replaces `raw` with a frame's body, decompressed.
    pub(super) fn open(
        &mut self,
        frame: &Frame,
        opener: &mut Opener,
        raw: &mut Vec<u8>,
    ) -> Result<(), ReadError> {
        opener.open(&frame.head, self.body(frame)?, raw).map_err(|fault| fault.in_frame_at(frame.offset))
    }

    /// A frame's body, decompressed.
    pub(super) fn raw(&mut self, frame: &Frame) -> Result<Vec<u8>, ReadError> {
        let mut raw = Vec::new();
        self.open(frame, &mut Opener::default(), &mut raw).map(|()| raw)
    }

    /// `len` bytes from `offset`, or as many as there are.
    pub(super) fn bytes(&mut self, offset: u64, len: usize) -> io::Result<&[u8]> {
        self.bytes_from(offset, len).map(|bytes| &bytes[..len.min(bytes.len())])
    }

    /// The bytes at hand from `offset`: at least `len`, or as many as there are.
    fn bytes_from(&mut self, offset: u64, len: usize) -> io::Result<&[u8]> {
        let offset = offset.min(self.source.len());
        let left = self.source.len() - offset;
        let (file, start) = match &self.source {
            Source::Memory(bytes) => {
                return Ok(&bytes[offset as usize..][..left.min(WINDOW_BYTES.max(len) as u64) as usize]);
            }
            Source::File { file, start, .. } => (file, start),
        };
        let window_end = self.window_start + self.window.len() as u64;
        if offset < self.window_start || offset + left.min(len as u64) > window_end {
            let mut window = std::mem::take(&mut self.window);
            window.resize(left.min(WINDOW_BYTES.max(len) as u64) as usize, 0);
            let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start(start + offset))?;
            file.read_exact(&mut window).map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => io::Error::other("the file shrank while it was being read"),
                _ => error,
            })?;
            (self.window, self.window_start) = (window, offset);
        }
        Ok(&self.window[(offset - self.window_start) as usize..])
    }
}
