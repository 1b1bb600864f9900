//! The tables whose keys are the fields of one of the core's types.

use aggro_core::{ActorSpec, Aura, Pick, Skill};

use super::forms::*;
use super::{Key, optional};
use crate::source::read::{Fields, Reader};
use crate::source::write::Table;

/// A type that a scenario gives as a table of optional keys.
pub(in crate::source) trait Keyed {
    const KEYS: &[Key];

    /// Replaces each value that `fields` give.
    fn read_keys(&mut self, reader: &mut Reader, fields: &Fields<'_>);

    /// Writes each value that differs from that of `defaults`.
    fn write_keys<'a>(&'a self, defaults: &Self, table: &mut Table<'a>);
}

macro_rules! tables {
    ($($type:ty { $($key:ident: $form:ty => $help:literal,)+ })+) => {$(
        impl Keyed for $type {
            const KEYS: &[Key] = &[$(optional(stringify!($key), <$form>::KIND, $help)),+];

            fn read_keys(&mut self, reader: &mut Reader, fields: &Fields<'_>) {
                $(if let Some(value) = <$form>::read_key(reader, fields, stringify!($key)) {
                    self.$key = value;
                })+
            }

            fn write_keys<'a>(&'a self, defaults: &Self, table: &mut Table<'a>) {
                $(<$form>::write_key(table, stringify!($key), &self.$key, Some(&defaults.$key));)+
            }
        }
    )+};
}

tables! {
    ActorSpec {
        hp: OrUnknown<FullHp> => "Full hit points. By default 100.",
        position: OrUnknown<Point> => "Where it starts, which is its home.",
        threat_factor: Number => "Multiplies the threat of its damage, heals and control.",
        selector: Maybe<SelectorName> => "How it chooses a target. A tree implies highest_threat.",
        tree: Maybe<TreeName> => "guard, mage, the ID of a tree in `trees`, or an .xml file.",
        off_screen_tree: Maybe<TreeName> => "The lighter tree that it runs while off screen.",
        skills: List<SkillName> => "What it can cast. `Attack` casts the first.",
        speed: Number => "Metres a second. By default 3.",
        flinch: Duration => "How long it is hit for after damage. By default 0.2.",
        flinch_cooldown: Duration => "The least time between flinches from damage. By default 1.",
        leash: OrNone<Number> => "How far from home it gives up and walks back.",
        sight: OrNone<Number> => "How near an enemy must come to start a fight.",
        patrol: List<Point> => "The waypoints that `Patrol` walks in a loop.",
        threat: ThreatTable => "Threat settings of its own.",
        master: Maybe<MasterName> => "The actor whose pet or totem it is. For a summons, `self` is its caster.",
        help_radius: OrNone<Number> => "When it gets a target, idle allies this near come to help.",
        grounded: Flag => "Whether it keeps its height when its tree walks.",
    }
    Aura {
        duration: OrNone<Duration> => "How long it lasts. By default, for good.",
        max_stacks: AtLeastOne => "Applying it again adds a stack, up to this many. By default 1.",
        threat_factor: Number => "Multiplies the threat of the holder's damage, heals and control.",
        damage_dealt: Number => "Multiplies the damage that the holder deals.",
        damage_taken: Number => "Multiplies the damage that the holder takes.",
        redirect: Share => "This share of the threat that the caster gains goes to the holder instead.",
        fixate: Flag => "The caster must target the holder.",
        suppress: Flag => "The holder is chosen as a target only if nobody else can be.",
        stun: Flag => "The holder is hit, and cannot cast.",
        team: Maybe<TeamName> => "The holder fights for this team.",
    }
    Pick {
        from: FromWord => "The actors that it starts from. By default, the asker's table.",
        within: OrNone<Number> => "Keeps those who are this near.",
        beyond: OrNone<Number> => "Keeps those who are farther than this.",
        has_aura: Maybe<AuraName> => "Keeps those who hold this aura.",
        lacks_aura: Maybe<AuraName> => "Keeps those who do not hold this aura.",
        not_target: Flag => "Leaves out the asker's target.",
        order: OrderWord => "Sorts those who are left. By default highest_threat.",
        skip: Count => "Drops this many from the front.",
        first: OrNone<AtLeastOne> => "Keeps only this many of the rest.",
        choose: OrNone<OrderWord> => "Sorts those again.",
        count: AtLeastOne => "Takes this many. By default 1, as a leaf always does.",
    }
    Skill {
        id: Maybe<Id> => "The game's number for it.",
        range: Always<Number> => "How far away its target can be. By default 2.",
        cooldown: Duration => "How long after a cast began the next can.",
        cast_time: Duration => "How long a cast takes to land.",
        interruptible: Flag => "Whether a flinch or a control breaks a cast, with no tree to halt it.",
        threat_factor: Number => "Multiplies the threat.",
        effects: List<EffectTable> => "Commands by the caster, on the cast's target.",
    }
}
