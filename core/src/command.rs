//! Everything that comes into a fight from outside.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::tree::Status;
use crate::{ActorSpec, Milli, Name, Position, Seconds, Value};

/// An actor does something to its targets.
///
/// Actors are named, not numbered, so that a command means the same in any run of any fight.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Command {
    /// This actor does it. A `flow` has no actor. A `mark`, damage or a heal may have none.
    pub actor: Option<Name>,
    /// It is done to these actors.
    pub targets: Targets,
    /// This is what is done.
    pub action: Action,
}

impl Command {
    /// `actor` does `action`, to nobody yet.
    pub fn new(actor: impl Into<Name>, action: Action) -> Self {
        Self { actor: Some(actor.into()), targets: Targets::None, action }
    }

    /// `action` happens, and nobody does it.
    pub fn anonymous(action: Action) -> Self {
        Self { actor: None, targets: Targets::None, action }
    }

    /// Brings in a new actor, or gives the actor of that name a new life.
    pub fn spawn(spec: ActorSpec) -> Self {
        Self::new(spec.name.clone(), Action::Spawn(Arc::new(spec)))
    }

    /// The same, on one target.
    #[must_use]
    pub fn on(self, target: impl Into<Name>) -> Self {
        Self { targets: Targets::One(target.into()), ..self }
    }
}

/// Whom a command is on. It applies to each in turn. A name may be `@` and the name of a [`Pick`](crate::Pick).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Targets {
    /// The command has no target.
    None,
    /// The command is on one actor.
    One(Name),
    /// These actors, in this order.
    Many(Arc<[Name]>),
    /// Every living enemy within this distance of the actor; for a heal, every ally, itself too.
    Radius(Milli),
}

impl Targets {
    /// The targets that are named.
    pub fn names(&self) -> &[Name] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Many(names) => names,
            Self::None | Self::Radius(_) => &[],
        }
    }
}

