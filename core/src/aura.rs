//! Auras: the one mechanism for stances, buffs, stacking debuffs, misdirection, fixate, crowd
//! control and mind control.

use serde::{Deserialize, Serialize};

use crate::feature::is_default;
use crate::{Milli, Name, Seconds};

/// A named state that a **caster** puts on a **holder**.
///
/// ```
/// use aggro_core::{Aura, Milli, Seconds};
///
/// let mut misdirection = Aura::new("misdirection");
/// misdirection.duration = Some(Seconds::from_millis(4000));
/// misdirection.redirect = Milli::ONE;
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Aura {
    /// Commands, picks and trees know the aura by this name.
    pub name: Name,
    /// It lasts this long, unless the command says otherwise. With none, it lasts for good.
    #[serde(default, skip_serializing_if = "is_default")]
    pub duration: Option<Seconds>,
    /// Applying it again adds a stack, up to this many.
    pub max_stacks: u32,
    /// Multiplies the threat of the holder's damage, heals and control.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub threat_factor: Milli,
    /// Multiplies the damage that the holder deals.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub damage_dealt: Milli,
    /// Multiplies the damage that the holder takes.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub damage_taken: Milli,
    /// This share of the threat that the caster gains from damage, heals and control goes to the holder.
    #[serde(default, skip_serializing_if = "is_default")]
    pub redirect: Milli,
    /// The caster must target the holder.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fixate: bool,
    /// The holder is chosen as a target only if nobody else can be.
    #[serde(default, skip_serializing_if = "is_default")]
    pub suppress: bool,
    /// The holder is hit, and cannot cast.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stun: bool,
    /// The holder fights for this team.
    #[serde(default, skip_serializing_if = "is_default")]
    pub team: Option<Name>,
}

impl Aura {
    /// The most auras that one actor can hold. Each caster's instance of an aura counts as one.
    pub const MAX_HELD: usize = 1000;

    /// An aura that lasts for good, does not stack, and does nothing.
    pub fn new(name: impl Into<Name>) -> Self {
        Self {
            name: name.into(),
            duration: None,
            max_stacks: 1,
            threat_factor: Milli::ONE,
            damage_dealt: Milli::ONE,
            damage_taken: Milli::ONE,
            redirect: Milli::ZERO,
            fixate: false,
            suppress: false,
            stun: false,
            team: None,
        }
    }

    /// Whether it is a **bond** between its caster and its holder, and so ends when the caster dies or leaves.
    pub fn is_bond(&self) -> bool {
        self.redirect > Milli::ZERO || self.fixate || self.team.is_some()
    }
}

pub(crate) fn one() -> Milli {
    Milli::ONE
}

pub(crate) fn is_one(factor: &Milli) -> bool {
    *factor == Milli::ONE
}
