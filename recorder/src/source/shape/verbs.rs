//! The table of verbs. A verb's keys, its reader, its writer and its schema all come from its row.

use aggro_core::{Action, ActorSpec, Milli, Seconds};

use super::forms::*;
use super::{AIM, COMMAND, EFFECT, Key, Keyed, Kind, SPAWNED, SUMMONED, UNKNOWN, optional, required};
use crate::source::read::{Fields, Reader};
use crate::source::write::{self, Table};

/// A value of `do`.
#[derive(Clone, Copy, Debug)]
pub(in crate::source) struct Verb {
    pub(in crate::source) word: &'static str,
    pub(in crate::source) help: &'static str,
    pub(in crate::source) parties: Parties,
    keys: &'static [Key],
    /// Reads the verb's own keys.
    pub(in crate::source) read: fn(&mut Reader, &Fields<'_>) -> Option<Action>,
}

/// Whom a command names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::source) enum Parties {
    /// An actor, and whom it acts on.
    Aimed,
    /// The same, but the actor can be nobody.
    Hit,
    /// An actor alone.
    Actor,
    /// An actor, or nobody.
    Witness,
    /// An actor that the command itself defines.
    Newcomer,
    Nobody,
}

impl Verb {
    /// The keys that it takes in a scenario's command.
    pub(in crate::source) fn command_keys(&self) -> [&'static [Key]; 4] {
        const DOER: &[Key] =
            &[required("actor", Kind::Text, "Who does it. Damage and heals take \"\" for nobody.")];
        const WITNESS: &[Key] = &[optional("actor", Kind::Text, "Whom it is about.")];
        match self.parties {
            Parties::Aimed | Parties::Hit => [COMMAND, DOER, AIM, self.keys],
            Parties::Actor => [COMMAND, DOER, &[], self.keys],
            Parties::Witness => [COMMAND, WITNESS, &[], self.keys],
            Parties::Newcomer => [COMMAND, DOER, SPAWNED, self.keys],
            Parties::Nobody => [COMMAND, &[], &[], self.keys],
        }
    }

    /// The keys that it takes in a skill's effect.
    pub(in crate::source) fn effect_keys(&self) -> [&'static [Key]; 3] {
        match self.parties {
            Parties::Aimed | Parties::Hit => [EFFECT, AIM, self.keys],
            Parties::Newcomer => [EFFECT, SUMMONED, self.keys],
            Parties::Actor | Parties::Witness | Parties::Nobody => [EFFECT, &[], self.keys],
        }
    }
}

/// The one verb whose keys are not its own: they are an actor's.
const SPAWN: Verb = Verb {
    word: "spawn",
    help: "Brings in a new actor, or gives the actor of that name a new life.",
    parties: Parties::Newcomer,
    keys: ActorSpec::KEYS,
    read: |reader, fields| Some(Action::Spawn(reader.newcomer(fields).into())),
};

const _: () = assert!(VERBS.len() == Action::VERBS.len(), "each `Action` needs a row in the table of verbs");

/// Each row is `"word" Parties [Action] "help" { key: Form = default => "help", }`, and a key with no
/// default is required. The action is both the writer's pattern and the reader's value, so a row that
/// leaves out one of its fields does not compile.
macro_rules! verbs {
    ($($word:literal $parties:ident [$($action:tt)+] $help:literal $({
        $($key:ident: $form:ty $(= $default:expr)? => $key_help:literal,)+
    })?)+) => {
        #[allow(unused_variables, reason = "a verb with no keys reads nothing")]
        pub(in crate::source) const VERBS: &[Verb] = &[$(Verb {
            word: $word,
            help: $help,
            parties: Parties::$parties,
            keys: &[$($(verbs!(@key $($default)?)(stringify!($key), <$form>::KIND, $key_help),)+)?],
            read: |reader, fields| {
                // Every key is read before a fault ends the reading, so that all faults are reported.
                $($(let $key = <$form>::read_key(reader, fields, stringify!($key))$(.or(Some($default)))?;)+)?
                $($(let $key = $key?;)+)?
                Some(Action::$($action)+)
            },
        },)+ SPAWN];

        /// Writes the keys of an action's verb.
        #[deny(unreachable_patterns)]
        pub(in crate::source) fn write_action<'a>(action: &'a Action, table: &mut Table<'a>) {
            match action {
                $(Action::$($action)+ => {
                    $($(<$form>::write_key(table, stringify!($key), $key, None$(.or(Some(&$default)))?);)+)?
                })+
                Action::Spawn(spec) => write::actor(spec, &ActorSpec::new(&spec.name, UNKNOWN), table),
                _ => unreachable!("there are as many rows as actions, and no two rows are alike"),
            }
        }
    };
    (@key) => { required };
    (@key $default:expr) => { optional };
}

