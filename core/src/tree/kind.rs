use super::{Condition, Operand, Status, Whom};
use crate::{Milli, Name, Pick, Rules, Seconds, Value};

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
    /// Ticks its unfinished children until all have finished.
    #[non_exhaustive]
    ParallelAll {
        /// How many must fail for it to.
        failures: u16,
    },
    /// A sequence that keeps its place after a failure or a halt.
    SequenceWithMemory,
    /// `IfThenElse` and `WhileDoElse`: the result of its first child chooses the second or the third.
    #[non_exhaustive]
    IfElse {
        /// Whether it ticks its first child on every tick, and not only until that finishes.
        reactive: bool,
    },
    /// Ticks the child of the first case that equals a value, else its last child.
    #[doc(hidden)]
    Switch(Box<Cases>),
    /// Runs until its child fails.
    KeepRunning,
    /// Runs its child to the end once.
    #[non_exhaustive]
    RunOnce {
        /// Whether it is skipped afterwards. If not, it repeats the child's result.
        then_skip: bool,
    },
    /// Fails for this long after its child has succeeded.
    Cooldown(Seconds),
    /// Rolls when it starts, and then runs its child or fails.
    #[non_exhaustive]
    Chance {
        /// It runs its child with this probability, from 0 to 1.
        probability: Milli,
        /// After a failed roll, it does not roll again for this long.
        retry_after: Seconds,
    },
    /// Draws one child by these weights when it starts, and runs that.
    RandomBranch(Box<[u32]>),
    /// A node with `{key}` in an attribute. [`Tree::kind_for`](super::Tree::kind_for) says what it does.
    #[doc(hidden)]
    ReadsKeys,
    /// A leaf that only reads.
    Condition(Condition),
    /// A leaf that acts.
    Task(Task),
    /// A node of a trace or of a later release, which can be shown but not run.
    Opaque,
}

impl NodeKind {
    /// The names that a leaf gives for actors. Each may stand for a pick.
    pub(super) fn names_mut(&mut self) -> impl Iterator<Item = &mut Name> {
        use Condition::{HasAura, HasTarget, HpBelow, IsCasting, IsCastingSkill, IsDead, IsHit, Within};
        let whoms = match self {
            Self::Condition(
                Condition::IsTargeting { who, whom } | Condition::ThreatAbove { who, owner: whom, .. },
            ) => [Some(who), Some(whom)],
            Self::Condition(
                IsDead(who)
                | IsHit(who)
                | HasTarget(who)
                | IsCasting(who)
                | IsCastingSkill { who, .. }
                | HpBelow { who, .. }
                | Within { who, .. }
                | HasAura { who, .. },
            )
            | Self::Task(
                Task::Chase(who) | Task::Cast { on: who, .. } | Task::KeepDistance { from: who, .. },
            ) => [Some(who), None],
            _ => [None, None],
        };
        whoms.into_iter().flatten().filter_map(Whom::name_mut)
    }

    /// The pick that a leaf names, if it names one.
    pub(super) fn pick<'r>(&mut self, rules: &'r Rules) -> Option<&'r Pick> {
        self.names_mut().find_map(|name| rules.pick(name))
    }

    /// Puts the name of the actor who was picked in the place of the pick.
    pub(super) fn fill_in(&mut self, pick: &Pick, actor: &Name) {
        for name in self.names_mut().filter(|name| name.strip_prefix('@') == Some(&pick.name)) {
            name.clone_from(actor);
        }
    }
}

/// What a switch compares.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cases {
    /// The value that chooses.
    pub variable: Operand,
    /// The value for each child but the last. One that is left out never matches.
    pub values: Vec<Option<Operand>>,
}

/// What an action leaf does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// Always has this result.
    Always(Status),
    /// Does nothing, as a dead actor does.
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
        /// It is cast on this actor.
        on: Whom,
    },
    /// Walks away from someone, and succeeds once far enough.
    KeepDistance {
        /// It walks away from this actor.
        from: Whom,
        /// It succeeds at this many metres.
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
    /// `SetBlackboard` and `UnsetBlackboard`: changes a key, which later nodes see on the same tick.
    #[non_exhaustive]
    #[doc(hidden)]
    Write {
        /// The key.
        key: Name,
        /// Its value. With none, the key is removed.
        value: Option<Operand>,
    },
    /// An action that the game implements, and answers under this name.
    Host(Name),
}
