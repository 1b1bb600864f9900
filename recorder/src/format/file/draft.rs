//! A file that appears whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::lock;

/// A file that is written beside its place, and then moved there in one step. It is locked from the
/// start. Dropped before the move, it leaves nothing behind.
#[derive(Debug)]
pub struct Draft {
    file: File,
    temporary: TempPath,
    path: PathBuf,
}

impl Draft {
    /// An empty draft of the file at `path`.
    pub fn of(path: &Path) -> io::Result<Self> {
        // A link stays a link, and the file that it points to is replaced.
        let path = if path.is_symlink() { path.canonicalize()? } else { std::path::absolute(path)? };
        // It is opened as any new file is, because a temporary file's own permissions are private.
        let create =
            |draft: &Path| lock::open(draft, File::options().read(true).write(true).create_new(true));
        let folder = path.parent().unwrap_or(&path);
        let draft = tempfile::Builder::new().prefix(".aggro-").make_in(folder, create)?;
        let (file, temporary) = draft.into_parts();
        Ok(Self { file, temporary, path })
    }

    /// The file to write to. A clone of it stays valid after the move.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Moves it to its place. A file that is there is replaced only if `may_replace`, and never while
    /// it is being recorded.
    pub fn commit(self, may_replace: bool) -> io::Result<()> {
        let Err(refused) = self.temporary.persist_noclobber(&self.path) else { return Ok(()) };
        if !may_replace && self.path.exists() {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        let old = match lock::open(&self.path, File::options().read(true)) {
            Err(error) if error.kind() == io::ErrorKind::ResourceBusy => return Err(error),
            // Not every file system on Windows lets a file be replaced while it is open.
            old => old.ok().filter(|_| !cfg!(windows)),
        };
        // Unlike tempfile's `persist`, this can replace a file that a viewer has open on Windows.
        fs::rename(&refused.path, &self.path)?;
        drop(old);
        Ok(())
    }

    /// Takes the place of `own`, which is the file at its path, and which the caller has locked.
    pub(in crate::format) fn succeed(self, own: &mut File) -> io::Result<()> {
        let old = Some(std::mem::replace(own, self.file)).filter(|_| !cfg!(windows));
        fs::rename(&self.temporary, &self.path)?;
        drop(old);
        Ok(())
    }
}
