//! Dice: the two that a fight shares for amounts, and those that each actor has of its own.

use rand_core::RngCore;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Amount, Milli, Seconds};

/// A seeded generator with a range sampling of our own, since a library's may change.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Dice(Pcg32);

impl Dice {
    pub(super) fn new(seed: u64, stream: u64) -> Self {
        Self(Pcg32::new(seed, stream))
    }

    #[inline]
    pub(super) fn roll(&mut self, amount: Amount) -> i64 {
        roll(amount, || self.0.next_u64())
    }
}

/// Dice that belong to one actor, so that a change to one actor shifts nobody else's rolls.
///
/// A roll is a hash of the fight's seed, the actor's name and the number of the roll. So their whole
/// state is a count, and an actor that never rolls has none.
#[derive(Debug)]
pub struct OwnDice<'a> {
    key: u64,
    rolls: &'a mut u64,
}

impl<'a> OwnDice<'a> {
    /// The dice of `actor` that have made `rolls` so far. Each `stream` rolls apart from its others.
    pub fn new(seed: u64, actor: &str, stream: u64, rolls: &'a mut u64) -> Self {
        let key = xxh3_64_with_seed(actor.as_bytes(), xxh3_64_with_seed(&stream.to_le_bytes(), seed));
        Self { key, rolls }
    }

    /// A whole number in the range, and never negative.
    pub fn roll(&mut self, amount: Amount) -> i64 {
        roll(amount, || {
            *self.rolls = self.rolls.wrapping_add(1);
            xxh3_64_with_seed(&self.rolls.to_le_bytes(), self.key)
        })
    }

    /// A whole number from 0 to `faces` less 1.
    pub fn below(&mut self, faces: u64) -> u64 {
        self.roll(Amount { low: 0, high: faces.saturating_sub(1).cast_signed() }).cast_unsigned()
    }

    /// Whether something with this chance, from 0 to 1, happens. What is certain rolls nothing.
    pub fn happens(&mut self, chance: Milli) -> bool {
        chance >= Milli::ONE || self.below(1000).cast_signed() < chance.thousandths()
    }

    /// A time from `low` up to `high`, or with none `low` itself.
    pub fn time(&mut self, low: Seconds, high: Option<Seconds>) -> Seconds {
        let [low, high] = [low, high.unwrap_or(low)].map(|time| time.nanos().cast_signed());
        Seconds::from_nanos(self.roll(Amount { low, high }).cast_unsigned())
    }
}

/// Never negative. An amount that is not a range draws nothing.
#[inline]
fn roll(amount: Amount, draw: impl FnOnce() -> u64) -> i64 {
    let low = amount.low.max(0);
    if amount.high <= low {
        return low;
    }
    let faces = u128::from(amount.high.abs_diff(low)) + 1;
    low + ((u128::from(draw()) * faces) >> 64) as i64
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
    fn own_dice_are_pinned_and_fair() {
        let mut rolls = 0;
        let mut dice = OwnDice::new(7, "Boss", 0, &mut rolls);
        assert_eq!([(); 6].map(|()| dice.below(100)), [58, 56, 34, 15, 42, 47]);
        let hits = (0..10_000).filter(|_| dice.happens(Milli::from_thousandths(250))).count();
        assert!((2350..2650).contains(&hits), "{hits}");
    }

    #[test]
    fn both_ends_of_a_range_come_up() {
        let mut dice = Dice::new(1, 0);
        let rolls: std::collections::BTreeSet<_> =
            (0..100).map(|_| dice.roll(Amount { low: 1, high: 3 })).collect();
        assert!(rolls.into_iter().eq(1..=3));
    }
}