/// Defines [`Action`]. Each variant has its verb, which is the word for it in files.
macro_rules! actions {
    ($($(#[$meta:meta])* $verb:literal => $variant:ident $({ $($named:tt)+ })? $(($only:ty))?,)+) => {
        /// What a command does: its `do`.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Action {
            $($(#[$meta])* #[serde(rename = $verb)] $variant $({ $($named)+ })? $(($only))?,)+
        }

        impl Action {
            /// Every verb. Other crates cannot match every variant, so they check their tables against this.
            #[doc(hidden)]
            pub const VERBS: &[&str] = &[$($verb),+];

            /// The word for it in scenarios and JSON.
            pub fn verb(&self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => $verb,)+
                }
            }
        }
    };
}

actions! {
    /// Wounds the target.
    "damage" => Damage {
        /// It takes this many hit points.
        amount: Amount,
        /// Multiplies the threat.
        threat_factor: Milli,
        /// What to call it.
        label: Option<Name>,
    },
    /// Restores the target's hit points.
    "heal" => Heal {
        /// It restores up to this many hit points.
        amount: Amount,
        /// Multiplies the threat.
        threat_factor: Milli,
        /// What to call it.
        label: Option<Name>,
    },
    /// Stuns the target.
    "control" => Control {
        /// How long the target is hit for.
        duration: Seconds,
    },
    /// Forces the target to attack the actor.
    "taunt" => Taunt {
        /// It lasts this long. With none, it lasts for the target's `taunt_duration`.
        duration: Option<Seconds>,
    },
    /// Moves regular threat to the target, an ally, on every table that lists the actor.
    "transfer" => Transfer {
        /// This share of the threat moves, from 0 to 1.
        share: Milli,
    },
    /// Changes the actor's threat on the target's table. No factors apply.
    "threat" => Threat {
        /// May be negative.
        amount: Milli,
        /// The change lasts this long. With none, it is permanent.
        duration: Option<Seconds>,
    },
    /// Multiplies the actor's regular threat on the target's table.
    "scale_threat" => ScaleThreat {
        /// The threat is multiplied by this. A factor of 0 wipes it.
        factor: Milli,
    },
    /// Casts the skill of this name.
    "cast" => Cast(Name),
    /// The actor begins a cast that is carried out elsewhere, such as a player's in a game. Trees can
    /// see it, but it needs no skill of the setup, and has no range, cooldown or effects.
    "begin_cast" => BeginCast {
        /// The name of what is cast.
        skill: Name,
        /// How long the cast takes.
        duration: Seconds,
    },
    /// Interrupts the actor's cast, if it has one.
    "stop_cast" => StopCast,
    /// Makes the actor's skill of this name ready, or with none all of its skills.
    "reset_cooldown" => ResetCooldown(Option<Name>),
    /// Has the actor attack the target, in place of any earlier order. With no target, ends its order.
    /// An order is an aura called `attack_order`, with `fixate`.
    "order_attack" => OrderAttack {
        /// With none, it lasts until the target dies, leaves or is forgotten.
        duration: Option<Seconds>,
    },
    /// Does nothing to its targets. With a pick as its target, it records whom that finds.
    "pick" => Pick,
    /// Puts the actor there at once.
    "place" => Place(Position),
    /// Has the actor walk there.
    "move" => Move(Position),
    /// Puts the actor farther from the target, or else from its own target, at once.
    "blink" => Blink {
        /// The actor jumps this many metres.
        distance: Milli,
    },
    /// Hides the actor from the target, or with none from everyone.
    "hide" => Hide,
    /// Undoes the `hide` of the same form.
    "reveal" => Reveal,
    /// Brings in a new actor, or gives the actor of that name a new life.
    "spawn" => Spawn(Arc<ActorSpec>),
    /// Gives the actor these hit points. 0 kills; more than its full hit points raises those, until it dies.
    "set_hp" => SetHp(i64),
    /// Gives the actor these full hit points, until it spawns again. `set_hp` then no longer raises them.
    "set_max_hp" => SetMaxHp(i64),
    /// The actor dies.
    "kill" => Kill,
    /// The dead actor lives again, with full hit points and no threat.
    "revive" => Revive,
    /// The actor leaves the fight.
    "leave" => Leave,
    /// Has the actor rejoin the fight, after `leave`.
    "join" => Join,
    /// The actor leaves for good, and the fight forgets it.
    "despawn" => Despawn,
    /// Empties the actor's table.
    "wipe" => Wipe,
    /// The actor's tree ticks at the far rate.
    "off_screen" => OffScreen,
    /// Puts the actor on the screen again, after `off_screen`.
    "on_screen" => OnScreen,
    /// Writes on the actor's blackboard.
    "set" => Set {
        /// The key.
        key: Name,
        /// The key gets this value. With none, the key is removed.
        value: Option<Value>,
    },
    /// Gives the result of a `Host` leaf's next tick.
    "answer" => Answer {
        /// The leaf's name.
        leaf: Name,
        /// Its result.
        status: Status,
    },
    /// Pauses, resumes or ends the fight.
    "flow" => Flow(Flow),
    /// Puts this note on the timeline.
    "mark" => Mark(Name),
    /// Puts this setup's settings in force, and its trees, skills and actors in place of those of their names.
    "tune" => Tune(Arc<crate::Setup>),
    /// Puts an aura on the target, or with none on the actor itself.
    "aura" => Aura {
        /// The name of one of the setup's auras.
        aura: Name,
        /// It lasts this long. With none, it lasts for the aura's own duration.
        duration: Option<Seconds>,
    },
    /// Takes an aura off the target, or with none off the actor itself, whoever cast it.
    "dispel" => Dispel {
        /// The name of the aura.
        aura: Name,
    },
}

impl Action {
    /// The share that a transfer moves unless it says otherwise.
    pub const DEFAULT_SHARE: Milli = Milli::from_thousandths(300);

    /// Makes damage of a fixed amount, with no label and no threat factor of its own.
    pub fn damage(hit_points: i64) -> Self {
        Self::Damage { amount: Amount::exactly(hit_points), threat_factor: Milli::ONE, label: None }
    }

    /// A plain heal.
    pub fn heal(hit_points: i64) -> Self {
        Self::Heal { amount: Amount::exactly(hit_points), threat_factor: Milli::ONE, label: None }
    }

    /// Whether it is on the actor itself when it has no target.
    pub(crate) fn defaults_to_self(&self) -> bool {
        matches!(self, Self::Aura { .. } | Self::Dispel { .. })
    }

    /// Whether it is rejected without a target.
    pub fn needs_target(&self) -> bool {
        matches!(
            self,
            Self::Damage { .. }
                | Self::Heal { .. }
                | Self::Control { .. }
                | Self::Taunt { .. }
                | Self::Transfer { .. }
                | Self::Threat { .. }
                | Self::ScaleThreat { .. }
        )
    }
}

/// Whole hit points, rolled once for each target from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Amount {
    /// The least.
    pub low: i64,
    /// The most. Nothing is rolled unless it is above `low`.
    pub high: i64,
}

impl Amount {
    /// An amount that is not rolled.
    pub const fn exactly(hit_points: i64) -> Self {
        Self { low: hit_points, high: hit_points }
    }
}

keywords! {
    /// The phase that a fight is in.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Flow {
        /// The fight is running.
        #[default]
        Battle = (0, "battle"),
        /// Commands apply and targets are chosen, but nothing decays, expires, moves or acts.
        Paused = (1, "paused"),
        /// The fight is over: no tables, no targets, no trees.
        Result = (2, "result"),
        /// The same, while the game takes the level down.
        Unloading = (3, "unloading"),
    }
}

impl Flow {
    /// Whether the fight is over.
    pub const fn is_over(self) -> bool {
        matches!(self, Self::Result | Self::Unloading)
    }
}
