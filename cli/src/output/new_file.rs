use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use aggro_recorder::format::Draft;
use anyhow::{Context, Result, anyhow, bail, ensure};
use same_file::Handle;

use super::HOLDS_A_FILE;
use crate::args::Replace;

/// For a command that reads no file.
pub(crate) const NO_INPUTS: &[&Path] = &[];

/// An output file that appears whole or not at all: it is written beside its place, and moved
/// there by [`commit`](Self::commit). Dropped before that, it leaves nothing behind.
pub(crate) struct NewFile {
    target: Target,
    path: PathBuf,
}

enum Target {
    Draft(Draft, Replace),
    /// A device or a pipe, such as `/dev/null`, which must be written to and never replaced.
    Device(File),
}

impl NewFile {
    /// Refuses a path that is one of the `inputs`, and without `--force` any file that exists.
    pub(crate) fn create(path: &Path, replace: Replace, inputs: &[impl AsRef<Path>]) -> Result<Self> {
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
                return Ok(Self { target: Target::Device(device), path: path.to_owned() });
            }
            Ok(_) => {
                let is_input =
                    |input: &Path| input.is_file() && same_file::is_same_file(input, path).unwrap_or(false);
                let is_standard_input = is_stream(Handle::stdin(), Handle::from_path(path));
                ensure!(
                    !is_standard_input && !inputs.iter().map(AsRef::as_ref).any(is_input),
                    "{shown} is also the input; write to another file"
                );
                ensure!(replace.force, "{shown} exists; pass --force to replace it");
            }
            Err(_) => {}
        }
        if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
            ensure!(
                folder.is_dir(),
                "{}: there is no folder {}; create it first",
                cannot_write(),
                folder.display()
            );
        }
        let draft = Draft::of(path).with_context(cannot_write)?;
        Ok(Self { target: Target::Draft(draft, replace), path: path.to_owned() })
    }

    /// Another handle on the draft, to write through. It stays valid after the commit.
    pub(crate) fn handle(&self) -> Result<File> {
        let file = match &self.target {
            Target::Draft(draft, _) => draft.file(),
            Target::Device(device) => device,
        };
        file.try_clone().with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// Writes `contents` as the whole file, and commits it.
    pub(crate) fn write(self, contents: impl AsRef<[u8]>) -> Result<()> {
        let written = self.handle()?.write_all(contents.as_ref());
        written.with_context(|| format!("cannot write {}", self.path.display()))?;
        self.commit()
    }

    /// Moves the draft to its place. A file that another program is recording to is never replaced.
    pub(crate) fn commit(self) -> Result<()> {
        let Target::Draft(draft, replace) = self.target else { return Ok(()) };
        let shown = self.path.display();
        draft.commit(replace.force).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => anyhow!("{shown} exists; pass --force to replace it"),
            io::ErrorKind::ResourceBusy => anyhow!("cannot replace {shown}: {error}; write to another file"),
            _ => anyhow!(error).context(format!("cannot write {shown}")),
        })
    }
}

fn is_stream(stream: io::Result<Handle>, file: io::Result<Handle>) -> bool {
    matches!((stream, file), (Ok(stream), Ok(file)) if stream == file)
}
