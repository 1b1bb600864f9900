//! Frame times become ticks.

use std::time::Duration;

use aggro_core::TickRate;

/// Nanoseconds times the tick rate, so that a tick is a whole number of them at any rate.
const UNITS_PER_TICK: u128 = 1_000_000_000;

#[derive(Debug)]
pub(super) struct Clock {
    rate: u128,
    longest_frame: u128,
    owed: u128,
}

impl Clock {
    pub(super) fn new(rate: TickRate, max_catch_up: Duration) -> Self {
        let rate = rate.per_second().into();
        // Tick 0 is at time 0, and so is owed from the start.
        Self {
            rate,
            longest_frame: (max_catch_up.as_nanos() * rate).max(UNITS_PER_TICK),
            owed: UNITS_PER_TICK,
        }
    }

    pub(super) fn ticks_due(&mut self, frame: Duration) -> u128 {
        self.owed += (frame.as_nanos() * self.rate).min(self.longest_frame);
        let ticks = self.owed / UNITS_PER_TICK;
        self.owed %= UNITS_PER_TICK;
        ticks
    }
}
