//! How much a trace may hold. Its length in lines has no limit.
//!
//! Lines, texts and amounts are limited as in [other files](crate::source::limits), and actors by
//! [`World::MAX_ACTORS`](aggro_core::World::MAX_ACTORS).

use aggro_core::Seconds;

/// How much earlier than the lines before it a line may be.
pub const MAX_DISORDER: Seconds = Seconds::from_millis(5000);
/// The lines that are held back to be sorted. In a denser trace, less disorder is mended.
pub const MAX_HELD_LINES: usize = 50_000;
/// The size of those lines together.
pub const MAX_HELD_BYTES: usize = 16 << 20;
/// The events of one tick.
pub const MAX_EVENTS_PER_TICK: usize = 1_000_000;
/// The nodes that paths may show of one tree.
pub const MAX_PATH_NODES: usize = 2000;
/// The keys on one actor's blackboard.
pub const MAX_KEYS: usize = 1000;
/// The options of one `score` line.
pub const MAX_SCORES: usize = 1000;
/// The auras whose keys are remembered from one line to the next.
pub const MAX_AURA_NAMES: usize = 10_000;
/// How many of those who died or left keep their slots, however long ago that was.
pub const KEPT_DEPARTED: usize = 256;
/// How long any of them keeps its slot after the last line that mentions it.
pub const RETIRED_AFTER: Seconds = Seconds::from_millis(30_000);
/// The bad lines that are listed.
pub const MAX_BAD_LINES: usize = 20;
