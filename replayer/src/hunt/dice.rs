//! The dice of one fight of a hunt.

use rand_core::RngCore;
use rand_pcg::Pcg32;

pub(super) struct Dice(Pcg32);

impl Dice {
    pub(super) fn new(seed: u64, run: u64) -> Self {
        // The streams of one state start alike, so each run has a state of its own too.
        Self(Pcg32::new(seed ^ run.wrapping_mul(0x9e37_79b9_7f4a_7c15), run))
    }

    /// A number from 0 to `count`, which is left out.
    pub(super) fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.0.next_u32()) * count as u64) >> 32) as usize
    }

    pub(super) fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub(super) fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.below(N)]
    }

    pub(super) fn choose<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let mut choices: Vec<_> = choices.into_iter().collect();
        (!choices.is_empty()).then(|| choices.swap_remove(self.below(choices.len())))
    }

    /// A seed for a fight's own dice.
    pub(super) fn seed(&mut self) -> u64 {
        self.0.next_u32().into()
    }
}
