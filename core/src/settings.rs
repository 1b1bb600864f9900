//! What designers tune. Each setting has one key, and reads and prints as text.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Feature, Milli, Seconds, SetupError, UsesFeatures};

/// Why a setting was not changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingError {
    /// No setting has that key.
    #[error("no such setting")]
    UnknownKey,
    /// The value is not of the kind that the setting takes, which is given.
    #[error("expected {0}")]
    Expected(&'static str),
}

pub(crate) trait SettingValue: Sized {
    const EXPECTED: &'static str;

    fn read(text: &str) -> Option<Self>;
    fn print(&self) -> String;

    fn parse(text: &str) -> Result<Self, SettingError> {
        Self::read(text).ok_or(SettingError::Expected(Self::EXPECTED))
    }
}

impl SettingValue for Milli {
    const EXPECTED: &'static str = "a number from 0 to 1000000000";

    fn read(text: &str) -> Option<Self> {
        text.parse().ok().filter(|number| (Self::ZERO..=Self::whole(1_000_000_000)).contains(number))
    }

    fn print(&self) -> String {
        self.to_string()
    }
}

impl SettingValue for Option<Milli> {
    const EXPECTED: &'static str = "a number from 0 to 1000000000, or \"none\"";

    fn read(text: &str) -> Option<Self> {
        if text.eq_ignore_ascii_case("none") { Some(None) } else { Milli::read(text).map(Some) }
    }

    fn print(&self) -> String {
        self.map_or_else(|| "none".to_owned(), |number| number.print())
    }
}

impl SettingValue for Seconds {
    const EXPECTED: &'static str = "a number of seconds, 0 or more";

    fn read(text: &str) -> Option<Self> {
        text.parse().ok()
    }

    fn print(&self) -> String {
        self.to_string()
    }
}

impl SettingValue for bool {
    const EXPECTED: &'static str = "true or false";

    fn read(text: &str) -> Option<Self> {
        text.to_ascii_lowercase().parse().ok()
    }

    fn print(&self) -> String {
        self.to_string()
    }
}

/// Stores settings as a map from key to text. A key from a later release is skipped.
macro_rules! store_as_entries {
    ($name:ident) => {
        impl $name {
            /// Refuses a value that was put in a field, and that `set` and a recording would not take.
            pub(crate) fn check(&self) -> Result<(), SetupError> {
                self.entries().into_iter().try_for_each(|(key, value)| {
                    Self::default().set(key, &value).map_err(|error| SetupError::Setting {
                        key,
                        value,
                        error,
                    })
                })
            }

            /// The entries, less the settings of a feature that are at their defaults.
            fn stored_entries(&self) -> Vec<(&'static str, String)> {
                let is_unused = |entry: &(&'static str, String)| {
                    Feature::of_setting(entry.0).is_some() && Self::default().entries().contains(entry)
                };
                self.entries().into_iter().filter(|entry| !is_unused(entry)).collect()
            }
        }

        impl UsesFeatures for $name {
            fn add_features(&self, features: &mut BTreeSet<Feature>) {
                features.extend(self.stored_entries().iter().filter_map(|(key, _)| Feature::of_setting(key)));
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_map(self.stored_entries())
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let mut settings = Self::default();
                for (key, text) in BTreeMap::<String, String>::deserialize(deserializer)? {
                    if let Err(error @ SettingError::Expected(_)) = settings.set(&key, &text) {
                        return Err(serde::de::Error::custom(format_args!("{key}: {error}")));
                    }
                }
                Ok(settings)
            }
        }
    };
}

