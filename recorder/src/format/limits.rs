//! What no recording exceeds. Writers refuse to pass a limit, and readers check before allocating.

/// Bytes in a frame's body, stored or decompressed.
pub(super) const BODY_BYTES: usize = 256 << 20;

/// Stored bytes in a header's body. It bounds the search for the other copies.
pub(super) const HEADER_BYTES: usize = 16 << 20;

/// Recordings that `recover` tells apart in one file.
pub(super) const RECORDINGS_PER_FILE: usize = 1000;

/// Events on one tick.
pub(super) const EVENTS_PER_TICK: usize = aggro_core::Step::MAX_EVENTS;

/// Entries in each table of names and of tree results. Further ones are spelled out every time.
pub(super) const INTERNED: usize = 1 << 16;

/// Arrays and maps inside each other, in a header, a keyframe, an actor or a tree.
pub(super) const NESTING: usize = 32;
