//! Whatever makes a recording, and its bytes.

pub mod format;
pub mod game;
pub mod import;
pub mod session;
pub mod source;