verbs! {
    "damage" Hit [Damage { amount, threat_factor, label }] "Wounds the target." {
        amount: Rolled => "Hit points: a number, or [low, high] to roll for each target.",
        threat_factor: Number = Milli::ONE => "Multiplies the threat.",
        label: Maybe<Text> = None => "What to call it.",
    }
    "heal" Hit [Heal { amount, threat_factor, label }] "Restores the target's hit points." {
        amount: Rolled => "Hit points: a number, or [low, high] to roll for each target.",
        threat_factor: Number = Milli::ONE => "Multiplies the threat.",
        label: Maybe<Text> = None => "What to call it.",
    }
    "control" Aimed [Control { duration }] "Stuns the target." {
        duration: Duration = Seconds::ZERO => "How long it lasts.",
    }
    "taunt" Aimed [Taunt { duration }] "Forces the target to attack the actor." {
        duration: Maybe<Duration> = None => "How long it lasts.",
    }
    "transfer" Aimed [Transfer { share }] "Moves a share of the actor's threat to the target, an ally." {
        share: Always<Share> = Action::DEFAULT_SHARE => "From 0 to 1. By default 0.3.",
    }
    "threat" Aimed [Threat { amount, duration }] "Changes the actor's threat on the target's table." {
        amount: Signed => "Threat, which may be negative.",
        duration: Maybe<Duration> = None => "How long the change lasts. By default, for good.",
    }
    "scale_threat" Aimed [ScaleThreat { factor }] "Multiplies the actor's threat on the target's table." {
        factor: Number => "0 wipes.",
    }
    "cast" Aimed [Cast(skill)] "Casts a skill on the target." { skill: SkillName => "A skill's name.", }
    "begin_cast" Aimed [BeginCast { skill, duration }] "Begins a cast that trees can see, and that has no effects." {
        skill: AnyName => "The name of what is cast. It need not be a skill of the fight.",
        duration: Duration = Seconds::ZERO => "How long the cast takes.",
    }
    "stop_cast" Actor [StopCast] "Interrupts the actor's cast."
    "reset_cooldown" Actor [ResetCooldown(skill)] "Makes a skill of the actor ready." {
        skill: Maybe<SkillName> = None => "A skill's name. By default, all of them.",
    }
    "order_attack" Aimed [OrderAttack { duration }] "Has the actor attack the target. With no target, ends its order." {
        duration: Maybe<Duration> = None => "How long the order lasts. By default, for good.",
    }
    "pick" Aimed [Pick] "Records whom the pick in `target` finds, and does nothing to them."
    "place" Actor [Place(position)] "Puts the actor there at once." { position: Point => "Where to.", }
    "move" Actor [Move(position)] "Has the actor walk there." { position: Point => "Where to.", }
    "blink" Aimed [Blink { distance }]
        "Puts the actor farther from the target, or else from its own target, at once." {
        distance: Number => "Metres.",
    }
    "hide" Aimed [Hide] "Hides the actor from the target, or with none from everyone."
    "reveal" Aimed [Reveal] "Undoes the `hide` of the same form."
    "set_hp" Actor [SetHp(amount)] "Gives the actor these hit points." { amount: Hp => "Hit points.", }
    "set_max_hp" Actor [SetMaxHp(amount)] "Gives the actor these full hit points." { amount: FullHp => "Hit points.", }
    "kill" Actor [Kill] "The actor dies."
    "revive" Actor [Revive] "The actor lives again, with full hit points and no threat."
    "leave" Actor [Leave] "The actor leaves the fight."
    "join" Actor [Join] "Undoes `leave`."
    "despawn" Actor [Despawn] "The actor leaves for good."
    "wipe" Actor [Wipe] "Empties the actor's table."
    "off_screen" Actor [OffScreen] "The actor's tree ticks at the far rate."
    "on_screen" Actor [OnScreen] "Undoes `off_screen`."
    "set" Actor [Set { key, value }] "Writes on the actor's blackboard." {
        key: BlackboardKey => "A blackboard key.",
        value: Scalar => "true, false, a number or text; null or {} removes the key.",
    }
    "answer" Actor [Answer { leaf, status }] "Gives the result of a Host leaf's next tick." {
        leaf: AnyName => "A Host leaf's name.",
        status: StatusWord => "Its result.",
    }
    "flow" Nobody [Flow(state)] "Pauses, resumes or ends the fight." { state: FlowWord => "The new flow.", }
    "tune" Nobody [Tune(setup)] "Puts another setup in force." {
        setup: SetupTable => "A whole scenario without its commands. A setting that it leaves out has its default.",
    }
    "mark" Witness [Mark(label)] "Puts a note on the timeline." { label: Text => "The note.", }
    "aura" Aimed [Aura { aura, duration }] "Puts an aura on the target, or with none on the actor itself." {
        aura: AuraName => "An aura's name.",
        duration: Maybe<Duration> = None => "How long it lasts. By default, the aura's own duration.",
    }
    "dispel" Aimed [Dispel { aura }] "Takes an aura off the target, or with none off the actor, whoever cast it." {
        aura: AuraName => "An aura's name.",
    }
}
