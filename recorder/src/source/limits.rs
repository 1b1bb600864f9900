//! How much a scenario, a config or a tree may hold. Each limit is well above real use.
//!
//! A tree's own limits are [`Tree::MAX_NODES`] and [`Tree::MAX_DEPTH`], and a fight's actors are
//! limited by [`World::MAX_ACTORS`].
//!
//! [`Tree::MAX_NODES`]: aggro_core::tree::Tree::MAX_NODES
//! [`Tree::MAX_DEPTH`]: aggro_core::tree::Tree::MAX_DEPTH
//! [`World::MAX_ACTORS`]: aggro_core::World::MAX_ACTORS

use aggro_core::Seconds;

/// The size of a file.
pub const MAX_FILE_BYTES: u64 = 128 << 20;
/// The size of a line of live commands.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// The size of a name, a label or any other text.
pub const MAX_TEXT_BYTES: usize = 1024;
/// How deep JSON's lists and tables nest. The TOML parser has a limit of its own.
pub const MAX_NESTING: usize = 32;
/// A fight's duration: a week.
pub const MAX_DURATION: Seconds = Seconds::from_millis(7 * 24 * 3600 * 1000);
/// The least time between repeats.
pub const MIN_EVERY: Seconds = Seconds::from_millis(1);
/// The commands of a scenario, counting each repeat.
pub const MAX_COMMANDS: u64 = 100_000_000;
/// How often one effect of a skill happens.
pub const MAX_EFFECT_TIMES: i64 = 100_000;
/// Hit points and amounts of threat. Any JSON reader holds whole numbers up to this exactly.
pub const MAX_AMOUNT: i64 = 9_000_000_000_000_000;
/// Factors, ranges and speeds.
pub const MAX_NUMBER: i64 = 1_000_000_000;
/// The skills of a scenario.
pub const MAX_SKILLS: usize = 10_000;
/// The auras of a scenario, and also its picks.
pub const MAX_AURAS: usize = 1000;
/// The stacks of an aura, and the actors that a pick skips, keeps or takes.
pub const MAX_COUNT: i64 = 100_000;
/// The trees of a scenario, and the files that they come from.
pub const MAX_TREES: usize = 1000;
/// The attributes of one XML element.
pub const MAX_ATTRIBUTES: usize = 1000;
/// How deep tree files include each other.
pub const MAX_INCLUDE_DEPTH: usize = 16;
/// The nodes of all a scenario's trees together, with subtrees expanded.
pub const MAX_NODES_IN_ALL: usize = 200_000;
/// The errors, and the warnings, that are shown for one scenario.
pub const MAX_PROBLEMS: usize = 50;
