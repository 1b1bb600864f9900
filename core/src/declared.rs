//! What a game that runs its own AI has said of its rules.

use serde::{Deserialize, Serialize};

use crate::settings::SettingValue;
use crate::tree::Tree;
use crate::{Authority, Milli, Name, Rules, Seconds, SettingError, ThreatOverrides, ThreatSettings};

/// The rules that a game has declared, by a `rules` line, a config or `--set`. One that is `None` was not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Declared {
    /// The threat settings.
    pub threat: ThreatOverrides,
    /// How a target is chosen: one of [`SELECTORS`](Self::SELECTORS).
    pub selector: Option<Name>,
    /// The longest time between two runs of the AI.
    pub think_interval: Option<Seconds>,
    /// Whether a taunt forces the target. If not, it only adds threat.
    pub taunt_forces: Option<bool>,
    /// What the threat of an actor's own damage and heals is multiplied by.
    pub threat_factor: Option<Milli>,
}

impl Declared {
    /// The selectors that a game can declare.
    pub const SELECTORS: &[&str] = &["highest_threat", "nearest", "lowest_hp", "highest_score", "other"];
    /// The `forget_distance` of a game that forgets nobody. No two positions are this far apart.
    pub const UNLIMITED: Milli = Milli::whole(1_000_000_000);

    /// Every key that [`set`](Self::set) takes.
    pub fn keys() -> impl Iterator<Item = &'static str> + Clone {
        let threat = ThreatSettings::KEYS.iter().map(|&(key, _)| key);
        threat.chain(["selector", "think_interval", "taunt_forces", "threat_factor"])
    }

    /// Declares that the rule called `key` has the value that `text` spells.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), SettingError> {
        match key {
            "selector" if Self::SELECTORS.contains(&text) => self.selector = Some(text.into()),
            "selector" => {
                let expected = "highest_threat, nearest, lowest_hp, highest_score or other";
                return Err(SettingError::Expected(expected));
            }
            "think_interval" => self.think_interval = Some(SettingValue::parse(text)?),
            "taunt_forces" => self.taunt_forces = Some(SettingValue::parse(text)?),
            "threat_factor" => self.threat_factor = Some(SettingValue::parse(text)?),
            "forget_distance" if text == "none" => self.threat.forget_distance = Some(Self::UNLIMITED),
            _ => self.threat.set(key, text)?,
        }
        Ok(())
    }

    /// The key and the text of each rule that is declared.
    pub fn entries(&self) -> Vec<(&'static str, String)> {
        let others = [
            ("selector", self.selector.as_ref().map(Name::to_string)),
            ("think_interval", self.think_interval.map(|interval| interval.print())),
            ("taunt_forces", self.taunt_forces.map(|forces| forces.print())),
            ("threat_factor", self.threat_factor.map(|factor| factor.print())),
        ];
        let others = others.into_iter().filter_map(|(key, text)| Some((key, text?)));
        self.threat.entries().into_iter().chain(others).collect()
    }

    /// These rules, and those of `base` about which they say nothing.
    #[must_use]
    pub fn over(&self, base: &Self) -> Self {
        Self {
            threat: self.threat.or(&base.threat),
            selector: self.selector.clone().or_else(|| base.selector.clone()),
            think_interval: self.think_interval.or(base.think_interval),
            taunt_forces: self.taunt_forces.or(base.taunt_forces),
            threat_factor: self.threat_factor.or(base.threat_factor),
        }
    }
}

impl Tree {
    /// The tag of a node that only a trace's paths have shown.
    #[doc(hidden)]
    pub const SEEN_NODE: &str = "Node";
}

impl Rules {
    /// Whether these are the rules of a trace that release 1 imported. It took every setting for the game's own.
    #[doc(hidden)]
    pub fn is_release_1_trace(&self) -> bool {
        self.authority == Authority::Trace && self.declared.is_none()
    }
}
