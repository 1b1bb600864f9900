//! Two games of one process never record to one file.
//!
//! An editor's process outlives its play sessions. A game that one of them forgot would, once it is
//! collected, write its ending into the middle of the next one's recording.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::GameError;

/// The right to record to a path, until it is dropped.
#[derive(Debug)]
pub(super) struct Claim {
    path: PathBuf,
}

impl Claim {
    pub(super) fn new(path: &Path) -> Result<Self, GameError> {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        // A device or a pipe has no middle to write into.
        if claimed().insert(absolute.clone()) || path.metadata().is_ok_and(|file| !file.is_file()) {
            Ok(Self { path: absolute })
        } else {
            Err(GameError::AlreadyRecording(path.to_owned()))
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        claimed().remove(&self.path);
    }
}

fn claimed() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}
