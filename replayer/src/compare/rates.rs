//! How often things happen, over many runs of one fight with different dice.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use aggro_core::event::{LifeChange, Switch};
use aggro_core::{Event, Name};
use aggro_recorder::source::Expectation;
use serde::Serialize;

use super::Trial;
use super::expect::wish_text;
use crate::decider::RunError;

/// The normal deviate of a 95% confidence interval.
const Z: f64 = 1.959_964;

/// How often something happened in some runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    /// The runs in which it did.
    pub count: u32,
    /// All the runs. There is at least one.
    pub runs: u32,
}

impl Rate {
    /// From 0 to 1.
    pub fn share(self) -> f64 {
        f64::from(self.count) / f64::from(self.runs)
    }

    /// Wilson's 95% confidence interval, which holds near 0 and 1 too.
    pub fn interval(self) -> [f64; 2] {
        let (share, weight) = (self.share(), Z * Z / f64::from(self.runs));
        let margin = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt();
        let end = |margin: f64| (share + weight / 2.0 + margin) / (1.0 + weight);
        // It is rounded outwards, and past the error of the arithmetic.
        [((end(-margin) + 1e-9) * 1e4).floor() / 1e4, ((end(margin) - 1e-9) * 1e4).ceil() / 1e4]
    }

    /// The rate at which it did not happen.
    #[must_use]
    pub fn opposite(self) -> Self {
        Self { count: self.runs - self.count, ..self }
    }
}

/// `62% (55-69)`. Only never is 0%, and only always is 100%.
impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (percent, [low, high]) = (self.share() * 100.0, self.interval().map(|end| end * 100.0));
        let shown = match (percent * 10.0).round() / 10.0 {
            0.0 if self.count > 0 => "<0.1".to_owned(),
            100.0 if self.count < self.runs => ">99.9".to_owned(),
            rounded => rounded.to_string(),
        };
        write!(f, "{shown}% ({}-{})", low.floor(), high.ceil())
    }
}

/// What happened in some runs of one [`Trial`]. Those of other runs can be merged in, in any order.
#[derive(Clone, Debug, Default)]
pub struct Rates {
    runs: u32,
    /// The runs in which an expectation failed, each by its number from 0.
    failed_runs: BTreeSet<u32>,
    /// For each expectation that has failed, how often.
    failures: BTreeMap<usize, u32>,
    /// For each actor, in how many runs it died, and in how many it was a target.
    fates: BTreeMap<Name, [u32; 2]>,
}

/// How often one `expect` entry held.
#[derive(Clone, Debug, Serialize)]
pub struct Held {
    /// Its place among the scenario's, from 0.
    pub entry: usize,
    /// Its line in the scenario.
    pub line: usize,
    /// What it asks, in words.
    pub text: String,
    /// How often.
    #[serde(flatten, serialize_with = "with_interval")]
    pub rate: Rate,
}

impl Rates {
    /// Of one run. Its seed is the trial's own, plus `run`.
    pub fn of_run(trial: &Trial, run: u32) -> Result<Self, RunError> {
        let mut fates = BTreeMap::<Name, [u32; 2]>::new();
        let unmet = trial.play(trial.seed_of(run), |events, world| {
            for event in events {
                let (actor, fate) = match *event {
                    Event::Spawn { actor, .. } => (actor, None),
                    Event::Life { actor, change: LifeChange::Death } => (actor, Some(0)),
                    Event::Switch(Switch { to: Some(actor), .. }) => (actor, Some(1)),
                    _ => continue,
                };
                let counts = fates.entry(world.actor(actor).name().clone()).or_default();
                fate.into_iter().for_each(|fate| counts[fate] = 1);
            }
        })?;
        let failures: BTreeMap<_, _> = unmet.iter().map(|unmet| (unmet.entry, 1)).collect();
        let failed_runs = (!failures.is_empty()).then_some(run).into_iter().collect();
        Ok(Self { runs: 1, failed_runs, failures, fates })
    }

    /// Of these runs and of `other`'s.
    #[must_use]
    pub fn merged(mut self, other: Self) -> Self {
        self.runs += other.runs;
        self.failed_runs.extend(other.failed_runs);
        other
            .failures
            .into_iter()
            .for_each(|(entry, count)| *self.failures.entry(entry).or_default() += count);
        for (actor, [deaths, targeted]) in other.fates {
            let counts = self.fates.entry(actor).or_default();
            *counts = [counts[0] + deaths, counts[1] + targeted];
        }
        self
    }

    /// The runs in which an expectation failed, in order.
    pub fn failed_runs(&self) -> impl Iterator<Item = u32> {
        self.failed_runs.iter().copied()
    }

    /// How often every expectation held.
    pub fn passed(&self) -> Rate {
        self.rate(self.failed_runs.len() as u32).opposite()
    }

    /// How often each of the trial's expectations held.
    pub fn held(&self, trial: &Trial) -> Vec<Held> {
        let held = |(entry, expectation): (usize, &Expectation)| Held {
            entry,
            line: expectation.line,
            text: wish_text(expectation, trial.setup().rules.tick_rate),
            rate: self.rate(self.failures.get(&entry).copied().unwrap_or(0)).opposite(),
        };
        trial.expectations().iter().enumerate().map(held).collect()
    }

    /// How often each actor died.
    pub fn deaths(&self) -> BTreeMap<Name, Rate> {
        self.fates.iter().map(|(actor, [deaths, _])| (actor.clone(), self.rate(*deaths))).collect()
    }

    /// How often each actor was someone's target, at any time of the fight.
    pub fn targeted(&self) -> BTreeMap<Name, Rate> {
        self.fates.iter().map(|(actor, [_, targeted])| (actor.clone(), self.rate(*targeted))).collect()
    }

    fn rate(&self, count: u32) -> Rate {
        Rate { count, runs: self.runs }
    }
}

fn with_interval<S: serde::Serializer>(rate: &Rate, serializer: S) -> Result<S::Ok, S::Error> {
    serde_json::json!({ "rate": rate.share(), "interval": rate.interval() }).serialize(serializer)
}

#[cfg(test)]
mod tests {
    use super::Rate;

    #[test]
    fn an_interval_is_wilsons() {
        let rates = [(0, 10), (5, 10), (81, 263), (200, 200)].map(|(count, runs)| Rate { count, runs });
        assert_eq!(
            rates.map(Rate::interval),
            [[0.0, 0.2776], [0.2365, 0.7635], [0.2552, 0.3663], [0.9811, 1.0]]
        );
        let nearly = Rate { count: 9999, runs: 10_000 };
        let texts = [rates[2], nearly, nearly.opposite()].map(|rate| rate.to_string());
        assert_eq!(texts, ["30.8% (25-37)", ">99.9% (99-100)", "<0.1% (0-1)"]);
    }
}
