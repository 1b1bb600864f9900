//! The figures of many recordings, added up. Owners, sources and trees are matched by name.

use std::collections::BTreeMap;
use std::fmt;

use aggro_core::{Milli, Name, Seconds};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{OwnerStats, SourceStats, Stats, TreeStats};
use crate::describe::{Clock, counted};

/// The sum of many [`Stats`]. It displays as the text of `aggro stats` for a folder.
#[derive(Clone, Debug, Default, Serialize)]
pub struct StatsTotals {
    files: Vec<String>,
    /// Its period runs from 0 to the length of all the recordings together.
    #[serde(flatten)]
    sum: Stats,
}

impl StatsTotals {
    /// Takes in the figures of one more file.
    pub fn add(&mut self, file: String, stats: Stats) {
        let sum = &mut self.sum;
        self.files.push(file);
        sum.to = plus(sum.to, Seconds::from_nanos(stats.to.nanos() - stats.from.nanos()));
        sum.battle_time = plus(sum.battle_time, stats.battle_time);
        (sum.hits, sum.switches) = (sum.hits + stats.hits, sum.switches + stats.switches);
        sum.damage = sum.damage.saturating_add(stats.damage);
        sum.healing = sum.healing.saturating_add(stats.healing);
        add_map(&mut sum.switches_by_cause, stats.switches_by_cause);
        merge(&mut sum.owners, stats.owners, |owner| &owner.owner, OwnerStats::add);
        for tree in stats.trees {
            match sum.trees.iter_mut().find(|known| known.has_shape_of(&tree)) {
                Some(known) => known.add(tree),
                None => sum.trees.push(tree),
            }
        }
    }
}

fn plus(a: Seconds, b: Seconds) -> Seconds {
    Seconds::from_nanos(a.nanos().saturating_add(b.nanos()))
}

fn add_map<K: Ord, V: Default + std::ops::AddAssign>(sum: &mut BTreeMap<K, V>, more: BTreeMap<K, V>) {
    more.into_iter().for_each(|(key, value)| *sum.entry(key).or_default() += value);
}

/// Adds each of `more` to its namesake in `sum`, or else appends it.
fn merge<T>(sum: &mut Vec<T>, more: Vec<T>, name: fn(&T) -> &Name, add: fn(&mut T, T)) {
    let places: FxHashMap<_, _> = sum.iter().map(name).cloned().zip(0..).collect();
    for item in more {
        match places.get(name(&item)) {
            Some(&place) => add(&mut sum[place], item),
            None => sum.push(item),
        }
    }
}

impl OwnerStats {
    fn add(&mut self, other: Self) {
        self.engaged_time = plus(self.engaged_time, other.engaged_time);
        self.switches += other.switches;
        self.inferred_switches += other.inferred_switches;
        add_map(&mut self.switches_by_cause, other.switches_by_cause);
        add_map(&mut self.switches_by_own_cause, other.switches_by_own_cause);
        merge(&mut self.sources, other.sources, |source| &source.source, SourceStats::add);
        self.rate_and_rank_sources();
    }
}

impl SourceStats {
    fn add(&mut self, other: Self) {
        self.damage = self.damage.saturating_add(other.damage);
        self.threat = self.threat.into_iter().chain(other.threat).reduce(|a: Milli, b| a + b);
        self.time_as_target = self.time_as_target.into_iter().chain(other.time_as_target).reduce(plus);
        add_map(&mut self.by_reason, other.by_reason);
        add_map(&mut self.by_skill, other.by_skill);
    }
}

impl TreeStats {
    fn has_shape_of(&self, other: &Self) -> bool {
        let shape =
            |tree: &Self| tree.nodes.iter().map(|node| (node.name.clone(), node.depth)).collect::<Vec<_>>();
        self.tree == other.tree && shape(self) == shape(other)
    }

    fn add(&mut self, other: Self) {
        self.ticks += other.ticks;
        for (sum, node) in self.nodes.iter_mut().zip(other.nodes) {
            (sum.ticks, sum.halted) = (sum.ticks + node.ticks, sum.halted + node.halted);
            (sum.success, sum.failure) = (sum.success + node.success, sum.failure + node.failure);
            (sum.running, sum.time_as_leaf) =
                (sum.running + node.running, plus(sum.time_as_leaf, node.time_as_leaf));
        }
        self.never_reached = self.never_reached.take().map(|_| super::trees::never_reached(&self.nodes));
    }
}

impl fmt::Display for StatsTotals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let files = counted(self.files.len() as u64, "recording");
        writeln!(f, "{files}, with {} of battle in all", Clock(self.sum.battle_time))?;
        self.sum.write_figures(f)
    }
}
