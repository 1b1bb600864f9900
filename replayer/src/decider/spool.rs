//! Lines that are written once and read several times: in memory while they are few, and else on disk.

use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::SpooledTempFile;

const KEPT_IN_MEMORY: usize = 4 << 20;

pub(super) type SpoolWriter = BufWriter<SpooledTempFile>;

/// A reader of what was written. Each clone reads on its own, from any thread.
#[derive(Clone)]
pub(super) struct Spool {
    file: Arc<Mutex<SpooledTempFile>>,
    offset: u64,
}

impl Spool {
    pub(super) fn writer() -> SpoolWriter {
        BufWriter::new(SpooledTempFile::new(KEPT_IN_MEMORY))
    }

    pub(super) fn of(writer: SpoolWriter) -> io::Result<Self> {
        Ok(Self {
            file: Arc::new(Mutex::new(writer.into_inner().map_err(io::IntoInnerError::into_error)?)),
            offset: 0,
        })
    }

    pub(super) fn buffered(&self) -> BufReader<Self> {
        BufReader::with_capacity(1 << 16, self.clone())
    }
}

impl Read for Spool {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.offset))?;
        file.read(buffer).inspect(|&count| self.offset += count as u64)
    }
}
