//! `--html`: one report on several fights.

use std::path::{Path, PathBuf};

use aggro_replayer::export::Report;
use anyhow::Result;

use super::NewFile;
use crate::args::Replace;

/// `--html`.
#[derive(clap::Args)]
pub(crate) struct Html {
    /// Also write a report to send to others, as one HTML file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

/// A report that is being put together.
pub(crate) struct Page {
    pub(crate) report: Report,
    file: NewFile,
}

impl Html {
    /// Call it before the work, so that a path that cannot be written is refused at once.
    pub(crate) fn start(
        &self,
        title: &str,
        replace: Replace,
        inputs: &[impl AsRef<Path>],
    ) -> Result<Option<Page>> {
        let file = self.html.as_deref().map(|path| NewFile::create(path, replace, inputs)).transpose()?;
        Ok(file.map(|file| Page { report: Report::new(title), file }))
    }
}

impl Page {
    /// Writes it, with `note` at its top.
    pub(crate) fn finish(mut self, note: String) -> Result<()> {
        self.report.note(note);
        let mut html = Vec::new();
        self.report.write(&mut html)?;
        self.file.write(html)
    }
}
