//! Finding the value that most observations agree on.
//!
//! Each observation allows a range of values, and votes for all of them. So a few faults in a
//! trace are outvoted, and do not move the result as they would move a mean.

use aggro_core::Milli;

/// The values from `low` to `high`. Either end may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Range {
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Range {
    pub(super) fn around(value: f64, error: f64) -> Self {
        Self { low: value - error.abs(), high: value + error.abs() }
    }

    pub(super) fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub(super) fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Whether it pins a value down to a fifth of its size, or to `floor`.
    pub(super) fn is_narrow(self, floor: f64) -> bool {
        self.high - self.low <= floor.max(self.low * 0.2)
    }

    /// The value in it that has the fewest digits, since designers choose round numbers.
    pub(super) fn roundest(self) -> Milli {
        let middle = self.low.midpoint(self.high);
        let rounded = |exponent| (middle / 10_f64.powi(exponent)).round() * 10_f64.powi(exponent);
        let value = (-3..10).rev().map(rounded).find(|&value| self.contains(value));
        milli(value.unwrap_or(middle).max(0.0))
    }
}

/// The nearest thousandth, or the largest number for one that is too large.
pub(crate) fn milli(value: f64) -> Milli {
    Milli::from_thousandths((value * 1000.0).round() as i64)
}

/// How many of some observations are in favour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    pub(super) agreeing: usize,
    pub(super) votes: usize,
}

impl Tally {
    /// Fewer observations than this are no habit.
    pub(super) const HABIT: usize = 3;

    pub(super) fn add(&mut self, agrees: bool) {
        (self.agreeing, self.votes) = (self.agreeing + usize::from(agrees), self.votes + 1);
    }

    /// Whether at least `fewest` agree, and they are three quarters of all.
    pub(super) fn carries(self, fewest: usize) -> bool {
        self.agreeing >= fewest && self.agreeing * 4 >= self.votes * 3
    }

    pub(super) fn against(self) -> Self {
        Self { agreeing: self.votes - self.agreeing, ..self }
    }

    /// `38 of 40 changes of threat`.
    pub(super) fn of(self, things: &str) -> String {
        format!("{} of {} {things}", self.agreeing, self.votes)
    }
}

/// The values that have the most votes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Consensus {
    /// If separate ranges tie, it covers them all.
    pub(super) range: Range,
    pub(super) tally: Tally,
}

impl Consensus {
    /// Values below 0 get no votes, because no setting has one.
    pub(super) fn of(ranges: impl IntoIterator<Item = Range>) -> Option<Self> {
        let (mut ends, mut votes) = (Vec::new(), 0);
        for Range { low, high } in ranges {
            votes += 1;
            if high >= low.max(0.0) {
                ends.extend([(low.max(0.0), false), (high, true)]);
            }
        }
        ends.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let (mut open, mut low, mut best) = (0, 0.0, None::<Self>);
        for (value, is_high) in ends {
            if !is_high {
                (open, low) = (open + 1, value);
                continue;
            }
            let range = Range { low, high: value };
            match &mut best {
                Some(best) if open < best.tally.agreeing => {}
                Some(best) if open == best.tally.agreeing => best.range = best.range.hull(range),
                _ => best = Some(Self { range, tally: Tally { agreeing: open, votes } }),
            }
            open -= 1;
        }
        best
    }
}

/// At most `N` of any number of items, spread evenly over them. It keeps memory from growing with a trace.
#[derive(Clone, Debug)]
pub(super) struct Sample<T, const N: usize> {
    kept: Vec<T>,
    offered: u64,
    /// Every item is kept whose number is a multiple of this.
    stride: u64,
}

impl<T, const N: usize> Default for Sample<T, N> {
    fn default() -> Self {
        Self { kept: Vec::new(), offered: 0, stride: 1 }
    }
}

impl<T, const N: usize> Sample<T, N> {
    pub(super) fn offer(&mut self, item: T) {
        if self.kept.len() >= N {
            let mut keeps = false;
            self.kept.retain(|_| {
                keeps = !keeps;
                keeps
            });
            self.stride *= 2;
        }
        if self.offered.is_multiple_of(self.stride) {
            self.kept.push(item);
        }
        self.offered += 1;
    }
}

impl<T, const N: usize> std::ops::Deref for Sample<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.kept
    }
}

/// The value that nine in ten of `values` do not exceed, if there are enough for a habit.
pub(super) fn usual_most(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    (values.len() >= Tally::HABIT).then(|| values[(values.len() - 1) * 9 / 10])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_is_outvoted() {
        let found = Consensus::of([3.9, 4.1, 4.0, 80.0].map(|value| Range::around(value, 0.2))).unwrap();
        assert_eq!((found.range.roundest(), found.tally), (Milli::whole(4), Tally { agreeing: 3, votes: 4 }));
    }

    #[test]
    fn a_tie_pins_nothing_down() {
        let found = Consensus::of([1.0, 1.0, 9.0, 9.0].map(|value| Range::around(value, 0.1))).unwrap();
        assert!(!found.range.is_narrow(0.5));
    }

    #[test]
    fn a_sample_stays_small_and_spread() {
        let mut sample = Sample::<u32, 8>::default();
        (0..1000).for_each(|item| sample.offer(item));
        assert_eq!(*sample, [0, 256, 512, 768]);
    }
}
