//! Every question put to a recording.

pub mod compare;
pub mod describe;
pub mod diagnose;
pub mod estimate;
pub mod export;
pub mod timeline;
