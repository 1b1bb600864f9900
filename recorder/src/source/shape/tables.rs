//! The tables whose keys are the fields of one of the core's types.

use aggro_core::{ActorSpec, Skill};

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
