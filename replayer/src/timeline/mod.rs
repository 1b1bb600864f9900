//! The state at any tick.
