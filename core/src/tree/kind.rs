use super::{Condition, Status, Whom};
use crate::{Milli, Name, Seconds, Value};

/// What a node does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NodeKind {
    /// The four sequences and fallbacks: ticks its children in order until one decides.
    Series {
        /// The result on which it goes on to the next child: success makes it a sequence.
        goes_on: Status,
        /// Whether it starts at its first child on every tick, not at the running one.
        reactive: bool,
    },
    /// Ticks all its unfinished children.
    Parallel {
        /// How many must succeed for it to.
        successes: u16,
        /// How many must fail for it to.
        failures: u16,
    },
    /// `Inverter`, `ForceSuccess`, `ForceFailure` and `SubTree`: changes its child's final result.
    Map {
        /// Its result when the child succeeds.
        success: Status,
        /// Its result when the child fails.
        failure: Status,
    },
    /// `Repeat` and `RetryUntilSuccessful`: runs its child again, once a tick.
    Loop {
        /// The child's result on which it goes round again.
        goes_on: Status,
        /// How many rounds it makes; with none, for ever.
        rounds: Option<u32>,
    },
    /// Halts its child and fails after this long. Zero is no limit.
    Timeout(Seconds),
    /// Waits this long before it ticks its child.
    Delay(Seconds),
    /// A leaf that only reads.
    Condition(Condition),
    /// A leaf that acts.
    Task(Task),
    /// A node of a trace or of a later release, which can be shown but not run.
    Opaque,
}

/// What an action leaf does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// Always has this result.
    Always(Status),
    /// Stays dead.
    Die,
    /// Stands and takes the hit.
    Flinch,
    /// Casts the actor's first skill on its target whenever it is ready.
    Attack,
    /// Walks straight at someone.
    Chase(Whom),
    /// Walks the actor's waypoints in a loop, or else home.
    Patrol,
    /// Casts a skill once, and succeeds when it lands.
    Cast {
        /// The skill.
        skill: Name,
        /// On whom.
        on: Whom,
    },
    /// Walks away from someone, and succeeds once far enough.
    KeepDistance {
        /// From whom.
        from: Whom,
        /// Metres.
        distance: Milli,
    },
    /// Runs for this long, then succeeds.
    Wait(Seconds),
    /// Writes on the blackboard, and succeeds.
    SetKey {
        /// The key.
        key: Name,
        /// Its value.
        value: Value,
    },
    /// An action that the game implements, and answers under this name.
    Host(Name),
}
