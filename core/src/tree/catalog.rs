//! The nodes that aggro knows: one table for the compiler, editors and the manual.

use super::Category::{self, Action, Condition, Control, Decorator, SubTree};

/// A kind of node.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NodeModel {
    /// Its XML tag.
    pub tag: &'static str,
    /// What sort of node it is.
    pub category: Category,
    /// Whether BehaviorTree.CPP has it too, so that its editors need no model of it.
    pub standard: bool,
    /// Its attributes, beside `name`.
    pub ports: &'static [PortModel],
    /// What it does.
    pub help: &'static str,
}

/// An attribute of a kind of node.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PortModel {
    /// The attribute.
    pub name: &'static str,
    /// Its value when left out. With none, it must be given.
    pub default: Option<&'static str>,
    /// What it means.
    pub help: &'static str,
}

impl NodeModel {
    /// The model of the nodes with this tag.
    pub fn find(tag: &str) -> Option<&'static Self> {
        CATALOG.iter().find(|model| model.tag == tag)
    }
}

const fn standard(
    tag: &'static str,
    category: Category,
    ports: &'static [PortModel],
    help: &'static str,
) -> NodeModel {
    NodeModel { tag, category, standard: true, ports, help }
}

const fn ours(
    tag: &'static str,
    category: Category,
    ports: &'static [PortModel],
    help: &'static str,
) -> NodeModel {
    NodeModel { standard: false, ..standard(tag, category, ports, help) }
}

const fn required(name: &'static str, help: &'static str) -> PortModel {
    PortModel { name, default: None, help }
}

const fn optional(name: &'static str, default: &'static str, help: &'static str) -> PortModel {
    PortModel { name, default: Some(default), help }
}

const WHOM: &str = "self, target, weakest_ally, nearest_enemy, an actor's name, or any of those and .target";
const WHO_SELF: PortModel = optional("who", "self", WHOM);
const WHO_TARGET: PortModel = optional("who", "target", WHOM);
const DISTANCE: PortModel = required("distance", "Metres.");
const SKILL: PortModel = required("skill", "A skill's name.");
const MSEC: PortModel = required("msec", "Milliseconds on the battle clock.");
const KEY: PortModel = required("key", "A blackboard key.");
const VALUE: PortModel = optional("value", "true", "true, false, a number or text.");

/// Every node that aggro knows.
pub const CATALOG: &[NodeModel] = &[
    standard(
        "ReactiveFallback",
        Control,
        &[],
        "Starts at its first child; the first that does not fail decides.",
    ),
    ours("Selector", Control, &[], "Another spelling of ReactiveFallback."),
    standard(
        "ReactiveSequence",
        Control,
        &[],
        "Starts at its first child; the first that does not succeed decides.",
    ),
    standard("Fallback", Control, &[], "A ReactiveFallback that resumes at its running child."),
    standard("Sequence", Control, &[], "A ReactiveSequence that resumes at its running child."),
    standard(
        "Parallel",
        Control,
        &[
            optional("success_count", "-1", "How many children must succeed; -1 is all."),
            optional("failure_count", "1", "How many children must fail; -1 is all."),
        ],
        "Ticks its unfinished children until it has succeeded or no longer can.",
    ),
    standard("Inverter", Decorator, &[], "Swaps success and failure."),
    standard("ForceSuccess", Decorator, &[], "Succeeds once its child has finished."),
    standard("ForceFailure", Decorator, &[], "Fails once its child has finished."),
    standard(
        "Repeat",
        Decorator,
        &[required("num_cycles", "How often the child must succeed; -1 is for ever.")],
        "Runs its child again after each success, once a tick.",
    ),
    standard(
        "RetryUntilSuccessful",
        Decorator,
        &[required("num_attempts", "How often the child may fail; -1 is for ever.")],
        "Runs its child again after each failure, once a tick.",
    ),
    standard("Timeout", Decorator, &[MSEC], "Halts its child and fails once the time is up."),
    standard(
        "Delay",
        Decorator,
        &[required("delay_msec", "Milliseconds on the battle clock.")],
        "Ticks its child once the time is up.",
    ),
    standard(
        "SubTree",
        SubTree,
        &[required("ID", "A tree's ID.")],
        "Runs another tree, on the same blackboard.",
    ),
    standard("AlwaysSuccess", Action, &[], "Succeeds."),
    standard("AlwaysFailure", Action, &[], "Fails."),
    standard("Sleep", Action, &[MSEC], "Runs until the time is up, then succeeds."),
    ours("IsDead", Condition, &[WHO_SELF], "The actor is dead."),
    ours("IsHit", Condition, &[WHO_SELF], "The actor is flinching or under a control effect."),
    ours("HasTarget", Condition, &[WHO_SELF], "The actor has a target."),
    ours("InRange", Condition, &[], "The target is within range of the first skill."),
    ours("IsCasting", Condition, &[WHO_SELF], "The actor is in the middle of a cast."),
    ours(
        "HpBelow",
        Condition,
        &[WHO_SELF, required("percent", "Of full hit points, from 0 to 100.")],
        "The actor lives, with fewer hit points than that.",
    ),
    ours("Within", Condition, &[WHO_TARGET, DISTANCE], "The actor is that near, or nearer."),
    ours(
        "IsTargeting",
        Condition,
        &[WHO_TARGET, optional("whom", "self", WHOM)],
        "One actor's target is the other.",
    ),
    ours("KeyEquals", Condition, &[KEY, VALUE], "The blackboard key holds that value."),
    ours("SkillReady", Condition, &[SKILL], "The skill is off its cooldown."),
    ours("Die", Action, &[], "Runs, and does nothing."),
    ours("Flinch", Action, &[], "Runs, and does nothing."),
    ours("Attack", Action, &[], "Casts the first skill on the target whenever it is ready, and runs."),
    ours("Chase", Action, &[WHO_TARGET], "Walks straight at the actor, and runs."),
    ours("Patrol", Action, &[], "Walks the waypoints in a loop, or else home, and runs."),
    ours("Cast", Action, &[SKILL, WHO_TARGET], "Casts the skill on the actor, and succeeds when it lands."),
    ours(
        "KeepDistance",
        Action,
        &[WHO_TARGET, DISTANCE],
        "Walks away from the actor, and succeeds once that far.",
    ),
    ours(
        "Wait",
        Action,
        &[required("seconds", "On the battle clock.")],
        "Runs until the time is up, then succeeds.",
    ),
    ours("SetKey", Action, &[KEY, VALUE], "Writes on the blackboard at the end of the tick, and succeeds."),
    ours("Host", Action, &[], "An action of the game's: returns the answer given for its name, else runs."),
];
