//! Commands that report on one recording, or add up many.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use aggro_replayer::diagnose::{ScanError, Selection};
use aggro_replayer::timeline::Timeline;
use anyhow::{Context, Result};
use serde::Serialize;

use super::FileKind;
use crate::args::{Narrowing, Reporting};
use crate::input::Input;
use crate::{Answer, output};

/// The arguments of such a command.
#[derive(clap::Args)]
pub(crate) struct Recordings {
    /// The recording, scenario or trace; or several, or folders, to add up
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    narrowing: Narrowing,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    pub(crate) reporting: Reporting,
}

impl Recordings {
    /// Whether one file was named. A folder is added up even if it holds only one.
    pub(crate) fn is_one(&self) -> bool {
        matches!(&self.files[..], [file] if !file.is_dir())
    }

    /// Prints what `read` gives for one file, or else the totals that `add` makes of them all.
    ///
    /// One that cannot be read is an error, and is left out of the totals.
    pub(crate) fn report<R: Serialize + Display, T: Serialize + Display + Default>(
        &self,
        read: impl Fn(&Path, &Timeline, &Selection) -> Result<R, ScanError>,
        add: impl Fn(&mut T, &Path, R),
    ) -> Result<Answer> {
        let read = |path: &Path| {
            let timeline = self.input.open(path)?;
            let selection =
                self.narrowing.selection(&timeline).with_context(|| path.display().to_string())?;
            read(path, &timeline, &selection).with_context(|| path.display().to_string())
        };
        if self.is_one() {
            output::report(&read(&self.files[0])?, self.reporting)?;
            return Ok(Answer::Yes);
        }
        let (mut totals, mut answer) = (T::default(), Answer::Yes);
        for path in FileKind::RECORDING.find(&self.files)? {
            match read(&path) {
                Ok(report) => add(&mut totals, &path, report),
                Err(error) => {
                    output::error(&error);
                    answer = Answer::CannotTell;
                }
            }
        }
        output::report(&totals, self.reporting)?;
        Ok(answer)
    }
}
