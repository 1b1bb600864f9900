use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;
use tempfile::NamedTempFile;

use super::HOLDS_A_FILE;
use crate::args::Replace;

/// An output file that appears whole or not at all: it is written beside its place, and moved
/// there by [`commit`](Self::commit). Dropped before that, it leaves nothing behind.
pub(crate) struct NewFile {
    draft: Draft,
    path: PathBuf,
}

enum Draft {
    Temporary(NamedTempFile),
    /// A device or a pipe, such as `/dev/null`, which must be written to and never replaced.
    Direct(File),
}

impl NewFile {
    /// Refuses a path that is one of the `inputs`, and without `--force` any file that exists.
    pub(crate) fn create(path: &Path, replace: Replace, inputs: &[&Path]) -> Result<Self> {
        let shown = path.display();
        let cannot_write = || format!("cannot write {shown}");
        ensure!(path != Path::new("-"), "`-` is no file to write; name one, or leave the option out");
        match path.metadata() {
            Ok(existing) if existing.is_dir() => bail!("{shown} is a folder; name a file in it"),
            Ok(existing) if !existing.is_file() => {
                let device = File::options().write(true).open(path).with_context(cannot_write)?;
                if is_stream(Handle::stdout(), device.try_clone().and_then(Handle::from_file)) {
                    HOLDS_A_FILE.store(true, Ordering::Relaxed);
                }
                return Ok(Self { draft: Draft::Direct(device), path: path.to_owned() });
            }
            Ok(_) => {
                let is_input =
                    |input: &&Path| input.is_file() && same_file::is_same_file(input, path).unwrap_or(false);
                let is_standard_input = is_stream(Handle::stdin(), Handle::from_path(path));
                ensure!(
                    !is_standard_input && !inputs.iter().any(is_input),
                    "{shown} is also the input; write to another file"
                );
                ensure!(replace.force, "{shown} exists; pass --force to replace it");
            }
            Err(_) => {}
        }
        // A link stays a link, and the file that it points to is replaced.
        let path =
            if path.is_symlink() { path.canonicalize().with_context(cannot_write)? } else { path.to_owned() };
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        ensure!(
            folder.is_dir(),
            "{}: there is no folder {}; create it first",
            cannot_write(),
            folder.display()
        );
        // Opened as any new file is, since a temporary file's own permissions are private.
        let open = |draft: &Path| File::options().read(true).write(true).create_new(true).open(draft);
        let draft =
            tempfile::Builder::new().prefix(".aggro-").make_in(folder, open).with_context(cannot_write)?;
        Ok(Self { draft: Draft::Temporary(draft), path })
    }

    /// Another handle on the draft, to write through. It stays valid after the commit.
    pub(crate) fn handle(&self) -> Result<File> {
        let file = match &self.draft {
            Draft::Temporary(draft) => draft.as_file(),
            Draft::Direct(device) => device,
        };
        file.try_clone().with_context(|| format!("cannot write {}", self.path.display()))
    }

    pub(crate) fn commit(self) -> Result<()> {
        if let Draft::Temporary(draft) = self.draft {
            draft
                .persist(&self.path)
                .map_err(|failure| failure.error)
                .with_context(|| format!("cannot write {}", self.path.display()))?;
        }
        Ok(())
    }
}

fn is_stream(stream: io::Result<Handle>, file: io::Result<Handle>) -> bool {
    matches!((stream, file), (Ok(stream), Ok(file)) if stream == file)
}