macro_rules! settings {
    (
        $(#[$meta:meta])* pub struct $name:ident { $(#[doc = $help:literal] $key:ident: $type:ty = $default:expr,)+ }
        $(#[$overrides_meta:meta])* pub struct $overrides:ident;
    ) => {
        settings! { $(#[$meta])* pub struct $name { $(#[doc = $help] $key: $type = $default,)+ } }

        $(#[$overrides_meta])*
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct $overrides {
            $(#[doc = $help] pub $key: Option<$type>,)+
        }

        impl $overrides {
            /// Overrides the setting called `key` with the value that `text` spells.
            pub fn set(&mut self, key: &str, text: &str) -> Result<(), SettingError> {
                match key {
                    $(stringify!($key) => self.$key = Some(SettingValue::parse(text)?),)+
                    _ => return Err(SettingError::UnknownKey),
                }
                Ok(())
            }

            /// The key and the text of each setting that is overridden.
            pub fn entries(&self) -> Vec<(&'static str, String)> {
                let mut entries = Vec::new();
                $(if let Some(value) = self.$key {
                    entries.push((stringify!($key), value.print()));
                })+
                entries
            }

            /// These, and those of `others` that they leave out.
            pub(crate) fn or(&self, others: &Self) -> Self {
                Self { $($key: self.$key.or(others.$key),)+ }
            }

            /// `settings`, with these in their place.
            pub fn over(&self, settings: &$name) -> $name {
                $name { $($key: self.$key.unwrap_or(settings.$key),)+ }
            }
        }

        store_as_entries!($overrides);
    };
    ($(#[$meta:meta])* pub struct $name:ident { $(#[doc = $help:literal] $key:ident: $type:ty = $default:expr,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct $name {
            $(#[doc = $help] pub $key: $type,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)+ }
            }
        }

        impl $name {
            /// Each setting's key, and a sentence about it.
            pub const KEYS: &[(&str, &str)] = &[$((stringify!($key), $help.trim_ascii()),)+];

            /// Gives the setting called `key` the value that `text` spells.
            pub fn set(&mut self, key: &str, text: &str) -> Result<(), SettingError> {
                match key {
                    $(stringify!($key) => self.$key = SettingValue::parse(text)?,)+
                    _ => return Err(SettingError::UnknownKey),
                }
                Ok(())
            }

            /// The key and the text of every setting.
            pub fn entries(&self) -> Vec<(&'static str, String)> {
                vec![$((stringify!($key), self.$key.print()),)+]
            }
        }

        store_as_entries!($name);
    };
}

settings! {
    /// How threat is gained and lost, and what it takes to change a target.
    pub struct ThreatSettings {
        /// Threat per point of damage.
        damage_factor: Milli = Milli::ONE,
        /// Threat per hit point really restored, on every hostile table that lists the healed actor.
        heal_factor: Milli = Milli::from_thousandths(500),
        /// Share a heal's threat evenly among those tables.
        split_heal_threat: bool = false,
        /// Threat of one control effect.
        control_threat: Milli = Milli::whole(80),
        /// Threat that an idle owner gives to the nearest enemy within its `sight`.
        sight_threat: Milli = Milli::whole(10),
        /// Threat that every entry loses each second. 0 turns decay off.
        decay_per_second: Milli = Milli::whole(4),
        /// The lead that a challenger needs over the target's threat times the ratio.
        switch_threshold: Milli = Milli::whole(25),
        /// What the target's threat is multiplied by, for a challenger within `melee_range`.
        switch_ratio: Milli = Milli::ONE,
        /// The ratio for a challenger beyond `melee_range`. With none, `switch_ratio`.
        switch_ratio_far: Option<Milli> = None,
        /// Metres within which a challenger counts as near.
        melee_range: Milli = Milli::whole(2),
        /// Seconds that a taunt lasts, unless it says otherwise.
        taunt_duration: Seconds = Seconds::from_millis(3000),
        /// The threat at which a taunter stands while its taunt lasts.
        taunt_threat: Milli = Milli::whole(10_000),
        /// A taunt first raises the taunter's regular threat to the table's highest, for good.
        taunt_matches_top: bool = false,
        /// Taunts do nothing.
        taunt_immune: bool = false,
        /// Metres beyond which a source drops off the table.
        forget_distance: Milli = Milli::whole(35),
        /// Metres beyond which a source keeps its threat but cannot be chosen.
        reach: Option<Milli> = None,
        /// Metres by which a challenger must be nearer, for the `nearest` selector.
        switch_distance: Milli = Milli::ONE,
        /// Hit points by which a challenger must be lower, for the `lowest_hp` selector.
        switch_hp: Milli = Milli::whole(25),
        /// Threat that a pet's master gains with it, and that an ally gains when it comes to help.
        assist_threat: Milli = Milli::whole(10),
    }

    /// One actor's own threat settings. Those left out are the fight's.
    pub struct ThreatOverrides;
}

impl ThreatSettings {
    /// How far away a source can be chosen.
    #[inline]
    pub(crate) fn choosing_distance(&self) -> Milli {
        self.reach.map_or(self.forget_distance, |reach| reach.min(self.forget_distance))
    }
}

settings! {
    /// How often trees tick.
    pub struct AiSettings {
        /// Seconds between the ticks of a tree.
        interval: Seconds = Seconds::from_millis(50),
        /// An actor is far if it has no target, and no living enemy is within this many metres.
        far_distance: Milli = Milli::whole(30),
        /// Seconds between the ticks of a tree whose actor is far or off screen.
        far_interval: Seconds = Seconds::from_millis(200),
        /// A running `Chase` turns toward whom it chases on every tick, not only when its tree ticks.
        chase_every_tick: bool = false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overrides_can_lift_a_limit_of_the_fight() {
        let mut fight = ThreatSettings::default();
        fight.set("reach", "3").unwrap();
        let mut own = ThreatOverrides::default();
        own.set("reach", "none").unwrap();
        let stored: ThreatOverrides = rmp_serde::from_slice(&rmp_serde::to_vec(&own).unwrap()).unwrap();
        assert_eq!(stored.over(&fight), ThreatSettings::default());
    }

    #[test]
    fn a_fight_refuses_a_setting_that_its_recording_could_not_hold() {
        let mut setup =
            crate::Setup { actors: vec![crate::ActorSpec::new("Guard", "keep")], ..Default::default() };
        let mut of_its_own = setup.clone();
        of_its_own.actors[0].threat.decay_per_second = Some(Milli::whole(-4));
        setup.rules.threat.decay_per_second = Milli::whole(-4);
        for setup in [setup, of_its_own] {
            assert_eq!(
                crate::Fight::new(setup).unwrap_err().to_string(),
                "the setting `decay_per_second` is -4; expected a number from 0 to 1000000000"
            );
        }
    }

    #[test]
    fn bad_keys_and_values_are_told_apart() {
        let mut settings = ThreatSettings::default();
        assert_eq!(settings.set("decay", "1"), Err(SettingError::UnknownKey));
        assert!(matches!(settings.set("decay_per_second", "-1"), Err(SettingError::Expected(_))));
    }
}
