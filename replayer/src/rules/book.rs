//! The rules of one actor.

use aggro_core::{Actor, ActorSpec, Declared, Measure, Milli, Name, Seconds, ThreatSettings};

/// The rules that one actor follows, as far as they are known. A rule that is unknown is `None`.
#[derive(Clone, Debug)]
pub struct Rulebook {
    settings: ThreatSettings,
    /// The rules that are declared or shown. Without it, all of the settings are declared.
    known: Option<Declared>,
    selector: Option<Name>,
    threat_factor: Option<Milli>,
    declares_margin: bool,
    declares_highest_threat: bool,
}

/// What a trace's `spawn` line declares. A factor of 1 is also what a line with none gives.
pub(super) fn declared_by(spec: &ActorSpec) -> Declared {
    let mut rules = Declared::default();
    (rules.threat, rules.selector) = (spec.threat.clone(), spec.selector.clone());
    rules.threat_factor = Some(spec.threat_factor).filter(|&factor| factor != Milli::ONE);
    rules
}

impl Rulebook {
    /// The rules of an actor whose settings are all its game's own.
    pub fn declared(actor: &Actor) -> Self {
        let (selector, threat_factor) = (actor.spec().selector.clone(), Some(actor.spec().threat_factor));
        Self {
            settings: actor.settings().clone(),
            known: None,
            selector,
            threat_factor,
            declares_margin: true,
            declares_highest_threat: false,
        }
    }

    pub(super) fn of_trace(declared: &Declared, known: Declared) -> Self {
        let mut idle = ThreatSettings::default();
        (idle.decay_per_second, idle.forget_distance) = (Milli::ZERO, Declared::UNLIMITED);
        (idle.switch_threshold, idle.switch_distance, idle.switch_hp) = Default::default();
        Self {
            settings: known.threat.over(&idle),
            selector: known.selector.clone(),
            threat_factor: known.threat_factor,
            declares_margin: declared.threat.switch_threshold.or(declared.threat.switch_ratio).is_some(),
            declares_highest_threat: declared.selector.as_deref() == Some(Measure::Threat.as_str()),
            known: Some(known),
        }
    }

    /// The settings to work with. One that is unknown has no effect: no decay, no margin, no limit of range.
    pub fn settings(&self) -> &ThreatSettings {
        &self.settings
    }

    /// Whether the rule that `pick` takes from the known ones is there.
    pub(crate) fn knows<T>(&self, pick: impl FnOnce(&Declared) -> Option<T>) -> bool {
        self.known.as_ref().is_none_or(|known| pick(known).is_some())
    }

    /// The word for how the target is chosen, such as `highest_threat`, `highest_score` or `other`.
    pub fn selector(&self) -> Option<&str> {
        self.selector.as_deref().or(self.known.is_none().then_some(Measure::Threat.as_str()))
    }

    /// What the selector compares, if it is known to be one of aggro's.
    pub fn measure(&self) -> Option<Measure> {
        self.selector().and_then(Measure::from_word)
    }

    /// Whether the selector and its margin are known, so that a mark can be stated.
    pub fn has_margin(&self) -> bool {
        self.measure().is_some_and(|measure| {
            self.knows(|Declared { threat, .. }| match measure {
                Measure::Distance => threat.switch_distance,
                Measure::Hp => threat.switch_hp,
                // A game that names a ratio and no threshold has none.
                _ => threat.switch_threshold.or(threat.switch_ratio.filter(|&ratio| ratio > Milli::ONE)),
            })
        })
    }

    /// Whether a switch can be called early. A game that shows no margin has made no promise about one.
    pub(crate) fn forbids_early_switches(&self) -> bool {
        let ThreatSettings { switch_threshold, switch_ratio, .. } = self.settings;
        self.declares_margin
            || self.declares_highest_threat
            || switch_threshold > Milli::ONE
            || switch_ratio > Milli::ONE
    }

    /// Whether a trace has promised to follow threat, whatever its margin may be.
    pub(crate) fn declares_highest_threat(&self) -> bool {
        self.declares_highest_threat
    }

    /// The threat that every entry loses each second.
    pub fn decay(&self) -> Option<Milli> {
        self.knows(|known| known.threat.decay_per_second).then_some(self.settings.decay_per_second)
    }

    /// Whether a taunt forces the target. If not, it only adds threat.
    pub fn taunt_forces(&self) -> Option<bool> {
        self.known.as_ref().map_or(Some(true), |known| known.taunt_forces)
    }

    /// How long a taunt lasts, unless it says otherwise.
    pub fn taunt_duration(&self) -> Option<Seconds> {
        self.knows(|known| known.threat.taunt_duration).then_some(self.settings.taunt_duration)
    }

    /// The longest time between two runs of a game's own AI. Aggro's own chooses on every tick.
    pub fn think_interval(&self) -> Option<Seconds> {
        self.known.as_ref().map_or(Some(Seconds::ZERO), |known| known.think_interval)
    }

    /// What the threat of this actor's own damage and heals is multiplied by.
    pub fn threat_factor(&self) -> Option<Milli> {
        self.threat_factor
    }
}
