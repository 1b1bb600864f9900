//! The nodes that aggro knows: one table for the compiler, editors and the manual.

use std::ops::RangeInclusive;

use super::Category::{self, Action, Condition, Control, Decorator, SubTree};

/// A kind of node.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NodeModel {
    /// Its XML tag.
    pub tag: &'static str,
    /// What sort of node it is.
    pub category: Category,
    /// Whether BehaviorTree.CPP has it too, so that its editors need no model of it.
    pub standard: bool,
    /// Whether the base rules have it. Any other tag may already be that of a game's leaf, which then wins.
    pub is_base: bool,
    /// How many children it can have.
    pub children: RangeInclusive<u16>,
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

    /// The attribute of this name.
    pub fn port(&self, name: &str) -> Option<&'static PortModel> {
        self.ports.iter().find(|port| port.name == name)
    }

    const fn added(self) -> Self {
        Self { is_base: false, ..self }
    }

    const fn with_children(self, children: RangeInclusive<u16>) -> Self {
        Self { children, ..self }
    }
}

const fn standard(
    tag: &'static str,
    category: Category,
    ports: &'static [PortModel],
    help: &'static str,
) -> NodeModel {
    let children = match category {
        Control => 1..=u16::MAX,
        Decorator | SubTree => 1..=1,
        Condition | Action => 0..=0,
    };
    NodeModel { tag, category, standard: true, is_base: true, children, ports, help }
}

const fn ours(
    tag: &'static str,
    category: Category,
    ports: &'static [PortModel],
    help: &'static str,
) -> NodeModel {
    NodeModel { standard: false, ..standard(tag, category, ports, help) }
}

/// A switch has a child for each case, and one more.
const fn switch(tag: &'static str, cases: u16) -> NodeModel {
    const fn case(name: &'static str) -> PortModel {
        optional(name, "", "The value for which this child runs.")
    }
    const PORTS: &[PortModel] = &[
        required("variable", "The value to compare, as {key}."),
        case("case_1"),
        case("case_2"),
        case("case_3"),
        case("case_4"),
        case("case_5"),
        case("case_6"),
    ];
    let help = "Ticks the child of the first case that equals the variable, else its last child.";
    standard(tag, Control, PORTS.split_at(cases as usize + 1).0, help)
        .with_children(cases + 1..=cases + 1)
        .added()
}

const fn required(name: &'static str, help: &'static str) -> PortModel {
    PortModel { name, default: None, help }
}

const fn optional(name: &'static str, default: &'static str, help: &'static str) -> PortModel {
    PortModel { name, default: Some(default), help }
}

const WHOM: &str =
    "self, target, master, weakest_ally, nearest_enemy, @pick, an actor's name, or any of those and .target";
const WHO_SELF: PortModel = optional("who", "self", WHOM);
const WHO_TARGET: PortModel = optional("who", "target", WHOM);
const DISTANCE: PortModel = required("distance", "Metres.");
const SKILL: PortModel = required("skill", "A skill's name.");
const MSEC: PortModel = required("msec", "Milliseconds on the battle clock.");
const KEY: PortModel = required("key", "A blackboard key.");
const NUMBER: PortModel = required("value", "A number.");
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
    standard(
        "ParallelAll",
        Control,
        &[optional("max_failures", "1", "With this many failed children, it fails; -1 is all.")],
        "Ticks its unfinished children until all have finished.",
    )
    .added(),
    standard(
        "SequenceWithMemory",
        Control,
        &[],
        "A Sequence that keeps its place after a failure or a halt.",
    )
    .added(),
    standard("IfThenElse", Control, &[], "Runs its second child if the first succeeds, else its third.")
        .with_children(2..=3)
        .added(),
    standard("WhileDoElse", Control, &[], "An IfThenElse that asks its first child again on every tick.")
        .with_children(2..=3)
        .added(),
    switch("Switch2", 2),
    switch("Switch3", 3),
    switch("Switch4", 4),
    switch("Switch5", 5),
    switch("Switch6", 6),
    ours(
        "RandomBranch",
        Control,
        &[optional("weights", "1", "A whole number for each child, as in 3;1;1.")],
        "Draws one child when it starts, and runs that.",
    )
    .added(),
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
    standard("KeepRunningUntilFailure", Decorator, &[], "Runs its child again and again, until that fails.")
        .added(),
    standard(
        "RunOnce",
        Decorator,
        &[optional("then_skip", "true", "Whether it is skipped afterwards; if not, it repeats the result.")],
        "Runs its child to the end once.",
    )
    .added(),
    ours(
        "Cooldown",
        Decorator,
        &[required("seconds", "On the battle clock.")],
        "After its child has succeeded, fails for that long.",
    )
    .added(),
    ours(
        "Chance",
        Decorator,
        &[
            required("probability", "From 0 to 1."),
            optional("retry_after", "0", "After a bad roll, it fails for this many seconds without rolling."),
        ],
        "Rolls when it starts, and then runs its child or fails.",
    )
    .added(),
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
    standard(
        "SetBlackboard",
        Action,
        &[required("output_key", "A blackboard key."), required("value", "A value, or {key} to copy one.")],
        "Writes on the blackboard at once, and succeeds.",
    )
    .added(),
    standard("UnsetBlackboard", Action, &[KEY], "Removes the key at once, and succeeds.").added(),
    ours("IsDead", Condition, &[WHO_SELF], "The actor is dead."),
    ours("IsHit", Condition, &[WHO_SELF], "The actor is flinching or under a control effect."),
    ours("HasTarget", Condition, &[WHO_SELF], "The actor has a target."),
    ours("InRange", Condition, &[], "The target is within range of the first skill."),
    ours(
        "IsCasting",
        Condition,
        &[WHO_SELF, optional("skill", "", "A skill's name; by default, any.")],
        "The actor is in the middle of a cast.",
    ),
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
    ours(
        "HasAura",
        Condition,
        &[
            WHO_SELF,
            required("aura", "An aura's name."),
            optional("stacks", "1", "The least number of stacks."),
        ],
        "The actor holds the aura, with that many stacks or more.",
    )
    .added(),
    ours(
        "ThreatAbove",
        Condition,
        &[
            WHO_SELF,
            optional("whom", "target", "The table's owner, named as for who."),
            required("percent", "Of the threat that is needed to take the owner's target."),
        ],
        "The actor has more than that share of the threat that takes the target. The target itself has 100.",
    )
    .added(),
    ours("KeyEquals", Condition, &[KEY, VALUE], "The blackboard key holds that value."),
    ours("KeyAbove", Condition, &[KEY, NUMBER], "The blackboard key holds a greater number.").added(),
    ours("KeyBelow", Condition, &[KEY, NUMBER], "The blackboard key holds a smaller number.").added(),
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
