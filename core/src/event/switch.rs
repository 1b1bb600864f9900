use serde::{Deserialize, Serialize};

use super::ThreatReason;
use crate::{ActorId, Measure, Milli, Name, Tick};

/// A change of target, with the reason that the decision itself gave.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Switch {
    /// This owner's target changed.
    pub owner: ActorId,
    /// The old target.
    pub from: Option<ActorId>,
    /// The new one.
    pub to: Option<ActorId>,
    /// The first cause that applies. A trace may give no ground for one.
    pub cause: Option<Cause>,
    /// Whether the cause is an importer's guess.
    pub inferred: bool,
    /// The numbers compared, if both targets were on the table.
    pub comparison: Option<Comparison>,
    /// What tipped it, if that was something that happened to one of the two targets.
    pub tip: Option<Tip>,
}

keywords! {
    /// Why a target changed.
    #[non_exhaustive]
    pub enum Cause {
        /// The owner died, left or was leashed, or the fight ended.
        Reset = (0, "reset"),
        /// The new target has just taunted.
        Taunted = (1, "taunted"),
        /// There was no target.
        Acquired = (2, "acquired"),
        /// The old target died.
        TargetDied = (3, "target_died"),
        /// The old target left.
        TargetLeft = (4, "target_left"),
        /// The old target was forgotten, or is out of reach.
        TargetOutOfRange = (5, "target_out_of_range"),
        /// The old target is hidden.
        TargetHidden = (6, "target_hidden"),
        /// The old target's taunt ended.
        TauntEnded = (7, "taunt_ended"),
        /// The old target is no longer on the table.
        ThreatGone = (8, "threat_gone"),
        /// A challenger reached its mark.
        Overtaken = (9, "overtaken"),
        /// A fixate forces the new target.
        Fixated = (10, "fixated"),
        /// The old target is no longer hostile.
        TargetAllied = (11, "target_allied"),
        /// A fixate forced the old target at the last choice, and no longer does.
        FixateEnded = (12, "fixate_ended"),
        /// The old target is suppressed, and the new one is not.
        TargetSuppressed = (13, "target_suppressed"),
    }
}

/// How the new target stood against the old.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comparison {
    /// What the numbers are.
    pub measure: Measure,
    /// The old target's.
    pub held: Milli,
    /// The new target's.
    pub challenger: Milli,
    /// What the new target had to reach to overtake.
    pub mark: Milli,
}

/// The event that tipped a switch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tip {
    /// It happened on this tick, which is the switch's tick or the one before.
    pub tick: Tick,
    /// Whom it happened to: the old target or the new.
    pub actor: ActorId,
    /// This is what happened.
    pub trigger: Trigger,
    /// The change in threat; for a move, the distance reached; else 0.
    pub amount: Milli,
    /// The label or skill behind it.
    pub label: Option<Name>,
}

/// The kind of event that tipped a switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Trigger {
    /// The actor's entry changed, for this reason. That includes leaving the table, and decay.
    Threat(ThreatReason),
    /// The actor hid.
    Hid,
    /// The actor was revealed.
    Revealed,
    /// The distance between the actor and the owner changed.
    Moved,
    /// The actor's hit points changed.
    Hp,
}
