//! The bytes of a recording.
