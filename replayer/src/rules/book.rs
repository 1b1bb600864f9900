//! The rules of one actor.

use aggro_core::{Actor, Measure, Milli, Name, Seconds, ThreatSettings};

use super::Basis;

/// The rules that one actor follows, as far as they are known. A rule that is unknown is `None`.
#[derive(Clone, Debug)]
pub struct Rulebook {
    settings: ThreatSettings,
    selector: Option<Name>,
}

impl Rulebook {
    /// The rules of an actor whose settings are all its game's own.
    pub fn declared(actor: &Actor) -> Self {
        Self { settings: actor.settings().clone(), selector: actor.spec().selector.clone() }
    }

    /// The settings to work with. One that is unknown has no effect: no decay, no margin, no limit of range.
    pub fn settings(&self) -> &ThreatSettings {
        &self.settings
    }

    /// How the rule called `key` is known.
    pub fn basis(&self, _key: &str) -> Basis {
        Basis::Declared
    }

    /// The word for how the target is chosen, such as `highest_threat`, `highest_score` or `other`.
    pub fn selector(&self) -> Option<&str> {
        Some(self.selector.as_deref().unwrap_or(Measure::Threat.as_str()))
    }

    /// What the selector compares, if it is known to be one of aggro's.
    pub fn measure(&self) -> Option<Measure> {
        self.selector().and_then(Measure::from_word)
    }

    /// Whether the selector and its margin are known, so that a mark can be stated.
    pub fn has_margin(&self) -> bool {
        self.measure().is_some()
    }

    /// The threat that every entry loses each second.
    pub fn decay(&self) -> Option<Milli> {
        Some(self.settings.decay_per_second)
    }

    /// Whether a taunt forces the target. If not, it only adds threat.
    pub fn taunt_forces(&self) -> Option<bool> {
        Some(true)
    }

    /// How long a taunt lasts, unless it says otherwise.
    pub fn taunt_duration(&self) -> Option<Seconds> {
        Some(self.settings.taunt_duration)
    }
}
