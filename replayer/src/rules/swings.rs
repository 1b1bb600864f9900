//! Guessing the tanks' factors in a trace that logs targets and no threat.
//!
//! Whom an owner strikes is taken to have the most threat. So a tank who holds the target with a
//! fraction of the damage has a factor of at least the inverse of that fraction.

use std::collections::{BTreeMap, BTreeSet};

use aggro_core::event::LifeChange;
use aggro_core::{ActorId, Event, Name, ThreatSettings, World};
use rustc_hash::FxHashMap;

use super::consensus::{Sample, Tally};
use super::sheet::Sheet;

const FACTORS: [f64; 9] = [1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0];
/// A blow is set against the few who have done the most. No other could have had the target.
const RIVALS: usize = 4;
/// A factor is worth stating if it explains this many more blows, and a tenth of all.
const FEWEST_BLOWS: usize = 10;
/// A party has no more tanks than this.
const MAX_TANKS: usize = 4;

/// An owner's blow at its target. Each actor comes with the threat that it would have with a factor of 1.
#[derive(Clone, Debug)]
struct Swing {
    target: (Name, f64),
    rivals: Vec<(Name, f64)>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Swings {
    /// By owner, then by source.
    earned: FxHashMap<ActorId, FxHashMap<ActorId, f64>>,
    /// For each source, the owners on which it has earned some.
    earned_on: FxHashMap<ActorId, BTreeSet<ActorId>>,
    swings: Sample<Swing, 2048>,
}

impl Swings {
    pub(super) fn note(&mut self, event: &Event, world: &World) {
        match *event {
            Event::Damage { source: Some(source), target, amount, .. } if source != target => {
                self.earn(target, source, amount as f64);
                if world.actor(source).target() == Some(target) {
                    self.swing(source, target, world);
                }
            }
            Event::Heal { source: Some(source), target, amount, .. } => {
                let threat = amount as f64 * ThreatSettings::default().heal_factor.to_f64();
                for owner in self.earned_on.get(&target).cloned().unwrap_or_default() {
                    self.earn(owner, source, threat);
                }
            }
            Event::Life { actor, change: LifeChange::Death | LifeChange::Leave | LifeChange::Despawn }
            | Event::Spawn { actor, .. } => {
                for source in self.earned.remove(&actor).unwrap_or_default().into_keys() {
                    self.earned_on.get_mut(&source).map(|owners| owners.remove(&actor));
                }
                for owner in self.earned_on.remove(&actor).unwrap_or_default() {
                    self.earned.get_mut(&owner).map(|sources| sources.remove(&actor));
                }
            }
            _ => {}
        }
    }

    fn earn(&mut self, owner: ActorId, source: ActorId, threat: f64) {
        *self.earned.entry(owner).or_default().entry(source).or_default() += threat;
        self.earned_on.entry(source).or_default().insert(owner);
    }

    fn swing(&mut self, owner: ActorId, target: ActorId, world: &World) {
        let Some((earned, &own)) =
            self.earned.get(&owner).and_then(|earned| Some((earned, earned.get(&target)?)))
        else {
            return;
        };
        let mut rivals: Vec<_> =
            earned.iter().filter(|(id, _)| **id != target).map(|(&id, &threat)| (id, threat)).collect();
        rivals.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let named = |(id, threat): (ActorId, f64)| (world.actor(id).name().clone(), threat);
        if !rivals.is_empty() {
            self.swings.offer(Swing {
                target: named((target, own)),
                rivals: rivals.into_iter().take(RIVALS).map(named).collect(),
            });
        }
    }

    /// Raises one factor at a time, for as long as that explains many more blows.
    pub(super) fn fit(&self, actors: &mut BTreeMap<Name, Sheet>) {
        let mut factors: BTreeMap<_, _> = actors
            .iter()
            .filter_map(|(name, own)| Some((name.clone(), own.rules.threat_factor?.to_f64())))
            .collect();
        let mut blows = BTreeMap::<&Name, usize>::new();
        self.swings
            .iter()
            .filter(|swing| !factors.contains_key(&swing.target.0))
            .for_each(|swing| *blows.entry(&swing.target.0).or_default() += 1);
        let mut tanks: Vec<_> = blows.into_iter().collect();
        tanks.sort_by_key(|&(_, blows)| std::cmp::Reverse(blows));

        for (tank, _) in tanks.into_iter().take(MAX_TANKS) {
            let explained = |factor: f64| {
                let threat = |(name, earned): &(Name, f64)| {
                    earned * if name == tank { factor } else { factors.get(name).copied().unwrap_or(1.0) }
                };
                self.swings
                    .iter()
                    .filter(|swing| swing.rivals.iter().all(|rival| threat(rival) <= threat(&swing.target)))
                    .count()
            };
            let (plain, tried, votes) =
                (explained(1.0), FACTORS.map(|factor| (factor, explained(factor))), self.swings.len());
            let most = tried.iter().map(|&(_, count)| count).max().unwrap_or_default();
            // The trace gives only a lower bound, so the smallest factor that does about as well is taken.
            if let Some(&(factor, agreeing)) = tried.iter().find(|&&(_, count)| count + votes / 50 >= most)
                && agreeing >= plain + FEWEST_BLOWS.max(votes / 10)
            {
                let blows = Tally { agreeing, votes }.of("attacks go to the highest threat");
                actors.entry(tank.clone()).or_default().show(
                    "threat_factor",
                    factor,
                    format!("at least this: with it {blows}, and {plain} with 1"),
                );
                factors.insert(tank.clone(), factor);
            }
        }
    }
}
