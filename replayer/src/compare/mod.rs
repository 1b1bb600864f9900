//! Replay, diff and what-if.
