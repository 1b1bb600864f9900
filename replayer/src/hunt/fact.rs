//! The kinds of fact that a hunt can invent, by the words that a harness reads.

use std::str::FromStr;

use aggro_recorder::source::suggestion;

macro_rules! facts {
    ($($variant:ident = $word:literal,)+) => {
        /// A kind of fact.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Fact {
            $(#[doc = concat!("`", $word, "`")] $variant,)+
        }

        impl Fact {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            const WORDS: &[&str] = &[$($word),+];
        }
    };
}

facts! {
    Spawn = "spawn",
    Damage = "damage",
    Heal = "heal",
    Taunt = "taunt",
    Control = "control",
    Transfer = "transfer",
    Hide = "hide",
    Reveal = "reveal",
    Place = "place",
    Death = "death",
    Leave = "leave",
    Join = "join",
    Despawn = "despawn",
    AddThreat = "add_threat",
    ScaleThreat = "scale_threat",
    Wipe = "wipe",
    Flow = "flow",
    Aura = "aura",
    Dispel = "dispel",
}

impl Fact {
    /// Those that nearly every game knows.
    pub const COMMON: &[Self] = Self::ALL.split_at(Self::Death as usize + 1).0;
}

impl FromStr for Fact {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let place = Self::WORDS.iter().position(|known| word.trim().eq_ignore_ascii_case(known));
        let unknown = || format!("no fact has this kind; {}", suggestion(word, Self::WORDS.iter().copied()));
        place.map(|place| Self::ALL[place]).ok_or_else(unknown)
    }
}
