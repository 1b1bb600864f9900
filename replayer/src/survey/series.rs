//! Values in order of time.

use std::collections::HashSet;
use std::hash::Hash;
use std::ops::Deref;

use aggro_core::Tick;

/// Values with their ticks, in order of time.
#[derive(Clone, Debug)]
pub struct Series<T>(Vec<(Tick, T)>);

impl<T> Default for Series<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for Series<T> {
    type Target = [(Tick, T)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> Series<T> {
    /// The entries up to and including `tick`.
    pub fn until(&self, tick: Tick) -> &[(Tick, T)] {
        &self[..self.partition_point(|&(at, _)| at <= tick)]
    }

    /// The latest value by `tick`.
    pub fn at(&self, tick: Tick) -> Option<&T> {
        self.until(tick).last().map(|(_, value)| value)
    }

    pub(super) fn push(&mut self, tick: Tick, value: T) {
        self.0.push((tick, value));
    }

    /// Keeps the last entry of each kind in each stretch of `1 << resolution` ticks. Returns how many are left.
    pub(super) fn thin<K: Eq + Hash>(&mut self, resolution: u32, kind: impl Fn(&T) -> K) -> usize {
        let mut seen = HashSet::new();
        self.0.reverse();
        self.0.retain(|(tick, value)| seen.insert((tick.0 >> resolution, kind(value))));
        self.0.reverse();
        self.0.shrink_to_fit();
        self.len()
    }
}

impl Series<u64> {
    /// Adds one to a running total, which is thinned to stay within `limit` entries.
    pub(super) fn count(&mut self, tick: Tick, limit: usize) {
        match self.0.last_mut() {
            Some((last, total)) if *last == tick => *total += 1,
            _ => self.push(tick, self.last().map_or(1, |(_, total)| total + 1)),
        }
        if self.len() > limit {
            let ticks_per_entry = tick.since(self[0].0) / (limit as u32 / 2);
            self.thin(ticks_per_entry.max(1).ilog2() + 1, |_| ());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_a_rare_kind_and_a_running_total() {
        let (mut kinds, mut total) = (Series::default(), Series::default());
        for tick in (0..1000).map(Tick) {
            kinds.push(tick, tick == Tick(500));
            total.count(tick, 100);
        }
        assert_eq!(kinds.thin(4, |&is_rare| is_rare), 64);
        assert!(kinds.contains(&(Tick(500), true)) && total.len() <= 100);
        assert!(total.iter().all(|&(tick, count)| count == u64::from(tick.0) + 1));
    }
}
