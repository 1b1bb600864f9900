//! Every fault: its code, and the detector that looks for it. A new fault needs only its file and this one.

mod acting;
mod casting;
mod decay;
mod deeds;
mod leash;
mod ledger;
mod margin;
mod progress;
mod stun;
pub(super) mod targets;
mod taunts;
mod thrash;

use super::case::{Call, Case};

macro_rules! codes {
    ($(#[doc = $meaning:literal] $variant:ident = ($word:literal, $provokable:expr),)+) => {
        /// A kind of fault. It displays and serializes as its word.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $meaning] $variant,)+
        }

        impl Code {
            /// This lists every code.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// Its word, such as `early_switch`.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }

            /// Whether hostile play or a script can provoke it in any AI. If not, it is a broken rule.
            pub const fn is_provokable(self) -> bool {
                match self {
                    $(Self::$variant => $provokable,)+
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

const BROKEN_RULE: bool = false;
const PROVOKABLE: bool = true;

codes! {
    /// The target goes back and forth.
    Flapping = ("flapping", PROVOKABLE),
    /// The target changed to a challenger under its mark.
    EarlySwitch = ("early_switch", BROKEN_RULE),
    /// A challenger reached its mark, and the target stayed.
    MissedSwitch = ("missed_switch", BROKEN_RULE),
    /// The target is dead, gone, hidden or out of range.
    InvalidTarget = ("invalid_target", BROKEN_RULE),
    /// A taunt runs, and the taunter is not the target.
    TauntIgnored = ("taunt_ignored", BROKEN_RULE),
    /// A taunt's time is up, and its effect stays.
    TauntNeverEnds = ("taunt_never_ends", BROKEN_RULE),
    /// Decay is set, and threat does not fall.
    NoDecay = ("no_decay", BROKEN_RULE),
    /// The tree acts while its actor is dead or hit.
    PriorityInverted = ("priority_inverted", BROKEN_RULE),
    /// A leaf runs on with no progress.
    Stuck = ("stuck", PROVOKABLE),
    /// The tree goes back and forth between leaves.
    TreeThrash = ("tree_thrash", PROVOKABLE),
    /// Hit follows hit, and leaves no time to act.
    StunLocked = ("stun_locked", PROVOKABLE),
    /// The actor is hurt again and again, and takes no target.
    Unanswered = ("unanswered", PROVOKABLE),
    /// A tree's cast is halted or interrupted every time.
    CastNeverLands = ("cast_never_lands", PROVOKABLE),
    /// The actor is fixated on one, and targets another.
    FixateIgnored = ("fixate_ignored", BROKEN_RULE),
    /// A hit or a heal is counted twice, or earns more threat than its factors give.
    ExcessThreat = ("excess_threat", BROKEN_RULE),
    /// The threat of a hit or a heal goes to the wrong actor.
    MisplacedThreat = ("misplaced_threat", BROKEN_RULE),
    /// Threat outlives a death or a reset.
    ThreatSurvives = ("threat_survives", BROKEN_RULE),
    /// Threat falls below 0.
    NegativeThreat = ("negative_threat", BROKEN_RULE),
    /// Threat overflows the number that holds it.
    ThreatWraps = ("threat_wraps", BROKEN_RULE),
    /// The actor strikes or casts while it is stunned.
    ActsWhileStunned = ("acts_while_stunned", PROVOKABLE),
    /// A skill is cast before its cooldown is over.
    CooldownIgnored = ("cooldown_ignored", BROKEN_RULE),
    /// The actor attacks an ally, its master or itself.
    FriendlyTarget = ("friendly_target", BROKEN_RULE),
    /// The actor has a target, and does nothing about it.
    IdleWithTarget = ("idle_with_target", PROVOKABLE),
    /// The actor chases or circles its target, and never attacks.
    EndlessChase = ("endless_chase", PROVOKABLE),
    /// The actor stays in combat, and nothing happens.
    StuckInCombat = ("stuck_in_combat", PROVOKABLE),
    /// The actor fights on beyond its leash.
    LeashIgnored = ("leash_ignored", BROKEN_RULE),
    /// The actor resets and engages again, over and over.
    ResetLoop = ("reset_loop", PROVOKABLE),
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
    thrash: thrash::Thrash,
    stuns: stun::Stuns,
    casts: casting::Casts,
    aim: taunts::Aim,
    fixation: taunts::Fixation,
    ledger: ledger::Ledger,
    restraint: deeds::Restraint,
    cooldowns: deeds::Cooldowns,
    loyalty: deeds::Loyalty,
    progress: progress::Progress,
    tether: leash::Tether,
    resets: leash::Resets,
}
