//! Every key of a scenario: one description for the reader and the JSON Schema.

/// A key of a table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Key {
    pub(super) name: &'static str,
    pub(super) kind: Kind,
    pub(super) is_required: bool,
    pub(super) help: &'static str,
}

/// What a key takes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Text,
    Seconds,
    Number,
    SignedNumber,
    Whole,
    Flag,
    Rolled,
    Position,
    Bounds,
    /// Bounds in whole numbers.
    Count,
    Scalar,
    Authority,
    Selector,
    Status,
    Flow,
    State,
    Cause,
    NodeResult,
    Verb,
    Threat,
    Ai,
    Actor,
    Command,
    Skill,
    Effect,
    Expectation,
    ListOf(&'static Kind),
    /// A table whose keys are the user's.
    NamesTo(&'static Kind),
}

const fn required(name: &'static str, kind: Kind, help: &'static str) -> Key {
    Key { name, kind, is_required: true, help }
}

const fn optional(name: &'static str, kind: Kind, help: &'static str) -> Key {
    Key { name, kind, is_required: false, help }
}

const TEXTS: Kind = Kind::ListOf(&Kind::Text);

/// Stands for a team, hit points or a position that a game never told.
pub(super) const UNKNOWN: &str = "?";

pub(super) const SCENARIO: &[Key] = &[
    optional("$schema", Kind::Text, "For editors: the file that `aggro schema` wrote."),
    optional("name", Kind::Text, "The fight's title. By default, the file's name."),
    optional("duration", Kind::Seconds, "How long the fight lasts. Needed unless commands come live."),
    optional("tick_rate", Kind::Whole, "Ticks a second, from 1 to 1000. By default 20."),
    optional("seed", Kind::Whole, "The seed of rolled amounts."),
    optional("authority", Kind::Authority, "Who moves, wounds and kills."),
    optional("trees", TEXTS, "BehaviorTree.CPP 4 XML: paths from this file, or the XML itself."),
    optional("actors", Kind::ListOf(&Kind::Actor), "Who is there on tick 0."),
    optional(
        "commands",
        Kind::ListOf(&Kind::Command),
        "What happens. Those of one tick apply in this order.",
    ),
    optional("expect", Kind::ListOf(&Kind::Expectation), "What `aggro test` checks."),
    optional("absent", TEXTS, "Names that commands use on purpose, though nothing defines them."),
    optional("threat", Kind::Threat, "How threat is gained and lost, and what it takes to change a target."),
    optional("ai", Kind::Ai, "How often trees tick."),
    optional("skills", Kind::NamesTo(&Kind::Skill), "What actors cast, by name."),
    optional(
        "config",
        Kind::Text,
        "A file of settings: its path from this file. The scenario's own values win.",
    ),
];

const TEAM: Key = required("team", Kind::Text, "Actors of different teams are hostile.");

pub(super) const IDENTITY: &[Key] = &[required("name", Kind::Text, "What commands call it."), TEAM];
pub(super) const SPAWNED: &[Key] = &[TEAM];
pub(super) const SUMMONED: &[Key] = &[
    required("actor", Kind::Text, "The name of the summons."),
    optional("team", Kind::Text, "By default, the caster's."),
];

pub(super) const ACTOR: &[Key] = &[
    optional("hp", Kind::Whole, "Full hit points. By default 100."),
    optional("position", Kind::Position, "Where it starts, which is its home."),
    optional("threat_factor", Kind::Number, "Multiplies the threat of its damage, heals and control."),
    optional("selector", Kind::Selector, "How it chooses a target. A tree implies highest_threat."),
    optional("tree", Kind::Text, "guard, mage, the ID of a tree in `trees`, or an .xml file."),
    optional("off_screen_tree", Kind::Text, "The lighter tree that it runs while off screen."),
    optional("skills", TEXTS, "What it can cast. `Attack` casts the first."),
    optional("speed", Kind::Number, "Metres a second. By default 3."),
    optional("flinch", Kind::Seconds, "How long it is hit for after damage. By default 0.2."),
    optional("flinch_cooldown", Kind::Seconds, "The least time between flinches from damage. By default 1."),
    optional("leash", Kind::Number, "How far from home it gives up and walks back."),
    optional("sight", Kind::Number, "How near an enemy must come to start a fight."),
    optional("patrol", Kind::ListOf(&Kind::Position), "The waypoints that `Patrol` walks in a loop."),
    optional("threat", Kind::Threat, "Threat settings of its own."),
];

const THREAT_FACTOR: Key = optional("threat_factor", Kind::Number, "Multiplies the threat.");

pub(super) const SKILL: &[Key] = &[
    optional("id", Kind::Whole, "The game's number for it."),
    optional("range", Kind::Number, "How far away its target can be. By default 2."),
    optional("cooldown", Kind::Seconds, "How long after a cast began the next can."),
    optional("cast_time", Kind::Seconds, "How long a cast takes to land."),
    optional(
        "interruptible",
        Kind::Flag,
        "Whether a flinch or a control breaks a cast, with no tree to halt it.",
    ),
    THREAT_FACTOR,
    optional("effects", Kind::ListOf(&Kind::Effect), "Commands by the caster, on the cast's target."),
];

const DO: Key = required("do", Kind::Verb, "What is done.");
const EVERY: Key = optional("every", Kind::Seconds, "The time between repeats.");

pub(super) const COMMAND: &[Key] = &[
    optional("at", Kind::Seconds, "When. By default 0."),
    EVERY,
    optional("until", Kind::Seconds, "The latest time of a repeat. By default, the fight's end."),
    DO,
];

pub(super) const EFFECT: &[Key] = &[
    DO,
    optional("after", Kind::Seconds, "How long after the cast lands it first happens."),
    EVERY,
    optional("times", Kind::Whole, "How often it happens in all."),
];

const AIM: &[Key] = &[
    optional("target", Kind::Text, "On whom. In an effect, `self` is the caster."),
    optional("targets", TEXTS, "On each of these in turn."),
    optional("radius", Kind::Number, "On every enemy this near to the actor; for a heal, every ally."),
];

pub(super) const BOUNDS: &[Key] =
    &[optional("min", Kind::SignedNumber, "The least."), optional("max", Kind::SignedNumber, "The most.")];

pub(super) const EXPECTATION: &[Key] = &[
    required("actor", Kind::Text, "Whom it is about."),
    optional("at", Kind::Seconds, "The moment."),
    optional("from", Kind::Seconds, "The start of a stretch, in place of `at`. By default 0."),
    optional("to", Kind::Seconds, "The end of the stretch, which is included. By default, the fight's end."),
    optional("target", Kind::Text, "Its target; \"\" for none."),
    optional("not_target", Kind::Text, "Who is not its target; \"\" asks that it has one."),
    optional(
        "threat",
        Kind::NamesTo(&Kind::Bounds),
        "Threat on its table. 0 also matches a source that is off it.",
    ),
    optional("hp", Kind::Bounds, "Its hit points."),
    optional("state", Kind::State, "Its state."),
    optional("leaf", Kind::Text, "The last name on its tree's path."),
    optional("nodes", Kind::NamesTo(&Kind::NodeResult), "The results of its tree's nodes."),
    optional("position", Kind::Position, "Where it is, to a centimetre."),
    optional("switch", Kind::Cause, "The cause of a switch of its target; \"\" for no switch."),
    optional("switches", Kind::Count, "How often its target changes."),
    optional("rejected", Kind::Count, "How many of its commands are rejected."),
    optional("casts_landed", Kind::NamesTo(&Kind::Count), "How many of its casts land, by skill."),
];

/// A value of `do`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Verb {
    pub(super) word: &'static str,
    pub(super) keys: &'static [Key],
    /// The keys that say whom it is on, if it can be on anyone.
    pub(super) aim: &'static [Key],
    pub(super) help: &'static str,
}

