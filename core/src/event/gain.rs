use serde::{Deserialize, Serialize};

use super::ThreatReason;
use crate::feature::is_default;
use crate::{Milli, Name};

/// The arithmetic of threat from damage, a heal or a control on which an aura had an effect.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gain {
    /// The name of the actor that caused it.
    pub source: Name,
    /// Whether it was damage, a heal or a control.
    pub reason: ThreatReason,
    /// The label or skill behind it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<Name>,
    /// The hit points of the damage or the heal, or else `control_threat`.
    pub base: Milli,
    /// Every factor that is not 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub factors: Vec<Factor>,
    /// How many tables share it. This is 1 unless `split_heal_threat` applies.
    pub tables: u32,
    /// The base times the factors, divided by the tables, and rounded down once.
    pub total: Milli,
    /// The shares of the total that went to others, oldest redirect first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub redirects: Vec<Redirect>,
}

impl Gain {
    /// The part of the total that stayed with the source.
    pub fn kept(&self) -> Milli {
        self.total - self.redirects.iter().map(|redirect| redirect.amount).sum()
    }
}

/// One factor of a [`Gain`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Factor {
    /// Where it comes from.
    pub of: FactorOf,
    /// What it multiplies by, with any stacks counted.
    pub value: Milli,
}

/// Where a [`Factor`] comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FactorOf {
    /// The owner's `damage_factor` or `heal_factor`.
    Setting,
    /// The source's own `threat_factor`.
    Actor,
    /// The `threat_factor` of the command or the effect.
    Command,
    /// The `threat_factor` of the skill.
    Skill,
    /// The `threat_factor` of the aura of this name, at this many stacks.
    Aura(Name, u32),
}

/// Threat that one actor caused and another received.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Redirect {
    /// The name of the aura.
    pub aura: Name,
    /// The name of the aura's caster, who caused the threat.
    pub from: Name,
    /// The name of the aura's holder, who received it.
    pub to: Name,
    /// How much threat it was.
    pub amount: Milli,
}
