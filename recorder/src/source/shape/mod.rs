//! Every key of a scenario: one description for the reader, the writer and the JSON Schema.
//!
//! A **form** reads and writes one kind of value. `verbs` and `tables` give each key its form.

mod forms;
mod tables;
mod verbs;

pub(super) use self::tables::Keyed;
pub(super) use self::verbs::{Parties, VERBS, Verb, write_action};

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
    /// Seconds, or a range of them to roll.
    RolledSeconds,
    /// A number from 0 to 1.
    Share,
    /// One of these.
    Words(&'static [&'static str]),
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
    Aura,
    Pick,
    Effect,
    Expectation,
    /// The top level of a scenario, once more.
    Setup,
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
    optional("seed", Kind::Whole, "The seed of all dice."),
    optional(
        "independent_dice",
        Kind::Flag,
        "Each actor rolls amounts with its own dice, and shifts nobody else's.",
    ),
    optional("end_on_defeat", Kind::Flag, "The fight ends before its `duration` if one side is dead."),
    optional("allies", Kind::ListOf(&TEXTS), "Groups of teams that are not hostile to each other."),
    optional("authority", Kind::Authority, "Who moves, wounds and kills."),
    optional("trees", TEXTS, "BehaviorTree.CPP 4 XML: paths from this file, or the XML itself."),
    optional("actors", Kind::ListOf(&Kind::Actor), "Who is there on tick 0."),
    optional(
        "commands",
        Kind::ListOf(&Kind::Command),
        "What happens. Those of one tick apply in this order.",
    ),
    optional("expect", Kind::ListOf(&Kind::Expectation), "What `aggro test` checks."),
    optional(
        "start",
        Kind::NamesTo(&Kind::Text),
        "The middle of a fight to start from, as `aggro export` writes it for a clip.",
    ),
    optional("absent", TEXTS, "Names that commands use on purpose, though nothing defines them."),
    optional("threat", Kind::Threat, "How threat is gained and lost, and what it takes to change a target."),
    optional("ai", Kind::Ai, "How often trees tick."),
    optional("skills", Kind::NamesTo(&Kind::Skill), "What actors cast, by name."),
    optional("auras", Kind::NamesTo(&Kind::Aura), "States that one actor puts on another, by name."),
    optional("picks", Kind::NamesTo(&Kind::Pick), "Queries for actors, by name. `@name` uses one."),
    optional(
        "config",
        Kind::Text,
        "A file of settings: its path from this file. The scenario's own values win.",
    ),
];

const TEAM: Key =
    required("team", Kind::Text, "Actors of different teams are hostile, unless those are `allies`.");

pub(super) const IDENTITY: &[Key] = &[required("name", Kind::Text, "What commands call it."), TEAM];
const SPAWNED: &[Key] = &[TEAM];
const SUMMONED: &[Key] = &[
    required("actor", Kind::Text, "The name of the summons."),
    optional("team", Kind::Text, "By default, the caster's."),
];

const DO: Key = required("do", Kind::Verb, "What is done.");
const EVERY: Key =
    optional("every", Kind::RolledSeconds, "The time between repeats, or [low, high] to roll each.");
const CHANCE: Key = optional("chance", Kind::Share, "How likely it is to happen each time, from 0 to 1.");

pub(super) const COMMAND: &[Key] = &[
    optional("at", Kind::RolledSeconds, "When, or [low, high] to roll that. By default 0."),
    CHANCE,
    EVERY,
    optional("until", Kind::Seconds, "The latest time of a repeat. By default, the fight's end."),
    DO,
];

pub(super) const BY: &[&str] = &["caster", "target"];

const EFFECT: &[Key] = &[
    DO,
    optional("by", Kind::Words(BY), "Who gives the command. With `target`, it is on the caster."),
    CHANCE,
    optional("after", Kind::RolledSeconds, "How long after the cast lands it first happens, or [low, high]."),
    EVERY,
    optional("times", Kind::Whole, "How often it happens in all."),
];

const AIM: &[Key] = &[
    optional("target", Kind::Text, "On whom: a name, or `@` and a pick. In an effect, `self` is the caster."),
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
    optional("auras", Kind::NamesTo(&Kind::Count), "The most stacks of each aura that it holds, or 0."),
    optional("state", Kind::State, "Its state."),
    optional("leaf", Kind::Text, "The last name on its tree's path."),
    optional("nodes", Kind::NamesTo(&Kind::NodeResult), "The results of its tree's nodes."),
    optional("position", Kind::Position, "Where it is, to a centimetre."),
    optional("switch", Kind::Cause, "The cause of a switch of its target; \"\" for no switch."),
    optional("switches", Kind::Count, "How often its target changes."),
    optional("rejected", Kind::Count, "How many of its commands are rejected."),
    optional("no_finding", Kind::Text, "The code of a finding that `aggro check` must not have for it."),
    optional("casts_landed", Kind::NamesTo(&Kind::Count), "How many of its casts land, by skill."),
];
