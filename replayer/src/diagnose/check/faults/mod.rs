//! Every fault: its code, and the detector that looks for it. A new fault needs only its file and this one.

mod acting;
mod casting;
mod decay;
mod margin;
mod stun;
pub(super) mod targets;
mod taunts;

use super::watch::{Call, Case};

macro_rules! codes {
    ($(#[doc = $meaning:literal] $variant:ident = $word:literal,)+) => {
        /// A kind of fault. It displays and serializes as its word.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $meaning] $variant,)+
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// Its word, such as `early_switch`.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }

            /// What it means, as a sentence.
            pub const fn meaning(self) -> &'static str {
                match self {
                    $(Self::$variant => $meaning.trim_ascii(),)+
                }
            }
        }
    };
}

codes! {
    /// The target goes back and forth.
    Flapping = "flapping",
    /// The target changed to a challenger under its mark.
    EarlySwitch = "early_switch",
    /// A challenger reached its mark, and the target stayed.
    MissedSwitch = "missed_switch",
    /// The target is dead, gone, hidden or out of range.
    InvalidTarget = "invalid_target",
    /// A taunt runs, and the taunter is not the target.
    TauntIgnored = "taunt_ignored",
    /// A taunt's time is up, and its effect stays.
    TauntNeverEnds = "taunt_never_ends",
    /// Decay is set, and threat does not fall.
    NoDecay = "no_decay",
    /// The tree acts while its actor is dead or hit.
    PriorityInverted = "priority_inverted",
    /// A leaf runs on with no progress.
    Stuck = "stuck",
    /// The tree goes back and forth between leaves.
    TreeThrash = "tree_thrash",
    /// Hit follows hit, and leaves no time to act.
    StunLocked = "stun_locked",
    /// The actor is hurt again and again, and takes no target.
    Unanswered = "unanswered",
    /// A tree's cast is halted or interrupted every time.
    CastNeverLands = "cast_never_lands",
}

macro_rules! detectors {
    ($($field:ident: $type:ty,)+) => {
        /// The state of every detector, for one life of one actor.
        #[derive(Clone, Debug, Default)]
        pub(super) struct Detectors {
            $($field: $type,)+
        }

        impl Detectors {
            pub(super) fn call(&mut self, call: Call<'_>, case: &mut Case<'_>) {
                $(call.on(&mut self.$field, case);)+
            }
        }
    };
}

detectors! {
    flapping: targets::Flapping,
    validity: targets::Validity,
    neglect: targets::Neglect,
    obedience: taunts::Obedience,
    margins: margin::Margins,
    stillness: decay::Stillness,
    inversion: acting::Inversion,
    stall: acting::Stall,
    thrash: acting::Thrash,
    stuns: stun::Stuns,
    casts: casting::Casts,
}
