use rand_core::RngCore;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use crate::Amount;

/// A seeded generator with a range sampling of our own, since a library's may change.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Dice(Pcg32);

impl Dice {
    pub(super) fn new(seed: u64, stream: u64) -> Self {
        Self(Pcg32::new(seed, stream))
    }

    /// Never negative. An amount that is not a range draws nothing.
    #[inline]
    pub(super) fn roll(&mut self, amount: Amount) -> i64 {
        let low = amount.low.max(0);
        if amount.high <= low {
            return low;
        }
        let faces = u128::from(amount.high.abs_diff(low)) + 1;
        low + ((u128::from(self.0.next_u64()) * faces) >> 64) as i64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sequence_and_its_stored_form_are_pinned() {
        // PCG's reference implementation, seeded with 42 on stream 54, begins with these two words.
        assert_eq!(Dice::new(42, 54).0.next_u64(), 0x7b47_f409_a15c_02b7);
        let mut dice = Dice::new(7, 0);
        let rolls: Vec<_> = (0..6).map(|_| dice.roll(Amount { low: 80, high: 120 })).collect();
        assert_eq!(rolls, [100, 112, 87, 100, 103, 89]);
        assert_eq!(
            rmp_serde::to_vec(&dice).unwrap(),
            rmp_serde::to_vec(&(0x95d6_5b9f_3947_7a7d_u64, 1)).unwrap()
        );
    }

    #[test]
    fn both_ends_of_a_range_come_up() {
        let mut dice = Dice::new(1, 0);
        let rolls: std::collections::BTreeSet<_> =
            (0..100).map(|_| dice.roll(Amount { low: 1, high: 3 })).collect();
        assert!(rolls.into_iter().eq(1..=3));
    }
}
