//! The C interface, and the files that must stay in step with it. `bindings/check` runs the C and C#.

#![allow(unsafe_code, reason = "these tests call as C does")]

mod calls;
mod csharp;
mod excerpts;
mod header;
mod package;
mod random;

use std::path::{Path, PathBuf};

fn in_bindings(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}
