//! Making files without losing others: locks, drafts and numbered names.

mod draft;
pub(super) mod lock;

use std::path::{Path, PathBuf};

pub use self::draft::Draft;

/// The path of the file with this `number`, from 1: `fight.aggro`, then `fight-2.aggro`, and so on.
pub fn numbered(path: &Path, number: usize) -> PathBuf {
    if number == 1 {
        return path.to_owned();
    }
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));
    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}
