use crate::{ActorId, BattleTick, Milli, Name};

/// A change to one entry of a threat table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ThreatChange {
    /// The entry is on this owner's table.
    pub owner: ActorId,
    /// The entry is this source's.
    pub source: ActorId,
    /// It changed for this reason.
    pub reason: ThreatReason,
    /// What is done to the entry.
    pub op: ThreatOp,
    /// The label or skill behind it.
    pub label: Option<Name>,
    /// *Derived:* the entry's threat around the change.
    pub ledger: Ledger,
}

impl ThreatChange {
    /// A change with no label, whose ledger is yet to be filled in.
    #[doc(hidden)]
    pub fn new(owner: ActorId, source: ActorId, reason: ThreatReason, op: ThreatOp) -> Self {
        Self { owner, source, reason, op, label: None, ledger: Ledger::default() }
    }
}

/// What is done to an entry.
///
/// Afterwards regular threat of 0.01 or less is 0, and an entry with none and no temporary part
/// leaves the table, unless it is pinned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ThreatOp {
    /// Adds to regular threat.
    Add(Milli),
    /// Sets regular threat, as a trace does.
    Set(Milli),
    /// Adds a temporary part.
    Temporary {
        /// May be negative.
        amount: Milli,
        /// It ends on this tick.
        until: BattleTick,
    },
    /// Adds the table's newest taunt, in place of any by the same source.
    Taunt {
        /// The temporary part that comes with it.
        bonus: Milli,
        /// It ends on this tick.
        until: BattleTick,
    },
    /// Ends the source's temporary parts whose time is up, other than a taunt.
    EndTemporary,
    /// Ends the source's taunt.
    EndTaunt,
    /// Takes the entry off the table.
    Remove,
    /// Keeps the entry on the table, even with no threat, as a fixate does.
    Pin,
    /// Lets the entry leave the table again, after `Pin`.
    Unpin,
}

/// One line of the ledger of an owner and a source, in total threat.
///
/// `before` is the previous line's `after` less `decayed`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ledger {
    /// What decay took since the previous line.
    pub decayed: Milli,
    /// Threat before the change.
    pub before: Milli,
    /// Threat after it.
    pub after: Milli,
    /// Regular threat after it.
    pub regular: Milli,
}

impl Ledger {
    /// What the change added.
    pub fn delta(&self) -> Milli {
        self.after - self.before
    }
}

keywords! {
    /// Why an entry changed.
    #[non_exhaustive]
    pub enum ThreatReason {
        /// The source wounded the owner.
        Damage = (0, "damage"),
        /// The source healed someone on the table.
        Heal = (1, "heal"),
        /// The source stunned the owner.
        Control = (2, "control"),
        /// The source taunted the owner.
        Taunt = (3, "taunt"),
        /// Threat was handed to or from an ally.
        Transfer = (4, "transfer"),
        /// A `threat` or `scale_threat` command.
        Adjustment = (5, "adjustment"),
        /// The owner saw the source.
        Sight = (6, "sight"),
        /// A trace gave the value, and no reason.
        Logged = (7, "logged"),
        /// Decay took the last of it.
        Decay = (8, "decay"),
        /// A temporary part ran out.
        Expired = (9, "expired"),
        /// A taunt ran out.
        TauntEnded = (10, "taunt_ended"),
        /// A taunt ended early, because the taunter hid or went out of reach.
        TauntBroken = (11, "taunt_broken"),
        /// The source went beyond `forget_distance`.
        Forgotten = (12, "forgotten"),
        /// The source died.
        Died = (13, "died"),
        /// The source left.
        Left = (14, "left"),
        /// The table was wiped.
        Wipe = (15, "wipe"),
        /// The owner died, left or was leashed, or the fight ended.
        Reset = (16, "reset"),
        /// Another actor's threat went to the source by a redirect. The label is the aura.
        Redirect = (17, "redirect"),
        /// The source's pet gained threat, or an ally of the owner called for help. The label is that pet or ally.
        Assist = (18, "assist"),
        /// The owner fixated on the source. The label is the aura.
        Fixate = (19, "fixate"),
        /// The owner's fixate on the source ended.
        FixateEnded = (20, "fixate_ended"),
    }
}