impl Verb {
    /// The keys that it takes in a scenario's command.
    pub(super) fn command_keys(&self) -> [&'static [Key]; 4] {
        const DOER: &[Key] =
            &[required("actor", Kind::Text, "Who does it. Damage and heals take \"\" for nobody.")];
        const WITNESS: &[Key] = &[optional("actor", Kind::Text, "Whom it is about.")];
        match self.word {
            "flow" => [COMMAND, &[], &[], self.keys],
            "mark" => [COMMAND, WITNESS, &[], self.keys],
            "spawn" => [COMMAND, DOER, SPAWNED, self.keys],
            _ => [COMMAND, DOER, self.aim, self.keys],
        }
    }

    /// The keys that it takes in a skill's effect.
    pub(super) fn effect_keys(&self) -> [&'static [Key]; 3] {
        [EFFECT, if self.word == "spawn" { SUMMONED } else { self.aim }, self.keys]
    }
}

const fn aimed(word: &'static str, keys: &'static [Key], help: &'static str) -> Verb {
    Verb { word, keys, aim: AIM, help }
}

const fn plain(word: &'static str, keys: &'static [Key], help: &'static str) -> Verb {
    Verb { word, keys, aim: &[], help }
}

const HIT: &[Key] = &[
    required("amount", Kind::Rolled, "Hit points: a number, or [low, high] to roll for each target."),
    THREAT_FACTOR,
    optional("label", Kind::Text, "What to call it."),
];
const DURATION: Key = optional("duration", Kind::Seconds, "How long it lasts.");
const PLACE: &[Key] = &[required("position", Kind::Position, "Where to.")];

