//! Where a recording's bytes go.

use std::fmt;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::format::file::{Draft, lock, numbered};
use crate::format::{ReadError, Reader, WriteError};

/// A place to record to.
pub struct Output(Target);

enum Target {
    File { file: File, path: PathBuf },
    Memory(Memory),
    Stream(Box<dyn Write + Send>),
}

impl Output {
    /// Creates the file at `path`, or empties the one that is there. Until it is dropped, others can
    /// read the file, but cannot record to it.
    ///
    /// If another process or game is recording to it, the file is left alone, and the error is of the
    /// kind [`ResourceBusy`](io::ErrorKind::ResourceBusy).
    pub fn create(path: impl AsRef<Path>) -> Result<Self, WriteError> {
        let file = lock::open(path.as_ref(), File::options().write(true).create(true))?;
        if is_regular(&file) {
            file.set_len(0)?;
        }
        Ok(Self::file(file, path))
    }

    /// Creates the first of `fight.aggro`, `fight-2.aggro` and so on that does not exist, and so
    /// replaces nothing. [`path`](Self::path) tells which.
    pub fn create_numbered(path: impl AsRef<Path>) -> Result<Self, WriteError> {
        let mut number = 1;
        loop {
            let path = numbered(path.as_ref(), number);
            match lock::open(&path, File::options().write(true).create_new(true)) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
                file => return Ok(Self::file(file?, path)),
            }
        }
    }

    /// An empty `file` that you have opened. A size cap needs to find it at `path`.
    pub fn file(file: File, path: impl AsRef<Path>) -> Self {
        // A game may change its working directory while it records.
        let path = std::path::absolute(&path).unwrap_or_else(|_| path.as_ref().to_owned());
        Self(Target::File { file, path })
    }

    /// Records to any writer. That gets whole frames, so it needs no buffer. It cannot have a size cap.
    pub fn stream(stream: impl Write + Send + 'static) -> Self {
        Self(Target::Stream(Box::new(stream)))
    }

    /// The absolute path of its file, if it is one.
    pub fn path(&self) -> Option<&Path> {
        match &self.0 {
            Target::File { path, .. } => Some(path),
            Target::Memory(_) | Target::Stream(_) => None,
        }
    }

    pub(super) fn is_regular_file(&self) -> bool {
        matches!(&self.0, Target::File { file, .. } if is_regular(file))
    }

    /// Whether what was written from now on can be read back and taken out again.
    pub(super) fn can_be_cut(&self) -> bool {
        self.is_regular_file() || matches!(&self.0, Target::Memory(memory) if memory.lock().is_empty())
    }

    pub(super) fn read(&self) -> Result<Reader, ReadError> {
        match &self.0 {
            Target::File { path, .. } => Reader::open(path),
            Target::Memory(memory) => Reader::from_bytes(memory.lock().as_slice()),
            Target::Stream(_) => Err(io::Error::from(io::ErrorKind::Unsupported).into()),
        }
    }

    /// Drops all but its first `len` bytes.
    pub(super) fn cut(&mut self, len: u64) -> Result<(), WriteError> {
        match &mut self.0 {
            Target::File { file, .. } => {
                _ = file.set_len(len).and_then(|()| file.seek(SeekFrom::Start(len)))?;
            }
            Target::Memory(memory) => memory.lock().truncate(len as usize),
            Target::Stream(_) => return Err(WriteError::CannotRollBack),
        }
        Ok(())
    }

    /// What it holds, if it is in memory.
    pub(super) fn bytes(&self) -> Option<Vec<u8>> {
        if let Target::Memory(memory) = &self.0 { Some(memory.bytes()) } else { None }
    }

    pub(super) fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match &mut self.0 {
            Target::File { file, .. } => file.write_all(bytes),
            Target::Memory(memory) => memory.lock().write_all(bytes),
            Target::Stream(stream) => stream.write_all(bytes).and_then(|()| stream.flush()),
        }
    }

    /// Waits until a file's bytes are on its disk.
    pub(super) fn sync(&self) -> io::Result<()> {
        match &self.0 {
            Target::File { file, .. } if is_regular(file) => file.sync_data(),
            _ => Ok(()),
        }
    }

    /// Puts `start` in place of the file's first `dropped` bytes.
    ///
    /// A copy takes the file's name in one move, so a crash leaves either the old file or the new.
    pub(super) fn trim(&mut self, dropped: u64, start: &[u8]) -> Result<(), WriteError> {
        let (file, path) = match &mut self.0 {
            Target::File { file, path } => (file, path),
            Target::Memory(memory) => {
                memory.lock().splice(..dropped as usize, start.iter().copied());
                return Ok(());
            }
            Target::Stream(_) => return Err(WriteError::CapNeedsFile),
        };
        let draft = Draft::of(path)?;
        let mut copy = draft.file();
        copy.set_permissions(file.metadata()?.permissions())?;
        copy.write_all(start)?;
        let mut kept = File::open(path)?;
        kept.seek(SeekFrom::Start(dropped))?;
        io::copy(&mut kept, &mut copy)?;
        copy.sync_data()?;
        drop(kept);
        Ok(draft.succeed(file)?)
    }
}

fn is_regular(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.is_file())
}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Target::File { path, .. } => f.debug_tuple("File").field(path).finish(),
            Target::Memory(_) => f.write_str("Memory"),
            Target::Stream(_) => f.write_str("Stream"),
        }
    }
}

/// A recording in memory. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Memory(Arc<Mutex<Vec<u8>>>);

impl Memory {
    /// An output that adds to it.
    pub fn output(&self) -> Output {
        Output(Target::Memory(self.clone()))
    }

    /// A copy of what has been written so far.
    pub fn bytes(&self) -> Vec<u8> {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
