//! One writer for each file. The operating system keeps the lock, so it holds between processes, and
//! ends with a process that crashes. Readers are never kept out.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

/// The error for a file that another writer has.
fn in_use() -> io::Error {
    io::Error::new(io::ErrorKind::ResourceBusy, "another program or game is recording to it")
}

/// Opens `path` and locks it until the file is closed. `options` must not truncate it.
#[cfg(unix)]
pub(in crate::format) fn open(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    use std::os::unix::fs::MetadataExt;

    use rustix::fs::{FlockOperation, flock};
    use rustix::io::Errno;

    let file = options.open(path)?;
    let opened = file.metadata()?;
    if !opened.is_file() {
        return Ok(file);
    }
    // Some file systems have no locks. A recording without one is better than no recording.
    let is_locked = flock(&file, FlockOperation::NonBlockingLockExclusive) == Err(Errno::WOULDBLOCK);
    // Another writer may have put its own file at this path since the open.
    let is_replaced = path.metadata()?.ino() != opened.ino();
    if is_locked || is_replaced { Err(in_use()) } else { Ok(file) }
}

/// Opens `path` and locks it until the file is closed. `options` must not truncate it.
///
/// A range lock would keep readers out on Windows. The sharing mode keeps out only writers.
#[cfg(windows)]
pub(in crate::format) fn open(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    const FILE_SHARE_DELETE: u32 = 4;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    options
        .share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE)
        .open(path)
        .map_err(|error| if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) { in_use() } else { error })
}

/// Opens `path`, on a platform that has no locks.
#[cfg(not(any(unix, windows)))]
pub(in crate::format) fn open(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    options.open(path)
}