pub(super) const VERBS: &[Verb] = &[
    aimed("damage", HIT, "Wounds the target."),
    aimed("heal", HIT, "Restores the target's hit points."),
    aimed("control", &[DURATION], "Stuns the target."),
    aimed("taunt", &[DURATION], "Forces the target to attack the actor."),
    aimed(
        "transfer",
        &[optional("share", Kind::Number, "From 0 to 1. By default 0.3.")],
        "Moves a share of the actor's threat to the target, an ally.",
    ),
    aimed(
        "threat",
        &[required("amount", Kind::SignedNumber, "Threat, which may be negative."), DURATION],
        "Changes the actor's threat on the target's table; with a duration, only for that long.",
    ),
    aimed(
        "scale_threat",
        &[required("factor", Kind::Number, "0 wipes.")],
        "Multiplies the actor's threat on the target's table.",
    ),
    aimed("cast", &[required("skill", Kind::Text, "A skill's name.")], "Casts a skill on the target."),
    plain("place", PLACE, "Puts the actor there at once."),
    plain("move", PLACE, "Has the actor walk there."),
    aimed(
        "blink",
        &[required("distance", Kind::Number, "Metres.")],
        "Puts the actor farther from the target, or else from its own target, at once.",
    ),
    aimed("hide", &[], "Hides the actor from the target, or with none from everyone."),
    aimed("reveal", &[], "Undoes the `hide` of the same form."),
    plain("spawn", ACTOR, "Brings in a new actor, or gives the actor of that name a new life."),
    plain("set_hp", &[required("amount", Kind::Whole, "Hit points.")], "Gives the actor these hit points."),
    plain("kill", &[], "The actor dies."),
    plain("revive", &[], "The actor lives again, with full hit points and no threat."),
    plain("leave", &[], "The actor leaves the fight."),
    plain("join", &[], "Undoes `leave`."),
    plain("despawn", &[], "The actor leaves for good."),
    plain("wipe", &[], "Empties the actor's table."),
    plain("off_screen", &[], "The actor's tree ticks at the far rate."),
    plain("on_screen", &[], "Undoes `off_screen`."),
    plain(
        "set",
        &[
            required("key", Kind::Text, "A blackboard key."),
            required("value", Kind::Scalar, "true, false, a number or text; null or {} removes the key."),
        ],
        "Writes on the actor's blackboard.",
    ),
    plain(
        "answer",
        &[
            required("leaf", Kind::Text, "A Host leaf's name."),
            required("status", Kind::Status, "Its result."),
        ],
        "Gives the result of a Host leaf's next tick.",
    ),
    plain("flow", &[required("state", Kind::Flow, "The new flow.")], "Pauses, resumes or ends the fight."),
    plain("mark", &[required("label", Kind::Text, "The note.")], "Puts a note on the timeline."),
];
