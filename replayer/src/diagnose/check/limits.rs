//! Where `check` draws its lines.

use aggro_core::{Name, Seconds};
use aggro_recorder::source::did_you_mean;
use wildmatch::WildMatch;

use super::Code;
use crate::describe::{Plain, parse_time};

/// Why a limit or an allowance was not taken.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LimitError(String);

trait LimitValue: Sized {
    fn read(text: &str) -> Result<Self, &'static str>;
}

impl LimitValue for Seconds {
    fn read(text: &str) -> Result<Self, &'static str> {
        parse_time(text)
    }
}

impl LimitValue for u32 {
    fn read(text: &str) -> Result<Self, &'static str> {
        text.parse()
            .ok()
            .filter(|count| (1..=100).contains(count))
            .ok_or("expected a whole number from 1 to 100")
    }
}

macro_rules! limits {
    ($(#[doc = $help:literal] $key:ident: $type:ty = $default:expr,)+) => {
        /// How much of a thing makes a fault, and which faults are allowed.
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct Limits {
            $(#[doc = $help] pub $key: $type,)+
            allowed: Vec<(Code, Option<Name>)>,
        }

        impl Default for Limits {
            fn default() -> Self {
                Self { $($key: $default,)+ allowed: Vec::new() }
            }
        }

        impl Limits {
            /// The key of each limit, its value, and a sentence about it.
            #[doc(hidden)]
            pub fn entries(&self) -> Vec<(&'static str, String, &'static str)> {
                vec![$((stringify!($key), self.$key.to_string(), $help.trim_ascii()),)+]
            }

            /// Gives the limit called `key` the value that `text` spells.
            pub fn set(&mut self, key: &str, text: &str) -> Result<(), LimitError> {
                let bad_value = |expected| LimitError(format!("{key}: {expected}"));
                match key {
                    $(stringify!($key) => self.$key = LimitValue::read(text).map_err(bad_value)?,)+
                    _ => return Err(unknown("limit", key, &[$(stringify!($key)),+])),
                }
                Ok(())
            }
        }
    };
}

limits! {
    /// Seconds that a traced game may take to react, after its AI has next run.
    reaction: Seconds = Seconds::from_millis(250),
    /// Returns to a recent target, within `flap_window`, that make `flapping`.
    flap_returns: u32 = 4,
    /// Seconds within which those count.
    flap_window: Seconds = Seconds::from_millis(5000),
    /// Returns to a recent leaf, within `thrash_window`, that make `tree_thrash`.
    thrash_returns: u32 = 8,
    /// Seconds within which those count.
    thrash_window: Seconds = Seconds::from_millis(2000),
    /// Seconds that threat may stand still before `no_decay`.
    still_time: Seconds = Seconds::from_millis(5000),
    /// Seconds that a leaf may run with no progress before `stuck` or `idle_with_target`.
    stuck_time: Seconds = Seconds::from_millis(10_000),
    /// Seconds of hit after hit that make `stun_locked`.
    stun_time: Seconds = Seconds::from_millis(5000),
    /// How much of that time, in percent, the actor must be hit for.
    stun_percent: u32 = 75,
    /// Hits taken with no target that make `unanswered`.
    unanswered_hits: u32 = 5,
    /// Seconds that those hits must span.
    unanswered_time: Seconds = Seconds::from_millis(3000),
    /// Casts of one skill, lost in a row, that make `cast_never_lands`.
    lost_casts: u32 = 4,
    /// Slow returns between two leaves, over `stuck_time` or longer, that make `tree_thrash`.
    swing_returns: u32 = 5,
    /// Seconds of chasing with no attack that make `endless_chase`.
    chase_time: Seconds = Seconds::from_millis(15_000),
    /// Seconds in combat with no damage that make `stuck_in_combat`.
    quiet_time: Seconds = Seconds::from_millis(20_000),
    /// Fights that each start soon after a reset, and make `reset_loop`.
    reset_returns: u32 = 3,
}

impl Limits {
    /// Leaves the findings of `code` out: those about `actor`, or with none, all.
    ///
    /// In `actor`, `*` stands for any text and `?` for one character.
    pub fn allow(&mut self, code: Code, actor: Option<&str>) {
        self.allowed.push((code, actor.map(Name::from)));
    }

    pub(super) fn allows(&self, code: Code, actor: &Name) -> bool {
        let is_meant = |pattern: &Name| WildMatch::new(pattern).matches(actor);
        self.allowed.iter().any(|(allowed, only)| *allowed == code && only.as_ref().is_none_or(is_meant))
    }
}

impl Code {
    /// The codes that `pattern` names. It is a word, in which `*` stands for any text.
    #[doc(hidden)]
    pub fn matching(pattern: &str) -> Result<Vec<Self>, LimitError> {
        let (words, wanted) = (
            Self::ALL.iter().map(|code| code.as_str()),
            WildMatch::new(&pattern.to_ascii_lowercase().replace('-', "_")),
        );
        let codes: Vec<_> = Self::ALL.iter().copied().filter(|code| wanted.matches(code.as_str())).collect();
        if codes.is_empty() { Err(unknown("code", pattern, &words.collect::<Vec<_>>())) } else { Ok(codes) }
    }
}

impl std::str::FromStr for Code {
    type Err = LimitError;

    fn from_str(word: &str) -> Result<Self, LimitError> {
        let words: Vec<_> = Self::ALL.iter().map(|code| code.as_str()).collect();
        let spelled = word.to_ascii_lowercase().replace('-', "_");
        Self::ALL
            .iter()
            .copied()
            .find(|code| code.as_str() == spelled)
            .ok_or_else(|| unknown("code", word, &words))
    }
}

fn unknown(noun: &str, word: &str, known: &[&str]) -> LimitError {
    let hint = match did_you_mean(word, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("the {noun}s are {}", known.join(", ")),
    };
    LimitError(format!("no {noun} is called `{}`; {hint}", Plain(word)))
}
